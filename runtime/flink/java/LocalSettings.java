package stc.flink;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.util.Hardware;
import org.apache.flink.util.FileUtils;

/** Sizes the cluster that Flink starts inside the JVM of a local run, and keeps it on loopback. */
final class LocalSettings {
    private static final String BUFFER_SIZE = "taskmanager.memory.segment-size";
    private static final int STATE_PERCENT = 60; // Of the machine's memory.
    private static final long USUAL_NETWORK_BYTES = 128 << 20;
    private static final long SMALLEST_BUFFER_BYTES = 32 << 10;
    private static final long LARGEST_BUFFER_BYTES = 512 << 10;
    private static final List<String> ADDRESSES =
        List.of("jobmanager.bind-host", "jobmanager.rpc.address", "rest.address",
                "rest.bind-address", "taskmanager.bind-host", "taskmanager.host");

    private LocalSettings() {}

    static void complete(Map<String, String> settings, Plan plan) throws IOException {
        ADDRESSES.forEach(key -> settings.put(key, "127.0.0.1"));
        settings.put("high-availability.type", "NONE");
        settings.putIfAbsent("heartbeat.timeout", "7 d"); // Its parts can only pause together.
        settings.putIfAbsent("restart-strategy.type", "none");

        int parallelism = parallelismOf(Configuration.fromMap(settings));
        settings.put(Settings.PARALLELISM, Integer.toString(parallelism));
        settings.put("taskmanager.numberOfTaskSlots", Integer.toString(parallelism));
        settings.putIfAbsent("taskmanager.memory.managed.size",
                             Hardware.getSizeOfPhysicalMemory() / 100 * STATE_PERCENT + " b");
        sizeNetwork(settings, bufferCountOf(plan, parallelism));

        File scratch = temporaryFolder();
        settings.put("web.tmpdir", scratch.getPath()); // Or else all users share one folder.
        if (settings.containsKey(Settings.INTERVAL)) {
            // Without a folder, Flink keeps checkpoints in its heap, and refuses one above 5 MB.
            settings.putIfAbsent(Settings.FOLDER, scratch.toURI().toString());
        }
    }

    private static int parallelismOf(Configuration settings) {
        int limit = settings.getOptional(PipelineOptions.MAX_PARALLELISM)
                        .orElse(Graph.USUAL_KEY_GROUP_COUNT);
        int parallelism = settings.getOptional(CoreOptions.DEFAULT_PARALLELISM)
                              .orElse(Math.min(Runtime.getRuntime().availableProcessors(), limit));
        if (parallelism < 1) {
            throw new StcException("a parallelism must be at least 1, not " + parallelism);
        }
        return parallelism;
    }

    // A channel needs three buffers, and each of its ends one more. A shuffle has one between each
    // two subtasks, and a stage that is not chained has up to three of its own.
    private static long bufferCountOf(Plan plan, long parallelism) {
        long count = 0;
        for (Plan.Stage stage : plan.stages) {
            boolean isShuffled = stage.kind == Plan.Kind.KEYED || stage.spread != Plan.Spread.NEVER;
            long channelCount = isShuffled ? parallelism : 1;
            count += parallelism * (stage.inputs.size() * (3 * channelCount + 2) + 3 * 5);
        }
        return count;
    }

    // Flink copies a parcel that spans two buffers to a new array, so large ones are much cheaper.
    private static void sizeNetwork(Map<String, String> settings, long bufferCount) {
        long fitting = Long.highestOneBit(USUAL_NETWORK_BYTES / bufferCount);
        long usual = Math.max(SMALLEST_BUFFER_BYTES, Math.min(fitting, LARGEST_BUFFER_BYTES));
        settings.putIfAbsent(BUFFER_SIZE, usual + " b");
        long neededBytes = bufferCount * MemorySize.parseBytes(settings.get(BUFFER_SIZE));
        String size = Math.max(neededBytes, USUAL_NETWORK_BYTES) + " b";
        settings.put("taskmanager.memory.network.min", size);
        settings.put("taskmanager.memory.network.max", size);
    }

    private static File temporaryFolder() throws IOException {
        File folder = Files.createTempDirectory("stc").toAbsolutePath().toFile();
        Runtime.getRuntime().addShutdownHook(
            new Thread(() -> FileUtils.deleteDirectoryQuietly(folder)));
        return folder;
    }
}
