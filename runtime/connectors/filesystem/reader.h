// Reads one file or named pipe, and decompresses it if its suffix is that of a codec.
#pragma once
#include "runtime/connector.h"
#include "runtime/connectors/filesystem/mark.h"

typedef struct RtFileReader RtFileReader;

// The path outlives the reader. NULL on failure.
RtFileReader *rt_file_reader_open(const RtEndpoint *endpoint, RtHost *host, const char *path,
                                  RtError *error);
void rt_file_reader_close(RtFileReader *reader); // Accepts NULL.

// As RtSourceType.read, for one split, whose name and attributes are left to the caller.
RtReadStatus rt_file_reader_read(RtFileReader *reader, RtRead *read, RtError *error);

// As RtSourceType.skip.
bool rt_file_reader_skip(RtFileReader *reader, int64_t size);

// How many bytes of the file, as it is stored, have been taken.
int64_t rt_file_reader_offset(const RtFileReader *reader);

// Marks the first `offset` bytes of a plain file; of a compressed one, or with -1, all it has read.
bool rt_file_reader_mark(const RtFileReader *reader, int64_t offset, RtFileMark *mark,
                         RtError *error);

bool rt_file_is_compressed(const char *path);
