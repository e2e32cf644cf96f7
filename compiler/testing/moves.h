// Checks the steps of a case against the job, and reads their rows and times.
#pragma once
#include "compiler/testing/rehearsal.h"

// Fills in what rehearsal_run needs. It refuses a case that leaves out a source or a sink, or that
// has a step which nothing checks. With `updates`, a file of expected rows need not exist.
bool moves_prepare(Tester *t, const Subject *subject, const TestCase *test, bool updates,
                   Rehearsal *rehearsal);
