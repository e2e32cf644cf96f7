#include "compiler/cli/shell/commands.h"

#include "compiler/cli/shell/source.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef enum { CLEAR, EXIT, HELP, QUIT, SOURCE, TIMING, NO_COMMAND } ShellCommand;

static const char *const NAMES[] = {"CLEAR", "EXIT", "HELP", "QUIT", "SOURCE", "TIMING", NULL};

static const char HELP_TEXT[] =
    "A statement ends with a semicolon, and may take several lines.\n"
    "\n"
    "  SELECT * FROM 'orders.csv';   queries a file of CSV or JSON lines\n"
    "  CREATE TABLE ... WITH (...);  declares a source or a sink\n"
    "  SHOW TABLES;  DESCRIBE t;     tell what is declared\n"
    "  EXPLAIN SELECT ...;           shows a query's plan\n"
    "  SET 'sql-client.execution.result-mode' = 'changelog';\n"
    "                                shows each change; 'table' is the live table\n"
    "\n"
    "  SOURCE 'file.sql'             runs a file\n"
    "  TIMING ON | OFF               shows how long statements take\n"
    "  CLEAR                         clears the screen\n"
    "  HELP                          shows this\n"
    "  QUIT, EXIT or Ctrl-D          leaves\n"
    "\n"
    "Tab completes, Up and Ctrl-R recall, and Ctrl-C stops a query or drops the line.\n";

const char *const *command_names(void) {
    return NAMES;
}

static ShellCommand command_at(const char *text) {
    size_t length = strcspn(text, " \t\r\n;'");
    ShellCommand command = 0;
    while (NAMES[command] &&
           (strlen(NAMES[command]) != length || strncasecmp(text, NAMES[command], length) != 0)) {
        command++;
    }
    return command;
}

size_t command_length(const char *text) {
    if (command_at(text) == NO_COMMAND) {
        return 0;
    }
    size_t length = 0;
    for (bool is_quoted = false; text[length] && text[length] != '\n'; length++) {
        is_quoted ^= text[length] == '\'';
        if (text[length] == ';' && !is_quoted) {
            return length + 1;
        }
    }
    return length;
}

// What follows the name, without quotes or a comment. The caller frees it.
static char *read_argument(const char *text) {
    const char *end = text + command_length(text);
    text += strlen(NAMES[command_at(text)]);
    text += strspn(text, " \t");
    char *argument = calloc((size_t)(end - text) + 1, 1);
    size_t length = 0;
    size_t kept = 0; // Leaves out the spaces at the end.
    for (bool is_quoted = false; argument && text < end; text++) {
        bool is_comment = isspace((unsigned char)text[-1]) && strncmp(text, "--", 2) == 0;
        if (!is_quoted && (*text == ';' || is_comment)) {
            break;
        }
        if (*text == '\'' && !(is_quoted && text[1] == '\'')) {
            is_quoted = !is_quoted;
            continue;
        }
        text += *text == '\'';
        argument[length++] = *text;
        kept = is_quoted || !isspace((unsigned char)*text) ? length : kept;
    }
    if (argument) {
        argument[kept] = '\0';
    }
    return argument;
}

static bool set_timing(Shell *shell, const char *argument) {
    if (strcasecmp(argument, "ON") != 0 && strcasecmp(argument, "OFF") != 0) {
        return report_line("error: TIMING takes ON or OFF");
    }
    shell->shows_time = strcasecmp(argument, "ON") == 0;
    return true;
}

static bool source(Shell *shell, const char *path) {
    if (!*path) {
        return report_line("error: SOURCE needs a file, as in SOURCE 'job.sql'");
    }
    const char *home = getenv("HOME");
    char *expanded = NULL;
    if (!home || strncmp(path, "~/", 2) != 0 || asprintf(&expanded, "%s%s", home, path + 1) < 0) {
        return source_file(shell, path);
    }
    bool is_done = source_file(shell, expanded);
    free(expanded);
    return is_done;
}

static bool print(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
    return true;
}

static bool perform(Shell *shell, ShellCommand command, const char *argument) {
    if (*argument && (command == CLEAR || command == EXIT || command == QUIT)) {
        return report_line("error: %s takes nothing after it", NAMES[command]);
    }
    switch (command) {
    case CLEAR: return !isatty(STDOUT_FILENO) || !terminal_moves_cursor() || print("\033[H\033[2J");
    case EXIT:
    case QUIT: shell->is_leaving = true; return true;
    case HELP: return print(HELP_TEXT);
    case SOURCE: return source(shell, argument);
    case TIMING: return set_timing(shell, argument);
    case NO_COMMAND: break;
    }
    return false;
}

bool command_run(Shell *shell, const char *text) {
    char *argument = read_argument(text);
    bool is_done =
        argument ? perform(shell, command_at(text), argument) : report_line("error: out of memory");
    free(argument);
    return is_done;
}
