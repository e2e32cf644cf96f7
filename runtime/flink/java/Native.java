package stc.flink;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** The job's shared library. Its methods are in jni/native.c, and every buffer is direct. */
final class Native {
    private static final Throwable LOADING_FAILURE = tryToLoad();

    private Native() {}

    /** Must come before any native method. */
    static void require() {
        if (LOADING_FAILURE != null) {
            throw new StcException("the job's native code cannot be loaded on this machine: " +
                                       explain(LOADING_FAILURE),
                                   LOADING_FAILURE);
        }
    }

    // The jar lists the shared libraries that the job needs, each with what to install.
    private static String explain(Throwable failure) {
        Properties remedies = new Properties();
        try (InputStream list = Native.class.getResourceAsStream("libraries.properties")) {
            remedies.load(list);
        } catch (IOException unreadable) {
            failure.addSuppressed(unreadable);
        }
        for (String library : remedies.stringPropertyNames()) {
            if (failure.toString().contains(library + ": cannot open")) {
                return remedies.getProperty(library);
            }
        }
        return failure.toString();
    }

    // A JVM loads a path for one class loader only, so each gets a copy of its own.
    private static Throwable tryToLoad() {
        try (InputStream library = Native.class.getResourceAsStream("job.so")) {
            Path copy = Files.createTempDirectory("stc").resolve("job.so");
            try {
                Files.copy(library, copy);
                System.load(copy.toAbsolutePath().toString());
            } finally {
                Files.deleteIfExists(copy);
                Files.delete(copy.getParent());
            }
            return null;
        } catch (IOException | UnsatisfiedLinkError failure) {
            return failure;
        }
    }

    /** Called by jni/bridge.c. */
    private static void fail(ByteBuffer message) {
        throw new StcException(StandardCharsets.UTF_8.decode(message).toString());
    }

    static native byte[] describe(ByteBuffer options, int size);
    static native long createBudget(long limitBytes, int stageCount);
    static native void destroyBudget(long budget);

    static native long create(ByteBuffer setup, int size, long budget);
    static native void destroy(long task);
    static native ByteBuffer status(long task);
    static native ByteBuffer room(long task, int size);
    static native ByteBuffer next(long task);
    static native void flush(long task, boolean isBarrier);
    static native void finish(long task);

    static native void push(long task, ByteBuffer parcel, long nowMs);
    static native void mark(long task, int port, long watermarkMs, boolean isIdle, long nowMs);
    static native void tick(long task, long nowMs);
    static native void feed(long task, ByteBuffer bytes, int size);
    static native int read(long task, long nowMs);

    // In jni/files.c.
    static native boolean beginFile(long task, ByteBuffer name, int size, int belowSize,
                                    long fileSize, long modifiedMs);
    static native long wantedOffset(long task);
    static native void feedFile(long task, ByteBuffer bytes, int size);
    static native boolean isInNamedPartition(long task, ByteBuffer route, int size);
    static native long commitTime(long task, ByteBuffer route, int size, long nowMs);

    static native ByteBuffer saveProgress(long task);
    static native void restoreProgress(long task, ByteBuffer saved, int size);
    static native void beginSave(long task);
    static native ByteBuffer saveKeys(long task, int keyGroup);
    static native void beginRestore(long task);
    static native void restoreKeys(long task, ByteBuffer block, int size);
    static native void endRestore(long task);
}
