// Reads CSV, a window of the chunk at a time, so that its marks stay in the nearest cache.
//
// A window is regular when it holds only whole records of the expected width, with no quotes,
// escapes, comments, blank lines or bad UTF-8. Its cells then lie at fixed strides among the marks.
// Any other window is split record by record.
#include "runtime/formats/advice.h"
#include "runtime/formats/csv/header.h"
#include "runtime/formats/csv/marks.h"
#include "runtime/formats/csv/parts.h"
#include "runtime/formats/csv/record.h"
#include <sys/param.h>

enum { FIRST_WINDOW_SIZE = 16 << 10, NO_PLACE = -1 };

// Where a split has its columns.
typedef struct Layout {
    int32_t field_count;
    bool has_header; // Such a file may be a spreadsheet's, whose empty rows keep their delimiters.
    const int32_t *field_of_cell; // In the split's state, NULL unless it has a header.
} Layout;
_Static_assert(sizeof(Layout) <= sizeof(uint64_t) * RT_SPLIT_FORMAT_WORDS, "fits format_state");

typedef struct CsvReader {
    RtReader base;
    const RtCsvDialect *dialect;
    Layout layout;
    bool awaits_first_record;
    int32_t first_record_place; // NO_PLACE unless it is in this chunk, and is no header.

    RtCsvCursor cursor;
    RtCsvMarks marks;
    int32_t window_start;
    int32_t window_size;
    bool window_is_last;
    bool window_is_utf8;
    int32_t stride; // The marks of each record of a regular window; otherwise 0.
    RtCsvFields fields;
    bool has_message; // The window is a message, and has not been read.
} CsvReader;

static StdArena *arena_of(const CsvReader *reader) {
    return &reader->base.context->arena;
}

// ---- Windows

static int32_t regular_stride(const CsvReader *reader) {
    const RtCsvMarks *marks = &reader->marks;
    const char *data = reader->cursor.data;
    int32_t field_count = reader->layout.field_count;
    // With one field, a blank line would pass for a record.
    if (field_count < 2 || marks->count < field_count || reader->dialect->delimiter_length > 1 ||
        reader->awaits_first_record || !reader->window_is_utf8) {
        return 0;
    }
    bool has_returns = data[marks->offsets[field_count - 1]] == '\r';
    int32_t stride = field_count + has_returns;
    if (marks->count % stride || marks->stop_count != marks->count / stride * (1 + has_returns)) {
        return 0;
    }
    if (reader->dialect->allows_comments &&
        memchr(data + reader->window_start, '#', reader->cursor.end - reader->window_start)) {
        return 0;
    }
    // If the line breaks account for all the stops, the other marks are delimiters.
    int32_t empty_row_size = reader->layout.has_header ? stride : 0;
    int32_t line_end = reader->window_start - 1;
    for (int32_t i = stride - 1; i < marks->count; i += stride) {
        int32_t size = marks->offsets[i] - line_end;
        line_end = marks->offsets[i];
        if (data[line_end] != '\n' || size == empty_row_size ||
            (has_returns && data[line_end - 1] != '\r')) {
            return 0;
        }
    }
    return line_end + 1 == reader->cursor.end ? stride : 0;
}

static void set_window_size(CsvReader *reader, int32_t size) {
    reader->window_size = size;
    size_t capacity = (size_t)size + RT_CSV_SPARE_MARKS;
    reader->marks.offsets = std_arena_allocate(arena_of(reader), capacity * sizeof(int32_t));
}

static void resize_window(CsvReader *reader, int64_t size) {
    int32_t rest = reader->base.chunk->size - reader->cursor.offset;
    set_window_size(reader, size < rest ? (int32_t)size : rest);
}

static void mark_window(CsvReader *reader) {
    RtCsvCursor *cursor = &reader->cursor;
    RtCsvFindMarks *find_marks = RT_WIDEST_KERNEL(rt_csv_find_marks);
    find_marks(reader->dialect, cursor->data, cursor->offset, cursor->end, &reader->marks);
    reader->marks.offsets[reader->marks.count] = cursor->end;
    cursor->mark = reader->marks.offsets;
    reader->window_is_utf8 =
        reader->marks.is_ascii ||
        std_utf8_is_valid(cursor->data + cursor->offset, cursor->end - cursor->offset);
}

static void open_window(CsvReader *reader) {
    const RtChunk *chunk = reader->base.chunk;
    RtCsvCursor *cursor = &reader->cursor;
    reader->window_start = cursor->offset;
    reader->window_is_last = chunk->size - cursor->offset <= reader->window_size;
    cursor->ends_split = reader->window_is_last && chunk->is_last;
    cursor->end = chunk->size;
    if (!reader->window_is_last) {
        const char *line_end = memrchr(chunk->data + cursor->offset, '\n', reader->window_size);
        cursor->end =
            line_end ? (int32_t)(line_end + 1 - chunk->data) : cursor->offset + reader->window_size;
    }
    mark_window(reader);
    reader->stride = regular_stride(reader);
}

// Returns false if the chunk has no more to offer.
static bool next_window(CsvReader *reader) {
    if (reader->window_is_last) {
        return false;
    }
    if (reader->cursor.offset == reader->window_start) {
        resize_window(reader, (int64_t)reader->window_size * 4); // It held no whole record.
    }
    open_window(reader);
    return true;
}

// ---- Regular windows

static int32_t read_regular(CsvReader *reader) {
    RtCsvCursor *cursor = &reader->cursor;
    const char *data = cursor->data;
    const int32_t *field_of_cell = reader->layout.field_of_cell;
    const int32_t *mark = cursor->mark;
    ptrdiff_t stride = reader->stride;
    ptrdiff_t cell_count = reader->base.schema->cell_count;
    ptrdiff_t row_count = (reader->marks.offsets + reader->marks.count - mark) / stride;
    row_count = MIN(row_count, RT_READER_ROWS);

    int32_t *places = reader->base.places;
    places[0] = cursor->offset;
    for (ptrdiff_t row = 1; row < row_count; row++) {
        places[row] = mark[row * stride - 1] + 1;
    }
    for (ptrdiff_t i = 0; i < cell_count; i++) {
        RtCell *cell = &reader->base.cells[i];
        const int32_t *end = mark + field_of_cell[i];
        int32_t start = field_of_cell[i] ? end[-1] + 1 : cursor->offset;
        *cell = (RtCell){data + start, *end - start, RT_CELL_TEXT};
        for (ptrdiff_t row = 1; row < row_count; row++) {
            cell += cell_count;
            end += stride;
            start = end[-1] + 1;
            *cell = (RtCell){data + start, *end - start, RT_CELL_TEXT};
        }
    }
    cursor->mark += row_count * stride;
    cursor->offset = cursor->mark[-1] + 1;
    cursor->line_count += (int32_t)row_count;
    return (int32_t)row_count;
}

// ---- Errors

static const char *advise_text(const CsvReader *reader, int32_t place, StdBytes text) {
    const char *advice = rt_advise_delimiter(arena_of(reader), reader->dialect->delimiter[0], text);
    if (!*advice && place == reader->first_record_place) {
        return "; if the line is a header that does not name every column, set 'csv.header' = "
               "'true', and if it is a title, set 'csv.skip-lines'";
    }
    return advice;
}

static const char *advise_value(const RtReader *base, int32_t row, const RtCell *cell) {
    const CsvReader *reader = (const CsvReader *)base;
    StdBytes text = {cell->data, cell->length};
    const char *advice = rt_advise_null_literal(arena_of(reader), text);
    return *advice ? advice : advise_text(reader, base->places[row], text);
}

static void refuse_charset(const CsvReader *reader, RtExtent record, const RtCell *cell) {
    rt_reader_refuse(&reader->base, record,
                     "'%s' is not UTF-8; set 'csv.charset' to the file's, such as 'windows-1252'",
                     rt_reader_excerpt(&reader->base, cell->data, cell->length));
}

static void refuse_record(const CsvReader *reader, RtCsvOutcome outcome, RtExtent record) {
    const RtReader *base = &reader->base;
    StdBytes text = std_bytes_trim(reader->cursor.data + record.place, record.end - record.place);
    const char *excerpt = rt_reader_excerpt(base, text.data, text.length);
    const char *advice = advise_text(reader, record.place, text);
    int32_t expected = reader->layout.field_count;
    if (outcome == RT_CSV_UNCLOSED_QUOTE) {
        rt_reader_refuse(base, record, "a quote is never closed in '%s'", excerpt);
    } else if (outcome == RT_CSV_TEXT_AFTER_QUOTE) {
        rt_reader_refuse(base, record, "text follows a closing quote in '%s'%s", excerpt, advice);
    } else {
        const RtLedger *ledger = base->chunk->ledger;
        bool is_set_aside = ledger && ledger->takes_refusals;
        if (!*advice && reader->fields.count == 1 && !is_set_aside) {
            advice = "; if it is a footer or a note, 'dead-letter.path' sets such lines aside";
        }
        rt_reader_refuse(base, record, "expected %d field%s, but found %d%s in '%s'%s", expected,
                         expected == 1 ? "" : "s", reader->fields.count,
                         reader->fields.count >= RT_CSV_MOST_FIELDS ? " or more" : "", excerpt,
                         advice);
    }
}

// ---- Records one by one

static bool is_blank(const CsvReader *reader, const RtCsvField *field) {
    return !std_bytes_trim(reader->cursor.data + field->start, field->end - field->start).length;
}

static bool has_only_delimiters(const CsvReader *reader) {
    LIST_EACH (field, reader->fields) {
        if (field->is_quoted || field->start < field->end) {
            return false;
        }
    }
    return true;
}

// In a table of one column, spaces are a value.
static bool is_blank_line(const CsvReader *reader) {
    if (reader->layout.has_header && has_only_delimiters(reader)) {
        return true;
    }
    const RtCsvField *first = reader->fields.items;
    if (reader->fields.count > 1 || first->is_quoted) {
        return false;
    }
    return reader->layout.field_count == 1 ? first->start == first->end : is_blank(reader, first);
}

// Flink lets one delimiter trail the last field.
static bool has_expected_width(const CsvReader *reader) {
    int32_t expected = reader->layout.field_count;
    return reader->fields.count == expected || (reader->fields.count == expected + 1 &&
                                                is_blank(reader, &reader->fields.items[expected]));
}

// `field_of_column` is NULL for the declared order.
static Layout make_layout(StdArena *arena, const RtSchema *schema, int32_t field_count,
                          const int32_t *field_of_column) {
    int32_t *field_of_cell = ARENA_ARRAY(arena, int32_t, schema->cell_count);
    for (int32_t i = 0; i < schema->column_count; i++) {
        if (schema->columns[i].cell >= 0) {
            field_of_cell[schema->columns[i].cell] = field_of_column ? field_of_column[i] : i;
        }
    }
    return (Layout){.field_count = field_count, .field_of_cell = field_of_cell};
}

static void fill_row(CsvReader *reader, int32_t row) {
    int32_t cell_count = reader->base.schema->cell_count;
    RtCell *cells = &reader->base.cells[(ptrdiff_t)row * cell_count];
    for (int32_t i = 0; i < cell_count; i++) {
        int32_t field = reader->layout.field_of_cell[i];
        if (field < reader->fields.count) {
            StdBytes text = rt_csv_field_text(arena_of(reader), reader->dialect,
                                              reader->cursor.data, &reader->fields.items[field]);
            cells[i] = (RtCell){text.data, text.length, RT_CELL_TEXT};
        } else {
            cells[i].kind = RT_CELL_NULL;
        }
    }
}

// Returns a cell of the row that is not UTF-8, or NULL. If errors are ignored, those become NULL.
static const RtCell *find_bad_text(CsvReader *reader, int32_t row) {
    const RtSchema *schema = reader->base.schema;
    RtCell *cells = &reader->base.cells[(ptrdiff_t)row * schema->cell_count];
    for (RtCell *cell = cells; cell < cells + schema->cell_count; cell++) {
        if (cell->kind != RT_CELL_NULL && !std_utf8_is_valid(cell->data, cell->length)) {
            if (!reader->base.ignores_errors) {
                return cell;
            }
            cell->kind = RT_CELL_NULL;
            rt_reader_count_changed(&reader->base, row);
        }
    }
    return NULL;
}

// Whether the record just split is the header. If so, it sets the layout.
static bool takes_header(CsvReader *reader, int32_t place) {
    RtCsvFirstRecord first = {&reader->base, reader->dialect, reader->cursor, reader->fields,
                              place};
    RtCsvTitles titles;
    if (!rt_csv_is_header(&first, &titles)) {
        return false;
    }
    RtSplit *split = reader->base.chunk->split;
    reader->layout =
        make_layout(&split->arena, reader->base.schema, titles.count, titles.field_of_column);
    reader->layout.has_header = true;
    memcpy(split->format_state, &reader->layout, sizeof reader->layout);
    return true;
}

// Whether the record just split is a comment, a blank line or the header.
static bool holds_no_row(CsvReader *reader, RtCsvOutcome outcome, int32_t place) {
    if (outcome == RT_CSV_COMMENT || (outcome == RT_CSV_RECORD && is_blank_line(reader))) {
        return true;
    }
    if (reader->awaits_first_record) {
        reader->awaits_first_record = false;
        if (outcome == RT_CSV_RECORD && takes_header(reader, place)) {
            return true;
        }
        reader->first_record_place = place;
    }
    return false;
}

typedef enum { RECORD_TAKEN, RECORD_PASSED, RECORD_PUT_OFF } RecordFate;

// A bad record waits until it is the first, so that the rows before it are not lost.
static RecordFate take_record(CsvReader *reader, RtCsvOutcome outcome, RtExtent record,
                              int32_t row) {
    RtReader *base = &reader->base;
    if (outcome != RT_CSV_RECORD || !has_expected_width(reader)) {
        if (!base->ignores_errors) {
            if (row == 0) {
                refuse_record(reader, outcome, record);
            }
            return row == 0 ? RECORD_PASSED : RECORD_PUT_OFF;
        }
        if (outcome != RT_CSV_RECORD || reader->fields.count > reader->layout.field_count) {
            base->chunk->skipped_count++;
            return RECORD_PASSED;
        }
        rt_reader_count_changed(base, row); // The fields that it lacks are NULL.
    }
    base->places[row] = record.place;
    base->ends[row] = record.end;
    fill_row(reader, row);
    const RtCell *bad = reader->window_is_utf8 ? NULL : find_bad_text(reader, row);
    if (bad && row == 0) {
        refuse_charset(reader, record, bad);
        return RECORD_PASSED;
    }
    return bad ? RECORD_PUT_OFF : RECORD_TAKEN;
}

// Returns 0 only when the window has no more whole records.
static int32_t read_records(CsvReader *reader) {
    RtCsvCursor *cursor = &reader->cursor;
    int32_t row = 0;
    while (row < RT_READER_ROWS && cursor->offset < cursor->end) {
        RtCsvCursor start = *cursor;
        RtCsvOutcome outcome =
            rt_csv_split_record(arena_of(reader), reader->dialect, cursor, &reader->fields);
        if (outcome != RT_CSV_INCOMPLETE && holds_no_row(reader, outcome, start.offset)) {
            continue;
        }
        RecordFate fate =
            outcome == RT_CSV_INCOMPLETE
                ? RECORD_PUT_OFF
                : take_record(reader, outcome, (RtExtent){start.offset, cursor->offset}, row);
        if (fate == RECORD_PUT_OFF) {
            *cursor = start;
            break;
        }
        row += fate == RECORD_TAKEN;
    }
    return row;
}

// ---- Messages, each of which is a window of one record

static void begin_message(RtReader *base, StdBytes message) {
    CsvReader *reader = (CsvReader *)base;
    if (message.length > reader->window_size) {
        set_window_size(reader, message.length + message.length / 2);
    }
    reader->cursor = (RtCsvCursor){.data = message.data, .end = message.length, .ends_split = true};
    reader->has_message = true;
    mark_window(reader);
}

static int32_t read_message(RtReader *base) {
    CsvReader *reader = (CsvReader *)base;
    RtCsvCursor *cursor = &reader->cursor;
    if (!reader->has_message) {
        return 0;
    }
    reader->has_message = false;
    RtCsvOutcome outcome =
        rt_csv_split_record(arena_of(reader), reader->dialect, cursor, &reader->fields);
    bool has_more =
        std_bytes_trim(cursor->data + cursor->offset, cursor->end - cursor->offset).length;
    if ((cursor->end == 0 || has_more) && base->ignores_errors) {
        base->chunk->skipped_count++;
    } else if (cursor->end == 0 || has_more) {
        rt_reader_refuse(base, (RtExtent){0}, "the message holds %s CSV record",
                         has_more ? "more than one" : "no");
    } else if (outcome != RT_CSV_COMMENT &&
               take_record(reader, outcome, (RtExtent){0, cursor->end}, 0) == RECORD_TAKEN) {
        rt_csv_mark_nulls(reader->dialect, base->cells, base->schema->cell_count);
        return 1;
    }
    return 0;
}

// ---- The reader

static bool split_field(RtReader *base, int32_t row, const RtCell *cell, RtParts *parts) {
    return rt_csv_split_field(base, ((const CsvReader *)base)->dialect, row, cell, parts);
}

static int32_t read_rows(RtReader *base) {
    CsvReader *reader = (CsvReader *)base;
    const RtCsvCursor *cursor = &reader->cursor;
    int32_t count = 0;
    do {
        if (cursor->offset < cursor->end) {
            count = reader->stride ? read_regular(reader) : read_records(reader);
        }
    } while (count == 0 && next_window(reader));

    rt_csv_mark_nulls(reader->dialect, base->cells, count * base->schema->cell_count);
    // A header is looked for only while nothing of the split has been consumed.
    if (!reader->awaits_first_record || base->chunk->is_last) {
        base->chunk->consumed = cursor->offset;
        base->chunk->line_count = cursor->line_count;
    }
    return count;
}

RtReader *rt_csv_open(StdContext *context, RtChunk *chunk, const RtSchema *schema,
                      const RtCsvDialect *dialect) {
    CsvReader *reader = ARENA_NEW(&context->arena, CsvReader);
    rt_reader_init(&reader->base, context, chunk, schema);
    reader->base.read = chunk->messages ? read_message : read_rows;
    reader->base.begin_message = begin_message;
    reader->base.split = split_field;
    reader->base.advise = advise_value;
    reader->base.blank_is_null = true;
    reader->dialect = dialect;
    reader->awaits_first_record = chunk->is_first;
    reader->first_record_place = NO_PLACE;
    memcpy(&reader->layout, chunk->split->format_state, sizeof reader->layout);
    if (chunk->is_first || !reader->layout.field_of_cell) {
        reader->layout = make_layout(&context->arena, schema, schema->column_count, NULL);
    }
    reader->cursor.data = chunk->data;
    if (chunk->is_first) {
        rt_csv_pass_preamble(&reader->base, dialect, &reader->cursor);
    }
    resize_window(reader, FIRST_WINDOW_SIZE);
    open_window(reader);
    return &reader->base;
}
