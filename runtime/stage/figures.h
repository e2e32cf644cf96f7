// What a copy of a stage can tell of itself between two calls.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct RtFigures {
    const int64_t *input_rows; // The slots of rows from each input, whatever their key group.
    int64_t combined_rows;     // Those that came in this copy's slots, beside the first of each.
    int64_t discarded_rows;    // By a blackhole that is fused in it.
    int64_t late_rows;
    int64_t state_bytes;
    int64_t state_keys;
    int64_t watermark_ms;
    int64_t awaited_ms; // The watermark that its next result waits for; RT_TIME_MAX for none.
    bool is_idle;
} RtFigures;
