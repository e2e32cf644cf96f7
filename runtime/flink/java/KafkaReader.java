package stc.flink;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.reader.KafkaPartitionSplitReader;
import org.apache.flink.connector.kafka.source.reader.KafkaSourceReader;
import org.apache.flink.connector.kafka.source.reader.fetcher.KafkaSourceFetcherManager;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;

/**
 * Takes many messages in one poll, where Flink's reader takes one. All are delivered before the
 * poll returns, so the offsets in a checkpoint are those of what has been sent.
 */
final class KafkaReader extends KafkaSourceReader<Tuple2<Long, byte[][]>> {
    private static final int MOST_STEPS = 4096;

    private final Plan.Table table;
    private final KafkaMessages messages;
    private CompletableFuture<Void> awaited = CompletableFuture.completedFuture(null);
    private boolean isIdlenessUntold;

    KafkaReader(Plan.Table table, KafkaMessages messages, Properties properties,
                SourceReaderContext context, KafkaSourceReaderMetrics metrics) {
        super(new FutureCompletingBlockingQueue<>(),
              new KafkaSourceFetcherManager(
                  new FutureCompletingBlockingQueue<>(),
                  () -> new KafkaPartitionSplitReader(properties, context, metrics), splits -> {}),
              messages, configurationOf(properties), context, metrics);
        this.table = table;
        this.messages = messages;
    }

    private static Configuration configurationOf(Properties properties) {
        String key = "commit.offsets.on.checkpoint";
        return Configuration.fromMap(Map.of(key, properties.getProperty(key)));
    }

    // After a restore, Flink's would go on reading a topic that has been taken from the table.
    @Override
    public void addSplits(List<KafkaPartitionSplit> splits) {
        List<String> topics = KafkaConnector.topics(table);
        for (KafkaPartitionSplit split : splits) {
            String topic = split.getTopic();
            if (topics != null ? !topics.contains(topic)
                               : !KafkaConnector.pattern(table).matcher(topic).matches()) {
                throw table.error("the checkpoint has offsets of topic '" + topic +
                                  "', which the table no longer names");
            }
        }
        super.addSplits(splits);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Tuple2<Long, byte[][]>> output) throws Exception {
        if (isIdlenessUntold && getNumberOfCurrentlyAssignedSplits() == 0) {
            output.markIdle();
        }
        isIdlenessUntold = false;
        Output guarded = new Output(output);
        InputStatus status = super.pollNext(guarded);
        for (int step = 1;
             step < MOST_STEPS && status == InputStatus.MORE_AVAILABLE && !messages.isFull();
             step++) {
            status = super.pollNext(guarded);
        }
        messages.deliver();
        if (status == InputStatus.END_OF_INPUT) {
            messages.task.finish();
        }
        return status;
    }

    // A reader that has been dealt no partition must not hold the watermark back.
    @Override
    public void handleSourceEvents(SourceEvent dealt) {
        isIdlenessUntold = true;
        awaited.complete(null);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        if (getNumberOfCurrentlyAssignedSplits() > 0) {
            return super.isAvailable();
        }
        if (awaited.isDone()) { // Flink listens to no new future until the last is done.
            awaited = super.isAvailable().thenRun(() -> {});
        }
        return isIdlenessUntold ? CompletableFuture.completedFuture(null) : awaited;
    }

    @Override
    public void close() throws Exception {
        try (Task task = messages.task) {
            super.close();
        }
    }

    /** Delivers a partition's last messages before its output is released. */
    private final class Output implements ReaderOutput<Tuple2<Long, byte[][]>> {
        private final ReaderOutput<Tuple2<Long, byte[][]>> output;

        Output(ReaderOutput<Tuple2<Long, byte[][]>> output) {
            this.output = output;
        }

        @Override
        public void releaseOutputForSplit(String split) {
            messages.deliver();
            output.releaseOutputForSplit(split);
        }

        @Override
        public SourceOutput<Tuple2<Long, byte[][]>> createOutputForSplit(String split) {
            return output.createOutputForSplit(split);
        }

        @Override
        public void collect(Tuple2<Long, byte[][]> delivery) {
            output.collect(delivery);
        }

        @Override
        public void collect(Tuple2<Long, byte[][]> delivery, long timeMs) {
            output.collect(delivery, timeMs);
        }

        @Override
        public void emitWatermark(Watermark watermark) {
            output.emitWatermark(watermark);
        }

        @Override
        public void markIdle() {
            output.markIdle();
        }

        @Override
        public void markActive() {
            output.markActive();
        }
    }
}
