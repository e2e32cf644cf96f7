// What a failed statement would have made or changed is lost: it leaves the catalog, and its name
// is remembered. A statement that misses a lost name fails silently, and loses what it would have
// made.
#include "compiler/binder/recovery.h"

#include "compiler/base/limits.h"
#include "compiler/base/name_index.h"
#include "compiler/base/spelling.h"
#include "compiler/binder/mode.h"
#include "compiler/binder/query/query.h"
#include "compiler/binder/script.h"
#include "compiler/catalog/functions.h"
#include "compiler/syntax/recovery.h"

typedef struct Recovery {
    Compiler *c;
    DiagnosticList errors;
    StepList steps;
    NameIndex lost; // In lower case, as the names of functions ignore it.
} Recovery;

// ---- What is lost

static void lose(Recovery *r, const char *name) {
    name_index_put(r->c->arena, &r->lost, spelling_lower_case(r->c, name), 0);
}

static bool is_lost(const Recovery *r, const char *name) {
    return name && name_index_find(&r->lost, spelling_lower_case(r->c, name)) != NAME_ABSENT;
}

static void evict(Compiler *c, NameList names) {
    NameIndex index = name_index_of(c->arena, names);
    CatalogEntryList entries = catalog_entries(c);
    LIST_EACH (entry, entries) {
        if (name_index_find(&index, (*entry)->path.name) != NAME_ABSENT) {
            catalog_drop(c->catalog, *entry);
        }
    }
}

// Later statements look for these in another database than they were meant to.
static void lose_all_names(Recovery *r) {
    CatalogEntryList entries = catalog_entries(r->c);
    LIST_EACH (entry, entries) {
        lose(r, (*entry)->path.name);
    }
    LIST_EACH (function, *catalog_functions(r->c->catalog)) {
        lose(r, (*function)->path.name);
    }
}

// A setting that decides what is reported takes the value under which least is.
static void assume_setting(Compiler *c, const char *written) {
    static const Option LENIENT[] = {{"execution.runtime-mode", "automatic"},
                                     {"table.exec.state.ttl", "1 d"}};
    for (int i = 0; i < STD_COUNT(LENIENT); i++) {
        if (strstr(written, LENIENT[i].key)) {
            c->settings = settings_set(c, c->settings, LENIENT[i]);
        }
    }
}

static void forgo(Recovery *r, Intent intent) {
    LIST_EACH (name, intent.names) {
        lose(r, *name);
    }
    if (intent.changes) {
        evict(r->c, intent.names);
    }
    if (intent.moves) {
        lose_all_names(r);
    }
    if (intent.setting) {
        assume_setting(r->c, intent.setting);
    }
}

static Intent intent_on(Compiler *c, AstSubject subject, bool changes) {
    Intent intent = {.changes =
                         changes && (subject.object == AST_TABLE || subject.object == AST_VIEW)};
    LIST_PUSH(c->arena, &intent.names, ast_last_name(subject.path));
    return intent;
}

static Intent intent_of(Compiler *c, const AstStatement *statement) {
    switch (statement->kind) {
    case AST_STATEMENT_CREATE:
        return intent_on(c, statement->create.subject, statement->create.mode != AST_CREATE_ONLY);
    case AST_STATEMENT_ALTER: {
        Intent intent = intent_on(c, statement->alter.subject, true);
        if (statement->alter.kind == AST_ALTER_RENAME) {
            LIST_PUSH(c->arena, &intent.names, ast_last_name(statement->alter.new_path));
        }
        return intent;
    }
    case AST_STATEMENT_DROP: return intent_on(c, statement->drop.subject, true);
    case AST_STATEMENT_USE: return (Intent){.moves = true};
    case AST_STATEMENT_SET: return (Intent){.setting = statement->setting.key};
    case AST_STATEMENT_QUERY:
    case AST_STATEMENT_INSERT:
    case AST_STATEMENT_INSERT_SET:
    case AST_STATEMENT_SHOW:
    case AST_STATEMENT_DESCRIBE:
    case AST_STATEMENT_RESET:
    case AST_STATEMENT_EXPLAIN: return (Intent){0};
    }
    UNREACHABLE();
}

// ---- Statements

// Returns whether the error at hand is the statement's own. One about a table that exists lies in
// its definition, and is told only at the first use.
static bool set_aside(Recovery *r) {
    const char *name = r->c->error.name;
    bool is_own = !is_lost(r, name);
    if (is_own) {
        diag_set_aside(r->c, &r->errors);
    }
    if (name && catalog_find(r->c->catalog, (ObjectPath){catalog_current(r->c->catalog), name})) {
        lose(r, name);
    }
    r->c->error = (Diagnostic){0};
    return is_own;
}

// These enter the catalog before all of them has been checked.
static bool may_fail_halfway(const AstStatement *statement) {
    const AstCreate *create = &statement->create;
    return statement->kind == AST_STATEMENT_CREATE &&
           (create->function || (create->query && create->subject.object == AST_TABLE));
}

static bool bind_rows(Compiler *c, Step *step, const void *query) {
    (void)step;
    return bind_query(c, environment_create(c), query) != NULL;
}

// An insert into a table that is lost may still have an error in its query.
static void bind_query_alone(Recovery *r, const AstStatement *insert) {
    Step step = {STEP_DATAFLOW, insert->span, r->c->settings};
    if (!bind_in_mode(r->c, &step, bind_rows, insert->insert.query)) {
        set_aside(r);
    }
}

static void bind_or_recover(Recovery *r, const AstStatement *statement) {
    Compiler *c = r->c;
    Catalog *before = may_fail_halfway(statement) ? catalog_copy(c, c->catalog) : NULL;
    if (bind_next_statement(c, statement, &r->steps)) {
        return;
    }
    c->catalog = before ? before : c->catalog;
    bool is_own = set_aside(r);
    if (statement->kind == AST_STATEMENT_INSERT && !is_own) {
        bind_query_alone(r, statement);
    }
    for (int i = 0; statement->kind == AST_STATEMENT_INSERT_SET && i < statement->inserts.count &&
                    r->errors.count <= LIMIT_DIAGNOSTICS;
         i++) {
        bind_or_recover(r, statement->inserts.items[i]);
    }
    forgo(r, intent_of(c, statement));
}

StepList bind_past_errors(Compiler *c, DiagnosticList *errors) {
    Recovery r = {c};
    ScriptPartList parts = parse_past_errors(c, errors);
    for (int i = 0; i < parts.count && r.errors.count <= LIMIT_DIAGNOSTICS; i++) {
        if (parts.items[i].statement) {
            bind_or_recover(&r, parts.items[i].statement);
        } else {
            forgo(&r, parts.items[i].intent);
        }
    }
    LIST_APPEND(c->arena, errors, r.errors);
    return r.steps;
}
