// A job as its generated code declares it: steps, their stages, and the exchanges between those.
// Each call adds to the newest step. Strings and layouts are constants of that code.
#pragma once
#include "runtime/connector.h"
#include "runtime/lookup/lookup.h"
#include "runtime/state/layout.h"

// What row and timer code return. Only a keyed stage has a key to drop.
typedef enum {
    RT_KEEP_KEY,
    RT_DROP_KEY,
    RT_LEAVE_KEY, // Keeps it, but the row changed nothing and so does not renew its time to live.
} RtKeyFate;

typedef void RtDecodeCode(RtContext *context, RtChunk *chunk);
typedef int32_t RtRowCode(RtContext *context, RtItem *key, const RtSlot *row);
typedef int32_t RtTimerCode(RtContext *context, RtItem *key, int64_t time_ms);

typedef enum { RT_CLOCK_EVENT, RT_CLOCK_PROCESSING } RtClock;

// What waits for a stage's timers.
typedef enum {
    RT_TIMERS_GIVE_RESULTS,
    RT_TIMERS_FREE_STATE, // No result waits, but the script counts on them to bound the state.
    RT_TIMERS_OPTIONAL,   // They free state that the script would let it keep.
} RtTimerPurpose;

// The stack of each thread that runs generated code, and the most that one function may take of it.
enum { RT_STACK_BYTES = 32 << 20, RT_LARGEST_FRAME_BYTES = 24 << 20 };

enum { RT_KEY_VARIES = -1, RT_USUAL_KEY_GROUP_COUNT = 128 };

typedef struct RtStagePlan RtStagePlan;

// Where a slot points to bytes outside itself. Each is an offset in the slot.
typedef struct RtSlotString {
    int32_t data;
    int32_t length;
    int32_t null_flag; // 0 for none. While that byte is set, the other two mean nothing.
} RtSlotString;

// When a cluster shuffles a sink's records by their hash. Otherwise all those of one subtask go to
// one of the sink's.
typedef enum {
    RT_SPREAD_NEVER,
    RT_SPREAD_IF_RESCALED, // If the sink has another parallelism than its input.
    RT_SPREAD_ALWAYS,
} RtSinkSpread;

typedef struct RtExchangePlan {
    RtStagePlan *from;
    int output; // Its position in from->outputs.
    int32_t slot_size;
    int32_t key_length; // Of the record after the RtSlot; if it varies, a StdBytes stands there.
    bool carries_watermarks; // The last one, RT_TIME_MAX, always passes.
    RtRowCode *row;
    const RtSlotString *strings; // Only a job for a cluster declares them.
    int32_t string_count;
} RtExchangePlan;
typedef LIST(RtExchangePlan *) RtExchangePlanList;

struct RtStagePlan {
    StdArena *arena;
    const char *name;
    const char *description; // Of its operator or table, as in a plan.
    uint64_t fingerprint;    // The same for as long as its saved state means the same.
    NameList operators;      // All that are fused in it, likewise.
    const char *time_column; // Of a source with a WATERMARK; otherwise NULL.
    bool is_time_instant;    // That column is a TIMESTAMP_LTZ.
    int index;
    RtOpenCode *open; // NULL in a sink, which has no code.
    int32_t scratch_size;
    bool is_sequential;    // One copy must take every row, once and in order.
    IntList carried_words; // Where in the context it keeps what a checkpoint must hold.
    RtExchangePlanList inputs;
    RtExchangePlanList outputs;
    RtEndpoint *endpoint; // Of a sink, or of a source that reads.
    RtSinkSpread spread;
    RtDecodeCode *decode; // Of a source. With no endpoint it runs once, on an empty chunk.
    bool has_letters[RT_LETTERS_LATE + 1]; // Of a source.
    const RtStagePlan *letters_of;         // The source whose dead letters a sink takes.
    RtLetterKind letter_kind;

    RtLookupPlan lookup; // Of a lookup join; otherwise zeroed.

    const RtLayout *layout; // Of a keyed stage.
    RtTimerCode *timer;
    RtClock clock;
    RtTimerPurpose timer_purpose;
    int64_t watermark_delay_ms; // How far the watermark that it passes on trails its own.
    int64_t time_to_live_ms;    // A key is dropped this long after its last row; 0 for never.
    bool has_initial_key;       // The empty key exists from the start, with a timer at the end.
    bool has_row_limit;         // It has no use for more rows than the next.
    int64_t row_limit;
};

// The table that it reads, writes or looks up, or NULL.
static inline RtEndpoint *rt_stage_table(const RtStagePlan *stage) {
    return stage->endpoint ? stage->endpoint : (RtEndpoint *)stage->lookup.table;
}

typedef struct RtCheckpointPolicy {
    int64_t interval_ms; // 0 if only the end of the step is stored, as in batch mode.
    int64_t pause_ms;    // From the end of one to the start of the next.
    int32_t retained_count;
    int32_t tolerable_failure_count; // In a row.
    bool is_incremental;
} RtCheckpointPolicy;

// Either stages, producers before consumers, or a text to print.
typedef struct RtStepPlan {
    LIST(RtStagePlan *) stages;
    const char *text;
    int threads; // What the script asks for, or 0.
    uint32_t key_group_count;
    int64_t idle_timeout_ms; // A source without data for this long is idle; 0 for never.
    RtCheckpointPolicy checkpoints;
    LIST(RtOption) settings; // All that the script has SET, in a job for a cluster.
    struct RtEntry *entries; // In the job's manifest, one for each stage. NULL if it has none.
} RtStepPlan;

struct RtJob {
    StdArena arena;
    StdFailure failure;
    const char *name; // What the script calls it, or NULL.
    RtResultFormat result_format;
    const char *checkpoint_folder; // What the script asks for, or NULL.
    bool tunes_checkpoints;
    LIST(RtStepPlan) steps;
    LIST(RtEndpoint *) endpoints;
};

HELPER void rt_job_set_name(RtJob *job, const char *name);
HELPER void rt_job_add_text(RtJob *job, const char *text);
// A number that the script leaves open is 0.
HELPER void rt_job_add_dataflow(RtJob *job, int32_t threads, int32_t key_group_count,
                                int64_t idle_timeout_ms);
HELPER void rt_job_add_setting(RtJob *job, const char *key, const char *value);
// `folder` may be NULL.
HELPER void rt_job_set_checkpoints(RtJob *job, const char *folder, int32_t is_tuned,
                                   int64_t interval_ms, int64_t pause_ms, int32_t retained_count,
                                   int32_t tolerable_failure_count, int32_t is_incremental);
HELPER RtStagePlan *rt_job_add_stage(RtJob *job, const char *name, RtOpenCode *open,
                                     int32_t scratch_size, int32_t is_sequential);

// Adds the stage that takes a source's dead letters. It comes after all others.
HELPER void rt_job_add_letters(RtJob *job, RtStagePlan *source, int32_t kind,
                               const RtSinkType *filesystem);

// Once the tables' options are bound, tells the stages of dead letters where to write.
void rt_job_address_letters(RtJob *job);

HELPER void rt_declare_identity(RtStagePlan *stage, int64_t fingerprint, const char *description);
// `texts` are `count` strings, one after the other.
HELPER void rt_declare_operators(RtStagePlan *stage, const char *texts, int32_t count);
HELPER void rt_declare_time_column(RtStagePlan *stage, const char *name, int32_t is_instant);
HELPER void rt_declare_carried_word(RtStagePlan *stage, int32_t offset);
HELPER void rt_declare_endpoint(RtStagePlan *stage, RtEndpoint *endpoint, RtDecodeCode *decode);
HELPER void rt_declare_spread(RtStagePlan *stage, int32_t spread);
HELPER void rt_declare_lookup(RtStagePlan *stage, const RtEndpoint *table, int64_t retry_count,
                              int64_t retry_delay_ms);
HELPER void rt_declare_input(RtStagePlan *stage, RtStagePlan *from, int32_t slot_size,
                             int32_t key_length, int32_t carries_watermarks, RtRowCode *row);
// Of its newest input.
HELPER void rt_declare_strings(RtStagePlan *stage, const RtSlotString *strings, int32_t count);
HELPER void rt_declare_state(RtStagePlan *stage, const RtLayout *layout, int64_t time_to_live_ms,
                             int32_t has_initial_key);
HELPER void rt_declare_row_limit(RtStagePlan *stage, int64_t row_limit);
HELPER void rt_declare_timers(RtStagePlan *stage, RtTimerCode *timer, int32_t clock,
                              int64_t watermark_delay_ms, int32_t purpose);
