// Makes a table of a file, a folder or a pipe, from a sample of its rows. It is a table that
// CREATE TABLE could have declared, so no later pass knows the difference.
#pragma once
#include "compiler/catalog/catalog.h"

typedef struct InferredTable {
    CatalogEntry entry; // No catalog holds it.
    const char *path;
    bool has_options; // Some were given.
    bool is_live;     // A pipe whose rows come slowly.
    NameList warnings;
    IntList spoilt_columns; // Those that a few odd values make text.
} InferredTable;

// The result is in `arena`, which the path and the options must not outlive. The options that are
// given stand, and the others are inferred. Returns NULL after an error.
const InferredTable *infer_table(Compiler *c, StdArena *arena, Span span, const char *path,
                                 OptionList options);
