package stc.flink;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.connector.file.src.PendingSplitsCheckpointSerializer;
import org.apache.flink.connector.file.src.assigners.FileSplitAssigner;
import org.apache.flink.connector.file.src.enumerate.FileEnumerator;
import org.apache.flink.connector.file.src.impl.ContinuousFileSplitEnumerator;
import org.apache.flink.connector.file.src.impl.StaticFileSplitEnumerator;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * The enumerators of Flink's FileSource, with a reader of stc's: the position that Flink's own
 * keeps has no room for what a decoder must remember.
 *
 * <p>A split is a whole file, and files are handed out in order. So no subtask's watermark is ever
 * ahead of the one that the standalone job has at the same row.
 */
final class FilesSource implements Source<Tuple2<Long, byte[][]>, FileSourceSplit,
                                          PendingSplitsCheckpoint<FileSourceSplit>> {
    static final String MONITOR_INTERVAL = "source.monitor-interval";
    static final String SOLE_FILE = "sole-file";
    static final Comparator<FileSourceSplit> ORDER =
        Comparator.comparingLong(split -> Long.parseLong(split.splitId()));
    private static final long IDS_PER_MS = 1 << 20;

    private final TableFiles files;
    private final Setup setup;
    private final long monitorIntervalMs; // 0 to list the files only once.
    private long lastId;

    FilesSource(TableFiles files, Setup setup) {
        this.files = files;
        this.setup = setup;
        monitorIntervalMs = files.table.options.containsKey(MONITOR_INTERVAL)
                                ? files.periodMs(MONITOR_INTERVAL, null)
                                : 0;
    }

    @Override
    public Boundedness getBoundedness() {
        return monitorIntervalMs > 0 ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<Tuple2<Long, byte[][]>, FileSourceSplit>
    createReader(SourceReaderContext context) {
        return new FilesReader(files, setup, context);
    }

    // Ids rise from one listing to the next, and from one run to the next.
    private List<FileSourceSplit> list() {
        List<String> sole = files.table.properties.get(SOLE_FILE);
        List<FileSourceSplit> splits = new ArrayList<>();
        lastId = Math.max(lastId, System.currentTimeMillis() * IDS_PER_MS);
        try {
            for (TableFiles.Entry file : files.list(Integer.MAX_VALUE)) {
                if (sole == null || sole.contains(TableFiles.name(file.path))) {
                    splits.add(new FileSourceSplit(Long.toString(++lastId), file.path, 0, file.size,
                                                   file.modifiedMs, file.size));
                }
            }
        } catch (IOException failure) {
            throw files.cannotList(failure);
        }
        return splits;
    }

    // Flink would only log the failure, and the job would read nothing more.
    private List<FileSourceSplit> listAgain(SplitEnumeratorContext<FileSourceSplit> context) {
        try {
            return list();
        } catch (StcException failure) {
            context.runInCoordinatorThread(() -> { throw failure; });
            return List.of();
        }
    }

    @Override
    public SplitEnumerator<FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>>
    createEnumerator(SplitEnumeratorContext<FileSourceSplit> context) {
        List<FileSourceSplit> splits = list();
        List<Path> known = splits.stream().map(FileSourceSplit::path).collect(Collectors.toList());
        return restoreEnumerator(context,
                                 PendingSplitsCheckpoint.fromCollectionSnapshot(splits, known));
    }

    @Override
    public SplitEnumerator<FileSourceSplit, PendingSplitsCheckpoint<FileSourceSplit>>
    restoreEnumerator(SplitEnumeratorContext<FileSourceSplit> context,
                      PendingSplitsCheckpoint<FileSourceSplit> saved) {
        Assigner assigner = new Assigner();
        assigner.addSplits(saved.getSplits());
        FileEnumerator lister = (paths, count) -> listAgain(context);
        return monitorIntervalMs == 0
            ? new StaticFileSplitEnumerator(context, assigner)
            : new ContinuousFileSplitEnumerator(context, lister, assigner, new Path[] {files.root},
                                                saved.getAlreadyProcessedPaths(),
                                                monitorIntervalMs);
    }

    @Override
    public SimpleVersionedSerializer<FileSourceSplit> getSplitSerializer() {
        return new Serializer();
    }

    @Override
    public SimpleVersionedSerializer<PendingSplitsCheckpoint<FileSourceSplit>>
    getEnumeratorCheckpointSerializer() {
        return new PendingSplitsCheckpointSerializer<>(new Serializer());
    }

    /** A file that a reader is in the middle of. */
    static final class Begun extends FileSourceSplit {
        final byte[] progress;

        Begun(FileSourceSplit file, byte[] progress) {
            super(file.splitId(), file.path(), 0, file.length(), file.fileModificationTime(),
                  file.fileSize());
            this.progress = progress;
        }
    }

    private static final class Assigner implements FileSplitAssigner {
        private final Queue<FileSourceSplit> waiting = new PriorityQueue<>(ORDER);

        @Override
        public Optional<FileSourceSplit> getNext(String host) {
            return Optional.ofNullable(waiting.poll());
        }

        @Override
        public void addSplits(Collection<FileSourceSplit> splits) {
            waiting.addAll(splits);
        }

        @Override
        public Collection<FileSourceSplit> remainingSplits() {
            return waiting;
        }
    }

    private static final class Serializer implements SimpleVersionedSerializer<FileSourceSplit> {
        @Override
        public int getVersion() {
            return Snapshots.VERSION;
        }

        @Override
        public byte[] serialize(FileSourceSplit split) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(256);
            out.writeUTF(split.splitId());
            Path.serializeToDataOutputView(split.path(), out);
            out.writeLong(split.fileSize());
            out.writeLong(split.fileModificationTime());
            out.write(split instanceof Begun ? ((Begun)split).progress : new byte[0]);
            return out.getCopyOfBuffer();
        }

        @Override
        public FileSourceSplit deserialize(int version, byte[] bytes) throws IOException {
            Snapshots.checkVersion(version);
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            String id = in.readUTF();
            Path path = Path.deserializeFromDataInputView(in);
            long size = in.readLong();
            FileSourceSplit split = new FileSourceSplit(id, path, 0, size, in.readLong(), size);
            byte[] progress = new byte[in.available()];
            in.readFully(progress);
            return progress.length == 0 ? split : new Begun(split, progress);
        }
    }
}
