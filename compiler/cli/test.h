// stc test: prints the outcome of each case, and then their sum.
#pragma once
#include "compiler/cli/arguments.h"

// Returns whether every case passed or was updated.
bool test_run(StcSession *session, const Arguments *arguments);
