// Turns a lifted plan into joins: with the outer rows, or with their distinct values, the domain.
#include "compiler/optimizer/subqueries/lifted.h"

#include "compiler/plan/graph.h"

Lifted lifted_plain(const Lateral *lateral, Plan *plan) {
    return (Lifted){plan, columns_of(lateral->c, lateral->span, plan)};
}

// ---- Joining

static ExprList resolve_all(const Lateral *lateral, ExprList exprs, ExprList outer) {
    ExprList resolved = {0};
    LIST_EACH (expr, exprs) {
        LIST_PUSH(lateral->c->arena, &resolved,
                  expr_resolve_outer(lateral->c, *expr, lateral->depth, lateral->columns, outer));
    }
    return resolved;
}

static bool are_columns(ExprList values) {
    LIST_EACH (value, values) {
        if ((*value)->kind != EXPR_COLUMN) {
            return false;
        }
    }
    return true;
}

// The values of a left join's right side, which are NULL where it has no row. If any is computed,
// the join's last column is TRUE where it has one.
static ExprList null_unless_matched(const Lateral *lateral, const Plan *join, int offset,
                                    ExprList values) {
    Compiler *c = lateral->c;
    const Expr *is_matched = column_of(c, lateral->span, join, join->columns.count - 1);
    ExprList guarded = {0};
    LIST_EACH (item, values) {
        const Expr *value = *item;
        const Expr *null = expr_null(c, value->span, value->type);
        bool is_padded = value->kind == EXPR_COLUMN && value->column >= offset;
        LIST_PUSH(c->arena, &guarded,
                  is_padded ? expr_as_nullable(c, value)
                            : expr_call(c, value->span, null->type, BUILTIN_CASE,
                                        EXPR_LIST(c, is_matched, value, null)));
    }
    return guarded;
}

Lifted lifted_attach(const Lateral *lateral, JoinKind kind, Lifted left, ExprList outer,
                     Lifted right, const Expr *condition) {
    Compiler *c = lateral->c;
    Span span = lateral->span;
    ExprList conjuncts = expr_conjuncts(c, condition);
    if (conjuncts.count > 0 || join_is_filtering(kind)) {
        right = lifted_unpadded(lateral, right);
    }
    bool pads_values = kind == JOIN_LEFT && !right.is_padded;
    if (pads_values && !are_columns(right.values)) {
        right.plan = plan_append(c, span, right.plan, EXPR_LIST(c, expr_boolean(c, span, true)));
    }
    int offset = left.plan->columns.count;
    ExprList moved = columns_after(c, span, right.plan, offset);
    ExprList values = resolve_all(lateral, exprs_substitute(c, right.values, moved), outer);
    conjuncts = exprs_joined(c, exprs_substitute(c, right.conditions, moved),
                             exprs_substitute(c, conjuncts, exprs_joined(c, left.values, values)));
    condition = expr_conjunction(c, span, resolve_all(lateral, conjuncts, outer));
    left.plan =
        plan_join(c, span, right.is_padded ? JOIN_LEFT : kind, left.plan, right.plan, condition);
    if (right.is_padded) {
        ExprList padded = column_range(c, lateral->span, left.plan, offset, moved.count);
        values = resolve_all(lateral, exprs_substitute(c, right.values, padded), outer);
    } else if (pads_values) {
        values = null_unless_matched(lateral, left.plan, offset, values);
    }
    if (!join_is_filtering(kind)) {
        left.values = exprs_joined(c, left.values, values);
    }
    return left;
}

// ---- The domain

Plan *lifted_spread(const Lateral *lateral, Lifted rows) {
    Compiler *c = lateral->c;
    ExprList outer = columns_of(c, lateral->span, lateral->domain);
    Lifted joined = lifted_attach(lateral, JOIN_INNER, (Lifted){lateral->domain}, outer, rows,
                                  expr_boolean(c, lateral->span, true));
    return plan_compute(c, lateral->span, joined.plan, exprs_joined(c, joined.values, outer));
}

Lifted lifted_gather(const Lateral *lateral, Plan *spread) {
    int count = spread->columns.count - lateral->columns.count;
    ExprList outer = column_range(lateral->c, lateral->span, spread, count, lateral->columns.count);
    return (Lifted){spread, column_range(lateral->c, lateral->span, spread, 0, count),
                    exprs_not_distinct(lateral->c, outer, lateral->references)};
}

static Lifted through_domain(const Lateral *lateral, Lifted rows) {
    return lifted_gather(lateral, lifted_spread(lateral, rows));
}

Lifted lifted_unpadded(const Lateral *lateral, Lifted rows) {
    return rows.is_padded ? through_domain(lateral, rows) : rows;
}

// ---- Keys

// Which operand is the inner one, if the condition equates an inner value with an outer one.
static int inner_operand(const Lateral *lateral, const Expr *condition) {
    if (expr_is_call(condition, BUILTIN_EQUAL) ||
        expr_is_call(condition, BUILTIN_IS_NOT_DISTINCT_FROM)) {
        const Expr *const *operands = condition->call.arguments.items;
        for (int i = 0; i < 2; i++) {
            if (!expr_reads_outer(operands[i], lateral->depth) &&
                !expr_reads_columns(operands[1 - i])) {
                return i;
            }
        }
    }
    return NO_COLUMN;
}

static bool has_own_keys(const Lateral *lateral, Lifted rows) {
    LIST_EACH (condition, rows.conditions) {
        if (expr_reads_columns(*condition) && inner_operand(lateral, *condition) == NO_COLUMN) {
            return false;
        }
    }
    return !rows.is_padded && are_columns(rows.values);
}

bool lifted_needs_domain(const Lateral *lateral, Lifted rows) {
    PlanGraph graph = plan_graph_of(lateral->c, rows.plan);
    LIST_EACH (plan, graph.nodes) {
        if (*plan == lateral->domain) {
            return true;
        }
    }
    return !has_own_keys(lateral, rows);
}

Lifted lifted_keyed(const Lateral *lateral, Lifted rows) {
    Compiler *c = lateral->c;
    if (!has_own_keys(lateral, rows)) {
        return through_domain(lateral, rows);
    }
    ExprList columns = rows.values;
    LIST_DETACH(c->arena, &columns);
    ExprList conditions = {0};
    ExprList present = {0}; // No outer row equals a NULL key, so its rows need no group.
    LIST_EACH (item, rows.conditions) {
        const Expr *condition = *item;
        if (expr_reads_columns(condition)) {
            int inner = inner_operand(lateral, condition);
            const Expr *value = condition->call.arguments.items[inner];
            const Expr *key = expr_column(c, value->span, columns.count, value->type);
            LIST_PUSH(c->arena, &columns, value);
            if (expr_is_call(condition, BUILTIN_EQUAL) && key->type->is_nullable) {
                LIST_PUSH(c->arena, &present,
                          expr_predicate(c, BUILTIN_IS_NOT_NULL, EXPR_LIST(c, key)));
            }
            condition = expr_with_arguments(
                c, condition, EXPR_LIST(c, key, condition->call.arguments.items[1 - inner]));
        }
        LIST_PUSH(c->arena, &conditions, condition);
    }
    Plan *plan = plan_where(c, plan_compute(c, lateral->span, rows.plan, columns), present);
    return (Lifted){plan, column_range(c, lateral->span, plan, 0, rows.values.count), conditions};
}
