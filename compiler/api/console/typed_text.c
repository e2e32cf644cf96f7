#include "compiler/api/console/typed_text.h"

#include "compiler/base/secrets.h"
#include "runtime/options.h"

#include <sys/param.h>

Compiler typed_text_compiler(StcEnvironment *env, const char *sql, size_t length) {
    return (Compiler){.arena = &env->scratch,
                      .text = std_arena_copy(&env->scratch, sql, length),
                      .text_length = (int32_t)length,
                      .catalog = env->compiler.catalog,
                      .settings = env->compiler.settings};
}

TypedText typed_text_read(StcEnvironment *env, const char *sql, size_t length) {
    enum { REPAIR_BUDGET_BYTES = 1 << 20 }; // Each repair has the lexer start again.
    Compiler c = typed_text_compiler(env, sql, length);
    char *text = (char *)c.text;
    TypedText typed = {0};
    for (int64_t budget = REPAIR_BUDGET_BYTES; !lex_script(&c, &typed.tokens);) {
        Span fault = c.error.span;
        bool is_unclosed = strstr(c.error.message, "is never closed") != NULL;
        if (is_unclosed) {
            typed.unclosed = text[fault.start] == '/' ? '*' : text[fault.start];
            typed.unclosed_start = fault.start;
        }
        budget -= fault.start + 1;
        if (is_unclosed || budget < 0) {
            c.text_length = MIN(fault.start, c.text_length - 1);
            text[c.text_length] = '\0';
        } else {
            memset(text + fault.start, '?', (size_t)(fault.end - fault.start));
        }
        c.error = (Diagnostic){0};
    }
    typed.tokens.count--;
    return typed;
}

bool token_is_among(const Token *token, const char *words) {
    size_t length = strlen(token->word);
    for (const char *at = words; length > 0 && (at = strstr(at, token->word)); at++) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

// Each spelling of a statement set has the words STATEMENT SET, and is open until its END.
int typed_text_statement_end(TokenList tokens, int first) {
    bool is_in_set = false;
    int open_cases = 0;
    for (int i = first; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        if (token_is(token, ";")) {
            if (!is_in_set) {
                return i + 1;
            }
            open_cases = 0;
        } else if (i > first && token_is(token, "SET") && token_is(token - 1, "STATEMENT")) {
            is_in_set = true;
        } else if (token_is(token, "CASE")) {
            open_cases++;
        } else if (token_is(token, "END") && open_cases-- == 0) {
            is_in_set = false;
        }
    }
    return -1;
}

bool typed_text_check(StcEnvironment *env, const char *sql) {
    if (!sql) {
        return env_fail(env, "the SQL is NULL");
    }
    return strnlen(sql, (size_t)STC_SCRIPT_LIMIT_BYTES + 1) <= STC_SCRIPT_LIMIT_BYTES ||
           env_fail(env, "the SQL is longer than a script's limit of %d MB",
                    STC_SCRIPT_LIMIT_BYTES >> 20);
}

// ---- Entry points

static bool changes_catalog(const Token *verb) {
    return token_is_among(verb, " ALTER CREATE DROP REPLACE RESET SET USE ");
}

bool stc_split_sql(StcEnvironment *env, const char *sql, StcStatementHandler *handler,
                   void *user_data) {
    ENV_ENTER(env, false);
    if (!typed_text_check(env, sql)) {
        return false;
    }
    size_t length = strlen(sql);
    TypedText typed = typed_text_read(env, sql, length);
    const Token *tokens = typed.tokens.items;
    int first = 0;
    for (int end = 0; (end = typed_text_statement_end(typed.tokens, first)) >= 0; first = end) {
        StcStatementPlace place = {(size_t)tokens[first].span.start,
                                   (size_t)tokens[end - 1].span.end, .is_complete = true,
                                   .changes_catalog = changes_catalog(&tokens[first])};
        if (end > first + 1 && !handler(user_data, &place)) {
            return true;
        }
    }
    bool has_tokens = first < typed.tokens.count;
    if (has_tokens || typed.unclosed) {
        int32_t start = has_tokens ? tokens[first].span.start : typed.unclosed_start;
        handler(user_data, &(StcStatementPlace){(size_t)start, length, false, typed.unclosed,
                                                has_tokens && changes_catalog(&tokens[first])});
    }
    return true;
}

// secrets_hide knows 'key' = 'value', but SET also takes key=value.
static void hide_bare_settings(StcEnvironment *env, char *sql) {
    TokenList tokens = typed_text_read(env, sql, strlen(sql)).tokens;
    for (int i = 3; i < tokens.count; i++) {
        const Token *value = &tokens.items[i];
        if (token_is(value - 3, "SET") && token_is(value - 1, "=") &&
            strcmp(rt_option_shown(&env->scratch, value[-2].text, value->text), value->text) != 0 &&
            !strstr(value->text, RT_OPTION_VARIABLE)) {
            int quote = sql[value->span.start] == '\'';
            memset(sql + value->span.start + quote, '*',
                   (size_t)(value->span.end - value->span.start - 2 * quote));
        }
    }
}

bool stc_hide_secrets(StcEnvironment *env, char *sql) {
    ENV_ENTER(env, false);
    if (!typed_text_check(env, sql)) {
        return false;
    }
    hide_bare_settings(env, sql);
    secrets_hide(&env->scratch, sql);
    return true;
}
