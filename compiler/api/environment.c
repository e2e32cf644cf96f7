// Makes, configures and destroys an environment.
#include "compiler/api/job.h"
#include "compiler/base/limits.h"

#include <stdlib.h>

static bool open_catalog(StcEnvironment *env, StcMode mode) {
    static const char *const modes[] = {[STC_BATCH] = "batch", [STC_AUTOMATIC] = "automatic"};
    ENV_ENTER(env, false);
    Compiler *c = &env->compiler;
    c->catalog = catalog_create(c);
    c->settings = settings_default(c);
    return mode == STC_STREAMING || stc_environment_set(env, "execution.runtime-mode", modes[mode]);
}

StcEnvironment *stc_environment_create(StcMode mode) {
    StcEnvironment *env = (unsigned)mode <= STC_AUTOMATIC ? malloc(sizeof *env) : NULL;
    if (!env) {
        return NULL;
    }
    *env = (StcEnvironment){.arena.failure = &env->failure,
                            .scratch = limits_arena(&env->failure),
                            .compiler = {&env->arena, .text = ""},
                            .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                            .host = host_create(),
                            .flags = rt_flags_default(),
                            .waits = RT_WAITS_INITIALIZER};
    thread_errors_init(&env->errors);
    pipes_init(&env->pipes, &env->host.system);
    env->compiler.pipes = env->host.pipes = &env->pipes;
    if (!open_catalog(env, mode)) {
        stc_environment_destroy(env);
        return NULL;
    }
    return env;
}

void stc_environment_destroy(StcEnvironment *env) {
    if (!env) {
        return;
    }
    jobs_destroy(env);
    LIST_EACH (attachment, env->attachments) {
        if ((*attachment)->destroy) {
            (*attachment)->destroy(*attachment);
        }
    }
    pipes_destroy(&env->pipes);
    std_arena_destroy(&env->arena);
    std_arena_destroy(&env->scratch);
    thread_errors_destroy(&env->errors);
    pthread_mutex_destroy(&env->lock);
    free(env->text);
    free(env);
}

const char *stc_environment_error(StcEnvironment *env) {
    return env ? thread_errors_get(&env->errors) : "error: the environment is NULL";
}

bool stc_environment_set(StcEnvironment *env, const char *key, const char *value) {
    ENV_ENTER(env, false);
    Compiler *c = &env->compiler;
    Option option = {.key = env_copy(env, key, "the key")};
    option.value = env_copy(env, value, "the value");
    const Settings *settings =
        option.key && option.value ? settings_set(c, c->settings, option) : NULL;
    c->settings = settings ? settings : c->settings;
    return settings != NULL;
}

bool stc_environment_set_backend(StcEnvironment *env, StcBackend backend) {
    ENV_ENTER(env, false);
    if ((unsigned)backend > STC_BACKEND_LLVM) {
        return diag_error(&env->compiler, (Span){0}, "%d is no StcBackend", (int)backend);
    }
    env->backend = backend;
    return true;
}

bool stc_environment_set_job_flag(StcEnvironment *env, const char *name, const char *value) {
    ENV_ENTER(env, false);
    name = env_copy(env, name, "the name");
    value = name && !value && !rt_flags_takes_value(name) ? "" : env_copy(env, value, "the value");
    RtFlags flags = env->flags;
    RtError error = {0};
    if (!name || !value || !rt_flags_set(&flags, name, value, &error)) {
        return diag_error(&env->compiler, (Span){0}, "%s", error.message);
    }
    env->flags = flags;
    return true;
}

void stc_environment_set_descriptors(StcEnvironment *env, int input, int output, int errors) {
    ENV_ENTER(env, );
    env->host.system.input = input;
    env->host.system.output = output;
    env->host.system.errors = errors;
}

void stc_environment_set_notice_handler(StcEnvironment *env, StcNoticeHandler *handler,
                                        void *user_data) {
    ENV_ENTER(env, );
    env->host.notice_handler = handler;
    env->host.user_data = user_data;
}

void env_attach(StcEnvironment *env, Attachment *attachment) {
    LIST_PUSH(&env->arena, &env->attachments, attachment);
}
