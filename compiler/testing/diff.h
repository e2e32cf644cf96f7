// Lines expected rows up with those that came, and shows where they differ.
#pragma once
#include "compiler/testing/rows.h"

// Either row may be NULL.
typedef struct Pair {
    const TestRow *expected;
    const TestRow *actual;
    bool is_equal;
} Pair;

typedef struct Diff {
    const Port *port;
    const Listing *listing;
    bool shows_kinds;
    LIST(Pair) pairs; // In the order of the expected rows, and for a changelog of both.
    int difference_count;
} Diff;

// The actual rows have the listing's columns.
Diff diff_make(Tester *t, const Port *port, const Listing *listing, TestRows actual,
               bool is_changelog);

// "1 row is missing, and 2 differ", and then the rows.
void diff_show(Tester *t, const Diff *diff, StdText *report);

// The titles and the values of a row, as they stand between bars.
NameList diff_titles(Tester *t, const Diff *diff);
NameList diff_cells(Tester *t, const Diff *diff, const TestRow *row);

// Widens the columns to hold the cells, and draws them between bars.
void bars_widen(NameList cells, int *widths);
const char *bars_draw(Tester *t, NameList cells, const int *widths);
