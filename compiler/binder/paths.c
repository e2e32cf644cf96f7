#include "compiler/binder/paths.h"

#include "compiler/binder/files.h"

const char *bind_catalog_name(Compiler *c, AstPath written) {
    if (written.parts.count > 1) {
        return diag_error(c, written.span, "a catalog's name has one part");
    }
    return written.parts.items[0].text;
}

const CatalogDefinition *bind_catalog(Compiler *c, AstPath written) {
    const char *name = bind_catalog_name(c, written);
    return name ? catalog_require_catalog(c, written.span, name) : NULL;
}

bool bind_database_path(Compiler *c, AstPath written, DatabasePath *path) {
    return catalog_database_path(c, written.span, catalog_current(c->catalog),
                                 ast_name_texts(c, written.parts), path);
}

bool bind_database(Compiler *c, AstPath written, DatabasePath *path) {
    return bind_database_path(c, written, path) && catalog_require_database(c, written.span, *path);
}

bool bind_object_path(Compiler *c, DatabasePath home, AstPath written, ObjectPath *path) {
    return catalog_object_path(c, written.span, home, ast_name_texts(c, written.parts), path);
}

const CatalogEntry *bind_entry(Compiler *c, DatabasePath home, AstPath written) {
    if (written.entry) {
        return written.entry;
    }
    if (written.file) {
        return bind_file(c, written);
    }
    ObjectPath path;
    const CatalogEntry *entry =
        bind_object_path(c, home, written, &path) ? catalog_require(c, written.span, path) : NULL;
    if (!entry) {
        files_suggest_path(c, written);
    }
    return entry;
}
