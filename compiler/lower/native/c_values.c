#include "compiler/lower/native/c_values.h"

#include "compiler/lower/composite.h"
#include "compiler/lower/expr.h"
#include "compiler/lower/parts.h"
#include "runtime/functions/stc_function.h"
#include "stdlib/numbers/decimal.h"
#include "stdlib/time/calendar.h"

enum { NANOSECOND_DIGITS = 9 };

static IrValue item_at(Ir *ir, IrValue items, IrValue index, const SqlType *type) {
    return ir_item(ir, items, ir_convert(ir, IR_I64, index), c_type_of(type).size);
}

// ---- From SQL to C

static IrValue allocate(const Lowering *l, IrValue count, size_t size) {
    return IR_CALL(l->ir, rt_function_items, l->context, count, ir_i32((int32_t)size));
}

// C's low word has a sign, which the high word makes up for.
static void store_decimal(const Lowering *l, IrValue target, SqlValue value) {
    IrValue sign = ir_shift_right(l->ir, value.first, ir_i64(63));
    ir_store(l->ir, target, offsetof(StcDecimal, unscaled), value.first);
    ir_store(l->ir, target, offsetof(StcDecimal, high),
             value.second.type == IR_VOID ? ir_i64(0) : ir_subtract(l->ir, value.second, sign));
    ir_store(l->ir, target, offsetof(StcDecimal, scale), ir_i32(value.type->scale));
}

// An empty string may have no address, and in C would then be NULL.
static void store_string(Ir *ir, IrValue target, SqlValue value) {
    IrValue data = ir_select(ir, ir_is_zero(ir, value.second), ir_string(ir, ""), value.first);
    ir_store(ir, target, offsetof(StcString, data), data);
    ir_store(ir, target, offsetof(StcString, length), value.second);
}

typedef SqlValue MemberReader(const Lowering *l, SqlValue collection, IrValue index);

static void store_array(const Lowering *l, IrValue target, SqlValue collection, const SqlType *type,
                        MemberReader *read) {
    Ir *ir = l->ir;
    IrValue count = composite_count(l, collection);
    IrValue items = allocate(l, count, c_type_of(type).size);
    IrValue nulls = allocate(l, count, sizeof(bool));
    IR_FOR (ir, index, count) {
        SqlValue member = read(l, collection, index);
        ir_store_narrow(ir, sizeof(bool), ir_offset(ir, nulls, index), 0, member.is_null);
        c_value_store(l, item_at(ir, items, index, type), member);
    }
    ir_store(ir, target, offsetof(StcArray, items), items);
    ir_store(ir, target, offsetof(StcArray, nulls), nulls);
    ir_store(ir, target, offsetof(StcArray, count), count);
}

static void store_map(const Lowering *l, IrValue target, SqlValue map) {
    store_array(l, ir_at(l->ir, target, offsetof(StcMap, keys)), map, composite_key_type(map.type),
                composite_key);
    store_array(l, ir_at(l->ir, target, offsetof(StcMap, values)), map,
                composite_value_type(l->c, map.type), composite_value);
}

static void store_fields(const Lowering *l, IrValue target, SqlValue row) {
    CStruct layout = c_struct_of(l->c, types_of_fields(l->c, row.type->fields));
    ValueList fields = row_fields(l, row);
    IrValue values = allocate(l, ir_i32(1), layout.size);
    IrValue nulls = allocate(l, ir_i32(fields.count), sizeof(bool));
    for (int i = 0; i < fields.count; i++) {
        ir_store_narrow(l->ir, sizeof(bool), nulls, (size_t)i, fields.items[i].is_null);
        c_value_store(l, ir_at(l->ir, values, layout.offsets[i]), fields.items[i]);
    }
    ir_store(l->ir, target, offsetof(StcFields, values), values);
    ir_store(l->ir, target, offsetof(StcFields, nulls), nulls);
}

static void store_present(const Lowering *l, IrValue target, SqlValue value) {
    const SqlType *type = value.type;
    if (type->kind == SQL_ARRAY) {
        store_array(l, target, value, type->element, composite_element);
    } else if (type->kind == SQL_ROW) {
        store_fields(l, target, value);
    } else if (type_is_composite(type)) {
        store_map(l, target, value);
    } else if (value_is_bytes(type)) {
        store_string(l->ir, target, value);
    } else if (type->kind == SQL_DECIMAL) {
        store_decimal(l, target, value);
    } else if (type_is_timestamp(type)) {
        ir_store(l->ir, target, offsetof(StcTimestamp, milliseconds), value.first);
        ir_store(l->ir, target, offsetof(StcTimestamp, nanoseconds), parts_nanoseconds(value));
    } else if (c_type_of(type).size < sizeof(int32_t)) {
        ir_store_narrow(l->ir, (int)c_type_of(type).size, target, 0, value.first);
    } else {
        ir_store(l->ir, target, 0, value.first);
    }
}

void c_value_store(const Lowering *l, IrValue target, SqlValue value) {
    IR_IF (l->ir, value.is_null) {
        ir_zero_memory(l->ir, target, ir_i32((int32_t)c_type_of(value.type).size));
        ir_else(l->ir);
        store_present(l, target, parts_not_null(value));
    }
}

// ---- From C to SQL

typedef struct Loading {
    const Lowering *l;
    const char *subject;
    bool is_result;
    const SqlValue *lender; // May be NULL.
} Loading;

static void refuse_if(const Loading *from, IrValue is_wrong, const char *what) {
    lowering_fail_if(from->l, is_wrong, "%s %s", from->subject, what);
}

static void require_below(const Loading *from, IrValue number, int32_t limit, const char *what) {
    Ir *ir = from->l->ir;
    refuse_if(from, ir_not(ir, ir_less_unsigned(ir, number, ir_i32(limit))), what);
}

static SqlValue load_decimal(const Loading *from, IrValue source, const SqlType *type) {
    Ir *ir = from->l->ir;
    IrValue low = ir_load(ir, IR_I64, source, offsetof(StcDecimal, unscaled));
    IrValue high = ir_load(ir, IR_I64, source, offsetof(StcDecimal, high));
    IrValue scale = ir_load(ir, IR_I32, source, offsetof(StcDecimal, scale));
    require_below(from, scale, STD_DECIMAL_MAX_PRECISION + 1,
                  "a decimal whose scale is not from 0 to 38");
    high = ir_add(ir, high, ir_shift_right(ir, low, ir_i64(63)));
    IrValue memory = parts_result_memory(from->l);
    IrValue fits = IR_CALL(ir, std_decimal_rescale, low, high, scale, ir_i32(type->precision),
                           ir_i32(type->scale), memory);
    return parts_load_result(from->l, memory, type, ir_is_zero(ir, fits));
}

static SqlValue load_timestamp(const Loading *from, IrValue source, const SqlType *type) {
    Ir *ir = from->l->ir;
    IrValue milliseconds = ir_load(ir, IR_I64, source, offsetof(StcTimestamp, milliseconds));
    IrValue nanoseconds = ir_load(ir, IR_I32, source, offsetof(StcTimestamp, nanoseconds));
    require_below(from, nanoseconds, STD_MILLISECOND_NS,
                  "a timestamp whose nanoseconds are not from 0 to 999999");
    const SqlType *finest = type_sized(from->l->c, type->kind, NANOSECOND_DIGITS);
    return lower_cast(from->l, value_of_parts(finest, milliseconds, nanoseconds), type);
}

static SqlValue load_string(const Loading *from, IrValue source, const SqlType *type) {
    Ir *ir = from->l->ir;
    IrValue data = ir_load(ir, IR_PTR, source, offsetof(StcString, data));
    IrValue length = ir_load(ir, IR_I32, source, offsetof(StcString, length));
    require_below(from, length, INT32_MAX, "a string whose length is negative or above 2 GB");
    if (!from->is_result) {
        return value_of_parts(type, IR_CALL(ir, std_copy, from->l->context, data, length), length);
    }
    IrValue kept = from->lender ? IR_CALL(ir, rt_function_borrow, from->l->context, data, length,
                                          from->lender->first, value_length(from->l, *from->lender))
                                : IR_CALL(ir, rt_function_keep, from->l->context, data, length);
    return value_of_parts(type, kept, length);
}

static SqlValue load_number(const Loading *from, IrValue source, const SqlType *type) {
    Ir *ir = from->l->ir;
    size_t size = c_type_of(type).size;
    IrValue number = size < sizeof(int32_t) ? ir_load_narrow(ir, (int)size, true, source, 0)
                                            : ir_load(ir, value_first_type(type), source, 0);
    if (type->kind == SQL_TIME) {
        require_below(from, number, STD_DAY_MS, "a time that is not within a day");
    }
    return value_of(type, type->kind == SQL_BOOLEAN ? ir_is_not_zero(ir, number) : number);
}

// Its composite copies it at once.
static SqlValue load_member(const Loading *from, IrValue source, const SqlType *type,
                            IrValue is_null) {
    return c_value_load_result(from->l, source, type, is_null, from->subject, NULL);
}

// The array of flags may be missing.
static IrValue load_null_flag(Ir *ir, IrValue nulls, IrValue index) {
    IrLocal is_null = ir_local(ir, ir_i32(0));
    IR_IF (ir, ir_is_not_zero(ir, nulls)) {
        IrValue flag = ir_load_narrow(ir, sizeof(bool), false, ir_offset(ir, nulls, index), 0);
        ir_set(ir, is_null, ir_is_not_zero(ir, flag));
    }
    return ir_get(ir, is_null);
}

static IrValue load_count(const Loading *from, IrValue array) {
    Ir *ir = from->l->ir;
    IrValue count = ir_load(ir, IR_I32, array, offsetof(StcArray, count));
    require_below(from, count, INT32_MAX, "an array whose count is negative");
    return count;
}

static SqlValue load_item(const Loading *from, IrValue array, IrValue index, const SqlType *type) {
    Ir *ir = from->l->ir;
    IrValue items = ir_load(ir, IR_PTR, array, offsetof(StcArray, items));
    IrValue nulls = ir_load(ir, IR_PTR, array, offsetof(StcArray, nulls));
    IrValue is_null = load_null_flag(ir, nulls, index);
    return load_member(from, item_at(ir, items, index, type), type, is_null);
}

static SqlValue load_array(const Loading *from, IrValue source, const SqlType *type) {
    const Lowering *l = from->l;
    IrValue count = load_count(from, source);
    CompositeBuilder builder = composite_begin(l, type);
    IR_FOR (l->ir, index, count) {
        composite_add(l, builder, load_item(from, source, index, type->element));
    }
    return composite_finish(l, builder);
}

static SqlValue load_map(const Loading *from, IrValue source, const SqlType *type) {
    const Lowering *l = from->l;
    IrValue keys = ir_at(l->ir, source, offsetof(StcMap, keys));
    IrValue values = ir_at(l->ir, source, offsetof(StcMap, values));
    IrValue count = load_count(from, keys);
    refuse_if(from, ir_not_equal(l->ir, count, load_count(from, values)),
              "a map whose keys and values differ in number");
    CompositeBuilder builder = composite_begin(l, type);
    IR_FOR (l->ir, index, count) {
        SqlValue key = load_item(from, keys, index, composite_key_type(type));
        SqlValue value = load_item(from, values, index, composite_value_type(l->c, type));
        if (type->kind == SQL_MULTISET) {
            refuse_if(from, ir_less(l->ir, value.first, ir_i32(1)),
                      "a multiset with a count below 1");
        }
        composite_add_entry(l, builder, key, value);
    }
    return composite_finish(l, builder);
}

static SqlValue load_fields(const Loading *from, IrValue source, const SqlType *type) {
    const Lowering *l = from->l;
    TypeList types = types_of_fields(l->c, type->fields);
    CStruct layout = c_struct_of(l->c, types);
    IrValue values = ir_load(l->ir, IR_PTR, source, offsetof(StcFields, values));
    IrValue nulls = ir_load(l->ir, IR_PTR, source, offsetof(StcFields, nulls));
    ValueList fields = {0};
    for (int i = 0; i < types.count; i++) {
        IrValue is_null = load_null_flag(l->ir, nulls, ir_i32(i));
        LIST_PUSH(
            l->c->arena, &fields,
            load_member(from, ir_at(l->ir, values, layout.offsets[i]), types.items[i], is_null));
    }
    return row_pack(l, type, fields);
}

static SqlValue load_present(const Loading *from, IrValue source, const SqlType *type) {
    if (type->kind == SQL_ARRAY) {
        return load_array(from, source, type);
    }
    if (type->kind == SQL_ROW) {
        return load_fields(from, source, type);
    }
    if (type_is_composite(type)) {
        return load_map(from, source, type);
    }
    if (value_is_bytes(type)) {
        return load_string(from, source, type);
    }
    if (type->kind == SQL_DECIMAL) {
        return load_decimal(from, source, type);
    }
    return type_is_timestamp(type) ? load_timestamp(from, source, type)
                                   : load_number(from, source, type);
}

static SqlValue load_value(const Loading *from, IrValue source, const SqlType *type,
                           IrValue is_null) {
    const Lowering *l = from->l;
    if (value_is_bytes(type)) { // Each such struct starts with its pointer.
        is_null = ir_or(l->ir, is_null, ir_is_zero(l->ir, ir_load(l->ir, IR_PTR, source, 0)));
    }
    NullGuard guard = guard_begin(l, type, is_null);
    SqlValue value = guard_end(l, guard, load_present(from, source, type));
    if (type->is_nullable) {
        return value;
    }
    refuse_if(from, value.is_null,
              std_arena_format(l->c->arena, "NULL for a value of type %s", type_name(l->c, type)));
    return parts_not_null(value);
}

SqlValue c_value_load(const Lowering *l, IrValue source, const SqlType *type, IrValue is_null,
                      const char *subject) {
    return load_value(&(Loading){l, subject}, source, type, is_null);
}

SqlValue c_value_load_result(const Lowering *l, IrValue source, const SqlType *type,
                             IrValue is_null, const char *subject, const SqlValue *lender) {
    return load_value(&(Loading){l, subject, true, lender}, source, type, is_null);
}
