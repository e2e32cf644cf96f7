// Computes the casts that hide the bound of a rank or of an interval join.
//     n <= CAST(2.0 AS INT)  =>  n <= 2
#include "compiler/optimizer/rules.h"
#include "compiler/plan/columns.h"
#include "compiler/plan/integer_constant.h"

static Plan *fold_node(PlanRewriter *rewriter, Plan *plan) {
    bool *is_changed = rewriter->state;
    PlanReferences references = plan_references(rewriter->c, plan);
    LIST_EACH (expr, references.exprs) {
        const Expr *folded = fold_integer_casts(rewriter->c, **expr);
        *is_changed |= folded != **expr;
        **expr = folded;
    }
    return plan;
}

PlanList fold_bounds(Compiler *c, const PlanGraph *graph) {
    bool is_changed = false;
    PlanList roots = plan_rewrite(c, graph, fold_node, &is_changed);
    return is_changed ? roots : (PlanList){0};
}
