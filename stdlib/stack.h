// Runs work on a stack of a known size, so that what fits does not depend on the calling thread.
#pragma once
#include "stdlib/failure.h"

#include <stddef.h>

// As std_failure_catch, on the same thread. Only the pages that the work touches take memory.
bool std_stack_run(StdFailure *failure, size_t size, void (*work)(void *), void *argument);

// The same in three steps, for a stack that is entered often.
typedef struct StdStack StdStack;
StdStack *std_stack_create(size_t size); // NULL when out of memory.
bool std_stack_enter(StdStack *stack, StdFailure *failure, void (*work)(void *), void *argument);
void std_stack_destroy(StdStack *stack);
