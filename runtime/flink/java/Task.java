package stc.flink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.metrics.MetricGroup;

/** The Java half of task.h, which has the contract. One thread uses it at a time. */
final class Task implements AutoCloseable {
    static final int ALL_PORTS = -1;

    /** In the order of RtReadStatus. */
    enum Read { DATA, SPLIT_END, WAIT, END }

    /** In the order of RtTaskStatus. */
    enum Status {
        WATERMARK_MS,
        IS_IDLE,
        WAKE_AT_MS,
        ROW_COUNT,
        LATE_COUNT,
        STATE_BYTES,
        DEFERS_CHECKPOINT
    }

    private final Map<Integer, byte[]> parcels = new HashMap<>();
    private long handle;
    private final ByteBuffer liveStatus;
    private final long[] status = new long[Status.values().length]; // For any thread, at any time.
    private ByteBuffer room; // The native task's, as a TaskManager allows Java little such memory.

    Task(Setup setup, int subtask, long budget, MetricGroup metrics) {
        Native.require();
        byte[] json = setup.toJson(subtask);
        ByteBuffer lent = ByteBuffer.allocateDirect(json.length).put(json);
        handle = Native.create(lent, json.length, budget);
        liveStatus = Native.status(handle).order(ByteOrder.LITTLE_ENDIAN);
        readStatus();
        if (metrics != null) {
            metrics.gauge("numRowsIn", () -> get(Status.ROW_COUNT));
            metrics.gauge("numLateRecordsDropped", () -> get(Status.LATE_COUNT));
            metrics.gauge("stateBytes", () -> get(Status.STATE_BYTES));
        }
    }

    @Override
    public void close() {
        Native.destroy(handle);
        handle = 0;
        room = null;
    }

    /** Copies the bytes to a direct buffer, which holds them until the next call. */
    private ByteBuffer lend(byte[] bytes, int size) {
        if (room == null || room.capacity() < size) {
            room = Native.room(handle, Math.max(size, 1));
        }
        return room.clear().put(bytes, 0, size);
    }

    private ByteBuffer lend(byte[] bytes) {
        return lend(bytes, bytes.length);
    }

    private static byte[] copy(ByteBuffer borrowed) {
        if (borrowed == null) {
            return null;
        }
        byte[] bytes = new byte[borrowed.remaining()];
        borrowed.get(bytes);
        return bytes;
    }

    private void readStatus() {
        for (int i = 0; i < status.length; i++) {
            status[i] = liveStatus.getLong(i * Long.BYTES);
        }
    }

    long get(Status figure) {
        return status[figure.ordinal()];
    }

    /** The next parcel that the last call gave, or null. It replaces the last one of its place. */
    byte[] nextParcel(int place) {
        ByteBuffer borrowed = Native.next(handle);
        if (borrowed == null) {
            return null;
        }
        byte[] parcel = Parcels.resized(parcels.get(place), borrowed.remaining());
        parcels.put(place, parcel);
        borrowed.get(parcel, 0, borrowed.remaining());
        return parcel;
    }

    /** The next block that the last call gave a sink, or null. */
    byte[] next() {
        return copy(Native.next(handle));
    }

    void flush(boolean isBarrier) {
        Native.flush(handle, isBarrier);
        readStatus();
    }

    void finish() {
        Native.finish(handle);
    }

    void push(byte[] parcel, long nowMs) {
        Native.push(handle, lend(parcel, Parcels.size(parcel)), nowMs);
        readStatus();
    }

    void mark(int port, long watermarkMs, boolean isIdle, long nowMs) {
        Native.mark(handle, port, watermarkMs, isIdle, nowMs);
        readStatus();
    }

    void tick(long nowMs) {
        Native.tick(handle, nowMs);
        readStatus();
    }

    /** Lends the bytes of a direct buffer, up to its position, to the next read. */
    void feed(ByteBuffer bytes) {
        Native.feed(handle, bytes, bytes.position());
    }

    Read read() {
        Read read = Read.values()[Native.read(handle, System.currentTimeMillis())];
        readStatus();
        return read;
    }

    boolean beginFile(byte[] name, int belowSize, long size, long modifiedMs) {
        return Native.beginFile(handle, lend(name), name.length, belowSize, size, modifiedMs);
    }

    long wantedOffset() {
        return Native.wantedOffset(handle);
    }

    void feedFile(ByteBuffer direct) {
        Native.feedFile(handle, direct, direct.position());
    }

    boolean isInNamedPartition(byte[] route) {
        return Native.isInNamedPartition(handle, lend(route), route.length);
    }

    long commitTime(byte[] route) {
        return Native.commitTime(handle, lend(route), route.length, System.currentTimeMillis());
    }

    byte[] saveProgress() {
        return copy(Native.saveProgress(handle));
    }

    void restoreProgress(byte[] saved) {
        Native.restoreProgress(handle, lend(saved), saved.length);
        readStatus();
    }

    void beginSave() {
        Native.beginSave(handle);
    }

    /** The group's next block, or null. */
    byte[] saveKeys(int keyGroup) {
        return copy(Native.saveKeys(handle, keyGroup));
    }

    void beginRestore() {
        Native.beginRestore(handle);
    }

    void restoreKeys(byte[] block) {
        Native.restoreKeys(handle, lend(block), block.length);
    }

    void endRestore() {
        Native.endRestore(handle);
        readStatus();
    }
}
