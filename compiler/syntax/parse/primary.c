// Operands: names, parentheses, subqueries, CASE, CAST and the constructors.
#include "compiler/syntax/parse/grammar.h"

AstExpr *parse_subquery(Parser *p, AstSubqueryKind kind, const AstExpr *left) {
    const Token *start = p->token;
    AstExpr *expr = parser_node(p, AST_SUBQUERY, start->span);
    expr->subquery.kind = kind;
    expr->subquery.left = left;
    expr->subquery.query = parse_parenthesized_query(p);
    expr->subquery.is_assembled = p->marker_count > 0;
    expr->span = parser_span(p, start);
    return expr;
}

static AstExpr *parse_constructor(Parser *p, const char *name, const char *open,
                                  const char *close) {
    const Token *start = p->token;
    AstExpr *call = parser_call(p, name);
    parser_accept(p, name);
    parser_expect(p, open);
    if (*open == '(' || !parser_at(p, close)) {
        call->call.arguments = parse_expr_list(p);
    }
    parser_expect(p, close);
    call->span = parser_span(p, start);
    return call;
}

const AstExpr *parse_row(Parser *p) {
    return parse_constructor(p, "ROW", "(", ")");
}

static bool is_subtraction(const AstExpr *expr) {
    return ast_is_special(expr, "-") && expr->call.arguments.count == 2;
}

// (a - b) DAY TO SECOND. The units only choose between the two kinds of interval.
static const AstExpr *parse_elapsed(Parser *p, const Token *start, const AstExpr *difference) {
    AstExpr *call = parser_call(p, "ELAPSED");
    parser_push_symbol(p, call,
                       parse_interval_range(p).first <= AST_UNIT_MONTH ? "MONTH" : "SECOND");
    parser_push(p, call, difference->call.arguments.items[1]);
    parser_push(p, call, difference->call.arguments.items[0]);
    call->span = parser_span(p, start);
    return call;
}

static const AstExpr *parse_parenthesized(Parser *p) {
    if (parser_at_subquery(p)) {
        return parse_subquery(p, AST_SUBQUERY_SCALAR, NULL);
    }
    const Token *start = p->token;
    const AstExpr *row = parse_row(p);
    const AstExpr *inner = row->call.arguments.count == 1 ? row->call.arguments.items[0] : row;
    bool is_count = start > p->first && token_is(start - 1, "INTERVAL"); // INTERVAL (a - b) DAY
    bool is_elapsed = is_subtraction(inner) && !is_count && parser_at_interval_unit(p);
    return is_elapsed ? parse_elapsed(p, start, inner) : inner;
}

static const AstExpr *parse_when_value(Parser *p, const AstExpr *operand) {
    const Token *start = p->token;
    AstExprList values = parse_expr_list(p);
    AstExpr *test = parser_call(p, values.count == 1 ? "=" : "IN");
    parser_push(p, test, operand);
    parser_push_all(p, test, values);
    test->span = parser_span(p, start);
    return test;
}

static const AstExpr *parse_case(Parser *p) {
    const Token *start = parser_advance(p);
    AstExpr *call = parser_call(p, "CASE");
    int64_t before = parser_written_out(p);
    const AstExpr *operand = parser_at(p, "WHEN") ? NULL : parse_expr(p);
    int64_t operand_size = operand ? 1 + parser_written_out(p) - before : 0;
    parser_expect(p, "WHEN");
    do {
        parser_push(p, call, operand ? parse_when_value(p, operand) : parse_expr(p));
        parser_expect(p, "THEN");
        parser_push(p, call, parse_expr(p));
        if (call->call.arguments.count > 2) {
            parser_repeat(p, start->span, operand_size, "CASE repeats its operand for each WHEN");
        }
    } while (parser_accept(p, "WHEN"));
    parser_push(p, call, parser_accept(p, "ELSE") ? parse_expr(p) : parser_null(p, start->span));
    parser_expect(p, "END");
    if (operand) {
        parser_wrap(p);
    }
    call->span = parser_span(p, start);
    return call;
}

static const AstExpr *parse_cast(Parser *p) {
    const Token *start = parser_advance(p);
    AstExpr *expr = parser_node(p, AST_CAST, start->span);
    expr->cast.is_try = token_is(start, "TRY_CAST");
    parser_expect(p, "(");
    expr->cast.value = parse_expr(p);
    parser_expect(p, "AS");
    expr->cast.type = parse_type(p);
    parser_expect(p, ")");
    expr->span = parser_span(p, start);
    return expr;
}

const AstExpr *parse_name_expr(Parser *p) {
    AstPath path = parse_path(p);
    AstExpr *expr = parser_node(p, AST_NAME, path.span);
    expr->name = path;
    return expr;
}

static const AstExpr *parse_name_or_call(Parser *p) {
    const Token *start = p->token;
    AstPath path = parser_at_call(p) ? parse_function_path(p) : parse_path(p);
    if (parser_at(p, "(")) {
        return parse_call(p, start, path);
    }
    AstExprKind kind = parser_accept(p, ". *") ? AST_STAR : AST_NAME;
    AstExpr *expr = parser_node(p, kind, parser_span(p, start));
    expr->name = path;
    return expr;
}

static const AstExpr *parse_optional_keyword_form(Parser *p) {
    const Token *start = p->token;
    if (parser_at(p, "CASE")) {
        return parse_case(p);
    }
    if (parser_at(p, "CAST (") || parser_at(p, "TRY_CAST (")) {
        return parse_cast(p);
    }
    if (parser_at(p, "ROW (")) {
        return parse_row(p);
    }
    if (parser_at(p, "PERIOD (")) {
        parser_advance(p);
        return parse_row(p);
    }
    if (parser_at(p, "ARRAY [") || parser_at(p, "MAP [") || parser_at(p, "MULTISET [")) {
        return parse_constructor(p, start->word, "[", "]");
    }
    if (parser_at(p, "EXISTS (")) {
        parser_advance(p);
        AstExpr *expr = parse_subquery(p, AST_SUBQUERY_EXISTS, NULL);
        expr->span = parser_span(p, start);
        return expr;
    }
    return parse_optional_special_call(p);
}

const AstExpr *parse_primary(Parser *p) {
    const Token *token = p->token;
    const AstExpr *expr = parse_optional_literal(p);
    if (!expr && token->kind == TOKEN_WORD) {
        expr = parse_optional_keyword_form(p);
    }
    if (expr) {
        return expr;
    }
    if (token_is_name(token) || parser_at_call(p)) { // COUNT, LEFT and YEAR are reserved.
        return parse_name_or_call(p);
    }
    if (token_is(token, "(")) {
        return parse_parenthesized(p);
    }
    if (token_is(token, "?")) {
        return parse_marker(p);
    }
    if (token_is(token, "{")) {
        return parse_jdbc_escape(p);
    }
    parser_expected(p, "an expression");
    return parser_null(p, token->span);
}
