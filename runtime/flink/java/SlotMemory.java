package stc.flink;

import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.memory.OpaqueMemoryResource;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** The managed memory of one slot, as a budget that the stages in it draw on together. */
final class SlotMemory implements AutoCloseable {
    final long budget; // 0, for no limit, where the TaskManager has no managed memory.

    private SlotMemory(long limitBytes, int stageCount) {
        Native.require();
        budget = limitBytes > 0 ? Native.createBudget(limitBytes, stageCount) : 0;
    }

    static boolean isUsedBy(Plan.Kind kind) {
        return kind == Plan.Kind.KEYED || kind == Plan.Kind.MERGE;
    }

    /** Each user has claimed an equal share, and the first to open reserves all of those. */
    static OpaqueMemoryResource<SlotMemory> lease(AbstractStreamOperator<?> operator, Setup setup)
        throws Exception {
        Environment environment = operator.getContainingTask().getEnvironment();
        double share = operator.getOperatorConfig().getManagedMemoryFractionOperatorUseCaseOfSlot(
            ManagedMemoryUseCase.OPERATOR, environment.getJobConfiguration(),
            environment.getTaskManagerInfo().getConfiguration(), operator.getUserCodeClassloader());
        return environment.getMemoryManager().getSharedMemoryResourceForManagedMemory(
            "stc",
            bytes
            -> new SlotMemory(bytes, setup.stageCount),
            Math.min(1, share * setup.memoryUserCount));
    }

    @Override
    public void close() {
        Native.destroyBudget(budget);
    }
}
