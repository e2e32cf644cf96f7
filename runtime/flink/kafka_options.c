// Reads a Kafka table's options as the standalone job does, so that Java parses none of them again.
#include "runtime/flink/kafka.h"

#include "runtime/connectors/kafka/outgoing.h"
#include "runtime/connectors/kafka/scan_options.h"

#include <inttypes.h>

static void add_number(RtEndpoint *table, const char *key, int64_t number) {
    rt_endpoint_add_property(table, key, std_arena_format(table->arena, "%" PRId64, number));
}

// Its mode, its time, and then each partition with its offset.
static void add_bound(RtEndpoint *table, const char *key, const RtKafkaBound *bound) {
    add_number(table, key, bound->mode);
    add_number(table, key, bound->time_ms);
    LIST_EACH (item, bound->offsets) {
        add_number(table, key, item->partition);
        add_number(table, key, item->offset);
    }
}

static bool describe_source(RtEndpoint *table, RtError *error) {
    bool has_upserts = rt_endpoint_property(table, RT_KAFKA_READS_UPSERTS, NULL);
    RtKafkaScanOptions scan;
    RtKafkaMistake mistake = rt_kafka_read_scan_options(table->arena, table, has_upserts, &scan);
    if (mistake.key) {
        return rt_endpoint_error(table, error, "%s", mistake.text);
    }
    add_bound(table, "start", &scan.start);
    add_bound(table, "stop", &scan.stop);
    add_number(table, "reset", scan.reset);
    add_number(table, "discovery-ms", scan.discovery_interval_ms);
    add_number(table, "commits", scan.commits_checkpoints);
    return true;
}

static bool describe_sink(RtEndpoint *table, RtError *error) {
    static const char key[] = "sink.partitioner";
    RtKafkaPartitioner partitioner =
        rt_kafka_partitioner_named(rt_endpoint_option(table, key, "default"));
    add_number(table, "partitioner", partitioner);
    add_number(table, "sink-index", table->sink_index);
    return partitioner != RT_PARTITION_UNKNOWN ||
           rt_option_invalid(table, key, RT_KAFKA_PARTITIONERS, error);
}

static bool describe_table(RtEndpoint *table, RtError *error) {
    const char *connector = rt_endpoint_option(table, "connector", "");
    if (strcmp(connector, "kafka") != 0 && strcmp(connector, "upsert-kafka") != 0) {
        return true;
    }
    NameList topics = rt_option_split(table->arena, rt_endpoint_option(table, "topic", ""));
    LIST_EACH (topic, topics) {
        rt_endpoint_add_property(table, "topics", *topic);
    }
    if (topics.count == 0 && !rt_endpoint_option(table, "topic-pattern", NULL)) {
        return rt_endpoint_error(table, error, "option 'topic' names no topic");
    }
    return table->source ? describe_source(table, error) : describe_sink(table, error);
}

typedef struct Describing {
    RtJob *job;
    RtError *error;
    bool is_valid;
} Describing;

static void describe_tables(void *argument) {
    Describing *d = argument;
    LIST_EACH (step, d->job->steps) {
        LIST_EACH (stage, step->stages) {
            RtEndpoint *table = rt_stage_table(*stage);
            d->is_valid = d->is_valid && (!table || describe_table(table, d->error));
        }
    }
}

bool rt_flink_kafka_describe(RtJob *job, RtError *error) {
    Describing describing = {job, error, true};
    return rt_attempt(&job->failure, describe_tables, &describing, error) && describing.is_valid;
}
