// The blackhole sink, which drops its rows once the job has computed them in full.
#include "compiler/lower/connectors/connector.h"
#include "compiler/lower/state.h"

static bool bind_sink(Compiler *c, Span use, const Table *table, SinkBinding *binding) {
    (void)c, (void)use, (void)table;
    binding->accepted = CHANGES_UPSERT;
    return true;
}

static void lower_row(Pipeline *p, const Plan *sink, const Row *row) {
    (void)sink;
    ir_keep(p->l.ir, row->kind);
    LIST_EACH (value, row->values) {
        ir_keep(p->l.ir, value->is_null);
        ir_keep(p->l.ir, value->first);
        if (value->second.type != IR_VOID) {
            ir_keep(p->l.ir, value->second);
        }
    }
    state_word_add(&p->l, p->l.context, offsetof(RtContext, discarded_count), ir_i64(1));
}

const Connector connector_blackhole = {
    .name = "blackhole",
    .options = (const ConnectorOption[]){{0}},
    .sink = {.bind = bind_sink, .lower = lower_row},
};
