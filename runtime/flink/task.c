// Opens and closes a task, and does what sources, operators and sinks have in common.
#include "runtime/flink/parts.h"

#include "runtime/io.h"
#include "runtime/stage/losses.h"
#include "stdlib/c_locale.h"
#include "stdlib/display.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct Entry {
    RtTask *task;
    RtTaskWork *work;
    void *argument;
    RtError *error;
    bool has_succeeded;
} Entry;

static void update_stage_status(RtTask *task) {
    RtTaskStatus *status = &task->status;
    RtFigures figures = rt_stage_figures(task->stage);
    int64_t delay_ms = figures.watermark_ms == RT_TIME_MAX ? 0 : task->plan->watermark_delay_ms;
    status->watermark_ms = MAX(figures.watermark_ms, RT_TIME_MIN + delay_ms) - delay_ms;
    status->late_count = figures.late_rows;
    status->state_bytes = figures.state_bytes;
    if (!task->plan->decode) {
        status->is_idle = figures.is_idle;
        status->wake_at_ms = rt_stage_next_tick_ms(task->stage);
        status->row_count = rt_stage_row_count(task->stage);
    }
}

static void update_status(RtTask *task) {
    if (task->stage) {
        update_stage_status(task);
    } else if (task->plan->endpoint->sink->flush_at_ms) {
        task->status.wake_at_ms = task->plan->endpoint->sink->flush_at_ms(task->sink);
    }
    task->status.defers_checkpoint = task->chunker && rt_chunker_defers_checkpoint(task->chunker);
}

static void run_entry(void *argument) {
    Entry *entry = argument;
    entry->has_succeeded = entry->work(entry->task, entry->argument, entry->error);
}

bool rt_task_enter(RtTask *task, RtTaskWork *work, void *argument, RtError *error) {
    Entry entry = {task, work, argument, error};
    StdFailure failure;
    locale_t locale = std_use_c_locale();
    std_stack_enter(task->stack, &failure, run_entry, &entry);
    uselocale(locale);
    if (!entry.has_succeeded) { // The message may quote any input.
        std_display_message(error->message, sizeof error->message);
    } else if (task->stage || task->sink) {
        update_status(task);
    }
    return entry.has_succeeded;
}

// ---- Opening and closing

typedef struct Opening {
    RtDeclareCode *declare;
    StdBytes setup;
    RtBudget *budget;
} Opening;

static void allocate_inputs(void *argument) {
    RtTask *task = argument;
    StdArena *arena = &task->job.arena;
    RtExchangePlanList inputs = task->plan->inputs;
    task->inputs = ARENA_ARRAY(arena, const RtBatch *, inputs.count);
    task->batches = ARENA_ARRAY(arena, RtBatch, inputs.count);
    int32_t slot_size = 0;
    for (int port = 0; port < inputs.count; port++) {
        task->inputs[port] = &task->batches[port];
        slot_size = MAX(slot_size, inputs.items[port]->slot_size);
    }
    task->mark = (char *)ARENA_ARRAY(arena, int64_t, slot_size / 8);
}

// The senders have picked its rows, so the stage takes all that come.
static bool open_stage(RtTask *task, RtAccount *account, RtError *error) {
    const RtStagePlan *plan = task->plan;
    if (plan->lookup.table &&
        !(task->lookup = rt_lookup_open(&plan->lookup, &task->host, account, error))) {
        return false;
    }
    if (!rt_output_init(&task->output, plan, account)) {
        return rt_out_of_memory(error);
    }
    RtStageSetup setup = {.owned_group_count = 1,
                          .key_group_count = 1,
                          .start_ms = task->now_ms,
                          .query_start_ms = task->query_start_ms,
                          .account = account,
                          .lookup = task->lookup,
                          .step = task->step,
                          .host = &task->host};
    arc4random_buf(&setup.seed, sizeof setup.seed);
    task->stage = rt_stage_open(plan, &setup, error);
    return task->stage && (!plan->decode || rt_task_open_source(task, error));
}

static bool open_task(RtTask *task, void *argument, RtError *error) {
    const Opening *opening = argument;
    if (!rt_task_set_up(task, opening->declare, opening->setup, error) ||
        !rt_attempt(&task->job.failure, allocate_inputs, task, error)) {
        return false;
    }
    if (task->plan->open) {
        return open_stage(task, rt_slot_budget_account(opening->budget, task->plan), error);
    }
    task->sink = task->plan->endpoint->sink->open(task->plan->endpoint, &task->host, error);
    return task->sink != NULL;
}

RtTask *rt_task_create(RtDeclareCode *declare, StdBytes setup, RtBudget *budget, RtError *error) {
    RtTask *task = rt_allocate(sizeof *task, error);
    if (!task) {
        return NULL;
    }
    task->host = rt_host_system();
    task->now_ms = task->host.now_ms(&task->host);
    task->status = (RtTaskStatus){.watermark_ms = RT_TIME_MIN, .wake_at_ms = RT_TIME_MAX};
    task->stack = std_stack_create(RT_STACK_BYTES);
    if (task->stack ? !rt_task_enter(task, open_task, &(Opening){declare, setup, budget}, error)
                    : !rt_out_of_memory(error)) {
        rt_task_destroy(task);
        return NULL;
    }
    return task;
}

static void close_parts(void *argument) {
    RtTask *task = argument;
    if (task->sink) {
        task->plan->endpoint->sink->close(task->sink);
    }
    rt_stage_close(task->stage);
    rt_lookup_close(task->lookup);
    rt_piece_release(&task->piece);
    rt_chunker_close(task->chunker);
}

void rt_task_destroy(RtTask *task) {
    if (!task) {
        return;
    }
    if (task->stack) {
        std_stack_enter(task->stack, &(StdFailure){0}, close_parts, task);
        std_stack_destroy(task->stack);
    }
    rt_buffer_destroy(&task->piece.buffer);
    rt_messages_destroy(&task->piece.messages);
    rt_outbox_destroy(task->outbox);
    rt_output_destroy(&task->output);
    rt_key_list_destroy(&task->list);
    rt_out_destroy(&task->posted);
    rt_out_destroy(&task->saved);
    std_arena_destroy(&task->job.arena);
    free(task->room);
    free(task);
}

bool rt_task_room(RtTask *task, int32_t size, StdBytes *room, RtError *error) {
    size_t capacity = MIN((size_t)size + (size_t)size / 4, INT32_MAX);
    char *larger = rt_allocate(capacity + STD_PADDING, error);
    if (!larger) {
        return false;
    }
    free(task->room);
    task->room = larger;
    *room = (StdBytes){larger, (int32_t)capacity};
    return true;
}

// ---- Output

const RtTaskStatus *rt_task_status(const RtTask *task) {
    return &task->status;
}

static bool next_posted(RtTask *task, StdBytes *block, RtError *error) {
    RtOutBuffer *posted = &task->posted;
    if (task->taken_size == posted->size) {
        task->taken_size = posted->size = 0;
        *block = (StdBytes){0};
    } else {
        RtCursor rest = {posted->data + task->taken_size, posted->size - task->taken_size};
        RtCursor taken = rt_take_bytes(&rest);
        task->taken_size = posted->size - rest.left;
        *block = (StdBytes){taken.next, (int32_t)taken.left};
    }
    return !posted->is_exhausted || rt_out_of_memory(error);
}

bool rt_task_next(RtTask *task, StdBytes *parcel, RtError *error) {
    return task->sink ? next_posted(task, parcel, error)
                      : rt_outbox_next(task->outbox, parcel, error);
}

static bool flush_sink(RtTask *task, void *is_barrier, RtError *error) {
    return rt_task_flush_sink(task, *(const bool *)is_barrier, error);
}

bool rt_task_flush(RtTask *task, bool is_barrier, RtError *error) {
    rt_outbox_flush(task->outbox);
    return !task->sink || rt_task_enter(task, flush_sink, &is_barrier, error);
}

static bool finish(RtTask *task, void *argument, RtError *error) {
    (void)argument;
    if (task->sink) {
        return task->plan->endpoint->sink->finish(task->sink, error);
    }
    if (task->chunker) {
        rt_report_skipped(&task->host, task->plan,
                          rt_chunker_settler(task->chunker)->skipped_count);
    }
    rt_report_late(&task->host, task->plan, rt_stage_late_count(task->stage));
    rt_outbox_flush(task->outbox);
    return rt_stage_finish(task->stage, error);
}

bool rt_task_finish(RtTask *task, RtError *error) {
    return rt_task_enter(task, finish, NULL, error);
}
