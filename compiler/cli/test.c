#include "compiler/cli/test.h"

#include "compiler/cli/junit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Tally {
    bool has_color;
    int counts[STC_TEST_BROKEN + 1];
    Junit *junit; // May be NULL.
} Tally;

typedef enum { PLAIN = 0, RED = 31, GREEN = 32, YELLOW = 33 } Color;

static void print_in(const Tally *tally, Color color, const char *text, size_t length) {
    if (tally->has_color && color != PLAIN) {
        printf("\033[%dm%.*s\033[0m", color, (int)length, text);
    } else {
        printf("%.*s", (int)length, text);
    }
}

static void print_report(const Tally *tally, const char *report) {
    for (const char *line = report; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        Color color = strncmp(line, "- |", 3) == 0   ? RED
                      : strncmp(line, "+ |", 3) == 0 ? GREEN
                                                     : PLAIN;
        fputs("    ", stdout);
        print_in(tally, color, line, length);
        putchar('\n');
        line += length;
    }
}

static void take_result(void *user_data, const StcTestResult *result) {
    static const struct {
        const char *word;
        Color color;
    } labels[] = {[STC_TEST_PASSED] = {"ok     ", GREEN},
                  [STC_TEST_UPDATED] = {"UPDATED", YELLOW},
                  [STC_TEST_FAILED] = {"FAILED ", RED},
                  [STC_TEST_BROKEN] = {"ERROR  ", RED}};
    Tally *tally = user_data;
    tally->counts[result->outcome]++;
    const char *word = labels[result->outcome].word;
    print_in(tally, labels[result->outcome].color, word, strlen(word));
    printf(" %s%s%s\n", result->file, *result->name ? ": " : "", result->name);
    print_report(tally, result->report);
    fflush(stdout);
    if (tally->junit) {
        junit_add(tally->junit, result);
    }
}

static void print_sum(const Tally *tally) {
    const int *counts = tally->counts;
    printf("\n%d passed", counts[STC_TEST_PASSED]);
    if (counts[STC_TEST_UPDATED] > 0) {
        printf(", %d updated", counts[STC_TEST_UPDATED]);
    }
    if (counts[STC_TEST_FAILED] > 0) {
        printf(", %d failed", counts[STC_TEST_FAILED]);
    }
    if (counts[STC_TEST_BROKEN] > 0) {
        printf(", %d could not run", counts[STC_TEST_BROKEN]);
    }
    putchar('\n');
}

bool test_run(StcSession *session, const Arguments *arguments) {
    Junit junit;
    const char *no_color = getenv("NO_COLOR");
    Tally tally = {.has_color = isatty(STDOUT_FILENO) && !(no_color && *no_color),
                   .junit = arguments->junit_path ? &junit : NULL};
    if (tally.junit && !junit_open(&junit, arguments->junit_path)) {
        return false;
    }
    StcTests tests = {arguments->paths,   arguments->path_count, arguments->backend,
                      arguments->updates, take_result,           &tally};
    bool has_run = stc_test(session, &tests);
    if (has_run) {
        print_sum(&tally);
    } else {
        fprintf(stderr, "%s\n", stc_error(session));
    }
    if (tally.junit && !has_run) {
        junit_add(&junit, &(StcTestResult){STC_TEST_BROKEN, "stc test", .name = "",
                                           .report = stc_error(session)});
    }
    bool is_written = !tally.junit || junit_finish(&junit);
    return has_run && is_written &&
           tally.counts[STC_TEST_FAILED] + tally.counts[STC_TEST_BROKEN] == 0;
}
