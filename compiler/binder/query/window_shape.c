#include "compiler/binder/query/window_shape.h"

#include "compiler/plan/integer_constant.h"

// About 100,000 years, which keeps the sums of lengths and times far from overflow.
#define LONGEST_WINDOW (INT64_C(36500000) * 24 * 60 * 60 * 1000)

int window_length_count(WindowKind kind) {
    return kind == WINDOW_TUMBLE || kind == WINDOW_SESSION ? 1 : 2;
}

static bool check_time(Compiler *c, const char *function, FieldList columns, const Expr *time) {
    if (!type_is_timestamp(time->type)) {
        return diag_error(c, time->span, "%s needs a timestamp as its time attribute, not %s",
                          function, type_name(c, time->type));
    }
    if (c->settings->is_batch || plan_time_of(time, columns) != TIME_NONE) {
        return true;
    }
    const char *text = expr_describe(c, time, columns);
    const char *column = time->kind == EXPR_COLUMN ? text : "ts";
    diag_error(c, time->span, "%s needs a time attribute, and %s is not one", function, text);
    diag_hint(c,
              "declare one in CREATE TABLE: WATERMARK FOR %s AS %s - INTERVAL '5' SECOND, or a "
              "column AS PROCTIME()",
              column, column);
    return false;
}

static bool read_length(Compiler *c, WindowKind kind, const Expr *value, int64_t *length) {
    value = fold_integer_constant(c, value);
    SqlKind type = value->type->kind;
    bool is_literal = expr_is_known(value);
    if (kind == WINDOW_COUNT) {
        if (!is_literal || (type != SQL_INT && type != SQL_BIGINT)) {
            return diag_error(c, value->span, "a count window takes whole numbers, such as 10");
        }
    } else if (type == SQL_INTERVAL_MONTHS) {
        return diag_error(c, value->span, "a window of months or years is not supported");
    } else if (!is_literal || type != SQL_INTERVAL_MILLIS) {
        return diag_error(c, value->span,
                          "a window takes interval literals, such as INTERVAL '1' HOUR");
    }
    *length = value->literal.integer;
    if (*length > LONGEST_WINDOW || *length < -LONGEST_WINDOW) {
        return diag_error(c, value->span, "this is too long for a window");
    }
    return true;
}

static bool read_positive(Compiler *c, WindowKind kind, const char *what, const Expr *value,
                          int64_t *length) {
    return read_length(c, kind, value, length) &&
           (*length > 0 || diag_error(c, value->span, "a window's %s must be positive", what));
}

static bool bind_lengths(Compiler *c, ExprList lengths, Window *window) {
    WindowKind kind = window->kind;
    int count = window_length_count(kind);
    const Expr *size = lengths.items[count - 1];
    if (!read_positive(c, kind, kind == WINDOW_SESSION ? "gap" : "size", size, &window->size)) {
        return false;
    }
    if (kind != WINDOW_SESSION &&
        !read_positive(c, kind, kind == WINDOW_CUMULATE ? "step" : "slide", lengths.items[0],
                       &window->step)) {
        return false;
    }
    if (kind == WINDOW_CUMULATE && window->size % window->step != 0) {
        return diag_error(c, size->span,
                          "the size of CUMULATE must be an integral multiple of its step");
    }
    return lengths.count == count || read_length(c, kind, lengths.items[count], &window->offset);
}

bool bind_window_shape(Compiler *c, const char *function, WindowKind kind, FieldList columns,
                       const Expr *time, ExprList lengths, Window *window) {
    *window = (Window){.kind = kind,
                       .time = plan_time_of(time, columns),
                       .has_zone = time->type->kind == SQL_TIMESTAMP_LTZ,
                       .time_precision = (int16_t)time->type->precision};
    if (kind == WINDOW_COUNT && window->time != TIME_PROCESSING) {
        diag_error(c, time->span,
                   "%s counts rows as they arrive, so it needs a processing time attribute",
                   function);
        diag_hint(c, "declare a column AS PROCTIME() in CREATE TABLE");
        return false;
    }
    return check_time(c, function, columns, time) && bind_lengths(c, lengths, window);
}
