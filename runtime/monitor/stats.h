// The table of --stats.
#pragma once
#include "runtime/monitor/monitor.h"

// Gives the host the figures of the present step, a notice for each line. Thread-safe.
void rt_stats_print(RtMonitor *monitor);
