#include "compiler/infer/csv_header.h"

#include "runtime/formats/forms.h"
#include "stdlib/numbers/number.h"
#include "stdlib/scanner.h"

// How the values below the first record compare with the one that it has in their column.
typedef struct Below {
    int count; // Blank ones do not count.
    int form_counts[RT_FORM_COUNT];
    int year_count;
    int alike_count; // Text that starts as that does, up to a digit.
    bool has_equal;
} Below;

static bool is_most(const Below *below, int count) {
    return 2 * count > below->count;
}

static bool read_integer(StdBytes value, int64_t *integer) {
    return std_parse_integer(value.data, value.length, 64, integer);
}

static bool is_year(StdBytes value) {
    enum { FIRST_YEAR = 1900, LAST_YEAR = 2100 };
    int64_t year = 0;
    return read_integer(value, &year) && year >= FIRST_YEAR && year <= LAST_YEAR;
}

static bool are_equal(StdBytes left, StdBytes right) {
    return std_bytes_equal(left.data, left.length, right.data, right.length);
}

// As SKU-17 and SKU-4 do, or 04/03/2024 and 12/11/2023.
static bool start_alike(StdBytes left, StdBytes right) {
    for (int32_t i = 0; i < left.length && i < right.length; i++) {
        if (std_is_digit(left.data[i]) || left.data[i] != right.data[i]) {
            return std_is_digit(left.data[i]) && std_is_digit(right.data[i]);
        }
    }
    return false;
}

// Files that were joined by `cat` repeat their header.
static bool is_copy(const CsvRecord *record, const CsvRecord *first, int width) {
    for (int i = 0; i < width; i++) {
        if (!are_equal(record->values.items[i], first->values.items[i])) {
            return false;
        }
    }
    return true;
}

static Below look_below(CsvRecordList records, int width, int column) {
    StdBytes top = records.items->values.items[column];
    Below below = {0};
    for (int i = 1; i < records.count; i++) {
        const CsvRecord *record = &records.items[i];
        if (!csv_record_has_width(record, width) || csv_is_blank(record->values.items[column])) {
            continue;
        }
        StdBytes value = record->values.items[column];
        RtFormKind form = rt_form_of(value).kind;
        below.count++;
        below.form_counts[form]++;
        below.year_count += is_year(value);
        below.alike_count += form == RT_FORM_TEXT && start_alike(top, value);
        below.has_equal =
            below.has_equal || (are_equal(top, value) && !is_copy(record, records.items, width));
    }
    return below;
}

// ---- Numbers for names

// As in "country,2023,2024" or "country,2020,2015,2010", above what are no years.
static bool has_years_for_names(CsvRecordList records, int width) {
    int64_t last = 0;
    int64_t step = 0;
    int count = 0;
    for (int i = 0; i < width; i++) {
        StdBytes value = records.items->values.items[i];
        if (rt_form_of(value).kind == RT_FORM_TEXT) {
            continue;
        }
        int64_t year = 0;
        if (!is_year(value) || !read_integer(value, &year) || (count >= 2 && year - last != step)) {
            return false;
        }
        Below below = look_below(records, width, i);
        if (is_most(&below, below.year_count)) {
            return false;
        }
        step = year - last;
        last = year;
        count++;
    }
    return count >= 2 && count < width && (step == 1 || step == -1 || (count > 2 && step != 0));
}

// As in ",0,1,2", which pandas writes for columns without names.
static bool has_positions_for_names(CsvRecordList records, int width) {
    const StdBytes *values = records.items->values.items;
    for (int i = 1; i < width; i++) {
        int64_t position = 0;
        if (!read_integer(values[i], &position) || position != i - 1) {
            return false;
        }
    }
    Below below = look_below(records, width, 0);
    return width > 1 && csv_is_blank(values[0]) && below.count > 0 &&
           below.count == records.count - 1;
}

// ---- Votes

// Text above numbers, dates or the like; or a date above numbers, as a pivot table has.
static bool stands_out(StdBytes top, const Below *below) {
    RtFormKind form = rt_form_of(top).kind;
    if (form != RT_FORM_TEXT) {
        return form != RT_FORM_NUMBER && is_most(below, below->form_counts[RT_FORM_NUMBER]);
    }
    return !std_is_digit(*top.data) && below->count > 0 &&
           !is_most(below, below->form_counts[RT_FORM_TEXT]);
}

static bool resembles_rows(StdBytes top, const Below *below) {
    return below->has_equal || is_most(below, below->alike_count) ||
           (below->count > 0 && std_leading_digits(top) == top.length);
}

HeaderVotes csv_vote_on_header(CsvRecordList records, int width) {
    if (has_years_for_names(records, width) || has_positions_for_names(records, width)) {
        return (HeaderVotes){.for_header = 1};
    }
    HeaderVotes votes = {0};
    int resembling_count = 0; // Of text, which counts only if nothing speaks for a header.
    for (int i = 0; i < width; i++) {
        StdBytes top = records.items->values.items[i];
        if (csv_is_blank(top)) {
            continue;
        }
        Below below = look_below(records, width, i);
        if (stands_out(top, &below)) {
            votes.for_header++;
        } else if (rt_form_of(top).kind != RT_FORM_TEXT) {
            votes.for_row++;
        } else {
            resembling_count += resembles_rows(top, &below);
        }
    }
    votes.for_row += votes.for_header == 0 ? resembling_count : 0;
    return votes;
}
