package stc.flink;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.Collection;
import org.apache.flink.api.common.serialization.BulkWriter;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.sink.FileSinkCommittable;
import org.apache.flink.connector.file.sink.writer.FileWriterBucketState;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketWriter;
import org.apache.flink.streaming.api.functions.sink.filesystem.BulkBucketWriter;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.PartFileInfo;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.SimpleVersionedStringSerializer;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.CheckpointRollingPolicy;

/**
 * Flink's FileSink, for the blocks of files.h. It also creates the table's folder, and may have a
 * committer of partitions.
 */
final class FilesSink
    implements Sink<byte[]>, SupportsWriterState<byte[], FileWriterBucketState>,
               SupportsCommitter<FileSinkCommittable>,
               SupportsPreCommitTopology<FileSinkCommittable, FileSinkCommittable> {
    private static final int ROUTE_START = 2 * Integer.BYTES; // After an RtFileBlock.
    private static final String ROLLING = "sink.rolling-policy.";

    final TableFiles files;
    final Setup setup;
    private final FileSink<byte[]> sink;

    FilesSink(TableFiles files, Setup setup) {
        this.files = files;
        this.setup = setup;
        sink = FileSink.<byte[]>forBulkFormat(files.root, Part::new)
                   .withBucketAssigner(new Routes(files))
                   .withRollingPolicy(new Rolling(files))
                   .withBucketCheckInterval(
                       files.periodMs(ROLLING + "check-interval", Duration.ofMinutes(1)))
                   .withOutputFileConfig(new Names())
                   .build();
    }

    static void createFolder(TableFiles files, Path folder) {
        try {
            if (!TableFiles.isLocal(folder)) {
                folder.getFileSystem().mkdirs(folder);
            } else if (!Files.isDirectory(TableFiles.onDisk(folder))) {
                Files.createDirectories(TableFiles.onDisk(folder));
            }
        } catch (IOException failure) {
            throw files.cannot("create the folder", folder, failure);
        }
    }

    @Override
    public SinkWriter<byte[]> createWriter(WriterInitContext context) throws IOException {
        createFolder(files, files.root);
        return sink.createWriter(context);
    }

    @Override
    public StatefulSinkWriter<byte[], FileWriterBucketState>
    restoreWriter(WriterInitContext context, Collection<FileWriterBucketState> saved)
        throws IOException {
        createFolder(files, files.root);
        return sink.restoreWriter(context, saved);
    }

    @Override
    public SimpleVersionedSerializer<FileWriterBucketState> getWriterStateSerializer() {
        return sink.getWriterStateSerializer();
    }

    @Override
    public Committer<FileSinkCommittable> createCommitter(CommitterInitContext context)
        throws IOException {
        return sink.createCommitter(context);
    }

    @Override
    public SimpleVersionedSerializer<FileSinkCommittable> getCommittableSerializer() {
        return sink.getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<FileSinkCommittable> getWriteResultSerializer() {
        return sink.getCommittableSerializer();
    }

    @Override
    public DataStream<CommittableMessage<FileSinkCommittable>>
    addPreCommitTopology(DataStream<CommittableMessage<FileSinkCommittable>> parts) {
        if (!PartitionCommitter.isNeededBy(files.table)) {
            return parts;
        }
        boolean hasCheckpoints =
            parts.getExecutionEnvironment().getCheckpointConfig().isCheckpointingEnabled();
        return parts.global()
            .transform("partitions", parts.getType(), new PartitionCommitter(this, hasCheckpoints))
            .forceNonParallel()
            .disableChaining() // Or at parallelism 1, the next one's state gets one key group.
            .uid("partitions");
    }

    BucketWriter<byte[], String> createBucketWriter() throws IOException {
        return new BulkBucketWriter<>(files.root.getFileSystem().createRecoverableWriter(),
                                      Part::new);
    }

    private static int routeLength(byte[] block) {
        return ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).getInt(0);
    }

    private static int headerLength(byte[] block) {
        return ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).getInt(Integer.BYTES);
    }

    private static final class Part implements BulkWriter<byte[]> {
        private final FSDataOutputStream stream;
        private boolean hasHeader;

        Part(FSDataOutputStream stream) {
            this.stream = stream;
        }

        @Override
        public void addElement(byte[] block) throws IOException {
            int start = ROUTE_START + routeLength(block) + (hasHeader ? headerLength(block) : 0);
            stream.write(block, start, block.length - start);
            hasHeader = true;
        }

        @Override
        public void flush() {}

        @Override
        public void finish() {}
    }

    private static final class Routes implements BucketAssigner<byte[], String> {
        private final TableFiles files;

        Routes(TableFiles files) {
            this.files = files;
        }

        // Java would write '?' for what it cannot spell, and so change the partition's value.
        @Override
        public String getBucketId(byte[] block, Context context) {
            ByteBuffer bytes = ByteBuffer.wrap(block, ROUTE_START, routeLength(block));
            try {
                String route = StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
                if (TableFiles.isLocal(files.root)) {
                    Paths.get(route);
                }
                return route;
            } catch (CharacterCodingException | InvalidPathException unspellable) {
                throw files.table.error(
                    "cannot name the folder '" +
                    new String(block, ROUTE_START, routeLength(block), StandardCharsets.UTF_8) +
                    "': on a cluster, a partition's values and Java's locale must be UTF-8");
            }
        }

        @Override
        public SimpleVersionedSerializer<String> getSerializer() {
            return SimpleVersionedStringSerializer.INSTANCE;
        }
    }

    private static final class Rolling extends CheckpointRollingPolicy<byte[], String> {
        private final long fileSize;
        private final long rolloverMs;
        private final long inactivityMs;

        Rolling(TableFiles files) {
            fileSize = MemorySize.parseBytes(
                files.table.options.getOrDefault(ROLLING + "file-size", "128 MB"));
            rolloverMs =
                files.table.duration(ROLLING + "rollover-interval", Duration.ofMinutes(30))
                    .toMillis();
            inactivityMs =
                files.table.duration(ROLLING + "inactivity-interval", Duration.ofMinutes(30))
                    .toMillis();
        }

        @Override
        public boolean shouldRollOnEvent(PartFileInfo<String> part, byte[] block)
            throws IOException {
            return part.getSize() >= fileSize;
        }

        @Override
        public boolean shouldRollOnProcessingTime(PartFileInfo<String> part, long nowMs) {
            return nowMs - part.getCreationTime() >= rolloverMs ||
                nowMs - part.getLastUpdateTime() >= inactivityMs;
        }
    }

    /**
     * Flink adds a random part and a count. The time makes names sort as their files were begun.
     */
    private static final class Names extends OutputFileConfig {
        Names() {
            super("part", "");
        }

        @Override
        public String getPartPrefix() {
            return "part-" + System.currentTimeMillis();
        }
    }
}
