// Binds GROUP BY and the aggregates.
//     SELECT SUM(a * b) + 1 FROM t GROUP BY k % 2
//     =>  Project($1 + 1, Aggregate(keys $0, SUM($1), Project(k % 2, a * b, t)))
#include "compiler/binder/grouping/grouping.h"

#include "compiler/binder/grouping/aggregate_call.h"
#include "compiler/binder/grouping/group_window.h"
#include "compiler/binder/grouping/grouping_sets.h"
#include "compiler/binder/grouping/table_aggregate.h"
#include "compiler/binder/query/state_ttl.h"
#include "compiler/plan/operators/window_grouping.h"

struct Grouping {
    Scope rows;        // As it was before grouping.
    Operands operands; // The keys come first, so each has the same position in the result.
    int key_count;
    GroupKeyList written_keys;
    PlanExpand sets;            // With several, the set's id follows the keys in the result.
    AstExprList key_nodes;      // Those that are not names.
    const AstExpr *window_node; // TUMBLE(...), or NULL.
    GroupWindow window;
};

static int find_key(const Grouping *grouping, const Expr *value) {
    int position = operands_find(&grouping->operands, value);
    return position < grouping->key_count ? position : NO_COLUMN;
}

static bool has_sets(const Grouping *grouping) {
    return grouping->sets.set_ids.count > 1;
}

// The key's position among those that some set leaves out, or NO_COLUMN.
static int find_varying_key(const Grouping *grouping, int key) {
    return positions_find(grouping->sets.keys, key);
}

static bool has_number_as_key(const Grouping *grouping) {
    LIST_EACH (key, grouping->written_keys) {
        if (key->node->kind == AST_LITERAL && key->node->literal.kind == AST_LITERAL_INTEGER) {
            return true;
        }
    }
    return false;
}

const Expr *grouping_translate(Compiler *c, const Scope *scope, const Expr *value) {
    int key = find_key(scope->grouping, value);
    if (key != NO_COLUMN) {
        return column_of(c, value->span, scope->plan, key);
    }
    if (value->kind == EXPR_COLUMN) {
        diag_error(c, value->span, "column '%s' is not being grouped",
                   scope->grouping->rows.plan->columns.items[value->column].name);
        diag_hint(c,
                  has_number_as_key(scope->grouping)
                      ? "a number in GROUP BY is a constant, not a position; repeat the expression"
                      : "add it to GROUP BY, or use it inside an aggregate");
        return NULL;
    }
    if (value->kind == EXPR_LITERAL) {
        return value;
    }
    ExprList arguments = {0};
    LIST_EACH (argument, value->call.arguments) {
        const Expr *translated = grouping_translate(c, scope, *argument);
        if (!translated) {
            return NULL;
        }
        LIST_PUSH(c->arena, &arguments, translated);
    }
    // Grouping sets can make a key NULL that was not.
    bool is_nullable = value->type->is_nullable || expr_any_nullable(arguments);
    const Expr *call = expr_with_arguments(c, value, arguments);
    return is_nullable ? expr_as_nullable(c, call) : call;
}

// A cheap test that spares binding most nodes twice. Names say nothing, as HOUR is an EXTRACT.
static bool resembles_a_key(Compiler *c, const Grouping *grouping, const AstExpr *node) {
    LIST_EACH (key, grouping->key_nodes) {
        if ((*key)->kind == node->kind && has_subquery(c, *key) == has_subquery(c, node)) {
            return true;
        }
    }
    return false;
}

static bool claim_whole(Compiler *c, const Scope *scope, const AstExpr *node, const Expr **result) {
    if (!resembles_a_key(c, scope->grouping, node) || !has_only_scalar_calls(c, node)) {
        return false;
    }
    Scope rows = scope->grouping->rows;
    const Expr *value = scope_bind(c, &rows, node, scope->clause);
    if (!value) {
        return true;
    }
    int key = find_key(scope->grouping, value);
    *result = key == NO_COLUMN ? NULL : column_of(c, node->span, scope->plan, key);
    return *result != NULL;
}

static bool is_made_of_keys(const Grouping *grouping, const Expr *value) {
    if (value->kind != EXPR_CALL) {
        return value->kind == EXPR_LITERAL;
    }
    LIST_EACH (argument, value->call.arguments) {
        if (find_key(grouping, *argument) == NO_COLUMN && !is_made_of_keys(grouping, *argument)) {
            return false;
        }
    }
    return true;
}

// Whether a key has the chain's operator and `count` operands, and other keys cannot stand for it.
static bool has_chain_key(const Grouping *grouping, const AstExpr *chain, int count) {
    LIST_EACH (key, grouping->written_keys) {
        if (ast_is_special(key->node, chain->call.name) &&
            key->node->call.arguments.count == count &&
            (has_sets(grouping) ||
             !is_made_of_keys(grouping, grouping->operands.values.items[key->key]))) {
            return true;
        }
    }
    return false;
}

// a AND b AND c is one call, but means (a AND b) AND c, so it can start with a key.
static bool claim_chain(Compiler *c, Scope *scope, const AstExpr *node, const Expr **result) {
    AstExprList written = node->call.arguments;
    AstExpr start = *node;
    int count = written.count - 1;
    for (; count > 1; count--) {
        start.call.arguments.count = count;
        if (has_chain_key(scope->grouping, node, count) && claim_whole(c, scope, &start, result)) {
            break;
        }
    }
    if (!*result) {
        return count > 1;
    }
    ExprList rest;
    AstExprList others = {written.items + count, written.count - count};
    BuiltinId connective = ast_is_special(node, "AND") ? BUILTIN_AND : BUILTIN_OR;
    *result =
        scope_bind_list(c, scope, others, scope->clause, &rest)
            ? bind_call(c, node->span, connective, exprs_joined(c, EXPR_LIST(c, *result), rest))
            : NULL;
    return true;
}

bool grouping_claim_key(Compiler *c, Scope *scope, const AstExpr *node, const Expr **result) {
    bool is_chain = ast_is_special(node, "AND") || ast_is_special(node, "OR");
    return claim_whole(c, scope, node, result) || (is_chain && claim_chain(c, scope, node, result));
}

// ---- GROUPING

static const Expr *apply(Compiler *c, BuiltinId operation, const Expr *left, const Expr *right) {
    return expr_call(c, left->span, left->type, operation, EXPR_LIST(c, left, right));
}

static const Expr *bigint(Compiler *c, Span span, int64_t value) {
    return expr_integer(c, span, SQL_BIGINT, value);
}

// The bits of the set's id from this one up.
static const Expr *set_id_from(Compiler *c, const Scope *scope, Span span, int64_t bit) {
    if (!has_sets(scope->grouping)) {
        return bigint(c, span, 0);
    }
    const Expr *id = column_of(c, span, scope->plan, scope->grouping->key_count);
    return apply(c, BUILTIN_DIVIDE, id, bigint(c, span, bit));
}

// 1 if the row's set leaves the key out, and otherwise 0.
static const Expr *bind_is_left_out(Compiler *c, const Scope *scope, const AstExpr *call,
                                    const AstExpr *node) {
    const Grouping *grouping = scope->grouping;
    Scope rows = grouping->rows;
    const Expr *value = scope_bind(c, &rows, node, call->call.name);
    if (!value) {
        return NULL;
    }
    int key = find_key(grouping, value);
    if (key == NO_COLUMN) {
        return diag_error(c, node->span, "the argument of %s must be a grouped expression",
                          call->call.name);
    }
    int varying = find_varying_key(grouping, key);
    if (varying == NO_COLUMN) {
        return bigint(c, node->span, 0);
    }
    const Expr *bits = set_id_from(c, scope, node->span, plan_expand_bit(&grouping->sets, varying));
    return apply(c, BUILTIN_MOD, bits, bigint(c, node->span, 2));
}

const Expr *grouping_bind_call(Compiler *c, const Scope *scope, const AstExpr *node) {
    enum { MOST_ARGUMENTS = 63 };
    const AstCall *call = &node->call;
    if (!scope->grouping) {
        return diag_error(c, node->span, "%s is allowed only after GROUP BY, outside any aggregate",
                          call->name);
    }
    bool counts_copies = strcmp(call->name, "GROUP_ID") == 0;
    int count = call->arguments.count;
    if (counts_copies != (count == 0) || count > MOST_ARGUMENTS) {
        return diag_error(c, node->span, "%s cannot take %d arguments", call->name, count);
    }
    if (!check_call_is_plain(c, node, call->name)) {
        return NULL;
    }
    if (counts_copies) {
        return set_id_from(c, scope, node->span, INT64_C(1) << scope->grouping->sets.keys.count);
    }
    const Expr *bits = NULL;
    LIST_EACH (argument, call->arguments) {
        const Expr *bit = bind_is_left_out(c, scope, node, *argument);
        if (!bit) {
            return NULL;
        }
        if (bits) {
            bits = apply(c, BUILTIN_MULTIPLY, bits, bigint(c, node->span, 2));
        }
        bits = bits ? apply(c, BUILTIN_ADD, bits, bit) : bit;
    }
    return bits;
}

// ---- GROUP BY

static bool bind_key(Compiler *c, Grouping *grouping, const AstExpr *node, bool is_in_sets) {
    if (call_role(c, node) == CALL_GROUP_WINDOW) {
        if (grouping->window_node) {
            return diag_error(c, node->span, "GROUP BY can have only one window");
        }
        grouping->window_node = node;
        return bind_group_window(c, &grouping->rows, node, &grouping->window);
    }
    const Expr *key = scope_bind(c, &grouping->rows, node, "GROUP BY");
    if (!key) {
        return false;
    }
    GroupKey written = {node, operands_add(c, &grouping->operands, key)};
    LIST_PUSH(c->arena, &grouping->written_keys, written);
    grouping->key_count = grouping->operands.values.count;
    // A literal stays what it is, unless a set may leave it out.
    if (node->kind != AST_NAME && (node->kind != AST_LITERAL || is_in_sets)) {
        LIST_PUSH(c->arena, &grouping->key_nodes, node);
    }
    return true;
}

static bool bind_groups(Compiler *c, Grouping *grouping, AstGroupList groups, bool is_in_sets) {
    LIST_EACH (item, groups) {
        const AstGroup *group = *item;
        bool is_key = group->kind == AST_GROUP_EXPR;
        if (is_key && is_in_sets && call_role(c, group->expr) == CALL_GROUP_WINDOW) {
            return diag_error(c, group->span, "a window inside grouping sets is not supported");
        }
        bool makes_sets = is_in_sets || group->kind != AST_GROUP_LIST;
        if (is_key ? !bind_key(c, grouping, group->expr, is_in_sets)
                   : !bind_groups(c, grouping, group->items, makes_sets)) {
            return false;
        }
    }
    return true;
}

// After an error in a key. Other dialects let a key be an alias of the select list.
static void hint_at_alias(Compiler *c, const AstSelect *select) {
    LIST_EACH (group, select->group_by) {
        const AstExpr *key = (*group)->kind == AST_GROUP_EXPR ? (*group)->expr : NULL;
        if (!key || key->kind != AST_NAME || key->name.parts.count != 1 ||
            key->span.start != c->error.span.start) {
            continue;
        }
        LIST_EACH (item, select->items) {
            if (item->alias.text && strcmp(item->alias.text, ast_last_name(key->name)) == 0) {
                c->error.hint = "GROUP BY cannot use an alias of SELECT; repeat its expression";
            }
        }
    }
}

// The aggregate's input, and the columns of it that are keys. No operand can be added afterwards.
static Plan *keyed_input(Compiler *c, Span span, const Grouping *grouping, IntList *keys) {
    Plan *input = plan_compute(c, span, grouping->rows.plan, grouping->operands.values);
    for (int key = 0; key < grouping->key_count; key++) {
        int varying = find_varying_key(grouping, key);
        LIST_PUSH(c->arena, keys, varying == NO_COLUMN ? key : input->columns.count + varying);
    }
    if (!has_sets(grouping)) {
        return input;
    }
    input = plan_expand(c, span, input, grouping->sets);
    LIST_PUSH(c->arena, keys, input->columns.count - 1);
    return input;
}

static bool bind_aggregates(Compiler *c, Scope *scope, Grouping *grouping, AstExprList nodes,
                            AggregateCallList *calls) {
    bool is_global = grouping->key_count == 0 && !grouping->window_node;
    LIST_EACH (node, nodes) {
        AggregateCall call;
        if (!bind_aggregate_call(c, &grouping->rows, &grouping->operands, *node, is_global,
                                 &call)) {
            return false;
        }
        int position = aggregate_calls_add(c, calls, call);
        scope_add_computed(c, scope, *node, grouping->key_count + has_sets(grouping) + position);
    }
    return true;
}

static bool group_by_window(Compiler *c, Scope *scope, Grouping *grouping, const AstQuery *query,
                            PlanAggregate aggregate) {
    aggregate.window = grouping->window.shape;
    aggregate.time_column = operands_add(c, &grouping->operands, grouping->window.time);
    Plan *input = keyed_input(c, query->span, grouping, &aggregate.keys);
    scope->plan = plan_group_window(c, grouping->window_node->span, input, aggregate);
    if (!scope->plan) {
        return false;
    }

    AstExprList properties = calls_in_select(c, query, CALL_WINDOW_PROPERTY);
    LIST_EACH (node, properties) {
        int column;
        if (!bind_window_property(c, &grouping->rows, *node, &grouping->window, &column)) {
            return false;
        }
        scope_add_computed(c, scope, *node, aggregate.keys.count + aggregate.calls.count + column);
    }
    return true;
}

static bool group_by_keys(Compiler *c, Scope *scope, const Grouping *grouping,
                          const AstQuery *query, PlanAggregate aggregate) {
    Plan *input = keyed_input(c, query->span, grouping, &aggregate.keys);
    scope->plan = plan_grouping(c, query->span, input, aggregate.keys, aggregate.calls);
    return state_ttl_apply(c, scope, query->select.from, scope->plan);
}

bool bind_grouping(Compiler *c, Scope *scope, const AstQuery *query) {
    const AstSelect *select = &query->select;
    AstExprList nodes = calls_in_select(c, query, CALL_AGGREGATE);
    if (nodes.count == 0 && select->group_by.count == 0 && !select->having) {
        return true;
    }
    Grouping *grouping = ARENA_NEW(c->arena, Grouping);
    grouping->rows = *scope;
    grouping->operands = operands_create(c, scope->plan);
    scope->grouping = grouping;
    scope->computed = (ComputedNodeList){0};

    PlanAggregate aggregate = {0};
    if (!bind_groups(c, grouping, select->group_by, false)) {
        hint_at_alias(c, select);
        return false;
    }
    if (!expand_grouping_sets(c, select, grouping->written_keys, grouping->key_count,
                              &grouping->sets) ||
        !bind_aggregates(c, scope, grouping, nodes, &aggregate.calls)) {
        return false;
    }
    bool is_grouped = grouping->window_node ? group_by_window(c, scope, grouping, query, aggregate)
                                            : group_by_keys(c, scope, grouping, query, aggregate);
    int first_call = grouping->key_count + has_sets(grouping);
    return is_grouped && unnest_table_aggregate(c, scope, aggregate.calls, first_call);
}
