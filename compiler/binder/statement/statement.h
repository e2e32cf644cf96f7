// Binds each kind of statement. A function that returns a plan returns NULL after an error.
#pragma once
#include "compiler/binder/query/query.h"

// These change the catalog. CREATE TABLE AS also appends the sink that fills the table.
bool bind_create(Compiler *c, const AstCreate *create, PlanList *sinks);
bool bind_alter(Compiler *c, const AstAlter *alter);
bool bind_drop(Compiler *c, const AstDrop *drop);

// Each returns a PLAN_SINK.
Plan *bind_insert(Compiler *c, Environment environment, const AstInsert *insert);
Plan *bind_insert_by_name(Compiler *c, Span span, const Table *table, Plan *rows);

// Each returns the rows to print.
Plan *bind_show(Compiler *c, Span span, const AstShow *show);
Plan *bind_describe(Compiler *c, Span span, AstObjectKind object, AstPath path, bool is_extended);
Plan *bind_show_settings(Compiler *c, Span span);

// The names of the built-in functions and aggregates, and these, sorted.
NameList callable_names(Compiler *c, NameList user_names);

// The table that CREATE TABLE declares, leaving the catalog as it is. `rows` is its query's plan,
// or NULL if it has none.
const Table *bind_table_definition(Compiler *c, const AstCreate *create, const Plan *rows);

// The table as ALTER TABLE leaves it, unless that renames it or changes its partitions.
const Table *bind_table_change(Compiler *c, const Table *table, const AstAlter *alter);
