// What is fed holds messages of one partition, with numbers in the machine's order:
//
//     partition | topic and a NUL | messages
//     message: offset | time | time kind | leader count | key | value | header count | headers
//
// Bytes follow their length, which is STD_NULL_LENGTH for NULL.
#include "runtime/flink/kafka.h"

#include "runtime/flink/parts.h"
#include "runtime/formats/messages.h"

static int32_t take_int(const char **next) {
    int32_t number = 0;
    memcpy(&number, *next, sizeof number);
    *next += sizeof number;
    return number;
}

static int64_t take_long(const char **next) {
    int64_t number = 0;
    memcpy(&number, *next, sizeof number);
    *next += sizeof number;
    return number;
}

static StdBytes take_bytes(const char **next) {
    int32_t length = take_int(next);
    if (length == STD_NULL_LENGTH) {
        return (StdBytes){0};
    }
    *next += length;
    return (StdBytes){*next - length, length};
}

static bool take_message(const char **next, RtMessages *messages) {
    int64_t offset = take_long(next);
    int64_t time_ms = take_long(next);
    int32_t time_kind = take_int(next);
    int32_t leader_count = take_int(next);
    StdBytes key = take_bytes(next);
    RtMessage *message = rt_messages_add(messages, key, take_bytes(next));
    if (!message) {
        return false;
    }
    message->offset = offset;
    message->time_ms = time_ms;
    message->time_kind = time_kind;
    message->leader_count = leader_count;
    for (int32_t count = take_int(next); count > 0; count--) {
        StdBytes name = take_bytes(next);
        rt_messages_add_header(messages, message, name, take_bytes(next));
    }
    return true;
}

// The topic is borrowed from Java, which takes all parcels before it feeds again.
static RtReadStatus read_fed(void *source, RtRead *read, RtError *error) {
    RtTask *task = source;
    if (task->fed.length == 0) {
        return RT_READ_WAIT;
    }
    const char *next = task->fed.data;
    const char *end = next + task->fed.length;
    task->fed = (StdBytes){0};
    int32_t number = take_int(&next);
    StdBytes topic = take_bytes(&next);
    topic.length--;
    read->messages->partition = (RtPartitionNews){topic, number, .total = 1};
    while (next < end) {
        if (!take_message(&next, read->messages)) {
            rt_out_of_memory(error);
            return RT_READ_FAILED;
        }
    }
    return RT_READ_DATA;
}

static void *open_source(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    (void)endpoint;
    (void)error;
    return rt_task_of(host);
}

static void close_source(void *source) {
    (void)source;
}

const RtSourceType *rt_flink_kafka_source(void) {
    static const RtSourceType type = {
        .open = open_source, .read = read_fed, .close = close_source, .has_messages = true};
    return &type;
}
