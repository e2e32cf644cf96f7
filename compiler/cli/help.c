#include "compiler/cli/help.h"

#include "compiler/api/stc.h"

#include <string.h>

enum { WIDTH = 80, HELP_COLUMN = 22 }; // As in the library's help for the job flags.

// Completes a line that has reached `indent`, and goes on below it.
static void print_wrapped(FILE *out, const char *text, int indent) {
    while ((int)strlen(text) > WIDTH - indent) {
        const char *space = memrchr(text, ' ', (size_t)(WIDTH - indent) + 1);
        fprintf(out, "%.*s\n%*s", (int)(space - text), text, indent, "");
        text = space + 1;
    }
    fprintf(out, "%s\n", text);
}

static void print_flag(FILE *out, const Flag *flag) {
    int column = flag->short_name ? fprintf(out, "  %s, %s", flag->short_name, flag->name)
                                  : fprintf(out, "  %s", flag->name);
    column += flag->value ? fprintf(out, " %s", flag->value) : 0;
    if (column >= HELP_COLUMN) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", HELP_COLUMN - column, "");
    print_wrapped(out, flag->help, HELP_COLUMN);
}

static void print_synopsis(FILE *out, const CommandInfo *info) {
    fprintf(out, "  stc %s%s%s\n", info->name, *info->synopsis ? " " : "", info->synopsis);
}

static bool has_own_flag(Command command, const char *name, size_t length) {
    for (const Flag *flag = flag_table; flag->name; flag++) {
        if (command_takes(command, flag) && strlen(flag->name) == length &&
            strncmp(flag->name, name, length) == 0) {
            return true;
        }
    }
    return false;
}

// Leaves out those that a flag of the command hides.
static void print_job_flags(FILE *out, Command command) {
    fputs("\nJob flags:\n", out);
    for (const char *entry = stc_job_flag_help(); *entry;) {
        const char *next = strstr(entry, "\n  -");
        size_t length = next ? (size_t)(next + 1 - entry) : strlen(entry);
        const char *name = strchr(entry, '-');
        if (!has_own_flag(command, name, strcspn(name, " \n"))) {
            fwrite(entry, 1, length, out);
        }
        entry += length;
    }
}

static void print_command(FILE *out, Command command) {
    const CommandInfo *info = &command_table[command];
    print_wrapped(out, info->description, 0);
    fputs("\nUsage:\n", out);
    print_synopsis(out, info);
    fputs("\nFlags:\n", out);
    for (const Flag *flag = flag_table; flag->name; flag++) {
        if (command_takes(command, flag)) {
            print_flag(out, flag);
        }
    }
    if (command_takes_job_flags(command)) {
        print_job_flags(out, command);
    }
    if (info->example) {
        fprintf(out, "\nExample:\n  %s\n", info->example);
    }
}

static void print_overview(FILE *out) {
    fputs("stc compiles Flink SQL scripts to native code, and runs them.\n\nUsage:\n", out);
    for (int i = 0; i < COMMAND_HELP; i++) {
        print_synopsis(out, &command_table[i]);
    }
    fputs("  stc --help | --version\n\nCommands:\n", out);
    for (int i = 0; i < COMMAND_COUNT; i++) {
        fprintf(out, "  %-12s%s\n", command_table[i].name, command_table[i].summary);
    }
    print_job_flags(out, COMMAND_RUN);
    fputs("\n'stc help COMMAND' describes a command and its own flags.\n", out);
}

void help_print(FILE *out, const CommandInfo *topic) {
    if (topic) {
        print_command(out, (Command)(topic - command_table));
    } else {
        print_overview(out);
    }
}
