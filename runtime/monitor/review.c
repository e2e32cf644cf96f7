// Moves the board's clock, and decides when the user hears of a stall or of late rows.
#include "runtime/monitor/stall.h"
#include "runtime/monitor/words.h"
#include "stdlib/time/calendar.h"

#include <sys/param.h>

enum {
    LONGEST_BUSY_STEP_MS = 200,
    DIAGNOSIS_INTERVAL_MS = 500,
    FIRST_PAUSE_MS = STD_MINUTE_MS,
    LONGEST_PAUSE_MS = STD_HOUR_MS,
};

static void remind(RtReminder *reminder, int64_t clock_ms) {
    reminder->pause_ms = MIN(MAX(2 * reminder->pause_ms, FIRST_PAUSE_MS), LONGEST_PAUSE_MS);
    reminder->allowed_ms = clock_ms + reminder->pause_ms;
}

static void move_clock(RtBoard *board, int64_t now_ms, bool will_wait) {
    int64_t step_ms = now_ms - board->reviewed_ms;
    board->clock_ms += board->is_waiting ? step_ms : MIN(step_ms, LONGEST_BUSY_STEP_MS);
    board->reviewed_ms = now_ms;
    board->is_waiting = will_wait;
}

// ---- Late rows

static void tell_of_late_rows(RtStageBoard *stage, int64_t clock_ms, RtOutBuffer *text) {
    int64_t count = stage->total.late_rows;
    rt_out_format(
        text, "warning: %s (pipeline %d) has dropped %lld late %s so far; the watermark is at %s\n",
        stage->plan->name, stage->plan->index + 1, (long long)count, count == 1 ? "row" : "rows",
        rt_words_time(stage->last_watermark_ms, stage->is_time_instant).text);
    if (stage->told_late_rows == 0) {
        rt_out_append_string(
            text, "  A longer interval in the table's WATERMARK waits for such rows, and its "
                  "option 'late-rows.path' sets them aside.\n");
    }
    stage->told_late_rows = count;
    remind(&stage->late_reminder, clock_ms);
}

static bool will_end(const RtBoard *board) {
    for (int i = 0; i < board->stage_count; i++) {
        const RtStageBoard *stage = &board->stages[i];
        if (stage->plan->decode && !stage->survey.is_bounded && !stage->whole.has_ended) {
            return false;
        }
    }
    return true;
}

// A step that will end tells only then, so that what it says does not depend on its speed.
static void review_late_rows(RtBoard *board, RtOutBuffer *text) {
    board->late_due_ms = RT_TIME_MAX;
    if (will_end(board)) {
        return;
    }
    for (RtStageBoard *stage = board->stages; stage < board->stages + board->stage_count; stage++) {
        if (stage->total.late_rows == stage->told_late_rows) {
            continue;
        }
        if (stage->late_reminder.allowed_ms <= board->clock_ms) {
            tell_of_late_rows(stage, board->clock_ms, text);
        } else {
            board->late_due_ms = MIN(board->late_due_ms, stage->late_reminder.allowed_ms);
        }
    }
}

// ---- Stalls

static void tell_of_stall(RtBoard *board, const RtStall *stall, RtOutBuffer *text) {
    RtOutBuffer lines = {0};
    rt_stall_describe(stall, board->clock_ms, &lines);
    rt_out_append_byte(&lines, '\0');
    if (!lines.is_exhausted) {
        rt_words_append_paragraph(text, "warning: ", lines.data);
    }
    rt_out_destroy(&lines);
    board->told = (RtToldStall){stall->stage, stall->holder.source, (int)stall->cause,
                                stall->stage->total.watermark_ms};
    remind(&board->stall_reminder, board->clock_ms);
}

static void tell_of_relief(RtBoard *board, RtOutBuffer *text) {
    const RtStageBoard *stage = board->told.stage;
    if (stage->total.watermark_ms < RT_TIME_MAX) {
        rt_out_format(text, "note: the watermark of %s (pipeline %d) moves again, and is at %s\n",
                      stage->plan->name, stage->plan->index + 1,
                      rt_words_time(stage->total.watermark_ms, stage->is_time_instant).text);
    }
    board->told = (RtToldStall){0};
}

// With another cause or holder, the advice that was given may no longer be right.
static bool is_told(const RtToldStall *told, const RtStall *stall) {
    return stall->stage == told->stage && stall->holder.source == told->source &&
           (int)stall->cause == told->cause;
}

static void review_stalls(RtBoard *board, RtOutBuffer *text) {
    const RtToldStall *told = &board->told;
    RtStall stall = rt_stall_find(board, board->clock_ms);
    bool goes_on = stall.due_ms <= board->clock_ms && stall.stage == told->stage;
    if (told->stage && !goes_on && told->stage->total.watermark_ms > told->watermark_ms) {
        tell_of_relief(board, text);
    }
    int64_t due_ms = MAX(stall.due_ms, board->stall_reminder.allowed_ms);
    if (!is_told(told, &stall) && due_ms <= board->clock_ms) {
        tell_of_stall(board, &stall, text);
    }
    board->stall_due_ms = is_told(told, &stall) ? RT_TIME_MAX : due_ms;
    board->diagnosed_ms = board->clock_ms;
}

// A diagnosis is made when the figures are settled, as they are before a wait. A job that never
// waits gets one all the same. Where it is put off, one follows before anything new can be due.
static void pace_diagnosis(RtBoard *board, bool was_waiting, RtOutBuffer *text) {
    int64_t clock_ms = board->clock_ms;
    bool is_wanted = clock_ms - board->diagnosed_ms >= DIAGNOSIS_INTERVAL_MS ||
                     board->stall_due_ms <= clock_ms || (board->is_waiting && board->told.stage);
    if (is_wanted && !was_waiting) {
        review_stalls(board, text);
    } else if (board->is_waiting) {
        board->stall_due_ms = MIN(board->stall_due_ms, clock_ms + RT_LEAST_PATIENCE_MS);
    }
}

int64_t rt_monitor_review(RtMonitor *monitor, int64_t now_ms, bool will_wait) {
    RtBoard *board = &monitor->board;
    RtOutBuffer text = {0};
    pthread_mutex_lock(&monitor->mutex);
    bool was_waiting = board->is_waiting;
    move_clock(board, now_ms, will_wait);
    if (board->late_due_ms <= board->clock_ms) {
        review_late_rows(board, &text);
    }
    if (board->has_timers) {
        pace_diagnosis(board, was_waiting, &text);
    }
    int64_t due_ms = MIN(board->late_due_ms, board->stall_due_ms);
    int64_t left_ms = due_ms - board->clock_ms;
    pthread_mutex_unlock(&monitor->mutex);
    rt_words_tell(monitor->host, &text);
    return due_ms == RT_TIME_MAX ? RT_TIME_MAX : rt_time_after(now_ms, left_ms);
}
