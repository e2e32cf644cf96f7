// The shell's own commands. One stands where a statement could, and ends at a semicolon or with its
// line.
#pragma once
#include "compiler/cli/shell/context.h"

// Their names, then NULL.
const char *const *command_names(void);

// The length of the command that starts the text, or 0 if none does.
size_t command_length(const char *text);

// Runs the command that starts the text. Returns false, having said why, if it failed.
bool command_run(Shell *shell, const char *text);
