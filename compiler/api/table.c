// Makes tables of catalog entries and of SQL, and views of tables.
#include "compiler/api/table.h"

#include "compiler/api/program.h"
#include "compiler/binder/from/relation.h"
#include "compiler/binder/mode.h"
#include "compiler/binder/paths.h"
#include "compiler/binder/script.h"
#include "compiler/binder/statement/statement.h"
#include "compiler/syntax/parser.h"

// It qualifies the table's columns, so it must not be taken for the name of a ROW among them.
static const char UNNAMED[] = "*table*";

static AstPath path_of_name(Compiler *c, const char *name) {
    AstPath path = {0};
    LIST_PUSH(c->arena, &path.parts, (AstName){name});
    return path;
}

AstPath table_path(Compiler *c, const CatalogEntry *entry) {
    AstPath path = path_of_name(c, entry->path.name);
    path.entry = entry;
    return path;
}

AstQuery *table_query(const StcTable *table) {
    Compiler *c = &table->env->compiler;
    AstQuery *query = ARENA_NEW(c->arena, AstQuery);
    *query = (AstQuery){AST_QUERY_TABLE, .table = table_path(c, table->entry)};
    return query;
}

Plan *table_bind(Compiler *c, Environment environment, const StcTable *table) {
    return bind_relation(c, environment, table_path(c, table->entry), (AstHintList){0}).plan;
}

bool table_check(StcEnvironment *env, const StcTable *table) {
    return env_owns(env, ENV_OF(table), "the table") &&
           (table->entry || diag_error(&env->compiler, (Span){0},
                                       "the table is grouped or windowed, and needs stc_select"));
}

static bool learn_columns(Compiler *c, Step *step, const void *what) {
    (void)step;
    StcTable *table = *(StcTable *const *)what;
    const Plan *rows = table_bind(c, environment_create(c), table);
    table->columns = rows ? rows->columns : (FieldList){0};
    return rows != NULL;
}

StcTable *table_of_entry(StcEnvironment *env, const CatalogEntry *entry) {
    Compiler *c = &env->compiler;
    StcTable *table = ARENA_NEW(&env->arena, StcTable);
    *table = (StcTable){env, entry};
    Compiler before = env_begin_scratch(env);
    bool is_valid =
        bind_in_mode(c, &(Step){.settings = c->settings}, learn_columns, (const void *)&table);
    env_end_scratch(env, &before);
    if (!is_valid) {
        return NULL;
    }
    table->columns = fields_copy(c, table->columns);
    return table;
}

static StcTable *table_of_view(StcEnvironment *env, const char *name, View view) {
    Compiler *c = &env->compiler;
    View *kept = ARENA_NEW(&env->arena, View);
    *kept = view;
    kept->home = catalog_current(c->catalog);
    kept->catalog = c->catalog;
    kept->star_omissions = c->settings->star_omissions;
    CatalogEntry *entry = ARENA_NEW(&env->arena, CatalogEntry);
    *entry = (CatalogEntry){{kept->home, name}, .is_temporary = true, .view = kept};
    return table_of_entry(env, entry);
}

StcTable *table_of_query(StcEnvironment *env, const AstQuery *query) {
    return table_of_view(env, UNNAMED, (View){query});
}

const CatalogEntry *table_declare_unnamed(StcEnvironment *env, const char *kind, AstCreate create,
                                          FieldList columns) {
    Compiler *c = &env->compiler;
    const char *name = FORMAT(c, "*anonymous_%s$%d*", kind, env->unnamed_count + 1);
    create.subject.path = path_of_name(c, name);
    const Plan *rows = columns.count > 0 ? plan_values(c, (Span){0}, columns, (ExprRows){0}) : NULL;
    const Table *table = bind_table_definition(c, &create, rows);
    if (!table) {
        return NULL;
    }
    env->unnamed_count++;
    CatalogEntry *entry = ARENA_NEW(c->arena, CatalogEntry);
    *entry = (CatalogEntry){{catalog_current(c->catalog), name}, true, table};
    return entry;
}

StcTable *stc_from(StcEnvironment *env, const char *path) {
    ENV_ENTER(env, NULL);
    Compiler *c = &env->compiler;
    AstQuery *query = ARENA_NEW(c->arena, AstQuery);
    query->kind = AST_QUERY_TABLE;
    const CatalogEntry *entry = env_read_path(env, path, &query->table)
                                    ? bind_entry(c, catalog_current(c->catalog), query->table)
                                    : NULL;
    if (!entry) {
        return NULL;
    }
    return entry->table ? table_of_entry(env, entry)
                        : table_of_view(env, entry->path.name, (View){query});
}

// One row, with the text of the step's plans.
static Plan *explained(Compiler *c, Step step) {
    const Settings *settings = c->settings;
    const Program *program = program_plan(c, (StepList){&step, 1});
    if (!program) {
        return NULL;
    }
    ExprList row = {0};
    LIST_PUSH(c->arena, &row, expr_text(c, step.span, program_explain(c, program)));
    c->settings = settings;
    ExprRows rows = {0};
    LIST_PUSH(c->arena, &rows, row);
    FieldList columns = {0};
    LIST_PUSH(c->arena, &columns, (Field){"result", type_of(c, SQL_VARCHAR)});
    return plan_values(c, step.span, columns, rows);
}

static StcTable *table_of_description(StcEnvironment *env, AstStatementList statements) {
    Compiler *c = &env->compiler;
    StepList steps = {0};
    if (!bind_statements(c, statements, &steps) || c->error.message) {
        return NULL;
    }
    Step step = steps.items[0];
    Plan *rows = step.kind == STEP_EXPLAIN ? explained(c, step) : plan_input(step.sinks.items[0]);
    return rows ? table_of_view(env, UNNAMED, (View){.rows = rows}) : NULL;
}

StcTable *stc_sql_query(StcEnvironment *env, const char *sql) {
    ENV_ENTER(env, NULL);
    Compiler *c = &env->compiler;
    AstStatementList statements = {0};
    if (!env_read(env, sql, "the SQL") || !parse_script(c, &statements)) {
        return NULL;
    }
    if (statements.count != 1) {
        return diag_error(c, statements.count > 1 ? statements.items[1]->span : (Span){0},
                          "a table is one statement, but the SQL has %d", statements.count);
    }
    const AstStatement *statement = statements.items[0];
    AstStatementKind kind = statement->kind;
    if (kind == AST_STATEMENT_QUERY) {
        return table_of_query(env, statement->query);
    }
    if (kind == AST_STATEMENT_SHOW || kind == AST_STATEMENT_DESCRIBE ||
        kind == AST_STATEMENT_EXPLAIN || (kind == AST_STATEMENT_SET && !statement->setting.key)) {
        return table_of_description(env, statements);
    }
    diag_error(c, statement->span, "this statement gives no rows");
    diag_hint(c, "run it with stc_execute_sql");
    return NULL;
}

static bool create_view(StcEnvironment *env, AstPath path, const StcTable *table) {
    Compiler *c = &env->compiler;
    AstStatement statement = {AST_STATEMENT_CREATE, path.span,
                              .create = {{AST_VIEW, path, .is_temporary = true}}};
    statement.create.query = table_query(table);
    const AstStatement *statements[] = {&statement};
    env_edit_catalog(env);
    return bind_statements(c, (AstStatementList){statements, 1}, &(StepList){0});
}

bool stc_create_temporary_view(StcEnvironment *env, const char *path, StcTable *table) {
    ENV_ENTER(env, false);
    AstPath parsed;
    return table_check(env, table) && env_read_path(env, path, &parsed) &&
           create_view(env, parsed, table);
}

const char *stc_table_name(StcTable *table) {
    ENV_ENTER(ENV_OF(table), NULL);
    StcEnvironment *env = table->env;
    Compiler *c = &env->compiler;
    if (!table_check(env, table)) {
        return NULL;
    }
    if (!table->sql_name) {
        table->sql_name = FORMAT(c, "UnnamedTable$%d", ++env->unnamed_count);
    }
    // The view may have been dropped, or be in a database that is no longer the current one.
    bool is_known =
        catalog_find(c->catalog, (ObjectPath){catalog_current(c->catalog), table->sql_name});
    return is_known || create_view(env, path_of_name(c, table->sql_name), table) ? table->sql_name
                                                                                 : NULL;
}
