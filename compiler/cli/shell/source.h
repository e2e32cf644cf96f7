// Runs a file in the shell. All the SQL between two of the shell's commands is one script, as for
// `stc run`. The first failure ends the file, and the function says why and returns false.
#pragma once
#include "compiler/cli/shell/context.h"

#include <stdio.h>

bool source_file(Shell *shell, const char *path);
bool source_stream(Shell *shell, FILE *file, const char *name);
