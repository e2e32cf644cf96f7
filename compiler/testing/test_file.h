// Reads a test file into its cases and their steps. docs/testing.md defines it.
#pragma once
#include "compiler/testing/sheet.h"

#define TEST_FILE_ENDING ".test"

typedef enum {
    ACTION_GIVE,
    ACTION_ADVANCE,
    ACTION_SET_CLOCK,
    ACTION_END,
    ACTION_IGNORE,
    ACTION_EXPECT_TABLE,
    ACTION_EXPECT_CHANGELOG,
    ACTION_EXPECT_ERROR,
} ActionKind;

typedef struct Action {
    ActionKind kind;
    Line line;
    const char *subject; // A table, a time, or the text of an error. NULL to end all input.
    Place subject_place;
    int64_t duration_ms;
    const char *path; // Of the file that has its rows, or NULL.
    Place path_place;
    Sheet sheet; // The rows below it.
} Action;
typedef LIST(Action) ActionList;

typedef struct TestCase {
    const char *name;
    Place place;
    ActionList actions; // Those before the file's first case come first.
} TestCase;

typedef struct TestFile {
    const Document *document;
    const char *job_path;
    Place job_place; // Zeroed unless the file names its job.
    LIST(TestCase) cases;
} TestFile;

// Sets job_path even if it fails.
bool test_file_read(Tester *t, const char *path, TestFile *file);

static inline bool action_expects_rows(const Action *action) {
    return action->kind == ACTION_EXPECT_TABLE || action->kind == ACTION_EXPECT_CHANGELOG;
}

static inline bool action_expects(const Action *action) {
    return action_expects_rows(action) || action->kind == ACTION_EXPECT_ERROR;
}

// It gives the job rows, time or an end.
static inline bool action_drives_job(const Action *action) {
    return !action_expects(action) && action->kind != ACTION_IGNORE;
}
