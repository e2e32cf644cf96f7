#include "compiler/plan/analysis/state_bound.h"

#include "compiler/plan/analysis/monotonicity.h"
#include "compiler/plan/user_aggregate.h"

#include <inttypes.h>

static const char *duration_text(Compiler *c, int64_t duration_ms) {
    static const struct {
        const char *name;
        int64_t length_ms;
    } units[] = {{"d", 86400000}, {"h", 3600000}, {"min", 60000}, {"s", 1000}, {"ms", 1}};
    int unit = 0;
    while (duration_ms % units[unit].length_ms != 0) {
        unit++;
    }
    return FORMAT(c, "%" PRId64 " %s", duration_ms / units[unit].length_ms, units[unit].name);
}

static const char *rows_text(Compiler *c, int64_t count) {
    return count == 1 ? "one row" : FORMAT(c, "%" PRId64 " rows", count);
}

// ---- The bounds

static StateBound until_time(const char *kept, TimeAttribute time) {
    return (StateBound){STATE_TIMED, kept, time};
}

static StateBound until_expiry(const char *kept, int64_t time_to_live_ms) {
    return (StateBound){time_to_live_ms > 0 ? STATE_EXPIRING : STATE_ENDLESS, kept,
                        .time_to_live_ms = time_to_live_ms};
}

// What a key keeps does not grow.
static StateBound for_each_key(Compiler *c, const char *kept, IntList keys,
                               int64_t time_to_live_ms) {
    if (keys.count == 0) {
        return (StateBound){STATE_FIXED, kept};
    }
    kept = FORMAT(c, "%s for each key", kept);
    return time_to_live_ms > 0 ? until_expiry(kept, time_to_live_ms)
                               : (StateBound){STATE_PER_KEY, kept, .keys = keys};
}

// ---- The operators

static bool keeps_values(const AggregateCall *call, bool is_retracted) {
    AggregateKind kind = call->kind;
    if (kind == AGGREGATE_MIN || kind == AGGREGATE_MAX || kind == AGGREGATE_FIRST_VALUE ||
        kind == AGGREGATE_LAST_VALUE) {
        return is_retracted && !call->ignores_retractions;
    }
    return call->is_distinct || kind == AGGREGATE_PERCENTILE || kind == AGGREGATE_LISTAGG ||
           kind == AGGREGATE_ARRAY_AGG || kind == AGGREGATE_COLLECT ||
           kind == AGGREGATE_JSON_ARRAYAGG || kind == AGGREGATE_JSON_OBJECTAGG;
}

static StateBound bound_of_calls(Compiler *c, const Plan *plan, AggregateCallList calls,
                                 IntList keys, int64_t time_to_live_ms) {
    const char *kept = "one row";
    LIST_EACH (call, calls) {
        if (keeps_values(call, plan_input(plan)->changes != CHANGES_INSERT)) {
            return until_expiry(FORMAT(c, "the values of %s", aggregate_call_label(c, call)),
                                time_to_live_ms);
        }
        if (call->function) {
            kept = FORMAT(c, "what %s keeps", aggregate_call_label(c, call));
        }
    }
    return for_each_key(c, kept, keys, time_to_live_ms);
}

static StateBound bound_of_window(Compiler *c, const Window *window, const char *kept,
                                  IntList keys) {
    return window->kind == WINDOW_COUNT ? for_each_key(c, kept, keys, 0)
                                        : until_time(kept, window->time);
}

static StateBound bound_of_over(Compiler *c, const Plan *plan) {
    const PlanOver *over = &plan->over;
    int64_t time_to_live_ms = c->settings->state_ttl_ms;
    OverStrategy strategy = over_strategy(c, plan);
    if (strategy == OVER_BATCH || strategy == OVER_UPDATING) {
        return until_expiry("every row", time_to_live_ms);
    }
    if (over->frame.start == FRAME_UNBOUNDED_PRECEDING) {
        return bound_of_calls(c, plan, over->calls, over->keys, time_to_live_ms);
    }
    if (over->frame.is_range) {
        return until_time("the rows of the frame",
                          strategy == OVER_EVENT_TIME ? TIME_EVENT : TIME_PROCESSING);
    }
    return for_each_key(c, rows_text(c, 1 - over->frame.start), over->keys, time_to_live_ms);
}

static StateBound bound_of_side(Compiler *c, const Plan *plan, int side) {
    int64_t time_to_live_ms = plan->join.time_to_live_ms[side];
    if (join_side_has_horizon(c, plan, side)) {
        return until_time("the rows that an open window can match", TIME_EVENT);
    }
    return join_side_is_unique(c, plan, side)
               ? for_each_key(c, "one row", join_key_columns(c, plan, side), time_to_live_ms)
               : until_expiry("every row", time_to_live_ms);
}

static StateBound bound_of_join(Compiler *c, const Plan *plan, int side) {
    const PlanJoin *join = &plan->join;
    switch (join->strategy) {
    case JOIN_REGULAR: return bound_of_side(c, plan, side);
    case JOIN_INTERVAL: return until_time("the rows within the interval", join->timing.time);
    case JOIN_WINDOW: return until_time("the rows of open windows", join->timing.time);
    case JOIN_LOOKUP: return (StateBound){STATE_NONE};
    case JOIN_TEMPORAL:
        return side == SIDE_LEFT
                   ? until_time("waiting rows", join->timing.time)
                   : for_each_key(c, "the latest version", join_key_columns(c, plan, side),
                                  c->settings->state_ttl_ms);
    }
    UNREACHABLE();
}

static StateBound bound_of_rank(Compiler *c, const Plan *plan) {
    const PlanRank *rank = &plan->rank;
    int64_t time_to_live_ms = rank->is_clause ? 0 : c->settings->state_ttl_ms;
    bool is_endless = rank_is_endless(rank);
    const char *top = rank->last == RANK_ENDLESS ? "the top rows" : rows_text(c, rank->last);
    switch (rank_strategy(c, plan)) {
    case RANK_COUNTING: return for_each_key(c, "a count", rank->keys, time_to_live_ms);
    case RANK_TIME_SORT: return until_time("waiting rows", rank->time);
    case RANK_FINAL:
        return until_time(is_endless ? "every row" : FORMAT(c, "%s for each key", top),
                          rank->window ? rank->window->time : TIME_NONE);
    case RANK_EARLIEST:
    case RANK_BEST:
    case RANK_INSERTS:
    case RANK_UPSERTS:
        return is_endless ? until_expiry("every row", time_to_live_ms)
                          : for_each_key(c, top, rank->keys, time_to_live_ms);
    case RANK_BATCH_SORT:
    case RANK_RETRACTIONS: return until_expiry("every row", time_to_live_ms);
    }
    UNREACHABLE();
}

static StateBound bound_of_match(const Plan *plan) {
    const char *kept = "the rows of partial matches";
    return plan->match.within_ms > 0 ? until_time(kept, match_time(plan)) : until_expiry(kept, 0);
}

StateBound plan_state_bound(Compiler *c, const Plan *plan, int input) {
    switch (plan->kind) {
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_FILTER:
    case PLAN_PROJECT:
    case PLAN_UNNEST:
    case PLAN_LOOKUP:
    case PLAN_WATERMARK:
    case PLAN_EXPAND:
    case PLAN_UNION:
    case PLAN_SINK: return (StateBound){STATE_NONE};
    case PLAN_NORMALIZE:
        return for_each_key(c, "one row", plan->upsert.keys, c->settings->state_ttl_ms);
    case PLAN_MATERIALIZE: return until_expiry("every row", c->settings->state_ttl_ms);
    case PLAN_AGGREGATE:
        return bound_of_calls(c, plan, plan_mark_monotonic_calls(c, plan), plan->aggregate.keys,
                              plan->aggregate.time_to_live_ms);
    case PLAN_WINDOW:
        return plan->window.shape.kind == WINDOW_SESSION
                   ? until_time("the rows of open sessions", plan->window.shape.time)
                   : (StateBound){STATE_NONE};
    case PLAN_WINDOW_AGGREGATE:
        return bound_of_window(c, &plan->aggregate.window, "the open windows",
                               plan->aggregate.keys);
    case PLAN_OVER: return bound_of_over(c, plan);
    case PLAN_MATCH: return bound_of_match(plan);
    case PLAN_JOIN: return bound_of_join(c, plan, input);
    case PLAN_RANK: return bound_of_rank(c, plan);
    }
    UNREACHABLE();
}

// ---- In words

static const char *bounded_by(Compiler *c, StateBound bound, const char *limit) {
    return FORMAT(c, "%s; bounded by %s", bound.kept,
                  c->settings->is_batch ? "the end of the input" : limit);
}

static const char *describe(Compiler *c, StateBound bound) {
    switch (bound.kind) {
    case STATE_NONE: return NULL;
    case STATE_FIXED: return FORMAT(c, "%s; of fixed size", bound.kept);
    case STATE_TIMED:
        return bounded_by(c, bound, bound.time == TIME_PROCESSING ? "the clock" : "the watermark");
    case STATE_EXPIRING:
        return bounded_by(
            c, bound, FORMAT(c, "a time to live of %s", duration_text(c, bound.time_to_live_ms)));
    case STATE_PER_KEY: return bounded_by(c, bound, "the number of keys");
    case STATE_ENDLESS:
        return c->settings->is_batch ? bounded_by(c, bound, "")
                                     : FORMAT(c, "%s; nothing bounds it", bound.kept);
    }
    UNREACHABLE();
}

const char *plan_describe_state(Compiler *c, const Plan *plan) {
    const char *first = describe(c, plan_state_bound(c, plan, 0));
    bool has_sides = plan->kind == PLAN_JOIN &&
                     (plan->join.strategy == JOIN_REGULAR || plan->join.strategy == JOIN_TEMPORAL);
    return has_sides ? FORMAT(c, "left, %s. Right, %s", first,
                              describe(c, plan_state_bound(c, plan, SIDE_RIGHT)))
                     : first;
}
