package stc.flink;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;

/** Where a stage stands in its job. The client makes it, and setup.c reads it as JSON. */
final class Setup implements Serializable {
    public int step;
    public int stage;
    public int keyGroupCount;
    public long startMs;       // A batch's CURRENT_TIMESTAMP, in every subtask and attempt.
    public boolean keepsMarks; // Only one of its subtasks ever has rows.
    public List<Map<String, String>> options; // Of each stage's table.
    public Output[] outputs;

    String name;
    Plan.Kind kind;
    boolean isSingle;
    int parallelism;
    int stageCount;
    int memoryUserCount; // The stages that have claimed a share of a slot's managed memory.

    static final class Output implements Serializable {
        public int port;
        public int parallelism;
        public int keyGroupCount; // 0 if its consumer has no keys.
    }

    byte[] toJson(int subtask) {
        try {
            ObjectMapper mapper = new ObjectMapper();
            return mapper.writeValueAsBytes(
                mapper.<ObjectNode>valueToTree(this).put("subtask", subtask));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** Senders pick a row's subtask by the parallelism that the client planned. */
    void checkParallelism(TaskInfo task) {
        if (task.getNumberOfParallelSubtasks() != parallelism) {
            throw new StcException("the " + name + " was planned with parallelism " + parallelism +
                                   " but runs with " + task.getNumberOfParallelSubtasks() +
                                   "; to rescale, take a savepoint and submit the job again");
        }
    }
}
