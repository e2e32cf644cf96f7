#include "runtime/exec/report.h"

#include "runtime/io.h"
#include "runtime/monitor/posting.h"

#include <stdlib.h>

bool rt_report_plan(RtRun *run, RtError *error) {
    int *copy_counts = rt_allocate(((size_t)run->node_count + 1) * sizeof(int), error);
    if (!copy_counts) {
        return false;
    }
    for (int i = 0; i < run->node_count; i++) {
        copy_counts[i] = run->nodes[i].copy_count;
    }
    RtStepOutline outline = {run->step, copy_counts, run->worker_count,
                             (int64_t)run->budget.limit_bytes,
                             run->recovery && run->step->checkpoints.interval_ms > 0};
    bool is_begun = rt_monitor_begin_step(run->monitor, &outline, error);
    free(copy_counts);
    return is_begun;
}

static void survey(const RtRun *run, RtSource *source) {
    int stage = source->plan->index;
    RtSurvey survey =
        source->chunker ? rt_chunker_survey(source->chunker) : (RtSurvey){.is_bounded = true};
    while (source->named_partition_count < survey.partition_count) {
        int32_t number = 0;
        const char *topic =
            rt_chunker_name_partition(source->chunker, source->named_partition_count, &number);
        if (!rt_monitor_add_partition(run->monitor, stage, topic, number)) {
            break;
        }
        source->named_partition_count++;
    }
    rt_monitor_post_survey(run->monitor, stage, &survey);
}

static void post_source(const RtRun *run, const RtSource *source, int32_t partition,
                        RtSourceNews news) {
    news.watermark_ms = source->watermark_ms;
    news.partition = partition;
    if (partition != RT_WHOLE_SOURCE) {
        const RtPartitionTime *time = &source->partitions.items[partition];
        news.partition_watermark_ms = time->watermark_ms;
        news.is_idle = time->state == RT_PARTITION_IDLE;
        news.has_ended = time->state == RT_PARTITION_ENDED;
    }
    rt_monitor_post_source(run->monitor, source->plan->index, &news);
}

static void post_stage(const RtRun *run, const RtNode *node, int copy) {
    RtFigures figures = rt_stage_figures(node->copies[copy].stage);
    rt_monitor_post_stage(run->monitor, node->plan->index, copy, &figures);
}

void rt_report_start(RtRun *run) {
    for (RtSource *source = run->sources.items; source < run->sources.items + run->sources.count;
         source++) {
        source->jumps.highest_ms = source->watermark_ms;
        survey(run, source);
        for (int32_t partition = RT_WHOLE_SOURCE; partition < source->partitions.count;
             partition++) {
            post_source(run, source, partition, (RtSourceNews){0});
        }
    }
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        for (int copy = 0; copy < node->copy_count && !node->sink && !node->plan->decode; copy++) {
            post_stage(run, node, copy);
        }
    }
    rt_monitor_start_clock(run->monitor, run->now_ms);
}

void rt_report_read(RtRun *run, const RtEpoch *epoch) {
    if (epoch->status == RT_INPUT_FAILED) {
        return;
    }
    if (epoch->source) {
        survey(run, epoch->source);
    }
    for (int i = 0; epoch->status == RT_INPUT_QUIET && i < run->sources.count; i++) {
        survey(run, &run->sources.items[i]);
    }
    rt_monitor_review(run->monitor, run->now_ms, false);
}

void rt_report_chunk(const RtRun *run, RtEpoch *epoch, int64_t bytes) {
    RtSource *source = epoch->source;
    const RtChunk *chunk = &epoch->piece.chunk;
    const RtRise *first = &chunk->rises.first;
    RtSourceNews news = {.rows = epoch->decoded_rows,
                         .discarded_rows = epoch->discarded_rows,
                         .bytes = bytes,
                         .read_ns = epoch->read_ns};
    if (first->origin > 0 && __builtin_sub_overflow(first->time_ms, first->to_ms, &news.delay_ms)) {
        news.delay_ms = 0;
    }
    int32_t partition = chunk->messages ? chunk->messages->partition.index : RT_WHOLE_SOURCE;
    post_source(run, source, partition, news);
    RtJudgedChunk judged = {source->plan,
                            chunk,
                            epoch->place,
                            epoch->decoded_rows,
                            .watermark_ms = chunk->messages
                                                ? source->partitions.items[partition].watermark_ms
                                                : source->watermark_ms,
                            .has_begun = epoch->had_watermark};
    rt_jumps_judge(&source->jumps, &judged, run->host, &epoch->suspicion);
}

void rt_report_silence(const RtRun *run, const RtEpoch *epoch) {
    bool has_ended = epoch->status == RT_INPUT_LAST;
    post_source(run, epoch->source, RT_WHOLE_SOURCE,
                (RtSourceNews){.rows = epoch->decoded_rows,
                               .discarded_rows = epoch->discarded_rows,
                               .is_idle = !has_ended,
                               .has_ended = has_ended});
}

void rt_report_push(const RtRun *run, const RtEpoch *epoch, const RtNode *node, int copy) {
    if (node->sink) {
        rt_monitor_post_sink(run->monitor, node->plan->index, node->copies->measure.rows,
                             node->written_bytes);
        return;
    }
    post_stage(run, node, copy);
    if (epoch->suspicion.last_origin > 0) {
        const RtYield *yield = &epoch->yields[node->plan->index];
        const RtOutput *output = yield->shares ? &yield->shares[copy] : &yield->whole;
        rt_jumps_confirm(&epoch->source->jumps, &epoch->suspicion, &output->late_origins,
                         run->host);
    }
}
