// Drives the tasks of a job's first step as the Java host would, but on one thread and with no JVM.
// Its sources are datagen tables, on a virtual clock, and its sinks print.
#pragma once
#include "runtime/flink/task.h"

enum { TOY_MOST_SUBTASKS = 4, TOY_MOST_STAGES = 12, TOY_KEY_GROUP_COUNT = 11 };

typedef struct ToySubtask {
    RtTask *task;
    int64_t sent_ms; // Its last watermark.
} ToySubtask;

typedef struct ToyStage {
    const RtStagePlan *plan;
    int parallelism;
    ToySubtask subtasks[TOY_MOST_SUBTASKS];
    bool has_ended;

    // From the last savepoint. Each group's blocks are joined.
    RtOutBuffer progress;
    RtOutBuffer groups[TOY_KEY_GROUP_COUNT];
} ToyStage;

// The caller sets the first three, and then calls toy_start.
typedef struct ToyCluster {
    RtDeclareCode *declare;
    int output; // A descriptor.
    unsigned seed;

    RtJob job;
    int stage_count;
    ToyStage stages[TOY_MOST_STAGES];
    int64_t now_ms;
} ToyCluster;

void toy_start(ToyCluster *cluster, int parallelism);
void toy_destroy(ToyCluster *cluster);

// Reads a chunk of one source, and has some subtasks flush. Returns false when the job has ended.
bool toy_step(ToyCluster *cluster);

// Takes a savepoint, and goes on from it with new tasks.
void toy_rescale(ToyCluster *cluster, int parallelism);

// A further task of the stage, which the caller destroys.
RtTask *toy_create_task(ToyCluster *cluster, const ToyStage *stage, int subtask);
