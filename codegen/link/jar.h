// Makes the jar of a job for Flink: the Java host, with the job's shared library inside.
#pragma once
#include "codegen/link/link.h"

// False, with what to do about it, if this stc was built without the host.
bool jar_check_host(StdArena *arena, const char **error);

// A file at the target's path is replaced at once by the whole jar, or else left as it was.
bool jar_link(StdArena *arena, const LinkJob *job, const char **error);
