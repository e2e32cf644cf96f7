// Shows a job's progress on the last line of a terminal, from a thread of its own.
#pragma once
#include "runtime/monitor/monitor.h"

typedef struct RtProgress RtProgress;

// Call it before the job starts a thread. Returns NULL where nothing is to be shown, as when the
// host's `errors` is no terminal.
RtProgress *rt_progress_start(RtMonitor *monitor, const RtJob *job);

// Erases the line, once the job's threads have ended. Accepts NULL.
void rt_progress_stop(RtProgress *progress);
