// Cuts what a source gives into chunks, and keeps its place in checkpoints.
#pragma once
#include "runtime/encoding.h"
#include "runtime/exec/settler.h"

typedef struct RtChunker RtChunker;

// The caller owns the chunker. Returns NULL on failure.
RtChunker *rt_chunker_open(const RtEndpoint *endpoint, RtHost *host, size_t chunk_bytes,
                           RtError *error);
void rt_chunker_close(RtChunker *chunker);

// Gives RT_READ_DATA and a chunk of what has arrived, or RT_READ_WAIT, RT_READ_END, RT_READ_FAILED.
RtReadStatus rt_chunker_next(RtChunker *chunker, RtPiece *piece, RtError *error);

// After RT_READ_WAIT, what the source waits for.
const RtRead *rt_chunker_wait(const RtChunker *chunker);

RtSettler *rt_chunker_settler(RtChunker *chunker);

// As those of RtSourceType.
RtSurvey rt_chunker_survey(const RtChunker *chunker);
const char *rt_chunker_name_partition(const RtChunker *chunker, int32_t index, int32_t *number);

bool rt_chunker_defers_checkpoint(const RtChunker *chunker);

// Every chunk must have settled.
bool rt_chunker_save(const RtChunker *chunker, RtOutBuffer *saved, RtOutBuffer *summary,
                     RtError *error);

// As RtSourceType.confirm.
void rt_chunker_confirm(const RtChunker *chunker, bool is_over);

// Before any read. In the middle of a split it gives `head` the first records of that, which must
// be decoded, and released, before the next chunk is.
bool rt_chunker_restore(RtChunker *chunker, RtCursor *saved, RtPiece *head, RtError *error);

// The same in steps, between any two splits, for a source that may wait for the bytes it repeats.
// While the chunker is behind, rt_chunker_catch_up takes the place of rt_chunker_next. It gives
// RT_READ_WAIT, RT_READ_FAILED, or at last RT_READ_DATA and the head.
bool rt_chunker_begin_restore(RtChunker *chunker, RtCursor *saved, RtPiece *head, RtError *error);
bool rt_chunker_is_behind(const RtChunker *chunker);
RtReadStatus rt_chunker_catch_up(RtChunker *chunker, RtPiece *head, RtError *error);
