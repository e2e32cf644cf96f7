// Runs the rewrites in order, then infers the changelog.
#include "compiler/optimizer/optimizer.h"

#include "compiler/optimizer/rules.h"
#include "compiler/plan/analysis/changelog.h"
#include "compiler/plan/analysis/determinism.h"

typedef struct Rule {
    const char *name;
    PlanList (*apply)(Compiler *c, const PlanGraph *graph);
    bool needs_joins;
} Rule;

// Sharing comes before the rules that fit a node to its consumers, which would make equal scans
// differ. Merging comes first so that filters meet whole expressions, and last to tidy up.
// Joins are planned before watermarks are dropped, since only some of their strategies observe one.
// A rule without a name cannot be disabled.
static const Rule rules[] = {
    {"fold-constants", fold_constants},
    {NULL, find_ranks},
    {NULL, find_windows},
    {"drop-regrouping", drop_regrouping},
    {NULL, identify_ranked_groups},
    {"share-subplans", share_subplans},
    {"merge-projections", merge_projections, .needs_joins = true},
    {"push-filters", push_filters, .needs_joins = true},
    {"reshape-joins", reshape_joins, .needs_joins = true},
    {"push-filters", push_filters, .needs_joins = true},
    {NULL, plan_joins, .needs_joins = true},
    {"drop-watermarks", drop_watermarks},
    {"merge-projections", merge_projections},
    {"push-filters", push_filters},
    {"push-into-tables", push_into_tables},
    {"filter-normalized", filter_normalized},
    {"defer-projections", defer_projections},
    {"prune-partitions", prune_partitions},
    {"prune-columns", prune_columns},
    {"merge-projections", merge_projections},
    {"combine-rows", combine_rows},
    {"share-calls", share_calls},
};

static bool disable_rule(Compiler *c, Span span, const char *name, bool *is_disabled) {
    NameList names = {0};
    bool is_known = false;
    for (int i = 0; i < STD_COUNT(rules); i++) {
        if (!rules[i].name) {
            continue;
        }
        LIST_PUSH(c->arena, &names, rules[i].name);
        if (strcmp(rules[i].name, name) == 0) {
            is_disabled[i] = is_known = true;
        }
    }
    if (!is_known) {
        diag_error(c, span, "unknown optimizer rule '%s'", name);
        diag_suggest(c, name, names);
    }
    return is_known;
}

static bool read_disabled_rules(Compiler *c, bool *is_disabled) {
    const Option *option = option_find(c->settings->entries, "stc.optimizer.disabled-rules");
    if (!option) {
        return true;
    }
    char *rest = std_arena_copy(c->arena, option->value, strlen(option->value));
    while (rest) {
        const char *name = strsep(&rest, ",; ");
        if (*name && !disable_rule(c, option->span, name, is_disabled)) {
            return false;
        }
    }
    return true;
}

static bool plan_changelog(Compiler *c, PlanGraph *graph) {
    if (!plan_infer_changelog(c, graph)) {
        return false;
    }
    *graph = plan_graph(c, materialize_sinks(c, graph));
    return plan_infer_changelog(c, graph);
}

static bool optimize(Compiler *c, Step *step, const PlanGraph *bound, const bool *is_disabled) {
    // Inference writes to the nodes, so they must be copies, as this first rule makes them.
    PlanGraph graph = plan_graph(c, nest_json(c, bound));
    graph = plan_graph(c, decorrelate(c, &graph));
    if (c->error.message) {
        return false;
    }
    for (int i = 0; i < STD_COUNT(rules); i++) {
        if (is_disabled[i] || (rules[i].needs_joins && !plan_graph_has(&graph, PLAN_JOIN))) {
            continue;
        }
        PlanList roots = rules[i].apply(c, &graph);
        if (roots.count < graph.roots.count) {
            return false;
        }
        graph = plan_graph(c, roots);
    }
    if (!plan_changelog(c, &graph)) {
        return false;
    }
    plan_warn_of_volatile_updates(c, &graph);
    step->sinks = graph.roots;
    return true;
}

// Bounds are folded only for a step that cannot run otherwise. In any other, that could change its
// operators, and its checkpoints would no longer fit.
bool optimize_step(Compiler *c, Step *step) {
    c->settings = step->settings;
    bool is_disabled[STD_COUNT(rules)] = {0};
    if (!read_disabled_rules(c, is_disabled)) {
        return false;
    }
    int warning_count = c->warnings.count;
    PlanGraph bound = plan_graph(c, step->sinks);
    if (optimize(c, step, &bound, is_disabled)) {
        return true;
    }
    Diagnostic refusal = c->error;
    c->error = (Diagnostic){0};
    PlanList folded = fold_bounds(c, &bound);
    if (folded.count == 0) {
        c->error = refusal;
        return false;
    }
    c->warnings.count = warning_count;
    bound = plan_graph(c, folded);
    return optimize(c, step, &bound, is_disabled);
}
