// Turns lateral joins into plain ones, innermost first. It cannot be turned off.
//
// What reads the outer row is lifted out of the right input, one node at a time, until it reaches
// the join and becomes part of its condition:
//     Filter(x.k = outer.k, x)                    =>  x, where k = outer.k
//     Aggregate(keys, x where k = outer.k)        =>  Aggregate(keys + k, x), where k = outer.k
// Anything but an equality cannot pass a node that brings rows together. There the rows are first
// joined with the domain D, the distinct outer values, which leaves only equalities:
//     x where x.v < outer.v                       =>  Join(x.v < D.v, D, x), where D.v = outer.v
// An aggregate without keys gives a row for no rows, which a group does not. It is joined by a left
// join, and a missing COUNT is then 0.
#include "compiler/optimizer/rules.h"
#include "compiler/optimizer/subqueries/lifted.h"
#include "compiler/plan/columns.h"

// ---- Rows on their own

// Applies the conjuncts that read no outer column, and lifts the others.
static Lifted add_conditions(const Lateral *lateral, Lifted rows, ExprList conjuncts) {
    Compiler *c = lateral->c;
    ExprList own = {0};
    ExprList lifted = {0};
    LIST_EACH (conjunct, conjuncts) {
        ExprList *list = expr_reads_outer(*conjunct, lateral->depth) ? &lifted : &own;
        LIST_PUSH(c->arena, list, *conjunct);
    }
    rows.plan = plan_where(c, rows.plan, own);
    rows.conditions = exprs_joined(c, rows.conditions, lifted);
    return rows;
}

// Computes the values that read no outer column, and lifts the others.
static Lifted with_values(const Lateral *lateral, Lifted rows, ExprList values) {
    Compiler *c = lateral->c;
    ExprList own = {0};
    rows.values = (ExprList){0};
    LIST_EACH (item, values) {
        const Expr *value = *item;
        if (!rows.is_padded && value->kind != EXPR_COLUMN &&
            !expr_reads_outer(value, lateral->depth)) {
            LIST_PUSH(c->arena, &own, value);
            int column = rows.plan->columns.count + own.count - 1;
            value = expr_column(c, value->span, column, value->type);
        }
        LIST_PUSH(c->arena, &rows.values, value);
    }
    rows.plan = plan_append(c, lateral->span, rows.plan, own);
    return rows;
}

static Lifted lift_filter(const Lateral *lateral, const Plan *filter, Lifted input) {
    Compiler *c = lateral->c;
    input = lifted_unpadded(lateral, input);
    const Expr *predicate = expr_substitute(c, filter->predicate, input.values.items);
    return add_conditions(lateral, input, expr_conjuncts(c, predicate));
}

static Lifted lift_union(const Lateral *lateral, const Lifted *inputs, int count) {
    PlanList spread = {0};
    for (int i = 0; i < count; i++) {
        LIST_PUSH(lateral->c->arena, &spread, lifted_spread(lateral, inputs[i]));
    }
    return lifted_gather(lateral, plan_union(lateral->c, lateral->span, spread));
}

static Lifted lift_values(const Lateral *lateral, const Plan *plan) {
    Lifted *rows = ARENA_ARRAY(lateral->c->arena, Lifted, plan->values.count);
    Lifted one = {plan_single_row(lateral->c, plan->span)};
    for (int i = 0; i < plan->values.count; i++) {
        rows[i] = with_values(lateral, one, plan->values.items[i]);
    }
    return lift_union(lateral, rows, plan->values.count);
}

// `plan` passes on the columns of input.plan, and its own follow them.
static Lifted with_own_columns(const Lateral *lateral, Lifted input, Plan *plan) {
    int first = input.plan->columns.count;
    ExprList own =
        column_range(lateral->c, lateral->span, plan, first, plan->columns.count - first);
    return (Lifted){plan, exprs_joined(lateral->c, input.values, own), input.conditions};
}

static Lifted lift_unnest(const Lateral *lateral, const Plan *plan, Lifted input) {
    Compiler *c = lateral->c;
    PlanUnnest unnest = plan->unnest;
    int count = input.values.count;
    bool is_call = unnest_calls_function(&unnest); // Its rows are no value that could be a column.
    ExprList own = is_call ? unnest.collection->call.arguments : EXPR_LIST(c, unnest.collection);
    ExprList operands = exprs_substitute(c, exprs_joined(c, own, unnest.arguments), input.values);
    input = with_values(lateral, input, exprs_joined(c, input.values, operands));
    input = lifted_keyed(lateral, input);
    own = expr_list(c, input.values.items + count, own.count);
    unnest.collection = is_call ? expr_with_arguments(c, unnest.collection, own) : own.items[0];
    unnest.arguments = expr_list(c, input.values.items + count + own.count, unnest.arguments.count);
    input.values.count = count;
    return with_own_columns(lateral, input, plan_unnest(c, plan->span, input.plan, unnest));
}

// ---- Groups

// A node's own keys, then those of its keyed input.
static IntList all_keys(Compiler *c, IntList own, Lifted keyed) {
    IntList keys = {0};
    LIST_APPEND(c->arena, &keys, own);
    for (int i = keyed.values.count; i < keyed.plan->columns.count; i++) {
        LIST_PUSH(c->arena, &keys, i);
    }
    return keys;
}

// What a call that is never NULL gives for no rows.
static const Expr *result_of_no_rows(Compiler *c, const AggregateCall *call) {
    if (call->type->kind == SQL_MULTISET) {
        return expr_call(c, call->span, call->type, BUILTIN_MAP, (ExprList){0});
    }
    if (type_is_text(call->type)) {
        return expr_text(c, call->span, call->kind == AGGREGATE_JSON_ARRAYAGG ? "[]" : "{}");
    }
    return expr_literal(c, call->span, call->type, (Literal){0});
}

static const Expr *padded_result(Compiler *c, const AggregateCall *call, const Expr *column) {
    column = expr_as_nullable(c, column);
    return call->type->is_nullable ? column
                                   : expr_call(c, call->span, call->type, BUILTIN_COALESCE,
                                               EXPR_LIST(c, column, result_of_no_rows(c, call)));
}

static Lifted lift_aggregate(const Lateral *lateral, const Plan *plan, Lifted input) {
    Compiler *c = lateral->c;
    const PlanAggregate *own = &plan->aggregate;
    input = lifted_keyed(lateral, input);
    IntList keys = all_keys(c, own->keys, input);
    Lifted rows = {plan_aggregate(c, plan->span, input.plan, keys, own->calls),
                   .is_padded = own->keys.count == 0};
    rows.plan->aggregate.time_to_live_ms = own->time_to_live_ms;
    ExprList lifted_keys =
        column_range(c, lateral->span, rows.plan, own->keys.count, keys.count - own->keys.count);
    rows.conditions =
        exprs_substitute(c, input.conditions, exprs_joined(c, input.values, lifted_keys));
    rows.values = column_range(c, lateral->span, rows.plan, 0, own->keys.count);
    for (int i = 0; i < own->calls.count; i++) {
        const Expr *result = column_of(c, plan->span, rows.plan, keys.count + i);
        LIST_PUSH(c->arena, &rows.values,
                  rows.is_padded ? padded_result(c, &own->calls.items[i], result) : result);
    }
    return rows;
}

// The lifted keys come first, since attached windows are the last keys.
static Lifted lift_window_aggregate(const Lateral *lateral, const Plan *plan, Lifted input) {
    Compiler *c = lateral->c;
    input = lifted_keyed(lateral, input);
    PlanAggregate aggregate = plan->aggregate;
    aggregate.keys = all_keys(c, (IntList){0}, input);
    int count = aggregate.keys.count;
    LIST_APPEND(c->arena, &aggregate.keys, plan->aggregate.keys);
    Plan *rows = plan_window_aggregate(c, plan->span, input.plan, aggregate);
    ExprList lifted_keys = column_range(c, lateral->span, rows, 0, count);
    return (Lifted){
        rows, column_range(c, lateral->span, rows, count, plan->columns.count),
        exprs_substitute(c, input.conditions, exprs_joined(c, input.values, lifted_keys))};
}

static Lifted lift_expand(const Lateral *lateral, const Plan *plan, Lifted input) {
    input = lifted_keyed(lateral, input);
    return with_own_columns(lateral, input,
                            plan_expand(lateral->c, plan->span, input.plan, plan->expand));
}

static Lifted lift_over(const Lateral *lateral, Span span, PlanOver over, Lifted input) {
    input = lifted_keyed(lateral, input);
    over.keys = all_keys(lateral->c, over.keys, input);
    return with_own_columns(lateral, input, plan_over(lateral->c, span, input.plan, over));
}

// A LIMIT becomes a Top-N for each key. It stays the kind of rank that it was bound as.
static Lifted lift_rank(const Lateral *lateral, const Plan *plan, Lifted input) {
    Compiler *c = lateral->c;
    input = lifted_keyed(lateral, input);
    PlanRank rank = plan->rank;
    Plan *ranked = plan_rank(c, plan->span, input.plan, rank);
    rank.keys = all_keys(c, rank.keys, input);
    ranked->rank = rank;
    return with_own_columns(lateral, input, ranked);
}

// ---- Joins

static void keep_time_to_live(Plan *remade, const Plan *join) {
    memcpy(remade->join.time_to_live_ms, join->join.time_to_live_ms,
           sizeof join->join.time_to_live_ms);
}

static Lifted lift_inner_join(const Lateral *lateral, const Plan *join, Lifted left, Lifted right) {
    Compiler *c = lateral->c;
    right = lifted_unpadded(lateral, right);
    ExprList moved = columns_after(c, join->span, right.plan, left.plan->columns.count);
    left.values = exprs_joined(c, left.values, exprs_substitute(c, right.values, moved));
    left.conditions =
        exprs_joined(c, left.conditions, exprs_substitute(c, right.conditions, moved));
    left.plan = plan_join(c, join->span, JOIN_INNER, left.plan, right.plan,
                          expr_boolean(c, join->span, true));
    keep_time_to_live(left.plan, join);
    const Expr *condition = expr_substitute(c, join->join.condition, left.values.items);
    return add_conditions(lateral, left, expr_conjuncts(c, condition));
}

// For a left, semi or anti join, in which a row's fate can depend on the outer row.
static Lifted lift_left_join(const Lateral *lateral, const Plan *join, Lifted left, Lifted right) {
    Compiler *c = lateral->c;
    ExprList both = exprs_joined(c, left.values, right.values);
    const Expr *condition = expr_substitute(c, join->join.condition, both.items);
    ExprList outer = {0};
    bool is_correlated = right.conditions.count > 0 || expr_reads_outer(condition, lateral->depth);
    LIST_EACH (value, right.values) {
        is_correlated |= expr_reads_outer(*value, lateral->depth);
    }
    if (is_correlated) {
        left = lifted_gather(lateral, lifted_spread(lateral, left));
        outer =
            column_range(c, lateral->span, left.plan, left.values.count, lateral->columns.count);
    }
    left = lifted_attach(lateral, join->join.kind, left, outer, right, join->join.condition);
    keep_time_to_live(left.plan, join);
    return with_values(lateral, left, left.values);
}

// For a right or full join. The outer columns come from whichever side has a row.
static Lifted lift_outer_join(const Lateral *lateral, const Plan *join, Lifted left, Lifted right) {
    Compiler *c = lateral->c;
    int count = lateral->columns.count;
    Plan *one = lifted_spread(lateral, left);
    Plan *other = lifted_spread(lateral, right);
    Plan *plan = plan_join(c, join->span, join->join.kind, one, other, NULL);
    keep_time_to_live(plan, join);
    int offset = one->columns.count;
    ExprList values =
        exprs_joined(c, column_range(c, lateral->span, plan, 0, offset - count),
                     column_range(c, lateral->span, plan, offset, right.values.count));
    ExprList left_outer = column_range(c, lateral->span, plan, offset - count, count);
    ExprList right_outer = column_range(c, lateral->span, plan, plan->columns.count - count, count);

    const Expr *condition = expr_substitute(c, join->join.condition, values.items);
    condition = expr_resolve_outer(c, condition, lateral->depth, lateral->columns, left_outer);
    plan->join.condition =
        expr_conjunction(c, join->span,
                         exprs_joined(c, exprs_not_distinct(c, left_outer, right_outer),
                                      expr_conjuncts(c, condition)));
    for (int i = 0; i < count; i++) {
        const SqlType *type = lateral->references.items[i]->type;
        LIST_PUSH(c->arena, &values,
                  expr_call(c, join->span, type, BUILTIN_COALESCE,
                            EXPR_LIST(c, left_outer.items[i], right_outer.items[i])));
    }
    return lifted_gather(lateral, plan_compute(c, join->span, plan, values));
}

static Lifted lift_join(const Lateral *lateral, const Plan *join, const Lifted *inputs) {
    if (join_preserves(join->join.kind, SIDE_RIGHT)) {
        return lift_outer_join(lateral, join, inputs[SIDE_LEFT], inputs[SIDE_RIGHT]);
    }
    Lifted left = lifted_unpadded(lateral, inputs[SIDE_LEFT]);
    return join->join.kind == JOIN_INNER ? lift_inner_join(lateral, join, left, inputs[SIDE_RIGHT])
                                         : lift_left_join(lateral, join, left, inputs[SIDE_RIGHT]);
}

// ---- The walk

// The result has no plan after an error.
static Lifted lift_node(const Lateral *lateral, const Plan *plan, const Lifted *inputs) {
    Compiler *c = lateral->c;
    if (plan->kind == PLAN_VALUES) {
        return lift_values(lateral, plan);
    }
    if (plan->kind == PLAN_FILTER) {
        return lift_filter(lateral, plan, *inputs);
    }
    if (plan->kind == PLAN_PROJECT) {
        return with_values(lateral, *inputs,
                           exprs_substitute(c, plan->projections, inputs->values));
    }
    if (plan->kind == PLAN_UNNEST) {
        return lift_unnest(lateral, plan, *inputs);
    }
    if (plan->kind == PLAN_UNION) {
        return lift_union(lateral, inputs, plan->inputs.count);
    }
    if (plan->kind == PLAN_JOIN && plan->join.strategy == JOIN_REGULAR) {
        return lift_join(lateral, plan, inputs);
    }
    if (plan->kind == PLAN_EXPAND) {
        return lift_expand(lateral, plan, *inputs);
    }
    if (plan->kind == PLAN_AGGREGATE) {
        return lift_aggregate(lateral, plan, *inputs);
    }
    // A join with the domain would cost the rows their time.
    if (plan->kind == PLAN_WINDOW_AGGREGATE && !lifted_needs_domain(lateral, *inputs)) {
        return lift_window_aggregate(lateral, plan, *inputs);
    }
    if (plan->kind == PLAN_RANK) {
        return lift_rank(lateral, plan, *inputs);
    }
    if (plan->kind == PLAN_OVER) {
        return lift_over(lateral, plan->span, plan->over, *inputs);
    }
    diag_error(c, plan->span,
               "a reference to the outer query below this operator is not supported");
    diag_hint(c,
              "apply the operator in a subquery of FROM, and compare with the outer row above it");
    return (Lifted){0};
}

// Adds the outer columns that the node itself reads to the lateral's, and tells if there are any.
static bool collect_references(Lateral *lateral, const Plan *plan) {
    Compiler *c = lateral->c;
    ExprList exprs = {0};
    PlanReferences references = plan_references(c, plan_copy(c, plan, plan->inputs.items));
    LIST_EACH (expr, references.exprs) {
        LIST_PUSH(c->arena, &exprs, **expr);
    }
    for (int i = 0; plan->kind == PLAN_VALUES && i < plan->values.count; i++) {
        LIST_APPEND(c->arena, &exprs, plan->values.items[i]);
    }
    bool reads_any = false;
    LIST_EACH (expr, exprs) {
        expr_collect_outer(c, *expr, lateral->depth, &lateral->columns);
        reads_any |= expr_reads_outer(*expr, lateral->depth);
    }
    return reads_any;
}

// Lifts the graph's root. `is_correlated` marks the nodes that read an outer column themselves.
static Lifted lift(const Lateral *lateral, const PlanGraph *graph, bool *is_correlated) {
    Lifted *all = ARENA_ARRAY(lateral->c->arena, Lifted, graph->nodes.count);
    for (int i = 0; i < graph->nodes.count; i++) {
        Plan *plan = graph->nodes.items[i];
        Lifted *inputs = ARENA_ARRAY(lateral->c->arena, Lifted, plan->inputs.count);
        for (int j = 0; j < plan->inputs.count; j++) {
            int index = plan_graph_index(graph, plan->inputs.items[j]);
            inputs[j] = all[index];
            is_correlated[i] |= is_correlated[index];
        }
        all[i] = is_correlated[i] ? lift_node(lateral, plan, inputs) : lifted_plain(lateral, plan);
        if (!all[i].plan) {
            return all[i];
        }
    }
    return all[graph->nodes.count - 1];
}

static Plan *remove_lateral(PlanRewriter *rewriter, Plan *join) {
    Compiler *c = rewriter->c;
    if (join->kind != PLAN_JOIN || join->join.lateral_depth == 0) {
        return join;
    }
    Lateral lateral = {c, join->span, join->join.lateral_depth};
    join->join.lateral_depth = 0;
    PlanGraph graph = plan_graph_of(c, join->inputs.items[SIDE_RIGHT]);
    bool *is_correlated = ARENA_ARRAY(c->arena, bool, graph.nodes.count);
    for (int i = 0; i < graph.nodes.count; i++) {
        is_correlated[i] = collect_references(&lateral, graph.nodes.items[i]);
    }
    if (lateral.columns.count == 0) {
        return join;
    }
    if (join_preserves(join->join.kind, SIDE_RIGHT)) {
        diag_error(c, join->span,
                   "a RIGHT or FULL JOIN whose LATERAL side reads the other is not supported");
        return join;
    }
    Plan *left = plan_input(join);
    Plan *selected = plan_select(c, join->span, left, lateral.columns);
    lateral.domain = plan_distinct(c, selected);
    lateral.references = exprs_as_outer(c, selected->projections, lateral.depth);
    Lifted right = lift(&lateral, &graph, is_correlated);
    if (!right.plan) {
        return join;
    }
    Lifted joined = lifted_attach(&lateral, join->join.kind, lifted_plain(&lateral, left),
                                  selected->projections, right, join->join.condition);
    keep_time_to_live(joined.plan, join);
    Plan *plan = plan_compute(c, join->span, joined.plan, joined.values);
    plan->columns = join->columns;
    return plan;
}

PlanList decorrelate(Compiler *c, const PlanGraph *graph) {
    return plan_rewrite(c, graph, remove_lateral, NULL);
}
