// Binds lists of options: those of WITH, ALTER and hints.
#pragma once
#include "compiler/catalog/table.h"
#include "compiler/syntax/ast.h"

// The options, with those that were written in place of any that have the same keys.
OptionList bind_options(Compiler *c, OptionList options, AstOptionList written);

// Applies SET or RESET. The latter may not name `required_key`.
bool bind_option_change(Compiler *c, const AstAlter *alter, const char *required_key,
                        OptionList *options);

// The table itself, or a copy with the options of its OPTIONS hints. NULL after an error.
const Table *table_with_hints(Compiler *c, const Table *table, AstHintList hints);

// Whether the text of a hint is the name, with or without a path before it.
bool hint_means(const char *text, const char *name);

// For a view: fails if there is such a hint.
bool check_no_options_hint(Compiler *c, AstHintList hints);
