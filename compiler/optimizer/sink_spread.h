// Chooses which of a sink's subtasks, on a cluster, takes a row.
#pragma once
#include "compiler/plan/plan.h"
#include "runtime/declare.h"

typedef struct SinkSpread {
    RtSinkSpread when;
    IntList keys; // Rows that agree in these columns go to one subtask.
} SinkSpread;

// It needs the inferred changelog.
SinkSpread sink_spread(Compiler *c, const Plan *sink);
