// Splits, completes and views SQL as a console would.
#include "compiler/api/stc.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { TEXT_SIZE = 1024 };

static int create(void **state) {
    *state = stc_environment_create(STC_STREAMING);
    return *state ? 0 : -1;
}

static int destroy(void **state) {
    stc_environment_destroy(*state);
    return 0;
}

static char *end_of(char *text) {
    return strchr(text, '\0');
}

static bool note_place(void *text, const StcStatementPlace *place) {
    sprintf(end_of(text), "%zu-%zu%s%.1s ", place->start, place->end, place->is_complete ? "" : "?",
            &place->unclosed);
    return true;
}

static void statements_are_found_in_unfinished_and_wrong_sql(void **state) {
    static const char *const cases[][2] = {
        {" ;; -- ;", ""},
        {"a; b", "0-2 3-4? "},
        {"a \"; b ';", "0-4 5-9?' "},
        {"a; /* ;", "0-2 3-7?* "},
        {"\xFF; x'1';", "0-2 3-8 "},
        {"FUNCTION $a$;$$;", "0-16?$ "},
        {"STATEMENT SET BEGIN CASE END; END; a", "0-34 35-36? "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char places[TEXT_SIZE] = "";
        assert_true(stc_split_sql(*state, cases[i][0], note_place, places));
        assert_string_equal(places, cases[i][1]);
    }
}

static void check_completions(void *cursor, size_t start, const char *const *texts, int count) {
    assert_true(start <= *(size_t *)cursor);
    for (int i = 1; i < count; i++) {
        assert_true(strcmp(texts[i - 1], texts[i]) < 0);
    }
}

static bool check_place(void *end, const StcStatementPlace *place) {
    assert_true(*(size_t *)end <= place->start && place->start < place->end);
    *(size_t *)end = place->end;
    return true;
}

static void any_text_can_be_split_and_completed_anywhere(void **state) {
    static const char *const pieces[] = {
        "SELECT ", " FROM ", " JOIN ", " AS ", "SET ", "STATEMENT ", "END", "FUNCTION ",
        "v",       "n",      ".",      ",",    "*",    "(",          ")",   ";",
        "'",       "`",      "\"",     "$$",   "/*",   "/*+",        "--",  "\n",
        " ",       "=",      "é",      "\xFF", "X'",   "U&'"};
    assert_non_null(stc_prepare_sql(*state, "init", "CREATE VIEW v AS SELECT 1 AS n"));
    unsigned seed = 1;
    for (int round = 0; round < 400; round++) {
        char sql[TEXT_SIZE] = "";
        for (int i = 0; i < 8; i++) {
            strcpy(end_of(sql), pieces[rand_r(&seed) % (sizeof pieces / sizeof *pieces)]);
        }
        size_t end = 0;
        assert_true(stc_split_sql(*state, sql, check_place, &end));
        assert_true(end <= strlen(sql));
        for (size_t cursor = 0; cursor <= strlen(sql); cursor++) {
            assert_true(stc_complete_sql(*state, sql, cursor, NULL, check_completions, &cursor));
        }
        assert_true(stc_hide_secrets(*state, sql));
    }
}

static bool note_begin(void *text, const StcResult *result) {
    sprintf(end_of(text), "%s%s:", result->columns->name, result->columns->is_numeric ? "#" : "");
    return true;
}

static bool note_row(void *text, StcRowKind kind, const StcString *cells) {
    StcString cell = cells->data ? *cells : (StcString){"null", 4};
    sprintf(end_of(text), " %c%.*s", "IBAD"[kind], cell.length, cell.data);
    return true;
}

static void note_end(void *text, bool is_whole) {
    strcpy(end_of(text), is_whole ? "." : "?");
}

static void a_viewer_takes_each_result_of_a_script(void **state) {
    char seen[TEXT_SIZE] = "";
    StcViewer viewer = {note_begin, note_row, note_end, seen};
    assert_null(stc_prepare_sql(*state, "a.sql", "CREATE VIEW v AS SELECT 1; SELECT nothing"));
    assert_non_null(strstr(stc_environment_error(*state), "a.sql:1:35: error"));
    StcScript *script = stc_prepare_sql(*state, "b.sql",
                                        "CREATE VIEW v (n) AS VALUES 1, 2;"
                                        "SELECT SUM(n) AS s FROM v;"
                                        "SELECT CAST(NULL AS STRING) AS t");
    assert_true(stc_script_has_job(script));
    assert_true(stc_job_wait(stc_script_start(script, &viewer)));
    assert_string_equal(seen, "s#: I1 B1 A3.t: Inull.");
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, create, destroy)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(statements_are_found_in_unfinished_and_wrong_sql),
        TEST(any_text_can_be_split_and_completed_anywhere),
        TEST(a_viewer_takes_each_result_of_a_script),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
