#include "compiler/cli/shell/grid.h"

#include "stdlib/display.h"

#include <limits.h>
#include <stdio.h>
#include <sys/param.h>

enum {
    FRAME_WIDTH = 3,  // What "| " and " " add to a column.
    LEAST_CUT = 24,   // Enough for a timestamp.
    CROWDED_CUT = 40, // Where no cut would make all the columns fit.
};

static const char ELLIPSIS[] = "...";

static StdBytes text_of(StcString cell) {
    return cell.data ? (StdBytes){cell.data, cell.length} : std_bytes_of("<NULL>");
}

static int width_of(StcString cell) {
    return std_display_fit(text_of(cell), INT_MAX).width;
}

// ---- Widths

void grid_reset(Grid *grid) {
    for (int i = 0; i < grid->count; i++) {
        grid->columns[i].wanted = 0;
    }
}

void grid_measure(void *user_data, const StcString *cells) {
    Grid *grid = user_data;
    for (int i = 0; cells && i < grid->count; i++) {
        grid->columns[i].wanted = MAX(grid->columns[i].wanted, width_of(cells[i]));
    }
}

static int width_at_cut(const GridColumn *column, int cut) {
    int width = MIN(MAX(column->wanted, width_of(column->name)), cut);
    return column->is_numeric ? MAX(width, column->wanted) : width;
}

static bool fits_at_cut(const Grid *grid, int cut) {
    int64_t total = 1;
    for (int i = 0; i < grid->count && total <= grid->screen_width; i++) {
        total += width_at_cut(&grid->columns[i], cut) + FRAME_WIDTH;
    }
    return total <= grid->screen_width;
}

static int choose_cut(const Grid *grid) {
    int widest = MAX(grid->screen_width - FRAME_WIDTH - 1, 1);
    for (int cut = widest; cut >= LEAST_CUT; cut--) {
        if (fits_at_cut(grid, cut)) {
            return cut;
        }
    }
    return MIN(widest, CROWDED_CUT);
}

bool grid_fit(Grid *grid, int screen_width) {
    grid->screen_width = screen_width;
    grid->first = 0;
    grid->end = grid->count;
    int cut = grid->set_width > 0 ? grid->set_width : choose_cut(grid);
    bool has_changed = false;
    for (GridColumn *column = grid->columns; column < grid->columns + grid->count; column++) {
        int width = width_at_cut(column, cut);
        has_changed |= width != column->width;
        column->width = width;
    }
    return has_changed;
}

void grid_select_panel(Grid *grid, int first) {
    int room = grid->screen_width - 1;
    grid->first = grid->end = first;
    do {
        room -= grid->columns[grid->end++].width + FRAME_WIDTH;
    } while (grid->end < grid->count && grid->columns[grid->end].width + FRAME_WIDTH <= room);
}

// ---- Drawing

static void put_repeated(char byte, int count) {
    for (int i = 0; i < count; i++) {
        putchar(byte);
    }
}

static void put_shown(StdBytes text) {
    for (int32_t offset = 0; offset < text.length;) {
        StdGlyph glyph = std_display_glyph(text, offset);
        if (glyph.escape[0]) {
            fputs(glyph.escape, stdout);
        } else {
            fwrite(text.data + offset, 1, (size_t)glyph.length, stdout);
        }
        offset += glyph.length;
    }
}

// Terminals disagree on the width of an emoji with a joiner, a variation selector or a skin tone.
static bool has_disputed_width(StdBytes text) {
    static const char *const marks[] = {"\u200D", "\uFE0F", "\xF0\x9F\x8F"};
    for (int i = 0; i < STD_COUNT(marks); i++) {
        if (memmem(text.data, (size_t)text.length, marks[i], strlen(marks[i]))) {
            return true;
        }
    }
    return false;
}

// `position` is where on the screen the cell ends.
static void draw_cell(Grid *grid, const GridColumn *column, StdBytes text, int position) {
    StdDisplayFit fit = std_display_fit(text, column->width);
    int dot_count = 0;
    if (fit.length < text.length) {
        dot_count = MIN(column->width, (int)strlen(ELLIPSIS));
        fit = std_display_fit(text, column->width - dot_count);
        grid->has_cut |= text.data != ELLIPSIS;
    }
    text.length = fit.length;
    int padding = column->width - fit.width - dot_count;
    fputs("| ", stdout);
    put_repeated(' ', column->is_numeric ? padding : 0);
    put_shown(text);
    put_repeated('.', dot_count);
    put_repeated(' ', column->is_numeric ? 1 : padding + 1);
    if (position < grid->screen_width && has_disputed_width(text)) {
        printf("\033[K\033[%dG", position + 1);
    }
}

static void end_line(Grid *grid, char edge) {
    printf("%c%s", edge, grid->line_end);
    grid->line_count++;
}

static void draw_line(Grid *grid, const StcString *cells, bool is_header) {
    int position = 0;
    for (int i = grid->first; i < grid->end; i++) {
        const GridColumn *column = &grid->columns[i];
        StdBytes text = is_header ? text_of(column->name)
                        : cells   ? text_of(cells[i])
                                  : std_bytes_of(ELLIPSIS);
        position += column->width + FRAME_WIDTH;
        draw_cell(grid, column, text, position);
    }
    end_line(grid, '|');
}

void grid_draw_row(void *user_data, const StcString *cells) {
    draw_line(user_data, cells, false);
}

void grid_draw_border(Grid *grid) {
    for (int i = grid->first; i < grid->end; i++) {
        putchar('+');
        put_repeated('-', grid->columns[i].width + FRAME_WIDTH - 1);
    }
    end_line(grid, '+');
}

void grid_draw_header(Grid *grid) {
    grid_draw_border(grid);
    draw_line(grid, NULL, true);
    grid_draw_border(grid);
}
