#include "compiler/testing/subject.h"

#include "compiler/base/spelling.h"
#include "compiler/binder/script.h"
#include "compiler/catalog/catalog.h"
#include "compiler/lower/connectors/connector.h"
#include "compiler/lower/connectors/stand_in.h"
#include "compiler/plan/graph.h"
#include "compiler/plan/operators/upsert.h"

#include <strings.h>
#include <unistd.h>

typedef struct Loader {
    Tester *t;
    Compiler *c;
    Subject *subject;
    StdZone *zone; // Of the step at hand.
    int result_count;
} Loader;

// ---- Ports

static bool have_same_columns(FieldList left, FieldList right) {
    for (int i = 0; i < left.count && left.count == right.count; i++) {
        if (strcmp(left.items[i].name, right.items[i].name) != 0 ||
            !type_equal_but_for_null(left.items[i].type, right.items[i].type)) {
            return false;
        }
    }
    return left.count == right.count;
}

// An inferred table is declared by nothing but its path in quotes, and goes by that.
static void name_port(const Loader *l, Port *port) {
    const Table *table = port->table;
    const char *declaration = l->c->text + table->span.start;
    StdBytes path = {0};
    if (*declaration == '\'' &&
        sheet_unquote(l->t, declaration, l->c->text + l->c->text_length, &path)) {
        port->name = port->full_name = test_string(l->t, path);
    } else {
        port->name = table->name;
        port->full_name =
            FORMAT(l->c, "%s.%s.%s", table->catalog_name, table->database_name, table->name);
    }
}

// Returns the number of the table's port, or -1 after an error.
static int add_port(Loader *l, PortList *ports, Span use, Port port) {
    if (port.table) {
        name_port(l, &port);
    }
    port.zone = l->zone;
    port.flow = l->subject->flows.count;
    for (int i = 0; i < ports->count; i++) {
        if (strcmp(ports->items[i].full_name, port.full_name) != 0) {
            continue;
        }
        if (!have_same_columns(ports->items[i].columns, port.columns)) {
            diag_error(l->c, use, "testing a job that changes the columns of '%s' is not supported",
                       port.name);
            return -1;
        }
        return i;
    }
    LIST_PUSH(l->c->arena, ports, port);
    return ports->count - 1;
}

static int find_partition_column(const PlanScan *scan) {
    for (int i = 0; i < scan->table->columns.count && scan->source->connector->has_messages; i++) {
        const Column *column = &scan->table->columns.items[i];
        if (column->kind == COLUMN_METADATA && strcmp(column->metadata_key, "partition") == 0) {
            return i;
        }
    }
    return NO_COLUMN;
}

static bool replace_source(Loader *l, Plan *plan) {
    PlanScan *scan = &plan->scan;
    const Connector *original = scan->source->connector;
    if (stand_in_number(original) >= 0) {
        return true;
    }
    Port port = {.table = scan->table,
                 .columns = table_fields(l->c, scan->table),
                 .changes = scan->source->changes,
                 .key = scan->table->primary_key,
                 .partition_column = find_partition_column(scan)};
    int number = add_port(l, &l->subject->sources, plan->span, port);
    SourceBinding *binding = ARENA_NEW(l->c->arena, SourceBinding);
    *binding = *scan->source;
    binding->connector = stand_in_connector(l->c, original, number);
    scan->source = binding;
    scan->table = stand_in_table(l->c, original, scan->table);
    return number >= 0;
}

static Port port_of_sink(Loader *l, const Plan *plan) {
    Port port = {.table = plan->sink.table, .partition_column = NO_COLUMN};
    if (!port.table) {
        port.name = ++l->result_count == 1 ? "result" : FORMAT(l->c, "result_%d", l->result_count);
        port.full_name = port.name;
        port.columns = plan_input(plan)->columns;
        return port;
    }
    LIST_EACH (column, port.table->columns) {
        if (column_is_stored(column)) {
            LIST_PUSH(l->c->arena, &port.columns, (Field){column->name, column->type});
        }
    }
    return port;
}

// A blackhole takes upserts without a key, from which no table could be told.
static bool replace_sink(Loader *l, Plan *plan) {
    PlanSink *sink = &plan->sink;
    const Connector *original = sink->binding->connector;
    int number = add_port(l, &l->subject->sinks, plan->span, port_of_sink(l, plan));
    SinkBinding *binding = ARENA_NEW(l->c->arena, SinkBinding);
    *binding = *sink->binding;
    binding->connector = stand_in_connector(l->c, original, number);
    if (original == &connector_blackhole && sink->table->primary_key.count == 0) {
        binding->accepted = CHANGES_ALL;
    }
    sink->binding = binding;
    sink->table = sink->table ? stand_in_table(l->c, original, sink->table) : NULL;
    return number >= 0;
}

// A materialized `print` gets them too, although it would take any kind of row.
static bool gets_upserts(const Plan *sink) {
    ChangelogMode accepted = sink->sink.binding->accepted;
    return plan_input(sink)->kind == PLAN_MATERIALIZE ||
           ((accepted & CHANGES_UPDATE_AFTER) && !(accepted & CHANGES_UPDATE_BEFORE));
}

static void note_sink(Loader *l, const Plan *plan) {
    const SinkBinding *binding = plan->sink.binding;
    Port *port = &l->subject->sinks.items[stand_in_number(binding->connector)];
    port->changes |= plan->changes;
    port->flow = l->subject->flows.count;
    if (binding->is_overwrite) {
        LIST_PUSH(l->c->arena, &port->overwrites,
                  (Overwrite){port->flow, binding->static_partition});
    }
    if (gets_upserts(plan)) {
        KeyList own_keys = plan_input(plan)->upsert_keys;
        port->key = sink_primary_key(l->c, plan);
        if (port->key.count == 0 && plan->changes != CHANGES_INSERT && own_keys.count > 0) {
            port->key = own_keys.items[0];
        }
    }
}

// Only the optimized plan tells how a table is used. None may be left with its own connector.
static bool note_uses(Loader *l, PlanList sinks) {
    PlanList nodes = plan_graph(l->c, sinks).nodes;
    LIST_EACH (node, nodes) {
        const Plan *plan = *node;
        if (plan->kind == PLAN_SINK) {
            note_sink(l, plan);
        } else if (plan->kind == PLAN_SCAN || plan->kind == PLAN_LOOKUP) {
            bool is_scan = plan->kind == PLAN_SCAN;
            int number =
                stand_in_number((is_scan ? plan->scan.source : plan->lookup.source)->connector);
            if (number < 0) {
                return diag_error(l->c, plan->span, "testing this use of a table is not supported");
            }
            Port *port = &l->subject->sources.items[number];
            port->is_scanned |= is_scan;
            port->is_looked_up |= !is_scan;
        }
    }
    return true;
}

// ---- Compiling

static const Settings *without_checkpoints(Compiler *c, const Settings *settings) {
    Settings *copy = ARENA_NEW(c->arena, Settings);
    *copy = *settings;
    copy->checkpointing = settings_default(c)->checkpointing;
    copy->time_zone = *copy->time_zone ? copy->time_zone : "UTC";
    return copy;
}

static bool replace_tables(Loader *l, const Step *step) {
    PlanList nodes = plan_graph(l->c, step->sinks).nodes;
    LIST_EACH (node, nodes) {
        if (((*node)->kind == PLAN_SCAN && !replace_source(l, *node)) ||
            ((*node)->kind == PLAN_SINK && !replace_sink(l, *node))) {
            return false;
        }
    }
    return true;
}

static bool load_step(Loader *l, Step step, StcBackend backend) {
    Compiler *c = l->c;
    step.settings = without_checkpoints(c, step.settings);
    const char *zone = step.settings->time_zone;
    l->zone = std_zone_open(&l->t->context, zone, (int32_t)strlen(zone));
    l->subject->zone = l->subject->zone ? l->subject->zone : l->zone;
    const Program *program =
        replace_tables(l, &step) ? program_plan(c, (StepList){&step, 1}) : NULL;
    if (!program || !note_uses(l, program->steps.items->optimized)) {
        return false;
    }
    const char *error = NULL;
    LIST_PUSH(c->arena, &l->subject->flows, NULL);
    LIST_LAST(l->subject->flows) = program_load(c, program, backend, &error);
    return LIST_LAST(l->subject->flows) || test_error(l->t, (Place){0}, NULL, "%s", error);
}

// The machine's zone would make a test pass in one place and fail in another.
static bool load_steps(Loader *l, StcBackend backend) {
    Compiler *c = l->c;
    c->catalog = catalog_create(c);
    c->settings = settings_set(c, settings_default(c), (Option){"table.local-time-zone", "UTC"});
    StepList steps = {0};
    if (!c->settings || !bind_script(c, &steps)) {
        return false;
    }
    LIST_EACH (step, steps) {
        if (step->kind == STEP_DATAFLOW && !step->sinks.items[0]->sink.binding->is_description &&
            !load_step(l, *step, backend)) {
            return false;
        }
    }
    return l->subject->flows.count > 0 ||
           diag_error(c, (Span){0}, "the job has no query or INSERT to test");
}

bool subject_load(Tester *t, Subject *subject, const TestFile *file, StcBackend backend) {
    if (!file->job_place.document && access(file->job_path, F_OK) != 0) {
        return test_error(t, (Place){file->document}, "name its job at its top: job PATH",
                          "there is no %s beside the test", file->job_path);
    }
    const Document *job = document_read(t, file->job_path, file->job_place);
    if (!job) {
        return false;
    }
    Compiler *c = t->c;
    c->file_name = job->path;
    c->text = job->text;
    c->text_length = job->length;
    if (!load_steps(&(Loader){t, c, subject},
                    backend == STC_BACKEND_AUTO ? STC_BACKEND_TCC : backend) &&
        !t->error) {
        t->error = diag_render(c, &c->error, "error");
    }
    return !t->error;
}

void subject_destroy(Subject *subject) {
    LIST_EACH (code, subject->flows) {
        codegen_destroy(*code);
    }
}

// ---- Names

static bool is_named(const Port *port, const char *name) {
    size_t length = strlen(name);
    const char *end = strchr(port->full_name, '\0');
    bool is_qualified = length > strlen(port->name) && length <= strlen(port->full_name) &&
                        strcmp(end - length, name) == 0;
    return strcmp(port->name, name) == 0 ||
           (is_qualified && (end - length == port->full_name || *(end - length - 1) == '.'));
}

static int find_port(Tester *t, PortList ports, const Action *action, const char *verb) {
    NameList names = {0};
    int found = -1;
    for (int i = 0; i < ports.count; i++) {
        const Port *port = &ports.items[i];
        TEST_PUSH(t, &names, port->name);
        if (is_named(port, action->subject) && found >= 0) {
            test_error(t, action->subject_place, NULL, "'%s' could mean %s or %s", action->subject,
                       ports.items[found].full_name, port->full_name);
            return -1;
        }
        found = is_named(port, action->subject) ? i : found;
    }
    if (found < 0) {
        test_error(t, action->subject_place,
                   test_suggest(t, action->subject, names, TEST_FORMAT(t, "it %s", verb)),
                   "the job %s no table '%s'", verb, action->subject);
    }
    return found;
}

int subject_find_source(Tester *t, const Subject *subject, const Action *action) {
    return find_port(t, subject->sources, action, "reads");
}

int subject_find_sink(Tester *t, const Subject *subject, const Action *action) {
    return find_port(t, subject->sinks, action, "writes");
}

int subject_find_feeder(const Subject *subject, const Port *source) {
    for (int i = 0; i < subject->sinks.count; i++) {
        const Port *sink = &subject->sinks.items[i];
        if (sink->flow < source->flow && strcmp(sink->full_name, source->full_name) == 0) {
            return i;
        }
    }
    return -1;
}

const char *port_spelling(Tester *t, const Port *port) {
    return strpbrk(port->name, " \t:;'\"`#") || strcasecmp(port->name, "error") == 0 ||
                   strcasecmp(port->name, "changelog") == 0
               ? spelling_quoted(t->c, port->name, '\'')
               : port->name;
}
