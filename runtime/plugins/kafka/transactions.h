// Kafka's transactions, and the receipt by which a later run can tell that one was committed.
//
// A receipt is the metadata of an offset, committed inside the transaction for the consumer group
// that has the name of the transactional id. So it becomes visible exactly when the messages do.
#pragma once
#include "runtime/connectors/kafka/outbox.h"
#include "runtime/plugins/kafka/producer.h"

typedef struct RtReceipt {
    uint64_t job_id;
    int64_t parcel_id;
    int64_t block_count; // Those of the parcel that have been sent.
} RtReceipt;

bool rt_kafka_is_exactly_once(const RtEndpoint *endpoint);

// The same in every run of the job, and another for each of its sinks.
bool rt_kafka_name_transactions(const RtEndpoint *endpoint, char id[RT_TRANSACTIONAL_ID_SIZE],
                                RtError *error);

// Fences off every earlier producer with the id, and settles the transaction that it left.
RtKafkaProducer *rt_kafka_take_over(const RtEndpoint *endpoint, RtHost *host, const char *id,
                                    RtError *error);

bool rt_kafka_begin(RtKafkaProducer *producer, RtError *error);
bool rt_kafka_add_receipt(RtKafkaProducer *producer, const RtKafkaParcel *parcel, RtReceipt receipt,
                          RtError *error);
bool rt_kafka_commit(RtKafkaProducer *producer, RtError *error);

// Tries briefly. Failing that, the next run or the transaction's timeout aborts it.
void rt_kafka_abort(RtKafkaProducer *producer);

// After a take-over: the last receipt in the parcel's place, which is zeroed if there is none.
bool rt_kafka_read_receipt(const RtKafkaOutbox *outbox, RtReceipt *receipt, RtError *error);
