// Builds the table that CREATE TABLE declares: from its own elements, LIKE another, or AS a query.
#include "compiler/binder/files.h"
#include "compiler/binder/options.h"
#include "compiler/binder/paths.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/statement/draft.h"
#include "compiler/binder/statement/statement.h"

enum { FEATURE_COUNT = AST_LIKE_WATERMARKS + 1 };

// What to do with each part of the table after LIKE.
typedef struct Inheritance {
    AstLikeStrategy of[FEATURE_COUNT];
} Inheritance;

// ALL applies first, wherever it is written. Without it, only options may be overwritten.
static Inheritance inheritance_of(const AstCreate *create) {
    Inheritance inheritance = {.of[AST_LIKE_OPTIONS] = AST_OVERWRITING};
    LIST_EACH (option, create->like_options) {
        for (int i = 0; option->feature == AST_LIKE_ALL && i < FEATURE_COUNT; i++) {
            inheritance.of[i] = option->strategy;
        }
    }
    LIST_EACH (option, create->like_options) {
        inheritance.of[option->feature] = option->strategy;
    }
    return inheritance;
}

static AstLikeStrategy column_strategy(Inheritance inheritance, ColumnKind kind) {
    switch (kind) {
    case COLUMN_PHYSICAL: return AST_INCLUDING;
    case COLUMN_METADATA: return inheritance.of[AST_LIKE_METADATA];
    case COLUMN_COMPUTED: return inheritance.of[AST_LIKE_GENERATED];
    }
    UNREACHABLE();
}

static bool inherit(Compiler *c, Draft *draft, AstPath path, Inheritance inheritance) {
    const CatalogEntry *entry = bind_entry(c, catalog_current(c->catalog), path);
    if (!entry) {
        return false;
    }
    if (entry->view) {
        return diag_error(c, path.span, "LIKE needs a table, and '%s' is a view", entry->path.name);
    }
    Draft source = draft_of_table(c, path.span, entry->table);
    LIST_EACH (column, source.table.columns) {
        if (column_strategy(inheritance, column->kind) != AST_EXCLUDING) {
            LIST_PUSH(c->arena, &draft->table.columns, *column);
        }
    }
    if (inheritance.of[AST_LIKE_CONSTRAINTS] != AST_EXCLUDING) {
        draft->primary_key = source.primary_key;
        draft->table.primary_key_name = source.table.primary_key_name;
    }
    if (inheritance.of[AST_LIKE_PARTITIONS] != AST_EXCLUDING) {
        draft->partition_keys = source.partition_keys;
    }
    if (inheritance.of[AST_LIKE_DISTRIBUTION] != AST_EXCLUDING) {
        draft->table.distribution = source.table.distribution;
        draft->bucket_keys = source.bucket_keys;
    }
    if (inheritance.of[AST_LIKE_WATERMARKS] != AST_EXCLUDING) {
        draft->time_column = source.time_column;
        draft->table.watermark = source.table.watermark;
    }
    if (inheritance.of[AST_LIKE_OPTIONS] != AST_EXCLUDING) {
        draft->table.options = source.table.options;
    }
    return true;
}

static bool add_columns(Compiler *c, Draft *draft, const AstSchema *schema,
                        Inheritance inheritance) {
    NameIndex inherited = name_index_of(c->arena, draft_column_names(c, draft));
    ColumnList *columns = &draft->table.columns;
    LIST_EACH (node, schema->columns) {
        Column column;
        if (!bind_column(c, node, &column)) {
            return false;
        }
        int position = name_index_find(&inherited, column.name);
        if (position != NAME_ABSENT && columns->items[position].kind == column.kind &&
            column_strategy(inheritance, column.kind) == AST_OVERWRITING) {
            columns->items[position] = column;
        } else {
            LIST_PUSH(c->arena, columns, column);
        }
    }
    return true;
}

static Column query_column(const Plan *rows, int position) {
    Field field = rows->columns.items[position];
    return (Column){COLUMN_PHYSICAL, rows->span, field.name, field.type};
}

// CREATE TABLE t (b, a) AS query.
static bool reorder_query_columns(Compiler *c, Draft *draft, const AstSchema *schema,
                                  const Plan *rows) {
    AstNameList names = {0};
    LIST_EACH (node, schema->columns) {
        if (node->kind != AST_COLUMN_NAME_ONLY) {
            return diag_error(c, node->span, "either every column has a type, or none has");
        }
        LIST_PUSH(c->arena, &names, node->name);
    }
    IntList positions;
    if (!find_columns(c, names_of_fields(c, rows->columns), "the query", names, &positions)) {
        return false;
    }
    LIST_EACH (position, positions) {
        LIST_PUSH(c->arena, &draft->table.columns, query_column(rows, *position));
    }
    return true;
}

// A declared column replaces the query's of the same name, or else comes before them all.
static bool add_query_columns(Compiler *c, Draft *draft, const AstSchema *schema,
                              const Plan *rows) {
    if (schema->columns.count > 0 && schema->columns.items[0].kind == AST_COLUMN_NAME_ONLY) {
        return reorder_query_columns(c, draft, schema, rows);
    }
    NameIndex index = name_index_of(c->arena, names_of_fields(c, rows->columns));
    Column *selected = ARENA_ARRAY(c->arena, Column, rows->columns.count);
    LIST_EACH (node, schema->columns) {
        Column column;
        if (!bind_column(c, node, &column)) {
            return false;
        }
        int position = name_index_find(&index, column.name);
        if (position == NAME_ABSENT || selected[position].name) {
            LIST_PUSH(c->arena, &draft->table.columns, column);
        } else {
            selected[position] = column;
        }
    }
    for (int i = 0; i < rows->columns.count; i++) {
        LIST_PUSH(c->arena, &draft->table.columns,
                  selected[i].name ? selected[i] : query_column(rows, i));
    }
    return true;
}

static bool add_options(Compiler *c, Draft *draft, AstOptionList options, bool may_overwrite) {
    LIST_EACH (option, options) {
        if (!may_overwrite && option_find(draft->table.options, option->key)) {
            diag_error(c, option->key_span, "option '%s' is already inherited", option->key);
            diag_hint(c, "add OVERWRITING OPTIONS to LIKE");
            return false;
        }
    }
    draft->table.options = bind_options(c, draft->table.options, options);
    return true;
}

static bool add_partition_keys(Compiler *c, Draft *draft, AstNameList keys) {
    if (keys.count == 0) {
        return true;
    }
    if (draft->partition_keys.count > 0) {
        diag_error(c, keys.items[0].span, "PARTITIONED BY is already inherited");
        diag_hint(c, "add EXCLUDING PARTITIONS to LIKE");
        return false;
    }
    draft->partition_keys = keys;
    return true;
}

const Table *bind_table_definition(Compiler *c, const AstCreate *create, const Plan *rows) {
    ObjectPath path;
    if (!bind_object_path(c, catalog_current(c->catalog), create->subject.path, &path)) {
        return NULL;
    }
    Draft draft = {.table = {.span = create->subject.path.span, .comment = create->comment}};
    draft_set_path(&draft, path);
    Inheritance inheritance = inheritance_of(create);
    const AstSchema *schema = &create->schema;
    bool overwrites_options = inheritance.of[AST_LIKE_OPTIONS] == AST_OVERWRITING;
    bool is_valid =
        (!overwrites_options || files_infer_like(c, create->like, create->options)) &&
        (create->like.parts.count == 0 || inherit(c, &draft, create->like, inheritance)) &&
        (rows ? add_query_columns(c, &draft, schema, rows)
              : add_columns(c, &draft, schema, inheritance)) &&
        draft_add_declarations(c, &draft, schema, false,
                               inheritance.of[AST_LIKE_WATERMARKS] == AST_OVERWRITING) &&
        add_partition_keys(c, &draft, create->partition_keys) &&
        add_options(c, &draft, create->options, overwrites_options);
    return is_valid ? draft_finish(c, &draft) : NULL;
}
