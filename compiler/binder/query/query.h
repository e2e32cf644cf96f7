// Binds queries. Each function returns NULL after an error.
//
// The columns of a plan that they return have distinct names.
#pragma once
#include "compiler/catalog/catalog.h"
#include "compiler/plan/plan.h"
#include "compiler/syntax/ast.h"

typedef struct CommonTable CommonTable;
typedef struct Scope Scope;

// A table or view that the statement reads. Every use of it is the same node.
typedef struct SharedRelation {
    const CatalogEntry *entry;
    const Catalog *catalog; // Where the names of a view of SQL's were looked up.
    Plan *plan;             // NULL while a view's query is being bound.
} SharedRelation;
typedef LIST(SharedRelation) SharedRelationList;

// What surrounds a query. It is passed by value, so what a query adds ends with that query.
typedef struct Environment {
    DatabasePath home;                // Completes the names of tables.
    const CommonTable *common_tables; // Those of the enclosing WITH clauses, innermost first.
    SharedRelationList *relations;    // One list for the whole statement.
    StarOmissions star_omissions;
    int view_depth;
    int operation_depth; // Likewise for tables of the Table API.
    bool keeps_order;   // The query is all of a statement or a view, so its ORDER BY has an effect.
    const Scope *outer; // Whose names a subquery sees behind its own, or NULL.
    int depth;          // How many lateral joins it is the right input of.
} Environment;

// For a new statement, in the current database.
Environment environment_create(Compiler *c);

static inline Environment environment_of_subquery(Environment environment) {
    environment.keeps_order = false;
    return environment;
}

Plan *bind_query(Compiler *c, Environment environment, const AstQuery *query);

// The table of a WITH clause that the path names, or NULL (and no error).
Plan *find_common_table(Environment environment, AstPath path);

// Gives the plan's columns the names of a column list, if there is one. `owner` is for messages.
Plan *bind_column_list(Compiler *c, Plan *plan, const char *owner, AstNameList names);

// Refuses a column that is a bare NULL, where nothing else will give it a type.
bool check_columns_are_typed(Compiler *c, const Plan *plan);
