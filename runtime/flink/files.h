// The stand-ins of the filesystem connector. Java finds, reads, writes and commits the files.
#pragma once
#include "runtime/flink/task.h"

// ---- The source (file_source.c). Java begins a file, restores the task if the file was under way,
// and then feeds and reads until it is over.

const RtSourceType *rt_fed_file_source(void);

typedef struct RtListedFile {
    StdBytes name;        // An absolute path, or scheme://authority/path.
    int32_t below_length; // Of the end of the name that is below the table's path.
    int64_t size;
    int64_t modified_ms;
} RtListedFile;

// A file that is not wanted is over at once.
bool rt_task_begin_file(RtTask *task, RtListedFile file, bool *is_wanted, RtError *error);

enum {
    RT_FILE_IS_FED = -1,  // It needs nothing before the next read.
    RT_FILE_IS_OVER = -2, // All its rows have been given.
};

// The place in the file from which it wants bytes, or one of the above.
int64_t rt_task_wanted_offset(const RtTask *task);

// The bytes are borrowed until it wants more. None stand for the end of the file.
bool rt_task_feed_file(RtTask *task, StdBytes bytes, RtError *error);

// ---- The sink (file_sink.c)

const RtSinkType *rt_posting_file_sink(void);

// Each block that it posts starts with this. Then come a route, what a file must start with, and
// whole records.
typedef struct RtFileBlock {
    int32_t route_length;
    int32_t header_length;
} RtFileBlock;

// Whether the route is a spelling of the partition that an INSERT OVERWRITE names.
bool rt_task_is_in_named_partition(RtTask *task, StdBytes route, bool *is_named, RtError *error);

// Turns the time at which a route gets its first file into that of rt_commit_time.
bool rt_task_commit_time(RtTask *task, StdBytes route, int64_t *time_ms, RtError *error);
