// Tells the monitor what a run's epochs have done. Nothing here is done for each row.
#pragma once
#include "runtime/exec/run.h"

// Once the run has its nodes.
bool rt_report_plan(RtRun *run, RtError *error);

// Once it is open and restored.
void rt_report_start(RtRun *run);

// After each of the steps of epoch.h, on the thread that took it.
void rt_report_read(RtRun *run, const RtEpoch *epoch);
void rt_report_chunk(const RtRun *run, RtEpoch *epoch, int64_t bytes);
void rt_report_silence(const RtRun *run, const RtEpoch *epoch); // Idle or ended.
void rt_report_push(const RtRun *run, const RtEpoch *epoch, const RtNode *node, int copy);
