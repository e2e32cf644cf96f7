#include "compiler/api/console/viewer.h"

#include "runtime/connectors/cells.h"
#include "runtime/connectors/output/result.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

typedef struct Viewer {
    RtViewer port; // First, so that its functions find the rest from it.
    Attachment attachment;
    StcViewer program;
    StcResult result;
    StcResultColumn *columns; // These two are on the heap while a result is open.
    StcString *cells;
} Viewer;

bool viewer_check_settings(Compiler *c) {
    static const char *const modes[] = {"table", "changelog", "tableau", NULL};
    OptionList entries = c->settings->entries;
    return option_choice(c, entries, RT_RESULT_MODE, modes, &(int){0}) &&
           option_integer(c, entries, RT_RESULT_MAX_ROWS, 1, INT32_MAX, &(int64_t){0});
}

static bool has_mode(const RtEndpoint *endpoint, const char *mode) {
    return strcasecmp(rt_endpoint_property(endpoint, RT_RESULT_MODE, ""), mode) == 0;
}

static int count_of(const RtEndpoint *endpoint, const char *key) {
    long count = strtol(rt_endpoint_property(endpoint, key, "0"), NULL, 10);
    return (int)MAX(0, MIN(count, INT32_MAX));
}

static bool takes(const RtEndpoint *endpoint) {
    return !rt_result_has_style(endpoint, RT_STYLE_DESCRIPTION) && !has_mode(endpoint, "tableau");
}

static void release(Viewer *viewer) {
    free(viewer->columns);
    free(viewer->cells);
}

static bool open_result(RtViewer *port, const RtEndpoint *endpoint, RtError *error) {
    Viewer *viewer = (Viewer *)port;
    int count = rt_endpoint_property_count(endpoint, RT_RESULT_COLUMN);
    viewer->columns = calloc((size_t)count, sizeof *viewer->columns);
    viewer->cells = calloc((size_t)count, sizeof *viewer->cells);
    for (int i = 0; viewer->columns && i < count; i++) {
        viewer->columns[i] =
            (StcResultColumn){rt_endpoint_property_at(endpoint, RT_RESULT_COLUMN, i),
                              rt_endpoint_number_at(endpoint, RT_RESULT_NUMERIC, i) != 0};
    }
    viewer->result = (StcResult){.columns = viewer->columns,
                                 .column_count = count,
                                 .is_streaming = rt_result_has_style(endpoint, RT_STYLE_STREAMING),
                                 .wants_changelog = has_mode(endpoint, "changelog"),
                                 .reads_input = viewer->result.reads_input,
                                 .max_column_width = count_of(endpoint, RT_RESULT_SET_WIDTH),
                                 .max_rows = count_of(endpoint, RT_RESULT_MAX_ROWS)};
    if (viewer->columns && viewer->cells &&
        viewer->program.begin(viewer->program.user_data, &viewer->result)) {
        return true;
    }
    release(viewer);
    return rt_out_of_memory(error);
}

static bool write_rows(RtViewer *port, const RtRecord *records, size_t count, RtError *error) {
    static const StcRowKind kinds[] = {[RT_INSERT] = STC_INSERT,
                                       [RT_UPDATE_BEFORE] = STC_UPDATE_BEFORE,
                                       [RT_UPDATE_AFTER] = STC_UPDATE_AFTER,
                                       [RT_DELETE] = STC_DELETE};
    Viewer *viewer = (Viewer *)port;
    for (const RtRecord *record = records; record < records + count; record++) {
        const char *cursor = record->payload.data;
        for (int i = 0; i < viewer->result.column_count; i++) {
            StdBytes cell = rt_cell_next(&cursor);
            viewer->cells[i] = (StcString){cell.data, cell.length};
        }
        if (!viewer->program.add(viewer->program.user_data, kinds[record->slot.kind],
                                 viewer->cells)) {
            return rt_out_of_memory(error);
        }
    }
    return true;
}

static void close_result(RtViewer *port, bool is_whole) {
    Viewer *viewer = (Viewer *)port;
    viewer->program.end(viewer->program.user_data, is_whole);
    release(viewer);
}

Attachment *viewer_create(StdArena *arena, const StcViewer *program, bool reads_input) {
    Viewer *viewer = ARENA_NEW(arena, Viewer);
    *viewer = (Viewer){.port = {takes, open_result, write_rows, close_result},
                       .attachment = {.name = RT_RESULT_VIEWER, .object = viewer},
                       .program = *program,
                       .result.reads_input = reads_input};
    return &viewer->attachment;
}
