// The result types of arithmetic. Those of DECIMALs are Flink's, which follow SQL Server's.
#include "compiler/binder/scalar/rules.h"
#include "stdlib/numbers/decimal.h"
#include <sys/param.h>

enum { MIN_REDUCED_SCALE = 6 };

// The digits on each side of the point that hold every result.
typedef struct Digits {
    int32_t whole;
    int32_t scale;
} Digits;

static Digits digits_of(const SqlType *type) {
    return (Digits){type_digits(type) - type->scale, type->scale};
}

static Digits result_digits(BuiltinId operation, Digits left, Digits right) {
    if (operation == BUILTIN_MULTIPLY) {
        return (Digits){left.whole + right.whole + 1, left.scale + right.scale};
    }
    if (operation == BUILTIN_DIVIDE) {
        return (Digits){left.whole + right.scale,
                        MAX(MIN_REDUCED_SCALE, left.scale + right.whole + right.scale + 1)};
    }
    int32_t whole =
        operation == BUILTIN_MOD ? MIN(left.whole, right.whole) : MAX(left.whole, right.whole) + 1;
    return (Digits){whole, MAX(left.scale, right.scale)};
}

// Past 38 digits the scale gives way, down to 6. Beyond that a result may overflow, and be NULL.
static const Expr *bind_decimals(Compiler *c, Call call, const SqlType *left,
                                 const SqlType *right) {
    Digits digits = result_digits(call.function->id, digits_of(left), digits_of(right));
    int32_t room = STD_DECIMAL_MAX_PRECISION - digits.whole;
    int32_t scale = MIN(digits.scale, MAX(room, MIN_REDUCED_SCALE));
    call.is_nullable |= scale > room;
    int32_t precision = MIN(digits.whole + scale, STD_DECIMAL_MAX_PRECISION);
    return call_typed(c, &call, type_decimal(c, precision, scale));
}

static const Expr *bind_numbers(Compiler *c, const Call *call, const SqlType *left,
                                const SqlType *right) {
    const SqlType *common = type_common(c, left, right);
    if (call->function->id == BUILTIN_MOD && type_is_real(common)) {
        return call_mismatch(c, call);
    }
    if (call->function->id == BUILTIN_MOD && left->scale == 0 && right->scale == 0) {
        return call_typed(c, call, right);
    }
    return common->kind == SQL_DECIMAL ? bind_decimals(c, *call, left, right)
                                       : call_typed(c, call, common);
}

// Whether the operation takes these operands in this order, and gives the type of the left one.
static bool applies_to_time(BuiltinId operation, const SqlType *left, const SqlType *right) {
    if (operation == BUILTIN_MULTIPLY) {
        return type_is_interval(left) && type_is_integer(right);
    }
    if ((operation != BUILTIN_ADD && operation != BUILTIN_SUBTRACT) || !type_is_interval(right)) {
        return false;
    }
    return left->kind == right->kind || type_is_datetime(left);
}

// The time comes before the interval, and the interval before its factor.
static const Expr *bind_times(Compiler *c, const Call *call, const Expr *left, const Expr *right) {
    BuiltinId operation = call->function->id;
    if (applies_to_time(operation, left->type, right->type)) {
        return call_typed(c, call, left->type);
    }
    if (operation != BUILTIN_SUBTRACT && applies_to_time(operation, right->type, left->type)) {
        return call_typed_with(c, call, right->type, EXPR_LIST(c, right, left));
    }
    call_mismatch(c, call);
    if (operation == BUILTIN_SUBTRACT && left->type->kind == right->type->kind &&
        (left->type->kind == SQL_DATE || type_is_timestamp(left->type))) {
        diag_hint(c, "use TIMESTAMPDIFF(unit, from, to)");
    }
    return NULL;
}

const Expr *bind_arithmetic(Compiler *c, const Call *call) {
    const Expr *left = call->arguments.items[0];
    const Expr *right = call->arguments.items[1];
    if (left->type->kind == SQL_NULL || right->type->kind == SQL_NULL) {
        return expr_null(c, call->span, type_common(c, left->type, right->type));
    }
    if (type_is_numeric(left->type) && type_is_numeric(right->type)) {
        return bind_numbers(c, call, left->type, right->type);
    }
    return bind_times(c, call, left, right);
}

const Expr *bind_sign(Compiler *c, const Call *call) {
    const Expr *value = call->arguments.items[0];
    if (!type_is_numeric(value->type) && !type_is_interval(value->type)) {
        return call_mismatch(c, call);
    }
    if (call->function->id == BUILTIN_KEEP_SIGN) {
        return value;
    }
    // Windows and joins read their intervals from literals.
    if (expr_is_known(value) && type_is_interval(value->type)) {
        return expr_integer(c, call->span, value->type->kind, -value->literal.integer);
    }
    return call_typed(c, call, value->type);
}
