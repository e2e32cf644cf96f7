// The table that a changelog adds up to, in bounded memory. An update keeps its row's place. Past
// its limits it forgets rows from the middle, and only counts them. Not thread-safe.
#pragma once
#include "compiler/api/stc.h"

typedef struct Fold Fold;

typedef struct FoldLimits {
    int64_t rows;
    size_t bytes;
    int64_t first_rows; // So many of the first rows to come are the last to be forgotten.
} FoldLimits;

// Returns NULL when out of memory.
Fold *fold_create(int column_count, FoldLimits limits);
void fold_destroy(Fold *fold); // Accepts NULL.
void fold_clear(Fold *fold);

// Copies the cells. Returns false when out of memory.
bool fold_apply(Fold *fold, StcRowKind kind, const StcString *cells);

// A row that -U took back stays in view for its +U to replace. This drops it.
void fold_settle(Fold *fold);

int64_t fold_row_count(const Fold *fold); // Forgotten ones too.
size_t fold_bytes(const Fold *fold);

// How many rows were taken back that it never had, as when a value differs each time.
int64_t fold_stray_count(const Fold *fold);

// Visits all rows in order, or else the `first` and the `last` so many, with NULL for the cells
// where rows are left out. Returns how many are.
typedef void FoldVisitor(void *user_data, const StcString *cells);
int64_t fold_visit(const Fold *fold, int64_t first, int64_t last, FoldVisitor *visit,
                   void *user_data);
