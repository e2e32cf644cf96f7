#include "compiler/cli/junit.h"

#include "compiler/cli/report.h"
#include "stdlib/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool report(const char *path, const char *reason) {
    return report_line("error: cannot write %s: %s", path, reason);
}

// XML has no way to write most control characters, U+FFFE or U+FFFF.
static void put_text(FILE *out, const char *text, size_t length) {
    for (int32_t offset = 0; offset < (int32_t)length;) {
        int32_t start = offset;
        int32_t character = std_utf8_next(text, (int32_t)length, &offset);
        bool is_blank = character == '\n' || character == '\t';
        if ((character < ' ' && !is_blank) ||
            (character >= STD_REPLACEMENT_CHARACTER && character <= 0xFFFF)) {
            fputs("\xEF\xBF\xBD", out);
        } else if (character < 0x80 && strchr("<>&\"", character)) {
            fprintf(out, "&#%d;", character);
        } else {
            fwrite(text + start, 1, (size_t)(offset - start), out);
        }
    }
}

static void put_attribute(FILE *out, const char *name, const char *text) {
    fprintf(out, " %s=\"", name);
    put_text(out, text, strcspn(text, "\n"));
    fputc('"', out);
}

// Ends the start tag, and empties the group into the element.
static void put_group(FILE *out, JunitGroup *group) {
    fflush(group->stream);
    fprintf(out, " tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\">\n", group->case_count,
            group->failure_count, group->error_count, group->seconds);
    fwrite(group->text, 1, group->size, out);
    fseek(group->stream, 0, SEEK_SET);
    group->case_count = group->failure_count = group->error_count = 0;
    group->seconds = 0;
}

static void end_suite(Junit *junit) {
    if (junit->cases.case_count > 0) {
        FILE *out = junit->suites.stream;
        fputs("  <testsuite", out);
        put_attribute(out, "name", junit->file ? junit->file : "");
        put_group(out, &junit->cases);
        fputs("  </testsuite>\n", out);
    }
    free(junit->file);
    junit->file = NULL;
}

static void count_in(JunitGroup *group, const StcTestResult *result) {
    group->case_count++;
    group->failure_count += result->outcome == STC_TEST_FAILED;
    group->error_count += result->outcome == STC_TEST_BROKEN;
    group->seconds += result->seconds;
}

void junit_add(Junit *junit, const StcTestResult *result) {
    if (!junit->file || strcmp(junit->file, result->file) != 0) {
        end_suite(junit);
        junit->file = strdup(result->file);
    }
    count_in(&junit->cases, result);
    count_in(&junit->suites, result);
    FILE *out = junit->cases.stream;
    fputs("    <testcase", out);
    put_attribute(out, "name", *result->name ? result->name : result->file);
    put_attribute(out, "classname", result->file);
    put_attribute(out, "file", result->file);
    fprintf(out, " line=\"%d\" time=\"%.3f\"", result->line, result->seconds);
    if (result->outcome != STC_TEST_FAILED && result->outcome != STC_TEST_BROKEN) {
        fputs("/>\n", out);
        return;
    }
    const char *element = result->outcome == STC_TEST_FAILED ? "failure" : "error";
    fprintf(out, ">\n      <%s", element);
    put_attribute(out, "message", result->report);
    fputc('>', out);
    put_text(out, result->report, strlen(result->report));
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

static void close_groups(Junit *junit) {
    JunitGroup *groups[] = {&junit->cases, &junit->suites};
    for (int i = 0; i < STD_COUNT(groups); i++) {
        if (groups[i]->stream) {
            fclose(groups[i]->stream);
        }
        free(groups[i]->text);
    }
}

// `stc test --junit job.test job.sql` is an easy slip.
static bool holds_other_text(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file) {
        return false;
    }
    int first = fgetc(file);
    fclose(file);
    const char *ending = strrchr(path, '.');
    return first != EOF && first != '<' && !(ending && strcmp(ending, ".xml") == 0);
}

bool junit_open(Junit *junit, const char *path) {
    if (holds_other_text(path)) {
        return report(path, "the file is there already, and is not XML");
    }
    *junit = (Junit){path};
    junit->cases.stream = open_memstream(&junit->cases.text, &junit->cases.size);
    junit->suites.stream = open_memstream(&junit->suites.text, &junit->suites.size);
    if (!junit->cases.stream || !junit->suites.stream) {
        close_groups(junit);
        return report(path, strerror(ENOMEM));
    }
    return true;
}

bool junit_finish(Junit *junit) {
    end_suite(junit);
    fflush(stdout); // The path may be /dev/stdout.
    FILE *out = fopen(junit->path, "we");
    bool is_written = out != NULL;
    if (out) {
        fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", out);
        put_group(out, &junit->suites);
        fputs("</testsuites>\n", out);
        is_written = !ferror(out) && !ferror(junit->cases.stream) && !ferror(junit->suites.stream);
        is_written &= fclose(out) == 0;
    }
    is_written = is_written || report(junit->path, strerror(errno));
    close_groups(junit);
    return is_written;
}
