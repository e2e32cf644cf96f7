// Finds all that is wrong with a script, and what may go wrong when it runs.
#pragma once
#include "compiler/api/stc.h"
#include "compiler/base/compiler.h"

typedef struct Finding {
    StcSeverity severity;
    Diagnostic diagnostic;
} Finding;
typedef LIST(Finding) FindingList;

// In the order of c->text. It needs a fresh compiler, on the stack of limits_run_deep.
FindingList check_script(Compiler *c);
