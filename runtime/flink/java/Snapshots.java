package stc.flink;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;

/** A stage's state in Flink's checkpoints. docs/checkpoint-format.md has the format. */
final class Snapshots {
    static final int VERSION = 1;

    private Snapshots() {}

    private static int checksum(byte[] bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes);
        return (int)sum.getValue();
    }

    private static void writeBlock(DataOutputStream out, byte[] block) throws IOException {
        out.writeInt(block.length);
        out.writeInt(checksum(block));
        out.write(block);
    }

    private static byte[] readBlock(DataInputStream in) throws IOException {
        int length = in.readInt();
        int checksum = in.readInt();
        byte[] block = in.readNBytes(Math.max(length, 0));
        if (block.length != length || checksum(block) != checksum) {
            throw new StcException(
                "the checkpoint is damaged: a block of state fails its checksum");
        }
        return block;
    }

    static void checkVersion(int version) {
        if (version != VERSION) {
            throw new StcException(
                "the checkpoint has format " + version + ", and this job reads " + VERSION +
                "; compile it with the release of stc that wrote that, or a later one");
        }
    }

    /** All that a subtask remembers but its keys. */
    static final class Progress {
        private final long watermarkMs;
        private final byte[] saved;

        Progress(Task task) {
            watermarkMs = task.get(Task.Status.WATERMARK_MS);
            saved = task.saveProgress();
        }

        Progress(InputStream stream) throws IOException {
            DataInputStream in = new DataInputStream(stream);
            checkVersion(in.readInt());
            watermarkMs = in.readLong();
            saved = readBlock(in);
        }

        byte[] toBytes() {
            return ByteBuffer.allocate(3 * Integer.BYTES + Long.BYTES + saved.length)
                .putInt(VERSION)
                .putLong(watermarkMs)
                .putInt(saved.length)
                .putInt(checksum(saved))
                .put(saved)
                .array();
        }

        /** Of subtasks that disagree, the furthest counts: no window that has fired opens again. */
        Progress orFurther(Progress other) {
            return other != null && other.watermarkMs > watermarkMs ? other : this;
        }

        void restore(Task task) {
            task.restoreProgress(saved);
        }
    }

    /** Each group has the progress too, as it may go to any subtask. */
    static void saveKeys(Task task, KeyedStateCheckpointOutputStream stream) throws IOException {
        byte[] progress = new Progress(task).toBytes();
        DataOutputStream out = new DataOutputStream(stream);
        task.beginSave();
        for (int group : stream.getKeyGroupList()) {
            stream.startNewKeyGroup(group);
            out.write(progress);
            for (byte[] block = task.saveKeys(group); block != null; block = task.saveKeys(group)) {
                writeBlock(out, block);
            }
            writeBlock(out, new byte[0]);
        }
    }

    static void restoreKeys(Task task, Iterable<KeyGroupStatePartitionStreamProvider> groups)
        throws IOException {
        Progress furthest = null;
        for (KeyGroupStatePartitionStreamProvider group : groups) {
            DataInputStream in = new DataInputStream(group.getStream());
            Progress progress = new Progress(in);
            if (furthest == null) {
                task.beginRestore();
            }
            furthest = progress.orFurther(furthest);
            for (byte[] block = readBlock(in); block.length > 0; block = readBlock(in)) {
                task.restoreKeys(block);
            }
        }
        if (furthest != null) {
            furthest.restore(task);
            task.endRestore();
        }
    }

    static void restoreProgress(Task task, Iterable<byte[]> subtasks) {
        Progress furthest = null;
        for (byte[] saved : subtasks) {
            try {
                furthest = new Progress(new ByteArrayInputStream(saved)).orFurther(furthest);
            } catch (IOException cutShort) {
                throw new UncheckedIOException(cutShort);
            }
        }
        if (furthest != null) {
            furthest.restore(task);
        }
    }
}
