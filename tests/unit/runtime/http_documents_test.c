// The documents of --http, for statuses that no small job has.
#include "runtime/monitor/http/metrics.h"
#include "runtime/monitor/http/status_json.h"
#include "tests/unit/support/values.h"

#include <jansson.h>

typedef void Writer(RtDocument *document, const RtJobStatus *status);

static const char *written(StdContext *context, Writer *write, const RtJobStatus *status) {
    RtDocument document = {context};
    write(&document, status);
    return std_arena_copy(&context->arena, document.text.data, (size_t)document.text.length);
}

static void partitions_have_series_of_their_own(void **state) {
    RtPartitionStatus partitions[] = {{"orders-0", -1500}, {"orders-1", RT_TIME_MIN}};
    RtStageStatus source = {.name = "a\"b\\c\n",
                            .has_event_time = true,
                            .watermark_ms = RT_TIME_MIN + 1,
                            .busy_ns = 1000000007,
                            .partitions = partitions,
                            .partition_count = 2};
    RtJobStatus status = {.name = "", .step = 1, .now_ms = 9, .stages = &source, .stage_count = 1};
    const char *text = written(*state, rt_metrics_write, &status);
#define LABELS "{step=\"1\",pipeline=\"1\",kind=\"source\",name=\"a\\\"b\\\\c\\n\""
    assert_non_null(strstr(text, "\nstc_busy_seconds_total" LABELS "} 1.000000007\n"));
    assert_non_null(strstr(text, "\nstc_partition_idle" LABELS ",partition=\"orders-1\"} 0\n"));
    assert_non_null(strstr(text, "timestamp_seconds" LABELS ",partition=\"orders-0\"} -1.500\n"));
    assert_null(strstr(text, "timestamp_seconds" LABELS ",partition=\"orders-1\""));
    assert_null(strstr(text, "stc_watermark_lag_seconds")); // It would overflow.
}

static const char *random_name(StdContext *context) {
    static const char *const pieces[] = {"\"", "\\", "\n",   "\r",       "\x1b", "</script>", "}",
                                         "%s", "é",  "\xff", "\xe8\xa1", "😀",   "a"};
    const char *name = "";
    for (int count = random_below(context, 12); count > 0; count--) {
        const char *piece = pieces[random_below(context, STD_COUNT(pieces))];
        name = std_arena_format(&context->arena, "%s%s", name, piece);
    }
    return name;
}

static int count_lines(const char *text) {
    int count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}

static void any_name_stays_text(void **state) {
    StdContext *context = *state;
    int line_count = 0;
    for (int round = 0; round < 500; round++) {
        const char *name = random_name(context);
        RtPartitionStatus partition = {name};
        RtStageStatus stage = {.name = name,
                               .operators = &name,
                               .operator_count = 1,
                               .partitions = &partition,
                               .partition_count = 1};
        RtJobStatus status = {.name = name, .stall = name, .stages = &stage, .stage_count = 1};

        const char *json = written(context, rt_status_json_write, &status);
        assert_null(strchr(json, '<'));
        json_t *parsed = json_loads(json, JSON_REJECT_DUPLICATES, NULL);
        assert_non_null(parsed);
        if (std_utf8_is_valid(name, (int32_t)strlen(name))) {
            assert_string_equal(json_string_value(json_object_get(parsed, "name")), name);
        }
        json_decref(parsed);

        const char *metrics = written(context, rt_metrics_write, &status);
        assert_true(std_utf8_is_valid(metrics, (int32_t)strlen(metrics)));
        assert_null(strpbrk(metrics, "\r\x1b"));
        line_count = round == 0 ? count_lines(metrics) : line_count;
        assert_int_equal(count_lines(metrics), line_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {VALUE_TEST(partitions_have_series_of_their_own),
                                       VALUE_TEST(any_name_stays_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
