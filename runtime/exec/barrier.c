#include "runtime/exec/barrier.h"

#include "runtime/monitor/posting.h"
#include "runtime/options.h"

#include <inttypes.h>
#include <sys/param.h>

// A log this much larger than the state it gives is still not worth rewriting.
enum { SLACK_RECORDS = 1024, SLACK_BYTES = 64 << 10 };

static RtEntry *entry_of(const RtRun *run, const RtNode *node) {
    return &run->step->entries[node->plan->index];
}

static bool takes_checkpoints(const RtRun *run) {
    return run->recovery && run->step->checkpoints.interval_ms > 0;
}

static bool has_room(const RtEntry *entry, RtError *error) {
    return (!entry->saved.is_exhausted && !entry->pending.is_exhausted &&
            !entry->summary.is_exhausted) ||
           rt_error(error, "the checkpoint failed: out of memory");
}

static int64_t log_bytes(const RtRun *run) {
    int64_t bytes = 0;
    for (int i = 0; i < run->node_count; i++) {
        bytes += run->step->entries[i].log.size;
    }
    return bytes;
}

// Once the writer is done with the manifest.
static void report_checkpoint(const RtRun *run) {
    const RtManifest *manifest = &run->recovery->manifest;
    int64_t bytes = MAX(log_bytes(run) - run->barriers.kept_bytes, 0);
    for (int i = 0; i < run->node_count; i++) {
        bytes += (int64_t)run->step->entries[i].saved.size;
    }
    rt_monitor_post_checkpoint(run->monitor, manifest->number, manifest->time_ms,
                               rt_stopwatch_ns() - run->barriers.begun_ns, bytes);
}

// ---- Before the barrier

// Rewriting a log once half of it is out of date at most doubles the work of writing it.
static void plan_log(RtRun *run, const RtNode *node) {
    RtEntry *entry = entry_of(run, node);
    int64_t key_count = 0;
    int64_t record_count = entry->log.record_count;
    int64_t state_bytes = 0;
    for (const RtCopy *copy = node->copies; copy < node->copies + node->copy_count; copy++) {
        key_count += rt_stage_state(copy->stage)->keys.count;
        record_count += rt_state_change_count(rt_stage_state(copy->stage));
        state_bytes += rt_stage_state_bytes(copy->stage);
    }
    entry->is_rewritten = entry->log.id == 0 || !run->step->checkpoints.is_incremental ||
                          run->barriers.failure_count > 0 ||
                          record_count > 2 * key_count + SLACK_RECORDS ||
                          entry->log.size > 2 * state_bytes + SLACK_BYTES;
    if (entry->is_rewritten) {
        entry->log = (RtLogExtent){.id = rt_store_next_number(&run->recovery->store)};
    }
}

static bool save_source(RtRun *run, RtSource *source, RtError *error) {
    const RtNode *node = &run->nodes[source->plan->index];
    RtEntry *entry = entry_of(run, node);
    entry->saved.size = entry->summary.size = 0;
    run->barriers.has_output |= source->chunker && !source->plan->endpoint->source->save;
    rt_stage_save_progress(node->copies->stage, &entry->saved);
    return rt_source_save(source, &entry->saved, &entry->summary, error) && has_room(entry, error);
}

static void number_checkpoint(RtRun *run) {
    run->barriers.begun_ns = rt_stopwatch_ns();
    RtManifest *manifest = &run->recovery->manifest;
    manifest->number = rt_store_next_number(&run->recovery->store);
    manifest->time_ms = run->now_ms;
    manifest->begun_steps = run->step->entries->step + 1;
}

static bool begin(RtRun *run, RtError *error) {
    number_checkpoint(run);
    run->barriers.has_news = false;
    run->barriers.due_ms = rt_time_after(run->now_ms, run->step->checkpoints.interval_ms);
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        if (node->plan->layout) {
            plan_log(run, node);
        }
    }
    run->barriers.kept_bytes = log_bytes(run);
    for (int i = 0; i < run->sources.count; i++) {
        if (!save_source(run, &run->sources.items[i], error)) {
            return false;
        }
    }
    return true;
}

// ---- The barrier

typedef struct Saving {
    RtSnapshot snapshot;
    RtWriter *writer;
    RtEntry *entry;
} Saving;

static void hand_over(RtSnapshot *snapshot) {
    const Saving *saving = (const Saving *)snapshot;
    rt_writer_append(saving->writer, saving->entry, &snapshot->block);
}

static void save_keys(const RtRun *run, RtEntry *entry, RtCopy *copy) {
    Saving saving = {{copy->block, .hand_over = hand_over}, run->recovery->writer, entry};
    rt_state_save(rt_stage_state(copy->stage), entry->is_rewritten, &saving.snapshot);
    copy->block = saving.snapshot.block;
    copy->saved_record_count = saving.snapshot.record_count;
}

static bool prepare_sink(const RtNode *node, RtEntry *entry, RtError *error) {
    if (!node->sink_type->prepare) {
        return true;
    }
    RtOutBuffer transaction = {0};
    entry->saved.size = 0;
    bool is_prepared = node->sink_type->prepare(node->sink, &transaction, &entry->saved, error);
    if (transaction.size > 0 || transaction.is_exhausted) {
        rt_put_buffer(&entry->pending, &transaction);
    }
    rt_out_destroy(&transaction);
    return is_prepared && has_room(entry, error);
}

bool rt_barrier_pass(const RtRun *run, RtNode *node, int copy, RtError *error) {
    RtEntry *entry = entry_of(run, node);
    if (node->sink) {
        return prepare_sink(node, entry, error);
    }
    if (node->plan->layout) {
        save_keys(run, entry, &node->copies[copy]);
    }
    if (copy > 0) { // All copies have counted the same rows and watermarks.
        return true;
    }
    entry->saved.size = 0;
    rt_stage_save_progress(node->copies->stage, &entry->saved);
    return has_room(entry, error);
}

// ---- After it

static void take_stock(RtRun *run) {
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        RtEntry *entry = entry_of(run, node);
        if (node->sink) {
            int64_t row_count = node->copies->measure.rows;
            run->barriers.has_output |= row_count > entry->seen_rows || entry->pending.size > 0;
            entry->seen_rows = row_count;
        }
        entry->key_count = 0;
        for (int copy = 0; node->plan->layout && copy < node->copy_count; copy++) {
            entry->key_count += rt_stage_state(node->copies[copy].stage)->keys.count;
            entry->log.record_count += node->copies[copy].saved_record_count;
        }
    }
}

static bool tolerate(RtRun *run, RtError *error) {
    if (++run->barriers.failure_count > run->step->checkpoints.tolerable_failure_count) {
        return false;
    }
    rt_notice(run->host, "warning: %s; the job goes on", error->message);
    *error = (RtError){0};
    run->barriers.has_news = true;
    return true;
}

static bool check_writer(RtRun *run, bool waits, RtError *error) {
    RtBarriers *barriers = &run->barriers;
    if (!barriers->is_writing) {
        return true;
    }
    RtWriterStatus status = rt_writer_check(run->recovery->writer, waits, error);
    if (status == RT_WRITER_BUSY) {
        return true;
    }
    barriers->is_writing = false;
    barriers->due_ms =
        MAX(barriers->due_ms, rt_time_after(run->now_ms, run->step->checkpoints.pause_ms));
    if (status == RT_WRITER_DONE) {
        barriers->failure_count = 0;
        barriers->has_output = false;
        rt_sources_confirm(&run->sources, false);
        report_checkpoint(run);
    } else {
        rt_monitor_post_failed_checkpoint(run->monitor);
    }
    return status == RT_WRITER_DONE || (status == RT_WRITER_FAILED && tolerate(run, error));
}

int64_t rt_barrier_due_ms(const RtRun *run) {
    const RtBarriers *barriers = &run->barriers;
    return takes_checkpoints(run) && barriers->has_news && !barriers->is_writing ? barriers->due_ms
                                                                                 : RT_TIME_MAX;
}

static bool is_asked_to_stop(const RtRun *run) {
    const RtFlags *flags = run->flags;
    return (flags->stop && flags->stop->is_requested) ||
           (flags->stop_after_rows > 0 && run->decoded_rows >= flags->stop_after_rows);
}

static bool is_deferred(const RtRun *run) {
    for (int i = 0; takes_checkpoints(run) && i < run->sources.count; i++) {
        const RtChunker *chunker = run->sources.items[i].chunker;
        if (chunker && rt_chunker_defers_checkpoint(chunker)) {
            return true;
        }
    }
    return false;
}

static RtInputStatus end_pause(RtRun *run, RtError *error) {
    if (!takes_checkpoints(run)) {
        return RT_INPUT_EXHAUSTED;
    }
    run->barriers.phase = RT_PHASE_SAVING;
    return check_writer(run, true, error) && begin(run, error) ? RT_INPUT_BARRIER : RT_INPUT_FAILED;
}

static void publish(RtRun *run) {
    RtBarriers *barriers = &run->barriers;
    barriers->phase = RT_PHASE_RUNNING;
    barriers->is_writing = true;
    rt_writer_publish(run->recovery->writer,
                      barriers->has_output ? 1 : run->step->checkpoints.retained_count);
}

bool rt_barrier_intervene(RtRun *run, RtInputStatus *status, RtError *error) {
    RtBarriers *barriers = &run->barriers;
    if (barriers->phase == RT_PHASE_PAUSED) {
        *status = end_pause(run, error);
        return true;
    }
    if (barriers->phase == RT_PHASE_SAVING) {
        take_stock(run);
        if (run->is_stopped) {
            *status = RT_INPUT_EXHAUSTED;
            return true;
        }
        publish(run);
    }
    if (!check_writer(run, false, error)) {
        *status = RT_INPUT_FAILED;
        return true;
    }
    if (is_deferred(run)) {
        return false;
    }
    run->is_stopped = is_asked_to_stop(run);
    if (!run->is_stopped && run->now_ms < rt_barrier_due_ms(run)) {
        return false;
    }
    barriers->phase = RT_PHASE_PAUSED;
    *status = RT_INPUT_PAUSE;
    return true;
}

// A finished step keeps nothing but its names, and what its sinks have yet to commit.
static bool finish_step(RtRun *run, RtError *error) {
    number_checkpoint(run);
    run->recovery->manifest.finished_steps = run->recovery->manifest.begun_steps;
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        RtEntry *entry = entry_of(run, node);
        if (node->sink && !prepare_sink(node, entry, error)) {
            return false;
        }
        entry->saved.size = entry->summary.size = 0;
        entry->log = (RtLogExtent){0};
        entry->key_count = 0;
    }
    return true;
}

bool rt_barrier_end(RtRun *run, RtError *error) {
    if (!run->recovery || (run->is_stopped && !takes_checkpoints(run))) {
        return true;
    }
    bool is_stored =
        (run->is_stopped || (check_writer(run, true, error) && finish_step(run, error))) &&
        rt_recovery_settle(run->recovery, error);
    if (is_stored && takes_checkpoints(run)) {
        rt_sources_confirm(&run->sources, !run->is_stopped);
        report_checkpoint(run);
    }
    if (is_stored && run->is_stopped) {
        rt_notice(run->host,
                  "note: stopped at checkpoint %" PRId64 "; run the same command to go on",
                  run->recovery->manifest.number);
    }
    return is_stored;
}
