#include "compiler/testing/overwrite.h"

#include "compiler/catalog/options.h"
#include "compiler/testing/spell.h"

static IntList partition_columns(Tester *t, const Port *sink) {
    IntList columns = {0};
    LIST_EACH (key, sink->table->partition_keys) {
        TEST_PUSH(t, &columns, fields_find(sink->columns, sink->table->columns.items[*key].name));
    }
    return columns;
}

// A partition that the statement names in full is emptied even if it gets no row.
static const char *named_partition(Tester *t, const Port *sink, OptionList given) {
    TestRow row = {0};
    IntList columns = partition_columns(t, sink);
    LIST_EACH (position, columns) {
        const Field *column = &sink->columns.items[*position];
        const Option *option = option_find(given, column->name);
        if (!option) {
            return NULL;
        }
        SheetCell cell = {CELL_TEXT, std_bytes_of(option->value)};
        const char *spelt = spell_cell(&(Speller){t, sink->zone}, &cell, column);
        t->error = NULL; // The job casts it more leniently, and its rows then name the partition.
        TEST_PUSH(t, &row.values, spelt ? spelt : option->value);
    }
    return row_identity(t, &row, (IntList){0});
}

TestRows overwrite_apply(Tester *t, const Port *sink, int flow, TestRows rows, int earlier_count) {
    StdArena *arena = &t->context.arena;
    NameIndex replaced = {0};
    bool overwrites = false;
    LIST_EACH (overwrite, sink->overwrites) {
        const char *named = named_partition(t, sink, overwrite->static_partition);
        overwrites |= overwrite->flow == flow;
        if (overwrite->flow == flow && named) {
            name_index_put(arena, &replaced, named, 0);
        }
    }
    if (!overwrites) {
        return rows;
    }
    IntList columns = partition_columns(t, sink);
    for (int i = earlier_count; i < rows.count; i++) {
        name_index_put(arena, &replaced, row_identity(t, &rows.items[i], columns), 0);
    }
    TestRows left = {0};
    for (int i = 0; i < rows.count; i++) {
        const char *partition = row_identity(t, &rows.items[i], columns);
        if (i >= earlier_count ||
            (columns.count > 0 && name_index_find(&replaced, partition) == NAME_ABSENT)) {
            TEST_PUSH(t, &left, rows.items[i]);
        }
    }
    return left;
}
