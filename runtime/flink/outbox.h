// Sorts a stage's output by the subtask that takes each row, and gathers it in parcels.
//
// Watermarks travel apart from the rows, as Flink's. Only those of a stream's sole producer also
// stay between its rows, so that exactly the rows that are late on one machine are late here.
#pragma once
#include "runtime/flink/parcel.h"
#include "runtime/stage/batch.h"

// How one output is spread over the subtasks of its consumer.
typedef struct RtSpread {
    int port;
    int destination_count;
    uint32_t key_group_count; // 0 if the consumer has no keys.
    int destination;          // Of all rows, in that case.
} RtSpread;

typedef struct RtOutbox RtOutbox;

// Takes a spread for each output of the stage. Returns NULL when out of memory.
RtOutbox *rt_outbox_create(const RtStagePlan *stage, const RtSpread *spreads, bool keeps_marks);
void rt_outbox_destroy(RtOutbox *outbox); // Takes NULL too.

// Borrows the output until rt_outbox_next has no more to give.
void rt_outbox_put(RtOutbox *outbox, const RtOutput *output);

// Has rt_outbox_next go on until nothing is left, and not only while a parcel is full.
void rt_outbox_flush(RtOutbox *outbox);

// The parcel is borrowed until the next call, and is empty if none is ready.
bool rt_outbox_next(RtOutbox *outbox, StdBytes *parcel, RtError *error);

// The subtask that Flink gives a key group to.
static inline int rt_group_subtask(uint32_t group, uint32_t group_count, int subtask_count) {
    return (int)(group * (uint32_t)subtask_count / group_count);
}
