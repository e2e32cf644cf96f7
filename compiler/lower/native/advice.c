// Knows the mistakes that are easily made in an inline body. It refuses those that C would accept,
// and explains those that it does not.
#include "compiler/lower/native/c_types.h"
#include "compiler/lower/native/draft.h"

#include <strings.h>

// The argument that the token names, as an index; or -1.
static int argument_at(const NativeDraft *d, NameList names, int at) {
    const COutline *outline = &d->outline;
    bool is_member = outline_has(outline, at - 1, ".") ||
                     (outline_has(outline, at - 2, "-") && outline_has(outline, at - 1, ">"));
    for (int i = 0; !is_member && i < names.count; i++) {
        if (outline_has(outline, at, names.items[i])) {
            return i;
        }
    }
    return -1;
}

// ---- What C accepts

static bool is_equality(const COutline *outline, int at) {
    return (outline_has(outline, at, "=") || outline_has(outline, at, "!")) &&
           outline_has(outline, at + 1, "=");
}

static bool is_compared_with_null(const COutline *outline, int at) {
    return (is_equality(outline, at + 1) && outline_has(outline, at + 3, "NULL")) ||
           (is_equality(outline, at - 2) && outline_has(outline, at - 3, "NULL") &&
            !outline_has(outline, at + 1, "."));
}

static bool reads_to_nul(const COutline *outline, int at) {
    static const char *const names[] = {
        "atof",    "atoi",       "atol",    "atoll",    "puts",     "sscanf",    "stc_string",
        "strchr",  "strcasecmp", "strcmp",  "strcspn",  "strdup",   "strlen",    "strpbrk",
        "strrchr", "strspn",     "strstr",  "strtod",   "strtof",   "strtok",    "strtok_r",
        "strtol",  "strtoll",    "strtoul", "strtoull", "strptime", "strcasestr"};
    for (int i = 0; i < STD_COUNT(names); i++) {
        if (outline_has(outline, at, names[i])) {
            return outline_has(outline, at + 1, "(");
        }
    }
    return false;
}

// Whether the token starts "NAME.data", where that is taken for a C string.
static bool is_taken_for_c_string(const NativeDraft *d, int at) {
    const COutline *outline = &d->outline;
    if (!outline_has(outline, at + 1, ".") || !outline_has(outline, at + 2, "data") ||
        outline_has(outline, at + 3, "[")) {
        return false;
    }
    bool is_returned = outline_has(outline, at - 1, "return") &&
                       (outline_has(outline, at + 3, ";") || outline_has(outline, at + 3, "+"));
    bool is_second = outline_has(outline, at - 1, ",") && outline_has(outline, at + 3, ")") &&
                     reads_to_nul(outline, at - 4);
    return is_returned || is_second || reads_to_nul(outline, at - 2);
}

static const char *mistake_at(const NativeDraft *d, int at, const char *name, const SqlType *type) {
    StdArena *arena = d->c->arena;
    if (is_compared_with_null(&d->outline, at)) {
        return std_arena_format(arena,
                                "'%s' is no pointer: test %s_is_null, which only CALLED ON NULL "
                                "INPUT can make true",
                                name, name);
    }
    if (type_is_string(type) && is_taken_for_c_string(d, at)) {
        return std_arena_format(arena,
                                "%s.data does not end with a NUL: use %s.length, or "
                                "stc_c_string(call, %s)",
                                name, name, name);
    }
    return NULL;
}

bool advice_check_statements(const NativeDraft *d) {
    NameList names = c_names_of(d->c, d->function->arguments);
    for (int at = d->outline.statements; at < d->outline.tokens.count; at++) {
        int index = argument_at(d, names, at);
        const char *mistake = index < 0 ? NULL
                                        : mistake_at(d, at, names.items[index],
                                                     d->function->arguments.items[index].type);
        if (mistake) {
            return message_at_line(d, outline_line(&d->outline, at), mistake);
        }
    }
    return true;
}

// ---- What it does not

static bool is_word_at(const char *line, const char *at, size_t length) {
    return (at == line || !outline_is_identifier((char[]){'_', at[-1], '\0'})) &&
           (at[length] == '\0' || !outline_is_identifier((char[]){'_', at[length], '\0'}));
}

// Where the line first has the word, in any letter case; or NULL.
static const char *find_word(const char *line, const char *word) {
    for (const char *at = line; *word && (at = strcasestr(at, word)); at++) {
        if (is_word_at(line, at, strlen(word))) {
            return at;
        }
    }
    return NULL;
}

static const char *members_of(const SqlType *type) {
    if (type_is_string(type)) {
        return "data, length";
    }
    if (type_is_composite(type)) {
        return type->kind == SQL_ARRAY ? "items, nulls, count"
               : type->kind == SQL_ROW ? "values, nulls"
                                       : "keys, values";
    }
    if (type_is_timestamp(type)) {
        return "milliseconds, nanoseconds";
    }
    return type->kind == SQL_DECIMAL ? "unscaled, high, scale" : NULL;
}

static const char *explain_arguments(const NativeDraft *d, const char *text, const char *line) {
    FieldList arguments = d->function->arguments;
    NameList names = c_names_of(d->c, arguments);
    bool is_about_types =
        strstr(text, "struct Stc") || strstr(text, "invalid ") || strstr(text, "field not found");
    for (int i = 0; i < arguments.count; i++) {
        const Field *argument = &arguments.items[i];
        const char *found = argument->name ? find_word(line, argument->name) : NULL;
        if (found && strncmp(found, names.items[i], strlen(names.items[i])) != 0) {
            return std_arena_format(d->c->arena, "in C, the argument '%s' is written %s",
                                    argument->name, names.items[i]);
        }
        if (found && is_about_types && members_of(argument->type)) {
            return std_arena_format(d->c->arena, "'%s' is an %s: {%s}", names.items[i],
                                    c_type_of(argument->type).name, members_of(argument->type));
        }
    }
    return NULL;
}

static bool misses_argument(const NativeDraft *d, const char *text) {
    NameList names = c_names_of(d->c, d->function->arguments);
    LIST_EACH (name, names) {
        if (strcmp(text, std_arena_format(d->c->arena, "'%s' undeclared", *name)) == 0) {
            return outline_has_statements(&d->outline);
        }
    }
    return false;
}

static bool lacks_in_libtcc(const char *line) {
    static const char *const marks[] = {"__int128",  "__uint128_t", "_Thread_local", "__thread",
                                        "stdatomic", "_Atomic",     "__builtin_",    "intrin.h",
                                        "complex",   "alloca("};
    for (int i = 0; i < STD_COUNT(marks); i++) {
        if (strstr(line, marks[i])) {
            return true;
        }
    }
    return false;
}

const char *advice_for_error(const NativeDraft *d, const char *text, const char *line) {
    const COutline *outline = &d->outline;
    if (lacks_in_libtcc(line)) {
        return "libtcc compiles this C; what it lacks can be used in a shared library";
    }
    if (strstr(text, "\u00A0") || strstr(text, "\u201C") || strstr(text, "\u2018")) {
        return "the line has a no-break space or a curly quote; type it anew";
    }
    if (strstr(text, "undefined symbol")) {
        return "only libc and libm are linked; other libraries can be used in a shared library";
    }
    if (strstr(text, "index too large") && strstr(line, "[]")) {
        return "libtcc cannot count structs: write the array's size between the brackets";
    }
    if (d->function->origin != FUNCTION_INLINE) {
        return NULL;
    }
    if (strstr(text, "'call' undeclared")) {
        return "give the C function a last parameter, StcCall *call";
    }
    if (outline->first_statement < outline->statements || misses_argument(d, text)) {
        return "statements, which alone see the arguments, go after all functions and #include "
               "lines";
    }
    return explain_arguments(d, text, line);
}
