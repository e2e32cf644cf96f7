// Reads the lines of a sheet that is drawn with bars, or is JSON.
#include "compiler/testing/sheet.h"

#include "compiler/base/spelling.h"
#include "stdlib/json/print.h"

#include <strings.h>

static bool starts_comment(const char *at) {
    return *at == '#' || (at[0] == '-' && at[1] == '-');
}

bool line_is_comment(Line line) {
    StdBytes text = place_bytes(line.place);
    return text.length == 0 || starts_comment(text.data);
}

bool line_is_of_sheet(Line line) {
    const char *text = place_bytes(line.place).data;
    return *text == '|' || *text == '{' || strncmp(text, "+-", 2) == 0;
}

int sheet_find_title(NameList names, const char *title) {
    int found = -1;
    for (int i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], title) == 0) {
            return i;
        }
        found = found < 0 && strcasecmp(names.items[i], title) == 0 ? i : found;
    }
    return found;
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    return at;
}

// Takes what follows the last cell of a line, which may be a comment.
static bool take_comment(Tester *t, SheetRow *row, const char *at, const char *end) {
    at = skip_spaces(at, end);
    if (at < end && starts_comment(at)) {
        row->comment = test_string(t, (StdBytes){at, (int32_t)(end - at)});
    }
    return at == end || row->comment;
}

// ---- Bars

const char *sheet_unquote(Tester *t, const char *at, const char *end, StdBytes *text) {
    if (*at == '"') {
        const char *string = std_json_root(&t->context, at, (int32_t)(end - at));
        *text = string ? std_json_text(&t->context, string) : *text;
        return string ? at + std_json_source(string).length : NULL;
    }
    StdText unquoted = {0};
    for (at++; at < end; at++) {
        if (*at == '\'' && *++at != '\'') {
            *text = std_text_bytes(unquoted);
            return at;
        }
        std_text_append_byte(&t->context, &unquoted, *at);
    }
    return NULL;
}

static bool is_word(StdBytes text, const char *word) {
    return (size_t)text.length == strlen(word) && strncasecmp(text.data, word, strlen(word)) == 0;
}

static bool spells_null(StdBytes text) {
    return text.length == 0 || is_word(text, "NULL") || is_word(text, "<NULL>");
}

static bool is_rule(StdBytes text) {
    return strspn(text.data, "|+-: \t") >= (size_t)text.length &&
           memmem(text.data, (size_t)text.length, "--", 2);
}

bool sheet_needs_no_quotes(StdBytes text) {
    return !spells_null(text) && !is_rule(text) && !strchr("'\"", *text.data) &&
           std_bytes_trim(text.data, text.length).length == text.length &&
           !memchr(text.data, '|', (size_t)text.length);
}

// A bar within the strings of an array or an object does not end the cell.
static const char *end_of_bare_cell(Tester *t, const char *at, const char *end) {
    const char *nested =
        *at == '[' || *at == '{' ? std_json_root(&t->context, at, (int32_t)(end - at)) : NULL;
    at += nested ? std_json_source(nested).length : 0;
    const char *bar = memchr(at, '|', (size_t)(end - at));
    return bar ? bar : end;
}

// Returns where the cell ends, at a bar or at the end of the line.
static const char *take_cell(Tester *t, SheetRow *row, const char *at, const char *end) {
    SheetCell cell = {CELL_TEXT};
    const char *stop = NULL;
    if (*at == '\'' || *at == '"') {
        stop = sheet_unquote(t, at, end, &cell.text);
        stop = stop ? skip_spaces(stop, end) : NULL;
        if (!stop || (stop < end && *stop != '|')) {
            test_error(t, place_part(row->line.place, at, stop ? stop : end),
                       "put all of it in single quotes, and double each one inside",
                       "a value that starts with a quote must end with it");
            return NULL;
        }
        cell.place = place_part(row->line.place, at, stop);
    } else {
        stop = end_of_bare_cell(t, at, end);
        cell.place = place_part(row->line.place, at, stop);
        cell.text = place_bytes(cell.place);
        cell.kind = spells_null(cell.text) ? CELL_NULL : CELL_TEXT;
    }
    TEST_PUSH(t, &row->cells, cell);
    return stop;
}

// What looks like a comment is one only where no further cell is due.
static bool split_cells(Tester *t, SheetRow *row, int wanted_count) {
    StdBytes text = place_bytes(row->line.place);
    const char *end = text.data + text.length;
    for (const char *at = text.data; at && at < end;) {
        at = skip_spaces(at + 1, end);
        bool may_end = wanted_count > 0 ? row->cells.count >= wanted_count
                                        : !memchr(at, '|', (size_t)(end - at));
        if (at == end || (may_end && take_comment(t, row, at, end))) {
            break;
        }
        at = take_cell(t, row, at, end);
    }
    return !t->error;
}

// Dashes may be values, too. They underline the header only once, only in every column, and not
// as two between spaces.
static bool underlines_header(const Sheet *sheet, StdBytes text) {
    const Place *header = &sheet->header.line.place;
    bool is_underlined = header->document && sheet->rules.count > 0 &&
                         LIST_LAST(sheet->rules).place.line > header->line;
    if (!is_rule(text) || sheet->rows.count > 0 || is_underlined) {
        return false;
    }
    const char *end = text.data + text.length;
    for (const char *at = text.data + 1; at < end; at += strcspn(at, "|\r\n") + 1) {
        if (!memchr(at, '-', strcspn(at, "|\r\n"))) {
            return false;
        }
    }
    return !memmem(text.data, (size_t)text.length, " -- ", 4);
}

static bool add_bars(Tester *t, Sheet *sheet, Line line) {
    StdBytes text = place_bytes(line.place);
    int count = sheet->header.cells.count;
    if (*text.data == '+' || underlines_header(sheet, text)) {
        TEST_PUSH(t, &sheet->rules, line);
        return is_rule(text) || test_error(t, line.place, NULL, "a row must start with '|'");
    }
    SheetRow row = {line};
    if (!split_cells(t, &row, count)) {
        return false;
    }
    if (count == 0) {
        sheet->header = row;
        return row.cells.count > 0 || test_error(t, line.place, NULL, "the header names no column");
    }
    TEST_PUSH(t, &sheet->rows, row);
    return row.cells.count == count ||
           test_error(t, line.place,
                      row.cells.count > count ? "put a '|' of a text in quotes" : NULL,
                      "this row has %d value%s, but the header names %d column%s", row.cells.count,
                      spelling_plural(row.cells.count), count, spelling_plural(count));
}

// ---- JSON

static int title_of_key(Tester *t, Sheet *sheet, StdBytes key, Place place) {
    SheetCells *titles = &sheet->header.cells;
    for (int i = 0; i < titles->count; i++) {
        StdBytes title = titles->items[i].text;
        if (std_bytes_equal(title.data, title.length, key.data, key.length)) {
            return i;
        }
    }
    TEST_PUSH(t, titles, (SheetCell){CELL_TEXT, key, place});
    return titles->count - 1;
}

static bool add_json(Tester *t, Sheet *sheet, Line line) {
    StdBytes text = place_bytes(line.place);
    const char *object = std_json_root(&t->context, text.data, text.length);
    SheetRow row = {line};
    if (!object || *object != '{' ||
        !take_comment(t, &row, text.data + std_json_source(object).length,
                      text.data + text.length)) {
        return test_error(t, line.place, "write each row as an object, on a line of its own",
                          "this line is not one JSON object");
    }
    StdJsonMembers members = std_json_members(&t->context, object);
    LIST_EACH (member, members) {
        const char *value = text.data + (member->value.data - object);
        Place place = place_part(line.place, value, value + member->value.length);
        int title = title_of_key(t, sheet, member->key, place);
        while (row.cells.count <= title) {
            TEST_PUSH(t, &row.cells, (SheetCell){CELL_NULL, .place = line.place});
        }
        if (row.cells.items[title].kind == CELL_JSON) {
            return test_error(t, place, NULL, "column '%s' is named twice",
                              test_string(t, member->key));
        }
        row.cells.items[title] = (SheetCell){CELL_JSON, member->value, place};
    }
    TEST_PUSH(t, &sheet->rows, row);
    return true;
}

bool sheet_add_line(Tester *t, Sheet *sheet, Line line) {
    SheetForm form = *place_bytes(line.place).data == '{' ? SHEET_JSON : SHEET_BARS;
    if (form != sheet->form && sheet->header.cells.count + sheet->rows.count > 0) {
        return test_error(t, line.place, NULL, "the rows of a step are all JSON, or all in bars");
    }
    sheet->form = form;
    return form == SHEET_JSON ? add_json(t, sheet, line) : add_bars(t, sheet, line);
}

static bool holds_json(const Document *document) {
    const char *text = document->text + document->start;
    return text[strspn(text, " \t\r\n")] == '{' || test_has_ending(document->path, ".json") ||
           test_has_ending(document->path, ".jsonl") || test_has_ending(document->path, ".ndjson");
}

bool sheet_read(Tester *t, Sheet *sheet, const Document *document, NameList columns) {
    if (!document_check_encoding(t, document)) {
        return false;
    }
    if (!holds_json(document)) {
        return sheet_read_csv(t, sheet, document, columns);
    }
    sheet->form = SHEET_JSON;
    LineList lines = document_lines(t, document);
    LIST_EACH (line, lines) {
        if (!line_is_comment(*line) && !add_json(t, sheet, *line)) {
            return false;
        }
    }
    return true;
}
