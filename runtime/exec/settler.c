#include "runtime/exec/settler.h"

#include <stdio.h>

void rt_settler_destroy(RtSettler *settler) {
    rt_buffer_destroy(&settler->unconsumed);
}

bool rt_settler_needs_mending(const RtSettler *settler) {
    return settler->unconsumed.size > 0 || (settler->is_mid_split && !settler->has_consumed);
}

bool rt_settler_mend(RtSettler *settler, RtPiece *piece, RtError *error) {
    RtBuffer *buffer = &piece->buffer;
    size_t added = settler->unconsumed.size;
    if (!rt_buffer_reserve(buffer, buffer->size + added, error)) {
        return false;
    }
    memmove(buffer->data + added, buffer->data, buffer->size + STD_PADDING);
    memcpy(buffer->data, settler->unconsumed.data, added);
    buffer->size += added;
    piece->chunk = (RtChunk){.data = buffer->data,
                             .size = (int32_t)buffer->size,
                             .is_first = !settler->has_consumed,
                             .is_last = piece->chunk.is_last,
                             .split = piece->chunk.split};
    return true;
}

bool rt_settler_take(RtSettler *settler, const RtChunk *chunk, RtError *error) {
    settler->skipped_count += chunk->skipped_count;
    if (chunk->messages) {
        return true;
    }
    size_t left = chunk->is_last ? 0 : (size_t)(chunk->size - chunk->consumed);
    settler->head_bytes = settler->has_consumed ? settler->head_bytes : chunk->consumed;
    settler->consumed_bytes = chunk->is_last ? 0 : settler->consumed_bytes + chunk->consumed;
    settler->is_mid_split = !chunk->is_last;
    settler->has_consumed = !chunk->is_last && (settler->has_consumed || chunk->consumed > 0);
    settler->line_count = chunk->is_last ? 0 : settler->line_count + chunk->line_count;
    rt_split_set_begun(chunk->split, settler->has_consumed);
    if (left > RT_LARGEST_RECORD_BYTES) {
        return rt_error(error, "%s:%lld: a record is longer than the limit of %d MiB",
                        chunk->split->name, (long long)settler->line_count + 1,
                        RT_LARGEST_RECORD_BYTES >> 20);
    }
    atomic_store(&settler->unconsumed_size, left);
    atomic_fetch_sub(&settler->backlog_size, (size_t)chunk->size - left);
    return rt_buffer_assign(&settler->unconsumed, chunk->data + chunk->consumed, left, error);
}

void rt_settler_locate(const RtSettler *settler, const RtChunk *chunk, RtError *error) {
    if (chunk->error_place > 0 && chunk->is_binary) {
        rt_error(error, "%s: %s", chunk->split->name, error->message);
    }
    if (chunk->error_place == 0 || chunk->is_binary) {
        return;
    }
    RtError cause = *error;
    char place[STD_MESSAGE_SIZE];
    rt_chunk_name_place(chunk, rt_settler_place(settler), chunk->error_place - 1, place,
                        sizeof place);
    rt_error(error, "%s: %s", place, cause.message);
}

void rt_chunk_name_place(const RtChunk *chunk, RtChunkPlace start, int32_t place, char *name,
                         size_t capacity) {
    if (chunk->messages) {
        const RtPartitionNews *partition = &chunk->messages->partition;
        snprintf(name, capacity, "topic '%s', partition %d, offset %lld", partition->topic.data,
                 partition->number, (long long)rt_message_at(chunk->messages, place)->offset);
        return;
    }
    int64_t line = start.line;
    for (int32_t offset = 0; offset < place; offset++) {
        line += chunk->data[offset] == '\n';
    }
    snprintf(name, capacity, "%s:%lld", chunk->split->name, (long long)line);
}

RtChunkPlace rt_settler_place(const RtSettler *settler) {
    return (RtChunkPlace){settler->line_count + 1, settler->consumed_bytes};
}
