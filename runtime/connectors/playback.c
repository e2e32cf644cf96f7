#include "runtime/connectors/playback.h"

#include "runtime/formats/messages.h"

#include <stdlib.h>
#include <sys/param.h>

// ---- The host

static int64_t now_ms(RtHost *host) {
    return ((RtPlayback *)host)->now_ms;
}

// Where the clock is bound: it is past no cue that has been played.
static int64_t destination_ms(const RtPlayback *playback) {
    const RtCue *last = playback->played_count ? &playback->cues[playback->played_count - 1] : NULL;
    return last && last->kind == RT_CUE_CLOCK ? last->time_ms : playback->now_ms;
}

// Without descriptors it is the pause before a lookup is tried again, in which nothing can change.
static int play_on(RtHost *host, struct pollfd *descriptors, nfds_t count, int timeout_ms) {
    (void)descriptors;
    RtPlayback *playback = (RtPlayback *)host;
    if (count == 0 || timeout_ms == 0) {
        return 0;
    }
    int64_t left_ms = destination_ms(playback) - playback->now_ms;
    if (left_ms > 0) {
        playback->now_ms += timeout_ms < 0 ? left_ms : MIN(left_ms, timeout_ms);
    } else if (playback->played_count < playback->cue_count) {
        playback->played_count++;
    }
    return 0;
}

static void keep_notice(RtHost *host, const char *line) {
    rt_out_format(&((RtPlayback *)host)->notices, "%s\n", line);
}

void rt_playback_begin(RtPlayback *playback) {
    playback->host = rt_host_system();
    playback->host.now_ms = now_ms;
    playback->host.poll = play_on;
    playback->host.notice = keep_notice;
}

// ---- What the three connectors share

typedef struct Partition {
    int64_t idle_at_ms; // RT_TIME_MAX for never, and while it is idle.
    int64_t row_count;
} Partition;

typedef struct Port {
    RtPlayback *playback;
    const RtEndpoint *endpoint;
    int table;
    int seen_count; // Of the cues. This and the rest are a source's.
    RtOutBuffer line;
    int partition_count;
    Partition partitions[];
} Port;

static Port *open_port(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    RtPlayback *playback = (RtPlayback *)host;
    int table = (int)rt_endpoint_number_at(endpoint, RT_PLAYBACK_TABLE, 0);
    int count = endpoint->source ? playback->partition_counts[table] : 0;
    Port *port = rt_allocate(sizeof *port + ((size_t)count * sizeof(Partition)), error);
    if (port) {
        *port = (Port){playback, endpoint, table, .partition_count = count};
    }
    return port;
}

static void *open_plainly(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    return open_port(endpoint, host, error);
}

static void close_port(void *port) {
    rt_out_destroy(&((Port *)port)->line);
    free(port);
}

static void append_row(RtOutBuffer *out, const RtCue *cue) {
    for (int i = 0; i < cue->values.count; i++) {
        rt_out_format(out, "%c\"%d\":%s", i == 0 ? '{' : ',', i, cue->values.items[i]);
    }
    rt_out_append_byte(out, '}');
}

// ---- The source. Its rows are messages, so that each partition has a watermark of its own.

static int64_t idle_deadline_ms(const Port *port) {
    int64_t timeout_ms = port->endpoint->idle_timeout_ms;
    return timeout_ms > 0 ? rt_time_after(port->playback->now_ms, timeout_ms) : RT_TIME_MAX;
}

static void *open_source(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Port *port = open_port(endpoint, host, error);
    for (int i = 0; port && i < port->partition_count; i++) {
        port->partitions[i].idle_at_ms = idle_deadline_ms(port);
    }
    return port;
}

static RtReadStatus tell_of(const Port *port, int partition, RtPartitionState state, RtRead *read) {
    read->messages->partition = (RtPartitionNews){.topic = std_bytes_of(port->endpoint->name),
                                                  .number = partition,
                                                  .index = partition,
                                                  .total = port->partition_count,
                                                  .state = state};
    return RT_READ_DATA;
}

// The message's key is the row's kind.
static RtReadStatus give_row(Port *port, const RtCue *cue, RtRead *read, RtError *error) {
    char kind = (char)cue->row_kind;
    port->line.size = 0;
    append_row(&port->line, cue);
    RtMessage *message = rt_messages_add(read->messages, (StdBytes){&kind, 1},
                                         (StdBytes){port->line.data, (int32_t)port->line.size});
    if (!message || port->line.is_exhausted) {
        rt_out_of_memory(error);
        return RT_READ_FAILED;
    }
    Partition *partition = &port->partitions[cue->partition];
    message->offset = partition->row_count++;
    partition->idle_at_ms = idle_deadline_ms(port);
    return tell_of(port, cue->partition, RT_PARTITION_ACTIVE, read);
}

static RtReadStatus read_source(void *source, RtRead *read, RtError *error) {
    Port *port = source;
    while (port->seen_count < port->playback->played_count) {
        const RtCue *cue = &port->playback->cues[port->seen_count++];
        if (cue->kind != RT_CUE_CLOCK &&
            (cue->table == port->table || cue->table == RT_EVERY_TABLE)) {
            return cue->kind == RT_CUE_ROW ? give_row(port, cue, read, error) : RT_READ_END;
        }
    }
    for (int i = 0; i < port->partition_count; i++) {
        Partition *partition = &port->partitions[i];
        if (partition->idle_at_ms <= port->playback->now_ms) {
            partition->idle_at_ms = RT_TIME_MAX;
            return tell_of(port, i, RT_PARTITION_IDLE, read);
        }
        read->retry_at_ms = MIN(read->retry_at_ms, partition->idle_at_ms);
    }
    return RT_READ_WAIT;
}

const RtSourceType *rt_playback_source(void) {
    static const RtSourceType type = {
        .open = open_source, .read = read_source, .close = close_port, .has_messages = true};
    return &type;
}

int32_t rt_playback_chunk_row(const RtChunk *chunk, StdBytes *rows) {
    *rows = (StdBytes){0};
    if (chunk->messages->count == 0) {
        return RT_INSERT;
    }
    *rows = rt_message_part(chunk->messages, 0, RT_MESSAGE_VALUE);
    rows->length++; // Its line feed.
    return (uint8_t)*rt_message_part(chunk->messages, 0, RT_MESSAGE_KEY).data;
}

RtChunk *rt_playback_next_row(StdContext *context, StdBytes *rows) {
    const char *line_feed = memchr(rows->data, '\n', (size_t)rows->length);
    int32_t size = (int32_t)(line_feed + 1 - rows->data);
    char *padded = std_arena_zeroed(&context->arena, (size_t)size + STD_PADDING + STD_PADDING);
    RtChunk *chunk = ARENA_NEW(&context->arena, RtChunk);
    *chunk = (RtChunk){.data = memcpy(padded + STD_PADDING, rows->data, (size_t)size),
                       .size = size,
                       .is_last = true,
                       .split = ARENA_NEW(&context->arena, RtSplit)};
    *rows = (StdBytes){rows->data + size, rows->length - size};
    return chunk;
}

// ---- The lookup

static bool holds_now(const RtPlayback *playback, const RtCue *cue) {
    return cue->kind == RT_CUE_ROW && !rt_retracts((int32_t)cue->row_kind) &&
           (cue->replaced_by == 0 || cue->replaced_by >= playback->played_count);
}

static bool has_key(const Port *port, const RtCue *cue, StdBytes key) {
    for (int i = 0; key.length > 0; i++) {
        const char *value =
            cue->values.items[rt_endpoint_number_at(port->endpoint, RT_PLAYBACK_KEY, i)];
        int32_t length = (int32_t)strlen(value);
        if (length >= key.length || key.data[length] != '\n' ||
            memcmp(key.data, value, (size_t)length) != 0) {
            return false;
        }
        key = (StdBytes){key.data + length + 1, key.length - length - 1};
    }
    return true;
}

static bool find_rows(void *table, StdBytes key, RtOutBuffer *rows, RtError *error) {
    (void)error;
    const Port *port = table;
    const RtPlayback *playback = port->playback;
    for (const RtCue *cue = playback->cues; cue < playback->cues + playback->played_count; cue++) {
        if (cue->table == port->table && holds_now(playback, cue) && has_key(port, cue, key)) {
            append_row(rows, cue);
            rt_out_append_byte(rows, '\n');
        }
    }
    return true;
}

const RtLookupType *rt_playback_lookup(void) {
    static const RtLookupType type = {.open = open_plainly, .find = find_rows, .close = close_port};
    return &type;
}

// ---- The sink

static bool write_rows(void *sink, const RtRecord *records, size_t count, RtError *error) {
    const Port *port = sink;
    RtOutBuffer *written = &port->playback->written;
    for (const RtRecord *record = records; record < records + count; record++) {
        RtPlayedRow row = {port->playback->played_count, port->table, (RtRowKind)record->slot.kind,
                           record->payload.length};
        rt_out_append(written, &row, sizeof row);
        rt_out_append_bytes(written, record->payload);
    }
    return !written->is_exhausted || rt_out_of_memory(error);
}

static bool show_nothing(void *sink, RtError *error) {
    (void)sink, (void)error;
    return true;
}

const RtSinkType *rt_playback_sink(void) {
    static const RtSinkType type = {.open = open_plainly,
                                    .write = write_rows,
                                    .flush = show_nothing,
                                    .finish = show_nothing,
                                    .close = close_port};
    return &type;
}

const char *rt_playback_take(const RtPlayback *playback, size_t *offset, RtPlayedRow *row) {
    const char *start = playback->written.data + *offset;
    memcpy(row, start, sizeof *row);
    *offset += sizeof *row + (size_t)row->length;
    return start + sizeof *row;
}
