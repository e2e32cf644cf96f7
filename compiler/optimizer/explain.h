// What EXPLAIN and `stc explain` print for one step.
#pragma once
#include "compiler/optimizer/fuse.h"

// The plan as bound, as optimized, and as fused into pipelines. The text ends with a line break.
const char *explain_plans(Compiler *c, PlanList bound, PlanList optimized,
                          const Dataflow *dataflow);

// The one line of a sink's pipeline: "Write(totals)".
const char *explain_write(Compiler *c, const Plan *sink);
