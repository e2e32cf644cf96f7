// Reads and decodes a source's chunks, one at a time.
#include "runtime/flink/parts.h"

#include "runtime/exec/flags.h"

bool rt_task_open_source(RtTask *task, RtError *error) {
    const RtEndpoint *table = task->plan->endpoint;
    size_t chunk_bytes = (size_t)rt_flags_default().chunk_bytes;
    return !table || (task->chunker = rt_chunker_open(table, &task->host, chunk_bytes, error));
}

static bool decode(RtTask *task, RtChunk *chunk, RtError *error) {
    rt_output_reset(&task->output);
    if (!rt_stage_decode(task->stage, chunk, task->now_ms, &task->output, error)) {
        return false;
    }
    task->status.row_count += rt_stage_row_count(task->stage);
    rt_outbox_put(task->outbox, &task->output);
    rt_outbox_flush(task->outbox);
    return true;
}

static bool settle(RtTask *task, RtError *error) {
    RtSettler *settler = rt_chunker_settler(task->chunker);
    RtChunk *chunk = &task->piece.chunk;
    if (rt_settler_needs_mending(settler) && !rt_settler_mend(settler, &task->piece, error)) {
        return false;
    }
    if (!decode(task, chunk, error)) {
        rt_settler_locate(settler, chunk, error);
        return false;
    }
    return rt_settler_take(settler, chunk, error);
}

// The format learns from the head of the split again. Its rows were sent before the checkpoint.
static RtReadStatus catch_up(RtTask *task, RtError *error) {
    RtReadStatus status = rt_chunker_catch_up(task->chunker, &task->piece, error);
    if (status == RT_READ_DATA) {
        rt_output_reset(&task->output);
        rt_stage_decode(task->stage, &task->piece.chunk, task->now_ms, &task->output,
                        &(RtError){0});
    }
    return status;
}

static bool read_chunk(RtTask *task, void *argument, RtError *error) {
    RtReadStatus *status = argument;
    *status = rt_chunker_is_behind(task->chunker) ? catch_up(task, error) : RT_READ_DATA;
    if (*status == RT_READ_DATA) {
        rt_piece_release(&task->piece);
        *status = rt_chunker_next(task->chunker, &task->piece, error);
    }
    if (*status == RT_READ_WAIT) {
        task->status.wake_at_ms = rt_chunker_wait(task->chunker)->retry_at_ms;
    }
    return *status == RT_READ_DATA ? settle(task, error) : *status != RT_READ_FAILED;
}

static bool read_values(RtTask *task, void *argument, RtError *error) {
    RtReadStatus *status = argument;
    *status = task->has_given_values ? RT_READ_END : RT_READ_DATA;
    task->has_given_values = true;
    return *status == RT_READ_END || decode(task, &(RtChunk){0}, error);
}

void rt_task_feed(RtTask *task, StdBytes bytes) {
    task->fed = bytes;
}

RtReadStatus rt_task_read(RtTask *task, int64_t now_ms, RtError *error) {
    rt_task_set_time(task, now_ms);
    RtReadStatus status = RT_READ_FAILED;
    return rt_task_enter(task, task->chunker ? read_chunk : read_values, &status, error)
               ? status
               : RT_READ_FAILED;
}

bool rt_task_restore_source(RtTask *task, RtCursor *saved, RtError *error) {
    rt_piece_release(&task->piece);
    return rt_chunker_begin_restore(task->chunker, saved, &task->piece, error);
}
