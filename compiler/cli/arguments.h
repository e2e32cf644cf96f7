// Reads the command line.
#pragma once
#include "compiler/api/stc.h"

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

enum { USAGE_ERROR_SIZE = 512 };

typedef struct JobFlag {
    const char *name;
    const char *value; // Empty for a flag that takes none.
} JobFlag;

// Its strings point into argv.
typedef struct Arguments {
    Command command;
    const char *path; // Of the script, or "-"; NULL when it is given as `sql`.
    const char *sql;
    const char **paths; // All that check and test are given; `path` is the first of them.
    int path_count;
    JobFlag *job_flags; // In the order given. The session has accepted each.
    int job_flag_count;
    const char *init_path;  // Of the shell's --init, or NULL.
    const char *junit_path; // Of test's --junit, or NULL.
    bool updates;           // Whether test rewrites the expected rows.
    const char *folder;     // Of checkpoints, to inspect.
    StcBackend backend;
    StcEmit emit;
    StcTarget target;
    int repeat; // These two are for bench.
    bool writes;
    bool prints_json; // For bench and check.
    char error[USAGE_ERROR_SIZE];
} Arguments;

// Job flags go to the session. Returns false, with arguments->error set, for wrong usage.
bool arguments_parse(Arguments *arguments, StcSession *session, int argc, char **argv);
void arguments_destroy(Arguments *arguments);

// The help text, which the help of the job flags completes.
const char *arguments_help(void);
