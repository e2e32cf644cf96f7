#include "runtime/monitor/posting.h"

#include "runtime/monitor/board.h"
#include "stdlib/time/calendar.h"

#include <sys/param.h>

enum { CRAWL_FACTOR = 100 }; // A watermark this much slower than the clock counts as standing.

static RtStageBoard *enter(RtMonitor *monitor, int stage) {
    pthread_mutex_lock(&monitor->mutex);
    return &monitor->board.stages[stage];
}

static void leave(RtMonitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

static void beat(RtRhythm *rhythm, int64_t clock_ms) {
    if (rhythm->has_happened) {
        rhythm->longest_gap_ms = MAX(rhythm->longest_gap_ms, clock_ms - rhythm->last_ms);
    }
    rhythm->last_ms = clock_ms;
    rhythm->has_happened = true;
}

static void note_watermark(RtStageBoard *stage, int64_t watermark_ms) {
    if (watermark_ms < RT_TIME_MAX - 1) { // A restore lowers that of the end by one.
        stage->last_watermark_ms = MAX(stage->last_watermark_ms, watermark_ms);
    }
}

// ---- Sources

typedef struct Addition {
    RtBoard *board;
    RtStageBoard *source;
    const char *topic;
    int32_t number;
} Addition;

static void add_partition(void *argument) {
    const Addition *addition = argument;
    RtBoard *board = addition->board;
    RtLane lane = {.topic = std_arena_copy(&board->arena, addition->topic, strlen(addition->topic)),
                   .number = addition->number,
                   .watermark_ms = RT_TIME_MIN,
                   .arrivals.last_ms = board->clock_ms,
                   .moves.last_ms = board->clock_ms,
                   .moved_to_ms = RT_TIME_MIN};
    LIST_PUSH(&board->arena, &addition->source->partitions, lane);
}

bool rt_monitor_add_partition(RtMonitor *monitor, int stage, const char *topic, int32_t number) {
    Addition addition = {&monitor->board, enter(monitor, stage), topic, number};
    bool is_added = std_failure_catch(&monitor->failure, add_partition, &addition);
    leave(monitor);
    return is_added;
}

void rt_monitor_post_survey(RtMonitor *monitor, int stage, const RtSurvey *survey) {
    enter(monitor, stage)->survey = *survey;
    leave(monitor);
}

static void advance_lane(RtLane *lane, int64_t rows, int64_t watermark_ms, int64_t clock_ms) {
    if (rows > 0) {
        if (lane->rows == 0 && !lane->moves.has_happened) {
            lane->moves.last_ms = clock_ms;
        }
        if (rt_lane_is_silent(lane, clock_ms)) {
            lane->resumed_ms = clock_ms;
        }
        lane->rows += rows;
        beat(&lane->arrivals, clock_ms);
    }
    lane->watermark_ms = watermark_ms;
    int64_t crawl_ms = (clock_ms - lane->moves.last_ms) / CRAWL_FACTOR;
    if (watermark_ms > rt_time_after(lane->moved_to_ms, crawl_ms)) {
        lane->moved_to_ms = watermark_ms;
        beat(&lane->moves, clock_ms);
    }
}

void rt_monitor_post_source(RtMonitor *monitor, int stage, const RtSourceNews *news) {
    RtStageBoard *source = enter(monitor, stage);
    int64_t clock_ms = monitor->board.clock_ms;
    source->total.discarded_rows += news->discarded_rows;
    source->bytes += news->bytes;
    source->busy_ns += news->read_ns;
    source->delay_ms = news->delay_ms != 0 ? news->delay_ms : source->delay_ms;
    note_watermark(source, news->watermark_ms);
    advance_lane(&source->whole, news->rows, news->watermark_ms, clock_ms);
    RtLane *lane = news->partition == RT_WHOLE_SOURCE ? &source->whole : NULL;
    if (!lane && news->partition < source->partitions.count) {
        lane = &source->partitions.items[news->partition];
        advance_lane(lane, news->rows, news->partition_watermark_ms, clock_ms);
    }
    if (lane) {
        bool stays_idle = lane == &source->whole && lane->is_idle && news->rows == 0;
        lane->is_idle = news->is_idle || stays_idle;
        lane->has_ended |= news->has_ended;
    }
    leave(monitor);
}

// ---- Other stages

static RtFigures sum_copies(const RtStageBoard *stage) {
    RtFigures total = {
        .watermark_ms = RT_TIME_MIN, .awaited_ms = RT_TIME_MAX, .is_idle = stage->copies->is_idle};
    for (const RtFigures *copy = stage->copies; copy < stage->copies + stage->copy_count; copy++) {
        total.combined_rows += copy->combined_rows;
        total.discarded_rows += copy->discarded_rows;
        total.late_rows += copy->late_rows;
        total.state_bytes += copy->state_bytes;
        total.state_keys += copy->state_keys;
        total.watermark_ms = MAX(total.watermark_ms, copy->watermark_ms);
        total.awaited_ms = MIN(total.awaited_ms, copy->awaited_ms);
    }
    return total;
}

void rt_monitor_post_stage(RtMonitor *monitor, int stage, int copy, const RtFigures *figures) {
    RtStageBoard *own = enter(monitor, stage);
    RtBoard *board = &monitor->board;
    if (copy == 0) {
        memcpy(own->input_rows, figures->input_rows,
               (size_t)own->plan->inputs.count * sizeof(int64_t));
    }
    if (own->copies[copy].awaited_ms <= figures->watermark_ms) {
        beat(&own->firings, board->clock_ms);
    } else if (own->total.awaited_ms == RT_TIME_MAX) {
        own->firings.last_ms = board->clock_ms;
    }
    if (figures->late_rows > own->copies[copy].late_rows) {
        int64_t due_ms =
            MAX(board->clock_ms + RT_LATE_NOTICE_DELAY_MS, own->late_reminder.allowed_ms);
        board->late_due_ms = MIN(board->late_due_ms, due_ms);
    }
    own->copies[copy] = *figures;
    own->copies[copy].input_rows = NULL;
    own->total = sum_copies(own);
    own->peak_state_bytes = MAX(own->peak_state_bytes, own->total.state_bytes);
    note_watermark(own, figures->watermark_ms);
    leave(monitor);
}

void rt_monitor_post_sink(RtMonitor *monitor, int stage, int64_t rows, int64_t bytes) {
    RtStageBoard *sink = enter(monitor, stage);
    sink->input_rows[0] = rows;
    sink->bytes = bytes;
    leave(monitor);
}

// ---- Checkpoints

void rt_monitor_post_checkpoint(RtMonitor *monitor, int64_t id, int64_t time_ms,
                                int64_t duration_ns, int64_t bytes) {
    pthread_mutex_lock(&monitor->mutex);
    RtCheckpointStatus *checkpoints = &monitor->board.checkpoints;
    checkpoints->count++;
    checkpoints->last_id = id;
    checkpoints->last_time_ms = time_ms;
    checkpoints->last_duration_ms = duration_ns / STD_MILLISECOND_NS;
    checkpoints->last_bytes = bytes;
    leave(monitor);
}

void rt_monitor_post_failed_checkpoint(RtMonitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
    monitor->board.checkpoints.failure_count++;
    leave(monitor);
}
