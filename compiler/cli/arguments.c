// Reads the command line. Flags may stand anywhere, as `--flag value` or `--flag=value`.
#include "compiler/cli/arguments.h"

#include "compiler/cli/bench.h"
#include "stdlib/helper.h"
#include "stdlib/nearest.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum {
    FLAG_SQL,
    FLAG_BACKEND,
    FLAG_OUTPUT,
    FLAG_STATIC,
    FLAG_CPU,
    FLAG_EMIT,
    FLAG_REPEAT,
    FLAG_WRITE,
    FLAG_INIT,
    FLAG_UPDATE,
    FLAG_JUNIT,
    FLAG_FORBID_C,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_JOB,
} FlagKind;

enum { ANY_COMMAND = -1, NAME_SIZE = 64, FLAG_LIMIT = 64, USUAL_REPEAT = 3 };

typedef struct Flag {
    const char *name;
    FlagKind kind;
    int command; // The Command that takes it, or ANY_COMMAND. bench takes those of run too.
    bool takes_value;
} Flag;

static const Flag own_flags[] = {
    {"-e", FLAG_SQL, ANY_COMMAND, true},
    {"--backend", FLAG_BACKEND, COMMAND_RUN, true},
    {"-o", FLAG_OUTPUT, COMMAND_COMPILE, true},
    {"--output", FLAG_OUTPUT, COMMAND_COMPILE, true},
    {"--static", FLAG_STATIC, COMMAND_COMPILE, false},
    {"--cpu", FLAG_CPU, COMMAND_COMPILE, true},
    {"--emit", FLAG_EMIT, COMMAND_EXPLAIN, true},
    {"--repeat", FLAG_REPEAT, COMMAND_BENCH, true},
    {"--write", FLAG_WRITE, COMMAND_BENCH, false},
    {"--init", FLAG_INIT, COMMAND_SHELL, true},
    {"--update", FLAG_UPDATE, COMMAND_TEST, false},
    {"--junit", FLAG_JUNIT, COMMAND_TEST, true},
    {"--forbid-c", FLAG_FORBID_C, ANY_COMMAND, false},
    {"-h", FLAG_HELP, ANY_COMMAND, false},
    {"--help", FLAG_HELP, ANY_COMMAND, false},
    {"--version", FLAG_VERSION, ANY_COMMAND, false},
};

// Each is in the order of its enum, and ends with NULL.
static const char *const command_names[] = {"shell",   "run",     "check", "test",
                                            "compile", "explain", "bench", "checkpoint",
                                            "help",    "version", NULL};
static const char *const backend_names[] = {"auto", "tcc", "llvm", NULL};
static const char *const emit_names[] = {"plan", "ir", "c", "llvm", "asm", NULL};

typedef struct Parser {
    Arguments *arguments;
    StcSession *session;
    char **next; // The words still to read, which end with NULL.
    Flag flags[FLAG_LIMIT];
    int flag_count;
    const char *flag_of[COMMAND_VERSION + 1]; // A flag that was given, and only this command takes.
    const char *format;
    bool has_command;
    bool has_action;  // The word after `checkpoint`.
    bool is_answered; // By --help or --version, which make the rest irrelevant.
} Parser;

const char *arguments_help(void) {
    return "stc compiles Flink SQL scripts to native code.\n"
           "\n"
           "Usage:\n"
           "  stc run (FILE | - | -e SQL) [--backend auto|tcc|llvm] [JOB FLAGS]\n"
           "  stc compile (FILE | - | -e SQL) -o JOB [--static] [--cpu NAME]\n"
           "  stc explain (FILE | - | -e SQL) [--emit plan|ir|c|llvm|asm]\n"
           "  stc bench (FILE | - | -e SQL) [--repeat N] [--write] [--backend NAME] [JOB FLAGS]\n"
           "  stc checkpoint inspect DIR [FILE | - | -e SQL]\n"
           "  stc --help | --version\n"
           "\n"
           "Commands:\n"
           "  run      Compile the script in memory and run it. '-' reads it from standard input.\n"
           "  compile  Write an executable that runs the script and takes the job flags.\n"
           "  explain  Print the script's plans, or its generated code.\n"
           "  bench    Time the script on each back end, with and without fusion.\n"
           "  checkpoint inspect\n"
           "           Show a folder's newest checkpoint, and what the script would keep of it.\n"
           "\n"
           "Flags:\n"
           "  -e SQL            The script itself.\n"
           "  --backend NAME    tcc starts at once and llvm runs faster; auto, the default,\n"
           "                    picks tcc when all inputs are bounded and small.\n"
           "  -o, --output JOB  The executable to write.\n"
           "  --static          Link it statically.\n"
           "  --cpu NAME        Its processor, such as x86-64-v3; by default, this machine's.\n"
           "  --emit FORM       What explain prints; by default, plan.\n"
           "  --repeat N        How often bench runs each variant; by default, 3.\n"
           "  --write           Let bench write to the script's sinks, in every run.\n"
           "  --forbid-c        Refuse a script that declares a function in C.\n"
           "\n"
           "Job flags:\n";
}

// Appends to the message, and returns false.
static bool STD_PRINTF(2) complain(Parser *p, const char *format, ...) {
    char *error = p->arguments->error;
    size_t length = strlen(error);
    va_list values;
    va_start(values, format);
    vsnprintf(error + length, USAGE_ERROR_SIZE - length, format, values);
    va_end(values);
    return false;
}

// Sets *choice to the position of `word` among `names`.
static bool choose(Parser *p, const char *what, const char *word, const char *const *names,
                   int *choice) {
    int count = 0;
    for (; names[count]; count++) {
        if (strcasecmp(names[count], word) == 0) {
            *choice = count;
            return true;
        }
    }
    complain(p, "error: unknown %s '%s'", what, word);
    const char *nearest = std_nearest_name(word, names, count);
    if (nearest) {
        return complain(p, "; did you mean '%s'?", nearest);
    }
    for (int i = 0; i < count; i++) {
        complain(p, "%s%s", i == 0 ? "; expected one of " : ", ", names[i]);
    }
    return false;
}

static bool set_script(Parser *p, const char **field, const char *value) {
    Arguments *arguments = p->arguments;
    bool is_path = field == &arguments->path;
    if (is_path) {
        arguments->paths[arguments->path_count++] = value;
    }
    bool takes_many = arguments->command == COMMAND_CHECK || arguments->command == COMMAND_TEST;
    if (is_path && takes_many && arguments->path) {
        return true;
    }
    if (arguments->path || arguments->sql) {
        return complain(p, "error: only one script can be given, and '%s' is a second", value);
    }
    *field = value;
    return true;
}

static bool set_repeat(Parser *p, const char *value) {
    char *end = NULL;
    long count = strtol(value, &end, 10);
    if (*end || count < 1 || count > BENCH_REPEAT_LIMIT) {
        return complain(p, "error: --repeat takes a number from 1 to %d, not '%s'",
                        BENCH_REPEAT_LIMIT, value);
    }
    p->arguments->repeat = (int)count;
    return true;
}

static bool apply_flag(Parser *p, const Flag *flag, const char *value) {
    Arguments *arguments = p->arguments;
    int choice = 0;
    bool is_valid = true;
    switch (flag->kind) {
    case FLAG_SQL: return set_script(p, &arguments->sql, value);
    case FLAG_BACKEND:
        is_valid = choose(p, "back end", value, backend_names, &choice);
        arguments->backend = (StcBackend)choice;
        break;
    case FLAG_EMIT:
        is_valid = choose(p, "--emit form", value, emit_names, &choice);
        arguments->emit = (StcEmit)choice;
        break;
    case FLAG_OUTPUT: arguments->target.path = value; break;
    case FLAG_STATIC: arguments->target.is_static = true; break;
    case FLAG_CPU: arguments->target.cpu = value; break;
    case FLAG_REPEAT: return set_repeat(p, value);
    case FLAG_WRITE: arguments->writes = true; break;
    case FLAG_INIT: arguments->init_path = value; break;
    case FLAG_UPDATE: arguments->updates = true; break;
    case FLAG_JUNIT: arguments->junit_path = value; break;
    case FLAG_FORBID_C: stc_forbid_c(p->session); break;
    case FLAG_HELP:
    case FLAG_VERSION:
        arguments->command = flag->kind == FLAG_HELP ? COMMAND_HELP : COMMAND_VERSION;
        p->is_answered = true;
        break;
    case FLAG_JOB:
        p->format = strcmp(flag->name, "--format") == 0 ? value : p->format;
        if (arguments->command == COMMAND_CHECK && p->format == value) {
            return strcmp(value, "text") == 0 || strcmp(value, "json") == 0 ||
                   complain(p, "error: 'stc check' prints --format text or json, not '%s'", value);
        }
        arguments->job_flags[arguments->job_flag_count++] = (JobFlag){flag->name, value};
        return stc_set_job_flag(p->session, flag->name, value) ||
               complain(p, "%s", stc_error(p->session));
    }
    return is_valid;
}

static const Flag *find_flag(Parser *p, const char *name) {
    const char *names[FLAG_LIMIT] = {0};
    for (int i = 0; i < p->flag_count; i++) {
        if (strcmp(p->flags[i].name, name) == 0) {
            return &p->flags[i];
        }
        // Any two short flags are one edit apart, so to suggest one would be a guess.
        names[i] = p->flags[i].name[1] == '-' ? p->flags[i].name : NULL;
    }
    complain(p, "error: unknown flag '%s'", name);
    const char *nearest = std_nearest_name(name, names, p->flag_count);
    if (nearest) {
        complain(p, "; did you mean '%s'?", nearest);
    }
    return NULL;
}

static bool read_flag(Parser *p, const char *word) {
    const char *equals = strchrnul(word, '=');
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(equals - word), word);
    const Flag *flag = find_flag(p, name);
    if (!flag) {
        return false;
    }
    const char *value = *equals ? equals + 1 : NULL;
    if (value && !flag->takes_value) {
        return complain(p, "error: %s takes no value", name);
    }
    if (!value && flag->takes_value) {
        if (!*p->next) {
            return complain(p, "error: %s needs a value", name);
        }
        value = *p->next++;
    }
    if (flag->command != ANY_COMMAND) {
        p->flag_of[flag->command] = flag->name;
    }
    return apply_flag(p, flag, value ? value : "");
}

static bool read_operand(Parser *p, const char *word) {
    if (p->has_command && p->arguments->command == COMMAND_CHECKPOINT && !p->arguments->folder) {
        p->arguments->folder = p->has_action ? word : NULL;
        p->has_action = p->has_action || choose(p, "action", word,
                                                (const char *const[]){"inspect", NULL}, &(int){0});
        return p->has_action;
    }
    if (p->has_command) {
        return set_script(p, &p->arguments->path, word);
    }
    int command = 0;
    p->has_command = choose(p, "command", word, command_names, &command);
    p->arguments->command = (Command)command;
    p->is_answered = command == COMMAND_HELP || command == COMMAND_VERSION;
    return p->has_command;
}

static bool check_complete(Parser *p) {
    const Arguments *arguments = p->arguments;
    const char *command = command_names[arguments->command];
    bool is_bench = arguments->command == COMMAND_BENCH;
    p->arguments->prints_json = strcmp(p->format, "json") == 0;
    if (is_bench && !arguments->prints_json && strcmp(p->format, "table") != 0) {
        return complain(p, "error: 'stc bench' prints --format table or json, not '%s'", p->format);
    }
    for (int i = 0; i < STD_COUNT(p->flag_of); i++) {
        bool is_taken = i == (int)arguments->command ||
                        (i == COMMAND_RUN && (is_bench || arguments->command <= COMMAND_TEST));
        if (p->flag_of[i] && !is_taken) {
            return complain(p, "error: %s is a flag of 'stc %s', not of 'stc %s'", p->flag_of[i],
                            command_names[i], command);
        }
    }
    if (arguments->command == COMMAND_CHECKPOINT) {
        return arguments->folder || complain(p, "error: expected 'stc checkpoint inspect DIR'");
    }
    if (arguments->command == COMMAND_SHELL) {
        return (!arguments->path && !arguments->sql) ||
               complain(p, "error: the shell takes no script; 'stc run' runs one");
    }
    if (arguments->command == COMMAND_TEST) {
        return arguments->path || complain(p, "error: 'stc test' needs a path");
    }
    if (!arguments->path && !arguments->sql) {
        return complain(p, "error: 'stc %s' needs a script: a file, '-' or -e SQL", command);
    }
    const char *output = arguments->target.path;
    if (arguments->command == COMMAND_COMPILE && (!output || !*output)) {
        return complain(p, "error: 'stc compile' needs -o JOB, the executable to write");
    }
    return true;
}

static void list_flags(Parser *p) {
    memcpy(p->flags, own_flags, sizeof own_flags);
    p->flag_count = STD_COUNT(own_flags);
    for (const char *const *name = stc_job_flag_names(); *name; name++) {
        assert(p->flag_count < FLAG_LIMIT);
        p->flags[p->flag_count++] = (Flag){*name, FLAG_JOB, COMMAND_RUN, true};
    }
}

bool arguments_parse(Arguments *arguments, StcSession *session, int argc, char **argv) {
    *arguments = (Arguments){.repeat = USUAL_REPEAT,
                             .paths = calloc((size_t)argc + 1, sizeof(char *)),
                             .job_flags = calloc((size_t)argc + 1, sizeof(JobFlag))};
    Parser p = {
        .arguments = arguments, .session = session, .next = argv + (argc > 0), .format = "table"};
    if (!arguments->paths || !arguments->job_flags) {
        return complain(&p, "error: out of memory");
    }
    list_flags(&p);
    bool takes_flags = true;
    while (*p.next && !p.is_answered) {
        const char *word = *p.next++;
        bool is_flag = takes_flags && word[0] == '-' && word[1] != '\0';
        if (is_flag && strcmp(word, "--") == 0) {
            takes_flags = false;
        } else if (!(is_flag ? read_flag(&p, word) : read_operand(&p, word))) {
            return false;
        }
    }
    return p.is_answered || check_complete(&p);
}

void arguments_destroy(Arguments *arguments) {
    free((void *)arguments->paths);
    free(arguments->job_flags);
}
