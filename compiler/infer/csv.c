// Infers the columns of CSV. A ragged record is passed over, as the job will report it.
#include "compiler/base/limits.h"
#include "compiler/catalog/connector.h"
#include "compiler/infer/csv_layout.h"
#include "compiler/infer/csv_records.h"
#include "compiler/infer/formats.h"
#include "stdlib/scanner.h"

#include <strings.h>

// Titles that serve as they stand keep their names. The others are trimmed, or numbered.
static NameList name_columns(Compiler *c, CsvValues titles, int width) {
    NameList names = {ARENA_ARRAY(c->arena, const char *, width), width};
    NameIndex taken = {0};
    for (int i = 0; i < width && i < titles.count; i++) {
        StdBytes title = titles.items[i];
        const char *name = FORMAT(c, "%.*s", title.length, title.data);
        if (*name && std_bytes_trim(title.data, title.length).length == title.length &&
            name_index_put(c->arena, &taken, name, i) == NAME_ABSENT) {
            names.items[i] = name;
        }
    }
    NameIndex last_numbers = {0};
    for (int i = 0; i < width; i++) {
        StdBytes title = i < titles.count ? titles.items[i] : std_bytes_of("");
        title = std_bytes_trim(title.data, title.length);
        const char *stem = title.length > 0 ? FORMAT(c, "%.*s", title.length, title.data)
                                            : FORMAT(c, "column%d", i + 1);
        int number = name_index_find(&last_numbers, stem);
        for (number = number == NAME_ABSENT ? 1 : number + 1; !names.items[i]; number++) {
            const char *name = number == 1 ? stem : FORMAT(c, "%s_%d", stem, number);
            names.items[i] = name_index_put(c->arena, &taken, name, i) == NAME_ABSENT ? name : NULL;
            name_index_put(c->arena, &last_numbers, stem, number);
        }
    }
    return names;
}

// The first file's names are the columns. A later file may have them in another order, and with
// other names it tells nothing.
static GuessList find_columns(Compiler *c, Guess *row, NameList names) {
    bool is_first = row->members.count == 0;
    GuessList columns = {0};
    LIST_EACH (name, names) {
        if (!is_first && name_index_find(&row->member_index, *name) == NAME_ABSENT) {
            return (GuessList){0};
        }
        LIST_PUSH(c->arena, &columns, guess_member(c, row, *name));
    }
    return columns;
}

// A spreadsheet's last row may add up the others, and a SUM would then count them twice.
static void warn_of_total(Inference *in, Example label) {
    static const char *const labels[] = {"total", "totals", "total:", "grand total", "sum"};
    Compiler *c = in->c;
    const char *text = sample_excerpt(c, label.text);
    for (int i = 0; i < STD_COUNT(labels); i++) {
        if (strcasecmp(text, labels[i]) == 0) {
            LIST_PUSH(c->arena, &in->warnings,
                      FORMAT(c, "'%s' on line %d of '%s' is read as a row like any other", text,
                             sample_lines_before(label.file, label.record) + 1, label.file->name));
        }
    }
}

static void add_file(Inference *in, const RtCsvDialect *dialect, const SampleFile *file, int width,
                     Guess *row) {
    Compiler *c = in->c;
    CsvRecords records = csv_records_open(c->arena, dialect, file, INT32_MAX);
    const CsvRecord *record = &records.record;
    bool has_header = dialect->header == RT_CSV_HEADER_PRESENT && csv_records_next(&records);
    GuessList columns =
        find_columns(c, row, name_columns(c, has_header ? record->values : (CsvValues){0}, width));
    Example last_label = {0};
    while (csv_records_next(&records)) {
        if (!csv_is_blank(*record->values.items)) {
            last_label = (Example){*record->values.items, file, record->start};
        }
        for (int i = 0; i < columns.count && csv_record_has_width(record, width); i++) {
            StdBytes value = record->values.items[i];
            if (!csv_is_blank(value)) {
                guess_add(columns.items[i], rt_form_of(value),
                          (Example){value, file, record->start});
            }
        }
    }
    if (file->is_whole && last_label.file && width > 1) {
        warn_of_total(in, last_label);
    }
}

static bool check_is_no_tableau(Inference *in) {
    StdBytes text = in->sample.files.items->text;
    if (!std_take_word(&text, "+--")) {
        return true;
    }
    diag_error(in->c, in->span, "'%s' is a table drawn for people to read", in->path);
    diag_hint(in->c, "write it with --format csv or --format json");
    return false;
}

bool infer_csv(Inference *in, Guess *row) {
    int width = 0;
    if (!check_is_no_tableau(in) || !csv_find_layout(in, &width) ||
        !limits_check_columns(in->c, in->span, width)) {
        return false;
    }
    inference_default(in, "csv.null-literal", "");
    inference_default(in, "csv.lossless", "true");
    const RtCsvDialect *dialect = connector_csv_dialect(in->c, in->span, in->options);
    if (!dialect) {
        return false;
    }
    LIST_EACH (file, in->sample.files) {
        add_file(in, dialect, file, width, row);
    }
    return true;
}
