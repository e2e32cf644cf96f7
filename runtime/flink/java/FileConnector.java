package stc.flink;

import java.io.IOException;
import java.util.List;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The filesystem connector. The properties of its tables are those of filesystem.h. */
final class FileConnector implements Connector {
    @Override
    public int sourceParallelism(Plan.Table table, int parallelism) {
        return table.properties.containsKey("ordered") ? 1 : parallelism;
    }

    /** A sole file is noted in the table, so that one that is added later is not read beside it. */
    @Override
    public boolean isOneStream(Plan.Table table, int parallelism) {
        if (parallelism == 1 || table.options.containsKey(FilesSource.MONITOR_INTERVAL)) {
            return parallelism == 1;
        }
        List<TableFiles.Entry> first;
        try {
            first = new TableFiles(table).list(2);
        } catch (IOException unseen) { // The cluster may see what the client cannot.
            return false;
        }
        if (first.size() == 1) {
            table.properties.put(FilesSource.SOLE_FILE,
                                 List.of(TableFiles.name(first.get(0).path)));
        }
        return first.size() == 1;
    }

    @Override
    public Source<Tuple2<Long, byte[][]>, ?, ?> source(Plan.Table table, Setup setup) {
        TableFiles files = new TableFiles(table);
        if (Settings.isLocal() && TableFiles.isLocal(files.root)) {
            try { // The enumerator would find the same, but Flink would also print its failure.
                files.list(1);
            } catch (IOException failure) {
                throw files.cannotList(failure);
            }
        }
        return new FilesSource(files, setup);
    }

    @Override
    public void write(Plan.Table table, Setup setup, DataStream<byte[]> blocks, String uid)
        throws IOException {
        StreamExecutionEnvironment environment = blocks.getExecutionEnvironment();
        // A checkpoint would show new files beside those that they replace.
        if (table.properties.containsKey("overwrite")) {
            environment.getCheckpointConfig().disableCheckpointing();
        }
        if (table.properties.containsKey("endless") &&
            !environment.getCheckpointConfig().isCheckpointingEnabled()) {
            System.err.println("warning: table '" + table.name +
                               "': its input has no end, and files appear only at checkpoints, "
                               + "which are off; set 'execution.checkpointing.interval'");
        }
        blocks.sinkTo(new FilesSink(TableFiles.forWriting(table), setup))
            .setParallelism(setup.parallelism)
            .uid(uid)
            .name("files");
    }
}
