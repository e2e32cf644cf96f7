package stc.flink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaSinkBuilder;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;

/** Hands the messages in the blocks of kafka_sink.c to Flink's sink. */
final class KafkaOutput
    implements KafkaRecordSerializationSchema<byte[]>, KafkaDatasetFacetProvider {
    /** In the order of RtKafkaPartitioner. */
    private enum Placing { BY_KEY, FIXED, IN_TURN }

    private final Plan.Table table;
    private final Placing placing;
    private final Map<String, Long> turns = new HashMap<>(); // Of each topic.

    private KafkaOutput(Plan.Table table) {
        this.table = table;
        placing = Placing.values()[(int)KafkaConnector.number(table, "partitioner")];
    }

    static void write(Plan.Table table, DataStream<byte[]> blocks, String uid) {
        boolean hasCheckpoints =
            blocks.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled();
        blocks.flatMap(new Splitter(), Parcels.TYPE)
            .setParallelism(blocks.getParallelism())
            .name("split")
            .uid(uid + " splitter")
            .sinkTo(sinkOf(table, hasCheckpoints))
            .setParallelism(blocks.getParallelism())
            .name(table.name)
            .uid(uid);
    }

    private static KafkaSink<byte[]> sinkOf(Plan.Table table, boolean hasCheckpoints) {
        DeliveryGuarantee guarantee = DeliveryGuarantee.valueOf(
            table.properties.get("guarantee").get(0).toUpperCase(Locale.ROOT).replace('-', '_'));
        KafkaSinkBuilder<byte[]> builder = KafkaSink.builder();
        builder.setKafkaProducerConfig(KafkaProperties.ofProducer(table))
            .setRecordSerializer(new KafkaOutput(table))
            .setDeliveryGuarantee(guarantee);
        if (guarantee != DeliveryGuarantee.EXACTLY_ONCE) {
            return builder.build();
        }
        if (!hasCheckpoints) {
            System.err.println("warning: table '" + table.name + "' is exactly-once, but the job "
                               + "takes no checkpoints, so its messages are committed only when "
                               + "its input ends");
        }
        String prefix = table.options.get("sink.transactional-id-prefix") + "-" + table.name + "-" +
                        KafkaConnector.number(table, "sink-index");
        return builder.setTransactionalIdPrefix(prefix)
            .setTransactionNamingStrategy(namingOf(table))
            .build();
    }

    private static TransactionNamingStrategy namingOf(Plan.Table table) {
        String key = "sink.transaction-naming-strategy";
        String name = table.options.getOrDefault(key, "INCREMENTING");
        try {
            return TransactionNamingStrategy.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException mistake) {
            throw table.error("option '" + key + "' must be 'INCREMENTING' or 'POOLING', not '" +
                              name + "'");
        }
    }

    /** With POOLING, Flink looks for the open transactions of these topics. */
    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
        List<String> topics = KafkaConnector.topics(table);
        return Optional.of(new DefaultKafkaDatasetFacet(
            topics != null
                ? DefaultKafkaDatasetIdentifier.ofTopics(topics)
                : DefaultKafkaDatasetIdentifier.ofPattern(KafkaConnector.pattern(table))));
    }

    // ---- Messages

    @Override
    public ProducerRecord<byte[], byte[]> serialize(byte[] message, KafkaSinkContext context,
                                                    Long rowTimeMs) {
        ByteBuffer rest = wrap(message);
        long timeMs = rest.getLong();
        String topic = new String(take(rest), StandardCharsets.UTF_8);
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
            topic, partitionOf(topic, context), timeMs < 0 ? null : timeMs, take(rest), take(rest));
        while (rest.hasRemaining()) {
            record.headers().add(new String(take(rest), StandardCharsets.UTF_8), take(rest));
        }
        return record;
    }

    private Integer partitionOf(String topic, KafkaSinkContext context) {
        if (placing == Placing.BY_KEY) {
            return null;
        }
        int[] partitions = context.getPartitionsForTopic(topic);
        long turn = placing == Placing.IN_TURN ? turns.merge(topic, 1L, Long::sum) - 1 : 0;
        return partitions[(int)((context.getParallelInstanceId() + turn) % partitions.length)];
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static byte[] take(ByteBuffer rest) {
        int length = rest.getInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        rest.get(bytes);
        return bytes;
    }

    private static final class Splitter implements FlatMapFunction<byte[], byte[]> {
        @Override
        public void flatMap(byte[] block, Collector<byte[]> messages) {
            for (ByteBuffer rest = wrap(block); rest.hasRemaining();) {
                messages.collect(take(rest));
            }
        }
    }
}
