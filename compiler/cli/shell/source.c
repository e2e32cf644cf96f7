#include "compiler/cli/shell/source.h"

#include "compiler/cli/shell/commands.h"
#include "compiler/cli/shell/query.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_FILE = 16 };

// The SQL before the next command.
typedef struct Stretch {
    const char *start;
    const char *command; // NULL if there is none.
    bool has_statements;
    bool changes_catalog;
} Stretch;

static bool extend_stretch(void *user_data, const StcStatementPlace *place) {
    Stretch *stretch = user_data;
    if (command_length(stretch->start + place->start) > 0) {
        stretch->command = stretch->start + place->start;
        return false;
    }
    stretch->has_statements = true;
    stretch->changes_catalog |= place->changes_catalog;
    return true;
}

// Turns what has been run into blanks, so that the rest keeps its lines and columns in messages.
static void blank(char *text, const char *end) {
    for (; text < end; text++) {
        *text = *text == '\n' || *text == '\r' ? *text : ' ';
    }
}

static bool run_text(Shell *shell, const char *name, char *text) {
    while (shell_goes_on(shell)) {
        Stretch stretch = {text};
        if (!stc_split_sql(shell->env, text, extend_stretch, &stretch)) {
            return report_line("%s", stc_environment_error(shell->env));
        }
        if (!stretch.command) {
            return query_run(shell, name, text, stretch.changes_catalog || !stretch.has_statements);
        }
        char *command = text + (stretch.command - text);
        char first = *command;
        *command = '\0';
        bool is_done =
            !stretch.has_statements || query_run(shell, name, text, stretch.changes_catalog);
        *command = first;
        if (!is_done || !command_run(shell, command)) {
            return false;
        }
        blank(text, command + command_length(command));
    }
    return true;
}

static bool check_text(const char *name, const char *text, size_t length) {
    if (length > STC_SCRIPT_LIMIT_BYTES) {
        return report_line("error: %s is longer than a script's limit of %d MB", name,
                           STC_SCRIPT_LIMIT_BYTES >> 20);
    }
    return strlen(text) == length ||
           report_line("error: %s is not UTF-8 text; save it as UTF-8", name);
}

// Pages of the buffer that the file does not reach are never touched, and cost nothing.
bool source_stream(Shell *shell, FILE *file, const char *name) {
    size_t capacity = (size_t)STC_SCRIPT_LIMIT_BYTES + 1;
    char *text = calloc(capacity + 1, 1);
    terminal_hold_signals(&shell->terminal, false);
    size_t length = text ? fread(text, 1, capacity, file) : 0;
    terminal_hold_signals(&shell->terminal, true);
    bool is_done = !text || ferror(file)
                       ? report_line("error: cannot read %s: %s", name, strerror(errno))
                       : check_text(name, text, length) && run_text(shell, name, text);
    free(text);
    return is_done;
}

bool source_file(Shell *shell, const char *path) {
    if (shell->file_depth == DEEPEST_FILE) {
        return report_line("error: SOURCE is nested more than %d files deep, at %s", DEEPEST_FILE,
                           path);
    }
    terminal_hold_signals(&shell->terminal, false);
    FILE *file = fopen(path, "rbe");
    terminal_hold_signals(&shell->terminal, true);
    if (!file) {
        return report_line("error: cannot open %s: %s", path, strerror(errno));
    }
    shell->file_depth++;
    bool is_done = source_stream(shell, file, path);
    shell->file_depth--;
    fclose(file);
    return is_done;
}
