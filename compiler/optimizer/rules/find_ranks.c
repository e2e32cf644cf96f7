// Turns a filter that bounds a ROW_NUMBER into a rank, which keeps only the rows within the bounds.
//     Filter(n <= 3 AND p, Project(e, Over(ROW_NUMBER() AS n, x)))
//         =>  Filter(p, Project(e, Rank(places 1..3, x)))
// Projections and filters between the two are copied, so other consumers of a view keep all rows.
// A stream has no other way to number rows by anything but time.
#include "compiler/optimizer/rules.h"
#include "compiler/plan/build.h"
#include "compiler/plan/columns.h"
#include "compiler/plan/comparison.h"
#include "compiler/plan/integer_constant.h"

// The column of an OVER that a filter reads, and the nodes between them, the filter's input first.
typedef struct Path {
    PlanList between;
    const Plan *over;
} Path;

typedef struct Bounds {
    int64_t first;
    int64_t last;
    int last_column; // Of the OVER.
    ExprList others; // The conjuncts that the bounds do not imply.
} Bounds;

static bool is_ranking(const Plan *plan) {
    if (plan->kind != PLAN_OVER || plan->over.calls.count != 1) {
        return false;
    }
    AggregateKind kind = plan->over.calls.items[0].kind;
    return kind == AGGREGATE_ROW_NUMBER || kind == AGGREGATE_RANK || kind == AGGREGATE_DENSE_RANK;
}

static Path path_below(Compiler *c, const Plan *filter) {
    Path path = {0};
    Plan *plan = plan_input(filter);
    for (; plan_filters_or_projects(plan); plan = plan_input(plan)) {
        LIST_PUSH(c->arena, &path.between, plan);
    }
    path.over = is_ranking(plan) ? plan : NULL;
    return path;
}

// ---- Bounds

// The integer column of the OVER that the expression copies, or NO_COLUMN.
static int source_of(const Path *path, const Expr *expr) {
    expr = expr_without_widening(expr);
    LIST_EACH (plan, path->between) {
        if (expr->kind == EXPR_COLUMN && (*plan)->kind == PLAN_PROJECT) {
            expr = expr_without_widening((*plan)->projections.items[expr->column]);
        }
    }
    return expr->kind == EXPR_COLUMN && type_is_integer(expr->type) ? expr->column : NO_COLUMN;
}

// A conjunct, read as `place <operator> other`.
typedef struct PlaceTest {
    const Expr *other;
    bool bounds_above;
    bool bounds_below;
    bool is_strict;
} PlaceTest;

// Places are integers, so NOT (a < b) is b <= a.
static int as_place_orderings(const Expr *expr, Ordering orderings[2]) {
    Ordering negated;
    if (expr_is_call(expr, BUILTIN_NOT) &&
        expr_as_ordering(expr->call.arguments.items[0], &negated)) {
        orderings[0] = (Ordering){negated.high, negated.low, !negated.is_strict};
        return 1;
    }
    return expr_as_orderings(expr, orderings);
}

static bool read_test(const Path *path, const Expr *expr, PlaceTest *test) {
    Ordering orderings[2];
    int count = as_place_orderings(expr, orderings);
    if (count == 0) {
        return false;
    }
    int place = path->over->columns.count - 1;
    bool is_low = source_of(path, orderings->low) == place;
    bool is_high = source_of(path, orderings->high) == place;
    *test = (PlaceTest){.other = is_low ? orderings->high : orderings->low,
                        .bounds_above = is_low || count == 2,
                        .bounds_below = is_high || count == 2,
                        .is_strict = orderings->is_strict};
    return is_low != is_high;
}

// Narrows the bounds by the conjunct, and tells whether they then imply it.
static bool narrow(Compiler *c, const Path *path, const Expr *conjunct, Bounds *bounds) {
    PlaceTest test;
    int64_t value;
    if (!read_test(path, conjunct, &test)) {
        return false;
    }
    if (!type_is_integer(test.other->type) || !as_integer_constant(test.other, &value)) {
        if (c->settings->is_batch || !test.bounds_above || bounds->last_column != NO_COLUMN) {
            return false;
        }
        bounds->last_column = source_of(path, test.other);
        return false;
    }
    value = value < 0 ? 0 : value;
    value = value < RANK_ENDLESS - 1 ? value : RANK_ENDLESS - 2; // No count of rows gets there.
    if (test.bounds_above && value - test.is_strict < bounds->last) {
        bounds->last = value - test.is_strict;
    }
    if (test.bounds_below && value + test.is_strict > bounds->first) {
        bounds->first = value + test.is_strict;
    }
    return true;
}

static bool is_variable_end(const Path *path, const Expr *conjunct, int column) {
    PlaceTest test;
    return read_test(path, conjunct, &test) && !test.bounds_below && !test.is_strict &&
           source_of(path, test.other) == column;
}

static Bounds bounds_of(Compiler *c, const Path *path, const Expr *predicate) {
    Bounds bounds = {1, RANK_ENDLESS, NO_COLUMN};
    ExprList conjuncts = expr_conjuncts(c, predicate);
    ExprList others = {0};
    LIST_EACH (conjunct, conjuncts) {
        if (narrow(c, path, *conjunct, &bounds)) {
            continue;
        }
        LIST_PUSH(c->arena, &others, *conjunct);
        ExprList implied = expr_common_conjuncts(c, *conjunct);
        LIST_EACH (part, implied) {
            narrow(c, path, *part, &bounds);
        }
    }
    bounds.last_column = bounds.last == RANK_ENDLESS ? bounds.last_column : NO_COLUMN;
    LIST_EACH (conjunct, others) {
        if (bounds.last_column == NO_COLUMN ||
            !is_variable_end(path, *conjunct, bounds.last_column)) {
            LIST_PUSH(c->arena, &bounds.others, *conjunct);
        }
    }
    return bounds;
}

// ---- The rewrite

// A single place is a constant, which the rank need not give.
static Plan *rank_for(Compiler *c, const Plan *over, const Bounds *bounds) {
    if (bounds->first > bounds->last) {
        return plan_values(c, over->span, over->columns, (ExprRows){0});
    }
    PlanRank wanted = {.keys = over->over.keys,
                       .order = over->over.order,
                       .first = bounds->first,
                       .last = bounds->last,
                       .last_column = bounds->last_column,
                       .has_place = bounds->first < bounds->last};
    Plan *rank = plan_rank(c, over->span, plan_input(over), wanted);
    ExprList values = columns_of(c, over->span, rank);
    if (!wanted.has_place) {
        LIST_PUSH(c->arena, &values, expr_integer(c, over->span, SQL_BIGINT, bounds->first));
    }
    return plan_project(c, over->span, rank, values, names_of_fields(c, over->columns));
}

// RANK and DENSE_RANK stay calls of an OVER, which on a stream can only follow time.
static void check_ranks_with_ties(Compiler *c, const Plan *plan) {
    const PlanOver *over = &plan->over;
    SortKey key = over->order.items[0];
    if (!c->settings->is_batch &&
        (key.is_descending || plan_input(plan)->columns.items[key.column].time == TIME_NONE)) {
        diag_error(c, plan->span, "a Top-N by %s is not supported on a stream",
                   aggregate_name(over->calls.items[0].kind));
        diag_hint(c, "use ROW_NUMBER, or SET 'execution.runtime-mode' = 'batch'");
    }
}

static Plan *rewrite_filter(PlanRewriter *rewriter, Plan *plan) {
    Compiler *c = rewriter->c;
    Path path = plan->kind == PLAN_FILTER ? path_below(c, plan) : (Path){0};
    if (!path.over) {
        return plan;
    }
    Bounds bounds = bounds_of(c, &path, plan->predicate);
    if (bounds.last == RANK_ENDLESS && bounds.last_column == NO_COLUMN) {
        return plan;
    }
    if (path.over->over.calls.items[0].kind != AGGREGATE_ROW_NUMBER) {
        check_ranks_with_ties(c, path.over);
        return plan;
    }
    Plan *top = rank_for(c, path.over, &bounds);
    for (int i = path.between.count - 1; i >= 0; i--) {
        top = plan_copy(c, path.between.items[i], &top);
    }
    return bounds.others.count == 0
               ? top
               : plan_filter(c, plan->span, top, expr_conjunction(c, plan->span, bounds.others));
}

// ---- Bounds that are held up on their way

// The input and its column that `column` copies, where dropping rows of that input drops just the
// node's rows that come of them. Returns NO_COLUMN otherwise.
static int find_carrier(const Plan *plan, int column, int *port) {
    *port = 0;
    if (plan->kind != PLAN_JOIN) {
        bool is_stateless = plan_filters_or_projects(plan) || plan->kind == PLAN_UNNEST;
        return is_stateless ? plan_column_source(plan, column) : NO_COLUMN;
    }
    *port = column < join_offset(plan, SIDE_RIGHT) ? SIDE_LEFT : SIDE_RIGHT;
    bool needs_all_rows = join_preserves(plan->join.kind, !*port) ||
                          (*port == SIDE_RIGHT && plan->join.strategy != JOIN_REGULAR);
    return needs_all_rows ? NO_COLUMN : column - join_offset(plan, *port);
}

// A copy of the plan in which the test, which reads `tested`, stands on the ranking whose place
// `column` copies. NULL if it copies none.
static Plan *test_at_ranking(Compiler *c, Plan *plan, int column, const Expr *test, int tested) {
    if (is_ranking(plan) && plan->over.calls.items[0].kind == AGGREGATE_ROW_NUMBER) {
        int *positions = ARENA_ARRAY(c->arena, int, tested + 1);
        positions[tested] = column;
        return column == plan->columns.count - 1
                   ? plan_filter(c, test->span, plan, expr_renumber(c, test, positions))
                   : NULL;
    }
    int port = 0;
    int source = find_carrier(plan, column, &port);
    Plan *input = source == NO_COLUMN
                      ? NULL
                      : test_at_ranking(c, plan->inputs.items[port], source, test, tested);
    if (!input) {
        return NULL;
    }
    Plan *copy = plan_copy(c, plan, plan->inputs.items);
    copy->inputs.items[port] = input;
    return copy;
}

// The column that the conjunct holds at or below a constant, or NO_COLUMN.
static int capped_column(const Expr *conjunct) {
    Ordering orderings[2];
    for (int i = as_place_orderings(conjunct, orderings) - 1; i >= 0; i--) {
        const Expr *low = expr_without_widening(orderings[i].low);
        if (low->kind == EXPR_COLUMN && as_integer_constant(orderings[i].high, &(int64_t){0})) {
            return low->column;
        }
    }
    return NO_COLUMN;
}

// Whether a stream can number the rows of this ranking without a bound.
static bool needs_no_bound(const Plan *ranking) {
    SortKeyList order = ranking->over.order;
    return order.count == 1 && !order.items[0].is_descending;
}

//     Filter(f, Project(n = 1 AS f, x))  =>  Filter(f, Project(n = 1 AS f, Filter(n = 1, x)))
// Gives the input of the filter, which is `plan` unless the conjunct is such a flag.
static Plan *cap_by_flag(Compiler *c, Plan *plan, const Expr *conjunct) {
    if (conjunct->kind != EXPR_COLUMN || !plan_filters_or_projects(plan)) {
        return plan;
    }
    Plan *input = plan_input(plan);
    const Expr *flag =
        plan->kind == PLAN_PROJECT ? plan->projections.items[conjunct->column] : conjunct;
    int column = capped_column(flag);
    const Plan *ranking = plan_below_filters_and_projections(input);
    Plan *capped = NULL;
    if (column == NO_COLUMN) {
        capped = cap_by_flag(c, input, flag);
    } else if (is_ranking(ranking) && !needs_no_bound(ranking)) {
        capped = test_at_ranking(c, input, column, flag, column);
    }
    return capped && capped != input ? plan_copy(c, plan, &capped) : plan;
}

// Such a bound cannot fail, so it may overtake other conjuncts. It copies the nodes that it passes.
static Plan *move_caps(PlanRewriter *rewriter, Plan *plan) {
    Compiler *c = rewriter->c;
    if (plan->kind != PLAN_FILTER) {
        return plan;
    }
    Plan *input = plan_input(plan);
    ExprList conjuncts = expr_conjuncts(c, plan->predicate);
    ExprList others = {0};
    LIST_EACH (conjunct, conjuncts) {
        int column = capped_column(*conjunct);
        Plan *capped =
            column == NO_COLUMN ? NULL : test_at_ranking(c, input, column, *conjunct, column);
        if (capped) {
            input = capped;
        } else {
            input = cap_by_flag(c, input, *conjunct);
            LIST_PUSH(c->arena, &others, *conjunct);
        }
    }
    return plan_where(c, input, others);
}

static bool has_ranking(const PlanGraph *graph) {
    LIST_EACH (plan, graph->nodes) {
        if (is_ranking(*plan)) {
            return true;
        }
    }
    return false;
}

// A bound that is written above a join or a union must first come down to its OVER. A stream cannot
// do without it, so there it also passes shared nodes and the conjuncts before it.
PlanList find_ranks(Compiler *c, const PlanGraph *graph) {
    if (!has_ranking(graph)) {
        return graph->roots;
    }
    PlanGraph found = plan_graph(c, plan_rewrite(c, graph, rewrite_filter, NULL));
    if (!has_ranking(&found)) {
        return found.roots;
    }
    PlanGraph pushed = plan_graph(c, push_filters(c, &found));
    found = plan_graph(c, plan_rewrite(c, &pushed, rewrite_filter, NULL));
    if (c->settings->is_batch || !has_ranking(&found)) {
        return found.roots;
    }
    pushed = plan_graph(c, plan_rewrite(c, &found, move_caps, NULL));
    return plan_rewrite(c, &pushed, rewrite_filter, NULL);
}
