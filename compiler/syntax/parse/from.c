// The FROM clause. Commas and joins bind alike, from the left.
#include "compiler/syntax/parse/grammar.h"

static AstFrom *new_from(Parser *p, AstFromKind kind) {
    AstFrom *from = ARENA_NEW(p->arena, AstFrom);
    from->kind = kind;
    return from;
}

static AstFrom *parse_unnest(Parser *p) {
    AstFrom *from = new_from(p, AST_FROM_UNNEST);
    parser_expect(p, "(");
    from->unnest.arguments = parse_expr_list(p);
    parser_expect(p, ")");
    from->unnest.has_ordinality = parser_accept(p, "WITH ORDINALITY");
    return from;
}

static AstFrom *parse_function(Parser *p, const Token *start, AstPath path) {
    AstFrom *from = new_from(p, AST_FROM_FUNCTION);
    from->function = parse_call(p, start, path);
    return from;
}

static AstFrom *parse_wrapped_function(Parser *p) {
    const Token *start = p->token;
    AstFrom *from = parse_function(p, start, parse_function_path(p));
    parser_expect(p, ")");
    parser_refuse(p, "WITH ORDINALITY");
    return from;
}

static AstFrom *parse_table_or_function(Parser *p) {
    const Token *start = p->token;
    AstPath path = parser_at_call(p) ? parse_function_path(p) : parse_table_path(p);
    if (!path.file && parser_at(p, "(")) {
        return parse_function(p, start, path);
    }
    AstFrom *from = new_from(p, AST_FROM_TABLE);
    from->table.path = path;
    from->table.hints = parse_hints(p);
    return from;
}

static AstFrom *parse_source(Parser *p) {
    if (parser_at_subquery(p)) {
        AstFrom *from = new_from(p, AST_FROM_QUERY);
        from->query = parse_parenthesized_query(p);
        return from;
    }
    if (parser_accept(p, "(")) {
        AstFrom *from = parse_from(p);
        if (from->kind != AST_FROM_JOIN) {
            parser_error(p, from->span, "only a query or a join can stand in parentheses here");
        }
        parser_expect(p, ")");
        return from;
    }
    if (parser_accept(p, "UNNEST")) {
        return parse_unnest(p);
    }
    return parser_accept(p, "TABLE (") ? parse_wrapped_function(p) : parse_table_or_function(p);
}

static AstFrom *parse_table_reference(Parser *p) {
    const Token *start = p->token;
    int outer = parser_descend(p);
    bool is_lateral = parser_accept(p, "LATERAL");
    AstFrom *from = parse_source(p);
    from->is_lateral = is_lateral;
    if (parser_accept(p, "FOR SYSTEM_TIME AS OF")) {
        from->system_time = parse_value(p);
    }
    from->span = parser_span(p, start);
    if (parser_at(p, "MATCH_RECOGNIZE")) {
        const AstFrom *input = from;
        from = new_from(p, AST_FROM_MATCH);
        from->match = parse_match(p, input);
    }
    parser_refuse(p, "PIVOT");
    if (parser_at(p, "UNPIVOT")) {
        if (from->kind == AST_FROM_JOIN || from->is_lateral) {
            parser_error(p, p->token->span, "UNPIVOT of a join or after LATERAL needs a subquery");
        }
        const AstFrom *input = from;
        from = new_from(p, AST_FROM_UNPIVOT);
        from->unpivot = parse_unpivot(p, input);
    }
    from->alias = parse_optional_alias(p);
    if (from->alias.text && from->kind == AST_FROM_JOIN) {
        parser_error(p, from->alias.span, "a join cannot have an alias");
    }
    if (from->alias.text && parser_at(p, "(")) {
        from->column_aliases = parse_name_list(p);
    }
    parser_refuse(p, "TABLESAMPLE");
    from->span = parser_span(p, start);
    parser_ascend(p, outer);
    return from;
}

// Returns a join that has only its kind, or NULL if none starts here.
static AstFrom *parse_optional_join_keywords(Parser *p) {
    static const struct {
        const char *phrase;
        AstJoinKind kind;
    } JOINS[] = {
        {",", AST_JOIN_COMMA},          {"CROSS JOIN", AST_JOIN_CROSS},
        {"JOIN", AST_JOIN_INNER},       {"INNER JOIN", AST_JOIN_INNER},
        {"LEFT JOIN", AST_JOIN_LEFT},   {"LEFT OUTER JOIN", AST_JOIN_LEFT},
        {"RIGHT JOIN", AST_JOIN_RIGHT}, {"RIGHT OUTER JOIN", AST_JOIN_RIGHT},
        {"FULL JOIN", AST_JOIN_FULL},   {"FULL OUTER JOIN", AST_JOIN_FULL},
    };
    const Token *start = p->token;
    parser_refuse(p, "CROSS APPLY");
    parser_refuse(p, "OUTER APPLY");
    bool is_natural = parser_accept(p, "NATURAL");
    for (int i = 0; i < STD_COUNT(JOINS); i++) {
        if ((!is_natural || JOINS[i].kind >= AST_JOIN_INNER) && parser_accept(p, JOINS[i].phrase)) {
            AstFrom *from = new_from(p, AST_FROM_JOIN);
            from->join.kind = JOINS[i].kind;
            from->join.keyword_span = parser_span(p, start);
            from->join.is_natural = is_natural;
            return from;
        }
    }
    if (is_natural) {
        parser_expected(p, "JOIN");
    }
    return NULL;
}

static void parse_join_condition(Parser *p, AstFrom *from) {
    if (from->join.is_natural || from->join.kind < AST_JOIN_INNER) {
        return;
    }
    if (parser_accept(p, "ON")) {
        from->join.condition = parse_expr(p);
    } else if (parser_accept(p, "USING")) {
        from->join.using_columns = parse_name_list(p);
    } else {
        parser_expected(p, "ON or USING for the join's condition");
    }
}

AstFrom *parse_from(Parser *p) {
    const Token *start = p->token;
    int outer = parser_descend(p);
    AstFrom *left = parse_table_reference(p);
    for (AstFrom *from = parse_optional_join_keywords(p); from;
         from = parse_optional_join_keywords(p)) {
        parser_wrap(p);
        from->join.left = left;
        from->join.right = parse_table_reference(p);
        parse_join_condition(p, from);
        from->span = parser_span(p, start);
        left = from;
    }
    parser_ascend(p, outer);
    return left;
}
