// The filesystem connector: a table is a file, or a folder of files.
#pragma once
#include "runtime/connector.h"

// The endpoint's properties.
#define RT_FILE_PARTITION_KEY "partition-key" // One for each partition column: its name.
#define RT_FILE_IS_ORDERED "ordered"          // On a cluster, one subtask must read all its files.
// The rest are a sink's, and are absent unless they hold.
#define RT_FILE_IS_BATCH "batch"         // Nothing becomes visible before the input ends.
#define RT_FILE_IS_OVERWRITE "overwrite" // What is written replaces its partitions.
#define RT_FILE_SOLE_ROUTE "sole-route" // Every record has this route, so it is written regardless.
#define RT_FILE_IS_ENDLESS "endless"    // On a cluster: its input is not bounded.

// A split's attributes are the values of the partition columns, and then these.
typedef enum {
    RT_FILE_PATH,
    RT_FILE_NAME,
    RT_FILE_SIZE,
    RT_FILE_MODIFIED_MS,
    RT_FILE_METADATA_COUNT,
} RtFileMetadata;

HELPER const RtSourceType *rt_filesystem_source(void);

// A record's route is its partition's folders (partition.h), or empty.
HELPER const RtSinkType *rt_filesystem_sink(void);
