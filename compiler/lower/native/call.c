#include "compiler/lower/native/call.h"

#include "compiler/lower/native/c_values.h"
#include "compiler/lower/native/draft.h"
#include "compiler/lower/parts.h"
#include "runtime/functions/instance.h"

typedef struct NativeInstance {
    const IrUnit *unit; // Tells the function.
    size_t offset;      // Of its RtInstance in the context.
    Ir *pack;           // Made for the first call that emits.
} NativeInstance;

// What an entry point is given. A pointer that it does not take may be left out.
typedef struct Operands {
    IrValue state;
    IrValue other;
    IrValue values;
} Operands;

static IrValue or_null(IrValue pointer) {
    return pointer.type == IR_VOID ? ir_zero(IR_PTR) : pointer;
}

// An RtInstance starts with its StcCall.
static void enter(const Lowering *l, const NativeInstance *instance, EntryPoint entry,
                  Operands operands) {
    IrValue call = ir_at(l->ir, l->context, instance->offset);
    ir_call_unit(l->ir, instance->unit, glue_name(l->c, entry),
                 IR_ARGUMENTS(call, or_null(operands.state), or_null(operands.other),
                              or_null(operands.values)));
}

// ---- Opening and closing

static IrValue parameters_data(const Lowering *l, const UserFunction *function) {
    CText text = {0};
    LIST_EACH (parameter, function->parameters) {
        c_print(l->c, &text, "%s", parameter->key);
        c_finish(l->c, &text);
        c_print(l->c, &text, "%s", l->c->hides_secrets ? "******" : parameter->value);
        c_finish(l->c, &text);
    }
    return ir_data(l->ir, text.items, (size_t)text.count);
}

static void open_and_close(const Lowering *l, const UserFunction *function,
                           const NativeInstance *instance) {
    Lowering open = lowering_at_open(l);
    IR_CALL(open.ir, rt_function_init, open.context, ir_at(open.ir, open.context, instance->offset),
            ir_string(open.ir, function->name), parameters_data(&open, function),
            ir_i32(function->parameters.count));
    enter(&open, instance, ENTRY_OPEN, (Operands){0});
    if (function->native.has[ENTRY_OPEN]) {
        // Or rt_function_keep would take a buffer of `open` for a string that has just been made.
        IR_CALL(open.ir, rt_function_items, open.context, ir_i32(1), ir_i32(1));
    }
    if (function->native.has[ENTRY_CLOSE]) {
        Lowering close = lowering_function(l, "close", IR_VOID, NULL, 0);
        enter(&close, instance, ENTRY_CLOSE, (Operands){0});
        IR_CALL(open.ir, rt_function_on_close, open.context,
                ir_function_address(open.ir, close.ir));
    }
}

static NativeInstance *instance_of(const Lowering *l, const UserFunction *function) {
    LIST_EACH (known, l->stage->instances) {
        if ((*known)->unit == function->native.unit) {
            return *known;
        }
    }
    NativeInstance *instance = ARENA_NEW(l->c->arena, NativeInstance);
    *instance = (NativeInstance){function->native.unit, lowering_reserve(l, sizeof(RtInstance))};
    LIST_PUSH(l->c->arena, &l->stage->instances, instance);
    open_and_close(l, function, instance);
    return instance;
}

IrValue native_instance(const Lowering *l, const UserFunction *function) {
    return ir_at(l->ir, l->context, instance_of(l, function)->offset);
}

// ---- Arguments and results

static const char *subject_of(Compiler *c, const UserFunction *function) {
    return std_arena_format(c->arena, "function '%s' gave", function->name);
}

static IrValue skips_call(const Lowering *l, const UserFunction *function, ValueList arguments) {
    return function->is_called_on_null ? ir_i32(0) : values_have_null(l->ir, arguments);
}

static void note_null_arguments(const Lowering *l, const NativeInstance *instance,
                                ValueList arguments) {
    Ir *ir = l->ir;
    IrValue bits = ir_i64(0);
    for (int i = 0; i < arguments.count; i++) {
        IrValue is_null = ir_convert(ir, IR_I64, arguments.items[i].is_null);
        bits = ir_or(ir, bits, ir_shift_left(ir, is_null, ir_i32(i)));
    }
    ir_store(ir, l->context, instance->offset + offsetof(StcCall, null_arguments), bits);
}

// Calls an entry point that skips_call allows, and returns the address of any result.
static IrValue call_with(const Lowering *l, const UserFunction *function, EntryPoint entry,
                         IrValue state, ValueList arguments) {
    const NativeInstance *instance = instance_of(l, function);
    TypeList types = glue_value_types(l->c, function);
    CStruct layout = c_struct_of(l->c, types);
    IrValue values = ir_stack(l->ir, layout.size + 1);
    for (int i = 0; i < arguments.count; i++) {
        SqlValue argument = arguments.items[i];
        if (ir_is_constant_equal(argument.is_null, 1)) {
            argument = value_null(types.items[i]);
        }
        c_value_store(l, ir_at(l->ir, values, layout.offsets[i]),
                      function->is_called_on_null ? argument : parts_not_null(argument));
    }
    if (function->is_called_on_null) {
        note_null_arguments(l, instance, arguments);
    }
    if (entry == ENTRY_EVALUATE || entry == ENTRY_RESULT) {
        ir_store(l->ir, l->context, instance->offset + offsetof(StcCall, null_results), ir_i64(0));
    }
    enter(l, instance, entry, (Operands){.state = state, .values = values});
    return entry_result(function, entry) ? ir_at(l->ir, values, layout.offsets[types.count - 1])
                                         : (IrValue){0};
}

static SqlValue call_for_value(const Lowering *l, const UserFunction *function, EntryPoint entry,
                               IrValue state, ValueList arguments) {
    IrValue result = call_with(l, function, entry, state, arguments);
    IrValue nulls = ir_load(l->ir, IR_I64, l->context,
                            instance_of(l, function)->offset + offsetof(StcCall, null_results));
    IrValue is_null = ir_is_not_zero(l->ir, nulls);
    int lender = entry_lender(function);
    bool lends = lender >= 0 && !ir_is_constant_equal(arguments.items[lender].is_null, 1);
    return c_value_load_result(l, result, function->result, is_null, subject_of(l->c, function),
                               lends ? &arguments.items[lender] : NULL);
}

SqlValue native_call_scalar(const Lowering *l, const UserFunction *function, ValueList arguments) {
    IrValue is_skipped = skips_call(l, function, arguments);
    const SqlType *type = ir_is_constant_equal(is_skipped, 0)
                              ? function->result
                              : type_with_nullable(l->c, function->result, true);
    NullGuard guard = guard_begin(l, type, is_skipped);
    return guard_end(l, guard,
                     call_for_value(l, function, ENTRY_EVALUATE, (IrValue){0}, arguments));
}

// ---- Emitted rows, each a slot of its values side by side

// An RtPackCode.
static Ir *generate_pack(const Lowering *caller, const UserFunction *function, CStruct layout) {
    Lowering l = lowering_function(caller, "pack", IR_VOID, (IrType[]){IR_PTR, IR_I64, IR_PTR}, 3);
    TypeList types = types_of_fields(l.c, function->columns);
    ValueList values = {0};
    for (int i = 0; i < types.count; i++) {
        IrValue bit = ir_and(l.ir, ir_parameter(l.ir, 2), ir_i64((int64_t)(UINT64_C(1) << i)));
        IrValue source = ir_at(l.ir, ir_parameter(l.ir, 1), layout.offsets[i]);
        LIST_PUSH(l.c->arena, &values,
                  c_value_load(&l, source, types.items[i], ir_is_not_zero(l.ir, bit),
                               subject_of(l.c, function)));
    }
    values_store(&l, ir_parameter(l.ir, 3), 0, types, values);
    return l.ir;
}

static EmittedRows call_for_rows(const Lowering *l, const UserFunction *function, EntryPoint entry,
                                 IrValue state, ValueList arguments) {
    Ir *ir = l->ir;
    NativeInstance *instance = instance_of(l, function);
    TypeList types = types_of_fields(l->c, function->columns);
    CStruct layout = c_struct_of(l->c, types);
    if (!instance->pack) {
        instance->pack = generate_pack(l, function, layout);
    }
    IrValue rows = ir_at(ir, l->context, instance->offset + offsetof(RtInstance, emitted));
    ir_zero_memory(ir, rows, ir_i32(sizeof(RtEmittedRows)));
    IR_IF (ir, ir_not(ir, skips_call(l, function, arguments))) {
        ir_store(ir, rows, offsetof(RtEmittedRows, pack), ir_function_address(ir, instance->pack));
        ir_store(ir, rows, offsetof(RtEmittedRows, row_size), ir_i32((int32_t)layout.size));
        ir_store(ir, rows, offsetof(RtEmittedRows, slot_size), ir_i32((int32_t)values_size(types)));
        call_with(l, function, entry, state, arguments);
        ir_store(ir, rows, offsetof(RtEmittedRows, pack), ir_zero(IR_PTR));
    }
    IrValue slots = ir_load(ir, IR_PTR, rows, offsetof(RtEmittedRows, slots));
    return (EmittedRows){function, slots,
                         ir_load(ir, IR_I32, rows, offsetof(RtEmittedRows, count))};
}

EmittedRows native_call_table(const Lowering *l, const UserFunction *function,
                              ValueList arguments) {
    return call_for_rows(l, function, ENTRY_EVALUATE, (IrValue){0}, arguments);
}

ValueList native_emitted_row(const Lowering *l, EmittedRows rows, IrValue index) {
    TypeList types = types_of_fields(l->c, rows.function->columns);
    return values_load(l, ir_item(l->ir, rows.rows, index, values_size(types)), 0, types);
}

// ---- Aggregates

void native_call_create(const Lowering *l, const UserFunction *function, IrValue state) {
    if (function->native.has[ENTRY_CREATE]) {
        enter(l, instance_of(l, function), ENTRY_CREATE, (Operands){.state = state});
    }
}

void native_call_update(const Lowering *l, const UserFunction *function, EntryPoint entry,
                        IrValue state, ValueList arguments) {
    IR_IF (l->ir, ir_not(l->ir, skips_call(l, function, arguments))) {
        call_with(l, function, entry, state, arguments);
    }
}

void native_call_merge(const Lowering *l, const UserFunction *function, IrValue state,
                       IrValue other) {
    enter(l, instance_of(l, function), ENTRY_MERGE, (Operands){.state = state, .other = other});
}

SqlValue native_call_result(const Lowering *l, const UserFunction *function, IrValue state) {
    return call_for_value(l, function, ENTRY_RESULT, state, (ValueList){0});
}

EmittedRows native_call_result_rows(const Lowering *l, const UserFunction *function,
                                    IrValue state) {
    return call_for_rows(l, function, ENTRY_RESULT, state, (ValueList){0});
}
