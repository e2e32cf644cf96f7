// What a job is doing at one moment, as plain data. Any thread may take a status at any time while
// the monitor is open. Counts start at 0 with each step and only grow, so two give a rate.
//
// Its texts hold no option of a table but its connector and topics, and so no secret. They hold any
// bytes that a name can: whoever shows them escapes them.
#pragma once
#include "runtime/monitor/monitor.h"

typedef enum {
    RT_STAGE_SOURCE,
    RT_STAGE_KEYED, // It has state.
    RT_STAGE_LOOKUP,
    RT_STAGE_UNION, // Or any other that has inputs and no state.
    RT_STAGE_SINK,
} RtStageKind;

typedef struct RtPartitionStatus {
    const char *name;     // Such as "orders-3".
    int64_t watermark_ms; // RT_TIME_MIN before its first row.
    int64_t quiet_ms;     // Since its last row, or since it was found.
    bool is_idle;         // It holds no watermark back.
    bool has_ended;
} RtPartitionStatus;

// A pipeline of `stc explain`, whose number there is its position plus one.
typedef struct RtStageStatus {
    RtStageKind kind;
    const char *name;             // Of its table or operator. Several stages may share one.
    const char *description;      // Of its first operator, as in a plan.
    const char *const *operators; // All that are fused in it, in order, as in a plan.
    int operator_count;
    const int *inputs; // The positions of earlier stages.
    int input_count;
    int copy_count;

    int64_t rows_in;  // A source's are those that it read.
    int64_t rows_out; // To all its consumers, a blackhole too. A sink's are those that it wrote.
    int64_t rows_written; // Those of them that went to a table or the result, not set aside.
    int64_t bytes;        // That a source read or a sink wrote.
    int64_t late_rows;
    int64_t state_bytes;
    int64_t peak_state_bytes; // Between two chunks.
    int64_t state_keys;

    bool has_event_time;       // Watermarks reach it, or start in it.
    int64_t watermark_ms;      // RT_TIME_MIN before the first, and RT_TIME_MAX after the last.
    int64_t last_watermark_ms; // The same, but never that of the end.
    bool is_time_instant;      // Of a TIMESTAMP_LTZ. Otherwise a wall time, counted as if in UTC.
    int64_t awaited_ms;        // The watermark that fires its next timer; RT_TIME_MAX for none.
    int64_t quiet_ms;          // Since a source's last row, or since it opened.
    bool is_idle;
    bool has_ended;

    int64_t busy_ns; // Of all its copies together.
    int64_t held_ns; // Stages after it were at work, and meanwhile no source was read.

    const RtPartitionStatus *partitions; // Of a source that has them and a watermark.
    int partition_count;
} RtStageStatus;

typedef struct RtCheckpointStatus {
    bool is_enabled;
    int64_t count; // Completed.
    int64_t failure_count;
    int64_t last_id; // This and the rest are 0 before the first.
    int64_t last_time_ms;
    int64_t last_duration_ms;
    int64_t last_bytes; // That it wrote.
} RtCheckpointStatus;

typedef enum { RT_JOB_STARTING, RT_JOB_RUNNING, RT_JOB_ENDED, RT_JOB_FAILED } RtJobState;

typedef struct RtJobStatus {
    StdArena arena;
    const char *name; // 'pipeline.name', or "".
    RtJobState state; // Of the step. One that has ended stays until the next starts.
    int step;         // From 1, among the steps that have stages. 0 before the first.
    int step_count;
    int64_t now_ms; // Since 1970, as are the watermarks.
    int64_t uptime_ms;
    int64_t step_uptime_ms;
    int thread_count;
    int64_t memory_limit_bytes; // 0 for none.

    bool is_bounded; // Every source will end.
    double progress; // The share of the input that is read, from 0 to 1. Negative if unknown.

    const RtStageStatus *stages; // Producers before consumers.
    int stage_count;
    RtCheckpointStatus checkpoints;

    const char *stall; // Why no window fires, in lines that '\n' parts. NULL if all is well.
    int stalled_stage; // With a stall, the positions of the stage that waits
    int holding_stage; // and of the source that it waits for.
} RtJobStatus;

// The caller owns the status, and destroys it before the monitor closes. NULL when out of memory.
RtJobStatus *rt_status_take(RtMonitor *monitor);
void rt_status_destroy(RtJobStatus *status);

typedef struct RtJobTotals {
    int64_t rows_read;
    int64_t rows_written;
    int64_t late_rows;
    int64_t state_bytes;
} RtJobTotals;

RtJobTotals rt_status_totals(const RtJobStatus *status);
