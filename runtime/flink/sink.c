// Runs a sink inside its task. It writes at least once, as it is flushed before each barrier.
#include "runtime/flink/parts.h"

#include "runtime/stage/records.h"

bool rt_task_write(RtTask *task, const RtBatch *batch, RtError *error) {
    RtWriteCount count = {0};
    bool is_written =
        rt_records_write(task->plan->endpoint->sink, task->sink, batch, &count, error);
    task->status.row_count += count.rows;
    return is_written && (!task->plan->endpoint->sink->has_own_schedule ||
                          rt_task_flush_sink(task, false, error));
}

bool rt_task_flush_sink(RtTask *task, bool is_barrier, RtError *error) {
    const RtSinkType *type = task->plan->endpoint->sink;
    bool is_due =
        is_barrier || !type->has_own_schedule || task->now_ms >= type->flush_at_ms(task->sink);
    return !is_due || type->flush(task->sink, error);
}
