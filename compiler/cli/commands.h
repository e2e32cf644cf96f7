// The commands and their flags. Parsing and help read these tables, and tools/document_command.py
// makes the man page and the shells' completions from the help.
#pragma once
#include <stdbool.h>

typedef enum {
    COMMAND_SHELL,
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_TEST,
    COMMAND_COMPILE,
    COMMAND_EXPLAIN,
    COMMAND_BENCH,
    COMMAND_CHECKPOINT,
    COMMAND_HELP,
    COMMAND_VERSION
} Command;

enum { COMMAND_COUNT = COMMAND_VERSION + 1 };

typedef struct CommandInfo {
    const char *name;
    const char *synopsis; // What follows the name.
    const char *summary;
    const char *description;
    const char *example; // May be NULL.
} CommandInfo;

typedef enum {
    FLAG_SQL,
    FLAG_BACKEND,
    FLAG_INIT,
    FLAG_REPORT_FORMAT,
    FLAG_UPDATE,
    FLAG_JUNIT,
    FLAG_OUTPUT,
    FLAG_TARGET,
    FLAG_STATIC,
    FLAG_CPU,
    FLAG_EMIT,
    FLAG_REPEAT,
    FLAG_WRITE,
    FLAG_FORBID_C,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_JOB,
} FlagKind;

typedef struct Flag {
    FlagKind kind;
    const char *name;
    const char *value; // A placeholder, or the choices between bars. NULL if it takes none.
    unsigned commands; // A bit for each Command that takes it.
    const char *help;
    const char *short_name; // May be NULL.
} Flag;

extern const CommandInfo command_table[COMMAND_COUNT];

// Ends with a NULL name. Flags of different commands may share a name, and hide a job flag.
extern const Flag flag_table[];

// The row for one of the library's job flags.
Flag flag_of_job(const char *name);

bool command_takes(Command command, const Flag *flag);
bool command_takes_job_flags(Command command);
