#include "compiler/binder/expr.h"

#include "compiler/base/limits.h"
#include "compiler/binder/functions/user_call.h"
#include "compiler/binder/scalar/cast.h"
#include "compiler/binder/scalar/flink_functions.h"
#include "compiler/binder/scalar/literal.h"
#include "compiler/binder/scalar/rules.h"

// BETWEEN, NULLIF and the like use an operand more than once, so nesting them doubles the size.
enum { MAX_EXPRESSION_NODES = 500000 };

static void *report_missing_function(Compiler *c, const AstExpr *node) {
    const AstCall *call = &node->call;
    if (call->is_special) {
        return diag_error(c, node->span, "%s is not supported", call->name);
    }
    if (call->path.parts.count == 1 && flink_has_function(call->name)) {
        const Builtin *syntax = builtin_find(call->name, true);
        if (syntax) {
            diag_error(c, call->path.span, "%s is not allowed here", call->name);
            diag_hint(c, "%s", syntax->description);
            return NULL;
        }
        diag_error(c, call->path.span, "the function %s is not supported", call->name);
        diag_about(c, call->name);
        return NULL;
    }
    NameList names = builtin_names(c);
    flink_add_function_names(c, &names);
    return report_unknown_function(c, call->path, names);
}

// Finds the row for a call. For NOT LIKE, IS NOT TRUE and so on it is that of the form without NOT.
static const Builtin *find_function(Compiler *c, const AstCall *call, bool *is_negated) {
    if (call->path.parts.count > 1) {
        return NULL;
    }
    const Builtin *function = builtin_find(call->name, call->is_special);
    const char *negation = strstr(call->name, "NOT ");
    *is_negated = !function && call->is_special && negation;
    if (*is_negated) {
        return builtin_find(FORMAT(c, "%.*s%s", (int)(negation - call->name), call->name,
                                   negation + strlen("NOT ")),
                            true);
    }
    return function;
}

static const char *aggregate_clause(const AstCall *call) {
    if (call->is_distinct) {
        return "DISTINCT";
    }
    if (call->filter) {
        return "FILTER";
    }
    if (call->within_group.count > 0) {
        return "ORDER BY";
    }
    if (call->null_treatment != AST_NULLS_UNSTATED) {
        return "IGNORE NULLS or RESPECT NULLS";
    }
    return call->over ? "OVER" : NULL;
}

bool check_call_is_plain(Compiler *c, const AstExpr *node, const char *name) {
    return !aggregate_clause(&node->call) ||
           diag_error(c, node->span, "%s is not an aggregate function, so it cannot have %s", name,
                      aggregate_clause(&node->call));
}

bool check_call_is_special(Compiler *c, const AstExpr *node) {
    if (!node->call.is_special) {
        diag_error(c, node->call.path.span, "%s has a syntax of its own", node->call.name);
        diag_hint(c, "write its name without backticks");
    }
    return node->call.is_special;
}

static void *report_not_scalar(Compiler *c, const AstExpr *node, const FunctionEntry *entry) {
    const char *name = entry->overloads.items[0]->name;
    diag_error(c, node->span, "%s is %s, and is not allowed here", name,
               function_kind_phrase(entry->kind));
    if (entry->kind == FUNCTION_TABLE) {
        diag_hint(c, "call it in FROM, as LATERAL TABLE(%s(...))", name);
    }
    return NULL;
}

static const Expr *bind_written_call(Compiler *c, ExprScope *scope, const AstExpr *node) {
    const FunctionEntry *entry = find_user_function(c, &node->call);
    if (entry) {
        return entry->kind == FUNCTION_SCALAR ? bind_user_call(c, scope, node, entry)
                                              : report_not_scalar(c, node, entry);
    }
    bool is_negated = false;
    Call call = {.span = node->span, .function = find_function(c, &node->call, &is_negated)};
    if (!call.function) {
        return report_missing_function(c, node);
    }
    if (!check_call_is_plain(c, node, node->call.name) ||
        (call.function->takes_keywords && !check_call_is_special(c, node))) {
        return NULL;
    }
    LIST_EACH (written, node->call.arguments) {
        const Expr *argument = bind_expr(c, scope, *written);
        if (!argument) {
            return NULL;
        }
        LIST_PUSH(c->arena, &call.arguments, argument);
    }
    call.returning = node->call.returning ? bind_type(c, node->call.returning) : NULL;
    if (node->call.returning && !call.returning) {
        return NULL;
    }
    const Expr *result = call_resolve(c, call);
    return is_negated ? BIND_CALL(c, node->span, BUILTIN_NOT, result) : result;
}

static bool is_exact_literal(const AstExpr *node) {
    return node->kind == AST_LITERAL &&
           (node->literal.kind == AST_LITERAL_INTEGER || node->literal.kind == AST_LITERAL_DECIMAL);
}

// As in Flink, CAST(2 AS INTERVAL DAY) counts days, where any other value counts milliseconds.
static const Expr *bind_counted_interval(Compiler *c, const AstExpr *node) {
    AstLiteral interval = node->cast.value->literal;
    interval.kind = AST_LITERAL_INTERVAL;
    interval.interval = node->cast.type->interval;
    interval.interval.first = interval.interval.last;
    return bind_literal(c, node->span, &interval);
}

static const Expr *bind_written_cast(Compiler *c, ExprScope *scope, const AstExpr *node) {
    const Expr *value = bind_expr(c, scope, node->cast.value);
    const SqlType *type = value ? bind_type(c, node->cast.type) : NULL;
    if (!type) {
        return NULL;
    }
    if (type_is_interval(type) && !node->cast.is_try && is_exact_literal(node->cast.value)) {
        return bind_counted_interval(c, node);
    }
    if (type->kind == SQL_TIME) { // Flink's expressions know no other precision.
        type = type_of(c, SQL_TIME);
    }
    if (type_is_timestamp(type) && type_equal_but_for_null(value->type, type)) {
        value = expr_as_cast(c, value);
    }
    return node->cast.is_try ? bind_try_cast(c, node->span, value, type)
                             : bind_cast(c, node->span, value, type);
}

static const Expr *bind_unclaimed(Compiler *c, ExprScope *scope, const AstExpr *node) {
    switch (node->kind) {
    case AST_LITERAL: return bind_literal(c, node->span, &node->literal);
    case AST_SYMBOL: return expr_text(c, node->span, node->symbol);
    case AST_CALL: return bind_written_call(c, scope, node);
    case AST_CAST: return bind_written_cast(c, scope, node);
    case AST_FIELD: {
        const Expr *row = bind_expr(c, scope, node->field.row);
        return row ? bind_field(c, node->span, row, node->field.name.text) : NULL;
    }
    case AST_NAME:
        return diag_error(c, node->span, "unknown column '%s'", node->name.parts.items[0].text);
    case AST_STAR: return diag_error(c, node->span, "'*' is not allowed here");
    case AST_SUBQUERY: return diag_error(c, node->span, "a subquery is not supported here");
    case AST_NAMED_ARGUMENT:
        return diag_error(c, node->span, "a named argument is not supported here");
    case AST_TABLE_ARGUMENT: return diag_error(c, node->span, "a table is not a value");
    }
    UNREACHABLE();
}

const Expr *bind_expr(Compiler *c, ExprScope *scope, const AstExpr *node) {
    const Expr *result = NULL;
    if (limits_descend(c, node->span) && (!scope || !scope->claim(c, scope, node, &result))) {
        result = bind_unclaimed(c, scope, node);
    }
    limits_ascend(c);
    if (result && result->descendant_count > MAX_EXPRESSION_NODES) {
        return diag_error(c, node->span, "an expression of more than %d terms is not supported",
                          MAX_EXPRESSION_NODES);
    }
    return result && limits_check_type(c, node->span, result->type) ? result : NULL;
}

const Expr *bind_predicate(Compiler *c, ExprScope *scope, const AstExpr *node, const char *clause) {
    const Expr *predicate = bind_expr(c, scope, node);
    if (!predicate) {
        return NULL;
    }
    if (predicate->type->kind != SQL_BOOLEAN && predicate->type->kind != SQL_NULL) {
        return diag_error(c, node->span, "%s needs a BOOLEAN, but this is %s", clause,
                          type_short_name(c, predicate->type));
    }
    return bind_cast(c, node->span, predicate, type_of(c, SQL_BOOLEAN));
}
