// A running copy of a stage: a passive object, which one thread uses at a time. It owns no thread
// and reads no clock, so any host can drive it.
//
// A call that fails leaves in the output what the rows before the failure gave. Only a source may
// be used again after that.
#pragma once
#include "runtime/stage/batch.h"
#include "runtime/stage/figures.h"
#include "runtime/state/snapshot.h"

// A table places keys by the low bits of their hash, so groups take the high ones.
static inline uint32_t rt_key_group(uint64_t hash, uint32_t group_count) {
    return (uint32_t)(((hash >> 32) * group_count) >> 32);
}

typedef struct RtStage RtStage;

typedef struct RtStageSetup {
    uint32_t first_key_group; // It takes the rows of these groups, and passes over the others.
    uint32_t owned_group_count;
    uint32_t key_group_count; // Of all copies together.
    int64_t start_ms;
    int64_t query_start_ms; // Where copies start at different times; otherwise 0.
    uint64_t seed;
    RtResultFormat result_format;
    RtAccount *account;     // For its state. May be NULL.
    RtLookup *lookup;       // The host's, if the stage is a lookup join.
    const RtStepPlan *step; // These two may be NULL, unless the stage uses a schema registry.
    RtHost *host;
} RtStageSetup;

// The caller owns the stage. Returns NULL on failure.
RtStage *rt_stage_open(const RtStagePlan *plan, const RtStageSetup *setup, RtError *error);
void rt_stage_close(RtStage *stage);

// Closes its user functions, as rt_stage_close would, but tells if one fails. Only that may follow.
bool rt_stage_finish(RtStage *stage, RtError *error);

// Runs a source's pipeline over a chunk.
bool rt_stage_decode(RtStage *stage, RtChunk *chunk, int64_t now_ms, RtOutput *output,
                     RtError *error);

// Has a source say that its input is over.
bool rt_stage_end(RtStage *stage, RtOutput *output, RtError *error);

// Has a source say, after the rows of its output, how far it has come and whether it is idle.
bool rt_stage_mark(RtStage *stage, int64_t watermark_ms, bool is_idle, RtOutput *output,
                   RtError *error);

// Has a source say that it is idle.
bool rt_stage_idle(RtStage *stage, RtOutput *output, RtError *error);

// Moves processing time to now_ms, then takes a batch, perhaps empty, from each input. Their slots
// are taken in the order of their origins, and of the inputs where those are equal.
bool rt_stage_push(RtStage *stage, const RtBatch *const *inputs, int64_t now_ms, RtOutput *output,
                   RtError *error);

// The processing time at which the stage wants a push even if no row comes, or RT_TIME_MAX.
int64_t rt_stage_next_tick_ms(const RtStage *stage);

// Of a stage that has inputs. The figures borrow from it.
RtFigures rt_stage_figures(const RtStage *stage);

int64_t rt_stage_late_count(const RtStage *stage);
int64_t rt_stage_state_bytes(const RtStage *stage);

// The rows that have come, whatever their key group; for a source, those of its last chunk.
int64_t rt_stage_row_count(const RtStage *stage);

// The rows that a blackhole in it took; for a source, those of its last chunk.
int64_t rt_stage_discarded_count(const RtStage *stage);

// ---- Checkpoints

// Its watermarks and counts, which all copies share. They are saved as one string of bytes.
void rt_stage_save_progress(const RtStage *stage, RtOutBuffer *out);
void rt_stage_restore_progress(RtStage *stage, RtCursor *progress);

// Of a keyed stage, for rt_state_save.
RtState *rt_stage_state(RtStage *stage);

// A keyed stage takes those keys of each block that are its own: about `key_count` in all.
bool rt_stage_begin_restore(RtStage *stage, int64_t key_count, RtError *error);
bool rt_stage_restore_keys(RtStage *stage, RtCursor *block, RtError *error);
bool rt_stage_end_restore(RtStage *stage, RtError *error);
