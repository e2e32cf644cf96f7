// stc check: prints the diagnostics of scripts, for people or as JSON.
#pragma once
#include "compiler/cli/arguments.h"

// Returns whether no script has an error. The caller flushes standard output.
bool check_run(StcSession *session, const Arguments *arguments);
