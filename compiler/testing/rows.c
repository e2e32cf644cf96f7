#include "compiler/testing/rows.h"

#include "compiler/base/positions.h"
#include "compiler/base/spelling.h"
#include "compiler/testing/spell.h"
#include "runtime/connectors/output/console.h"

#include <strings.h>
#include <unistd.h>

enum { KIND_COLUMN = -2, SPARE_COLUMN = -3 };

const char *row_kind_name(RtRowKind kind) {
    return rt_row_kind_text((int32_t)kind).data;
}

const char *row_kind_title(const Port *port) {
    LIST_EACH (column, port->columns) {
        if (strcasecmp(column->name, "op") == 0) {
            return "$op";
        }
    }
    return "op";
}

// ---- Reading

typedef struct Reading {
    Speller speller;
    const Action *action;
    const Port *port;
    Listing *listing;
    IntList targets; // For each title, a position in the port, KIND_COLUMN or SPARE_COLUMN.
    bool allows_spare_columns;
} Reading;

static ColumnKind column_kind(const Reading *r, int column) {
    return r->speller.is_input ? r->port->table->columns.items[column].kind : COLUMN_PHYSICAL;
}

// A query may give two columns one name, which then stands for each in turn.
static int find_unused_column(const Reading *r, NameList names, const char *title) {
    int column = sheet_find_title(names, title);
    for (int i = column + 1; column >= 0 && i < names.count; i++) {
        if (positions_contain(r->targets, column) && strcmp(names.items[i], title) == 0) {
            column = i;
        }
    }
    return column;
}

static bool read_title(Reading *r, NameList names, const SheetCell *cell) {
    Tester *t = r->speller.t;
    const char *title = test_string(t, cell->text);
    bool is_kind = strcasecmp(title, row_kind_title(r->port)) == 0 || strcmp(title, "$op") == 0;
    int column = is_kind ? KIND_COLUMN : find_unused_column(r, names, title);
    if (column == -1 && r->allows_spare_columns) {
        TEST_PUSH(t, &r->targets, SPARE_COLUMN);
        return true;
    }
    if (column == -1) {
        return test_error(t, cell->place, test_suggest(t, title, names, "its columns are"),
                          "'%s' has no column '%s'", r->port->name, title);
    }
    if (positions_contain(r->targets, column)) {
        return test_error(t, cell->place, NULL, "column '%s' is named twice", title);
    }
    if (!is_kind && column_kind(r, column) == COLUMN_COMPUTED) {
        return test_error(t, cell->place,
                          r->port->table->columns.items[column].is_processing_time
                              ? "set the time with 'clock' or 'advance'"
                              : "give the columns that it is computed from",
                          "column '%s' is computed by the job", title);
    }
    TEST_PUSH(t, &r->targets, column);
    if (is_kind) {
        r->listing->has_kinds = true;
    } else {
        TEST_PUSH(t, &r->listing->columns, column);
    }
    return true;
}

static bool read_kind(Tester *t, const SheetCell *cell, RtRowKind *kind) {
    StdBytes text =
        cell->kind == CELL_JSON ? spelt_text(t, test_string(t, cell->text)) : cell->text;
    const char *name = test_string(t, text);
    for (*kind = RT_INSERT; *kind <= RT_DELETE; ++*kind) {
        if (cell->kind == CELL_NULL || strcasecmp(name, row_kind_name(*kind)) == 0) {
            return true;
        }
    }
    return test_error(t, cell->place, "the kinds are +I, -U, +U and -D",
                      "'%s' is not a kind of row", name);
}

// A table that is only looked up may change in any way, and one of upserts takes +I for +U.
static bool check_given_kind(const Reading *r, TestRow *row) {
    Tester *t = r->speller.t;
    ChangelogMode changes = r->port->is_scanned ? r->port->changes : CHANGES_ALL;
    if (row->kind == RT_INSERT && !(changes & CHANGES_INSERT)) {
        row->kind = RT_UPDATE_AFTER;
    }
    return (changes & 1U << row->kind) ||
           test_error(t, row->origin->line.place,
                      changes == CHANGES_INSERT ? "its connector and format only insert"
                                                : "it holds upserts, which are +U and -D",
                      "table '%s' cannot have a %s row", r->port->name, row_kind_name(row->kind));
}

static bool read_row(const Reading *r, const SheetRow *written) {
    Tester *t = r->speller.t;
    FieldList columns = r->port->columns;
    TestRow row = {.origin = written};
    const SheetCell **cells = TEST_ARRAY(t, const SheetCell *, columns.count);
    for (int i = 0; i < written->cells.count; i++) {
        int target = r->targets.items[i];
        if (target >= 0) {
            cells[target] = &written->cells.items[i];
        } else if (target == KIND_COLUMN && !read_kind(t, &written->cells.items[i], &row.kind)) {
            return false;
        }
    }
    bool is_input = r->speller.is_input;
    const SheetCell absent = {CELL_NULL, .place = written->line.place};
    for (int i = 0; i < (is_input ? columns.count : r->listing->columns.count) && !t->error; i++) {
        int column = is_input ? i : r->listing->columns.items[i];
        TEST_PUSH(t, &row.values,
                  column_kind(r, column) == COLUMN_COMPUTED
                      ? SPELT_NULL
                      : spell_cell(&r->speller, cells[column] ? cells[column] : &absent,
                                   &columns.items[column]));
    }
    if (t->error || (is_input && !check_given_kind(r, &row))) {
        return false;
    }
    TEST_PUSH(t, &r->listing->rows, row);
    return true;
}

static bool read_sheet(const Reading *r, bool may_be_absent) {
    Tester *t = r->speller.t;
    const Action *action = r->action;
    Listing *listing = r->listing;
    *listing = (Listing){.sheet = action->sheet};
    if (!action->path) {
        return true;
    }
    if (may_be_absent && access(action->path, F_OK) != 0) {
        Document *empty = TEST_ARRAY(t, Document, 1);
        *empty = (Document){action->path, test_string(t, (StdBytes){0})};
        listing->document = empty;
    } else {
        listing->document = document_read(t, action->path, action->path_place);
    }
    NameList names = {0};
    for (int i = 0; i < r->port->columns.count; i++) {
        if (column_kind(r, i) == COLUMN_PHYSICAL) {
            TEST_PUSH(t, &names, r->port->columns.items[i].name);
        }
    }
    return listing->document && sheet_read(t, &listing->sheet, listing->document, names);
}

// Only then can a title that is no column's not be a misspelt one.
static bool names_every_column(const Reading *r) {
    NameList titles = {0};
    LIST_EACH (title, r->listing->sheet.header.cells) {
        TEST_PUSH(r->speller.t, &titles, test_string(r->speller.t, title->text));
    }
    for (int i = 0; i < r->port->columns.count; i++) {
        if (column_kind(r, i) != COLUMN_COMPUTED &&
            sheet_find_title(titles, r->port->columns.items[i].name) < 0) {
            return false;
        }
    }
    return true;
}

static bool read_titles(Reading *r) {
    Tester *t = r->speller.t;
    r->allows_spare_columns = r->speller.is_input && r->action->path && names_every_column(r);
    NameList names = names_of_fields(t->c, r->port->columns);
    LIST_EACH (title, r->listing->sheet.header.cells) {
        if (!read_title(r, names, title)) {
            return false;
        }
    }
    if (r->listing->columns.count == 0) {
        r->listing->columns = positions_first(t->c, names.count);
    }
    return true;
}

static bool read_rows(const Reading *r) {
    LIST_EACH (row, r->listing->sheet.rows) {
        if (!read_row(r, row)) {
            return false;
        }
    }
    return true;
}

bool listing_read_given(Tester *t, const Action *action, const Port *port, Listing *listing) {
    Reading r = {{t, port->zone, .is_input = true}, action, port, listing};
    return read_sheet(&r, false) && read_titles(&r) && read_rows(&r);
}

bool listing_read_expected(Tester *t, const Action *action, const Port *port, bool is_replaceable,
                           Listing *listing) {
    Reading r = {{t, port->zone}, action, port, listing};
    if (!read_sheet(&r, is_replaceable) || !read_titles(&r) || !read_rows(&r)) {
        return false;
    }
    LIST_EACH (row, listing->rows) {
        if (row->kind != RT_INSERT && action->kind == ACTION_EXPECT_TABLE) {
            return test_error(t, row->origin->line.place,
                              TEST_FORMAT(t, "to check the changes, write 'expect changelog of %s'",
                                          port_spelling(t, port)),
                              "a table has no %s row", row_kind_name(row->kind));
        }
    }
    return true;
}

// ---- Tables

static NameList select_values(Tester *t, NameList values, IntList columns) {
    NameList selected = {0};
    LIST_EACH (column, columns) {
        TEST_PUSH(t, &selected, values.items[*column]);
    }
    return selected;
}

const char *row_identity(Tester *t, const TestRow *row, IntList columns) {
    return spelling_joined(
        t->c, columns.count > 0 ? select_values(t, row->values, columns) : row->values, "\n");
}

TestRows rows_fold(Tester *t, const Port *port, TestRows changes) {
    NameIndex newest = {0}; // Of the rows that are there, for each identity.
    int *older = TEST_ARRAY(t, int, changes.count);
    bool *is_there = TEST_ARRAY(t, bool, changes.count);
    for (int i = 0; i < changes.count; i++) {
        const char *identity = row_identity(t, &changes.items[i], port->key);
        int found = name_index_find(&newest, identity);
        bool retracts = rt_retracts((int32_t)changes.items[i].kind);
        bool is_keyed = port->key.count > 0;
        is_there[i] = !retracts || (found == NAME_ABSENT && !is_keyed);
        if (found != NAME_ABSENT && (retracts || is_keyed)) {
            is_there[found] = false;
            found = older[found];
        }
        older[i] = found;
        name_index_put(&t->context.arena, &newest, identity, retracts ? found : i);
    }
    TestRows table = {0};
    for (int i = 0; i < changes.count; i++) {
        TestRow row = changes.items[i];
        row.kind = rt_retracts((int32_t)row.kind) ? RT_DELETE : RT_INSERT;
        if (is_there[i]) {
            TEST_PUSH(t, &table, row);
        }
    }
    return table;
}

TestRows rows_project(Tester *t, TestRows rows, IntList columns) {
    TestRows projected = {0};
    LIST_EACH (row, rows) {
        TEST_PUSH(t, &projected, *row);
        LIST_LAST(projected).values = select_values(t, row->values, columns);
    }
    return projected;
}
