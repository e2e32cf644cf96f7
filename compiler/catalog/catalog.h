// Catalogs, their databases, and the tables and views in those. All last as long as the
// compilation.
//
// Names are case-sensitive. A temporary table or view hides a permanent one with the same path.
#pragma once
#include "compiler/catalog/table.h"

typedef struct AstQuery AstQuery;
typedef struct Plan Plan;

typedef struct DatabasePath {
    const char *catalog;
    const char *name;
} DatabasePath;

typedef struct ObjectPath {
    DatabasePath database;
    const char *name;
} ObjectPath;

typedef struct View {
    const AstQuery *query;
    FieldList query_columns; // As when the view was defined. It gains no others, nor other types.
    NameList column_names;   // What the view calls each of those.
    DatabasePath home; // Current when the view was defined: its query's names start from here.
    const char *comment;
    StarOmissions star_omissions; // As when the view was defined.

    // A table of the Table API is a view with one of these. Its columns are just its query's.
    Catalog *catalog; // As it was then: it is what the query's names mean.
    Plan *rows;       // What SHOW or DESCRIBE gave, in place of a query.
} View;

// What a name in FROM can stand for: exactly one of `table` and `view` is set.
typedef struct CatalogEntry {
    ObjectPath path;
    bool is_temporary;
    const Table *table;
    const View *view;
} CatalogEntry;
typedef LIST(const CatalogEntry *) CatalogEntryList;

typedef struct FunctionEntry FunctionEntry; // See functions.h.
typedef LIST(const FunctionEntry *) FunctionEntryList;

#define CATALOG_BUILT_IN "default_catalog"
#define CATALOG_TYPE "generic_in_memory"

typedef struct CatalogDefinition {
    const char *name;
    const char *default_database;
    const char *comment; // May be NULL.
    OptionList options;
} CatalogDefinition;

// Holds default_catalog.default_database, which is current and empty.
Catalog *catalog_create(Compiler *c);

// Changes to one do not show in the other.
Catalog *catalog_copy(Compiler *c, const Catalog *catalog);

DatabasePath catalog_current(const Catalog *catalog);
void catalog_use(Catalog *catalog, DatabasePath database);

// Complete a dotted name from the database `home`. They fail if it has too many parts.
bool catalog_database_path(Compiler *c, Span span, DatabasePath home, NameList parts,
                           DatabasePath *path);
bool catalog_object_path(Compiler *c, Span span, DatabasePath home, NameList parts,
                         ObjectPath *path);

bool catalog_same_database(DatabasePath left, DatabasePath right);

// The functions that add something require that it is not there yet. The `require` ones report an
// unknown name, with the nearest known one. Lists of names are sorted.

void catalog_add_catalog(Compiler *c, CatalogDefinition definition);
void catalog_drop_catalog(Catalog *catalog, const char *name); // With all that it holds.
// What these two return lasts until the next catalog is added or dropped.
const CatalogDefinition *catalog_find_catalog(const Catalog *catalog, const char *name);
const CatalogDefinition *catalog_require_catalog(Compiler *c, Span span, const char *name);
NameList catalog_catalog_names(Compiler *c);

void catalog_add_database(Compiler *c, DatabasePath database);
void catalog_drop_database(Catalog *catalog, DatabasePath database); // With its permanent entries.
bool catalog_has_database(const Catalog *catalog, DatabasePath database);
bool catalog_database_is_empty(const Catalog *catalog, DatabasePath database);
bool catalog_require_database(Compiler *c, Span span, DatabasePath database);
NameList catalog_database_names(Compiler *c, const char *catalog);

// Entries never change or move: ALTER drops one and adds another.
void catalog_add(Compiler *c, CatalogEntry entry);
void catalog_drop(Catalog *catalog, const CatalogEntry *entry);
const CatalogEntry *catalog_find_exactly(const Catalog *catalog, ObjectPath path,
                                         bool is_temporary);
const CatalogEntry *catalog_find(const Catalog *catalog, ObjectPath path);
const CatalogEntry *catalog_require(Compiler *c, Span span, ObjectPath path);
NameList catalog_entry_names(Compiler *c, DatabasePath database, bool only_views);
CatalogEntryList catalog_entries(Compiler *c); // Of every database, in a list of its own.

FunctionEntryList *catalog_functions(Catalog *catalog);
