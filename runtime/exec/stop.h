// Asks a running job to stop, or to report, from another thread or for a signal.
#pragma once
#include "runtime/connector.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct RtStop {
    atomic_bool is_requested;
    int descriptor; // Readable once it is requested.
    // Set by the job: it stopped before its end, and no checkpoint lets it go on from there.
    bool was_cut_short;

    pthread_mutex_t mutex;     // Guards the next.
    struct RtMonitor *monitor; // Of the running job, or NULL.
} RtStop;

// On failure errno is set, and there is nothing to destroy.
bool rt_stop_init(RtStop *stop);
void rt_stop_destroy(RtStop *stop);
void rt_stop_request(RtStop *stop); // Thread-safe.

// The job's monitor, which must stay open until NULL replaces it. `stop` may be NULL.
void rt_stop_set_monitor(RtStop *stop, struct RtMonitor *monitor);

// Prints the figures of --stats, if a job is running. Thread-safe.
void rt_stop_report(RtStop *stop);
