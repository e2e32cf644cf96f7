// Refuses what a static job cannot do: use a client that exists only as a shared library, or
// convert between charsets, for which iconv loads one. Without c->is_static, these check nothing.
#pragma once
#include "codegen/ir/ir.h"
#include "compiler/plan/plan.h"

// For a table that has just been declared in the module.
void static_job_check_table(Compiler *c, const IrModule *module, Span use, const Table *table,
                            const char *connector);

// For a call of ENCODE or DECODE.
void static_job_check_charset(Compiler *c, const Expr *call, const Expr *charset);
