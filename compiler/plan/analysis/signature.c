// Writes out all that decides what a node emits. Every list and string is preceded by its length.
#include "compiler/plan/analysis/signature.h"

#include <assert.h>

// A field left out here would make different nodes equal, and results wrong.
static_assert(sizeof(AggregateCall) == 64 && sizeof(Window) == 40 && sizeof(Frame) == 32 &&
                  sizeof(PlanScan) == 56 && sizeof(PlanAggregate) == 88 && sizeof(PlanOver) == 80,
              "add the new field to the signature, then update this size");

typedef struct Signer {
    Compiler *c;
    PlanSignature bytes;
} Signer;

static void sign_raw(Signer *s, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        LIST_PUSH(s->c->arena, &s->bytes, ((const char *)data)[i]);
    }
}

static void sign_number(Signer *s, int64_t number) {
    sign_raw(s, &number, sizeof number);
}

static void sign_address(Signer *s, const void *address) {
    sign_number(s, (intptr_t)address);
}

static void sign_text(Signer *s, const char *text) {
    size_t length = text ? strlen(text) : 0;
    sign_number(s, (int64_t)length);
    sign_raw(s, text, length);
}

static void sign_numbers(Signer *s, IntList numbers) {
    sign_number(s, numbers.count);
    LIST_EACH (number, numbers) {
        sign_number(s, *number);
    }
}

static void sign_type(Signer *s, const SqlType *type) {
    sign_text(s, type_name(s->c, type));
}

static void sign_literal(Signer *s, const Literal *literal) {
    sign_number(s, literal->is_null);
    sign_number(s, literal->integer);
    sign_number(s, literal->extra);
    sign_raw(s, &literal->real, sizeof literal->real);
    sign_number(s, literal->length);
    sign_raw(s, literal->bytes, (size_t)literal->length);
}

static void sign_exprs(Signer *s, ExprList exprs);

static void sign_function(Signer *s, const Builtin *function) {
    sign_address(s, function->user ? (const void *)function->user : function);
    if (function->body) {
        sign_exprs(s, EXPR_LIST(s->c, function->body));
    }
}

static void sign_expr(Signer *s, const Expr *expr) {
    sign_number(s, expr->kind);
    sign_type(s, expr->type);
    switch (expr->kind) {
    case EXPR_LITERAL: sign_literal(s, &expr->literal); break;
    case EXPR_COLUMN: sign_number(s, expr->column); break;
    case EXPR_CALL:
        sign_function(s, expr->call.function);
        sign_exprs(s, expr->call.arguments);
        break;
    }
}

static void sign_exprs(Signer *s, ExprList exprs) {
    sign_number(s, exprs.count);
    LIST_EACH (expr, exprs) {
        sign_expr(s, *expr);
    }
}

// Each use of a table with an OPTIONS hint has a Table of its own, with the same columns.
static void sign_scan(Signer *s, const PlanScan *scan) {
    sign_address(s, scan->table->columns.items);
    sign_text(s, scan->table->name);
    sign_number(s, scan->table->options.count);
    LIST_EACH (option, scan->table->options) {
        sign_text(s, option->key);
        sign_text(s, option->value);
    }
    sign_numbers(s, scan->columns);
    sign_address(s, scan->partition_filter);
    sign_address(s, scan->pushed_filter);
    sign_number(s, scan->row_limit);
}

static void sign_rows(Signer *s, ExprRows rows) {
    LIST_EACH (row, rows) {
        sign_exprs(s, *row);
    }
}

static void sign_unnest(Signer *s, const PlanUnnest *unnest) {
    sign_expr(s, unnest->collection);
    sign_number(s, unnest->is_outer);
    sign_exprs(s, unnest->arguments);
    if (unnest->condition) {
        sign_expr(s, unnest->condition);
    }
}

static void sign_upsert(Signer *s, const PlanUpsert *upsert) {
    sign_numbers(s, upsert->keys);
    if (upsert->predicate) {
        sign_expr(s, upsert->predicate);
    }
}

static void sign_expand(Signer *s, const PlanExpand *expand) {
    sign_numbers(s, expand->keys);
    LIST_EACH (id, expand->set_ids) {
        sign_number(s, *id);
    }
}

static void sign_calls(Signer *s, AggregateCallList calls) {
    sign_number(s, calls.count);
    LIST_EACH (call, calls) {
        sign_number(s, call->kind);
        sign_address(s, call->function);
        sign_numbers(s, call->arguments);
        sign_number(s, call->filter);
        sign_number(s, call->is_distinct);
    }
}

static void sign_window(Signer *s, const Window *window) {
    sign_number(s, window->kind);
    sign_number(s, window->time);
    sign_number(s, window->has_zone);
    sign_number(s, window->is_group_window);
    sign_number(s, window->size);
    sign_number(s, window->step);
    sign_number(s, window->offset);
}

static void sign_aggregate(Signer *s, const PlanAggregate *aggregate) {
    sign_numbers(s, aggregate->keys);
    sign_calls(s, aggregate->calls);
    sign_window(s, &aggregate->window);
    sign_number(s, aggregate->time_column);
    sign_number(s, aggregate->is_attached);
    sign_number(s, aggregate->time_to_live_ms);
}

static void sign_order(Signer *s, SortKeyList order) {
    sign_number(s, order.count);
    LIST_EACH (key, order) {
        sign_number(s, key->column);
        sign_number(s, key->is_descending);
        sign_number(s, key->nulls_first);
    }
}

static void sign_over(Signer *s, const PlanOver *over) {
    sign_numbers(s, over->keys);
    sign_order(s, over->order);
    sign_number(s, over->frame.is_range);
    sign_number(s, over->frame.start);
    sign_number(s, over->frame.end);
    sign_number(s, over->frame.scale);
    sign_calls(s, over->calls);
}

static void sign_join(Signer *s, const PlanJoin *join) {
    sign_number(s, join->kind);
    sign_number(s, join->strategy);
    sign_number(s, join->keys.count);
    LIST_EACH (key, join->keys) {
        sign_number(s, key->columns[SIDE_LEFT]);
        sign_number(s, key->columns[SIDE_RIGHT]);
        sign_number(s, key->is_null_safe);
    }
    sign_expr(s, join->condition);
    sign_raw(s, join->time_to_live_ms, sizeof join->time_to_live_ms);
    sign_raw(s, join->timing.columns, sizeof join->timing.columns);
    sign_raw(s, &join->timing.range, sizeof join->timing.range);
    sign_raw(s, &join->retry, sizeof join->retry);
}

// Its window follows from its keys and its input.
static void sign_rank(Signer *s, const PlanRank *rank) {
    sign_numbers(s, rank->keys);
    sign_order(s, rank->order);
    sign_numbers(s, rank->identity);
    sign_number(s, rank->first);
    sign_number(s, rank->last);
    sign_number(s, rank->last_column);
    sign_number(s, rank->is_clause);
    sign_number(s, rank->prefers_later);
    sign_number(s, rank->time);
}

static void sign_operation(Signer *s, const Plan *plan) {
    switch (plan->kind) {
    case PLAN_RANK: sign_rank(s, &plan->rank); break;
    case PLAN_JOIN: sign_join(s, &plan->join); break;
    case PLAN_SCAN: sign_scan(s, &plan->scan); break;
    case PLAN_VALUES: sign_rows(s, plan->values); break;
    case PLAN_FILTER: sign_expr(s, plan->predicate); break;
    case PLAN_PROJECT: sign_exprs(s, plan->projections); break;
    case PLAN_UNNEST: sign_unnest(s, &plan->unnest); break;
    case PLAN_NORMALIZE:
    case PLAN_MATERIALIZE: sign_upsert(s, &plan->upsert); break;
    case PLAN_EXPAND: sign_expand(s, &plan->expand); break;
    case PLAN_WATERMARK:
        sign_number(s, plan->watermark.time_column);
        sign_expr(s, plan->watermark.value);
        break;
    case PLAN_UNION: break;
    case PLAN_WINDOW:
        sign_window(s, &plan->window.shape);
        sign_number(s, plan->window.time_column);
        sign_numbers(s, plan->window.keys);
        break;
    case PLAN_AGGREGATE:
    case PLAN_WINDOW_AGGREGATE: sign_aggregate(s, &plan->aggregate); break;
    case PLAN_OVER: sign_over(s, &plan->over); break;
    // Copies of one clause share its variables, and differ only in the measures that they keep.
    case PLAN_MATCH: sign_address(s, plan->match.variables.items); break;
    case PLAN_LOOKUP:                             // It is made after subplans have been shared.
    case PLAN_SINK: sign_address(s, plan); break; // Writing twice is not writing once.
    }
}

PlanSignature plan_signature(Compiler *c, const Plan *plan) {
    Signer s = {.c = c};
    sign_number(&s, plan->kind);
    sign_number(&s, plan->inputs.count);
    LIST_EACH (input, plan->inputs) {
        sign_address(&s, *input);
    }
    sign_number(&s, plan->columns.count);
    LIST_EACH (column, plan->columns) {
        sign_text(&s, column->name);
        sign_type(&s, column->type);
        sign_number(&s, column->is_cast);
    }
    sign_operation(&s, plan);
    return s.bytes;
}
