// Evaluates the constants that shape a plan: the bounds of ranks, joins, windows and frames.
#pragma once
#include "compiler/plan/expr.h"

// Recognizes literal integers and intervals, texts cast to integers, and arithmetic on those, as
// far as no step fails or overflows its type.
bool as_integer_constant(const Expr *expr, int64_t *value);

// Replaces each cast of a constant number to an integer type that holds it, as in CAST(2.0 AS INT).
const Expr *fold_integer_casts(Compiler *c, const Expr *expr);

// A literal if the expression is a constant of either kind, and otherwise the expression itself.
const Expr *fold_integer_constant(Compiler *c, const Expr *expr);
