// Names the row that made a source's watermark jump far ahead.
//
// A rise is a *suspect* if it is long, and far longer than any before it. That may only be a night
// without rows, so the user hears of it when late rows follow: at once, or before the watermark has
// moved on. A rise that no gap in the data explains is told whatever follows.
#pragma once
#include "runtime/exec/settler.h"
#include "runtime/stage/batch.h"

enum { RT_JUMP_TEXT_SIZE = 1024 };

// The rows of a chunk that confirm a suspect by being late.
typedef struct RtSuspicion {
    uint32_t first_origin;
    uint32_t last_origin; // 0 for none, and then the rest is not set.
    int64_t suspect_number;
    char text[RT_JUMP_TEXT_SIZE];
} RtSuspicion;

// Of one source. It starts zeroed, but for highest_ms.
typedef struct RtJumps {
    int64_t highest_ms; // Of all its partitions.
    uint64_t longest_rise_ms;
    int64_t row_count;

    int64_t suspect_count;
    int64_t suspect_row; // The latest's, from 1; 0 once it has lapsed.
    int64_t suspect_to_ms;
    int32_t following_count; // The rows after it that confirm it though the watermark has moved on.
    char suspect_text[RT_JUMP_TEXT_SIZE];
    _Atomic int64_t told_number; // Of the last that the user has heard of.
} RtJumps;

typedef struct RtJudgedChunk {
    const RtStagePlan *source;
    const RtChunk *chunk;
    RtChunkPlace place;
    int64_t row_count;
    int64_t watermark_ms; // Of its partition, or source, after it.
    bool has_begun;       // That had a watermark before it.
} RtJudgedChunk;

// Takes each chunk, in order.
void rt_jumps_judge(RtJumps *jumps, const RtJudgedChunk *judged, RtHost *host,
                    RtSuspicion *suspicion);

// Takes the origins of the rows of that chunk that a stage found late. Thread-safe.
void rt_jumps_confirm(RtJumps *jumps, const RtSuspicion *suspicion, const RtBatch *late_origins,
                      RtHost *host);
