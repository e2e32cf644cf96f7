// Binds CREATE, ALTER and DROP of tables and views, and passes on those of other objects.
#include "compiler/binder/options.h"
#include "compiler/binder/paths.h"
#include "compiler/binder/statement/catalogs.h"
#include "compiler/binder/statement/draft.h"
#include "compiler/binder/statement/function.h"
#include "compiler/binder/statement/partitions.h"
#include "compiler/binder/statement/statement.h"
#include "compiler/catalog/options.h"

static const char *const object_words[] = {[AST_TABLE] = "table", [AST_VIEW] = "view"};

static AstObjectKind object_of(const CatalogEntry *entry) {
    return entry->view ? AST_VIEW : AST_TABLE;
}

static bool report_existing(Compiler *c, Span span, AstObjectKind object, const char *name) {
    return diag_error(c, span, "%s '%s' already exists", object_words[object], name);
}

static const View *bind_view_definition(Compiler *c, const char *name, const AstQuery *query,
                                        AstNameList column_names, const char *comment) {
    Environment environment = environment_create(c);
    const Plan *named = NULL;
    Plan *plan = bind_query(c, environment, query);
    if (plan && check_columns_are_typed(c, plan)) {
        named = bind_column_list(c, plan, name, column_names);
    }
    if (!named) {
        return NULL;
    }
    View *view = ARENA_NEW(c->arena, View);
    *view = (View){query,
                   plan->columns,
                   names_of_fields(c, named->columns),
                   environment.home,
                   comment,
                   environment.star_omissions};
    return view;
}

// Adds the entry, unless it is to give way to one that exists. Returns the one that stands.
static const CatalogEntry *add_entry(Compiler *c, const AstCreate *create, CatalogEntry entry) {
    Span span = create->subject.path.span;
    if (!entry.is_temporary && !catalog_require_database(c, span, entry.path.database)) {
        return NULL;
    }
    const CatalogEntry *old = catalog_find_exactly(c->catalog, entry.path, entry.is_temporary);
    if (old && create->subject.is_conditional) {
        return old;
    }
    if (old && (create->mode == AST_CREATE_ONLY || object_of(old) != create->subject.object)) {
        report_existing(c, span, object_of(old), entry.path.name);
        return NULL;
    }
    if (!old && create->mode == AST_REPLACE_ONLY) {
        return diag_error(c, span, "there is no table '%s' to replace", entry.path.name);
    }
    if (old) {
        catalog_drop(c->catalog, old);
    }
    catalog_add(c, entry);
    return catalog_find_exactly(c->catalog, entry.path, entry.is_temporary);
}

static bool create_view(Compiler *c, const AstCreate *create) {
    CatalogEntry entry = {.is_temporary = create->subject.is_temporary};
    if (!bind_object_path(c, catalog_current(c->catalog), create->subject.path, &entry.path)) {
        return false;
    }
    entry.view = bind_view_definition(c, entry.path.name, create->query, create->column_names,
                                      create->comment);
    return entry.view && add_entry(c, create, entry);
}

static bool create_table(Compiler *c, const AstCreate *create, PlanList *sinks) {
    Plan *rows = create->query ? bind_query(c, environment_create(c), create->query) : NULL;
    const Table *table = rows || !create->query ? bind_table_definition(c, create, rows) : NULL;
    if (!table) {
        return false;
    }
    if (rows && c->inferred.count > 0) { // The statement may be bound again, in another mode.
        c->catalog = catalog_copy(c, c->catalog);
    }
    ObjectPath path = {{table->catalog_name, table->database_name}, table->name};
    const CatalogEntry *entry =
        add_entry(c, create, (CatalogEntry){path, create->subject.is_temporary, table});
    if (!entry || !rows) {
        return entry != NULL;
    }
    if (entry->view) {
        return report_existing(c, create->subject.path.span, AST_VIEW, path.name);
    }
    Plan *sink = bind_insert_by_name(c, create->subject.path.span, entry->table, rows);
    if (sink) {
        LIST_PUSH(c->arena, sinks, sink);
    }
    return sink != NULL;
}

bool bind_create(Compiler *c, const AstCreate *create, PlanList *sinks) {
    switch (create->subject.object) {
    case AST_CATALOG: return bind_create_catalog(c, create);
    case AST_DATABASE: return bind_create_database(c, create);
    case AST_TABLE: return create_table(c, create, sinks);
    case AST_VIEW: return create_view(c, create);
    case AST_FUNCTION: return bind_create_function(c, create, NULL);
    }
    UNREACHABLE();
}

static bool check_object(Compiler *c, Span span, const CatalogEntry *entry, AstObjectKind object) {
    return object_of(entry) == object ||
           diag_error(c, span, "'%s' is a %s, not a %s", entry->path.name,
                      object_words[object_of(entry)], object_words[object]);
}

// The entry stays in its database, whatever the new name's other parts say.
static bool rename_entry(Compiler *c, CatalogEntry *entry, AstPath written) {
    entry->path.name = ast_last_name(written);
    const CatalogEntry *other = catalog_find_exactly(c->catalog, entry->path, entry->is_temporary);
    if (other) {
        return report_existing(c, written.span, object_of(other), entry->path.name);
    }
    if (entry->view) {
        return true;
    }
    Draft draft = draft_of_table(c, written.span, entry->table);
    draft_set_path(&draft, entry->path);
    entry->table = draft_finish(c, &draft);
    return entry->table != NULL;
}

static bool change_entry(Compiler *c, CatalogEntry *entry, const AstAlter *alter) {
    if (alter->kind == AST_ALTER_RENAME) {
        return rename_entry(c, entry, alter->new_path);
    }
    if (entry->view) {
        entry->view = bind_view_definition(c, entry->path.name, alter->query, (AstNameList){0},
                                           entry->view->comment);
        return entry->view != NULL;
    }
    entry->table = alter->partitions.count > 0 ? bind_partition_change(c, entry->table, alter)
                                               : bind_table_change(c, entry->table, alter);
    return entry->table != NULL;
}

static bool alter_entry(Compiler *c, const AstAlter *alter) {
    Span span = alter->subject.path.span;
    ObjectPath path;
    if (!bind_object_path(c, catalog_current(c->catalog), alter->subject.path, &path)) {
        return false;
    }
    const CatalogEntry *old = catalog_find(c->catalog, path);
    if (alter->subject.is_conditional && (!old || old->is_temporary)) {
        return true;
    }
    if (old && old->is_temporary) {
        return diag_error(c, span, "'%s' is temporary, so it cannot be altered", path.name);
    }
    old = catalog_require(c, span, path);
    if (!old || !check_object(c, span, old, alter->subject.object)) {
        return false;
    }
    CatalogEntry changed = *old;
    if (!change_entry(c, &changed, alter)) {
        return false;
    }
    catalog_drop(c->catalog, old);
    catalog_add(c, changed);
    return true;
}

bool bind_alter(Compiler *c, const AstAlter *alter) {
    switch (alter->subject.object) {
    case AST_CATALOG: return bind_alter_catalog(c, alter);
    case AST_DATABASE: // No statement shows its options, and nothing reads them.
        return bind_database(c, alter->subject.path, &(DatabasePath){0});
    case AST_TABLE:
    case AST_VIEW: return alter_entry(c, alter);
    case AST_FUNCTION: return bind_alter_function(c, alter);
    }
    UNREACHABLE();
}

static bool drop_entry(Compiler *c, const AstDrop *drop) {
    Span span = drop->subject.path.span;
    ObjectPath path;
    if (!bind_object_path(c, catalog_current(c->catalog), drop->subject.path, &path)) {
        return false;
    }
    const CatalogEntry *entry = catalog_find(c->catalog, path);
    if (entry && entry->is_temporary && !drop->subject.is_temporary &&
        object_of(entry) == drop->subject.object) {
        return diag_error(c, span, "'%s' is temporary: write DROP TEMPORARY", path.name);
    }
    entry = catalog_find_exactly(c->catalog, path, drop->subject.is_temporary);
    if (entry && object_of(entry) == drop->subject.object) {
        catalog_drop(c->catalog, entry);
        return true;
    }
    if (drop->subject.is_conditional) {
        return true;
    }
    entry = catalog_require(c, span, path);
    if (entry && check_object(c, span, entry, drop->subject.object)) {
        diag_error(c, span, "'%s' is not temporary", path.name);
    }
    return false;
}

bool bind_drop(Compiler *c, const AstDrop *drop) {
    switch (drop->subject.object) {
    case AST_CATALOG: return bind_drop_catalog(c, drop);
    case AST_DATABASE: return bind_drop_database(c, drop);
    case AST_TABLE:
    case AST_VIEW: return drop_entry(c, drop);
    case AST_FUNCTION: return bind_drop_function(c, drop);
    }
    UNREACHABLE();
}
