// The lexer. It relies on the NUL after the script to look ahead without checking the length.
//
// A rule that fails still passes what it could not read, so that lex_statement can go on after it.
#include "compiler/syntax/lexer.h"

#include "compiler/base/limits.h"
#include "compiler/base/spelling.h"
#include "compiler/syntax/ast.h"
#include "compiler/syntax/escapes.h"
#include "compiler/syntax/keywords.h"

#include <ctype.h>
#include <strings.h>
#include <sys/param.h>
#include <utf8proc.h>

typedef struct Lexer {
    Compiler *c;
    const char *at;
    const char *end;
    TokenList tokens;
    IntList open_parentheses;
    int statement_start; // The index of the statement's first token.
    bool is_in_hint;
    bool is_in_function; // The statement has had the word FUNCTION.
    bool is_recovering;  // The script is known to have an error.
} Lexer;

// Longer symbols come before their prefixes.
static const char *const SYMBOLS[] = {
    "(", ")", ",", ";", ".", "/*+", "=>", "<>", "!=", "<=", ">=", "||", "=", "<",
    ">", "+", "-", "*", "/", "%",   "[",  "]",  "{",  "}",  "|",  "^",  "?", ":"};

void lex_report_depth(Compiler *c, Span span) {
    diag_error(c, span, "the SQL is nested more than %d levels deep", AST_MAX_DEPTH);
}

static Span span_of(const Lexer *l, const char *start, const char *end) {
    return (Span){(int32_t)(start - l->c->text), (int32_t)(end - l->c->text)};
}

static bool fail(Lexer *l, const char *start, int size, const char *message) {
    diag_error(l->c, span_of(l, start, start + size), "%s", message);
    return false;
}

static bool looks_at(const Lexer *l, const char *text) {
    return strncasecmp(l->at, text, strlen(text)) == 0;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

// The size of the character at hand, or 0 if it is not UTF-8.
static int peek_character(const Lexer *l, int32_t *code) {
    int size = (int)utf8proc_iterate((const uint8_t *)l->at, l->end - l->at, code);
    return size > 0 ? size : 0;
}

static int space_size(const Lexer *l) {
    enum { ZERO_WIDTH_SPACE = 0x200B, BYTE_ORDER_MARK = 0xFEFF };
    int32_t code = 0;
    int size = peek_character(l, &code);
    bool is_space = (code >= '\t' && code <= '\r') || code == ZERO_WIDTH_SPACE ||
                    code == BYTE_ORDER_MARK || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
    return is_space ? size : 0;
}

static int name_character_size(const Lexer *l) {
    int32_t code = 0;
    int size = peek_character(l, &code);
    utf8proc_category_t category = utf8proc_category(code);
    bool is_letter_or_digit = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL;
    return is_letter_or_digit || code == '_' || code == '$' ? size : 0;
}

static bool skip_spaces_and_comments(Lexer *l) {
    while (true) {
        int size = space_size(l);
        if (size > 0) {
            l->at += size;
        } else if (looks_at(l, "--") || looks_at(l, "//")) {
            l->at += strcspn(l->at, "\r\n");
        } else if (looks_at(l, "/*") && l->at[2] != '+') {
            const char *close = memmem(l->at + 2, (size_t)(l->end - l->at - 2), "*/", 2);
            if (!close) {
                fail(l, l->at, 2, "the comment is never closed");
                l->at = l->end;
                return false;
            }
            l->at = close + 2;
        } else {
            return true;
        }
    }
}

// Adds the token that runs from `start` up to the position at hand.
static Token *add_token(Lexer *l, TokenKind kind, const char *start) {
    int32_t length = (int32_t)(l->at - start);
    Token token = {.kind = kind, .span = span_of(l, start, l->at), .length = length, .word = ""};
    token.text = std_arena_copy(l->c->arena, start, (size_t)length);
    LIST_PUSH(l->c->arena, &l->tokens, token);
    return &l->tokens.items[l->tokens.count - 1];
}

// A NUL is the mark of UTF-16 or of a file that is no text, of which nothing more can be read.
static bool fail_on_encoding(Lexer *l) {
    if (!l->c->error.message) {
        fail(l, l->at, 1, "the script is not UTF-8 text");
        diag_hint(l->c, "save it as UTF-8");
        l->at = memchr(l->at, '\0', (size_t)(l->end - l->at)) ? l->end - 1 : l->at;
    }
    l->at++;
    return false;
}

// Passes a character of a string or of code. Returns false if it is not text.
static bool skip_character(Lexer *l) {
    int32_t code = 0;
    int size = peek_character(l, &code);
    l->at += code == 0 ? 0 : size;
    return (size > 0 && code != 0) || fail_on_encoding(l);
}

// Passes the rest of the line from `start`, but for a semicolon at its end.
static void skip_line(Lexer *l, const char *start) {
    l->at = start + strcspn(start, "\r\n");
    const char *last = l->at - 1;
    while (last > start && isblank((unsigned char)*last)) {
        last--;
    }
    l->at = *last == ';' ? last : l->at;
}

// After a missing quote, the quote that opens a string on a later line seems to close one.
static bool has_run_away(const Lexer *l, const char *open) {
    return l->is_recovering && open + strcspn(open, "\r\n") < l->at &&
           strchr(" \t\r\n(=,.", l->at[-2]) && !strchr(" \t\r\n,);|=<>]", *l->at);
}

static bool skip_quoted(Lexer *l, bool has_backslashes) {
    const char *open = l->at++;
    bool is_text = true;
    bool is_escaped = false;
    bool is_closed = false;
    while (l->at < l->end && !is_closed) {
        char byte = *l->at;
        is_text &= skip_character(l);
        if (byte == *open && !is_escaped) {
            is_closed = *l->at != *open;
            l->at += !is_closed;
        }
        is_escaped = has_backslashes && byte == '\\' && !is_escaped;
    }
    if (is_closed && !has_run_away(l, open)) {
        return is_text;
    }
    skip_line(l, open);
    return fail(l, open, 1,
                *open == '`' ? "the backtick is never closed" : "the string is never closed");
}

// Reads a quoted token after `prefix` bytes, and halves the doubled quotes.
static Token *lex_quoted(Lexer *l, TokenKind kind, int prefix, bool has_backslashes) {
    const char *start = l->at;
    l->at += prefix;
    const char *open = l->at;
    if (!skip_quoted(l, has_backslashes)) {
        return NULL;
    }
    Token *token = add_token(l, kind, start);
    char *text = ARENA_ARRAY(l->c->arena, char, token->length);
    token->text = text;
    token->length = 0;
    for (const char *at = open + 1; at < l->at - 1; at++) {
        if (has_backslashes && *at == '\\') {
            text[token->length++] = *at++;
        } else if (*at == *open) {
            at++;
        }
        text[token->length++] = *at;
    }
    return token;
}

static bool lex_quoted_name(Lexer *l) {
    const Token *token = lex_quoted(l, TOKEN_QUOTED_NAME, 0, false);
    return token && (token->length > 0 || fail(l, l->at - 2, 2, "a name cannot be empty"));
}

static bool lex_unicode_string(Lexer *l) {
    Token *token = lex_quoted(l, TOKEN_STRING, 2, false);
    if (!token || !skip_spaces_and_comments(l)) {
        return false;
    }
    char escape = '\\';
    if (looks_at(l, "UESCAPE")) {
        l->at += strlen("UESCAPE");
        l->at += strspn(l->at, " \t\r\n");
        if (l->at[0] != '\'' || !ispunct((unsigned char)l->at[1]) || l->at[2] != '\'') {
            return fail(l, l->at, 1, "UESCAPE needs one punctuation character, in quotes");
        }
        escape = l->at[1];
        l->at += 3;
        token->span.end = span_of(l, l->at, l->at).end;
    }
    return escapes_decode_unicode(l->c, token, escape);
}

static void skip_digits(Lexer *l) {
    l->at += strspn(l->at, "0123456789");
}

static void lex_number(Lexer *l) {
    const char *start = l->at;
    TokenKind kind = TOKEN_INTEGER;
    skip_digits(l);
    if (*l->at == '.') {
        kind = TOKEN_DECIMAL;
        l->at++;
        skip_digits(l);
    }
    if (looks_at(l, "e")) {
        const char *digits = l->at + (l->at[1] == '+' || l->at[1] == '-' ? 2 : 1);
        if (is_digit(*digits)) {
            kind = TOKEN_DOUBLE;
            l->at = digits;
            skip_digits(l);
        }
    }
    add_token(l, kind, start);
}

static void lex_word(Lexer *l) {
    const char *start = l->at;
    for (int size = name_character_size(l); size > 0; size = name_character_size(l)) {
        l->at += size;
        if (l->is_in_function && looks_at(l, "$$")) {
            break;
        }
    }
    Token *token = add_token(l, TOKEN_WORD, start);
    const char *word = spelling_upper_case(l->c, token->text);
    token->word = word;
    token->is_reserved = keyword_is_reserved(word);
    l->is_in_function |= strcmp(word, "FUNCTION") == 0;
}

// The size of the $$ or $tag$ at hand, or 0. In other statements those are names, as in Flink.
static int code_quote_size(const Lexer *l) {
    if (!l->is_in_function || *l->at != '$') {
        return 0;
    }
    int size = 1;
    while (isalnum((unsigned char)l->at[size]) || l->at[size] == '_') {
        size++;
    }
    return l->at[size] == '$' ? size + 1 : 0;
}

static bool lex_code(Lexer *l, int quote_size) {
    const char *start = l->at;
    const char *text = start + quote_size;
    const char *close = memmem(text, (size_t)(l->end - text), start, (size_t)quote_size);
    if (!close) {
        diag_error(l->c, span_of(l, start, text), "the %.*s is never closed", quote_size, start);
        l->at = l->end;
        return false;
    }
    bool is_text = true;
    for (l->at = text; l->at < close;) {
        is_text &= skip_character(l);
    }
    if (!is_text) {
        l->at = MAX(l->at, close + quote_size);
        return false;
    }
    l->at += quote_size;
    Token *token = add_token(l, TOKEN_CODE, start);
    token->length = (int32_t)(close - text);
    token->text = std_arena_copy(l->c->arena, text, (size_t)token->length);
    return true;
}

static bool add_symbol(Lexer *l, const char *symbol) {
    const char *start = l->at;
    l->at += strlen(symbol);
    Token *token = add_token(l, TOKEN_SYMBOL, start);
    token->word = strcmp(symbol, "!=") == 0 ? "<>" : symbol;
    int index = l->tokens.count - 1;
    IntList *open = &l->open_parentheses;
    if (*symbol == '(') {
        LIST_PUSH(l->c->arena, open, index);
    } else if (*symbol == ')' && open->count > 0) {
        int opener = open->items[--open->count];
        l->tokens.items[opener].closer = index - opener;
    } else if (*symbol == ';') {
        open->count = 0;
        l->statement_start = index + 1;
        l->is_in_function = false;
    } else if (strcmp(symbol, "/*+") == 0 || strcmp(symbol, "*/") == 0) {
        l->is_in_hint = *symbol == '/';
    }
    if (open->count > AST_MAX_DEPTH) {
        lex_report_depth(l->c, token->span);
        return false;
    }
    return true;
}

// What is between double quotes was meant as one token, and may be the name of a table.
static void skip_double_quoted(Lexer *l) {
    size_t length = strcspn(l->at, "\"\r\n");
    if (l->at[length] == '"') {
        l->at += length;
        add_token(l, TOKEN_QUOTED_NAME, l->at - length);
        l->at++;
    }
}

static void report_character(Lexer *l, int32_t code, int size) {
    diag_error(l->c, span_of(l, l->at, l->at + size), "unexpected character '%.*s' (U+%04X)", size,
               l->at, (unsigned)code);
    bool is_curly_quote = code >= 0x2018 && code <= 0x201F;
    if (code == '"' || is_curly_quote) {
        diag_hint(l->c, "write a string as 'text' and a name as `name`");
    } else if (code == '#') {
        diag_hint(l->c, "a comment starts with --");
    } else if (code == '@') {
        diag_hint(l->c, "write a name that has it in backticks, as in `@timestamp`");
    }
}

static bool fail_on_character(Lexer *l) {
    int32_t code = 0;
    int size = peek_character(l, &code);
    if (size == 0 || code == 0) {
        return fail_on_encoding(l);
    }
    if (!l->c->error.message) {
        report_character(l, code, size);
    }
    l->at += size;
    if (code == '"') {
        skip_double_quoted(l);
    }
    return false;
}

static bool lex_symbol(Lexer *l) {
    if (l->is_in_hint && looks_at(l, "*/")) {
        return add_symbol(l, "*/");
    }
    for (int i = 0; i < STD_COUNT(SYMBOLS); i++) {
        if (looks_at(l, SYMBOLS[i])) {
            return add_symbol(l, SYMBOLS[i]);
        }
    }
    return fail_on_character(l);
}

// Flink's SQL client also takes SET key=value, whose two sides follow no rule of SQL.
static bool lex_bare_setting(Lexer *l) {
    int position = l->tokens.count - l->statement_start;
    if ((position != 1 && position != 3) || strchr("'\"`;=", *l->at)) {
        return false;
    }
    const char *verb = l->tokens.items[l->statement_start].word;
    if (strcmp(verb, "SET") != 0 && strcmp(verb, "RESET") != 0) {
        return false;
    }
    const char *start = l->at;
    l->at += strcspn(l->at, position == 1 ? " \t\r\n;=" : " \t\r\n;");
    add_token(l, TOKEN_STRING, start);
    return true;
}

// The length of what says only that the following string is Unicode text, as all strings are.
static int charset_prefix_size(const Lexer *l) {
    static const char *const PREFIXES[] = {"'",       "N'",       "_UTF8'",    "_UTF16'",
                                           "_UTF-8'", "_UTF-16'", "_UTF-16LE'"};
    for (int i = 0; i < STD_COUNT(PREFIXES); i++) {
        if (looks_at(l, PREFIXES[i])) {
            return (int)strlen(PREFIXES[i]) - 1;
        }
    }
    return -1;
}

static bool lex_token(Lexer *l) {
    if (lex_bare_setting(l)) {
        return true;
    }
    if (is_digit(l->at[0]) || (l->at[0] == '.' && is_digit(l->at[1]))) {
        lex_number(l);
        return true;
    }
    if (*l->at == '`') {
        return lex_quoted_name(l);
    }
    int prefix = charset_prefix_size(l);
    if (prefix >= 0) {
        return lex_quoted(l, TOKEN_STRING, prefix, false) != NULL;
    }
    if (looks_at(l, "U&'")) {
        return lex_unicode_string(l);
    }
    if (looks_at(l, "X'")) {
        Token *token = lex_quoted(l, TOKEN_BINARY, 1, false);
        return token && escapes_decode_hex(l->c, token);
    }
    if (looks_at(l, "E'")) {
        Token *token = lex_quoted(l, TOKEN_STRING, 1, true);
        return token && escapes_decode_c_style(l->c, token);
    }
    if (code_quote_size(l) > 0) {
        return lex_code(l, code_quote_size(l));
    }
    if (name_character_size(l) > 0) {
        lex_word(l);
        return true;
    }
    return lex_symbol(l);
}

// An error at the end is shown right after the last token, not below the comments.
static TokenList finish(Lexer *l, int32_t start) {
    l->at = l->c->text + (l->tokens.count ? LIST_LAST(l->tokens).span.end : start);
    add_token(l, TOKEN_END, l->at);
    return l->tokens;
}

static bool check_token_count(Lexer *l) {
    return l->tokens.count < LIMIT_TOKENS ||
           diag_error(l->c, span_of(l, l->at, l->at + 1),
                      "the script has more than the limit of %d tokens", LIMIT_TOKENS);
}

bool lex_script(Compiler *c, TokenList *tokens) {
    int32_t start = diag_source(c, c->text_length).start;
    Lexer l = {.c = c, .at = c->text + start, .end = c->text + c->text_length};
    while (skip_spaces_and_comments(&l)) {
        if (l.at == l.end) {
            *tokens = finish(&l, start);
            return true;
        }
        if (!check_token_count(&l) || !lex_token(&l)) {
            break;
        }
    }
    return false;
}

// ---- One statement at a time

static bool ends_with(const Lexer *l, const char *const *words, int count) {
    bool matches = l->tokens.count >= count;
    for (int i = 0; matches && i < count; i++) {
        matches = strcmp(l->tokens.items[l->tokens.count - count + i].word, words[i]) == 0;
    }
    return matches;
}

// A comment that starts with # stands alone, and does not spoil the statement after it.
int32_t lex_statement(Compiler *c, int32_t start, TokenList *tokens) {
    static const char *const SET_START[] = {"STATEMENT", "SET"};
    static const char *const SET_END[] = {";", "END", ";"};
    Lexer l = {c, c->text + start, c->text + c->text_length, .is_recovering = true};
    bool is_set = false;
    bool has_ended = false;
    while (!has_ended && skip_spaces_and_comments(&l) && l.at < l.end) {
        if (!check_token_count(&l)) {
            l.at = l.end;
        } else if (l.tokens.count == 0 && *l.at == '#') {
            fail_on_character(&l);
            l.at += strcspn(l.at, "\r\n");
            has_ended = true;
        } else if (lex_token(&l)) {
            is_set |= ends_with(&l, SET_START, STD_COUNT(SET_START));
            has_ended = is_set ? ends_with(&l, SET_END, STD_COUNT(SET_END))
                               : l.statement_start == l.tokens.count;
        }
    }
    int32_t end = span_of(&l, l.at, l.at).end;
    *tokens = finish(&l, start);
    return end;
}
