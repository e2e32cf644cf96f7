// Turns the name of a table or view into the plan that reads it.
#pragma once
#include "compiler/binder/query/query.h"
#include "compiler/binder/query/scope.h"

typedef struct Relation {
    Plan *plan;      // NULL after an error.
    NameList path;   // Its full name.
    IntList omitted; // The columns that `*` leaves out.
} Relation;

Relation bind_relation(Compiler *c, Environment environment, AstPath path, AstHintList hints);

// TABLE t: the columns of `*`, and also the one that is `needed`, which may be NULL.
Plan *bind_whole_relation(Compiler *c, Environment environment, AstPath path, const char *needed);
