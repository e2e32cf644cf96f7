#include "compiler/cli/shell/view.h"

#include "compiler/cli/shell/terminal.h"
#include "runtime/host.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    USUAL_SHOWN_ROWS = 1000,
    KEPT_ROWS = 100 * 1000, // More than are shown, for deletions to uncover.
    KEPT_BYTES = 64 << 20,
    WAITING_BYTES = 256 << 10, // Of changes, before the job has to wait for the terminal.
    FRAME_LINES = 7,           // All of a live table but its rows, and the line above it.
};

View view_create(int64_t start_ns, bool shows_time) {
    return (View){PTHREAD_MUTEX_INITIALIZER, shows_time, start_ns};
}

static double elapsed_seconds(const View *view) {
    return (double)(rt_stopwatch_ns() - view->start_ns) / 1e9;
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

void view_report(const View *view, const char *outcome) {
    if (view->shows_time) {
        fprintf(stderr, "%s (%.3f s)\n", outcome, elapsed_seconds(view));
    } else {
        fprintf(stderr, "%s\n", outcome);
    }
}

void view_report_written(const View *view, int64_t row_count) {
    char outcome[64];
    snprintf(outcome, sizeof outcome, "OK, %" PRId64 " row%s written", row_count,
             plural(row_count));
    view_report(view, outcome);
}

// ---- The live table

static void draw_status(const View *view, int width) {
    char hidden[48] = "";
    int hidden_count = view->grid.count - view->grid.end;
    if (hidden_count > 0) {
        snprintf(hidden, sizeof hidden, ", %d more column%s", hidden_count, plural(hidden_count));
    }
    char status[160];
    int64_t count = fold_row_count(view->fold);
    snprintf(status, sizeof status, "%" PRId64 " row%s%s, %.1f s. %s", count, plural(count), hidden,
             elapsed_seconds(view), view->is_stopping ? "Stopping." : "Running; Ctrl-C stops.");
    printf("%.*s\033[J\r", width, status);
}

// A -U that no change has followed for a whole frame stands alone, as it may after a HAVING.
static void drop_lone_retraction(View *view) {
    if (view->change_count == view->drawn_change_count) {
        fold_settle(view->fold);
    }
    view->drawn_change_count = view->change_count;
}

static void draw_frame(View *view) {
    Grid *grid = &view->grid;
    Screen screen = terminal_screen();
    int room = screen.height - FRAME_LINES;
    int first = view->has_updates ? room / 2 : 0; // Of rows that only come, the newest matter.
    fold_visit(view->fold, first, room - first, grid_measure, grid);
    grid_fit(grid, screen.width - 1); // To wipe the rest of a full line would wipe its end.
    grid_select_panel(grid, 0);
    grid->line_end = "\033[K\n";
    grid->line_count = 0;
    fputs("\033[?25l\033[?7l", stdout); // No cursor, and no line wraps.
    if (room > 0) {
        grid_draw_header(grid);
        fold_visit(view->fold, first, room - first, grid_draw_row, grid);
        grid_draw_border(grid);
    }
    draw_status(view, screen.width - 1);
    if (grid->line_count > 0) {
        printf("\033[%dA", grid->line_count);
    }
    fputs("\033[?7h", stdout);
    grid->line_end = "\n";
    view->is_on_screen = true;
}

static void wipe_frame(View *view) {
    if (view->is_on_screen && !view->change) {
        fputs(TERMINAL_END_LIVE, stdout);
        view->is_on_screen = false;
    }
}

// Columns that do not fit beside the others go in a further panel. Returns the rows left out.
static int64_t draw_final_table(View *view) {
    Grid *grid = &view->grid;
    int64_t last = view->shown_limit / 2;
    int64_t first = view->shown_limit - last;
    grid_reset(grid);
    int64_t left_out = fold_visit(view->fold, first, last, grid_measure, grid);
    grid_fit(grid, terminal_screen().width);
    grid->has_cut = false;
    for (int column = 0; column < grid->count; column = grid->end) {
        grid_select_panel(grid, column);
        grid_draw_header(grid);
        fold_visit(view->fold, first, last, grid_draw_row, grid);
        grid_draw_border(grid);
    }
    return left_out;
}

static void end_table(View *view) {
    wipe_frame(view);
    fold_settle(view->fold);
    int64_t left_out = fold_row_count(view->fold) > 0 ? draw_final_table(view) : 0;
    fflush(stdout);
    if (left_out > 0) {
        fprintf(stderr,
                "%" PRId64 " not shown; see SET 'sql-client.execution.max-table-result.rows'\n",
                left_out);
    }
    if (fold_stray_count(view->fold) > 0) {
        fputs("warning: the table has stale rows, as the query took back rows with other values "
              "than it gave them; see its changelog\n",
              stderr);
    }
}

// ---- The changelog

// Columns only widen, and the header comes again when they do.
static void draw_changes(View *view) {
    Grid *grid = &view->grid;
    int64_t count = fold_row_count(view->fold);
    if (count == 0) {
        return;
    }
    fold_visit(view->fold, count, 0, grid_measure, grid);
    if (grid_fit(grid, terminal_screen().width)) {
        grid_draw_header(grid);
    }
    fold_visit(view->fold, count, 0, grid_draw_row, grid);
    fold_clear(view->fold);
    view->is_on_screen = true;
}

static bool add_change(View *view, StcRowKind kind, const StcString *cells) {
    static const char *const kinds[] = {[STC_INSERT] = "+I",
                                        [STC_UPDATE_BEFORE] = "-U",
                                        [STC_UPDATE_AFTER] = "+U",
                                        [STC_DELETE] = "-D"};
    if (fold_bytes(view->fold) > WAITING_BYTES) {
        draw_changes(view);
    }
    view->change[0] = (StcString){kinds[kind], 2};
    memcpy(view->change + 1, cells, (size_t)(view->grid.count - 1) * sizeof *cells);
    return fold_apply(view->fold, STC_INSERT, view->change);
}

static void end_changelog(View *view) {
    draw_changes(view);
    if (view->is_on_screen) {
        grid_draw_border(&view->grid);
    }
    fflush(stdout);
}

// ---- The viewer

static void release(View *view) {
    fold_destroy(view->fold);
    free(view->grid.columns);
    free(view->change);
    view->fold = NULL;
    view->change = NULL;
    view->change_count = view->drawn_change_count = 0;
    view->has_updates = view->is_on_screen = false;
}

static GridColumn column_named(const char *name, bool is_numeric) {
    return (GridColumn){{name, (int32_t)strlen(name)}, is_numeric};
}

static FoldLimits fold_limits(const View *view, const StcResult *result) {
    if (view->change) {
        return (FoldLimits){INT64_MAX, SIZE_MAX};
    }
    int64_t shown = view->shown_limit;
    return (FoldLimits){result->is_streaming ? MAX(shown, KEPT_ROWS) : shown, KEPT_BYTES,
                        shown - shown / 2};
}

static bool allocate(View *view, const StcResult *result, bool is_changelog) {
    int count = result->column_count + is_changelog;
    GridColumn *columns = calloc((size_t)count, sizeof *columns);
    view->grid = (Grid){columns, count, result->max_column_width, .line_end = "\n"};
    view->change = is_changelog ? calloc((size_t)count, sizeof *view->change) : NULL;
    view->fold = fold_create(count, fold_limits(view, result));
    if (!columns || !view->fold || (is_changelog && !view->change)) {
        release(view);
        return false;
    }
    if (is_changelog) {
        *columns++ = column_named("op", false);
    }
    for (int i = 0; i < result->column_count; i++) {
        columns[i] = column_named(result->columns[i].name, result->columns[i].is_numeric);
    }
    return true;
}

static bool begin(void *user_data, const StcResult *result) {
    View *view = user_data;
    bool can_redraw = terminal_moves_cursor() && !result->reads_input;
    pthread_mutex_lock(&view->lock);
    view->shown_limit = result->max_rows > 0 ? result->max_rows : USUAL_SHOWN_ROWS;
    view->is_live = result->is_streaming;
    bool is_ready =
        allocate(view, result, result->is_streaming && (result->wants_changelog || !can_redraw));
    pthread_mutex_unlock(&view->lock);
    if (!result->reads_input) {
        terminal_switch_off(ECHO); // What is typed ahead would land in the table.
    }
    return is_ready;
}

static bool add(void *user_data, StcRowKind kind, const StcString *cells) {
    View *view = user_data;
    pthread_mutex_lock(&view->lock);
    view->change_count++;
    view->has_updates |= kind != STC_INSERT;
    bool is_added =
        view->change ? add_change(view, kind, cells) : fold_apply(view->fold, kind, cells);
    pthread_mutex_unlock(&view->lock);
    return is_added;
}

static void report_result(View *view, bool is_whole) {
    int64_t count = view->change ? view->change_count : fold_row_count(view->fold);
    const char *noun = view->change ? "change" : "row";
    if (view->grid.has_cut && count > 0) {
        fputs("Long values are cut; see SET 'table.display.max-column-width'\n", stderr);
    }
    if (!is_whole && !view->is_stopping) {
        return; // An error follows.
    }
    char outcome[64] = "Empty set";
    if (!is_whole || count > 0) {
        snprintf(outcome, sizeof outcome, "%s%" PRId64 " %s%s%s", is_whole ? "" : "Stopped with ",
                 count, noun, plural(count), is_whole && !view->change ? " in set" : "");
    }
    view_report(view, outcome);
    view->has_reported = true;
    view->start_ns = rt_stopwatch_ns();
}

static void end(void *user_data, bool is_whole) {
    View *view = user_data;
    pthread_mutex_lock(&view->lock);
    (view->change ? end_changelog : end_table)(view);
    report_result(view, is_whole);
    release(view);
    pthread_mutex_unlock(&view->lock);
}

StcViewer view_viewer(View *view) {
    return (StcViewer){begin, add, end, view};
}

// ---- From outside the job

void view_refresh(View *view) {
    pthread_mutex_lock(&view->lock);
    if (view->change) {
        draw_changes(view);
    } else if (view->fold && view->is_live) {
        drop_lone_retraction(view);
        draw_frame(view);
    }
    fflush(stdout);
    pthread_mutex_unlock(&view->lock);
}

void view_note_stop(View *view) {
    pthread_mutex_lock(&view->lock);
    view->is_stopping = true;
    pthread_mutex_unlock(&view->lock);
}

void view_notice(void *user_data, const char *message) {
    View *view = user_data;
    pthread_mutex_lock(&view->lock);
    if (view->change) {
        draw_changes(view);
    }
    wipe_frame(view);
    fflush(stdout);
    fprintf(stderr, "%s\n", message);
    pthread_mutex_unlock(&view->lock);
}
