// The filesystem sink: sends each record to its partition's bucket, and decides when parts become
// visible. In batch mode that is at the end, after all of them are durable. In streaming mode it is
// also when a part is large, old or idle, or when its partition is complete. With checkpoints,
// each of those ends all parts, and none is visible sooner.
#include "runtime/connectors/filesystem/actions.h"
#include "runtime/connectors/filesystem/bucket.h"
#include "runtime/connectors/filesystem/commit.h"
#include "runtime/connectors/filesystem/filesystem.h"
#include "runtime/connectors/filesystem/table_files.h"
#include "runtime/options.h"
#include "stdlib/time/calendar.h"

#include <stdlib.h>
#include <sys/param.h>

enum { BUFFER_BUDGET_BYTES = 64 << 20, MOST_OPEN_PARTITIONS = 200 * 1000 };

typedef struct RollingPolicy {
    int64_t file_size;
    int64_t rollover_interval_ms;
    int64_t inactivity_interval_ms;
    int64_t check_interval_ms;
} RollingPolicy;

typedef struct FileSink {
    RtPartStore store;
    RollingPolicy rolling;
    RtCommitPolicy commit;
    bool is_batch;
    bool is_overwrite;
    bool is_finished;

    RtBucket **buckets; // In the order of their routes.
    size_t bucket_count;
    size_t bucket_capacity;
    RtBucket *recent; // The one that took the last record, or NULL.

    int64_t now_ms;
    int64_t watermark_ms;
    int64_t check_at_ms;    // The processing time of the next sweep.
    int64_t next_commit_ms; // A watermark past this completes some partition.
} FileSink;

static void read_clock(FileSink *sink) {
    sink->now_ms = sink->store.host->now_ms(sink->store.host);
}

static int compare_route(StdBytes route, const RtBucket *bucket) {
    if (route.length != bucket->route_length) {
        return route.length < bucket->route_length ? -1 : 1;
    }
    return route.length == 0 ? 0 : memcmp(route.data, bucket->route, (size_t)route.length);
}

// A partition that was complete already, and has a late record, waits for the next sweep.
static void await_commit(FileSink *sink, const RtBucket *bucket) {
    if (sink->commit.follows_watermark && bucket->commit_at_ms >= sink->watermark_ms) {
        sink->next_commit_ms = MIN(sink->next_commit_ms, bucket->commit_at_ms);
    }
}

static RtBucket *insert_bucket(FileSink *sink, size_t index, StdBytes route, RtError *error) {
    if (sink->bucket_count == MOST_OPEN_PARTITIONS) {
        rt_endpoint_error(sink->store.endpoint, error,
                          "more than the limit of %d partitions are open; partition it by columns "
                          "with fewer values",
                          MOST_OPEN_PARTITIONS);
        return NULL;
    }
    if (sink->bucket_count == sink->bucket_capacity) {
        size_t capacity = 2 * sink->bucket_capacity + 8;
        void *buckets = reallocarray((void *)sink->buckets, capacity, sizeof(RtBucket *));
        if (!buckets) {
            rt_out_of_memory(error);
            return NULL;
        }
        sink->buckets = (RtBucket **)buckets;
        sink->bucket_capacity = capacity;
    }
    RtBucket *bucket = rt_bucket_create(&sink->store, route, error);
    if (!bucket) {
        return NULL;
    }
    memmove((void *)(sink->buckets + index + 1), (void *)(sink->buckets + index),
            (sink->bucket_count++ - index) * sizeof(RtBucket *));
    sink->buckets[index] = bucket;
    if (sink->is_batch) {
        return bucket;
    }
    if (!rt_commit_time(&sink->commit, bucket->route, sink->now_ms, &bucket->commit_at_ms, error)) {
        return NULL;
    }
    await_commit(sink, bucket);
    sink->check_at_ms =
        MIN(sink->check_at_ms, rt_time_after(sink->now_ms, sink->rolling.check_interval_ms));
    return bucket;
}

static RtBucket *find_bucket(FileSink *sink, StdBytes route, RtError *error) {
    size_t low = 0;
    for (size_t high = sink->bucket_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = compare_route(route, sink->buckets[middle]);
        if (order == 0) {
            return sink->buckets[middle];
        }
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return insert_bucket(sink, low, route, error);
}

static bool commit_bucket(FileSink *sink, RtBucket *bucket, RtError *error) {
    const char *success_file = sink->commit.success_file;
    return rt_bucket_publish(&sink->store, bucket, error) &&
           (!sink->is_overwrite || rt_bucket_remove_others(&sink->store, bucket, error)) &&
           (!success_file || rt_bucket_mark(&sink->store, bucket, success_file, error));
}

// Publishes what is due, and sets *is_done if the bucket has nothing left to do.
static bool sweep_bucket(FileSink *sink, RtBucket *bucket, bool *is_done, RtError *error) {
    int64_t progress_ms = sink->commit.follows_watermark ? sink->watermark_ms : sink->now_ms;
    if (progress_ms > bucket->commit_at_ms) {
        *is_done = true;
        return commit_bucket(sink, bucket, error);
    }
    bool is_due = sink->now_ms - bucket->part_started_ms >= sink->rolling.rollover_interval_ms ||
                  sink->now_ms - bucket->written_ms >= sink->rolling.inactivity_interval_ms;
    await_commit(sink, bucket);
    *is_done = is_due && !sink->commit.success_file;
    return !is_due || rt_bucket_publish(&sink->store, bucket, error);
}

static bool sweep(FileSink *sink, RtError *error) {
    sink->recent = NULL;
    sink->next_commit_ms = RT_TIME_MAX;
    bool is_swept = true;
    size_t kept_count = 0;
    for (size_t i = 0; i < sink->bucket_count; i++) {
        bool is_done = false;
        is_swept = is_swept && sweep_bucket(sink, sink->buckets[i], &is_done, error);
        if (is_done) {
            rt_bucket_destroy(&sink->store, sink->buckets[i]);
        } else {
            sink->buckets[kept_count++] = sink->buckets[i];
        }
    }
    sink->bucket_count = kept_count;
    sink->check_at_ms =
        kept_count > 0 ? rt_time_after(sink->now_ms, sink->rolling.check_interval_ms) : RT_TIME_MAX;
    return is_swept;
}

// Writing buffers out would show nothing, since parts are hidden until they roll.
static bool sink_flush(void *opened, RtError *error) {
    FileSink *sink = opened;
    read_clock(sink);
    return sink->now_ms < sink->check_at_ms || sweep(sink, error);
}

static int64_t sink_flush_at_ms(const void *opened) {
    const FileSink *sink = opened;
    return sink->check_at_ms;
}

static bool sink_watermark(void *opened, int64_t watermark_ms, RtError *error) {
    FileSink *sink = opened;
    sink->watermark_ms = watermark_ms;
    return watermark_ms <= sink->next_commit_ms || sweep(sink, error);
}

static bool for_each_bucket(FileSink *sink, bool (*action)(RtPartStore *, RtBucket *, RtError *),
                            RtError *error) {
    for (size_t i = 0; i < sink->bucket_count; i++) {
        if (!action(&sink->store, sink->buckets[i], error)) {
            return false;
        }
    }
    return true;
}

static bool write_record(FileSink *sink, const RtRecord *record, RtError *error) {
    if (!sink->recent || compare_route(record->route, sink->recent) != 0) {
        sink->recent = find_bucket(sink, record->route, error);
    }
    RtBucket *bucket = sink->recent;
    if (!bucket) {
        return false;
    }
    if (bucket->part_size == 0) {
        bucket->part_started_ms = sink->now_ms;
        rt_bucket_begin_part(&sink->store, bucket);
    }
    bucket->written_ms = sink->now_ms;
    if (!rt_bucket_append(&sink->store, bucket, record->payload, error)) {
        return false;
    }
    if (bucket->part_size >= sink->rolling.file_size) {
        return sink->is_batch ? rt_bucket_end_part(&sink->store, bucket, error)
                              : rt_bucket_publish(&sink->store, bucket, error);
    }
    return sink->store.buffered_bytes < BUFFER_BUDGET_BYTES ||
           for_each_bucket(sink, rt_bucket_spill, error);
}

static bool sink_write(void *opened, const RtRecord *records, size_t count, RtError *error) {
    bool is_written = sink_flush(opened, error);
    for (size_t i = 0; i < count && is_written; i++) {
        is_written = write_record(opened, &records[i], error);
    }
    return is_written;
}

static bool sink_finish(void *opened, RtError *error) {
    FileSink *sink = opened;
    bool is_finished = for_each_bucket(sink, rt_bucket_end_part, error);
    for (size_t i = 0; i < sink->bucket_count && is_finished; i++) {
        is_finished = commit_bucket(sink, sink->buckets[i], error);
    }
    sink->is_finished = is_finished;
    return is_finished;
}

static bool sink_suspend(void *opened, RtError *error) {
    FileSink *sink = opened;
    return sink->is_batch || for_each_bucket(sink, rt_bucket_publish, error);
}

// Only the partitions that are still to be marked complete outlive their parts.
static bool sink_prepare(void *opened, RtOutBuffer *pending, RtOutBuffer *saved, RtError *error) {
    FileSink *sink = opened;
    read_clock(sink);
    if (!sink->is_finished &&
        (!for_each_bucket(sink, rt_bucket_publish, error) || !sweep(sink, error))) {
        return false;
    }
    rt_out_append(pending, sink->store.pending.data, sink->store.pending.size);
    sink->store.pending.size = 0;
    rt_put_number(saved, sink->watermark_ms);
    for (size_t i = 0; i < sink->bucket_count && sink->commit.success_file; i++) {
        rt_put_text(saved, sink->buckets[i]->route);
        rt_put_number(saved, sink->buckets[i]->commit_at_ms);
    }
    return true;
}

static bool sink_restore(void *opened, RtCursor *saved, RtError *error) {
    FileSink *sink = opened;
    read_clock(sink);
    sink->watermark_ms = rt_take_number(saved);
    while (saved->left > 0) {
        RtPath route;
        rt_take_text(saved, route.text, sizeof route.text);
        RtBucket *bucket = find_bucket(sink, std_bytes_of(route.text), error);
        if (!bucket) {
            return false;
        }
        bucket->commit_at_ms = rt_take_number(saved);
        await_commit(sink, bucket);
    }
    return true;
}

static void sink_close(void *opened) {
    FileSink *sink = opened;
    for (size_t i = 0; i < sink->bucket_count; i++) {
        rt_bucket_destroy(&sink->store, sink->buckets[i]);
    }
    free((void *)sink->buckets);
    rt_out_destroy(&sink->store.pending);
    rt_commit_policy_destroy(&sink->commit);
    free(sink);
}

static bool read_rolling_policy(RollingPolicy *policy, const RtEndpoint *endpoint, RtError *error) {
    static const char check_key[] = "sink.rolling-policy.check-interval";
    *policy = (RollingPolicy){.file_size = 128 << 20,
                              .rollover_interval_ms = INT64_C(30) * STD_MINUTE_MS,
                              .inactivity_interval_ms = INT64_C(30) * STD_MINUTE_MS,
                              .check_interval_ms = STD_MINUTE_MS};
    return rt_option_memory_size(endpoint, "sink.rolling-policy.file-size", &policy->file_size,
                                 error) &&
           rt_option_duration_ms(endpoint, "sink.rolling-policy.rollover-interval",
                                 &policy->rollover_interval_ms, error) &&
           rt_option_duration_ms(endpoint, "sink.rolling-policy.inactivity-interval",
                                 &policy->inactivity_interval_ms, error) &&
           rt_option_duration_ms(endpoint, check_key, &policy->check_interval_ms, error) &&
           (policy->check_interval_ms > 0 ||
            rt_option_invalid(endpoint, check_key, "at least 1 ms", error));
}

static bool open_bucket(void *sink, StdBytes route, RtError *error) {
    return find_bucket(sink, route, error) != NULL;
}

// A partition that the statement names is replaced even if it gets no row, and under every
// spelling of its values, such as hr=1 and hr=01.
static bool open_named_partition(FileSink *sink, RtError *error) {
    const RtPartStore *store = &sink->store;
    const char *route = rt_endpoint_property(store->endpoint, RT_FILE_SOLE_ROUTE, NULL);
    if (!route || !sink->is_batch) {
        return true;
    }
    return open_bucket(sink, std_bytes_of(route), error) &&
           (!store->endpoint->split_test.is_wanted ||
            rt_table_find_routes(store->endpoint, store->host, &store->root, open_bucket, sink,
                                 error));
}

static void *sink_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    FileSink *sink = rt_allocate(sizeof *sink, error);
    if (!sink) {
        return NULL;
    }
    sink->is_overwrite = rt_endpoint_property_count(endpoint, RT_FILE_IS_OVERWRITE) > 0;
    sink->is_batch = sink->is_overwrite || rt_endpoint_property_count(endpoint, RT_FILE_IS_BATCH);
    sink->watermark_ms = RT_TIME_MIN;
    sink->check_at_ms = RT_TIME_MAX;
    sink->next_commit_ms = RT_TIME_MAX;
    if (!read_rolling_policy(&sink->rolling, endpoint, error) ||
        !rt_commit_policy_open(&sink->commit, endpoint, error) ||
        !rt_part_store_open(&sink->store, endpoint, host, error) ||
        !open_named_partition(sink, error)) {
        sink_close(sink);
        return NULL;
    }
    return sink;
}

const RtSinkType *rt_filesystem_sink(void) {
    static const RtSinkType type = {.open = sink_open,
                                    .write = sink_write,
                                    .watermark = sink_watermark,
                                    .flush = sink_flush,
                                    .flush_at_ms = sink_flush_at_ms,
                                    .finish = sink_finish,
                                    .close = sink_close,
                                    .suspend = sink_suspend,
                                    .committer = &rt_file_committer,
                                    .prepare = sink_prepare,
                                    .restore = sink_restore};
    return &type;
}
