// Runs a tool, such as the linker. Its files are in memory, so no exit leaves anything behind.
#pragma once
#include "stdlib/list.h"

#define PROCESS_OUTPUT_PATH "/proc/self/fd/1"
#define PROCESS_INPUT_PATH "/proc/self/fd/3"
#define PROCESS_NOTE_PATH "/proc/self/fd/4"

typedef struct Process {
    NameList arguments;
    const char *purpose; // Completes "cannot run 'NAME', which ...".
    const void *input;   // What it finds at PROCESS_INPUT_PATH.
    size_t input_size;
    const char *note; // The text that it finds at PROCESS_NOTE_PATH. May be NULL.

    // Set by process_run, in the arena. A NUL follows each text.
    bool has_succeeded;
    const char *output;
    size_t output_size;
    const char *messages; // Its standard error, without the last line break.
} Process;

// Returns false, with *error set, only if the tool could not be run.
bool process_run(StdArena *arena, Process *process, const char **error);

// The descriptor of a new file in memory with these bytes, or -1 with errno set.
int process_memory_file(const void *data, size_t size);
