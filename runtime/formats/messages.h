// Records that come as messages, each with a key and a value of its own, and not as a stream.
//
// A chunk holds some messages of one partition. Their values lie one after the other with a line
// feed after each, and so do their keys, so that a format can read many at once, as it does lines.
#pragma once
#include "runtime/io.h"
#include "stdlib/array.h"

typedef enum { RT_MESSAGE_KEY, RT_MESSAGE_VALUE, RT_MESSAGE_PART_COUNT } RtMessagePart;

typedef enum { RT_TIME_UNKNOWN, RT_TIME_CREATED, RT_TIME_APPENDED } RtMessageTimeKind;

// Bytes in a buffer that may still move.
typedef struct RtSpan {
    int32_t start;
    int32_t length; // Or STD_NULL_LENGTH.
} RtSpan;

typedef struct RtHeader {
    RtSpan name;
    RtSpan value;
} RtHeader;

typedef struct RtMessage {
    RtSpan parts[RT_MESSAGE_PART_COUNT];
    int64_t offset;
    int64_t time_ms;
    int32_t time_kind; // An RtMessageTimeKind.
    int32_t first_header;
    int32_t header_count;
    int32_t leader_count; // One more than its leader epoch, or 0 if that is unknown.
} RtMessage;

typedef enum { RT_PARTITION_ACTIVE, RT_PARTITION_IDLE, RT_PARTITION_ENDED } RtPartitionState;

// A source numbers its partitions from 0, and keeps their numbers across a restore.
typedef struct RtPartitionNews {
    StdBytes topic;         // Lasts until the source closes.
    int32_t number;         // Within the topic.
    int32_t index;          // Within the source.
    int32_t total;          // Of the source's partitions so far.
    RtPartitionState state; // After the chunk, which may have no message and only tell this.
} RtPartitionNews;

// Zeroed, it is empty.
struct RtMessages {
    RtPartitionNews partition;
    int32_t count;
    RtOutBuffer items; // Of RtMessage.
    RtOutBuffer texts[RT_MESSAGE_PART_COUNT];
    RtOutBuffer headers; // Of RtHeader.
    RtOutBuffer header_text;
};

// ---- For the source. Bytes without data are NULL.

// Returns NULL when memory runs out. The message is borrowed until the next is added.
RtMessage *rt_messages_add(RtMessages *messages, StdBytes key, StdBytes value);
void rt_messages_add_header(RtMessages *messages, RtMessage *last, StdBytes name, StdBytes value);

static inline size_t rt_messages_size(const RtMessages *messages) {
    return messages->texts[RT_MESSAGE_KEY].size + messages->texts[RT_MESSAGE_VALUE].size +
           messages->header_text.size;
}

// ---- For the host

void rt_messages_clear(RtMessages *messages);
void rt_messages_destroy(RtMessages *messages);

// Pads the texts for reading. Returns false if memory ran out, now or while they were added.
bool rt_messages_seal(RtMessages *messages);

static inline const RtMessage *rt_message_at(const RtMessages *messages, int32_t index) {
    return (const RtMessage *)messages->items.data + index;
}

static inline StdBytes rt_message_part(const RtMessages *messages, int32_t index,
                                       RtMessagePart part) {
    RtSpan span = rt_message_at(messages, index)->parts[part];
    return span.length == STD_NULL_LENGTH
               ? (StdBytes){0}
               : (StdBytes){messages->texts[part].data + span.start, span.length};
}
