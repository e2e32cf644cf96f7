#include "runtime/exec/piece.h"

#include <stdatomic.h>
#include <stdlib.h>

bool rt_buffer_reserve(RtBuffer *buffer, size_t capacity, RtError *error) {
    if (buffer->data && capacity <= buffer->capacity) {
        return true;
    }
    char *old = buffer->data ? buffer->data - STD_PADDING : NULL;
    capacity += capacity / 8;
    char *memory = realloc(old, capacity + 2 * (size_t)STD_PADDING);
    if (!memory) {
        rt_error(error, "out of memory for input");
        return false;
    }
    memset(memory, 0, STD_PADDING);
    buffer->data = memory + STD_PADDING;
    buffer->capacity = capacity;
    return true;
}

bool rt_buffer_assign(RtBuffer *buffer, const char *data, size_t size, RtError *error) {
    if (!rt_buffer_reserve(buffer, size, error)) {
        return false;
    }
    if (size > 0) {
        memcpy(buffer->data, data, size);
    }
    buffer->size = size;
    return true;
}

void rt_buffer_destroy(RtBuffer *buffer) {
    free(buffer->data ? buffer->data - STD_PADDING : NULL);
    *buffer = (RtBuffer){0};
}

// ---- Splits

typedef struct SharedSplit {
    RtSplit split;
    atomic_int references;
    atomic_bool is_begun;
} SharedSplit;

typedef struct Description {
    RtSplit *split;
    const RtRead *read;
} Description;

static void describe(void *argument) {
    RtSplit *split = ((Description *)argument)->split;
    const RtRead *read = ((Description *)argument)->read;
    StdBytes *attributes = ARENA_ARRAY(&split->arena, StdBytes, read->attribute_count);
    for (int i = 0; i < read->attribute_count; i++) {
        StdBytes given = read->attributes[i];
        if (given.data) {
            attributes[i] = (StdBytes){
                std_arena_copy(&split->arena, given.data, (size_t)given.length), given.length};
        }
    }
    split->attributes = attributes;
    split->name = std_arena_copy(&split->arena, read->split_name, strlen(read->split_name));
}

RtSplit *rt_split_create(const RtRead *read, RtError *error) {
    SharedSplit *shared = calloc(1, sizeof *shared);
    if (!shared) {
        rt_error(error, "out of memory for input");
        return NULL;
    }
    atomic_init(&shared->references, 1);
    RtSplit *split = &shared->split;
    StdFailure failure = {0};
    split->arena.failure = &failure;
    bool is_described = rt_attempt(&failure, describe, &(Description){split, read}, error);
    split->arena.failure = NULL;
    if (!is_described) {
        rt_split_release(split);
        return NULL;
    }
    return split;
}

void rt_split_retain(RtSplit *split) {
    atomic_fetch_add(&((SharedSplit *)split)->references, 1);
}

void rt_split_release(RtSplit *split) {
    if (split && atomic_fetch_sub(&((SharedSplit *)split)->references, 1) == 1) {
        std_arena_destroy(&split->arena);
        free(split);
    }
}

void rt_split_set_begun(RtSplit *split, bool is_begun) {
    atomic_store(&((SharedSplit *)split)->is_begun, is_begun);
}

// ---- Pieces

bool rt_piece_can_go_ahead(const RtPiece *piece) {
    return piece->chunk.is_first || atomic_load(&((SharedSplit *)piece->chunk.split)->is_begun);
}

void rt_piece_release(RtPiece *piece) {
    rt_split_release(piece->chunk.split);
    piece->chunk = (RtChunk){0};
    if (piece->loan) {
        piece->loan->give_back(piece->loan);
        piece->loan = NULL;
    }
}
