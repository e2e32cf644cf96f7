// Takes a stage's input, some hundred slots at a time. A first pass puts the inputs in order and
// picks this copy's slots, without a branch on whose they are. The second then knows which keys are
// coming, and prefetches them.
#include "runtime/stage/parts.h"

enum {
    PICK_LIMIT = 512,
    BUCKET_PREFETCH_DISTANCE = 16,
    ITEM_PREFETCH_DISTANCE = 8,
    CACHED_STATE_BYTES = 512 << 10, // Less than this stays in a core's cache by itself.
};

typedef struct Pick {
    const RtSlot *slot;
    RtInput *input;
    int64_t slot_number;
    int64_t row_number;
} Pick;

typedef struct Picks {
    Pick items[PICK_LIMIT];
    int count;
    int64_t slot_count; // Passed so far, whether picked or not.
} Picks;

static uint32_t next_origin(const RtInput *input) {
    return ((const RtSlot *)input->next)->origin;
}

// Finds the input whose slot comes next, and the last origin it may take before another's turn.
static RtInput *choose_input(RtStage *stage, uint32_t *last_origin) {
    RtInput *chosen = NULL;
    *last_origin = UINT32_MAX;
    for (RtInput *input = stage->inputs; input < stage->inputs + stage->plan->inputs.count;
         input++) {
        if (input->next == input->end) {
            continue;
        }
        if (!chosen || next_origin(input) < next_origin(chosen)) {
            *last_origin = chosen ? next_origin(chosen) - 1 : UINT32_MAX;
            chosen = input;
        } else if (next_origin(input) < *last_origin) {
            *last_origin = next_origin(input);
        }
    }
    return chosen;
}

// Every copy picks the marks, and the row that ends an input's idleness.
static void pick_slots(RtStage *stage, RtInput *input, uint32_t last_origin, Picks *picks) {
    const RtStageSetup setup = stage->setup;
    const char *next = input->next;
    int32_t slot_size = input->plan->slot_size;
    int count = picks->count;
    int64_t slot_number = picks->slot_count;
    int64_t row_number = stage->row_count;
    bool is_idle = input->will_be_idle;
    for (; next < input->end && count < PICK_LIMIT; next += slot_size) {
        const RtSlot *slot = (const RtSlot *)next;
        if (slot->origin > last_origin) {
            break;
        }
        bool is_row = slot->kind < RT_WATERMARK;
        uint32_t group = rt_key_group(slot->hash, setup.key_group_count) - setup.first_key_group;
        row_number += is_row;
        picks->items[count] = (Pick){slot, input, ++slot_number, row_number};
        count += (group < setup.owned_group_count) | !is_row | is_idle;
        is_idle = slot->kind == RT_IDLE;
    }
    input->next = next;
    input->will_be_idle = is_idle;
    picks->count = count;
    picks->slot_count = slot_number;
    stage->input_rows[input - stage->inputs] += row_number - stage->row_count;
    stage->row_count = row_number;
}

static void take_keyed_row(RtStage *stage, const Pick *pick) {
    RtState *state = &stage->state;
    const RtSlot *slot = pick->slot;
    const RtExchangePlan *exchange = pick->input->plan;
    StdBytes bytes = rt_slot_key(slot, exchange->key_length);
    RtItem *key = rt_index_find(state->keys.index, state->layout, slot->hash, bytes);
    if (!key) {
        key = rt_state_add(state, slot->hash, bytes, pick->row_number);
    }
    int32_t fate = exchange->row(stage->context, key, slot);
    if (fate == RT_DROP_KEY) {
        rt_state_remove(state, key);
    } else {
        rt_state_note_change(state, key);
    }
    if (stage->plan->time_to_live_ms > 0 && fate == RT_KEEP_KEY) {
        rt_stage_refresh_key(stage, key);
    }
    if (stage->is_shared && stage->output->count > 0) {
        rt_stage_note_cause(stage, 0, 0);
    }
}

static void take_pick(RtStage *stage, const Pick *pick) {
    stage->context->origin = pick->slot->origin;
    stage->slot_number = pick->slot_number;
    if (STD_UNLIKELY(pick->slot->kind >= RT_WATERMARK)) {
        rt_stage_take_mark(stage, pick->input, pick->slot);
        return;
    }
    if (STD_UNLIKELY(pick->input->is_idle)) {
        pick->input->is_idle = false;
        if (!rt_stage_owns(stage, pick->slot->hash)) {
            return;
        }
    }
    if (stage->plan->layout) {
        take_keyed_row(stage, pick);
    } else {
        pick->input->plan->row(stage->context, NULL, pick->slot);
    }
}

static void take_picks(RtStage *stage, const Picks *picks) {
    const RtState *state = &stage->state;
    const Pick *end = picks->items + picks->count;
    bool prefetches = state->pool.used_bytes > CACHED_STATE_BYTES;
    for (int i = 0; prefetches && i < BUCKET_PREFETCH_DISTANCE && i < picks->count; i++) {
        rt_index_prefetch_bucket(state->keys.index, picks->items[i].slot->hash);
    }
    for (const Pick *pick = picks->items; pick < end; pick++) {
        if (prefetches && end - pick > BUCKET_PREFETCH_DISTANCE) {
            rt_index_prefetch_bucket(state->keys.index, pick[BUCKET_PREFETCH_DISTANCE].slot->hash);
        }
        if (prefetches && end - pick > ITEM_PREFETCH_DISTANCE) {
            rt_index_prefetch_item(state->keys.index, state->layout,
                                   pick[ITEM_PREFETCH_DISTANCE].slot->hash);
        }
        take_pick(stage, pick);
    }
}

void rt_stage_take_batches(RtStage *stage) {
    Picks picks;
    picks.slot_count = 0;
    do {
        picks.count = 0;
        uint32_t last_origin = 0;
        for (RtInput *input;
             picks.count < PICK_LIMIT && (input = choose_input(stage, &last_origin));) {
            pick_slots(stage, input, last_origin, &picks);
        }
        take_picks(stage, &picks);
    } while (picks.count == PICK_LIMIT);
}
