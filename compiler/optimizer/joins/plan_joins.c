// Gives each join its keys and its strategy, once filters have reached their places.
//     Join(a.x + 1 = b.y AND p, a, b)  =>  Join(keys=[$f = y], p, Project([a.*, x + 1 AS $f]), b)
// A regular join can emit a row at any time after it arrived, so its columns, and their copies
// further on, are no longer time attributes.
#include "compiler/optimizer/joins/horizon.h"
#include "compiler/optimizer/joins/interval.h"
#include "compiler/optimizer/joins/keys.h"
#include "compiler/optimizer/joins/lookup.h"
#include "compiler/optimizer/joins/temporal.h"
#include "compiler/optimizer/rules.h"
#include "compiler/plan/columns.h"

// Reads the condition before its equalities become keys. Returns false after an error.
static bool choose_strategy(Compiler *c, Plan *join) {
    if (c->settings->is_batch) {
        return true;
    }
    if (join->join.strategy == JOIN_TEMPORAL) {
        return plan_temporal_join(c, join);
    }
    WindowColumns windows[] = {plan_window_columns(c, join->inputs.items[SIDE_LEFT]),
                               plan_window_columns(c, join->inputs.items[SIDE_RIGHT])};
    if (!join_equates_windows(c, join, windows, &join->join.timing)) {
        return plan_interval_join(c, join);
    }
    if (join->join.timing.time == TIME_PROCESSING) {
        diag_error(c, join->span, "a processing-time window join is not supported");
        diag_hint(c, "lay the windows over a column that has a WATERMARK");
        return false;
    }
    join->join.strategy = JOIN_WINDOW;
    return true;
}

// The columns of `join`, with their names and types, out of those of its keyed form.
static Plan *without_key_columns(Compiler *c, const Plan *join, Plan *keyed) {
    if (keyed->columns.count == join->columns.count) {
        return keyed;
    }
    IntList columns = {0};
    for (int i = 0; i < join->columns.count; i++) {
        LIST_PUSH(c->arena, &columns, keyed_join_column(join, keyed, i));
    }
    return plan_select(c, join->span, keyed, columns);
}

static Plan *plan_one_join(Compiler *c, Plan *join) {
    if (join->join.strategy == JOIN_LOOKUP) {
        return plan_lookup_join(c, join);
    }
    if (!choose_strategy(c, join)) {
        return NULL;
    }
    Plan *keyed = with_join_keys(c, join);
    for (int i = 0; i < join->columns.count; i++) { // A simplified outer join keeps its types.
        keyed->columns.items[keyed_join_column(join, keyed, i)].type = join->columns.items[i].type;
    }
    keyed->join.horizon = find_join_horizon(c, keyed);
    join_drop_time_attributes(keyed);
    return without_key_columns(c, join, keyed);
}

// ---- Time attributes after a join

static bool has_lost_time(const Plan *original, const Plan *plan, int input_column) {
    for (int i = 0; input_column != NO_COLUMN && i < plan->inputs.count; i++) {
        if (original->inputs.items[i]->columns.items[input_column].time != TIME_NONE &&
            plan->inputs.items[i]->columns.items[input_column].time == TIME_NONE) {
            return true;
        }
    }
    return false;
}

// The input column that must be a time attribute, or NO_COLUMN.
static int required_time_column(const Plan *plan) {
    if (plan->kind == PLAN_WINDOW) {
        return plan->window.time_column;
    }
    if (plan->kind == PLAN_WINDOW_AGGREGATE) {
        // As in Flink, GROUP BY TUMBLE goes by the join's watermark, and drops the rows behind it.
        const Window *window = &plan->aggregate.window;
        return window->is_group_window && window->time == TIME_EVENT ? NO_COLUMN
                                                                     : plan->aggregate.time_column;
    }
    if (plan->kind == PLAN_MATCH) {
        return plan->match.order.items[0].column;
    }
    bool is_over_in_time =
        plan->kind == PLAN_OVER && over_time(&plan->over, plan_input(plan)->columns) != TIME_NONE;
    return is_over_in_time ? plan->over.order.items[0].column : NO_COLUMN;
}

// A window aggregate reads the time under the name of the window's end, so this looks below that.
static const char *time_name(const Plan *plan, int column) {
    const Plan *input = plan_input(plan);
    while (plan->kind == PLAN_WINDOW_AGGREGATE && plan_filters_or_projects(input) &&
           plan_column_source(input, column) != NO_COLUMN) {
        column = plan_column_source(input, column);
        input = plan_input(input);
    }
    return input->columns.items[column].name;
}

static Plan *follow_times(Compiler *c, const Plan *original, Plan *plan) {
    int required = required_time_column(original);
    if (!c->settings->is_batch && has_lost_time(original, plan, required)) {
        diag_error(
            c, plan->span, "%s needs a time attribute, and '%s' is not one after a regular join",
            plan->kind == PLAN_MATCH ? "MATCH_RECOGNIZE" : "a window", time_name(plan, required));
        diag_hint(c,
                  "apply it before the join, or use a temporal or an interval join, which needs a "
                  "WATERMARK on both tables and a.ts BETWEEN b.ts AND b.ts + INTERVAL ...");
        return NULL;
    }
    if (plan->kind == PLAN_RANK && plan->rank.order.count > 0 &&
        has_lost_time(original, plan, plan->rank.order.items[0].column)) {
        rank_forget_time(&plan->rank);
    }
    plan->columns = (FieldList){0};
    for (int i = 0; i < original->columns.count; i++) {
        Field column = original->columns.items[i];
        if (has_lost_time(original, plan, plan_widened_source(plan, i))) {
            column.time = TIME_NONE;
        }
        LIST_PUSH(c->arena, &plan->columns, column);
    }
    return plan;
}

static Plan *plan_node(PlanRewriter *rewriter, Plan *plan) {
    const PlanGraph *graph = rewriter->state;
    return plan->kind == PLAN_JOIN
               ? plan_one_join(rewriter->c, plan)
               : follow_times(rewriter->c, graph->nodes.items[rewriter->index], plan);
}

PlanList plan_joins(Compiler *c, const PlanGraph *graph) {
    return plan_rewrite(c, graph, plan_node, (void *)graph);
}
