#include "compiler/binder/statement/catalogs.h"

#include "compiler/binder/options.h"
#include "compiler/binder/paths.h"

static bool add_catalog(Compiler *c, Span span, CatalogDefinition definition) {
    const Option *type = option_find(definition.options, "type");
    if (!type) {
        return diag_error(c, span, "a catalog needs 'type' = '" CATALOG_TYPE "'");
    }
    if (strcmp(type->value, CATALOG_TYPE) != 0) {
        return diag_error(c, type->span, "a catalog of type '%s' is not supported", type->value);
    }
    static const char *const keys[] = {"type", "default-database", "property-version", NULL};
    NameList known = {0};
    option_keys_add(c, &known, keys);
    if (!options_check_known(c, definition.options, "", known, "an in-memory catalog")) {
        return false;
    }
    definition.default_database = option_text(definition.options, keys[1], "default");
    catalog_add_catalog(c, definition);
    return true;
}

bool bind_create_catalog(Compiler *c, const AstCreate *create) {
    const char *name = bind_catalog_name(c, create->subject.path);
    if (!name) {
        return false;
    }
    if (catalog_find_catalog(c->catalog, name)) {
        return create->subject.is_conditional ||
               diag_error(c, create->subject.path.span, "catalog '%s' already exists", name);
    }
    OptionList options = bind_options(c, (OptionList){0}, create->options);
    return add_catalog(c, create->subject.path.span,
                       (CatalogDefinition){name, .comment = create->comment, .options = options});
}

// As in Flink, the catalog is made anew, and so loses what it held.
bool bind_alter_catalog(Compiler *c, const AstAlter *alter) {
    Span span = alter->subject.path.span;
    const CatalogDefinition *old = bind_catalog(c, alter->subject.path);
    if (!old) {
        return false;
    }
    if (strcmp(old->name, CATALOG_BUILT_IN) == 0) {
        return diag_error(c, span, "catalog '%s' is built in, so it cannot be altered", old->name);
    }
    CatalogDefinition changed = *old;
    if (alter->kind == AST_ALTER_COMMENT) {
        changed.comment = alter->text;
    } else if (!bind_option_change(c, alter, "type", &changed.options)) {
        return false;
    }
    catalog_drop_catalog(c->catalog, changed.name);
    return add_catalog(c, span, changed);
}

bool bind_drop_catalog(Compiler *c, const AstDrop *drop) {
    const char *name = bind_catalog_name(c, drop->subject.path);
    if (name && drop->subject.is_conditional && !catalog_find_catalog(c->catalog, name)) {
        return true;
    }
    if (!name || !catalog_require_catalog(c, drop->subject.path.span, name)) {
        return false;
    }
    if (strcmp(name, catalog_current(c->catalog).catalog) == 0) {
        return diag_error(c, drop->subject.path.span, "catalog '%s' is in use", name);
    }
    catalog_drop_catalog(c->catalog, name);
    return true;
}

// ---- Databases

bool bind_create_database(Compiler *c, const AstCreate *create) {
    Span span = create->subject.path.span;
    DatabasePath path;
    if (!bind_database_path(c, create->subject.path, &path) ||
        !catalog_require_catalog(c, span, path.catalog)) {
        return false;
    }
    if (catalog_has_database(c->catalog, path)) {
        return create->subject.is_conditional ||
               diag_error(c, span, "database '%s' already exists", path.name);
    }
    catalog_add_database(c, path);
    return true;
}

bool bind_drop_database(Compiler *c, const AstDrop *drop) {
    Span span = drop->subject.path.span;
    DatabasePath path;
    if (!bind_database_path(c, drop->subject.path, &path)) {
        return false;
    }
    if (!catalog_has_database(c->catalog, path)) {
        return drop->subject.is_conditional || catalog_require_database(c, span, path);
    }
    if (catalog_same_database(path, catalog_current(c->catalog))) {
        return diag_error(c, span, "database '%s' is in use", path.name);
    }
    if (!drop->is_cascade && !catalog_database_is_empty(c->catalog, path)) {
        diag_error(c, span, "database '%s' is not empty", path.name);
        diag_hint(c, "add CASCADE to drop what it holds");
        return false;
    }
    catalog_drop_database(c->catalog, path);
    return true;
}

bool bind_use(Compiler *c, AstObjectKind object, AstPath path) {
    DatabasePath database;
    if (object == AST_CATALOG) {
        const CatalogDefinition *catalog = bind_catalog(c, path);
        if (!catalog) {
            return false;
        }
        database = (DatabasePath){catalog->name, catalog->default_database};
    } else if (!bind_database(c, path, &database)) {
        return false;
    }
    catalog_use(c->catalog, database);
    return true;
}
