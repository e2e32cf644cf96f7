// Finds the test files that a path stands for.
#pragma once
#include "compiler/testing/tester.h"

// Appends those that `files` lacks: the file itself, all below a folder, or those beside a job that
// are tests of it. It is an error to find none.
bool find_test_files(Tester *t, const char *path, NameList *files);
