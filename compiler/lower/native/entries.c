// Describes the entry points of each kind of function, and spells them in C.
#include "compiler/base/spelling.h"
#include "compiler/lower/native/c_types.h"
#include "compiler/lower/native/draft.h"

void c_print(Compiler *c, CText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *added = std_arena_format_list(c->arena, format, arguments);
    va_end(arguments);
    for (; *added; added++) {
        LIST_PUSH(c->arena, text, *added);
    }
}

const char *c_finish(Compiler *c, CText *text) {
    LIST_PUSH(c->arena, text, '\0');
    return text->items;
}

static const struct {
    const char *role;
    int state_count;
    bool takes_arguments;
    bool is_required;
} ENTRIES[ENTRY_POINT_COUNT] = {
    [ENTRY_OPEN] = {"open"},
    [ENTRY_CLOSE] = {"close"},
    [ENTRY_EVALUATE] = {"evaluate", .takes_arguments = true, .is_required = true},
    [ENTRY_CREATE] = {"create", 1},
    [ENTRY_ACCUMULATE] = {"accumulate", 1, .takes_arguments = true, .is_required = true},
    [ENTRY_RETRACT] = {"retract", 1, .takes_arguments = true},
    [ENTRY_MERGE] = {"merge", 2},
    [ENTRY_RESULT] = {"result", 1, .is_required = true},
};

const char *entry_role(EntryPoint entry) {
    return ENTRIES[entry].role;
}

bool entry_belongs_to(EntryPoint entry, FunctionKind kind) {
    bool has_state = kind == FUNCTION_AGGREGATE || kind == FUNCTION_TABLE_AGGREGATE;
    return entry == ENTRY_OPEN || entry == ENTRY_CLOSE || has_state == (entry != ENTRY_EVALUATE);
}

bool entry_is_required(EntryPoint entry) {
    return ENTRIES[entry].is_required;
}

static bool entry_takes_arguments(EntryPoint entry) {
    return ENTRIES[entry].takes_arguments;
}

int entry_state_count(EntryPoint entry) {
    return ENTRIES[entry].state_count;
}

const SqlType *entry_result(const UserFunction *function, EntryPoint entry) {
    bool gives_value = (entry == ENTRY_EVALUATE && function->kind == FUNCTION_SCALAR) ||
                       (entry == ENTRY_RESULT && function->kind == FUNCTION_AGGREGATE);
    return gives_value ? function->result : NULL;
}

int entry_lender(const UserFunction *function) {
    bool gives_string = function->kind == FUNCTION_SCALAR && type_is_string(function->result);
    for (int i = 0; gives_string && i < function->arguments.count; i++) {
        if (type_is_string(function->arguments.items[i].type)) {
            return i;
        }
    }
    return -1;
}

const char *entry_symbol(const NativeDraft *d, EntryPoint entry) {
    return entry == ENTRY_EVALUATE
               ? d->symbol
               : std_arena_format(d->c->arena, "%s_%s", d->symbol, entry_role(entry));
}

NameList entry_parameter_types(const NativeDraft *d, EntryPoint entry, const char *state,
                               const char *other) {
    NameList types = {0};
    for (int i = 0; i < entry_state_count(entry); i++) {
        LIST_PUSH(d->c->arena, &types, i == 0 ? state : other);
    }
    for (int i = 0; entry_takes_arguments(entry) && i < d->function->arguments.count; i++) {
        LIST_PUSH(d->c->arena, &types, c_type_of(d->function->arguments.items[i].type).name);
    }
    return types;
}

const char *entry_result_type(const UserFunction *function, EntryPoint entry) {
    const SqlType *result = entry_result(function, entry);
    return result ? c_type_of(result).name : "void";
}

const char *entry_prototype(const NativeDraft *d, EntryPoint entry, const char *name) {
    Compiler *c = d->c;
    NameList parameters = entry_parameter_types(d, entry, "State *state", "State *other");
    NameList names = c_names_of(c, d->function->arguments);
    for (int first = entry_state_count(entry), i = first; i < parameters.count; i++) {
        parameters.items[i] =
            std_arena_format(c->arena, "%s %s", parameters.items[i], names.items[i - first]);
    }
    LIST_PUSH(c->arena, &parameters, "StcCall *call");
    return std_arena_format(c->arena, "%s %s(%s)", entry_result_type(d->function, entry), name,
                            spelling_joined(c, parameters, ", "));
}

// C's keywords, its macros that look like names, and what an inline body is given.
static const char RESERVED[] =
    " asm auto bool break case char const continue default do double else enum errno extern false"
    " float for goto if inline int linux long register restrict return short signed sizeof static"
    " stderr stdin stdout struct switch true typedef typeof union unix unsigned void volatile while"
    " EOF INFINITY NAN NULL call emit ";

static bool is_taken(Compiler *c, const char *name, NameList earlier) {
    LIST_EACH (other, earlier) {
        if (strcmp(*other, name) == 0) {
            return true;
        }
    }
    return strstr(RESERVED, std_arena_format(c->arena, " %s ", name)) != NULL;
}

static const char *as_identifier(Compiler *c, const char *text) {
    char *name = std_arena_format(c->arena, "_%s", text);
    for (char *at = name; *at; at++) {
        if (!outline_is_identifier((char[]){'_', *at, '\0'})) {
            *at = '_';
        }
    }
    return outline_is_identifier(name + 1) ? name + 1 : name;
}

NameList c_names_of(Compiler *c, FieldList fields) {
    NameList names = {0};
    LIST_EACH (field, fields) {
        const char *name = as_identifier(c, field->name ? field->name : "");
        while (is_taken(c, name, names)) {
            name = std_arena_format(c->arena, "%s_", name);
        }
        LIST_PUSH(c->arena, &names, name);
    }
    return names;
}
