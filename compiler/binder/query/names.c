#include "compiler/binder/query/names.h"

#include "compiler/binder/grouping/grouping.h"
#include "compiler/plan/correlation.h"

#include <strings.h>

static AstNameList first_parts(AstPath path, int count) {
    return (AstNameList){path.parts.items, count};
}

static bool is_named(const ScopeTable *table, AstNameList qualifier) {
    int skipped = table->path.count - qualifier.count;
    for (int i = 0; skipped >= 0 && i < qualifier.count; i++) {
        if (strcmp(table->path.items[skipped + i], qualifier.items[i].text) != 0) {
            return false;
        }
    }
    return skipped >= 0;
}

static const Expr *table_column(Compiler *c, Span span, const ScopeTable *table, int position) {
    return expr_column(c, span, table->first_column + position,
                       table->columns.items[position].type);
}

const Expr *scope_column_value(Compiler *c, const Scope *scope, Span span,
                               const ScopeColumn *column) {
    ExprList values = {0};
    const ScopeTable *table = scope->tables.items;
    LIST_EACH (source, column->sources) {
        while (*source >= table->first_column + table->columns.count) {
            table++;
        }
        LIST_PUSH(c->arena, &values, table_column(c, span, table, *source - table->first_column));
    }
    return values.count == 1 ? values.items[0] : bind_call(c, span, BUILTIN_COALESCE, values);
}

static bool report_ambiguous(Compiler *c, Span span, const char *name) {
    diag_error(c, span, "column '%s' is ambiguous", name);
    diag_hint(c, "put its table's name or alias before it");
    return false;
}

static bool find_joined_column(Compiler *c, const Scope *scope, Span span, const char *name,
                               const Expr **value) {
    LIST_EACH (column, scope->columns) {
        if (strcmp(column->name, name) != 0) {
            continue;
        }
        if (*value) {
            return report_ambiguous(c, span, name);
        }
        *value = scope_column_value(c, scope, span, column);
        if (!*value) {
            return false;
        }
    }
    return true;
}

// A window function adds its columns even to a table that has their names. The index finds the
// last.
static bool check_is_only_one(Compiler *c, Span span, const ScopeTable *table, int position) {
    const char *name = table->columns.items[position].name;
    for (int i = 0; table->index.count < table->columns.count && i < position; i++) {
        if (strcmp(table->columns.items[i].name, name) == 0) {
            diag_error(c, span,
                       "column '%s' is ambiguous: a window adds one, and its table has one", name);
            diag_hint(c, "give the table's column another name with AS");
            return false;
        }
    }
    return true;
}

// Reads the path as `qualifier_count` parts that name a table, then a column. Sets *column to NULL
// if no such table has the column, and fails if several do.
static bool find_table_column(Compiler *c, const Scope *scope, AstPath path, int qualifier_count,
                              const Expr **column) {
    const char *name = path.parts.items[qualifier_count].text;
    *column = NULL;
    if (qualifier_count == 0 && scope->tables.count > 1) {
        return find_joined_column(c, scope, path.span, name, column);
    }
    LIST_EACH (table, scope->tables) {
        int position = name_index_find(&table->index, name);
        if (position == NAME_ABSENT || !is_named(table, first_parts(path, qualifier_count))) {
            continue;
        }
        if (*column) {
            return report_ambiguous(c, path.span, name);
        }
        if (!check_is_only_one(c, path.span, table, position)) {
            return false;
        }
        *column = table_column(c, path.span, table, position);
    }
    return true;
}

// Adds each field of the value, if it is a ROW, to `found` if it has the name, or else to `others`.
static void sift_fields(Compiler *c, const Expr *value, const char *name, ExprList *found,
                        ExprList *others) {
    for (int i = 0; i < value->type->fields.count; i++) {
        ExprList *list = strcmp(value->type->fields.items[i].name, name) == 0 ? found : others;
        LIST_PUSH(c->arena, list, bind_field_at(c, value->span, value, i));
    }
}

// As find_table_column, for a field that is named without its ROW column. The least deeply nested
// wins.
static bool find_field(Compiler *c, const Scope *scope, AstPath path, int qualifier_count,
                       const Expr **field) {
    const char *name = path.parts.items[qualifier_count].text;
    ExprList found = {0};
    ExprList deeper = {0};
    LIST_EACH (table, scope->tables) {
        int count = is_named(table, first_parts(path, qualifier_count)) ? table->columns.count : 0;
        for (int i = 0; i < count; i++) {
            sift_fields(c, table_column(c, path.span, table, i), name, &found, &deeper);
        }
    }
    while (found.count == 0 && deeper.count > 0) {
        ExprList level = deeper;
        deeper = (ExprList){0};
        LIST_EACH (value, level) {
            sift_fields(c, *value, name, &found, &deeper);
        }
    }
    if (found.count > 1) {
        diag_error(c, path.span, "field '%s' is ambiguous", name);
        diag_hint(c, "put its column's name before it");
    }
    *field = found.count == 1 ? found.items[0] : NULL;
    return found.count <= 1;
}

static void *report_unknown_name(Compiler *c, const Scope *scope, AstPath path, bool may_be_table) {
    NameList candidates = {0};
    LIST_EACH (table, scope->tables) {
        NameList columns = names_of_fields(c, table->columns);
        for (int count = path.parts.count - 1; count > 0; count--) {
            if (is_named(table, first_parts(path, count))) {
                AstName name = path.parts.items[count];
                diag_error(c, name.span, "unknown column '%s' in '%s'", name.text,
                           path.parts.items[count - 1].text);
                diag_suggest(c, name.text, columns);
                return NULL;
            }
        }
        LIST_APPEND(c->arena, &candidates, columns);
        if (may_be_table && table->path.count > 0) {
            LIST_PUSH(c->arena, &candidates, LIST_LAST(table->path));
        }
    }
    AstName name = path.parts.items[0];
    diag_error(c, name.span, "unknown %s '%s'", may_be_table ? "table or column" : "column",
               name.text);
    diag_suggest(c, name.text, candidates);
    return NULL;
}

typedef bool Finder(Compiler *c, const Scope *scope, AstPath path, int qualifier_count,
                    const Expr **value);

// In a.b.c, the longest start that names a table wins; what follows the column names its fields.
// Sets *value to NULL if `find` finds nothing.
static bool find_path(Compiler *c, const Scope *scope, AstPath path, Finder *find,
                      const Expr **value) {
    for (int count = path.parts.count - 1; count >= 0; count--) {
        if (!find(c, scope, path, count, value)) {
            return false;
        }
        if (!*value) {
            continue;
        }
        for (int i = count + 1; *value && i < path.parts.count; i++) {
            *value = bind_field(c, path.span, *value, path.parts.items[i].text);
        }
        return *value != NULL;
    }
    return true;
}

// Turns a value that reads the tables into one that reads the scope's plan.
static const Expr *as_seen(Compiler *c, const Scope *scope, const Expr *value) {
    return value && scope->grouping ? grouping_translate(c, scope, value) : value;
}

static const Scope *outer_scope(const Scope *scope) {
    return scope->environment ? scope->environment->outer : NULL;
}

// The innermost scope that has a table which the path's start names, or NULL.
static const Scope *scope_of_qualifier(const Scope *scope, AstPath path) {
    for (; scope; scope = outer_scope(scope)) {
        LIST_EACH (table, scope->tables) {
            for (int count = 1; count < path.parts.count; count++) {
                if (is_named(table, first_parts(path, count))) {
                    return scope;
                }
            }
        }
    }
    return NULL;
}

const Expr *scope_resolve_name(Compiler *c, const Scope *scope, AstPath path, bool may_be_table) {
    const Scope *owner = scope_of_qualifier(scope, path);
    for (const Scope *at = owner ? owner : scope; at; at = owner ? NULL : outer_scope(at)) {
        const Expr *value = NULL;
        if (!find_path(c, at, path, find_table_column, &value) ||
            (!value && !find_path(c, at, path, find_field, &value))) {
            return NULL;
        }
        if (value) {
            value = as_seen(c, at, value);
            if (!value || at == scope) {
                return value;
            }
            return as_seen(c, scope, expr_as_outer(c, value, scope_nested_environment(at).depth));
        }
    }
    if (!may_be_table && strcasecmp(path.parts.items[0].text, "PI") == 0) {
        return bind_call(c, path.span, BUILTIN_PI, (ExprList){0});
    }
    return report_unknown_name(c, owner ? owner : scope, path, may_be_table);
}

// ---- Stars

static bool expand_row(Compiler *c, const Scope *scope, const AstExpr *star, ExprList *values,
                       NameList *names) {
    const Expr *row = scope_resolve_name(c, scope, star->name, true);
    if (!row) {
        return false;
    }
    if (row->type->kind != SQL_ROW) {
        return diag_error(c, star->span, ".* needs a table or a ROW, not %s",
                          type_name(c, row->type));
    }
    LIST_EACH (field, row->type->fields) {
        const Expr *value = bind_field(c, star->span, row, field->name);
        if (!value) {
            return false;
        }
        LIST_PUSH(c->arena, values, value);
        LIST_PUSH(c->arena, names, field->name);
    }
    return true;
}

static bool expand_all(Compiler *c, const Scope *scope, Span span, ExprList *values,
                       NameList *names) {
    LIST_EACH (column, scope->columns) {
        if (column->is_omitted) {
            continue;
        }
        const Expr *value = as_seen(c, scope, scope_column_value(c, scope, span, column));
        if (!value) {
            return false;
        }
        LIST_PUSH(c->arena, values, value);
        LIST_PUSH(c->arena, names, column->name);
    }
    return true;
}

bool scope_expand_star(Compiler *c, const Scope *scope, const AstExpr *star, ExprList *values,
                       NameList *names) {
    if (scope->tables.count == 0) {
        return diag_error(c, star->span, "SELECT * needs a FROM clause");
    }
    if (star->name.parts.count == 0) {
        return expand_all(c, scope, star->span, values, names);
    }
    bool names_a_table = false;
    LIST_EACH (table, scope->tables) {
        if (!is_named(table, star->name.parts)) {
            continue;
        }
        names_a_table = true;
        for (int i = 0; i < table->columns.count; i++) {
            if (positions_contain(table->omitted, i)) {
                continue;
            }
            const Expr *value = as_seen(c, scope, table_column(c, star->span, table, i));
            if (!value) {
                return false;
            }
            LIST_PUSH(c->arena, values, value);
            LIST_PUSH(c->arena, names, table->columns.items[i].name);
        }
    }
    return names_a_table || expand_row(c, scope, star, values, names);
}

void *report_empty_star(Compiler *c, Span span) {
    diag_error(c, span, "no column is left, as 'table.column-expansion-strategy' excludes all");
    diag_hint(c, "name the columns");
    return NULL;
}
