// Turns the signals that ask a process to end into a request to stop its job.
#pragma once
#include "runtime/exec/stop.h"

#include <pthread.h>

// Takes SIGINT and SIGTERM on a thread of its own. The first requests the stop, and the second ends
// the process as if nothing handled it. SIGUSR1 asks for a report. It also starts the watch of
// runtime/functions/crash.h.
typedef struct RtSignalWatch {
    RtStop *stop;
    pthread_t thread;
    atomic_int signal;
} RtSignalWatch;

// Call it before any other thread starts.
bool rt_signals_watch(RtSignalWatch *watch, RtError *error);

// If a signal cut the job short, and no error is to be shown, that signal now ends the process.
void rt_signals_end(RtSignalWatch *watch, bool has_succeeded);
