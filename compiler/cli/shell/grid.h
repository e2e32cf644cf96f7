// Fits a table to a width, and draws its lines on standard output.
//
//     +-------+----+
//     | name  |  n |
//     +-------+----+
//     | lilei | 12 |
//     +-------+----+
#pragma once
#include "compiler/api/stc.h"

typedef struct GridColumn {
    StcString name;
    bool is_numeric; // It is aligned to the right, and never cut to fit.
    int wanted;      // The width of the widest value that was measured.
    int width;
} GridColumn;

typedef struct Grid {
    GridColumn *columns;
    int count;
    int set_width; // If not 0, this cuts the columns, and the screen does not.
    int screen_width;
    int first; // The columns that are drawn are those from `first` up to `end`.
    int end;
    const char *line_end;
    int line_count; // Drawn since it was last zeroed.
    bool has_cut;   // Likewise.
} Grid;

// Forgets all that was measured, but for the names.
void grid_reset(Grid *grid);

// Cuts the widest columns until all fit, or as far as makes sense, and has them all drawn. Returns
// whether any width changed.
bool grid_fit(Grid *grid, int screen_width);

// Has only those columns drawn, from `first` on, that fit the screen side by side.
void grid_select_panel(Grid *grid, int first);

void grid_draw_header(Grid *grid);
void grid_draw_border(Grid *grid);

// These two are FoldVisitors of a Grid.
void grid_measure(void *user_data, const StcString *cells);
void grid_draw_row(void *user_data, const StcString *cells);
