// What the files of a stage share.
#pragma once
#include "runtime/stage/stage.h"
#include "runtime/state/state.h"

typedef struct RtInput {
    const RtExchangePlan *plan;
    const char *next; // What is left of the batch at hand.
    const char *end;
    int64_t watermark_ms;
    bool is_idle;
    bool will_be_idle; // Once the slots that have been picked are taken.
} RtInput;

struct RtStage {
    const RtStagePlan *plan;
    RtStageSetup setup;
    RtContext *context;
    StdArena lasting;
    RtState state;
    int64_t row_count;
    int64_t *input_rows; // Of this run, from each input.
    bool is_shared;      // Other copies hold the other key groups.

    // The call at hand.
    RtOutput *output;
    int64_t slot_number; // Of the slot being taken, as in RtCause.
    RtInput inputs[];
};

static inline bool rt_stage_owns(const RtStage *stage, uint64_t hash) {
    const RtStageSetup *setup = &stage->setup;
    return rt_key_group(hash, setup->key_group_count) - setup->first_key_group <
           setup->owned_group_count;
}

// ---- rows.c

void rt_stage_take_batches(RtStage *stage);

// ---- time.c

void rt_stage_take_tick(RtStage *stage);
void rt_stage_take_mark(RtStage *stage, RtInput *input, const RtSlot *slot);
void rt_stage_forward_watermark(RtStage *stage, int64_t watermark_ms);
void rt_stage_forward_idleness(RtStage *stage);
void rt_stage_refresh_key(RtStage *stage, RtItem *key);

// In a shared stage, notes what caused the slots written since the last note.
void rt_stage_note_cause(RtStage *stage, int64_t time_ms, int64_t birth);
