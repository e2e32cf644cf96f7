// Reads a sheet from CSV. The table's columns are known, so they tell the separator and the header.
#include "compiler/testing/sheet.h"

#include "compiler/base/spelling.h"
#include "runtime/formats/csv/marks.h"
#include "runtime/formats/csv/record.h"

#include <sys/param.h>

// The header is among so many records at the start, after any title lines.
enum { HEAD_RECORD_COUNT = 8, HEAD_BYTES = 64 << 10 };

typedef struct Records {
    RtCsvDialect *dialect;
    RtCsvCursor cursor;
    const Document *document;
    RtCsvFields fields;
} Records;

static Records open_records(Tester *t, const Document *document, char delimiter, int32_t end) {
    Records records = {.dialect = TEST_ARRAY(t, RtCsvDialect, 1), .document = document};
    *records.dialect = (RtCsvDialect){.delimiter = {delimiter},
                                      .delimiter_length = 1,
                                      .quote = '"',
                                      .escape = RT_CSV_NONE,
                                      .null_literal_length = RT_CSV_NONE};
    RtCsvMarks marks = {TEST_ARRAY(t, int32_t, end + RT_CSV_SPARE_MARKS + 1)};
    rt_csv_find_marks_portable(records.dialect, document->text, document->start, end, &marks);
    marks.offsets[marks.count] = end;
    records.cursor = (RtCsvCursor){document->text, document->start, end, true, marks.offsets};
    return records;
}

bool sheet_csv_spells_null(StdBytes text) {
    return text.length == 0 || std_bytes_equal(text.data, text.length, "NULL", 4) ||
           std_bytes_equal(text.data, text.length, "\\N", 2);
}

static SheetCell cell_of(Tester *t, const Records *records, const RtCsvField *field, int line) {
    StdBytes text =
        rt_csv_field_text(&t->context.arena, records->dialect, records->document->text, field);
    bool is_null = !field->is_quoted && sheet_csv_spells_null(text);
    return (SheetCell){is_null ? CELL_NULL : CELL_TEXT, text,
                       (Place){records->document, {field->start, field->end}, line}};
}

static Line line_of_record(Place place, int32_t end) {
    Line line = {place, {place.span.start, end}};
    while (end > place.span.start && strchr("\r\n", place.document->text[end - 1])) {
        end--;
    }
    line.place.span.end = end;
    return line;
}

// Passes over blank records, and leaves the row without cells at the end. False if it is malformed.
static bool next_record(Tester *t, Records *records, SheetRow *row) {
    RtCsvCursor *cursor = &records->cursor;
    while (cursor->offset < cursor->end) {
        Place place = {records->document, {cursor->offset}, cursor->line_count + 1};
        RtCsvOutcome outcome =
            rt_csv_split_record(&t->context.arena, records->dialect, cursor, &records->fields);
        *row = (SheetRow){line_of_record(place, cursor->offset)};
        bool is_blank = true;
        LIST_EACH (field, records->fields) {
            SheetCell cell = cell_of(t, records, field, place.line);
            is_blank &=
                !field->is_quoted && !std_bytes_trim(cell.text.data, cell.text.length).length;
            TEST_PUSH(t, &row->cells, cell);
        }
        if (outcome != RT_CSV_RECORD || !is_blank) {
            return outcome == RT_CSV_RECORD;
        }
    }
    *row = (SheetRow){0};
    return true;
}

// How one separator fits the start of the file.
typedef struct Fit {
    char delimiter;
    int named_count;  // Of the columns that the likeliest header names.
    int title_count;  // Of the records before it.
    int first_length; // In fields, of the first record.
} Fit;

static int count_filled(const SheetRow *row) {
    int count = 0;
    LIST_EACH (cell, row->cells) {
        count += cell->kind != CELL_NULL;
    }
    return count;
}

static int count_named(Tester *t, const SheetRow *row, NameList columns) {
    int count = 0;
    LIST_EACH (cell, row->cells) {
        StdBytes title = std_bytes_trim(cell->text.data, cell->text.length);
        count += sheet_find_title(columns, test_string(t, title)) >= 0;
    }
    return count;
}

// A record before the header must have fewer values than that names columns, or it could be a row.
static Fit try_delimiter(Tester *t, const Document *document, char delimiter, NameList columns) {
    Records records = open_records(t, document, delimiter, MIN(document->length, HEAD_BYTES));
    Fit fit = {delimiter};
    int fullest = 0;
    SheetRow row = {0};
    for (int i = 0; i < HEAD_RECORD_COUNT && next_record(t, &records, &row); i++) {
        int named_count = count_named(t, &row, columns);
        if (named_count > MAX(fit.named_count, fullest)) {
            fit.named_count = named_count;
            fit.title_count = i;
        }
        fit.first_length = i == 0 ? row.cells.count : fit.first_length;
        fullest = MAX(fullest, count_filled(&row));
    }
    return fit;
}

static Fit best_fit(Tester *t, const Document *document, NameList columns) {
    Fit best = {','};
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        Fit fit = try_delimiter(t, document, *delimiter, columns);
        bool fits_bare = fit.first_length == columns.count && best.first_length != columns.count;
        if (fit.named_count > best.named_count || (best.named_count == 0 && fits_bare)) {
            best = fit;
        }
    }
    return best;
}

static bool add_row(Tester *t, Sheet *sheet, SheetRow row) {
    int count = sheet->header.cells.count;
    while (row.cells.count > count && LIST_LAST(row.cells).kind == CELL_NULL) {
        row.cells.count--;
    }
    TEST_PUSH(t, &sheet->rows, row);
    bool has_header = sheet->header.line.place.document != NULL;
    return row.cells.count == count ||
           test_error(t, row.line.place,
                      has_header ? NULL : "no header names any of them; start the file with one",
                      "this row has %d value%s, but the %s %d column%s", row.cells.count,
                      spelling_plural(row.cells.count), has_header ? "header names" : "table has",
                      count, spelling_plural(count));
}

// A spreadsheet may save empty columns after the last.
static void take_header(Sheet *sheet, SheetRow row) {
    while (LIST_LAST(row.cells).kind == CELL_NULL) {
        row.cells.count--;
    }
    LIST_EACH (cell, row.cells) {
        cell->text = std_bytes_trim(cell->text.data, cell->text.length);
    }
    sheet->header = row;
}

bool sheet_read_csv(Tester *t, Sheet *sheet, const Document *document, NameList columns) {
    Fit fit = best_fit(t, document, columns);
    *sheet = (Sheet){SHEET_CSV, .delimiter = fit.delimiter};
    Records records = open_records(t, document, fit.delimiter, document->length);
    for (int i = 0; fit.named_count == 0 && i < columns.count; i++) {
        TEST_PUSH(t, &sheet->header.cells,
                  (SheetCell){CELL_TEXT, std_bytes_of(columns.items[i]), {document}});
    }
    SheetRow row = {0};
    for (int number = 0; next_record(t, &records, &row); number++) {
        if (row.cells.count == 0) {
            return true;
        }
        if (fit.named_count > 0 && number == fit.title_count) {
            take_header(sheet, row);
        } else if (number >= fit.title_count && !add_row(t, sheet, row)) {
            return false;
        }
    }
    return test_error(t, row.line.place, "put all of a value in quotes, and double each one inside",
                      "a quote in this row is not closed, or has text after it");
}
