// What the files of the monitor share: the figures that have been posted.
//
// Times here that are no watermarks are by the board's own clock. It starts at 0 with the step, and
// nearly stands still while the job is too busy to read, so that no source looks silent for that.
#pragma once
#include "runtime/monitor/status.h"
#include "runtime/stage/figures.h"

#include <pthread.h>

// Something that happens again and again.
typedef struct RtRhythm {
    int64_t last_ms; // Or when it could first have happened.
    int64_t longest_gap_ms;
    bool has_happened;
} RtRhythm;

// What has a watermark of its own: a partition, or a source that has none.
typedef struct RtLane {
    const char *topic; // NULL for a source.
    int32_t number;
    int64_t rows;
    int64_t watermark_ms;
    RtRhythm arrivals;
    int64_t resumed_ms;  // When rows came again after its last silence.
    RtRhythm moves;      // Of its watermark, other than at a crawl.
    int64_t moved_to_ms; // By the last of those.
    bool is_idle;
    bool has_ended;
} RtLane;

// Spaces out a warning whose cause may come back for months.
typedef struct RtReminder {
    int64_t allowed_ms;
    int64_t pause_ms;
} RtReminder;

typedef struct RtStageBoard {
    const RtStagePlan *plan;
    bool has_event_time;
    bool is_time_instant;

    // Of a source.
    RtLane whole;
    LIST(RtLane) partitions;
    RtSurvey survey;
    int64_t delay_ms;
    int64_t idle_timeout_ms;

    // Of any other.
    RtFigures *copies;
    int copy_count;
    int64_t *input_rows;
    int64_t peak_state_bytes;
    RtRhythm firings; // Its `last_ms` is also when it began to wait.
    int64_t told_late_rows;
    RtReminder late_reminder;

    RtFigures total; // Of its copies. A source has only discarded rows here.
    int64_t bytes;
    int64_t last_watermark_ms; // Before that of the end.

    // These two sums lack, while `worker_count` is not 0, the time since the last change in it.
    int64_t busy_ns;
    int64_t blocking_ns; // It was at work, and no source was.
    int worker_count;
    int64_t changed_ns;
    int64_t unread_ns_then;
} RtStageBoard;

// The stall that the user knows of.
typedef struct RtToldStall {
    const RtStageBoard *stage; // NULL for none.
    const RtStageBoard *source;
    int cause;            // An RtStallCause.
    int64_t watermark_ms; // Of the stage.
} RtToldStall;

typedef struct RtBoard {
    StdArena arena;
    RtStepOutline outline; // Without its copy counts.
    RtJobState state;
    int step_number;
    int64_t begun_ns;
    int64_t ended_ns;
    RtStageBoard *stages;
    int stage_count;
    RtCheckpointStatus checkpoints;

    int64_t clock_ms;
    int64_t reviewed_ms; // The processing time at which the clock was last moved.
    bool is_waiting;     // The job has slept since.

    int64_t changed_ns; // When any work last began or ended.
    int64_t unread_ns;  // Until then, the time in which stages worked and no source did.
    int source_worker_count;
    int other_worker_count;

    // For the reviews.
    bool has_timers; // That wait for a watermark.
    int64_t late_due_ms;
    int64_t stall_due_ms;
    int64_t diagnosed_ms;
    RtToldStall told;
    RtReminder stall_reminder;
} RtBoard;

struct RtMonitor {
    const RtJob *job;
    RtHost *host;
    int64_t opened_ns;
    pthread_mutex_t mutex; // Guards the rest.
    StdFailure failure;
    RtBoard board;
};

// Late rows are told of this long after they are found, so that a short run tells only at its end.
enum { RT_LATE_NOTICE_DELAY_MS = 1000 };

// A pause this long is a silence, and no new cause is a stall sooner.
enum { RT_LEAST_PATIENCE_MS = 5000 };

static inline bool rt_lane_is_silent(const RtLane *lane, int64_t clock_ms) {
    return clock_ms - lane->arrivals.last_ms >= RT_LEAST_PATIENCE_MS;
}

// board->unread_ns, as of a moment that is no earlier than board->changed_ns.
int64_t rt_board_unread_ns(const RtBoard *board, int64_t now_ns);

// A source's partitions, or else the source itself.
static inline const RtLane *rt_board_lanes(const RtStageBoard *source, int *count) {
    *count = source->partitions.count > 0 ? source->partitions.count : 1;
    return source->partitions.count > 0 ? source->partitions.items : &source->whole;
}
