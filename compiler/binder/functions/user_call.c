#include "compiler/binder/functions/user_call.h"

#include "compiler/binder/functions/sql_function.h"
#include "compiler/binder/functions/user_overload.h"
#include "compiler/binder/scalar/flink_functions.h"
#include "compiler/plan/aggregate.h"

#include <strings.h>

// ---- Names

static DatabasePath home_of(Compiler *c, const AstCall *call) {
    if (call->home && !call->home->catalog) {
        DatabasePath current = catalog_current(c->catalog);
        *call->home = (AstHome){current.catalog, current.name};
    }
    return call->home ? (DatabasePath){call->home->catalog, call->home->database}
                      : catalog_current(c->catalog);
}

static ObjectPath completed(DatabasePath home, AstPath written) {
    const AstName *name = &written.parts.items[written.parts.count - 1];
    return (ObjectPath){{written.parts.count > 2 ? name[-2].text : home.catalog,
                         written.parts.count > 1 ? name[-1].text : home.name},
                        name->text};
}

// A function of Flink's that stc lacks hides nothing, so that a user can supply it.
bool builtin_hides(const char *name, FunctionKind kind) {
    if (kind == FUNCTION_TABLE) {
        return flink_has_window_function(name);
    }
    return builtin_find(name, flink_has_function(name)) ||
           aggregate_find(name, &(AggregateKind){0}) || flink_has_clause_function(name);
}

static const FunctionEntry *find(Compiler *c, const AstCall *call, FunctionKind wanted) {
    enum { MAX_PARTS = 3 };
    int part_count = call->path.parts.count;
    if (call->is_special || part_count == 0 || part_count > MAX_PARTS) {
        return NULL;
    }
    ObjectPath path = completed(home_of(c, call), call->path);
    const FunctionEntry *stored = catalog_find_database_function(c->catalog, path);
    if (part_count > 1) {
        return stored;
    }
    const FunctionEntry *system =
        catalog_find_function(c->catalog, path, LIFETIME_TEMPORARY_SYSTEM);
    bool is_misplaced = system && (system->kind == FUNCTION_TABLE) != (wanted == FUNCTION_TABLE);
    if (system && !is_misplaced) {
        return system;
    }
    const FunctionEntry *entry = stored ? stored : system;
    return entry && !builtin_hides(path.name, wanted) ? entry : NULL;
}

const FunctionEntry *find_user_function(Compiler *c, const AstCall *call) {
    return find(c, call, FUNCTION_SCALAR);
}

const FunctionEntry *find_user_table_function(Compiler *c, const AstCall *call) {
    return find(c, call, FUNCTION_TABLE);
}

void *report_unknown_function(Compiler *c, AstPath path, NameList builtins) {
    ObjectPath wanted = completed(catalog_current(c->catalog), path);
    diag_error(c, path.span, "unknown function '%s'", wanted.name);
    diag_about(c, wanted.name);
    LIST_EACH (known, *catalog_functions(c->catalog)) {
        DatabasePath other = (*known)->path.database;
        if (strcasecmp((*known)->path.name, wanted.name) != 0) {
            continue;
        }
        if ((*known)->lifetime == LIFETIME_TEMPORARY_SYSTEM) {
            diag_hint(c, "there is a system function of that name, which has no database");
        } else {
            diag_hint(c, "there is one in %s.%s", other.catalog, other.name);
        }
    }
    NameList names = catalog_function_names(c, wanted.database);
    LIST_APPEND(c->arena, &names, builtins);
    diag_suggest(c, wanted.name, names);
    return NULL;
}

// ---- Calls

const AstExpr *argument_value(const AstExpr *written) {
    return written->kind == AST_NAMED_ARGUMENT ? written->named.value : written;
}

const UserFunction *resolve_user_call(Compiler *c, const AstExpr *node, const FunctionEntry *entry,
                                      ExprList *arguments) {
    const UserFunction *function = choose_overload(c, node, entry, arguments);
    for (int i = 0; function && i < arguments->count; i++) {
        const Expr **argument = &arguments->items[i];
        *argument = bind_cast(c, (*argument)->span, *argument, function->arguments.items[i].type);
        if (!*argument) {
            return NULL;
        }
    }
    return function;
}

static const SqlType *result_type(Compiler *c, const UserFunction *function, ExprList arguments) {
    if (function->kind == FUNCTION_TABLE) {
        return type_row(c, function->columns);
    }
    bool may_skip = !function->is_called_on_null && expr_any_nullable(arguments);
    return type_with_nullable(c, function->result, function->result->is_nullable || may_skip);
}

const Expr *bind_user_call(Compiler *c, ExprScope *scope, const AstExpr *node,
                           const FunctionEntry *entry) {
    if (!check_call_is_plain(c, node, entry->overloads.items[0]->name)) {
        return NULL;
    }
    ExprList arguments = {0};
    LIST_EACH (written, node->call.arguments) {
        const Expr *argument = bind_expr(c, scope, argument_value(*written));
        if (!argument) {
            return NULL;
        }
        LIST_PUSH(c->arena, &arguments, argument);
    }
    const UserFunction *function = resolve_user_call(c, node, entry, &arguments);
    if (!function) {
        return NULL;
    }
    if (function->origin == FUNCTION_IN_SQL) {
        return expand_sql_function(c, scope, node->span, function, arguments);
    }
    return expr_native_call(c, node->span, result_type(c, function, arguments), function,
                            arguments);
}
