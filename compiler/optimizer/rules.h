// The optimizer's rewrites. Each returns the replacements of the graph's roots, or none after an
// error.
#pragma once
#include "compiler/plan/graph.h"

PlanList decorrelate(Compiler *c, const PlanGraph *graph);
PlanList nest_json(Compiler *c, const PlanGraph *graph);
PlanList find_ranks(Compiler *c, const PlanGraph *graph);
PlanList find_windows(Compiler *c, const PlanGraph *graph);
PlanList drop_regrouping(Compiler *c, const PlanGraph *graph);
PlanList identify_ranked_groups(Compiler *c, const PlanGraph *graph);
PlanList drop_watermarks(Compiler *c, const PlanGraph *graph);
PlanList share_subplans(Compiler *c, const PlanGraph *graph);
PlanList push_filters(Compiler *c, const PlanGraph *graph);
PlanList reshape_joins(Compiler *c, const PlanGraph *graph);
PlanList plan_joins(Compiler *c, const PlanGraph *graph);
PlanList prune_partitions(Compiler *c, const PlanGraph *graph);
PlanList push_into_tables(Compiler *c, const PlanGraph *graph);
PlanList defer_projections(Compiler *c, const PlanGraph *graph);
PlanList prune_columns(Compiler *c, const PlanGraph *graph);
PlanList merge_projections(Compiler *c, const PlanGraph *graph);
PlanList fold_constants(Compiler *c, const PlanGraph *graph);
PlanList combine_rows(Compiler *c, const PlanGraph *graph);
PlanList share_calls(Compiler *c, const PlanGraph *graph);
PlanList filter_normalized(Compiler *c, const PlanGraph *graph);

// This also returns none if it has nothing to fold.
PlanList fold_bounds(Compiler *c, const PlanGraph *graph);

// This needs the graph's changelog, which must be inferred again after it.
PlanList materialize_sinks(Compiler *c, const PlanGraph *graph);
