package stc.flink;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.KafkaException;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.config.ConfigDef;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.serialization.ByteArraySerializer;

/** Turns a table's 'properties.*' into those of Kafka's Java client, and refuses what it lacks. */
final class KafkaProperties {
    private static final String PREFIX = "properties.";
    private static final String JAAS = "sasl.jaas.config";

    /** Flink's connector has the client under this package. */
    private static final String SHADED = "org.apache.flink.kafka.shaded.org.apache.kafka.";

    /** Those of Flink's connector, and those that earlier clients had and that have no effect. */
    private static final Set<String> OTHERS =
        Set.of("client.id.prefix", "commit.offsets.on.checkpoint", "flink.disable-metrics",
               "partition.discovery.interval.ms", "register.consumer.metrics",
               "register.producer.metrics", "auto.include.jmx.reporter",
               "flink.partition-discovery.interval-millis", "zookeeper.connect");

    /** Java's names for those of librdkafka's own that mean the same. */
    private static final Map<String, String> RENAMINGS =
        Map.of("compression.codec", "compression.type", "fetch.wait.max.ms", "fetch.max.wait.ms",
               "message.max.bytes", "max.request.size", "message.timeout.ms", "delivery.timeout.ms",
               "queue.buffering.max.ms", "linger.ms", "request.required.acks", "acks",
               "sasl.mechanisms", "sasl.mechanism", "ssl.ca.location", "ssl.truststore.location",
               "ssl.ca.pem", "ssl.truststore.certificates");

    private KafkaProperties() {}

    static Properties ofConsumer(Plan.Table table) {
        Map<String, String> given = translate(table);
        given.put("key.deserializer", ByteArrayDeserializer.class.getName());
        given.put("value.deserializer", ByteArrayDeserializer.class.getName());
        given.put("allow.auto.create.topics", "false");
        given.putIfAbsent("enable.auto.commit", "false");
        given.putIfAbsent("max.poll.records", "4096"); // One poll fills several chunks.
        given.putIfAbsent("client.id.prefix", given.getOrDefault("client.id", "stc-" + table.name));
        return checked(table, given, ConsumerConfig.configDef());
    }

    static Properties ofProducer(Plan.Table table) {
        Map<String, String> given = translate(table);
        given.put("key.serializer", ByteArraySerializer.class.getName());
        given.put("value.serializer", ByteArraySerializer.class.getName());
        given.putIfAbsent("batch.size", "131072");
        given.putIfAbsent("transaction.timeout.ms", "900000"); // The most that a broker allows.
        return checked(table, given, ProducerConfig.configDef());
    }

    private static Properties checked(Plan.Table table, Map<String, String> given,
                                      ConfigDef rules) {
        try {
            rules.parse(given);
        } catch (KafkaException mistake) {
            throw table.error(mistake.getMessage());
        }
        Properties properties = new Properties();
        properties.putAll(given);
        return properties;
    }

    private static Map<String, String> translate(Plan.Table table) {
        Map<String, String> given = new HashMap<>();
        table.options.forEach((key, value) -> {
            if (key.startsWith(PREFIX)) {
                given.put(key.substring(PREFIX.length()), value);
            }
        });
        if (given.containsKey("ssl.ca.location") || given.containsKey("ssl.ca.pem") ||
            given.containsKey("ssl.truststore.certificates")) {
            given.putIfAbsent("ssl.truststore.type", "PEM");
        }
        if (given.containsKey("ssl.keystore.key")) {
            given.putIfAbsent("ssl.keystore.type", "PEM");
        }
        RENAMINGS.forEach((theirs, name) -> {
            if (given.containsKey(theirs)) {
                given.putIfAbsent(name, given.remove(theirs));
            }
        });
        translateLogin(given);
        given.keySet().forEach(name -> checkName(table, name));
        given.replaceAll(KafkaProperties::withShadedClasses);
        return given;
    }

    private static void translateLogin(Map<String, String> given) {
        if (given.containsKey("sasl.username") && given.containsKey("sasl.password")) {
            boolean isScram = given.getOrDefault("sasl.mechanism", "").startsWith("SCRAM");
            given.putIfAbsent(
                JAAS,
                SHADED + "common.security." + (isScram ? "scram.Scram" : "plain.Plain") +
                    "LoginModule required username=" + quoted(given.remove("sasl.username")) +
                    " password=" + quoted(given.remove("sasl.password")) + ";");
        }
    }

    private static String quoted(String text) {
        String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
    }

    private static void checkName(Plan.Table table, String name) {
        String option = "option '" + PREFIX + name + "' is not supported";
        if (name.equals("transactional.id")) {
            throw table.error(option + ": use 'sink.transactional-id-prefix'");
        }
        if (!ConsumerConfig.configNames().contains(name) &&
            !ProducerConfig.configNames().contains(name) &&
            !AdminClientConfig.configNames().contains(name) && !OTHERS.contains(name)) {
            throw table.error(option + " on a cluster: Kafka's Java client lacks it");
        }
    }

    // A login starts with its class, and the rest of it is the user's text.
    private static String withShadedClasses(String name, String value) {
        if (name.equals(JAAS)) {
            return value.replaceFirst("^\\s*org\\.apache\\.kafka\\.", SHADED);
        }
        return name.matches(".*\\.(class|classes|reporters|assignment\\.strategy)")
            ? value.replaceAll("(?<![\\w.])org\\.apache\\.kafka\\.", SHADED)
            : value;
    }
}
