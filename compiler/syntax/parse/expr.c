// Expressions, by precedence climbing over the table of operators.
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/operators.h"
#include "compiler/syntax/parse/grammar.h"

// Where an operand is repeated, nested ones grow exponentially.
enum { MAX_REPEATED_TOKENS = 2 * 1000 * 1000 };

static const AstExpr *parse_above(Parser *p, Precedence floor);

AstExpr *parser_node(Parser *p, AstExprKind kind, Span span) {
    AstExpr *expr = ARENA_NEW(p->arena, AstExpr);
    expr->kind = kind;
    expr->span = span;
    return expr;
}

AstExpr *parser_call(Parser *p, const char *name) {
    AstExpr *expr = parser_node(p, AST_CALL, p->token->span);
    expr->call.name = name;
    expr->call.is_special = true;
    return expr;
}

void parser_push(Parser *p, AstExpr *call, const AstExpr *argument) {
    LIST_PUSH(p->arena, &call->call.arguments, argument);
}

void parser_push_all(Parser *p, AstExpr *call, AstExprList arguments) {
    LIST_APPEND(p->arena, &call->call.arguments, arguments);
}

void parser_push_symbol(Parser *p, AstExpr *call, const char *symbol) {
    AstExpr *expr = parser_node(p, AST_SYMBOL, (p->token - (p->token > p->first))->span);
    expr->symbol = symbol;
    parser_push(p, call, expr);
}

int64_t parser_written_out(const Parser *p) {
    return p->token - p->first + p->repeated_tokens;
}

void parser_repeat(Parser *p, Span span, int64_t operand_size, const char *reason) {
    p->repeated_tokens += operand_size;
    if (p->repeated_tokens > MAX_REPEATED_TOKENS) {
        parser_error(p, span, "%s, which makes over %d tokens", reason, MAX_REPEATED_TOKENS);
    }
}

// a[i] and f(x).field
static const AstExpr *parse_postfix(Parser *p) {
    const Token *start = p->token;
    const AstExpr *operand = parse_primary(p);
    while (parser_at(p, "[") || parser_at(p, ".")) {
        parser_wrap(p);
        AstExpr *expr = NULL;
        if (parser_accept(p, "[")) {
            expr = parser_call(p, "ITEM");
            parser_push(p, expr, operand);
            parser_push(p, expr, parse_expr(p));
            parser_expect(p, "]");
        } else {
            expr = parser_node(p, AST_FIELD, parser_advance(p)->span);
            expr->field.row = operand;
            expr->field.name = parse_name(p);
        }
        expr->span = parser_span(p, start);
        operand = expr;
    }
    return operand;
}

static bool at_match_prefix(const Parser *p) {
    const Token *next = parser_peek(p, 1);
    return (parser_at(p, "RUNNING") || parser_at(p, "FINAL")) && next->kind == TOKEN_WORD &&
           token_is(parser_peek(p, 2), "(") && !keyword_is_structural(next->word);
}

static const AstExpr *parse_prefix(Parser *p) {
    bool is_sign = parser_at(p, "-") || parser_at(p, "+");
    bool is_not = parser_at(p, "NOT");
    if (!is_sign && !is_not && !at_match_prefix(p)) {
        return parse_postfix(p);
    }
    const Token *start = parser_advance(p);
    const AstExpr *operand = parse_above(p, is_not ? PRECEDENCE_NOT : PRECEDENCE_SIGN);
    const AstExpr *number = is_sign ? parser_signed_number(p, start, operand) : NULL;
    if (number) {
        return number;
    }
    AstExpr *call = parser_call(p, start->word);
    parser_push(p, call, operand);
    call->span = parser_span(p, start);
    return call;
}

static const Operator *parse_optional_operator(Parser *p, Precedence floor) {
    static const char *const REFUSED[] = {"ILIKE",   "NOT ILIKE", "RLIKE",          "NOT RLIKE",
                                          "COLLATE", "MEMBER OF", "SUBMULTISET OF", "AT TIME ZONE"};
    if (parser_at(p, ",") || parser_at(p, ")")) {
        return NULL;
    }
    for (const Operator *op = AST_OPERATORS; op->name; op++) {
        if (op->precedence > floor && parser_accept(p, op->name)) {
            return op;
        }
    }
    for (int i = 0; i < STD_COUNT(REFUSED); i++) {
        parser_refuse(p, REFUSED[i]);
    }
    return NULL;
}

// a > ALL (x, y)  =>  a > x AND a > y, and SOME likewise with OR. Two such forms spell IN and NOT
// IN.
static AstExpr *parse_quantified_list(Parser *p, const Operator *op, bool is_all,
                                      const AstExpr *left, int64_t left_size) {
    const AstExpr *list = parse_row(p);
    if (strcmp(op->name, is_all ? "<>" : "=") == 0) {
        AstExpr *call = parser_call(p, is_all ? "NOT IN" : "IN");
        parser_push(p, call, left);
        parser_push_all(p, call, list->call.arguments);
        return call;
    }
    AstExpr *chain = parser_call(p, is_all ? "AND" : "OR");
    AstExpr *comparison = NULL;
    LIST_EACH (item, list->call.arguments) {
        if (comparison) {
            parser_repeat(p, list->span, left_size, "a comparison is repeated for each item");
        }
        comparison = parser_call(p, op->name);
        comparison->span = (*item)->span;
        parser_push(p, comparison, left);
        parser_push(p, comparison, *item);
        parser_push(p, chain, comparison);
    }
    parser_wrap(p);
    return chain->call.arguments.count == 1 ? comparison : chain;
}

// a = SOME (query), or the same with a list.
static AstExpr *parse_optional_quantified(Parser *p, const Operator *op, const AstExpr *left,
                                          int64_t left_size) {
    bool is_all = parser_at(p, "ALL (");
    if (!is_all && !parser_at(p, "SOME (") && !parser_at(p, "ANY (")) {
        return NULL;
    }
    parser_advance(p);
    if (!parser_at_subquery(p)) {
        return parse_quantified_list(p, op, is_all, left, left_size);
    }
    AstExpr *expr = parse_subquery(p, is_all ? AST_SUBQUERY_ALL : AST_SUBQUERY_SOME, left);
    expr->subquery.comparison = op->name;
    return expr;
}

static void push_period(Parser *p, AstExpr *call, const AstExpr *period) {
    if (!ast_is_special(period, "ROW") || period->call.arguments.count != 2) {
        parser_error(p, period->span, "each side of OVERLAPS must be a pair: (start, end)");
        return;
    }
    parser_push_all(p, call, period->call.arguments);
}

static void parse_chain(Parser *p, const Operator *op, AstExpr *call) {
    do {
        parser_push(p, call, parse_above(p, op->precedence));
    } while (parser_accept(p, op->name));
}

static void parse_right_side(Parser *p, const Operator *op, AstExpr *call) {
    static const char *const JSON_TYPES[] = {"VALUE", "OBJECT", "ARRAY", "SCALAR"};
    switch (op->form) {
    case OPERATOR_CHAIN: parse_chain(p, op, call); break;
    case OPERATOR_BINARY:
    case OPERATOR_COMPARISON: parser_push(p, call, parse_above(p, op->precedence)); break;
    case OPERATOR_POSTFIX: break;
    case OPERATOR_IS_JSON: {
        int type = PARSER_ACCEPT_ANY(p, JSON_TYPES);
        parser_push_symbol(p, call, JSON_TYPES[type < 0 ? 0 : type]);
        break;
    }
    case OPERATOR_LIKE:
        parser_push(p, call, parse_value(p));
        if (parser_accept(p, "ESCAPE")) {
            parser_push(p, call, parse_value(p));
        }
        break;
    case OPERATOR_BETWEEN:
        parser_accept(p, "ASYMMETRIC");
        parser_push(p, call, parse_value(p));
        parser_expect(p, "AND");
        parser_push(p, call, parse_value(p));
        break;
    case OPERATOR_IN: parser_push_all(p, call, parse_row(p)->call.arguments); break;
    case OPERATOR_OVERLAPS: push_period(p, call, parse_value(p)); break;
    }
}

static AstExpr *parse_operation(Parser *p, const Operator *op, const AstExpr *left,
                                int64_t left_size) {
    if (op->form == OPERATOR_IN && parser_at_subquery(p)) {
        bool is_negated = strcmp(op->name, "NOT IN") == 0;
        return parse_subquery(p, is_negated ? AST_SUBQUERY_NOT_IN : AST_SUBQUERY_IN, left);
    }
    AstExpr *expr =
        op->form == OPERATOR_COMPARISON ? parse_optional_quantified(p, op, left, left_size) : NULL;
    if (expr) {
        return expr;
    }
    expr = parser_call(p, op->name);
    if (op->form == OPERATOR_OVERLAPS) {
        push_period(p, expr, left);
    } else {
        parser_push(p, expr, left);
    }
    parse_right_side(p, op, expr);
    return expr;
}

// An expression whose operators all bind more tightly than `floor`.
static const AstExpr *parse_above(Parser *p, Precedence floor) {
    const Token *start = p->token;
    int64_t before = parser_written_out(p);
    int outer = parser_descend(p);
    const AstExpr *left = parse_prefix(p);
    for (const Operator *op = parse_optional_operator(p, floor); op;
         op = parse_optional_operator(p, floor)) {
        parser_wrap(p);
        AstExpr *expr = parse_operation(p, op, left, parser_written_out(p) - before);
        expr->span = parser_span(p, start);
        left = expr;
    }
    parser_ascend(p, outer);
    return left;
}

const AstExpr *parse_expr(Parser *p) {
    return parse_above(p, PRECEDENCE_ANY);
}

const AstExpr *parse_value(Parser *p) {
    return parse_above(p, PRECEDENCE_MEMBERSHIP);
}

const AstExpr *parse_operand(Parser *p) {
    return parse_above(p, PRECEDENCE_SIGN);
}

AstExprList parse_expr_list(Parser *p) {
    AstExprList list = {0};
    do {
        LIST_PUSH(p->arena, &list, parse_expr(p));
    } while (parser_accept(p, ","));
    return list;
}
