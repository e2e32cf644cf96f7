#include "compiler/binder/mode.h"

#include "compiler/base/limits.h"
#include "compiler/binder/files.h"
#include "compiler/catalog/catalog.h"
#include "compiler/catalog/connector.h"
#include "compiler/plan/graph.h"

static bool suits_batch(Compiler *c, const Step *step) {
    PlanList scans = plan_scans(c, step->sinks);
    LIST_EACH (plan, scans) {
        const SourceBinding *source = (*plan)->scan.source;
        if (!source->is_bounded || source->changes != CHANGES_INSERT) {
            return false;
        }
    }
    return true;
}

static Settings *copy_settings(Compiler *c, const Settings *settings) {
    Settings *copy = ARENA_NEW(c->arena, Settings);
    *copy = *settings;
    return copy;
}

// Goes back to how things were before, and binds the step.
static bool attempt(Compiler *c, const Compiler *before, bool is_batch, Step *step,
                    StepBinder *bind, const void *what) {
    *c = *before;
    c->catalog = catalog_copy(c, c->catalog);
    if (is_batch) {
        Settings *settings = copy_settings(c, c->settings);
        settings->is_batch = true;
        c->settings = settings;
    }
    *step = (Step){STEP_DATAFLOW, step->span, c->settings};
    bool is_bound = bind(c, step, what);
    c->settings = before->settings;
    return is_bound;
}

static bool sorts_all_rows(Compiler *c, const Step *step) {
    PlanGraph graph = plan_graph(c, step->sinks);
    LIST_EACH (node, graph.nodes) {
        if ((*node)->kind == PLAN_RANK && rank_is_endless(&(*node)->rank) &&
            (*node)->rank.time == TIME_NONE) {
            return true;
        }
    }
    return false;
}

// Whether the step gives the same rows as a stream and as a batch, each as its input comes.
static bool passes_rows_on(Compiler *c, const Step *step) {
    PlanGraph graph = plan_graph(c, step->sinks);
    LIST_EACH (node, graph.nodes) {
        const Plan *plan = *node;
        bool passes = plan->kind == PLAN_SINK || plan->kind == PLAN_UNION ||
                      plan->kind == PLAN_UNNEST || plan->kind == PLAN_VALUES ||
                      plan_filters_or_projects(plan) ||
                      (plan->kind == PLAN_SCAN && plan->scan.source->changes == CHANGES_INSERT) ||
                      (plan->kind == PLAN_RANK && rank_is_bare_limit(&plan->rank));
        if (!passes) {
            return false;
        }
    }
    return true;
}

// The columns of a result then do not depend on how fast a pipe is.
static void hide_row_kinds(Compiler *c, const Step *step) {
    LIST_EACH (sink, step->sinks) {
        if ((*sink)->sink.binding->shows_row_kind) {
            (*sink)->sink.binding = connector_bind_result(c, false);
        }
    }
}

static bool reads_declared_stream(Compiler *c, const Step *step) {
    PlanList scans = plan_scans(c, step->sinks);
    LIST_EACH (plan, scans) {
        if (!(*plan)->scan.source->is_bounded && !files_include(c, (*plan)->scan.table)) {
            return true;
        }
    }
    return false;
}

// Returns whether a step that was bound as a stream stays one for the sake of a live pipe.
static bool follow_live_pipe(Compiler *c, const Step *step) {
    const char *pipe = files_live_pipe(c);
    if (!pipe || plan_scans(c, step->sinks).count == 0 || sorts_all_rows(c, step)) {
        return false;
    }
    if (passes_rows_on(c, step)) {
        hide_row_kinds(c, step);
    } else {
        diag_warning(c, (Span){0},
                     "'%s' is still open, so its rows are read as a stream; for one final result, "
                     "SET 'execution.runtime-mode' = 'batch'",
                     pipe);
    }
    return true;
}

// Who queries a file expects its answer, and not each step towards it. So unless a mode is set,
// such a statement is a batch where it can be.
static bool bind_by_default(Compiler *c, Step *step, StepBinder *bind, const void *what) {
    const Compiler before = *c;
    bool is_bound = bind(c, step, what);
    if (c->inferred.count == 0 || option_find(c->settings->entries, "execution.runtime-mode")) {
        return is_bound;
    }
    if (is_bound &&
        (step->sinks.count == 0 || reads_declared_stream(c, step) || follow_live_pipe(c, step))) {
        return true;
    }
    if (attempt(c, &before, true, step, bind, what) ? suits_batch(c, step) : !is_bound) {
        return !c->error.message;
    }
    return attempt(c, &before, false, step, bind, what);
}

static bool choose_and_bind(Compiler *c, Step *step, StepBinder *bind, const void *what) {
    if (!c->settings->is_automatic) {
        return bind_by_default(c, step, bind, what);
    }
    const Compiler before = *c;
    if (attempt(c, &before, false, step, bind, what) &&
        (step->sinks.count == 0 || !suits_batch(c, step))) {
        return true;
    }
    return (attempt(c, &before, true, step, bind, what) && suits_batch(c, step)) ||
           attempt(c, &before, false, step, bind, what);
}

typedef struct Binding {
    Compiler *c;
    Step *step;
    StepBinder *bind;
    const void *what;
    bool is_bound;
} Binding;

static void bind_deep(void *argument) {
    Binding *binding = argument;
    binding->is_bound = choose_and_bind(binding->c, binding->step, binding->bind, binding->what);
}

bool bind_in_mode(Compiler *c, Step *step, StepBinder *bind, const void *what) {
    Binding binding = {c, step, bind, what};
    files_forget(c);
    limits_run_deep(c, bind_deep, &binding);
    if (!binding.is_bound) {
        files_explain_error(c, step->span);
    } else if (c->inferred.count > 0) {
        files_warn_of_text(c, step->span);
        Settings *settings = copy_settings(c, step->settings);
        settings->is_ad_hoc = true;
        step->settings = settings;
    }
    files_forget(c);
    return binding.is_bound;
}
