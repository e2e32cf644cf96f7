#include "compiler/cli/check.h"

#include "stdlib/display.h"
#include "stdlib/json/string.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Report {
    bool prints_json;
    const char *file; // The script at hand.
    int count;        // Of the diagnostics that have been printed.
} Report;

// ---- JSON

typedef struct Quoting {
    StdContext context;
    const char *text;
} Quoting;

static void print_quoted(void *argument) {
    Quoting *quoting = argument;
    size_t length = strlen(quoting->text);
    const char *padded = std_arena_copy(&quoting->context.arena, quoting->text, length);
    StdText quoted = {0};
    std_json_append_string(&quoting->context, &quoted, padded, (int32_t)length);
    fwrite(quoted.data, 1, (size_t)quoted.length, stdout);
}

static void print_text_member(const char *key, const char *text) {
    printf(", \"%s\": ", key);
    Quoting quoting = {.text = text};
    StdArena unused = {0};
    std_context_init(&quoting.context, &unused);
    if (!text || !std_failure_catch(&quoting.context.failure, print_quoted, &quoting)) {
        fputs("null", stdout);
    }
    std_context_destroy(&quoting.context);
}

static void print_place_member(const char *key, int number) {
    if (number > 0) {
        printf(", \"%s\": %d", key, number);
    } else {
        printf(", \"%s\": null", key);
    }
}

static void print_object(const Report *report, const StcDiagnostic *diagnostic) {
    printf("%s\n  {\"severity\": \"%s\"", report->count > 0 ? "," : "",
           diagnostic->severity == STC_SEVERITY_ERROR ? "error" : "warning");
    print_text_member("file", report->file);
    print_place_member("line", diagnostic->line);
    print_place_member("column", diagnostic->column);
    print_place_member("end_line", diagnostic->end_line);
    print_place_member("end_column", diagnostic->end_column);
    print_text_member("message", diagnostic->message);
    print_text_member("hint", diagnostic->hint);
    putchar('}');
}

// ---- Scripts

static void print_diagnostic(void *user_data, const StcDiagnostic *diagnostic) {
    Report *report = user_data;
    if (report->prints_json) {
        print_object(report, diagnostic);
    } else {
        fprintf(stderr, "%s\n", diagnostic->rendered);
    }
    report->count++;
}

static bool report_errno(Report *report, const char *action) {
    static const char SEVERITY[] = "error: ";
    char text[STD_MESSAGE_SIZE];
    snprintf(text, sizeof text, "%scannot %s %s: %s", SEVERITY, action, report->file,
             strerror(errno));
    std_display_message(text, sizeof text);
    print_diagnostic(
        report, &(StcDiagnostic){STC_SEVERITY_ERROR, text + strlen(SEVERITY), .rendered = text});
    return false;
}

// A byte past the limit is enough for the library to refuse the script.
static bool check_stream(StcSession *session, Report *report, FILE *file) {
    size_t capacity = (size_t)STC_SCRIPT_LIMIT_BYTES + 1;
    char *text = malloc(capacity);
    size_t length = text ? fread(text, 1, capacity, file) : 0;
    bool is_sound = !text || ferror(file)
                        ? report_errno(report, "read")
                        : stc_check(session, report->file, text, length, print_diagnostic, report);
    free(text);
    return is_sound;
}

static bool check_path(StcSession *session, Report *report, const char *path) {
    if (strcmp(path, "-") == 0) {
        report->file = "<stdin>";
        return check_stream(session, report, stdin);
    }
    report->file = path;
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return report_errno(report, "open");
    }
    bool is_sound = check_stream(session, report, file);
    fclose(file);
    return is_sound;
}

bool check_run(StcSession *session, const Arguments *arguments) {
    Report report = {arguments->prints_json, "<sql>"};
    if (report.prints_json) {
        putchar('[');
    }
    const char *sql = arguments->sql;
    bool is_sound =
        !sql || stc_check(session, report.file, sql, strlen(sql), print_diagnostic, &report);
    for (int i = 0; i < arguments->path_count; i++) {
        is_sound &= check_path(session, &report, arguments->paths[i]);
    }
    if (report.prints_json) {
        puts(report.count > 0 ? "\n]" : "]");
    }
    return is_sound;
}
