// The form in which decorrelate.c holds a correlated plan, and the ways to turn it into joins.
#pragma once
#include "compiler/plan/build.h"
#include "compiler/plan/correlation.h"

// The lateral join that is being removed.
typedef struct Lateral {
    Compiler *c;
    Span span;
    int depth;
    IntList columns;     // Those of the left input that the right one reads.
    ExprList references; // To each of them.
    Plan *domain;        // Their distinct values.
} Lateral;

// Stands for Project(values, Filter(conditions, plan)), in which `plan` reads no outer column.
typedef struct Lifted {
    Plan *plan;
    ExprList values; // A bare column, unless it reads an outer one or `is_padded` holds.
    ExprList conditions;
    bool is_padded; // At most one row meets the conditions. If none does, one of NULLs stands in.
} Lifted;

Lifted lifted_plain(const Lateral *lateral, Plan *plan);

// Joins the rows of `right` to those of `left`. The condition reads the values of both. `outer`
// gives the outer columns over left.plan; it may be empty if neither of the others reads any.
Lifted lifted_attach(const Lateral *lateral, JoinKind kind, Lifted left, ExprList outer,
                     Lifted right, const Expr *condition);

// The rows for every member of the domain: their values, then that member's columns.
Plan *lifted_spread(const Lateral *lateral, Lifted rows);

// The inverse of lifted_spread.
Lifted lifted_gather(const Lateral *lateral, Plan *spread);

// The same rows, without `is_padded`.
Lifted lifted_unpadded(const Lateral *lateral, Lifted rows);

// The same rows, from a plan that has the values and then some keys. The conditions read only the
// keys, and hold for one combination of them at most.
Lifted lifted_keyed(const Lateral *lateral, Lifted rows);

// Whether the rows of lifted_keyed pass through a join with the domain.
bool lifted_needs_domain(const Lateral *lateral, Lifted rows);
