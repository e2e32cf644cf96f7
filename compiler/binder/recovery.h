// Binds a script that has an error, and goes on after each statement that fails.
#pragma once
#include "compiler/plan/script.h"

// As bind_script, but appends every error to `errors`, and returns the steps of what is sound. An
// error that only follows from an earlier one is left out. It needs the stack of limits_run_deep.
StepList bind_past_errors(Compiler *c, DiagnosticList *errors);
