#include "compiler/plan/operators/over.h"

#include "compiler/catalog/settings.h"
#include "compiler/plan/describe.h"

#include <inttypes.h>

static const char use_batch_mode[] = "SET 'execution.runtime-mode' = 'batch'";

Plan *plan_over(Compiler *c, Span span, Plan *input, PlanOver over) {
    Plan *plan = plan_new(c, PLAN_OVER, span, input);
    plan->over = over;
    plan_add_columns(c, plan, input->columns);
    plan_add_call_columns(c, plan, over.calls);
    return plan;
}

static const char *describe_bound(Compiler *c, int64_t distance, int32_t scale) {
    const char *side = distance < 0 ? "PRECEDING" : "FOLLOWING";
    if (distance == FRAME_UNBOUNDED_PRECEDING || distance == FRAME_UNBOUNDED_FOLLOWING) {
        return FORMAT(c, "UNBOUNDED %s", side);
    }
    const char *exponent = scale > 0 ? FORMAT(c, "E-%d", scale) : "";
    return distance == 0 ? "CURRENT ROW" : FORMAT(c, "%jd%s %s", imaxabs(distance), exponent, side);
}

const char *over_describe(Compiler *c, const Plan *plan) {
    const PlanOver *over = &plan->over;
    FieldList input = plan_input(plan)->columns;
    return FORMAT(c, "Over(%s, order=[%s], frame=%s BETWEEN %s AND %s)",
                  plan_describe_groups(c, over->keys, over->calls, input),
                  plan_describe_order(c, over->order, input),
                  over->frame.is_range ? "RANGE" : "ROWS",
                  describe_bound(c, over->frame.start, over->frame.scale),
                  describe_bound(c, over->frame.end, over->frame.scale));
}

// ---- On a stream

// Only an unbounded frame can follow a plain column.
TimeAttribute over_time(const PlanOver *over, FieldList input) {
    if (over->order.count == 0) {
        return TIME_NONE;
    }
    Field key = input.items[over->order.items[0].column];
    return key.is_cast && over->frame.start == FRAME_UNBOUNDED_PRECEDING ? TIME_NONE : key.time;
}

OverStrategy over_strategy(const Compiler *c, const Plan *plan) {
    if (c->settings->is_batch) {
        return OVER_BATCH;
    }
    switch (over_time(&plan->over, plan_input(plan)->columns)) {
    case TIME_EVENT: return OVER_EVENT_TIME;
    case TIME_PROCESSING: return OVER_PROCESSING_TIME;
    case TIME_NONE: return OVER_UPDATING;
    }
    UNREACHABLE();
}

static bool refuse(Compiler *c, Span span, const char *what, const char *remedy) {
    diag_error(c, span, "%s is not supported on a stream", what);
    diag_hint(c, "%s, or %s", remedy, use_batch_mode);
    return false;
}

static bool needs_later_rows(AggregateKind kind) {
    return kind == AGGREGATE_LEAD || kind == AGGREGATE_NTILE || kind == AGGREGATE_PERCENT_RANK ||
           kind == AGGREGATE_CUME_DIST;
}

static const char *remedy_for_order(const PlanOver *over) {
    LIST_EACH (call, over->calls) {
        if (call->kind == AGGREGATE_ROW_NUMBER) {
            return "keep the first rows with an outer WHERE such as row_num <= 10";
        }
    }
    return "order by one ascending column, such as the table's time attribute";
}

static bool check_order(Compiler *c, const Plan *plan) {
    const PlanOver *over = &plan->over;
    const char *fault = over->order.count == 0               ? "OVER without ORDER BY"
                        : over->order.count > 1              ? "OVER with several ORDER BY keys"
                        : over->order.items[0].is_descending ? "OVER in descending order"
                                                             : NULL;
    return !fault || refuse(c, plan->span, fault, remedy_for_order(over));
}

static bool check_frame(Compiler *c, const Plan *plan) {
    Frame frame = plan->over.frame;
    if (frame.end != 0) {
        return refuse(c, plan->span,
                      frame.end > 0 ? "a frame with FOLLOWING rows"
                                    : "a frame that ends with PRECEDING rows",
                      "end the frame at the CURRENT ROW");
    }
    if (frame.start > 0) {
        return refuse(c, plan->span, "a frame with FOLLOWING rows", "start it with PRECEDING rows");
    }
    if (frame.start != FRAME_UNBOUNDED_PRECEDING && over_strategy(c, plan) == OVER_UPDATING) {
        return refuse(c, plan->span, "a bounded frame on a column that is not a time attribute",
                      "order by a column with a WATERMARK or by PROCTIME()");
    }
    return true;
}

bool over_check(Compiler *c, const Plan *plan) {
    if (over_strategy(c, plan) == OVER_BATCH) {
        return true;
    }
    LIST_EACH (call, plan->over.calls) {
        if (needs_later_rows(call->kind)) {
            return refuse(c, call->span, aggregate_name(call->kind),
                          "use LAG or ROW_NUMBER, which need no later rows");
        }
    }
    return check_order(c, plan) && check_frame(c, plan);
}
