#include "compiler/testing/diff.h"

#include "compiler/base/spelling.h"
#include "compiler/testing/spell.h"
#include "stdlib/display.h"

#include <limits.h>
#include <sys/param.h>

enum {
    MOST_SHOWN_DIFFERENCES = 20,
    CONTEXT_ROWS = 2,         // Equal ones, on each side of a difference.
    MOST_PAIRED_ROWS = 200,   // Further missing rows are given no counterpart.
    WIDEST_ALIGNED_CELL = 60, // A wider one does not widen the others.
};

// ---- Lining up

static int count_equal_values(const TestRow *left, const TestRow *right) {
    int count = 0;
    for (int i = 0; i < left->values.count; i++) {
        count += strcmp(left->values.items[i], right->values.items[i]) == 0;
    }
    return count;
}

static bool are_equal(const TestRow *left, const TestRow *right) {
    return left->kind == right->kind && count_equal_values(left, right) == left->values.count;
}

static void add_pair(Tester *t, Diff *diff, const TestRow *expected, const TestRow *actual) {
    bool is_equal = expected && actual && are_equal(expected, actual);
    TEST_PUSH(t, &diff->pairs, (Pair){expected, actual, is_equal});
    diff->difference_count += !is_equal;
}

// What both end with is set apart, and the rest is compared place by place, so that one missing or
// added change does not make all after it differ.
static void line_up_changes(Tester *t, Diff *diff, TestRows expected, TestRows actual) {
    int shorter = MIN(expected.count, actual.count);
    int head = 0;
    while (head < shorter && are_equal(&expected.items[head], &actual.items[head])) {
        head++;
    }
    int tail = 0;
    while (head + tail < shorter && are_equal(&expected.items[expected.count - 1 - tail],
                                              &actual.items[actual.count - 1 - tail])) {
        tail++;
    }
    for (int i = 0; i < MAX(expected.count, actual.count) - tail; i++) {
        add_pair(t, diff, i < expected.count - tail ? &expected.items[i] : NULL,
                 i < actual.count - tail ? &actual.items[i] : NULL);
    }
    for (int i = tail; i > 0; i--) {
        add_pair(t, diff, &expected.items[expected.count - i], &actual.items[actual.count - i]);
    }
}

// For each expected row, the position of an equal actual one, or NAME_ABSENT.
static int *match_equal_rows(Tester *t, TestRows expected, TestRows actual, bool *is_taken) {
    StdArena *arena = &t->context.arena;
    NameIndex first_free = {0};
    int *next_equal = TEST_ARRAY(t, int, actual.count);
    for (int i = actual.count - 1; i >= 0; i--) {
        if (actual.items[i].kind == RT_INSERT) {
            next_equal[i] = name_index_put(arena, &first_free,
                                           row_identity(t, &actual.items[i], (IntList){0}), i);
        }
    }
    int *matches = TEST_ARRAY(t, int, expected.count);
    for (int i = 0; i < expected.count; i++) {
        const char *identity = row_identity(t, &expected.items[i], (IntList){0});
        matches[i] = name_index_find(&first_free, identity);
        if (matches[i] != NAME_ABSENT) {
            is_taken[matches[i]] = true;
            name_index_put(arena, &first_free, identity, next_equal[matches[i]]);
        }
    }
    return matches;
}

// The free row that shares the most values with this one, if that is at least half of them.
static int take_likest(const TestRow *row, TestRows actual, bool *is_taken) {
    int best = NAME_ABSENT;
    int best_count = (row->values.count - 1) / 2;
    for (int i = 0; i < actual.count; i++) {
        int count = is_taken[i] ? 0 : count_equal_values(row, &actual.items[i]);
        if (count > best_count) {
            best = i;
            best_count = count;
        }
    }
    if (best != NAME_ABSENT) {
        is_taken[best] = true;
    }
    return best;
}

static void line_up_tables(Tester *t, Diff *diff, TestRows expected, TestRows actual) {
    bool *is_taken = TEST_ARRAY(t, bool, actual.count);
    const int *matches = match_equal_rows(t, expected, actual, is_taken);
    for (int i = 0; i < expected.count; i++) {
        int match = matches[i] == NAME_ABSENT && diff->difference_count < MOST_PAIRED_ROWS
                        ? take_likest(&expected.items[i], actual, is_taken)
                        : matches[i];
        add_pair(t, diff, &expected.items[i], match == NAME_ABSENT ? NULL : &actual.items[match]);
    }
    for (int i = 0; i < actual.count; i++) {
        if (!is_taken[i]) {
            add_pair(t, diff, NULL, &actual.items[i]);
        }
    }
}

Diff diff_make(Tester *t, const Port *port, const Listing *listing, TestRows actual,
               bool is_changelog) {
    Diff diff = {port, listing, .shows_kinds = listing->has_kinds};
    diff.shows_kinds |= is_changelog && port->changes != CHANGES_INSERT;
    LIST_EACH (row, actual) {
        diff.shows_kinds |= row->kind != RT_INSERT;
    }
    (is_changelog ? line_up_changes : line_up_tables)(t, &diff, listing->rows, actual);
    return diff;
}

// ---- Bars

NameList diff_titles(Tester *t, const Diff *diff) {
    NameList titles = {0};
    if (diff->shows_kinds) {
        TEST_PUSH(t, &titles, row_kind_title(diff->port));
    }
    LIST_EACH (column, diff->listing->columns) {
        StdBytes name = std_bytes_of(diff->port->columns.items[*column].name);
        TEST_PUSH(t, &titles, spelt_in_bars(t, spelt_string(t, name)));
    }
    return titles;
}

NameList diff_cells(Tester *t, const Diff *diff, const TestRow *row) {
    NameList cells = {0};
    if (diff->shows_kinds) {
        TEST_PUSH(t, &cells, row_kind_name(row->kind));
    }
    LIST_EACH (value, row->values) {
        TEST_PUSH(t, &cells, spelt_in_bars(t, *value));
    }
    return cells;
}

static int width_of(const char *cell) {
    return std_display_fit(std_bytes_of(cell), INT_MAX / 2).width;
}

void bars_widen(NameList cells, int *widths) {
    for (int i = 0; i < cells.count; i++) {
        int width = width_of(cells.items[i]);
        widths[i] = width > WIDEST_ALIGNED_CELL ? widths[i] : MAX(widths[i], width);
    }
}

const char *bars_draw(Tester *t, NameList cells, const int *widths) {
    StdText line = {0};
    for (int i = 0; i < cells.count; i++) {
        int padding = widths[i] - width_of(cells.items[i]);
        test_append(t, &line, "| %s%*s ", cells.items[i], MAX(padding, 0), "");
    }
    test_append(t, &line, "|");
    return test_string(t, std_text_bytes(line));
}

// ---- Showing

static const char *summarize(Tester *t, const Diff *diff) {
    static const char *const one[] = {"is missing", "is unexpected", "differs"};
    static const char *const many[] = {"are missing", "are unexpected", "differ"};
    int counts[3] = {0};
    LIST_EACH (pair, diff->pairs) {
        counts[!pair->actual ? 0 : !pair->expected ? 1 : 2] += !pair->is_equal;
    }
    NameList parts = {0};
    for (int i = 0; i < STD_COUNT(counts); i++) {
        if (counts[i] > 0) {
            TEST_PUSH(t, &parts,
                      TEST_FORMAT(t, "%d row%s %s", counts[i], spelling_plural(counts[i]),
                                  counts[i] == 1 ? one[i] : many[i]));
        }
    }
    return spelling_joined(t->c, parts, ", ");
}

static const char *name_differences(Tester *t, const Diff *diff, const Pair *pair) {
    NameList titles = diff_titles(t, diff);
    NameList expected = diff_cells(t, diff, pair->expected);
    NameList actual = diff_cells(t, diff, pair->actual);
    NameList differing = {0};
    for (int i = 0; i < titles.count; i++) {
        if (strcmp(expected.items[i], actual.items[i]) != 0) {
            TEST_PUSH(t, &differing, titles.items[i]);
        }
    }
    return TEST_FORMAT(t, "differs in %s", spelling_joined(t->c, differing, ", "));
}

static const char *name_line(Tester *t, const Diff *diff, const TestRow *row) {
    Place place = row->origin->line.place;
    return diff->listing->document ? TEST_FORMAT(t, "%s:%d", place.document->path, place.line)
                                   : TEST_FORMAT(t, "line %d", place.line);
}

typedef struct Shown {
    char mark; // 0 for a gap.
    NameList cells;
    const char *remark;
} Shown;
typedef LIST(Shown) ShownList;

static void add_shown(Tester *t, const Diff *diff, const Pair *pair, ShownList *shown) {
    if (pair->is_equal) {
        TEST_PUSH(t, shown, (Shown){' ', diff_cells(t, diff, pair->actual)});
        return;
    }
    if (pair->expected) {
        const char *remark = TEST_FORMAT(t, "%s, %s", pair->actual ? "expected" : "missing",
                                         name_line(t, diff, pair->expected));
        TEST_PUSH(t, shown, (Shown){'-', diff_cells(t, diff, pair->expected), remark});
    }
    if (pair->actual) {
        const char *remark = pair->expected ? name_differences(t, diff, pair) : "unexpected";
        TEST_PUSH(t, shown, (Shown){'+', diff_cells(t, diff, pair->actual), remark});
    }
}

static bool is_near_difference(const Diff *diff, int index) {
    for (int i = MAX(index - CONTEXT_ROWS, 0); i <= index + CONTEXT_ROWS; i++) {
        if (i < diff->pairs.count && !diff->pairs.items[i].is_equal) {
            return true;
        }
    }
    return false;
}

static ShownList choose_shown(Tester *t, const Diff *diff) {
    ShownList shown = {0};
    TEST_PUSH(t, &shown, (Shown){' ', diff_titles(t, diff)});
    int left = MOST_SHOWN_DIFFERENCES;
    for (int i = 0; i < diff->pairs.count; i++) {
        if (left > 0 && is_near_difference(diff, i)) {
            add_shown(t, diff, &diff->pairs.items[i], &shown);
            left -= !diff->pairs.items[i].is_equal;
        } else if (LIST_LAST(shown).mark) {
            TEST_PUSH(t, &shown, (Shown){0});
        }
    }
    return shown;
}

void diff_show(Tester *t, const Diff *diff, StdText *report) {
    ShownList shown = choose_shown(t, diff);
    int *widths = TEST_ARRAY(t, int, shown.items->cells.count);
    LIST_EACH (row, shown) {
        bars_widen(row->cells, widths);
    }
    test_append(t, report, "%s\n", summarize(t, diff));
    LIST_EACH (row, shown) {
        test_append(t, report, "%c %s%s%s\n", row->mark ? row->mark : ' ',
                    row->mark ? bars_draw(t, row->cells, widths) : "...", row->remark ? "  " : "",
                    row->remark ? row->remark : "");
    }
}
