// Generates the stateless operators of a pipeline, and its ends.
#include "compiler/lower/pipeline.h"

#include "compiler/lower/aggregates/partial.h"
#include "compiler/lower/expr.h"
#include "compiler/lower/stage.h"
#include "runtime/formats/rises.h"

// Values in a keyed stage may borrow from state, which can change before the batch is done.
static bool may_borrow_state(const Pipeline *p) {
    return p->stage->stage->kind == STAGE_KEYED && !p->stage->emits_lasting_values;
}

static void send_row(Pipeline *p, const Exchange *exchange, const Row *row) {
    SlotLayout layout = exchange_slot_layout(p->l.c, exchange);
    Row sent = {row->kind, may_borrow_state(p) ? values_copy(&p->l, row->values) : row->values};
    slot_send(&p->l, &layout, exchange->output, &sent);
}

void pipeline_push(Pipeline *p, const Plan *producer, const Row *row) {
    LIST_EACH (outlet, stage_find_operator(p->stage->stage, producer)->outlets) {
        if (outlet->exchange && outlet->exchange->combines) {
            partial_send(&p->l, outlet->exchange, row);
        } else if (outlet->exchange) {
            send_row(p, outlet->exchange, row);
        } else {
            pipeline_consume(p, outlet->consumer, row);
        }
    }
}

// On a cluster, a record's hash may choose the subtask that writes it.
static void lower_hashed_sink(const Pipeline *p, const Plan *sink, const Row *row) {
    Pipeline hashed = *p;
    LIST_EACH (outlet, stage_find_operator(p->stage->stage, sink)->outlets) {
        IntList keys = outlet->exchange->keys;
        if (keys.count > 0) {
            Bytes key = record_pack_briefly(&p->l, values_select(p->l.c, row->values, keys));
            hashed.record_hash = IR_CALL(p->l.ir, rt_hash, key.data, key.length);
        }
    }
    lower_sink(&hashed, sink, row);
}

// A sink of upserts takes no -U.
static void lower_sink_input(Pipeline *p, const Plan *sink, const Row *row) {
    Ir *ir = p->l.ir;
    bool hides_before = plan_input(sink)->changes & ~sink->changes & CHANGES_UPDATE_BEFORE;
    IrValue is_hidden =
        hides_before ? ir_equal(ir, row->kind, ir_i32(RT_UPDATE_BEFORE)) : ir_i32(0);
    if (sink->sink.deletes_before) {
        IrValue kind = ir_select(ir, is_hidden, ir_i32(RT_DELETE), row->kind);
        lower_hashed_sink(p, sink, &(Row){kind, row->values});
        return;
    }
    IR_IF (ir, ir_not(ir, is_hidden)) {
        lower_hashed_sink(p, sink, row);
    }
}

static const SharedCalls *shared_calls_of(Pipeline *p, const Plan *plan, const Row *row) {
    return plan->shared_calls.count > 0 ? shared_calls_begin(&p->l, plan->shared_calls, row)
                                        : p->shared;
}

static void lower_filter(Pipeline *p, const Plan *filter, const Row *row) {
    Pipeline passed = *p;
    passed.shared = shared_calls_of(p, filter, row);
    ExprList predicate = EXPR_LIST(p->l.c, filter->predicate);
    SqlValue truth = lower_exprs_sharing(&p->l, predicate, row, passed.shared).items[0];
    IR_IF (p->l.ir, value_is_true(&p->l, truth)) {
        pipeline_push(&passed, filter, row);
    }
}

static void lower_project(Pipeline *p, const Plan *project, const Row *row) {
    const SharedCalls *shared = shared_calls_of(p, project, row);
    ValueList values = lower_exprs_sharing(&p->l, project->projections, row, shared);
    pipeline_push(p, project, &(Row){row->kind, values});
}

// A loop over the sets, so that what follows is generated once.
static void lower_expand(Pipeline *p, const Plan *plan, const Row *row) {
    Compiler *c = p->l.c;
    Ir *ir = p->l.ir;
    const PlanExpand *expand = &plan->expand;
    IrValue ids = ir_data(ir, expand->set_ids.items, sizeof(int64_t) * expand->set_ids.count);
    IR_FOR (ir, index, ir_i32(expand->set_ids.count)) {
        IrValue id = ir_load(ir, IR_I64, ir_item(ir, ids, index, sizeof(int64_t)), 0);
        ValueList values = values_of(c, row->values.items, row->values.count);
        for (int i = 0; i < expand->keys.count; i++) {
            SqlValue key = row->values.items[expand->keys.items[i]];
            IrValue bit = ir_and(ir, id, ir_i64(plan_expand_bit(expand, i)));
            key.type = plan->columns.items[values.count].type;
            key.is_null = ir_or(ir, key.is_null, ir_is_not_zero(ir, bit));
            LIST_PUSH(c->arena, &values, key);
        }
        LIST_PUSH(c->arena, &values, value_of(type_not_null(c, SQL_BIGINT), id));
        pipeline_push(p, plan, &(Row){row->kind, values});
    }
}

static void send_watermark(Pipeline *p, const Plan *producer, IrValue watermark_ms) {
    LIST_EACH (outlet, stage_find_operator(p->stage->stage, producer)->outlets) {
        if (!outlet->exchange) {
            send_watermark(p, outlet->consumer, watermark_ms);
        } else if (outlet->exchange->carries_watermarks) {
            IR_CALL(p->l.ir, rt_batch_add_watermark, p->l.context, ir_i32(outlet->exchange->output),
                    watermark_ms);
        }
    }
}

// Among upserts a -D may have nothing but its key, until normalizing gives it the rest.
static IrValue deletes_by_key(Ir *ir, const Plan *plan, const Row *row) {
    bool has_upserts =
        (plan->changes & CHANGES_UPDATE_AFTER) && !(plan->changes & CHANGES_UPDATE_BEFORE);
    return has_upserts ? ir_equal(ir, row->kind, ir_i32(RT_DELETE)) : ir_i32(0);
}

static void note_rise(const Lowering *l, IrValue time_ms, IrValue from_ms, IrValue to_ms) {
    IrValue largest_ms = ir_load(l->ir, IR_I64, l->context, offsetof(RtContext, largest_rise_ms));
    IR_IF (l->ir, ir_less_unsigned(l->ir, largest_ms, ir_subtract(l->ir, to_ms, from_ms))) {
        IR_CALL(l->ir, rt_note_rise, l->context, time_ms, to_ms);
    }
}

// Only a watermark above the chunk's running maximum is sent; the consumer adds the earlier chunks.
// `time` is that of the row that raises it, or NULL if no row does.
static void raise_watermark(Pipeline *p, const Plan *producer, SqlValue watermark,
                            const SqlValue *time) {
    const Lowering *l = &p->l;
    IrValue highest = ir_load(l->ir, IR_I64, l->context, offsetof(RtContext, watermark_ms));
    IrValue is_higher = ir_greater(l->ir, watermark.first, highest);
    IR_IF (l->ir, ir_select(l->ir, watermark.is_null, ir_i32(0), is_higher)) {
        if (time) {
            note_rise(l, time->first, highest, watermark.first);
        }
        ir_store(l->ir, l->context, offsetof(RtContext, watermark_ms), watermark.first);
        send_watermark(p, producer, watermark.first);
    }
}

void pipeline_raise_watermark(Pipeline *p, const Plan *producer, SqlValue watermark) {
    raise_watermark(p, producer, watermark, NULL);
}

static void lower_watermark(Pipeline *p, const Plan *plan, const Row *row) {
    const Lowering *l = &p->l;
    IrLabel done = ir_begin_block(l->ir);
    IR_IF (l->ir, row->values.items[plan->watermark.time_column].is_null) {
        const char *reason =
            std_arena_format(l->c->arena,
                             "the rowtime column '%s' is NULL; give it a value, for example with "
                             "COALESCE in a computed column",
                             plan->columns.items[plan->watermark.time_column].name);
        IR_IF (l->ir, ir_not(l->ir, deletes_by_key(l->ir, plan, row))) {
            IR_CALL(l->ir, rt_refuse_row, l->context, ir_string(l->ir, reason));
            ir_break(l->ir, done);
        }
    }
    SqlValue watermark = lower_expr(l, plan->watermark.value, row);
    pipeline_push(p, plan, row);
    raise_watermark(p, plan, watermark, &row->values.items[plan->watermark.time_column]);
    ir_end(l->ir);
}

void pipeline_consume(Pipeline *p, const Plan *consumer, const Row *row) {
    switch (consumer->kind) {
    case PLAN_FILTER: lower_filter(p, consumer, row); return;
    case PLAN_PROJECT: lower_project(p, consumer, row); return;
    case PLAN_UNNEST: lower_unnest(p, consumer, row); return;
    case PLAN_LOOKUP: lower_lookup(p, consumer, row); return;
    case PLAN_WINDOW: lower_window(p, consumer, row); return;
    case PLAN_EXPAND: lower_expand(p, consumer, row); return;
    case PLAN_WATERMARK: lower_watermark(p, consumer, row); return;
    case PLAN_SINK: lower_sink_input(p, consumer, row); return;
    case PLAN_SCAN:
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE:
    case PLAN_VALUES:
    case PLAN_UNION:
    case PLAN_JOIN:
    case PLAN_AGGREGATE:
    case PLAN_WINDOW_AGGREGATE:
    case PLAN_RANK:
    case PLAN_MATCH:
    case PLAN_OVER: break; // These start a stage.
    }
    UNREACHABLE();
}

void pipeline_next_source_row(Pipeline *p) {
    Ir *ir = p->l.ir;
    IrValue origin = ir_load(ir, IR_I32, p->l.context, offsetof(RtContext, origin));
    ir_store(ir, p->l.context, offsetof(RtContext, origin), ir_add(ir, origin, ir_i32(1)));
}

static Bytes lasting_bytes(Pipeline *p, Bytes bytes) {
    if (may_borrow_state(p) && !ir_is_constant(bytes.length)) {
        bytes.data = IR_CALL(p->l.ir, std_copy, p->l.context, bytes.data, bytes.length);
    }
    return bytes;
}

void pipeline_write_record(Pipeline *p, const Plan *sink, IrValue kind, Bytes payload,
                           Bytes route) {
    Ir *ir = p->l.ir;
    const Exchange *exchange =
        stage_find_operator(p->stage->stage, sink)->outlets.items[0].exchange;
    payload = lasting_bytes(p, payload);
    route = lasting_bytes(p, route);
    IrValue record = IR_CALL(ir, rt_batch_add, p->l.context, ir_i32(exchange->output),
                             ir_i32(sizeof(RtRecord)), kind);
    if (exchange->keys.count > 0) {
        ir_store(ir, record, offsetof(RtSlot, hash), p->record_hash);
    }
    bytes_store(ir, record, offsetof(RtRecord, payload), payload);
    bytes_store(ir, record, offsetof(RtRecord, route), route);
}
