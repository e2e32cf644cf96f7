// Gives a stage with inputs its parcels, Flink's watermarks, and the time.
#include "runtime/flink/parts.h"

#include <sys/param.h>

// Takes the batches that have been set, and leaves them empty.
static bool take_batches(RtTask *task, void *argument, RtError *error) {
    (void)argument;
    bool is_taken = false;
    if (task->sink) {
        is_taken = rt_task_write(task, task->batches, error);
    } else {
        rt_output_reset(&task->output);
        is_taken = rt_stage_push(task->stage, task->inputs, task->now_ms, &task->output, error);
        rt_outbox_put(task->outbox, &task->output);
    }
    memset(task->batches, 0, (size_t)task->plan->inputs.count * sizeof(RtBatch));
    return is_taken;
}

bool rt_task_tick(RtTask *task, int64_t now_ms, RtError *error) {
    rt_task_set_time(task, now_ms);
    return rt_task_enter(task, take_batches, NULL, error);
}

bool rt_task_push(RtTask *task, char *parcel, int64_t now_ms, RtError *error) {
    int port = 0;
    RtBatch batch = rt_parcel_open(parcel, task->plan, &port);
    task->batches[port] = batch;
    return rt_task_tick(task, now_ms, error);
}

bool rt_task_mark(RtTask *task, RtTaskMark mark, int64_t now_ms, RtError *error) {
    if (task->sink) { // What commits its output may follow them.
        task->status.watermark_ms = MAX(task->status.watermark_ms, mark.watermark_ms);
        task->status.is_idle = mark.is_idle;
    }
    *(RtSlot *)task->mark =
        (RtSlot){.watermark_ms = mark.watermark_ms, .kind = mark.is_idle ? RT_IDLE : RT_WATERMARK};
    for (int port = 0; port < task->plan->inputs.count; port++) {
        const RtExchangePlan *input = task->plan->inputs.items[port];
        bool is_wanted = input->carries_watermarks || mark.watermark_ms == RT_TIME_MAX;
        if (is_wanted && (mark.port == port || mark.port == RT_ALL_PORTS)) {
            char *end = task->mark + input->slot_size;
            task->batches[port] = (RtBatch){end, end, task->mark, input->slot_size};
        }
    }
    return rt_task_tick(task, now_ms, error);
}
