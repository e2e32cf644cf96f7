//     t UNPIVOT (v FOR k IN (a, b))
//         =>  SELECT t's other columns, CASE i WHEN 0 THEN 'a' ELSE 'b' END AS k,
//                    CASE i WHEN 0 THEN a ELSE b END AS v
//             FROM t, UNNEST(ARRAY[0, 1]) AS i, less the rows whose v is NULL
// It has no state, so time attributes pass through it.
#include "compiler/binder/from/unpivot.h"

#include "compiler/base/spelling.h"
#include "compiler/binder/from/from.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/query/order.h"

typedef struct Unpivot {
    const AstUnpivot *syntax;
    Plan *input;
    NameList input_names;
    bool *is_listed; // For each column of the input.
    ExprRows items;  // The labels of each, and then its values.
} Unpivot;

static bool check_count(Compiler *c, Span span, const char *what, int count, AstNameList names) {
    return count == names.count ||
           diag_error(c, span, "each item of this UNPIVOT needs %d %s%s, not %d", names.count, what,
                      names.count == 1 ? "" : "s", count);
}

// Without AS, the label is the names of the columns: 'a_b'.
static bool bind_labels(Compiler *c, const AstUnpivotItem *item, ExprList *labels) {
    AstExprList nodes = item->labels;
    const char *text = spelling_joined(c, ast_name_texts(c, item->columns), "_");
    const AstExpr *implied = &(AstExpr){
        AST_LITERAL, item->span, .literal = {AST_LITERAL_STRING, text, (int32_t)strlen(text)}};
    Scope nothing = scope_create();
    return scope_bind_list(c, &nothing, nodes.count > 0 ? nodes : (AstExprList){&implied, 1},
                           "UNPIVOT", labels);
}

static bool add_item(Compiler *c, Unpivot *unpivot, const AstUnpivotItem *item) {
    const AstUnpivot *syntax = unpivot->syntax;
    ExprList row;
    if (!bind_labels(c, item, &row) ||
        !check_count(c, item->span, "label", row.count, syntax->label_names) ||
        !check_count(c, item->span, "column", item->columns.count, syntax->value_names)) {
        return false;
    }
    LIST_EACH (name, item->columns) {
        int column = find_column(c, unpivot->input_names, "UNPIVOT", *name);
        if (column == NO_COLUMN) {
            return false;
        }
        unpivot->is_listed[column] = true;
        LIST_PUSH(c->arena, &row, column_of(c, name->span, unpivot->input, column));
    }
    LIST_PUSH(c->arena, &unpivot->items, row);
    return true;
}

static const SqlType *common_type(Compiler *c, ExprRows items, int position, AstName name) {
    const SqlType *type = items.items[0].items[position]->type;
    LIST_EACH (item, items) {
        const Expr *value = item->items[position];
        const SqlType *common = type_common(c, type, value->type);
        if (!common) {
            return diag_error(c, value->span, "column '%s' of UNPIVOT mixes %s and %s", name.text,
                              type_short_name(c, type), type_short_name(c, value->type));
        }
        type = common;
    }
    return type;
}

// The label or the value at a position of the item that `index` counts.
static const Expr *choose(Compiler *c, ExprRows items, const Expr *index, int position,
                          AstName name) {
    const SqlType *type = common_type(c, items, position, name);
    ExprList operands = {0};
    for (int i = 0; i < items.count; i++) {
        const Expr *value = type ? convert_column(c, items.items[i].items[position], type) : NULL;
        if (!value) {
            return NULL;
        }
        if (i < items.count - 1) {
            ExprList pair = EXPR_LIST(c, index, expr_integer(c, name.span, SQL_INT, i));
            LIST_PUSH(c->arena, &operands, expr_predicate(c, BUILTIN_EQUAL, pair));
        }
        LIST_PUSH(c->arena, &operands, value);
    }
    return items.count == 1 ? operands.items[0] : bind_call(c, name.span, BUILTIN_CASE, operands);
}

static Plan *repeat_rows(Compiler *c, Span span, Plan *input, int count) {
    ExprList indexes = {0};
    for (int i = 0; i < count; i++) {
        LIST_PUSH(c->arena, &indexes, expr_integer(c, span, SQL_INT, i));
    }
    return plan_unnest(c, span, input, (PlanUnnest){bind_call(c, span, BUILTIN_ARRAY, indexes)});
}

static SelectList unlisted_columns(Compiler *c, const Unpivot *unpivot) {
    SelectList list = {0};
    for (int i = 0; i < unpivot->input_names.count; i++) {
        if (!unpivot->is_listed[i]) {
            LIST_PUSH(c->arena, &list.values,
                      column_of(c, unpivot->syntax->span, unpivot->input, i));
            LIST_PUSH(c->arena, &list.names, unpivot->input_names.items[i]);
        }
    }
    return list;
}

static Plan *spread_items(Compiler *c, const Unpivot *unpivot) {
    const AstUnpivot *syntax = unpivot->syntax;
    Plan *repeated = repeat_rows(c, syntax->span, unpivot->input, unpivot->items.count);
    const Expr *index = column_of(c, syntax->span, repeated, unpivot->input_names.count);
    SelectList list = unlisted_columns(c, unpivot);
    NameIndex taken = name_index_of(c->arena, list.names);
    AstNameList added = {0};
    LIST_APPEND(c->arena, &added, syntax->label_names);
    LIST_APPEND(c->arena, &added, syntax->value_names);
    for (int i = 0; i < added.count; i++) {
        AstName name = added.items[i];
        if (name_index_put(c->arena, &taken, name.text, 0) != NAME_ABSENT) {
            return diag_error(c, name.span, "duplicate column name '%s' in UNPIVOT", name.text);
        }
        const Expr *value = choose(c, unpivot->items, index, i, name);
        if (!value) {
            return NULL;
        }
        LIST_PUSH(c->arena, &list.values, value);
        LIST_PUSH(c->arena, &list.names, name.text);
    }
    return plan_project(c, syntax->span, repeated, list.values, list.names);
}

// Keeps the rows in which any of the last `count` columns has a value.
static Plan *exclude_nulls(Compiler *c, Plan *rows, int count) {
    ExprList tests = column_range(c, rows->span, rows, rows->columns.count - count, count);
    LIST_EACH (test, tests) {
        *test = expr_predicate(c, BUILTIN_IS_NOT_NULL, EXPR_LIST(c, *test));
    }
    return plan_filter(c, rows->span, rows,
                       count == 1 ? tests.items[0] : expr_predicate(c, BUILTIN_OR, tests));
}

Plan *bind_unpivot(Compiler *c, Environment environment, const AstUnpivot *syntax) {
    Scope scope = scope_of_query(&environment);
    Plan *input = bind_from(c, environment, &scope, syntax->input);
    if (!input) {
        return NULL;
    }
    Unpivot unpivot = {syntax, input, names_of_fields(c, input->columns),
                       ARENA_ARRAY(c->arena, bool, input->columns.count)};
    LIST_EACH (item, syntax->items) {
        if (!add_item(c, &unpivot, item)) {
            return NULL;
        }
    }
    Plan *rows = spread_items(c, &unpivot);
    return !rows || syntax->includes_nulls ? rows
                                           : exclude_nulls(c, rows, syntax->value_names.count);
}
