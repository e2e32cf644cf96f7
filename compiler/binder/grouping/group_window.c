#include "compiler/binder/grouping/group_window.h"

#include "compiler/binder/query/window_shape.h"
#include "compiler/plan/build.h"

enum { THE_WINDOW_ITSELF = -1, PROCESSING_TIME = WINDOW_COLUMN_COUNT, PROCTIME_PRECISION = 3 };

typedef struct WindowFunction {
    const char *name;
    WindowKind kind;
    int length_count;
    int column; // WINDOW_START or one after it, PROCESSING_TIME, or THE_WINDOW_ITSELF.
} WindowFunction;

static const WindowFunction functions[] = {
    {"TUMBLE", WINDOW_TUMBLE, 1, THE_WINDOW_ITSELF},
    {"TUMBLE_START", WINDOW_TUMBLE, 1, WINDOW_START},
    {"TUMBLE_END", WINDOW_TUMBLE, 1, WINDOW_END},
    {"TUMBLE_ROWTIME", WINDOW_TUMBLE, 1, WINDOW_TIME},
    {"TUMBLE_PROCTIME", WINDOW_TUMBLE, 1, PROCESSING_TIME},
    {"HOP", WINDOW_HOP, 2, THE_WINDOW_ITSELF},
    {"HOP_START", WINDOW_HOP, 2, WINDOW_START},
    {"HOP_END", WINDOW_HOP, 2, WINDOW_END},
    {"HOP_ROWTIME", WINDOW_HOP, 2, WINDOW_TIME},
    {"HOP_PROCTIME", WINDOW_HOP, 2, PROCESSING_TIME},
    {"SESSION", WINDOW_SESSION, 1, THE_WINDOW_ITSELF},
    {"SESSION_START", WINDOW_SESSION, 1, WINDOW_START},
    {"SESSION_END", WINDOW_SESSION, 1, WINDOW_END},
    {"SESSION_ROWTIME", WINDOW_SESSION, 1, WINDOW_TIME},
    {"SESSION_PROCTIME", WINDOW_SESSION, 1, PROCESSING_TIME},
    {"COUNT_TUMBLE", WINDOW_COUNT, 1, THE_WINDOW_ITSELF},
    {"COUNT_HOP", WINDOW_COUNT, 2, THE_WINDOW_ITSELF},
};

static const WindowFunction *find_function(const char *name) {
    for (int i = 0; i < STD_COUNT(functions); i++) {
        if (strcmp(functions[i].name, name) == 0) {
            return &functions[i];
        }
    }
    return NULL;
}

CallRole group_window_role(const char *name) {
    const WindowFunction *function = find_function(name);
    if (!function) {
        return CALL_SCALAR;
    }
    return function->column == THE_WINDOW_ITSELF ? CALL_GROUP_WINDOW : CALL_WINDOW_PROPERTY;
}

static bool check_arguments(Compiler *c, const WindowFunction *function, Span span,
                            ExprList arguments) {
    int expected = 1 + function->length_count;
    if (arguments.count == expected + 1 && arguments.items[expected]->type->kind == SQL_TIME) {
        diag_error(c, span, "%s with an alignment is not supported", function->name);
        diag_hint(c, "the table functions TUMBLE and HOP take an offset");
        return false;
    }
    const char *size = function->kind == WINDOW_SESSION ? "gap" : "size";
    return arguments.count == expected ||
           diag_error(c, span, "%s takes a time column%s and a %s", function->name,
                      function->length_count == 2 ? ", a slide" : "", size);
}

// A value, and the columns that it reads.
typedef struct Time {
    const Expr *value;
    FieldList columns;
} Time;

// A COALESCE of rowtimes, as after a full interval join, is as timely as they are, so the first of
// them stands for it. Any other time stands for itself.
static Time time_attribute_of(const Plan *plan, const Expr *value) {
    Time own = {value, plan->columns};
    for (; value->kind == EXPR_COLUMN && plan_filters_or_projects(plan); plan = plan_input(plan)) {
        value = plan->kind == PLAN_PROJECT ? plan->projections.items[value->column] : value;
    }
    if (!expr_is_call(value, BUILTIN_COALESCE)) {
        return own;
    }
    LIST_EACH (operand, value->call.arguments) {
        if (plan_time_of(*operand, plan->columns) != TIME_EVENT) {
            return own;
        }
    }
    return (Time){value->call.arguments.items[0], plan->columns};
}

bool bind_group_window(Compiler *c, Scope *rows, const AstExpr *node, GroupWindow *window) {
    const WindowFunction *function = find_function(node->call.name);
    ExprList arguments;
    if (!check_call_is_plain(c, node, function->name) ||
        !scope_bind_list(c, rows, node->call.arguments, function->name, &arguments) ||
        !check_arguments(c, function, node->span, arguments)) {
        return false;
    }
    window->time = arguments.items[0];
    ExprList lengths = expr_list(c, arguments.items + 1, function->length_count);
    if (lengths.count < window_length_count(function->kind)) {
        LIST_PUSH(c->arena, &lengths, arguments.items[1]); // COUNT_TUMBLE slides by its size.
    }
    Time time = time_attribute_of(rows->plan, window->time);
    if (!bind_window_shape(c, function->name, function->kind, time.columns, time.value, lengths,
                           &window->shape)) {
        return false;
    }
    window->shape.is_group_window = true;
    return true;
}

Plan *plan_group_window(Compiler *c, Span span, Plan *input, PlanAggregate aggregate) {
    Plan *plan = plan_window_aggregate(c, span, input, aggregate);
    const SqlType *type =
        type_with_nullable(c, type_sized(c, SQL_TIMESTAMP_LTZ, PROCTIME_PRECISION), false);
    ExprList values = columns_of(c, span, plan);
    NameList names = names_of_fields(c, plan->columns);
    LIST_PUSH(c->arena, &values, expr_call(c, span, type, BUILTIN_PROCTIME, (ExprList){0}));
    LIST_PUSH(c->arena, &names, "$proctime");
    return plan_project(c, span, plan, values, names);
}

bool bind_window_property(Compiler *c, Scope *rows, const AstExpr *node, const GroupWindow *window,
                          int *column) {
    const WindowFunction *function = find_function(node->call.name);
    GroupWindow named;
    if (!bind_group_window(c, rows, node, &named)) {
        return false;
    }
    if (!window_equal(&named.shape, &window->shape) || !expr_equal(named.time, window->time)) {
        return diag_error(c, node->span, "%s must have the arguments of the window in GROUP BY",
                          function->name);
    }
    if (function->column == WINDOW_TIME && window->shape.time == TIME_PROCESSING) {
        return diag_error(c, node->span, "%s needs a window in event time", function->name);
    }
    *column = function->column;
    return true;
}
