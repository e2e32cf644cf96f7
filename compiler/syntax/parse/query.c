// Queries: WITH, set operations, SELECT and VALUES, with their ordering and limits.
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/parse/grammar.h"

// ((SELECT 1) UNION ...) is a query, where ((SELECT 1) + 2) and ((SELECT 1) AS t JOIN u) are not:
// what follows each inner parenthesis decides.
static bool token_starts_query(const Token *token) {
    static const char *const FOLLOWERS[] = {")",     "EXCEPT", "FETCH", "INTERSECT",
                                            "LIMIT", "OFFSET", "ORDER", "UNION"};
    for (; token_is(token, "("); token++) {
        const Token *after = token + token->closer + 1;
        if (token->closer > 0 && !keyword_is_among(after->word, FOLLOWERS, STD_COUNT(FOLLOWERS))) {
            return false;
        }
    }
    return token_is(token, "SELECT") || token_is(token, "WITH") || token_is(token, "VALUES") ||
           (token_is(token, "TABLE") && !token_is(token + 1, "("));
}

bool parser_at_subquery(const Parser *p) {
    return parser_at(p, "(") && token_starts_query(p->token + 1);
}

static AstQuery *new_query(Parser *p, AstQueryKind kind) {
    AstQuery *query = ARENA_NEW(p->arena, AstQuery);
    query->kind = kind;
    return query;
}

static AstGroup *new_group(Parser *p, AstGroupKind kind, Span span) {
    AstGroup *group = ARENA_NEW(p->arena, AstGroup);
    *group = (AstGroup){.kind = kind, .span = span};
    return group;
}

static const AstGroup *group_of_expr(Parser *p, const AstExpr *expr) {
    AstGroup *group = new_group(p, AST_GROUP_EXPR, expr->span);
    group->expr = expr;
    return group;
}

// (a, b) groups by two keys, and ROW(a, b) by one.
static const AstGroup *parse_group_keys(Parser *p) {
    const Token *start = p->token;
    if (parser_at(p, "( )")) {
        parser_expect(p, "( )");
        return new_group(p, AST_GROUP_LIST, parser_span(p, start));
    }
    const AstExpr *expr = parse_expr(p);
    if (!token_is(start, "(") || !ast_is_special(expr, "ROW")) {
        return group_of_expr(p, expr);
    }
    AstGroup *list = new_group(p, AST_GROUP_LIST, expr->span);
    LIST_EACH (key, expr->call.arguments) {
        LIST_PUSH(p->arena, &list->items, group_of_expr(p, *key));
    }
    return list;
}

static const AstGroup *parse_group(Parser *p) {
    static const char *const PHRASES[] = {"ROLLUP", "CUBE", "GROUPING SETS"};
    static const AstGroupKind KINDS[] = {AST_GROUP_ROLLUP, AST_GROUP_CUBE, AST_GROUP_SETS};
    const Token *start = p->token;
    int index = PARSER_ACCEPT_ANY(p, PHRASES);
    if (index < 0) {
        return parse_group_keys(p);
    }
    AstGroup *group = new_group(p, KINDS[index], start->span);
    int outer = parser_descend(p);
    parser_expect(p, "(");
    do {
        LIST_PUSH(p->arena, &group->items,
                  group->kind == AST_GROUP_SETS ? parse_group(p) : parse_group_keys(p));
    } while (parser_accept(p, ","));
    parser_expect(p, ")");
    parser_ascend(p, outer);
    group->span = parser_span(p, start);
    return group;
}

const AstExpr *parse_star_or_expr(Parser *p) {
    return parser_at(p, "*") ? parser_node(p, AST_STAR, parser_advance(p)->span) : parse_expr(p);
}

static AstItem parse_select_item(Parser *p) {
    AstItem item = {.expr = parse_star_or_expr(p)};
    if (item.expr->kind == AST_CALL && parser_at(p, "AS (")) {
        parser_advance(p);
        item.column_aliases = parse_name_list(p);
    } else if (item.expr->kind != AST_STAR) {
        item.alias = parse_optional_alias(p);
    }
    return item;
}

static AstNamedWindow parse_named_window(Parser *p) {
    AstNamedWindow named = {.name = parse_name(p)};
    parser_expect(p, "AS");
    named.window = parse_window(p);
    return named;
}

static const AstExpr *parse_optional_condition(Parser *p, const char *keyword) {
    return parser_accept(p, keyword) ? parse_expr(p) : NULL;
}

static void parse_select(Parser *p, AstSelect *select) {
    select->hints = parse_hints(p);
    select->is_distinct = !parser_accept(p, "ALL") && parser_accept(p, "DISTINCT");
    do {
        LIST_PUSH(p->arena, &select->items, parse_select_item(p));
    } while (parser_accept(p, ","));
    if (parser_accept(p, "FROM")) {
        select->from = parse_from(p);
    }
    select->where = parse_optional_condition(p, "WHERE");
    if (parser_accept(p, "GROUP BY")) {
        select->has_distinct_sets = !parser_accept(p, "ALL") && parser_accept(p, "DISTINCT");
        do {
            LIST_PUSH(p->arena, &select->group_by, parse_group(p));
        } while (parser_accept(p, ","));
    }
    select->having = parse_optional_condition(p, "HAVING");
    if (parser_accept(p, "WINDOW")) {
        do {
            LIST_PUSH(p->arena, &select->windows, parse_named_window(p));
        } while (parser_accept(p, ","));
    }
    select->qualify = parse_optional_condition(p, "QUALIFY");
}

static const AstExpr *parse_values_row(Parser *p) {
    if (parser_at(p, "ROW (") || (parser_at(p, "(") && !parser_at_subquery(p))) {
        return parse_row(p);
    }
    AstExpr *row = parser_call(p, "ROW");
    const AstExpr *value = parse_expr(p);
    parser_push(p, row, value);
    row->span = value->span;
    return row;
}

const AstQuery *parse_table_query(Parser *p) {
    const Token *start = p->token;
    AstQuery *query = new_query(p, AST_QUERY_TABLE);
    parser_expect(p, "TABLE");
    query->table = parse_table_path(p);
    query->span = parser_span(p, start);
    return query;
}

static AstQuery *parse_query_primary(Parser *p) {
    const Token *start = p->token;
    if (parser_accept(p, "(")) {
        AstQuery *query = parse_query(p);
        parser_expect(p, ")");
        return query;
    }
    AstQuery *query = new_query(p, AST_QUERY_SELECT);
    if (parser_at(p, "TABLE")) {
        *query = *parse_table_query(p);
    } else if (parser_accept(p, "VALUES")) {
        query->kind = AST_QUERY_VALUES;
        do {
            LIST_PUSH(p->arena, &query->rows, parse_values_row(p));
        } while (parser_accept(p, ","));
    } else if (parser_accept(p, "SELECT")) {
        parse_select(p, &query->select);
    } else {
        parser_expected(p, "a query");
    }
    query->span = parser_span(p, start);
    return query;
}

static bool accept_set_operator(Parser *p, bool is_intersection, AstSetKind *kind) {
    parser_refuse(p, "MINUS");
    if (is_intersection) {
        *kind = AST_INTERSECT;
        return parser_accept(p, "INTERSECT");
    }
    *kind = parser_at(p, "EXCEPT") ? AST_EXCEPT : AST_UNION;
    return parser_accept(p, "UNION") || parser_accept(p, "EXCEPT");
}

// INTERSECT binds more tightly than UNION and EXCEPT. A run of one operator makes one node.
static AstQuery *parse_set_operations(Parser *p, bool is_intersection) {
    const Token *start = p->token;
    AstQuery *query = is_intersection ? parse_query_primary(p) : parse_set_operations(p, true);
    AstSetKind kind = AST_UNION;
    for (bool is_first = true; accept_set_operator(p, is_intersection, &kind); is_first = false) {
        bool is_all = !parser_accept(p, "DISTINCT") && parser_accept(p, "ALL");
        if (is_first || query->set.kind != kind || query->set.is_all != is_all) {
            parser_wrap(p);
            const AstQuery *left = query;
            query = new_query(p, AST_QUERY_SET);
            query->set.kind = kind;
            query->set.is_all = is_all;
            LIST_PUSH(p->arena, &query->set.inputs, left);
        }
        int outer = parser_descend(p);
        LIST_PUSH(p->arena, &query->set.inputs,
                  is_intersection ? parse_query_primary(p) : parse_set_operations(p, true));
        parser_ascend(p, outer);
        query->span = parser_span(p, start);
    }
    return query;
}

static const AstExpr *parse_row_count(Parser *p) {
    if (p->token->kind != TOKEN_INTEGER) {
        parser_expected(p, "a number of rows");
    }
    const Token *token = parser_advance(p);
    return parser_literal(p, token->span, AST_LITERAL_INTEGER, token->text);
}

static void parse_limits(Parser *p, AstQuery *query) {
    static const char *const ROWS[] = {"ROWS", "ROW"};
    bool has_limit = parser_accept(p, "LIMIT");
    if (has_limit && !parser_accept(p, "ALL")) {
        query->limit = parse_row_count(p);
    }
    if (parser_accept(p, "OFFSET")) {
        query->offset = parse_row_count(p);
        PARSER_ACCEPT_ANY(p, ROWS);
    }
    if (!has_limit && (parser_accept(p, "FETCH FIRST") || parser_accept(p, "FETCH NEXT"))) {
        query->limit = parse_row_count(p);
        PARSER_EXPECT_ANY(p, ROWS);
        parser_refuse(p, "WITH TIES");
        parser_expect(p, "ONLY");
    }
}

static bool is_ordered(const AstQuery *query) {
    return query->order_by.count > 0 || query->limit || query->offset;
}

static AstQuery *parse_ordered_query(Parser *p) {
    const Token *start = p->token;
    AstQuery *query = parse_set_operations(p, false);
    AstQuery ordering = {.kind = AST_QUERY_NESTED, .nested = query};
    if (parser_accept(p, "ORDER BY")) {
        ordering.order_by = parse_sort_keys(p);
    }
    parse_limits(p, &ordering);
    if (!is_ordered(&ordering)) {
        return query;
    }
    if (is_ordered(query) || query->kind == AST_QUERY_WITH) {
        query = new_query(p, AST_QUERY_NESTED);
        query->nested = ordering.nested;
    }
    query->order_by = ordering.order_by;
    query->limit = ordering.limit;
    query->offset = ordering.offset;
    query->span = parser_span(p, start);
    return query;
}

static AstCommonTable parse_common_table(Parser *p) {
    AstCommonTable table = {.name = parse_name(p)};
    if (parser_at(p, "(")) {
        table.columns = parse_name_list(p);
    }
    parser_expect(p, "AS");
    table.query = parse_parenthesized_query(p);
    return table;
}

AstQuery *parse_query(Parser *p) {
    const Token *start = p->token;
    int outer = parser_descend(p);
    AstQuery *query = NULL;
    parser_refuse(p, "WITH RECURSIVE");
    if (parser_accept(p, "WITH")) {
        query = new_query(p, AST_QUERY_WITH);
        do {
            LIST_PUSH(p->arena, &query->with.tables, parse_common_table(p));
        } while (parser_accept(p, ","));
        query->with.body = parse_ordered_query(p);
        query->span = parser_span(p, start);
    } else {
        query = parse_ordered_query(p);
    }
    parser_ascend(p, outer);
    return query;
}

const AstQuery *parse_parenthesized_query(Parser *p) {
    parser_expect(p, "(");
    const AstQuery *query = parse_query(p);
    parser_expect(p, ")");
    return query;
}
