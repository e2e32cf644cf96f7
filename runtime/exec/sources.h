// The sources of a dataflow: decides which one is read next, and waits for them.
#pragma once
#include "runtime/exec/chunker.h"
#include "runtime/exec/jump.h"
#include "runtime/exec/partition_times.h"

typedef struct RtSource {
    const RtStagePlan *plan;
    RtChunker *chunker;            // NULL for VALUES.
    _Atomic int64_t watermark_ms;  // Written as chunks settle, while others are read.
    int64_t seen_ms;               // The watermark, held still while a source is chosen.
    RtPartitionTimes partitions;   // Of a source of messages. Only settling uses them.
    RtJumps jumps;                 // Likewise.
    int32_t named_partition_count; // Those that the monitor has been told of.
    int64_t last_turn;
    int64_t idle_at_ms; // When it turns idle unless data comes; RT_TIME_MAX if it will not.
    bool is_waiting;
    bool has_ended;
    _Atomic bool is_needless; // No result depends on its further rows, so it ends early.
    bool had_ended;           // In an earlier run. It only has to say so again.
    bool is_saved_as_over;    // By the latest checkpoint.
} RtSource;

typedef struct RtSources {
    RtHost *host;
    RtSource *items;
    struct pollfd *descriptors;
    int count;
    int64_t turn;
} RtSources;

typedef enum {
    RT_INPUT_CHUNK, // The source gave a chunk.
    RT_INPUT_LAST,  // The source is over. VALUES gives its one, empty, chunk with this.
    RT_INPUT_IDLE,  // The source has had nothing for the idle timeout.
    RT_INPUT_QUIET, // No source has anything now.
    RT_INPUT_PAUSE, // These two read nothing: see runtime/exec/barrier.h.
    RT_INPUT_BARRIER,
    RT_INPUT_EXHAUSTED, // Every source is over, or the job has stopped.
    RT_INPUT_FAILED,
} RtInputStatus;

// Close the sources even if opening fails.
bool rt_sources_open(RtSources *sources, const RtStepPlan *step, RtHost *host, size_t chunk_bytes,
                     RtError *error);
void rt_sources_close(RtSources *sources);

// Reads, of the sources that have data, the one furthest behind. Never waits.
RtInputStatus rt_sources_next(RtSources *sources, RtPiece *piece, RtSource **source,
                              RtError *error);

// Whether the source, or the chunk's partition if it has one, has had a watermark.
bool rt_source_has_watermark(const RtSource *source, const RtChunk *chunk);

// Notes how far a decoded chunk took its source.
void rt_source_note_progress(RtSource *source, const RtOutput *output);

enum { RT_WAKER_COUNT = 2 };

// After RT_INPUT_QUIET, sleeps until a source may have data, processing time reaches until_ms, or
// one of the descriptors in `wakers` is readable. Those that are -1 are left out.
void rt_sources_wait(RtSources *sources, int64_t until_ms, const int wakers[RT_WAKER_COUNT]);

// As rt_chunker_save and rt_chunker_restore.
bool rt_source_save(RtSource *source, RtOutBuffer *saved, RtOutBuffer *summary, RtError *error);
bool rt_source_restore(RtSource *source, RtCursor *saved, RtPiece *head, RtError *error);

// Tells the sources that a checkpoint is durable: the one they were last saved to, or else that of
// the step's end.
void rt_sources_confirm(const RtSources *sources, bool is_end);
