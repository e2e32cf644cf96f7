// Each statement is lexed and parsed on its own. After an error, the next starts past the
// semicolon, or before that at a line which can only be the start of a statement.
#include "compiler/syntax/recovery.h"

#include "compiler/base/limits.h"
#include "compiler/syntax/parse/grammar.h"

typedef struct Recovery {
    Compiler *c;
    DiagnosticList *errors;
    ScriptPartList parts;
    int open_count; // Of the parentheses that the last statement left open.
    bool is_in_set; // Among the inserts of a statement set that has an error.
} Recovery;

static Parser parser_of(Compiler *c, const Token *first, const Token *end) {
    return (Parser){c, c->arena, .first = first, .token = first, .end = end, .furthest = first};
}

static bool is_any(const Token *token, const char *const *phrases, int count) {
    for (int i = 0; i < count; i++) {
        if (parser_at(&(Parser){.token = token}, phrases[i])) {
            return true;
        }
    }
    return false;
}
#define IS_ANY(token, phrases) is_any(token, phrases, STD_COUNT(phrases))

// ---- What a statement was meant to do

// The words up to those that follow an object's name. Any of them may be misspelt.
static NameList heading_of(Compiler *c, const Token *first, const Token *end) {
    enum { MOST_TOKENS = 16 };
    static const char *const SEQUELS[] = {"(",      ";",    "AS",  "WITH",  "LIKE",    "ADD",
                                          "MODIFY", "DROP", "SET", "RESET", "COMMENT", "FROM"};
    NameList names = {0};
    for (const Token *token = first + 1;
         token < end && names.count < MOST_TOKENS && !IS_ANY(token, SEQUELS); token++) {
        LIST_PUSH(c->arena, &names, token->text);
    }
    return names;
}

static Intent intent_of(Compiler *c, const Token *first, const Token *end) {
    static const char *const CHANGES[] = {"ALTER", "DROP", "REPLACE", "CREATE OR"};
    static const char *const DEFINITIONS[] = {"TABLE",    "VIEW",      "FUNCTION", "CATALOG",
                                              "DATABASE", "TEMPORARY", "OR"};
    static const char *const READERS[] = {"SHOW", "DESCRIBE", "DESC", "INSERT"};
    Intent intent = {.changes = IS_ANY(first, CHANGES), .moves = token_is(first, "USE")};
    if (token_is(first, "SET")) {
        const char *line = c->text + first->span.start;
        intent.setting = std_arena_copy(c->arena, line, strcspn(line, ";\r\n"));
    }
    if (first + 1 >= end) {
        return intent;
    }
    if (intent.changes || token_is(first, "CREATE") || IS_ANY(first, DEFINITIONS) ||
        (IS_ANY(first + 1, DEFINITIONS) && !IS_ANY(first, READERS))) {
        intent.names = heading_of(c, first, end);
    }
    return intent;
}

// ---- Where to go on

static bool starts_line(const Compiler *c, const Token *token) {
    const char *at = c->text + token->span.start;
    while (at > c->text && (at[-1] == ' ' || at[-1] == '\t')) {
        at--;
    }
    return at > c->text && (at[-1] == '\n' || at[-1] == '\r');
}

static bool surely_starts_statement(const Compiler *c, const Token *token) {
    static const char *const OPENINGS[] = {"CREATE",
                                           "ALTER",
                                           "DROP TABLE",
                                           "DROP VIEW",
                                           "DROP FUNCTION",
                                           "DROP TEMPORARY",
                                           "INSERT INTO",
                                           "INSERT OVERWRITE",
                                           "EXECUTE STATEMENT",
                                           "BEGIN STATEMENT"};
    return IS_ANY(token, OPENINGS) && starts_line(c, token);
}

// For a token that does not go on with the statement before it.
static bool opens_statement(const Compiler *c, const Token *token) {
    static const char *const OPENINGS[] = {"SELECT", "INSERT",   "SET",    "USE",
                                           "SHOW",   "DESCRIBE", "EXPLAIN"};
    return IS_ANY(token, OPENINGS) || surely_starts_statement(c, token);
}

// The first insert, if the tokens open a statement set however badly; or else NULL.
static const Token *find_first_insert(const Token *first, const Token *end) {
    static const char *const OPENINGS[] = {"EXECUTE", "STATEMENT", "BEGIN"};
    bool is_set = false;
    for (const Token *token = first; token < end; token++) {
        if (token_is(token, "INSERT")) {
            return is_set ? token : NULL;
        }
        is_set |= IS_ANY(token, OPENINGS);
    }
    return NULL;
}

// The first statement that starts after an error, or `end`. An INSERT after WITH needs its tables.
static const Token *find_next_statement(const Compiler *c, const Token *first, const Token *end,
                                        Span error) {
    for (const Token *token = first + 1; token < end && !token_is(first, "WITH"); token++) {
        if (token->span.start >= error.start && surely_starts_statement(c, token)) {
            return token;
        }
    }
    return end;
}

static int count_open_parentheses(const Token *first, const Token *end) {
    int count = 0;
    for (const Token *token = first; token < end; token++) {
        count += token_is(token, "(") - token_is(token, ")");
    }
    return count;
}

// ---- Statements

// An error in a statement set is met again in its insert, perhaps in other words.
static void set_aside(Recovery *r) {
    LIST_EACH (error, *r->errors) {
        if (error->span.start == r->c->error.span.start) {
            r->c->error = (Diagnostic){0};
            return;
        }
    }
    diag_set_aside(r->c, r->errors);
}

// These return the token at which the next statement starts, or `end`.

static const Token *give_up(Recovery *r, const Token *first, const Token *end) {
    Compiler *c = r->c;
    const Token *insert = find_first_insert(first, end);
    const Token *next = insert ? insert : find_next_statement(c, first, end, c->error.span);
    set_aside(r);
    r->open_count = count_open_parentheses(first, next);
    r->is_in_set |= insert || token_is(first, "BEGIN");
    LIST_PUSH(c->arena, &r->parts, (ScriptPart){.intent = intent_of(c, first, next)});
    return next;
}

// A statement that lacks only its semicolon is kept.
static const Token *read_statement(Recovery *r, const Token *first, const Token *end) {
    Parser p = parser_of(r->c, first, end);
    const AstStatement *statement = parse_statement(&p);
    const Token *next = p.token;
    if (p.has_failed) {
        return give_up(r, first, end);
    }
    if (next != end && !parser_accept(&p, ";")) {
        parse_missing_end(&p);
        if (r->c->error.span.start != next->span.start || !starts_line(r->c, next) ||
            !opens_statement(r->c, next)) {
            return give_up(r, first, end);
        }
        set_aside(r);
    }
    LIST_PUSH(r->c->arena, &r->parts, (ScriptPart){statement});
    return next;
}

// Where a semicolon is missing, a lexical error may belong to a later statement than the first.
static const Token *read_before_error(Recovery *r, const Token *first, const Token *end) {
    Compiler *c = r->c;
    Diagnostic lexical = c->error;
    const Token *next = find_next_statement(c, first, end, (Span){0});
    if (next != end && next->span.start <= lexical.span.start && !find_first_insert(first, end)) {
        c->error = (Diagnostic){0};
        return read_statement(r, first, end);
    }
    return give_up(r, first, end);
}

static const Token *read_part(Recovery *r, const Token *first, const Token *end) {
    int open_count = r->open_count;
    r->open_count = 0;
    if (r->c->error.message) {
        return read_before_error(r, first, end);
    }
    if (open_count > 0 && count_open_parentheses(first, end) == -open_count &&
        !opens_statement(r->c, first)) {
        return end; // The rest of a statement that a stray semicolon has cut.
    }
    if (first == end || token_is(first, ";")) {
        return end;
    }
    if (r->is_in_set && token_is(first, "END")) {
        r->is_in_set = false;
        return first + 1;
    }
    return read_statement(r, first, end);
}

ScriptPartList parse_past_errors(Compiler *c, DiagnosticList *errors) {
    Recovery r = {c, errors};
    for (int32_t at = 0; at < c->text_length && errors->count <= LIMIT_DIAGNOSTICS;) {
        TokenList tokens = {0};
        int32_t after = lex_statement(c, at, &tokens);
        const Token *end = &LIST_LAST(tokens);
        const Token *next = read_part(&r, tokens.items, end);
        at = next == end ? after : next->span.start;
    }
    return r.parts;
}
