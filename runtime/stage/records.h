// Hands a batch of records and watermarks to a sink.
#pragma once
#include "runtime/stage/batch.h"

typedef struct RtWriteCount {
    int64_t rows;
    int64_t bytes;
} RtWriteCount;

// Adds to the count all that the sink was given, even if it failed.
bool rt_records_write(const RtSinkType *type, void *sink, const RtBatch *batch, RtWriteCount *count,
                      RtError *error);
