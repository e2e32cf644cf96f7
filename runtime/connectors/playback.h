// Plays a test to a dataflow: a host with a virtual clock, and the source, lookup and sink that
// stand in for the job's own. The job must run on one thread.
//
// A cue is played only when the job waits, so all that the cue before it caused has reached the
// sinks. The clock stops at each time that the job waits for, on its way to that of a cue.
#pragma once
#include "runtime/connector.h"

#define RT_PLAYBACK_TABLE "table" // The property that numbers a source or a sink.
#define RT_PLAYBACK_KEY "key"     // The position of each column that a lookup goes by.

typedef enum { RT_CUE_ROW, RT_CUE_CLOCK, RT_CUE_END } RtCueKind;

enum { RT_EVERY_TABLE = -1 };

typedef struct RtCue {
    RtCueKind kind;
    int table; // That of a row, or the one that ends.
    int64_t time_ms;
    RtRowKind row_kind;
    int partition;
    NameList values; // The JSON of each column.
    int replaced_by; // The cue from which a lookup no longer finds the row, or 0.
} RtCue;

typedef struct RtPlayback {
    RtHost host;       // First, so that its functions and the connectors find the rest from it.
    const RtCue *cues; // The last ends every table.
    int cue_count;
    const int *partition_counts; // Of each table.
    int played_count;
    int64_t now_ms;
    RtOutBuffer written; // For rt_playback_take.
    RtOutBuffer notices; // A line each.
} RtPlayback;

// Sets the host of a playback whose cues and clock are set. The caller destroys the two buffers.
void rt_playback_begin(RtPlayback *playback);

typedef struct RtPlayedRow {
    int played_count; // When it reached its sink.
    int table;
    RtRowKind kind;
    int32_t length; // Of the JSON array of its values, which follows.
} RtPlayedRow;

// Reads the row at *offset of `written`, moves past it, and returns its JSON.
const char *rt_playback_take(const RtPlayback *playback, size_t *offset, RtPlayedRow *row);

// ---- For generated code. A row is a line of JSON, whose keys are the positions of its columns.
// The key of a lookup is the JSON of each value, with a line feed after it.

HELPER const RtSourceType *rt_playback_source(void);
HELPER const RtLookupType *rt_playback_lookup(void);
HELPER const RtSinkType *rt_playback_sink(void);

// Sets *rows to the one row of a source's chunk, or to none, and returns its RtRowKind.
HELPER int32_t rt_playback_chunk_row(const RtChunk *chunk, StdBytes *rows);

// Takes the first of the rows, as a chunk for the json format.
HELPER RtChunk *rt_playback_next_row(StdContext *context, StdBytes *rows);
