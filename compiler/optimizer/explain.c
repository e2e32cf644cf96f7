// Prints a step's three plans. The physical one lists each pipeline's operators in the order in
// which a row meets them, with the kinds of row that each emits and the state that it keeps.
#include "compiler/optimizer/explain.h"

#include "compiler/base/spelling.h"
#include "compiler/plan/analysis/state_bound.h"
#include "compiler/plan/describe.h"

static const char *stage_role(StageKind kind) {
    switch (kind) {
    case STAGE_SOURCE: return "source";
    case STAGE_KEYED: return "keyed";
    case STAGE_MERGE: return "merge";
    case STAGE_SINK: return "sink";
    }
    UNREACHABLE();
}

static const char *describe_exchange(Compiler *c, const Exchange *exchange) {
    const char *keys = plan_describe_columns(c, exchange->keys, exchange->producer->columns);
    bool is_keyed = exchange->keys.count > 0;
    return FORMAT(c, "pipeline %d%s%s%s%s%s", exchange->to->index + 1, is_keyed ? ", by " : "",
                  is_keyed ? keys : "",
                  exchange->to->spread == RT_SPREAD_IF_RESCALED ? " if its parallelism differs"
                                                                : "",
                  exchange->combines ? ", combined" : "",
                  exchange->carries_watermarks ? ", with watermarks" : "");
}

// An outlet leads to an operator later in the stage than the one at `position`, or out of it.
static const char *describe_outlet(Compiler *c, const Stage *stage, int position,
                                   const Outlet *outlet) {
    if (outlet->exchange) {
        return describe_exchange(c, outlet->exchange);
    }
    while (stage->operators.items[position]->plan != outlet->consumer) {
        position++;
    }
    return FORMAT(c, "operator %d", position + 1);
}

static bool feeds_only_the_next(const Stage *stage, int position) {
    const FusedOperator *fused = stage->operators.items[position];
    return fused->outlets.count == 1 && !fused->outlets.items[0].exchange &&
           fused->outlets.items[0].consumer == stage->operators.items[position + 1]->plan;
}

static void add_operator(Compiler *c, NameList *lines, const Stage *stage, int position) {
    const FusedOperator *fused = stage->operators.items[position];
    LIST_PUSH(c->arena, lines,
              FORMAT(c, "  %d. %s  changes=%s", position + 1, plan_describe(c, fused->plan),
                     plan_describe_changes(c, fused->plan->changes)));
    const char *state = plan_describe_state(c, fused->plan);
    if (state) {
        LIST_PUSH(c->arena, lines, FORMAT(c, "     state: %s", state));
    }
    if (feeds_only_the_next(stage, position)) {
        return;
    }
    LIST_EACH (outlet, fused->outlets) {
        LIST_PUSH(c->arena, lines,
                  FORMAT(c, "     -> %s", describe_outlet(c, stage, position, outlet)));
    }
}

const char *explain_write(Compiler *c, const Plan *sink) {
    return FORMAT(c, "Write(%s)", sink->sink.table ? sink->sink.table->name : "standard output");
}

static const char *describe_dataflow(Compiler *c, const Dataflow *dataflow) {
    NameList lines = {0};
    LIST_EACH (item, dataflow->stages) {
        const Stage *stage = *item;
        LIST_PUSH(c->arena, &lines,
                  FORMAT(c, "Pipeline %d (%s)", stage->index + 1, stage_role(stage->kind)));
        if (stage->kind == STAGE_SINK) {
            LIST_PUSH(c->arena, &lines, FORMAT(c, "  %s", explain_write(c, stage->head)));
        }
        for (int i = 0; i < stage->operators.count; i++) {
            add_operator(c, &lines, stage, i);
        }
    }
    return spelling_joined(c, lines, "\n");
}

const char *explain_plans(Compiler *c, PlanList bound, PlanList optimized,
                          const Dataflow *dataflow) {
    return FORMAT(c, "== Logical plan ==\n%s\n== Optimized plan ==\n%s\n== Physical plan ==\n%s\n",
                  plan_describe_trees(c, bound), plan_describe_trees(c, optimized),
                  describe_dataflow(c, dataflow));
}
