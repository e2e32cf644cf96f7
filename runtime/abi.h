// The layouts on which generated code and the runtime agree.
#pragma once
#include "stdlib/context.h"

#define RT_TIME_MIN INT64_MIN // The watermark before any row.
#define RT_TIME_MAX INT64_MAX // The watermark at the end of input.

// Adds a duration to a time, stopping at RT_TIME_MAX.
static inline int64_t rt_time_after(int64_t time_ms, int64_t duration_ms) {
    int64_t sum = 0;
    return __builtin_add_overflow(time_ms, duration_ms, &sum) ? RT_TIME_MAX : sum;
}

// The low bit is set in the kinds that retract.
typedef enum {
    RT_INSERT,
    RT_UPDATE_BEFORE,
    RT_UPDATE_AFTER,
    RT_DELETE,
    // These two occur only in a batch, and are no rows.
    RT_WATERMARK,
    RT_IDLE, // Until it sends more, the producer holds no watermark back.
} RtRowKind;

static inline bool rt_retracts(int32_t kind) {
    return kind == RT_UPDATE_BEFORE || kind == RT_DELETE;
}

// Starts each slot of a batch. A keyed row's key follows it, and then the row's columns.
typedef struct RtSlot {
    union {
        uint64_t hash; // Of the key.
        int64_t watermark_ms;
    };
    uint32_t origin; // The position, in its chunk, of the source row that caused this one.
    int32_t kind;
} RtSlot;

// The slot that a sink receives.
typedef struct RtRecord {
    RtSlot slot;
    StdBytes payload; // The encoded row, with any line break that ends it.
    StdBytes route;   // Where in the sink it goes, such as a partition's folder.
} RtRecord;

typedef struct RtAccount RtAccount;
typedef struct RtLedger RtLedger;
typedef struct RtMessages RtMessages;
typedef struct RtMessageCursor RtMessageCursor;

// Rows and watermarks on their way through an exchange, in slots of one size.
typedef struct RtBatch {
    char *next; // The first free slot.
    char *end;
    char *slots;
    int32_t slot_size;
    RtAccount *account; // May be NULL.
} RtBatch;

enum { RT_SPLIT_FORMAT_WORDS = 8 };

// One file or connection of a source. It lasts until its last chunk is done.
typedef struct RtSplit {
    const char *name; // For messages.
    // The text of its partition values and metadata, in the order in which the endpoint declares
    // them. NULL has no data.
    const StdBytes *attributes;
    // What the format learnt from the first chunk, such as a header's order of columns. Zeroed at
    // first; later chunks are decoded only after that one, and only read it. More than fits here
    // goes in `arena`.
    uint64_t format_state[RT_SPLIT_FORMAT_WORDS];
    StdArena arena;
} RtSplit;

// A row that raised the watermark of its chunk.
typedef struct RtRise {
    uint32_t origin; // 0 for none.
    int32_t place;   // In the chunk; -1 if its format does not tell.
    int64_t time_ms;
    int64_t from_ms;
    int64_t to_ms;
} RtRise;

// The rises that may be a jump. See runtime/formats/rises.h.
typedef struct RtRises {
    RtRise first;
    RtRise largest;        // Of the others.
    uint64_t runner_up_ms; // The size of the largest between those two.
} RtRises;

// Bytes of a split that start at a record. STD_PADDING bytes can be read on either side.
typedef struct RtChunk {
    const char *data;
    int32_t size;
    int32_t is_first; // Nothing of the split has been consumed yet.
    int32_t is_last;  // Nothing follows, so the last record needs no terminator.
    RtSplit *split;
    RtLedger *ledger; // NULL unless the table sets records aside.
    // Of a source of messages. The chunk then has no bytes, and a place in it is a message's index.
    const RtMessages *messages;
    RtMessageCursor *cursor; // The decoder's, over those.

    // Set by the decoder, and zero before. What it leaves unconsumed, a record that is not yet
    // whole, comes again at the start of a longer chunk.
    int32_t consumed;
    int32_t line_count;    // Line breaks in the consumed bytes.
    int32_t skipped_count; // Rows dropped or changed under ignore-parse-errors.
    // Set before the decoder fails on a record, to one more than the offset of the bad bytes. The
    // host then puts the split's name and the line before the message.
    int32_t error_place;
    int32_t
        is_binary; // It has no lines: a record is just its extent, and a reason tells its place.
    const int32_t *places; // Those of the reader's latest rows, while it reads; or NULL.
    uint32_t earlier_row_count;
    uint32_t latest_row_count;
    RtRises rises;
} RtChunk;

typedef enum {
    RT_RESULT_TABLE,
    RT_RESULT_CSV,
    RT_RESULT_JSON,
    RT_RESULT_CHANGELOG,
    RT_RESULT_RETRACT,
} RtResultFormat;

typedef struct RtLookup RtLookup;
typedef struct RtState RtState;

// All that generated code can reach. Each running copy of a stage has its own.
typedef struct RtContext {
    StdContext std;
    RtBatch *outputs; // One for each exchange that the stage writes.
    RtState *state;   // Of a keyed stage.
    RtLookup *lookup; // Of the stage of a lookup join.
    int64_t watermark_ms;
    int64_t late_count;
    RtBatch *late_origins;         // Takes that of each late row.
    int64_t combined_count;        // Rows that came in a slot beside its first.
    int64_t discarded_count;       // Rows that a blackhole took.
    RtChunk *chunk;                // The one being decoded,
    RtLedger *ledger;              // its ledger,
    uint64_t largest_rise_ms;      // and the size of chunk->rises.largest.
    const struct RtStepPlan *step; // For code that needs a table's options, as is the host.
    struct RtHost *host;
    uint32_t origin; // Given to the slots written now.
    int32_t result_format;
    uint32_t ended_inputs; // A bit for each of the first 32 inputs, set once it has ended.
    uint64_t scratch[];    // Laid out by the compiler.
} RtContext;
