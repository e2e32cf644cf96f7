// Binds GROUP BY and the aggregates, and says what expressions mean after them.
#pragma once
#include "compiler/binder/query/scope.h"

// Groups the scope's plan, if the query has GROUP BY, HAVING or an aggregate.
bool bind_grouping(Compiler *c, Scope *scope, const AstQuery *query);

// Claims a node, other than a name, that repeats an expression of GROUP BY or is an AND or OR that
// starts with one.
bool grouping_claim_key(Compiler *c, Scope *scope, const AstExpr *node, const Expr **result);

// Binds GROUPING, GROUPING_ID or GROUP_ID.
const Expr *grouping_bind_call(Compiler *c, const Scope *scope, const AstExpr *node);

// Rewrites a value that reads the ungrouped rows to read the keys. Fails if it needs anything else.
const Expr *grouping_translate(Compiler *c, const Scope *scope, const Expr *value);
