// Spells tables, views and catalogs as CREATE statements.
#include "compiler/binder/statement/show_create.h"

#include "compiler/base/spelling.h"
#include "compiler/binder/statement/implied_casts.h"
#include "compiler/syntax/unparse.h"

const char *column_extras(Compiler *c, const Table *table, const Column *column) {
    const char *suffix = column->is_virtual ? " VIRTUAL" : "";
    switch (column->kind) {
    case COLUMN_PHYSICAL: return NULL;
    case COLUMN_COMPUTED:
        return FORMAT(c, "AS %s", unparse_with_implied_casts(c, table, column->expression));
    case COLUMN_METADATA:
        return column->has_own_key ? FORMAT(c, "METADATA FROM %s%s",
                                            unparse_string(c, column->metadata_key), suffix)
                                   : FORMAT(c, "METADATA%s", suffix);
    }
    UNREACHABLE();
}

static void add_comment(Compiler *c, NameList *parts, const char *comment) {
    if (comment && *comment) {
        LIST_PUSH(c->arena, parts, FORMAT(c, "COMMENT %s", unparse_string(c, comment)));
    }
}

// The opening, and then the items in parentheses, one on each line.
static void add_block(Compiler *c, NameList *lines, const char *opening, NameList items) {
    const char *indent = items.count > 0 ? "  " : "";
    LIST_PUSH(c->arena, lines,
              FORMAT(c, "%s (\n%s%s\n)", opening, indent, spelling_joined(c, items, ",\n  ")));
}

void create_statement_add_options(Compiler *c, NameList *lines, OptionList options) {
    OptionList sorted = options_sorted(c, options);
    NameList items = {0};
    LIST_EACH (option, sorted) {
        LIST_PUSH(
            c->arena, &items,
            FORMAT(c, "%s = %s", unparse_string(c, option->key), unparse_string(c, option->value)));
    }
    if (items.count > 0) {
        add_block(c, lines, "WITH", items);
    }
}

static const char *column_definition(Compiler *c, const Table *table, const Column *column) {
    NameList parts = {0};
    LIST_PUSH(c->arena, &parts, unparse_name(c, column->name));
    if (column->kind != COLUMN_COMPUTED) {
        LIST_PUSH(c->arena, &parts, type_full_name(c, column->type));
    }
    if (column->kind != COLUMN_PHYSICAL) {
        LIST_PUSH(c->arena, &parts, column_extras(c, table, column));
    }
    add_comment(c, &parts, column->comment);
    return spelling_joined(c, parts, " ");
}

static const char *key_list(Compiler *c, const Table *table, IntList positions) {
    NameList names = {0};
    LIST_EACH (position, positions) {
        LIST_PUSH(c->arena, &names, unparse_name(c, table->columns.items[*position].name));
    }
    return FORMAT(c, "(%s)", spelling_joined(c, names, ", "));
}

const char *primary_key_clause(Compiler *c, const Table *table) {
    return FORMAT(c, "CONSTRAINT %s PRIMARY KEY %s NOT ENFORCED",
                  unparse_name(c, table->primary_key_name), key_list(c, table, table->primary_key));
}

static NameList table_elements(Compiler *c, const Table *table) {
    NameList elements = {0};
    LIST_EACH (column, table->columns) {
        LIST_PUSH(c->arena, &elements, column_definition(c, table, column));
    }
    if (table->watermark) {
        LIST_PUSH(c->arena, &elements,
                  FORMAT(c, "WATERMARK FOR %s AS %s",
                         unparse_name(c, table->columns.items[table->time_column].name),
                         unparse_expr(c, table->watermark)));
    }
    if (table->primary_key.count > 0) {
        LIST_PUSH(c->arena, &elements, primary_key_clause(c, table));
    }
    return elements;
}

static const char *distribution_clause(Compiler *c, const Table *table) {
    const AstDistribution *distribution = table->distribution;
    const char *clause = "DISTRIBUTED";
    if (table->bucket_keys.count > 0) {
        clause =
            FORMAT(c, "%s BY %s%s", clause, distribution->algorithm ? distribution->algorithm : "",
                   key_list(c, table, table->bucket_keys));
    }
    return distribution->bucket_count == AST_UNSPECIFIED
               ? clause
               : FORMAT(c, "%s INTO %d BUCKETS", clause, distribution->bucket_count);
}

static void add_table(Compiler *c, NameList *lines, const char *opening, const Table *table) {
    add_block(c, lines, opening, table_elements(c, table));
    add_comment(c, lines, table->comment);
    if (table->distribution) {
        LIST_PUSH(c->arena, lines, distribution_clause(c, table));
    }
    if (table->partition_keys.count > 0) {
        LIST_PUSH(c->arena, lines,
                  FORMAT(c, "PARTITIONED BY %s", key_list(c, table, table->partition_keys)));
    }
    create_statement_add_options(c, lines, table->options);
}

static void add_view(Compiler *c, NameList *lines, const char *opening, const View *view) {
    NameList names = {0};
    LIST_EACH (name, view->column_names) {
        LIST_PUSH(c->arena, &names, unparse_name(c, *name));
    }
    add_block(c, lines, opening, names);
    add_comment(c, lines, view->comment);
    Span query = view->query->span;
    if (query.end == 0) {
        diag_error(c, query, "SHOW CREATE VIEW is not supported for a view of the Table API");
        return;
    }
    LIST_PUSH(c->arena, lines,
              FORMAT(c, "AS %.*s", query.end - query.start, c->text + query.start));
}

const char *create_statement_of_entry(Compiler *c, const CatalogEntry *entry) {
    const char *opening =
        FORMAT(c, "CREATE %s%s %s.%s.%s", entry->is_temporary ? "TEMPORARY " : "",
               entry->view ? "VIEW" : "TABLE", unparse_name(c, entry->path.database.catalog),
               unparse_name(c, entry->path.database.name), unparse_name(c, entry->path.name));
    NameList lines = {0};
    if (entry->view) {
        add_view(c, &lines, opening, entry->view);
    } else {
        add_table(c, &lines, opening, entry->table);
    }
    return FORMAT(c, "%s\n", spelling_joined(c, lines, "\n"));
}

const char *create_statement_of_catalog(Compiler *c, const CatalogDefinition *catalog) {
    NameList lines = {0};
    LIST_PUSH(c->arena, &lines, FORMAT(c, "CREATE CATALOG %s", unparse_name(c, catalog->name)));
    add_comment(c, &lines, catalog->comment);
    create_statement_add_options(c, &lines, catalog->options);
    return FORMAT(c, "%s\n", spelling_joined(c, lines, "\n"));
}
