// Keeps the messages of an exactly-once sink until a checkpoint lets them be sent.
//
// Those between two checkpoints are a parcel: a log in the sink's own folder inside the checkpoint
// folder. The checkpoint holds only the parcel's label, so memory holds one block.
#pragma once
#include "runtime/checkpoint/log.h"
#include "runtime/connectors/kafka/admission.h"

enum { RT_TRANSACTIONAL_ID_SIZE = 512 };

typedef struct RtKafkaParcel {
    char transactional_id[RT_TRANSACTIONAL_ID_SIZE];
    char first_topic[RT_LONGEST_TOPIC + 1];
    RtLogExtent extent; // Its id rises from each parcel to the next. Its records are blocks.
} RtKafkaParcel;

RtKafkaParcel rt_kafka_parcel_take(RtCursor *label);

// The sink and its committer each have one.
typedef struct RtKafkaOutbox {
    const RtEndpoint *endpoint;
    RtHost *host;
    RtPath folder;
    RtKafkaParcel parcel; // Being written, or being sent.
    int64_t last_id;
    RtOutBuffer block;
    RtLogFile file;
} RtKafkaOutbox;

RtKafkaOutbox rt_kafka_outbox_of(const RtEndpoint *endpoint, RtHost *host,
                                 const RtKafkaParcel *parcel);
void rt_kafka_outbox_destroy(RtKafkaOutbox *outbox);

// ---- The sink's side

// Once its parcel is large, it waits while an earlier one is being sent.
bool rt_kafka_outbox_add(RtKafkaOutbox *outbox, const RtOutgoing *message, RtError *error);

// Ends the parcel and writes its label, unless it is empty.
bool rt_kafka_outbox_seal(RtKafkaOutbox *outbox, RtOutBuffer *label, RtError *error);

// ---- The committer's side

bool rt_kafka_outbox_secure(const RtKafkaOutbox *outbox, RtError *error);
bool rt_kafka_outbox_lacks_parcel(const RtKafkaOutbox *outbox);

// Visits the parcel's blocks, each a series of messages.
bool rt_kafka_outbox_read(const RtKafkaOutbox *outbox, RtLogVisitor *visitor, RtError *error);
bool rt_kafka_outbox_remove_parcel(const RtKafkaOutbox *outbox, RtError *error);

// Leaves the folder there, and empty.
bool rt_kafka_outbox_clear(const RtKafkaOutbox *outbox, RtError *error);
