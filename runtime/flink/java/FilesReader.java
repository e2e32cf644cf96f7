package stc.flink;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.io.InputStatus;

/** Feeds one task the files that a subtask is given, one after another. See files.h. */
final class FilesReader implements SourceReader<Tuple2<Long, byte[][]>, FileSourceSplit> {
    private static final int BLOCK_BYTES = 256 << 10; // A chunk.
    private static final long IS_OVER = -2;           // RT_FILE_IS_OVER

    private final TableFiles files;
    private final SourceReaderContext context;
    private final Task task;
    private final ByteBuffer block = ByteBuffer.allocateDirect(BLOCK_BYTES);

    private final Queue<FileSourceSplit> waiting = new PriorityQueue<>(FilesSource.ORDER);
    private CompletableFuture<Void> answer =
        CompletableFuture.completedFuture(null); // To a request.
    private boolean hasAllFiles;

    private FileSourceSplit current;
    private ReadableByteChannel channel;
    private long offset; // Of the channel.

    FilesReader(TableFiles files, Setup setup, SourceReaderContext context) {
        this.files = files;
        this.context = context;
        task = new Task(setup, context.getIndexOfSubtask(), 0, context.metricGroup());
    }

    @Override
    public void start() {}

    @Override
    public InputStatus pollNext(ReaderOutput<Tuple2<Long, byte[][]>> output) {
        if (current == null && waiting.isEmpty()) {
            return awaitFile();
        }
        try {
            if (current == null) {
                begin();
            } else {
                read(output);
            }
        } catch (IOException failure) {
            throw files.cannot("read", current.path(), failure);
        }
        return InputStatus.MORE_AVAILABLE;
    }

    private InputStatus awaitFile() {
        if (hasAllFiles) {
            task.finish();
            return InputStatus.END_OF_INPUT;
        }
        if (answer.isDone()) {
            answer = new CompletableFuture<>();
            context.sendSplitRequest();
        }
        return InputStatus.NOTHING_AVAILABLE;
    }

    private void begin() throws IOException {
        current = waiting.remove();
        Path path = current.path();
        if (!task.beginFile(TableFiles.name(path).getBytes(StandardCharsets.UTF_8),
                            files.below(path).getBytes(StandardCharsets.UTF_8).length,
                            current.fileSize(), current.fileModificationTime())) {
            current = null;
        } else if (current instanceof FilesSource.Begun) {
            if (TableFiles.entry(path).size < current.fileSize()) {
                throw files.table.error(
                    "'" + TableFiles.name(path) +
                    "' has been shortened, or replaced by a shorter file, since the checkpoint");
            }
            Snapshots.restoreProgress(task, List.of(((FilesSource.Begun)current).progress));
        }
    }

    private void read(ReaderOutput<Tuple2<Long, byte[][]>> output) throws IOException {
        long wanted = task.wantedOffset();
        if (wanted >= 0) {
            feed(wanted);
        }
        if (task.read() == Task.Read.DATA) {
            output.collect(Deliveries.take(task));
        }
        if (task.wantedOffset() == IS_OVER) {
            closeChannel();
            current = null;
        }
    }

    private void feed(long wanted) throws IOException {
        if (channel == null || wanted != offset) {
            closeChannel();
            open(current.path(), wanted);
        }
        block.clear();
        for (int count = 0; count >= 0 && block.hasRemaining();) {
            count = channel.read(block);
        }
        offset = wanted + block.position();
        task.feedFile(block);
    }

    // A local file's bytes go straight to the direct buffer.
    private void open(Path path, long start) throws IOException {
        if (TableFiles.isLocal(path)) {
            FileChannel file = FileChannel.open(TableFiles.onDisk(path));
            channel = file;
            file.position(start);
        } else {
            FSDataInputStream stream = path.getFileSystem().open(path);
            channel = Channels.newChannel(stream);
            if (start > 0) {
                stream.seek(start);
            }
        }
    }

    private void closeChannel() throws IOException {
        try (ReadableByteChannel closing = channel) {
            channel = null;
        }
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return answer;
    }

    @Override
    public void addSplits(List<FileSourceSplit> splits) {
        waiting.addAll(splits);
        answer.complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {
        hasAllFiles = true;
        answer.complete(null);
    }

    @Override
    public List<FileSourceSplit> snapshotState(long checkpoint) {
        List<FileSourceSplit> splits = new ArrayList<>(waiting);
        if (current != null) {
            splits.add(new FilesSource.Begun(current, new Snapshots.Progress(task).toBytes()));
        }
        return splits;
    }

    @Override
    public void close() throws IOException {
        try (Task closing = task) {
            closeChannel();
        }
    }
}
