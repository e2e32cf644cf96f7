// What each kind of node reads of its inputs, passes on, and can leave uncomputed.
#include "compiler/plan/columns.h"

// Gives a list storage of its own, holding the items that `is_kept` marks.
#define KEEP_ITEMS(c, list, is_kept)                                                               \
    do {                                                                                           \
        (list)->items = (__typeof__((list)->items))kept_items(                                     \
            c, (const void *)(list)->items, sizeof *(list)->items, &(list)->count, is_kept);       \
        (list)->capacity = (list)->count;                                                          \
    } while (0)

static void *kept_items(Compiler *c, const void *items, size_t size, int *count,
                        const bool *is_kept) {
    char *copy = std_arena_allocate(c->arena, size * (size_t)*count);
    size_t kept_count = 0;
    for (size_t i = 0; i < (size_t)*count; i++) {
        if (is_kept[i]) {
            memcpy(copy + (size * kept_count++), (const char *)items + (size * i), size);
        }
    }
    *count = (int)kept_count;
    return copy;
}

// ---- References

static void refer_to_column(Compiler *c, PlanReferences *references, int *column) {
    if (*column != NO_COLUMN) {
        LIST_PUSH(c->arena, &references->columns, column);
    }
}

static void refer_to_columns(Compiler *c, PlanReferences *references, IntList *columns) {
    LIST_DETACH(c->arena, columns);
    LIST_EACH (column, *columns) {
        refer_to_column(c, references, column);
    }
}

static void refer_to_expr(Compiler *c, PlanReferences *references, const Expr **expr) {
    LIST_PUSH(c->arena, &references->exprs, expr);
}

static void refer_to_exprs(Compiler *c, PlanReferences *references, ExprList *exprs) {
    LIST_DETACH(c->arena, exprs);
    LIST_EACH (expr, *exprs) {
        refer_to_expr(c, references, expr);
    }
}

static void refer_to_calls(Compiler *c, PlanReferences *references, AggregateCallList *calls) {
    LIST_DETACH(c->arena, calls);
    LIST_EACH (call, *calls) {
        refer_to_columns(c, references, &call->arguments);
        refer_to_column(c, references, &call->filter);
    }
}

static void refer_to_upsert(Compiler *c, PlanReferences *references, PlanUpsert *upsert) {
    refer_to_columns(c, references, &upsert->keys);
    if (upsert->predicate) {
        refer_to_expr(c, references, &upsert->predicate);
    }
}

static void refer_to_order(Compiler *c, PlanReferences *references, SortKeyList *order) {
    LIST_DETACH(c->arena, order);
    LIST_EACH (key, *order) {
        refer_to_column(c, references, &key->column);
    }
}

static void refer_to_join(Compiler *c, PlanReferences *references, PlanJoin *join) {
    LIST_DETACH(c->arena, &join->keys);
    LIST_EACH (key, join->keys) {
        refer_to_column(c, references, &key->columns[SIDE_LEFT]);
        refer_to_column(c, references, &key->columns[SIDE_RIGHT]);
    }
    refer_to_expr(c, references, &join->condition);
    for (int side = 0; join->strategy != JOIN_REGULAR && side < SIDE_COUNT; side++) {
        refer_to_column(c, references, &join->timing.columns[side]);
    }
    if (join->horizon.exists) {
        refer_to_column(c, references, &join->horizon.column);
    }
}

static void refer_to_rank(Compiler *c, PlanReferences *references, PlanRank *rank) {
    refer_to_columns(c, references, &rank->keys);
    refer_to_order(c, references, &rank->order);
    refer_to_columns(c, references, &rank->identity);
    refer_to_column(c, references, &rank->last_column);
    refer_to_column(c, references, &rank->window_end);
}

PlanReferences plan_references(Compiler *c, Plan *plan) {
    PlanReferences references = {0};
    switch (plan->kind) {
    case PLAN_RANK: refer_to_rank(c, &references, &plan->rank); break;
    case PLAN_JOIN: refer_to_join(c, &references, &plan->join); break;
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_UNION:
    case PLAN_SINK: break;
    case PLAN_FILTER: refer_to_expr(c, &references, &plan->predicate); break;
    case PLAN_UNNEST:
        refer_to_expr(c, &references, &plan->unnest.collection);
        refer_to_exprs(c, &references, &plan->unnest.arguments);
        break;
    case PLAN_LOOKUP:
        refer_to_exprs(c, &references, &plan->lookup.keys);
        refer_to_exprs(c, &references, &plan->lookup.arguments);
        break;
    case PLAN_PROJECT: refer_to_exprs(c, &references, &plan->projections); break;
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE: refer_to_upsert(c, &references, &plan->upsert); break;
    case PLAN_EXPAND: refer_to_columns(c, &references, &plan->expand.keys); break;
    case PLAN_WATERMARK:
        refer_to_column(c, &references, &plan->watermark.time_column);
        refer_to_expr(c, &references, &plan->watermark.value);
        break;
    case PLAN_WINDOW:
        refer_to_column(c, &references, &plan->window.time_column);
        refer_to_columns(c, &references, &plan->window.keys);
        break;
    case PLAN_WINDOW_AGGREGATE:
        refer_to_column(c, &references, &plan->aggregate.time_column);
        __attribute__((fallthrough));
    case PLAN_AGGREGATE:
        refer_to_columns(c, &references, &plan->aggregate.keys);
        refer_to_calls(c, &references, &plan->aggregate.calls);
        break;
    case PLAN_MATCH:
        refer_to_columns(c, &references, &plan->match.keys);
        refer_to_order(c, &references, &plan->match.order);
        match_refer_to_terms(c, &plan->match, &references);
        break;
    case PLAN_OVER:
        refer_to_columns(c, &references, &plan->over.keys);
        refer_to_order(c, &references, &plan->over.order);
        refer_to_calls(c, &references, &plan->over.calls);
        break;
    }
    return references;
}

// ---- Outputs

int plan_passed_column_count(const Plan *plan) {
    switch (plan->kind) {
    case PLAN_JOIN: return plan->columns.count;
    case PLAN_SCAN:
    case PLAN_VALUES:
    case PLAN_MATCH:
    case PLAN_PROJECT:
    case PLAN_AGGREGATE:
    case PLAN_WINDOW_AGGREGATE: return 0;
    case PLAN_FILTER:
    case PLAN_UNNEST:
    case PLAN_LOOKUP:
    case PLAN_WINDOW:
    case PLAN_EXPAND:
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE:
    case PLAN_WATERMARK:
    case PLAN_UNION:
    case PLAN_OVER:
    case PLAN_RANK:
    case PLAN_SINK: return plan_input(plan)->columns.count;
    }
    UNREACHABLE();
}

int plan_column_source(const Plan *plan, int column) {
    if (plan->kind == PLAN_PROJECT) {
        const Expr *expr = plan->projections.items[column];
        return expr->kind == EXPR_COLUMN ? expr->column : NO_COLUMN;
    }
    if (plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_WINDOW_AGGREGATE) {
        IntList keys = plan->aggregate.keys;
        return column < keys.count ? keys.items[column] : NO_COLUMN;
    }
    if (plan->kind == PLAN_JOIN) {
        return NO_COLUMN; // It may be padding, or come from the second input.
    }
    return column < plan_passed_column_count(plan) ? column : NO_COLUMN;
}

int plan_widened_source(const Plan *plan, int column) {
    if (plan->kind != PLAN_PROJECT) {
        return plan_column_source(plan, column);
    }
    const Expr *expr = expr_without_widening(plan->projections.items[column]);
    return expr->kind == EXPR_COLUMN ? expr->column : NO_COLUMN;
}

static void drop_values(Compiler *c, ExprRows *rows, const bool *is_kept) {
    LIST_DETACH(c->arena, rows);
    LIST_EACH (row, *rows) {
        KEEP_ITEMS(c, row, is_kept);
    }
}

// Flink drops unused calls too, and so prints no update for a change in one of them. Like it,
// this keeps the first call of an aggregate that would be left with no column.
static void drop_group_calls(Compiler *c, Plan *plan, bool *is_kept) {
    PlanAggregate *aggregate = &plan->aggregate;
    int calls_start = aggregate->keys.count;
    int calls_end = calls_start + aggregate->calls.count;
    bool keeps_any = false;
    for (int i = 0; i < plan->columns.count; i++) {
        is_kept[i] |= i < calls_start || i >= calls_end;
        keeps_any |= is_kept[i];
    }
    if (!keeps_any && aggregate->calls.count > 0) {
        is_kept[0] = true;
    }
    KEEP_ITEMS(c, &aggregate->calls, is_kept + calls_start);
}

static void keep_own_columns(const Plan *plan, bool *is_kept) {
    for (int i = plan_passed_column_count(plan); i < plan->columns.count; i++) {
        is_kept[i] = true;
    }
}

void plan_drop_outputs(Compiler *c, Plan *plan, bool *is_kept) {
    switch (plan->kind) {
    case PLAN_RANK:
        plan->rank.has_place = plan->rank.has_place && is_kept[plan->columns.count - 1];
        break;
    case PLAN_JOIN:
    case PLAN_FILTER:
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE:
    case PLAN_WATERMARK:
    case PLAN_UNION:
    case PLAN_SINK: break;
    case PLAN_UNNEST:
    case PLAN_WINDOW:
    case PLAN_EXPAND: keep_own_columns(plan, is_kept); break;
    case PLAN_SCAN: KEEP_ITEMS(c, &plan->scan.columns, is_kept); break;
    case PLAN_VALUES: drop_values(c, &plan->values, is_kept); break;
    case PLAN_PROJECT: KEEP_ITEMS(c, &plan->projections, is_kept); break;

    case PLAN_AGGREGATE:
    case PLAN_WINDOW_AGGREGATE: drop_group_calls(c, plan, is_kept); break;
    case PLAN_LOOKUP:
        KEEP_ITEMS(c, &plan->lookup.values, is_kept + plan_passed_column_count(plan));
        break;
    case PLAN_MATCH: match_drop_measures(c, &plan->match, is_kept); break;
    case PLAN_OVER:
        KEEP_ITEMS(c, &plan->over.calls, is_kept + plan_passed_column_count(plan));
        break;
    }
}
