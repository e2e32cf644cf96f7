package stc.flink;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSinkCommittable;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Ends a batch, once every subtask has committed its files: deletes those that INSERT OVERWRITE
 * replaces, and marks partitions as complete.
 */
final class FileFinisher extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<CommittableMessage<FileSinkCommittable>, Void> {
    private static final String COMMIT = "sink.partition-commit.";

    private final TableFiles files;
    private final Setup setup;

    private transient ListState<String> parts; // The route and the name of each new file.

    FileFinisher(TableFiles files, Setup setup) {
        this.files = files;
        this.setup = setup;
    }

    static boolean isNeededBy(Plan.Table table) {
        return table.properties.containsKey("overwrite") ||
            table.options.containsKey(COMMIT + "policy.kind");
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        parts = context.getOperatorStateStore().getListState(
            new ListStateDescriptor<>("parts", Types.STRING));
    }

    @Override
    public void processElement(StreamRecord<CommittableMessage<FileSinkCommittable>> record)
        throws Exception {
        if (record.getValue() instanceof CommittableWithLineage) {
            FileSinkCommittable part =
                ((CommittableWithLineage<FileSinkCommittable>)record.getValue()).getCommittable();
            if (part.hasPendingFile()) {
                parts.add(part.getBucketId() + part.getPendingFile().getPath().getName());
            }
        }
    }

    private static String routeOf(String file) {
        return file.substring(0, file.lastIndexOf('/') + 1);
    }

    @Override
    public void finish() throws Exception {
        Set<String> newNames = new HashSet<>();
        Set<String> routes = new TreeSet<>();
        for (String part : parts.get()) {
            routes.add(routeOf(part));
            newNames.add(part.substring(routeOf(part).length()));
        }
        try {
            for (String route : files.table.properties.getOrDefault("sole-route", List.of())) {
                routes.add(route);
                routes.addAll(route.isEmpty() ? List.of() : otherSpellings());
            }
            for (String route : routes) {
                complete(route.isEmpty() ? files.root : new Path(files.root, route), newNames);
            }
        } catch (IOException failure) {
            throw files.cannotList(failure);
        }
    }

    // The routes of the partition that the statement names, such as hr=1/ and hr=01/.
    private Set<String> otherSpellings() throws IOException {
        try (Task task = new Task(setup, 0, 0, null)) {
            return files.list(Integer.MAX_VALUE)
                .stream()
                .map(file -> routeOf(files.below(file.path).substring(1)))
                .distinct()
                .filter(route -> task.isInNamedPartition(route.getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.toSet());
        }
    }

    private void delete(Path file) {
        try {
            if (TableFiles.isLocal(file)) {
                Files.deleteIfExists(TableFiles.onDisk(file));
            } else if (!file.getFileSystem().delete(file, false) &&
                       file.getFileSystem().exists(file)) {
                throw new IOException("the file system refused");
            }
        } catch (IOException failure) {
            throw files.cannot("remove", file, failure);
        }
    }

    private void complete(Path folder, Set<String> newNames) throws IOException {
        FilesSink.createFolder(files, folder);
        if (files.table.properties.containsKey("overwrite")) {
            for (TableFiles.Entry file : files.listWithoutFollowing(folder)) {
                if (!newNames.contains(file.path.getName())) {
                    delete(file.path);
                }
            }
        }
        if (files.table.options.containsKey(COMMIT + "policy.kind")) {
            Path marker = new Path(folder, "./" + files.table.options.getOrDefault(
                                                      COMMIT + "success-file.name", "_SUCCESS"));
            try {
                marker.getFileSystem().create(marker, FileSystem.WriteMode.OVERWRITE).close();
            } catch (IOException failure) {
                throw files.cannot("write", marker, failure);
            }
        }
    }
}
