// The entry points of the parser. grammar.h says where each rule is.
#include "compiler/syntax/parser.h"

#include "compiler/base/limits.h"
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/parse/grammar.h"

typedef void Rule(Parser *p, void *result);

typedef struct Parse {
    Parser parser;
    Rule *rule;
    void *result;
} Parse;

static void apply_rule(void *argument) {
    Parse *parse = argument;
    Parser *p = &parse->parser;
    parse->rule(p, parse->result);
    if (p->token != p->end) {
        parser_expected(p, "nothing more");
    }
}

static bool parse_whole(Compiler *c, Rule *rule, void *result) {
    TokenList tokens = {0};
    if (!lex_script(c, &tokens)) {
        return false;
    }
    const Token *first = tokens.items;
    Parse parse = {{.c = c, .arena = c->arena, .first = first, .token = first, .furthest = first},
                   rule,
                   result};
    parse.parser.end = first + tokens.count - 1;
    limits_run_deep(c, apply_rule, &parse);
    return !parse.parser.has_failed;
}

void parse_missing_end(Parser *p) {
    static const char *const OPENINGS[] = {"CREATE", "DROP", "EXECUTE", "INSERT", "SELECT", "SET"};
    bool follows =
        !p->has_failed && keyword_is_among(p->token->word, OPENINGS, STD_COUNT(OPENINGS));
    parser_expected(p, "the end of the statement");
    if (follows) {
        diag_hint(p->c, "is a ';' missing before it?");
    }
}

static void read_script(Parser *p, void *statements) {
    while (p->token != p->end) {
        if (parser_accept(p, ";")) {
            continue;
        }
        LIST_PUSH(p->arena, (AstStatementList *)statements, parse_statement(p));
        if (p->token != p->end && !parser_accept(p, ";")) {
            parse_missing_end(p);
        }
    }
}

bool parse_script(Compiler *c, AstStatementList *statements) {
    *statements = (AstStatementList){0};
    return parse_whole(c, read_script, statements);
}

static void read_expr(Parser *p, void *expr) {
    *(const AstExpr **)expr = parse_expr(p);
}

const AstExpr *parse_whole_expr(Compiler *c) {
    const AstExpr *expr = NULL;
    return parse_whole(c, read_expr, (void *)&expr) ? expr : NULL;
}

static void read_type(Parser *p, void *type) {
    *(const AstType **)type = parse_type(p);
}

const AstType *parse_whole_type(Compiler *c) {
    const AstType *type = NULL;
    return parse_whole(c, read_type, (void *)&type) ? type : NULL;
}

static void read_path(Parser *p, void *path) {
    *(AstPath *)path = parse_path(p);
}

bool parse_whole_path(Compiler *c, AstPath *path) {
    return parse_whole(c, read_path, path);
}

static void read_list(Parser *p, AstName (*parse_one)(Parser *), AstNameList *names) {
    *names = (AstNameList){0};
    do {
        LIST_PUSH(p->arena, names, parse_one(p));
    } while (parser_accept(p, ","));
}

static void read_names(Parser *p, void *names) {
    read_list(p, parse_name, names);
}

bool parse_whole_names(Compiler *c, AstNameList *names) {
    return parse_whole(c, read_names, names);
}

static void read_aliases(Parser *p, void *names) {
    read_list(p, parse_any_name, names);
}

bool parse_whole_aliases(Compiler *c, AstNameList *names) {
    return parse_whole(c, read_aliases, names);
}

// The list holds the arguments, until the terms take their place.
static void read_terms(Parser *p, void *list) {
    p->arguments = list;
    *(AstTermList *)list = parse_terms(p);
}

bool parse_whole_terms(Compiler *c, AstTermList arguments, AstTermList *terms) {
    *terms = arguments;
    return parse_whole(c, read_terms, terms);
}
