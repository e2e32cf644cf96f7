// Lays out a query's result as a table, CSV, JSON, a changelog or a retract stream.
#include "runtime/connectors/output/result.h"

#include "runtime/connectors/cells.h"
#include "runtime/connectors/output/tableau.h"
#include "runtime/screen.h"

typedef struct Result {
    RtConsole console;
    RtResultFormat format;
    int column_count;
    bool shows_row_kind;
    RtTableau *tableau;  // RT_RESULT_TABLE.
    int kind_key_prefix; // RT_RESULT_JSON: the underscores that keep "op" apart from the columns.
    RtViewer *viewer;    // If there is one, it takes the place of the tableau.
    bool is_finished;
} Result;

static bool csv_needs_quotes(StdBytes field) {
    static const bool is_special[256] = {[','] = true, ['"'] = true, ['\n'] = true, ['\r'] = true};
    bool has_special = field.length == 0;
    for (int32_t i = 0; i < field.length; i++) {
        has_special |= is_special[(unsigned char)field.data[i]];
    }
    return has_special;
}

static void append_csv_field(RtOutBuffer *out, StdBytes field) {
    if (!field.data || !csv_needs_quotes(field)) {
        rt_out_append_bytes(out, field);
        return;
    }
    rt_out_append_byte(out, '"');
    for (int32_t i = 0; i < field.length; i++) {
        if (field.data[i] == '"') {
            rt_out_append_byte(out, '"');
        }
        rt_out_append_byte(out, field.data[i]);
    }
    rt_out_append_byte(out, '"');
}

static void append_csv_header(Result *result, const RtEndpoint *endpoint) {
    RtOutBuffer *out = &result->console.buffer;
    rt_out_append_string(out, result->shows_row_kind ? "op," : "");
    for (int i = 0; i < result->column_count; i++) {
        rt_out_append_string(out, i > 0 ? "," : "");
        append_csv_field(out, std_bytes_of(rt_endpoint_property_at(endpoint, RT_RESULT_COLUMN, i)));
    }
    rt_out_append_byte(out, '\n');
}

static void append_csv_row(Result *result, const RtRecord *record) {
    RtOutBuffer *out = &result->console.buffer;
    if (result->shows_row_kind) {
        rt_out_append_bytes(out, rt_row_kind_text(record->slot.kind));
        rt_out_append_byte(out, ',');
    }
    const char *cursor = record->payload.data;
    for (int i = 0; i < result->column_count; i++) {
        if (i > 0) {
            rt_out_append_byte(out, ',');
        }
        append_csv_field(out, rt_cell_next(&cursor));
    }
    rt_out_append_byte(out, '\n');
}

static void append_joined_cells(Result *result, const RtRecord *record, StdBytes separator) {
    RtOutBuffer *out = &result->console.buffer;
    const char *cursor = record->payload.data;
    for (int i = 0; i < result->column_count; i++) {
        if (i > 0) {
            rt_out_append_bytes(out, separator);
        }
        StdBytes cell = rt_cell_next(&cursor);
        rt_out_append_bytes(out, cell.data ? cell : std_bytes_of("null"));
    }
}

static void append_changelog_row(Result *result, const RtRecord *record) {
    RtOutBuffer *out = &result->console.buffer;
    rt_out_append_bytes(out, rt_row_kind_text(record->slot.kind));
    rt_out_append_byte(out, '[');
    append_joined_cells(result, record, std_bytes_of(", "));
    rt_out_append_string(out, "]\n");
}

static void append_retract_row(Result *result, const RtRecord *record) {
    RtOutBuffer *out = &result->console.buffer;
    rt_out_append_string(out, rt_retracts(record->slot.kind) ? "(false," : "(true,");
    append_joined_cells(result, record, std_bytes_of(","));
    rt_out_append_string(out, ")\n");
}

static int find_kind_key_prefix(const RtEndpoint *endpoint) {
    int prefix = 0;
    for (int i = 0; i < rt_endpoint_property_count(endpoint, RT_RESULT_COLUMN); i++) {
        const char *name = rt_endpoint_property_at(endpoint, RT_RESULT_COLUMN, i);
        int underscore_count = (int)strspn(name, "_");
        if (underscore_count >= prefix && strcmp(name + underscore_count, "op") == 0) {
            prefix = underscore_count + 1;
        }
    }
    return prefix;
}

static void append_json_row(Result *result, const RtRecord *record) {
    RtOutBuffer *out = &result->console.buffer;
    StdBytes object = record->payload;
    if (result->shows_row_kind) {
        rt_out_append_string(out, "{\"");
        rt_out_append_repeated(out, '_', result->kind_key_prefix);
        rt_out_append_string(out, "op\":\"");
        rt_out_append_bytes(out, rt_row_kind_text(record->slot.kind));
        rt_out_append_string(out, "\",");
        object = (StdBytes){object.data + 1, object.length - 1};
    }
    rt_out_append_bytes(out, object);
    rt_out_append_byte(out, '\n');
}

static bool result_flush(void *sink, RtError *error) {
    Result *result = sink;
    return (!result->tableau || rt_tableau_flush(result->tableau, error)) &&
           rt_console_flush(&result->console, error);
}

static bool result_write(void *sink, const RtRecord *records, size_t count, RtError *error) {
    Result *result = sink;
    if (result->viewer) {
        return result->viewer->write(result->viewer, records, count, error);
    }
    for (const RtRecord *record = records; record < records + count; record++) {
        switch (result->format) {
        case RT_RESULT_TABLE: rt_tableau_add(result->tableau, record); break;
        case RT_RESULT_CSV: append_csv_row(result, record); break;
        case RT_RESULT_JSON: append_json_row(result, record); break;
        case RT_RESULT_CHANGELOG: append_changelog_row(result, record); break;
        case RT_RESULT_RETRACT: append_retract_row(result, record); break;
        }
    }
    if (result->tableau && rt_tableau_holds_enough(result->tableau)) {
        return result_flush(result, error);
    }
    return rt_console_flush_if_full(&result->console, error);
}

static bool result_finish(void *sink, RtError *error) {
    Result *result = sink;
    result->is_finished = true;
    return (!result->tableau || rt_tableau_finish(result->tableau, error)) &&
           rt_console_flush(&result->console, error);
}

static void result_close(void *sink) {
    Result *result = sink;
    if (result->viewer) {
        rt_screen_take(result->console.host->screen);
        result->viewer->close(result->viewer, result->is_finished);
        rt_screen_release(result->console.host->screen);
    }
    rt_tableau_destroy(result->tableau);
    rt_console_close(sink);
}

static bool open_table(Result *result, const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    RtViewer *viewer = host->find(host, RT_RESULT_VIEWER);
    if (viewer && viewer->takes(endpoint)) {
        result->viewer = viewer->open(viewer, endpoint, error) ? viewer : NULL;
    } else {
        result->tableau = rt_tableau_create(endpoint, &result->console, error);
    }
    return result->viewer || result->tableau;
}

static void *result_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Result *result = rt_allocate(sizeof *result, error);
    if (!result) {
        return NULL;
    }
    *result = (Result){
        .console = {host, host->output},
        .format = endpoint->result_format,
        .column_count = rt_endpoint_property_count(endpoint, RT_RESULT_COLUMN),
        .shows_row_kind = rt_result_has_style(endpoint, RT_STYLE_STREAMING),
        .kind_key_prefix = find_kind_key_prefix(endpoint),
    };
    if (result->format == RT_RESULT_CSV) {
        append_csv_header(result, endpoint);
    } else if (result->format == RT_RESULT_TABLE && !open_table(result, endpoint, host, error)) {
        result_close(result);
        return NULL;
    }
    return result;
}

const RtSinkType *rt_result_sink(void) {
    static const RtSinkType type = {.open = result_open,
                                    .write = result_write,
                                    .flush = result_flush,
                                    .is_console = true,
                                    .finish = result_finish,
                                    .close = result_close};
    return &type;
}
