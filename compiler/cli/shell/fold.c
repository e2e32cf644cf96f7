#include "compiler/cli/shell/fold.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { BUCKET_COUNT = 1 << 16 };

typedef struct Row Row;
struct Row {
    Row *previous; // In the order shown, which is a ring.
    Row *next;
    Row *next_in_bucket;
    Row **link; // What points to it in its bucket.
    uint64_t hash;
    size_t size;      // Of its allocation, in which the cells and then their bytes follow it.
    StcString *cells; // NULL in the two that only mark a place.
};

struct Fold {
    int column_count;
    FoldLimits limits;
    Row ends; // Comes after the last row and before the first.
    Row gap;  // Stands where rows are forgotten.
    Row *taken_back;
    Row *spare; // Memory for the next row.
    int64_t added_count;
    int64_t kept_count;
    int64_t forgotten_count;
    int64_t stray_count;
    size_t bytes;
    Row *buckets[BUCKET_COUNT];
};

Fold *fold_create(int column_count, FoldLimits limits) {
    Fold *fold = calloc(1, sizeof *fold);
    if (fold) {
        fold->column_count = column_count;
        fold->limits = limits;
        fold->ends = (Row){&fold->gap, &fold->gap};
        fold->gap = (Row){&fold->ends, &fold->ends};
    }
    return fold;
}

static uint64_t hash_cells(const Fold *fold, const StcString *cells) {
    uint64_t hash = 0;
    for (int i = 0; i < fold->column_count; i++) {
        hash = XXH3_64bits_withSeed(cells[i].data, (size_t)cells[i].length, hash + 1);
    }
    return hash;
}

static bool has_cells(const Fold *fold, const Row *row, const StcString *cells) {
    for (int i = 0; i < fold->column_count; i++) {
        StcString own = row->cells[i];
        if (!own.data != !cells[i].data || own.length != cells[i].length ||
            (own.data && memcmp(own.data, cells[i].data, (size_t)own.length) != 0)) {
            return false;
        }
    }
    return true;
}

static Row *find(Fold *fold, const StcString *cells) {
    uint64_t hash = hash_cells(fold, cells);
    Row *row = fold->buckets[hash % BUCKET_COUNT];
    while (row && !(row->hash == hash && has_cells(fold, row, cells))) {
        row = row->next_in_bucket;
    }
    return row;
}

static Row *copy_row(Fold *fold, const StcString *cells) {
    size_t size = sizeof(Row) + (size_t)fold->column_count * sizeof *cells;
    for (int i = 0; i < fold->column_count; i++) {
        size += (size_t)cells[i].length;
    }
    Row *row = realloc(fold->spare, size);
    if (!row) {
        return NULL;
    }
    fold->spare = NULL;
    *row = (Row){.hash = hash_cells(fold, cells), .size = size, .cells = (StcString *)(row + 1)};
    char *bytes = (char *)(row->cells + fold->column_count);
    for (int i = 0; i < fold->column_count; i++) {
        size_t length = (size_t)cells[i].length;
        row->cells[i] = (StcString){cells[i].data ? memcpy(bytes, cells[i].data, length) : NULL,
                                    cells[i].length};
        bytes += length;
    }
    return row;
}

static void insert_before(Fold *fold, Row *row, Row *next) {
    row->next = next;
    row->previous = next->previous;
    row->previous->next = next->previous = row;
    row->link = &fold->buckets[row->hash % BUCKET_COUNT];
    row->next_in_bucket = *row->link;
    if (row->next_in_bucket) {
        row->next_in_bucket->link = &row->next_in_bucket;
    }
    *row->link = row;
    fold->kept_count++;
    fold->bytes += row->size;
}

static void remove_row(Fold *fold, Row *row) {
    row->previous->next = row->next;
    row->next->previous = row->previous;
    *row->link = row->next_in_bucket;
    if (row->next_in_bucket) {
        row->next_in_bucket->link = row->link;
    }
    fold->kept_count--;
    fold->bytes -= row->size;
    free(fold->spare);
    fold->spare = row;
}

// The oldest after the gap, or else the last before it.
static void forget_row(Fold *fold) {
    remove_row(fold, fold->gap.next != &fold->ends ? fold->gap.next : fold->gap.previous);
    fold->forgotten_count++;
}

void fold_settle(Fold *fold) {
    if (fold->taken_back) {
        remove_row(fold, fold->taken_back);
        fold->taken_back = NULL;
    }
}

void fold_clear(Fold *fold) {
    fold_settle(fold);
    while (fold->kept_count > 0) {
        forget_row(fold);
    }
    fold->added_count = fold->forgotten_count = 0;
}

void fold_destroy(Fold *fold) {
    if (fold) {
        fold_clear(fold);
        free(fold->spare);
        free(fold);
    }
}

static bool add(Fold *fold, const StcString *cells) {
    Row *row = copy_row(fold, cells);
    if (!row) {
        return false;
    }
    if (fold->taken_back) {
        insert_before(fold, row, fold->taken_back);
        fold_settle(fold);
    } else {
        insert_before(fold, row,
                      fold->added_count++ < fold->limits.first_rows ? &fold->gap : &fold->ends);
    }
    while (fold->kept_count > fold->limits.rows ||
           (fold->bytes > fold->limits.bytes && fold->kept_count > 1)) {
        forget_row(fold);
    }
    return true;
}

bool fold_apply(Fold *fold, StcRowKind kind, const StcString *cells) {
    if (kind != STC_UPDATE_AFTER) {
        fold_settle(fold);
    }
    if (kind == STC_INSERT || kind == STC_UPDATE_AFTER) {
        return add(fold, cells);
    }
    fold->taken_back = find(fold, cells);
    if (!fold->taken_back && fold->forgotten_count > 0) {
        fold->forgotten_count--;
    } else if (!fold->taken_back) {
        fold->stray_count++;
    }
    if (kind == STC_DELETE) {
        fold_settle(fold);
    }
    return true;
}

int64_t fold_row_count(const Fold *fold) {
    return fold->kept_count + fold->forgotten_count;
}

size_t fold_bytes(const Fold *fold) {
    return fold->bytes;
}

int64_t fold_stray_count(const Fold *fold) {
    return fold->stray_count;
}

// The neighbour of a row. The gap is passed over, unless rows are missing there.
static const Row *step(const Fold *fold, const Row *row, bool is_forward) {
    row = is_forward ? row->next : row->previous;
    return row == &fold->gap && fold->forgotten_count == 0 ? step(fold, row, is_forward) : row;
}

int64_t fold_visit(const Fold *fold, int64_t first, int64_t last, FoldVisitor *visit,
                   void *user_data) {
    int64_t left_count = fold_row_count(fold);
    const Row *row = step(fold, &fold->ends, true);
    for (; first > 0 && row->cells; first--, left_count--, row = step(fold, row, true)) {
        visit(user_data, row->cells);
    }
    row = &fold->ends;
    for (; last > 0 && left_count > 0 && step(fold, row, false)->cells; last--, left_count--) {
        row = step(fold, row, false);
    }
    if (left_count > 0) {
        visit(user_data, NULL);
    }
    for (; row->cells; row = step(fold, row, true)) {
        visit(user_data, row->cells);
    }
    return left_count;
}
