// Stands in for the filesystem sink: gathers each partition's records in blocks, and posts those.
#include "runtime/connectors/filesystem/commit.h"
#include "runtime/connectors/filesystem/filesystem.h"
#include "runtime/connectors/filesystem/table_files.h"
#include "runtime/connectors/split_filter.h"
#include "runtime/flink/files.h"
#include "runtime/flink/parts.h"
#include "runtime/options.h"

#include <search.h>
#include <stdlib.h>
#include <sys/param.h>

enum { BLOCK_BYTES = 256 << 10, BUFFER_BUDGET_BYTES = 16 << 20, LINGER_MS = 1000 };

typedef struct Bucket {
    StdBytes route; // Stored after this struct.
    struct Bucket *next;
    RtOutBuffer records;
    int64_t record_count;
} Bucket;

typedef struct PostingSink {
    const RtEndpoint *endpoint;
    RtTask *task;
    RtOutBuffer header;
    size_t block_size;
    RtCommitPolicy commit; // Java follows it.

    void *by_route; // A search tree that owns the buckets.
    Bucket *first;
    Bucket *recent;        // The one that took the last record, or NULL.
    size_t buffered_bytes; // The memory that the buckets hold.
    int64_t flush_at_ms;
} PostingSink;

static int compare_routes(const void *left, const void *right) {
    const StdBytes *first = left;
    const StdBytes *second = right;
    if (first->length != second->length) {
        return first->length < second->length ? -1 : 1;
    }
    return first->length == 0 ? 0 : memcmp(first->data, second->data, (size_t)first->length);
}

// NULL when out of memory.
static Bucket *find_bucket(PostingSink *sink, StdBytes route) {
    Bucket **found = (Bucket **)tfind(&route, &sink->by_route, compare_routes);
    if (found) {
        return *found;
    }
    size_t size = sizeof(Bucket) + (size_t)route.length;
    Bucket *bucket = malloc(size);
    if (!bucket) {
        return NULL;
    }
    *bucket = (Bucket){{(const char *)(bucket + 1), route.length}, sink->first};
    if (route.length > 0) {
        memcpy(bucket + 1, route.data, (size_t)route.length);
    }
    if (!tsearch(bucket, &sink->by_route, compare_routes)) {
        free(bucket);
        return NULL;
    }
    sink->first = bucket;
    sink->buffered_bytes += size;
    sink->flush_at_ms = MIN(sink->flush_at_ms, sink->task->now_ms + LINGER_MS);
    return bucket;
}

static void destroy_bucket(void *bucket) {
    rt_out_destroy(&((Bucket *)bucket)->records);
    free(bucket);
}

static bool post(PostingSink *sink, Bucket *bucket, RtError *error) {
    const RtPacking *packing = sink->endpoint->packing;
    RtOutBuffer *records = &bucket->records;
    if (packing && !records->is_exhausted &&
        !packing->pack(packing, records, 0, bucket->record_count, error)) {
        return rt_endpoint_error(sink->endpoint, error, "%s", error->message);
    }
    RtFileBlock block = {bucket->route.length, (int32_t)sink->header.size};
    RtOutBuffer *posted = &sink->task->posted;
    rt_put_number(posted, (int64_t)(sizeof block + (size_t)block.route_length + sink->header.size +
                                    records->size));
    rt_out_append(posted, &block, sizeof block);
    rt_out_append_bytes(posted, bucket->route);
    rt_out_append(posted, sink->header.data, sink->header.size);
    rt_out_append(posted, records->data, records->size);
    records->size = 0;
    bucket->record_count = 0;
    return (!records->is_exhausted && !posted->is_exhausted) || rt_out_of_memory(error);
}

static bool sink_flush(void *opened, RtError *error) {
    PostingSink *sink = opened;
    for (Bucket *bucket = sink->first; bucket; bucket = bucket->next) {
        if (bucket->record_count > 0 && !post(sink, bucket, error)) {
            return false;
        }
    }
    tdestroy(sink->by_route, destroy_bucket);
    sink->by_route = sink->first = sink->recent = NULL;
    sink->buffered_bytes = 0;
    sink->flush_at_ms = RT_TIME_MAX;
    return true;
}

static int64_t sink_flush_at_ms(const void *opened) {
    const PostingSink *sink = opened;
    return sink->flush_at_ms;
}

static bool write_record(PostingSink *sink, const RtRecord *record, RtError *error) {
    if (!sink->recent || compare_routes(&record->route, sink->recent) != 0) {
        sink->recent = find_bucket(sink, record->route);
    }
    Bucket *bucket = sink->recent;
    if (!bucket) {
        return rt_out_of_memory(error);
    }
    size_t old_capacity = bucket->records.capacity;
    rt_out_append_bytes(&bucket->records, record->payload);
    bucket->record_count++;
    if (bucket->records.size >= sink->block_size && !post(sink, bucket, error)) {
        return false;
    }
    sink->buffered_bytes += bucket->records.capacity - old_capacity;
    return sink->buffered_bytes < BUFFER_BUDGET_BYTES || sink_flush(sink, error);
}

static bool sink_write(void *opened, const RtRecord *records, size_t count, RtError *error) {
    bool is_written = true;
    for (size_t i = 0; i < count && is_written; i++) {
        is_written = write_record(opened, &records[i], error);
    }
    return is_written;
}

static void sink_close(void *opened) {
    PostingSink *sink = opened;
    tdestroy(sink->by_route, destroy_bucket);
    rt_out_destroy(&sink->header);
    rt_commit_policy_destroy(&sink->commit);
    free(sink);
}

// A file can end only with a block, so a block is no larger than a file should be.
static bool choose_block_size(PostingSink *sink, RtError *error) {
    const RtPacking *packing = sink->endpoint->packing;
    int64_t file_size = BLOCK_BYTES;
    bool is_read =
        rt_option_memory_size(sink->endpoint, "sink.rolling-policy.file-size", &file_size, error);
    sink->block_size = MIN((size_t)file_size, packing ? packing->block_size : BLOCK_BYTES);
    return is_read;
}

static bool make_header(PostingSink *sink, RtError *error) {
    const RtEndpoint *endpoint = sink->endpoint;
    if (endpoint->packing) {
        endpoint->packing->put_header(endpoint->packing, &sink->header);
    } else {
        rt_out_append_string(&sink->header, rt_endpoint_property(endpoint, RT_PROPERTY_HEADER, ""));
    }
    return !sink->header.is_exhausted || rt_out_of_memory(error);
}

static void *sink_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    PostingSink *sink = rt_allocate(sizeof *sink, error);
    if (!sink) {
        return NULL;
    }
    *sink = (PostingSink){endpoint, rt_task_of(host), .flush_at_ms = RT_TIME_MAX};
    if (!rt_commit_policy_open(&sink->commit, endpoint, error) || !choose_block_size(sink, error) ||
        !make_header(sink, error)) {
        sink_close(sink);
        return NULL;
    }
    return sink;
}

const RtSinkType *rt_posting_file_sink(void) {
    static const RtSinkType type = {.open = sink_open,
                                    .write = sink_write,
                                    .flush = sink_flush,
                                    .flush_at_ms = sink_flush_at_ms,
                                    .has_own_schedule = true,
                                    .finish = sink_flush,
                                    .close = sink_close};
    return &type;
}

// ---- Completing partitions

typedef struct Timing {
    StdBytes route;
    int64_t time_ms;
} Timing;

static bool time_commit(RtTask *task, void *argument, RtError *error) {
    Timing *timing = argument;
    const PostingSink *sink = task->sink;
    RtPath route;
    if (!rt_path_format(&route, "%.*s", timing->route.length, timing->route.data)) {
        return rt_endpoint_error(sink->endpoint, error, "cannot commit (%m): '%s'", route.text);
    }
    bool is_known =
        rt_commit_time(&sink->commit, route.text, timing->time_ms, &timing->time_ms, error);
    if (rt_endpoint_property(sink->endpoint, RT_FILE_IS_BATCH, NULL)) {
        timing->time_ms = RT_TIME_MAX;
    }
    return is_known;
}

bool rt_task_commit_time(RtTask *task, StdBytes route, int64_t *time_ms, RtError *error) {
    Timing timing = {route, *time_ms};
    bool is_known = rt_task_enter(task, time_commit, &timing, error);
    *time_ms = timing.time_ms;
    return is_known;
}

typedef struct Question {
    StdBytes route;
    bool is_named;
} Question;

// A folder whose name is no value of its column is not that partition's.
static bool test_route(RtTask *task, void *argument, RtError *error) {
    Question *question = argument;
    const RtEndpoint *endpoint = task->plan->endpoint;
    RtPath route;
    if (!endpoint->split_test.is_wanted ||
        !rt_path_format(&route, "%.*s", question->route.length, question->route.data)) {
        return true;
    }
    size_t key_count = (size_t)rt_endpoint_property_count(endpoint, RT_FILE_PARTITION_KEY);
    StdBytes *values = rt_allocate(key_count * sizeof *values, error);
    RtSplitFilter *filter = values ? rt_split_filter_open(endpoint, &task->host, error) : NULL;
    RtPartitionText room;
    bool is_wanted = false;
    question->is_named = filter && !rt_table_partition(endpoint, route.text, &room, values) &&
                         rt_split_filter_test(filter, values, &is_wanted, &(RtError){0}) &&
                         is_wanted;
    bool is_tested = filter != NULL;
    rt_split_filter_close(filter);
    free(values);
    return is_tested;
}

bool rt_task_is_in_named_partition(RtTask *task, StdBytes route, bool *is_named, RtError *error) {
    Question question = {route};
    bool is_tested = rt_task_enter(task, test_route, &question, error);
    *is_named = question.is_named;
    return is_tested;
}
