// Checks which functions exist, and changes the catalog. Overloads are declared one by one, and
// each is known by the types of its parameters.
#include "compiler/binder/statement/function.h"

#include "compiler/binder/functions/definition.h"
#include "compiler/binder/functions/sql_function.h"
#include "compiler/binder/functions/user_call.h"
#include "compiler/binder/functions/user_overload.h"
#include "compiler/binder/paths.h"

enum { NO_OVERLOAD = -1 };

static const char *const lifetime_words[] = {[LIFETIME_TEMPORARY_SYSTEM] = "TEMPORARY SYSTEM ",
                                             [LIFETIME_TEMPORARY] = "TEMPORARY ",
                                             [LIFETIME_PERMANENT] = ""};

// Gives a copy of the entry that may be changed; it has no overloads if there is none.
static bool open_entry(Compiler *c, AstSubject subject, FunctionEntry *entry) {
    AstPath written = subject.path;
    *entry =
        (FunctionEntry){.lifetime = subject.is_temporary ? LIFETIME_TEMPORARY : LIFETIME_PERMANENT};
    if (subject.is_system) {
        entry->lifetime = LIFETIME_TEMPORARY_SYSTEM;
    }
    if (subject.is_system && written.parts.count > 1) {
        return diag_error(c, written.span,
                          "a system function belongs to no database, so its name has one part");
    }
    if (!bind_object_path(c, catalog_current(c->catalog), written, &entry->path)) {
        return false;
    }
    const FunctionEntry *old = catalog_find_function(c->catalog, entry->path, entry->lifetime);
    for (int i = 0; old && i < old->overloads.count; i++) {
        entry->kind = old->kind;
        LIST_PUSH(c->arena, &entry->overloads, old->overloads.items[i]);
    }
    return true;
}

static bool takes_types(const UserFunction *function, TypeList types) {
    bool is_same = function->arguments.count == types.count;
    for (int i = 0; is_same && i < types.count; i++) {
        is_same = type_equal_but_for_null(function->arguments.items[i].type, types.items[i]);
    }
    return is_same;
}

static int find_overload(const FunctionEntry *entry, TypeList types) {
    for (int i = 0; i < entry->overloads.count; i++) {
        if (takes_types(entry->overloads.items[i], types)) {
            return i;
        }
    }
    return NO_OVERLOAD;
}

static bool report_missing(Compiler *c, const char *verb, AstPath written,
                           const FunctionEntry *entry) {
    const char *name = entry->path.name;
    if (entry->overloads.count > 0) {
        diag_error(c, written.span, "function '%s' has no overload with these types", name);
        hint_overloads(c, entry);
        return false;
    }
    for (int lifetime = 0; lifetime < STD_COUNT(lifetime_words); lifetime++) {
        if (catalog_find_function(c->catalog, entry->path, (FunctionLifetime)lifetime)) {
            diag_error(c, written.span, "there is no %sfunction '%s'",
                       entry->lifetime == LIFETIME_PERMANENT ? "permanent "
                                                             : lifetime_words[entry->lifetime],
                       name);
            diag_hint(c, "write %s %sFUNCTION", verb, lifetime_words[lifetime]);
            return false;
        }
    }
    if (written.parts.count == 1 && builtin_hides(name, FUNCTION_SCALAR)) {
        return diag_error(c, written.span, "function '%s' is built in", name);
    }
    return report_unknown_function(c, written, (NameList){0});
}

// Puts the function in place of the overload at `position`, or after the last.
static bool install(Compiler *c, FunctionEntry *entry, int position, UserFunction *function) {
    int other_count = entry->overloads.count - (position != NO_OVERLOAD);
    if (other_count > 0 && entry->kind != function->kind) {
        return diag_error(c, function->span, "'%s' is %s, so %s cannot be one of its overloads",
                          function->name, function_kind_phrase(entry->kind),
                          function_kind_phrase(function->kind));
    }
    bool is_sql = function->origin == FUNCTION_IN_SQL;
    if (!is_sql && !user_function_load(c, function)) {
        return false;
    }
    if (position == NO_OVERLOAD) {
        LIST_PUSH(c->arena, &entry->overloads, function);
    } else {
        entry->overloads.items[position] = function;
    }
    entry->kind = function->kind;
    catalog_put_function(c, *entry);
    return !is_sql || check_sql_function(c, function);
}

static void warn_if_hidden(Compiler *c, const FunctionEntry *entry, const UserFunction *function) {
    if (entry->lifetime != LIFETIME_TEMPORARY_SYSTEM &&
        builtin_hides(function->name, function->kind)) {
        diag_warning(c, function->span,
                     "a built-in hides this function: call it as `%s`.`%s`, or declare it "
                     "TEMPORARY SYSTEM",
                     entry->path.database.name, function->name);
    }
}

static UserFunction *new_function(Compiler *c, AstPath path) {
    UserFunction *function = ARENA_NEW(c->arena, UserFunction);
    function->span = path.span;
    function->name = ast_last_name(path);
    return function;
}

bool bind_create_function(Compiler *c, const AstCreate *create, const HostFunction *host) {
    Span span = create->subject.path.span;
    UserFunction *function = new_function(c, create->subject.path);
    FunctionEntry entry;
    if (!bind_function_definition(c, create->function, host, function) ||
        !open_entry(c, create->subject, &entry) ||
        (!create->subject.is_temporary &&
         !catalog_require_database(c, span, entry.path.database))) {
        return false;
    }
    int position = find_overload(&entry, types_of_fields(c, function->arguments));
    if (position != NO_OVERLOAD && create->subject.is_conditional) {
        return true;
    }
    if (position != NO_OVERLOAD && create->mode == AST_CREATE_ONLY) {
        diag_error(c, span, "function '%s' already exists with these types", function->name);
        diag_hint(c, "CREATE OR REPLACE would replace it");
        return false;
    }
    warn_if_hidden(c, &entry, function);
    return install(c, &entry, position, function);
}

// Without a signature, the statement changes what it states and keeps the rest.
bool bind_alter_function(Compiler *c, const AstAlter *alter) {
    const AstFunction *written = alter->function;
    UserFunction *function = new_function(c, alter->subject.path);
    FunctionEntry entry;
    if (!open_entry(c, alter->subject, &entry)) {
        return false;
    }
    if (written->has_signature ? !bind_function_definition(c, written, NULL, function)
                               : !check_function_language(c, written)) {
        return false;
    }
    int position = entry.overloads.count > 0 ? 0 : NO_OVERLOAD;
    if (written->has_signature) {
        position = find_overload(&entry, types_of_fields(c, function->arguments));
    }
    if (position == NO_OVERLOAD) {
        return alter->subject.is_conditional ||
               report_missing(c, "ALTER", alter->subject.path, &entry);
    }
    if (written->has_signature) {
        return install(c, &entry, position, function);
    }
    if (entry.overloads.count > 1) {
        diag_error(c, alter->subject.path.span,
                   "function '%s' is overloaded, so ALTER needs a signature", function->name);
        hint_overloads(c, &entry);
        return false;
    }
    *function = *entry.overloads.items[0];
    function->span = alter->subject.path.span;
    return bind_function_change(c, written, function) && install(c, &entry, position, function);
}

bool bind_drop_function(Compiler *c, const AstDrop *drop) {
    FunctionEntry entry;
    if (!open_entry(c, drop->subject, &entry)) {
        return false;
    }
    TypeList types = {0};
    LIST_EACH (written, drop->parameter_types) {
        const SqlType *type = bind_type(c, *written);
        if (!type) {
            return false;
        }
        LIST_PUSH(c->arena, &types, type);
    }
    UserFunctionList kept = {0};
    LIST_EACH (function, entry.overloads) {
        if (drop->names_overload && !takes_types(*function, types)) {
            LIST_PUSH(c->arena, &kept, *function);
        }
    }
    if (kept.count == entry.overloads.count) {
        return drop->subject.is_conditional ||
               report_missing(c, "DROP", drop->subject.path, &entry);
    }
    entry.overloads = kept;
    catalog_put_function(c, entry);
    return true;
}

const FunctionEntry *find_named_function(Compiler *c, AstPath path) {
    AstCall call = {.path = path};
    const FunctionEntry *entry = find_user_function(c, &call);
    if (entry) {
        return entry;
    }
    entry = find_user_table_function(c, &call);
    return entry && entry->kind == FUNCTION_TABLE ? entry : NULL;
}
