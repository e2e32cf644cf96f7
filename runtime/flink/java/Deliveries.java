package stc.flink;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * A source's record is a delivery: the watermark after one chunk, and all the parcels of that
 * chunk, so that no barrier comes between them.
 */
final class Deliveries {
    static final TypeInformation<Tuple2<Long, byte[][]>> TYPE =
        Types.TUPLE(Types.LONG, Types.OBJECT_ARRAY(Parcels.TYPE));

    private Deliveries() {}

    /** What the task's last read gave, borrowed until this is next called. */
    static Tuple2<Long, byte[][]> take(Task task) {
        List<byte[]> parcels = new ArrayList<>();
        for (byte[] parcel = task.nextParcel(0); parcel != null;
             parcel = task.nextParcel(parcels.size())) {
            parcels.add(parcel);
        }
        return Tuple2.of(task.get(Task.Status.WATERMARK_MS), parcels.toArray(new byte[0][]));
    }

    /** Flink combines these over a reader's splits, and tells when one is idle. */
    static WatermarkStrategy<Tuple2<Long, byte[][]>> watermarks(long idleTimeoutMs) {
        WatermarkStrategy<Tuple2<Long, byte[][]>> strategy = context -> new Marker();
        return idleTimeoutMs > 0 ? strategy.withIdleness(Duration.ofMillis(idleTimeoutMs))
                                 : strategy;
    }

    private static final class Marker implements WatermarkGenerator<Tuple2<Long, byte[][]>> {
        @Override
        public void onEvent(Tuple2<Long, byte[][]> delivery, long timeMs, WatermarkOutput output) {
            output.emitWatermark(new Watermark(delivery.f0));
            output.markActive(); // A watermark does that only if it is a new one.
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }

    /** Sends each parcel to its output. */
    static final class Unpacker extends ProcessFunction<Tuple2<Long, byte[][]>, byte[]> {
        private final List<OutputTag<byte[]>> tags;

        Unpacker(int outputCount) {
            tags = Parcels.tags(outputCount);
        }

        @Override
        public void processElement(Tuple2<Long, byte[][]> delivery, Context context,
                                   Collector<byte[]> main) {
            for (byte[] parcel : delivery.f1) {
                int output = Parcels.output(parcel);
                if (output == 0) {
                    main.collect(parcel);
                } else {
                    context.output(tags.get(output), parcel);
                }
            }
        }
    }
}
