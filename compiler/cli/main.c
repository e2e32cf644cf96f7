// The stc command: a client of libstc, and the only part of the compiler that prints or exits.
#include "compiler/cli/bench.h"
#include "compiler/cli/check.h"
#include "compiler/cli/help.h"
#include "compiler/cli/report.h"
#include "compiler/cli/shell/shell.h"
#include "compiler/cli/test.h"
#include "runtime/job/process.h"
#include "stdlib/failure.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { EXIT_USAGE = 2 };

static void print_notice(void *user_data, const char *message) {
    (void)user_data;
    fprintf(stderr, "%s\n", message);
}

// Passes on the outcome of a call of the library, and says why if it failed.
static bool reported(const StcSession *session, bool is_done) {
    if (!is_done) {
        fprintf(stderr, "%s\n", stc_error(session));
    }
    return is_done;
}

static bool report_errno(const char *action, const char *name) {
    return report_line("error: cannot %s %s: %s", action, name, strerror(errno));
}

// As for a job, it is no error that the reader has left.
static bool flush_output(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE ||
           report_errno("write", "standard output");
}

static bool print(const char *text) {
    fputs(text, stdout);
    return flush_output();
}

// Reads one byte past the limit at most, which is enough for the library to refuse the script.
// Pages of the buffer that the script does not reach are never touched, and cost nothing.
static bool compile_stream(StcSession *session, FILE *file, const char *name) {
    size_t capacity = (size_t)STC_SCRIPT_LIMIT_BYTES + 1;
    char *text = malloc(capacity);
    size_t length = text ? fread(text, 1, capacity, file) : 0;
    bool is_done = !text || ferror(file)
                       ? report_errno("read", name)
                       : reported(session, stc_compile(session, name, text, length));
    free(text);
    return is_done;
}

static bool compile_script(StcSession *session, const Arguments *arguments) {
    if (arguments->sql) {
        return reported(session,
                        stc_compile(session, "<sql>", arguments->sql, strlen(arguments->sql)));
    }
    if (strcmp(arguments->path, "-") == 0) {
        if (!isatty(STDIN_FILENO)) { // Only a terminal can give rows after its end.
            stc_set_descriptors(session, -1, STDOUT_FILENO, STDERR_FILENO);
        }
        return compile_stream(session, stdin, "<stdin>");
    }
    FILE *file = fopen(arguments->path, "rbe");
    if (!file) {
        return report_errno("open", arguments->path);
    }
    bool is_done = compile_stream(session, file, arguments->path);
    fclose(file);
    return is_done;
}

static bool spares_script(const Arguments *arguments) {
    if (!arguments->path) {
        return true;
    }
    struct stat script;
    struct stat job;
    bool is_stdin = strcmp(arguments->path, "-") == 0;
    if ((is_stdin ? fstat(fileno(stdin), &script) : stat(arguments->path, &script)) != 0 ||
        stat(arguments->target.path, &job) != 0 || script.st_dev != job.st_dev ||
        script.st_ino != job.st_ino) {
        return true;
    }
    return report_line("error: -o %s would overwrite the script itself", arguments->target.path);
}

static bool print_answer(const StcSession *session, const char *text) {
    return text ? print(text) : reported(session, false);
}

static bool perform(StcSession *session, const Arguments *arguments) {
    switch (arguments->command) {
    case COMMAND_SHELL: return shell_run(arguments);
    case COMMAND_RUN:
        return compile_script(session, arguments) &&
               reported(session, stc_run_until_signal(session, arguments->backend));
    case COMMAND_CHECK: return check_run(session, arguments) && flush_output();
    case COMMAND_COMPILE:
        return spares_script(arguments) && compile_script(session, arguments) &&
               reported(session, stc_link(session, &arguments->target));
    case COMMAND_EXPLAIN:
        return compile_script(session, arguments) &&
               print_answer(session, stc_explain(session, arguments->emit));
    case COMMAND_BENCH: return compile_script(session, arguments) && bench_run(session, arguments);
    case COMMAND_CHECKPOINT:
        return ((!arguments->path && !arguments->sql) || compile_script(session, arguments)) &&
               print_answer(session, stc_inspect_checkpoint(session, arguments->folder));
    case COMMAND_TEST: return test_run(session, arguments);
    case COMMAND_HELP: help_print(stdout, arguments->topic); return flush_output();
    case COMMAND_VERSION: return print("stc " STC_VERSION "\n");
    }
    UNREACHABLE();
}

int main(int argc, char **argv) {
    rt_process_prepare();
    StcSession *session = stc_open();
    if (!session) {
        fputs("error: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    stc_set_notice_handler(session, print_notice, NULL);
    stc_set_job_flag(session, "--progress", "auto");
    Arguments arguments;
    int status = EXIT_USAGE;
    if (arguments_parse(&arguments, session, argc, argv)) {
        status = perform(session, &arguments) ? EXIT_SUCCESS : EXIT_FAILURE;
    } else {
        const CommandInfo *topic = arguments.topic;
        report_line("%s\nTry 'stc %s%s--help'.", arguments.error, topic ? topic->name : "",
                    topic ? " " : "");
    }
    arguments_destroy(&arguments);
    stc_close(session);
    return status;
}
