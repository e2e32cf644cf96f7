package stc.flink;

import java.io.IOException;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;

/** How a table's connector meets Flink. By default stc's own runs inside the stage. */
interface Connector {
    static Connector of(Plan.Stage stage) {
        switch (stage.connector()) {
        case "filesystem": return new FileConnector();
        case "kafka":
        case "upsert-kafka": return new KafkaConnector();
        default: return new Connector() {};
        }
    }

    /** The subtasks that can share the table, of those that the job has. */
    default int sourceParallelism(Plan.Table table, int parallelism) {
        return 1;
    }

    /** Whether all rows come from one subtask, and the decoder's watermarks hold for the table. */
    default boolean isOneStream(Plan.Table table, int parallelism) throws IOException {
        return true;
    }

    default Source<Tuple2<Long, byte[][]>, ?, ?> source(Plan.Table table, Setup setup)
        throws IOException {
        return new OwnSource(setup);
    }

    default WatermarkStrategy<Tuple2<Long, byte[][]>> watermarks(Plan.Table table,
                                                                 long idleTimeoutMs) {
        return Deliveries.watermarks(idleTimeoutMs);
    }

    /** Hands the blocks that a stand-in sink has posted to one of Flink's. */
    default void write(Plan.Table table, Setup setup, DataStream<byte[]> blocks, String uid)
        throws IOException {}
}
