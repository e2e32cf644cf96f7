//     t, UNNEST(a) AS u  =>  Project(t's columns and u's, Unnest(a, t))
// The projection spreads an element that is a ROW over one column for each field, and drops the
// position unless WITH ORDINALITY asks for it. LATERAL TABLE(f(a)) is bound in the same way.
#include "compiler/binder/from/unnest.h"

#include "compiler/binder/from/from.h"
#include "compiler/binder/from/window_function.h"
#include "compiler/binder/functions/user_call.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/scalar/flink_functions.h"
#include "compiler/plan/build.h"
#include "compiler/plan/correlation.h"

typedef struct Outputs {
    ExprList values;
    NameList names;
} Outputs;

static void add_output(Compiler *c, Outputs *outputs, const Expr *value, const char *name) {
    LIST_PUSH(c->arena, &outputs->values, value);
    LIST_PUSH(c->arena, &outputs->names, name);
}

// As in Flink, a NULL among an array's rows gives no row.
static const Expr *without_null_rows(Compiler *c, const Expr *collection) {
    const SqlType *element = collection->type->element;
    if (collection->type->kind != SQL_ARRAY || element->kind != SQL_ROW || !element->is_nullable) {
        return collection;
    }
    return bind_call(c, collection->span, BUILTIN_ARRAY_REMOVE,
                     EXPR_LIST(c, collection, expr_null(c, collection->span, element)));
}

bool is_unnested(Compiler *c, const AstFrom *from) {
    if (from->kind != AST_FROM_FUNCTION) {
        return from->kind == AST_FROM_UNNEST;
    }
    return find_user_table_function(c, &from->function->call) ||
           !is_window_function(from->function);
}

static const char *construct_name(const AstFrom *from) {
    return from->kind == AST_FROM_UNNEST ? "UNNEST" : "LATERAL TABLE";
}

static void *report_no_table_function(Compiler *c, const AstCall *call) {
    if (call->path.parts.count == 1 && builtin_hides(call->name, FUNCTION_SCALAR)) {
        diag_error(c, call->path.span, "the built-in %s is not a table function", call->name);
    } else if (call->path.parts.count == 1 && flink_has_function(call->name)) {
        diag_error(c, call->path.span, "the table function %s is not supported", call->name);
    } else {
        const char *windows[] = {"TUMBLE", "HOP", "CUMULATE", "SESSION"};
        return report_unknown_function(c, call->path, (NameList){windows, STD_COUNT(windows)});
    }
    diag_about(c, call->name);
    return NULL;
}

static const Expr *bind_table_call(Compiler *c, Scope *scope, const AstExpr *node) {
    const FunctionEntry *entry = find_user_table_function(c, &node->call);
    if (!entry) {
        return report_no_table_function(c, &node->call);
    }
    if (entry->kind != FUNCTION_TABLE) {
        diag_error(c, node->span, "%s is %s, and FROM needs a table function",
                   entry->overloads.items[0]->name, function_kind_phrase(entry->kind));
        diag_hint(c, "call it in the select list");
        return NULL;
    }
    scope->clause = "the arguments of a table function";
    return bind_user_call(c, &scope->base, node, entry);
}

static const Expr *bind_collection(Compiler *c, Scope *scope, const AstFrom *from) {
    if (from->system_time) {
        return diag_error(c, from->system_time->span, "FOR SYSTEM_TIME AS OF needs a table, not %s",
                          construct_name(from));
    }
    if (from->kind == AST_FROM_FUNCTION) {
        return bind_table_call(c, scope, from->function);
    }
    if (from->unnest.arguments.count != 1) {
        return diag_error(c, from->span, "UNNEST of several collections is not supported");
    }
    const Expr *value = scope_bind(c, scope, from->unnest.arguments.items[0], "UNNEST");
    if (!value) {
        return NULL;
    }
    if (!type_is_composite(value->type) || value->type->kind == SQL_ROW) {
        return diag_error(c, value->span, "UNNEST needs an ARRAY, a MAP or a MULTISET, not %s",
                          type_short_name(c, value->type));
    }
    return from->unnest.has_ordinality ? value : without_null_rows(c, value);
}

static Outputs own_outputs(Compiler *c, const Plan *unnest, const AstFrom *from) {
    int first = plan_input(unnest)->columns.count;
    Outputs outputs = {0};
    if (from->kind == AST_FROM_FUNCTION) {
        for (int i = first; i < unnest->columns.count - 1; i++) {
            add_output(c, &outputs, column_of(c, from->span, unnest, i),
                       unnest->columns.items[i].name);
        }
        return outputs;
    }
    const Expr *element = column_of(c, from->span, unnest, first);
    if (unnest->unnest.collection->type->kind == SQL_MAP) {
        add_output(c, &outputs, element, "KEY");
        add_output(c, &outputs, column_of(c, from->span, unnest, first + 1), "VALUE");
    } else if (element->type->kind == SQL_ROW) {
        for (int i = 0; i < element->type->fields.count; i++) {
            add_output(c, &outputs, bind_field_at(c, from->span, element, i),
                       element->type->fields.items[i].name);
        }
    } else {
        add_output(c, &outputs, element,
                   from->alias.text ? from->alias.text : unnamed_column(c, 0));
    }
    if (from->unnest.has_ordinality) {
        add_output(c, &outputs, column_of(c, from->span, unnest, unnest->columns.count - 1),
                   "ORDINALITY");
    }
    return outputs;
}

// Enters the UNNEST's columns in the scope. They follow `passed`, which reads the same node.
static Plan *enter_unnest(Compiler *c, Scope *scope, Plan *unnest, const AstFrom *from,
                          Outputs passed) {
    Outputs own = own_outputs(c, unnest, from);
    Plan *named = plan_project(c, from->span, unnest, own.values, own.names);
    NameList path = {0};
    if (from->alias.text) {
        named = bind_column_list(c, named, from->alias.text, from->column_aliases);
        LIST_PUSH(c->arena, &path, from->alias.text);
    }
    if (!named) {
        return NULL;
    }
    scope_add_table(c, scope, path, named->columns);
    for (int i = 0; i < own.values.count; i++) {
        add_output(c, &passed, own.values.items[i], named->columns.items[i].name);
    }
    return plan_project(c, from->span, unnest, passed.values, passed.names);
}

Plan *bind_lone_unnest(Compiler *c, Scope *scope, const AstFrom *from) {
    Scope empty = scope_of_query(scope->environment);
    PlanUnnest unnest = {.collection = bind_collection(c, &empty, from)};
    if (!unnest.collection) {
        return NULL;
    }
    return enter_unnest(c, scope,
                        plan_unnest(c, from->span, plan_single_row(c, from->span), unnest), from,
                        (Outputs){0});
}

static bool needs_both_sides(const AstFrom *from) {
    AstJoinKind kind = from->join.kind;
    return kind == AST_JOIN_RIGHT || kind == AST_JOIN_FULL || from->join.is_natural ||
           from->join.using_columns.count > 0;
}

// Without LATERAL, a function's rows can also be joined as a table's are.
bool is_unnest_join(Compiler *c, const AstFrom *from) {
    const AstFrom *right = from->join.right;
    return is_unnested(c, right) &&
           (right->kind == AST_FROM_UNNEST || right->is_lateral || !needs_both_sides(from));
}

static bool check_join_form(Compiler *c, const AstFrom *from) {
    if (needs_both_sides(from)) {
        diag_error(c, from->join.keyword_span, "this kind of join with %s is not supported",
                   construct_name(from->join.right));
        diag_hint(c, "use CROSS JOIN, or LEFT JOIN ... ON TRUE");
        return false;
    }
    return true;
}

// The node itself tests the condition of a LEFT JOIN, for it must know whether any member met it.
static Plan *with_outer_condition(Compiler *c, const Plan *joined, const Expr *condition) {
    const Plan *node = plan_input(joined);
    Plan *left = plan_input(node);
    PlanUnnest unnest = node->unnest;
    unnest.condition = expr_substitute(c, condition, joined->projections.items);
    unnest.arguments = columns_of(c, node->span, left);
    bool *is_used = ARENA_ARRAY(c->arena, bool, node->columns.count);
    expr_mark_columns(unnest.condition, is_used);
    for (int i = 0; i < unnest.arguments.count; i++) {
        if (!is_used[i]) { // So that the column can be pruned.
            unnest.arguments.items[i] = expr_null(c, node->span, left->columns.items[i].type);
        }
    }
    return plan_project(c, joined->span, plan_unnest(c, node->span, left, unnest),
                        joined->projections, names_of_fields(c, joined->columns));
}

static bool reads_only_its_row(const Scope *scope, const Expr *condition) {
    for (int depth = 1; depth <= scope->environment->depth; depth++) {
        if (expr_reads_outer(condition, depth)) {
            return false;
        }
    }
    return !expr_contains_call(condition, BUILTIN_CURRENT_WATERMARK);
}

static Plan *bind_condition(Compiler *c, Scope *scope, Plan *joined, const AstFrom *from) {
    const Expr *condition = scope_bind_predicate(c, scope, from->join.condition, "ON");
    if (!condition) {
        return NULL;
    }
    if (expr_conjuncts(c, condition).count == 0) {
        return joined;
    }
    if (from->join.kind != AST_JOIN_LEFT) {
        return plan_filter(c, condition->span, joined, condition);
    }
    if (!reads_only_its_row(scope, condition)) {
        return diag_error(c, condition->span,
                          "an outer query's column, or CURRENT_WATERMARK, in the ON of LEFT JOIN "
                          "%s is not supported",
                          construct_name(from->join.right));
    }
    return with_outer_condition(c, joined, condition);
}

Plan *bind_unnest_join(Compiler *c, Environment environment, Scope *scope, const AstFrom *from) {
    const AstFrom *right = from->join.right;
    Plan *left = bind_from(c, environment, scope, from->join.left);
    if (!left || !check_join_form(c, from)) {
        return NULL;
    }
    PlanUnnest unnest = {.collection = bind_collection(c, scope, right),
                         .is_outer = from->join.kind == AST_JOIN_LEFT};
    if (!unnest.collection) {
        return NULL;
    }
    Outputs passed = {columns_of(c, right->span, left), names_of_fields(c, left->columns)};
    Plan *joined = enter_unnest(c, scope, plan_unnest(c, right->span, left, unnest), right, passed);
    return joined && from->join.condition ? bind_condition(c, scope, joined, from) : joined;
}
