// Warns of state that grows for as long as a job runs.
#pragma once
#include "compiler/plan/graph.h"

// The graph is optimized, and c->settings are those of its step.
void plan_warn_of_growing_state(Compiler *c, const PlanGraph *graph);
