// Claims the expressions whose meaning depends on the query.
#include "compiler/binder/query/scope.h"

#include "compiler/binder/grouping/grouping.h"
#include "compiler/binder/query/calls.h"
#include "compiler/binder/query/current_watermark.h"
#include "compiler/binder/query/names.h"
#include "compiler/binder/query/subquery.h"
#include "compiler/plan/build.h"

static bool claim_call(Compiler *c, const Scope *scope, const AstExpr *node, const Expr **result) {
    LIST_EACH (computed, scope->computed) {
        if (computed->node == node) {
            *result = column_of(c, node->span, scope->plan, computed->column);
            return true;
        }
    }
    const char *name = node->call.name;
    if (ast_is_call(node, "CURRENT_WATERMARK") && node->call.arguments.count == 1) {
        return !check_watermark_argument(c, scope, node->call.arguments.items[0]);
    }
    switch (call_role(c, node)) {
    case CALL_SCALAR: return false;
    case CALL_AGGREGATE:
        diag_error(c, node->span, "the aggregate %s is not allowed in %s", name, scope->clause);
        break;
    case CALL_GROUPING: *result = grouping_bind_call(c, scope, node); break;
    case CALL_OVER: diag_error(c, node->span, "OVER is not allowed in %s", scope->clause); break;
    case CALL_GROUP_WINDOW:
        diag_error(c, node->span, "%s is allowed only as an item of GROUP BY", name);
        break;
    case CALL_WINDOW_PROPERTY:
        diag_error(c, node->span, "%s is allowed only after a GROUP BY with the same window", name);
        break;
    case CALL_UNSUPPORTED: diag_error(c, node->span, "%s is not supported", name); break;
    }
    return true;
}

// The expression of the select list that the name stands for, or NULL.
static const AstExpr *find_alias(const Scope *scope, const AstExpr *node) {
    if (node->name.parts.count > 1 || node->span.start < scope->aliases_start) {
        return NULL;
    }
    LIST_EACH (item, scope->aliases) {
        const char *alias = item->alias.text;
        if (!alias && item->expr->kind == AST_NAME) {
            alias = ast_last_name(item->expr->name);
        }
        if (alias && strcmp(alias, node->name.parts.items[0].text) == 0) {
            return item->expr;
        }
    }
    return NULL;
}

static bool reads_an_alias(Compiler *c, const Scope *scope, const AstExpr *node) {
    if (scope->aliases.count == 0 || node->span.start < scope->aliases_start) {
        return false;
    }
    AstExprList names = names_in_expr(c, node);
    LIST_EACH (name, names) {
        const AstExpr *meaning = find_alias(scope, *name);
        const char *text = (*name)->name.parts.items[0].text;
        if (meaning &&
            (meaning->kind != AST_NAME || strcmp(ast_last_name(meaning->name), text) != 0)) {
            return true;
        }
    }
    return false;
}

static bool claim(Compiler *c, ExprScope *base, const AstExpr *node, const Expr **result) {
    Scope *scope = (Scope *)base;
    *result = NULL;
    if (node->kind == AST_NAME) {
        const AstExpr *meaning = find_alias(scope, node);
        *result = meaning ? bind_expr(c, base, meaning)
                          : scope_resolve_name(c, scope, node->name, node->name.parts.count > 1);
        return true;
    }
    if (node->kind == AST_CALL && claim_call(c, scope, node, result)) {
        return true;
    }
    if (scope->grouping && !reads_an_alias(c, scope, node) &&
        grouping_claim_key(c, scope, node, result)) {
        return true;
    }
    if (node->kind == AST_SUBQUERY) {
        *result = bind_subquery(c, scope, node);
    }
    return node->kind == AST_SUBQUERY;
}

Scope scope_create(void) {
    return (Scope){.base = {.claim = claim}};
}

Scope scope_of_query(const Environment *environment) {
    return (Scope){.base = {.claim = claim}, .environment = environment};
}

Environment scope_nested_environment(const Scope *scope) {
    Environment inside = environment_of_subquery(*scope->environment);
    inside.outer = scope;
    inside.depth++;
    return inside;
}

void scope_add_table(Compiler *c, Scope *scope, NameList path, FieldList columns) {
    ScopeTable table = {path, columns, name_index_of(c->arena, names_of_fields(c, columns))};
    LIST_EACH (earlier, scope->tables) {
        table.first_column += earlier->columns.count;
    }
    LIST_PUSH(c->arena, &scope->tables, table);
    for (int i = 0; i < columns.count; i++) {
        ScopeColumn column = {.name = columns.items[i].name};
        LIST_PUSH(c->arena, &column.sources, table.first_column + i);
        LIST_PUSH(c->arena, &scope->columns, column);
    }
}

void scope_omit_from_star(Scope *scope, IntList columns) {
    ScopeTable *table = &LIST_LAST(scope->tables);
    table->omitted = columns;
    int first = scope->columns.count - table->columns.count;
    LIST_EACH (column, columns) {
        scope->columns.items[first + *column].is_omitted = true;
    }
}

void scope_add_computed(Compiler *c, Scope *scope, const AstExpr *node, int column) {
    LIST_PUSH(c->arena, &scope->computed, (ComputedNode){node, column});
}

const Expr *scope_bind(Compiler *c, Scope *scope, const AstExpr *node, const char *clause) {
    scope->clause = clause;
    return bind_expr(c, &scope->base, node);
}

bool scope_bind_list(Compiler *c, Scope *scope, AstExprList nodes, const char *clause,
                     ExprList *values) {
    *values = (ExprList){0};
    LIST_EACH (node, nodes) {
        const Expr *value = scope_bind(c, scope, *node, clause);
        if (!value) {
            return false;
        }
        LIST_PUSH(c->arena, values, value);
    }
    return true;
}

const Expr *scope_bind_predicate(Compiler *c, Scope *scope, const AstExpr *node,
                                 const char *clause) {
    scope->clause = clause;
    return bind_predicate(c, &scope->base, node, clause);
}
