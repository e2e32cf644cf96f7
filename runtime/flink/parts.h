// What the files of a task share.
#pragma once
#include "runtime/exec/chunker.h"
#include "runtime/flink/outbox.h"
#include "runtime/flink/task.h"
#include "runtime/stage/stage.h"
#include "stdlib/stack.h"

// The keys of a snapshot under way.
typedef struct RtKeyList {
    RtItem **keys;  // By group.
    size_t *starts; // Of each group among them; advanced as they are saved.
    size_t *ends;
} RtKeyList;

struct RtTask {
    RtHost host; // First, so that a connector can find its task.
    RtJob job;
    const RtStepPlan *step;
    const RtStagePlan *plan;
    int subtask;
    uint32_t key_group_count;
    StdStack *stack;
    int64_t query_start_ms;
    int64_t now_ms;
    RtTaskStatus status;
    char *room;

    // Of all but a sink.
    RtStage *stage;
    RtOutput output;
    RtOutbox *outbox;
    RtLookup *lookup;
    const RtBatch **inputs;
    RtBatch *batches; // Those that `inputs` point to.
    char *mark;       // Room for a slot of any input.

    // Of a source that reads.
    RtChunker *chunker;
    RtPiece piece;
    StdBytes fed; // What a stand-in has yet to read.
    bool has_given_values;
    struct RtFedFiles *files; // Of file_source.c, if that is the source.

    // Of a sink.
    void *sink;
    RtOutBuffer posted; // Blocks for one of Flink's sinks, each as rt_put_bytes writes it.
    size_t taken_size;  // Of those.

    RtKeyList list;
    RtOutBuffer saved;
};

static inline RtTask *rt_task_of(RtHost *host) {
    return (RtTask *)host;
}

// Runs the work on the task's stack, and then brings its status up to date.
typedef bool RtTaskWork(RtTask *task, void *argument, RtError *error);
bool rt_task_enter(RtTask *task, RtTaskWork *work, void *argument, RtError *error);

// Processing time never goes back.
static inline void rt_task_set_time(RtTask *task, int64_t now_ms) {
    task->now_ms = now_ms > task->now_ms ? now_ms : task->now_ms;
}

// ---- setup.c

// Declares the job, and fills in the task's plan, its place and its outbox.
bool rt_task_set_up(RtTask *task, RtDeclareCode *declare, StdBytes setup, RtError *error);

// ---- sink.c

bool rt_task_write(RtTask *task, const RtBatch *batch, RtError *error);
bool rt_task_flush_sink(RtTask *task, bool is_barrier, RtError *error);

// ---- reader.c

bool rt_task_open_source(RtTask *task, RtError *error);
bool rt_task_restore_source(RtTask *task, RtCursor *saved, RtError *error);

// ---- saving.c

void rt_key_list_destroy(RtKeyList *list);
