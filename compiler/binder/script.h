// Binds a whole script.
#pragma once
#include "compiler/plan/script.h"
#include "compiler/syntax/ast.h"

// Parses c->text and binds each statement in turn, appending to `steps`. DDL changes c->catalog,
// and SET replaces c->settings.
bool bind_script(Compiler *c, StepList *steps);
bool bind_statements(Compiler *c, AstStatementList statements, StepList *steps); // Once parsed.

// One of them, which needs the stack of limits_run_deep.
bool bind_next_statement(Compiler *c, const AstStatement *statement, StepList *steps);

// The sink that prints the rows: those of a query, or else of SHOW or DESCRIBE.
Plan *bind_result(Compiler *c, Span span, Plan *rows, bool is_description);
