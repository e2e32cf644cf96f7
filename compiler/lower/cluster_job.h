// Refuses the sources and sinks that a job for a cluster cannot have.
#pragma once
#include "compiler/plan/plan.h"

// Does nothing unless c->is_distributed.
void cluster_job_check_endpoint(Compiler *c, const Plan *scan_or_sink);
