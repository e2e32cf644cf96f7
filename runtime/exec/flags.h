// The flags that `stc run` and a compiled job share.
#pragma once
#include "runtime/connector.h"
#include "runtime/exec/measure.h"
#include "runtime/exec/stop.h"

enum { RT_MOST_OPTION_FLAGS = 256, RT_MOST_THREADS = 128 };
enum { RT_SHORTEST_CHECKPOINT_INTERVAL_MS = 10 };

// The rows that the finished steps of a job have written to tables.
typedef struct RtWritten {
    bool is_counted; // One of them has a sink that counts: neither a result nor a blackhole.
    int64_t row_count;
} RtWritten;

typedef struct RtFlags {
    RtResultFormat format;
    int threads; // 0 leaves it to the job.
    int32_t chunk_bytes;
    const char *options[RT_MOST_OPTION_FLAGS]; // Each is TABLE.KEY=VALUE.
    int option_count;
    const char *checkpoint_folder;             // NULL leaves it to the script.
    int64_t checkpoint_interval_ms;            // Likewise 0.
    const char *dropped[RT_MOST_OPTION_FLAGS]; // The names given to --drop-state.
    int dropped_count;
    int64_t memory_limit_bytes; // 0 leaves it to the control group.
    int stop_after_rows;        // 0 for never.
    bool prints_stats;
    bool shows_progress;      // If standard error is a terminal.
    const char *http_address; // [HOST:]PORT, or NULL.

    // No flag sets these, which may be NULL.
    RtObserver *observer;
    RtStop *stop;
    RtWritten *written;
} RtFlags;

RtFlags rt_flags_default(void);

// The names of all job flags, then NULL.
const char *const *rt_flags_names(void);

// False for a flag that stands alone, whose value is NULL or empty.
bool rt_flags_takes_value(const char *name);

// Applies a job flag. The value must outlive the flags. A failure is wrong usage.
bool rt_flags_set(RtFlags *flags, const char *name, const char *value, RtError *error);

// Applies the job flag at argv[*index], written "--name value" or "--name=value", and moves *index
// to the last word it took. Any other word is an error.
bool rt_flags_parse(RtFlags *flags, int argc, char **argv, int *index, RtError *error);

// A line or two for each flag.
const char *rt_flags_help(void);
