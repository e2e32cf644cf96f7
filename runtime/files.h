// Paths and folders. A function that returns false sets errno.
#pragma once
#include "runtime/io.h"

#include <limits.h>
#include <sys/stat.h>

typedef struct RtPath {
    char text[PATH_MAX];
} RtPath;

bool rt_path_format(RtPath *path, const char *format, ...) STD_PRINTF(2);

// The path that a `path` option names, which may be a file: URI. NULL for any other scheme.
const char *rt_path_of_option(const char *option);

// The same for an endpoint, with an error rather than errno.
bool rt_path_of_table(const RtEndpoint *endpoint, RtPath *path, RtError *error);

// Creates the folder and its parents, unless they exist.
bool rt_folder_create(const char *path);

// Opens the file for writing with these further flags, writes the bytes, and closes it.
bool rt_file_write(RtHost *host, const char *path, int flags, const RtOutBuffer *bytes,
                   bool is_durable);

// Fills an empty buffer.
bool rt_file_read(RtHost *host, const char *path, RtOutBuffer *bytes);

// Makes a file's bytes, or a folder's names, durable.
bool rt_path_sync(RtHost *host, const char *path);

static inline bool rt_name_is_hidden(const char *name) {
    return *name == '.' || *name == '_';
}

typedef struct RtWalk {
    RtPath path; // Where to start; then the file being visited; after a failure, the culprit.
    bool follows_links; // Otherwise a link below the start is visited as a file.
    bool visits_hidden;
    bool visits_hidden_partitions; // Names such as _day=1.
    bool (*visit)(void *argument, const char *path, const struct stat *status);
    void *argument;
} RtWalk;

// Visits the file at the path, or the files below it. Names come in order, with their digits
// compared as numbers.
bool rt_folder_walk(RtWalk *walk);
