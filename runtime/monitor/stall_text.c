// Puts a stall into words.
#include "runtime/monitor/stall.h"

#include "runtime/monitor/words.h"
#include "stdlib/time/calendar.h"

#define IDLE_TIMEOUT "'table.exec.source.idle-timeout'"

static void name(RtOutBuffer *text, RtHolder holder) {
    const RtEndpoint *table = holder.source->plan->endpoint;
    rt_out_format(text, "table '%s'", table ? table->name : holder.source->plan->name);
    if (holder.lane->topic) {
        rt_out_format(text, " (topic '%s', partition %d)", holder.lane->topic, holder.lane->number);
    }
}

static RtWords time_of(const RtStall *stall, int64_t time_ms) {
    return rt_words_time(time_ms, stall->stage->is_time_instant);
}

static const char *column_of(const RtStall *stall) {
    const char *column = stall->holder.source->plan->time_column;
    return column ? column : "time";
}

static void describe_wait(const RtStall *stall, RtOutBuffer *text) {
    const RtStageBoard *stage = stall->stage;
    rt_out_format(text, "%s (pipeline %d) waits for the watermark to reach %s, but ",
                  stage->plan->name, stage->plan->index + 1,
                  time_of(stall, stage->total.awaited_ms).text);
    if (stage->total.watermark_ms == RT_TIME_MIN) {
        rt_out_append_string(text, "there is none yet");
    } else {
        rt_out_format(text, "it is at %s", time_of(stall, stage->total.watermark_ms).text);
    }
    rt_out_append_string(text, "\nIt is held back by ");
    name(text, stall->holder);
}

static void advise_idle_timeout(const RtStall *stall, RtOutBuffer *text) {
    if (stall->silent_count > 0) {
        rt_out_format(text, "; %d more %s silent too", stall->silent_count,
                      stall->silent_count == 1 ? "is" : "are");
    }
    int64_t timeout_ms = stall->holder.source->idle_timeout_ms;
    if (timeout_ms > 0) {
        rt_out_format(text,
                      ".\nIt stops counting after its idle timeout of %s; a shorter " IDLE_TIMEOUT
                      " ends the wait sooner.",
                      rt_words_duration(timeout_ms).text);
        return;
    }
    rt_out_format(text,
                  ".\nTo go on without a silent %s, SET " IDLE_TIMEOUT
                  " = '10 s'. Rows that it sends afterwards may be late.",
                  stall->holder.lane->topic ? "partition" : "source");
}

static void describe_lag(const RtStall *stall, RtOutBuffer *text) {
    int64_t lag_ms = 0;
    if (__builtin_sub_overflow(stall->leader.lane->watermark_ms, stall->holder.lane->watermark_ms,
                               &lag_ms)) {
        lag_ms = INT64_MAX;
    }
    rt_out_format(text, ", which is %s behind ", rt_words_duration(lag_ms).text);
    name(text, stall->leader);
    rt_out_format(text,
                  ".\nThe wait ends when it catches up. If it never does, check the unit and the "
                  "time zone of '%s'.\n"
                  "An idle timeout would not help, as it has rows.",
                  column_of(stall));
}

// How far a watermark trails its rows is not known before the first of them, as after a restore.
static void describe_silence(const RtStall *stall, RtWords silence, RtOutBuffer *text) {
    const RtStageBoard *source = stall->holder.source;
    rt_out_format(text, ", which has had no row for %s.\nIt takes a row ", silence.text);
    if (source->whole.rows > 0) {
        int64_t wanted_ms = rt_time_after(rt_stall_wanted_ms(stall), source->delay_ms);
        rt_out_format(text, "whose '%s' is %s or later", column_of(stall),
                      time_of(stall, wanted_ms).text);
    } else {
        rt_out_format(text, "that moves its watermark to %s",
                      time_of(stall, rt_stall_wanted_ms(stall)).text);
    }
    rt_out_append_string(text,
                         ", or the end of the input.\n" IDLE_TIMEOUT
                         " would not help: only rows move a watermark, and none is that far.");
}

static void describe_standing_times(const RtStall *stall, int64_t clock_ms, RtOutBuffer *text) {
    const int64_t seconds_as_ms = INT64_C(50) * STD_DAY_MS; // Up to the year 2106.
    const RtLane *lane = stall->holder.lane;
    rt_out_format(text,
                  ", which has rows, but whose '%s' has hardly passed its highest value for %s.\n",
                  column_of(stall), rt_words_duration(clock_ms - lane->moves.last_ms).text);
    rt_out_append_string(text, lane->watermark_ms > STD_DAY_MS && lane->watermark_ms < seconds_as_ms
                                   ? "Its times lie in early 1970, as seconds do that are read as "
                                     "milliseconds: try TO_TIMESTAMP_LTZ(..., 0)."
                                   : "Check that the column holds each row's own time, and that no "
                                     "earlier row was far ahead.");
    rt_out_append_string(text, "\nAn idle timeout would not help, as it has rows.");
}

static void describe_cause(const RtStall *stall, int64_t clock_ms, RtOutBuffer *text) {
    const RtLane *lane = stall->holder.lane;
    RtWords silence = rt_words_duration(clock_ms - lane->arrivals.last_ms);
    switch (stall->cause) {
    case RT_STALL_NO_ROW:
        rt_out_append_string(text, ", which has had no row yet");
        advise_idle_timeout(stall, text);
        return;
    case RT_STALL_NULL_TIMES:
        rt_out_format(text,
                      ", which has had %lld %s but no watermark.\nIts WATERMARK must give a time "
                      "that is not NULL, "
                      "or a program's stream must push watermarks. An idle timeout would not help "
                      "while rows come.",
                      (long long)lane->rows, lane->rows == 1 ? "row" : "rows");
        return;
    case RT_STALL_SILENT:
        rt_out_format(text, ", which has had no row for %s", silence.text);
        advise_idle_timeout(stall, text);
        return;
    case RT_STALL_BEHIND: describe_lag(stall, text); return;
    case RT_STALL_STANDSTILL:
        if (rt_lane_is_silent(lane, clock_ms)) {
            describe_silence(stall, silence, text);
        } else {
            describe_standing_times(stall, clock_ms, text);
        }
        return;
    case RT_STALL_LONG_DELAY:
        rt_out_format(text,
                      ", whose WATERMARK trails '%s' by %s.\nIts rows have passed that time "
                      "already. A shorter interval "
                      "in the WATERMARK gives results sooner.",
                      column_of(stall), rt_words_duration(stall->holder.source->delay_ms).text);
        return;
    }
}

void rt_stall_describe(const RtStall *stall, int64_t clock_ms, RtOutBuffer *text) {
    describe_wait(stall, text);
    describe_cause(stall, clock_ms, text);
    if (stall->stage->plan->timer_purpose == RT_TIMERS_FREE_STATE) {
        rt_out_append_string(text, "\nThe join's matches do not wait, but its state grows.");
    }
}
