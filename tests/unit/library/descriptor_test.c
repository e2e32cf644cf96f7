// Tables that are declared by descriptors, and the statement sets that write to them.
#include "tests/unit/support/table_fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static StcDescriptor *csv_at(TableFixture *f, const char *path) {
    StcDescriptor *files = stc_descriptor_format(stc_descriptor(f->env, "filesystem"), "csv");
    return stc_descriptor_option(files, "path", path);
}

static StcSchema *names_and_cities(TableFixture *f) {
    StcSchema *schema = stc_schema_column(stc_schema(f->env), "name", "STRING");
    return stc_schema_column(schema, "city", "STRING");
}

static StcDescriptor *printer(TableFixture *f, const char *label) {
    return stc_descriptor_option(stc_descriptor(f->env, "print"), "print-identifier", label);
}

static StcTable *query(TableFixture *f, const char *sql) {
    return stc_sql_query(f->env, sql);
}

static void a_descriptor_declares_what_ddl_does(void **state) {
    TableFixture *f = *state;
    StcSchema *schema = stc_schema_column(stc_schema(f->env), "it's `id`", "INT NOT NULL");
    stc_schema_column(schema, "seconds", "BIGINT");
    stc_schema_computed(schema, "ts", "TO_TIMESTAMP_LTZ(seconds, 0)");
    stc_schema_proctime(schema, "arrival");
    stc_schema_metadata(schema, "origin", "STRING", "file.name", true);
    stc_schema_watermark(schema, "ts", "ts - INTERVAL '1' SECOND");
    stc_schema_primary_key(schema, "`it's ``id```");
    StcDescriptor *descriptor = stc_descriptor_schema(csv_at(f, "it's here"), schema);
    stc_descriptor_format_option(descriptor, "field-delimiter", ";");
    stc_descriptor_partitioned_by(stc_descriptor_comment(descriptor, "a 'note'"), "seconds");
    assert_true(stc_create_table(f->env, "t", descriptor));
    char *declared = strdup(table_rows(f, query(f, "SHOW CREATE TABLE t")));

    fixture_execute(
        f,
        "DROP TABLE t; CREATE TABLE t (`it's ``id``` INT NOT NULL, seconds BIGINT,"
        "  ts AS TO_TIMESTAMP_LTZ(seconds, 0), arrival AS PROCTIME(),"
        "  origin STRING METADATA FROM 'file.name' VIRTUAL,"
        "  WATERMARK FOR ts AS ts - INTERVAL '1' SECOND, PRIMARY KEY (`it's ``id```) NOT ENFORCED"
        ") COMMENT 'a ''note''' PARTITIONED BY (seconds) WITH ('connector' = 'filesystem',"
        "  'path' = 'it''s here', 'format' = 'csv', 'csv.field-delimiter' = ';')");
    assert_string_equal(declared, table_rows(f, query(f, "SHOW CREATE TABLE t")));
    free(declared);
    assert_string_equal(stc_table_schema(stc_from_descriptor(descriptor)),
                        "(\n"
                        "  `it's ``id``` INT NOT NULL,\n"
                        "  `seconds` BIGINT,\n"
                        "  `ts` TIMESTAMP_LTZ(3) *ROWTIME* AS `TO_TIMESTAMP_LTZ`(`seconds`, 0),\n"
                        "  `arrival` TIMESTAMP_LTZ(3) NOT NULL *PROCTIME* AS PROCTIME(),\n"
                        "  `origin` STRING METADATA FROM 'file.name' VIRTUAL,\n"
                        "  WATERMARK FOR `ts`: TIMESTAMP_LTZ(3) AS `ts` - INTERVAL '1' SECOND,\n"
                        "  CONSTRAINT `PK_it's ``id``` PRIMARY KEY (`it's ``id```) NOT ENFORCED\n"
                        ")");
}

static void files_are_written_overwritten_and_read(void **state) {
    TableFixture *f = *state;
    char folder[] = "/tmp/stc-descriptor-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_true(
        stc_statement_set_execute(stc_insert_into_descriptor(f->customers, csv_at(f, folder))));
    StcDescriptor *files = stc_descriptor_schema(csv_at(f, folder), names_and_cities(f));
    assert_string_equal(table_rows(f, stc_from_descriptor(files)),
                        "+I[ann, Oslo]\n+I[bob, Lima]\n+I[eve, Pune]\n");

    assert_true(stc_create_temporary_table(f->env, "people", files));
    StcTable *one = query(f, "SELECT 'kim', 'Graz'");
    assert_true(
        stc_statement_set_execute(stc_add_overwrite(stc_statement_set(f->env), "people", one)));
    assert_true(stc_statement_set_execute(stc_insert_into(one, "people")));
    assert_string_equal(table_rows(f, stc_from(f->env, "people")),
                        "+I[kim, Graz]\n+I[kim, Graz]\n");
    fixture_execute(f, "DROP TEMPORARY TABLE people");
    assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static void bad_descriptors_are_refused(void **state) {
    TableFixture *f = *state;
    StcSchema *schema = names_and_cities(f);
    assert_refused(f, stc_schema_column(schema, "n", "INT, m INT"), "stc_schema_column:1:4:");
    assert_refused(f, stc_schema_column(schema, "", "INT"), "cannot be empty");
    assert_refused(f, stc_schema_computed(schema, "n", NULL), "the expression is NULL");
    assert_refused(f, stc_schema_primary_key(stc_schema_primary_key(schema, "name"), "city"),
                   "already has a primary key");
    assert_refused(f, stc_from_descriptor(csv_at(f, "x")), "has no columns");
    assert_refused(
        f, stc_from_descriptor(stc_descriptor_schema(stc_descriptor(f->env, "datagne"), schema)),
        "'datagen'");
    StcDescriptor *files = stc_descriptor_schema(csv_at(f, "x"), schema);
    assert_int_equal(stc_table_column_count(stc_from_descriptor(files)), 2);
    assert_false(stc_create_table(f->env, "orders", files));
    assert_refused(f, NULL, "already exists");
    assert_refused(f,
                   stc_from_descriptor(stc_descriptor_format_option(files, "field-delimter", ";")),
                   "'csv.field-delimiter'");
    files = stc_descriptor_format_option(stc_descriptor(f->env, "filesystem"), "quote", "'");
    assert_refused(f, stc_from_descriptor(stc_descriptor_schema(files, schema)), "but no format");
    stc_schema_computed(schema, "size", "CHAR_LENGTH(nome)");
    assert_refused(f, stc_from_descriptor(stc_descriptor_schema(csv_at(f, "x"), schema)),
                   "stc_schema_computed:1:13: error: unknown column 'nome'");
}

// Standard input can be read only once, so each insert gets its rows only if they share the scan.
static void a_statement_set_reads_a_shared_table_once(void **state) {
    TableFixture *f = *state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "kim,Graz\n", 9), 9);
    close(ends[1]);
    stc_environment_set_descriptors(f->env, ends[0], f->output, STDERR_FILENO);
    StcDescriptor *input = stc_descriptor_option(stc_descriptor(f->env, "stdin"), "format", "csv");
    assert_true(
        stc_create_table(f->env, "people", stc_descriptor_schema(input, names_and_cities(f))));
    fixture_execute(f, "CREATE TABLE cities (city STRING) WITH ('connector' = 'print')");

    StcStatementSet *set = stc_statement_set(f->env);
    stc_add_insert_descriptor(set, printer(f, "all"), stc_from(f->env, "people"));
    stc_add_insert(set, "cities", query(f, "SELECT UPPER(city) FROM people"));
    stc_add_insert_sql(set, "INSERT INTO cities SELECT LOWER(city) FROM people");
    assert_non_null(strstr(stc_statement_set_explain(set), "LOWER(city)"));
    assert_true(stc_job_wait(stc_statement_set_start(set)));
    const char *printed = fixture_take_output(f);
    assert_non_null(strstr(printed, "all> +I[kim, Graz]\n"));
    assert_non_null(strstr(printed, "+I[GRAZ]\n"));
    assert_non_null(strstr(printed, "+I[graz]\n"));
    close(ends[0]);
}

static void a_bad_insert_leaves_the_set_as_it_was(void **state) {
    TableFixture *f = *state;
    fixture_execute(f, "CREATE TABLE shown (n INT) WITH ('connector' = 'print')");
    StcStatementSet *set = stc_statement_set(f->env);
    assert_refused(f, stc_statement_set_start(set), "is empty");
    assert_refused(f, stc_add_insert(set, "shown", f->customers), "column");
    assert_refused(f, stc_add_insert_sql(set, "SELECT 1"), "one INSERT");
    assert_refused(f,
                   stc_add_insert_descriptor(set, csv_at(f, "x"),
                                             query(f, "SELECT COUNT(*) AS n FROM orders")),
                   "update");
    assert_non_null(stc_add_insert_sql(set, "INSERT INTO shown VALUES 5"));
    fixture_execute(f, "DROP TABLE shown");
    assert_true(stc_statement_set_execute(set) && stc_statement_set_execute(set));
    assert_string_equal(fixture_take_output(f), "+I[5]\n+I[5]\n");
}

static void attached_sets_wait_for_the_environment(void **state) {
    TableFixture *f = *state;
    StcStatementSet *set = stc_insert_into_descriptor(query(f, "SELECT 42 AS n"), printer(f, "a"));
    assert_true(stc_statement_set_attach(set));
    assert_non_null(strstr(stc_environment_explain(f->env), "42"));
    assert_string_equal(fixture_take_output(f), "");
    assert_true(stc_job_wait(stc_start(f->env)));
    assert_string_equal(fixture_take_output(f), "a> +I[42]\n");
    assert_refused(f, stc_start(f->env), "nothing to execute");
    assert_true(stc_statement_set_attach(set) && stc_execute(f->env));
    assert_string_equal(fixture_take_output(f), "a> +I[42]\n");
}

typedef struct Sum {
    int64_t total;
} Sum;

static void sum_accumulate(Sum *sum, int32_t n) {
    sum->total += n;
}

static int64_t sum_result(const Sum *sum) {
    return sum->total;
}

// Each environment stands for one run of a program, and goes on where the last one stopped.
static const char *sum_for(TableFixture *f, const char *folder, const char *row_count) {
    StcEnvironment *env = stc_environment_create(STC_STREAMING);
    stc_environment_set_descriptors(env, STDIN_FILENO, f->output, STDERR_FILENO);
    StcFunction sum = {.state_size = sizeof(Sum),
                       .accumulate = STC_ENTRY(sum_accumulate),
                       .result = STC_ENTRY(sum_result)};
    StcDescriptor *orders = stc_descriptor_format(stc_descriptor(env, "filesystem"), "raw");
    stc_descriptor_option(orders, "path", "tests/unit/data/orders.csv");
    stc_descriptor_schema(orders, stc_schema_column(stc_schema(env), "line", "STRING"));
    assert_true(
        stc_register_function(env, "CREATE AGGREGATE FUNCTION total(n INT) RETURNS BIGINT", &sum) &&
        stc_environment_set_job_flag(env, "--checkpoint-dir", folder) &&
        stc_environment_set_job_flag(env, "--chunk-bytes", "1") &&
        stc_environment_set_job_flag(env, "--stop-after-rows", row_count));
    StcTable *total = stc_select(stc_from_descriptor(orders),
                                 stc_expr(env, "total(CAST(SPLIT_INDEX(line, ',', 0) AS INT))"));
    StcDescriptor *output = stc_descriptor(env, "print");
    assert_true(stc_statement_set_execute(stc_insert_into_descriptor(total, output)));
    stc_environment_destroy(env);
    return fixture_take_output(f);
}

static void unnamed_tables_go_on_from_a_checkpoint(void **state) {
    char folder[] = "/tmp/stc-descriptor-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_string_equal(sum_for(*state, folder, "2"), "+I[1]\n-U[1]\n+U[3]\n");
    assert_string_equal(sum_for(*state, folder, "1"), "-U[3]\n+U[6]\n");
    assert_int_equal(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static void a_sink_takes_types_that_cannot_be_written(void **state) {
    TableFixture *f = *state;
    StcTable *empties = query(f, "SELECT '' AS a, ARRAY[''] AS b, 1 AS n");
    StcSchema *schema = stc_schema_computed(stc_schema(f->env), "next", "n + 1");
    StcDescriptor *sink = stc_descriptor_schema(stc_descriptor(f->env, "print"), schema);
    assert_done(stc_statement_set_execute(stc_insert_into_descriptor(empties, sink)));
    assert_string_equal(fixture_take_output(f), "+I[, [], 1]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BATCH_TEST(a_sink_takes_types_that_cannot_be_written),
        STREAMING_TEST(a_descriptor_declares_what_ddl_does),
        BATCH_TEST(files_are_written_overwritten_and_read),
        STREAMING_TEST(bad_descriptors_are_refused),
        STREAMING_TEST(a_statement_set_reads_a_shared_table_once),
        STREAMING_TEST(a_bad_insert_leaves_the_set_as_it_was),
        STREAMING_TEST(attached_sets_wait_for_the_environment),
        STREAMING_TEST(unnamed_tables_go_on_from_a_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
