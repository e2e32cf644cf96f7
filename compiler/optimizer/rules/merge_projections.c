// Merges stacked projections, and drops those that change nothing.
//     Project(f, Project(g, x))  =>  Project(f(g), x)
// Valid unless it would repeat an expression that is costly or not deterministic. As in Flink, an
// inner expression that ends up in a branch of a CASE is then computed only in that branch.
#include "compiler/optimizer/rules.h"

enum {
    CHEAP_NODE_LIMIT = 8,    // The largest expression that may be repeated.
    MERGED_NODE_LIMIT = 256, // The largest that may be put inside another, which bounds depth.
};

static bool is_small(const Expr *expr, int node_limit) {
    return expr->descendant_count < node_limit;
}

// Whether it makes no strings or collections, and reads them only to cast them.
static bool is_arithmetic(const Expr *expr) {
    if (expr->kind != EXPR_CALL) {
        return true;
    }
    if (expr->call.function->user) { // Its cost is unknown.
        return false;
    }
    LIST_EACH (argument, expr->call.arguments) {
        bool is_simple = type_is_fixed_width((*argument)->type) || expr_is_call(expr, BUILTIN_CAST);
        if (!is_simple || !is_arithmetic(*argument)) {
            return false;
        }
    }
    return type_is_fixed_width(expr->type);
}

static bool is_cheap(const Expr *expr) {
    return is_small(expr, CHEAP_NODE_LIMIT) && is_arithmetic(expr) && expr_is_deterministic(expr);
}

static bool can_merge(Compiler *c, const Plan *outer, const Plan *inner) {
    int *use_counts = ARENA_ARRAY(c->arena, int, inner->projections.count);
    LIST_EACH (expr, outer->projections) {
        expr_count_columns(*expr, use_counts);
    }
    for (int i = 0; i < inner->projections.count; i++) {
        const Expr *expr = inner->projections.items[i];
        if ((use_counts[i] > 1 && !is_cheap(expr)) ||
            (use_counts[i] == 1 && !is_small(expr, MERGED_NODE_LIMIT))) {
            return false;
        }
    }
    return true;
}

static void absorb_input(Compiler *c, Plan *outer) {
    const Plan *inner = plan_input(outer);
    outer->projections = exprs_substitute(c, outer->projections, inner->projections);
    outer->inputs.items[0] = plan_input(inner);
}

static bool is_identity(const Plan *project) {
    FieldList input = plan_input(project)->columns;
    for (int i = 0; i < project->columns.count; i++) {
        const Expr *expr = project->projections.items[i];
        Field column = project->columns.items[i];
        if (expr->kind != EXPR_COLUMN || expr->column != i ||
            strcmp(column.name, input.items[i].name) != 0 ||
            !type_equal(column.type, input.items[i].type) ||
            column.is_cast != input.items[i].is_cast) {
            return false;
        }
    }
    return project->columns.count == input.count;
}

static Plan *merge(PlanRewriter *rewriter, Plan *plan) {
    if (plan->kind != PLAN_PROJECT) {
        return plan;
    }
    const Plan *input = plan_input(plan);
    if (input->kind == PLAN_PROJECT && !plan_rewriter_is_shared(rewriter, input) &&
        can_merge(rewriter->c, plan, input)) {
        absorb_input(rewriter->c, plan);
    }
    return is_identity(plan) ? plan_input(plan) : plan;
}

PlanList merge_projections(Compiler *c, const PlanGraph *graph) {
    return plan_rewrite(c, graph, merge, NULL);
}
