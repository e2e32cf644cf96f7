// Binds the clauses of a SELECT in the order in which they apply, and names its columns.
#include "compiler/binder/query/select.h"

#include "compiler/binder/from/from.h"
#include "compiler/binder/from/lookup_hint.h"
#include "compiler/binder/grouping/grouping.h"
#include "compiler/binder/grouping/table_aggregate.h"
#include "compiler/binder/query/calls.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/query/names.h"
#include "compiler/binder/query/order.h"
#include "compiler/binder/query/over.h"
#include "compiler/binder/query/state_ttl.h"
#include "compiler/binder/query/subquery.h"
#include "compiler/plan/operators/window_grouping.h"

static const char *item_name(Compiler *c, const AstItem *item, int position) {
    if (item->alias.text) {
        return item->alias.text;
    }
    if (item->expr->kind == AST_NAME) {
        return ast_last_name(item->expr->name);
    }
    if (item->expr->kind == AST_CALL && item->expr->call.is_special) {
        Span span = item->expr->span;
        size_t length = (size_t)(span.end - span.start);
        if (item->expr->call.arguments.count == 0 && length == strlen(item->expr->call.name)) {
            // A bare word, such as CURRENT_DATE.
            return std_arena_copy(c->arena, c->text + span.start, length);
        }
    }
    return unnamed_column(c, position);
}

// A name that is taken gets the first free suffix: id, id0, id1.
static void make_names_distinct(Compiler *c, NameList names) {
    NameIndex next_suffix = {0};
    LIST_EACH (name, names) {
        const char *stem = *name;
        int suffix = name_index_find(&next_suffix, stem);
        while (name_index_find(&next_suffix, *name) != NAME_ABSENT) {
            *name = FORMAT(c, "%s%d", stem, suffix++);
        }
        name_index_put(c->arena, &next_suffix, stem, suffix);
        name_index_put(c->arena, &next_suffix, *name, 0);
    }
}

static bool bind_item(Compiler *c, Scope *scope, const AstItem *item, SelectList *list) {
    if (item->expr->kind == AST_STAR) {
        return scope_expand_star(c, scope, item->expr, &list->values, &list->names);
    }
    if (is_table_aggregate(c, item->expr)) {
        return spread_table_aggregate(c, scope, item, list);
    }
    const Expr *value = scope_bind(c, scope, item->expr, "SELECT");
    if (!value) {
        return false;
    }
    if (item->column_aliases.count > 0) {
        return diag_error(c, item->expr->span, "only a table aggregate takes a list of names");
    }
    LIST_PUSH(c->arena, &list->values, value);
    LIST_PUSH(c->arena, &list->names, item_name(c, item, list->names.count));
    return true;
}

static bool bind_select_list(Compiler *c, Scope *scope, const AstQuery *query, SelectList *list) {
    LIST_EACH (item, query->select.items) {
        if (!bind_item(c, scope, item, list)) {
            return false;
        }
    }
    return list->values.count > 0 || report_empty_star(c, query->span);
}

static void reveal_aliases(Scope *scope, const AstQuery *query) {
    const AstExpr *first = query->select.qualify;
    if (!first && query->order_by.count > 0) {
        first = query->order_by.items[0].expr;
    }
    if (first) {
        scope->aliases = query->select.items;
        scope->aliases_start = first->span.start;
    }
}

static Plan *bind_results(Compiler *c, Environment environment, Scope *scope,
                          const AstQuery *query) {
    bool is_distinct = query->select.is_distinct;
    SelectList list = {0};
    SortKeyList order = {0};
    if (!bind_select_list(c, scope, query, &list)) {
        return NULL;
    }
    int column_count = list.values.count;
    if (!bind_order_by(c, scope, query->order_by, is_distinct, &list, &order)) {
        return NULL;
    }
    make_names_distinct(c, list.names);
    Plan *rows = plan_project(c, query->span, scope->plan, list.values, list.names);
    if (is_distinct) {
        rows = plan_grouping_by_all(c, rows);
        if (!state_ttl_apply(c, scope, query->select.from, rows)) {
            return NULL;
        }
    }
    return sort_and_limit(c, environment, query, rows, order, column_count);
}

Plan *bind_select(Compiler *c, Environment environment, const AstQuery *query) {
    const AstSelect *select = &query->select;
    Environment inner = environment_of_subquery(environment);
    Scope scope = scope_of_query(&inner);
    scope.hints = select->hints;
    scope.plan =
        select->from ? bind_from(c, inner, &scope, select->from) : plan_single_row(c, query->span);
    bool joins = select->from && select->from->kind == AST_FROM_JOIN;
    if (!scope.plan || (joins && !state_ttl_check_names(c, &scope, select->from)) ||
        (joins && !lookup_hints_check(c, &scope, select->from)) ||
        !bind_filter(c, &scope, select->where, "WHERE") || !bind_grouping(c, &scope, query) ||
        !bind_filter(c, &scope, select->having, "HAVING")) {
        return NULL;
    }
    if (select->qualify && calls_in_select(c, query, CALL_OVER).count == 0) {
        diag_error(c, select->qualify->span, "QUALIFY needs a function with OVER");
        diag_hint(c, "filter other values with WHERE or HAVING");
        return NULL;
    }
    reveal_aliases(&scope, query);
    if (!bind_over_calls(c, &scope, query) || !bind_filter(c, &scope, select->qualify, "QUALIFY")) {
        return NULL;
    }
    return bind_results(c, environment, &scope, query);
}
