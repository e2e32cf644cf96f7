// The effect of SET statements. A Settings is immutable, so that each step keeps its own.
#pragma once
#include "compiler/catalog/options.h"

typedef enum { LENGTHS_IGNORED, LENGTHS_FITTED, LENGTHS_CHECKED } LengthEnforcer;
typedef enum { MATERIALIZE_AUTO, MATERIALIZE_NONE, MATERIALIZE_FORCE } UpsertMaterialize;
typedef enum { KEYED_SHUFFLE_AUTO, KEYED_SHUFFLE_NONE, KEYED_SHUFFLE_FORCE } KeyedShuffle;

// table.exec.mini-batch.*
typedef struct MiniBatch {
    bool is_enabled;
    int64_t latency_ms;
    int64_t size;
} MiniBatch;

// table.column-expansion-strategy: which virtual metadata columns `*` leaves out.
typedef struct StarOmissions {
    bool without_key;
    bool with_key; // METADATA FROM 'key'
} StarOmissions;

// execution.checkpointing.*, with their defaults.
typedef struct Checkpointing {
    const char *folder; // May be NULL.
    bool is_tuned;      // Some such key is set.
    bool is_incremental;
    int64_t interval_ms;
    int64_t pause_ms;
    int64_t retained_count;
    int64_t tolerable_failure_count;
} Checkpointing;

// A number is 0 when its key is not set.
struct Settings {
    OptionList entries;    // All that was set, as written.
    bool is_batch;         // execution.runtime-mode
    bool is_automatic;     // compiler/binder/mode.h then sets `is_batch` for each step.
    bool is_ad_hoc;        // Set there too, for a step that reads a path in quotes.
    const char *time_zone; // table.local-time-zone; "" for that of the machine that runs the job.
    bool awaits_inserts;   // table.dml-sync
    bool forbids_options_hints; // table.dynamic-table-options.enabled is false.
    bool optimizes_all_code;    // stc.optimizer.all-code
    int64_t sample_bytes;       // stc.infer.sample-size, or its default.
    StarOmissions star_omissions;

    int32_t parallelism;     // parallelism.default
    int32_t max_parallelism; // pipeline.max-parallelism
    int64_t state_ttl_ms;    // table.exec.state.ttl
    MiniBatch mini_batch;
    Checkpointing checkpointing;

    int64_t idle_timeout_ms;       // table.exec.source.idle-timeout
    bool has_duplicate_cdc_events; // table.exec.source.cdc-events-duplicate

    bool drops_null_rows;           // table.exec.sink.not-null-enforcer is DROP rather than ERROR.
    LengthEnforcer length_enforcer; // table.exec.sink.type-length-enforcer
    UpsertMaterialize upsert_materialize; // table.exec.sink.upsert-materialize
    KeyedShuffle keyed_shuffle;           // table.exec.sink.keyed-shuffle, on a cluster
};

const Settings *settings_default(Compiler *c);

// Each returns a changed copy, or NULL after an error.
const Settings *settings_set(Compiler *c, const Settings *settings, Option option);
const Settings *settings_reset(Compiler *c, const Settings *settings, const char *key);
