// Resolves names and stars to the columns of a scope, or of the scopes around it.
#pragma once
#include "compiler/binder/query/scope.h"

// The value reads the scope's plan, or is a reference to that of a scope around it. `may_be_table`
// only words the error.
const Expr *scope_resolve_name(Compiler *c, const Scope *scope, AstPath path, bool may_be_table);

// It reads the columns of all the tables.
const Expr *scope_column_value(Compiler *c, const Scope *scope, Span span,
                               const ScopeColumn *column);

// Appends what `*`, `table.*` or `row_column.*` stands for.
bool scope_expand_star(Compiler *c, const Scope *scope, const AstExpr *star, ExprList *values,
                       NameList *names);

// For a `*` all of whose columns are left out. Returns NULL.
void *report_empty_star(Compiler *c, Span span);
