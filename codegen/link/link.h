// Links an object file with the runtime's archives into an executable, by running `cc`.
#pragma once
#include "codegen/codegen.h"
#include "codegen/plugins.h"

// On failure returns false, and sets *error to a message that quotes the linker's.
bool link_executable(StdArena *arena, const void *object, size_t size, PluginList plugins,
                     const CodegenTarget *target, const char **error);
