#include "compiler/binder/grouping/aggregate_call.h"

#include "compiler/binder/functions/user_call.h"
#include "compiler/binder/scalar/json.h"
#include "compiler/catalog/settings.h"
#include "compiler/plan/user_aggregate.h"

static const char inside_an_aggregate[] = "an aggregate: they cannot be nested";

static bool is_neighbor(AggregateKind kind) {
    return kind == AGGREGATE_LAG || kind == AGGREGATE_LEAD;
}

// Only ARRAY_AGG has a choice. The others may say what they do anyway.
static bool check_null_treatment(Compiler *c, const AstExpr *node, AggregateKind kind) {
    const AstCall *call = &node->call;
    if (call->null_treatment == AST_NULLS_UNSTATED || kind == AGGREGATE_ARRAY_AGG) {
        return true;
    }
    if (is_neighbor(kind)) {
        return call->null_treatment == AST_RESPECT_NULLS ||
               diag_error(c, node->span, "IGNORE NULLS in %s is not supported", call->name);
    }
    if (kind == AGGREGATE_FIRST_VALUE || kind == AGGREGATE_LAST_VALUE) {
        return call->null_treatment == AST_IGNORE_NULLS ||
               diag_error(c, node->span, "RESPECT NULLS in %s is not supported", call->name);
    }
    return diag_error(c, node->span, "%s does not take IGNORE NULLS or RESPECT NULLS", call->name);
}

static bool check_modifiers(Compiler *c, const AstExpr *node, AggregateKind kind) {
    const AstCall *call = &node->call;
    if (aggregate_is_positional(kind) && !call->over) {
        diag_error(c, node->span, "%s needs an OVER clause", call->name);
        diag_hint(c, "add one such as OVER (PARTITION BY key ORDER BY time)");
        return false;
    }
    if (aggregate_is_positional(kind) && (call->is_distinct || call->filter)) {
        return diag_error(c, node->span, "%s does not take DISTINCT or FILTER", call->name);
    }
    if (call->within_group.count > 0) {
        return diag_error(c, node->span, "ORDER BY or WITHIN GROUP in %s is not supported",
                          call->name);
    }
    return check_null_treatment(c, node, kind);
}

static bool bind_arguments(Compiler *c, Scope *scope, const AstExpr *node, AggregateKind kind,
                           ExprList *values) {
    AstExprList nodes = node->call.arguments;
    if (nodes.count == 0 && aggregate_is_positional(kind)) {
        return true;
    }
    if (nodes.count == 0) {
        return diag_error(c, node->span, "%s needs an argument", node->call.name);
    }
    if (nodes.count > 1 || nodes.items[0]->kind != AST_STAR) {
        return scope_bind_list(c, scope, nodes, inside_an_aggregate, values);
    }
    if (kind != AGGREGATE_COUNT || node->call.is_distinct || nodes.items[0]->name.parts.count > 0) {
        return diag_error(c, nodes.items[0]->span, "only COUNT(*) takes a star");
    }
    *values = (ExprList){0};
    return true;
}

static bool check_separator(Compiler *c, AggregateKind kind, ExprList values) {
    if (kind != AGGREGATE_LISTAGG || values.count < 2 || expr_is_constant(values.items[1])) {
        return true;
    }
    return diag_error(c, values.items[1]->span, "the separator of LISTAGG must be a literal");
}

// Whether a default would lose more than rounding does, if it took the type of the value.
static bool is_cut_by(const SqlType *type, const SqlType *common) {
    return type_is_string(common) || type_is_composite(common) ||
           (type_is_integer(type) && !type_is_integer(common));
}

// Gives the value and the default of LAG or LEAD one type.
static bool cast_default(Compiler *c, AggregateKind kind, ExprList values) {
    if (!is_neighbor(kind) || values.count != 3) {
        return true;
    }
    const SqlType *type = values.items[0]->type;
    const Expr *fallback = values.items[2];
    const SqlType *common = type_common(c, type, fallback->type);
    if (!common) {
        return diag_error(c, fallback->span, "the default of %s must be %s, not %s",
                          aggregate_name(kind), type_short_name(c, type),
                          type_short_name(c, fallback->type));
    }
    type = is_cut_by(type, common) ? common : type;
    values.items[0] = bind_cast(c, values.items[0]->span, values.items[0], type);
    values.items[2] = bind_cast(c, fallback->span, fallback, type);
    return values.items[0] && values.items[2];
}

static bool is_literal_from(const Expr *value, int64_t least) {
    return expr_is_known(value) && value->literal.integer >= least;
}

static bool check_row_counts(Compiler *c, AggregateKind kind, ExprList values) {
    if (kind == AGGREGATE_NTILE && !is_literal_from(values.items[0], 1)) {
        return diag_error(c, values.items[0]->span, "NTILE needs a positive literal");
    }
    if (kind == AGGREGATE_LAG && values.count > 1 && !c->settings->is_batch &&
        !is_literal_from(values.items[1], 0)) {
        return diag_error(c, values.items[1]->span,
                          "on a stream, the offset of LAG must be a literal, and not negative");
    }
    return true;
}

// By the standard, such a call would aggregate the rows of the outer query.
static bool check_reads_own_rows(Compiler *c, const AstExpr *node, ExprList values) {
    bool reads_outer = false;
    LIST_EACH (value, values) {
        if (expr_reads_columns(*value)) {
            return true;
        }
        reads_outer |= expr_contains_call(*value, BUILTIN_OUTER);
    }
    return !reads_outer ||
           diag_error(c, node->span, "an aggregate of only outer columns is not supported");
}

// Joins FILTER and IGNORE NULLS in one column, which is never NULL.
static bool bind_call_filter(Compiler *c, Scope *scope, Operands *operands, const AstExpr *node,
                             ExprList values, AggregateCall *call) {
    ExprList conditions = {0};
    if (node->call.filter) {
        const Expr *filter = scope_bind_predicate(c, scope, node->call.filter, "FILTER");
        if (!filter) {
            return false;
        }
        if (filter->type->is_nullable) {
            filter = bind_call(c, filter->span, BUILTIN_IS_TRUE, EXPR_LIST(c, filter));
        }
        LIST_PUSH(c->arena, &conditions, filter);
    }
    if (call->kind == AGGREGATE_ARRAY_AGG && node->call.null_treatment == AST_IGNORE_NULLS) {
        LIST_PUSH(c->arena, &conditions, bind_call(c, node->span, BUILTIN_IS_NOT_NULL, values));
    }
    if (conditions.count > 0) {
        call->filter = operands_add(c, operands, expr_conjunction(c, node->span, conditions));
    }
    return true;
}

static bool bind_user_arguments(Compiler *c, Scope *scope, const AstExpr *node, ExprList *values) {
    LIST_EACH (written, node->call.arguments) {
        if ((*written)->kind == AST_STAR) {
            return diag_error(c, (*written)->span, "only COUNT(*) takes a star");
        }
        const Expr *value = scope_bind(c, scope, argument_value(*written), inside_an_aggregate);
        if (!value) {
            return false;
        }
        LIST_PUSH(c->arena, values, value);
    }
    return node->call.over || check_reads_own_rows(c, node, *values);
}

static bool bind_user_aggregate(Compiler *c, Scope *scope, Operands *operands, const AstExpr *node,
                                bool may_see_no_rows, AggregateCall *call) {
    const FunctionEntry *entry = find_user_function(c, &node->call);
    if (!function_kind_aggregates(entry->kind)) {
        return diag_error(c, node->span, "%s is not an aggregate function", node->call.name);
    }
    if (entry->kind == FUNCTION_TABLE_AGGREGATE && node->call.over) {
        return diag_error(c, node->span, "the table aggregate '%s' does not take OVER",
                          entry->overloads.items[0]->name);
    }
    call->kind = AGGREGATE_USER;
    ExprList values = {0};
    if (!check_modifiers(c, node, call->kind) || !bind_user_arguments(c, scope, node, &values)) {
        return false;
    }
    call->function = resolve_user_call(c, node, entry, &values);
    if (!call->function) {
        return false;
    }
    LIST_EACH (value, values) {
        LIST_PUSH(c->arena, &call->arguments, operands_add(c, operands, *value));
    }
    call->is_distinct = node->call.is_distinct;
    call->type = user_aggregate_type(c, call->function, may_see_no_rows);
    return bind_call_filter(c, scope, operands, node, values, call);
}

bool bind_aggregate_call(Compiler *c, Scope *scope, Operands *operands, const AstExpr *node,
                         bool may_see_no_rows, AggregateCall *call) {
    *call = (AggregateCall){.span = node->span, .filter = NO_COLUMN};
    if (find_user_function(c, &node->call)) {
        return bind_user_aggregate(c, scope, operands, node, may_see_no_rows, call);
    }
    if (node->call.path.parts.count > 1) {
        return report_unknown_function(c, node->call.path, (NameList){0});
    }
    if (!aggregate_find(node->call.name, &call->kind)) {
        return diag_error(c, node->span, "%s is not an aggregate function", node->call.name);
    }
    ExprList values = {0};
    if (!check_modifiers(c, node, call->kind) ||
        !bind_arguments(c, scope, node, call->kind, &values)) {
        return false;
    }
    bool is_json = call->kind == AGGREGATE_JSON_ARRAYAGG || call->kind == AGGREGATE_JSON_OBJECTAGG;
    if (is_json && !(check_call_is_special(c, node) && bind_json_aggregate_arguments(c, &values))) {
        return false;
    }
    if (!node->call.over && !check_reads_own_rows(c, node, values)) {
        return false;
    }
    if (!cast_default(c, call->kind, values)) {
        return false;
    }
    may_see_no_rows |= is_neighbor(call->kind) && values.count < 3;
    TypeList types = {0};
    LIST_EACH (value, values) {
        LIST_PUSH(c->arena, &types, (*value)->type);
        LIST_PUSH(c->arena, &call->arguments, operands_add(c, operands, *value));
    }
    const AstExpr *filter = node->call.filter;
    call->is_distinct = (node->call.is_distinct && aggregate_counts_duplicates(call->kind)) ||
                        call->kind == AGGREGATE_APPROX_COUNT_DISTINCT;
    call->type = aggregate_type(c, node->span, call->kind, types, may_see_no_rows || filter);
    return call->type && check_separator(c, call->kind, values) &&
           check_row_counts(c, call->kind, values) &&
           bind_call_filter(c, scope, operands, node, values, call);
}

int aggregate_calls_add(Compiler *c, AggregateCallList *calls, AggregateCall call) {
    for (int i = 0; i < calls->count; i++) {
        const AggregateCall *other = &calls->items[i];
        if (other->kind == call.kind && other->function == call.function &&
            other->filter == call.filter && other->is_distinct == call.is_distinct &&
            positions_equal(other->arguments, call.arguments)) {
            return i;
        }
    }
    const char *name = call.function ? call.function->name : aggregate_name(call.kind);
    call.name = FORMAT(c, "%s$%d", name, calls->count);
    LIST_PUSH(c->arena, calls, call);
    return calls->count - 1;
}
