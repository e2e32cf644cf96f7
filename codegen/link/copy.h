// Copies whole files. A function that returns false sets errno.
#pragma once
#include "stdlib/arena.h"

#include <stdbool.h>

bool copy_to_descriptor(const char *source, int descriptor);

// A plain file at the path is replaced at once by the whole copy, or else left as it was. A link is
// followed, and anything else, such as a pipe, is written to.
bool copy_to_path(StdArena *arena, const char *source, const char *path);
