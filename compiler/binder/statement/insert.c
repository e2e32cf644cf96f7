// Binds INSERT: matches a query's columns with a table's, converts them and enforces constraints.
//     Sink(Filter(the constraints hold, Project(the stored columns, query)))
#include "compiler/base/spelling.h"
#include "compiler/binder/expr.h"
#include "compiler/binder/options.h"
#include "compiler/binder/paths.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/statement/statement.h"
#include "compiler/catalog/connector.h"
#include "compiler/plan/literal_text.h"

#include <math.h>

// The table being written, and what has been given so far for each of its stored columns.
typedef struct Target {
    Span span;
    const Table *table;
    IntList columns; // Positions in table->columns.
    NameList names;
    ExprList values; // NULL for a column that has no value yet.
    OptionList static_partition;
} Target;

static Target target_create(Compiler *c, Span span, const Table *table) {
    Target target = {span, table};
    for (int i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        if (column_is_stored(column)) {
            LIST_PUSH(c->arena, &target.columns, i);
            LIST_PUSH(c->arena, &target.names, column->name);
            LIST_PUSH(c->arena, &target.values, NULL);
        }
    }
    return target;
}

static const Column *stored_column(const Target *target, int position) {
    return &target->table->columns.items[target->columns.items[position]];
}

static bool set_value(Compiler *c, Target *target, int position, const Expr *value) {
    const Column *column = stored_column(target, position);
    if (target->values.items[position]) {
        return diag_error(c, value->span, "column '%s' of '%s' already has a value from PARTITION",
                          column->name, target->table->name);
    }
    target->values.items[position] = convert_column(c, value, column->type);
    return target->values.items[position] != NULL;
}

static bool is_partition_key(const Target *target, int position) {
    return positions_contain(target->table->partition_keys, target->columns.items[position]);
}

// A text that casts to the same value of the type as the literal does. The written one may not: 007
// is the STRING '7', and 'TRUE' is no INT.
static const char *partition_text(Compiler *c, const AstExpr *node, const Expr *value,
                                  const SqlType *type) {
    const Literal *literal = &value->literal;
    if (value->kind != EXPR_LITERAL || literal->is_null || type_is_string(value->type)) {
        return node->literal.text;
    }
    if (value->type->kind == SQL_BOOLEAN) {
        return type_is_numeric(type) ? FORMAT(c, "%d", literal->integer != 0) : node->literal.text;
    }
    if (type->kind == SQL_BOOLEAN) {
        return literal->integer != 0 || literal->extra != 0 || literal->real != 0 ? "TRUE"
                                                                                  : "FALSE";
    }
    if (type_is_real(value->type) && type_is_integer(type)) {
        return FORMAT(c, "%.0f", trunc(literal->real));
    }
    return number_or_time_text(c, value);
}

static bool bind_partition_value(Compiler *c, Target *target, AstPartitionValue written,
                                 bool is_overwrite) {
    int position = find_column(c, target->names, target->table->name, written.key);
    if (position == NO_COLUMN) {
        return false;
    }
    if (!is_partition_key(target, position)) {
        return diag_error(c, written.key.span, "'%s' is not partitioned by '%s'",
                          target->table->name, written.key.text);
    }
    const AstExpr *node = written.value;
    if (!node) {
        return true;
    }
    if (node->kind != AST_LITERAL || node->literal.kind == AST_LITERAL_NULL) {
        return diag_error(c, node->span, "a partition's value must be a literal other than NULL");
    }
    const Expr *value = bind_expr(c, NULL, node);
    if (!value || !set_value(c, target, position, value)) {
        return false;
    }
    const SqlType *type = stored_column(target, position)->type;
    const char *text = is_overwrite ? partition_text(c, node, value, type) : node->literal.text;
    LIST_PUSH(c->arena, &target->static_partition,
              (Option){written.key.text, text, written.key.span});
    return true;
}

// The SQL that gave the column, if it is known.
static Span span_of_column(const Plan *rows, int position) {
    return rows->kind == PLAN_PROJECT ? rows->projections.items[position]->span : rows->span;
}

// Stores each of the query's columns in the stored column at the same place in `positions`.
static bool assign_columns(Compiler *c, Target *target, const Plan *rows, IntList positions) {
    const char *table_name = target->table->name;
    if (rows->columns.count != positions.count) {
        NameList expected = {0};
        LIST_EACH (position, positions) {
            LIST_PUSH(c->arena, &expected, target->names.items[*position]);
        }
        diag_error(c, target->span, "the query has %d columns, but INSERT INTO '%s' needs %d",
                   rows->columns.count, table_name, positions.count);
        diag_hint(c, "it takes (%s)", spelling_joined(c, expected, ", "));
        return false;
    }
    for (int i = 0; i < positions.count; i++) {
        const Column *column = stored_column(target, positions.items[i]);
        const Expr *value = column_of(c, span_of_column(rows, i), rows, i);
        if (value->type->kind != SQL_NULL && !type_is_assignable(value->type, column->type)) {
            diag_error(c, value->span, "cannot insert %s into column '%s' of '%s', which is %s",
                       type_name(c, value->type), column->name, table_name,
                       type_name(c, column->type));
            diag_hint(c, "columns are matched by position; convert this one with CAST");
            return false;
        }
        if (!set_value(c, target, positions.items[i], value)) {
            return false;
        }
    }
    return true;
}

static bool fill_with_nulls(Compiler *c, Target *target) {
    for (int i = 0; i < target->values.count; i++) {
        const Column *column = stored_column(target, i);
        if (target->values.items[i]) {
            continue;
        }
        if (!column->type->is_nullable) {
            return diag_error(c, target->span, "column '%s' of '%s' is NOT NULL, and gets no value",
                              column->name, target->table->name);
        }
        target->values.items[i] = expr_null(c, target->span, column->type);
    }
    return true;
}

// condition OR FAIL(message)
static const Expr *or_fail(Compiler *c, Span span, const Expr *condition, const char *message) {
    const SqlType *truth = type_not_null(c, SQL_BOOLEAN);
    const Expr *failure =
        expr_call(c, span, truth, BUILTIN_FAIL, EXPR_LIST(c, expr_text(c, span, message)));
    return expr_call(c, span, truth, BUILTIN_OR, EXPR_LIST(c, condition, failure));
}

static const Expr *require_value(Compiler *c, const Target *target, const Expr *value,
                                 const Column *column) {
    const Expr *is_present = bind_call(c, target->span, BUILTIN_IS_NOT_NULL, EXPR_LIST(c, value));
    if (c->settings->drops_null_rows) {
        return is_present;
    }
    return or_fail(c, target->span, is_present,
                   FORMAT(c,
                          "column '%s' of '%s' is NOT NULL, but a row has a NULL there; SET "
                          "'table.exec.sink.not-null-enforcer' = 'DROP' skips such rows",
                          column->name, target->table->name));
}

// A source may give a string of any length, whatever its type says.
static bool has_length(const SqlType *type) {
    return type_is_string(type) && type->precision != SQL_MAX_LENGTH;
}

static const Expr *without_length(Compiler *c, const Expr *value) {
    SqlKind kind = type_is_text(value->type) ? SQL_VARCHAR : SQL_VARBINARY;
    return bind_cast(c, value->span, value, type_of(c, kind));
}

// Cut or padded to the length of its type.
static const Expr *fitted(Compiler *c, const Expr *value) {
    return bind_cast(c, value->span, without_length(c, value), value->type);
}

static const Expr *require_length(Compiler *c, const Target *target, const Expr *value,
                                  const Column *column) {
    const Expr *fits =
        bind_call(c, target->span, BUILTIN_IS_NOT_DISTINCT_FROM,
                  EXPR_LIST(c, without_length(c, value), without_length(c, fitted(c, value))));
    return or_fail(c, target->span, fits,
                   FORMAT(c,
                          "column '%s' of '%s' is %s, but a row has another length there; SET "
                          "'table.exec.sink.type-length-enforcer' = 'TRIM_PAD' makes it fit",
                          column->name, target->table->name, type_short_name(c, column->type)));
}

static Plan *enforce_constraints(Compiler *c, const Target *target, Plan *rows) {
    ExprList checks = {0};
    for (int i = 0; i < rows->columns.count; i++) {
        const Column *column = stored_column(target, i);
        const Expr *value = column_of(c, target->span, rows, i);
        if (value->type->is_nullable && !column->type->is_nullable) {
            LIST_PUSH(c->arena, &checks, require_value(c, target, value, column));
        }
        if (c->settings->length_enforcer == LENGTHS_CHECKED && has_length(column->type)) {
            LIST_PUSH(c->arena, &checks, require_length(c, target, value, column));
        }
    }
    return plan_where(c, rows, checks);
}

static Plan *write_rows(Compiler *c, Target *target, Plan *rows, IntList positions,
                        bool is_overwrite) {
    if (!assign_columns(c, target, rows, positions) || !fill_with_nulls(c, target)) {
        return NULL;
    }
    PlanSink sink = {target->table, connector_bind_sink(c, target->span, target->table,
                                                        is_overwrite, target->static_partition)};
    if (!sink.binding) {
        return NULL;
    }
    LIST_EACH (value, target->values) {
        if (c->settings->length_enforcer == LENGTHS_FITTED && has_length((*value)->type)) {
            *value = fitted(c, *value);
        }
    }
    Plan *stored = plan_project(c, target->span, rows, target->values, target->names);
    return plan_sink(c, target->span, enforce_constraints(c, target, stored), sink);
}

static bool bind_positions(Compiler *c, const Target *target, AstNameList listed,
                           IntList *positions) {
    if (listed.count > 0) {
        return find_columns(c, target->names, target->table->name, listed, positions);
    }
    for (int i = 0; i < target->values.count; i++) {
        if (!target->values.items[i]) {
            LIST_PUSH(c->arena, positions, i);
        }
    }
    return true;
}

Plan *bind_insert(Compiler *c, Environment environment, const AstInsert *insert) {
    Span span = insert->table.span;
    const CatalogEntry *entry = bind_entry(c, environment.home, insert->table);
    if (!entry) {
        return NULL;
    }
    if (entry->view) {
        return diag_error(c, span, "cannot insert into '%s', which is a view", entry->path.name);
    }
    const Table *table = table_with_hints(c, entry->table, insert->hints);
    if (!table) {
        return NULL;
    }
    Target target = target_create(c, span, table);
    LIST_EACH (value, insert->partition) {
        if (!bind_partition_value(c, &target, *value, insert->is_overwrite)) {
            return NULL;
        }
    }
    IntList positions = {0};
    if (!bind_positions(c, &target, insert->columns, &positions)) {
        return NULL;
    }
    Plan *rows = bind_query(c, environment, insert->query);
    return rows ? write_rows(c, &target, rows, positions, insert->is_overwrite) : NULL;
}

Plan *bind_insert_by_name(Compiler *c, Span span, const Table *table, Plan *rows) {
    Target target = target_create(c, span, table);
    AstNameList names = {0};
    for (int i = 0; i < rows->columns.count; i++) {
        LIST_PUSH(c->arena, &names,
                  (AstName){rows->columns.items[i].name, span_of_column(rows, i)});
    }
    IntList positions = {0};
    return bind_positions(c, &target, names, &positions)
               ? write_rows(c, &target, rows, positions, false)
               : NULL;
}
