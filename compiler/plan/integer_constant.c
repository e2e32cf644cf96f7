#include "compiler/plan/integer_constant.h"

#include "stdlib/numbers/decimal.h"
#include "stdlib/numbers/number.h"

static bool fits(const SqlType *type, int64_t value) {
    if (type->kind == SQL_TINYINT) {
        return value == (int8_t)value;
    }
    if (type->kind == SQL_SMALLINT) {
        return value == (int16_t)value;
    }
    return type->kind == SQL_BIGINT || type->kind == SQL_INTERVAL_MILLIS || value == (int32_t)value;
}

static bool apply(const Expr *call, int64_t first, int64_t second, int64_t *value) {
    if (expr_is_call(call, BUILTIN_NEGATE)) {
        return !__builtin_sub_overflow(0, first, value);
    }
    if (expr_is_call(call, BUILTIN_ADD)) {
        return !__builtin_add_overflow(first, second, value);
    }
    if (expr_is_call(call, BUILTIN_SUBTRACT)) {
        return !__builtin_sub_overflow(first, second, value);
    }
    if (expr_is_call(call, BUILTIN_DIVIDE) && second > 0) {
        *value = first / second;
        return true;
    }
    return expr_is_call(call, BUILTIN_MULTIPLY) && !__builtin_mul_overflow(first, second, value);
}

static bool parse(const Expr *text, int64_t *value) {
    return type_is_text(text->type) && expr_is_known(text) &&
           std_cast_text_to_integer(text->literal.bytes, text->literal.length, 64, value);
}

bool as_integer_constant(const Expr *expr, int64_t *value) {
    if (!type_is_integer(expr->type) && !type_is_interval(expr->type)) {
        return false;
    }
    expr = expr_without_widening(expr);
    if (expr_is_known(expr)) {
        *value = expr->literal.integer;
        return true;
    }
    ExprList operands = expr->kind == EXPR_CALL ? expr->call.arguments : (ExprList){0};
    if (expr_is_call(expr, BUILTIN_CAST)) {
        return parse(operands.items[0], value) && fits(expr->type, *value);
    }
    int64_t first = 0;
    int64_t second = 0;
    return operands.count > 0 && as_integer_constant(operands.items[0], &first) &&
           (operands.count == 1 || as_integer_constant(operands.items[1], &second)) &&
           apply(expr, first, second, value) && fits(expr->type, *value);
}

static bool as_whole_part(const Expr *number, int64_t *value) {
    const SqlType *type = number->type;
    if (type_is_integer(type)) {
        return as_integer_constant(number, value);
    }
    if (!expr_is_known(number)) {
        return false;
    }
    if (type->kind == SQL_DOUBLE) {
        bool is_in_range = number->literal.real > -0x1p63 && number->literal.real < 0x1p63;
        *value = is_in_range ? (int64_t)number->literal.real : 0;
        return is_in_range;
    }
    *value = number->literal.integer;
    for (int i = 0; i < type->scale; i++) {
        *value /= 10;
    }
    return type->kind == SQL_DECIMAL && type->precision <= STD_DECIMAL_NARROW_PRECISION;
}

const Expr *fold_integer_casts(Compiler *c, const Expr *expr) {
    if (expr->kind != EXPR_CALL) {
        return expr;
    }
    ExprList arguments = {0};
    bool is_changed = false;
    LIST_EACH (argument, expr->call.arguments) {
        LIST_PUSH(c->arena, &arguments, fold_integer_casts(c, *argument));
        is_changed |= LIST_LAST(arguments) != *argument;
    }
    int64_t value = 0;
    if (expr_is_call(expr, BUILTIN_CAST) && type_is_integer(expr->type) &&
        as_whole_part(arguments.items[0], &value) && fits(expr->type, value)) {
        return expr_literal(c, expr->span, expr->type, (Literal){.integer = value});
    }
    return is_changed ? expr_with_arguments(c, expr, arguments) : expr;
}

const Expr *fold_integer_constant(Compiler *c, const Expr *expr) {
    int64_t value = 0;
    return as_integer_constant(fold_integer_casts(c, expr), &value)
               ? expr_integer(c, expr->span, expr->type->kind, value)
               : expr;
}
