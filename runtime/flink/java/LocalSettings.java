package stc.flink;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.util.Hardware;
import org.apache.flink.util.FileUtils;

/** Sizes the cluster that Flink starts inside the JVM of a local run, and keeps it on loopback. */
final class LocalSettings {
    private static final int STATE_PERCENT = 60; // Of the machine's memory.
    private static final long BUFFER_BYTES = 32 << 10;
    private static final long SPARE_BUFFER_COUNT = 2048;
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
        String network = bufferCountOf(plan, parallelism) * BUFFER_BYTES + " b";
        settings.put("taskmanager.memory.network.min", network);
        settings.put("taskmanager.memory.network.max", network);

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

    // A shuffle has a channel between each two subtasks, and each channel needs three buffers.
    private static long bufferCountOf(Plan plan, int parallelism) {
        long shuffleCount = plan.stages.stream()
                                .filter(stage -> stage.kind == Plan.Kind.KEYED)
                                .mapToInt(stage -> stage.inputs.size())
                                .sum();
        return SPARE_BUFFER_COUNT + 3 * shuffleCount * parallelism * parallelism;
    }

    private static File temporaryFolder() throws IOException {
        File folder = Files.createTempDirectory("stc").toAbsolutePath().toFile();
        Runtime.getRuntime().addShutdownHook(
            new Thread(() -> FileUtils.deleteDirectoryQuietly(folder)));
        return folder;
    }
}
