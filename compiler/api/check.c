// The script is first compiled as it is for a run, which gives the verdict. Only if that fails is
// it taken again, a statement at a time, for the rest of its errors.
#include "compiler/api/check.h"

#include "compiler/api/program.h"
#include "compiler/base/limits.h"
#include "compiler/binder/recovery.h"
#include "compiler/catalog/catalog.h"
#include "compiler/catalog/connector.h"
#include "compiler/plan/analysis/state_growth.h"
#include "runtime/connectors/stream.h"

#include <stdlib.h>

// ---- Warnings

static void warn_of_state(Compiler *c, const Program *program) {
    LIST_EACH (step, program->steps) {
        c->settings = step->bound.settings;
        if (step->bound.kind == STEP_DATAFLOW && !c->settings->is_batch) {
            PlanGraph graph = plan_graph(c, step->optimized);
            plan_warn_of_growing_state(c, &graph);
        }
    }
}

static Diagnostic take_error(Compiler *c) {
    Diagnostic error = c->error;
    c->error = (Diagnostic){0};
    return error;
}

// Why the table can be neither read nor written, if that lies in an option or a column. One that
// only lacks options or columns may be meant for LIKE.
static Diagnostic find_flaw(Compiler *c, const Table *table) {
    if (!table || table->columns.count == 0) {
        return (Diagnostic){0};
    }
    int warning_count = c->warnings.count;
    connector_bind_source(c, (Span){0}, table);
    Diagnostic as_source = take_error(c);
    connector_bind_sink(c, (Span){0}, table, false, (OptionList){0});
    Diagnostic as_sink = take_error(c);
    c->warnings.count = warning_count;
    if (!as_source.message || !as_sink.message) {
        return (Diagnostic){0};
    }
    return as_source.span.end > 0 ? as_source : as_sink;
}

static bool has_error_at(DiagnosticList errors, Span span) {
    LIST_EACH (error, errors) {
        if (error->span.start == span.start) {
            return true;
        }
    }
    return false;
}

// As in Flink, a table's options are an error only where it is used.
static void warn_of_unusable_tables(Compiler *c, DiagnosticList errors) {
    CatalogEntryList entries = catalog_entries(c);
    LIST_EACH (entry, entries) {
        Diagnostic flaw = find_flaw(c, (*entry)->table);
        if (flaw.span.end > 0 && !has_error_at(errors, flaw.span)) {
            flaw.message =
                FORMAT(c, "table '%s' cannot be used: %s", (*entry)->path.name, flaw.message);
            LIST_PUSH(c->arena, &c->warnings, flaw);
        }
    }
}

// ---- Errors

// A job refuses this as it starts, in runtime/declare.c.
static void find_second_readers(Compiler *c, const Program *program, DiagnosticList *errors) {
    const Table *reader = NULL;
    LIST_EACH (step, program->steps) {
        LIST_EACH (stage, step->dataflow->stages) {
            const Plan *head = (*stage)->head;
            if (step->bound.kind != STEP_DATAFLOW || head->kind != PLAN_SCAN ||
                strcmp(option_text(head->scan.table->options, "connector", ""), "stdin") != 0) {
                continue;
            }
            if (reader) {
                diag_error(c, head->span, RT_SECOND_READER, head->scan.table->name, reader->name);
                diag_set_aside(c, errors);
            } else {
                reader = head->scan.table;
            }
        }
    }
}

static void plan_past_errors(Compiler *c, Step step, DiagnosticList *errors) {
    if (errors->count > LIMIT_DIAGNOSTICS) {
        return;
    }
    const Program *program = program_plan(c, (StepList){&step, 1});
    if (program) {
        warn_of_state(c, program);
        return;
    }
    diag_set_aside(c, errors);
    for (int i = 0; step.sinks.count > 1 && i < step.sinks.count; i++) {
        Step alone = step;
        alone.sinks = (PlanList){&step.sinks.items[i], 1};
        plan_past_errors(c, alone, errors);
    }
}

// Some errors, such as a limit on a whole script, belong to no statement.
static DiagnosticList find_every_error(Compiler *c, Diagnostic first) {
    DiagnosticList errors = {0};
    DiagnosticList of_plans = {0};
    c->catalog = catalog_create(c);
    c->settings = settings_default(c);
    StepList steps = bind_past_errors(c, &errors);
    LIST_EACH (step, steps) {
        plan_past_errors(c, *step, &of_plans);
    }
    LIST_APPEND(c->arena, &errors, of_plans);
    if (errors.count == 0) {
        LIST_PUSH(c->arena, &errors, first);
    }
    return errors;
}

// ---- The report

static int compare_findings(const void *left_finding, const void *right_finding) {
    const Finding *left = left_finding;
    const Finding *right = right_finding;
    if (left->diagnostic.span.start != right->diagnostic.span.start) {
        return left->diagnostic.span.start < right->diagnostic.span.start ? -1 : 1;
    }
    return left->severity != right->severity
               ? (int)left->severity - (int)right->severity
               : strcmp(left->diagnostic.message, right->diagnostic.message);
}

// Each once, as a view is planned at each use, and no more than the limit.
static FindingList select_findings(Compiler *c, FindingList all) {
    static const char *const NOUNS[] = {
        [STC_SEVERITY_ERROR] = "errors", [STC_SEVERITY_WARNING] = "warnings"};
    int counts[STD_COUNT(NOUNS)] = {0};
    FindingList kept = {0};
    if (all.count > 0) {
        qsort(all.items, (size_t)all.count, sizeof *all.items, compare_findings);
    }
    LIST_EACH (finding, all) {
        bool is_repeated = finding > all.items && compare_findings(finding - 1, finding) == 0;
        if (!is_repeated && ++counts[finding->severity] <= LIMIT_DIAGNOSTICS) {
            LIST_PUSH(c->arena, &kept, *finding);
        }
    }
    for (int severity = 0; severity < STD_COUNT(NOUNS); severity++) {
        if (counts[severity] > LIMIT_DIAGNOSTICS) {
            const char *message = FORMAT(c, "there are more %s than the %d that are shown",
                                         NOUNS[severity], LIMIT_DIAGNOSTICS);
            LIST_PUSH(c->arena, &kept, (Finding){(StcSeverity)severity, {.message = message}});
        }
    }
    return kept;
}

FindingList check_script(Compiler *c) {
    c->only_checks = true;
    const Compiler fresh = *c;
    DiagnosticList errors = {0};
    const Program *program = program_compile(c);
    if (c->error.message) {
        Diagnostic first = c->error;
        *c = fresh;
        errors = find_every_error(c, first);
    } else {
        find_second_readers(c, program, &errors);
        warn_of_state(c, program);
    }
    warn_of_unusable_tables(c, errors);

    FindingList all = {0};
    LIST_EACH (error, errors) {
        StcSeverity severity = error->is_excused ? STC_SEVERITY_WARNING : STC_SEVERITY_ERROR;
        LIST_PUSH(c->arena, &all, (Finding){severity, *error});
    }
    LIST_EACH (warning, c->warnings) {
        LIST_PUSH(c->arena, &all, (Finding){STC_SEVERITY_WARNING, *warning});
    }
    return select_findings(c, all);
}
