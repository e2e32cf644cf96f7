// Turns a stage's keys into bytes and back, going by their layout alone.
//
// A snapshot is a series of records, each a key with all its state, or the news that a key has
// gone. A later record replaces an earlier one, so a snapshot may hold only what has changed.
#pragma once
#include "runtime/encoding.h"
#include "runtime/state/state.h"

enum { RT_RECORD_SIZE_BYTES = 5 };

typedef struct RtSnapshot {
    RtOutBuffer block; // Whole records.
    int64_t record_count;
    void (*hand_over)(struct RtSnapshot *snapshot); // Takes the block, and leaves it empty.
} RtSnapshot;

// Saves every key, or those that have changed since the last save or restore.
void rt_state_save(RtState *state, bool is_whole, RtSnapshot *snapshot);

// Appends the record of one key, for a host that orders a whole snapshot itself.
void rt_state_save_key(const RtState *state, RtItem *key, RtOutBuffer *out);

// The records that saving only the changes would give.
int64_t rt_state_change_count(const RtState *state);

typedef struct RtRestore {
    RtState *state;
    bool (*wants)(const void *owner, uint64_t hash);
    const void *owner;
} RtRestore;

// Applies the wanted records of a block. A malformed one leaves the cursor bad.
void rt_state_restore(const RtRestore *restore, RtCursor *block);

// After the last block. If keys expire, those that have no time of their own get now_ms.
void rt_state_end_restore(RtState *state, bool expires, int64_t now_ms);
