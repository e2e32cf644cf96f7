#include "runtime/exec/sources.h"

#include "runtime/options.h"

#include <stdlib.h>
#include <sys/param.h>

static int64_t idle_deadline_ms(const RtSources *sources, const RtSource *source) {
    int64_t timeout_ms = source->plan->endpoint->idle_timeout_ms;
    return timeout_ms > 0 ? rt_time_after(sources->host->now_ms(sources->host), timeout_ms)
                          : RT_TIME_MAX;
}

static bool has_messages(const RtSource *source) {
    return source->chunker && source->plan->endpoint->source->has_messages;
}

// As in Flink, the table's own timeout counts only where each partition has a watermark.
static bool open_source(RtSources *sources, RtSource *source, const RtStepPlan *step,
                        size_t chunk_bytes, RtError *error) {
    RtEndpoint *endpoint = source->plan->endpoint;
    endpoint->idle_timeout_ms = step->idle_timeout_ms;
    if (endpoint->source->has_messages &&
        !rt_option_duration_ms(endpoint, RT_OPTION_IDLE_TIMEOUT, &endpoint->idle_timeout_ms,
                               error)) {
        return false;
    }
    source->chunker = rt_chunker_open(endpoint, sources->host, chunk_bytes, error);
    source->idle_at_ms = idle_deadline_ms(sources, source);
    return source->chunker != NULL;
}

bool rt_sources_open(RtSources *sources, const RtStepPlan *step, RtHost *host, size_t chunk_bytes,
                     RtError *error) {
    size_t most = (size_t)step->stages.count;
    *sources = (RtSources){.host = host,
                           .items = calloc(most, sizeof(RtSource)),
                           .descriptors = calloc(most + RT_WAKER_COUNT, sizeof(struct pollfd))};
    if (!sources->items || !sources->descriptors) {
        return rt_out_of_memory(error);
    }
    LIST_EACH (stage, step->stages) {
        if (!(*stage)->decode) {
            continue;
        }
        RtSource *source = &sources->items[sources->count++];
        *source = (RtSource){
            .plan = *stage, .watermark_ms = RT_TIME_MIN, .jumps.highest_ms = RT_TIME_MIN};
        if ((*stage)->endpoint && !open_source(sources, source, step, chunk_bytes, error)) {
            return false;
        }
    }
    return true;
}

void rt_sources_close(RtSources *sources) {
    for (int i = 0; i < sources->count; i++) {
        rt_chunker_close(sources->items[i].chunker);
        rt_partition_times_destroy(&sources->items[i].partitions);
    }
    free(sources->items);
    free(sources->descriptors);
    *sources = (RtSources){0};
}

static bool may_be_ready(const RtSource *source) {
    return !source->has_ended && !source->is_waiting;
}

// Sources take turns, but one whose watermark is ahead of another's gives up its turn, so that
// operators do not pile up its rows while they wait for the other.
static RtSource *choose(RtSources *sources) {
    RtSource *end = sources->items + sources->count;
    int64_t least_ms = RT_TIME_MAX;
    for (RtSource *source = sources->items; source < end; source++) {
        source->seen_ms = source->watermark_ms;
        if (may_be_ready(source) && source->seen_ms > RT_TIME_MIN && source->seen_ms < least_ms) {
            least_ms = source->seen_ms;
        }
    }
    RtSource *chosen = NULL;
    for (RtSource *source = sources->items; source < end; source++) {
        if (may_be_ready(source) && source->seen_ms <= least_ms &&
            (!chosen || source->last_turn < chosen->last_turn)) {
            chosen = source;
        }
    }
    return chosen;
}

RtInputStatus rt_sources_next(RtSources *sources, RtPiece *piece, RtSource **source,
                              RtError *error) {
    bool is_any_open = false;
    for (int i = 0; i < sources->count; i++) {
        sources->items[i].is_waiting = false;
        is_any_open |= !sources->items[i].has_ended;
    }
    while ((*source = choose(sources))) {
        RtChunker *chunker = (*source)->chunker;
        (*source)->last_turn = ++sources->turn;
        bool reads_on = chunker && !(*source)->had_ended && !(*source)->is_needless;
        switch (reads_on ? rt_chunker_next(chunker, piece, error) : RT_READ_END) {
        case RT_READ_DATA:
        case RT_READ_SPLIT_END:
            (*source)->idle_at_ms =
                has_messages(*source) ? RT_TIME_MAX : idle_deadline_ms(sources, *source);
            return RT_INPUT_CHUNK;
        case RT_READ_END: (*source)->has_ended = true; return RT_INPUT_LAST;
        case RT_READ_FAILED: return RT_INPUT_FAILED;
        case RT_READ_WAIT: (*source)->is_waiting = true; break;
        }
        if ((*source)->idle_at_ms <= sources->host->now_ms(sources->host)) {
            (*source)->idle_at_ms = RT_TIME_MAX;
            return RT_INPUT_IDLE;
        }
    }
    return is_any_open ? RT_INPUT_QUIET : RT_INPUT_EXHAUSTED;
}

bool rt_source_has_watermark(const RtSource *source, const RtChunk *chunk) {
    if (!chunk->messages) {
        return source->watermark_ms > RT_TIME_MIN;
    }
    int32_t index = chunk->messages->partition.index;
    return index < source->partitions.count &&
           source->partitions.items[index].watermark_ms > RT_TIME_MIN;
}

void rt_source_note_progress(RtSource *source, const RtOutput *output) {
    for (int i = 0; i < output->count; i++) {
        const RtBatch *batch = &output->batches[i];
        if (!source->plan->outputs.items[i]->carries_watermarks) {
            continue;
        }
        for (const char *end = batch->next; end != batch->slots; end -= batch->slot_size) {
            const RtSlot *slot = (const RtSlot *)(end - batch->slot_size);
            if (slot->kind == RT_WATERMARK) {
                if (slot->watermark_ms > source->watermark_ms) {
                    source->watermark_ms = slot->watermark_ms;
                }
                return;
            }
        }
    }
}

void rt_sources_wait(RtSources *sources, int64_t until_ms, const int wakers[RT_WAKER_COUNT]) {
    nfds_t count = 0;
    for (int i = 0; i < RT_WAKER_COUNT; i++) {
        if (wakers[i] >= 0) {
            sources->descriptors[count++] = (struct pollfd){wakers[i], POLLIN, 0};
        }
    }
    for (RtSource *source = sources->items; source < sources->items + sources->count; source++) {
        if (source->is_waiting && source->is_needless) {
            return;
        }
        if (source->is_waiting) {
            const RtRead *wait = rt_chunker_wait(source->chunker);
            sources->descriptors[count++] = (struct pollfd){wait->descriptor, POLLIN, 0};
            until_ms = MIN(wait->retry_at_ms, until_ms);
            until_ms = MIN(source->idle_at_ms, until_ms);
        }
    }
    int timeout_ms = -1;
    if (until_ms != RT_TIME_MAX) {
        int64_t left_ms = until_ms - sources->host->now_ms(sources->host);
        timeout_ms = left_ms < 0 ? 0 : left_ms > INT32_MAX ? INT32_MAX : (int)left_ms;
    }
    sources->host->poll(sources->host, sources->descriptors, count, timeout_ms);
}

bool rt_source_save(RtSource *source, RtOutBuffer *saved, RtOutBuffer *summary, RtError *error) {
    bool is_over = source->has_ended || source->had_ended || source->is_needless;
    rt_put_number(saved, is_over);
    rt_put_number(saved, source->watermark_ms);
    rt_put_number(saved, source->last_turn);
    rt_out_append_string(summary, is_over ? "read to its end" : "");
    source->is_saved_as_over = is_over;
    if (!is_over && has_messages(source)) {
        rt_partition_times_save(&source->partitions, saved);
    }
    return is_over || !source->chunker || rt_chunker_save(source->chunker, saved, summary, error);
}

// One that had ended goes first.
bool rt_source_restore(RtSource *source, RtCursor *saved, RtPiece *head, RtError *error) {
    source->had_ended = rt_take_count(saved, 1);
    if (source->had_ended) {
        source->last_turn = -1;
        return true;
    }
    source->watermark_ms = rt_take_number(saved);
    source->last_turn = rt_take_count(saved, INT64_MAX / 2);
    if (has_messages(source) && !rt_partition_times_restore(&source->partitions, saved)) {
        return rt_out_of_memory(error);
    }
    return !source->chunker || rt_chunker_restore(source->chunker, saved, head, error);
}

void rt_sources_confirm(const RtSources *sources, bool is_end) {
    for (RtSource *source = sources->items; source < sources->items + sources->count; source++) {
        if (source->chunker) {
            rt_chunker_confirm(source->chunker, is_end || source->is_saved_as_over);
        }
    }
}
