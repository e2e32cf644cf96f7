// Tables that an environment infers from files and pipes.
#include "tests/unit/support/table_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SQL_SIZE = 200 };

static void rewrite(int descriptor, const char *text) {
    assert_int_equal(ftruncate(descriptor, 0), 0);
    assert_int_equal(pwrite(descriptor, text, strlen(text), 0), strlen(text));
}

// Returns the end to read from.
static int pipe_of(const char *text) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
    close(ends[1]);
    return ends[0];
}

static void a_table_keeps_its_columns_and_a_new_query_looks_again(void **state) {
    TableFixture *f = *state;
    char path[] = "/tmp/stc-inferred-XXXXXX";
    int file = mkstemp(path);
    char sql[SQL_SIZE];
    snprintf(sql, sizeof sql, "SELECT * FROM '%s'", path);
    rewrite(file, "Title\nn;a\n1;x\n");
    StcTable *early = stc_sql_query(f->env, sql);
    assert_string_equal(table_rows(f, early), "+I[1, x]\n");

    rewrite(file, "Title\nn;a\n1.5;x\n");
    assert_string_equal(table_rows(f, stc_sql_query(f->env, sql)), "+I[1.5, x]\n");
    rewrite(file, "Title\nn;a\n2;7\n");
    assert_string_equal(table_rows(f, stc_sql_query(f->env, sql)), "+I[2, 7]\n");
    rewrite(file, "Title\na;n\nx;2\n");
    assert_string_equal(table_rows(f, early), "+I[2, x]\n");
    close(file);
    unlink(path);
}

static void a_job_gets_what_was_read_from_standard_input(void **state) {
    TableFixture *f = *state;
    int input = pipe_of("{\"n\":1,\"o\":{\"l\":[2]}}\n{\"n\":2}");
    stc_environment_set_descriptors(f->env, input, f->output, STDERR_FILENO);
    assert_refused(f, stc_sql_query(f->env, "SELECT m FROM '-'"), "unknown column 'm'");
    assert_string_equal(table_rows(f, stc_sql_query(f->env, "SELECT SUM(n) FROM '-'")), "+I[3]\n");
    assert_refused(f, stc_sql_query(f->env, "TABLE '-'"), "is empty");
    close(input);
}

static void a_job_gets_what_was_read_from_a_named_pipe(void **state) {
    TableFixture *f = *state;
    int input = pipe_of("n\n1\n2\n");
    char sql[SQL_SIZE];
    snprintf(sql, sizeof sql, "SELECT SUM(n) FROM '/dev/fd/%d'", input);
    assert_string_equal(table_rows(f, stc_sql_query(f->env, sql)), "+I[3]\n");
    close(input);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STREAMING_TEST(a_table_keeps_its_columns_and_a_new_query_looks_again),
        STREAMING_TEST(a_job_gets_what_was_read_from_standard_input),
        STREAMING_TEST(a_job_gets_what_was_read_from_a_named_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
