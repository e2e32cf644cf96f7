// Gives each value of a type one spelling, so that a test compares values by comparing text. That
// spelling is JSON as the json format writes it, with plain decimals and with sorted maps.
#pragma once
#include "compiler/base/type.h"
#include "compiler/testing/sheet.h"
#include "stdlib/time/zone.h"

#define SPELT_NULL "null"

typedef struct Speller {
    Tester *t;
    StdZone *zone; // Of a TIMESTAMP_LTZ that is written without an offset.
    // The value goes into the job, and so is rounded to its type and must respect NOT NULL.
    // Otherwise it keeps digits that the type has no room for, and so equals no result.
    bool is_input;
} Speller;

// Returns NULL after an error, which names the column.
const char *spell_cell(const Speller *speller, const SheetCell *cell, const Field *column);

// The text of a value that is spelt so: a string without its quotes, and any other as it is.
StdBytes spelt_text(Tester *t, const char *spelt);

// The value as it is written between two bars.
const char *spelt_in_bars(Tester *t, const char *spelt);
const char *spelt_string(Tester *t, StdBytes text);
