// Gathers typed lines into statements, and runs each when it is complete.
#pragma once
#include "compiler/cli/shell/context.h"

// Returns when the user leaves, or with false when out of memory.
bool prompt_run(Shell *shell);
