// A property that is in no table here has the same name and meaning in librdkafka, or is its own.
#include "runtime/plugins/kafka/properties.h"

#include "runtime/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

// Those that stc reads elsewhere, and those that tune what only the Java client has.
static const char *const unpassed_names[] = {
    // Security.
    "sasl.jaas.config", "ssl.key.password", "ssl.keystore.certificate.chain", "ssl.keystore.key",
    "ssl.keystore.location", "ssl.keystore.password", "ssl.keystore.type",
    "ssl.truststore.certificates", "ssl.truststore.location", "ssl.truststore.password",
    "ssl.truststore.type",
    // Flink's own.
    "client.id.prefix", "commit.offsets.on.checkpoint", "flink.disable-metrics",
    "flink.partition-discovery.interval-millis", "partition.discovery.interval.ms",
    "register.consumer.metrics", "register.producer.metrics",
    // Messages are bytes, and partitions are assigned without the group.
    "key.deserializer", "key.serializer", "value.deserializer", "value.serializer",
    "exclude.internal.topics", "group.protocol", "group.remote.assignor", "max.poll.*",
    "partition.assignment.strategy",
    // Tuning.
    "auto.include.jmx.reporter", "client.dns.lookup", "compression.gzip.level",
    "compression.lz4.level", "compression.zstd.level", "enable.metrics.push", "max.block.ms",
    "metadata.max.idle.ms", "metadata.recovery.*", "metrics.*",
    "partitioner.adaptive.partitioning.enable", "partitioner.availability.timeout.ms",
    "retry.backoff.max.ms", "sasl.login.connect.*", "sasl.login.read.*", "sasl.login.refresh.*",
    "sasl.login.retry.*", "socket.connection.setup.timeout.max.ms", "ssl.keymanager.algorithm",
    "ssl.secure.random.implementation", "ssl.trustmanager.algorithm", "zookeeper.connect"};

static const RtOption refusals[] = {
    {"interceptor.classes", "it names Java classes"},
    {"metric.reporters", "it names Java classes"},
    {"partitioner", "use 'sink.partitioner'"},
    {"partitioner.class", "use 'sink.partitioner'"},
    {"sasl.client.callback.handler.class", "it names a Java class"},
    {"sasl.login.callback.handler.class", "it names a Java class"},
    {"sasl.login.class", "it names a Java class"},
    {"security.providers", "it names Java classes"},
    {"ssl.engine.factory.class", "it names a Java class"},
    {"transactional.id", "use 'sink.transactional-id-prefix'"},
};

static const RtOption renamings[] = {
    {"fetch.max.wait.ms", "fetch.wait.max.ms"},
    {"metadata.max.age.ms", "topic.metadata.refresh.interval.ms"},
    {"receive.buffer.bytes", "socket.receive.buffer.bytes"},
    {"send.buffer.bytes", "socket.send.buffer.bytes"},
};

// Values that librdkafka spells in another way.
static const struct {
    const char *name;
    const char *value;
    RtOption setting;
} respellings[] = {
    {"auto.offset.reset", "none", {"auto.offset.reset", "error"}},
    {"batch.size", "0", {"batch.size", "1"}},
    {"connections.max.idle.ms", "-1", {"connections.max.idle.ms", "0"}},
    {"partitioner.ignore.keys", "false", {"partitioner", "murmur2_random"}},
    {"partitioner.ignore.keys", "true", {"partitioner", "random"}},
    {"receive.buffer.bytes", "-1", {"socket.receive.buffer.bytes", "0"}},
    {"send.buffer.bytes", "-1", {"socket.send.buffer.bytes", "0"}},
    {"ssl.endpoint.identification.algorithm",
     "",
     {"ssl.endpoint.identification.algorithm", "none"}},
};

// Sizes and times for which Java's client takes more values. One past a limit stands for the limit.
static const struct {
    const char *name; // librdkafka's.
    int64_t least;
    int64_t most;
} limits[] = {
    {"auto.commit.interval.ms", 0, 86400000},
    {"connections.max.idle.ms", 0, INT32_MAX},
    {"fetch.max.bytes", 1000000, INT32_MAX - 512},
    {"fetch.min.bytes", 1, 100000000},
    {"fetch.wait.max.ms", 0, 300000},
    {"max.partition.fetch.bytes", 1, 1000000000},
    {"message.max.bytes", 1000, 1000000000},
    {"queue.buffering.max.kbytes", 1, INT32_MAX},
    {"reconnect.backoff.max.ms", 0, 3600000},
    {"reconnect.backoff.ms", 0, 3600000},
    {"request.timeout.ms", 1, 900000},
    {"retry.backoff.ms", 1, 300000},
    {"session.timeout.ms", 1, 3600000},
    {"socket.connection.setup.timeout.ms", 1000, INT32_MAX},
    {"socket.receive.buffer.bytes", 0, 100000000},
    {"socket.send.buffer.bytes", 0, 100000000},
    {"socket.timeout.ms", 10, 300000},
    {"topic.metadata.refresh.interval.ms", 0, 3600000},
};

static const RtOption common_defaults[] = {
    {"client.id", "stc"},
    {"reconnect.backoff.ms", "50"},
    {"reconnect.backoff.max.ms", "1000"},
    {"socket.connection.setup.timeout.ms", "10000"},
    {"socket.nagle.disable", "true"},
    {0},
};

static const RtOption consumer_defaults[] = {
    {"check.crcs", "true"},
    {"enable.auto.commit", "false"},
    {"isolation.level", "read_uncommitted"},
    {"max.poll.interval.ms",
     "3600000"},                      // Unused without joining, but it limits session.timeout.ms.
    {"queued.min.messages", "30000"}, // More would cost memory, and gain no speed.
    {0},
};

static const RtOption producer_defaults[] = {
    {"batch.size", "131072"}, // Eight times Java's, as librdkafka puts one batch in a request.
    {"delivery.timeout.ms", "120000"},
    {"message.max.bytes", "1048576"},
    {"partitioner", "murmur2_random"},
    {"queue.buffering.max.kbytes", "32768"},
    {0},
};

const char *rt_kafka_given(RtKafkaTranslation *t, const char *name, const char *fallback) {
    const char *key = std_arena_format(&t->context.arena, RT_KAFKA_PROPERTY "%s", name);
    return rt_endpoint_option(t->setup->endpoint, key, fallback);
}

static const char *within_limits(RtKafkaTranslation *t, const char *name, const char *value) {
    for (int i = 0; i < STD_COUNT(limits); i++) {
        if (strcmp(limits[i].name, name) == 0 && !rt_option_expectation(RT_OPTION_AMOUNT, value)) {
            int64_t number = strtoll(value, NULL, 10);
            number = MIN(MAX(number, limits[i].least), limits[i].most);
            return std_arena_format(&t->context.arena, "%" PRId64, number);
        }
    }
    return value;
}

void rt_kafka_set(RtKafkaTranslation *t, const char *origin, const char *name, const char *value) {
    char cause[512];
    rd_kafka_conf_res_t result = rd_kafka_conf_set(
        t->configuration, name, within_limits(t, name, value), cause, sizeof cause);
    if (result == RD_KAFKA_CONF_UNKNOWN) {
        std_fail(&t->context, "option '" RT_KAFKA_PROPERTY "%s' is not supported", origin);
    }
    if (result != RD_KAFKA_CONF_OK) {
        std_fail(&t->context, "option '" RT_KAFKA_PROPERTY "%s': %s", origin, cause);
    }
}

static void set_all(RtKafkaTranslation *t, const RtOption *settings) {
    for (; settings && settings->key; settings++) {
        rt_kafka_set(t, settings->key, settings->key, settings->value);
    }
}

static int64_t read_count(RtKafkaTranslation *t, const char *name, const char *value) {
    const char *expected = rt_option_expectation(RT_OPTION_COUNT, value);
    if (expected) {
        std_fail(&t->context, "option '" RT_KAFKA_PROPERTY "%s' must be %s, not '%s'", name,
                 expected, value);
    }
    return strtoll(value, NULL, 10);
}

// As in Java, a producer is idempotent unless a property rules that out.
static bool can_be_idempotent(RtKafkaTranslation *t) {
    static const char in_flight[] = "max.in.flight.requests.per.connection";
    const char *acks = rt_kafka_given(t, "acks", "all");
    return (strcasecmp(acks, "all") == 0 || strcmp(acks, "-1") == 0) &&
           strcmp(rt_kafka_given(t, "retries", ""), "0") != 0 &&
           read_count(t, in_flight, rt_kafka_given(t, in_flight, "5")) <= 5;
}

// The system's OpenSSL offers TLS 1.2 and 1.3, and librdkafka cannot turn either off.
static void check_protocols(RtKafkaTranslation *t, const char *name, const char *value) {
    bool is_highest = strcmp(name, "ssl.protocol") == 0;
    if (!strstr(value, "TLSv1.2") &&
        !(is_highest && (strcmp(value, "TLS") == 0 || strcmp(value, "TLSv1.3") == 0))) {
        std_fail(&t->context, "option '" RT_KAFKA_PROPERTY "%s' is not supported without TLSv1.2",
                 name);
    }
}

// Returns false if the property needs no such care.
static bool translate_specially(RtKafkaTranslation *t, const char *name, const char *value) {
    bool is_producer = t->setup->type == RD_KAFKA_PRODUCER;
    if (strcmp(name, "buffer.memory") == 0) {
        int64_t kilobytes = ((read_count(t, name, value) - 1) / 1024) + 1;
        rt_kafka_set(t, name, "queue.buffering.max.kbytes",
                     std_arena_format(&t->context.arena, "%" PRId64, kilobytes));
    } else if (strcmp(name, "max.request.size") == 0) {
        read_count(t, name, value);
        if (is_producer) {
            rt_kafka_set(t, name, "message.max.bytes", value);
        }
    } else if (strcmp(name, "request.timeout.ms") == 0) {
        rt_kafka_set(t, name, is_producer ? name : "socket.timeout.ms", value);
    } else if (strcmp(name, "default.api.timeout.ms") == 0) {
        read_count(t, name, value);
    } else if (strcmp(name, "ssl.protocol") == 0 || strcmp(name, "ssl.enabled.protocols") == 0) {
        check_protocols(t, name, value);
    } else {
        return false;
    }
    return true;
}

static void translate_property(RtKafkaTranslation *t, const char *name, const char *value) {
    for (int i = 0; i < STD_COUNT(unpassed_names); i++) {
        if (rt_option_key_matches(unpassed_names[i], name)) {
            return;
        }
    }
    for (int i = 0; i < STD_COUNT(refusals); i++) {
        if (strcmp(refusals[i].key, name) == 0) {
            if (!*value) { // An empty list of classes, as Java's client shows its default.
                return;
            }
            std_fail(&t->context, "option '" RT_KAFKA_PROPERTY "%s' is not supported: %s", name,
                     refusals[i].value);
        }
    }
    for (int i = 0; i < STD_COUNT(respellings); i++) {
        if (!strcmp(respellings[i].name, name) && !strcasecmp(respellings[i].value, value)) {
            rt_kafka_set(t, name, respellings[i].setting.key, respellings[i].setting.value);
            return;
        }
    }
    const char *own_name = name;
    for (int i = 0; i < STD_COUNT(renamings); i++) {
        own_name = strcmp(renamings[i].key, name) == 0 ? renamings[i].value : own_name;
    }
    if (!translate_specially(t, name, value)) {
        rt_kafka_set(t, name, own_name, value);
    }
}

static int64_t configured_number(const RtKafkaTranslation *t, const char *name) {
    char text[24] = "";
    rd_kafka_conf_get(t->configuration, name, text, &(size_t){sizeof text});
    return strtoll(text, NULL, 10);
}

// As in Java, the first pause may be longer than the longest, and then stays the same.
static void reconcile_backoff(RtKafkaTranslation *t) {
    static const char longest[] = "reconnect.backoff.max.ms";
    int64_t first_ms = configured_number(t, "reconnect.backoff.ms");
    if (first_ms > configured_number(t, longest)) {
        rt_kafka_set(t, longest, longest,
                     std_arena_format(&t->context.arena, "%" PRId64, first_ms));
    }
}

static void translate(void *argument) {
    RtKafkaTranslation *t = argument;
    bool is_producer = t->setup->type == RD_KAFKA_PRODUCER;
    set_all(t, common_defaults);
    set_all(t, is_producer ? producer_defaults : consumer_defaults);
    if (is_producer && can_be_idempotent(t)) {
        set_all(t, (RtOption[]){{"enable.idempotence", "true"}, {0}});
    }
    LIST_EACH (option, t->setup->endpoint->options) {
        bool is_in_force = rt_endpoint_option(t->setup->endpoint, option->key, "") == option->value;
        if (is_in_force && rt_option_key_matches(RT_KAFKA_PROPERTY "*", option->key)) {
            translate_property(t, option->key + strlen(RT_KAFKA_PROPERTY), option->value);
        }
    }
    reconcile_backoff(t);
    rt_kafka_translate_security(t);
    set_all(t, t->setup->settings);
}

rd_kafka_conf_t *rt_kafka_configure(const RtKafkaSetup *setup, RtError *error) {
    RtKafkaTranslation t = {.setup = setup, .configuration = rd_kafka_conf_new()};
    std_context_init(&t.context, &t.context.arena);
    if (!std_failure_catch(&t.context.failure, translate, &t)) {
        rt_endpoint_error(setup->endpoint, error, "%s", t.context.failure.message);
        rd_kafka_conf_destroy(t.configuration);
        t.configuration = NULL;
    }
    std_context_destroy(&t.context);
    return t.configuration;
}
