// Rows as a user wrote them, before they have types: a table drawn with bars, JSON lines, or CSV.
#pragma once
#include "compiler/testing/tester.h"

typedef enum {
    CELL_NULL,
    CELL_TEXT,
    CELL_JSON, // Its text starts a value of stdlib/json/document.h.
} CellKind;

typedef struct SheetCell {
    CellKind kind;
    StdBytes text; // Without quotes or escapes.
    Place place;
} SheetCell;
typedef LIST(SheetCell) SheetCells;

typedef struct SheetRow {
    Line line;
    SheetCells cells;    // One for each title. A row of JSON may lack the last ones.
    const char *comment; // That ends the line, or NULL.
} SheetRow;

typedef enum { SHEET_BARS, SHEET_JSON, SHEET_CSV } SheetForm;

typedef struct Sheet {
    SheetForm form;
    SheetRow header; // Its cells are the titles. JSON has no such line, and CSV may have none.
    LIST(SheetRow) rows;
    LineList rules; // Such as |---|---|.
    char delimiter; // Of CSV.
} Sheet;

bool line_is_comment(Line line); // Or blank.
bool line_is_of_sheet(Line line);

// Adds a line for which line_is_of_sheet holds.
bool sheet_add_line(Tester *t, Sheet *sheet, Line line);

// Reads JSON lines or CSV. CSV without a header has these columns, in order.
bool sheet_read(Tester *t, Sheet *sheet, const Document *document, NameList columns);
bool sheet_read_csv(Tester *t, Sheet *sheet, const Document *document, NameList columns);

// The position of the name that equals the title, or else that differs only in letter case; or -1.
int sheet_find_title(NameList names, const char *title);

// Reads 'text' or "JSON text" from `at`, and returns where it ends, or NULL.
const char *sheet_unquote(Tester *t, const char *at, const char *end, StdBytes *text);

// Whether the text, written without quotes between two bars, reads back as itself.
bool sheet_needs_no_quotes(StdBytes text);

// Whether a field of CSV that has no quotes is NULL.
bool sheet_csv_spells_null(StdBytes text);
