#include "runtime/plugins/kafka/transactions.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ABORT_MS = 2000, PAUSE_MS = 100, RECEIPT_SIZE = 64 };

bool rt_kafka_is_exactly_once(const RtEndpoint *endpoint) {
    return !strcmp(rt_endpoint_property(endpoint, RT_KAFKA_GUARANTEE, ""), RT_KAFKA_EXACTLY_ONCE);
}

bool rt_kafka_name_transactions(const RtEndpoint *endpoint, char id[RT_TRANSACTIONAL_ID_SIZE],
                                RtError *error) {
    static const char key[] = "sink.transactional-id-prefix";
    int length =
        snprintf(id, RT_TRANSACTIONAL_ID_SIZE, "%s-%s-%d", rt_endpoint_option(endpoint, key, ""),
                 endpoint->name, endpoint->sink_index);
    return length < RT_TRANSACTIONAL_ID_SIZE ||
           rt_endpoint_error(endpoint, error, "option '%s' is too long", key);
}

// ---- Steps of a transaction

typedef struct Step {
    RtKafkaProducer *producer;
    const char *what; // Completes "cannot ...".
    int64_t deadline_ms;
    bool has_succeeded;
} Step;

static rd_kafka_t *handle_of(const RtKafkaProducer *producer) {
    return rt_kafka_client_handle(rt_kafka_producer_client(producer));
}

static int patience_ms(const RtKafkaProducer *producer) {
    return rt_kafka_client_patience_ms(rt_kafka_producer_client(producer));
}

static Step step_of(RtKafkaProducer *producer, const char *what) {
    return (Step){producer, what, rt_kafka_clock_ms() + patience_ms(producer)};
}

// Takes the outcome of an attempt, which is NULL for success.
static bool must_repeat(Step *step, rd_kafka_error_t *outcome, RtError *error) {
    step->has_succeeded = !outcome;
    if (!outcome) {
        return false;
    }
    bool repeats = rd_kafka_error_is_retriable(outcome) && rt_kafka_clock_ms() < step->deadline_ms;
    if (repeats) {
        poll(NULL, 0, PAUSE_MS);
    } else {
        rt_kafka_client_fail(rt_kafka_producer_client(step->producer), rd_kafka_error_code(outcome),
                             error, "cannot %s: %s", step->what, rd_kafka_error_string(outcome));
    }
    rd_kafka_error_destroy(outcome);
    return repeats;
}

RtKafkaProducer *rt_kafka_take_over(const RtEndpoint *endpoint, RtHost *host, const char *id,
                                    RtError *error) {
    RtKafkaProducer *producer = rt_kafka_producer_open(endpoint, host, id, error);
    if (!producer) {
        return NULL;
    }
    Step step = step_of(producer, "start using transactions");
    while (must_repeat(
        &step, rd_kafka_init_transactions(handle_of(producer), patience_ms(producer)), error)) {
    }
    if (!step.has_succeeded) {
        rt_kafka_producer_close(producer);
        return NULL;
    }
    return producer;
}

bool rt_kafka_begin(RtKafkaProducer *producer, RtError *error) {
    Step step = step_of(producer, "begin a transaction");
    while (must_repeat(&step, rd_kafka_begin_transaction(handle_of(producer)), error)) {
    }
    return step.has_succeeded;
}

bool rt_kafka_commit(RtKafkaProducer *producer, RtError *error) {
    if (!rt_kafka_producer_drain(producer, error)) {
        return false;
    }
    Step step = step_of(producer, "commit a transaction");
    while (must_repeat(&step, rd_kafka_commit_transaction(handle_of(producer), -1), error)) {
    }
    return step.has_succeeded;
}

void rt_kafka_abort(RtKafkaProducer *producer) {
    rd_kafka_error_destroy(rd_kafka_abort_transaction(handle_of(producer), ABORT_MS));
}

// ---- Receipts

// An offset belongs to a partition that exists.
static rd_kafka_topic_partition_list_t *place_of_receipt(const RtKafkaParcel *parcel) {
    rd_kafka_topic_partition_list_t *place = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(place, parcel->first_topic, 0);
    return place;
}

bool rt_kafka_add_receipt(RtKafkaProducer *producer, const RtKafkaParcel *parcel, RtReceipt receipt,
                          RtError *error) {
    char *text = rt_allocate(RECEIPT_SIZE, error);
    if (!text) {
        return false;
    }
    rd_kafka_topic_partition_list_t *place = place_of_receipt(parcel);
    place->elems->offset = 0;
    place->elems->metadata = text; // The list frees it.
    place->elems->metadata_size =
        (size_t)snprintf(text, RECEIPT_SIZE, "%" PRIu64 " %" PRId64 " %" PRId64, receipt.job_id,
                         receipt.parcel_id, receipt.block_count);
    rd_kafka_consumer_group_metadata_t *group =
        rd_kafka_consumer_group_metadata_new(parcel->transactional_id);
    Step step = step_of(producer, "add a receipt to a transaction");
    while (must_repeat(&step,
                       rd_kafka_send_offsets_to_transaction(handle_of(producer), place, group,
                                                            patience_ms(producer)),
                       error)) {
    }
    rd_kafka_consumer_group_metadata_destroy(group);
    rd_kafka_topic_partition_list_destroy(place);
    return step.has_succeeded;
}

static RtReceipt parse_receipt(const rd_kafka_topic_partition_t *offset) {
    char text[RECEIPT_SIZE];
    snprintf(text, sizeof text, "%.*s", (int)offset->metadata_size,
             offset->metadata ? (const char *)offset->metadata : "");
    char *rest = text;
    RtReceipt receipt;
    receipt.job_id = strtoull(rest, &rest, 10);
    receipt.parcel_id = strtoll(rest, &rest, 10);
    receipt.block_count = strtoll(rest, &rest, 10);
    return receipt;
}

static bool is_passing(rd_kafka_resp_err_t code) {
    return code && code != RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED &&
           code != RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED;
}

static rd_kafka_resp_err_t fetch_receipt(RtKafkaClient *client, const RtKafkaParcel *parcel,
                                         RtReceipt *receipt) {
    rd_kafka_topic_partition_list_t *place = place_of_receipt(parcel);
    rd_kafka_resp_err_t code = rd_kafka_committed(rt_kafka_client_handle(client), place,
                                                  rt_kafka_client_patience_ms(client));
    code = code ? code : place->elems->err;
    *receipt = parse_receipt(place->elems);
    rd_kafka_topic_partition_list_destroy(place);
    return code;
}

// With read_committed, the broker answers only once no transaction is still deciding the offset.
bool rt_kafka_read_receipt(const RtKafkaOutbox *outbox, RtReceipt *receipt, RtError *error) {
    const char *group = outbox->parcel.transactional_id;
    RtOption settings[] = {{"group.id", group},
                           {"isolation.level", "read_committed"},
                           {"enable.auto.commit", "false"},
                           {0}};
    RtKafkaClient *client = rt_kafka_client_open(
        &(RtKafkaSetup){outbox->endpoint, outbox->host, RD_KAFKA_CONSUMER, settings}, error);
    if (!client) {
        return false;
    }
    int64_t deadline_ms = rt_kafka_clock_ms() + rt_kafka_client_patience_ms(client);
    rd_kafka_resp_err_t code;
    while (is_passing(code = fetch_receipt(client, &outbox->parcel, receipt)) &&
           rt_kafka_clock_ms() < deadline_ms) {
        poll(NULL, 0, PAUSE_MS);
    }
    if (code) {
        rt_kafka_client_fail(client, code, error, "cannot read the offset of group '%s'", group);
    }
    rt_kafka_client_close(client);
    return !code;
}
