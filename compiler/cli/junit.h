// Writes the results of tests as JUnit XML, with a suite for each test file.
#pragma once
#include "compiler/api/stc.h"

#include <stdio.h>

// Cases, or whole suites, that wait for the element around them, which starts with their counts.
typedef struct JunitGroup {
    FILE *stream;
    char *text;
    size_t size;
    int case_count;
    int failure_count;
    int error_count;
    double seconds;
} JunitGroup;

typedef struct Junit {
    const char *path;
    char *file; // Of the suite at hand, or NULL.
    JunitGroup cases;
    JunitGroup suites;
} Junit;

// The two that can fail say why on standard error. An open Junit must not move, and must be
// finished, which writes the file.
bool junit_open(Junit *junit, const char *path);
void junit_add(Junit *junit, const StcTestResult *result);
bool junit_finish(Junit *junit);
