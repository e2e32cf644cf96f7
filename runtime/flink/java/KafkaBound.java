package stc.flink;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.TopicPartition;

/**
 * Where a table's partitions start, or stop. One that the bound leaves out starts at its beginning,
 * or is not read at all.
 */
@SuppressWarnings("deprecation") // Flink's interface has OffsetResetStrategy.
final class KafkaBound implements OffsetsInitializer {
    /** In the order of RtKafkaMode. */
    private enum Mode { UNBOUNDED, LATEST, GROUP, TIMESTAMP, SPECIFIC, EARLIEST }

    private final boolean isStart;
    private final boolean hasGroup;
    private final Mode mode;
    private final long timeMs;
    private final Map<Integer, Long> specific = new HashMap<>();
    private final OffsetResetStrategy reset;

    KafkaBound(Plan.Table table, boolean isStart) {
        this.isStart = isStart;
        hasGroup = table.options.containsKey("properties.group.id");
        List<String> numbers = table.properties.get(isStart ? "start" : "stop");
        mode = Mode.values()[Integer.parseInt(numbers.get(0))];
        timeMs = Long.parseLong(numbers.get(1));
        for (int i = 2; i < numbers.size(); i += 2) {
            specific.put(Integer.valueOf(numbers.get(i)), Long.valueOf(numbers.get(i + 1)));
        }
        reset = List.of(OffsetResetStrategy.NONE, OffsetResetStrategy.EARLIEST,
                        OffsetResetStrategy.LATEST)
                    .get((int)KafkaConnector.number(table, "reset"));
    }

    boolean isUnbounded() {
        return mode == Mode.UNBOUNDED;
    }

    @Override
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
        return reset;
    }

    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(Collection<TopicPartition> partitions,
                                                         PartitionOffsetsRetriever brokers) {
        Map<TopicPartition, Long> found = lookUp(partitions, brokers);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (TopicPartition partition : partitions) {
            long offset = found.getOrDefault(partition, fallback());
            offsets.put(partition, specific.getOrDefault(partition.partition(), offset));
        }
        return offsets;
    }

    // The group's offsets move as the job commits, so a stop at them is looked up only once.
    private Map<TopicPartition, Long> lookUp(Collection<TopicPartition> partitions,
                                             PartitionOffsetsRetriever brokers) {
        switch (mode) {
        case LATEST: return brokers.endOffsets(partitions);
        case TIMESTAMP:
            return OffsetsInitializer.timestamp(timeMs).getPartitionOffsets(partitions, brokers);
        case GROUP: return isStart ? Map.of() : brokers.committedOffsets(partitions);
        case SPECIFIC: return isStart && hasGroup ? brokers.committedOffsets(partitions) : Map.of();
        default: return Map.of();
        }
    }

    private long fallback() {
        if (isStart) {
            return mode == Mode.GROUP ? KafkaPartitionSplit.COMMITTED_OFFSET
                                      : KafkaPartitionSplit.EARLIEST_OFFSET;
        }
        return isUnbounded() ? KafkaPartitionSplit.NO_STOPPING_OFFSET : 0;
    }
}
