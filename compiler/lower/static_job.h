// Refuses a static job that uses a client which exists only as a shared library, and warns of one
// that converts between charsets, for which iconv loads one. Both need c->is_static.
#pragma once
#include "codegen/ir/ir.h"
#include "compiler/plan/plan.h"

// For a table that has just been declared in the module.
void static_job_check_table(Compiler *c, const IrModule *module, Span use, const Table *table,
                            const char *connector);

// For a call of ENCODE or DECODE.
void static_job_check_charset(Compiler *c, const Expr *call, const Expr *charset);
