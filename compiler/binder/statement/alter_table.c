// Applies ALTER TABLE to a table's columns, keys, watermark and options.
#include "compiler/binder/options.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/statement/draft.h"
#include "compiler/binder/statement/statement.h"

static int require_column(Compiler *c, const Draft *draft, AstName name) {
    return find_column(c, draft_column_names(c, draft), draft->table.name, name);
}

static void remove_column(ColumnList *columns, int position) {
    columns->count--;
    memmove(&columns->items[position], &columns->items[position + 1],
            (size_t)(columns->count - position) * sizeof(Column));
}

static void insert_column(Compiler *c, ColumnList *columns, int position, Column column) {
    LIST_PUSH(c->arena, columns, column);
    memmove(&columns->items[position + 1], &columns->items[position],
            (size_t)(columns->count - 1 - position) * sizeof(Column));
    columns->items[position] = column;
}

static bool place_column(Compiler *c, Draft *draft, const AstColumn *node, bool replaces) {
    ColumnList *columns = &draft->table.columns;
    Column column;
    if (!bind_column(c, node, &column)) {
        return false;
    }
    int position = replaces ? require_column(c, draft, node->name) : columns->count;
    if (position == NO_COLUMN) {
        return false;
    }
    if (replaces) {
        column.comment = column.comment ? column.comment : columns->items[position].comment;
        remove_column(columns, position);
    }
    if (node->after.text) {
        int previous = require_column(c, draft, node->after);
        if (previous == NO_COLUMN) {
            return false;
        }
        position = previous + 1;
    }
    insert_column(c, columns, node->is_first ? 0 : position, column);
    return true;
}

static bool refuse_absent(Compiler *c, const Draft *draft, Span span, const char *part) {
    return diag_error(c, span, "'%s' has no %s", draft->table.name, part);
}

// MODIFY replaces what is there, and ADD does not.
static bool check_declarations(Compiler *c, const Draft *draft, const AstSchema *schema,
                               bool replaces) {
    if (replaces && schema->constraints.count > 0 && draft->primary_key.count == 0) {
        return refuse_absent(c, draft, schema->constraints.items[0].span, "PRIMARY KEY");
    }
    if (replaces && schema->watermark && !draft->table.watermark) {
        return refuse_absent(c, draft, schema->watermark->span, "WATERMARK");
    }
    if (!schema->distribution || replaces == (draft->table.distribution != NULL)) {
        return true;
    }
    Span span = schema->distribution->span;
    if (replaces) {
        return refuse_absent(c, draft, span, "DISTRIBUTION");
    }
    return diag_error(c, span, "'%s' already has a DISTRIBUTION", draft->table.name);
}

static bool change_schema(Compiler *c, Draft *draft, const AstSchema *schema, bool replaces) {
    LIST_EACH (node, schema->columns) {
        if (!place_column(c, draft, node, replaces)) {
            return false;
        }
    }
    return check_declarations(c, draft, schema, replaces) &&
           draft_add_declarations(c, draft, schema, replaces, replaces);
}

static void rename_in(AstNameList names, const char *old_name, AstName new_name) {
    LIST_EACH (name, names) {
        if (strcmp(name->text, old_name) == 0) {
            *name = new_name;
        }
    }
}

static bool check_not_key(Compiler *c, AstNameList keys, AstName name, const char *clause) {
    LIST_EACH (key, keys) {
        if (strcmp(key->text, name.text) == 0) {
            return diag_error(c, name.span, "column '%s' is needed by %s", name.text, clause);
        }
    }
    return true;
}

// A column that may lose its name, or NO_COLUMN.
static int require_loose_column(Compiler *c, const Draft *draft, AstName name) {
    return check_not_key(c, draft->partition_keys, name, "PARTITIONED BY") &&
                   check_not_key(c, draft->bucket_keys, name, "DISTRIBUTED BY")
               ? require_column(c, draft, name)
               : NO_COLUMN;
}

// As in Flink, a column that an expression or the watermark names keeps its name.
static bool rename_column(Compiler *c, Draft *draft, AstName old_name, AstName new_name) {
    int position = require_loose_column(c, draft, old_name);
    if (position == NO_COLUMN) {
        return false;
    }
    Column *column = &draft->table.columns.items[position];
    column->name = new_name.text;
    column->span = new_name.span;
    if (column->kind == COLUMN_METADATA && !column->has_own_key) {
        column->metadata_key = column->name;
    }
    rename_in(draft->primary_key, old_name.text, new_name);
    return true;
}

static bool drop_columns(Compiler *c, Draft *draft, AstNameList names) {
    LIST_EACH (name, names) {
        int position = require_loose_column(c, draft, *name);
        if (position == NO_COLUMN || !check_not_key(c, draft->primary_key, *name, "PRIMARY KEY")) {
            return false;
        }
        remove_column(&draft->table.columns, position);
    }
    return true;
}

static bool drop_primary_key(Compiler *c, Draft *draft, Span span) {
    if (draft->primary_key.count == 0) {
        return refuse_absent(c, draft, span, "PRIMARY KEY");
    }
    draft->primary_key = (AstNameList){0};
    draft->table.primary_key_name = NULL;
    return true;
}

static bool drop_constraint(Compiler *c, Draft *draft, AstName name) {
    const char *key_name = draft->table.primary_key_name;
    if (!key_name || strcmp(key_name, name.text) != 0) {
        return diag_error(c, name.span, "'%s' has no constraint '%s'", draft->table.name,
                          name.text);
    }
    return drop_primary_key(c, draft, name.span);
}

static bool drop_watermark(Compiler *c, Draft *draft, Span span) {
    if (!draft->table.watermark) {
        return refuse_absent(c, draft, span, "WATERMARK");
    }
    draft->table.watermark = NULL;
    return true;
}

static bool drop_distribution(Compiler *c, Draft *draft, Span span) {
    if (!draft->table.distribution) {
        return refuse_absent(c, draft, span, "DISTRIBUTION");
    }
    draft->table.distribution = NULL;
    draft->bucket_keys = (AstNameList){0};
    return true;
}

static bool apply_change(Compiler *c, Draft *draft, const AstAlter *alter) {
    Span span = alter->subject.path.span;
    switch (alter->kind) {
    case AST_ALTER_SET:
    case AST_ALTER_RESET: return bind_option_change(c, alter, "connector", &draft->table.options);
    case AST_ALTER_RENAME_COLUMN:
        return rename_column(c, draft, alter->names.items[0], alter->names.items[1]);
    case AST_ALTER_ADD: return change_schema(c, draft, &alter->schema, false);
    case AST_ALTER_MODIFY: return change_schema(c, draft, &alter->schema, true);
    case AST_ALTER_DROP_COLUMNS: return drop_columns(c, draft, alter->names);
    case AST_ALTER_DROP_CONSTRAINT: return drop_constraint(c, draft, alter->names.items[0]);
    case AST_ALTER_DROP_PRIMARY_KEY: return drop_primary_key(c, draft, span);
    case AST_ALTER_DROP_WATERMARK: return drop_watermark(c, draft, span);
    case AST_ALTER_DROP_DISTRIBUTION: return drop_distribution(c, draft, span);
    case AST_ALTER_ADD_PARTITIONS:
    case AST_ALTER_DROP_PARTITIONS:
    case AST_ALTER_RENAME:
    case AST_ALTER_COMMENT:
    case AST_ALTER_QUERY:
    case AST_ALTER_FUNCTION: break;
    }
    UNREACHABLE();
}

const Table *bind_table_change(Compiler *c, const Table *table, const AstAlter *alter) {
    Draft draft = draft_of_table(c, alter->subject.path.span, table);
    if (!apply_change(c, &draft, alter)) {
        return NULL;
    }
    return draft_finish(c, &draft);
}
