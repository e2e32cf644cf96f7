// Uses libstc as an embedding program would.
#include "compiler/api/stc.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static int open_session(void **state) {
    *state = stc_open();
    return *state ? 0 : -1;
}

static int close_session(void **state) {
    stc_close(*state);
    return 0;
}

static bool compile(StcSession *session, const char *sql) {
    return stc_compile(session, "query.sql", sql, strlen(sql));
}

static void assert_prints(StcSession *session, const char *expected) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    stc_set_descriptors(session, STDIN_FILENO, ends[1], STDERR_FILENO);
    assert_true(stc_run(session, STC_BACKEND_AUTO));
    close(ends[1]);
    char printed[256] = {0};
    assert_true(read(ends[0], printed, sizeof printed - 1) > 0);
    close(ends[0]);
    assert_string_equal(printed, expected);
}

static void a_compiled_script_runs_any_number_of_times(void **state) {
    assert_true(stc_set_job_flag(*state, "--format", "csv"));
    assert_true(compile(*state, "SELECT 6 * 7 AS answer"));
    assert_prints(*state, "op,answer\n+I,42\n");
    assert_non_null(strstr(stc_explain(*state, STC_EMIT_PLAN), "AS answer"));
    assert_prints(*state, "op,answer\n+I,42\n");
}

static void a_script_for_flink_neither_runs_nor_links_statically(void **state) {
    stc_target_flink(*state);
    assert_false(compile(*state, "SELECT 1"));
    assert_true(compile(*state, "CREATE TABLE o WITH ('connector' = 'print') AS SELECT 1 AS n"));
    assert_false(stc_run(*state, STC_BACKEND_TCC));
    assert_non_null(strstr(stc_error(*state), "only from its jar"));
    assert_false(stc_link(*state, &(StcTarget){"job.jar", .is_static = true}));
    assert_non_null(strstr(stc_error(*state), "cannot be static"));
}

static void a_failed_script_replaces_the_one_before(void **state) {
    assert_true(compile(*state, "CREATE VIEW v AS SELECT 1 AS n"));
    assert_false(compile(*state, "SELECT n FROM v"));
    assert_non_null(strstr(stc_error(*state), "query.sql:1:15: error: "));
    assert_false(stc_run(*state, STC_BACKEND_AUTO));
    assert_string_equal(stc_error(*state), "error: no script has been compiled");
    assert_true(compile(*state, "SELECT 1"));
    assert_string_equal(stc_error(*state), "");
}

static void a_script_past_the_limit_is_refused_unread(void **state) {
    assert_false(stc_compile(*state, "huge.sql", "", (size_t)STC_SCRIPT_LIMIT_BYTES + 1));
    assert_non_null(strstr(stc_error(*state), "64 MB"));
}

static void a_stop_cuts_an_endless_run_short(void **state) {
    assert_true(compile(*state, "CREATE TABLE endless (n INT) WITH ('connector' = 'datagen');"
                                "CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');"
                                "INSERT INTO nowhere SELECT * FROM endless"));
    assert_false(stc_was_cut_short(*state));
    stc_stop(*state);
    assert_true(stc_run(*state, STC_BACKEND_TCC));
    assert_true(stc_was_cut_short(*state));
}

static void add_line(void *lines, const StcDiagnostic *diagnostic) {
    *(int *)lines = *(int *)lines * 10 + diagnostic->line;
}

static void a_check_gives_every_error_and_leaves_no_script(void **state) {
    static const char sql[] = "SELECT a;\nSELECT 1;\nSELECT +;";
    int lines = 0;
    assert_false(stc_check(*state, "query.sql", sql, strlen(sql), add_line, &lines));
    assert_int_equal(lines, 13);
    assert_non_null(strstr(stc_error(*state), "query.sql:1:8: error: "));
    assert_true(compile(*state, "SELECT 1"));
    assert_true(stc_check(*state, "query.sql", "SELECT 1", strlen("SELECT 1"), add_line, &lines));
    assert_false(stc_run(*state, STC_BACKEND_TCC));
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, open_session, close_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_compiled_script_runs_any_number_of_times),
        TEST(a_script_for_flink_neither_runs_nor_links_statically),
        TEST(a_failed_script_replaces_the_one_before),
        TEST(a_stop_cuts_an_endless_run_short),
        TEST(a_check_gives_every_error_and_leaves_no_script),
        TEST(a_script_past_the_limit_is_refused_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
