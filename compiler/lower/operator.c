#include "compiler/lower/operator.h"

#include "compiler/lower/aggregates/partial.h"

Handler operator_on_row(StageLowering *stage, int port) {
    Handler h = {stage_function(stage, "row", IR_I32, (IrType[]){IR_PTR, IR_PTR}, 2), stage};
    SlotLayout layout = exchange_slot_layout(h.l.c, stage->stage->inputs.items[port]);
    h.key = ir_parameter(h.l.ir, 1);
    h.slot = ir_parameter(h.l.ir, 2);
    h.row = slot_load(&h.l, &layout, h.slot);
    stage->rows[port] = h.l.ir;
    if (stage->stage->inputs.items[port]->combines) {
        IrValue others = ir_subtract(h.l.ir, partial_weight(&h), ir_i64(1));
        state_word_add(&h.l, h.l.context, offsetof(RtContext, combined_count), others);
    }
    return h;
}

Handler operator_on_timer(StageLowering *stage, RtClock clock) {
    Handler h = {stage_function(stage, "timer", IR_I32, (IrType[]){IR_PTR, IR_I64}, 2), stage};
    h.key = ir_parameter(h.l.ir, 1);
    h.time_ms = ir_parameter(h.l.ir, 2);
    stage->timer = h.l.ir;
    stage->clock = clock;
    return h;
}

void operator_return(const Handler *h, IrValue fate) {
    _Static_assert(RT_DROP_KEY == 1, "a truth value is an RtKeyFate");
    ir_return(h->l.ir, fate);
}

void operator_return_if(const Handler *h, IrValue truth, IrValue fate) {
    IR_IF (h->l.ir, truth) {
        operator_return(h, fate);
    }
}

void operator_keep_key(const Handler *h) {
    operator_return(h, ir_i32(RT_KEEP_KEY));
}

void operator_drop_key(const Handler *h) {
    operator_return(h, ir_i32(RT_DROP_KEY));
}

void operator_emit(const Handler *h, IrValue kind, ValueList values) {
    IrValue slot = ir_stack(h->l.ir, (size_t)h->stage->emitted.size);
    slot_store(&h->l, &h->stage->emitted, slot, &(Row){kind, values});
    ir_call_function(h->l.ir, h->stage->emit, IR_ARGUMENTS(h->l.context, slot));
}

bool operator_emits(const Handler *h, RtRowKind kind) {
    return (h->stage->stage->head->changes & (1U << kind)) != 0;
}

ValueList operator_key_values(const Handler *h) {
    Compiler *c = h->l.c;
    const Exchange *first = h->stage->stage->inputs.items[0];
    TypeList types = types_select(c, first->producer->columns, first->keys);
    LIST_EACH (input, h->stage->stage->inputs) { // A NULL may have come from any of them.
        for (int i = 0; i < types.count; i++) {
            if ((*input)->producer->columns.items[(*input)->keys.items[i]].type->is_nullable) {
                types.items[i] = type_with_nullable(c, types.items[i], true);
            }
        }
    }
    return record_unpack(&h->l, item_key(&h->l, h->stage->layout, h->key).data, types);
}

IrValue operator_watermark(const Handler *h) {
    return ir_load(h->l.ir, IR_I64, h->l.context, offsetof(RtContext, watermark_ms));
}

IrValue operator_now(const Handler *h) {
    return ir_load(h->l.ir, IR_I64, h->l.context, offsetof(RtContext, std.now_ms));
}

IrValue operator_is_retraction(const Handler *h) {
    return row_is_retraction(h->l.ir, &h->row);
}

IrValue operator_input_has_ended(const Handler *h, int port) {
    Ir *ir = h->l.ir;
    IrValue ended = ir_load(ir, IR_I32, h->l.context, offsetof(RtContext, ended_inputs));
    return ir_is_not_zero(ir, ir_and(ir, ended, ir_i32((int32_t)(1U << port))));
}

void operator_wake_at(const Handler *h, IrValue time_ms) {
    IR_CALL(h->l.ir, rt_state_wake_at, h->l.context, h->key, time_ms);
}

void operator_wake_after_mini_batch(const Handler *h, int64_t latency_ms) {
    Ir *ir = h->l.ir;
    IrValue now_ms = operator_now(h);
    IrValue start_ms = ir_subtract(ir, now_ms, ir_remainder(ir, now_ms, ir_i64(latency_ms)));
    operator_wake_at(h, ir_add(ir, start_ms, ir_i64(latency_ms)));
}

void operator_outlive_mini_batch(StageLowering *stage, int64_t latency_ms) {
    if (stage->time_to_live_ms > 0 && stage->time_to_live_ms < INT64_MAX - latency_ms) {
        stage->time_to_live_ms += latency_ms;
    }
}

void operator_count_late_row(const Handler *h) {
    IrValue count = h->stage->stage->inputs.items[0]->combines ? partial_weight(h) : ir_i64(1);
    IR_CALL(h->l.ir, rt_count_late_rows, h->l.context, count);
}
