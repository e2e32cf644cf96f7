#include "compiler/cli/shell/prompt.h"

#include "compiler/cli/shell/commands.h"
#include "compiler/cli/shell/editor.h"
#include "compiler/cli/shell/query.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Prompt {
    Shell *shell;
    Editor editor;
    char *pending; // What was typed and has not run.
    char unclosed;
} Prompt;

static const char *prompt_text(const Prompt *prompt) {
    switch (prompt->unclosed) {
    case '\'': return "  '> ";
    case '`': return "  `> ";
    case '$': return " $$> ";
    case '*': return " /*> ";
    default: return *prompt->pending ? "  -> " : "stc> ";
    }
}

static bool add_line(Prompt *prompt, const char *line) {
    char *longer = NULL;
    if (asprintf(&longer, "%s%s", prompt->pending, line) < 0) {
        return false;
    }
    free(prompt->pending);
    prompt->pending = longer;
    return true;
}

// Takes the text up to `end` from what is pending, and remembers it from `start` on. The caller
// frees that part.
static char *take(Prompt *prompt, size_t start, size_t end) {
    char *pending = prompt->pending;
    size_t length = end - start;
    while (length > 0 && isspace((unsigned char)pending[start + length - 1])) {
        length--;
    }
    char *text = strndup(pending + start, length);
    memmove(pending, pending + end, strlen(pending + end) + 1);
    prompt->unclosed = 0;
    if (text && *text) {
        history_remember(&prompt->editor.history, prompt->shell->env, text);
    }
    return text;
}

static void drop_pending(Prompt *prompt) {
    free(take(prompt, strspn(prompt->pending, " \t\n"), strlen(prompt->pending)));
}

static bool note_first(void *first, const StcStatementPlace *place) {
    *(StcStatementPlace *)first = *place;
    return false;
}

// As \q or .tables, for which the prompt should not wait for a semicolon.
static bool is_foreign_command(const char *text) {
    return *text == '\\' || *text == '.';
}

// Returns whether the next statement of the line should run too.
static bool run_first(Prompt *prompt) {
    Shell *shell = prompt->shell;
    StcStatementPlace place = {0};
    if (!stc_split_sql(shell->env, prompt->pending, note_first, &place)) {
        report_line("%s", stc_environment_error(shell->env));
    }
    if (is_foreign_command(prompt->pending + place.start)) {
        drop_pending(prompt);
        return report_line("error: commands are plain words, such as QUIT; HELP lists them");
    }
    size_t command_size = command_length(prompt->pending + place.start);
    prompt->unclosed = place.unclosed;
    if (place.end == 0) { // Nothing but comments.
        *prompt->pending = '\0';
    }
    if (!place.is_complete && command_size == 0) {
        return false;
    }
    char *text = take(prompt, place.start, command_size ? place.start + command_size : place.end);
    bool is_done =
        text && (command_size ? command_run(shell, text)
                              : query_run(shell, "<stdin>", text, place.changes_catalog));
    free(text);
    if (!is_done) {
        drop_pending(prompt);
    }
    return is_done;
}

static bool read_lines(Prompt *prompt) {
    Editor *editor = &prompt->editor;
    while (shell_goes_on(prompt->shell)) {
        bool continues = *prompt->pending;
        const char *line = editor_read(editor, prompt_text(prompt), prompt->pending);
        if (!line) {
            return !continues || !report_line("The last statement had no end, and did not run.");
        }
        if (editor->is_interrupted && !continues) {
            continue;
        }
        if (!add_line(prompt, line)) {
            return false;
        }
        if (editor->is_interrupted) {
            drop_pending(prompt);
        } else if (!continues || strchr(line, ';') || !keyboard_has_backlog(&editor->keyboard)) {
            while (run_first(prompt) && shell_goes_on(prompt->shell)) {
            }
        }
    }
    return true;
}

bool prompt_run(Shell *shell) {
    Prompt prompt = {shell, .pending = strdup("")};
    bool is_done = editor_open(&prompt.editor, shell) && prompt.pending && read_lines(&prompt);
    editor_close(&prompt.editor);
    free(prompt.pending);
    return is_done || report_line("error: out of memory");
}
