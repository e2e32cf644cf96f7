// The text of a literal, while compiling.
#pragma once
#include "compiler/plan/expr.h"

// A number, a time or an interval that is not NULL, as CAST would write it.
const char *number_or_time_text(Compiler *c, const Expr *expr);
