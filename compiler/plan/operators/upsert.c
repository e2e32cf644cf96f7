#include "compiler/plan/operators/upsert.h"

#include "compiler/plan/describe.h"

static Plan *new_upsert(Compiler *c, PlanKind kind, Span span, Plan *input, IntList keys) {
    Plan *plan = plan_new(c, kind, span, input);
    plan->upsert.keys = keys;
    plan_add_columns(c, plan, input->columns);
    return plan;
}

Plan *plan_normalize(Compiler *c, Span span, Plan *input, IntList keys) {
    return new_upsert(c, PLAN_NORMALIZE, span, input, keys);
}

Plan *plan_materialize(Compiler *c, Span span, Plan *input, IntList keys) {
    return new_upsert(c, PLAN_MATERIALIZE, span, input, keys);
}

const char *upsert_describe(Compiler *c, const Plan *plan) {
    const char *name = plan->kind == PLAN_NORMALIZE ? "Normalize" : "Materialize";
    const char *keys = plan_describe_columns(c, plan->upsert.keys, plan->columns);
    if (!plan->upsert.predicate) {
        return FORMAT(c, "%s(keys=%s)", name, keys);
    }
    return FORMAT(c, "%s(keys=%s, filter=[%s])", name, keys,
                  expr_describe(c, plan->upsert.predicate, plan->columns));
}

static IntList stored_positions(Compiler *c, const Table *table, IntList columns) {
    IntList positions = {0};
    LIST_EACH (column, columns) {
        int position = 0;
        for (int earlier = 0; earlier < *column; earlier++) {
            position += column_is_stored(&table->columns.items[earlier]);
        }
        LIST_PUSH(c->arena, &positions, position);
    }
    return positions;
}

IntList sink_primary_key(Compiler *c, const Plan *sink) {
    const Table *table = sink->sink.table;
    return table ? stored_positions(c, table, table->primary_key) : (IntList){0};
}

IntList sink_message_key(Compiler *c, const Plan *sink) {
    return stored_positions(c, sink->sink.table, sink->sink.binding->key_columns);
}

// The size of the largest upsert key within the sink's primary key, or -1.
static int largest_held_key(Compiler *c, const Plan *sink) {
    IntList primary_key = sink_primary_key(c, sink);
    int largest = -1;
    LIST_EACH (key, plan_input(sink)->upsert_keys) {
        if (key->count > largest && positions_contain_all(primary_key, *key)) {
            largest = key->count;
        }
    }
    return largest;
}

bool sink_key_holds_upsert_key(Compiler *c, const Plan *sink) {
    return largest_held_key(c, sink) >= 0;
}

bool sink_key_is_upsert_key(Compiler *c, const Plan *sink) {
    return largest_held_key(c, sink) == sink_primary_key(c, sink).count;
}
