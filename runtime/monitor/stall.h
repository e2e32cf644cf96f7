// Finds out why a stage's timers do not fire, and says what would help.
//
// Waiting is normal: a window of an hour waits for an hour. It is a *stall* when it has a cause
// that time alone will not cure, and that has lasted much longer than the job's own rhythm
// explains.
#pragma once
#include "runtime/monitor/board.h"

typedef enum {
    RT_STALL_NO_ROW,     // The holder has never had a row.
    RT_STALL_NULL_TIMES, // It has had rows, and no watermark.
    RT_STALL_SILENT,     // It has gone quiet, and another has passed the timer.
    RT_STALL_BEHIND,     // It moves, far behind another that has passed the timer.
    RT_STALL_STANDSTILL, // No watermark moves, and none has passed the timer.
    RT_STALL_LONG_DELAY, // Its rows have passed the timer, and its watermark trails them far.
} RtStallCause;

typedef struct RtHolder {
    const RtStageBoard *source;
    const RtLane *lane;
    int64_t transit_ms; // How far the stages on the way hold its watermark back.
} RtHolder;

typedef struct RtStall {
    int64_t due_ms; // By the board's clock, from when it is a stall; RT_TIME_MAX for never.
    RtStallCause cause;
    const RtStageBoard *stage;
    RtHolder holder;  // It has the least watermark.
    RtHolder leader;  // It has the greatest of those that have not ended.
    int silent_count; // Others that are silent, and short of the timer.
} RtStall;

// The watermark that the holder must reach.
static inline int64_t rt_stall_wanted_ms(const RtStall *stall) {
    return rt_time_after(stall->stage->total.awaited_ms, stall->holder.transit_ms);
}

// The first that is a stall by `clock_ms`, or else the next that will be unless rows come.
RtStall rt_stall_find(const RtBoard *board, int64_t clock_ms);

// Appends lines, with a '\n' between them: what waits, what holds it back, and what helps.
void rt_stall_describe(const RtStall *stall, int64_t clock_ms, RtOutBuffer *text);
