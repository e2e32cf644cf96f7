// What an environment holds, and how its entry points begin, fail and read SQL text.
#pragma once
#include "compiler/api/host.h"
#include "compiler/api/thread_errors.h"
#include "compiler/syntax/ast.h"
#include "runtime/connectors/program/waits.h"

typedef struct Attachment Attachment;
typedef struct Output Output;
typedef LIST(Attachment *) AttachmentList;
typedef LIST(Output *) OutputList;

struct StcEnvironment {
    StdFailure failure;
    StdArena arena; // Holds every handle, and the catalog.
    // Its text is all the SQL that the environment was given, and its catalog and settings are the
    // current ones. A catalog is copied before it is changed, as tables keep the one they saw.
    Compiler compiler;
    char *text;
    size_t text_capacity;
    StdArena scratch;          // Holds what one call needs and no handle keeps.
    LIST(Diagnostic) warnings; // Those already given, as a table is bound many times.
    pthread_mutex_t lock;      // Recursive, and held during each call that builds.
    int call_depth;
    ThreadErrors errors;

    Host host;
    Pipes pipes;
    RtFlags flags;
    StcBackend backend;

    int unnamed_count; // Numbers the tables that have no name.
    AttachmentList attachments;
    RtWaits waits;      // Of its streams and iterators.
    OutputList outputs; // For the next stc_start.
    LIST(StcJob *) jobs;
};

// Starts each entry point that builds something, and returns `failed` from it if `env` is NULL or
// memory runs out. Entry points may call each other. When the outermost returns, a diagnostic in
// env->compiler becomes the environment's error, so to fail is to `return diag_error(c, ...)`. A
// message without a place gets the name of that entry point.
#define ENV_ENTER(env, failed) ENV_ENTER_AS(__func__, env, failed)
#define ENV_ENTER_AS(name, env, failed)                                                            \
    if (!(env)) {                                                                                  \
        return failed;                                                                             \
    }                                                                                              \
    __attribute__((cleanup(env_leave))) const EnvCall env_call = env_enter(env, name);             \
    if (env_call.depth == 0) {                                                                     \
        if (setjmp(env_call.owner->failure.target)) {                                              \
            env_abandon(&env_call);                                                                \
            return failed;                                                                         \
        }                                                                                          \
    }

// The environment of a handle, which is a struct with an `env`, or NULL.
#define ENV_OF(handle) ((handle) ? (handle)->env : NULL)

#ifndef __clang__
#pragma GCC diagnostic ignored "-Wclobbered" // After the jump, no variable that changes is read.
#endif

typedef struct EnvCall {
    StcEnvironment *owner;
    int depth;
    locale_t locale;
    Catalog *catalog; // These two are put back if the call fails.
    const Settings *settings;
} EnvCall;

EnvCall env_enter(StcEnvironment *env, const char *name);
void env_leave(const EnvCall *call);
void env_abandon(const EnvCall *call);

// Sets the calling thread's error to "error: ...", and returns false. Any thread may call it, and
// needs no ENV_ENTER.
bool env_fail(StcEnvironment *env, const char *format, ...) STD_PRINTF(2);

// ---- After ENV_ENTER. Each returns false or NULL after an error.

// Checks a further handle of a call, given ENV_OF it. A NULL one keeps the error that caused it.
bool env_owns(StcEnvironment *env, const StcEnvironment *owner, const char *what);

// A copy of a text argument, which may not be NULL. `what` is for that message: "the name".
const char *env_copy(StcEnvironment *env, const char *text, const char *what);

// Makes this the text that compiler/syntax/parser.h reads next. Spans into earlier text stay valid.
bool env_read(StcEnvironment *env, const char *sql, const char *what);

// Each reads the text, and parses all of it.
bool env_read_path(StcEnvironment *env, const char *text, AstPath *path);
bool env_read_names(StcEnvironment *env, const char *text, const char *what, AstNameList *names);
const AstType *env_read_type(StcEnvironment *env, const char *text);

// Gives the compiler a catalog of its own, which it may then change.
void env_edit_catalog(StcEnvironment *env);

// Between these two, the compiler allocates what lasts only until the outermost call returns, and
// its changes of catalog and settings do not last.
Compiler env_begin_scratch(StcEnvironment *env);
void env_end_scratch(StcEnvironment *env, const Compiler *before);
