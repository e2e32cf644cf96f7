// stc_test: takes the test files in turn, each with memory of its own, and tells of each case.
#include "compiler/api/session.h"
#include "compiler/base/limits.h"
#include "compiler/testing/find.h"
#include "compiler/testing/verdict.h"
#include "stdlib/display.h"
#include "stdlib/stack.h"

typedef struct Run {
    const StcSession *session;
    const StcTests *tests;
    Tester tester;
    Compiler compiler;
    const char *path; // Of the file at hand.
    Subject subject;
    NameList files; // That a search has found.
} Run;

static void begin_run(Run *run, const StcSession *session, const StcTests *tests) {
    *run = (Run){session, tests};
    StdContext *context = &run->tester.context;
    context->arena = limits_arena(&context->failure);
    context->lasting = &context->arena;
    run->compiler = (Compiler){
        .arena = &context->arena, .has_own_stack = true, .forbids_c = session->forbids_c};
    run->tester.c = &run->compiler;
}

static bool attempt(Run *run, void (*work)(void *)) {
    return std_stack_run(&run->tester.context.failure, LIMIT_STACK_BYTES, work, run);
}

static void end_run(Run *run) {
    subject_destroy(&run->subject);
    std_context_destroy(&run->tester.context);
}

// ---- One file

static void tell(Run *run, StcTestResult result) {
    StdArena *arena = &run->tester.context.arena;
    result.file = std_display_copy(arena, run->path);
    result.name = std_display_copy(arena, result.name);
    result.report = std_display_copy(arena, result.report);
    run->tests->handler(run->tests->user_data, &result);
}

static void tell_of_error(Run *run) {
    tell(run, (StcTestResult){STC_TEST_BROKEN, .name = "", .report = run->tester.error});
}

static StcTestResult run_case(Run *run, const TestFile *file, const TestCase *test,
                              EditList *edits) {
    int64_t start_ns = rt_stopwatch_ns();
    Verdict verdict = verdict_on(&run->tester, file, &run->subject, test, edits);
    return (StcTestResult){verdict.outcome, .line = test->place.line, .name = test->name,
                           .report = verdict.report,
                           .seconds = (double)(rt_stopwatch_ns() - start_ns) / 1e9};
}

// No case is called updated before its file has been written.
static void update_cases(Run *run, const TestFile *file) {
    Tester *t = &run->tester;
    EditList edits = {0};
    LIST(StcTestResult) results = {0};
    LIST_EACH (test, file->cases) {
        TEST_PUSH(t, &results, run_case(run, file, test, &edits));
    }
    bool is_written = update_apply(t, edits);
    LIST_EACH (result, results) {
        if (result->outcome == STC_TEST_UPDATED && !is_written) {
            result->outcome = STC_TEST_FAILED;
        }
        tell(run, *result);
    }
    if (!is_written) {
        tell_of_error(run);
    }
}

static void run_file(void *argument) {
    Run *run = argument;
    TestFile file;
    if (!test_file_read(&run->tester, run->path, &file) ||
        !subject_load(&run->tester, &run->subject, &file, run->tests->backend)) {
        tell_of_error(run);
    } else if (run->tests->updates) {
        update_cases(run, &file);
    } else {
        LIST_EACH (test, file.cases) {
            tell(run, run_case(run, &file, test, NULL));
        }
    }
}

// ---- All of them

static void find_files(void *argument) {
    Run *search = argument;
    for (int i = 0; i < search->tests->path_count && !search->tester.error; i++) {
        find_test_files(&search->tester, search->tests->paths[i], &search->files);
    }
}

// The file's arena may be what has run out.
static void tell_of_failure(Run *run) {
    RtError error;
    rt_error(&error, "error: %s", run->tester.context.failure.message);
    std_display_message(error.message, sizeof error.message);
    char file[STD_MESSAGE_SIZE];
    std_display_lines(file, sizeof file, std_bytes_of(run->path));
    run->tests->handler(run->tests->user_data, &(StcTestResult){STC_TEST_BROKEN, file, .name = "",
                                                                .report = error.message});
}

static void run_files(const StcSession *session, const StcTests *tests, NameList files) {
    LIST_EACH (path, files) {
        Run run;
        begin_run(&run, session, tests);
        run.path = *path;
        if (!attempt(&run, run_file)) {
            tell_of_failure(&run);
        }
        end_run(&run);
    }
}

bool stc_test(StcSession *session, const StcTests *tests) {
    session->error = NULL;
    locale_t locale = std_use_c_locale();
    Run search;
    begin_run(&search, session, tests);
    bool is_done = attempt(&search, find_files) ||
                   session_fail(session, search.tester.context.failure.message);
    if (is_done && search.tester.error) {
        is_done = session_fail(session, search.tester.error + strlen("error: "));
    }
    if (is_done) {
        run_files(session, tests, search.files);
    }
    end_run(&search);
    uselocale(locale);
    return is_done;
}
