package stc.flink;

import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.FallbackKey;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The configuration of one step: the cluster's, then the script's, then the command line's. */
final class Settings {
    static final String PARALLELISM = "parallelism.default";
    static final String INTERVAL = "execution.checkpointing.interval";
    static final String FOLDER = "execution.checkpointing.dir";

    /** What the host is built on, whatever else is asked for. */
    private static final Map<String, String> FIXED = Map.ofEntries(
        Map.entry("execution.runtime-mode", "STREAMING"), // A batch is the same stages.
        Map.entry("execution.checkpointing.unaligned.enabled", "false"), // Parcels cannot rescale.
        Map.entry("execution.checkpointing.checkpoints-after-tasks-finish", "true"),
        Map.entry("state.backend.type", "hashmap"), // It stays empty, and needs no memory.
        Map.entry("state.changelog.enabled", "false"),
        Map.entry("pipeline.auto-watermark-interval", "200 ms"), // It only finds idle sources.
        Map.entry("pipeline.object-reuse", "true"),
        Map.entry("pipeline.closure-cleaner-level", "NONE"));

    /** Flink prefers the new spelling of these to an old one, even where that came later. */
    private static final List<ConfigOption<?>> RENAMED = List.of(
        CheckpointingOptions.CHECKPOINTS_DIRECTORY, CheckpointingOptions.CHECKPOINT_STORAGE,
        CheckpointingOptions.MAX_RETAINED_CHECKPOINTS, CheckpointingOptions.SAVEPOINT_DIRECTORY,
        ExecutionOptions.BUFFER_TIMEOUT, PipelineOptions.OPERATOR_CHAINING,
        RestartStrategyOptions.RESTART_STRATEGY, StateRecoveryOptions.SAVEPOINT_PATH);

    private Settings() {}

    /** Whether main() was started by `java`, and not by Flink. */
    static boolean isLocal() {
        return StreamExecutionEnvironment.areExplicitEnvironmentsAllowed();
    }

    static StreamExecutionEnvironment environment(Plan plan, Map<String, String> overrides)
        throws IOException {
        Map<String, String> cluster = isLocal() ? Map.of() : ofCluster();
        Map<String, String> settings = respelled(plan.settings);
        settings.remove(PARALLELISM, "-1"); // Flink's word for "not set".
        settings.remove(PipelineOptions.MAX_PARALLELISM.key(), "-1");
        boolean hasInterval = settings.remove(INTERVAL) != null;
        if (!overrides.containsKey(PARALLELISM)) {
            warnOfOverruledParallelism(cluster.get(PARALLELISM), settings.get(PARALLELISM));
        }
        settings.putAll(respelled(overrides));
        settings.putAll(FIXED);
        settings.computeIfPresent(FOLDER, (key, folder) -> qualified(folder).toString());
        boolean hasFolder = settings.containsKey(FOLDER) || cluster.containsKey(FOLDER);
        if (plan.checkpointIntervalMs > 0 &&
            (hasInterval || (hasFolder && !cluster.containsKey(INTERVAL)))) {
            settings.putIfAbsent(INTERVAL, plan.checkpointIntervalMs + " ms");
        }
        if (isLocal()) {
            LocalSettings.complete(settings, plan);
        }
        return StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(settings));
    }

    /** A path without a scheme is a local one, and a relative one starts in the client's folder. */
    static Path qualified(String text) {
        Path path = new Path(text);
        return path.toUri().getScheme() == null ? new Path(new File(text).getAbsoluteFile().toURI())
                                                : path;
    }

    private static Map<String, String> ofCluster() {
        return respelled(
            StreamExecutionEnvironment.getExecutionEnvironment().getConfiguration().toMap());
    }

    private static Map<String, String> respelled(Map<String, String> given) {
        Map<String, String> settings = new HashMap<>(given);
        for (ConfigOption<?> option : RENAMED) {
            for (FallbackKey old : option.fallbackKeys()) {
                if (settings.containsKey(old.getKey())) {
                    settings.putIfAbsent(option.key(), settings.remove(old.getKey()));
                }
            }
        }
        return settings;
    }

    // A program cannot tell `flink run -p` from the cluster's default, which the script must beat.
    private static void warnOfOverruledParallelism(String given, String scripted) {
        if (given != null && scripted != null && !given.equals("1") && !given.equals(scripted)) {
            System.err.println("warning: the script sets '" + PARALLELISM + "' to " + scripted +
                               ", which overrules Flink's " + given +
                               "; to overrule the script, put -D " + PARALLELISM + "=" + given +
                               " after the jar");
        }
    }
}
