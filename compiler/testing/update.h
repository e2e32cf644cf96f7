// Rewrites expected rows to be those that came. All else in a file stays byte for byte as it was.
#pragma once
#include "compiler/testing/diff.h"

typedef struct Edit {
    const Document *document;
    Span span;
    const char *text;
} Edit;
typedef LIST(Edit) EditList;

// Whether each value, once written, would read back. The year 10000 does not, nor a NUL in CSV.
bool update_can_write(Tester *t, const Diff *diff, const TestRow *row);

// Appends the edits for one step, which no other step's overlap.
void update_add(Tester *t, EditList *edits, const Action *action, const Diff *diff);

// Replaces each file in one step, unless it has changed since it was read.
bool update_apply(Tester *t, EditList edits);
