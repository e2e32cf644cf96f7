package stc.flink;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.util.Hardware;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The configuration of one step: the cluster's, then the script's, then the command line's. */
final class Settings {
    private static final String LOOPBACK = "127.0.0.1";
    private static final String INTERVAL = "execution.checkpointing.interval";
    private static final String FOLDER = "execution.checkpointing.dir";
    private static final int STATE_PERCENT =
        60; // Of a local machine's memory; the JVM needs its own.

    /** What the host is built on, whatever else is asked for. */
    private static final Map<String, String> FIXED = Map.of(
        "execution.runtime-mode", "STREAMING", // A batch is the same stages, emitting at the end.
        "execution.checkpointing.unaligned.enabled", "false", // A parcel cannot be rescaled.
        "state.backend.type", "hashmap", // It stays empty, and needs no memory.
        "state.changelog.enabled", "false", "pipeline.object-reuse", "true",
        "pipeline.closure-cleaner-level", "NONE");

    private Settings() {}

    static StreamExecutionEnvironment environment(Plan plan, Map<String, String> overrides) {
        StreamExecutionEnvironment found = StreamExecutionEnvironment.getExecutionEnvironment();
        Map<String, String> settings =
            found instanceof LocalStreamEnvironment ? local() : new HashMap<>();
        settings.putAll(plan.settings);
        settings.putAll(overrides);
        settings.putAll(FIXED);
        settings.remove("parallelism.default", "-1");
        settings.computeIfPresent(FOLDER, (key, folder) -> qualified(folder).toString());
        Map<String, String> cluster = found.getConfiguration().toMap();
        if ((settings.containsKey(FOLDER) || cluster.containsKey(FOLDER)) &&
            !cluster.containsKey(INTERVAL) && plan.checkpointIntervalMs > 0) {
            settings.putIfAbsent(INTERVAL, plan.checkpointIntervalMs + " ms");
        }
        return StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(settings));
    }

    /** A path without a scheme is a local one, and a relative one starts in the client's folder. */
    static Path qualified(String text) {
        Path path = new Path(text);
        return path.toUri().getScheme() == null ? new Path(new File(text).getAbsoluteFile().toURI())
                                                : path;
    }

    private static Map<String, String> local() {
        Map<String, String> settings = new HashMap<>();
        for (String key :
             List.of("jobmanager.bind-host", "jobmanager.rpc.address", "rest.address",
                     "rest.bind-address", "taskmanager.bind-host", "taskmanager.host")) {
            settings.put(key, LOOPBACK);
        }
        settings.put("rest.bind-port", "0");
        settings.put("restart-strategy.type", "none");
        settings.put("taskmanager.memory.managed.size",
                     Hardware.getSizeOfPhysicalMemory() / 100 * STATE_PERCENT + " b");
        return settings;
    }
}
