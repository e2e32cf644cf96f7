#include "runtime/exec/run.h"

#include "runtime/connectors/discard.h"
#include "runtime/exec/merge.h"
#include "runtime/exec/report.h"
#include "runtime/exec/resources.h"
#include "runtime/options.h"

#include <stdlib.h>
#include <sys/param.h>

enum { EPOCHS_PER_WORKER = 3 };
enum { STATE_PERCENT = 80 }; // Of what the control group allows, which must hold buffers too.

static int count_copies(const RtRun *run, const RtStagePlan *plan) {
    if (plan->is_sequential) {
        return 1;
    }
    if (plan->layout && plan->inputs.items[0]->key_length != 0) {
        return MIN(MIN(run->worker_count, (int)run->key_group_count), RT_MOST_SHARES);
    }
    return plan->decode && plan->endpoint ? run->worker_count : 1;
}

static void init_output(RtRun *run, RtOutput *output, const RtNode *node) {
    if (!rt_output_init(output, node->plan, node->account)) {
        std_failure_raise(&run->failure, "out of memory");
    }
}

static void allocate_epoch(RtRun *run, RtEpoch *epoch) {
    epoch->yields = ARENA_ARRAY(&run->arena, RtYield, run->node_count);
    for (int i = 0; i < run->node_count; i++) {
        const RtNode *node = &run->nodes[i];
        RtYield *yield = &epoch->yields[i];
        init_output(run, &yield->whole, node);
        if (node->plan->layout && node->copy_count > 1) {
            yield->shares = ARENA_ARRAY(&run->arena, RtOutput, node->copy_count);
            for (int copy = 0; copy < node->copy_count; copy++) {
                init_output(run, &yield->shares[copy], node);
            }
        }
    }
}

static RtAccount *open_account(RtRun *run, const RtStagePlan *plan) {
    if (run->budget.limit_bytes == 0) {
        return NULL;
    }
    RtAccount *account = ARENA_NEW(&run->arena, RtAccount);
    *account = (RtAccount){&run->budget, run->budget.accounts, plan->name, plan->description};
    run->budget.accounts = account;
    return account;
}

static void allocate(void *argument) {
    RtRun *run = argument;
    const RtStepPlan *step = run->step;
    run->nodes = ARENA_ARRAY(&run->arena, RtNode, step->stages.count);
    LIST_EACH (plan, step->stages) {
        int copy_count = count_copies(run, *plan);
        RtCopy *copies = ARENA_ARRAY(&run->arena, RtCopy, copy_count);
        for (RtCopy *copy = copies; copy < copies + copy_count; copy++) {
            copy->inputs = ARENA_ARRAY(&run->arena, const RtBatch *, (*plan)->inputs.count);
        }
        run->nodes[run->node_count++] = (RtNode){*plan, .copies = copies, .copy_count = copy_count,
                                                 .account = open_account(run, *plan)};
    }
    int epoch_count = run->worker_count == 1 ? 1 : run->worker_count * EPOCHS_PER_WORKER;
    run->epochs = ARENA_ARRAY(&run->arena, RtEpoch, epoch_count);
    while (run->epoch_count < epoch_count) {
        allocate_epoch(run, &run->epochs[run->epoch_count++]);
    }
}

static bool open_node(RtRun *run, RtNode *node, RtError *error) {
    const RtFlags *flags = run->flags;
    const RtStagePlan *plan = node->plan;
    if (!plan->open) {
        bool discards = flags->observer && flags->observer->discards_output;
        node->sink_type = discards ? rt_discarding_sink() : plan->endpoint->sink;
        node->sink = node->sink_type->open(plan->endpoint, run->host, error);
        return node->sink != NULL;
    }
    if (plan->lookup.table) {
        node->lookup = rt_lookup_open(&plan->lookup, run->host, node->account, error);
        if (!node->lookup) {
            return false;
        }
    }
    uint32_t share_count = plan->layout ? (uint32_t)node->copy_count : 1;
    for (int copy = 0; copy < node->copy_count; copy++) {
        uint32_t share = (uint32_t)copy % share_count;
        uint32_t first = share * run->key_group_count / share_count;
        RtStageSetup setup = {
            .first_key_group = first,
            .key_group_count = run->key_group_count,
            .owned_group_count = ((share + 1) * run->key_group_count / share_count) - first,
            .start_ms = run->now_ms,
            .result_format = flags->format,
            .account = node->account,
            .lookup = node->lookup,
            .step = run->step,
            .host = run->host,
        };
        arc4random_buf(&setup.seed, sizeof setup.seed);
        node->copies[copy].stage = rt_stage_open(plan, &setup, error);
        if (!node->copies[copy].stage) {
            return false;
        }
    }
    return true;
}

static int count_workers(const RtStepPlan *step, const RtFlags *flags) {
    bool reads = false;
    LIST_EACH (plan, step->stages) {
        reads |= (*plan)->decode && (*plan)->endpoint;
    }
    if (!reads) {
        return 1;
    }
    int count = flags->threads ? flags->threads : step->threads;
    count = count ? count : rt_allowed_cores();
    return MIN(count, RT_MOST_THREADS);
}

// 0 for none.
static size_t memory_limit_bytes(const RtFlags *flags) {
    if (flags->memory_limit_bytes > 0) {
        return (size_t)flags->memory_limit_bytes;
    }
    int64_t allowed_bytes = rt_allowed_memory_bytes();
    return allowed_bytes == INT64_MAX ? 0 : (size_t)(allowed_bytes / 100 * STATE_PERCENT);
}

// Processing time never goes back, even across a restore.
static void start_clocks(RtRun *run) {
    int64_t now_ms = run->host->now_ms(run->host);
    int64_t saved_ms = run->recovery ? run->recovery->manifest.time_ms : now_ms;
    run->now_ms = run->flushed_ms = MAX(now_ms, saved_ms);
    run->tick_ms = RT_TIME_MAX;
    run->barriers = (RtBarriers){
        .due_ms = rt_time_after(run->now_ms, run->step->checkpoints.interval_ms), .has_news = true};
}

bool rt_run_open(RtRun *run, RtError *error) {
    run->arena.failure = &run->failure;
    run->budget = (RtBudget){run->host, memory_limit_bytes(run->flags)};
    run->key_group_count = run->step->key_group_count;
    run->worker_count = count_workers(run->step, run->flags);
    if (!rt_attempt(&run->failure, allocate, run, error) || !rt_report_plan(run, error)) {
        return false;
    }
    if (!rt_sources_open(&run->sources, run->step, run->host, (size_t)run->flags->chunk_bytes,
                         error)) {
        return false;
    }
    start_clocks(run);
    for (RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        if (!open_node(run, node, error)) {
            return false;
        }
    }
    return true;
}

static void destroy_epoch(const RtRun *run, RtEpoch *epoch) {
    for (int i = 0; epoch->yields && i < run->node_count; i++) {
        RtYield *yield = &epoch->yields[i];
        rt_output_destroy(&yield->whole);
        for (int copy = 0; yield->shares && copy < run->nodes[i].copy_count; copy++) {
            rt_output_destroy(&yield->shares[copy]);
        }
    }
    rt_piece_release(&epoch->piece);
    rt_buffer_destroy(&epoch->piece.buffer);
    rt_messages_destroy(&epoch->piece.messages);
}

void rt_run_close(RtRun *run) {
    for (int i = 0; i < run->node_count; i++) {
        RtNode *node = &run->nodes[i];
        if (node->sink) {
            node->sink_type->close(node->sink);
        }
        rt_lookup_close(node->lookup);
        for (int copy = 0; copy < node->copy_count; copy++) {
            rt_stage_close(node->copies[copy].stage);
            rt_out_destroy(&node->copies[copy].block);
        }
    }
    for (int i = 0; i < run->epoch_count; i++) {
        destroy_epoch(run, &run->epochs[i]);
    }
    rt_sources_close(&run->sources);
    std_arena_destroy(&run->arena);
}
