// Decides which of a table's files a scan reads, and gives their attributes (filesystem.h).
#pragma once
#include "runtime/connector.h"

typedef struct RtFileSelection RtFileSelection;

// NULL on failure.
RtFileSelection *rt_file_selection_open(const RtEndpoint *endpoint, RtHost *host, RtError *error);
void rt_file_selection_close(RtFileSelection *selection); // Accepts NULL.

// Whether source.path.regex-pattern admits an absolute path, whose first `root_length` bytes are
// the table's.
bool rt_file_selection_matches(const RtFileSelection *selection, const char *absolute_path,
                               size_t root_length);

typedef struct RtFoundFile {
    const char *name;          // For messages.
    const char *absolute_path; // The attributes point into it.
    int64_t size;
    int64_t modified_ms;
} RtFoundFile;

// Tells whether the file is in a partition that the scan wants, and if so makes it the current one.
bool rt_file_selection_take(RtFileSelection *selection, const RtFoundFile *file, bool *is_wanted,
                            RtError *error);

// Gives a read the attributes of the current file.
void rt_file_selection_describe(const RtFileSelection *selection, RtRead *read);
