// What a job says of stalls and late rows, and when, on a virtual clock.
#include "tests/unit/support/timed_job.h"

#include <stdio.h>
#include <string.h>

// A row is its time in milliseconds. The tests add START, so that times do not follow the clock.
#define START 1704067200000 // 2024-01-01
#define TABLE_WITH(name, number, watermark)                                                        \
    "CREATE TABLE " name                                                                           \
    " (ms BIGINT, ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts AS " watermark                   \
    ")" TIMED_INPUT(number)
#define A TABLE_WITH("a", 1, "ts")
#define B TABLE_WITH("b", 2, "ts")
#define BOTH "(SELECT * FROM a UNION ALL SELECT * FROM b)"
#define WINDOWS(from, size) "SELECT COUNT(*) FROM " from " GROUP BY TUMBLE(ts, INTERVAL " size ")"
#define TEN_SECONDS "'10' SECOND"
#define AN_HOUR "'1' HOUR"

enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, MOST_ARRIVALS = 4096 };

typedef struct Feed {
    Arrival arrivals[MOST_ARRIVALS];
    char texts[MOST_ARRIVALS][24];
    int count;
} Feed;

static void give(Feed *feed, int64_t at_ms, int input, int64_t time_ms) {
    assert_true(feed->count < MOST_ARRIVALS);
    char *text = feed->texts[feed->count];
    snprintf(text, sizeof feed->texts[0], "%lld\n", (long long)time_ms);
    feed->arrivals[feed->count++] = (Arrival){at_ms, input, text};
}

static void give_steadily(Feed *feed, int64_t from_ms, int64_t until_ms, int64_t step_ms) {
    for (int64_t at_ms = from_ms; at_ms < until_ms; at_ms += step_ms) {
        give(feed, at_ms, 1, START + at_ms);
    }
}

static TimedRun run_until(const char *script, Feed *feed, int64_t end_ms) {
    feed->arrivals[feed->count++] = (Arrival){end_ms, 1, ""};
    return timed_run(script, feed->arrivals, feed->count);
}

static void assert_said(const char *script, Feed *feed, int64_t end_ms, const char *expected) {
    TimedRun done = run_until(script, feed, end_ms);
    assert_string_equal(done.notices, expected);
    timed_run_destroy(&done);
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void assert_said_once(const char *script, Feed *feed, int64_t end_ms, const char *part) {
    TimedRun done = run_until(script, feed, end_ms);
    if (count_of(done.notices, part) != 1 || count_of(done.notices, " waits for the ") != 1) {
        fail_msg("wanted '%s' once in:\n%s", part, done.notices);
    }
    timed_run_destroy(&done);
}

static void a_source_without_rows_is_named_once_and_so_is_the_end_of_that(void **state) {
    (void)state;
    Feed feed = {0};
    give_steadily(&feed, 0, HOUR, 2 * SECOND);
    give(&feed, HOUR, 2, START + HOUR);
    assert_said(A B WINDOWS(BOTH, TEN_SECONDS), &feed, HOUR + SECOND,
                "@5000 warning: window aggregate (pipeline 4) waits for the watermark to reach "
                "2024-01-01 00:00:09.999 UTC, but there is none yet\n"
                "@5000   It is held back by table 'b', which has had no row yet.\n"
                "@5000   To go on without a silent source, SET 'table.exec.source.idle-timeout' = "
                "'10 s'. Rows that it sends afterwards may be late.\n"
                "@3600000 note: the watermark of window aggregate (pipeline 4) moves again, and is "
                "at 2024-01-01 00:59:58 UTC\n");
}

static void the_advised_setting_ends_the_stall(void **state) {
    (void)state;
    Feed feed = {0};
    give_steadily(&feed, 0, MINUTE, SECOND);
    TimedRun done =
        run_until("SET 'table.exec.source.idle-timeout' = '10 s';" A B WINDOWS(BOTH, TEN_SECONDS),
                  &feed, MINUTE);
    assert_string_equal(done.notices, "");
    assert_non_null(strstr(done.printed, "@20000 +I[10]\n"));
    timed_run_destroy(&done);
}

static void a_long_idle_timeout_is_named(void **state) {
    (void)state;
    Feed feed = {0};
    give_steadily(&feed, 0, 2 * MINUTE, SECOND);
    assert_said_once("SET 'table.exec.source.idle-timeout' = '1 h';" A B WINDOWS(BOTH, TEN_SECONDS),
                     &feed, 2 * MINUTE, "its idle timeout of 1 h");
}

static void a_source_that_went_quiet_is_named(void **state) {
    (void)state;
    Feed feed = {0};
    give(&feed, 0, 2, START);
    give_steadily(&feed, 0, MINUTE, SECOND);
    assert_said_once(A B WINDOWS(BOTH, TEN_SECONDS), &feed, MINUTE,
                     "by table 'b', which has had no row for 10 s.");
}

static void a_source_far_behind_is_named(void **state) {
    (void)state;
    Feed feed = {0};
    for (int64_t at_ms = 0; at_ms < MINUTE; at_ms += SECOND) {
        give(&feed, at_ms, 1, START + at_ms + 8LL * HOUR);
        give(&feed, at_ms, 2, START + at_ms);
    }
    assert_said_once(A B WINDOWS(BOTH, AN_HOUR), &feed, MINUTE, "behind table 'a'.");
}

static void an_only_source_that_went_quiet_is_not_told_to_set_an_idle_timeout(void **state) {
    (void)state;
    Feed feed = {0};
    give_steadily(&feed, 0, 3 * SECOND, SECOND);
    assert_said(TABLE_WITH("a", 1, "ts - INTERVAL '5' SECOND") WINDOWS("a", AN_HOUR), &feed,
                5LL * HOUR,
                "@12000 warning: window aggregate (pipeline 2) waits for the watermark to reach "
                "2024-01-01 00:59:59.999 UTC, but it is at 2023-12-31 23:59:57 UTC\n"
                "@12000   It is held back by table 'a', which has had no row for 10 s.\n"
                "@12000   It takes a row whose 'ts' is 2024-01-01 01:00:04.999 UTC or later, or "
                "the end of the input.\n"
                "@12000   'table.exec.source.idle-timeout' would not help: only rows move a "
                "watermark, and none is that far.\n");
}

static void an_idle_source_is_still_named_if_it_is_the_only_one(void **state) {
    (void)state;
    Feed feed = {0};
    give(&feed, 0, 1, START);
    assert_said_once("SET 'table.exec.source.idle-timeout' = '1 s';" A WINDOWS("a", TEN_SECONDS),
                     &feed, MINUTE, "would not help");
}

static void times_that_follow_the_clock_are_not_missed_before_the_window_ends(void **state) {
    (void)state;
    Feed feed = {0};
    give(&feed, SECOND, 1, SECOND);
    assert_said_once(A WINDOWS("a", AN_HOUR), &feed, 2LL * HOUR, "@3609999 warning");
}

static void times_that_stand_still_are_named(void **state) {
    (void)state;
    Feed same = {0};
    Feed seconds = {0};
    for (int64_t at_ms = 0; at_ms < MINUTE; at_ms += SECOND) {
        give(&same, at_ms, 1, START);
        give(&seconds, at_ms, 1, (START + at_ms) / SECOND);
    }
    assert_said_once(A WINDOWS("a", TEN_SECONDS), &same, MINUTE, "holds each row's own time");
    assert_said_once(A WINDOWS("a", TEN_SECONDS), &seconds, MINUTE, "TO_TIMESTAMP_LTZ(..., 0)");
}

static void a_watermark_that_is_null_is_named(void **state) {
    (void)state;
    Feed feed = {0};
    give_steadily(&feed, 0, MINUTE, SECOND);
    assert_said_once(TABLE_WITH("a", 1, "CASE WHEN ms < 0 THEN ts END") WINDOWS("a", TEN_SECONDS),
                     &feed, MINUTE, "rows but no watermark");
}

static void a_long_delay_is_named(void **state) {
    (void)state;
    Feed feed = {0};
    give_steadily(&feed, 0, MINUTE, SECOND);
    assert_said_once(TABLE_WITH("a", 1, "ts - INTERVAL '5' DAY") WINDOWS("a", TEN_SECONDS), &feed,
                     MINUTE, "trails 'ts' by 5 days");
}

static void every_operator_with_timers_tells_of_its_stall(void **state) {
    (void)state;
    static const char *const scripts[] = {
        A B "SELECT COUNT(*) OVER (ORDER BY ts) FROM " BOTH,
        A B "SELECT ms FROM " BOTH " ORDER BY ts",
        A B "SELECT a.ms FROM a LEFT JOIN b ON a.ms = b.ms AND a.ts BETWEEN b.ts AND b.ts + "
            "INTERVAL '1' SECOND",
        A "CREATE TABLE b (ms BIGINT PRIMARY KEY NOT ENFORCED, ts AS TO_TIMESTAMP_LTZ(ms, 3), "
          "WATERMARK FOR ts AS ts)" TIMED_INPUT(
              2) "SELECT a.ms FROM a JOIN b FOR SYSTEM_TIME AS OF a.ts ON a.ms = b.ms",
        A B "SELECT * FROM " BOTH
            " MATCH_RECOGNIZE (ORDER BY ts MEASURES X.ms AS m PATTERN (X) DEFINE X AS ms > 0)",
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        Feed feed = {0};
        give_steadily(&feed, 0, MINUTE, SECOND);
        assert_said_once(scripts[i], &feed, MINUTE, "by table 'b', which has had no row yet");
    }
}

#define INTERVAL_JOIN                                                                              \
    "SELECT a.ts FROM a JOIN b ON a.ms = b.ms AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '7' "      \
    "SECOND"

static void give_both(Feed *feed, int64_t from_ms, int64_t until_ms) {
    for (int64_t at_ms = from_ms; at_ms < until_ms; at_ms += SECOND) {
        give(feed, at_ms, 1, START + at_ms);
        give(feed, at_ms + 900, 2, START + at_ms);
    }
}

static void an_inner_interval_join_warns_only_while_its_state_grows(void **state) {
    (void)state;
    Feed pausing = {0};
    give_both(&pausing, 0, MINUTE);
    give_both(&pausing, HOUR, HOUR + MINUTE);
    assert_said(A B INTERVAL_JOIN, &pausing, 2LL * HOUR, "");
    Feed one_sided = {0};
    give(&one_sided, 0, 2, START);
    give_steadily(&one_sided, 0, MINUTE, SECOND);
    assert_said_once(A B INTERVAL_JOIN, &one_sided, MINUTE, "its state grows");
    Feed lonely = {0};
    give(&lonely, 0, 1, START);
    assert_said_once(A B INTERVAL_JOIN, &lonely, MINUTE, "table 'b', which has had no row yet");
}

static void the_row_that_is_asked_for_allows_for_a_join_on_the_way(void **state) {
    (void)state;
    Feed feed = {0};
    give_both(&feed, 0, 12 * SECOND);
    give(&feed, MINUTE, 1, START + 16999);
    give(&feed, MINUTE, 2, START + 16999);
    TimedRun done = run_until(A B WINDOWS("(" INTERVAL_JOIN ")", TEN_SECONDS), &feed, 2 * MINUTE);
    assert_non_null(strstr(done.notices, "whose 'ts' is 2024-01-01 00:00:16.999 UTC or later"));
    assert_non_null(strstr(done.printed, "@60000 +I[10]\n"));
    timed_run_destroy(&done);
}

static void a_stall_is_told_again_when_other_advice_applies(void **state) {
    (void)state;
    Feed feed = {0};
    give_both(&feed, 0, SECOND);
    give_steadily(&feed, 20 * SECOND, 10 * MINUTE, SECOND);
    TimedRun done = run_until(A B WINDOWS(BOTH, TEN_SECONDS), &feed, 10 * MINUTE);
    assert_int_equal(count_of(done.notices, " waits for the "), 2);
    assert_int_equal(count_of(done.notices, "would not help"), 1);
    assert_int_equal(count_of(done.notices, "To go on without a silent source"), 1);
    timed_run_destroy(&done);
}

static void a_healthy_job_says_nothing_and_is_woken_only_by_its_rows(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int round = 0; round < 8; round++) {
        Feed feed = {0};
        int moment_count = 0;
        int64_t at_ms = 0;
        for (; at_ms < HOUR + MINUTE; moment_count++) {
            seed = (seed * 1103515245U) + 12345U;
            give(&feed, at_ms, 1, START + at_ms);
            give(&feed, at_ms, 2, START + at_ms - (round * SECOND) + (10 * SECOND));
            at_ms += SECOND + ((seed >> 16) % (3 * SECOND));
        }
        TimedRun done = run_until(
            round % 2 ? A B WINDOWS(BOTH, AN_HOUR) : A B WINDOWS(BOTH, TEN_SECONDS), &feed, at_ms);
        assert_string_equal(done.notices, "");
        assert_int_equal(done.sleep_count, moment_count);
        timed_run_destroy(&done);
    }
}

static void a_slow_source_draws_one_warning_before_its_rhythm_is_known(void **state) {
    (void)state;
    Feed feed = {0};
    give_steadily(&feed, 0, 3LL * HOUR, MINUTE);
    assert_said_once(A WINDOWS("a", AN_HOUR), &feed, 3LL * HOUR, "moves again");
}

static void late_rows_are_told_while_the_job_runs_and_ever_less_often(void **state) {
    (void)state;
    Feed feed = {0};
    for (int64_t at_ms = 0; at_ms < 10 * MINUTE; at_ms += 2 * SECOND) {
        give(&feed, at_ms, 1, START + MINUTE + at_ms);
        give(&feed, at_ms, 1, START);
    }
    TimedRun done = run_until(A WINDOWS("a", TEN_SECONDS), &feed, 10 * MINUTE);
    assert_non_null(
        strstr(done.notices,
               "@1000 warning: window aggregate (pipeline 2) has dropped 1 late row so far"));
    assert_int_equal(count_of(done.notices, "so far"), 4);
    assert_int_equal(count_of(done.notices, "late-rows.path"), 1);
    assert_non_null(strstr(done.notices, "300 rows were late"));
    timed_run_destroy(&done);
}

static void a_slow_run_that_will_end_tells_of_late_rows_only_then(void **state) {
    (void)state;
    TimedRun done = timed_run(
        "CREATE TABLE g (n BIGINT, ts AS TO_TIMESTAMP_LTZ(n * 20 * MOD(n, 2), 0), "
        "WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen', 'rows-per-second' = '1', "
        "'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '30');" WINDOWS(
            "g", TEN_SECONDS),
        ARRIVALS({MINUTE, 1, ""}));
    assert_int_equal(count_of(done.notices, "\n"), 1);
    assert_non_null(strstr(done.notices, "15 rows were late"));
    timed_run_destroy(&done);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_without_rows_is_named_once_and_so_is_the_end_of_that),
        cmocka_unit_test(the_advised_setting_ends_the_stall),
        cmocka_unit_test(a_long_idle_timeout_is_named),
        cmocka_unit_test(a_source_that_went_quiet_is_named),
        cmocka_unit_test(a_source_far_behind_is_named),
        cmocka_unit_test(an_only_source_that_went_quiet_is_not_told_to_set_an_idle_timeout),
        cmocka_unit_test(an_idle_source_is_still_named_if_it_is_the_only_one),
        cmocka_unit_test(times_that_follow_the_clock_are_not_missed_before_the_window_ends),
        cmocka_unit_test(times_that_stand_still_are_named),
        cmocka_unit_test(a_watermark_that_is_null_is_named),
        cmocka_unit_test(a_long_delay_is_named),
        cmocka_unit_test(every_operator_with_timers_tells_of_its_stall),
        cmocka_unit_test(an_inner_interval_join_warns_only_while_its_state_grows),
        cmocka_unit_test(the_row_that_is_asked_for_allows_for_a_join_on_the_way),
        cmocka_unit_test(a_stall_is_told_again_when_other_advice_applies),
        cmocka_unit_test(a_healthy_job_says_nothing_and_is_woken_only_by_its_rows),
        cmocka_unit_test(a_slow_source_draws_one_warning_before_its_rhythm_is_known),
        cmocka_unit_test(late_rows_are_told_while_the_job_runs_and_ever_less_often),
        cmocka_unit_test(a_slow_run_that_will_end_tells_of_late_rows_only_then),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
