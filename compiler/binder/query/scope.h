// What the expressions of one SELECT can see.
//
// A SELECT is bound in stages: FROM, WHERE, grouping, HAVING, OVER, QUALIFY, the select list. Each
// stage puts operators on top of the scope's plan. One that computes parts of later expressions
// (aggregates, OVER) finds those parts in the syntax beforehand, and records the column that holds
// each.
#pragma once
#include "compiler/base/name_index.h"
#include "compiler/binder/expr.h"
#include "compiler/binder/query/query.h"
#include "compiler/plan/plan.h"

// An item of FROM.
typedef struct ScopeTable {
    NameList path; // Its alias, or its full name, any ending of which qualifies it. May be empty.
    FieldList columns;
    NameIndex index;
    int first_column; // Among those of all the tables.
    IntList omitted;  // The columns that `*` leaves out.
} ScopeTable;

// What `*` gives and a name without a table finds: the first of `sources` that is not NULL. Only
// the common column of a USING or NATURAL join has several.
typedef struct ScopeColumn {
    const char *name;
    IntList sources; // Among the columns of all the tables.
    bool is_omitted; // Only its name finds it.
} ScopeColumn;
typedef LIST(ScopeColumn) ScopeColumnList;

typedef struct ComputedNode {
    const AstExpr *node;
    int column;
} ComputedNode;
typedef LIST(ComputedNode) ComputedNodeList;

typedef struct Grouping Grouping;

struct Scope {
    ExprScope base;
    Plan *plan; // Bound expressions read its columns. NULL outside a query.
    LIST(ScopeTable) tables;
    ScopeColumnList columns;
    const Grouping *grouping; // Once it is set, the tables are seen only through the group's keys.
    ComputedNodeList computed;
    const UserFunction *table_aggregate; // The one whose rows the plan has, or NULL.
    AstItemList aliases;   // The select list, whose aliases hide columns in QUALIFY and ORDER BY.
    int32_t aliases_start; // Where in the text those clauses begin.
    AstHintList hints;     // Of the SELECT.
    const char *clause;    // The one being bound, for messages.
    const Environment *environment; // NULL where there can be no subquery.
};

Scope scope_create(void);
Scope scope_of_query(const Environment *environment); // Which must outlive it.

// For a query that sees the scope's names, and will be the right input of a lateral join.
Environment scope_nested_environment(const Scope *scope);

// The table's columns follow those of the tables before it.
void scope_add_table(Compiler *c, Scope *scope, NameList path, FieldList columns);
void scope_omit_from_star(Scope *scope, IntList columns); // Of the table just added.
void scope_add_computed(Compiler *c, Scope *scope, const AstExpr *node, int column);

// `clause` completes "... is not allowed in".
const Expr *scope_bind(Compiler *c, Scope *scope, const AstExpr *node, const char *clause);
bool scope_bind_list(Compiler *c, Scope *scope, AstExprList nodes, const char *clause,
                     ExprList *values);
const Expr *scope_bind_predicate(Compiler *c, Scope *scope, const AstExpr *node,
                                 const char *clause);
