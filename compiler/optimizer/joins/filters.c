//     Filter(p(a), Join(q, a, b))    =>  Join(q, Filter(p, a), b)    unless a is padded
//     Filter(p(a, b), Join(q, a, b)) =>  Join(q AND p, a, b)         for an inner join
//     Join(p(a) AND q, a, b)         =>  Join(q, Filter(p, a), b)    unless a's unmatched rows stay
//     Filter(p(b), LeftJoin(a, b))   =>  Filter(p, Join(a, b))       if p rejects a b of NULLs
// Only deterministic conjuncts move.
#include "compiler/optimizer/joins/filters.h"

// ---- Padding

// Whether the value is sure to be NULL in a row where the side is padding.
static bool is_null_in_padding(Compiler *c, const Plan *join, int side, const Expr *expr) {
    if (expr->kind != EXPR_CALL) {
        return join_sides_read(join, expr) == 1U << side;
    }
    Signature signature = builtin_signature(c, expr->call.function);
    for (int i = 0; expr->type->is_nullable && i < expr->call.arguments.count; i++) {
        bool is_declared = i < signature.parameters.count || signature.is_variadic;
        if (is_declared && !signature_parameter(&signature, i)->takes_null &&
            is_null_in_padding(c, join, side, expr->call.arguments.items[i])) {
            return true;
        }
    }
    return false;
}

static bool rejects_padding(Compiler *c, const Plan *join, int side, const Expr *predicate) {
    if (expr_is_call(predicate, BUILTIN_AND) || expr_is_call(predicate, BUILTIN_OR)) {
        ExprList operands = predicate->call.arguments;
        int count = 0;
        LIST_EACH (operand, operands) {
            count += rejects_padding(c, join, side, *operand);
        }
        return expr_is_call(predicate, BUILTIN_AND) ? count > 0 : count == operands.count;
    }
    if (expr_is_call(predicate, BUILTIN_IS_NOT_NULL) || expr_is_call(predicate, BUILTIN_IS_TRUE) ||
        expr_is_call(predicate, BUILTIN_IS_FALSE)) {
        predicate = predicate->call.arguments.items[0];
    }
    return is_null_in_padding(c, join, side, predicate);
}

static JoinKind simplified_kind(Compiler *c, const Plan *join, ExprList filter) {
    if (join_is_filtering(join->join.kind)) {
        return join->join.kind;
    }
    bool preserves[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        preserves[side] = join_preserves(join->join.kind, side);
        LIST_EACH (conjunct, filter) {
            preserves[side] = preserves[side] && !rejects_padding(c, join, !side, *conjunct);
        }
    }
    if (preserves[SIDE_LEFT]) {
        return preserves[SIDE_RIGHT] ? JOIN_FULL : JOIN_LEFT;
    }
    return preserves[SIDE_RIGHT] ? JOIN_RIGHT : JOIN_INNER;
}

// ---- (p AND q) OR (p AND r)  =>  p AND (q OR r), where p may be a key

static ExprList factor(Compiler *c, const Expr *conjunct) {
    ExprList common = expr_common_conjuncts(c, conjunct);
    if (common.count == 0) {
        return EXPR_LIST(c, conjunct);
    }
    ExprList rests = {0};
    LIST_EACH (operand, conjunct->call.arguments) {
        ExprList rest = exprs_select(c, expr_conjuncts(c, *operand), common, false);
        LIST_PUSH(c->arena, &rests, expr_conjunction(c, conjunct->span, rest));
    }
    LIST_PUSH(c->arena, &common, expr_call(c, conjunct->span, conjunct->type, BUILTIN_OR, rests));
    return common;
}

// ---- Placing

static bool reads_at_most(const Plan *join, int side, const Expr *expr) {
    return (join_sides_read(join, expr) & ~(1U << side)) == 0;
}

// The right input of a join that is not regular must see every row, such as each version of a key.
static bool try_below(Compiler *c, const Plan *join, int side, const Expr *conjunct,
                      JoinFilters *filters) {
    if (!expr_is_deterministic(conjunct) || !reads_at_most(join, side, conjunct) ||
        (side == SIDE_RIGHT && join->join.strategy != JOIN_REGULAR)) {
        return false;
    }
    LIST_PUSH(c->arena, &filters->below[side], join_expr_over_side(c, join, side, conjunct));
    return true;
}

static void place_condition(Compiler *c, const Plan *join, const Expr *conjunct,
                            JoinFilters *filters) {
    JoinKind kind = filters->kind;
    bool keeps_left = join_preserves(kind, SIDE_LEFT) || kind == JOIN_ANTI;
    ExprList factors = factor(c, conjunct);
    LIST_EACH (part, factors) {
        if ((keeps_left || !try_below(c, join, SIDE_LEFT, *part, filters)) &&
            (join_preserves(kind, SIDE_RIGHT) || !try_below(c, join, SIDE_RIGHT, *part, filters))) {
            LIST_PUSH(c->arena, &filters->condition, *part);
        }
    }
}

static void place_filter(Compiler *c, const Plan *join, const Expr *conjunct,
                         JoinFilters *filters) {
    if (filters->kind == JOIN_INNER && expr_is_deterministic(conjunct)) {
        place_condition(c, join, conjunct, filters);
        return;
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!join_preserves(filters->kind, !side) && try_below(c, join, side, conjunct, filters)) {
            return;
        }
    }
    LIST_PUSH(c->arena, &filters->above, conjunct);
}

JoinFilters place_join_filters(Compiler *c, const Plan *join, ExprList filter) {
    JoinFilters filters = {.kind = simplified_kind(c, join, filter)};
    ExprList condition = expr_conjuncts(c, join->join.condition);
    LIST_EACH (conjunct, condition) {
        place_condition(c, join, *conjunct, &filters);
    }
    LIST_EACH (conjunct, filter) {
        place_filter(c, join, *conjunct, &filters);
    }
    return filters;
}
