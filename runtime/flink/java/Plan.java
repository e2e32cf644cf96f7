package stc.flink;

import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.util.TimeUtils;

/** One step of the job, as describe.c tells it: a text to print, or stages. */
final class Plan {
    public String text;
    public Map<String, String> settings;
    public long checkpointIntervalMs;
    public long idleTimeoutMs;
    public List<Stage> stages; // Producers before consumers.

    enum Kind { SOURCE, KEYED, MERGE, SINK }

    enum Spread { NEVER, IF_RESCALED, ALWAYS } // As RtSinkSpread.

    static final class Stage {
        public int index;
        public Kind kind;
        public String name;
        public String description;
        public long fingerprint;
        public boolean isSingle; // One subtask must take all its rows.
        public Spread spread;
        public int outputCount;
        public List<Input> inputs;
        public Table table; // May be null.

        String connector() {
            return table == null ? "" : table.options.getOrDefault("connector", "");
        }
    }

    static final class Input {
        public int stage;
        public int output;
    }

    static final class Table implements Serializable {
        public String name;
        public Map<String, String> options;
        public Map<String, List<String>> properties;

        StcException error(String problem) {
            return new StcException("table '" + name + "': " + problem);
        }

        Duration duration(String key, Duration fallback) {
            String text = options.get(key);
            try {
                return text == null ? fallback : TimeUtils.parseDuration(text);
            } catch (IllegalArgumentException mistake) {
                throw error("option '" + key + "' must be a duration such as '30 s', not '" + text +
                            "'");
            }
        }
    }

    /** Each option is TABLE.KEY=VALUE. */
    static Plan[] ofJob(List<String> options) throws IOException {
        Native.require();
        byte[] joined = options.stream()
                            .map(option -> option + '\0')
                            .collect(Collectors.joining())
                            .getBytes(StandardCharsets.UTF_8);
        ByteBuffer buffer = ByteBuffer.allocateDirect(joined.length + 1).put(joined);
        return new ObjectMapper().readValue(Native.describe(buffer, joined.length), Plan[].class);
    }
}
