// Gives a sink of upserts one row for each of its keys. It needs the inferred changelog.
//     Sink(x)  =>  Sink(Materialize(x))  where it takes upserts, and two rows could share a key
#include "compiler/optimizer/rules.h"

static bool needs_materializing(Compiler *c, const Plan *sink) {
    UpsertMaterialize choice = c->settings->upsert_materialize;
    const SinkBinding *binding = sink->sink.binding;
    bool takes_retractions = (binding->accepted & CHANGES_UPDATE_BEFORE) && !binding->mirrors_input;
    if (takes_retractions || plan_input(sink)->changes == CHANGES_INSERT ||
        sink_primary_key(c, sink).count == 0) {
        return false;
    }
    bool is_needed = !sink_key_holds_upsert_key(c, sink);
    if (is_needed && choice == MATERIALIZE_NONE && c->is_distributed) {
        diag_warning(c, sink->span,
                     "on a cluster, the changes of one key of table '%s' can arrive out of order, "
                     "and with 'table.exec.sink.upsert-materialize' = 'NONE' a row may be lost",
                     sink->sink.table->name);
    }
    return choice == MATERIALIZE_FORCE || (choice == MATERIALIZE_AUTO && is_needed);
}

static Plan *materialize(PlanRewriter *rewriter, Plan *plan) {
    Compiler *c = rewriter->c;
    if (plan->kind == PLAN_SINK && needs_materializing(c, plan)) {
        plan->inputs.items[0] =
            plan_materialize(c, plan->span, plan_input(plan), sink_primary_key(c, plan));
    }
    return plan;
}

PlanList materialize_sinks(Compiler *c, const PlanGraph *graph) {
    return plan_rewrite(c, graph, materialize, NULL);
}
