// Weighs whether the first record of a CSV file names the columns, or is a row like the others.
#pragma once
#include "compiler/infer/csv_records.h"

// Each counts columns.
typedef struct HeaderVotes {
    int for_header;
    int for_row;
} HeaderVotes;

// The first record has at least `width` values. Those of another width have no say.
HeaderVotes csv_vote_on_header(CsvRecordList records, int width);
