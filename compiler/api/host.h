// The outside world of a job that runs inside a program: the system's, with notices sent to the
// program's handler.
#pragma once
#include "codegen/codegen.h"
#include "compiler/api/stc.h"
#include "compiler/infer/pipes.h"
#include "runtime/exec/flags.h"
#include "stdlib/c_locale.h"

typedef struct Host {
    RtHost system; // First, so that its functions find the rest from it.
    StcNoticeHandler *notice_handler;
    void *user_data;
    Pipes *pipes; // May be NULL.
} Host;

Host host_create(void);
void host_notice(const Host *host, const char *message);

// Runs the job on the calling thread, in the C locale. A write to a closed pipe or socket fails,
// and raises no SIGPIPE in the program.
bool host_run(Host *host, CodegenCode *code, const RtFlags *flags, RtError *error);
