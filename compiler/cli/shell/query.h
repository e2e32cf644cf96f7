// Runs SQL for the shell. A job gets a process of its own, so the shell and its catalog outlive one
// that crashes, or that is stuck and has to be killed.
#pragma once
#include "compiler/cli/shell/context.h"

// Returns false, having said why, if the statements failed or were stopped.
bool query_run(Shell *shell, const char *name, const char *sql, bool changes_catalog);
