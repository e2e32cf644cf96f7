// What a running step tells its monitor, once for each chunk at most. A stage is given by its
// position. All of it is thread-safe.
#pragma once
#include "runtime/monitor/monitor.h"
#include "runtime/stage/figures.h"

enum { RT_WHOLE_SOURCE = -1 };

typedef struct RtSourceNews {
    int64_t rows; // These four are added to the earlier ones.
    int64_t discarded_rows;
    int64_t bytes;
    int64_t read_ns;
    int64_t watermark_ms; // Of the source.
    int64_t delay_ms;     // How far that trails the times of rows; 0 if the chunk does not tell.
    int32_t partition;    // Or RT_WHOLE_SOURCE. The rest is about that.
    int64_t partition_watermark_ms;
    bool is_idle;
    bool has_ended;
} RtSourceNews;

// Partitions are numbered in the order of these calls. Returns false when out of memory.
bool rt_monitor_add_partition(RtMonitor *monitor, int stage, const char *topic, int32_t number);

void rt_monitor_post_survey(RtMonitor *monitor, int stage, const RtSurvey *survey);
void rt_monitor_post_source(RtMonitor *monitor, int stage, const RtSourceNews *news);
void rt_monitor_post_stage(RtMonitor *monitor, int stage, int copy, const RtFigures *figures);
void rt_monitor_post_sink(RtMonitor *monitor, int stage, int64_t rows, int64_t bytes); // So far.

void rt_monitor_post_checkpoint(RtMonitor *monitor, int64_t id, int64_t time_ms,
                                int64_t duration_ns, int64_t bytes);
void rt_monitor_post_failed_checkpoint(RtMonitor *monitor);
