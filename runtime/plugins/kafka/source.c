#include "runtime/plugins/kafka/source.h"

#include "runtime/plugins/kafka/fetcher.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    CHECK_INTERVAL_MS = 1000,
    LAST_COMMIT_MS = 5000,
    LONGEST_BUSY_STEP_MS = 10,
};

typedef struct Source {
    RtKafkaConsumer consumer;
    RtKafkaFetcher fetcher;
    bool is_restored;
    bool has_started;
    int started_count; // Of the partitions.
    int ended_count;

    int64_t now_ms;
    int64_t check_at_ms;
    int64_t discovery_at_ms;
    int64_t commit_at_ms;
    // Idleness has a clock that nearly stands still while the job is too busy to read.
    int64_t idle_clock_ms;
    bool was_waiting;

    RtCursor *saved; // While it is being restored.
} Source;

static bool attempt(Source *source, void (*work)(void *), RtError *error) {
    StdFailure *failure = &source->consumer.context.failure;
    return rt_attempt(failure, work, source, error);
}

// ---- Opening and closing

static void read_options(void *argument) {
    RtKafkaConsumer *consumer = &((Source *)argument)->consumer;
    const RtEndpoint *endpoint = consumer->endpoint;
    bool has_upserts = rt_endpoint_property(endpoint, RT_KAFKA_READS_UPSERTS, NULL);
    RtKafkaMistake mistake = rt_kafka_read_scan_options(&consumer->context.arena, endpoint,
                                                        has_upserts, &consumer->options);
    if (mistake.key) {
        std_fail_with(&consumer->context, mistake.text);
    }
    if (consumer->options.pattern) {
        consumer->pattern = rt_name_pattern_open(&consumer->context, consumer->options.pattern);
    }
}

static bool open_client(RtKafkaConsumer *consumer, RtError *error) {
    static const char *const resets[] = {[RT_KAFKA_RESET_NONE] = "error",
                                         [RT_KAFKA_RESET_EARLIEST] = "earliest",
                                         [RT_KAFKA_RESET_LATEST] = "latest"};
    // A partition that ends with a transaction's marker is known to be over only by an empty fetch.
    bool is_bounded = consumer->options.stop.mode != RT_KAFKA_UNBOUNDED;
    const RtOption settings[] = {{"enable.partition.eof", "true"},
                                 {"enable.auto.commit", "false"},
                                 {"enable.auto.offset.store", "false"},
                                 {"allow.auto.create.topics", "false"},
                                 {"auto.offset.reset", resets[consumer->options.reset]},
                                 {is_bounded ? "fetch.wait.max.ms" : NULL, "20"},
                                 {0}};
    RtKafkaSetup setup = {consumer->endpoint, consumer->host, RD_KAFKA_CONSUMER, settings};
    consumer->client = rt_kafka_client_open(&setup, error);
    if (consumer->client) {
        consumer->handle = rt_kafka_client_handle(consumer->client);
        consumer->commit_replies = rd_kafka_queue_new(consumer->handle);
    }
    return consumer->client != NULL;
}

static void close_source(void *argument) {
    Source *source = argument;
    RtKafkaConsumer *consumer = &source->consumer;
    if (consumer->client) {
        rt_kafka_serve_commits(consumer, LAST_COMMIT_MS);
        rt_kafka_fetcher_destroy(&source->fetcher);
        rt_kafka_release_partitions(consumer);
        rd_kafka_queue_destroy(consumer->commit_replies);
        rt_kafka_client_close(consumer->client);
    }
    if (consumer->waker >= 0) {
        close(consumer->waker);
    }
    std_context_destroy(&consumer->context);
    free(source);
}

static void *open_source(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Source *source = rt_allocate(sizeof *source, error);
    if (!source) {
        return NULL;
    }
    RtKafkaConsumer *consumer = &source->consumer;
    std_context_init(&consumer->context, &consumer->context.arena);
    consumer->endpoint = endpoint;
    consumer->host = host;
    consumer->waker = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    bool is_open =
        (consumer->waker >= 0 || rt_endpoint_error(endpoint, error, "%s", strerror(errno))) &&
        (attempt(source, read_options, error) ||
         rt_endpoint_error(endpoint, error, "%s", consumer->context.failure.message)) &&
        open_client(consumer, error);
    if (!is_open) {
        close_source(source);
        return NULL;
    }
    rt_kafka_fetcher_init(&source->fetcher, consumer);
    return source;
}

// ---- Chores

static int64_t next_time_ms(const Source *source, int64_t interval_ms) {
    return interval_ms > 0 ? rt_time_after(source->now_ms, interval_ms) : RT_TIME_MAX;
}

// This waits for a restore, whose offsets take the place of the startup mode. As in Flink, a
// partition that a checkpoint does not know is read from its beginning.
static void start(Source *source) {
    RtKafkaConsumer *consumer = &source->consumer;
    rt_kafka_find_partitions(consumer, source->is_restored ? RD_KAFKA_OFFSET_BEGINNING
                                                           : RD_KAFKA_OFFSET_INVALID);
    rt_kafka_resolve_offsets(consumer);
    source->has_started = true;
    source->now_ms = rt_kafka_clock_ms();
    source->discovery_at_ms = next_time_ms(source, consumer->options.discovery_interval_ms);
    source->commit_at_ms = next_time_ms(source, consumer->options.auto_commit_interval_ms);
}

static void fetch_new_partitions(Source *source) {
    while (source->started_count < source->consumer.partitions.count) {
        RtKafkaPartition *partition = source->consumer.partitions.items[source->started_count++];
        partition->heard_ms = source->idle_clock_ms;
        partition->is_over = MAX(partition->offset, 0) >= partition->stop_offset;
        if (!partition->is_over) {
            rt_kafka_fetcher_start(&source->fetcher, partition);
        }
    }
}

static void read_clock(Source *source) {
    int64_t step_ms = rt_kafka_clock_ms() - source->now_ms;
    source->now_ms += step_ms;
    source->idle_clock_ms += source->was_waiting ? step_ms : MIN(step_ms, LONGEST_BUSY_STEP_MS);
}

static void do_chores(void *argument) {
    Source *source = argument;
    RtKafkaConsumer *consumer = &source->consumer;
    if (!source->has_started) {
        start(source);
    }
    read_clock(source);
    if (source->now_ms >= source->check_at_ms) {
        source->check_at_ms = source->now_ms + CHECK_INTERVAL_MS;
        rt_kafka_serve_commits(consumer, 0);
        RtError error;
        if (!rt_kafka_client_check(consumer->client, &error)) {
            std_fail_with(&consumer->context, error.message);
        }
    }
    if (source->now_ms >= source->commit_at_ms) {
        source->commit_at_ms = next_time_ms(source, consumer->options.auto_commit_interval_ms);
        rt_kafka_commit_offsets(consumer, false);
    }
    rt_kafka_finish_discovery(consumer);
    if (source->now_ms >= source->discovery_at_ms) {
        source->discovery_at_ms = next_time_ms(source, consumer->options.discovery_interval_ms);
        rt_kafka_begin_discovery(consumer);
    }
    fetch_new_partitions(source);
}

// ---- Reading

// How much longer the partition may be silent before it is idle. One with a backlog never is.
static int64_t patience_ms(const Source *source, const RtKafkaPartition *partition) {
    int64_t timeout_ms = source->consumer.endpoint->idle_timeout_ms;
    if (timeout_ms == 0 || !partition->is_caught_up ||
        partition->told_state != RT_PARTITION_ACTIVE) {
        return RT_TIME_MAX;
    }
    return timeout_ms - (source->idle_clock_ms - partition->heard_ms);
}

static RtReadStatus tell(Source *source, RtKafkaPartition *partition, RtPartitionState state,
                         RtMessages *messages) {
    if (state == RT_PARTITION_ENDED) {
        rt_kafka_fetcher_stop(partition);
        source->ended_count++;
    }
    partition->told_state = state;
    messages->partition =
        (RtPartitionNews){partition->topic->name, partition->number, partition->index,
                          source->consumer.partitions.count, state};
    return RT_READ_DATA;
}

// Tells of a partition that has ended or turned idle without a message, if there is one.
static bool tell_change(Source *source, RtMessages *messages) {
    LIST_EACH (item, source->consumer.partitions) {
        RtKafkaPartition *partition = *item;
        bool has_changed = partition->is_over ? partition->told_state != RT_PARTITION_ENDED
                                              : patience_ms(source, partition) <= 0;
        if (has_changed && partition != source->fetcher.held_partition) {
            tell(source, partition, partition->is_over ? RT_PARTITION_ENDED : RT_PARTITION_IDLE,
                 messages);
            return true;
        }
    }
    return false;
}

static RtReadStatus hand_over(Source *source, RtKafkaPartition *partition, RtMessages *messages) {
    if (messages->count > 0) {
        partition->offset = rt_message_at(messages, messages->count - 1)->offset + 1;
    }
    partition->heard_ms = source->idle_clock_ms;
    return tell(source, partition, partition->is_over ? RT_PARTITION_ENDED : RT_PARTITION_ACTIVE,
                messages);
}

static RtReadStatus end(Source *source) {
    if (source->consumer.options.auto_commit_interval_ms > 0) {
        rt_kafka_commit_offsets(&source->consumer, false);
    }
    return RT_READ_END;
}

static RtReadStatus await(const Source *source, RtRead *read) {
    int64_t until_ms = MIN(source->check_at_ms, MIN(source->discovery_at_ms, source->commit_at_ms));
    int64_t wait_ms = until_ms - source->now_ms;
    LIST_EACH (partition, source->consumer.partitions) {
        wait_ms = MIN(wait_ms, patience_ms(source, *partition));
    }
    RtHost *host = source->consumer.host;
    read->descriptor = source->consumer.waker;
    read->retry_at_ms = host->now_ms(host) + wait_ms;
    return RT_READ_WAIT;
}

static RtReadStatus next_chunk(Source *source, RtRead *read, RtError *error) {
    const RtKafkaConsumer *consumer = &source->consumer;
    RtKafkaPartition *partition = NULL;
    // After a wait, what has come is taken first, as it keeps its partition from being idle.
    if (!source->was_waiting && tell_change(source, read->messages)) {
        return RT_READ_DATA;
    }
    if (consumer->options.stop.mode != RT_KAFKA_UNBOUNDED &&
        source->ended_count == consumer->partitions.count) {
        return end(source);
    }
    if (!rt_kafka_fetcher_take(&source->fetcher, read, &partition, error)) {
        return RT_READ_FAILED;
    }
    if (partition) {
        return hand_over(source, partition, read->messages);
    }
    return tell_change(source, read->messages) ? RT_READ_DATA : await(source, read);
}

static RtReadStatus read_source(void *argument, RtRead *read, RtError *error) {
    Source *source = argument;
    if (source->was_waiting) {
        eventfd_read(source->consumer.waker, &(eventfd_t){0});
    }
    RtReadStatus status =
        attempt(source, do_chores, error) ? next_chunk(source, read, error) : RT_READ_FAILED;
    source->was_waiting = status == RT_READ_WAIT;
    return status;
}

// ---- Surveying

// It counts offsets, of which a partition that stops at a time may not have its last yet.
static RtSurvey survey(const void *argument) {
    const RtKafkaConsumer *consumer = &((const Source *)argument)->consumer;
    RtSurvey survey = {.is_bounded = consumer->options.stop.mode != RT_KAFKA_UNBOUNDED,
                       .partition_count = consumer->partitions.count};
    for (int i = 0; survey.is_bounded && i < consumer->partitions.count; i++) {
        const RtKafkaPartition *partition = consumer->partitions.items[i];
        int64_t stop_offset = MAX(partition->stop_offset, 0);
        if (stop_offset == RT_KAFKA_NO_STOP ||
            __builtin_add_overflow(survey.total, stop_offset, &survey.total)) {
            survey.total = 0;
            break;
        }
        survey.done +=
            partition->is_over ? stop_offset : MIN(MAX(partition->offset, 0), stop_offset);
    }
    return survey;
}

static const char *name_partition(const void *argument, int32_t index, int32_t *number) {
    const RtKafkaPartition *partition =
        ((const Source *)argument)->consumer.partitions.items[index];
    *number = partition->number;
    return partition->topic->name.data;
}

// ---- Checkpoints

static bool save(void *argument, const RtPosition *position, RtError *error) {
    Source *source = argument;
    if (!source->has_started && !attempt(source, do_chores, error)) {
        return false;
    }
    rt_kafka_save_partitions(&source->consumer, position);
    return true;
}

static void restore_partitions(void *argument) {
    Source *source = argument;
    rt_kafka_restore_partitions(&source->consumer, source->saved);
}

static bool restore(void *argument, RtCursor *saved, bool *repeats_split, RtError *error) {
    Source *source = argument;
    *repeats_split = false;
    source->is_restored = true;
    source->saved = saved;
    return attempt(source, restore_partitions, error);
}

static void confirm(void *argument, bool is_over) {
    Source *source = argument;
    if (source->consumer.options.commits_checkpoints) {
        rt_kafka_commit_offsets(&source->consumer, !is_over);
    }
}

const RtSourceType *rt_kafka_source(void) {
    static const RtSourceType type = {.open = open_source,
                                      .read = read_source,
                                      .close = close_source,
                                      .has_messages = true,
                                      .save = save,
                                      .restore = restore,
                                      .confirm = confirm,
                                      .survey = survey,
                                      .name_partition = name_partition};
    return &type;
}
