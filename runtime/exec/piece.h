// The memory of a chunk, and the split that chunks share.
#pragma once
#include "runtime/connector.h"
#include "runtime/formats/messages.h"

// Bytes with STD_PADDING on either side. Zeroed, it is empty.
typedef struct RtBuffer {
    char *data;
    size_t size;
    size_t capacity;
} RtBuffer;

bool rt_buffer_reserve(RtBuffer *buffer, size_t capacity, RtError *error);
bool rt_buffer_assign(RtBuffer *buffer, const char *data, size_t size, RtError *error);
void rt_buffer_destroy(RtBuffer *buffer);

// Copies the name and the attributes of a split's first read. The caller has one reference, and
// each chunk needs another. Returns NULL on failure.
RtSplit *rt_split_create(const RtRead *read, RtError *error);
void rt_split_retain(RtSplit *split);
void rt_split_release(RtSplit *split); // Takes NULL too.

// Whether some of it has been consumed. Thread-safe.
void rt_split_set_begun(RtSplit *split, bool is_begun);

// A chunk and the memory it lies in, which is reused from one to the next.
typedef struct RtPiece {
    RtChunk chunk;
    RtBuffer buffer;
    RtMessages messages;
    RtLoan *loan; // May be NULL.
    bool is_full; // The source had at least as much as was asked for.
} RtPiece;

// Whether the chunk may be decoded before those in front of it have settled: not while its format
// is still learning from the start of the split.
bool rt_piece_can_go_ahead(const RtPiece *piece);

// Lets go of the chunk, once nothing points into it or its split.
void rt_piece_release(RtPiece *piece);
