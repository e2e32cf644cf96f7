// Draws a result as Flink's tableau.
//
//     +----+-------------+
//     | op |           n |
//     +----+-------------+
//     | +I |           1 |
//     +----+-------------+
//     1 row in set
#include "runtime/connectors/output/tableau.h"

#include "runtime/connectors/cells.h"
#include "runtime/connectors/output/result.h"
#include "stdlib/display.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

static void append_shown(RtOutBuffer *out, StdBytes text) {
    for (int32_t offset = 0; offset < text.length;) {
        StdGlyph glyph = std_display_glyph(text, offset);
        rt_out_append_bytes(out, glyph.escape[0] ? std_bytes_of(glyph.escape)
                                                 : (StdBytes){text.data + offset, glyph.length});
        offset += glyph.length;
    }
}

enum { ENOUGH_HELD_BYTES = 4 << 20 };

static const char ellipsis[] = "...";

typedef struct TableauColumn {
    StdBytes name;
    int width;
} TableauColumn;

struct RtTableau {
    RtConsole *console;
    RtOutBuffer *out;
    bool is_streaming;
    bool is_description;
    bool is_prompt;
    bool has_begun; // The held rows have been drawn, and no more are held.
    int max_width;
    int64_t row_count;
    RtOutBuffer held; // The cells of every row, unless streaming.
    int column_count;
    TableauColumn columns[];
};

RtTableau *rt_tableau_create(const RtEndpoint *endpoint, RtConsole *console, RtError *error) {
    int count = rt_endpoint_property_count(endpoint, RT_RESULT_COLUMN);
    RtTableau *tableau = rt_allocate(sizeof *tableau + count * sizeof(TableauColumn), error);
    if (!tableau) {
        return NULL;
    }
    tableau->console = console;
    tableau->out = &console->buffer;
    tableau->is_streaming = rt_result_has_style(endpoint, RT_STYLE_STREAMING);
    tableau->is_description = rt_result_has_style(endpoint, RT_STYLE_DESCRIPTION);
    tableau->is_prompt = rt_endpoint_property_count(endpoint, RT_RESULT_PROMPT) > 0;
    tableau->max_width = tableau->is_description
                             ? INT_MAX
                             : (int)rt_endpoint_number_at(endpoint, RT_RESULT_MAX_WIDTH, 0);
    tableau->column_count = count;
    for (int i = 0; i < count; i++) {
        StdBytes name = std_bytes_of(rt_endpoint_property_at(endpoint, RT_RESULT_COLUMN, i));
        int name_width = std_display_fit(name, INT_MAX).width;
        int width = tableau->is_streaming
                        ? MAX(name_width, (int)rt_endpoint_number_at(endpoint, RT_RESULT_WIDTH, i))
                        : MIN(name_width, tableau->max_width);
        tableau->columns[i] = (TableauColumn){name, width};
    }
    return tableau;
}

void rt_tableau_destroy(RtTableau *tableau) {
    if (tableau) {
        rt_out_destroy(&tableau->held);
        free(tableau);
    }
}

static StdBytes next_text(const RtTableau *tableau, const char **cursor) {
    StdBytes cell = rt_cell_next(cursor);
    return cell.data ? cell : std_bytes_of(tableau->is_description ? "" : "<NULL>");
}

static void draw_cell(RtOutBuffer *out, StdBytes text, int width) {
    StdDisplayFit fit = std_display_fit(text, width);
    int ellipsis_width = 0;
    if (fit.length < text.length) {
        ellipsis_width = MIN(width, (int)strlen(ellipsis));
        fit = std_display_fit(text, width - ellipsis_width);
    }
    rt_out_append_string(out, "| ");
    rt_out_append_repeated(out, ' ', width - fit.width - ellipsis_width);
    append_shown(out, (StdBytes){text.data, fit.length});
    rt_out_append(out, ellipsis, (size_t)ellipsis_width);
    rt_out_append_byte(out, ' ');
}

static void draw_border(RtTableau *tableau) {
    rt_out_append_string(tableau->out, tableau->is_streaming ? "+----+" : "+");
    for (int i = 0; i < tableau->column_count; i++) {
        rt_out_append_repeated(tableau->out, '-', tableau->columns[i].width);
        rt_out_append_string(tableau->out, "--+");
    }
    rt_out_append_byte(tableau->out, '\n');
}

static void draw_header(RtTableau *tableau) {
    draw_border(tableau);
    rt_out_append_string(tableau->out, tableau->is_streaming ? "| op " : "");
    for (int i = 0; i < tableau->column_count; i++) {
        draw_cell(tableau->out, tableau->columns[i].name, tableau->columns[i].width);
    }
    rt_out_append_string(tableau->out, "|\n");
    draw_border(tableau);
}

// Returns the end of the row's cells.
static const char *draw_row(RtTableau *tableau, const char *cursor) {
    for (int i = 0; i < tableau->column_count; i++) {
        draw_cell(tableau->out, next_text(tableau, &cursor), tableau->columns[i].width);
    }
    rt_out_append_string(tableau->out, "|\n");
    return cursor;
}

// Returns whether any column was too narrow. One that has been drawn doubles, so that few do again.
static bool widen_columns(RtTableau *tableau, const char *cursor) {
    bool has_widened = false;
    for (int i = 0; i < tableau->column_count; i++) {
        TableauColumn *column = &tableau->columns[i];
        StdBytes text = next_text(tableau, &cursor);
        StdDisplayFit fit = std_display_fit(text, tableau->max_width);
        int width = fit.length < text.length ? tableau->max_width : fit.width;
        if (width > column->width) {
            int doubled = tableau->has_begun ? MIN(2 * column->width, tableau->max_width) : 0;
            column->width = MAX(width, doubled);
            has_widened = true;
        }
    }
    return has_widened;
}

static void add_fitted_row(RtTableau *tableau, StdBytes cells) {
    bool has_widened = widen_columns(tableau, cells.data);
    if (!tableau->has_begun) {
        rt_out_append_bytes(&tableau->held, cells);
        return;
    }
    if (has_widened) {
        draw_header(tableau);
    }
    draw_row(tableau, cells.data);
}

void rt_tableau_add(RtTableau *tableau, const RtRecord *record) {
    tableau->row_count++;
    if (!tableau->is_streaming) {
        add_fitted_row(tableau, record->payload);
        return;
    }
    if (tableau->row_count == 1) {
        draw_header(tableau);
    }
    StdBytes kind = rt_row_kind_text(record->slot.kind);
    draw_cell(tableau->out, kind, kind.length);
    draw_row(tableau, record->payload.data);
}

// A description that is one text of several lines, such as SHOW CREATE TABLE's, needs no frame.
static bool draw_as_document(RtTableau *tableau) {
    if (!tableau->is_description || tableau->row_count != 1 || tableau->column_count != 1) {
        return false;
    }
    const char *cursor = tableau->held.data;
    StdBytes text = next_text(tableau, &cursor);
    if (!memchr(text.data, '\n', (size_t)text.length)) {
        return false;
    }
    for (const char *line = text.data; line < cursor;) {
        const char *end = memchr(line, '\n', (size_t)(cursor - line));
        append_shown(tableau->out, (StdBytes){line, (int32_t)((end ? end : cursor) - line)});
        rt_out_append_byte(tableau->out, '\n');
        line = end ? end + 1 : cursor;
    }
    return true;
}

static bool check_held(const RtTableau *tableau, RtError *error) {
    return !tableau->held.is_exhausted ||
           rt_error(error, "out of memory for a fitted table; --format csv needs none");
}

static bool draw_held_rows(RtTableau *tableau, RtError *error) {
    if (tableau->is_streaming || tableau->has_begun) {
        return true;
    }
    tableau->has_begun = true;
    draw_header(tableau);
    const char *cursor = tableau->held.data;
    for (int64_t i = 0; i < tableau->row_count; i++) {
        cursor = draw_row(tableau, cursor);
        if (!rt_console_flush_if_full(tableau->console, error)) {
            return false;
        }
    }
    return true;
}

bool rt_tableau_holds_enough(const RtTableau *tableau) {
    return tableau->is_prompt && !tableau->has_begun && tableau->held.size >= ENOUGH_HELD_BYTES;
}

bool rt_tableau_flush(RtTableau *tableau, RtError *error) {
    return !tableau->is_prompt || tableau->row_count == 0 ||
           (check_held(tableau, error) && draw_held_rows(tableau, error));
}

bool rt_tableau_finish(RtTableau *tableau, RtError *error) {
    if (!check_held(tableau, error)) {
        return false;
    }
    if (tableau->row_count == 0) {
        rt_out_append_string(tableau->out, "Empty set\n");
        return true;
    }
    if (draw_as_document(tableau)) {
        return true;
    }
    if (!draw_held_rows(tableau, error)) {
        return false;
    }
    draw_border(tableau);
    rt_out_format(tableau->out, "%" PRId64 " row%s in set\n", tableau->row_count,
                  tableau->row_count == 1 ? "" : "s");

    return true;
}
