#include "runtime/connectors/kafka/outgoing.h"

static void put_part(RtOutBuffer *out, StdBytes part) {
    rt_put_number(out, part.length);
    if (part.length > 0) {
        rt_out_append_bytes(out, part);
    }
}

static StdBytes take_part(RtCursor *cursor) {
    int64_t length = rt_take_number(cursor);
    if (length == STD_NULL_LENGTH) {
        return (StdBytes){NULL, STD_NULL_LENGTH};
    }
    RtCursor part = rt_take(cursor, (size_t)length);
    return (StdBytes){part.next, (int32_t)part.left};
}

void rt_outgoing_put(RtOutBuffer *out, const RtOutgoing *message) {
    put_part(out, message->topic);
    put_part(out, message->key);
    put_part(out, message->value);
    put_part(out, message->headers);
    rt_put_number(out, message->timestamp_ms);
}

void rt_outgoing_pack(StdContext *context, const RtOutgoing *message, StdBytes *packed) {
    enum { NUMBER_COUNT = 5 };
    int64_t capacity = ((int64_t)(NUMBER_COUNT + 1) * RT_LONGEST_NUMBER) + message->topic.length +
                       message->key.length + message->value.length + message->headers.length;
    if (capacity > INT32_MAX) {
        std_fail(context, "a message passes the limit of 2 GiB");
    }
    RtOutBuffer out = {.data = std_allocate(context, (int32_t)capacity),
                       .capacity = (size_t)capacity}; // So it never grows.
    rt_outgoing_put(&out, message);
    *packed = (StdBytes){out.data, (int32_t)out.size};
}

RtOutgoing rt_outgoing_take(RtCursor *cursor) {
    RtOutgoing message;
    message.topic = take_part(cursor);
    message.key = take_part(cursor);
    message.value = take_part(cursor);
    message.headers = take_part(cursor);
    message.timestamp_ms = rt_take_number(cursor);
    return message;
}

RtKafkaPartitioner rt_kafka_partitioner_named(const char *name) {
    static const char fixed_class[] =
        "org.apache.flink.streaming.connectors.kafka.partitioner.FlinkFixedPartitioner";
    if (strcmp(name, "fixed") == 0 || strcmp(name, fixed_class) == 0) {
        return RT_PARTITION_FIXED;
    }
    if (strcmp(name, "round-robin") == 0) {
        return RT_PARTITION_IN_TURN;
    }
    return strcmp(name, "default") == 0 ? RT_PARTITION_BY_KEY : RT_PARTITION_UNKNOWN;
}
