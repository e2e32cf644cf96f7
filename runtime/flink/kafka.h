// The native side of Kafka tables, beside Flink's connector. A jar's library is linked with these
// stand-ins in place of the plug-in, and so needs no client library.
#pragma once
#include "runtime/job/job.h"

// Gives the messages that java/KafkaMessages.java has fed its task, as one chunk.
const RtSourceType *rt_flink_kafka_source(void);

// Posts blocks of messages for java/KafkaOutput.java.
const RtSinkType *rt_flink_kafka_sink(void);

// Checks the options of each Kafka table, and adds what they come to as properties for Java.
bool rt_flink_kafka_describe(RtJob *job, RtError *error);
