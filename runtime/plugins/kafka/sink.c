// A message is admitted, perhaps held back by the reducer, and then goes one of three ways.
#include "runtime/plugins/kafka/sink.h"

#include "runtime/connectors/kafka/reducer.h"
#include "runtime/options.h"
#include "runtime/plugins/kafka/committer.h"
#include "runtime/plugins/kafka/properties.h"
#include "runtime/plugins/kafka/transactions.h"

#include <stdlib.h>
#include <sys/param.h>

enum { CHECK_INTERVAL_MS = 500, PARTING_MS = 2000, LARGEST_HELD_BYTES = 64 << 20 };

typedef enum {
    WAY_DIRECT,      // At least once, or with no guarantee.
    WAY_OUTBOX,      // Exactly once: the committer sends it after the next checkpoint.
    WAY_TRANSACTION, // Exactly once without checkpoints: one transaction lasts until the end.
} Way;

typedef struct Sink {
    const RtEndpoint *endpoint;
    RtHost *host;
    Way way;
    RtAdmission admission;
    RtKafkaProducer *producer; // NULL with WAY_OUTBOX.
    RtKafkaOutbox outbox;
    bool is_in_transaction;
    bool has_failed; // In passing messages on.

    RtReducer reducer;
    int64_t most_held_rows; // 0 if none are held.
    int64_t holding_ms;
    int64_t release_at_ms;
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

static bool release_held(Sink *sink, RtError *error) {
    sink->release_at_ms = RT_TIME_MAX;
    return rt_reducer_drain(&sink->reducer, pass_on, sink, error);
}

static bool hold(Sink *sink, const RtOutgoing *message, RtError *error) {
    RtReducer *reducer = &sink->reducer;
    if (reducer->count == 0) {
        sink->release_at_ms = rt_time_after(sink->host->now_ms(sink->host), sink->holding_ms);
    }
    rt_reducer_add(reducer, message);
    return ((int64_t)reducer->count < sink->most_held_rows &&
            reducer->messages.size < LARGEST_HELD_BYTES) ||
           release_held(sink, error);
}

static bool write_records(void *argument, const RtRecord *records, size_t count, RtError *error) {
    Sink *sink = argument;
    for (const RtRecord *record = records; record < records + count; record++) {
        RtOutgoing message = *(const RtOutgoing *)record->payload.data;
        if (!rt_admit(&sink->admission, &message, error) ||
            !(sink->most_held_rows > 0 ? hold(sink, &message, error)
                                       : pass_on(sink, &message, error))) {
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
    sink->has_failed =
        (sink->host->now_ms(sink->host) >= sink->release_at_ms && !release_held(sink, error)) ||
        (sink->producer && !push(sink, error));
    return !sink->has_failed;
}

static int64_t flush_at_ms(const void *argument) {
    const Sink *sink = argument;
    if (!sink->producer || rd_kafka_outq_len(handle_of(sink)) == 0) {
        return sink->release_at_ms;
    }
    int64_t check_at_ms = rt_time_after(sink->host->now_ms(sink->host), CHECK_INTERVAL_MS);
    return MIN(sink->release_at_ms, check_at_ms);
}

static bool deliver(Sink *sink, RtError *error) {
    sink->has_failed = !rt_kafka_producer_drain(sink->producer, error);
    return !sink->has_failed;
}

static bool finish(void *argument, RtError *error) {
    Sink *sink = argument;
    if (!release_held(sink, error)) {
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
    if (!release_held(sink, error)) {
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

static bool read_holding(Sink *sink, RtError *error) {
    static const char rows_key[] = "sink.buffer-flush.max-rows";
    static const char interval_key[] = "sink.buffer-flush.interval";
    sink->most_held_rows = rt_option_integer(sink->endpoint, rows_key, 0);
    return rt_option_duration_ms(sink->endpoint, interval_key, &sink->holding_ms, error) &&
           ((sink->most_held_rows > 0) == (sink->holding_ms > 0) ||
            rt_endpoint_error(sink->endpoint, error,
                              "'%s' and '%s' must both be more than 0, or neither", rows_key,
                              interval_key));
}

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
    } else if (sink->producer && !sink->has_failed && release_held(sink, &(RtError){0}) &&
               rt_kafka_producer_push(sink->producer, &(RtError){0})) {
        rd_kafka_flush(handle_of(sink), PARTING_MS);
    }
    rt_kafka_producer_close(sink->producer);
    rt_kafka_outbox_destroy(&sink->outbox);
    rt_reducer_destroy(&sink->reducer);
    rt_admission_destroy(&sink->admission);
    free(sink);
}

static void *open_sink(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Sink *sink = rt_allocate(sizeof *sink, error);
    if (!sink) {
        return NULL;
    }
    *sink = (Sink){endpoint, host, .release_at_ms = RT_TIME_MAX};
    int64_t largest_bytes =
        rt_option_integer(endpoint, RT_KAFKA_PROPERTY "max.request.size",
                          rt_option_integer(endpoint, RT_KAFKA_PROPERTY "message.max.bytes",
                                            RT_KAFKA_DEFAULT_REQUEST_BYTES));
    if (!rt_admission_open(&sink->admission, endpoint, largest_bytes, error) ||
        !read_holding(sink, error) || !open_way(sink, error)) {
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
