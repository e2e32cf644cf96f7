// Environments: their modes, catalog, errors and jobs, through the public header.
#include "tests/unit/support/table_fixture.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SUM "SELECT SUM(n) FROM (VALUES 1, 2) AS t (n)"
#define ENDLESS                                                                                    \
    "CREATE TABLE endless (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10');"       \
    "CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');"
#define SHOWN "CREATE TABLE shown (n INT) WITH ('connector' = 'print');"

static const char *query_rows(TableFixture *f, const char *sql) {
    return table_rows(f, stc_sql_query(f->env, sql));
}

static void assert_fails(TableFixture *f, bool has_succeeded, const char *part) {
    assert_refused(f, has_succeeded ? f : NULL, part);
}

// ---- Modes and settings

static void a_stream_gives_each_update(void **state) {
    assert_string_equal(query_rows(*state, SUM), "+I[1]\n-U[1]\n+U[3]\n");
}

static void a_batch_gives_the_last_and_refuses_endless_input(void **state) {
    TableFixture *f = *state;
    assert_string_equal(query_rows(f, SUM), "+I[3]\n");
    assert_fails(f, stc_execute_sql(f->env, ENDLESS "INSERT INTO nowhere SELECT * FROM endless"),
                 "unbounded");
}

static void automatic_mode_goes_by_the_inputs_of_each_job(void **state) {
    TableFixture *f = *state;
    stc_environment_destroy(f->env);
    f->env = stc_environment_create(STC_AUTOMATIC);
    stc_environment_set_descriptors(f->env, STDIN_FILENO, f->output, STDERR_FILENO);
    assert_true(stc_environment_set_job_flag(f->env, "--format", "changelog"));
    fixture_execute(f, ENDLESS SHOWN "INSERT INTO shown " SUM);
    assert_string_equal(fixture_take_output(f), "+I[3]\n");
    assert_string_equal(query_rows(f, "SELECT n FROM (VALUES 2, 1) AS t (n) ORDER BY n"),
                        "+I[1]\n+I[2]\n");
    const char *plan = stc_table_explain(stc_sql_query(f->env, "SELECT SUM(n) FROM endless"));
    assert_non_null(strstr(plan, "[+I, -U, +U]"));
    assert_refused(f, stc_table_explain(stc_sql_query(f->env, "TABLE endless ORDER BY n")),
                   "ORDER BY");
}

static void a_table_runs_with_the_settings_of_its_job(void **state) {
    TableFixture *f = *state;
    StcTable *sum = stc_sql_query(f->env, SUM);
    assert_true(stc_environment_set(f->env, "execution.runtime-mode", "batch"));
    assert_string_equal(table_rows(f, sum), "+I[3]\n");
    assert_fails(f, stc_environment_set(f->env, "execution.runtime-mode", "fast"), "'fast'");
    assert_string_equal(query_rows(f, "SET"), "+I[execution.runtime-mode, batch]\n");
    fixture_execute(f, "RESET");
    assert_string_equal(table_rows(f, sum), "+I[1]\n-U[1]\n+U[3]\n");
}

// ---- The catalog

static void a_table_outlives_what_it_reads(void **state) {
    TableFixture *f = *state;
    fixture_execute(f, "CREATE DATABASE shop; CREATE VIEW shop.`order` AS SELECT 1 AS n;"
                       "CREATE FUNCTION next_of(n INT) RETURNS INT RETURN n + 1");
    StcTable *named = stc_from(f->env, "shop.`order`");
    StcTable *query = stc_sql_query(f->env, "SELECT next_of(n) FROM shop.`order`");
    fixture_execute(f, "DROP VIEW shop.`order`; DROP FUNCTION next_of; USE shop;"
                       "CREATE VIEW `order` AS SELECT 7 AS n");
    assert_string_equal(table_rows(f, named), "+I[1]\n");
    assert_string_equal(table_rows(f, query), "+I[2]\n");
    assert_string_equal(table_rows(f, stc_from(f->env, "`order`")), "+I[7]\n");
}

static void sql_finds_a_table_by_a_view_or_by_its_name(void **state) {
    TableFixture *f = *state;
    StcTable *table = stc_sql_query(f->env, "SELECT 20 AS n");
    assert_true(stc_create_temporary_view(f->env, "twenty", table));
    assert_fails(f, stc_create_temporary_view(f->env, "twenty", table), "already exists");
    char sql[96];
    snprintf(sql, sizeof sql, "SELECT a.n + b.n FROM twenty a, %s b", stc_table_name(table));
    assert_string_equal(query_rows(f, sql), "+I[40]\n");
    assert_ptr_equal(stc_table_name(table), stc_table_name(table));
    fixture_execute(f, "CREATE DATABASE other; USE other");
    assert_string_equal(table_rows(f, stc_from(f->env, stc_table_name(table))), "+I[20]\n");
}

static void an_expression_calls_the_functions_of_the_current_database(void **state) {
    TableFixture *f = *state;
    fixture_execute(f, "CREATE DATABASE other; CREATE FUNCTION place() RETURNS INT RETURN 1;"
                       "CREATE FUNCTION other.place() RETURNS INT RETURN 2");
    StcExpr *place = SQL("place()");
    StcTable *earlier = stc_from_values(place);
    fixture_execute(f, "USE other");
    assert_string_equal(table_rows(f, stc_from_values(place)), "+I[2]\n");
    assert_string_equal(table_rows(f, earlier), "+I[1]\n");
}

static void descriptions_are_tables(void **state) {
    TableFixture *f = *state;
    assert_string_equal(query_rows(f, "SHOW TABLES"), "+I[customers]\n+I[orders]\n");
    assert_non_null(strstr(query_rows(f, "DESCRIBE customers"), "+I[city, STRING, "));
    assert_non_null(strstr(query_rows(f, "EXPLAIN " SUM), "Aggregate("));
}

static void a_table_tells_its_columns(void **state) {
    TableFixture *f = *state;
    StcTable *table = stc_sql_query(f->env, "SELECT ts, 1.5 AS `a``b`, tags FROM orders");
    assert_string_equal(stc_table_schema(table), "(\n"
                                                 "  `ts` TIMESTAMP(3) *ROWTIME*,\n"
                                                 "  `a``b` DECIMAL(2, 1) NOT NULL,\n"
                                                 "  `tags` ARRAY<STRING>\n"
                                                 ")");
    assert_int_equal(stc_table_column_count(table), 3);
    assert_string_equal(stc_table_column_name(table, 1), "a`b");
    assert_string_equal(stc_table_column_type(table, 2), "ARRAY<STRING>");
    assert_refused(f, stc_table_column_name(table, 3), "no column 3");
    assert_refused(f, stc_table_column_type(table, -1), "no column -1");
}

// ---- Errors

static void an_error_points_into_the_text_of_its_call(void **state) {
    TableFixture *f = *state;
    assert_null(stc_sql_query(f->env, "SELECT id,\n  amont FROM orders"));
    assert_string_equal(stc_environment_error(f->env),
                        "stc_sql_query:2:3: error: unknown column 'amont'\n"
                        "  amont FROM orders\n"
                        "  ^^^^^ did you mean 'amount'?");
}

static void a_failed_script_changes_nothing(void **state) {
    TableFixture *f = *state;
    assert_fails(f,
                 stc_execute_sql(f->env, SHOWN "SET 'execution.runtime-mode' = 'batch';"
                                               "DROP VIEW customers; INSERT INTO shown VALUES 1;"
                                               "INSERT INTO shown SELECT n FROM missing"),
                 "missing");
    assert_string_equal(fixture_take_output(f), "");
    assert_string_equal(query_rows(f, "SHOW TABLES"), "+I[customers]\n+I[orders]\n");
    a_stream_gives_each_update(state);
}

static void a_chain_keeps_its_first_error(void **state) {
    TableFixture *f = *state;
    StcTable *missing = stc_from(f->env, "ordres");
    assert_fails(f, stc_statement_set_execute(stc_insert_into(missing, "orders")), "'ordres'");
    assert_refused(f, stc_add_insert(stc_statement_set(f->env), "orders", missing), "'ordres'");
    assert_fails(f, stc_create_temporary_view(f->env, "v", missing), "'ordres'");
    assert_fails(f, stc_job_wait(stc_statement_set_start(NULL)), "'ordres'");
    assert_int_equal(stc_table_column_count(missing), -1);
    assert_int_equal(stc_job_status(NULL), STC_JOB_FAILED);
}

static void misuse_is_an_error(void **state) {
    TableFixture *f = *state;
    assert_fails(f, stc_create_temporary_view(f->env, "v", NULL), "the table is NULL");
    assert_fails(f, stc_execute_sql(f->env, NULL), "the SQL is NULL");
    assert_fails(f, stc_execute_sql(f->env, "SELECT 1"), "stc_sql_query");
    assert_fails(f, stc_execute_sql(f->env, "EXPLAIN SELECT 1"), "stc_sql_query");
    assert_fails(f, stc_execute_sql(f->env, "SHOW TABLES"), "stc_sql_query");
    assert_refused(f, stc_sql_query(f->env, "DROP TABLE orders"), "stc_execute_sql");
    assert_refused(f, stc_sql_query(f->env, "SELECT 1; SELECT 2"), "has 2");
    assert_refused(f, stc_sql_query(f->env, " -- nothing"), "has 0");
    assert_refused(f, stc_from(f->env, "orders; DROP TABLE orders"), "stc_from:1:7: error");
    assert_fails(f, stc_execute(f->env), "nothing to execute");
    assert_fails(f, stc_environment_set_backend(f->env, (StcBackend)7), "no StcBackend");
    assert_fails(f, stc_environment_set_job_flag(f->env, "--thread", "2"), "'--threads'");
    assert_fails(f, stc_environment_set_job_flag(f->env, "--threads", NULL), "value is NULL");
    assert_null(stc_environment_create((StcMode)3));
    assert_false(stc_execute_sql(NULL, "SET 'a' = 'b'"));
    assert_string_not_equal(stc_environment_error(NULL), "");
    stc_environment_destroy(NULL);

    StcEnvironment *other = stc_environment_create(STC_BATCH);
    assert_fails(f, stc_create_temporary_view(f->env, "v", stc_sql_query(other, "SELECT 1")),
                 "another environment");
    assert_string_equal(stc_environment_error(other), "");
    stc_environment_destroy(other);
}

static void keep_notice(void *user_data, const char *message) {
    fprintf(user_data, "%s\n", message);
}

static void only_a_handler_hears_of_warnings(void **state) {
    TableFixture *f = *state;
    int errors = dup(STDERR_FILENO);
    dup2(f->output, STDERR_FILENO);
    bool is_set = stc_environment_set(f->env, "table.exec.state.tll", "1 s");
    bool is_declared = stc_execute_sql(
        f->env, "CREATE FUNCTION f() RETURNS INT LANGUAGE C AS $$ return missing; $$");
    dup2(errors, STDERR_FILENO);
    close(errors);
    assert_true(is_set && !is_declared);
    assert_string_equal(fixture_take_output(f), "");

    char heard[512] = "";
    FILE *notices = fmemopen(heard, sizeof heard, "w");
    stc_environment_set_notice_handler(f->env, keep_notice, notices);
    fixture_execute(f, "SET 'table.exec.state.tl' = '1 s'");
    fclose(notices);
    assert_non_null(strstr(heard, "stc_execute_sql:1:5: warning: "));
}

// ---- Jobs

static void a_job_finishes_or_fails(void **state) {
    TableFixture *f = *state;
    StcJob *job = stc_start_sql(f->env, SHOWN "INSERT INTO shown VALUES 4");
    assert_true(stc_job_wait(job));
    stc_job_cancel(job);
    assert_int_equal(stc_job_status(job), STC_JOB_FINISHED);
    assert_string_equal(fixture_take_output(f), "+I[4]\n");

    job = stc_start_sql(f->env, "INSERT INTO shown SELECT CAST(name AS INT) FROM customers");
    for (int i = 0; i < 2; i++) {
        assert_fails(f, stc_job_wait(job), "'ann'");
    }
    assert_int_equal(stc_job_status(job), STC_JOB_FAILED);
}

static void a_job_runs_until_it_is_cancelled(void **state) {
    TableFixture *f = *state;
    StcJob *job = stc_start_sql(f->env, ENDLESS "INSERT INTO nowhere SELECT * FROM endless");
    StcJob *left_running = stc_start_sql(f->env, "INSERT INTO nowhere SELECT * FROM endless");
    a_stream_gives_each_update(state);
    assert_int_equal(stc_job_status(job), STC_JOB_RUNNING);
    stc_job_cancel(job);
    assert_true(stc_job_wait(job));
    assert_int_equal(stc_job_status(job), STC_JOB_CANCELLED);
    assert_int_equal(stc_job_status(left_running), STC_JOB_RUNNING);
}

static void a_closed_pipe_ends_the_job_and_raises_no_signal(void **state) {
    TableFixture *f = *state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    stc_environment_set_descriptors(f->env, STDIN_FILENO, ends[1], STDERR_FILENO);
    fixture_execute(f, ENDLESS);
    assert_true(stc_table_print(stc_from(f->env, "endless")));
    close(ends[1]);
}

static void ended_jobs_keep_no_descriptors(void **state) {
    TableFixture *f = *state;
    int first_free = dup(f->output);
    close(first_free);
    for (int i = 0; i < 3; i++) {
        table_rows(f, stc_sql_query(f->env, "SELECT id FROM orders"));
    }
    int still_free = dup(f->output);
    close(still_free);
    assert_int_equal(still_free, first_free);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STREAMING_TEST(a_stream_gives_each_update),
        BATCH_TEST(a_batch_gives_the_last_and_refuses_endless_input),
        STREAMING_TEST(automatic_mode_goes_by_the_inputs_of_each_job),
        STREAMING_TEST(a_table_runs_with_the_settings_of_its_job),
        STREAMING_TEST(a_table_outlives_what_it_reads),
        STREAMING_TEST(sql_finds_a_table_by_a_view_or_by_its_name),
        STREAMING_TEST(an_expression_calls_the_functions_of_the_current_database),
        STREAMING_TEST(descriptions_are_tables),
        STREAMING_TEST(a_table_tells_its_columns),
        STREAMING_TEST(an_error_points_into_the_text_of_its_call),
        STREAMING_TEST(a_failed_script_changes_nothing),
        STREAMING_TEST(a_chain_keeps_its_first_error),
        STREAMING_TEST(misuse_is_an_error),
        STREAMING_TEST(only_a_handler_hears_of_warnings),
        STREAMING_TEST(a_job_finishes_or_fails),
        STREAMING_TEST(a_job_runs_until_it_is_cancelled),
        STREAMING_TEST(a_closed_pipe_ends_the_job_and_raises_no_signal),
        STREAMING_TEST(ended_jobs_keep_no_descriptors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
