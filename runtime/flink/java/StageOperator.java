package stc.flink;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.memory.OpaqueMemoryResource;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

/**
 * A stage with inputs, as a Flink operator. A join has two; any other takes the union of its own.
 *
 * <p>Full parcels leave at once. The rest, and the watermark after them, wait for a timer, a
 * barrier or the end, so that parcels do not shrink with every shuffle.
 */
final class StageOperator extends AbstractStreamOperator<byte[]>
    implements OneInputStreamOperator<byte[], byte[]>,
               TwoInputStreamOperator<byte[], byte[], byte[]>, BoundedMultiInput {
    private static final long LINGER_MS = 20;

    private final Setup setup;

    private transient OpaqueMemoryResource<SlotMemory> memory;
    private transient Task task;
    private transient ListState<byte[]> progress; // Of a stage without keys.
    private transient List<OutputTag<byte[]>> tags;
    private transient long sentWatermarkMs;
    private transient boolean isIdle;
    private transient Set<Integer> idlePorts; // As Flink last said.
    private transient boolean isFinished;
    private transient ScheduledFuture<?> timer;
    private transient long timerMs;

    StageOperator(Setup setup) {
        this.setup = setup;
    }

    @Override
    protected boolean isUsingCustomRawKeyedState() {
        return true;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        TaskInfo place = getRuntimeContext().getTaskInfo();
        setup.checkParallelism(place);
        memory = SlotMemory.isUsedBy(setup.kind) ? SlotMemory.lease(this, setup) : null;
        task = new Task(setup, place.getIndexOfThisSubtask(),
                        memory == null ? 0 : memory.getResourceHandle().budget, getMetricGroup());
        if (setup.kind == Plan.Kind.KEYED) {
            Snapshots.restoreKeys(task, context.getRawKeyedStateInputs());
        } else if (setup.kind == Plan.Kind.MERGE && setup.isSingle) {
            // A parallel subtask's watermark says nothing of the splits that it is given next.
            progress = context.getOperatorStateStore().getListState(
                new ListStateDescriptor<>("progress", Parcels.TYPE));
            Snapshots.restoreProgress(task, progress.get());
        }
    }

    @Override
    public void open() {
        tags = Parcels.tags(setup.outputs.length);
        sentWatermarkMs = Long.MIN_VALUE;
        timerMs = Long.MAX_VALUE;
        idlePorts = new HashSet<>();
        // After a restore, Flink takes no input for idle.
        mark(Task.ALL_PORTS, Long.MIN_VALUE, false);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        if (!isFinished) {
            flush(true);
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        if (setup.kind == Plan.Kind.KEYED) {
            Snapshots.saveKeys(task, context.getRawKeyedOperatorStateOutput());
        } else if (progress != null) {
            progress.update(List.of(new Snapshots.Progress(task).toBytes()));
        }
    }

    @Override
    public void finish() {
        isFinished = true;
        task.finish();
        sendParcels();
    }

    @Override
    public void close() throws Exception {
        try (OpaqueMemoryResource<SlotMemory> lease = memory; Task closing = task) {
            super.close();
        }
    }

    // ---- Input

    @Override
    public void processElement(StreamRecord<byte[]> parcel) {
        push(Task.ALL_PORTS, parcel);
    }

    @Override
    public void processElement1(StreamRecord<byte[]> parcel) {
        push(0, parcel);
    }

    @Override
    public void processElement2(StreamRecord<byte[]> parcel) {
        push(1, parcel);
    }

    // To the stage a row ends idleness. To Flink it need not, and then Flink never says so again.
    private void push(int port, StreamRecord<byte[]> parcel) {
        task.push(parcel.getValue(), now());
        passOn();
        if (idlePorts.contains(port)) {
            mark(port, Long.MIN_VALUE, true);
        }
    }

    @Override
    public void processWatermark(Watermark watermark) {
        advance(Task.ALL_PORTS, watermark);
    }

    @Override
    public void processWatermark1(Watermark watermark) {
        advance(0, watermark);
    }

    @Override
    public void processWatermark2(Watermark watermark) {
        advance(1, watermark);
    }

    // Flink gives the last watermark as soon as one sender has ended, if the others are idle.
    private void advance(int port, Watermark watermark) {
        if (watermark.getTimestamp() != Long.MAX_VALUE) {
            mark(port, watermark.getTimestamp(), false);
        }
    }

    @Override
    public void endInput(int number) {
        mark(setup.kind == Plan.Kind.KEYED ? number - 1 : Task.ALL_PORTS, Long.MAX_VALUE, false);
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {
        processWatermarkStatus(status, Task.ALL_PORTS);
    }

    @Override
    protected void processWatermarkStatus(WatermarkStatus status, int port) {
        if (status.isIdle()) {
            idlePorts.add(port);
        } else {
            idlePorts.remove(port);
        }
        mark(port, Long.MIN_VALUE, status.isIdle());
    }

    private void mark(int port, long watermarkMs, boolean isPortIdle) {
        task.mark(port, watermarkMs, isPortIdle, now());
        passOn();
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }

    // ---- Output

    private void passOn() {
        boolean wasIdle = isIdle;
        isIdle = task.get(Task.Status.IS_IDLE) != 0;
        if (wasIdle && !isIdle) {
            output.emitWatermarkStatus(WatermarkStatus.ACTIVE);
        }
        sendParcels();
        if (isIdle || task.get(Task.Status.WATERMARK_MS) == Long.MAX_VALUE) {
            flush(false);
        }
        if (isIdle && !wasIdle) {
            output.emitWatermarkStatus(WatermarkStatus.IDLE);
        }
        wakeAt(Math.min(now() + LINGER_MS, task.get(Task.Status.WAKE_AT_MS)));
    }

    private byte[] next() {
        return setup.kind == Plan.Kind.SINK ? task.next() : task.nextParcel(0);
    }

    private void sendParcels() {
        for (byte[] parcel = next(); parcel != null; parcel = next()) {
            int index = setup.kind == Plan.Kind.SINK ? 0 : Parcels.output(parcel);
            if (index == 0) {
                output.collect(new StreamRecord<>(parcel));
            } else {
                output.collect(tags.get(index), new StreamRecord<>(parcel));
            }
        }
    }

    private void flush(boolean isBarrier) {
        task.flush(isBarrier);
        sendParcels();
        long watermarkMs = task.get(Task.Status.WATERMARK_MS);
        if (watermarkMs > sentWatermarkMs) {
            sentWatermarkMs = watermarkMs;
            output.emitWatermark(new Watermark(watermarkMs));
        }
    }

    private void wakeAt(long timeMs) {
        if (timeMs >= timerMs) {
            return;
        }
        if (timer != null) {
            timer.cancel(false);
        }
        timerMs = timeMs;
        timer = getProcessingTimeService().registerTimer(timeMs, this::wake);
    }

    private void wake(long dueMs) {
        timerMs = dueMs == timerMs ? Long.MAX_VALUE : timerMs; // A cancelled timer may still fire.
        task.tick(now());
        sendParcels();
        flush(false);
        wakeAt(task.get(Task.Status.WAKE_AT_MS));
    }
}
