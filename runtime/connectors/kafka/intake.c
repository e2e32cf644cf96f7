#include "runtime/connectors/kafka/intake.h"

#include "runtime/options.h"

enum { LARGEST_HELD_BYTES = 64 << 20, DEFAULT_REQUEST_BYTES = 1 << 20 };

static bool read_holding(RtIntake *intake, const RtEndpoint *endpoint, RtError *error) {
    static const char rows_key[] = "sink.buffer-flush.max-rows";
    static const char interval_key[] = "sink.buffer-flush.interval";
    intake->most_held_rows = rt_option_integer(endpoint, rows_key, 0);
    return rt_option_duration_ms(endpoint, interval_key, &intake->holding_ms, error) &&
           ((intake->most_held_rows > 0) == (intake->holding_ms > 0) ||
            rt_endpoint_error(endpoint, error, "'%s' and '%s' must both be more than 0, or neither",
                              rows_key, interval_key));
}

bool rt_intake_open(RtIntake *intake, const RtEndpoint *endpoint, RtError *error) {
    intake->release_at_ms = RT_TIME_MAX;
    int64_t largest_bytes = rt_option_integer(
        endpoint, "properties.max.request.size",
        rt_option_integer(endpoint, "properties.message.max.bytes", DEFAULT_REQUEST_BYTES));
    return rt_admission_open(&intake->admission, endpoint, largest_bytes, error) &&
           read_holding(intake, endpoint, error);
}

void rt_intake_destroy(RtIntake *intake) {
    rt_reducer_destroy(&intake->reducer);
    rt_admission_destroy(&intake->admission);
}

bool rt_intake_release(RtIntake *intake, RtError *error) {
    intake->release_at_ms = RT_TIME_MAX;
    return rt_reducer_drain(&intake->reducer, intake->pass_on, intake->sink, error);
}

static bool hold(RtIntake *intake, const RtOutgoing *message, RtError *error) {
    RtReducer *reducer = &intake->reducer;
    if (reducer->count == 0) {
        intake->release_at_ms =
            rt_time_after(intake->host->now_ms(intake->host), intake->holding_ms);
    }
    rt_reducer_add(reducer, message);
    return ((int64_t)reducer->count < intake->most_held_rows &&
            reducer->messages.size < LARGEST_HELD_BYTES) ||
           rt_intake_release(intake, error);
}

bool rt_intake_take(RtIntake *intake, RtOutgoing message, RtError *error) {
    return rt_admit(&intake->admission, &message, error) &&
           (intake->most_held_rows > 0 ? hold(intake, &message, error)
                                       : intake->pass_on(intake->sink, &message, error));
}
