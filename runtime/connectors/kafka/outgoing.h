// A message on its way to Kafka, and what the compiler tells the sink.
#pragma once
#include "runtime/encoding.h"
#include "stdlib/array.h"

#define RT_KAFKA_NO_TIMESTAMP (-1) // As in Kafka's protocol.

// Generated code makes one the payload of each RtRecord. What is absent has STD_NULL_LENGTH.
typedef struct RtOutgoing {
    StdBytes topic;
    StdBytes key;
    StdBytes value;
    StdBytes headers; // A MAP<STRING, BYTES>.
    int64_t timestamp_ms;
} RtOutgoing;

void rt_outgoing_put(RtOutBuffer *out, const RtOutgoing *message);

// Puts it in the context's arena. On a cluster that is the payload, which can hold no pointer.
HELPER void rt_outgoing_pack(StdContext *context, const RtOutgoing *message, StdBytes *packed);

// The message borrows the cursor's bytes.
RtOutgoing rt_outgoing_take(RtCursor *cursor);

// Takes a message, which is borrowed for the call.
typedef bool RtOutgoingTaker(void *argument, const RtOutgoing *message, RtError *error);

// The property's value is one of these.
#define RT_KAFKA_GUARANTEE "guarantee"
#define RT_KAFKA_NONE "none"
#define RT_KAFKA_AT_LEAST_ONCE "at-least-once"
#define RT_KAFKA_EXACTLY_ONCE "exactly-once"

typedef enum {
    RT_PARTITION_BY_KEY,
    RT_PARTITION_FIXED,
    RT_PARTITION_IN_TURN,
    RT_PARTITION_UNKNOWN,
} RtKafkaPartitioner;

#define RT_KAFKA_PARTITIONERS "'default', 'fixed' or 'round-robin'"

// For a value of 'sink.partitioner'.
RtKafkaPartitioner rt_kafka_partitioner_named(const char *name);

static inline bool rt_bytes_are_same(StdBytes left, StdBytes right) {
    return left.length == right.length &&
           (left.length <= 0 || memcmp(left.data, right.data, (size_t)left.length) == 0);
}
