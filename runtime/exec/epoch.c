#include "runtime/exec/epoch.h"

#include "runtime/exec/barrier.h"
#include "runtime/exec/letters.h"
#include "runtime/exec/merge.h"
#include "runtime/exec/report.h"
#include "runtime/stage/records.h"

#include <sys/param.h>

// A busy job still shows its results this often.
enum { FLUSH_INTERVAL_MS = 200 };

static void empty(const RtRun *run, RtEpoch *epoch) {
    epoch->nodes_left = 0;
    epoch->is_decoded = false;
    epoch->source = NULL;
    epoch->decoded_rows = epoch->discarded_rows = 0;
    epoch->suspicion.last_origin = 0;
    epoch->ledger = (RtLedger){0};
    rt_piece_release(&epoch->piece);
    for (int i = 0; i < run->node_count; i++) {
        const RtNode *node = &run->nodes[i];
        RtYield *yield = &epoch->yields[i];
        rt_output_reset(&yield->whole);
        for (int copy = 0; yield->shares && copy < node->copy_count; copy++) {
            rt_output_reset(&yield->shares[copy]);
        }
        yield->copies_left = node->copy_count;
        yield->is_done = node->plan->decode != NULL; // Nothing looks before the epoch has settled.
        epoch->nodes_left += !yield->is_done;
    }
}

static void read_clock(RtRun *run) {
    int64_t now_ms = run->host->now_ms(run->host);
    run->now_ms = MAX(now_ms, run->now_ms);
    if (run->now_ms >= run->tick_ms) {
        run->tick_ms = RT_TIME_MAX;
        run->barriers.has_news = true;
    }
}

void rt_epoch_read(RtRun *run, RtEpoch *epoch, RtError *error) {
    empty(run, epoch);
    int64_t start_ns = rt_monitor_begin_work(run->monitor, RT_READING);
    if (!rt_barrier_intervene(run, &epoch->status, error)) {
        epoch->status = rt_sources_next(&run->sources, &epoch->piece, &epoch->source, error);
        run->barriers.has_news |= epoch->status != RT_INPUT_QUIET;
    }
    epoch->read_ns = rt_monitor_end_work(run->monitor, RT_READING) - start_ns;
    if (!run->is_stopped) { // No timer may fire after the last checkpoint.
        read_clock(run);
    }
    epoch->now_ms = run->now_ms;
    epoch->flushes_sinks = epoch->status == RT_INPUT_QUIET || epoch->status == RT_INPUT_BARRIER ||
                           run->now_ms - run->flushed_ms >= FLUSH_INTERVAL_MS;
    if (epoch->flushes_sinks) {
        run->flushed_ms = run->now_ms;
    }
    rt_report_read(run, epoch);
}

static RtCopy *decoder(const RtRun *run, const RtEpoch *epoch, int worker) {
    const RtNode *node = &run->nodes[epoch->source->plan->index];
    return &node->copies[worker % node->copy_count];
}

static RtOutput *decoded(const RtEpoch *epoch) {
    return &epoch->yields[epoch->source->plan->index].whole;
}

static void count_decoded(RtEpoch *epoch, const RtStage *stage) {
    epoch->decoded_rows = rt_stage_row_count(stage);
    epoch->discarded_rows = rt_stage_discarded_count(stage);
}

static void decode(RtRun *run, RtEpoch *epoch, int worker) {
    RtCopy *copy = decoder(run, epoch, worker);
    int stage = epoch->source->plan->index;
    int64_t start_ns = rt_monitor_begin_work(run->monitor, stage);
    const bool *has_letters = epoch->source->plan->has_letters;
    if (has_letters[RT_LETTERS_BAD] || has_letters[RT_LETTERS_LATE]) {
        epoch->ledger = (RtLedger){&epoch->piece.chunk, has_letters[RT_LETTERS_BAD]};
        epoch->piece.chunk.ledger = &epoch->ledger;
    }
    epoch->is_decoded = true;
    epoch->decoded_well = rt_stage_decode(copy->stage, &epoch->piece.chunk, epoch->now_ms,
                                          decoded(epoch), &epoch->decoding_error);
    count_decoded(epoch, copy->stage);
    copy->measure.busy_ns += rt_monitor_end_work(run->monitor, stage) - start_ns;
}

void rt_epoch_decode_ahead(RtRun *run, RtEpoch *epoch, int worker) {
    if (epoch->status == RT_INPUT_CHUNK && !epoch->source->plan->is_sequential &&
        rt_piece_can_go_ahead(&epoch->piece)) {
        decode(run, epoch, worker);
    }
}

// Keys are decoded ahead of values, and both ahead of their rows. So that a failure loses no row
// before it, and is the first, the messages before it are decoded again.
static void locate_failure(RtRun *run, RtEpoch *epoch, int worker, RtError *error) {
    RtChunk *chunk = &epoch->piece.chunk;
    do {
        *error = epoch->decoding_error;
        rt_settler_locate(rt_chunker_settler(epoch->source->chunker), chunk, error);
        if (!chunk->messages || chunk->error_place == 0) {
            return;
        }
        epoch->piece.messages.count = chunk->error_place - 1;
        chunk->error_place = 0;
        rt_output_reset(decoded(epoch));
        decode(run, epoch, worker);
    } while (!epoch->decoded_well);
}

// Turns the watermarks of a chunk's partition into those of its source.
static bool settle_partition(RtRun *run, RtEpoch *epoch, int worker, RtError *error) {
    const RtPartitionNews *news = &epoch->piece.messages.partition;
    RtSourceTime after;
    if (!rt_partition_times_settle(&epoch->source->partitions, news, decoded(epoch), &after)) {
        rt_output_reset(decoded(epoch));
        return rt_out_of_memory(error);
    }
    return !epoch->decoded_well || news->state == RT_PARTITION_ACTIVE ||
           rt_stage_mark(decoder(run, epoch, worker)->stage, after.watermark_ms, after.is_idle,
                         decoded(epoch), error);
}

static bool settle_chunk(RtRun *run, RtEpoch *epoch, int worker, RtError *error) {
    if (epoch->source->is_needless) { // It may have been decoded ahead.
        rt_output_reset(decoded(epoch));
        epoch->ledger = (RtLedger){0};
        return true;
    }
    RtSettler *settler = rt_chunker_settler(epoch->source->chunker);
    epoch->place = rt_settler_place(settler);
    if (rt_settler_needs_mending(settler)) {
        rt_output_reset(decoded(epoch));
        epoch->is_decoded = false;
        if (!rt_settler_mend(settler, &epoch->piece, error)) {
            return false;
        }
    }
    if (!epoch->is_decoded) {
        decode(run, epoch, worker);
    }
    if (!epoch->decoded_well) {
        locate_failure(run, epoch, worker, error);
        epoch->decoded_well = false;
    }
    const RtMessages *messages = epoch->piece.chunk.messages;
    epoch->had_watermark = rt_source_has_watermark(epoch->source, &epoch->piece.chunk);
    if (messages && !settle_partition(run, epoch, worker, error)) {
        return false;
    }
    int64_t bytes = messages ? (int64_t)rt_messages_size(messages) : epoch->piece.chunk.consumed;
    rt_source_note_progress(epoch->source, decoded(epoch));
    rt_report_chunk(run, epoch, bytes);
    if (!epoch->decoded_well) {
        return false;
    }
    RtMeasure *measure = &decoder(run, epoch, worker)->measure;
    run->decoded_rows += epoch->decoded_rows;
    measure->rows += epoch->decoded_rows;
    measure->bytes += bytes;
    measure->busy_ns += epoch->read_ns;
    return rt_settler_take(settler, &epoch->piece.chunk, error);
}

static bool end_source(RtRun *run, RtEpoch *epoch, int worker, RtError *error) {
    RtStage *stage = decoder(run, epoch, worker)->stage;
    bool has_values = !epoch->source->chunker && !epoch->source->had_ended;
    if (has_values) {
        if (!rt_stage_decode(stage, &(RtChunk){0}, epoch->now_ms, decoded(epoch), error)) {
            return false;
        }
        count_decoded(epoch, stage);
    }
    rt_report_silence(run, epoch);
    return rt_stage_end(stage, decoded(epoch), error);
}

bool rt_epoch_settle(RtRun *run, RtEpoch *epoch, int worker, RtError *error) {
    switch (epoch->status) {
    case RT_INPUT_CHUNK: return settle_chunk(run, epoch, worker, error);
    case RT_INPUT_LAST: return end_source(run, epoch, worker, error);
    case RT_INPUT_IDLE:
        rt_report_silence(run, epoch);
        return rt_stage_idle(decoder(run, epoch, worker)->stage, decoded(epoch), error);
    case RT_INPUT_QUIET:
    case RT_INPUT_PAUSE:
    case RT_INPUT_BARRIER:
    case RT_INPUT_EXHAUSTED:
    case RT_INPUT_FAILED: return true;
    }
    UNREACHABLE();
}

static bool write_batch(RtNode *node, const RtBatch *batch, RtError *error) {
    RtWriteCount count = {0};
    bool is_written = rt_records_write(node->sink_type, node->sink, batch, &count, error);
    node->written_bytes += count.bytes;
    node->copies->measure.rows += count.rows;
    return is_written;
}

static bool is_flush_due(const RtEpoch *epoch, const RtNode *node) {
    const RtSinkType *type = node->sink_type;
    return type->has_own_schedule
               ? epoch->status == RT_INPUT_BARRIER || epoch->now_ms >= type->flush_at_ms(node->sink)
               : epoch->flushes_sinks;
}

static bool push_to_sink(const RtRun *run, const RtEpoch *epoch, RtNode *node, RtError *error) {
    RtOutput *own = &epoch->yields[node->plan->index].whole;
    bool is_written = node->plan->letters_of
                          ? rt_letters_write(run, epoch, node->plan, own, error) &&
                                write_batch(node, &own->letters, error)
                          : write_batch(node, node->copies->inputs[0], error);
    return is_written && (!is_flush_due(epoch, node) || node->sink_type->flush(node->sink, error));
}

static bool push(const RtRun *run, RtEpoch *epoch, RtNode *node, int copy, RtError *error) {
    const RtBatch **inputs = node->copies[copy].inputs;
    for (int port = 0; port < node->plan->inputs.count; port++) {
        const RtExchangePlan *input = node->plan->inputs.items[port];
        inputs[port] = &epoch->yields[input->from->index].whole.batches[input->output];
    }
    if (node->sink) {
        return push_to_sink(run, epoch, node, error);
    }
    RtYield *yield = &epoch->yields[node->plan->index];
    RtOutput *output = yield->shares ? &yield->shares[copy] : &yield->whole;
    return rt_stage_push(node->copies[copy].stage, inputs, epoch->now_ms, output, error);
}

bool rt_epoch_push(const RtRun *run, RtEpoch *epoch, RtNode *node, int copy, RtError *error) {
    RtMeasure *measure = &node->copies[copy].measure;
    const RtStage *stage = node->copies[copy].stage;
    int64_t start_ns = rt_monitor_begin_work(run->monitor, node->plan->index);
    bool succeeded = push(run, epoch, node, copy, error) &&
                     (epoch->status != RT_INPUT_BARRIER || rt_barrier_pass(run, node, copy, error));
    measure->busy_ns += rt_monitor_end_work(run->monitor, node->plan->index) - start_ns;
    rt_report_push(run, epoch, node, copy);
    if (!stage) {
        node->has_failed = !succeeded;
    } else {
        int64_t state_bytes = rt_stage_state_bytes(stage);
        measure->rows = copy == 0 ? rt_stage_row_count(stage) : 0;
        measure->peak_state_bytes = MAX(state_bytes, measure->peak_state_bytes);
    }
    return succeeded;
}

bool rt_epoch_merge(RtEpoch *epoch, const RtNode *node, RtError *error) {
    RtYield *yield = &epoch->yields[node->plan->index];
    return rt_outputs_merge(&yield->whole, yield->shares, node->copy_count, error);
}

static int64_t wanted_tick_ms(const RtNode *node, int copy) {
    if (!node->sink) {
        return rt_stage_next_tick_ms(node->copies[copy].stage);
    }
    const RtSinkType *type = node->sink_type;
    return type->flush_at_ms ? type->flush_at_ms(node->sink) : RT_TIME_MAX;
}

void rt_epoch_await(RtRun *run) {
    int64_t until_ms = RT_TIME_MAX;
    for (const RtNode *node = run->nodes; node < run->nodes + run->node_count; node++) {
        for (int copy = 0; copy < node->copy_count; copy++) {
            int64_t wanted_ms = wanted_tick_ms(node, copy);
            until_ms = MIN(wanted_ms, until_ms);
        }
    }
    run->tick_ms = until_ms;
    int64_t review_ms = rt_monitor_review(run->monitor, run->now_ms, true);
    int64_t due_ms = MIN(rt_barrier_due_ms(run), review_ms);
    int wakers[] = {run->flags->stop ? run->flags->stop->descriptor : -1,
                    run->barriers.is_writing ? rt_writer_descriptor(run->recovery->writer) : -1};
    rt_sources_wait(&run->sources, MIN(due_ms, until_ms), wakers);
}
