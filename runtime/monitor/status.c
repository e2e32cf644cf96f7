// Copies the board into a status, and works out what follows from its figures.
#include "runtime/monitor/status.h"

#include "runtime/monitor/stall.h"
#include "stdlib/time/calendar.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct Taking {
    const RtMonitor *monitor;
    const RtBoard *board;
    RtJobStatus *status;
    RtStageStatus *stages;
    int64_t now_ns;
    int64_t clock_ms;
    RtOutBuffer stall;
    StdFailure failure;
} Taking;

static RtStageKind kind_of(const RtStagePlan *plan) {
    if (plan->decode || !plan->open) {
        return plan->decode ? RT_STAGE_SOURCE : RT_STAGE_SINK;
    }
    if (plan->layout) {
        return RT_STAGE_KEYED;
    }
    return plan->lookup.table ? RT_STAGE_LOOKUP : RT_STAGE_UNION;
}

static void take_partitions(const Taking *t, const RtStageBoard *source, RtStageStatus *stage) {
    StdArena *arena = &t->status->arena;
    RtPartitionStatus *partitions = ARENA_ARRAY(arena, RtPartitionStatus, source->partitions.count);
    stage->partitions = partitions;
    stage->is_idle = !stage->has_ended;
    LIST_EACH (lane, source->partitions) {
        stage->is_idle &= lane->is_idle || lane->has_ended;
        if (stage->has_event_time) {
            partitions[stage->partition_count++] = (RtPartitionStatus){
                std_arena_format(arena, "%s-%d", lane->topic, lane->number), lane->watermark_ms,
                t->clock_ms - lane->arrivals.last_ms, lane->is_idle, lane->has_ended};
        }
    }
}

// The job is as far as the source that is least far.
static void take_progress(RtJobStatus *status, const RtStageBoard *source) {
    const RtSurvey *survey = &source->survey;
    if (!source->whole.has_ended) {
        bool is_known = survey->is_bounded && survey->total > 0;
        status->is_bounded &= survey->is_bounded;
        status->progress =
            MIN(status->progress, is_known ? (double)survey->done / (double)survey->total : -1);
    }
}

static void take_source(const Taking *t, const RtStageBoard *source, RtStageStatus *stage) {
    const RtLane *whole = &source->whole;
    stage->rows_in = whole->rows;
    stage->has_ended = whole->has_ended;
    stage->is_idle = whole->is_idle && !whole->has_ended;
    stage->watermark_ms = whole->has_ended ? RT_TIME_MAX : whole->watermark_ms;
    stage->quiet_ms = t->clock_ms - whole->arrivals.last_ms;
    if (source->partitions.count > 0) {
        take_partitions(t, source, stage);
    }
    take_progress(t->status, source);
}

static void take_inputs(const Taking *t, const RtStageBoard *own, RtStageStatus *stage) {
    int *inputs = ARENA_ARRAY(&t->status->arena, int, own->plan->inputs.count);
    stage->inputs = inputs;
    LIST_EACH (input, own->plan->inputs) {
        int64_t rows = own->input_rows[stage->input_count] + own->total.combined_rows;
        inputs[stage->input_count++] = (*input)->from->index;
        stage->rows_in += rows;
        t->stages[(*input)->from->index].rows_out += rows;
    }
    stage->has_ended = stage->watermark_ms == RT_TIME_MAX;
}

// A sink keeps no watermark, and is as far as the stage that feeds it.
static void take_sink(const Taking *t, const RtStageBoard *own, RtStageStatus *stage) {
    const RtStagePlan *letters_of = own->plan->letters_of;
    const RtStageStatus *from = &t->stages[letters_of ? letters_of->index : stage->inputs[0]];
    stage->rows_in = stage->rows_out = own->input_rows[0];
    stage->rows_written = letters_of ? 0 : stage->rows_out;
    stage->has_ended = from->has_ended;
    stage->watermark_ms = from->watermark_ms;
    stage->last_watermark_ms = from->last_watermark_ms;
}

static void take_stage(const Taking *t, const RtStageBoard *own, RtStageStatus *stage) {
    const RtStagePlan *plan = own->plan;
    *stage = (RtStageStatus){.kind = kind_of(plan),
                             .name = plan->name,
                             .description = plan->description,
                             .operators = plan->operators.items,
                             .operator_count = plan->operators.count,
                             .copy_count = own->copy_count,
                             .rows_out = own->total.discarded_rows,
                             .rows_written = own->total.discarded_rows,
                             .bytes = own->bytes,
                             .late_rows = own->total.late_rows,
                             .state_bytes = own->total.state_bytes,
                             .peak_state_bytes = own->peak_state_bytes,
                             .state_keys = own->total.state_keys,
                             .has_event_time = own->has_event_time,
                             .is_time_instant = own->is_time_instant,
                             .watermark_ms = own->total.watermark_ms,
                             .last_watermark_ms = own->last_watermark_ms,
                             .awaited_ms = own->total.awaited_ms,
                             .is_idle = own->total.is_idle,
                             .busy_ns = own->busy_ns +
                                        (own->worker_count * (t->now_ns - own->changed_ns))};
    if (stage->kind == RT_STAGE_SOURCE) {
        take_source(t, own, stage);
        return;
    }
    take_inputs(t, own, stage);
    if (stage->kind == RT_STAGE_SINK) {
        take_sink(t, own, stage);
    }
}

// A stage is held up for as long as the slowest path after it keeps the sources from being read.
static void take_backpressure(const Taking *t) {
    int64_t unread_ns = rt_board_unread_ns(t->board, t->now_ns);
    for (int index = t->board->stage_count - 1; index >= 0; index--) {
        const RtStageBoard *own = &t->board->stages[index];
        const RtStageStatus *stage = &t->stages[index];
        int64_t blocking_ns =
            own->blocking_ns + (own->worker_count > 0 ? unread_ns - own->unread_ns_then : 0);
        for (int port = 0; port < stage->input_count; port++) {
            RtStageStatus *from = &t->stages[stage->inputs[port]];
            from->held_ns = MAX(from->held_ns, MIN(stage->held_ns + blocking_ns, unread_ns));
        }
    }
}

static void take_stall(Taking *t) {
    RtStall stall = rt_stall_find(t->board, t->clock_ms);
    if (stall.due_ms > t->clock_ms) {
        return;
    }
    rt_stall_describe(&stall, t->clock_ms, &t->stall);
    if (!t->stall.is_exhausted) {
        t->status->stall = std_arena_copy(&t->status->arena, t->stall.data, t->stall.size);
        t->status->stalled_stage = stall.stage->plan->index;
        t->status->holding_stage = stall.holder.source->plan->index;
    }
}

static void take_job(const Taking *t) {
    const RtBoard *board = t->board;
    const RtJob *job = t->monitor->job;
    RtJobStatus *status = t->status;
    int64_t until_ns = board->ended_ns > 0 ? board->ended_ns : t->now_ns;
    status->name = job->name ? job->name : "";
    status->state = board->state;
    status->step = board->step_number;
    LIST_EACH (step, job->steps) {
        status->step_count += !step->text;
    }
    status->uptime_ms = (t->now_ns - t->monitor->opened_ns) / STD_MILLISECOND_NS;
    status->step_uptime_ms =
        board->step_number > 0 ? (until_ns - board->begun_ns) / STD_MILLISECOND_NS : 0;
    status->thread_count = board->outline.thread_count;
    status->memory_limit_bytes = board->outline.memory_limit_bytes;
    status->checkpoints = board->checkpoints;
    status->is_bounded = board->stage_count > 0;
    status->progress = status->is_bounded ? 1 : -1;
}

static void take(void *argument) {
    Taking *t = argument;
    const RtBoard *board = t->board;
    RtJobStatus *status = t->status;
    take_job(t);
    status->stages = t->stages = ARENA_ARRAY(&status->arena, RtStageStatus, board->stage_count);
    status->stage_count = board->stage_count;
    for (int index = 0; index < board->stage_count; index++) {
        take_stage(t, &board->stages[index], &t->stages[index]);
    }
    take_backpressure(t);
    take_stall(t);
}

RtJobStatus *rt_status_take(RtMonitor *monitor) {
    RtJobStatus *status = calloc(1, sizeof *status);
    if (!status) {
        return NULL;
    }
    const RtBoard *board = &monitor->board;
    Taking taking = {monitor, board, status};
    status->arena.failure = &taking.failure;
    status->now_ms = monitor->host->now_ms(monitor->host);
    pthread_mutex_lock(&monitor->mutex);
    taking.now_ns = rt_stopwatch_ns();
    taking.clock_ms =
        board->clock_ms + (board->is_waiting ? MAX(status->now_ms - board->reviewed_ms, 0) : 0);
    bool is_taken = std_failure_catch(&taking.failure, take, &taking);
    pthread_mutex_unlock(&monitor->mutex);
    rt_out_destroy(&taking.stall);
    status->arena.failure = NULL;
    if (!is_taken) {
        rt_status_destroy(status);
        return NULL;
    }
    return status;
}

void rt_status_destroy(RtJobStatus *status) {
    if (status) {
        std_arena_destroy(&status->arena);
        free(status);
    }
}

RtJobTotals rt_status_totals(const RtJobStatus *status) {
    RtJobTotals totals = {0};
    for (const RtStageStatus *stage = status->stages; stage < status->stages + status->stage_count;
         stage++) {
        totals.rows_read += stage->kind == RT_STAGE_SOURCE ? stage->rows_in : 0;
        totals.rows_written += stage->rows_written;
        totals.late_rows += stage->late_rows;
        totals.state_bytes += stage->state_bytes;
    }
    return totals;
}
