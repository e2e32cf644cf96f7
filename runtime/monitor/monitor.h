// Where a running job posts its figures (posting.h), and others read them (status.h). It lasts for
// all steps.
#pragma once
#include "runtime/declare.h"

typedef struct RtMonitor RtMonitor;

// The job and the host must outlive the monitor. Returns NULL, with the cause in `error`.
RtMonitor *rt_monitor_open(const RtJob *job, RtHost *host, RtError *error);
void rt_monitor_close(RtMonitor *monitor);

RtHost *rt_monitor_host(const RtMonitor *monitor);

// ---- A step

typedef struct RtStepOutline {
    const RtStepPlan *plan;
    const int *copy_counts; // Of each stage.
    int thread_count;
    int64_t memory_limit_bytes;
    bool takes_checkpoints;
} RtStepOutline;

// Forgets the figures of the step before.
bool rt_monitor_begin_step(RtMonitor *monitor, const RtStepOutline *outline, RtError *error);

// Its sources are open, and the first is about to be read.
void rt_monitor_start_clock(RtMonitor *monitor, int64_t now_ms);

// Warns of a stall and of late rows. Whoever reads calls it after each read, and with `will_wait`
// before it sleeps. Returns the time by which it wants to be called again, or RT_TIME_MAX.
int64_t rt_monitor_review(RtMonitor *monitor, int64_t now_ms, bool will_wait);

void rt_monitor_end_step(RtMonitor *monitor, bool has_succeeded);

// ---- Work, which any thread brackets with these. Both return rt_stopwatch_ns().

enum { RT_READING = -1 }; // In place of a stage, as it is not known yet whose turn it is.

int64_t rt_monitor_begin_work(RtMonitor *monitor, int stage);
int64_t rt_monitor_end_work(RtMonitor *monitor, int stage);
