// A parcel is a batch without pointers, as it crosses the network:
//
//     RtParcelHead | slots | the strings of the slots
//
// It is never stored, so its layout may change with any release. java/Parcels.java reads the head.
#pragma once
#include "runtime/declare.h"
#include "runtime/exec/piece.h"

typedef struct RtParcelHead {
    int32_t output;      // Of the stage that sent it.
    int32_t destination; // The subtask that takes it,
    int32_t port;        // and at which of its inputs.
    int32_t slots_size;
} RtParcelHead;

// Zeroed, it is empty.
typedef struct RtParcelDraft {
    RtOutBuffer bytes; // Room for the head, and the slots.
    RtOutBuffer strings;
} RtParcelDraft;

void rt_parcel_add_row(RtParcelDraft *draft, const RtExchangePlan *exchange, const RtSlot *slot);
void rt_parcel_add_mark(RtParcelDraft *draft, const RtExchangePlan *exchange, int64_t watermark_ms);

static inline size_t rt_parcel_size(const RtParcelDraft *draft) {
    return draft->bytes.size + draft->strings.size;
}

// Empties a draft that holds something. The parcel is borrowed until the draft is next added to,
// and has no data if memory has run out.
StdBytes rt_parcel_seal(RtParcelDraft *draft, RtParcelHead head);

void rt_parcel_destroy(RtParcelDraft *draft);

// Turns a parcel for this stage into a batch, in place. It needs STD_PADDING bytes after it.
RtBatch rt_parcel_open(char *parcel, const RtStagePlan *stage, int *port);
