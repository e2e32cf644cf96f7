#include "compiler/base/coercion.h"

#include "stdlib/numbers/decimal.h"
#include <sys/param.h>

// Digits before the point come first, so past 38 digits the scale gives way.
static const SqlType *common_decimal(Compiler *c, const SqlType *left, const SqlType *right) {
    int32_t whole = MAX(type_digits(left) - left->scale, type_digits(right) - right->scale);
    int32_t scale = MAX(left->scale, right->scale);
    if (whole + scale > STD_DECIMAL_MAX_PRECISION) {
        scale = STD_DECIMAL_MAX_PRECISION - whole;
    }
    return type_decimal(c, whole + scale, scale);
}

static const SqlType *common_number(Compiler *c, const SqlType *narrow, const SqlType *wide) {
    if (wide->kind == SQL_DECIMAL) {
        return common_decimal(c, narrow, wide);
    }
    return narrow->kind == SQL_DECIMAL ? type_of(c, SQL_DOUBLE) : wide;
}

// Fields keep the names that they have on the left.
static const SqlType *common_composite(Compiler *c, const SqlType *left, const SqlType *right) {
    if (type_member_count(left) != type_member_count(right)) {
        return NULL;
    }
    TypeList members = {0};
    for (int i = 0; i < type_member_count(left); i++) {
        const SqlType *member = type_common(c, type_member(left, i), type_member(right, i));
        if (!member) {
            return NULL;
        }
        LIST_PUSH(c->arena, &members, member);
    }
    return type_with_members(c, left, members);
}

// The kind of `narrow` does not come after that of `wide`.
static const SqlType *common_ordered(Compiler *c, const SqlType *narrow, const SqlType *wide) {
    if (narrow->kind == SQL_NULL || type_equal_but_for_null(narrow, wide)) {
        return wide;
    }
    if (type_is_numeric(narrow) && type_is_numeric(wide)) {
        return common_number(c, narrow, wide);
    }
    int32_t precision = MAX(narrow->precision, wide->precision);
    if (type_is_text(narrow) && type_is_text(wide)) {
        return type_sized(c, SQL_VARCHAR, precision);
    }
    if (type_is_binary(narrow) && type_is_binary(wide)) {
        return type_sized(c, SQL_VARBINARY, precision);
    }
    if (type_is_timestamp(wide) && (type_is_timestamp(narrow) || narrow->kind == SQL_DATE)) {
        return type_sized(c, wide->kind, precision);
    }
    if (narrow->kind != wide->kind) {
        return NULL;
    }
    return type_is_composite(wide) ? common_composite(c, narrow, wide)
                                   : type_sized(c, wide->kind, precision);
}

const SqlType *type_common(Compiler *c, const SqlType *left, const SqlType *right) {
    const SqlType *common =
        left->kind <= right->kind ? common_ordered(c, left, right) : common_ordered(c, right, left);
    return common ? type_with_nullable(c, common, left->is_nullable || right->is_nullable) : NULL;
}

static bool members_are_assignable(const SqlType *from, const SqlType *to) {
    bool are_assignable = type_member_count(from) == type_member_count(to);
    for (int i = 0; are_assignable && i < type_member_count(from); i++) {
        are_assignable = type_is_assignable(type_member(from, i), type_member(to, i));
    }
    return are_assignable;
}

bool type_is_assignable(const SqlType *from, const SqlType *to) {
    if (from->kind == to->kind) {
        return members_are_assignable(from, to);
    }
    if (type_is_numeric(from) && type_is_numeric(to)) {
        return from->kind < to->kind || to->kind == SQL_DECIMAL;
    }
    return from->kind == SQL_NULL || (type_is_text(from) && type_is_text(to)) ||
           (type_is_binary(from) && type_is_binary(to)) ||
           (type_is_timestamp(from) && type_is_timestamp(to)) ||
           (from->kind == SQL_TIMESTAMP && (to->kind == SQL_DATE || to->kind == SQL_TIME));
}

bool type_widens(const SqlType *from, const SqlType *to) {
    if (type_is_integer(from) && type_is_integer(to)) {
        return from->kind <= to->kind;
    }
    if (type_is_exact(from) && to->kind == SQL_DECIMAL) {
        return from->scale <= to->scale &&
               type_digits(from) - from->scale <= to->precision - to->scale;
    }
    bool is_same_family = (type_is_text(from) && to->kind == SQL_VARCHAR) ||
                          (type_is_timestamp(from) && to->kind == from->kind);
    return is_same_family && from->precision <= to->precision;
}
