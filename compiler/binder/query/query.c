// Binds the forms of query that surround a SELECT: WITH, VALUES and set operations.
#include "compiler/binder/query/query.h"

#include "compiler/base/limits.h"
#include "compiler/binder/from/relation.h"
#include "compiler/binder/query/calls.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/query/order.h"
#include "compiler/binder/query/select.h"
#include "compiler/binder/query/set_operation.h"
#include "compiler/plan/build.h"
#include "compiler/plan/columns.h"

struct CommonTable {
    const char *name;
    Plan *plan;
    const CommonTable *previous;
};

Environment environment_create(Compiler *c) {
    return (Environment){.home = catalog_current(c->catalog),
                         .star_omissions = c->settings->star_omissions,
                         .keeps_order = true,
                         .relations = ARENA_NEW(c->arena, SharedRelationList)};
}

Plan *find_common_table(Environment environment, AstPath path) {
    if (path.parts.count > 1 || path.entry || path.file) {
        return NULL;
    }
    for (const CommonTable *table = environment.common_tables; table; table = table->previous) {
        if (strcmp(table->name, path.parts.items[0].text) == 0) {
            return table->plan;
        }
    }
    return NULL;
}

Plan *bind_column_list(Compiler *c, Plan *plan, const char *owner, AstNameList names) {
    if (names.count == 0) {
        return plan;
    }
    Span span = {names.items[0].span.start, LIST_LAST(names).span.end};
    if (names.count != plan->columns.count) {
        return diag_error(c, span, "'%s' has %d columns, but its column list names %d", owner,
                          plan->columns.count, names.count);
    }
    NameList texts = ast_name_texts(c, names);
    IntList positions;
    if (!find_columns(c, texts, owner, names, &positions)) {
        return NULL;
    }
    return plan_project(c, span, plan, columns_of(c, span, plan), texts);
}

bool check_columns_are_typed(Compiler *c, const Plan *plan) {
    for (int i = 0; i < plan->columns.count; i++) {
        const Field *column = &plan->columns.items[i];
        if (column->type->kind == SQL_NULL) {
            Span span = plan->kind == PLAN_PROJECT ? plan->projections.items[i]->span : plan->span;
            diag_error(c, span, "column '%s' is a NULL without a type", column->name);
            diag_hint(c, "give it one, as in CAST(NULL AS STRING)");
            return false;
        }
    }
    return true;
}

static Plan *bind_with(Compiler *c, Environment environment, const AstQuery *query) {
    LIST_EACH (definition, query->with.tables) {
        Plan *plan = bind_query(c, environment_of_subquery(environment), definition->query);
        plan = plan ? bind_column_list(c, plan, definition->name.text, definition->columns) : NULL;
        if (!plan) {
            return NULL;
        }
        CommonTable *table = ARENA_NEW(c->arena, CommonTable);
        *table = (CommonTable){definition->name.text, plan, environment.common_tables};
        environment.common_tables = table;
    }
    return bind_query(c, environment, query->with.body);
}

// Widens `columns` to hold one more row of VALUES, or one more input of a set operation.
static bool widen_columns(Compiler *c, Span span, const char *construct, FieldList *columns,
                          ExprList row) {
    if (row.count != columns->count) {
        return diag_error(c, span, "this part of %s has %d columns, but the first has %d",
                          construct, row.count, columns->count);
    }
    for (int i = 0; i < row.count; i++) {
        Field *column = &columns->items[i];
        const SqlType *type = row.items[i]->type;
        const SqlType *common = type_common(c, column->type, type);
        if (!common) {
            return diag_error(c, row.items[i]->span, "column %d of %s mixes %s and %s", i + 1,
                              construct, type_name(c, column->type), type_name(c, type));
        }
        column->type =
            type_with_nullable(c, common, column->type->is_nullable || type->is_nullable);
    }
    return true;
}

static bool convert_row(Compiler *c, ExprList row, FieldList columns) {
    for (int i = 0; i < row.count; i++) {
        row.items[i] = convert_column(c, row.items[i], columns.items[i].type);
        if (!row.items[i]) {
            return false;
        }
    }
    return true;
}

static FieldList fields_of_row(Compiler *c, ExprList row) {
    FieldList columns = {0};
    LIST_EACH (value, row) {
        LIST_PUSH(c->arena, &columns, (Field){unnamed_column(c, columns.count), (*value)->type});
    }
    return columns;
}

static bool rows_have_subquery(Compiler *c, AstExprList rows) {
    LIST_EACH (row, rows) {
        if (has_subquery(c, *row)) {
            return true;
        }
    }
    return false;
}

// Each row reads its own input, to which its subqueries are joined.
static Plan *unite_rows(Compiler *c, Span span, FieldList columns, ExprRows rows, PlanList inputs) {
    NameList names = names_of_fields(c, columns);
    for (int i = 0; i < rows.count; i++) {
        inputs.items[i] = plan_project(c, span, inputs.items[i], rows.items[i], names);
    }
    return inputs.count == 1 ? inputs.items[0] : plan_union(c, span, inputs);
}

static Plan *bind_values(Compiler *c, Environment environment, const AstQuery *query) {
    bool needs_inputs = rows_have_subquery(c, query->rows);
    PlanList inputs = {0};
    ExprRows rows = {0};
    FieldList columns = {0};
    LIST_EACH (node, query->rows) {
        Scope scope = scope_of_query(&environment);
        scope.plan = needs_inputs ? plan_single_row(c, (*node)->span) : NULL;
        ExprList row;
        if (!scope_bind_list(c, &scope, (*node)->call.arguments, "VALUES", &row)) {
            return NULL;
        }
        if (rows.count == 0) {
            columns = fields_of_row(c, row);
        } else if (!widen_columns(c, (*node)->span, "VALUES", &columns, row)) {
            return NULL;
        }
        LIST_PUSH(c->arena, &rows, row);
        LIST_PUSH(c->arena, &inputs, scope.plan);
    }
    LIST_EACH (row, rows) {
        if (!convert_row(c, *row, columns)) {
            return NULL;
        }
    }
    return needs_inputs ? unite_rows(c, query->span, columns, rows, inputs)
                        : plan_values(c, query->span, columns, rows);
}

// A rowtime that gains digits, to match that of another input, remains one.
static void keep_widened_times(Plan *converted) {
    for (int i = 0; i < converted->columns.count; i++) {
        Field source = plan_input(converted)->columns.items[i];
        if (source.time == TIME_EVENT && plan_widened_source(converted, i) == i) {
            converted->columns.items[i].time = TIME_EVENT;
            converted->columns.items[i].is_cast = source.is_cast;
        }
    }
}

// Binds the inputs of a set operation, and brings them to the same types and the first one's names.
static bool bind_set_inputs(Compiler *c, Environment environment, AstQueryList queries,
                            const char *construct, PlanList *inputs) {
    FieldList columns = {0};
    LIST_EACH (query, queries) {
        Plan *input = bind_query(c, environment, *query);
        if (!input) {
            return false;
        }
        ExprList row = columns_of(c, (*query)->span, input);
        if (inputs->count == 0) {
            columns = fields_of_row(c, row);
        } else if (!widen_columns(c, (*query)->span, construct, &columns, row)) {
            return false;
        }
        LIST_PUSH(c->arena, inputs, input);
    }
    NameList names = names_of_fields(c, inputs->items[0]->columns);
    LIST_EACH (input, *inputs) {
        ExprList row = columns_of(c, (*input)->span, *input);
        if (!convert_row(c, row, columns)) {
            return false;
        }
        *input = plan_project(c, (*input)->span, *input, row, names);
        keep_widened_times(*input);
    }
    return true;
}

static Plan *bind_set_operation(Compiler *c, Environment environment, const AstQuery *query) {
    static const char *const names[] = {
        [AST_UNION] = "UNION", [AST_INTERSECT] = "INTERSECT", [AST_EXCEPT] = "EXCEPT"};
    PlanList inputs = {0};
    if (!bind_set_inputs(c, environment, query->set.inputs, names[query->set.kind], &inputs)) {
        return NULL;
    }
    return plan_set_operation(c, query, inputs);
}

static Plan *bind_by_kind(Compiler *c, Environment environment, const AstQuery *query) {
    Environment inner = environment_of_subquery(environment);
    Plan *rows = NULL;
    switch (query->kind) {
    case AST_QUERY_SELECT: return bind_select(c, environment, query);
    case AST_QUERY_WITH: return bind_with(c, environment, query);
    case AST_QUERY_VALUES: rows = bind_values(c, inner, query); break;
    case AST_QUERY_TABLE: rows = bind_whole_relation(c, inner, query->table, NULL); break;
    case AST_QUERY_SET: rows = bind_set_operation(c, inner, query); break;
    case AST_QUERY_NESTED:
        rows = bind_query(c, query->order_by.count > 0 ? inner : environment, query->nested);
        break;
    }
    return rows ? bind_ordering(c, environment, query, rows) : NULL;
}

Plan *bind_query(Compiler *c, Environment environment, const AstQuery *query) {
    Plan *plan = limits_descend(c, query->span) ? bind_by_kind(c, environment, query) : NULL;
    limits_ascend(c);
    if (plan && plan->height > LIMIT_PLAN_HEIGHT) {
        return diag_error(c, query->span, "rows pass through more than the limit of %d operators",
                          LIMIT_PLAN_HEIGHT);
    }
    return plan && limits_check_columns(c, query->span, plan->columns.count) ? plan : NULL;
}
