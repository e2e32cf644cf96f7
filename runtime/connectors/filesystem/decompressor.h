// Decompresses one file, wherever its stored bytes come from.
#pragma once
#include "runtime/connector.h"
#include "runtime/formats/codec.h"

typedef struct RtDecompressor RtDecompressor;

typedef struct RtStoredFile {
    const RtEndpoint *endpoint;
    const char *path; // It outlives the decompressor.
    // As RtSourceType.read. The end of the file comes without bytes.
    RtReadStatus (*read)(void *argument, RtRead *read, RtError *error);
    void *argument;
} RtStoredFile;

// NULL on failure.
RtDecompressor *rt_decompressor_open(const RtCodec *codec, RtStoredFile file, RtError *error);
void rt_decompressor_close(RtDecompressor *decompressor); // Accepts NULL.

// As RtSourceType.read, for one split, whose name and attributes are left to the caller.
RtReadStatus rt_decompressor_read(RtDecompressor *decompressor, RtRead *read, RtError *error);

// The stored bytes that it has read and not yet decompressed.
size_t rt_decompressor_backlog(const RtDecompressor *decompressor);
