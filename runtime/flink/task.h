// One subtask of a stage, as a Flink operator or source reader drives it. One thread uses it at a
// time, and after a failure only destroys it. java/Task.java is its other half.
//
// A call that may run generated code moves to a stack of the task's own, where the JVM cannot be
// called. So nothing here calls back: whatever a call gives is taken with rt_task_next, until that
// has no more, before the next call.
#pragma once
#include "runtime/job/job.h"
#include "runtime/state/budget.h"

typedef struct RtTask RtTask;

// Java reads this in place, after each call.
typedef struct RtTaskStatus {
    int64_t watermark_ms; // Of its output; in a source, of the last chunk.
    int64_t is_idle;
    int64_t wake_at_ms; // The processing time at which it wants a tick or a read, or RT_TIME_MAX.
    int64_t row_count;
    int64_t late_count;
    int64_t state_bytes;
    int64_t defers_checkpoint; // As in RtSourceType.
} RtTaskStatus;

// `setup` is the JSON of java/Setup.java. The budget may be NULL, and outlives the task.
RtTask *rt_task_create(RtDeclareCode *declare, StdBytes setup, RtBudget *budget, RtError *error);
void rt_task_destroy(RtTask *task); // Takes NULL too.

const RtTaskStatus *rt_task_status(const RtTask *task);

// Room for `size` bytes or more, and STD_PADDING after them, in place of the last that it gave.
bool rt_task_room(RtTask *task, int32_t size, StdBytes *room, RtError *error);

// A parcel, or a block for one of Flink's sinks. It is borrowed, and empty if there is no more.
bool rt_task_next(RtTask *task, StdBytes *parcel, RtError *error);

// Gives all that it holds back, and has a sink write it if that is due or `is_barrier`.
bool rt_task_flush(RtTask *task, bool is_barrier, RtError *error);

// The input is over: flushes, finishes a sink, and closes user functions.
bool rt_task_finish(RtTask *task, RtError *error);

// ---- A stage with inputs (operator.c)

// The parcel is changed, needs STD_PADDING bytes after it, and is borrowed as long as the output.
bool rt_task_push(RtTask *task, char *parcel, int64_t now_ms, RtError *error);

enum { RT_ALL_PORTS = -1 };

typedef struct RtTaskMark {
    int port;
    int64_t watermark_ms; // It may be lower than the last.
    bool is_idle;
} RtTaskMark;

bool rt_task_mark(RtTask *task, RtTaskMark mark, int64_t now_ms, RtError *error);
bool rt_task_tick(RtTask *task, int64_t now_ms, RtError *error);

// ---- A source (reader.c)

// Lends bytes to a stand-in source, until the parcels of the read that takes them are taken.
void rt_task_feed(RtTask *task, StdBytes bytes);

// Decodes the next chunk, if there is one, and holds nothing back. Gives RT_READ_DATA,
// RT_READ_WAIT, RT_READ_END or RT_READ_FAILED.
RtReadStatus rt_task_read(RtTask *task, int64_t now_ms, RtError *error);

// ---- Checkpoints (saving.c). What is saved is borrowed until the next call.

// All but its keys: watermarks, counts, and a source's position.
bool rt_task_save_progress(RtTask *task, StdBytes *saved, RtError *error);
bool rt_task_restore_progress(RtTask *task, StdBytes saved, RtError *error);

// Lists the keys by group. Each group is then taken in blocks, in order, until a block is empty.
bool rt_task_begin_save(RtTask *task, RtError *error);
bool rt_task_save_keys(RtTask *task, uint32_t key_group, StdBytes *block, RtError *error);

void rt_task_begin_restore(RtTask *task);
bool rt_task_restore_keys(RtTask *task, StdBytes block, RtError *error);
bool rt_task_end_restore(RtTask *task, RtError *error);

// ---- The memory that the stages in one of Flink's slots share (memory.c)

RtBudget *rt_slot_budget_create(size_t limit_bytes, int stage_count); // NULL when out of memory.
void rt_slot_budget_destroy(RtBudget *budget);
RtAccount *rt_slot_budget_account(RtBudget *budget, const RtStagePlan *stage);
