// Guesses why input could not be read. Each function returns the end of a message, or "".
#pragma once
#include "runtime/formats/reader.h"

// For a number or a date that is spelt in some other way: how to convert the column in SQL.
const char *rt_advise_conversion(StdArena *arena, const char *column, RtSpelling spelling,
                                 StdBytes text);

// For what a table that was inferred has no place for.
#define RT_ADVICE_ON_INFERENCE                                                                     \
    "; if the columns were inferred, SET 'stc.infer.sample-size' to more than its 1 MB, or edit "  \
    "what SHOW CREATE TABLE gives"

// Names a common delimiter, other than the one in use, that the text holds.
const char *rt_advise_delimiter(StdArena *arena, char delimiter, StdBytes text);

// For a word that often stands for a missing value.
const char *rt_advise_null_literal(StdArena *arena, StdBytes text);
