// What the entry points of a session share.
#pragma once
#include "compiler/api/host.h"
#include "compiler/api/program.h"
#include "compiler/api/stc.h"
#include "runtime/job/job.h"

struct StcSession {
    Host host;
    Pipes pipes;
    RtFlags flags;
    RtStop stop;
    StdFailure failure;
    StdArena arena; // Holds the script and all that is made from it.
    Compiler compiler;
    const Program *program; // NULL until a script compiles.
    bool forbids_c;
    bool targets_flink;
    const char *error;
    // Needs no memory when that has run out.
    char error_buffer[STD_MESSAGE_SIZE + sizeof "error: "];
};

// Sets the session's error, and returns false.
bool session_fail(StcSession *session, const char *message);

// Runs work(argument) if a script has been compiled, and returns whether that left no error.
bool session_attempt(StcSession *session, void (*work)(void *), void *argument);

// Each returns NULL or false after session_fail. The caller destroys the code.
CodegenCode *session_load(StcSession *session, const Program *program, StcBackend backend);
bool session_run(StcSession *session, CodegenCode *code, const RtFlags *flags);
