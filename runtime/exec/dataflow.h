// Runs one step of a job: opens its sources, stages and sinks, and drives them to the end.
#pragma once
#include "runtime/exec/recovery.h"
#include "runtime/monitor/monitor.h"

typedef enum { RT_ENDING_FINISHED, RT_ENDING_STOPPED, RT_ENDING_FAILED } RtEnding;

RtEnding rt_dataflow_run(const RtStepPlan *step, const RtFlags *flags, RtRecovery *recovery,
                         RtMonitor *monitor, RtHost *host, RtError *error);
