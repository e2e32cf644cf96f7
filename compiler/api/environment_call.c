// What each call on an environment does on its way in and out, and with its arguments.
#include "compiler/api/environment.h"
#include "compiler/catalog/catalog.h"
#include "compiler/syntax/parser.h"
#include "stdlib/display.h"

#include <stdio.h>
#include <stdlib.h>

enum { TEXT_LIMIT_BYTES = 1 << 30 }; // Twice that still fits a Span.

bool env_fail(StcEnvironment *env, const char *format, ...) {
    char message[STD_MESSAGE_SIZE + sizeof "error: "] = "error: ";
    size_t start = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + start, sizeof message - start, format, arguments);
    va_end(arguments);
    std_display_message(message, sizeof message);
    thread_errors_set(&env->errors, message);
    return false;
}

EnvCall env_enter(StcEnvironment *env, const char *name) {
    pthread_mutex_lock(&env->lock);
    Compiler *c = &env->compiler;
    if (env->call_depth == 0) {
        c->file_name = name;
    }
    return (EnvCall){env, env->call_depth++, std_use_c_locale(), c->catalog, c->settings};
}

static void roll_back(const EnvCall *call) {
    call->owner->compiler.catalog = call->catalog;
    call->owner->compiler.settings = call->settings;
}

// The jump passed over the ends of the calls inside this one.
void env_abandon(const EnvCall *call) {
    StcEnvironment *env = call->owner;
    for (; env->call_depth > 1; env->call_depth--) {
        pthread_mutex_unlock(&env->lock);
    }
    env->compiler.error = (Diagnostic){0};
    roll_back(call);
    env_fail(env, "%s", env->failure.message);
}

static bool was_given(const StcEnvironment *env, const Diagnostic *warning) {
    LIST_EACH (given, env->warnings) {
        if (given->span.start == warning->span.start &&
            strcmp(given->message, warning->message) == 0) {
            return true;
        }
    }
    return false;
}

static void report(void *argument) {
    StcEnvironment *env = argument;
    Compiler c = env->compiler;
    c.arena = &env->scratch;
    if (c.error.message) {
        thread_errors_set(&env->errors, diag_render(&c, &c.error, "error"));
        return;
    }
    LIST_EACH (warning, c.warnings) {
        if (!was_given(env, warning)) {
            const char *message = std_arena_format(&env->arena, "%s", warning->message);
            LIST_PUSH(&env->arena, &env->warnings, (Diagnostic){warning->span, message});
            host_notice(&env->host, diag_render(&c, warning, "warning"));
        }
    }
}

void env_leave(const EnvCall *call) {
    StcEnvironment *env = call->owner;
    Compiler *c = &env->compiler;
    if (call->depth == 0) {
        c->arena = &env->arena;
        if (c->error.message) {
            roll_back(call);
        }
        if (!std_failure_catch(&env->failure, report, env)) {
            env_fail(env, "%s", env->failure.message);
        }
        c->error = (Diagnostic){0};
        memset(&c->warnings, 0, sizeof c->warnings);
        std_arena_reset(&env->scratch);
    }
    uselocale(call->locale);
    env->call_depth--;
    pthread_mutex_unlock(&env->lock);
}

Compiler env_begin_scratch(StcEnvironment *env) {
    Compiler before = env->compiler;
    env->compiler.arena = &env->scratch;
    return before;
}

void env_end_scratch(StcEnvironment *env, const Compiler *before) {
    env->compiler.arena = before->arena;
    env->compiler.catalog = before->catalog;
    env->compiler.settings = before->settings;
}

void env_edit_catalog(StcEnvironment *env) {
    env->compiler.catalog = catalog_copy(&env->compiler, env->compiler.catalog);
}

static void *report_null(StcEnvironment *env, const char *what) {
    return diag_error(&env->compiler, (Span){0}, "%s is NULL", what);
}

bool env_owns(StcEnvironment *env, const StcEnvironment *owner, const char *what) {
    if (!owner) {
        return !*thread_errors_get(&env->errors) && report_null(env, what);
    }
    return owner == env ||
           diag_error(&env->compiler, (Span){0}, "%s belongs to another environment", what);
}

const char *env_copy(StcEnvironment *env, const char *text, const char *what) {
    return text ? std_arena_copy(&env->arena, text, strlen(text)) : report_null(env, what);
}

static void reserve_text(StcEnvironment *env, size_t size) {
    if (size <= env->text_capacity) {
        return;
    }
    char *text = realloc(env->text, 2 * size);
    if (!text) {
        std_failure_raise(&env->failure, "out of memory");
    }
    text[0] = '\0'; // No source starts here, so that only a zeroed span points nowhere.
    env->compiler.text = env->text = text;
    env->text_capacity = 2 * size;
}

bool env_read(StcEnvironment *env, const char *sql, const char *what) {
    Compiler *c = &env->compiler;
    if (!sql) {
        return report_null(env, what);
    }
    size_t length = strnlen(sql, (size_t)STC_SCRIPT_LIMIT_BYTES + 1);
    size_t start = (size_t)c->text_length + 1;
    if (length > STC_SCRIPT_LIMIT_BYTES) {
        return diag_error(c, (Span){0}, "%s is longer than a script's limit of %d MB", what,
                          STC_SCRIPT_LIMIT_BYTES >> 20);
    }
    if (start + length >= TEXT_LIMIT_BYTES) {
        return diag_error(c, (Span){0}, "an environment takes %d MB of SQL in all",
                          TEXT_LIMIT_BYTES >> 20);
    }
    reserve_text(env, start + length + 1);
    memcpy(env->text + start, sql, length + 1);
    LIST_PUSH(&env->arena, &c->sources, (Source){c->file_name, (int32_t)start});
    c->text_length = (int32_t)(start + length);
    return true;
}

bool env_read_path(StcEnvironment *env, const char *text, AstPath *path) {
    return env_read(env, text, "the path") && parse_whole_path(&env->compiler, path);
}

bool env_read_names(StcEnvironment *env, const char *text, const char *what, AstNameList *names) {
    return env_read(env, text, what) && parse_whole_names(&env->compiler, names);
}

const AstType *env_read_type(StcEnvironment *env, const char *text) {
    return env_read(env, text, "the type") ? parse_whole_type(&env->compiler) : NULL;
}
