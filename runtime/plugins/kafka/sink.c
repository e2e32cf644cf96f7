// A message is admitted, perhaps held back by the reducer, and then goes one of three ways.
#include "runtime/plugins/kafka/sink.h"

#include "runtime/connectors/kafka/intake.h"
#include "runtime/plugins/kafka/committer.h"
#include "runtime/plugins/kafka/transactions.h"

#include <stdlib.h>
#include <sys/param.h>

enum { CHECK_INTERVAL_MS = 500, PARTING_MS = 2000 };

typedef enum {
    WAY_DIRECT,      // At least once, or with no guarantee.
    WAY_OUTBOX,      // Exactly once: the committer sends it after the next checkpoint.
    WAY_TRANSACTION, // Exactly once without checkpoints: one transaction lasts until the end.
} Way;

typedef struct Sink {
    const RtEndpoint *endpoint;
    RtHost *host;
    Way way;
    RtIntake intake;
    RtKafkaProducer *producer; // NULL with WAY_OUTBOX.
    RtKafkaOutbox outbox;
    bool is_in_transaction;
    bool has_failed; // In passing messages on.
} Sink;

static rd_kafka_t *handle_of(const Sink *sink) {
    return rt_kafka_client_handle(rt_kafka_producer_client(sink->producer));
}

// ---- Writing

static bool pass_on(void *argument, const RtOutgoing *message, RtError *error) {
    Sink *sink = argument;
    sink->has_failed = sink->way == WAY_OUTBOX
                           ? !rt_kafka_outbox_add(&sink->outbox, message, error)
                           : !rt_kafka_producer_send(sink->producer, message, error);
    return !sink->has_failed;
}

static bool write_records(void *argument, const RtRecord *records, size_t count, RtError *error) {
    Sink *sink = argument;
    for (const RtRecord *record = records; record < records + count; record++) {
        if (!rt_intake_take(&sink->intake, *(const RtOutgoing *)record->payload.data, error)) {
            return false;
        }
    }
    return true;
}

static bool push(const Sink *sink, RtError *error) {
    return rt_kafka_producer_push(sink->producer, error) &&
           rt_kafka_client_check(rt_kafka_producer_client(sink->producer), error);
}

// It waits for no acknowledgement: a checkpoint does.
static bool flush(void *argument, RtError *error) {
    Sink *sink = argument;
    sink->has_failed = (sink->host->now_ms(sink->host) >= sink->intake.release_at_ms &&
                        !rt_intake_release(&sink->intake, error)) ||
                       (sink->producer && !push(sink, error));
    return !sink->has_failed;
}

static int64_t flush_at_ms(const void *argument) {
    const Sink *sink = argument;
    if (!sink->producer || rd_kafka_outq_len(handle_of(sink)) == 0) {
        return sink->intake.release_at_ms;
    }
    int64_t check_at_ms = rt_time_after(sink->host->now_ms(sink->host), CHECK_INTERVAL_MS);
    return MIN(sink->intake.release_at_ms, check_at_ms);
}

static bool deliver(Sink *sink, RtError *error) {
    sink->has_failed = !rt_kafka_producer_drain(sink->producer, error);
    return !sink->has_failed;
}

static bool finish(void *argument, RtError *error) {
    Sink *sink = argument;
    if (!rt_intake_release(&sink->intake, error)) {
        return false;
    }
    switch (sink->way) {
    case WAY_DIRECT: return deliver(sink, error);
    case WAY_OUTBOX: return true;
    case WAY_TRANSACTION:
        sink->is_in_transaction = !rt_kafka_commit(sink->producer, error);
        return !sink->is_in_transaction;
    }
    UNREACHABLE();
}

// ---- Checkpoints

static bool prepare(void *argument, RtOutBuffer *pending, RtOutBuffer *saved, RtError *error) {
    Sink *sink = argument;
    if (!rt_intake_release(&sink->intake, error)) {
        return false;
    }
    rt_put_number(saved, sink->outbox.last_id);
    if (sink->way == WAY_OUTBOX) {
        return rt_kafka_outbox_seal(&sink->outbox, pending, error);
    }
    const char *guarantee = rt_endpoint_property(sink->endpoint, RT_KAFKA_GUARANTEE, "");
    return strcmp(guarantee, RT_KAFKA_NONE) == 0 ? flush(sink, error) : deliver(sink, error);
}

static bool restore(void *argument, RtCursor *saved, RtError *error) {
    (void)error;
    Sink *sink = argument;
    sink->outbox.last_id = rt_take_count(saved, INT64_MAX - 1);
    return true;
}

// ---- The sink

static bool open_way(Sink *sink, RtError *error) {
    const RtEndpoint *endpoint = sink->endpoint;
    if (!rt_kafka_is_exactly_once(endpoint)) {
        sink->way = WAY_DIRECT;
        sink->producer = rt_kafka_producer_open(endpoint, sink->host, NULL, error);
        return sink->producer != NULL;
    }
    RtKafkaParcel parcel = {0};
    if (!rt_kafka_name_transactions(endpoint, parcel.transactional_id, error)) {
        return false;
    }
    if (endpoint->job_id) {
        sink->way = WAY_OUTBOX;
        sink->outbox = rt_kafka_outbox_of(endpoint, sink->host, &parcel);
        return true;
    }
    rt_notice(sink->host,
              "warning: table '%s' is exactly-once, but the job has no checkpoint folder, so its "
              "messages are committed only when the job ends",
              endpoint->name);
    sink->way = WAY_TRANSACTION;
    sink->producer = rt_kafka_take_over(endpoint, sink->host, parcel.transactional_id, error);
    sink->is_in_transaction = sink->producer && rt_kafka_begin(sink->producer, error);
    return sink->is_in_transaction;
}

// If the job fails for another reason, what it had written gets a moment to arrive.
static void close_sink(void *argument) {
    Sink *sink = argument;
    if (sink->is_in_transaction) {
        rt_kafka_abort(sink->producer);
    } else if (sink->producer && !sink->has_failed &&
               rt_intake_release(&sink->intake, &(RtError){0}) &&
               rt_kafka_producer_push(sink->producer, &(RtError){0})) {
        rd_kafka_flush(handle_of(sink), PARTING_MS);
    }
    rt_kafka_producer_close(sink->producer);
    rt_kafka_outbox_destroy(&sink->outbox);
    rt_intake_destroy(&sink->intake);
    free(sink);
}

static void *open_sink(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Sink *sink = rt_allocate(sizeof *sink, error);
    if (!sink) {
        return NULL;
    }
    *sink = (Sink){endpoint, host, .intake = {host, pass_on, sink}};
    if (!rt_intake_open(&sink->intake, endpoint, error) || !open_way(sink, error)) {
        close_sink(sink);
        return NULL;
    }
    return sink;
}

const RtSinkType *rt_kafka_sink(void) {
    static const RtSinkType type = {.open = open_sink,
                                    .write = write_records,
                                    .flush = flush,
                                    .flush_at_ms = flush_at_ms,
                                    .finish = finish,
                                    .close = close_sink,
                                    .suspend = finish,
                                    .committer = &rt_kafka_committer,
                                    .prepare = prepare,
                                    .restore = restore};
    return &type;
}
