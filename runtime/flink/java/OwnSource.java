package stc.flink;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A source that stc reads itself, such as VALUES, datagen or a database. It has one subtask, and
 * that one's only split is its saved position.
 */
final class OwnSource
    implements Source<Tuple2<Long, byte[][]>, OwnSource.Position, OwnSource.Position> {
    private static final long LONGEST_WAIT_MS = 5;

    private final Setup setup;

    OwnSource(Setup setup) {
        this.setup = setup;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED; // It may still end.
    }

    @Override
    public SourceReader<Tuple2<Long, byte[][]>, Position>
    createReader(SourceReaderContext context) {
        return new Reader(new Task(setup, 0, 0, context.metricGroup()));
    }

    @Override
    public SplitEnumerator<Position, Position>
    createEnumerator(SplitEnumeratorContext<Position> context) {
        return new NoEnumerator();
    }

    @Override
    public SplitEnumerator<Position, Position>
    restoreEnumerator(SplitEnumeratorContext<Position> context, Position saved) {
        return new NoEnumerator();
    }

    @Override
    public SimpleVersionedSerializer<Position> getSplitSerializer() {
        return new Serializer();
    }

    @Override
    public SimpleVersionedSerializer<Position> getEnumeratorCheckpointSerializer() {
        return new Serializer();
    }

    static final class Position implements SourceSplit {
        final byte[] bytes;

        Position(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public String splitId() {
            return "position";
        }
    }

    private static final class Reader implements SourceReader<Tuple2<Long, byte[][]>, Position> {
        private final Task task;

        Reader(Task task) {
            this.task = task;
        }

        @Override
        public void start() {}

        // A barrier can come only between two calls, so one goes on while there is no position.
        @Override
        public InputStatus pollNext(ReaderOutput<Tuple2<Long, byte[][]>> output)
            throws InterruptedException {
            Task.Read read;
            do {
                read = task.read();
                if (read == Task.Read.DATA) {
                    output.collect(Deliveries.take(task));
                } else if (read == Task.Read.WAIT && task.get(Task.Status.DEFERS_CHECKPOINT) != 0) {
                    Thread.sleep(1);
                }
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            } while (read != Task.Read.END && task.get(Task.Status.DEFERS_CHECKPOINT) != 0);
            if (read == Task.Read.END) {
                task.finish();
                return InputStatus.END_OF_INPUT;
            }
            return read == Task.Read.DATA ? InputStatus.MORE_AVAILABLE
                                          : InputStatus.NOTHING_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            long waitMs = Math.min(task.get(Task.Status.WAKE_AT_MS) - System.currentTimeMillis(),
                                   LONGEST_WAIT_MS);
            return new CompletableFuture<Void>().completeOnTimeout(null, waitMs,
                                                                   TimeUnit.MILLISECONDS);
        }

        @Override
        public List<Position> snapshotState(long checkpoint) {
            return List.of(new Position(new Snapshots.Progress(task).toBytes()));
        }

        @Override
        public void addSplits(List<Position> positions) {
            positions.forEach(position -> Snapshots.restoreProgress(task, List.of(position.bytes)));
        }

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {
            task.close();
        }
    }

    private static final class NoEnumerator implements SplitEnumerator<Position, Position> {
        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int subtask, String host) {}

        @Override
        public void addSplitsBack(List<Position> positions, int subtask) {}

        @Override
        public void addReader(int subtask) {}

        @Override
        public Position snapshotState(long checkpoint) {
            return new Position(new byte[0]);
        }

        @Override
        public void close() {}
    }

    private static final class Serializer implements SimpleVersionedSerializer<Position> {
        @Override
        public int getVersion() {
            return Snapshots.VERSION;
        }

        @Override
        public byte[] serialize(Position position) {
            return position.bytes;
        }

        @Override
        public Position deserialize(int version, byte[] bytes) {
            Snapshots.checkVersion(version);
            return new Position(bytes);
        }
    }
}
