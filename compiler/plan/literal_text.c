#include "compiler/plan/literal_text.h"

#include "stdlib/numbers/decimal.h"
#include "stdlib/numbers/number.h"
#include "stdlib/time/text.h"

typedef struct LiteralPrinter {
    StdContext context;
    StdText text;
    const Expr *expr;
} LiteralPrinter;

static void print_number_or_time(void *argument) {
    LiteralPrinter *printer = argument;
    StdContext *context = &printer->context;
    StdText *text = &printer->text;
    const SqlType *type = printer->expr->type;
    int64_t first = printer->expr->literal.integer;
    int64_t extra = printer->expr->literal.extra;
    if (type_is_real(type)) {
        std_text_append_double(context, text, printer->expr->literal.real);
    } else if (type_is_timestamp(type)) {
        std_text_append_timestamp(context, text, first, (int32_t)extra, type->precision, ' ');
    } else if (type->kind == SQL_DECIMAL) {
        bool is_wide = type->precision > STD_DECIMAL_NARROW_PRECISION;
        std_text_append_decimal(context, text, first, is_wide ? extra : first >> 63, type->scale);
    } else if (type->kind == SQL_DATE) {
        std_text_append_date(context, text, (int32_t)first);
    } else if (type->kind == SQL_TIME) {
        std_text_append_time(context, text, (int32_t)first, type->precision);
    } else if (type->kind == SQL_INTERVAL_MONTHS) {
        std_text_append_interval_months(context, text, (int32_t)first);
    } else if (type->kind == SQL_INTERVAL_MILLIS) {
        std_text_append_interval_millis(context, text, first);
    } else {
        std_text_append_integer(context, text, first);
    }
}

const char *number_or_time_text(Compiler *c, const Expr *expr) {
    LiteralPrinter printer = {.expr = expr};
    std_context_init(&printer.context, &printer.context.arena);
    bool is_printed = std_failure_catch(&printer.context.failure, print_number_or_time, &printer);
    const char *text =
        is_printed ? std_arena_copy(c->arena, printer.text.data, (size_t)printer.text.length)
                   : NULL;
    std_context_destroy(&printer.context);
    if (!text) {
        std_failure_raise(c->arena->failure, "%s", printer.context.failure.message);
    }
    return text;
}
