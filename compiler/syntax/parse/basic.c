// Names, strings, counts, options and hints: the small parts that every statement is made of.
#include "compiler/syntax/parse/grammar.h"

#include <stdlib.h>

AstName parse_name(Parser *p) {
    if (!token_is_name(p->token)) {
        parser_expected_name(p, "a name");
    }
    const Token *token = parser_advance(p);
    return (AstName){token->text, token->span};
}

AstName parse_any_name(Parser *p) {
    if (p->token->kind != TOKEN_WORD) {
        return parse_name(p);
    }
    const Token *token = parser_advance(p);
    return (AstName){token->text, token->span};
}

AstName parse_upper_word(Parser *p) {
    if (p->token->kind != TOKEN_WORD) {
        parser_expected(p, "a word");
    }
    const Token *token = parser_advance(p);
    return (AstName){token->word, token->span};
}

AstNameList parse_name_list(Parser *p) {
    AstNameList names = {0};
    parser_expect(p, "(");
    do {
        LIST_PUSH(p->arena, &names, parse_name(p));
    } while (parser_accept(p, ","));
    parser_expect(p, ")");
    return names;
}

AstPath parse_path(Parser *p) {
    const Token *start = p->token;
    AstPath path = {0};
    do {
        bool may_be_reserved = p->arguments && path.parts.count > 0; // For a window's w.end.
        LIST_PUSH(p->arena, &path.parts, may_be_reserved ? parse_any_name(p) : parse_name(p));
        if (path.parts.count > AST_MAX_DEPTH) { // Each part may be a field of the one before.
            parser_error(p, parser_span(p, start), "a name has at most %d parts", AST_MAX_DEPTH);
        }
    } while (!parser_at(p, ". *") && parser_accept(p, "."));
    path.span = parser_span(p, start);
    return path;
}

AstPath parse_table_path(Parser *p) {
    if (p->token->kind != TOKEN_STRING) {
        return parse_path(p);
    }
    AstPath path = {.span = p->token->span, .file = ARENA_NEW(p->arena, AstFile)};
    LIST_PUSH(p->arena, &path.parts, (AstName){parse_string(p), path.span});
    *path.file = (AstFile){parse_hints(p), .arena = p->arena};
    return path;
}

AstName parse_optional_alias(Parser *p) {
    if (parser_accept(p, "AS")) {
        return parse_name(p);
    }
    if (!token_is_name(p->token)) {
        return (AstName){0};
    }
    p->bare_alias = p->token;
    return parse_name(p);
}

void parser_refuse_nul(Parser *p, Span span, const char *text, int32_t length) {
    if (memchr(text, '\0', (size_t)length)) {
        parser_error(p, span, "the character U+0000 is not supported here");
    }
}

const char *parse_string(Parser *p) {
    if (p->token->kind != TOKEN_STRING) {
        parser_expected(p, "a string in single quotes");
    } else {
        parser_refuse_nul(p, p->token->span, p->token->text, p->token->length);
    }
    return parser_advance(p)->text;
}

const char *parse_optional_comment(Parser *p) {
    return parser_accept(p, "COMMENT") ? parse_string(p) : NULL;
}

int32_t parse_count(Parser *p) {
    if (p->token->kind != TOKEN_INTEGER) {
        parser_expected(p, "a whole number");
    }
    const Token *token = parser_advance(p);
    long long value = strtoll(token->text, NULL, 10);
    if (value > INT32_MAX) {
        parser_error(p, token->span, "the number is greater than %d", INT32_MAX);
        return 0;
    }
    return (int32_t)value;
}

static AstOption parse_option_key(Parser *p) {
    AstOption option = {.key_span = p->token->span};
    option.key = parse_string(p);
    return option;
}

static AstOption parse_option(Parser *p) {
    AstOption option = parse_option_key(p);
    parser_expect(p, "=");
    option.value_span = p->token->span;
    option.value = parse_string(p);
    return option;
}

static const char *parse_hint_word(Parser *p) {
    TokenKind kind = p->token->kind;
    return kind == TOKEN_SYMBOL || kind == TOKEN_END || kind == TOKEN_STRING
               ? parse_string(p)
               : parser_advance(p)->text;
}

static AstOption parse_hint_option(Parser *p) {
    AstOption option = {.key_span = p->token->span};
    option.key = parse_hint_word(p);
    if (parser_accept(p, "=")) {
        option.value_span = p->token->span;
        option.value = parse_hint_word(p);
    }
    return option;
}

static AstOptionList parse_option_list(Parser *p, AstOption (*parse_one)(Parser *)) {
    AstOptionList options = {0};
    parser_expect(p, "(");
    if (!parser_at(p, ")")) {
        do {
            LIST_PUSH(p->arena, &options, parse_one(p));
        } while (parser_accept(p, ","));
    }
    parser_close_list(p);
    return options;
}

AstOptionList parse_options(Parser *p) {
    return parse_option_list(p, parse_option);
}

AstOptionList parse_option_keys(Parser *p) {
    return parse_option_list(p, parse_option_key);
}

AstHintList parse_hints(Parser *p) {
    AstHintList hints = {0};
    if (!parser_accept(p, "/*+")) {
        return hints;
    }
    do {
        AstHint hint = {.name = parse_upper_word(p)};
        if (parser_at(p, "(")) {
            hint.options = parse_option_list(p, parse_hint_option);
        }
        LIST_PUSH(p->arena, &hints, hint);
    } while (parser_accept(p, ","));
    parser_expect(p, "*/");
    return hints;
}
