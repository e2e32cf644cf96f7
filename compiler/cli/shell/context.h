// What the parts of the shell share.
#pragma once
#include "compiler/api/stc.h"
#include "compiler/cli/report.h"
#include "compiler/cli/shell/terminal.h"

typedef struct Shell {
    StcEnvironment *env;
    Terminal terminal;
    bool shows_time;
    bool is_quiet;   // It does not confirm statements.
    bool is_leaving; // QUIT was given.
    int file_depth;
} Shell;

static inline bool shell_goes_on(const Shell *shell) {
    return !shell->is_leaving && !shell->terminal.ending_signal;
}

// A path from an XDG variable, or else from the folder under $HOME that stands in for it. The
// caller frees it. NULL if there is no home.
char *shell_user_path(const char *variable, const char *fallback, const char *name);
