// Finds the files of a table, and the values of their partitions.
#pragma once
#include "runtime/files.h"

// Room for the values in a path.
typedef struct RtPartitionText {
    char text[(2 * PATH_MAX) + STD_PADDING];
} RtPartitionText;

// A walk over the files that a scan of the table reads. The caller adds the visit.
RtWalk rt_table_walk(const RtEndpoint *endpoint, const RtPath *root);

// Sets a value, which points into `room`, for each partition column. Returns the column that the
// path has no folder for, or NULL.
const char *rt_table_partition(const RtEndpoint *endpoint, const char *path, RtPartitionText *room,
                               StdBytes *values);

// Tells of each folder below the root whose partition passes the endpoint's test of splits, once
// for each of its files. A folder whose name is no value of its column does not pass.
typedef bool RtRouteTaker(void *argument, StdBytes route, RtError *error);
bool rt_table_find_routes(const RtEndpoint *endpoint, RtHost *host, const RtPath *root,
                          RtRouteTaker *take, void *argument, RtError *error);
