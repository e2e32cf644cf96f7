// Binds a script's statements in order, and makes a step of each that does something when run.
#include "compiler/binder/script.h"

#include "compiler/base/limits.h"
#include "compiler/binder/files.h"
#include "compiler/binder/mode.h"
#include "compiler/binder/statement/catalogs.h"
#include "compiler/binder/statement/statement.h"
#include "compiler/catalog/connector.h"
#include "compiler/plan/graph.h"
#include "compiler/syntax/parser.h"

static bool add_sink(Compiler *c, Step *step, Plan *sink) {
    if (sink) {
        LIST_PUSH(c->arena, &step->sinks, sink);
    }
    return sink != NULL;
}

Plan *bind_result(Compiler *c, Span span, Plan *rows, bool is_description) {
    if (!rows || !check_columns_are_typed(c, rows)) {
        return NULL;
    }
    PlanSink sink = {.binding = is_description ? connector_bind_description(c)
                                               : connector_bind_result(c, !c->settings->is_batch)};
    return sink.binding ? plan_sink(c, span, rows, sink) : NULL;
}

static bool add_result(Compiler *c, Step *step, Plan *rows, bool is_description) {
    return add_sink(c, step, bind_result(c, step->span, rows, is_description));
}

static bool bind_inserts(Compiler *c, Step *step, AstStatementList inserts) {
    Environment environment = environment_create(c);
    LIST_EACH (statement, inserts) {
        if (!add_sink(c, step, bind_insert(c, environment, &(*statement)->insert))) {
            return false;
        }
    }
    return true;
}

static bool change_settings(Compiler *c, const Settings *settings) {
    if (settings) {
        c->settings = settings;
    }
    return settings != NULL;
}

static bool bind_set(Compiler *c, Step *step, AstOption setting) {
    if (!setting.key) {
        return add_result(c, step, bind_show_settings(c, step->span), true);
    }
    Option option = {setting.key, setting.value, setting.key_span};
    return change_settings(c, settings_set(c, c->settings, option));
}

static bool bind_reset(Compiler *c, const char *key) {
    return change_settings(c, key ? settings_reset(c, c->settings, key) : settings_default(c));
}

static bool bind_statement(Compiler *c, Step *step, const AstStatement *statement);

// The table of an explained CREATE TABLE AS is not created.
static bool bind_explain(Compiler *c, Step *step, AstNameList details,
                         const AstStatement *statement) {
    LIST_EACH (detail, details) {
        if (strcmp(detail->text, "CHANGELOG_MODE") != 0) { // That is always shown.
            diag_warning(c, detail->span, "%s is not supported; it is ignored", detail->text);
        }
    }
    step->kind = STEP_EXPLAIN;
    if (statement->kind != AST_STATEMENT_CREATE) {
        return bind_statement(c, step, statement);
    }
    const AstCreate *create = &statement->create;
    if (create->subject.object != AST_TABLE || !create->query) {
        return diag_error(c, statement->span, "EXPLAIN needs a statement that reads rows");
    }
    Plan *rows = bind_query(c, environment_create(c), create->query);
    const Table *table = rows ? bind_table_definition(c, create, rows) : NULL;
    return table &&
           add_sink(c, step, bind_insert_by_name(c, create->subject.path.span, table, rows));
}

static bool bind_statement(Compiler *c, Step *step, const AstStatement *statement) {
    Span span = statement->span;
    switch (statement->kind) {
    case AST_STATEMENT_QUERY:
        return add_result(c, step, bind_query(c, environment_create(c), statement->query), false);
    case AST_STATEMENT_INSERT: return bind_inserts(c, step, (AstStatementList){&statement, 1});
    case AST_STATEMENT_INSERT_SET: return bind_inserts(c, step, statement->inserts);
    case AST_STATEMENT_CREATE: return bind_create(c, &statement->create, &step->sinks);
    case AST_STATEMENT_ALTER: return bind_alter(c, &statement->alter);
    case AST_STATEMENT_DROP: return bind_drop(c, &statement->drop);
    case AST_STATEMENT_USE: return bind_use(c, statement->use.object, statement->use.path);
    case AST_STATEMENT_SHOW: return add_result(c, step, bind_show(c, span, &statement->show), true);
    case AST_STATEMENT_DESCRIBE:
        return add_result(c, step,
                          bind_describe(c, span, statement->describe.object,
                                        statement->describe.path, statement->describe.is_extended),
                          true);
    case AST_STATEMENT_SET: return bind_set(c, step, statement->setting);
    case AST_STATEMENT_RESET: return bind_reset(c, statement->setting.key);
    case AST_STATEMENT_EXPLAIN:
        return bind_explain(c, step, statement->explain.details, statement->explain.statement);
    }
    UNREACHABLE();
}

static bool is_endless_insert(Compiler *c, const Step *step) {
    if (step->kind != STEP_DATAFLOW || !step->sinks.items[0]->sink.table) {
        return false;
    }
    PlanList scans = plan_scans(c, step->sinks);
    LIST_EACH (plan, scans) {
        if (!(*plan)->scan.source->is_bounded) {
            return true;
        }
    }
    return false;
}

// Unless table.dml-sync is set, Flink does not wait for an INSERT. That shows when one reads
// unbounded input, so a series of those runs as one statement set.
static void add_step(Compiler *c, StepList *steps, Step step) {
    Step *last = steps->count > 0 ? &steps->items[steps->count - 1] : NULL;
    bool overlaps = last && !last->settings->awaits_inserts && is_endless_insert(c, last) &&
                    is_endless_insert(c, &step);
    if (overlaps && last->settings == step.settings) {
        LIST_APPEND(c->arena, &last->sinks, step.sinks);
        return;
    }
    if (overlaps) {
        diag_warning(c, step.span,
                     "this statement starts only when the INSERT before it ends, as a SET or RESET "
                     "stands between them");
    }
    LIST_PUSH(c->arena, steps, step);
}

// On a cluster, each step is a job of its own.
static bool check_checkpoint_folder(Compiler *c, StepList earlier, const Step *step) {
    const char *folder = c->is_distributed ? NULL : step->settings->checkpointing.folder;
    for (int i = earlier.count - 1; i >= 0 && folder && step->sinks.count > 0; i--) {
        const char *other = earlier.items[i].settings->checkpointing.folder;
        if (other) {
            return strcmp(other, folder) == 0 ||
                   diag_error(c, step->span,
                              "a job has one checkpoint folder, but this statement's is '%s' and "
                              "an earlier one's is '%s'",
                              folder, other);
        }
    }
    return true;
}

static bool bind_step(Compiler *c, Step *step, const void *statement) {
    return bind_statement(c, step, statement);
}

static bool reads_tables(const AstStatement *statement) {
    AstStatementKind kind = statement->kind;
    return kind == AST_STATEMENT_QUERY || kind == AST_STATEMENT_INSERT ||
           kind == AST_STATEMENT_INSERT_SET || kind == AST_STATEMENT_EXPLAIN ||
           (kind == AST_STATEMENT_CREATE && statement->create.query) ||
           (kind == AST_STATEMENT_ALTER && statement->alter.query);
}

bool bind_next_statement(Compiler *c, const AstStatement *statement, StepList *steps) {
    Step step = {STEP_DATAFLOW, statement->span, c->settings};
    files_forget(c);
    bool is_bound = reads_tables(statement) ? bind_in_mode(c, &step, bind_step, statement)
                                            : bind_statement(c, &step, statement);
    if (!is_bound || !check_checkpoint_folder(c, *steps, &step)) {
        return false;
    }
    if (step.sinks.count > 0) {
        add_step(c, steps, step);
    }
    return true;
}

static bool bind_each(Compiler *c, AstStatementList statements, StepList *steps) {
    LIST_EACH (statement, statements) {
        if (!bind_next_statement(c, *statement, steps)) {
            return false;
        }
    }
    return true;
}

typedef struct Script {
    Compiler *c;
    AstStatementList statements;
    StepList *steps;
    bool is_bound;
} Script;

static void bind_deep(void *argument) {
    Script *script = argument;
    script->is_bound = bind_each(script->c, script->statements, script->steps);
}

bool bind_statements(Compiler *c, AstStatementList statements, StepList *steps) {
    Script script = {c, statements, steps};
    limits_run_deep(c, bind_deep, &script);
    return script.is_bound;
}

bool bind_script(Compiler *c, StepList *steps) {
    AstStatementList statements = {0};
    return parse_script(c, &statements) && bind_statements(c, statements, steps);
}
