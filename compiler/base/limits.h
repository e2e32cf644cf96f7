// The limits that bound a compilation's time, memory and stack. docs/limits.md states them.
#pragma once
#include "compiler/base/type.h"

enum {
    LIMIT_TOKENS = 10 * 1000 * 1000,
    LIMIT_COLUMNS = 1 << 16,
    LIMIT_TYPE_DEPTH = 1000,
    LIMIT_TYPE_MEMBERS = 250 * 1000, // At every level, and a shared one each time it is used.
    LIMIT_BINDING_DEPTH = 20 * 1000, // Of queries and expressions, through views too.
    LIMIT_PLAN_HEIGHT = 50 * 1000,
    LIMIT_MEMORY_GIB = 4,
    LIMIT_DIAGNOSTICS = 100,      // Of each severity, that a check reports.
    LIMIT_STACK_BYTES = 64 << 20, // Enough for each pass at those depths.
};

// An empty arena that fails a compilation which passes the limit on memory.
StdArena limits_arena(StdFailure *failure);

// Each records an error and returns false past a limit.
bool limits_check_columns(Compiler *c, Span span, int count);
bool limits_check_type(Compiler *c, Span span, const SqlType *type);

// Counts a level of the binder's recursion. limits_ascend must follow, even if it fails.
bool limits_descend(Compiler *c, Span span);
void limits_ascend(Compiler *c);

// Runs a recursive pass on a stack of LIMIT_STACK_BYTES, unless the compiler is on one already.
void limits_run_deep(Compiler *c, void (*pass)(void *), void *argument);
