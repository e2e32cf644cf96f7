// Checks the definition of a table, and resolves the names and types in it.
#include "compiler/binder/statement/draft.h"

#include "compiler/base/limits.h"
#include "compiler/base/spelling.h"
#include "compiler/binder/expr.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/table_expressions.h"

enum { MAX_TIME_PRECISION = 3 };

static AstNameList key_names(Compiler *c, Span span, const Table *table, IntList positions) {
    AstNameList names = {0};
    LIST_EACH (position, positions) {
        LIST_PUSH(c->arena, &names, (AstName){table->columns.items[*position].name, span});
    }
    return names;
}

Draft draft_of_table(Compiler *c, Span span, const Table *table) {
    Draft draft = {*table, key_names(c, span, table, table->primary_key),
                   key_names(c, span, table, table->partition_keys),
                   key_names(c, span, table, table->bucket_keys)};
    LIST_DETACH(c->arena, &draft.table.columns);
    if (table->watermark) {
        draft.time_column = (AstName){table->columns.items[table->time_column].name, span};
    }
    return draft;
}

void draft_set_path(Draft *draft, ObjectPath path) {
    draft->table.catalog_name = path.database.catalog;
    draft->table.database_name = path.database.name;
    draft->table.name = path.name;
}

NameList draft_column_names(Compiler *c, const Draft *draft) {
    NameList names = {0};
    LIST_EACH (column, draft->table.columns) {
        LIST_PUSH(c->arena, &names, column->name);
    }
    return names;
}

bool bind_column(Compiler *c, const AstColumn *node, Column *column) {
    *column = (Column){.span = node->span, .name = node->name.text, .comment = node->comment};
    switch (node->kind) {
    case AST_COLUMN_NAME_ONLY:
        return diag_error(c, node->span, "column '%s' needs a type", node->name.text);
    case AST_COLUMN_COMPUTED:
        column->kind = COLUMN_COMPUTED;
        column->expression = node->expression;
        return true;
    case AST_COLUMN_METADATA:
        column->kind = COLUMN_METADATA;
        column->has_own_key = node->metadata_key != NULL;
        column->metadata_key = column->has_own_key ? node->metadata_key : node->name.text;
        column->is_virtual = node->is_virtual;
        break;
    case AST_COLUMN_PHYSICAL: column->kind = COLUMN_PHYSICAL; break;
    }
    column->type = bind_type(c, node->type);
    return column->type != NULL;
}

static bool add_constraint(Compiler *c, Draft *draft, const AstConstraint *constraint) {
    if (constraint->is_unique) {
        return diag_error(c, constraint->span, "UNIQUE is not supported");
    }
    if (constraint->is_enforced) {
        diag_error(c, constraint->span, "an enforced PRIMARY KEY is not supported");
        diag_hint(c, "add NOT ENFORCED");
        return false;
    }
    if (draft->primary_key.count > 0) {
        return diag_error(c, constraint->span, "'%s' already has a PRIMARY KEY", draft->table.name);
    }
    draft->primary_key = constraint->columns;
    const char *columns = spelling_joined(c, ast_name_texts(c, constraint->columns), "_");
    draft->table.primary_key_name =
        constraint->name.text ? constraint->name.text : FORMAT(c, "PK_%s", columns);
    return true;
}

static bool add_watermark(Compiler *c, Draft *draft, const AstWatermark *watermark, bool replaces) {
    if (draft->table.watermark && !replaces) {
        return diag_error(c, watermark->span, "'%s' already has a WATERMARK", draft->table.name);
    }
    if (watermark->column.parts.count > 1) {
        diag_error(c, watermark->column.span, "a watermark for a nested field is not supported");
        diag_hint(c, "give the field a computed column");
        return false;
    }
    draft->time_column = watermark->column.parts.items[0];
    draft->table.watermark = watermark->expression;
    return true;
}

bool draft_add_declarations(Compiler *c, Draft *draft, const AstSchema *schema, bool replaces_key,
                            bool replaces_watermark) {
    if (schema->distribution) {
        draft->table.distribution = schema->distribution;
        draft->bucket_keys = schema->distribution->columns;
    }
    if (replaces_key && schema->constraints.count > 0) {
        draft->primary_key = (AstNameList){0};
    }
    LIST_EACH (constraint, schema->constraints) {
        if (!add_constraint(c, draft, constraint)) {
            return false;
        }
    }
    return !schema->watermark || add_watermark(c, draft, schema->watermark, replaces_watermark);
}

static bool check_column_names(Compiler *c, const Table *table) {
    NameIndex seen = {0};
    LIST_EACH (column, table->columns) {
        if (name_index_put(c->arena, &seen, column->name, 0) != NAME_ABSENT) {
            return diag_error(c, column->span, "'%s' already has a column '%s'", table->name,
                              column->name);
        }
    }
    return true;
}

static bool resolve_key(Compiler *c, const Draft *draft, AstNameList names, const char *clause,
                        IntList *positions) {
    if (!find_columns(c, draft_column_names(c, draft), draft->table.name, names, positions)) {
        return false;
    }
    for (int i = 0; i < names.count; i++) {
        if (draft->table.columns.items[positions->items[i]].kind != COLUMN_PHYSICAL) {
            return diag_error(c, names.items[i].span, "%s needs physical columns, and '%s' is not",
                              clause, names.items[i].text);
        }
    }
    return true;
}

static bool derive_types(Compiler *c, Table *table) {
    LIST_EACH (position, table->primary_key) {
        Column *column = &table->columns.items[*position];
        column->type = type_with_nullable(c, column->type, false);
    }
    ExprList values;
    if (!bind_table_columns(c, table->span, table, &values)) {
        return false;
    }
    for (int i = 0; i < values.count; i++) {
        Column *column = &table->columns.items[i];
        column->type = values.items[i]->type;
        column->is_processing_time =
            expr_is_call(values.items[i], BUILTIN_PROCTIME) && !values.items[i]->is_cast;
        if (column->type->kind == SQL_NULL) {
            return diag_error(c, column->span, "column '%s' is a NULL without a type",
                              column->name);
        }
    }
    return true;
}

static bool resolve_watermark(Compiler *c, const Draft *draft, Table *table) {
    AstName name = draft->time_column;
    table->time_column = find_column(c, draft_column_names(c, draft), table->name, name);
    if (table->time_column == NO_COLUMN) {
        return false;
    }
    const Column *column = &table->columns.items[table->time_column];
    if (!type_is_timestamp(column->type) || column->type->precision > MAX_TIME_PRECISION) {
        diag_error(c, name.span, "a watermark needs a timestamp of precision 0 to 3; '%s' is %s",
                   name.text, type_name(c, column->type));
        diag_hint(c, "declare or compute a TIMESTAMP(3) or TIMESTAMP_LTZ(3) column");
        return false;
    }
    if (column->is_processing_time) {
        return diag_error(c, name.span, "'%s' is processing time, which has no watermark",
                          name.text);
    }
    return bind_table_watermark(c, table) != NULL;
}

typedef struct Finishing {
    Compiler *c;
    const Draft *draft;
    const Table *table;
} Finishing;

static void finish(void *argument) {
    Finishing *finishing = argument;
    Compiler *c = finishing->c;
    const Draft *draft = finishing->draft;
    Table *table = ARENA_NEW(c->arena, Table);
    *table = draft->table;
    bool is_valid =
        limits_check_columns(c, table->span, table->columns.count) &&
        check_column_names(c, table) &&
        resolve_key(c, draft, draft->primary_key, "PRIMARY KEY", &table->primary_key) &&
        resolve_key(c, draft, draft->partition_keys, "PARTITIONED BY", &table->partition_keys) &&
        resolve_key(c, draft, draft->bucket_keys, "DISTRIBUTED BY", &table->bucket_keys) &&
        derive_types(c, table) && (!table->watermark || resolve_watermark(c, draft, table));
    finishing->table = is_valid ? table : NULL;
}

const Table *draft_finish(Compiler *c, const Draft *draft) {
    Finishing finishing = {c, draft};
    limits_run_deep(c, finish, &finishing);
    return finishing.table;
}
