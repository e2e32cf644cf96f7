// A running dataflow: its stages and sinks, and the epochs that are passing through them.
//
// An epoch is one chunk, or the end of a source, or a moment without input, together with all that
// it causes. Every stage takes every epoch, in order, and different stages work on different epochs
// at once. The ring of epochs bounds what is in flight, so a slow sink slows the sources.
#pragma once
#include "runtime/exec/recovery.h"
#include "runtime/exec/sources.h"
#include "runtime/formats/ledger.h"
#include "runtime/monitor/monitor.h"
#include "runtime/stage/stage.h"

// A source has a copy for each worker, and a keyed stage one for each share of the key groups.
typedef struct RtCopy {
    RtStage *stage; // NULL in a sink.
    const RtBatch **inputs;
    RtMeasure measure;
    int64_t next_epoch;
    bool is_busy;
    RtOutBuffer block;          // For its snapshots.
    int64_t saved_record_count; // Of the last one.
} RtCopy;

typedef struct RtNode {
    const RtStagePlan *plan;
    const RtSinkType *sink_type;
    void *sink;
    bool has_failed;       // Its sink has, and may only be closed.
    int64_t written_bytes; // By its sink.
    RtLookup *lookup;
    RtCopy *copies;
    int copy_count;
    bool is_sated; // These two are of runtime/exec/demand.h.
    int sated_output_count;
    RtAccount *account; // NULL without a memory limit.
} RtNode;

// What one node gave in one epoch.
typedef struct RtYield {
    RtOutput whole;
    RtOutput *shares; // Of a keyed stage with several copies, which are merged into `whole`.
    int copies_left;
    bool is_done;
} RtYield;

typedef struct RtEpoch {
    int64_t number;
    int64_t now_ms;
    RtInputStatus status;
    RtSource *source;
    RtPiece piece;
    RtChunkPlace place;
    RtLedger ledger;
    int64_t read_ns;
    int64_t decoded_rows;
    int64_t discarded_rows; // By a blackhole in the source's own stage.
    bool had_watermark;     // Its source or partition, before the chunk.
    RtSuspicion suspicion;
    bool flushes_sinks;
    bool is_ready_to_settle;
    bool is_decoded; // Ahead of its turn, and then with this outcome:
    bool decoded_well;
    RtError decoding_error;
    int nodes_left;
    RtYield *yields;
} RtEpoch;

typedef enum { RT_PHASE_RUNNING, RT_PHASE_PAUSED, RT_PHASE_SAVING } RtPhase;

typedef struct RtBarriers {
    RtPhase phase;
    int64_t due_ms;
    bool has_news;   // Something has happened since the last checkpoint began.
    bool has_output; // Going back past the next one would repeat or lose rows.
    bool is_writing;
    int failure_count;  // In a row.
    int64_t begun_ns;   // Of the checkpoint under way,
    int64_t kept_bytes; // and how much of its logs earlier ones had written.
} RtBarriers;

typedef struct RtRun {
    StdArena arena;
    StdFailure failure;
    RtHost *host;
    const RtStepPlan *step;
    const RtFlags *flags;
    RtRecovery *recovery; // NULL if nothing of this step is stored.
    RtMonitor *monitor;
    RtBudget budget;
    RtSources sources;
    RtNode *nodes;
    int node_count;
    int worker_count;
    uint32_t key_group_count;
    RtEpoch *epochs;
    int epoch_count;
    _Atomic int64_t decoded_rows;

    // These belong to whoever reads.
    int64_t now_ms;
    int64_t flushed_ms;
    int64_t tick_ms; // When a stage or a sink wanted to be woken, as of the last wait.
    RtBarriers barriers;
    bool is_stopped;
} RtRun;

// Takes a run that is zeroed but for its host, step, flags, recovery and monitor. Close it even if
// opening fails. It must not move.
bool rt_run_open(RtRun *run, RtError *error);
void rt_run_close(RtRun *run);

static inline RtEpoch *rt_run_epoch(const RtRun *run, int64_t number) {
    return &run->epochs[number % run->epoch_count];
}
