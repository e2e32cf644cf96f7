// A monitor's steps, and its account of who was at work when.
#include "runtime/monitor/board.h"

#include "runtime/io.h"

#include <stdlib.h>

RtMonitor *rt_monitor_open(const RtJob *job, RtHost *host, RtError *error) {
    RtMonitor *monitor = rt_allocate(sizeof *monitor, error);
    if (monitor) {
        monitor->job = job;
        monitor->host = host;
        monitor->opened_ns = rt_stopwatch_ns();
        monitor->mutex = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    }
    return monitor;
}

void rt_monitor_close(RtMonitor *monitor) {
    std_arena_destroy(&monitor->board.arena);
    free(monitor);
}

RtHost *rt_monitor_host(const RtMonitor *monitor) {
    return monitor->host;
}

// ---- Steps

static void trace_event_time(const RtBoard *board, RtStageBoard *stage) {
    stage->is_time_instant = stage->plan->is_time_instant;
    LIST_EACH (output, stage->plan->outputs) {
        stage->has_event_time |= stage->plan->decode && (*output)->carries_watermarks;
    }
    LIST_EACH (input, stage->plan->inputs) {
        const RtStageBoard *from = &board->stages[(*input)->from->index];
        stage->has_event_time |= (*input)->carries_watermarks;
        stage->is_time_instant |= from->is_time_instant;
    }
}

static void add_stage(RtBoard *board, const RtStagePlan *plan, int copy_count) {
    RtFigures none = {.watermark_ms = RT_TIME_MIN, .awaited_ms = RT_TIME_MAX};
    RtStageBoard *stage = &board->stages[plan->index];
    *stage = (RtStageBoard){.plan = plan,
                            .whole = {.watermark_ms = RT_TIME_MIN, .moved_to_ms = RT_TIME_MIN},
                            .copy_count = copy_count,
                            .total = none,
                            .last_watermark_ms = RT_TIME_MIN};
    stage->copies = ARENA_ARRAY(&board->arena, RtFigures, copy_count);
    stage->input_rows = ARENA_ARRAY(&board->arena, int64_t, plan->inputs.count + 1);
    for (int copy = 0; copy < copy_count; copy++) {
        stage->copies[copy] = none;
    }
    trace_event_time(board, stage);
    board->has_timers |= stage->has_event_time && plan->timer && plan->clock == RT_CLOCK_EVENT &&
                         plan->timer_purpose != RT_TIMERS_OPTIONAL;
}

static void lay_out(void *argument) {
    RtBoard *board = argument;
    const RtStepPlan *step = board->outline.plan;
    board->stages = ARENA_ARRAY(&board->arena, RtStageBoard, step->stages.count);
    LIST_EACH (plan, step->stages) {
        add_stage(board, *plan, board->outline.copy_counts[(*plan)->index]);
    }
    board->stage_count = step->stages.count;
}

bool rt_monitor_begin_step(RtMonitor *monitor, const RtStepOutline *outline, RtError *error) {
    pthread_mutex_lock(&monitor->mutex);
    RtBoard *board = &monitor->board;
    std_arena_destroy(&board->arena);
    *board = (RtBoard){.arena.failure = &monitor->failure,
                       .outline = *outline,
                       .begun_ns = rt_stopwatch_ns(),
                       .checkpoints.is_enabled = outline->takes_checkpoints,
                       .late_due_ms = RT_TIME_MAX,
                       .stall_due_ms = RT_TIME_MAX};
    for (const RtStepPlan *step = monitor->job->steps.items; step <= outline->plan; step++) {
        board->step_number += !step->text;
    }
    bool is_laid_out = rt_attempt(&monitor->failure, lay_out, board, error);
    board->outline.copy_counts = NULL;
    pthread_mutex_unlock(&monitor->mutex);
    return is_laid_out;
}

void rt_monitor_start_clock(RtMonitor *monitor, int64_t now_ms) {
    pthread_mutex_lock(&monitor->mutex);
    RtBoard *board = &monitor->board;
    board->state = RT_JOB_RUNNING;
    board->reviewed_ms = now_ms;
    for (RtStageBoard *stage = board->stages; stage < board->stages + board->stage_count; stage++) {
        stage->idle_timeout_ms = stage->plan->endpoint ? stage->plan->endpoint->idle_timeout_ms : 0;
    }
    pthread_mutex_unlock(&monitor->mutex);
}

void rt_monitor_end_step(RtMonitor *monitor, bool has_succeeded) {
    pthread_mutex_lock(&monitor->mutex);
    monitor->board.state = has_succeeded ? RT_JOB_ENDED : RT_JOB_FAILED;
    monitor->board.ended_ns = rt_stopwatch_ns();
    monitor->board.is_waiting = false;
    pthread_mutex_unlock(&monitor->mutex);
}

// ---- Work

int64_t rt_board_unread_ns(const RtBoard *board, int64_t now_ns) {
    bool is_unread = board->source_worker_count == 0 && board->other_worker_count > 0;
    return board->unread_ns + (is_unread ? now_ns - board->changed_ns : 0);
}

static void count_stage_worker(const RtBoard *board, RtStageBoard *stage, int change) {
    if (stage->worker_count > 0) {
        stage->busy_ns += stage->worker_count * (board->changed_ns - stage->changed_ns);
        stage->blocking_ns += board->unread_ns - stage->unread_ns_then;
    }
    stage->worker_count += change;
    stage->changed_ns = board->changed_ns;
    stage->unread_ns_then = board->unread_ns;
}

static int64_t count_worker(RtMonitor *monitor, int stage, int change) {
    RtBoard *board = &monitor->board;
    pthread_mutex_lock(&monitor->mutex);
    int64_t now_ns = rt_stopwatch_ns();
    board->unread_ns = rt_board_unread_ns(board, now_ns);
    board->changed_ns = now_ns;
    bool is_source = stage == RT_READING || board->stages[stage].plan->decode;
    *(is_source ? &board->source_worker_count : &board->other_worker_count) += change;
    if (stage != RT_READING) {
        count_stage_worker(board, &board->stages[stage], change);
    }
    pthread_mutex_unlock(&monitor->mutex);
    return now_ns;
}

int64_t rt_monitor_begin_work(RtMonitor *monitor, int stage) {
    return count_worker(monitor, stage, 1);
}

int64_t rt_monitor_end_work(RtMonitor *monitor, int stage) {
    return count_worker(monitor, stage, -1);
}
