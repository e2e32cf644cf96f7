// Opens a stage, and enters its code for each call of the host.
#include "runtime/stage/parts.h"

#include "runtime/formats/ledger.h"

#include <stdlib.h>

static void add_initial_key(RtStage *stage) {
    uint64_t hash = rt_hash("", 0);
    if (rt_stage_owns(stage, hash)) {
        RtItem *key = rt_state_add(&stage->state, hash, (StdBytes){"", 0}, 0);
        rt_state_wake_at(stage->context, key, RT_TIME_MAX);
    }
}

static void open_stage(void *argument) {
    RtStage *stage = argument;
    if (stage->plan->layout) {
        rt_state_init(&stage->state, stage->plan->layout, &stage->context->std.failure);
        stage->state.pool.account = stage->setup.account;
        stage->context->state = &stage->state;
    }
    if (stage->plan->has_initial_key) {
        add_initial_key(stage);
    }
    stage->plan->open(stage->context);
}

RtStage *rt_stage_open(const RtStagePlan *plan, const RtStageSetup *setup, RtError *error) {
    size_t input_count = (size_t)plan->inputs.count;
    RtStage *stage = calloc(1, sizeof *stage + input_count * (sizeof(RtInput) + sizeof(int64_t)));
    RtContext *context = calloc(1, sizeof *context + (size_t)plan->scratch_size + STD_PADDING);
    if (!stage || !context) {
        free(stage);
        free(context);
        rt_out_of_memory(error);
        return NULL;
    }
    stage->plan = plan;
    stage->setup = *setup;
    stage->context = context;
    stage->input_rows = (int64_t *)(stage->inputs + input_count);
    stage->is_shared = setup->owned_group_count < setup->key_group_count;
    for (int port = 0; port < plan->inputs.count; port++) {
        stage->inputs[port] =
            (RtInput){.plan = plan->inputs.items[port], .watermark_ms = RT_TIME_MIN};
    }
    std_context_init(&context->std, &stage->lasting);
    context->std.now_ms = setup->start_ms;
    context->std.start_ms = setup->query_start_ms ? setup->query_start_ms : setup->start_ms;
    context->std.random_state = setup->seed;
    context->lookup = setup->lookup;
    context->watermark_ms = RT_TIME_MIN;
    context->step = setup->step;
    context->host = setup->host;
    context->result_format = (int32_t)setup->result_format;
    if (!rt_attempt(&context->std.failure, open_stage, stage, error)) {
        rt_stage_close(stage);
        return NULL;
    }
    return stage;
}

bool rt_stage_finish(RtStage *stage, RtError *error) {
    StdContext *std = &stage->context->std;
    return std_context_clean_up(std) || rt_error(error, "%s", std->failure.message);
}

void rt_stage_close(RtStage *stage) {
    if (stage) {
        std_context_destroy(&stage->context->std);
        std_arena_destroy(&stage->lasting);
        rt_state_destroy(&stage->state);
        free(stage->context);
        free(stage);
    }
}

// Hashing a key as soon as it is written would wait for each of its small stores.
static void hash_varying_keys(const RtBatch *batch) {
    for (char *next = batch->slots; next != batch->next; next += batch->slot_size) {
        RtSlot *slot = (RtSlot *)next;
        if (slot->kind < RT_WATERMARK) {
            const StdBytes *key = (const StdBytes *)(slot + 1);
            slot->hash = rt_hash(key->data, key->length);
        }
    }
}

// Runs generated code with the output's batches and arena in the context.
static bool run(RtStage *stage, void (*work)(void *), RtOutput *output, RtError *error) {
    StdContext *std = &stage->context->std;
    StdArena constants = std->arena;
    std->arena = output->arena;
    std->arena.failure = &std->failure;
    stage->context->outputs = output->batches;
    stage->context->late_origins = &output->late_origins;
    stage->output = output;
    bool succeeded = std_failure_catch(&std->failure, work, stage);
    for (int i = 0; i < output->count; i++) {
        if (stage->plan->outputs.items[i]->key_length == RT_KEY_VARIES) {
            hash_varying_keys(&output->batches[i]);
        }
    }
    output->arena = std->arena;
    std->arena = constants;
    return succeeded || rt_error(error, "%s", std->failure.message);
}

static void push(void *argument) {
    RtStage *stage = argument;
    stage->slot_number = 0;
    stage->context->origin = 0;
    rt_stage_take_tick(stage);
    rt_stage_take_batches(stage);
}

bool rt_stage_push(RtStage *stage, const RtBatch *const *inputs, int64_t now_ms, RtOutput *output,
                   RtError *error) {
    for (int port = 0; port < stage->plan->inputs.count; port++) {
        stage->inputs[port].next = inputs[port]->slots;
        stage->inputs[port].end = inputs[port]->next;
    }
    stage->context->std.now_ms = now_ms;
    return run(stage, push, output, error);
}

static void decode(void *argument) {
    RtStage *stage = argument;
    RtContext *context = stage->context;
    RtChunk *chunk = context->chunk;
    context->origin = 0;
    context->discarded_count = 0;
    context->largest_rise_ms = 0;
    chunk->earlier_row_count = chunk->latest_row_count = 0;
    chunk->rises = (RtRises){0};
    if (chunk->is_first) {
        chunk->split->arena.failure = &context->std.failure;
    }
    stage->plan->decode(context, chunk);
}

bool rt_stage_decode(RtStage *stage, RtChunk *chunk, int64_t now_ms, RtOutput *output,
                     RtError *error) {
    stage->context->chunk = chunk;
    stage->context->ledger = chunk->ledger;
    stage->context->std.now_ms = now_ms;
    bool is_decoded = run(stage, decode, output, error);
    for (int i = 0; chunk->ledger && chunk->ledger->refusals.count > 0 && i < output->count; i++) {
        rt_ledger_purge(chunk->ledger, &output->batches[i]);
    }
    return is_decoded;
}

static void end(void *argument) {
    RtStage *stage = argument;
    stage->context->origin = UINT32_MAX;
    rt_stage_forward_watermark(stage, RT_TIME_MAX);
}

bool rt_stage_end(RtStage *stage, RtOutput *output, RtError *error) {
    return run(stage, end, output, error);
}

static void mark(void *argument) {
    RtStage *stage = argument;
    rt_stage_forward_watermark(stage, stage->context->watermark_ms);
}

static void idle(void *argument) {
    rt_stage_forward_idleness(argument);
}

bool rt_stage_mark(RtStage *stage, int64_t watermark_ms, bool is_idle, RtOutput *output,
                   RtError *error) {
    stage->context->origin = UINT32_MAX;
    stage->context->watermark_ms = watermark_ms;
    return run(stage, mark, output, error) && (!is_idle || run(stage, idle, output, error));
}

bool rt_stage_idle(RtStage *stage, RtOutput *output, RtError *error) {
    stage->context->origin = 0;
    return run(stage, idle, output, error);
}

int64_t rt_stage_next_tick_ms(const RtStage *stage) {
    const RtTimers *timers = &stage->state.timers;
    if (stage->plan->clock != RT_CLOCK_PROCESSING || !timers->first.key ||
        timers->first.time_ms == RT_TIME_MAX) {
        return RT_TIME_MAX;
    }
    return timers->first.time_ms + 1;
}

RtFigures rt_stage_figures(const RtStage *stage) {
    const RtStagePlan *plan = stage->plan;
    const RtTimer *timer = &stage->state.timers.first;
    bool waits =
        timer->key && plan->clock == RT_CLOCK_EVENT && plan->timer_purpose != RT_TIMERS_OPTIONAL;
    RtFigures figures = {.input_rows = stage->input_rows,
                         .combined_rows = stage->context->combined_count,
                         .discarded_rows = stage->context->discarded_count,
                         .late_rows = stage->context->late_count,
                         .state_bytes = rt_stage_state_bytes(stage),
                         .state_keys = stage->state.keys.count,
                         .watermark_ms = stage->context->watermark_ms,
                         .awaited_ms = waits ? timer->time_ms : RT_TIME_MAX,
                         .is_idle = stage->context->watermark_ms < RT_TIME_MAX};
    for (const RtInput *input = stage->inputs; input < stage->inputs + plan->inputs.count;
         input++) {
        figures.is_idle &= input->is_idle || input->watermark_ms == RT_TIME_MAX;
    }
    return figures;
}

int64_t rt_stage_state_bytes(const RtStage *stage) {
    return (int64_t)stage->state.pool.used_bytes;
}

int64_t rt_stage_row_count(const RtStage *stage) {
    return stage->plan->decode ? stage->context->origin : stage->row_count;
}

int64_t rt_stage_discarded_count(const RtStage *stage) {
    return stage->context->discarded_count;
}

int64_t rt_stage_late_count(const RtStage *stage) {
    return stage->context->late_count;
}
