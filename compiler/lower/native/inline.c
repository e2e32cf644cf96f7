// Makes a whole C file of an inline body, keeping its lines where they are.
//
//     static int half(int n) {...}        static int half(int n) {...}
//     return half(x);               =>    static int64_t stc_body(int64_t x, StcCall *call) {
//                                         return half(x); }
//
// A body that is only definitions gives its entry points itself, as a file does.
#include "compiler/lower/native/c_types.h"
#include "compiler/lower/native/draft.h"

static const char PRELUDE[] =
    "#define _GNU_SOURCE\n"
    "#include <assert.h>\n#include <ctype.h>\n#include <errno.h>\n#include <float.h>\n"
    "#include <inttypes.h>\n#include <limits.h>\n#include <math.h>\n#include <stdarg.h>\n"
    "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <stc_function.h>\n"
    "static inline StcString stc_as_is(StcString string) { return string; }\n"
    "static inline StcString stc_borrow(StcCall *call, StcString whole, StcString part) { return "
    "(uintptr_t)part.data - (uintptr_t)whole.data < whole.length ? part : stc_copy(call, part); }\n"
    "#define STC_STRING(...) _Generic((__VA_ARGS__), char *: stc_string, "
    "const char *: stc_string, default: stc_as_is)((__VA_ARGS__))\n";

// What is written in place of a token, or beside it.
typedef struct Edit {
    const char *before;
    const char *after;
    bool is_dropped;
} Edit;

typedef struct Expansion {
    Compiler *c;
    const UserFunction *function;
    const COutline *outline;
    Edit *edits; // One for each token.
    CText text;
} Expansion;

static const char *or_nothing(const char *text) {
    return text ? text : "";
}

// ---- Edits

// Tokens, up to but without `end`.
typedef struct Range {
    int start;
    int end;
} Range;

// Where a value goes: into the result, or into a column.
typedef struct Target {
    const SqlType *type;
    const char *marking; // C that makes it NULL.
} Target;

// Around any earlier edits.
static void surround(Expansion *e, Range range, const char *before, const char *after) {
    Edit *first = &e->edits[range.start];
    Edit *last = &e->edits[range.end - 1];
    first->before = std_arena_format(e->c->arena, "%s%s", before, or_nothing(first->before));
    last->after = std_arena_format(e->c->arena, "%s%s", or_nothing(last->after), after);
}

static Range without_parentheses(const COutline *outline, Range range) {
    while (outline_has(outline, range.start, "(") &&
           outline_skip_to(outline, range.start + 1, "") == range.end - 1) {
        range = (Range){range.start + 1, range.end - 1};
    }
    return range;
}

static bool spells_null(const COutline *outline, Range range) {
    int length = range.end - range.start;
    return (length == 1 && outline_has(outline, range.start, "NULL")) ||
           (length == 4 && outline_has(outline, range.start, "stc_null"));
}

// The ':' of the '?' at `question`, or a token that ends the expression.
static int matching_colon(const COutline *outline, int question) {
    int at = question;
    for (int open = 1; open > 0;) {
        at = outline_skip_to(outline, at + 1, "?:;");
        open = outline_has(outline, at, "?")   ? open + 1
               : outline_has(outline, at, ":") ? open - 1
                                               : 0;
    }
    return at;
}

// NULL stands for SQL's, and a C string for an StcString, also in each branch of a conditional.
static void edit_value(Expansion *e, Range range, const Target *target) {
    const COutline *outline = e->outline;
    range = without_parentheses(outline, range);
    int question = outline_skip_to(outline, range.start, "?,;");
    int colon = outline_has(outline, question, "?") ? matching_colon(outline, question) : range.end;
    if (colon < range.end && colon > question + 1) {
        edit_value(e, (Range){question + 1, colon}, target);
        edit_value(e, (Range){colon + 1, range.end}, target);
    } else if (spells_null(outline, range)) {
        for (int at = range.start; at < range.end; at++) {
            e->edits[at].is_dropped = true;
        }
        e->edits[range.start].before = std_arena_format(
            e->c->arena, " (%s, (%s){0})", target->marking, c_type_of(target->type).name);
    } else if (type_is_string(target->type) && range.end > range.start) {
        surround(e, range, " STC_STRING(", ")");
    }
}

// A result is copied before the function ends, since it may lie in a local array. This gives the
// start of the call that does so, or NULL if none is needed.
static const char *start_of_copy(Expansion *e, const char *call) {
    const char *copy = copies_print(e->c, &e->text, e->function->result);
    return copy ? std_arena_format(e->c->arena, " %s(%s, (", copy, call) : NULL;
}

static void edit_returns(Expansion *e, Range body, const char *call, const char *copy) {
    Target target = {e->function->result, std_arena_format(e->c->arena, "stc_null(%s)", call)};
    for (int at = body.start; at < body.end; at++) {
        if (!outline_has(e->outline, at, "return")) {
            continue;
        }
        Range value = {at + 1, outline_skip_to(e->outline, at + 1, ";")};
        edit_value(e, value, &target);
        if (copy && value.end > value.start) {
            surround(e, value, copy, "))");
        }
    }
}

static bool mentions(const COutline *outline, Range range, const char *word) {
    while (range.start < range.end && !outline_has(outline, range.start, word)) {
        range.start++;
    }
    return range.start < range.end;
}

static int count_parameters(const COutline *outline, Range list) {
    if (list.end == list.start + outline_has(outline, list.start, "void")) {
        return 0;
    }
    int count = 0;
    for (int at = list.start; at < list.end; at = outline_skip_to(outline, at, ",") + 1) {
        count++;
    }
    return count;
}

static bool is_called(const COutline *outline, const CDefinition *definition, const char *name) {
    for (int at = 0; at < outline->tokens.count; at++) {
        if (at != definition->name && outline_has(outline, at, name) &&
            outline_has(outline, at + 1, "(")) {
            return true;
        }
    }
    return false;
}

// The name of the entry point's StcCall, or NULL. One whose result needs copying is given that
// parameter if it has left it out, unless the code calls it too.
static const char *call_parameter(Expansion *e, const NativeDraft *d, EntryPoint entry,
                                  const CDefinition *definition) {
    const COutline *outline = e->outline;
    Range list = {definition->name + 2, outline_skip_to(outline, definition->name + 2, "")};
    const CToken *last = &outline->tokens.items[list.end - 1];
    if (mentions(outline, list, "StcCall")) {
        return last->kind == C_TOKEN_WORD
                   ? std_arena_copy(e->c->arena, last->text, (size_t)last->length)
                   : NULL;
    }
    const SqlType *result = e->function->result;
    int count = count_parameters(outline, list);
    if (!(type_is_string(result) || type_is_composite(result)) ||
        count != entry_parameter_types(d, entry, "", "").count ||
        is_called(outline, definition, d->entries[entry].name)) {
        return NULL;
    }
    e->edits[list.start].is_dropped = count == 0 && list.start < list.end;
    e->edits[list.end].before = count > 0 ? ", StcCall *stc_call" : "StcCall *stc_call";
    return "stc_call";
}

static void edit_definition(Expansion *e, const NativeDraft *d, EntryPoint entry) {
    const CDefinition *definition = outline_find(e->outline, d->entries[entry].name);
    const char *call = call_parameter(e, d, entry, definition);
    edit_returns(e, (Range){definition->name, definition->end}, call ? call : "call",
                 call ? start_of_copy(e, call) : NULL);
}

static void edit_emit(Expansion *e, int start) {
    for (int column = 0; column < e->function->columns.count; column++) {
        Target target = {e->function->columns.items[column].type,
                         std_arena_format(e->c->arena, "stc_null_column(call, %d)", column)};
        int end = outline_skip_to(e->outline, start, ",");
        edit_value(e, (Range){start, end}, &target);
        if (!outline_has(e->outline, end, ",")) {
            return;
        }
        start = end + 1;
    }
}

// The number of items from `at` to the closing brace, or 0 unless each is plainly a whole struct.
static int count_structs(const COutline *outline, int at) {
    int count = 0;
    for (; at < outline->tokens.count && !outline_has(outline, at, "}"); count++) {
        const CToken *first = &outline->tokens.items[at];
        if (!strchr("{(*", *first->text) && !outline_is_identifier((char[]){*first->text, '\0'})) {
            return 0;
        }
        at = outline_skip_to(outline, at, ",");
        at += outline_has(outline, at, ",");
    }
    return count;
}

// libtcc miscounts the items of `StcString items[] = {a, b}` and of `(StcString[]){a, b}`.
static void size_arrays(Expansion *e) {
    const COutline *outline = e->outline;
    for (int at = 0; at < outline->tokens.count; at++) {
        int bracket = at + 1 + !outline_has(outline, at + 1, "[");
        bool is_unsized = strncmp(outline->tokens.items[at].text, "Stc", 3) == 0 &&
                          outline_has(outline, bracket, "[") &&
                          outline_has(outline, bracket + 1, "]") &&
                          (outline_has(outline, bracket + 2, "=") || bracket == at + 1) &&
                          outline_has(outline, bracket + 3, "{");
        int count = is_unsized ? count_structs(outline, bracket + 4) : 0;
        if (count > 0) {
            e->edits[bracket].after = std_arena_format(e->c->arena, "%d", count);
        }
    }
}

static const char *body_header(const NativeDraft *d) {
    Compiler *c = d->c;
    CText text = {0};
    c_print(c, &text, "static %s { ", entry_prototype(d, ENTRY_EVALUATE, "stc_body"));
    NameList names = c_names_of(c, d->function->arguments);
    for (int i = 0; i < names.count; i++) {
        c_print(c, &text, "const bool %s_is_null = %s; ", names.items[i],
                d->function->is_called_on_null
                    ? std_arena_format(c->arena, "stc_is_null(call, %d)", i)
                    : "false");
    }
    int lender = entry_lender(d->function);
    if (lender >= 0) {
        c_print(c, &text, "const StcString stc_lender = %s; ", names.items[lender]);
    }
    c_print(c, &text, "{\n#line %d\n",
            d->lines_before + outline_line(&d->outline, d->outline.statements));
    return c_finish(c, &text);
}

// ---- Text

static void print_struct(Expansion *e, FieldList fields, const char *name) {
    NameList names = c_names_of(e->c, fields);
    c_print(e->c, &e->text, "typedef struct {");
    for (int i = 0; i < fields.count; i++) {
        c_print(e->c, &e->text, " %s %s;", c_type_of(fields.items[i].type).name, names.items[i]);
    }
    c_print(e->c, &e->text, " } %s_fields;\n", name);
}

static void print_row_types(Expansion *e) {
    const UserFunction *function = e->function;
    NameList names = c_names_of(e->c, function->arguments);
    for (int i = 0; i < names.count; i++) {
        if (function->arguments.items[i].type->kind == SQL_ROW) {
            print_struct(e, function->arguments.items[i].type->fields, names.items[i]);
        }
    }
    if (function->columns.count > 0) {
        print_struct(e, function->columns, "result");
    } else if (function->result->kind == SQL_ROW) {
        print_struct(e, function->result->fields, "result");
    }
}

static void print_emit(Expansion *e) {
    FieldList columns = e->function->columns;
    c_print(e->c, &e->text, "static void stc_emit_columns(StcCall *call");
    for (int i = 0; i < columns.count; i++) {
        c_print(e->c, &e->text, ", %s c%d", c_type_of(columns.items[i].type).name, i);
    }
    c_print(e->c, &e->text, ") { result_fields row = {");
    for (int i = 0; i < columns.count; i++) {
        c_print(e->c, &e->text, "c%d, ", i);
    }
    c_print(e->c, &e->text,
            "}; stc_emit(call, &row); }\n#define emit(...) stc_emit_columns(call, __VA_ARGS__)\n");
}

// `header` goes before the first statement, and may be NULL.
static void print_edited(Expansion *e, const char *header) {
    const char *copied = e->outline->source;
    for (int at = 0; at < e->outline->tokens.count; at++) {
        const CToken *token = &e->outline->tokens.items[at];
        const Edit *edit = &e->edits[at];
        c_print(e->c, &e->text, "%.*s%s%s%.*s%s", (int)(token->text - copied), copied,
                at == e->outline->statements ? or_nothing(header) : "", or_nothing(edit->before),
                edit->is_dropped ? 0 : token->length, token->text, or_nothing(edit->after));
        copied = token->text + token->length;
    }
    c_print(e->c, &e->text, "%s\n%s", copied, header ? "}}\n" : "");
}

// ---- The whole

static void name_entries(NativeDraft *d) {
    for (EntryPoint entry = 0; (int)entry < ENTRY_POINT_COUNT; entry++) {
        const char *name = entry_symbol(d, entry);
        name = outline_find(&d->outline, name) ? name : entry_role(entry);
        if (entry_belongs_to(entry, d->function->kind) && outline_find(&d->outline, name)) {
            d->entries[entry].name = name;
        }
    }
}

static void edit_results(Expansion *e, const NativeDraft *d, bool has_body) {
    const COutline *outline = e->outline;
    EntryPoint entry = d->function->kind == FUNCTION_SCALAR ? ENTRY_EVALUATE : ENTRY_RESULT;
    if (has_body) {
        edit_returns(e, (Range){outline->statements, outline->tokens.count}, "call",
                     entry_lender(d->function) >= 0 ? " stc_borrow(call, stc_lender, ("
                                                    : start_of_copy(e, "call"));
    } else if (d->entries[entry].name) {
        edit_definition(e, d, entry);
    }
}

static void edit_emits(Expansion *e) {
    for (int at = 0; at < e->outline->tokens.count; at++) {
        if (outline_has(e->outline, at, "emit") && outline_has(e->outline, at + 1, "(")) {
            edit_emit(e, at + 2);
        }
    }
}

// Any stc_null that is not itself a value of `emit` would mark the first column, whichever it is
// for.
static bool check_nulls_have_columns(const Expansion *e, const NativeDraft *d) {
    for (int at = 0; e->function->columns.count > 1 && at < e->outline->tokens.count; at++) {
        if (outline_has(e->outline, at, "stc_null") && !e->edits[at].is_dropped) {
            return message_at_line(d, outline_line(e->outline, at),
                                   "stc_null does not tell which column is NULL; give NULL to "
                                   "`emit`, or call stc_null_column");
        }
    }
    return true;
}

bool inline_expand(NativeDraft *d) {
    Compiler *c = d->c;
    const COutline *outline = &d->outline;
    Expansion e = {c, d->function, outline, ARENA_ARRAY(c->arena, Edit, outline->tokens.count)};
    bool has_body =
        entry_belongs_to(ENTRY_EVALUATE, d->function->kind) && outline_has_statements(outline);
    name_entries(d);
    if (has_body) {
        d->entries[ENTRY_EVALUATE].name = "stc_body";
    }
    c_print(c, &e.text, "%s", PRELUDE);
    print_row_types(&e);
    size_arrays(&e);
    if (d->function->columns.count == 0) {
        edit_results(&e, d, has_body);
    } else if (!outline_find(outline, "emit")) {
        print_emit(&e);
        edit_emits(&e);
    }
    c_print(c, &e.text, "#line %d \"%s\"\n", d->lines_before + 1, d->file_name);
    print_edited(&e, has_body ? body_header(d) : NULL);
    d->code = c_finish(c, &e.text);
    return check_nulls_have_columns(&e, d);
}
