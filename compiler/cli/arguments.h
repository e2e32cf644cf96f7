// Reads the command line.
#pragma once
#include "compiler/api/stc.h"
#include "compiler/cli/commands.h"

enum { USAGE_ERROR_SIZE = 512 };

typedef struct JobFlag {
    const char *name;
    const char *value; // Empty for a flag that takes none.
} JobFlag;

// Its strings point into argv.
typedef struct Arguments {
    Command command;
    const CommandInfo *topic; // The command that help, or an error, is about. May be NULL.
    const char *path;         // Of the script, or "-"; NULL when it is given as `sql`.
    const char *sql;
    const char **paths; // All that check and test are given; `path` is the first of them.
    int path_count;
    JobFlag *job_flags; // In the order given. The session has accepted each.
    int job_flag_count;
    const char *init_path;  // Of the shell's --init, or NULL.
    const char *junit_path; // Of test's --junit, or NULL.
    bool updates;           // Whether test rewrites the expected rows.
    const char *folder;     // Of checkpoints, to inspect.
    bool forbids_c;
    StcBackend backend;
    StcEmit emit;
    StcTarget target;
    int repeat; // These two are for bench.
    bool writes;
    bool prints_json; // For bench and check.
    char error[USAGE_ERROR_SIZE];
} Arguments;

// Job flags go to the session. Returns false, with arguments->error set, for wrong usage. The
// caller destroys the arguments in either case.
bool arguments_parse(Arguments *arguments, StcSession *session, int argc, char **argv);
void arguments_destroy(Arguments *arguments);
