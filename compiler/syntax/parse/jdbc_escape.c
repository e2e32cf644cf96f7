// JDBC's escapes, which become what they stand for.
//     {d '2024-02-29'}  =>  DATE '2024-02-29'        {fn UCASE(s)}  =>  UPPER(s)
#include "compiler/syntax/parse/grammar.h"

// A function that JDBC names, or calls, in another way than SQL.
typedef struct Synonym {
    const char *written;
    const char *name;
    const char *order; // The position as written of each argument.
    bool is_special;
} Synonym;

static const Synonym SYNONYMS[] = {
    {"UCASE", "UPPER", "0"},
    {"LCASE", "LOWER", "0"},
    {"LENGTH", "CHAR_LENGTH", "0"},
    {"LOG", "LN", "0"},
    {"IFNULL", "COALESCE", "01"},
    {"CONCAT", "||", "01", true},
    {"LOCATE", "POSITION", "01", true},
    {"LOCATE", "POSITION", "012", true},
    {"INSERT", "OVERLAY", "0312", true},
    {"CURDATE", "CURRENT_DATE", "", true},
    {"CURTIME", "LOCALTIME", "", true},
    {"NOW", "CURRENT_TIMESTAMP", "", true},
};

static AstExpr *call_of_synonym(Parser *p, const Synonym *synonym, Span span,
                                AstExprList arguments) {
    AstExpr *expr = parser_call(p, synonym->name);
    expr->call.is_special = synonym->is_special;
    if (!synonym->is_special) {
        expr->call.path.span = span;
        LIST_PUSH(p->arena, &expr->call.path.parts, (AstName){synonym->name, span});
    }
    for (const char *position = synonym->order; *position; position++) {
        parser_push(p, expr, arguments.items[*position - '0']);
    }
    return expr;
}

static AstExpr *parse_synonym(Parser *p) {
    const Token *name = parser_advance(p);
    parser_expect(p, "(");
    AstExprList arguments = parser_at(p, ")") ? (AstExprList){0} : parse_expr_list(p);
    parser_close_list(p);
    for (int i = 0; i < STD_COUNT(SYNONYMS); i++) {
        if (token_is(name, SYNONYMS[i].written) &&
            strlen(SYNONYMS[i].order) == (size_t)arguments.count) {
            return call_of_synonym(p, &SYNONYMS[i], name->span, arguments);
        }
    }
    parser_error(p, name->span, "{fn %s} has the wrong number of arguments", name->word);
    return parser_call(p, name->word);
}

// CONVERT(value, SQL_INTEGER), or with a type as CAST takes it.
static AstExpr *parse_conversion(Parser *p) {
    AstExpr *expr = parser_node(p, AST_CAST, p->token->span);
    parser_expect(p, "CONVERT (");
    expr->cast.value = parse_expr(p);
    parser_expect(p, ",");
    expr->cast.type = parse_jdbc_type(p);
    parser_expect(p, ")");
    return expr;
}

static AstExpr *parse_function(Parser *p) {
    if (parser_at(p, "CONVERT")) {
        return parse_conversion(p);
    }
    for (int i = 0; i < STD_COUNT(SYNONYMS); i++) {
        if (parser_at(p, SYNONYMS[i].written)) {
            return parse_synonym(p);
        }
    }
    if (p->token->kind != TOKEN_WORD || !token_is(parser_peek(p, 1), "(")) {
        parser_expected(p, "a call of a function");
    }
    AstExpr *expr = ARENA_NEW(p->arena, AstExpr);
    *expr = *parse_primary(p);
    return expr;
}

const AstExpr *parse_jdbc_escape(Parser *p) {
    static const char *const WORDS[] = {"D", "T", "TS", "FN"};
    static const AstLiteralKind KINDS[] = {AST_LITERAL_DATE, AST_LITERAL_TIME,
                                           AST_LITERAL_TIMESTAMP};
    const Token *start = parser_advance(p);
    int index = PARSER_EXPECT_ANY(p, WORDS);
    AstExpr *expr = index < STD_COUNT(KINDS)
                        ? parser_literal(p, start->span, KINDS[index], parse_string(p))
                        : parse_function(p);
    parser_expect(p, "}");
    expr->span = parser_span(p, start);
    return expr;
}
