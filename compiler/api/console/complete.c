// Completes the word at the cursor. The token before it says which kind of word is likeliest, and
// the next kind is tried only if none of that kind matches.
#include "compiler/api/console/names.h"
#include "compiler/base/spelling.h"
#include "compiler/binder/statement/statement.h"
#include "compiler/catalog/functions.h"
#include "compiler/catalog/setting_keys.h"
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/unparse.h"

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

// clang-format off
static const char *const VERBS[] = {
    "ALTER", "BEGIN", "CREATE", "DESCRIBE", "DROP", "EXECUTE", "EXPLAIN", "INSERT", "REPLACE",
    "RESET", "SELECT", "SET", "SHOW", "USE", "VALUES", "WITH", NULL,
};

// Those worth offering: most reserved words have no use, and many useful ones are not reserved.
static const char *const KEYWORDS[] = {
    "ADD", "AFTER", "AGGREGATE", "ALL", "AND", "ARRAY", "AS", "ASC", "BEGIN", "BETWEEN", "BIGINT",
    "BINARY", "BOOLEAN", "BY", "BYTES", "CASE", "CAST", "CATALOG", "CATALOGS", "CHAR", "COLUMNS",
    "COMMENT", "CONSTRAINT", "CREATE", "CROSS", "CUBE", "CUMULATE", "CURRENT", "DATABASE",
    "DATABASES", "DATE", "DAY", "DECIMAL", "DEFINE", "DESC", "DESCRIPTOR", "DISTINCT", "DOUBLE",
    "DROP", "END", "ENFORCED", "ESCAPE", "EXCEPT", "EXCLUDING", "EXISTS", "FALSE", "FETCH",
    "FILTER", "FIRST", "FLOAT", "FOLLOWING", "FOR", "FROM", "FULL", "FUNCTION", "FUNCTIONS",
    "GROUP", "GROUPING", "HAVING", "HOP", "HOUR", "IF", "IN", "INCLUDING", "INNER", "INSERT", "INT",
    "INTERSECT", "INTERVAL", "INTO", "IS", "JOIN", "KEY", "LANGUAGE", "LAST", "LATERAL", "LEFT",
    "LIKE", "LIMIT", "MAP", "MATCH_RECOGNIZE", "MEASURES", "METADATA", "MINUTE", "MODIFY", "MONTH",
    "MULTISET", "NATURAL", "NOT", "NULL", "NULLS", "OF", "OFFSET", "ON", "OR", "ORDER", "OUTER",
    "OVER", "OVERWRITE", "PARTITION", "PARTITIONED", "PATTERN", "PRECEDING", "PRIMARY", "QUALIFY",
    "RANGE", "RENAME", "RESET", "RETURNS", "RIGHT", "ROLLUP", "ROW", "ROWS", "SECOND", "SELECT",
    "SESSION", "SET", "SETS", "SIMILAR", "SMALLINT", "STATEMENT", "STRING", "SYSTEM_TIME", "TABLE",
    "TABLES", "TEMPORARY", "TIME", "TIMESTAMP", "TIMESTAMP_LTZ", "TINYINT", "TO", "TRUE",
    "TRY_CAST", "TUMBLE", "UNBOUNDED", "UNION", "UNNEST", "USING", "VALUES", "VARBINARY", "VARCHAR",
    "VIEW", "VIEWS", "VIRTUAL", "WATERMARK", "WHERE", "WINDOW", "WITH", "WITHIN", "YEAR",
    NULL,
};
// clang-format on

static const char *const CASE_KEYWORDS[] = {"ELSE", "THEN", "WHEN", NULL};

typedef struct Completion {
    StcEnvironment *env;
    Compiler *c;
    TokenList statement; // All of it, also what follows the cursor.
    int previous;        // The position there of the token before the word, or -1.
    char quote;          // That opens the word, or 0.
    const char *prefix;  // What is typed of the word, without that quote.
    size_t start;
    NameList texts;
} Completion;

// ---- Offering

static bool offer(Completion *completion, const char *text) {
    LIST_PUSH(completion->c->arena, &completion->texts, text);
    return true;
}

static bool matches(const Completion *completion, const char *word, bool heeds_case) {
    return (heeds_case ? strncmp : strncasecmp)(word, completion->prefix,
                                                strlen(completion->prefix)) == 0;
}

static bool is_plain_name(const Completion *completion, const char *name) {
    TokenList tokens = typed_text_read(completion->env, name, strlen(name)).tokens;
    return tokens.count == 1 && tokens.items->kind == TOKEN_WORD && !tokens.items->is_reserved &&
           strcmp(tokens.items->text, name) == 0;
}

// These return whether they offered anything.

static bool offer_names(Completion *completion, NameList names, bool heeds_case) {
    bool has_offered = false;
    LIST_EACH (name, names) {
        if (matches(completion, *name, heeds_case)) {
            bool is_bare = !completion->quote && is_plain_name(completion, *name);
            has_offered = offer(completion, is_bare ? *name : unparse_name(completion->c, *name));
        }
    }
    return has_offered;
}

static bool offer_nearest_names(Completion *completion, NameList names) {
    return offer_names(completion, names, true) || offer_names(completion, names, false);
}

// In the letter case of what is typed.
static bool offer_words(Completion *completion, NameList words, const char *ending) {
    Compiler *c = completion->c;
    const char *prefix = completion->prefix;
    bool is_lower = *prefix && strcmp(prefix, spelling_upper_case(c, prefix)) != 0;
    bool has_offered = false;
    LIST_EACH (word, words) {
        if (!completion->quote && matches(completion, *word, false)) {
            const char *cased = (is_lower ? spelling_lower_case : spelling_upper_case)(c, *word);
            has_offered =
                offer(completion, FORMAT(c, "%s%s%s", prefix, cased + strlen(prefix), ending));
        }
    }
    return has_offered;
}

static bool has_word(TokenList statement, const char *word) {
    LIST_EACH (token, statement) {
        if (token_is(token, word)) {
            return true;
        }
    }
    return false;
}

static bool offer_keywords(Completion *completion, const char *const *keywords) {
    NameList words = {0};
    option_keys_add(completion->c, &words, keywords);
    if (keywords == KEYWORDS && has_word(completion->statement, "CASE")) {
        option_keys_add(completion->c, &words, CASE_KEYWORDS);
    }
    return offer_words(completion, words, " ");
}

static bool offer_functions(Completion *completion) {
    Compiler *c = completion->c;
    NameList names = callable_names(c, catalog_function_names(c, catalog_current(c->catalog)));
    NameList called = {0};
    NameList bare = {0};
    LIST_EACH (name, names) {
        const char *word = spelling_upper_case(c, *name);
        bool is_bare = keyword_is_reserved(word) &&
                       (strstr(word, "CURRENT_") == word || strstr(word, "LOCALTIME") == word);
        if (!keyword_is_among(word, KEYWORDS, STD_COUNT(KEYWORDS) - 1)) {
            LIST_PUSH(c->arena, is_bare ? &bare : &called, word);
        }
    }
    bool has_offered = offer_words(completion, bare, " ");
    return offer_words(completion, called, "(") || has_offered;
}

// ---- Inside a string

static void offer_settings(Completion *completion) {
    NameList keys = setting_honoured_keys(completion->c);
    LIST_EACH (key, keys) {
        if (matches(completion, *key, true)) {
            offer(completion, unparse_string(completion->c, *key));
        }
    }
}

// A folder's string stays open, for the name of a file in it.
static void offer_path(Completion *completion, const char *path) {
    Compiler *c = completion->c;
    const char *quoted = unparse_string(c, path);
    struct stat file;
    bool is_folder = stat(path, &file) == 0 && S_ISDIR(file.st_mode);
    offer(completion, is_folder ? FORMAT(c, "%.*s/", (int)strlen(quoted) - 1, quoted) : quoted);
}

static void offer_paths(Completion *completion) {
    Compiler *c = completion->c;
    const char *slash = strrchr(completion->prefix, '/');
    const char *start = slash ? slash + 1 : completion->prefix;
    const char *folder = FORMAT(c, "%.*s", (int)(start - completion->prefix), completion->prefix);
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing) {
        return;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strncmp(name, start, strlen(start)) == 0 && (*name != '.' || *start == '.')) {
            offer_path(completion, FORMAT(c, "%s%s", folder, name));
        }
    }
    closedir(listing);
}

// ---- By the token before

// No operand can come next, but a keyword can.
static bool wants_keyword(const Token *token, int position) {
    if (token->kind == TOKEN_SYMBOL) {
        return token_is_among(token, " ) ] ") ||
               (position > 0 && token_is(token, "*") && token_is_among(token - 1, " SELECT , . "));
    }
    return !token->is_reserved ||
           !token_is_among(token, " SELECT DISTINCT ALL WHERE HAVING QUALIFY ON BY AND OR NOT CASE "
                                  "WHEN THEN ELSE BETWEEN LIKE FOR OF ");
}

static void offer_operands(Completion *completion) {
    NameList columns = names_of_columns(completion->env, completion->c, completion->statement);
    if (!offer_names(completion, columns, true)) {
        offer_names(completion, columns, false);
        offer_keywords(completion, KEYWORDS);
        offer_functions(completion);
    }
}

static void offer_tables(Completion *completion) {
    Compiler *c = completion->c;
    DatabasePath home = catalog_current(c->catalog);
    if (!offer_nearest_names(completion, catalog_entry_names(c, home, false)) &&
        *completion->prefix && !offer_keywords(completion, KEYWORDS)) {
        offer_nearest_names(completion, catalog_database_names(c, home.catalog));
        offer_nearest_names(completion, catalog_catalog_names(c));
        if (completion->texts.count == 0) { // As in EXTRACT(DAY FROM ts).
            offer_operands(completion);
        }
    }
}

static void offer_after(Completion *completion, const Token *token) {
    Compiler *c = completion->c;
    TokenList statement = completion->statement;
    int position = completion->previous;
    if (position > 0 && token_is(token, ".")) {
        NameList path = names_path_ending_at(c, statement, position - 1);
        offer_nearest_names(completion, names_within(completion->env, c, statement, path));
    } else if (names_table_follows(statement, position)) {
        offer_tables(completion);
    } else if (token_is(token, "CATALOG")) {
        offer_nearest_names(completion, catalog_catalog_names(c));
    } else if (token_is_among(token, " USE DATABASE ")) {
        NameList databases = catalog_database_names(c, catalog_current(c->catalog).catalog);
        if (!offer_nearest_names(completion, databases)) {
            offer_keywords(completion, KEYWORDS);
        }
    } else if (!wants_keyword(token, position) || !offer_keywords(completion, KEYWORDS)) {
        offer_operands(completion);
    }
}

static void offer_all(Completion *completion, const char *const *commands) {
    const Token *token =
        completion->previous >= 0 ? &completion->statement.items[completion->previous] : NULL;
    if (completion->quote == '\'') {
        bool is_key = completion->previous == 0 && token_is_among(token, " SET RESET ");
        (is_key ? offer_settings : offer_paths)(completion);
    } else if (token) {
        offer_after(completion, token);
    } else {
        offer_keywords(completion, VERBS);
        offer_keywords(completion, commands);
    }
}

// ---- Finding the word

// Returns false inside a comment or the code of a function.
static bool find_word(Completion *completion, const char *sql, size_t cursor) {
    // One letter more makes a token of a word that is not begun, unless a comment takes it.
    const char *probe = FORMAT(completion->c, "%.*sa", (int)cursor, sql);
    TypedText typed = typed_text_read(completion->env, probe, cursor + 1);
    if (typed.unclosed == '\'' || typed.unclosed == '`') {
        completion->quote = typed.unclosed;
        completion->start = (size_t)typed.unclosed_start;
    } else if (typed.tokens.count > 0 && LIST_LAST(typed.tokens).kind == TOKEN_WORD &&
               (size_t)LIST_LAST(typed.tokens).span.end > cursor) {
        completion->start = (size_t)LIST_LAST(typed.tokens).span.start;
    } else {
        return false;
    }
    size_t first = completion->start + (completion->quote != 0);
    completion->prefix = std_arena_copy(completion->c->arena, sql + first, cursor - first);
    return true;
}

// Reads the text with a plain word in place of the one at the cursor, whose quote may be open.
static void find_statement(Completion *completion, const char *sql, size_t cursor) {
    const char *rest = sql + cursor + (completion->quote && sql[cursor] == completion->quote);
    const char *text = FORMAT(completion->c, "%.*s a %s", (int)completion->start, sql, rest);
    TokenList tokens = typed_text_read(completion->env, text, strlen(text)).tokens;
    int word = 0;
    while (word < tokens.count && (size_t)tokens.items[word].span.start < completion->start) {
        word++;
    }
    int first = word;
    while (first > 0 && !token_is(&tokens.items[first - 1], ";")) {
        first--;
    }
    int end = word;
    while (end < tokens.count && !token_is(&tokens.items[end], ";")) {
        end++;
    }
    completion->statement = (TokenList){tokens.items + first, end - first};
    completion->previous = word - first - 1;
}

static NameList without_repeats(NameList sorted) {
    NameList distinct = {sorted.items};
    LIST_EACH (text, sorted) {
        if (distinct.count == 0 || strcmp(LIST_LAST(distinct), *text) != 0) {
            distinct.items[distinct.count++] = *text;
        }
    }
    return distinct;
}

bool stc_complete_sql(StcEnvironment *env, const char *sql, size_t cursor,
                      const char *const *commands, StcCompletionHandler *handler, void *user_data) {
    ENV_ENTER(env, false);
    if (!typed_text_check(env, sql)) {
        return false;
    }
    if (cursor > strlen(sql)) {
        return env_fail(env, "the cursor is past the end of the SQL");
    }
    Compiler c = typed_text_compiler(env, "", 0);
    Completion completion = {env, &c, .start = cursor};
    if (find_word(&completion, sql, cursor)) {
        find_statement(&completion, sql, cursor);
        offer_all(&completion, commands ? commands : (const char *const[]){NULL});
    }
    NameList texts = without_repeats(spelling_sorted(completion.texts));
    handler(user_data, completion.start, texts.items, texts.count);
    return true;
}
