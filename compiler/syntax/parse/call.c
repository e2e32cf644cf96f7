// Ordinary calls: their arguments, the modifiers of aggregates, and windows.
#include "compiler/base/spelling.h"
#include "compiler/syntax/parse/grammar.h"

AstSortKey parse_sort_direction(Parser *p, const AstExpr *expr) {
    AstSortKey key = {.expr = expr};
    key.is_descending = !parser_accept(p, "ASC") && parser_accept(p, "DESC");
    if (parser_accept(p, "NULLS FIRST")) {
        key.nulls = AST_NULLS_FIRST;
    } else if (parser_accept(p, "NULLS LAST")) {
        key.nulls = AST_NULLS_LAST;
    }
    return key;
}

AstSortKeyList parse_sort_keys(Parser *p) {
    AstSortKeyList keys = {0};
    do {
        LIST_PUSH(p->arena, &keys, parse_sort_direction(p, parse_expr(p)));
    } while (parser_accept(p, ","));
    return keys;
}

static AstBound parse_bound(Parser *p) {
    static const char *const DIRECTIONS[] = {"PRECEDING", "FOLLOWING"};
    const Token *start = p->token;
    AstBound bound = {.kind = AST_CURRENT_ROW};
    if (parser_accept(p, "UNBOUNDED")) {
        bool follows = PARSER_EXPECT_ANY(p, DIRECTIONS) == 1;
        bound.kind = follows ? AST_UNBOUNDED_FOLLOWING : AST_UNBOUNDED_PRECEDING;
    } else if (!parser_accept(p, "CURRENT ROW")) {
        bound.offset = parse_value(p);
        bound.kind = PARSER_EXPECT_ANY(p, DIRECTIONS) == 1 ? AST_FOLLOWING : AST_PRECEDING;
    }
    bound.span = parser_span(p, start);
    return bound;
}

static void parse_frame(Parser *p, AstWindow *window) {
    parser_refuse(p, "GROUPS");
    if (parser_accept(p, "ROWS")) {
        window->frame = AST_FRAME_ROWS;
    } else if (parser_accept(p, "RANGE")) {
        window->frame = AST_FRAME_RANGE;
    } else {
        return;
    }
    bool has_upper = parser_accept(p, "BETWEEN");
    window->lower = parse_bound(p);
    window->upper = (AstBound){.kind = AST_CURRENT_ROW, .span = window->lower.span};
    if (has_upper) {
        parser_expect(p, "AND");
        window->upper = parse_bound(p);
    }
    parser_refuse(p, "EXCLUDE");
}

const AstWindow *parse_window(Parser *p) {
    const Token *start = p->token;
    AstWindow *window = ARENA_NEW(p->arena, AstWindow);
    if (parser_accept(p, "(")) {
        if (token_is_name(p->token)) {
            p->bare_alias = p->token;
            window->base = parse_name(p);
        }
        if (parser_accept(p, "PARTITION BY")) {
            window->partition_by = parse_expr_list(p);
        }
        if (parser_accept(p, "ORDER BY")) {
            window->order_by = parse_sort_keys(p);
        }
        parse_frame(p, window);
        parser_expect(p, ")");
    } else {
        window->base = parse_name(p);
    }
    window->span = parser_span(p, start);
    return window;
}

static void parse_null_treatment(Parser *p, AstCall *call) {
    if (parser_accept(p, "IGNORE NULLS")) {
        call->null_treatment = AST_IGNORE_NULLS;
    } else if (parser_accept(p, "RESPECT NULLS")) {
        call->null_treatment = AST_RESPECT_NULLS;
    }
}

void parse_call_modifiers(Parser *p, AstCall *call) {
    parse_null_treatment(p, call);
    parser_refuse(p, "WITHIN DISTINCT");
    if (call->within_group.count == 0 && parser_accept(p, "WITHIN GROUP")) {
        parser_expect(p, "( ORDER BY");
        call->within_group = parse_sort_keys(p);
        parser_expect(p, ")");
    }
    if (parser_accept(p, "FILTER")) {
        parser_expect(p, "( WHERE");
        call->filter = parse_expr(p);
        parser_expect(p, ")");
    }
    if (parser_accept(p, "OVER")) {
        call->over = parse_window(p);
    }
}

// Keys without parentheses run on until a comma is followed by more than a name.
static bool accept_comma_before_key(Parser *p, bool is_parenthesized) {
    const Token *after = parser_peek(p, 2);
    bool is_key =
        token_is_name(parser_peek(p, 1)) && !token_is(after, "(") && !token_is(after, "=>");
    return (is_parenthesized || is_key) && parser_accept(p, ",");
}

static AstSortKeyList parse_table_keys(Parser *p, bool has_directions) {
    AstSortKeyList keys = {0};
    bool is_parenthesized = parser_accept(p, "(");
    do {
        AstSortKey key = {.expr = parse_name_expr(p)};
        LIST_PUSH(p->arena, &keys, has_directions ? parse_sort_direction(p, key.expr) : key);
    } while (accept_comma_before_key(p, is_parenthesized));
    if (is_parenthesized) {
        parser_expect(p, ")");
    }
    return keys;
}

static const AstExpr *parse_table_argument(Parser *p) {
    const Token *start = p->token;
    AstExpr *expr = parser_node(p, AST_TABLE_ARGUMENT, start->span);
    if (parser_at(p, "TABLE (")) {
        parser_advance(p);
    }
    expr->table.query = parser_at(p, "(") ? parse_parenthesized_query(p) : parse_table_query(p);
    if (parser_accept(p, "PARTITION BY")) {
        AstSortKeyList keys = parse_table_keys(p, false);
        LIST_EACH (key, keys) {
            LIST_PUSH(p->arena, &expr->table.partition_by, key->expr);
        }
    }
    if (parser_accept(p, "ORDER BY")) {
        expr->table.order_by = parse_table_keys(p, true);
    }
    expr->span = parser_span(p, start);
    return expr;
}

static bool at_table_argument(const Parser *p) {
    if (!parser_at_subquery(p)) {
        return parser_at(p, "TABLE");
    }
    const Token *after = parser_peek(p, p->token->closer + 1);
    return token_is(after, "PARTITION") || token_is(after, "ORDER");
}

static const AstExpr *parse_argument_value(Parser *p) {
    if (at_table_argument(p)) {
        return parse_table_argument(p);
    }
    if (parser_at(p, "DEFAULT")) {
        const AstExpr *call = parser_call(p, "DEFAULT");
        parser_advance(p);
        return call;
    }
    if (token_is_name(parser_peek(p, 1))) {
        parser_refuse(p, "MODEL");
    }
    if (parser_at(p, "SELECT")) {
        parser_error(p, p->token->span, "a query as an argument needs parentheses of its own");
    }
    return parse_expr(p);
}

static const AstExpr *parse_argument(Parser *p) {
    const Token *start = p->token;
    if (parser_at(p, "*")) {
        return parser_node(p, AST_STAR, parser_advance(p)->span);
    }
    if (!token_is(parser_peek(p, 1), "=>")) {
        return parse_argument_value(p);
    }
    AstExpr *expr = parser_node(p, AST_NAMED_ARGUMENT, start->span);
    expr->named.name = parse_name(p);
    parser_expect(p, "=>");
    expr->named.value = parse_argument_value(p);
    expr->span = parser_span(p, start);
    return expr;
}

const AstExpr *parse_call(Parser *p, const Token *start, AstPath path) {
    AstExpr *expr = parser_node(p, AST_CALL, start->span);
    AstCall *call = &expr->call;
    call->path = path;
    call->is_quoted = start->kind != TOKEN_WORD;
    // A term of the Table API may serve several operations, each in the database of its moment.
    call->home = p->arguments ? NULL : ARENA_NEW(p->arena, AstHome);
    call->name = spelling_upper_case(p->c, ast_last_name(path));
    parser_expect(p, "(");
    if (!parser_at(p, ")")) {
        call->is_distinct = !parser_accept(p, "ALL") && parser_accept(p, "DISTINCT");
        do {
            parser_push(p, expr, parse_argument(p));
        } while (parser_accept(p, ","));
        parse_null_treatment(p, call);
        if (parser_accept(p, "ORDER BY")) {
            call->within_group = parse_sort_keys(p);
        }
    }
    parser_close_list(p);
    parse_call_modifiers(p, call);
    expr->span = parser_span(p, start);
    return expr;
}
