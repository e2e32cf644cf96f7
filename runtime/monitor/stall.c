// Finds stalls. stall_text.c puts them into words.
#include "runtime/monitor/stall.h"

#include "stdlib/time/calendar.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    STANDSTILL_PATIENCE_MS = 10 * STD_SECOND_MS,
    MOST_PATIENCE_MS = 5 * STD_MINUTE_MS,
    RHYTHM_FACTOR = 3, // Times the longest gap so far.
    LEAST_LAG_MS = STD_MINUTE_MS,
    LONG_DELAY_MS = STD_HOUR_MS,
};

// The lanes that feed a stage, and have not ended.
typedef struct Census {
    const RtStageBoard *stage;
    int64_t clock_ms;
    RtHolder least_active;
    RtHolder greatest; // Active or idle.
    int silent_count;
    int64_t standstill_ms; // From when none of the active ones has moved for too long.
    int64_t flowed_ms;     // The last row of one that had been sending for a while.
} Census;

static int64_t overdue_ms(const RtRhythm *rhythm, int64_t least_ms) {
    int64_t usual_ms =
        MIN(rhythm->longest_gap_ms, MOST_PATIENCE_MS / RHYTHM_FACTOR) * RHYTHM_FACTOR;
    return rhythm->last_ms + MAX(least_ms, usual_ms);
}

// Its watermark as the waiting stage gets it.
static int64_t reach_ms(RtHolder holder) {
    return MAX(holder.lane->watermark_ms, RT_TIME_MIN + holder.transit_ms) - holder.transit_ms;
}

static void count_lane(Census *census, RtHolder holder) {
    const RtLane *lane = holder.lane;
    if (!census->greatest.lane || reach_ms(holder) > reach_ms(census->greatest)) {
        census->greatest = holder;
    }
    census->standstill_ms =
        MAX(census->standstill_ms, overdue_ms(&lane->moves, STANDSTILL_PATIENCE_MS));
    if (lane->arrivals.last_ms - lane->resumed_ms >= RT_LEAST_PATIENCE_MS) {
        census->flowed_ms = MAX(census->flowed_ms, lane->arrivals.last_ms);
    }
    if (lane->is_idle) {
        return;
    }
    if (!census->least_active.lane || reach_ms(holder) < reach_ms(census->least_active)) {
        census->least_active = holder;
    }
    census->silent_count += rt_lane_is_silent(lane, census->clock_ms) &&
                            reach_ms(holder) < census->stage->total.awaited_ms;
}

// `transits_ms` has room for each stage: the longest delay on its way to the waiting one, or -1 if
// it has no way there. Producers come before consumers, so one pass back finds all.
static void take_census(Census *census, const RtBoard *board, int64_t *transits_ms) {
    int last = census->stage->plan->index;
    for (int index = 0; index <= last; index++) {
        transits_ms[index] = index == last ? 0 : -1;
    }
    for (int index = last; index >= 0; index--) {
        const RtStageBoard *stage = &board->stages[index];
        if (transits_ms[index] < 0) {
            continue;
        }
        LIST_EACH (input, stage->plan->inputs) {
            const RtStagePlan *from = (*input)->from;
            int64_t transit_ms = rt_time_after(transits_ms[index], from->watermark_delay_ms);
            transits_ms[from->index] = MAX(transits_ms[from->index], transit_ms);
        }
        int count = 0;
        const RtLane *lanes = rt_board_lanes(stage, &count);
        for (int i = 0; stage->plan->decode && !stage->whole.has_ended && i < count; i++) {
            if (!lanes[i].has_ended) {
                count_lane(census, (RtHolder){stage, &lanes[i], transits_ms[index]});
            }
        }
    }
}

// An idle timeout is given its turn first, unless it is long.
static int64_t silence_due_ms(RtHolder holder) {
    int64_t timeout_ms = MIN(holder.source->idle_timeout_ms, STD_MINUTE_MS);
    return overdue_ms(&holder.lane->arrivals, timeout_ms + RT_LEAST_PATIENCE_MS);
}

// Where times follow the clock, a timer is not missed before its time has come.
static int64_t expected_ms(const RtBoard *board, const RtStall *stall) {
    const RtLane *lane = stall->holder.lane;
    bool is_live = lane->watermark_ms > board->reviewed_ms - STD_DAY_MS &&
                   lane->watermark_ms < board->reviewed_ms + STD_DAY_MS;
    int64_t from_ms = lane->moves.last_ms + STANDSTILL_PATIENCE_MS;
    int64_t awaited_ms = MAX(rt_stall_wanted_ms(stall), lane->watermark_ms);
    return is_live ? rt_time_after(from_ms - lane->watermark_ms, awaited_ms) : from_ms;
}

static void blame(RtStall *stall, RtStallCause cause, int64_t due_ms) {
    due_ms = MAX(due_ms, stall->stage->firings.last_ms + RT_LEAST_PATIENCE_MS);
    if (due_ms < stall->due_ms) {
        stall->cause = cause;
        stall->due_ms = due_ms;
    }
}

static void blame_laggard(RtStall *stall, int64_t clock_ms) {
    const RtLane *lane = stall->holder.lane;
    blame(stall, RT_STALL_SILENT, silence_due_ms(stall->holder));
    bool is_far_behind =
        rt_time_after(lane->watermark_ms, LEAST_LAG_MS) < stall->leader.lane->watermark_ms;
    bool stands = overdue_ms(&lane->moves, STANDSTILL_PATIENCE_MS) <= clock_ms;
    if ((is_far_behind || stands) && !rt_lane_is_silent(lane, clock_ms) &&
        stall->due_ms > clock_ms) {
        blame(stall, RT_STALL_BEHIND, overdue_ms(&stall->stage->firings, STANDSTILL_PATIENCE_MS));
    }
}

static RtStall diagnose(const RtBoard *board, const Census *census) {
    const RtStageBoard *stage = census->stage;
    RtHolder holder = census->least_active.lane ? census->least_active : census->greatest;
    RtStall stall = {RT_TIME_MAX, .stage = stage, .holder = holder, .leader = census->greatest};
    int64_t awaited_ms = stage->total.awaited_ms;
    if (!holder.lane || holder.source->survey.is_bounded) {
        return stall;
    }
    const RtLane *lane = holder.lane;
    stall.silent_count = MAX(census->silent_count - rt_lane_is_silent(lane, census->clock_ms), 0);
    bool is_passed = reach_ms(stall.leader) >= awaited_ms && reach_ms(holder) < awaited_ms;
    if (lane->watermark_ms == RT_TIME_MIN && lane->rows > 0) {
        blame(&stall, RT_STALL_NULL_TIMES, lane->moves.last_ms + RT_LEAST_PATIENCE_MS);
    } else if (lane->watermark_ms == RT_TIME_MIN && !lane->is_idle) {
        blame(&stall, RT_STALL_NO_ROW, silence_due_ms(holder));
    } else if (is_passed) {
        blame_laggard(&stall, census->clock_ms);
    } else if (holder.source->delay_ms >= LONG_DELAY_MS && !stage->firings.has_happened &&
               rt_time_after(reach_ms(holder), holder.source->delay_ms) >= awaited_ms) {
        blame(&stall, RT_STALL_LONG_DELAY, stage->firings.last_ms + STANDSTILL_PATIENCE_MS);
    } else {
        blame(&stall, RT_STALL_STANDSTILL, MAX(census->standstill_ms, expected_ms(board, &stall)));
    }
    // State that is freed late does harm only while more is added.
    bool may_pause =
        stage->plan->timer_purpose == RT_TIMERS_FREE_STATE && lane->watermark_ms > RT_TIME_MIN;
    if (may_pause && census->flowed_ms < stall.due_ms) {
        stall.due_ms = RT_TIME_MAX;
    }
    return stall;
}

RtStall rt_stall_find(const RtBoard *board, int64_t clock_ms) {
    RtStall soonest = {RT_TIME_MAX};
    int64_t *transits_ms =
        board->has_timers ? calloc((size_t)board->stage_count, sizeof *transits_ms) : NULL;
    for (int i = 0; transits_ms && i < board->stage_count && soonest.due_ms > clock_ms; i++) {
        const RtStageBoard *stage = &board->stages[i];
        if (stage->has_event_time && stage->total.awaited_ms < RT_TIME_MAX) {
            Census census = {stage, clock_ms};
            take_census(&census, board, transits_ms);
            RtStall stall = diagnose(board, &census);
            soonest = stall.due_ms < soonest.due_ms ? stall : soonest;
        }
    }
    free(transits_ms);
    return soonest;
}
