package stc.flink;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.state.BroadcastState;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSinkCommittable;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.functions.sink.filesystem.BucketWriter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.util.SimpleVersionedListState;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Commits the files of all subtasks, and then completes each partition that is due: deletes the
 * files that INSERT OVERWRITE replaces, and writes the marker. In a batch, all are due at the end.
 *
 * <p>It leaves Flink's committers nothing, as no operator after them is told of their last commit.
 */
final class PartitionCommitter
    extends AbstractStreamOperator<CommittableMessage<FileSinkCommittable>>
    implements OneInputStreamOperator<CommittableMessage<FileSinkCommittable>,
                                      CommittableMessage<FileSinkCommittable>> {
    private static final String COMMIT = "sink.partition-commit.";
    private static final long END = Long.MAX_VALUE;

    private final FilesSink sink;
    private final TableFiles files;
    private final boolean hasCheckpoints;
    private final TreeMap<Long, Round> rounds = new TreeMap<>(); // By their checkpoints.
    private long watermarkMs = Long.MIN_VALUE;

    private transient Task task;
    private transient BucketWriter<byte[], String> writer;
    private transient Round current;
    private transient ListState<FileSinkCommittable> uncommitted;
    private transient BroadcastState<String, Long> dueTimes; // Of each route that is not complete.
    private transient ListState<String> newNames;            // Of what INSERT OVERWRITE wrote.

    /** The files that came before a barrier, and the watermark at it. */
    private static final class Round {
        final List<FileSinkCommittable> parts = new ArrayList<>();
        long watermarkMs = Long.MIN_VALUE;
    }

    PartitionCommitter(FilesSink sink, boolean hasCheckpoints) {
        this.sink = sink;
        this.hasCheckpoints = hasCheckpoints;
        files = sink.files;
    }

    static boolean isNeededBy(Plan.Table table) {
        return table.properties.containsKey("overwrite") ||
            table.options.containsKey(COMMIT + "policy.kind");
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        task = new Task(sink.setup, 0, 0, null);
        writer = sink.createBucketWriter();
        current = new Round();
        var store = context.getOperatorStateStore();
        uncommitted = new SimpleVersionedListState<>(
            store.getListState(new ListStateDescriptor<>("uncommitted", Parcels.TYPE)),
            sink.getCommittableSerializer());
        dueTimes =
            store.getBroadcastState(new MapStateDescriptor<>("due", Types.STRING, Types.LONG));
        newNames = store.getListState(new ListStateDescriptor<>("names", Types.STRING));
        for (FileSinkCommittable part : uncommitted.get()) {
            commit(part);
        }
    }

    @Override
    public void close() throws Exception {
        try (Task closing = task) {
            super.close();
        }
    }

    // ---- Files

    @Override
    public void processElement(StreamRecord<CommittableMessage<FileSinkCommittable>> record) {
        if (record.getValue() instanceof CommittableWithLineage) {
            current.parts.add(
                ((CommittableWithLineage<FileSinkCommittable>)record.getValue()).getCommittable());
        }
    }

    // Flink gives the last watermark as soon as one sender has ended, if the others are idle.
    @Override
    public void processWatermark(Watermark watermark) {
        watermarkMs = watermark.getTimestamp() == END ? watermarkMs : watermark.getTimestamp();
    }

    @Override
    public void finish() throws Exception {
        watermarkMs = END;
        if (!hasCheckpoints) {
            endRound(END);
            notifyCheckpointComplete(END);
        }
    }

    private void endRound(long checkpoint) {
        current.watermarkMs = watermarkMs;
        rounds.put(checkpoint, current);
        current = new Round();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        endRound(context.getCheckpointId());
        uncommitted.clear();
        for (Round round : rounds.values()) {
            uncommitted.addAll(round.parts);
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) throws Exception {
        Map<Long, Round> passed = rounds.headMap(checkpoint, true);
        long passedMs = Long.MIN_VALUE;
        for (Round round : passed.values()) {
            for (FileSinkCommittable part : round.parts) {
                commit(part);
            }
            passedMs = round.watermarkMs;
        }
        passed.clear();
        completeDue(passedMs);
    }

    // It may have been committed before. No part outlives a barrier, so each is a pending one.
    private void commit(FileSinkCommittable part) throws Exception {
        writer.recoverPendingFile(part.getPendingFile()).commitAfterRecovery();
        if (files.table.properties.containsKey("overwrite")) {
            newNames.add(part.getPendingFile().getPath().getName());
        }
        String route = part.getBucketId();
        if (!dueTimes.contains(route)) {
            dueTimes.put(route, task.commitTime(route.getBytes(StandardCharsets.UTF_8)));
        }
    }

    // ---- Partitions

    private void completeDue(long passedMs) throws Exception {
        for (String route : passedMs == END ? namedRoutes() : Set.<String>of()) {
            dueTimes.put(route, END);
        }
        long progressMs =
            "partition-time".equalsIgnoreCase(files.table.options.get(COMMIT + "trigger"))
                ? passedMs
                : System.currentTimeMillis() + 1;
        Set<String> kept = new HashSet<>();
        newNames.get().forEach(kept::add);
        for (var entries = dueTimes.iterator(); entries.hasNext();) {
            Map.Entry<String, Long> due = entries.next();
            if (passedMs == END || due.getValue() < progressMs) {
                String route = due.getKey();
                complete(route.isEmpty() ? files.root : new Path(files.root, route), kept);
                entries.remove();
            }
        }
    }

    private static String routeOf(String file) {
        return file.substring(0, file.lastIndexOf('/') + 1);
    }

    // Those of the partition that the statement names, such as hr=1/ and hr=01/.
    private Set<String> namedRoutes() {
        Set<String> routes =
            new HashSet<>(files.table.properties.getOrDefault("sole-route", List.of()));
        if (routes.isEmpty() || routes.contains("") ||
            !files.table.properties.containsKey("overwrite")) {
            return routes;
        }
        try {
            return files.list(Integer.MAX_VALUE)
                .stream()
                .map(file -> routeOf(files.below(file.path).substring(1)))
                .distinct()
                .filter(route -> task.isInNamedPartition(route.getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.toCollection(() -> routes));
        } catch (IOException failure) {
            throw files.cannotList(failure);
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

    private void complete(Path folder, Set<String> kept) {
        FilesSink.createFolder(files, folder);
        if (files.table.properties.containsKey("overwrite")) {
            for (TableFiles.Entry file : files.listWithoutFollowing(folder)) {
                if (!kept.contains(file.path.getName())) {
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
