// Makes the jar of a job for Flink: the Java host, with the job's shared library inside.
#pragma once
#include "stdlib/arena.h"

#include <stdbool.h>

// Replaces the library at the path with a jar that holds it. `host` is the path of the host's jar.
bool jar_wrap_library(StdArena *arena, const char *path, const char *host, const char **error);
