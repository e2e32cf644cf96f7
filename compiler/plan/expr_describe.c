// Prints expressions as SQL.
#include "compiler/base/spelling.h"
#include "compiler/catalog/functions.h"
#include "compiler/plan/expr.h"
#include "compiler/plan/literal_text.h"

static const char *binary_text(Compiler *c, const Literal *literal) {
    NameList digits = {0};
    for (int i = 0; i < literal->length; i++) {
        LIST_PUSH(c->arena, &digits, FORMAT(c, "%02x", (unsigned char)literal->bytes[i]));
    }
    return FORMAT(c, "x'%s'", spelling_joined(c, digits, ""));
}

static const char *describe_literal(Compiler *c, const Expr *expr) {
    const SqlType *type = expr->type;
    if (expr->literal.is_null) {
        return "NULL";
    }
    if (type->kind == SQL_BOOLEAN) {
        return expr->literal.integer ? "TRUE" : "FALSE";
    }
    if (type_is_text(type)) {
        return memchr(expr->literal.bytes, '\0', (size_t)expr->literal.length)
                   ? FORMAT(c, "CAST(%s AS STRING)", binary_text(c, &expr->literal))
                   : spelling_quoted(c, expr->literal.bytes, '\'');
    }
    if (type_is_binary(type) || type_is_composite(type)) {
        return binary_text(c, &expr->literal);
    }
    const char *text = number_or_time_text(c, expr);
    const char *keyword = type_is_interval(type) ? "INTERVAL" : type_kind_name(type->kind);
    return type_is_numeric(type) ? text : FORMAT(c, "%s '%s'", keyword, text);
}

static const char *describe_case(Compiler *c, NameList operands) {
    NameList branches = {0};
    for (int i = 0; i + 1 < operands.count; i += 2) {
        LIST_PUSH(c->arena, &branches,
                  FORMAT(c, "WHEN %s THEN %s", operands.items[i], operands.items[i + 1]));
    }
    return FORMAT(c, "CASE %s ELSE %s END", spelling_joined(c, branches, " "), LIST_LAST(operands));
}

static bool is_operator(const Expr *expr) {
    return expr->kind == EXPR_CALL && expr->call.function->notation != NOTATION_CALL;
}

static const char *user_call_name(Compiler *c, const Builtin *function) {
    if (function->body && c->identifies_functions) {
        return FORMAT(c, "{%s}", expr_describe(c, function->body, (FieldList){0}));
    }
    return user_function_label(c, function->user);
}

static const char *describe_call(Compiler *c, const Expr *expr, FieldList columns) {
    const Builtin *function = expr->call.function;
    NameList operands = {0};
    LIST_EACH (operand, expr->call.arguments) {
        const char *text = expr_describe(c, *operand, columns);
        bool needs_parentheses = is_operator(expr) && is_operator(*operand);
        LIST_PUSH(c->arena, &operands, needs_parentheses ? FORMAT(c, "(%s)", text) : text);
    }
    if (function->id == BUILTIN_CASE) {
        return describe_case(c, operands);
    }
    if (function->id == BUILTIN_FIELD) {
        const Expr **arguments = expr->call.arguments.items;
        return FORMAT(c, "%s.%s", operands.items[0],
                      arguments[0]->type->fields.items[arguments[1]->literal.integer].name);
    }
    if (function->id == BUILTIN_ARRAY_ITEM || function->id == BUILTIN_MAP_ITEM) {
        return FORMAT(c, "%s[%s]", operands.items[0], operands.items[1]);
    }
    const char *list = spelling_joined(c, operands, ", ");
    if (function->user) {
        return FORMAT(c, "%s(%s)", user_call_name(c, function), list);
    }
    if (function->id == BUILTIN_ARRAY || function->id == BUILTIN_MAP ||
        function->id == BUILTIN_MULTISET) {
        return FORMAT(c, "%s[%s]", function->name, list);
    }
    if (function->id == BUILTIN_CAST || function->id == BUILTIN_TRY_CAST) {
        return FORMAT(c, "%s(%s AS %s)", function->name, list, type_short_name(c, expr->type));
    }
    switch (function->notation) {
    case NOTATION_CALL: return FORMAT(c, "%s(%s)", function->name, list);
    case NOTATION_PREFIX: return FORMAT(c, "%s %s", function->name, list);
    case NOTATION_POSTFIX: return FORMAT(c, "%s %s", list, function->name);
    case NOTATION_INFIX: return spelling_joined(c, operands, FORMAT(c, " %s ", function->name));
    }
    UNREACHABLE();
}

const char *expr_describe(Compiler *c, const Expr *expr, FieldList columns) {
    switch (expr->kind) {
    case EXPR_LITERAL: return describe_literal(c, expr);
    case EXPR_COLUMN:
        return expr->column < columns.count ? columns.items[expr->column].name
                                            : FORMAT(c, "$%d", expr->column);
    case EXPR_CALL: return describe_call(c, expr, columns);
    }
    UNREACHABLE();
}
