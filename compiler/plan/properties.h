// Facts about a single node, which the passes ask for.
#pragma once
#include "compiler/plan/plan.h"

bool plan_calls_current_watermark(const Plan *plan);

// Whether what the node emits or commits depends on the watermark of its input.
// A watermark that no node observes is dropped, so every reader of one must be listed here.
bool plan_observes_watermark(const Plan *plan);

// The node's upsert keys, given those of its inputs. No key has a column twice, and an empty one
// means at most one row. On a cluster, one subtask emits all the changes of a key, in order.
KeyList plan_derive_upsert_keys(Compiler *c, const Plan *plan);
