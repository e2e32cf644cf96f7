#include "compiler/cli/shell/editor.h"

#include "compiler/cli/shell/completion.h"

#include <locale.h>
#include <unistd.h>
#include <wctype.h>

static Editor *editor_of(EditLine *line) {
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *give_prompt(EditLine *line) {
    return editor_of(line)->prompt;
}

// ---- Keys

// Returns false if the line is to be given up.
static bool await_input(Editor *editor) {
    Terminal *terminal = &editor->shell->terminal;
    while (!editor->is_interrupted) {
        int number = editor->keyboard.ahead_count > 0 ? 0 : terminal_wait(terminal, STDIN_FILENO);
        if (number == 0) {
            return true;
        }
        if (number == SIGWINCH) {
            el_resize(editor->line);
            fputs(terminal_moves_cursor() ? "\r\033[K" : "\r", editor->screen);
        }
        if (number == SIGWINCH || number == SIGTSTP) {
            el_set(editor->line, EL_REFRESH);
        }
        editor->is_interrupted = number == SIGINT || terminal->ending_signal;
    }
    return false;
}

// A line that is given up ends as with Enter, which takes the cursor below it.
static int read_key(EditLine *line, wchar_t *key) {
    mbstate_t state = {0};
    *key = L'\n';
    Editor *editor = editor_of(line);
    while (await_input(editor)) {
        char byte = 0;
        switch (keyboard_take(&editor->keyboard, &byte)) {
        case KEYBOARD_BYTE: break;
        case KEYBOARD_MARK: continue;
        case KEYBOARD_END: return 0;
        }
        size_t size = mbrtowc(key, &byte, 1, &state);
        if (size == 0) { // What a Ctrl-D turns into that was typed while a query ran.
            *key = CTRL('D');
        }
        if (size <= 1) {
            break;
        }
        if (size == (size_t)-1) {
            *key = L'\uFFFD';
            break;
        }
    }
    return 1;
}

static unsigned char insert_tab(EditLine *line) {
    el_insertstr(line, "\t");
    return CC_REFRESH;
}

// Keys behind a Tab are a fast typist's, or those of a paste that has no marks. There a tab parts
// a word from the next, and no statement starts with half a word.
static bool could_ask_in_haste(const Editor *editor, const LineInfoW *info, int next_key) {
    const wchar_t *word = info->cursor;
    while (word > info->buffer && (iswalnum((wint_t)word[-1]) || word[-1] == L'_')) {
        word--;
    }
    bool starts_statement = word == info->buffer && !*editor->earlier;
    return word < info->cursor && (starts_statement || next_key == ' ' || next_key == ';');
}

// A tab is only a tab in a paste, and where it indents a further line.
static unsigned char press_tab(EditLine *line, int key) {
    (void)key;
    Editor *editor = editor_of(line);
    const LineInfoW *info = el_wline(line);
    const wchar_t *at = info->cursor;
    while (at > info->buffer && (at[-1] == L' ' || at[-1] == L'\t')) {
        at--;
    }
    if (editor->keyboard.is_pasting || (at == info->buffer && *editor->earlier)) {
        return insert_tab(line);
    }
    StcEnvironment *env = editor->shell->env;
    int next_key = keyboard_peek(&editor->keyboard);
    if (next_key < 0) {
        return completion_apply(line, editor->screen, env, editor->earlier);
    }
    return could_ask_in_haste(editor, info, next_key) &&
                   completion_apply_sole(line, env, editor->earlier)
               ? CC_REFRESH
               : insert_tab(line);
}

static void bind_keys(EditLine *line) {
    static const char *const bindings[][2] = {
        {"^I", "stc-complete"},
        {"^R", "em-inc-search-prev"},
        {"^W", "ed-delete-prev-word"},
        {"^U", "vi-kill-line-prev"},
        {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1~", "ed-move-to-beg"},
        {"\\e[4~", "ed-move-to-end"},
        {"\\e[1;5C", "em-next-word"},
        {"\\e[1;5D", "ed-prev-word"},
    };
    el_set(line, EL_EDITOR, "emacs");
    el_wset(line, EL_ADDFN, L"stc-complete", L"Complete SQL", press_tab); // el_set leaks them.
    for (int i = 0; i < STD_COUNT(bindings); i++) {
        el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
    }
    el_source(line, NULL); // The user's ~/.editrc.
}

// ---- Lines

bool editor_open(Editor *editor, Shell *shell) {
    if (!setlocale(LC_CTYPE, "C.UTF-8")) { // SQL is UTF-8 in any locale.
        setlocale(LC_CTYPE, "");
    }
    *editor = (Editor){shell, .screen = isatty(STDOUT_FILENO) ? stdout : stderr};
    editor->line = el_init("stc", stdin, editor->screen, stderr);
    if (!history_open(&editor->history) || !editor->line) {
        return false;
    }
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, give_prompt);
    el_set(editor->line, EL_HIST, history, editor->history.entries);
    el_wset(editor->line, EL_GETCFN, read_key);
    bind_keys(editor->line);
    return true;
}

void editor_close(Editor *editor) {
    if (editor->line) {
        el_end(editor->line);
    }
    history_close(&editor->history);
}

const char *editor_read(Editor *editor, const char *prompt, const char *earlier) {
    editor->prompt = prompt;
    editor->earlier = earlier;
    editor->is_interrupted = false;
    el_resize(editor->line);               // A query may have taken the signal.
    el_set(editor->line, EL_PREP_TERM, 1); // Or what is typed as the prompt shows would be echoed.
    int count = 0;
    Keyboard *keyboard = &editor->keyboard;
    keyboard->is_pasting &= keyboard_has_backlog(keyboard); // Ctrl-C discards the end of a paste.
    terminal_set_editing(&editor->shell->terminal, true);
    const char *text = el_gets(editor->line, &count);
    keyboard_finish_line(keyboard);
    if (!text) {
        fputc('\n', editor->screen);
    }
    fflush(editor->screen);
    terminal_set_editing(&editor->shell->terminal, false);
    return text;
}
