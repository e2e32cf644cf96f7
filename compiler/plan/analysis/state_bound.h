// Says what an operator keeps, and what bounds that. The changelog has been inferred.
#pragma once
#include "compiler/plan/plan.h"

typedef enum {
    STATE_NONE,
    STATE_FIXED,    // One key, whose state does not grow.
    STATE_TIMED,    // Freed as the watermark or the clock moves on.
    STATE_EXPIRING, // Freed by a time to live.
    STATE_PER_KEY,  // What a key keeps does not grow, but no key is forgotten.
    STATE_ENDLESS,
} StateKind;

// As on a stream. In batch mode, the end of the input bounds all.
typedef struct StateBound {
    StateKind kind;
    const char *kept;        // "one row for each key"
    TimeAttribute time;      // STATE_TIMED.
    int64_t time_to_live_ms; // STATE_EXPIRING.
    IntList keys;            // STATE_PER_KEY: columns of the input.
} StateBound;

// What the operator keeps of that input.
StateBound plan_state_bound(Compiler *c, const Plan *plan, int input);

// "one row for each key; bounded by the number of keys", or NULL for an operator without state.
const char *plan_describe_state(Compiler *c, const Plan *plan);
