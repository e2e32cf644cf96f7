// How each kind of node relates its columns to those of its inputs.
//
// Input columns are counted through all inputs, laid end to end, except that a union's inputs all
// have the union's own positions.
#pragma once
#include "compiler/plan/plan.h"

// Every place where a node names an input column.
typedef struct PlanReferences {
    LIST(int *) columns;
    LIST(const Expr **) exprs;
} PlanReferences;

// Gives the node lists of its own, so that writing through the references changes no other node.
PlanReferences plan_references(Compiler *c, Plan *plan);

// How many of the node's first columns are simply those of its inputs.
int plan_passed_column_count(const Plan *plan);

// The input column whose value `column` always has, or NO_COLUMN.
int plan_column_source(const Plan *plan, int column);
int plan_widened_source(const Plan *plan, int column); // Likewise, though perhaps in a wider type.

// Makes the node compute only those of its columns that `is_kept` marks, as far as it can, and
// marks those that it cannot do without. It leaves `columns`, and the passed ones, to the caller.
void plan_drop_outputs(Compiler *c, Plan *plan, bool *is_kept);
