// Warns, at the end of a run, of the rows that a stage did not pass on. None is no news.
#pragma once
#include "runtime/declare.h"

void rt_report_skipped(RtHost *host, const RtStagePlan *source, int64_t count);
void rt_report_late(RtHost *host, const RtStagePlan *stage, int64_t count);
void rt_report_set_aside(RtHost *host, const RtStagePlan *letters, int64_t count);
