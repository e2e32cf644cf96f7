// Evaluates the constants that shape a plan: the bounds of ranks, joins, windows and frames.
#pragma once
#include "compiler/plan/expr.h"

// Recognizes literal integers and intervals, texts cast to integers, and arithmetic on those, as
// far as no step fails or overflows its type.
bool as_integer_constant(const Expr *expr, int64_t *value);

// A literal if the expression is such a constant, and otherwise the expression itself.
const Expr *fold_integer_constant(Compiler *c, const Expr *expr);
