#include "runtime/formats/csv/header.h"

#include "stdlib/text.h"

#include <utf8proc.h>

enum { NO_FIELD = -1, NAME_END = -1, MOST_TITLE_RECORDS = 20 };

// ---- The preamble

// In UTF-16, every other byte of ASCII text is zero.
static bool starts_as_wide_text(const RtChunk *chunk) {
    const char *data = chunk->data;
    return chunk->size >= 4 && !data[0] != !data[1] && !data[0] == !data[2] && !data[1] == !data[3];
}

void rt_csv_pass_preamble(const RtReader *reader, const RtCsvDialect *dialect,
                          RtCsvCursor *cursor) {
    const RtChunk *chunk = reader->chunk;
    int32_t offset = rt_reader_byte_order_mark(reader, "set 'csv.charset' = 'UTF-16'");
    if (dialect->delimiter[0] && starts_as_wide_text(chunk)) {
        rt_reader_fail(reader, 0, "the text is UTF-16; set 'csv.charset' = 'UTF-16%s'",
                       chunk->data[0] ? "LE" : "BE");
    }
    for (int32_t left = dialect->skipped_line_count; left > 0 && offset < chunk->size; offset++) {
        char byte = chunk->data[offset];
        cursor->line_count += byte == '\n';
        left -= byte == '\n' || (byte == '\r' && chunk->data[offset + 1] != '\n');
    }
    cursor->offset = offset;
}

// ---- Names

// The next character that is not spacing, in lower case.
static int32_t next_letter(StdBytes name, int32_t *offset) {
    while (*offset < name.length) {
        int32_t character = std_utf8_next(name.data, name.length, offset);
        if (character > ' ' && character != '_' && character != '-') {
            return utf8proc_tolower(character);
        }
    }
    return NAME_END;
}

static bool is_alike(StdBytes left, StdBytes right) {
    int32_t left_offset = 0;
    int32_t right_offset = 0;
    for (;;) {
        int32_t letter = next_letter(left, &left_offset);
        if (letter != next_letter(right, &right_offset)) {
            return false;
        }
        if (letter == NAME_END) {
            return left.length > 0 && right.length > 0;
        }
    }
}

static bool is_same(StdBytes left, StdBytes right) {
    return std_bytes_equal(left.data, left.length, right.data, right.length);
}

// Returns how many columns the titles name. The others have NO_FIELD.
static int32_t match_titles(StdArena *arena, const RtSchema *schema, const StdBytes *titles,
                            int32_t title_count, int32_t *field_of_column) {
    bool *is_taken = ARENA_ARRAY(arena, bool, title_count);
    for (int32_t i = 0; i < schema->column_count; i++) {
        field_of_column[i] = NO_FIELD;
    }
    // Exact names go first, for columns that differ only in case or spacing.
    bool (*const tests[])(StdBytes, StdBytes) = {is_same, is_alike};
    int32_t matched_count = 0;
    for (int test = 0; test < STD_COUNT(tests); test++) {
        for (int32_t i = 0; i < schema->column_count; i++) {
            const RtColumn *column = &schema->columns[i];
            StdBytes name = {rt_schema_string(schema, column->name_offset), column->name_length};
            for (int32_t field = 0; field < title_count && field_of_column[i] < 0; field++) {
                if (!is_taken[field] && tests[test](name, titles[field])) {
                    is_taken[field] = true;
                    field_of_column[i] = field;
                    matched_count++;
                }
            }
        }
    }
    return matched_count;
}

// ---- The header

static int32_t match_record(const RtCsvFirstRecord *first, RtCsvFields fields,
                            RtCsvTitles *titles) {
    StdArena *arena = &first->reader->context->arena;
    const RtSchema *schema = first->reader->schema;
    StdBytes *texts = ARENA_ARRAY(arena, StdBytes, fields.count);
    for (int32_t i = 0; i < fields.count; i++) {
        texts[i] = rt_csv_field_text(arena, first->dialect, first->cursor.data, &fields.items[i]);
    }
    bool has_trailing_delimiter = fields.count > 1 && texts[fields.count - 1].length == 0;
    titles->count = fields.count - has_trailing_delimiter;
    titles->field_of_column = ARENA_ARRAY(arena, int32_t, schema->column_count);
    return match_titles(arena, schema, texts, titles->count, titles->field_of_column);
}

// Looks only at what has arrived, so that a stream's first row does not wait.
static void refuse_later_header(const RtCsvFirstRecord *first) {
    const RtReader *reader = first->reader;
    RtCsvCursor cursor = first->cursor;
    RtCsvFields fields = {0};
    for (int i = 0; i < MOST_TITLE_RECORDS && cursor.offset < cursor.end; i++) {
        int32_t line_count = cursor.line_count;
        RtCsvOutcome outcome =
            rt_csv_split_record(&reader->context->arena, first->dialect, &cursor, &fields);
        if (outcome == RT_CSV_INCOMPLETE) {
            return;
        }
        if (outcome == RT_CSV_RECORD && line_count > 0 &&
            match_record(first, fields, &(RtCsvTitles){0}) == reader->schema->column_count) {
            StdBytes line =
                std_bytes_trim(cursor.data + first->place, first->cursor.offset - first->place);
            rt_reader_fail(reader, first->place,
                           "'%s' lies above the header on line %d; set 'csv.skip-lines' = '%d', or "
                           "'csv.header' = 'false' if both are rows",
                           rt_reader_excerpt(reader, line.data, line.length), line_count + 1,
                           line_count);
        }
    }
}

static const char *unnamed_column(const RtSchema *schema, const RtCsvTitles *titles) {
    int32_t column = 0;
    while (titles->field_of_column[column] != NO_FIELD) {
        column++;
    }
    return rt_schema_string(schema, schema->columns[column].name_offset);
}

static bool is_in_declared_order(const RtSchema *schema, const RtCsvTitles *titles) {
    for (int32_t i = 0; i < schema->column_count; i++) {
        if (titles->field_of_column[i] != NO_FIELD && titles->field_of_column[i] != i) {
            return false;
        }
    }
    return true;
}

static StdBytes trimmed_title(const RtCsvFirstRecord *first, int32_t field) {
    StdBytes title = rt_csv_field_text(&first->reader->context->arena, first->dialect,
                                       first->cursor.data, &first->fields.items[field]);
    return std_bytes_trim(title.data, title.length);
}

// A title that is blank or repeated cannot name a column, and so goes by its position.
static bool goes_by_position(const RtCsvFirstRecord *first, int32_t field) {
    StdBytes title = trimmed_title(first, field);
    bool is_unusable = title.length == 0;
    for (int32_t i = 0; i < first->fields.count && !is_unusable; i++) {
        is_unusable = i != field && is_same(title, trimmed_title(first, i));
    }
    return is_unusable && field < first->reader->schema->column_count;
}

// Another file's header may have a field that would be dropped, or read into the wrong column.
static void refuse_stray_title(const RtCsvFirstRecord *first, const RtCsvTitles *titles) {
    const RtReader *reader = first->reader;
    bool *is_column = ARENA_ARRAY(&reader->context->arena, bool, titles->count);
    for (int32_t i = 0; i < reader->schema->column_count; i++) {
        if (titles->field_of_column[i] != NO_FIELD) {
            is_column[titles->field_of_column[i]] = true;
        }
    }
    for (int32_t field = 0; field < titles->count; field++) {
        if (!is_column[field] && !goes_by_position(first, field)) {
            StdBytes title = trimmed_title(first, field);
            rt_reader_fail(reader, first->place,
                           "the header has '%s', which is no column of the table; name the "
                           "columns as the header does, or set 'csv.lossless' = 'false'",
                           rt_reader_excerpt(reader, title.data, title.length));
        }
    }
}

bool rt_csv_is_header(const RtCsvFirstRecord *first, RtCsvTitles *titles) {
    const RtReader *reader = first->reader;
    const RtSchema *schema = reader->schema;
    if (first->dialect->header == RT_CSV_HEADER_ABSENT) {
        return false;
    }
    int32_t named_count = match_record(first, first->fields, titles);
    bool is_declared = first->dialect->header == RT_CSV_HEADER_PRESENT;
    if (schema->is_lossless && (is_declared || named_count == schema->column_count)) {
        refuse_stray_title(first, titles);
    }
    if (named_count == schema->column_count) {
        return true;
    }
    // One word may well be a value, but several column names in a record are no accident.
    bool is_wary = schema->column_count > 1 && (is_declared || !schema->ignores_errors);
    if (is_wary) {
        refuse_later_header(first);
    }
    bool seems_header = is_wary && named_count > 1 && 2 * named_count > schema->column_count;
    if ((is_declared || seems_header) && !is_in_declared_order(schema, titles)) {
        rt_reader_fail(reader, first->place,
                       "the header does not name column '%s', and has others out of their "
                       "declared order; name the table's columns as the header does",
                       unnamed_column(schema, titles));
    }
    if (seems_header && !is_declared) {
        rt_reader_fail(reader, first->place,
                       "the line looks like a header, but does not name column '%s'; set "
                       "'csv.header' = 'true' to skip it, or 'false' to read it as a row",
                       unnamed_column(schema, titles));
    }
    *titles = (RtCsvTitles){.count = schema->column_count};
    return is_declared;
}
