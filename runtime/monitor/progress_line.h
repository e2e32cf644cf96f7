// The one line that shows how a job is getting on: a bar for bounded input, and else its status.
#pragma once
#include "runtime/monitor/status.h"

// The pace of a step over the last few seconds. Zeroed, it has seen none.
typedef struct RtPace {
    int step;
    int64_t uptime_ms;
    int64_t rows;
    double progress;
    double rows_per_ms;
    double progress_per_ms;
    int sample_count;
} RtPace;

void rt_pace_update(RtPace *pace, const RtJobStatus *status);

// Appends at most `width` characters, all ASCII. What does not fit is left out, the least needed
// first.
void rt_progress_line(RtOutBuffer *line, const RtJobStatus *status, const RtPace *pace, int width);
