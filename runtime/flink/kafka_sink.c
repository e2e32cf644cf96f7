// A block is a series of messages, with numbers in the machine's order:
//
//     size of the rest | time | topic | key | value | headers, each a name and a value
//
// Bytes follow their length, which is STD_NULL_LENGTH for NULL.
#include "runtime/flink/kafka.h"

#include "runtime/connectors/kafka/intake.h"
#include "runtime/flink/parts.h"

#include <stdlib.h>

enum { FULL_BLOCK_BYTES = 64 << 10 };

typedef struct Sink {
    RtTask *task;
    RtIntake intake;
    RtOutBuffer block;
} Sink;

static void put_int(RtOutBuffer *block, int32_t number) {
    rt_out_append(block, &number, sizeof number);
}

static void put_bytes(RtOutBuffer *block, StdBytes bytes) {
    put_int(block, bytes.length);
    if (bytes.length > 0) {
        rt_out_append_bytes(block, bytes);
    }
}

// As in Flink, an entry with a NULL key or value is left out.
static void put_headers(RtOutBuffer *block, StdBytes map) {
    int32_t count = map.length == STD_NULL_LENGTH ? 0 : std_array_count(map.data);
    for (int32_t i = 0; i < count; i += 2) {
        StdBytes name = std_array_element(map.data, i);
        StdBytes value = std_array_element(map.data, i + 1);
        if (name.length != STD_NULL_LENGTH && value.length != STD_NULL_LENGTH) {
            put_bytes(block, name);
            put_bytes(block, value);
        }
    }
}

static void post_block(Sink *sink) {
    if (sink->block.size > 0) {
        rt_put_buffer(&sink->task->posted, &sink->block);
        sink->block.size = 0;
    }
}

static bool add_message(void *argument, const RtOutgoing *message, RtError *error) {
    Sink *sink = argument;
    RtOutBuffer *block = &sink->block;
    size_t start = block->size;
    put_int(block, 0);
    rt_out_append(block, &message->timestamp_ms, sizeof message->timestamp_ms);
    put_bytes(block, message->topic);
    put_bytes(block, message->key);
    put_bytes(block, message->value);
    put_headers(block, message->headers);
    if (block->is_exhausted) {
        return rt_out_of_memory(error);
    }
    int32_t size = (int32_t)(block->size - start - sizeof size);
    memcpy(block->data + start, &size, sizeof size);
    if (block->size >= FULL_BLOCK_BYTES) {
        post_block(sink);
    }
    return true;
}

static bool write_records(void *argument, const RtRecord *records, size_t count, RtError *error) {
    Sink *sink = argument;
    for (const RtRecord *record = records; record < records + count; record++) {
        RtCursor packed = {record->payload.data, (size_t)record->payload.length};
        if (!rt_intake_take(&sink->intake, rt_outgoing_take(&packed), error)) {
            return false;
        }
    }
    post_block(sink);
    return true;
}

static bool release(void *argument, RtError *error) {
    Sink *sink = argument;
    bool is_released = rt_intake_release(&sink->intake, error);
    post_block(sink);
    return is_released;
}

static int64_t release_at_ms(const void *argument) {
    return ((const Sink *)argument)->intake.release_at_ms;
}

static void close_sink(void *argument) {
    Sink *sink = argument;
    rt_intake_destroy(&sink->intake);
    rt_out_destroy(&sink->block);
    free(sink);
}

static void *open_sink(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Sink *sink = rt_allocate(sizeof *sink, error);
    if (!sink) {
        return NULL;
    }
    *sink = (Sink){rt_task_of(host), {host, add_message, sink}};
    if (!rt_intake_open(&sink->intake, endpoint, error)) {
        close_sink(sink);
        return NULL;
    }
    return sink;
}

const RtSinkType *rt_flink_kafka_sink(void) {
    static const RtSinkType type = {.open = open_sink,
                                    .write = write_records,
                                    .flush = release,
                                    .flush_at_ms = release_at_ms,
                                    .has_own_schedule = true,
                                    .finish = release,
                                    .close = close_sink};
    return &type;
}
