// Where a running job posts its figures, and others read them (status.h). It lasts for all steps.
#pragma once
#include "runtime/declare.h"

typedef struct RtMonitor RtMonitor;

// The job and the host must outlive the monitor. Returns NULL, with the cause in `error`.
RtMonitor *rt_monitor_open(const RtJob *job, RtHost *host, RtError *error);
void rt_monitor_close(RtMonitor *monitor);
