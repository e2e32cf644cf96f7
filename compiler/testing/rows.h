// Rows with types: those of a step, read against the columns of its table, and those of a sink.
#pragma once
#include "compiler/testing/subject.h"

typedef struct TestRow {
    RtRowKind kind;
    NameList values;        // As compiler/testing/spell.h spells them.
    const SheetRow *origin; // NULL for one that the job wrote.
    int moment;             // Of such a row: how many steps of its case had begun.
} TestRow;
typedef LIST(TestRow) TestRows;

// The rows of a step.
typedef struct Listing {
    const Document *document; // NULL if they are below the step.
    Sheet sheet;
    IntList columns; // Those that it names, as positions in the port.
    bool has_kinds;
    TestRows rows; // Given rows have a value for each column of the port, and others for `columns`.
} Listing;

bool listing_read_given(Tester *t, const Action *action, const Port *port, Listing *listing);

// One that `is_replaceable` may be of a file that does not exist yet.
bool listing_read_expected(Tester *t, const Action *action, const Port *port, bool is_replaceable,
                           Listing *listing);

const char *row_kind_name(RtRowKind kind);
const char *row_kind_title(const Port *port); // "op", unless a column has that name.

// A text that is equal for rows with equal values in these columns, or in all if there are none.
const char *row_identity(Tester *t, const TestRow *row, IntList columns);

// The table that the changes leave, in the order in which its rows came. A retraction of a row that
// is not there stays, with its kind, unless the table has a key.
TestRows rows_fold(Tester *t, const Port *port, TestRows changes);

TestRows rows_project(Tester *t, TestRows rows, IntList columns);
