// Runs a case, and holds what the job did against what the case expects.
#pragma once
#include "compiler/testing/update.h"

typedef struct Verdict {
    StcTestOutcome outcome;
    const char *report; // Of a case that passed, at most a note.
} Verdict;

// Unless `edits` is NULL, rows that differ are no failure, and it gains the edits that mend them.
Verdict verdict_on(Tester *t, const TestFile *file, const Subject *subject, const TestCase *test,
                   EditList *edits);
