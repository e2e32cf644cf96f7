#include "compiler/cli/shell/shell.h"

#include "compiler/cli/shell/prompt.h"
#include "compiler/cli/shell/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool configure(Shell *shell, const Arguments *arguments) {
    StcEnvironment *env = shell->env;
    bool is_done = stc_environment_set_backend(env, arguments->backend) &&
                   stc_environment_set_job_flag(env, "--progress", "auto");
    for (int i = 0; is_done && i < arguments->job_flag_count; i++) {
        JobFlag flag = arguments->job_flags[i];
        is_done = stc_environment_set_job_flag(env, flag.name, flag.value);
    }
    if (arguments->forbids_c) {
        stc_environment_forbid_c(env);
    }
    if (!shell->terminal.is_interactive) { // It holds the script, and so no rows.
        stc_environment_set_descriptors(env, -1, STDOUT_FILENO, STDERR_FILENO);
    }
    return is_done || report_line("%s", stc_environment_error(env));
}

// A mistake in it does not lock the user out of the shell.
static void run_usual_init_file(Shell *shell) {
    char *path = shell_user_path("XDG_CONFIG_HOME", ".config", "init.sql");
    if (path && access(path, F_OK) == 0) {
        source_file(shell, path);
    }
    free(path);
}

static bool converse(Shell *shell, const char *init_path) {
    if (!init_path) {
        run_usual_init_file(shell);
    }
    shell->is_quiet = false;
    if (shell_goes_on(shell)) {
        fputs("stc " STC_VERSION ". End a statement with ';'. HELP tells more; Ctrl-D leaves.\n",
              stderr);
    }
    return prompt_run(shell);
}

static bool run(Shell *shell, const Arguments *arguments) {
    if (!terminal_open(&shell->terminal)) {
        return report_line("error: cannot watch for signals: %s", strerror(errno));
    }
    setvbuf(stdout, NULL, _IOFBF, 0); // A table is not to reach the terminal line by line.
    const char *init_path = arguments->init_path;
    bool is_done = configure(shell, arguments) && (!init_path || source_file(shell, init_path)) &&
                   (shell->terminal.is_interactive ? converse(shell, init_path)
                                                   : source_stream(shell, stdin, "<stdin>"));
    terminal_close(&shell->terminal);
    return is_done;
}

bool shell_run(const Arguments *arguments) {
    Shell shell = {stc_environment_create(STC_STREAMING), .shows_time = true, .is_quiet = true};
    bool is_done = shell.env ? run(&shell, arguments) : report_line("error: out of memory");
    stc_environment_destroy(shell.env);
    return is_done;
}
