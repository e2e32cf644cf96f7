// PLAN_NORMALIZE and PLAN_MATERIALIZE, which each keep a table of one row for each primary key,
// and emit the changes of that table. Both give their input's columns.
//
// Normalizing comes after a source: a row replaces its key's, a -D deletes it, and a -U is ignored.
// Materializing comes before a sink: of the rows that have one key, it shows the latest.
#pragma once
#include "compiler/base/changelog_mode.h"
#include "compiler/plan/expr.h"

typedef struct Plan Plan;

typedef struct PlanUpsert {
    IntList keys;
    const Expr *predicate; // PLAN_NORMALIZE: a row that fails it deletes its key's. May be NULL.
} PlanUpsert;

Plan *plan_normalize(Compiler *c, Span span, Plan *input, IntList keys);
Plan *plan_materialize(Compiler *c, Span span, Plan *input, IntList keys);

const char *upsert_describe(Compiler *c, const Plan *plan);

// The primary key of a sink's table, as positions in its input. Empty if it has none.
IntList sink_primary_key(Compiler *c, const Plan *sink);

// The same for the key of its messages. It is empty if the table has none.
IntList sink_message_key(Compiler *c, const Plan *sink);

// Whether the sink's primary key holds one of the query's upsert keys, and whether it is one.
bool sink_key_holds_upsert_key(Compiler *c, const Plan *sink);
bool sink_key_is_upsert_key(Compiler *c, const Plan *sink);
