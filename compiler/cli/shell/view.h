// Shows the results of one job on the terminal, as a live table or as a changelog. Thread-safe.
//
// Between two frames of a live table the cursor waits at its top left corner, so it can be wiped
// whatever a resize has done to its lines.
#pragma once
#include "compiler/cli/shell/fold.h"
#include "compiler/cli/shell/grid.h"

#include <pthread.h>

typedef struct View {
    pthread_mutex_t lock;
    bool shows_time;
    int64_t start_ns;  // Of the statement at hand.
    bool is_stopping;  // Ctrl-C was pressed.
    bool has_reported; // A result has ended, and said how it went.

    // Of the result at hand, if there is a `fold`.
    Fold *fold; // Of a changelog, it holds the changes that are not shown yet.
    Grid grid;
    StcString *change; // Room for the kind and the cells of one; NULL unless it is a changelog.
    int64_t shown_limit;
    int64_t change_count;
    int64_t drawn_change_count; // What that was at the last frame.
    bool is_live; // Otherwise its rows come at the end, and the job shows its progress till then.
    bool has_updates;
    bool is_on_screen; // A frame, or the header of a changelog.
} View;

View view_create(int64_t start_ns, bool shows_time);
StcViewer view_viewer(View *view);

// Draws what has come since the last time.
void view_refresh(View *view);
void view_note_stop(View *view);

// An StcNoticeHandler of a View. The message goes to standard error, above a live table.
void view_notice(void *user_data, const char *message);

// Says how a statement without a result went, and how long it took.
void view_report(const View *view, const char *outcome);
void view_report_written(const View *view, int64_t row_count);
