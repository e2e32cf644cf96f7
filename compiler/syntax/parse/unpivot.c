// The UNPIVOT clause.
#include "compiler/syntax/parse/grammar.h"

// a, or (a, b)
static AstNameList parse_names(Parser *p) {
    if (parser_at(p, "(")) {
        return parse_name_list(p);
    }
    AstNameList names = {0};
    LIST_PUSH(p->arena, &names, parse_name(p));
    return names;
}

static AstExprList parse_labels(Parser *p) {
    AstExprList labels = {0};
    bool is_list = parser_accept(p, "(");
    do {
        const AstExpr *label = parse_operand(p);
        if (label->kind != AST_LITERAL) {
            parser_error(p, label->span, "a label of UNPIVOT must be a literal");
        }
        LIST_PUSH(p->arena, &labels, label);
    } while (is_list && parser_accept(p, ","));
    if (is_list) {
        parser_close_list(p);
    }
    return labels;
}

static AstUnpivotItem parse_item(Parser *p) {
    const Token *start = p->token;
    AstUnpivotItem item = {.columns = parse_names(p)};
    if (parser_accept(p, "AS")) {
        item.labels = parse_labels(p);
    }
    item.span = parser_span(p, start);
    return item;
}

const AstUnpivot *parse_unpivot(Parser *p, const AstFrom *input) {
    const Token *start = parser_advance(p);
    AstUnpivot *unpivot = ARENA_NEW(p->arena, AstUnpivot);
    unpivot->input = input;
    unpivot->includes_nulls =
        !parser_accept(p, "EXCLUDE NULLS") && parser_accept(p, "INCLUDE NULLS");
    parser_expect(p, "(");
    unpivot->value_names = parse_names(p);
    parser_expect(p, "FOR");
    unpivot->label_names = parse_names(p);
    parser_expect(p, "IN (");
    do {
        LIST_PUSH(p->arena, &unpivot->items, parse_item(p));
    } while (parser_accept(p, ","));
    parser_close_list(p);
    parser_expect(p, ")");
    unpivot->span = parser_span(p, start);
    return unpivot;
}
