// Links an object file with the runtime's archives, by running `cc`.
// On failure each function returns false, and sets *error to a message that quotes the linker's.
#pragma once
#include "codegen/codegen.h"
#include "codegen/plugins.h"
#include "stdlib/context.h"

typedef struct LinkJob {
    const void *object;
    size_t object_size;
    PluginList plugins;
    const CodegenTarget *target;
} LinkJob;

// Writes it at the target's path.
bool link_executable(StdArena *arena, const LinkJob *job, const char **error);

// Gives a shared library in the arena, and writes nothing. `entry` has the further arguments of
// `cc` that bring in what the library exports.
bool link_library(StdArena *arena, const LinkJob *job, NameList entry, StdBytes *library,
                  const char **error);
