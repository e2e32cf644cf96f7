#include "compiler/binder/mode.h"

#include "compiler/base/limits.h"
#include "compiler/binder/files.h"
#include "compiler/catalog/catalog.h"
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

// Goes back to how things were before, and binds the step.
static bool attempt(Compiler *c, const Compiler *before, bool is_batch, Step *step,
                    StepBinder *bind, const void *what) {
    *c = *before;
    c->catalog = catalog_copy(c, c->catalog);
    if (is_batch) {
        Settings *settings = ARENA_NEW(c->arena, Settings);
        *settings = *c->settings;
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

// Whether a step that reads files, and was bound as a stream, has to stay one.
static bool stays_streaming(Compiler *c, const Step *step) {
    PlanList scans = plan_scans(c, step->sinks);
    LIST_EACH (plan, scans) {
        if (!(*plan)->scan.source->is_bounded && !files_include(c, (*plan)->scan.table)) {
            return true;
        }
    }
    const char *pipe = scans.count > 0 && !sorts_all_rows(c, step) ? files_live_pipe(c) : NULL;
    if (pipe) {
        diag_warning(c, (Span){0},
                     "'%s' is still open, so its rows are read as a stream; for one final result, "
                     "SET 'execution.runtime-mode' = 'batch'",
                     pipe);
    }
    return pipe || step->sinks.count == 0;
}

// Who queries a file expects its answer, and not each step towards it. So unless a mode is set,
// such a statement is a batch where it can be.
static bool bind_by_default(Compiler *c, Step *step, StepBinder *bind, const void *what) {
    const Compiler before = *c;
    bool is_bound = bind(c, step, what);
    if (c->inferred.count == 0 || option_find(c->settings->entries, "execution.runtime-mode") ||
        (is_bound && stays_streaming(c, step))) {
        return is_bound;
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
    if (binding.is_bound) {
        files_warn_of_text(c, step->span);
    } else {
        files_explain_error(c, step->span);
    }
    files_forget(c);
    return binding.is_bound;
}
