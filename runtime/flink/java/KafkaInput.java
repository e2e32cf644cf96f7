package stc.flink;

import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumerator;
import org.apache.flink.connector.kafka.source.enumerator.subscriber.KafkaSubscriber;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.kafka.shaded.org.apache.kafka.clients.admin.AdminClient;
import org.apache.flink.kafka.shaded.org.apache.kafka.common.TopicPartition;

/** The source of a Kafka table: the enumerator and the reader of Flink's, each a little changed. */
final class KafkaInput
    implements Source<Tuple2<Long, byte[][]>, KafkaPartitionSplit, KafkaSourceEnumState> {
    private static final long CHECK_INTERVAL_MS = 100;

    private final Plan.Table table;
    private final Setup setup;
    private final KafkaSubscriber subscriber;
    private final KafkaBound start;
    private final KafkaBound stop;
    private final Properties properties;

    /** Tells a reader that it has got its share of the partitions, which may be none. */
    static final class Dealt implements SourceEvent {}

    KafkaInput(Plan.Table table, Setup setup) {
        this.table = table;
        this.setup = setup;
        List<String> topics = KafkaConnector.topics(table);
        subscriber = topics != null
                         ? KafkaSubscriber.getTopicListSubscriber(topics)
                         : KafkaSubscriber.getTopicPatternSubscriber(KafkaConnector.pattern(table));
        start = new KafkaBound(table, true);
        stop = new KafkaBound(table, false);
        properties = KafkaProperties.ofConsumer(table);
        properties.put("auto.offset.reset", start.getAutoOffsetResetStrategy().toString());
        properties.put("partition.discovery.interval.ms",
                       String.valueOf(KafkaConnector.number(table, "discovery-ms")));
        properties.put("commit.offsets.on.checkpoint",
                       String.valueOf(KafkaConnector.number(table, "commits") != 0));
    }

    @Override
    public Boundedness getBoundedness() {
        return stop.isUnbounded() ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<Tuple2<Long, byte[][]>, KafkaPartitionSplit>
    createReader(SourceReaderContext context) {
        Task task = new Task(setup, context.getIndexOfSubtask(), 0, context.metricGroup());
        return new KafkaReader(
            table, new KafkaMessages(task, table.properties.containsKey("headers")), properties,
            context, new KafkaSourceReaderMetrics(context.metricGroup()));
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState>
    createEnumerator(SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return restoreEnumerator(context, new KafkaSourceEnumState(Set.of(), false));
    }

    // A bounded table looks for partitions only once, even across a restore.
    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState>
    restoreEnumerator(SplitEnumeratorContext<KafkaPartitionSplit> context,
                      KafkaSourceEnumState saved) {
        boolean isClosed = !stop.isUnbounded() && saved.initialDiscoveryFinished();
        Set<TopicPartition> assigned = saved.assignedSplits()
                                           .stream()
                                           .map(KafkaPartitionSplit::getTopicPartition)
                                           .collect(Collectors.toSet());
        return new Enumerator(
            context, isClosed ? brokers -> assigned : this::findPartitions, saved, isClosed);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new KafkaPartitionSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return new KafkaSourceEnumStateSerializer();
    }

    private Set<TopicPartition> findPartitions(AdminClient brokers) {
        String topics = table.options.getOrDefault("topic", table.options.get("topic-pattern"));
        Set<TopicPartition> partitions;
        try {
            partitions = subscriber.getSubscribedTopicPartitions(brokers);
        } catch (RuntimeException failure) {
            Throwable cause = failure;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw table.error("cannot find the partitions of '" + topics + "' at " +
                              properties.get("bootstrap.servers") + ": " + cause.getMessage());
        }
        if (partitions.isEmpty() && !stop.isUnbounded()) { // Flink's would never end.
            throw table.error("no topic matches '" + topics + "'");
        }
        return partitions;
    }

    private final class Enumerator extends KafkaSourceEnumerator {
        private final SplitEnumeratorContext<KafkaPartitionSplit> context;
        private final boolean isClosed;
        private final Set<Integer> untold = new HashSet<>();

        Enumerator(SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSubscriber finder,
                   KafkaSourceEnumState saved, boolean isClosed) {
            super(finder, start, stop, KafkaInput.this.properties, context, getBoundedness(),
                  saved);
            this.context = context;
            this.isClosed = isClosed;
        }

        @Override
        public void start() {
            super.start();
            if (stop.isUnbounded()) {
                context.callAsync(
                    () -> null, (nothing, failure) -> tellReaders(), 0, CHECK_INTERVAL_MS);
            }
        }

        // Flink's tells of the end only when it finds new partitions, so not after a restore.
        @Override
        public void addReader(int subtask) {
            super.addReader(subtask);
            untold.add(subtask);
            if (isClosed) {
                context.signalNoMoreSplits(subtask);
            }
        }

        private void tellReaders() {
            if (!untold.isEmpty() && hasDealt()) {
                untold.retainAll(context.registeredReaders().keySet());
                untold.forEach(subtask -> context.sendEventToSourceReader(subtask, new Dealt()));
                untold.clear();
            }
        }

        private boolean hasDealt() {
            try {
                return snapshotState(0).initialDiscoveryFinished();
            } catch (Exception impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    }
}
