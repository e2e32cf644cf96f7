// Checks that each chunk of a source began at a record, and counts what has been consumed.
//
// Reading and settling are separate steps, each in order, so that the chunks between them can be
// decoded at once. A chunk is read on the guess that the one before it will be consumed whole;
// where a record turns out to span the two, rt_settler_mend joins them and it is decoded again.
// Messages come whole, so a chunk of those is never mended.
#pragma once
#include "runtime/exec/piece.h"

#include <stdatomic.h>

enum { RT_LARGEST_RECORD_BYTES = 64 << 20 };

// Zeroed, it stands before a source's first chunk.
typedef struct RtSettler {
    int64_t skipped_count; // Rows dropped or changed under ignore-parse-errors.

    // Of the split being settled.
    RtBuffer unconsumed;
    atomic_size_t unconsumed_size; // These two are also for the reading step.
    atomic_size_t backlog_size;    // Of all that was handed over and is not consumed yet.
    bool has_consumed;
    bool is_mid_split;
    int64_t line_count;
    int64_t consumed_bytes;
    int64_t head_bytes; // Those of its first records, from which the format learnt.
} RtSettler;

void rt_settler_destroy(RtSettler *settler);

// Whether the next chunk to settle must be mended first.
bool rt_settler_needs_mending(const RtSettler *settler);
bool rt_settler_mend(RtSettler *settler, RtPiece *piece, RtError *error);

// Accounts for a decoded chunk, and keeps what it left unconsumed.
bool rt_settler_take(RtSettler *settler, const RtChunk *chunk, RtError *error);

// Instead of settling a chunk whose decoding failed: puts its place before the message.
void rt_settler_locate(const RtSettler *settler, const RtChunk *chunk, RtError *error);

// Where in its split the next chunk to settle starts.
typedef struct RtChunkPlace {
    int64_t line; // From 1.
    int64_t offset;
} RtChunkPlace;

RtChunkPlace rt_settler_place(const RtSettler *settler);

// Writes a place in a chunk that is not binary: its split and line, or its partition and offset.
void rt_chunk_name_place(const RtChunk *chunk, RtChunkPlace start, int32_t place, char *name,
                         size_t capacity);
