// The processors that code can be compiled for, by their names in LLVM.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// LLVM aborts on a name that it does not know, and its C API has no way to ask first.
bool cpu_is_known(const char *name);

// Whether the name, which may be NULL, means this machine's processor.
bool cpu_is_native(const char *name);

// What code for the processor may use, as a set of stdlib/processor.h.
uint64_t cpu_features(const char *name);
