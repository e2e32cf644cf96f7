// The shell: a prompt on a terminal, and otherwise a reader of standard input as a script.
#pragma once
#include "compiler/cli/arguments.h"

// Returns false, having said why, if it could not start or its script failed.
bool shell_run(const Arguments *arguments);
