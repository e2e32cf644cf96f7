// Aggregates windows that share nothing: each key holds a group for every open window, ordered by
// their ends, and a row is added to each of its own.
#include "compiler/lower/operators/windows/groups.h"
#include "compiler/lower/operators/windows/translators.h"

typedef struct Windows {
    Groups groups;
    Collection open;
} Windows;

static IrValue open_window(const Handler *h, const Windows *w, IrValue end_ms) {
    const Lowering *l = &h->l;
    IrValue group = collection_upsert(l, h->key, w->open, number_key(l, end_ms));
    IR_IF (l->ir, ir_is_zero(l->ir, state_word(l, group, w->groups.row_count))) {
        operator_wake_at(h, window_closing_time(l, w->groups.window, end_ms));
    }
    return group;
}

// The end of the row's last window. A row that has no open one leaves the handler.
static IrValue last_open_end(const Handler *h, const Windows *w, IrValue local_ms) {
    const Lowering *l = &h->l;
    const Window *window = w->groups.window;
    IrValue end_ms = window_last_end(l, window, local_ms);
    if (window->size < window->step) {
        IR_IF (l->ir, ir_less_equal(l->ir, end_ms, local_ms)) {
            operator_return(h, collection_is_empty(l, h->key, w->open));
        }
    }
    groups_drop_late_row(h, window, w->open, end_ms);
    return end_ms;
}

static void add_to_only_window(const Handler *h, const Windows *w, IrValue local_ms) {
    Ir *ir = h->l.ir;
    IrLocal group = groups_try_last(h, w->open, w->groups.window->size, local_ms);
    IR_IF (ir, ir_is_zero(ir, ir_get(ir, group))) {
        ir_set(ir, group, open_window(h, w, last_open_end(h, w, local_ms)));
    }
    group_add_row(h, &w->groups, ir_get(ir, group));
}

static void add_to_each_window(const Handler *h, const Windows *w, IrValue local_ms) {
    const Lowering *l = &h->l;
    const Window *window = w->groups.window;
    IrValue last_ms = last_open_end(h, w, local_ms);
    IrValue first_ms = window_first_open_end(h, window, local_ms);
    IrValue end_ms = window_begin_ends(l, window, first_ms, last_ms);
    group_add_row(h, &w->groups, open_window(h, w, end_ms));
    ir_end(l->ir);
}

static void lower_row(StageLowering *stage, const Windows *w) {
    Handler h = operator_on_row(stage, 0);
    const Window *window = w->groups.window;
    IrValue local_ms = groups_place_row(&h, window, w->groups.plan->aggregate.time_column, w->open);
    if (window->size <= window->step) {
        add_to_only_window(&h, w, local_ms);
    } else {
        add_to_each_window(&h, w, local_ms);
    }
    operator_keep_key(&h);
}

static void lower_timer(StageLowering *stage, const Windows *w) {
    const Window *window = w->groups.window;
    Handler h = operator_on_timer(stage, window_clock(window));
    const Lowering *l = &h.l;
    IrValue group = collection_first(l, h.key, w->open);
    lowering_fail_if(l, ir_is_zero(l->ir, group),
                     "the checkpoint is damaged: a key has a timer, but no window");
    IrValue end_ms = item_number(l, w->open.items, group);
    group_emit(&h, &w->groups, group, window_start(l, window, end_ms), end_ms);
    IrValue next = item_next(l, group);
    operator_return_if(&h, ir_is_zero(l->ir, next), ir_i32(RT_DROP_KEY));
    collection_remove(l, h.key, w->open, group);
    operator_wake_at(&h, window_closing_time(l, window, item_number(l, w->open.items, next)));
    operator_keep_key(&h);
}

void lower_separate_windows(StageLowering *stage, const Plan *plan) {
    Windows w = {.open = layout_add_collection(stage->layout, RT_PART_SORTED)};
    w.groups = groups_declare(stage->open.c, plan, w.open.items);
    lower_row(stage, &w);
    lower_timer(stage, &w);
}
