// The entry points of a session. Each does its work under `attempt`, to which a failure unwinds.
#include "compiler/api/session.h"

#include "compiler/api/check.h"
#include "compiler/base/limits.h"
#include "runtime/job/inspect.h"
#include "runtime/job/signals.h"
#include "stdlib/display.h"
#include "stdlib/stack.h"

#include <stdio.h>
#include <stdlib.h>

enum { SCRIPT_LIMIT_MEGABYTES = STC_SCRIPT_LIMIT_BYTES >> 20 };

// The arguments and the result of one entry point.
typedef struct Request {
    StcSession *session;
    const char *name;
    const char *text;
    size_t length;
    StcEmit emit;
    StcBackend backend;
    const StcTarget *target;
    CodegenCode *code;
    RtOutBuffer report;
    StcDiagnosticHandler *handler;
    void *user_data;
} Request;

bool session_fail(StcSession *session, const char *message) {
    snprintf(session->error_buffer, sizeof session->error_buffer, "error: %s", message);
    std_display_message(session->error_buffer, sizeof session->error_buffer);
    session->error = session->error_buffer;
    return false;
}

static bool attempt(StcSession *session, void (*work)(void *), void *argument) {
    session->error = NULL;
    locale_t locale = std_use_c_locale();
    bool has_returned = std_stack_run(&session->failure, LIMIT_STACK_BYTES, work, argument);
    uselocale(locale);
    return has_returned ? !session->error : session_fail(session, session->failure.message);
}

bool session_attempt(StcSession *session, void (*work)(void *), void *argument) {
    return session->program ? attempt(session, work, argument)
                            : session_fail(session, "no script has been compiled");
}

StcSession *stc_open(void) {
    StcSession *session = calloc(1, sizeof *session);
    if (!session || !rt_stop_init(&session->stop)) {
        free(session);
        return NULL;
    }
    session->host = host_create();
    session->host.pipes = &session->pipes;
    pipes_init(&session->pipes, &session->host.system);
    session->flags = rt_flags_default();
    session->flags.stop = &session->stop;
    session->arena = limits_arena(&session->failure);
    return session;
}

void stc_close(StcSession *session) {
    if (session) {
        rt_stop_destroy(&session->stop);
        pipes_destroy(&session->pipes);
        std_arena_destroy(&session->arena);
        free(session);
    }
}

const char *stc_error(const StcSession *session) {
    return session->error ? session->error : "";
}

void stc_set_notice_handler(StcSession *session, StcNoticeHandler *handler, void *user_data) {
    session->host.notice_handler = handler;
    session->host.user_data = user_data;
}

// ---- Compiling

void stc_target_flink(StcSession *session) {
    session->targets_flink = true;
}

void stc_forbid_c(StcSession *session) {
    session->forbids_c = true;
}

static Compiler *start_compiler(const Request *request) {
    StcSession *session = request->session;
    StdArena *arena = &session->arena;
    if (request->length > STC_SCRIPT_LIMIT_BYTES) {
        std_failure_raise(&session->failure, "%s is longer than a script's limit of %d MB",
                          request->name, SCRIPT_LIMIT_MEGABYTES);
    }
    Compiler *c = &session->compiler;
    *c = (Compiler){.arena = arena,
                    .text_length = (int32_t)request->length,
                    .pipes = &session->pipes,
                    .has_own_stack = true,
                    .is_distributed = session->targets_flink,
                    .forbids_c = session->forbids_c};
    c->file_name = std_arena_copy(arena, request->name, strlen(request->name));
    c->text = std_arena_copy(arena, request->text, request->length);
    return c;
}

static void give_warnings(StcSession *session, Compiler *c, int first) {
    for (int i = first; i < c->warnings.count; i++) {
        host_notice(&session->host, diag_render(c, &c->warnings.items[i], "warning"));
    }
}

static void compile(void *argument) {
    const Request *request = argument;
    StcSession *session = request->session;
    Compiler *c = start_compiler(request);
    const Program *program = program_compile(c);
    give_warnings(session, c, 0);
    if (c->error.message) {
        session->error = diag_render(c, &c->error, "error");
    } else {
        session->program = program;
    }
}

bool stc_compile(StcSession *session, const char *name, const char *text, size_t length) {
    session->program = NULL;
    std_arena_reset(&session->arena);
    return attempt(session, compile,
                   &(Request){session, .name = name, .text = text, .length = length});
}

static void check(void *argument) {
    const Request *request = argument;
    StcSession *session = request->session;
    Compiler *c = start_compiler(request);
    FindingList findings = check_script(c);
    LIST_EACH (finding, findings) {
        bool is_error = finding->severity == STC_SEVERITY_ERROR;
        const char *rendered = diag_render(c, &finding->diagnostic, is_error ? "error" : "warning");
        DiagnosticParts parts = diag_parts(c, &finding->diagnostic);
        request->handler(request->user_data,
                         &(StcDiagnostic){finding->severity, parts.message, parts.hint, rendered,
                                          parts.start.line, parts.start.column, parts.end.line,
                                          parts.end.column});
        if (is_error && !session->error) {
            session->error = rendered;
        }
    }
}

bool stc_check(StcSession *session, const char *name, const char *text, size_t length,
               StcDiagnosticHandler *handler, void *user_data) {
    session->program = NULL;
    std_arena_reset(&session->arena);
    Request request = {session, name, text, length, .handler = handler, .user_data = user_data};
    bool is_sound = attempt(session, check, &request);
    if (session->error == session->error_buffer) { // The check itself has failed.
        handler(user_data, &(StcDiagnostic){STC_SEVERITY_ERROR, session->error + strlen("error: "),
                                            .rendered = session->error});
    }
    return is_sound;
}

static void explain(void *argument) {
    static const CodegenText forms[] = {[STC_EMIT_IR] = CODEGEN_TEXT_IR,
                                        [STC_EMIT_C] = CODEGEN_TEXT_C,
                                        [STC_EMIT_LLVM] = CODEGEN_TEXT_LLVM,
                                        [STC_EMIT_ASM] = CODEGEN_TEXT_ASM};
    Request *request = argument;
    StcSession *session = request->session;
    if (request->emit == STC_EMIT_PLAN) {
        request->text = program_explain(&session->compiler, session->program);
        return;
    }
    Compiler c = session->compiler;
    c.hides_secrets = true;
    const char *error = NULL;
    request->text = codegen_text(&session->arena, program_lower(&c, session->program),
                                 forms[request->emit], &error);
    if (!request->text) {
        session_fail(session, error);
        return;
    }
    request->text = std_display_copy(&session->arena, request->text);
}

const char *stc_explain(StcSession *session, StcEmit emit) {
    Request request = {session, .emit = emit};
    return session_attempt(session, explain, &request) ? request.text : NULL;
}

// Lowers the script again, so that what cannot be static is refused at its place.
static const IrModule *lower_static(StcSession *session) {
    Compiler c = session->compiler;
    c.is_static = true;
    const IrModule *module = program_lower(&c, session->program);
    give_warnings(session, &c, session->compiler.warnings.count);
    if (!module) {
        session->error = diag_render(&c, &c.error, "error");
    }
    return module;
}

static void link_job(void *argument) {
    const Request *request = argument;
    StcSession *session = request->session;
    CodegenTarget target = {request->target->path, request->target->cpu, request->target->is_static,
                            session->compiler.is_distributed};
    if (target.is_static && target.is_jar) {
        session_fail(session, "a job for Flink is a jar, and cannot be static");
        return;
    }
    if (target.is_static && !target.cpu) { // Such a file is made to be moved.
        target.cpu = "x86-64";
    }
    const IrModule *module = target.is_static ? lower_static(session) : session->program->module;
    const char *error = NULL;
    if (module && !codegen_link(&session->arena, module, &target, &error)) {
        session_fail(session, error);
    }
}

bool stc_link(StcSession *session, const StcTarget *target) {
    return session_attempt(session, link_job, &(Request){session, .target = target});
}

// ---- Running

const char *const *stc_job_flag_names(void) {
    return rt_flags_names();
}

const char *stc_job_flag_help(void) {
    return rt_flags_help();
}

bool stc_job_flag_takes_value(const char *name) {
    return rt_flags_takes_value(name);
}

bool stc_set_job_flag(StcSession *session, const char *name, const char *value) {
    RtError error = {0};
    return rt_flags_set(&session->flags, name, value, &error) ||
           session_fail(session, error.message);
}

void stc_set_descriptors(StcSession *session, int input, int output, int errors) {
    session->host.system.input = input;
    session->host.system.output = output;
    session->host.system.errors = errors;
}

CodegenCode *session_load(StcSession *session, const Program *program, StcBackend backend) {
    const char *error = NULL;
    CodegenCode *code = program_load(&session->compiler, program, backend, &error);
    if (!code) {
        session_fail(session, error);
    }
    return code;
}

bool session_run(StcSession *session, CodegenCode *code, const RtFlags *flags) {
    RtError error = {0};
    return host_run(&session->host, code, flags, &error) || session_fail(session, error.message);
}

static void load(void *argument) {
    Request *request = argument;
    request->code = session_load(request->session, request->session->program, request->backend);
}

bool stc_run(StcSession *session, StcBackend backend) {
    if (session->program && session->compiler.is_distributed) {
        return session_fail(session, "a script that is planned for Flink runs only from its jar");
    }
    Request request = {session, .backend = backend};
    bool is_done = session_attempt(session, load, &request) &&
                   session_run(session, request.code, &session->flags);
    codegen_destroy(request.code);
    return is_done;
}

void stc_stop(StcSession *session) {
    rt_stop_request(&session->stop);
}

bool stc_was_cut_short(const StcSession *session) {
    return session->stop.was_cut_short;
}

bool stc_run_until_signal(StcSession *session, StcBackend backend) {
    RtSignalWatch watch = {&session->stop};
    RtError error = {0};
    if (!rt_signals_watch(&watch, &error)) {
        return session_fail(session, error.message);
    }
    bool is_done = stc_run(session, backend);
    rt_signals_end(&watch, is_done);
    return is_done;
}

// ---- Checkpoints

static void inspect(void *argument) {
    Request *request = argument;
    StcSession *session = request->session;
    if (session->program &&
        !(request->code = session_load(session, session->program, STC_BACKEND_TCC))) {
        return;
    }
    RtDeclareCode *declare =
        request->code ? (RtDeclareCode *)codegen_find(request->code, JOB_ENTRY_POINT) : NULL;
    RtError error = {0};
    if (rt_inspect(request->name, declare, &session->host.system, &request->report, &error)) {
        request->text =
            std_display_copy(&session->arena, std_arena_copy(&session->arena, request->report.data,
                                                             request->report.size));
    } else {
        session_fail(session, error.message);
    }
}

const char *stc_inspect_checkpoint(StcSession *session, const char *folder) {
    Request request = {session, .name = folder};
    attempt(session, inspect, &request);
    rt_out_destroy(&request.report);
    codegen_destroy(request.code);
    return request.text;
}
