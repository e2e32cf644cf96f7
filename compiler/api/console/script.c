// Compiles statements of any kind in an environment, and later starts what is left to run.
#include "compiler/binder/script.h"
#include "compiler/api/console/viewer.h"
#include "compiler/api/job.h"
#include "compiler/plan/graph.h"

struct StcScript {
    StcEnvironment *env;
    const char *name;
    const Program *program; // NULL if there is nothing to run.
};

static StcScript *prepare(StcEnvironment *env, const char *sql) {
    Compiler *c = &env->compiler;
    StepList steps = {0};
    env_edit_catalog(env);
    if (!env_read(env, sql, "the SQL") || !bind_script(c, &steps) || !viewer_check_settings(c)) {
        return NULL;
    }
    StcScript *script = ARENA_NEW(&env->arena, StcScript);
    *script = (StcScript){env, c->file_name};
    if (steps.count == 0) {
        return script;
    }
    const Settings *settings = c->settings; // Planning leaves those of the last step.
    script->program = program_plan(c, steps);
    c->settings = settings;
    return script->program ? script : NULL;
}

StcScript *stc_prepare_sql(StcEnvironment *env, const char *name, const char *sql) {
    ENV_ENTER(env, NULL);
    name = env_copy(env, name, "the name");
    if (!name) {
        return NULL;
    }
    env->compiler.file_name = name;
    return prepare(env, sql);
}

bool stc_script_has_job(const StcScript *script) {
    return script && script->program;
}

static bool has_streaming_result(const Program *program) {
    LIST_EACH (step, program->steps) {
        if (step->bound.kind == STEP_DATAFLOW &&
            step->bound.sinks.items[0]->sink.binding->shows_row_kind) {
            return true;
        }
    }
    return false;
}

static bool reads_input(Compiler *c, const Program *program) {
    LIST_EACH (step, program->steps) {
        PlanList scans = plan_scans(c, step->optimized);
        LIST_EACH (plan, scans) {
            if (strcmp(option_text((*plan)->scan.table->options, "connector", ""), "stdin") == 0) {
                return true;
            }
        }
    }
    return false;
}

// Only this job finds the viewer. While that shows rows as they come, the screen is all its own.
static StcJob *launch_viewed(StcEnvironment *env, const Program *program, const StcViewer *viewer) {
    AttachmentList attachments = env->attachments;
    bool shows_progress = env->flags.shows_progress;
    LIST_DETACH(&env->arena, &env->attachments);
    env_attach(env, viewer_create(&env->arena, viewer, reads_input(&env->compiler, program)));
    env->flags.shows_progress &= !has_streaming_result(program);
    StcJob *job = job_launch(env, program, (AttachmentList){0});
    env->flags.shows_progress = shows_progress;
    env->attachments = attachments;
    return job;
}

StcJob *stc_script_start(StcScript *script, const StcViewer *viewer) {
    ENV_ENTER(ENV_OF(script), NULL);
    StcEnvironment *env = script->env;
    const Program *program = script->program;
    env->compiler.file_name = script->name;
    Compiler before = env_begin_scratch(env);
    StcJob *job = viewer && program ? launch_viewed(env, program, viewer)
                                    : job_launch(env, program, (AttachmentList){0});
    env_end_scratch(env, &before);
    return job;
}
