// The start of the first file is split by each usual delimiter, and the one that gives the most
// records of one width wins.
#include "compiler/infer/csv_layout.h"

#include "compiler/catalog/connector.h"
#include "compiler/infer/csv_header.h"

#include <sys/param.h>

enum { MOST_RECORDS = 200, MOST_TITLES = 50, MOST_BYTES = 4 << 20 };

typedef struct Layout {
    const RtCsvDialect *dialect;
    CsvRecordList records;
    int malformed_count; // Of the records among those, which are left out.
    int first;           // The header or the first row. Those before it are titles.
    int width;
    int fit_count; // Of the records from there on that have that width.
} Layout;

static int filled_count(const CsvRecord *record) {
    int count = 0;
    LIST_EACH (value, record->values) {
        count += !csv_is_blank(*value);
    }
    return count;
}

// A last field that is blank in every record is only a trailing delimiter.
static void start_at(Layout *layout, int first) {
    layout->first = first;
    layout->width = layout->records.items[first].values.count;
    layout->fit_count = 0;
    bool has_trailing_delimiter = layout->width > 1;
    for (int i = first; i < layout->records.count; i++) {
        has_trailing_delimiter &=
            csv_record_has_width(&layout->records.items[i], layout->width - 1);
    }
    layout->width -= has_trailing_delimiter;
    for (int i = first; i < layout->records.count; i++) {
        layout->fit_count += csv_record_has_width(&layout->records.items[i], layout->width);
    }
}

static HeaderVotes vote(const Layout *layout) {
    CsvRecordList records = {layout->records.items + layout->first,
                             layout->records.count - layout->first};
    return csv_vote_on_header(records, layout->width);
}

// A first record of nothing but text is a header, as it is in most files.
static bool has_header(const Layout *layout) {
    HeaderVotes votes = vote(layout);
    return votes.for_row == 0 || votes.for_header > votes.for_row;
}

// ---- Titles

// The commonest width above 1, and of equally common ones the first.
static int usual_width(const Layout *layout) {
    int usual = 1;
    int usual_count = 0;
    LIST_EACH (record, layout->records) {
        int count = 0;
        LIST_EACH (other, layout->records) {
            count += other->values.count == record->values.count;
        }
        if (record->values.count > 1 && count > usual_count) {
            usual = record->values.count;
            usual_count = count;
        }
    }
    return usual;
}

static int most_filled_count(const Layout *layout) {
    int most = 0;
    LIST_EACH (record, layout->records) {
        most = MAX(most, filled_count(record));
    }
    return most;
}

// Lines are titles only if a header follows them, and rows of its width follow that. A spreadsheet
// pads a title with delimiters, and may fill a few of its cells, as in "Exported by:,Ann,,,".
static bool starts_below_titles(Layout *layout) {
    int width = usual_width(layout);
    int most_filled = most_filled_count(layout);
    int first = 0;
    bool are_plain = true; // Each title is one field.
    for (; width > 1 && first < layout->records.count; first++) {
        const CsvRecord *record = &layout->records.items[first];
        int count = filled_count(record);
        bool is_title = count == 0 || (count == 1 && !csv_is_blank(*record->values.items));
        bool is_sparse = most_filled > 2 && 2 * count <= most_filled;
        if (!is_title && !is_sparse && record->values.count >= width - 1 &&
            record->values.count <= width && (record->values.count == width || first > 0)) {
            break;
        }
        are_plain &= is_title;
    }
    if (first == 0 || first > MOST_TITLES || first + 1 >= layout->records.count) {
        return false;
    }
    start_at(layout, first);
    HeaderVotes votes = vote(layout);
    return votes.for_row == 0 && (are_plain || votes.for_header > 0) &&
           4 * layout->fit_count >= 3 * (layout->records.count - first);
}

// ---- The delimiter

static bool lay_out(Inference *in, OptionList options, Layout *layout) {
    StdArena *arena = in->c->arena;
    *layout = (Layout){connector_csv_dialect(in->c, in->span, options)};
    if (!layout->dialect) {
        return false;
    }
    CsvRecords records =
        csv_records_open(arena, layout->dialect, in->sample.files.items, MOST_BYTES);
    while (layout->records.count < MOST_RECORDS && csv_records_next(&records)) {
        CsvRecord record = records.record;
        LIST_DETACH(arena, &record.values);
        LIST_PUSH(arena, &layout->records, record);
    }
    layout->malformed_count = records.malformed_count;
    bool may_have_titles =
        !option_find(options, "csv.skip-lines") && layout->dialect->header != RT_CSV_HEADER_ABSENT;
    if (layout->records.count > 0 && !(may_have_titles && starts_below_titles(layout))) {
        start_at(layout, 0);
    }
    return true;
}

static int score(const Layout *layout) {
    return layout->width > 1 ? layout->fit_count : 0;
}

// Of equally good ones the first wins: values often hold commas, and seldom tabs or semicolons.
static bool choose_delimiter(Inference *in, Layout *best) {
    static const char key[] = "csv.field-delimiter";
    static const char *const delimiters[] = {"\\t", ";", ",", "|"};
    if (option_find(in->options, key)) {
        return lay_out(in, in->options, best);
    }
    const char *chosen = NULL;
    for (int i = 0; i < STD_COUNT(delimiters); i++) {
        Layout layout;
        Option option = {key, delimiters[i], in->span};
        if (!lay_out(in, options_with(in->c, in->options, option), &layout)) {
            return false;
        }
        bool is_default = strcmp(delimiters[i], ",") == 0;
        if (score(&layout) > score(best) || (is_default && score(best) == 0)) {
            *best = layout;
            chosen = is_default ? NULL : delimiters[i];
        }
    }
    if (chosen) {
        inference_default(in, key, chosen);
    }
    return true;
}

// Databases write values between tabs as they are, with any quotes in them.
static bool choose_quoting(Inference *in, Layout *layout) {
    Option unquoted = {"csv.disable-quote-character", "true", in->span};
    if (layout->malformed_count == 0 || option_find(in->options, unquoted.key) ||
        option_find(in->options, "csv.quote-character") ||
        strcmp(option_text(in->options, "csv.field-delimiter", ""), "\\t") != 0) {
        return true;
    }
    Layout other;
    if (!lay_out(in, options_with(in->c, in->options, unquoted), &other)) {
        return false;
    }
    if (other.width > 1 && other.fit_count == other.records.count - other.first) {
        inference_default(in, unquoted.key, unquoted.value);
        *layout = other;
    }
    return true;
}

static void skip_titles(Inference *in, const Layout *layout) {
    Compiler *c = in->c;
    const SampleFile *file = in->sample.files.items;
    const CsvRecord *title = layout->records.items;
    int count = sample_lines_before(file, layout->records.items[layout->first].start);
    inference_default(in, "csv.skip-lines", FORMAT(c, "%d", count));
    StdBytes text = {title->start, (int32_t)(title->end - title->start)};
    LIST_PUSH(c->arena, &in->warnings,
              FORMAT(c, "the header of '%s' is taken to be line %d, and '%s' above it is skipped",
                     file->name, count + 1, sample_excerpt(c, text)));
}

bool csv_find_layout(Inference *in, int *width) {
    Layout layout = {0};
    if (!choose_delimiter(in, &layout) || !choose_quoting(in, &layout)) {
        return false;
    }
    if (layout.records.count == 0) {
        const SampleFile *file = in->sample.files.items;
        return diag_error(in->c, in->span, "'%s' has no well-formed record of CSV; it starts '%s'",
                          file->name, sample_excerpt(in->c, file->text));
    }
    if (layout.first > 0) {
        skip_titles(in, &layout);
    }
    if (layout.dialect->header == RT_CSV_HEADER_AUTO) {
        Option header = {"csv.header", has_header(&layout) ? "true" : "false", in->span};
        in->options = options_with(in->c, in->options, header);
    }
    *width = layout.width;
    return true;
}
