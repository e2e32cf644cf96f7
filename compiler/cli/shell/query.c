#include "compiler/cli/shell/query.h"

#include "compiler/cli/shell/view.h"
#include "runtime/host.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAME_MS = 200, PATIENCE_FRAMES = 5 };

typedef struct Query {
    Shell *shell;
    const char *name;
    const char *sql;
    StcScript *script; // NULL until it is prepared.
    View view;
    StcJob *job;
    atomic_bool has_ended;
} Query;

static bool report_error(const Query *query) {
    fprintf(stderr, "%s\n", stc_environment_error(query->shell->env));
    return false;
}

static bool prepare(Query *query) {
    if (!query->script) {
        query->script = stc_prepare_sql(query->shell->env, query->name, query->sql);
    }
    return query->script || report_error(query);
}

static void confirm(const Query *query, const char *outcome) {
    if (!query->shell->is_quiet && !query->view.has_reported) {
        view_report(&query->view, outcome);
    }
}

// ---- The job's process. SIGTERM asks it to stop; until the job starts, that simply ends it.

static sigset_t watched_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGWINCH);
    return signals;
}

static void tell_of_delay(Query *query) {
    if (isatty(STDERR_FILENO) && terminal_moves_cursor()) {
        fputs("\r\033[K", stderr); // The job's progress may be there.
    }
    view_notice(&query->view, "The job has not stopped yet. Ctrl-C again ends it at once.");
}

static void *watch_job(void *argument) {
    Query *query = argument;
    sigset_t signals = watched_signals();
    for (int stopping_frames = -1;;) {
        int number = sigtimedwait(&signals, NULL, &(struct timespec){0, FRAME_MS * 1000000L});
        if (query->has_ended) {
            return NULL;
        }
        if (number == SIGTERM) {
            view_note_stop(&query->view);
            stc_job_cancel(query->job);
            stopping_frames = 0;
        } else if (stopping_frames >= 0 && ++stopping_frames == PATIENCE_FRAMES) {
            tell_of_delay(query);
        }
        view_refresh(&query->view);
    }
}

static bool await_job(Query *query) {
    pthread_t watcher;
    int cause = pthread_create(&watcher, NULL, watch_job, query);
    if (cause != 0) {
        stc_job_cancel(query->job);
        stc_job_wait(query->job);
        return report_line("error: cannot start a thread: %s", strerror(cause));
    }
    bool has_succeeded = stc_job_wait(query->job);
    query->has_ended = true;
    pthread_kill(watcher, SIGWINCH);
    pthread_join(watcher, NULL);
    return has_succeeded || report_error(query);
}

// A file may hold inserts beside its queries, which have reported themselves.
static void report_job(const Query *query) {
    int64_t count = stc_job_written_rows(query->job);
    if (count < 0) {
        confirm(query, stc_job_status(query->job) == STC_JOB_CANCELLED ? "Stopped" : "OK");
    } else if (!query->shell->is_quiet) {
        view_report_written(&query->view, count);
    }
}

static int run_job(Query *query) {
    if (!prepare(query)) {
        return EXIT_FAILURE;
    }
    sigset_t signals = watched_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
    StcViewer viewer = view_viewer(&query->view);
    bool is_viewed = query->shell->terminal.is_interactive && isatty(STDOUT_FILENO);
    query->job = stc_script_start(query->script, is_viewed ? &viewer : NULL);
    if (!(query->job ? await_job(query) : report_error(query))) {
        return EXIT_FAILURE;
    }
    report_job(query);
    return EXIT_SUCCESS;
}

// What the terminal sends to both processes is left to the shell, but for Ctrl-Z.
static _Noreturn void become_job(Query *query) {
    sigset_t blocked = query->shell->terminal.earlier_mask;
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGHUP);
    sigaddset(&blocked, SIGQUIT);
    sigdelset(&blocked, SIGTERM);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    exit(run_job(query));
}

// ---- The shell's process

// To infer the columns of a pipe, the compiler waits for its first row.
static bool prepare_in_shell(Query *query) {
    terminal_hold_signals(&query->shell->terminal, false);
    bool is_prepared = prepare(query);
    terminal_hold_signals(&query->shell->terminal, true);
    return is_prepared;
}

static int supervise(Terminal *terminal, pid_t child, bool *was_asked) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        int number = terminal_wait(terminal, -1);
        if (number == SIGINT || (number != 0 && number == terminal->ending_signal)) {
            kill(child, *was_asked ? SIGKILL : SIGTERM);
            *was_asked = true;
        }
    }
    return status;
}

static void report_death(Query *query, int number, bool was_asked) {
    terminal_end_live(&query->shell->terminal);
    if (was_asked) {
        confirm(query, number == SIGKILL ? "Killed" : "Stopped");
    } else {
        report_line("error: the job died of a signal (%s)", strsignal(number));
    }
}

static bool run_apart(Query *query) {
    Terminal *terminal = &query->shell->terminal;
    fflush(NULL);
    terminal_switch_off(ECHOCTL);
    pid_t child = fork();
    if (child == 0) {
        become_job(query);
    }
    int cause = errno;
    bool was_asked = false;
    int status = child > 0 ? supervise(terminal, child, &was_asked) : 0;
    terminal_restore(terminal);
    if (child < 0) {
        return report_line("error: cannot start a process: %s", strerror(cause));
    }
    if (WIFSIGNALED(status)) {
        report_death(query, WTERMSIG(status), was_asked);
    }
    return status == 0 && !was_asked;
}

bool query_run(Shell *shell, const char *name, const char *sql, bool changes_catalog) {
    Query query = {shell, name, sql, .view = view_create(rt_stopwatch_ns(), shell->shows_time)};
    stc_environment_set_notice_handler(shell->env, view_notice, &query.view);
    bool is_done = !changes_catalog || prepare_in_shell(&query);
    if (is_done && changes_catalog && !stc_script_has_job(query.script)) {
        confirm(&query, "OK");
    } else if (is_done) {
        is_done = run_apart(&query);
    }
    stc_environment_set_notice_handler(shell->env, NULL, NULL);
    return is_done;
}
