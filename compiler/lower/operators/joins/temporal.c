// The temporal join. A left row waits until the watermark reaches its time, when the versions up to
// that time are known. The timer steps through the times of rows and versions alike, and drops each
// version that it steps past, so the version in force is always the key's first.
//
// A late row is not dropped: at the next watermark it meets that version, if it is not the older.
#include "compiler/lower/operators/joins/rows.h"

typedef struct TemporalJoin {
    const Plan *plan;
    Collection waiting;
    size_t kind; // Of a waiting row; 0 if the left input only inserts.
    Collection versions;
    size_t is_deletion;
} TemporalJoin;

// A row without a time or a key has no version, and is no version.
static IrValue is_unmatchable(const Handler *h, const TemporalJoin *join, int side) {
    SqlValue time = h->row.values.items[join_time_column(join->plan, side)];
    return ir_or(h->l.ir, time.is_null, join_has_null_key(&h->l, join->plan, side, h->row.values));
}

static void lower_left_row(StageLowering *stage, const TemporalJoin *join) {
    Handler h = operator_on_row(stage, SIDE_LEFT);
    const Lowering *l = &h.l;
    SqlValue time = h.row.values.items[join_time_column(join->plan, SIDE_LEFT)];
    bool is_outer = join->plan->join.kind == JOIN_LEFT;
    IR_IF (l->ir, is_outer ? time.is_null : is_unmatchable(&h, join, SIDE_LEFT)) {
        if (is_outer) {
            join_emit_alone(&h, join->plan, SIDE_LEFT, h.row.kind, h.row.values);
        }
        join_return(&h, join->waiting, join->versions);
    }
    IrValue item = sorted_insert(l, h.key, join->waiting, number_key(l, time.first),
                                 join_payload(&h, join->plan, SIDE_LEFT));
    if (join->kind) {
        ir_store(l->ir, item, join->kind, h.row.kind);
    }
    operator_wake_at(&h, time.first);
    operator_keep_key(&h);
}

// ---- Versions

static IrValue version_time(const Lowering *l, const TemporalJoin *join, IrValue version) {
    return item_number(l, join->versions.items, version);
}

// A version is of no use from the time of the next one. A deletion is one too, and stays, so that
// an older version that comes late does not bring the key back.
static IrValue end_of_version(const Lowering *l, const TemporalJoin *join, IrValue version) {
    IrValue next = item_next(l, version);
    IrLocal end_ms = ir_local(l->ir, ir_i64(RT_TIME_MAX));
    IR_IF (l->ir, ir_is_not_zero(l->ir, next)) {
        ir_set(l->ir, end_ms, version_time(l, join, next));
    }
    return ir_get(l->ir, end_ms);
}

static void wake_at_end(const Handler *h, IrValue end_ms) {
    IR_IF (h->l.ir, ir_less(h->l.ir, end_ms, ir_i64(RT_TIME_MAX))) {
        operator_wake_at(h, end_ms);
    }
}

// A -U carries the time of the version that it ends, which stays valid until that of the +U.
static void lower_version(StageLowering *stage, const TemporalJoin *join) {
    Handler h = operator_on_row(stage, SIDE_RIGHT);
    const Lowering *l = &h.l;
    IrValue is_before = ir_equal(l->ir, h.row.kind, ir_i32(RT_UPDATE_BEFORE));
    IR_IF (l->ir, ir_or(l->ir, is_before, is_unmatchable(&h, join, SIDE_RIGHT))) {
        join_return(&h, join->waiting, join->versions);
    }
    IrValue time_ms = h.row.values.items[join_time_column(join->plan, SIDE_RIGHT)].first;
    IrValue version = sorted_insert(l, h.key, join->versions, number_key(l, time_ms),
                                    join_payload(&h, join->plan, SIDE_RIGHT));
    ir_store(l->ir, version, join->is_deletion, operator_is_retraction(&h));
    IrValue previous = item_previous(l, version);
    IR_IF (l->ir, ir_is_not_zero(l->ir, previous)) {
        IR_IF (l->ir, ir_equal(l->ir, version_time(l, join, previous), time_ms)) {
            collection_remove(l, h.key, join->versions, previous);
        }
    }
    wake_at_end(&h, end_of_version(l, join, collection_first(l, h.key, join->versions)));
    operator_keep_key(&h);
}

// Returns the version in force at the timer's time, or null.
static IrValue advance_versions(const Handler *h, const TemporalJoin *join) {
    const Lowering *l = &h->l;
    IrLocal current = ir_local(l->ir, ir_zero(IR_PTR));
    ItemLoop loop = begin_item_loop(l, collection_first(l, h->key, join->versions));
    IrValue end_ms = end_of_version(l, join, loop.item);
    IR_IF (l->ir, ir_greater(l->ir, end_ms, h->time_ms)) {
        wake_at_end(h, end_ms);
        IrValue has_begun = ir_less_equal(l->ir, version_time(l, join, loop.item), h->time_ms);
        IrValue is_row = ir_is_zero(l->ir, ir_load(l->ir, IR_I32, loop.item, join->is_deletion));
        IrValue is_in_force = ir_and(l->ir, has_begun, is_row);
        ir_set(l->ir, current, ir_select(l->ir, is_in_force, loop.item, ir_zero(IR_PTR)));
        ir_break(l->ir, loop.label);
    }
    collection_remove(l, h->key, join->versions, loop.item);
    ir_end(l->ir);
    return ir_get(l->ir, current);
}

// ---- Joining

static void emit_row(const Handler *h, const TemporalJoin *join, IrValue item, IrValue version) {
    const Lowering *l = &h->l;
    IrValue kind = join->kind ? ir_load(l->ir, IR_I32, item, join->kind) : ir_i32(RT_INSERT);
    ValueList row = join_stored_row(h, join->plan, SIDE_LEFT, join->waiting, item);
    IrLabel done = ir_begin_block(l->ir);
    IR_IF (l->ir, ir_is_not_zero(l->ir, version)) {
        ValueList pair = values_join(
            l->c, row, join_stored_row(h, join->plan, SIDE_RIGHT, join->versions, version));
        IR_IF (l->ir, join_condition_holds(l, join->plan, pair)) {
            operator_emit(h, kind, pair);
            ir_break(l->ir, done);
        }
    }
    if (join->plan->join.kind == JOIN_LEFT) {
        join_emit_alone(h, join->plan, SIDE_LEFT, kind, row);
    }
    ir_end(l->ir);
}

static void lower_timer(StageLowering *stage, const TemporalJoin *join) {
    Handler h = operator_on_timer(stage, RT_CLOCK_EVENT);
    const Lowering *l = &h.l;
    IrValue version = advance_versions(&h, join);
    ItemLoop loop = begin_item_loop(l, collection_first(l, h.key, join->waiting));
    IrValue time_ms = item_number(l, join->waiting.items, loop.item);
    IR_IF (l->ir, ir_greater(l->ir, time_ms, h.time_ms)) {
        operator_wake_at(&h, time_ms);
        ir_break(l->ir, loop.label);
    }
    emit_row(&h, join, loop.item, version);
    collection_remove(l, h.key, join->waiting, loop.item);
    ir_end(l->ir);
    join_return(&h, join->waiting, join->versions);
}

void lower_temporal_join(StageLowering *stage, const Plan *plan) {
    TemporalJoin join = {plan, layout_add_collection(stage->layout, RT_PART_SORTED)};
    if (plan_input(plan)->changes != CHANGES_INSERT) {
        join.kind = layout_add_word(join.waiting.items);
    }
    join.versions = layout_add_collection(stage->layout, RT_PART_SORTED);
    join.is_deletion = layout_add_word(join.versions.items);
    stage->time_to_live_ms = stage->open.c->settings->state_ttl_ms;
    lower_left_row(stage, &join);
    lower_version(stage, &join);
    lower_timer(stage, &join);
}
