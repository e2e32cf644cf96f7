// The sink that prints a query's result, in the endpoint's result_format.
//
// A record's payload is a JSON object for RT_RESULT_JSON, and otherwise cells (cells.h).
#pragma once
#include "runtime/connector.h"

// The endpoint's properties.
#define RT_RESULT_COLUMN "column"       // One for each column: its name.
#define RT_RESULT_WIDTH "width"         // One for each column: the width that its type needs.
#define RT_RESULT_MAX_WIDTH "max-width" // The most that a fitted column may take.
#define RT_RESULT_STYLE "style"         // One of the three below.
#define RT_RESULT_NUMERIC "numeric"     // One for each column: 1 for a number, and otherwise 0.
#define RT_RESULT_PROMPT "prompt"       // Present if a fitted table does not wait for its last row.

// These settings are properties too, if they are set.
#define RT_RESULT_MODE "sql-client.execution.result-mode"
#define RT_RESULT_MAX_ROWS "sql-client.execution.max-table-result.rows"
#define RT_RESULT_SET_WIDTH "table.display.max-column-width"

#define RT_STYLE_STREAMING "streaming"     // Rows show their kind; a table has fixed widths.
#define RT_STYLE_BATCH "batch"             // A table is fitted to its rows.
#define RT_STYLE_DESCRIPTION "description" // Likewise, but nothing is cut and NULL is blank.

// What a program has, under this name, to show results itself. RtHost's `find` gives it.
#define RT_RESULT_VIEWER "result viewer"

typedef struct RtViewer RtViewer;
struct RtViewer {
    bool (*takes)(const RtEndpoint *endpoint); // Asked of each result that would be a table.
    bool (*open)(RtViewer *viewer, const RtEndpoint *endpoint, RtError *error);
    bool (*write)(RtViewer *viewer, const RtRecord *records, size_t count, RtError *error);
    void (*close)(RtViewer *viewer, bool is_whole);
};

HELPER const RtSinkType *rt_result_sink(void);

static inline bool rt_result_has_style(const RtEndpoint *endpoint, const char *style) {
    return strcmp(rt_endpoint_property(endpoint, RT_RESULT_STYLE, ""), style) == 0;
}
