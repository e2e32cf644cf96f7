// State grows where nothing frees it and its input can hold any number of rows.
#include "compiler/plan/analysis/state_growth.h"

#include "compiler/base/spelling.h"
#include "compiler/plan/analysis/state_bound.h"
#include "compiler/plan/describe.h"

typedef struct Extent {
    bool ends;     // All its sources do.
    bool is_small; // Its rows, less those that were retracted, stay few however long it runs.
} Extent;

typedef struct Survey {
    Compiler *c;
    const PlanGraph *graph;
    Extent *extents; // Of each node.
} Survey;

static Extent extent_of_input(const Survey *s, const Plan *plan, int input) {
    return s->extents[plan_graph_index(s->graph, plan->inputs.items[input])];
}

static bool has_few_values(const Plan *input, IntList keys) {
    LIST_EACH (key, keys) {
        SqlKind kind = input->columns.items[*key].type->kind;
        if (kind != SQL_BOOLEAN && kind != SQL_TINYINT) {
            return false;
        }
    }
    return true;
}

static bool leaves_few_rows(const Plan *plan) {
    if (plan->kind == PLAN_AGGREGATE) {
        return has_few_values(plan_input(plan), plan->aggregate.keys);
    }
    return plan->kind == PLAN_RANK && !rank_is_endless(&plan->rank) &&
           has_few_values(plan_input(plan), plan->rank.keys);
}

static Extent measure(const Survey *s, const Plan *plan) {
    bool is_bounded = plan->kind != PLAN_SCAN || plan->scan.source->is_bounded;
    Extent extent = {is_bounded, is_bounded};
    for (int i = 0; i < plan->inputs.count; i++) {
        extent.ends &= extent_of_input(s, plan, i).ends;
        extent.is_small &= extent_of_input(s, plan, i).is_small;
    }
    extent.is_small |= leaves_few_rows(plan);
    return extent;
}

// Such state is a copy of a table with a primary key, and shrinks with it.
static bool mirrors_table(const Plan *plan) {
    return plan->kind == PLAN_NORMALIZE ||
           (plan->kind == PLAN_JOIN && plan->join.strategy == JOIN_TEMPORAL);
}

// A join stores no more inserts once its other input has ended.
static bool stops_storing(const Survey *s, const Plan *plan, int input) {
    return plan->kind == PLAN_JOIN && plan->inputs.items[input]->changes == CHANGES_INSERT &&
           extent_of_input(s, plan, 1 - input).ends;
}

// What the operator keeps of the input, if that grows; or else NULL.
static const char *describe_growth(const Survey *s, const Plan *plan, int input) {
    if (extent_of_input(s, plan, input).is_small || mirrors_table(plan) ||
        stops_storing(s, plan, input)) {
        return NULL;
    }
    StateBound bound = plan_state_bound(s->c, plan, input);
    const Plan *rows = plan->inputs.items[input];
    if (bound.kind == STATE_PER_KEY && !has_few_values(rows, bound.keys)) {
        return FORMAT(s->c, "%s %s", bound.kept,
                      plan_describe_columns(s->c, bound.keys, rows->columns));
    }
    return bound.kind == STATE_ENDLESS ? bound.kept : NULL;
}

// ---- In words

#define SET_TTL "SET 'table.exec.state.ttl' = '1 d'"

typedef struct Advice {
    const char *subject;
    const char *remedy;
} Advice;

static Advice advise(const Plan *plan) {
    switch (plan->kind) {
    case PLAN_AGGREGATE: return (Advice){"this aggregation", "group by a window, or " SET_TTL};
    case PLAN_WINDOW_AGGREGATE:
        return (Advice){"this window of a count of rows", "use a window of time"};
    case PLAN_JOIN:
        return (Advice){"this join", "use an interval, window or temporal join, or " SET_TTL};
    case PLAN_OVER:
        return (Advice){"this OVER window", "use a bounded RANGE of a time attribute, or " SET_TTL};
    case PLAN_MATCH: return (Advice){"this pattern", "add WITHIN INTERVAL after the PATTERN"};
    case PLAN_MATERIALIZE:
        return (Advice){"writing these updates",
                        "give the table the query's own key as its PRIMARY KEY, or " SET_TTL};
    case PLAN_RANK:
        return plan->rank.is_clause
                   ? (Advice){"this ORDER BY or LIMIT",
                              "filter by ROW_NUMBER() instead, and " SET_TTL}
                   : (Advice){"this ranking", "partition by a window, or " SET_TTL};
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_UNNEST:
    case PLAN_WATERMARK:
    case PLAN_NORMALIZE:
    case PLAN_EXPAND:
    case PLAN_UNION:
    case PLAN_LOOKUP:
    case PLAN_WINDOW:
    case PLAN_SINK: break;
    }
    UNREACHABLE();
}

static void warn_if_growing(const Survey *s, const Plan *plan) {
    static const char *const SIDES[] = {" of its left input", " of its right input"};
    Compiler *c = s->c;
    NameList kept = {0};
    for (int i = 0; i < plan->inputs.count; i++) {
        const char *growth = describe_growth(s, plan, i);
        if (growth) {
            const char *side = plan->kind == PLAN_JOIN ? SIDES[i] : "";
            LIST_PUSH(c->arena, &kept, FORMAT(c, "%s%s", growth, side));
        }
    }
    if (kept.count > 0) {
        Advice advice = advise(plan);
        const char *message = FORMAT(c, "unbounded state: %s keeps %s, for as long as the job runs",
                                     advice.subject, spelling_joined(c, kept, " and "));
        LIST_PUSH(c->arena, &c->warnings, (Diagnostic){plan->span, message, advice.remedy});
    }
}

void plan_warn_of_growing_state(Compiler *c, const PlanGraph *graph) {
    Survey s = {c, graph, ARENA_ARRAY(c->arena, Extent, graph->nodes.count)};
    for (int i = 0; i < graph->nodes.count; i++) {
        s.extents[i] = measure(&s, graph->nodes.items[i]);
        warn_if_growing(&s, graph->nodes.items[i]);
    }
}
