// One projection adds the operands of all the calls to the rows; then each distinct window is a
// PLAN_OVER that appends its calls.
#include "compiler/binder/query/over.h"

#include "compiler/binder/functions/user_call.h"
#include "compiler/binder/grouping/aggregate_call.h"
#include "compiler/binder/query/calls.h"
#include "compiler/binder/query/order.h"
#include "compiler/plan/build.h"
#include "compiler/plan/integer_constant.h"

enum { MOST_DIGITS = 18 }; // Of an offset, so that sums of positions and distances cannot wrap.
#define DISTANCE_LIMIT INT64_C(1000000000000000000)

// Where a call's result is: which window, and which of that window's calls.
typedef struct Placement {
    const AstExpr *node;
    int window;
    int call;
} Placement;

typedef struct OverBinder {
    Scope *scope;
    const AstSelect *select;
    Operands operands;
    LIST(PlanOver) windows;
    LIST(Placement) placements;
} OverBinder;

// Looks among the first `count` windows of the WINDOW clause, so that none can build on itself.
static int find_named_window(Compiler *c, const AstSelect *select, int count, AstName name) {
    NameList names = {0};
    for (int i = 0; i < count; i++) {
        if (strcmp(select->windows.items[i].name.text, name.text) == 0) {
            return i;
        }
        LIST_PUSH(c->arena, &names, select->windows.items[i].name.text);
    }
    diag_error(c, name.span, "unknown window '%s'", name.text);
    diag_suggest(c, name.text, names);
    return NAME_ABSENT;
}

// Fills in what the window inherits from the named ones that it builds on.
static bool complete_window(Compiler *c, const AstSelect *select, AstWindow *window) {
    int visible_count = select->windows.count;
    while (window->base.text) {
        visible_count = find_named_window(c, select, visible_count, window->base);
        if (visible_count == NAME_ABSENT) {
            return false;
        }
        AstWindow base = *select->windows.items[visible_count].window;
        if (window->partition_by.count > 0 || (window->order_by.count && base.order_by.count) ||
            (window->frame != AST_FRAME_NONE && base.frame != AST_FRAME_NONE)) {
            return diag_error(c, window->span,
                              "a window can only add to '%s' an ORDER BY or a frame that it lacks",
                              window->base.text);
        }
        window->base = base.base;
        window->partition_by = base.partition_by;
        if (window->order_by.count == 0) {
            window->order_by = base.order_by;
        }
        if (window->frame == AST_FRAME_NONE) {
            window->frame = base.frame;
            window->lower = base.lower;
            window->upper = base.upper;
        }
    }
    return true;
}

// A rowtime in a CAST orders rows unlike the bare one, so it gets a column of its own.
static int add_sort_key(Compiler *c, OverBinder *binder, const Expr *value) {
    if (!value->is_cast || plan_time_of(value, binder->scope->plan->columns) != TIME_EVENT) {
        return operands_add(c, &binder->operands, value);
    }
    ExprList *values = &binder->operands.values;
    for (int i = 0; i < values->count; i++) {
        if (values->items[i]->is_cast && expr_equal(values->items[i], value)) {
            return i;
        }
    }
    LIST_PUSH(c->arena, values, value);
    return values->count - 1;
}

static bool bind_order(Compiler *c, OverBinder *binder, AstSortKeyList keys, SortKeyList *order) {
    LIST_EACH (key, keys) {
        const Expr *value = scope_bind(c, binder->scope, key->expr, "a window");
        if (!value) {
            return false;
        }
        if (!type_is_ordered(value->type)) {
            return diag_error(c, value->span, "a window cannot be ordered by %s",
                              type_short_name(c, value->type));
        }
        int column = add_sort_key(c, binder, value);
        LIST_PUSH(c->arena, order, bind_sort_direction(key, column));
    }
    return true;
}

static bool check_range_offset(Compiler *c, const OverBinder *binder, const PlanOver *over,
                               const Expr *offset) {
    if (over->order.count != 1) {
        return diag_error(c, offset->span, "a RANGE with an offset needs exactly one ORDER BY key");
    }
    const SqlType *key = binder->operands.values.items[over->order.items[0].column]->type;
    if (type_is_datetime(key) ? offset->type->kind == SQL_INTERVAL_MILLIS
                              : type_is_numeric(key) && type_is_exact(offset->type)) {
        return true;
    }
    return diag_error(c, offset->span, "a RANGE of %s over %s is not supported",
                      type_name(c, type_with_nullable(c, offset->type, true)), type_name(c, key));
}

static const Expr *bind_offset(Compiler *c, OverBinder *binder, const PlanOver *over,
                               const AstExpr *node) {
    const Expr *offset = scope_bind(c, binder->scope, node, "a window");
    if (!offset || (over->frame.is_range && !check_range_offset(c, binder, over, offset))) {
        return NULL;
    }
    if (!over->frame.is_range && !type_is_integer(offset->type)) {
        return diag_error(c, offset->span, "ROWS needs a whole number, not %s",
                          type_name(c, offset->type));
    }
    offset = fold_integer_constant(c, offset);
    Literal literal = offset->literal;
    bool is_wide = offset->type->kind == SQL_DECIMAL && offset->type->precision > MOST_DIGITS;
    if (offset->kind != EXPR_LITERAL || literal.is_null || (!is_wide && literal.integer < 0)) {
        return diag_error(c, offset->span, "a frame's offset must be a literal, and not negative");
    }
    return is_wide ? diag_error(c, offset->span, "a frame's offset has more than %d digits",
                                MOST_DIGITS)
                   : offset;
}

static int32_t scale_of(const Expr *offset) {
    return offset && offset->type->kind == SQL_DECIMAL ? offset->type->scale : 0;
}

static bool offset_distance(Compiler *c, const Expr *offset, int32_t scale, int64_t *distance) {
    *distance = offset->literal.integer;
    for (int32_t digits = scale_of(offset); digits < scale && *distance < DISTANCE_LIMIT;
         digits++) {
        *distance = *distance < DISTANCE_LIMIT / 10 ? *distance * 10 : DISTANCE_LIMIT;
    }
    return *distance < DISTANCE_LIMIT ||
           diag_error(c, offset->span, "a frame's offset has more than %d digits", MOST_DIGITS);
}

static bool bound_distance(Compiler *c, AstBound bound, const Expr *offset, int32_t scale,
                           int64_t *distance) {
    switch (bound.kind) {
    case AST_UNBOUNDED_PRECEDING: *distance = FRAME_UNBOUNDED_PRECEDING; return true;
    case AST_UNBOUNDED_FOLLOWING: *distance = FRAME_UNBOUNDED_FOLLOWING; return true;
    case AST_CURRENT_ROW: *distance = 0; return true;
    case AST_FOLLOWING: return offset_distance(c, offset, scale, distance);
    case AST_PRECEDING: {
        bool fits = offset_distance(c, offset, scale, distance);
        *distance = -*distance;
        return fits;
    }
    }
    UNREACHABLE();
}

static bool bind_bounds(Compiler *c, OverBinder *binder, const AstWindow *window, PlanOver *over) {
    AstBound lower = window->lower;
    AstBound upper = window->upper;
    const Expr *start = lower.offset ? bind_offset(c, binder, over, lower.offset) : NULL;
    if (lower.offset && !start) {
        return false;
    }
    const Expr *end = upper.offset ? bind_offset(c, binder, over, upper.offset) : NULL;
    if (upper.offset && !end) {
        return false;
    }
    Frame *frame = &over->frame;
    frame->scale = scale_of(start) > scale_of(end) ? scale_of(start) : scale_of(end);
    return bound_distance(c, lower, start, frame->scale, &frame->start) &&
           bound_distance(c, upper, end, frame->scale, &frame->end);
}

static bool bind_frame(Compiler *c, OverBinder *binder, const AstWindow *window, PlanOver *over) {
    Frame *frame = &over->frame;
    frame->is_range = window->frame != AST_FRAME_ROWS;
    if (window->frame == AST_FRAME_NONE) {
        frame->start = FRAME_UNBOUNDED_PRECEDING;
        frame->end = over->order.count > 0 ? 0 : FRAME_UNBOUNDED_FOLLOWING;
        return true;
    }
    if (window->lower.kind > window->upper.kind || window->lower.kind == AST_UNBOUNDED_FOLLOWING ||
        window->upper.kind == AST_UNBOUNDED_PRECEDING) {
        return diag_error(c, window->lower.span, "the frame starts after it ends");
    }
    return bind_bounds(c, binder, window, over);
}

// A function of a row's position sees the rows up to it, and for all but ROW_NUMBER its peers.
static bool bind_implied_frame(Compiler *c, const AstWindow *window, AggregateKind kind,
                               PlanOver *over) {
    if (window->frame != AST_FRAME_NONE) {
        return diag_error(c, window->span, "ROWS or RANGE is not allowed with %s",
                          aggregate_name(kind));
    }
    if (over->order.count == 0 && kind != AGGREGATE_LAG && kind != AGGREGATE_LEAD) {
        return diag_error(c, window->span, "%s needs an ORDER BY in its window",
                          aggregate_name(kind));
    }
    over->frame = (Frame){kind != AGGREGATE_ROW_NUMBER, FRAME_UNBOUNDED_PRECEDING, 0};
    return true;
}

static bool bind_window(Compiler *c, OverBinder *binder, const AstCall *call, PlanOver *over) {
    AstWindow window = *call->over;
    ExprList keys;
    if (!complete_window(c, binder->select, &window) ||
        !scope_bind_list(c, binder->scope, window.partition_by, "a window", &keys)) {
        return false;
    }
    LIST_EACH (key, keys) {
        LIST_PUSH(c->arena, &over->keys, operands_add(c, &binder->operands, *key));
    }
    if (!bind_order(c, binder, window.order_by, &over->order)) {
        return false;
    }
    AggregateKind kind;
    return !find_user_function(c, call) && aggregate_find(call->name, &kind) &&
                   aggregate_is_positional(kind)
               ? bind_implied_frame(c, &window, kind, over)
               : bind_frame(c, binder, &window, over);
}

static bool same_window(const PlanOver *left, const PlanOver *right) {
    if (!positions_equal(left->keys, right->keys) || left->order.count != right->order.count) {
        return false;
    }
    for (int i = 0; i < left->order.count; i++) {
        SortKey one = left->order.items[i];
        SortKey other = right->order.items[i];
        if (one.column != other.column || one.is_descending != other.is_descending ||
            one.nulls_first != other.nulls_first) {
            return false;
        }
    }
    return left->frame.is_range == right->frame.is_range &&
           left->frame.scale == right->frame.scale && left->frame.start == right->frame.start &&
           left->frame.end == right->frame.end;
}

static int add_window(Compiler *c, OverBinder *binder, PlanOver over) {
    for (int i = 0; i < binder->windows.count; i++) {
        if (same_window(&binder->windows.items[i], &over)) {
            return i;
        }
    }
    LIST_PUSH(c->arena, &binder->windows, over);
    return binder->windows.count - 1;
}

static bool bind_over_call(Compiler *c, OverBinder *binder, const AstExpr *node) {
    PlanOver over = {0};
    if (!bind_window(c, binder, &node->call, &over)) {
        return false;
    }
    bool may_see_no_rows = over.frame.start > 0 || over.frame.end < 0;
    AggregateCall call;
    if (!bind_aggregate_call(c, binder->scope, &binder->operands, node, may_see_no_rows, &call)) {
        return false;
    }
    int window = add_window(c, binder, over);
    int position = aggregate_calls_add(c, &binder->windows.items[window].calls, call);
    LIST_PUSH(c->arena, &binder->placements, (Placement){node, window, position});
    return true;
}

// Adds the windows that are, or are not, ordered by a time attribute, and notes where each one's
// calls start.
static void plan_windows(Compiler *c, const OverBinder *binder, bool in_time, int *first_columns) {
    Scope *scope = binder->scope;
    for (int i = 0; i < binder->windows.count; i++) {
        PlanOver over = binder->windows.items[i];
        if ((over_time(&over, scope->plan->columns) != TIME_NONE) == in_time) {
            first_columns[i] = scope->plan->columns.count;
            scope->plan = plan_over(c, over.calls.items[0].span, scope->plan, over);
        }
    }
}

static bool check_window_names(Compiler *c, const AstSelect *select) {
    NameIndex seen = {0};
    LIST_EACH (named, select->windows) {
        if (name_index_put(c->arena, &seen, named->name.text, 0) != NAME_ABSENT) {
            return diag_error(c, named->name.span, "duplicate window name '%s'", named->name.text);
        }
    }
    return true;
}

bool bind_over_calls(Compiler *c, Scope *scope, const AstQuery *query) {
    if (!check_window_names(c, &query->select)) {
        return false;
    }
    AstExprList nodes = calls_in_select(c, query, CALL_OVER);
    if (nodes.count == 0) {
        return true;
    }
    OverBinder binder = {scope, &query->select, operands_create(c, scope->plan)};
    for (int i = 0; i < scope->plan->columns.count; i++) {
        operands_add(c, &binder.operands, column_of(c, query->span, scope->plan, i));
    }
    int computed_count = scope->computed.count;
    LIST_EACH (node, nodes) {
        if (!bind_over_call(c, &binder, *node)) {
            return false;
        }
    }
    scope->computed.count = computed_count; // The subqueries among the operands lose their columns.
    scope->plan = plan_compute(c, query->span, scope->plan, binder.operands.values);
    // Windows in time come first, since on a stream they cannot take the updates of the others.
    int *first_columns = ARENA_ARRAY(c->arena, int, binder.windows.count);
    plan_windows(c, &binder, true, first_columns);
    plan_windows(c, &binder, false, first_columns);
    LIST_EACH (placed, binder.placements) {
        scope_add_computed(c, scope, placed->node, first_columns[placed->window] + placed->call);
    }
    return true;
}
