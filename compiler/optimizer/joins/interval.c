//     b.t BETWEEN a.t - 1 s AND a.t + 5 s  =>  -1000 <= b.t - a.t <= 5000
// As in Flink, the condition must compare the times exactly twice, once from each direction, or in
// one equality. Months vary in length, so a bound in months is widened and stays in the condition.
#include "compiler/optimizer/joins/interval.h"

#include "compiler/optimizer/joins/time_term.h"
#include "compiler/plan/comparison.h"

// What one ordering says of the right time less the left one.
typedef struct Bound {
    int columns[SIDE_COUNT];
    bool is_lower;
    bool is_exact;
    int64_t distance_ms; // The least that it allows if it is a lower bound, and otherwise the most.
} Bound;

typedef LIST(Bound) BoundList;

static bool share_a_clock(Field left, Field right) {
    return left.time != TIME_NONE && left.time == right.time && !left.is_cast && !right.is_cast;
}

static bool as_bound(const Plan *join, FieldList columns, Ordering ordering, Bound *bound) {
    bool is_lower = join_sides_read(join, ordering.low) == READS_LEFT;
    const Expr *on_left = is_lower ? ordering.low : ordering.high;
    const Expr *on_right = is_lower ? ordering.high : ordering.low;
    TimeTerm left;
    TimeTerm right;
    if (join_sides_read(join, on_left) != READS_LEFT ||
        join_sides_read(join, on_right) != READS_RIGHT || !as_time_term(on_left, &left) ||
        !as_time_term(on_right, &right) ||
        !share_a_clock(columns.items[left.column], columns.items[right.column])) {
        return false;
    }
    int64_t least_ms = left.shift.least_ms - right.shift.most_ms;
    int64_t most_ms = left.shift.most_ms - right.shift.least_ms;
    *bound = (Bound){.columns = {left.column, right.column},
                     .is_lower = is_lower,
                     .is_exact = least_ms == most_ms,
                     .distance_ms =
                         is_lower ? least_ms + ordering.is_strict : most_ms - ordering.is_strict};
    return true;
}

bool plan_interval_join(Compiler *c, Plan *join) {
    FieldList columns = join_input_columns(c, join);
    ExprList conjuncts = expr_conjuncts(c, join->join.condition);
    ExprList residual = {0};
    BoundList lower = {0};
    BoundList upper = {0};
    LIST_EACH (conjunct, conjuncts) {
        Ordering orderings[2];
        int count = expr_as_orderings(*conjunct, orderings);
        Bound bound = {0};
        for (int i = 0; i < count && as_bound(join, columns, orderings[i], &bound); i++) {
            BoundList *bounds = bound.is_lower ? &lower : &upper;
            LIST_PUSH(c->arena, bounds, bound);
        }
        if (!bound.is_exact) {
            LIST_PUSH(c->arena, &residual, *conjunct);
        }
    }
    if (join_is_filtering(join->join.kind) || lower.count != 1 || upper.count != 1 ||
        memcmp(lower.items->columns, upper.items->columns, sizeof lower.items->columns) != 0) {
        return true;
    }
    const int *times = lower.items->columns;
    join->join.strategy = JOIN_INTERVAL;
    join->join.condition = expr_conjunction(c, join->span, residual);
    join->join.timing = (JoinTiming){.time = columns.items[times[SIDE_LEFT]].time,
                                     .columns = {times[SIDE_LEFT], times[SIDE_RIGHT]},
                                     .range = {lower.items->distance_ms, upper.items->distance_ms}};
    return join_check_rowtime_types(c, join, "an interval join");
}
