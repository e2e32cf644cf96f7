package stc.flink;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Builds Flink's graph of one step: an operator for each stage, and a shuffle for each exchange.
 */
final class Graph {
    static final int USUAL_KEY_GROUP_COUNT = 128;

    private final StreamExecutionEnvironment environment;
    private final Plan plan;
    private final int keyGroupCount;
    private final long startMs = System.currentTimeMillis();
    private final List<Setup> setups = new ArrayList<>();
    private final List<SingleOutputStreamOperator<byte[]>> operators = new ArrayList<>();
    private final Map<Long, Integer> fingerprintCounts = new HashMap<>();

    private Graph(StreamExecutionEnvironment environment, Plan plan) {
        this.environment = environment;
        this.plan = plan;
        keyGroupCount = environment.getMaxParallelism() > 0 ? environment.getMaxParallelism()
                                                            : USUAL_KEY_GROUP_COUNT;
        if (environment.getParallelism() > keyGroupCount) {
            throw new StcException(
                "a parallelism of " + environment.getParallelism() +
                " needs a 'pipeline.max-parallelism' at least as high, and that is " +
                keyGroupCount);
        }
        environment.setMaxParallelism(keyGroupCount);
    }

    static void build(StreamExecutionEnvironment environment, Plan plan, int step)
        throws IOException {
        Graph graph = new Graph(environment, plan);
        for (Plan.Stage stage : plan.stages) {
            graph.setups.add(graph.setUp(stage, step));
        }
        for (Plan.Stage stage : plan.stages) {
            graph.operators.add(graph.addOperator(stage));
        }
    }

    // ---- Where each stage runs

    // Rows without a key stay in their subtask, which keeps their order and spares a shuffle.
    private int parallelismOf(Plan.Stage stage) {
        if (stage.isSingle) {
            return 1;
        }
        switch (stage.kind) {
        case SOURCE:
            return Connector.of(stage).sourceParallelism(
                stage.table, chosen(stage, "scan.parallelism", environment.getParallelism()));
        case KEYED: return environment.getParallelism();
        case SINK: return chosen(stage, "sink.parallelism", widestInput(stage));
        default: return widestInput(stage);
        }
    }

    private int widestInput(Plan.Stage stage) {
        return stage.inputs.stream()
            .mapToInt(input -> setups.get(input.stage).parallelism)
            .max()
            .orElse(1);
    }

    private int chosen(Plan.Stage stage, String option, int usual) {
        String text = stage.table == null ? null : stage.table.options.get(option);
        long count = text == null ? usual : Long.parseLong(text.trim());
        if (count < 1 || count > keyGroupCount) {
            throw new StcException("'" + option + "' of table '" + stage.table.name +
                                   "' must be from 1 to 'pipeline.max-parallelism', which is " +
                                   keyGroupCount);
        }
        return (int)count;
    }

    private boolean takesRowsByHash(Plan.Stage stage, int parallelism) {
        return stage.kind == Plan.Kind.KEYED ||
            (stage.spread == Plan.Spread.ALWAYS && parallelism > 1) ||
            (stage.spread != Plan.Spread.NEVER && parallelism != widestInput(stage));
    }

    private Setup setUp(Plan.Stage stage, int step) throws IOException {
        Setup setup = new Setup();
        setup.step = step;
        setup.stage = stage.index;
        setup.name = stage.name;
        setup.kind = stage.kind;
        setup.isSingle = stage.isSingle;
        setup.parallelism = parallelismOf(stage);
        setup.keyGroupCount = keyGroupCount;
        setup.startMs = startMs;
        setup.keepsMarks = stage.kind == Plan.Kind.SOURCE
                               ? Connector.of(stage).isOneStream(stage.table, setup.parallelism)
                               : setup.parallelism == 1;
        setup.options = plan.stages.stream()
                            .map(other -> other.table == null ? null : other.table.options)
                            .collect(Collectors.toList());
        setup.outputs = new Setup.Output[stage.outputCount];
        setup.stageCount = plan.stages.size();
        setup.memoryUserCount =
            (int)plan.stages.stream().filter(other -> SlotMemory.isUsedBy(other.kind)).count();
        for (int port = 0; port < stage.inputs.size(); port++) {
            Setup.Output output = new Setup.Output();
            output.port = port;
            output.parallelism = setup.parallelism;
            output.keyGroupCount = takesRowsByHash(stage, setup.parallelism) ? keyGroupCount : 0;
            Plan.Input input = stage.inputs.get(port);
            setups.get(input.stage).outputs[input.output] = output;
        }
        return setup;
    }

    // ---- Operators

    // State is named by its fingerprint, so an edit downstream keeps it and one upstream is
    // refused.
    private String uidOf(Plan.Stage stage) {
        return Long.toHexString(stage.fingerprint) + "-" +
            fingerprintCounts.merge(stage.fingerprint, 1, Integer::sum);
    }

    private SingleOutputStreamOperator<byte[]> addOperator(Plan.Stage stage) throws IOException {
        Setup setup = setups.get(stage.index);
        String uid = uidOf(stage);
        SingleOutputStreamOperator<byte[]> operator =
            stage.kind == Plan.Kind.SOURCE  ? addSource(stage, setup, uid)
            : stage.kind == Plan.Kind.KEYED ? addKeyed(stage, setup)
                                            : addUnkeyed(stage, setup);
        operator.setParallelism(setup.parallelism).uid(uid).setDescription(stage.description);
        if (SlotMemory.isUsedBy(stage.kind)) {
            operator.getTransformation().declareManagedMemoryUseCaseAtOperatorScope(
                ManagedMemoryUseCase.OPERATOR, 1);
        }
        if (stage.kind == Plan.Kind.SINK) {
            Connector.of(stage).write(stage.table, setup, operator, uid + " sink");
        }
        return operator;
    }

    private SingleOutputStreamOperator<byte[]> addSource(Plan.Stage stage, Setup setup, String uid)
        throws IOException {
        return environment
            .fromSource(Connector.of(stage).source(stage.table, setup),
                        Connector.of(stage).watermarks(stage.table, plan.idleTimeoutMs), stage.name,
                        Deliveries.TYPE)
            .setParallelism(setup.parallelism)
            .uid(uid + " source")
            .process(new Deliveries.Unpacker(stage.outputCount), ParcelSerializer.TYPE)
            .name("send");
    }

    private DataStream<byte[]> streamOf(Plan.Input input) {
        SingleOutputStreamOperator<byte[]> producer = operators.get(input.stage);
        return input.output == 0 ? producer : producer.getSideOutput(Parcels.tag(input.output));
    }

    private SingleOutputStreamOperator<byte[]> addKeyed(Plan.Stage stage, Setup setup) {
        Parcels.Key key = new Parcels.Key(setup.parallelism, keyGroupCount);
        DataStream<byte[]> first = streamOf(stage.inputs.get(0));
        StageOperator operator = new StageOperator(setup);
        return stage.inputs.size() == 1
            ? first.keyBy(key, Types.INT).transform(stage.name, ParcelSerializer.TYPE, operator)
            : first.connect(streamOf(stage.inputs.get(1)))
                  .keyBy(key, key, Types.INT)
                  .transform(stage.name, ParcelSerializer.TYPE, operator);
    }

    @SuppressWarnings("unchecked")
    private SingleOutputStreamOperator<byte[]> addUnkeyed(Plan.Stage stage, Setup setup) {
        DataStream<byte[]> all = null;
        for (Plan.Input input : stage.inputs) {
            Parcels.Address address = new Parcels.Address();
            boolean stays = setups.get(input.stage).parallelism == setup.parallelism &&
                            !takesRowsByHash(stage, setup.parallelism);
            DataStream<byte[]> stream = stays ? streamOf(input).forward()
                                              : streamOf(input).partitionCustom(address, address);
            all = all == null ? stream : all.union(stream);
        }
        return all.transform(stage.name,
                             stage.kind == Plan.Kind.SINK ? Parcels.TYPE : ParcelSerializer.TYPE,
                             new StageOperator(setup));
    }
}
