// Reads lines from the terminal, with libedit.
#pragma once
#include "compiler/cli/shell/context.h"
#include "compiler/cli/shell/history.h"
#include "compiler/cli/shell/keyboard.h"

typedef struct Editor {
    Shell *shell;
    EditLine *line;
    FILE *screen;
    Keyboard keyboard;
    ShellHistory history;
    const char *prompt; // These three are of the line being read.
    const char *earlier;
    bool is_interrupted;
} Editor;

// Returns false when out of memory. It is to be closed in any case.
bool editor_open(Editor *editor, Shell *shell);
void editor_close(Editor *editor);

// `earlier` is the statement so far, for completion. Returns NULL at the end of the input, and
// otherwise a line with its line break, which lasts until the next call. After Ctrl-C, that is what
// was typed, and `is_interrupted` is set.
const char *editor_read(Editor *editor, const char *prompt, const char *earlier);
