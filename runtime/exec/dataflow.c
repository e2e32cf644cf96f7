#include "runtime/exec/dataflow.h"

#include "runtime/exec/barrier.h"
#include "runtime/exec/report.h"
#include "runtime/exec/restore.h"
#include "runtime/exec/scheduler.h"
#include "runtime/stage/losses.h"

static bool finish_sinks(RtRun *run, RtError *error) {
    for (RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        if (node->sink && !node->sink_type->finish(node->sink, error)) {
            node->has_failed = true;
            return false;
        }
    }
    return true;
}

// A checkpoint has taken care of the sinks. Without one, they show what they can.
static bool suspend_sinks(RtRun *run, RtError *error) {
    if (run->recovery && run->step->checkpoints.interval_ms > 0) {
        return true;
    }
    if (run->flags->stop) {
        run->flags->stop->was_cut_short = true;
    }
    for (RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        const RtSinkType *type = node->sink_type;
        if (node->sink && !(type->suspend ? type->suspend : type->flush)(node->sink, error)) {
            node->has_failed = true;
            return false;
        }
    }
    return true;
}

// Shows what came before a failure. That failure is the one to report, whatever happens here.
static void flush_sinks(RtRun *run) {
    for (RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        if (node->sink && !node->has_failed) {
            node->sink_type->flush(node->sink, &(RtError){0});
        }
    }
}

static void report_losses(const RtRun *run) {
    for (int i = 0; i < run->sources.count; i++) {
        const RtSource *source = &run->sources.items[i];
        if (source->chunker) {
            rt_report_skipped(run->host, source->plan,
                              rt_chunker_settler(source->chunker)->skipped_count);
        }
    }
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        int64_t late_count = 0;
        for (int copy = 0; copy < node->copy_count && !node->sink; copy++) {
            late_count += rt_stage_late_count(node->copies[copy].stage);
        }
        rt_report_late(run->host, node->plan, late_count);
        if (node->plan->letters_of && node->sink) {
            rt_report_set_aside(run->host, node->plan, node->copies->measure.rows);
        }
    }
}

static void report_measures(const RtRun *run, RtObserver *observer) {
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        RtMeasure total = {0};
        for (const RtCopy *copy = node->copies; copy < node->copies + node->copy_count; copy++) {
            total.rows += copy->measure.rows;
            total.bytes += copy->measure.bytes;
            total.busy_ns += copy->measure.busy_ns;
            total.peak_state_bytes += copy->measure.peak_state_bytes;
        }
        observer->report(observer, node->plan->name, node->plan->decode != NULL, &total);
    }
}

static bool run_to_end(RtRun *run, RtError *error) {
    rt_report_start(run);
    bool succeeded = rt_schedule(run, error) &&
                     (run->is_stopped ? suspend_sinks(run, error) : finish_sinks(run, error)) &&
                     rt_barrier_end(run, error);
    if (!succeeded) {
        flush_sinks(run);
    }
    report_losses(run);
    return succeeded;
}

static bool finish_stages(const RtRun *run, RtError *error) {
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        for (int copy = 0; copy < node->copy_count; copy++) {
            RtStage *stage = node->copies[copy].stage;
            if (stage && !rt_stage_finish(stage, error)) {
                return false;
            }
        }
    }
    return true;
}

RtEnding rt_dataflow_run(const RtStepPlan *step, const RtFlags *flags, RtRecovery *recovery,
                         RtMonitor *monitor, RtHost *host, RtError *error) {
    RtRun run = {.host = host,
                 .step = step,
                 .flags = flags,
                 .recovery = step->entries ? recovery : NULL,
                 .monitor = monitor};
    bool succeeded = (!run.recovery || rt_recovery_begin_step(recovery, step, error)) &&
                     rt_run_open(&run, error) && (!run.recovery || rt_run_restore(&run, error)) &&
                     run_to_end(&run, error) && finish_stages(&run, error);
    if (succeeded && flags->observer) {
        report_measures(&run, flags->observer);
    }
    rt_monitor_end_step(monitor, succeeded);
    rt_run_close(&run);
    return !succeeded ? RT_ENDING_FAILED : run.is_stopped ? RT_ENDING_STOPPED : RT_ENDING_FINISHED;
}
