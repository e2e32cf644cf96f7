#include "compiler/lower/scalar/call.h"

#include "compiler/lower/parts.h"
#include "compiler/lower/scalar/hoist.h"
#include "compiler/lower/static_job.h"
#include "stdlib/context.h"

#include <assert.h>

static const Implementation implementations[] = {
#define FOR_HELPERS(field, value) .field = (value),
#define FOR_LOWERING(field, Rule, name) .field = (name),
#define BUILTIN(suffix, name, parameters, result, traits, text) {.id = BUILTIN_##suffix, traits},
#include "compiler/plan/builtins/all.def"
};

const Implementation *implementation_of(const Builtin *function) {
    return &implementations[function->id];
}

const IrHelper *preparer_of(const Builtin *function, int index) {
    return index <= MAX_PREPARED_INDEX ? implementation_of(function)->preparers[index] : NULL;
}

typedef LIST(IrValue) Operands;

static void pass(const Lowering *l, Operands *operands, IrValue operand) {
    LIST_PUSH(l->c->arena, operands, operand);
}

static IrValue length_unless_null(const Lowering *l, SqlValue bytes) {
    return ir_select(l->ir, bytes.is_null, ir_i32(-1), bytes.second);
}

static void pass_value(const Lowering *l, Operands *operands, const Parameter *parameter,
                       SqlValue value) {
    bool has_any_precision = parameter->accepts == ACCEPTS_KIND;
    pass(l, operands,
         parameter->accepts == ACCEPTS_INTEGER ? parts_low_word(l, value) : value.first);
    if (value_is_bytes(value.type)) {
        pass(l, operands, length_unless_null(l, value));
        return;
    }
    if (has_any_precision && value.type->kind == SQL_DECIMAL) {
        pass(l, operands, parts_high_word(l, value));
        pass(l, operands, ir_i32(value.type->scale));
    } else if (has_any_precision && type_is_timestamp(value.type)) {
        pass(l, operands, parts_nanoseconds(value));
    } else if (value.second.type != IR_VOID) {
        pass(l, operands, value.second);
    }
    if (parameter->takes_null) {
        pass(l, operands, value.is_null);
    }
}

static void pass_repeated(const Lowering *l, Operands *operands, const SqlValue *values,
                          int count) {
    IrValue array = ir_stack(l->ir, (size_t)count * sizeof(StdBytes));
    for (int i = 0; i < count; i++) {
        assert(value_is_bytes(values[i].type));
        bytes_store(l->ir, array, (size_t)i * sizeof(StdBytes),
                    (Bytes){values[i].first, length_unless_null(l, values[i])});
    }
    pass(l, operands, array);
    pass(l, operands, ir_i32(count));
}

static IrValue prepared(const Lowering *l, const Evaluation *e, const IrHelper *preparer,
                        const Expr *argument, SqlValue text) {
    Variable variable = evaluation_find_variable(e, argument);
    if (variable.prepared.type == IR_VOID) {
        return lower_prepared(l, preparer, argument, text);
    }
    hoist_fail_with(l, variable.preparing_failure);
    return variable.prepared;
}

static void pass_arguments(const Lowering *l, const Evaluation *e, Operands *operands,
                           const Expr *call, const Signature *signature,
                           const SqlValue *arguments) {
    for (int i = 0; i < signature->parameters.count; i++) {
        const IrHelper *preparer = preparer_of(call->call.function, i);
        if (preparer == IR_HELPER(std_charset_open)) {
            static_job_check_charset(l->c, call, call->call.arguments.items[i]);
        }
        if (preparer) {
            pass(l, operands,
                 prepared(l, e, preparer, call->call.arguments.items[i], arguments[i]));
        } else if (signature->is_variadic && i == signature->parameters.count - 1) {
            pass_repeated(l, operands, arguments + i, call->call.arguments.count - i);
        } else {
            pass_value(l, operands, &signature->parameters.items[i], arguments[i]);
        }
    }
}

// The convention is stated in compiler/plan/builtins/all.def.
static SqlValue call_helper(const Lowering *l, const Evaluation *e, const Expr *call,
                            const Signature *signature, const SqlValue *arguments) {
    const Implementation *implementation = implementation_of(call->call.function);
    Operands operands = {0};
    pass(l, &operands, l->context);
    if (implementation->takes_zone) {
        pass(l, &operands, lower_session_zone(l));
    }
    pass_arguments(l, e, &operands, call, signature, arguments);
    IrValue memory = {0};
    if (signature->may_give_null || value_second_type(call->type) != IR_VOID) {
        memory = parts_result_memory(l);
        pass(l, &operands, memory);
    }
    int skipped = implementation->helper->parameter_count < operands.count; // The context.
    IrValue returned = ir_call_helper(l->ir, implementation->helper, operands.items + skipped,
                                      operands.count - skipped);
    if (memory.type == IR_VOID) {
        return value_of(call->type, returned);
    }
    IrValue is_null = signature->may_give_null ? ir_is_zero(l->ir, returned) : ir_i32(0);
    return parts_load_result(l, memory, call->type, is_null);
}

SqlValue lower_call(const Lowering *l, Evaluation *e, const Expr *call) {
    const Implementation *implementation = implementation_of(call->call.function);
    if (implementation->lazy_rule) {
        return implementation->lazy_rule(l, e, call);
    }
    Signature signature = builtin_signature(l->c, call->call.function);
    SqlValue *arguments = ARENA_ARRAY(l->c->arena, SqlValue, call->call.arguments.count);
    IrValue is_null = ir_i32(0);
    for (int i = 0; i < call->call.arguments.count; i++) {
        arguments[i] = evaluate(e, call->call.arguments.items[i]);
        if (!signature_parameter(&signature, i)->takes_null) {
            is_null = ir_or(l->ir, is_null, arguments[i].is_null);
            arguments[i] = parts_not_null(arguments[i]);
        }
    }
    if (ir_is_constant_equal(is_null, 1)) {
        return value_null(call->type);
    }
    NullGuard guard = guard_begin(l, call->type, is_null);
    return guard_end(l, guard,
                     implementation->rule ? implementation->rule(l, call, arguments)
                                          : call_helper(l, e, call, &signature, arguments));
}
