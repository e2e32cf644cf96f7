// Binds SHOW, DESCRIBE and a bare SET to the constant rows that Flink prints for them.
#include "compiler/base/spelling.h"
#include "compiler/binder/from/relation.h"
#include "compiler/binder/paths.h"
#include "compiler/binder/scalar/flink_functions.h"
#include "compiler/binder/statement/partitions.h"
#include "compiler/binder/statement/show_create.h"
#include "compiler/binder/statement/show_function.h"
#include "compiler/binder/statement/statement.h"
#include "compiler/catalog/functions.h"
#include "compiler/syntax/unparse.h"

#include <fnmatch.h>

// A row of DESCRIBE. Its texts are NULL where they do not apply.
typedef struct Description {
    Field field;
    const char *key;
    const char *extras;
    const char *watermark;
    const char *comment;
} Description;
typedef LIST(Description) DescriptionList;

static void add_heading(Compiler *c, FieldList *columns, const char *name, SqlKind kind) {
    LIST_PUSH(c->arena, columns, (Field){name, type_of(c, kind)});
}

static void add_cell(Compiler *c, Span span, ExprList *row, const char *text) {
    LIST_PUSH(c->arena, row,
              text ? expr_text(c, span, text) : expr_null(c, span, type_of(c, SQL_VARCHAR)));
}

static const char *glob_of_pattern(Compiler *c, const char *pattern) {
    char *glob = std_arena_zeroed(c->arena, (2 * strlen(pattern)) + 1);
    for (char *end = glob; *pattern; pattern++) {
        if (*pattern == '%' || *pattern == '_') {
            *end++ = *pattern == '%' ? '*' : '?';
            continue;
        }
        if (*pattern == '\\' && pattern[1]) {
            pattern++;
        }
        *end++ = '\\';
        *end++ = *pattern;
    }
    return glob;
}

static bool is_shown(Compiler *c, const AstShow *show, const char *name) {
    if (!show->pattern) {
        return true;
    }
    int flags = show->ignores_case ? FNM_CASEFOLD : 0;
    return (fnmatch(glob_of_pattern(c, show->pattern), name, flags) == 0) != show->is_negated;
}

static Plan *show_names(Compiler *c, Span span, const AstShow *show, const char *heading,
                        NameList names) {
    FieldList columns = {0};
    add_heading(c, &columns, heading, SQL_VARCHAR);
    ExprRows rows = {0};
    LIST_EACH (name, names) {
        if (is_shown(c, show, *name)) {
            ExprList row = {0};
            add_cell(c, span, &row, *name);
            LIST_PUSH(c->arena, &rows, row);
        }
    }
    return plan_values(c, span, columns, rows);
}

static DescriptionList describe_table(Compiler *c, const Table *table) {
    DescriptionList rows = {0};
    LIST_EACH (column, table->columns) {
        TimeAttribute time = column->is_processing_time ? TIME_PROCESSING : TIME_NONE;
        LIST_PUSH(c->arena, &rows,
                  (Description){.field = {column->name, column->type, time},
                                .extras = column_extras(c, table, column),
                                .comment = column->comment});
    }
    NameList key_names = table_column_names(c, table, table->primary_key);
    const char *key = FORMAT(c, "PRI(%s)", spelling_joined(c, key_names, ", "));
    LIST_EACH (position, table->primary_key) {
        rows.items[*position].key = key;
    }
    if (table->watermark) {
        Description *time = &rows.items[table->time_column];
        time->watermark = unparse_expr(c, table->watermark);
        time->field.time = c->settings->is_batch ? TIME_NONE : TIME_EVENT;
    }
    return rows;
}

static bool describe_entry(Compiler *c, AstPath path, DescriptionList *rows) {
    Environment environment = environment_create(c);
    const CatalogEntry *entry = bind_entry(c, environment.home, path);
    if (!entry) {
        return false;
    }
    if (entry->table) {
        *rows = describe_table(c, entry->table);
        return true;
    }
    const Plan *plan = bind_relation(c, environment, path, (AstHintList){0}).plan;
    for (int i = 0; plan && i < plan->columns.count; i++) {
        LIST_PUSH(c->arena, rows, (Description){plan->columns.items[i]});
    }
    return plan != NULL;
}

static ExprList description_row(Compiler *c, Span span, const Description *description) {
    Field field = description->field;
    const char *type = type_name(c, type_with_nullable(c, field.type, true));
    ExprList row = {0};
    add_cell(c, span, &row, field.name);
    add_cell(c, span, &row,
             FORMAT(c, "%s%s", type, time_attribute_mark(field.is_cast ? TIME_NONE : field.time)));
    LIST_PUSH(c->arena, &row, expr_boolean(c, span, field.type->is_nullable));
    add_cell(c, span, &row, description->key);
    add_cell(c, span, &row, description->extras);
    add_cell(c, span, &row, description->watermark);
    return row;
}

static Plan *show_columns(Compiler *c, Span span, const AstShow *show) {
    DescriptionList descriptions = {0};
    if (!describe_entry(c, show->path, &descriptions)) {
        return NULL;
    }
    bool has_comments = false;
    LIST_EACH (description, descriptions) {
        has_comments |= description->comment != NULL;
    }
    FieldList columns = {0};
    add_heading(c, &columns, "name", SQL_VARCHAR);
    add_heading(c, &columns, "type", SQL_VARCHAR);
    add_heading(c, &columns, "null", SQL_BOOLEAN);
    add_heading(c, &columns, "key", SQL_VARCHAR);
    add_heading(c, &columns, "extras", SQL_VARCHAR);
    add_heading(c, &columns, "watermark", SQL_VARCHAR);
    if (has_comments) {
        add_heading(c, &columns, "comment", SQL_VARCHAR);
    }
    ExprRows rows = {0};
    LIST_EACH (description, descriptions) {
        ExprList row = description_row(c, span, description);
        if (has_comments) {
            add_cell(c, span, &row, description->comment);
        }
        if (is_shown(c, show, description->field.name)) {
            LIST_PUSH(c->arena, &rows, row);
        }
    }
    return plan_values(c, span, columns, rows);
}

static Plan *show_databases(Compiler *c, Span span, const AstShow *show) {
    const char *catalog = show->path.parts.count > 0 ? show->path.parts.items[0].text
                                                     : catalog_current(c->catalog).catalog;
    if (!catalog_require_catalog(c, show->path.span, catalog)) {
        return NULL;
    }
    return show_names(c, span, show, "database name", catalog_database_names(c, catalog));
}

static Plan *show_entries(Compiler *c, Span span, const AstShow *show, bool only_views) {
    DatabasePath database;
    if (!bind_database(c, show->path, &database)) {
        return NULL;
    }
    return show_names(c, span, show, only_views ? "view name" : "table name",
                      catalog_entry_names(c, database, only_views));
}

// The table of built-ins lacks the aggregates, but Flink's names have them.
NameList callable_names(Compiler *c, NameList user_names) {
    NameList names = builtin_names(c);
    NameIndex listed = name_index_of(c->arena, names);
    NameList others = {0};
    flink_add_function_names(c, &others);
    LIST_EACH (name, others) {
        if (aggregate_find(*name, &(AggregateKind){0}) &&
            name_index_find(&listed, *name) == NAME_ABSENT) {
            LIST_PUSH(c->arena, &names, *name);
        }
    }
    LIST_APPEND(c->arena, &names, user_names);
    return spelling_sorted(names);
}

static Plan *show_functions(Compiler *c, Span span, const AstShow *show) {
    DatabasePath database;
    if (!bind_database(c, show->path, &database)) {
        return NULL;
    }
    NameList names = catalog_function_names(c, database);
    return show_names(c, span, show, "function name",
                      show->kind == AST_SHOW_FUNCTIONS ? callable_names(c, names) : names);
}

static Plan *show_create_function(Compiler *c, Span span, const AstShow *show) {
    NameList statements = {0};
    return create_statements_of_function(c, show->path, &statements)
               ? show_names(c, span, show, "result", statements)
               : NULL;
}

static const CatalogEntry *require_entry(Compiler *c, AstPath path, bool is_view) {
    const CatalogEntry *entry = bind_entry(c, catalog_current(c->catalog), path);
    if (entry && is_view != (entry->view != NULL)) {
        return diag_error(c, path.span, "'%s' is %s", entry->path.name,
                          is_view ? "a table, not a view" : "a view, not a table");
    }
    return entry;
}

static Plan *show_partitions(Compiler *c, Span span, const AstShow *show) {
    const CatalogEntry *entry = require_entry(c, show->path, false);
    NameList names = {0};
    return entry && bind_partition_names(c, show->path.span, entry->table, show->partition, &names)
               ? show_names(c, span, show, "partition name", names)
               : NULL;
}

static Plan *show_create(Compiler *c, Span span, const AstShow *show) {
    const char *text = NULL;
    if (show->kind == AST_SHOW_CREATE_CATALOG) {
        const CatalogDefinition *catalog = bind_catalog(c, show->path);
        text = catalog ? create_statement_of_catalog(c, catalog) : NULL;
    } else {
        const CatalogEntry *entry =
            require_entry(c, show->path, show->kind == AST_SHOW_CREATE_VIEW);
        text = entry ? create_statement_of_entry(c, entry) : NULL;
    }
    return text ? show_names(c, span, show, "result", (NameList){&text, 1}) : NULL;
}

// The built-in functions are the only module.
static Plan *show_modules(Compiler *c, Span span, bool is_full) {
    FieldList columns = {0};
    ExprList row = {0};
    add_heading(c, &columns, "module name", SQL_VARCHAR);
    add_cell(c, span, &row, "core");
    if (is_full) {
        add_heading(c, &columns, "used", SQL_BOOLEAN);
        LIST_PUSH(c->arena, &row, expr_boolean(c, span, true));
    }
    ExprRows rows = {0};
    LIST_PUSH(c->arena, &rows, row);
    return plan_values(c, span, columns, rows);
}

Plan *bind_show(Compiler *c, Span span, const AstShow *show) {
    DatabasePath current = catalog_current(c->catalog);
    switch (show->kind) {
    case AST_SHOW_CATALOGS:
        return show_names(c, span, show, "catalog name", catalog_catalog_names(c));
    case AST_SHOW_DATABASES: return show_databases(c, span, show);
    case AST_SHOW_TABLES: return show_entries(c, span, show, false);
    case AST_SHOW_VIEWS: return show_entries(c, span, show, true);
    case AST_SHOW_COLUMNS: return show_columns(c, span, show);
    case AST_SHOW_CURRENT_CATALOG:
        return show_names(c, span, show, "current catalog name", (NameList){&current.catalog, 1});
    case AST_SHOW_CURRENT_DATABASE:
        return show_names(c, span, show, "current database name", (NameList){&current.name, 1});
    case AST_SHOW_FUNCTIONS:
    case AST_SHOW_USER_FUNCTIONS: return show_functions(c, span, show);
    case AST_SHOW_PARTITIONS: return show_partitions(c, span, show);
    case AST_SHOW_CREATE_CATALOG:
    case AST_SHOW_CREATE_TABLE:
    case AST_SHOW_CREATE_VIEW: return show_create(c, span, show);
    case AST_SHOW_CREATE_FUNCTION: return show_create_function(c, span, show);
    case AST_SHOW_MODULES: return show_modules(c, span, false);
    case AST_SHOW_FULL_MODULES: return show_modules(c, span, true);
    case AST_SHOW_JARS: return show_names(c, span, show, "jars", (NameList){0});
    }
    UNREACHABLE();
}

static Plan *show_pairs(Compiler *c, Span span, const char *key_heading, const char *value_heading,
                        OptionList pairs) {
    FieldList columns = {0};
    add_heading(c, &columns, key_heading, SQL_VARCHAR);
    add_heading(c, &columns, value_heading, SQL_VARCHAR);
    ExprRows rows = {0};
    LIST_EACH (pair, pairs) {
        ExprList row = {0};
        add_cell(c, span, &row, pair->key);
        add_cell(c, span, &row, pair->value);
        LIST_PUSH(c->arena, &rows, row);
    }
    return plan_values(c, span, columns, rows);
}

static Plan *describe_catalog(Compiler *c, Span span, AstPath path, bool is_extended) {
    const CatalogDefinition *catalog = bind_catalog(c, path);
    if (!catalog) {
        return NULL;
    }
    OptionList facts = {0};
    LIST_PUSH(c->arena, &facts, (Option){"name", catalog->name});
    LIST_PUSH(c->arena, &facts, (Option){"type", CATALOG_TYPE});
    LIST_PUSH(c->arena, &facts, (Option){"comment", catalog->comment});
    OptionList options = options_sorted(c, options_without(c, catalog->options, "type"));
    for (int i = 0; is_extended && i < options.count; i++) {
        Option option = options.items[i];
        option.key = FORMAT(c, "option:%s", option.key);
        LIST_PUSH(c->arena, &facts, option);
    }
    return show_pairs(c, span, "info name", "info value", facts);
}

static Plan *show_function(Compiler *c, Span span, AstPath path, bool is_extended) {
    OptionList facts = {0};
    return describe_function(c, path, is_extended, &facts)
               ? show_pairs(c, span, "info name", "info value", facts)
               : NULL;
}

Plan *bind_describe(Compiler *c, Span span, AstObjectKind object, AstPath path, bool is_extended) {
    switch (object) {
    case AST_CATALOG: return describe_catalog(c, span, path, is_extended);
    case AST_DATABASE: return diag_error(c, span, "DESCRIBE DATABASE is not supported");
    case AST_FUNCTION: return show_function(c, span, path, is_extended);
    case AST_TABLE:
    case AST_VIEW: return show_columns(c, span, &(AstShow){AST_SHOW_COLUMNS, path});
    }
    UNREACHABLE();
}

Plan *bind_show_settings(Compiler *c, Span span) {
    return show_pairs(c, span, "key", "value", options_sorted(c, c->settings->entries));
}
