#include "tests/unit/support/timed_job.h"

#include "codegen/codegen.h"
#include "compiler/api/program.h"
#include "runtime/job/job.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>

enum { INPUT_LIMIT = 5 };

typedef struct TimedHost {
    RtHost host;
    int64_t now_ms;
    const Arrival *next;
    const Arrival *end;
    int descriptors[INPUT_LIMIT];
    FILE *output;
    bool is_mid_line;
    FILE *notices;
    int sleep_count;
} TimedHost;

static int64_t timed_now_ms(RtHost *host) {
    return ((TimedHost *)host)->now_ms;
}

static int timed_connect(RtHost *host, int descriptor, const struct sockaddr *address,
                         socklen_t size) {
    (void)size;
    int input = ntohs(((const struct sockaddr_in *)address)->sin_port);
    assert_in_range(input, 1, INPUT_LIMIT - 1);
    ((TimedHost *)host)->descriptors[input] = descriptor;
    return 0;
}

static bool is_readable(TimedHost *timed, int descriptor) {
    while (timed->next < timed->end && timed->next->at_ms <= timed->now_ms && !*timed->next->text) {
        timed->next++;
    }
    return timed->next == timed->end || (timed->next->at_ms <= timed->now_ms &&
                                         timed->descriptors[timed->next->input] == descriptor);
}

static int timed_poll(RtHost *host, struct pollfd *descriptors, nfds_t count, int timeout_ms) {
    TimedHost *timed = (TimedHost *)host;
    int ready_count = 0;
    for (struct pollfd *wait = descriptors; wait < descriptors + count; wait++) {
        bool is_ready = (wait->events & POLLOUT) || is_readable(timed, wait->fd);
        wait->revents = (short)(is_ready ? wait->events : 0);
        ready_count += is_ready;
    }
    if (ready_count == 0 && timed->next < timed->end) {
        timed->sleep_count += timeout_ms != 0;
        int64_t left_ms = timed->next->at_ms - timed->now_ms;
        timed->now_ms += timeout_ms >= 0 && timeout_ms < left_ms ? timeout_ms : left_ms;
    }
    return ready_count;
}

static ssize_t timed_read(RtHost *host, int descriptor, void *buffer, size_t size) {
    TimedHost *timed = (TimedHost *)host;
    assert_true(is_readable(timed, descriptor));
    if (timed->next == timed->end) {
        return 0;
    }
    size_t length = strlen(timed->next->text);
    assert_true(length <= size);
    memcpy(buffer, timed->next++->text, length);
    return (ssize_t)length;
}

static ssize_t timed_write(RtHost *host, int descriptor, const void *buffer, size_t size) {
    (void)descriptor;
    TimedHost *timed = (TimedHost *)host;
    for (const char *byte = buffer; byte < (const char *)buffer + size; byte++) {
        if (!timed->is_mid_line) {
            fprintf(timed->output, "@%lld ", (long long)timed->now_ms);
        }
        fputc(*byte, timed->output);
        timed->is_mid_line = *byte != '\n';
    }
    return (ssize_t)size;
}

static void timed_notice(RtHost *host, const char *line) {
    TimedHost *timed = (TimedHost *)host;
    fprintf(timed->notices, "@%lld %s\n", (long long)timed->now_ms, line);
}

static TimedRun run(RtDeclareCode *declare, const Arrival *arrivals, int count) {
    TimedRun done = {0};
    size_t sizes[2];
    TimedHost timed = {.host = rt_host_system(),
                       .next = arrivals,
                       .end = arrivals + count,
                       .output = open_memstream(&done.printed, &sizes[0]),
                       .notices = open_memstream(&done.notices, &sizes[1])};
    timed.host.now_ms = timed_now_ms;
    timed.host.connect = timed_connect;
    timed.host.poll = timed_poll;
    timed.host.read = timed_read;
    timed.host.write = timed_write;
    timed.host.notice = timed_notice;
    RtFlags flags = rt_flags_default();
    flags.format = RT_RESULT_CHANGELOG;
    RtError error = {0};
    rt_job_run(declare, &flags, &timed.host, &error);
    fclose(timed.output);
    fclose(timed.notices);
    assert_string_equal(error.message, "");
    done.sleep_count = timed.sleep_count;
    return done;
}

static TimedRun compile_and_run(const char *script, CodegenBackend backend, const Arrival *arrivals,
                                int count) {
    StdFailure failure = {0};
    StdArena arena = {.failure = &failure};
    const char *text = std_arena_format(&arena, "SET 'table.local-time-zone' = 'UTC';%s", script);
    Compiler c = {
        .arena = &arena, .file_name = "test", .text = text, .text_length = (int32_t)strlen(text)};
    const Program *program = program_compile(&c);
    assert_string_equal(program ? "" : diag_render(&c, &c.error, "error"), "");
    const char *error = "";
    CodegenCode *code = program ? codegen_load(&arena, program->module, backend, &error) : NULL;
    assert_string_equal(code ? "" : error, "");
    TimedRun done = run((RtDeclareCode *)codegen_find(code, JOB_ENTRY_POINT), arrivals, count);
    codegen_destroy(code);
    std_arena_destroy(&arena);
    return done;
}

TimedRun timed_run(const char *script, const Arrival *arrivals, int count) {
    return compile_and_run(script, CODEGEN_TCC, arrivals, count);
}

void timed_run_destroy(TimedRun *done) {
    free(done->printed);
    free(done->notices);
}

void assert_timed_result(const char *script, const Arrival *arrivals, int count,
                         const char *expected) {
    for (CodegenBackend backend = CODEGEN_TCC; backend <= CODEGEN_LLVM; backend++) {
        TimedRun done = compile_and_run(script, backend, arrivals, count);
        assert_string_equal(done.printed, expected);
        timed_run_destroy(&done);
    }
}
