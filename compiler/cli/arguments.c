// Reads the command line. Flags may stand anywhere, as `--flag value` or `--flag=value`. What a
// flag means depends on the command, so that is found first.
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
#include <unistd.h>

enum { NAME_SIZE = 64, FLAG_LIMIT = 64, CHOICE_LIMIT = 8, USUAL_REPEAT = 3 };

typedef struct Parser {
    Arguments *arguments;
    StcSession *session;
    Flag flags[FLAG_LIMIT];
    int flag_count;
    const char *command_word; // NULL if there is none, which means the shell.
    bool has_action;          // The word after `checkpoint`.
    bool targets_flink;
} Parser;

// The words still to read, which end with NULL.
typedef struct Words {
    char **next;
    bool are_operands; // After `--`.
} Words;

// An operand, or a flag with its value.
typedef struct Item {
    char name[NAME_SIZE]; // Empty for an operand.
    const Flag *flag;     // NULL for an operand, or an unknown name.
    const char *value;    // NULL if the flag has none.
} Item;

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
                   int count, int *choice) {
    for (int i = 0; i < count; i++) {
        if (strcasecmp(names[i], word) == 0) {
            *choice = i;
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

// ---- Words

static void list_flags(Parser *p) {
    for (const Flag *flag = flag_table; flag->name; flag++) {
        p->flags[p->flag_count++] = *flag;
    }
    for (const char *const *name = stc_job_flag_names(); *name; name++) {
        assert(p->flag_count < FLAG_LIMIT);
        p->flags[p->flag_count++] = flag_of_job(*name);
    }
}

// The command's flag of that name, or else another command's, or else NULL.
static const Flag *find_flag(const Parser *p, const char *name) {
    const Flag *found = NULL;
    for (const Flag *flag = p->flags; flag < p->flags + p->flag_count; flag++) {
        if (strcmp(flag->name, name) == 0 ||
            (flag->short_name && strcmp(flag->short_name, name) == 0)) {
            found = found && command_takes(p->arguments->command, found) ? found : flag;
        }
    }
    return found;
}

// Returns false after the last.
static bool next_item(const Parser *p, Words *words, Item *item) {
    if (*words->next && !words->are_operands && strcmp(*words->next, "--") == 0) {
        words->are_operands = true;
        words->next++;
    }
    if (!*words->next) {
        return false;
    }
    const char *word = *words->next++;
    *item = (Item){.value = word};
    if (words->are_operands || word[0] != '-' || word[1] == '\0') {
        return true;
    }
    const char *equals = strchrnul(word, '=');
    snprintf(item->name, sizeof item->name, "%.*s", (int)(equals - word), word);
    item->flag = find_flag(p, item->name);
    item->value = *equals ? equals + 1 : NULL;
    if (!item->value && item->flag && item->flag->value && *words->next) {
        item->value = *words->next++;
    }
    return true;
}

// ---- The command

static bool choose_command(Parser *p, const char *word, Command *command) {
    const char *names[COMMAND_COUNT];
    for (int i = 0; i < COMMAND_COUNT; i++) {
        names[i] = command_table[i].name;
    }
    int choice = 0;
    bool is_known = choose(p, "command", word, names, COMMAND_COUNT, &choice);
    *command = (Command)choice;
    return is_known;
}

// Says how to run what was given in the place of a command, if it looks like a script.
static bool suggest_run(Parser *p, const char *word) {
    const char *extension = strrchr(word, '.');
    bool is_file = (extension && strcasecmp(extension, ".sql") == 0) || strcmp(word, "-") == 0;
    bool has_space = strpbrk(word, " \n");
    if (is_file || (strchr(word, '/') && access(word, F_OK) == 0)) {
        const char *quote = has_space ? "\"" : "";
        return complain(p, "\nTo run a script, use 'stc run %s%s%s'.", quote, word, quote);
    }
    return has_space && complain(p, "\nTo run a statement, use 'stc run -e SQL'.");
}

// It stops at an unknown flag, as the next word may be that one's value.
static bool find_command(Parser *p, Words words) {
    Arguments *arguments = p->arguments;
    Item item;
    while (next_item(p, &words, &item) && (item.flag || !item.name[0])) {
        if (item.flag) {
            continue;
        }
        p->command_word = item.value;
        if (!choose_command(p, item.value, &arguments->command)) {
            return suggest_run(p, item.value);
        }
        bool is_topic = arguments->command < COMMAND_HELP;
        arguments->topic = is_topic ? &command_table[arguments->command] : NULL;
        break;
    }
    return true;
}

// ---- Operands

static bool refuse_second_script(Parser *p, const char *word) {
    return complain(p, "error: only one script can be given, and '%s' is a second", word);
}

static bool add_path(Parser *p, const char *word, bool takes_many) {
    Arguments *arguments = p->arguments;
    if (arguments->sql || (arguments->path && !takes_many)) {
        return refuse_second_script(p, word);
    }
    arguments->paths[arguments->path_count++] = word;
    arguments->path = arguments->paths[0];
    return true;
}

static bool read_checkpoint_operand(Parser *p, const char *word) {
    if (!p->has_action) {
        p->has_action = true;
        return choose(p, "action", word, (const char *const[]){"inspect"}, 1, &(int){0});
    }
    if (!p->arguments->folder) {
        p->arguments->folder = word;
        return true;
    }
    return add_path(p, word, false);
}

static bool set_topic(Parser *p, const char *word) {
    Command topic = COMMAND_HELP;
    if (!p->arguments->topic && choose_command(p, word, &topic)) {
        p->arguments->topic = &command_table[topic];
    }
    return p->arguments->topic;
}

static bool read_operand(Parser *p, const char *word) {
    switch (p->arguments->command) {
    case COMMAND_SHELL:
        return complain(p, "error: the shell takes no '%s'; to run a script first, use --init FILE",
                        word);
    case COMMAND_CHECK:
    case COMMAND_TEST: return add_path(p, word, true);
    case COMMAND_RUN:
    case COMMAND_COMPILE:
    case COMMAND_EXPLAIN:
    case COMMAND_BENCH: return add_path(p, word, false);
    case COMMAND_CHECKPOINT: return read_checkpoint_operand(p, word);
    case COMMAND_HELP: return set_topic(p, word);
    case COMMAND_VERSION: break;
    }
    return true;
}

// ---- Flags

static bool choose_value(Parser *p, const Flag *flag, const char *word, int *choice) {
    char choices[NAME_SIZE];
    snprintf(choices, sizeof choices, "%s", flag->value);
    const char *names[CHOICE_LIMIT];
    int count = 0;
    for (char *rest = choices; rest && count < CHOICE_LIMIT;) {
        names[count++] = strsep(&rest, "|");
    }
    return choose(p, flag->name, word, names, count, choice);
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
    if (flag->value && strchr(flag->value, '|') && !choose_value(p, flag, value, &choice)) {
        return false;
    }
    switch (flag->kind) {
    case FLAG_SQL:
        if (arguments->sql || arguments->path) {
            return refuse_second_script(p, value);
        }
        arguments->sql = value;
        break;
    case FLAG_BACKEND: arguments->backend = (StcBackend)choice; break;
    case FLAG_INIT: arguments->init_path = value; break;
    case FLAG_REPORT_FORMAT: arguments->prints_json = strcasecmp(value, "json") == 0; break;
    case FLAG_UPDATE: arguments->updates = true; break;
    case FLAG_JUNIT: arguments->junit_path = value; break;
    case FLAG_OUTPUT: arguments->target.path = value; break;
    case FLAG_TARGET: p->targets_flink = strcasecmp(value, "flink") == 0; break;
    case FLAG_STATIC: arguments->target.is_static = true; break;
    case FLAG_CPU: arguments->target.cpu = value; break;
    case FLAG_EMIT: arguments->emit = (StcEmit)choice; break;
    case FLAG_REPEAT: return set_repeat(p, value);
    case FLAG_WRITE: arguments->writes = true; break;
    case FLAG_FORBID_C:
        stc_forbid_c(p->session);
        p->arguments->forbids_c = true;
        break;
    case FLAG_HELP: arguments->command = COMMAND_HELP; break;
    case FLAG_VERSION: arguments->command = COMMAND_VERSION; break;
    case FLAG_JOB:
        arguments->job_flags[arguments->job_flag_count++] = (JobFlag){flag->name, value};
        return stc_set_job_flag(p->session, flag->name, value) ||
               complain(p, "%s", stc_error(p->session));
    }
    return true;
}

static bool refuse_unknown_flag(Parser *p, const char *name) {
    const char *names[FLAG_LIMIT] = {0};
    for (int i = 0; i < p->flag_count; i++) {
        // Any two short flags are one edit apart, so to suggest one would be a guess.
        names[i] = p->flags[i].name[1] == '-' ? p->flags[i].name : NULL;
    }
    complain(p, "error: unknown flag '%s'", name);
    const char *nearest = std_nearest_name(name, names, p->flag_count);
    return nearest && complain(p, "; did you mean '%s'?", nearest);
}

static bool refuse_foreign_flag(Parser *p, const Item *item) {
    Command command = p->arguments->command;
    Command owner = COMMAND_RUN;
    for (int i = 0; !command_takes(owner, item->flag); i++) {
        owner = (Command)i;
    }
    complain(p, "error: %s is a flag of 'stc %s', not of 'stc%s%s'", item->name,
             command_table[owner].name, p->command_word ? " " : "",
             p->command_word ? command_table[command].name : "");
    return command == COMMAND_COMPILE && item->flag->kind == FLAG_JOB &&
           complain(p, "; give it to the compiled job");
}

static bool read_flag(Parser *p, const Item *item) {
    const Flag *flag = item->flag;
    if (!flag) {
        return refuse_unknown_flag(p, item->name);
    }
    if (!command_takes(p->arguments->command, flag)) {
        return refuse_foreign_flag(p, item);
    }
    if (item->value && !flag->value) {
        return complain(p, "error: %s takes no value", item->name);
    }
    if (!item->value && flag->value) {
        return complain(p, "error: %s needs a value", item->name);
    }
    return apply_flag(p, flag, item->value ? item->value : "");
}

// ---- The whole line

static bool check_complete(Parser *p) {
    const Arguments *arguments = p->arguments;
    switch (arguments->command) {
    case COMMAND_SHELL:
    case COMMAND_HELP:
    case COMMAND_VERSION: return true;
    case COMMAND_TEST:
        return arguments->path ||
               complain(p, "error: 'stc test' needs a path: a test file, a job or a folder");
    case COMMAND_CHECKPOINT:
        return arguments->folder || complain(p, "error: expected 'stc checkpoint inspect DIR'");
    case COMMAND_RUN:
    case COMMAND_CHECK:
    case COMMAND_COMPILE:
    case COMMAND_EXPLAIN:
    case COMMAND_BENCH: break;
    }
    if (!arguments->path && !arguments->sql) {
        return complain(p, "error: 'stc %s' needs a script: a file, '-' or -e SQL",
                        arguments->topic->name);
    }
    const char *output = arguments->target.path;
    if (arguments->command == COMMAND_COMPILE && (!output || !*output)) {
        return complain(p, "error: 'stc compile' needs -o JOB, the %s to write",
                        p->targets_flink ? "jar" : "executable");
    }
    if (p->targets_flink && arguments->target.is_static) {
        return complain(p, "error: --static makes an executable, and --target flink a jar; for a "
                           "jar that runs on any processor, use --cpu x86-64");
    }
    return true;
}

// --help and --version make the other words irrelevant, right or wrong.
static bool find_question(const Parser *p, Words words, Item *item) {
    while (next_item(p, &words, item)) {
        if (item->flag && (item->flag->kind == FLAG_HELP || item->flag->kind == FLAG_VERSION)) {
            return true;
        }
    }
    return false;
}

bool arguments_parse(Arguments *arguments, StcSession *session, int argc, char **argv) {
    *arguments = (Arguments){.command = COMMAND_SHELL,
                             .repeat = USUAL_REPEAT,
                             .paths = (const char **)calloc((size_t)argc + 1, sizeof(char *)),
                             .job_flags = calloc((size_t)argc + 1, sizeof(JobFlag))};
    Parser p = {arguments, session};
    if (!arguments->paths || !arguments->job_flags) {
        return complain(&p, "error: out of memory");
    }
    list_flags(&p);
    Words words = {argv + (argc > 0)};
    bool is_known = find_command(&p, words);
    Item item;
    if (find_question(&p, words, &item)) {
        return apply_flag(&p, item.flag, "");
    }
    while (is_known && next_item(&p, &words, &item)) {
        is_known = item.name[0] ? read_flag(&p, &item)
                                : item.value == p.command_word || read_operand(&p, item.value);
    }
    if (p.targets_flink) {
        stc_target_flink(session);
    }
    return is_known && check_complete(&p);
}

void arguments_destroy(Arguments *arguments) {
    free((void *)arguments->paths);
    free(arguments->job_flags);
}
