#include "runtime/exec/chunker.h"

#include "runtime/io.h"

#include <stdlib.h>
#include <sys/param.h>

enum { LARGEST_KEPT_BYTES = 8 << 20 };

struct RtChunker {
    const RtEndpoint *endpoint;
    RtHost *host;
    void *source;
    size_t chunk_bytes;
    RtRead read;
    RtSplit *split; // NULL between splits.
    RtBuffer tail;  // Read, but after the last line break of the last chunk.
    RtSettler settler;
    bool is_behind;        // It has been restored, and is not yet where it was in its split.
    int64_t unpassed_size; // Of what lies between the head of that split and that place.
};

static bool begin_split(RtChunker *chunker, RtError *error) {
    chunker->split = rt_split_create(&chunker->read, error);
    return chunker->split != NULL;
}

RtChunker *rt_chunker_open(const RtEndpoint *endpoint, RtHost *host, size_t chunk_bytes,
                           RtError *error) {
    RtChunker *chunker = rt_allocate(sizeof *chunker, error);
    if (!chunker) {
        return NULL;
    }
    chunker->endpoint = endpoint;
    chunker->host = host;
    chunker->chunk_bytes = chunk_bytes;
    chunker->source = endpoint->source->open(endpoint, host, error);
    if (!chunker->source) {
        free(chunker);
        return NULL;
    }
    return chunker;
}

void rt_chunker_close(RtChunker *chunker) {
    if (chunker) {
        chunker->endpoint->source->close(chunker->source);
        rt_split_release(chunker->split);
        rt_buffer_destroy(&chunker->tail);
        rt_settler_destroy(&chunker->settler);
        free(chunker);
    }
}

// A read that filled the buffer probably stopped inside a record, whose start goes to the next
// chunk.
static bool cut_tail(RtChunker *chunker, RtBuffer *buffer, RtError *error) {
    const char *line_break = memrchr(buffer->data, '\n', buffer->size);
    size_t kept = line_break ? (size_t)(line_break + 1 - buffer->data) : buffer->size;
    size_t cut = buffer->size - kept;
    buffer->size = kept;
    return rt_buffer_assign(&chunker->tail, buffer->data + kept, cut, error);
}

static bool take_bytes(RtChunker *chunker, RtPiece *piece, bool is_last, RtError *error) {
    piece->is_full = chunker->read.size == chunker->read.capacity;
    piece->buffer.size += chunker->read.size;
    chunker->tail.size = 0;
    return is_last || !piece->is_full || cut_tail(chunker, &piece->buffer, error);
}

static bool take_records(const RtRead *read, RtPiece *piece, bool is_last, RtError *error) {
    piece->is_full = read->loan ? read->loan->is_full : !is_last;
    if (read->size > read->capacity + RT_LARGEST_RECORD_BYTES) {
        return rt_error(error, "%s: a record is longer than the limit of %d MiB", read->split_name,
                        RT_LARGEST_RECORD_BYTES >> 20);
    }
    return rt_buffer_assign(&piece->buffer, read->records, read->size, error);
}

static void hand_over(RtChunker *chunker, RtPiece *piece, bool is_first, bool is_last) {
    memset(piece->buffer.data + piece->buffer.size, 0, STD_PADDING);
    piece->chunk = (RtChunk){.data = piece->buffer.data,
                             .size = (int32_t)piece->buffer.size,
                             .is_first = is_first,
                             .is_last = is_last,
                             .split = chunker->split};
    if (is_last) {
        chunker->split = NULL;
    } else {
        rt_split_retain(chunker->split);
    }
}

// All of a source's messages count as one split, from which a format has nothing to learn.
static RtReadStatus next_messages(RtChunker *chunker, RtPiece *piece, RtError *error) {
    static const char no_bytes[2 * STD_PADDING];
    RtRead *read = &chunker->read;
    *read = (RtRead){.capacity = chunker->chunk_bytes,
                     .messages = &piece->messages,
                     .split_name = chunker->endpoint->name,
                     .descriptor = -1,
                     .retry_at_ms = RT_TIME_MAX};
    rt_messages_clear(read->messages);
    RtReadStatus status = chunker->endpoint->source->read(chunker->source, read, error);
    if (status != RT_READ_DATA) {
        return status;
    }
    if (!(rt_messages_seal(read->messages) || rt_error(error, "out of memory for input")) ||
        (!chunker->split && !begin_split(chunker, error))) {
        return RT_READ_FAILED;
    }
    rt_split_set_begun(chunker->split, true);
    rt_split_retain(chunker->split);
    piece->is_full = rt_messages_size(read->messages) >= read->capacity;
    piece->chunk = (RtChunk){
        .data = no_bytes + STD_PADDING, .split = chunker->split, .messages = read->messages};
    return RT_READ_DATA;
}

// Puts what it reads after the buffer's bytes, and does not count it among them.
static RtReadStatus read_bytes(RtChunker *chunker, RtBuffer *buffer, RtError *error) {
    if (!rt_buffer_reserve(buffer, buffer->size + chunker->chunk_bytes, error)) {
        return RT_READ_FAILED;
    }
    chunker->read = (RtRead){.buffer = buffer->data + buffer->size,
                             .capacity = chunker->chunk_bytes,
                             .descriptor = -1,
                             .retry_at_ms = RT_TIME_MAX};
    return chunker->endpoint->source->read(chunker->source, &chunker->read, error);
}

// An unfinished record is decoded again with each chunk. So that a long one takes linear time, the
// chunks grow with it, but never so far that it could pass its limit unnoticed.
static size_t wanted_size(const RtChunker *chunker) {
    enum { LONG_RECORD_BYTES = 1 << 20 };
    size_t unfinished = chunker->split ? atomic_load(&chunker->settler.unconsumed_size) : 0;
    size_t backlog = atomic_load(&chunker->settler.backlog_size);
    return unfinished > LONG_RECORD_BYTES && backlog < RT_LARGEST_RECORD_BYTES
               ? MIN(unfinished, RT_LARGEST_RECORD_BYTES - backlog)
               : 0;
}

// Reads on for as long as more is wanted and the source keeps up.
static RtReadStatus read_enough(RtChunker *chunker, RtBuffer *buffer, RtError *error) {
    enum { PAUSE_MS = 2, MOST_PAUSES = 1024 };
    const RtRead *read = &chunker->read;
    size_t wanted = wanted_size(chunker);
    RtReadStatus status = read_bytes(chunker, buffer, error);
    int pause_count = 0;
    while (status == RT_READ_DATA && !read->records && buffer->size + read->size < wanted) {
        buffer->size += read->size;
        status = read_bytes(chunker, buffer, error);
        if (status == RT_READ_WAIT && pause_count++ < MOST_PAUSES) {
            struct pollfd awaited = {read->descriptor, POLLIN, 0};
            chunker->host->poll(chunker->host, &awaited, 1, PAUSE_MS);
            status = read_bytes(chunker, buffer, error);
        }
    }
    return status;
}

RtReadStatus rt_chunker_next(RtChunker *chunker, RtPiece *piece, RtError *error) {
    if (chunker->endpoint->source->has_messages) {
        return next_messages(chunker, piece, error);
    }
    RtBuffer *buffer = &piece->buffer;
    if (buffer->capacity > (2 * chunker->chunk_bytes) + LARGEST_KEPT_BYTES) {
        rt_buffer_destroy(buffer); // It held a long record, as every other piece may come to.
    }
    if (!rt_buffer_assign(buffer, chunker->tail.data, chunker->tail.size, error)) {
        return RT_READ_FAILED;
    }
    RtRead *read = &chunker->read;
    RtReadStatus status = read_enough(chunker, buffer, error);
    if (status == RT_READ_WAIT && buffer->size > 0) {
        read->size = 0; // Not every format ends its records with a line break.
    } else if (status != RT_READ_DATA && status != RT_READ_SPLIT_END) {
        return status;
    }
    piece->loan = read->loan;
    bool is_first = !chunker->split;
    bool is_last = status == RT_READ_SPLIT_END;
    if ((is_first && !begin_split(chunker, error)) ||
        !(read->records ? take_records(read, piece, is_last, error)
                        : take_bytes(chunker, piece, is_last, error))) {
        return RT_READ_FAILED;
    }
    atomic_fetch_add(&chunker->settler.backlog_size, buffer->size);
    hand_over(chunker, piece, is_first, is_last);
    return RT_READ_DATA;
}

const RtRead *rt_chunker_wait(const RtChunker *chunker) {
    return &chunker->read;
}

RtSettler *rt_chunker_settler(RtChunker *chunker) {
    return &chunker->settler;
}

RtSurvey rt_chunker_survey(const RtChunker *chunker) {
    const RtSourceType *type = chunker->endpoint->source;
    return type->survey ? type->survey(chunker->source) : (RtSurvey){0};
}

const char *rt_chunker_name_partition(const RtChunker *chunker, int32_t index, int32_t *number) {
    return chunker->endpoint->source->name_partition(chunker->source, index, number);
}

// ---- Checkpoints

bool rt_chunker_defers_checkpoint(const RtChunker *chunker) {
    const RtSourceType *type = chunker->endpoint->source;
    return type->defers_checkpoint && type->defers_checkpoint(chunker->source);
}

bool rt_chunker_save(const RtChunker *chunker, RtOutBuffer *saved, RtOutBuffer *summary,
                     RtError *error) {
    const RtSourceType *type = chunker->endpoint->source;
    if (!type->save) {
        rt_out_append_string(summary, "cannot be replayed");
        return true;
    }
    const RtSettler *settler = &chunker->settler;
    rt_put_number(saved, settler->consumed_bytes);
    rt_put_number(saved, settler->has_consumed ? settler->head_bytes : 0);
    rt_put_number(saved, settler->line_count);
    RtPosition position = {settler->consumed_bytes, .saved = saved, .summary = summary};
    return type->save(chunker->source, &position, error);
}

void rt_chunker_confirm(const RtChunker *chunker, bool is_over) {
    if (chunker->endpoint->source->confirm) {
        chunker->endpoint->source->confirm(chunker->source, is_over);
    }
}

// Fills the buffer up to `end` from a split that has been read before, and further only to end a
// whole record. After RT_READ_WAIT it may be called again.
static RtReadStatus read_again(RtChunker *chunker, RtBuffer *buffer, size_t end, RtError *error) {
    if (!rt_buffer_reserve(buffer, end, error)) {
        return RT_READ_FAILED;
    }
    for (RtRead *read = &chunker->read; buffer->size < end; buffer->size += read->size) {
        *read = (RtRead){.buffer = buffer->data + buffer->size, .capacity = end - buffer->size};
        RtReadStatus status = chunker->endpoint->source->read(chunker->source, read, error);
        if (status != RT_READ_DATA) {
            return status;
        }
        if (read->records) {
            if (!rt_buffer_reserve(buffer, buffer->size + read->size, error)) {
                return RT_READ_FAILED;
            }
            memcpy(buffer->data + buffer->size, read->records, read->size);
        }
    }
    return RT_READ_DATA;
}

static RtReadStatus read_head(RtChunker *chunker, RtPiece *head, RtError *error) {
    RtReadStatus status =
        read_again(chunker, &head->buffer, (size_t)chunker->settler.head_bytes, error);
    if (status != RT_READ_DATA) {
        return status;
    }
    if (!begin_split(chunker, error)) {
        return RT_READ_FAILED;
    }
    hand_over(chunker, head, true, false);
    rt_split_set_begun(chunker->split, true);
    const RtSourceType *type = chunker->endpoint->source;
    if (type->skip && type->skip(chunker->source, chunker->unpassed_size)) {
        chunker->unpassed_size = 0;
    }
    return RT_READ_DATA;
}

static RtReadStatus pass_over(RtChunker *chunker, RtError *error) {
    enum { STRIDE = 256 << 10 };
    RtReadStatus status = RT_READ_DATA;
    while (status == RT_READ_DATA && chunker->unpassed_size > 0) {
        status =
            read_again(chunker, &chunker->tail, (size_t)MIN(chunker->unpassed_size, STRIDE), error);
        chunker->unpassed_size -= (int64_t)chunker->tail.size;
        chunker->tail.size = 0;
    }
    return status;
}

static bool fail_as_shorter(const RtChunker *chunker, RtError *error) {
    return rt_endpoint_error(chunker->endpoint, error,
                             "its input is shorter than at the checkpoint");
}

bool rt_chunker_is_behind(const RtChunker *chunker) {
    return chunker->is_behind;
}

RtReadStatus rt_chunker_catch_up(RtChunker *chunker, RtPiece *head, RtError *error) {
    RtReadStatus status = chunker->split ? RT_READ_DATA : read_head(chunker, head, error);
    status = status == RT_READ_DATA ? pass_over(chunker, error) : status;
    chunker->is_behind = status != RT_READ_DATA;
    if (status == RT_READ_SPLIT_END || status == RT_READ_END) {
        fail_as_shorter(chunker, error);
        return RT_READ_FAILED;
    }
    return status;
}

bool rt_chunker_begin_restore(RtChunker *chunker, RtCursor *saved, RtPiece *head, RtError *error) {
    const RtSourceType *type = chunker->endpoint->source;
    if (!type->restore) {
        return true;
    }
    int64_t consumed_bytes = rt_take_count(saved, INT64_MAX);
    int64_t head_bytes = rt_take_count(saved, MIN(consumed_bytes, INT32_MAX));
    int64_t line_count = rt_take_count(saved, consumed_bytes);
    bool repeats_split = false;
    if (!type->restore(chunker->source, saved, &repeats_split, error)) {
        return false;
    }
    if (!repeats_split || head_bytes == 0) {
        return true;
    }
    head->buffer.size = 0;
    RtSettler *settler = &chunker->settler;
    settler->has_consumed = settler->is_mid_split = true;
    settler->consumed_bytes = consumed_bytes;
    settler->head_bytes = head_bytes;
    settler->line_count = line_count;
    chunker->is_behind = true;
    chunker->unpassed_size = consumed_bytes - head_bytes;
    return true;
}

bool rt_chunker_restore(RtChunker *chunker, RtCursor *saved, RtPiece *head, RtError *error) {
    if (!rt_chunker_begin_restore(chunker, saved, head, error)) {
        return false;
    }
    RtReadStatus status =
        chunker->is_behind ? rt_chunker_catch_up(chunker, head, error) : RT_READ_DATA;
    return status == RT_READ_WAIT ? fail_as_shorter(chunker, error) : status == RT_READ_DATA;
}
