// Walks over the records of a sample in CSV, with the runtime's own splitter.
#pragma once
#include "compiler/infer/sample.h"
#include "runtime/formats/csv/record.h"

typedef LIST(StdBytes) CsvValues;

typedef struct CsvRecord {
    const char *start;
    const char *end;
    CsvValues values; // One that stands for NULL is empty.
} CsvRecord;
typedef LIST(CsvRecord) CsvRecordList;

typedef struct CsvRecords {
    StdArena *arena;
    const RtCsvDialect *dialect;
    RtCsvCursor cursor;
    RtCsvFields fields;
    CsvRecord record; // The last, which the next replaces.
    int malformed_count;
} CsvRecords;

// Starts after the lines that the dialect skips, and goes over `most_bytes` at most.
CsvRecords csv_records_open(StdArena *arena, const RtCsvDialect *dialect, const SampleFile *file,
                            int32_t most_bytes);

// Passes over comments, blank lines and malformed records. Returns false at the end.
bool csv_records_next(CsvRecords *records);

bool csv_is_blank(StdBytes value);

// One delimiter may trail the last field.
bool csv_record_has_width(const CsvRecord *record, int width);
