// Keeps what DDL declares, and finds it by path.
#include "compiler/catalog/catalog.h"

#include "compiler/base/spelling.h"
#include "compiler/catalog/functions.h"

struct Catalog {
    LIST(CatalogDefinition) catalogs;
    LIST(DatabasePath) databases;
    CatalogEntryList entries; // In the order of their names.
    FunctionEntryList functions;
    DatabasePath current;
};

Catalog *catalog_create(Compiler *c) {
    Catalog *catalog = ARENA_NEW(c->arena, Catalog);
    catalog->current = (DatabasePath){CATALOG_BUILT_IN, "default_database"};
    CatalogDefinition definition = {catalog->current.catalog, catalog->current.name};
    LIST_PUSH(c->arena, &definition.options, (Option){"type", CATALOG_TYPE});
    LIST_PUSH(c->arena, &catalog->catalogs, definition);
    LIST_PUSH(c->arena, &catalog->databases, catalog->current);
    return catalog;
}

Catalog *catalog_copy(Compiler *c, const Catalog *catalog) {
    Catalog *copy = ARENA_NEW(c->arena, Catalog);
    *copy = *catalog;
    LIST_DETACH(c->arena, &copy->catalogs);
    LIST_DETACH(c->arena, &copy->databases);
    LIST_DETACH(c->arena, &copy->entries);
    LIST_DETACH(c->arena, &copy->functions);
    return copy;
}

DatabasePath catalog_current(const Catalog *catalog) {
    return catalog->current;
}

void catalog_use(Catalog *catalog, DatabasePath database) {
    catalog->current = database;
}

bool catalog_database_path(Compiler *c, Span span, DatabasePath home, NameList parts,
                           DatabasePath *path) {
    if (parts.count > 2) {
        return diag_error(c, span, "a database's name has at most two parts: catalog.database");
    }
    path->catalog = parts.count == 2 ? parts.items[0] : home.catalog;
    path->name = parts.count > 0 ? LIST_LAST(parts) : home.name;
    return true;
}

bool catalog_object_path(Compiler *c, Span span, DatabasePath home, NameList parts,
                         ObjectPath *path) {
    if (parts.count > 3) {
        return diag_error(c, span,
                          "a table's name has at most three parts: catalog.database.table");
    }
    path->name = parts.items[--parts.count];
    return catalog_database_path(c, span, home, parts, &path->database);
}

bool catalog_same_database(DatabasePath left, DatabasePath right) {
    return strcmp(left.name, right.name) == 0 && strcmp(left.catalog, right.catalog) == 0;
}

void catalog_add_catalog(Compiler *c, CatalogDefinition definition) {
    LIST_PUSH(c->arena, &c->catalog->catalogs, definition);
    catalog_add_database(c, (DatabasePath){definition.name, definition.default_database});
}

void catalog_drop_catalog(Catalog *catalog, const char *name) {
    for (int i = catalog->databases.count - 1; i >= 0; i--) {
        if (strcmp(catalog->databases.items[i].catalog, name) == 0) {
            catalog_drop_database(catalog, catalog->databases.items[i]);
        }
    }
    LIST_EACH (known, catalog->catalogs) {
        if (strcmp(known->name, name) == 0) {
            *known = catalog->catalogs.items[--catalog->catalogs.count];
            return;
        }
    }
}

const CatalogDefinition *catalog_find_catalog(const Catalog *catalog, const char *name) {
    LIST_EACH (known, catalog->catalogs) {
        if (strcmp(known->name, name) == 0) {
            return known;
        }
    }
    return NULL;
}

const CatalogDefinition *catalog_require_catalog(Compiler *c, Span span, const char *name) {
    const CatalogDefinition *definition = catalog_find_catalog(c->catalog, name);
    if (!definition) {
        diag_error(c, span, "unknown catalog '%s'", name);
        diag_about(c, name);
        diag_suggest(c, name, catalog_catalog_names(c));
    }
    return definition;
}

NameList catalog_catalog_names(Compiler *c) {
    NameList names = {0};
    LIST_EACH (known, c->catalog->catalogs) {
        LIST_PUSH(c->arena, &names, known->name);
    }
    return spelling_sorted(names);
}

void catalog_add_database(Compiler *c, DatabasePath database) {
    LIST_PUSH(c->arena, &c->catalog->databases, database);
}

static bool is_stored_in(const CatalogEntry *entry, DatabasePath database) {
    return !entry->is_temporary && catalog_same_database(entry->path.database, database);
}

static bool is_function_of(const FunctionEntry *entry, DatabasePath database) {
    return entry->lifetime == LIFETIME_PERMANENT &&
           catalog_same_database(entry->path.database, database);
}

void catalog_drop_database(Catalog *catalog, DatabasePath database) {
    for (int i = catalog->functions.count - 1; i >= 0; i--) {
        if (is_function_of(catalog->functions.items[i], database)) {
            catalog->functions.items[i] = catalog->functions.items[--catalog->functions.count];
        }
    }
    for (int i = catalog->entries.count - 1; i >= 0; i--) {
        if (is_stored_in(catalog->entries.items[i], database)) {
            catalog_drop(catalog, catalog->entries.items[i]);
        }
    }
    LIST_EACH (known, catalog->databases) {
        if (catalog_same_database(*known, database)) {
            *known = catalog->databases.items[--catalog->databases.count];
            return;
        }
    }
}

bool catalog_has_database(const Catalog *catalog, DatabasePath database) {
    LIST_EACH (known, catalog->databases) {
        if (catalog_same_database(*known, database)) {
            return true;
        }
    }
    return false;
}

bool catalog_database_is_empty(const Catalog *catalog, DatabasePath database) {
    LIST_EACH (entry, catalog->functions) {
        if (is_function_of(*entry, database)) {
            return false;
        }
    }
    LIST_EACH (entry, catalog->entries) {
        if (is_stored_in(*entry, database)) {
            return false;
        }
    }
    return true;
}

bool catalog_require_database(Compiler *c, Span span, DatabasePath database) {
    if (catalog_has_database(c->catalog, database)) {
        return true;
    }
    if (catalog_require_catalog(c, span, database.catalog)) {
        diag_error(c, span, "unknown database '%s'", database.name);
        diag_about(c, database.name);
        diag_suggest(c, database.name, catalog_database_names(c, database.catalog));
    }
    return false;
}

NameList catalog_database_names(Compiler *c, const char *catalog) {
    NameList names = {0};
    LIST_EACH (known, c->catalog->databases) {
        if (strcmp(known->catalog, catalog) == 0) {
            LIST_PUSH(c->arena, &names, known->name);
        }
    }
    return spelling_sorted(names);
}

// The position of the first entry whose name is not before this one.
static int first_from(const Catalog *catalog, const char *name) {
    int low = 0;
    int high = catalog->entries.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (strcmp(catalog->entries.items[middle]->path.name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void catalog_add(Compiler *c, CatalogEntry entry) {
    CatalogEntry *kept = ARENA_NEW(c->arena, CatalogEntry);
    *kept = entry;
    int at = first_from(c->catalog, entry.path.name);
    size_t later_count = (size_t)(c->catalog->entries.count - at);
    LIST_PUSH(c->arena, &c->catalog->entries, kept);
    const CatalogEntry **place = c->catalog->entries.items + at;
    memmove((void *)(place + 1), (void *)place, later_count * sizeof *place);
    *place = kept;
}

void catalog_drop(Catalog *catalog, const CatalogEntry *entry) {
    for (int at = first_from(catalog, entry->path.name); at < catalog->entries.count; at++) {
        const CatalogEntry **place = catalog->entries.items + at;
        if (*place == entry) {
            size_t later_count = (size_t)(--catalog->entries.count - at);
            memmove((void *)place, (void *)(place + 1), later_count * sizeof *place);
            return;
        }
    }
}

const CatalogEntry *catalog_find_exactly(const Catalog *catalog, ObjectPath path,
                                         bool is_temporary) {
    for (int at = first_from(catalog, path.name); at < catalog->entries.count; at++) {
        const CatalogEntry *entry = catalog->entries.items[at];
        if (strcmp(entry->path.name, path.name) != 0) {
            break;
        }
        if (entry->is_temporary == is_temporary &&
            catalog_same_database(entry->path.database, path.database)) {
            return entry;
        }
    }
    return NULL;
}

const CatalogEntry *catalog_find(const Catalog *catalog, ObjectPath path) {
    const CatalogEntry *temporary = catalog_find_exactly(catalog, path, true);
    return temporary ? temporary : catalog_find_exactly(catalog, path, false);
}

const CatalogEntry *catalog_require(Compiler *c, Span span, ObjectPath path) {
    const CatalogEntry *entry = catalog_find(c->catalog, path);
    if (entry || !catalog_require_database(c, span, path.database)) {
        return entry;
    }
    diag_error(c, span, "unknown table '%s'", path.name);
    diag_about(c, path.name);
    LIST_EACH (known, c->catalog->entries) {
        ObjectPath other = (*known)->path;
        if (strcmp(other.name, path.name) == 0) {
            diag_hint(c, "there is one in %s.%s", other.database.catalog, other.database.name);
        }
    }
    diag_suggest(c, path.name, catalog_entry_names(c, path.database, false));
    return NULL;
}

NameList catalog_entry_names(Compiler *c, DatabasePath database, bool only_views) {
    NameList names = {0};
    LIST_EACH (known, c->catalog->entries) {
        const CatalogEntry *entry = *known;
        if (catalog_same_database(entry->path.database, database) && (entry->view || !only_views) &&
            catalog_find(c->catalog, entry->path) == entry) {
            LIST_PUSH(c->arena, &names, entry->path.name);
        }
    }
    return spelling_sorted(names);
}

CatalogEntryList catalog_entries(Compiler *c) {
    CatalogEntryList entries = c->catalog->entries;
    LIST_DETACH(c->arena, &entries);
    return entries;
}

FunctionEntryList *catalog_functions(Catalog *catalog) {
    return &catalog->functions;
}
