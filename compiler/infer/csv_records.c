#include "compiler/infer/csv_records.h"

#include "runtime/formats/csv/marks.h"

#include <sys/param.h>

CsvRecords csv_records_open(StdArena *arena, const RtCsvDialect *dialect, const SampleFile *file,
                            int32_t most_bytes) {
    const char *data = file->text.data;
    int32_t start = 0;
    for (int left = dialect->skipped_line_count; left > 0 && start < file->text.length; start++) {
        left -= data[start] == '\n' || (data[start] == '\r' && data[start + 1] != '\n');
    }
    int32_t size = MIN(file->text.length - start, most_bytes);
    size_t capacity = (size_t)size + RT_CSV_SPARE_MARKS;
    RtCsvMarks marks = {std_arena_allocate(arena, capacity * sizeof(int32_t))};
    RT_WIDEST_KERNEL(rt_csv_find_marks)(dialect, data, start, start + size, &marks);
    marks.offsets[marks.count] = start + size;
    return (CsvRecords){arena, dialect, {data, start, start + size, .mark = marks.offsets}};
}

bool csv_is_blank(StdBytes value) {
    return std_bytes_trim(value.data, value.length).length == 0;
}

static void take_values(CsvRecords *records) {
    const RtCsvDialect *dialect = records->dialect;
    records->record.values.count = 0;
    LIST_EACH (field, records->fields) {
        StdBytes value = rt_csv_field_text(records->arena, dialect, records->cursor.data, field);
        if (value.length == dialect->null_literal_length &&
            !memcmp(value.data, dialect->null_literal, (size_t)value.length)) {
            value.length = 0;
        }
        LIST_PUSH(records->arena, &records->record.values, value);
    }
}

bool csv_records_next(CsvRecords *records) {
    RtCsvCursor *cursor = &records->cursor;
    CsvRecord *record = &records->record;
    while (cursor->offset < cursor->end) {
        record->start = cursor->data + cursor->offset;
        RtCsvOutcome outcome =
            rt_csv_split_record(records->arena, records->dialect, cursor, &records->fields);
        if (outcome == RT_CSV_INCOMPLETE) {
            return false;
        }
        record->end = cursor->data + cursor->offset;
        records->malformed_count +=
            outcome == RT_CSV_UNCLOSED_QUOTE || outcome == RT_CSV_TEXT_AFTER_QUOTE;
        if (outcome == RT_CSV_RECORD) {
            take_values(records);
            if (record->values.count > 1 || !csv_is_blank(*record->values.items)) {
                return true;
            }
        }
    }
    return false;
}

bool csv_record_has_width(const CsvRecord *record, int width) {
    CsvValues values = record->values;
    return values.count == width || (values.count == width + 1 && csv_is_blank(LIST_LAST(values)));
}
