// What a table of the Table API is: a catalog entry that no catalog holds.
//
// An operation writes the syntax tree of the query that it means, over the paths of its inputs, and
// that becomes a view. So the SQL binder checks and plans it, and both share one algebra. A job
// binds its tables afresh, in its own mode, and each of them once.
#pragma once
#include "compiler/api/environment.h"
#include "compiler/binder/query/query.h"

typedef struct TableOperation TableOperation;

struct StcTable {
    StcEnvironment *env;
    const CatalogEntry *entry; // NULL while an operation, such as a grouping, is unfinished.
    FieldList columns;
    const TableOperation *operation; // What the next operation needs to know of this one, or NULL.
    const char *sql_name;            // NULL until stc_table_name.
};

// These come after ENV_ENTER, and return NULL or false after an error.

// Each binds what it is given, to check it and learn its columns.
StcTable *table_of_query(StcEnvironment *env, const AstQuery *query);
StcTable *table_of_entry(StcEnvironment *env, const CatalogEntry *entry);

// That the table is not NULL, is of this environment, and is finished.
bool table_check(StcEnvironment *env, const StcTable *table);

// For FROM, TABLE or INSERT INTO: it resolves to the entry, whatever the catalog holds. Its one
// part, the entry's name, qualifies the columns unless an alias does.
AstPath table_path(Compiler *c, const CatalogEntry *entry);

// The table's rows, for an Output.
Plan *table_bind(Compiler *c, Environment environment, const StcTable *table);

// A table that no catalog holds, as CREATE TABLE with these elements and options declares it.
// `kind` goes in its name: "*anonymous_datagen$1*". The path of `create` is ignored. Any `columns`
// are taken as from a query after AS.
const CatalogEntry *table_declare_unnamed(StcEnvironment *env, const char *kind, AstCreate create,
                                          FieldList columns);

// The query `TABLE path`, for the table.
AstQuery *table_query(const StcTable *table);
