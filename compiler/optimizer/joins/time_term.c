#include "compiler/optimizer/joins/time_term.h"
#include "compiler/plan/integer_constant.h"
#include "stdlib/time/calendar.h"

static const int64_t longest_ms = INT64_MAX / 4; // A time plus a bound must not overflow.
enum { SHORTEST_MONTH_DAYS = 28, LONGEST_MONTH_DAYS = 31 };

static bool is_moderate(int64_t number) {
    return number > -longest_ms && number < longest_ms;
}

static bool move_term(TimeTerm *term, const Expr *interval, int sign) {
    int64_t length = 0;
    if (!as_integer_constant(interval, &length) || !is_moderate(length)) {
        return false;
    }
    length *= sign;
    TimeRange unit = {1, 1};
    if (interval->type->kind == SQL_INTERVAL_MONTHS) {
        unit = (TimeRange){SHORTEST_MONTH_DAYS * (int64_t)STD_DAY_MS,
                           LONGEST_MONTH_DAYS * (int64_t)STD_DAY_MS};
    }
    if (length > longest_ms / unit.most_ms || length < -longest_ms / unit.most_ms) {
        return false;
    }
    term->shift.least_ms += length * (length < 0 ? unit.most_ms : unit.least_ms);
    term->shift.most_ms += length * (length < 0 ? unit.least_ms : unit.most_ms);
    return is_moderate(term->shift.least_ms) && is_moderate(term->shift.most_ms);
}

bool as_time_term(const Expr *expr, TimeTerm *term) {
    if (expr->kind == EXPR_COLUMN) {
        *term = (TimeTerm){.column = expr->column};
        return type_is_timestamp(expr->type);
    }
    if (expr->kind != EXPR_CALL || !type_is_timestamp(expr->type)) {
        return false;
    }
    const Expr *const *operands = expr->call.arguments.items;
    if (expr_is_call(expr, BUILTIN_CAST)) {
        if (expr->type->precision < operands[0]->type->precision ||
            !as_time_term(operands[0], term)) {
            return false;
        }
        term->crosses_zone |= expr->type->kind != operands[0]->type->kind;
        return true;
    }
    bool adds = expr_is_call(expr, BUILTIN_ADD);
    return (adds || expr_is_call(expr, BUILTIN_SUBTRACT)) && as_time_term(operands[0], term) &&
           move_term(term, operands[1], adds ? 1 : -1);
}
