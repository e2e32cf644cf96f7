// Translates a table's `properties.*`, which have the names and the defaults of Kafka's Java
// client, into librdkafka's configuration.
#pragma once
#include "runtime/plugins/kafka/client.h"

#define RT_KAFKA_PROPERTY "properties."

enum {
    RT_KAFKA_DEFAULT_DELIVERY_MS = 120 * 1000,
    RT_KAFKA_DEFAULT_API_MS = 60 * 1000,
};

// The caller owns the result. NULL on failure.
rd_kafka_conf_t *rt_kafka_configure(const RtKafkaSetup *setup, RtError *error);

// A translation under way, which fails by raising.
typedef struct RtKafkaTranslation {
    StdContext context;
    const RtKafkaSetup *setup;
    rd_kafka_conf_t *configuration;
} RtKafkaTranslation;

// What the table gives for the Java property.
const char *rt_kafka_given(RtKafkaTranslation *t, const char *name, const char *fallback);

// Sets a property of librdkafka, on behalf of the Java property `origin`.
void rt_kafka_set(RtKafkaTranslation *t, const char *origin, const char *name, const char *value);

// Translates the stores of TLS and the login of SASL.
void rt_kafka_translate_security(RtKafkaTranslation *t);
