package stc.flink;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * The kafka and upsert-kafka connectors. Only the jar of a job that has such a table holds Flink's
 * connector, so nothing else may use a class whose name starts with Kafka.
 */
final class KafkaConnector implements Connector {
    @Override
    public int sourceParallelism(Plan.Table table, int parallelism) {
        return parallelism;
    }

    @Override
    public boolean isOneStream(Plan.Table table, int parallelism) {
        return false;
    }

    @Override
    public Source<Tuple2<Long, byte[][]>, ?, ?> source(Plan.Table table, Setup setup) {
        return new KafkaInput(table, setup);
    }

    @Override
    public WatermarkStrategy<Tuple2<Long, byte[][]>> watermarks(Plan.Table table,
                                                                long idleTimeoutMs) {
        WatermarkStrategy<Tuple2<Long, byte[][]>> strategy = Deliveries.watermarks(
            table.duration("scan.watermark.idle-timeout", Duration.ofMillis(idleTimeoutMs))
                .toMillis());
        String group = table.options.get("scan.watermark.alignment.group");
        if (group == null) {
            return strategy;
        }
        Duration drift = table.duration("scan.watermark.alignment.max-drift", null);
        if (drift == null) {
            throw table.error("option 'scan.watermark.alignment.group' needs the option "
                              + "'scan.watermark.alignment.max-drift'");
        }
        return strategy.withWatermarkAlignment(
            group, drift,
            table.duration("scan.watermark.alignment.update-interval", Duration.ofSeconds(1)));
    }

    @Override
    public void write(Plan.Table table, Setup setup, DataStream<byte[]> blocks, String uid) {
        KafkaOutput.write(table, blocks, uid);
    }

    // ---- Options, and the properties of kafka_options.c

    static long number(Plan.Table table, String property) {
        return Long.parseLong(table.properties.get(property).get(0));
    }

    /** Null if the table has a pattern. */
    static List<String> topics(Plan.Table table) {
        return table.properties.get("topics");
    }

    static Pattern pattern(Plan.Table table) {
        try {
            return Pattern.compile(table.options.get("topic-pattern"));
        } catch (PatternSyntaxException mistake) {
            throw table.error("option 'topic-pattern': " + mistake.getDescription());
        }
    }
}
