// A Top-N on a stream, which tells each change at once.
//
// A key holds its top rows in order. If they can leave, it also holds the rest, the best of which
// then moves up (runtime/state/ranking.h). Every change is a row that enters, leaves or moves up,
// and costs a search and a step for each row whose place it changes.
#include "compiler/lower/operators/ranking/ranking.h"
#include "compiler/lower/sort_key.h"
#include "compiler/plan/analysis/monotonicity.h"

typedef struct State {
    Collection top;
    Collection rest;
    bool has_rest;
    size_t serial; // A word, where keys end in a serial number.
    bool has_serial;
    Collection by_row_key; // For upserts. Each item's blob is the sort key of its row.
    size_t sort_key;
    bool updates_places;
    bool pairs_updates;
    Ir *show; // void show(context, key, item, kind, place)
} State;

// A key as the row handler sees it.
typedef struct Top {
    const Ranking *r;
    const State *state;
    Handler h;
    const Lowering *l;
    Ir *ir;
    IrValue last;
    IrValue ranking; // The RtRanking, if there is a rest.
} Top;

// MIN starts as NULL in a group without values, and its first value then moves it down an order
// that has NULLS FIRST.
static bool may_move_down(const Ranking *r) {
    LIST_EACH (key, r->rank->order) {
        if (key->nulls_first && plan_input(r->plan)->columns.items[key->column].type->is_nullable &&
            !plan_updates_keep(r->stage->open.c, plan_input(r->plan), key->column)) {
            return true;
        }
    }
    return false;
}

static State declare_state(const Ranking *r) {
    Layout *layout = r->stage->layout;
    bool takes_upserts = r->strategy == RANK_UPSERTS;
    State state = {.top = layout_add_collection(layout, RT_PART_SORTED),
                   .has_rest = takes_upserts ? may_move_down(r) : r->strategy == RANK_RETRACTIONS,
                   .has_serial = r->strategy != RANK_INSERTS || r->rank->prefers_later,
                   .updates_places = rank_updates_places(r->stage->open.c, r->plan)};
    state.pairs_updates = rank_pairs_updates(r->stage->open.c, r->plan);
    state.updates_places |= state.pairs_updates && r->rank->last == 1;
    if (state.has_rest) {
        state.rest = layout_add_collection(layout, RT_PART_SORTED);
        layout_add_collection(layout, RT_PART_SORTED); // The ties.
    }
    if (takes_upserts) {
        state.by_row_key = layout_add_collection(layout, RT_PART_MAP);
        state.sort_key = layout_add_blob(state.by_row_key.items);
    }
    state.serial = state.has_serial ? layout_add_word(layout) : 0;
    return state;
}

// ---- Emitting

static Ir *lower_show_function(const Ranking *r, Collection top) {
    IrType parameters[] = {IR_PTR, IR_PTR, IR_I32, IR_I64};
    Handler h = {stage_function(r->stage, "show", IR_VOID, parameters, STD_COUNT(parameters)),
                 r->stage};
    h.key = ir_parameter(h.l.ir, 1);
    ValueList row = ranking_row_in(r, &h, top, ir_parameter(h.l.ir, 2));
    ranking_emit(r, &h, ir_parameter(h.l.ir, 3), row, ir_parameter(h.l.ir, 4));
    return h.l.ir;
}

// Emits the item's row, if anyone reads that kind of row and the place is not before the first.
static void show(const Top *t, RtRowKind kind, IrValue item, IrValue place) {
    if (kind == RT_UPDATE_BEFORE && !operator_emits(&t->h, kind)) {
        return;
    }
    int64_t first = t->r->rank->first;
    IR_IF (t->ir, first > 1 ? ir_greater_equal(t->ir, place, ir_i64(first)) : ir_i32(1)) {
        ir_call_function(t->ir, t->state->show,
                         IR_ARGUMENTS(t->l->context, t->h.key, item, ir_i32((int32_t)kind), place));
    }
}

static void show_unplaced(const Top *t, RtRowKind kind, IrValue item) {
    show(t, kind, item, ir_i64(0));
}

static IrValue place_of(const Top *t, IrValue item) {
    return IR_CALL(t->ir, rt_ranking_place, ir_at(t->ir, t->h.key, t->state->top.offset), item);
}

// Each row after `item` moves down one place if that has entered, or up one if it is leaving.
static void show_shift(const Top *t, IrValue item, bool is_entering) {
    Ir *ir = t->ir;
    IrLocal place = ir_local(ir, place_of(t, item));
    ItemLoop loop = begin_item_loop(t->l, item);
    IrValue next = item_next(t->l, loop.item);
    IrValue here = ir_get(ir, place);
    IR_IF (ir, ir_is_zero(ir, next)) {
        IR_IF (ir, ir_less_equal(ir, here, t->last)) {
            show(t, is_entering ? RT_INSERT : RT_DELETE, loop.item, here);
        }
        ir_break(ir, loop.label);
    }
    show(t, RT_UPDATE_BEFORE, is_entering ? next : loop.item, here);
    show(t, RT_UPDATE_AFTER, is_entering ? loop.item : next, here);
    ir_set(ir, place, ir_add(ir, here, ir_i64(1)));
    ir_end(ir);
}

// `item` replaces `old`, further down, and the rows between them move down one place. The old row
// is retracted before the new one appears.
static void show_climb(const Top *t, IrValue item, IrValue old) {
    Ir *ir = t->ir;
    IrLocal place = ir_local(ir, place_of(t, item));
    ItemLoop loop = begin_item_loop(t->l, item);
    IrValue next = item_next(t->l, loop.item);
    IrValue here = ir_get(ir, place);
    IR_IF (ir, ir_not_equal(ir, next, old)) {
        show(t, RT_UPDATE_BEFORE, next, here);
    }
    IR_IF (ir, ir_equal(ir, loop.item, item)) {
        show(t, RT_UPDATE_BEFORE, old, ir_subtract(ir, place_of(t, old), ir_i64(1)));
    }
    show(t, RT_UPDATE_AFTER, loop.item, here);
    ir_break_if(ir, loop.label, ir_equal(ir, next, old));
    ir_set(ir, place, ir_add(ir, here, ir_i64(1)));
    ir_end(ir);
}

// ---- Entering and leaving

static Bytes row_key_of(const Top *t, ValueList row) {
    return record_pack_briefly(t->l, values_select(t->l->c, row, *rank_row_key(t->r->plan)));
}

static Bytes new_key(const Top *t) {
    return t->state->has_serial ? ranking_serial_key(t->r, &t->h, t->state->serial)
                                : sort_key_pack(t->l, t->r->rank->order, t->h.row.values);
}

// Stores the handler's row where a later change of it will be found.
static IrValue store(const Top *t, Collection rows, Bytes key) {
    const Lowering *l = t->l;
    ValueList row = t->h.row.values;
    IrValue item = sorted_insert(l, t->h.key, rows, key, ranking_stored_values(t->r, row));
    if (t->r->strategy == RANK_RETRACTIONS) {
        IR_CALL(t->ir, rt_ranking_index, l->context, t->ranking, item,
                ir_i32(!t->r->rank->prefers_later));
    } else if (t->r->strategy == RANK_UPSERTS) {
        IrValue entry = collection_upsert(l, t->h.key, t->state->by_row_key, row_key_of(t, row));
        IR_CALL(t->ir, rt_blob_set, l->context, ir_at(t->ir, entry, t->state->sort_key), key.data,
                key.length);
    }
    return item;
}

static void discard(const Top *t, IrValue item) {
    if (t->state->has_rest) {
        IR_CALL(t->ir, rt_ranking_remove, t->l->context, t->ranking, item);
    } else {
        collection_remove(t->l, t->h.key, t->state->top, item);
    }
}

static void evict(const Top *t, IrValue item) {
    const State *state = t->state;
    if (state->has_rest) {
        IR_CALL(t->ir, rt_ranking_demote, t->l->context, t->ranking);
        return;
    }
    if (t->r->strategy == RANK_UPSERTS) {
        Bytes key = row_key_of(t, ranking_row_in(t->r, &t->h, state->top, item));
        IrValue entry = collection_find(t->l, t->h.key, state->by_row_key, key);
        collection_remove(t->l, t->h.key, state->by_row_key, entry);
    }
    discard(t, item);
}

// Offers the handler's row a place, and leaves the handler.
static void enter(const Top *t) {
    const State *state = t->state;
    Ir *ir = t->ir;
    IR_IF (ir, ir_not(ir, ranking_admits(t->r, &t->h, state->top, t->last))) {
        if (state->has_rest) {
            store(t, state->rest, new_key(t));
        }
        operator_return(&t->h, ir_i32(state->has_rest ? RT_KEEP_KEY : RT_LEAVE_KEY));
    }
    IrValue item = store(t, state->top, new_key(t));
    if (state->updates_places) {
        show_shift(t, item, true);
    }
    IR_IF (ir, ir_greater(ir, collection_size(t->l, t->h.key, state->top), t->last)) {
        IrValue loser = collection_last(t->l, t->h.key, state->top);
        if (!state->updates_places) {
            show_unplaced(t, RT_DELETE, loser);
        }
        evict(t, loser);
    }
    if (!state->updates_places) {
        show_unplaced(t, RT_INSERT, item);
    }
    operator_keep_key(&t->h);
}

static IrValue is_in_top(const Top *t, IrValue item) {
    return t->state->has_rest ? IR_CALL(t->ir, rt_ranking_is_top, t->ranking, item) : ir_i32(1);
}

static void leave(const Top *t, IrValue item) {
    Ir *ir = t->ir;
    IR_IF (ir, is_in_top(t, item)) {
        IrValue successor = t->state->has_rest
                                ? IR_CALL(ir, rt_ranking_promote, t->l->context, t->ranking)
                                : ir_zero(IR_PTR);
        if (t->state->updates_places) {
            show_shift(t, item, false);
        } else {
            show_unplaced(t, RT_DELETE, item);
            IR_IF (ir, ir_is_not_zero(ir, successor)) {
                show_unplaced(t, RT_INSERT, successor);
            }
        }
    }
    discard(t, item);
}

// ---- The kinds of input

// The item that holds the handler's row, or NULL, as after its state expired.
static IrValue retracted_item(const Top *t) {
    const Lowering *l = t->l;
    Bytes key = sort_key_pack(l, t->r->rank->order, t->h.row.values);
    Bytes row = record_pack_briefly(l, ranking_stored_values(t->r, t->h.row.values));
    return IR_CALL(t->ir, rt_ranking_find, l->context, t->ranking, key.data, key.length, row.data,
                   row.length);
}

// Leaves the handler.
static void retract(const Top *t) {
    const Lowering *l = t->l;
    IrValue item = retracted_item(t);
    IR_IF (t->ir, ir_is_not_zero(t->ir, item)) {
        leave(t, item);
    }
    IrValue has_no_top = collection_is_empty(l, t->h.key, t->state->top);
    IrValue has_no_rest = collection_is_empty(l, t->h.key, t->state->rest);
    operator_return(&t->h, ir_and(t->ir, has_no_top, has_no_rest));
}

// Replaces a top row by the handler's, which is no worse, and leaves the handler. A row whose sort
// key is the same keeps its place among its ties.
static void improve(const Top *t, IrValue old, IrValue is_better) {
    Ir *ir = t->ir;
    const State *state = t->state;
    Bytes old_key = item_key(t->l, state->top.items, old);
    Bytes key = new_key(t);
    key.data = ir_select(ir, is_better, key.data, old_key.data);
    key.length = ir_select(ir, is_better, key.length, old_key.length);
    IrValue item = store(t, state->top, key);
    if (state->updates_places) {
        IR_IF (ir, is_better) {
            show_climb(t, item, old);
            discard(t, old);
            operator_keep_key(&t->h);
        }
    }
    IrValue place = state->updates_places ? place_of(t, old) : ir_i64(0);
    show(t, RT_UPDATE_BEFORE, old, place);
    show(t, RT_UPDATE_AFTER, item, place);
    discard(t, old);
    operator_keep_key(&t->h);
}

static IrValue row_of_entry(const Top *t, IrValue entry) {
    StateValue field = {type_not_null(t->l->c, SQL_VARBINARY), t->state->sort_key};
    SqlValue key = state_get(t->l, entry, field);
    return t->state->has_rest ? IR_CALL(t->ir, rt_ranking_at, t->ranking, key.first, key.second)
                              : collection_find(t->l, t->h.key, t->state->top, value_bytes(key));
}

// Deals with the item that the handler's row replaces. Unless that ends the handler, the new row is
// yet to enter.
static void replace(const Top *t, IrValue old) {
    const Lowering *l = t->l;
    Ir *ir = t->ir;
    ValueList row = t->h.row.values;
    ValueList old_row = ranking_row_in(t->r, &t->h, t->state->top, old);
    IrValue is_worse = sort_key_precedes(l, t->r->rank->order, old_row, row);
    IR_IF (ir, ir_and(ir, is_in_top(t, old), ir_not(ir, is_worse))) {
        improve(t, old, sort_key_precedes(l, t->r->rank->order, row, old_row));
    }
    leave(t, old);
}

static void replace_by_row_key(const Top *t) {
    Bytes key = row_key_of(t, t->h.row.values);
    IrValue entry = collection_find(t->l, t->h.key, t->state->by_row_key, key);
    IR_IF (t->ir, ir_is_not_zero(t->ir, entry)) {
        replace(t, row_of_entry(t, entry));
    }
}

// A -U only finds its item, which waits in the context for the next row: no tick or checkpoint
// comes between the two halves of an update, which on a cluster travel in one parcel.
static void replace_retracted(const Top *t) {
    Ir *ir = t->ir;
    size_t waiting = lowering_reserve(t->l, sizeof(void *));
    IR_IF (ir, operator_is_retraction(&t->h)) {
        ir_store(ir, t->l->context, waiting, retracted_item(t));
        operator_keep_key(&t->h);
    }
    IrValue old = ir_load(ir, IR_PTR, t->l->context, waiting);
    IR_IF (ir, ir_is_not_zero(ir, old)) {
        ir_store(ir, t->l->context, waiting, ir_zero(IR_PTR));
        replace(t, old);
    }
}

void lower_changing_top(const Ranking *r) {
    State state = declare_state(r);
    state.show = lower_show_function(r, state.top);
    Top t = {r, &state, operator_on_row(r->stage, 0), &t.h.l};
    t.ir = t.h.l.ir;
    t.last = ranking_last_place(r, &t.h);
    t.ranking = ir_at(t.ir, t.h.key, state.top.offset);
    if (state.pairs_updates) {
        replace_retracted(&t);
    } else if (r->strategy == RANK_RETRACTIONS) {
        IR_IF (t.ir, operator_is_retraction(&t.h)) {
            retract(&t);
        }
    } else if (r->strategy == RANK_UPSERTS) {
        // Another consumer of the input may have asked for -U. A row that is deleted will be back,
        // and until then is an upsert that changes nothing, as in Flink.
        ranking_pass_over_if(&t.h, ir_equal(t.ir, t.h.row.kind, ir_i32(RT_UPDATE_BEFORE)));
        replace_by_row_key(&t);
    }
    enter(&t);
}
