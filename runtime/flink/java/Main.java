package stc.flink;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;

/** The entry point of a job's jar: submits the script's steps to Flink, one after another. */
public final class Main {
    private final Flags flags;
    private final List<Plan> plans;
    private final List<Plan> steps; // Those that are not a text.

    private Main(Flags flags) throws Exception {
        this.flags = flags;
        plans = Arrays.asList(Plan.ofJob(flags.options));
        steps = plans.stream().filter(plan -> plan.text == null).collect(Collectors.toList());
        if (flags.step > steps.size()) {
            throw new StcException("there is no step " + flags.step + "; the script has " +
                                   steps.size());
        }
    }

    public static void main(String[] arguments) throws Exception {
        if (Settings.isLocal()) { // Or else the thread is Flink's, which reports what is thrown.
            Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> report(error));
        }
        try {
            Flags flags = new Flags(arguments);
            if (flags.wantsHelp) {
                System.out.println(Flags.USAGE);
            } else {
                new Main(flags).run();
            }
        } catch (Exception failure) {
            throw explained(failure);
        }
    }

    private void run() throws Exception {
        for (int index = 0; index < plans.size(); index++) {
            Plan plan = plans.get(index);
            if (flags.step > 0 && plan != steps.get(flags.step - 1)) {
                continue;
            }
            if (plan.text == null) {
                submit(plan, index);
            } else {
                System.out.write(plan.text.getBytes(StandardCharsets.UTF_8));
                System.out.flush();
            }
        }
    }

    private void submit(Plan plan, int index) throws Exception {
        StreamExecutionEnvironment environment = Settings.environment(plan, flags.settings);
        boolean isAlone = steps.size() == 1 || flags.step > 0;
        if (!isAlone) {
            checkSeveralCanRun(environment);
        }
        Graph.build(environment, plan, index);
        String name = nameOf(plan, environment);
        if (isAlone || plan == steps.get(steps.size() - 1)) {
            environment.execute(name);
        } else { // The next step may read what this one writes, even if the client is detached.
            environment.executeAsync(name).getJobExecutionResult().get();
        }
    }

    private String nameOf(Plan plan, StreamExecutionEnvironment environment) {
        String usual = plan.stages.stream()
                           .filter(stage -> stage.kind == Plan.Kind.SINK)
                           .map(stage -> stage.table.name)
                           .distinct()
                           .collect(Collectors.joining(",", "insert-into_", ""));
        String name =
            environment.getConfiguration().getOptional(PipelineOptions.NAME).orElse(usual);
        return steps.size() == 1
            ? name
            : name + " (step " + (steps.indexOf(plan) + 1) + " of " + steps.size() + ")";
    }

    private void checkSeveralCanRun(StreamExecutionEnvironment environment) {
        String start = "the script has " + steps.size() + " steps, each a Flink job, and ";
        if (environment.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_PATH) != null) {
            throw new StcException(start + "a savepoint is of one; say which with --step N");
        }
        if (takesOneJob(environment)) {
            throw new StcException(start + "this way of submitting takes only one; use "
                                   + "`flink run`, or submit each in turn with --step N");
        }
    }

    // So it is through REST, and in a highly available application. Flink itself would tell only
    // once the first step was running.
    private static boolean takesOneJob(StreamExecutionEnvironment environment) {
        try {
            var field = environment.getClass().getDeclaredField("enforceSingleJobExecution");
            field.setAccessible(true);
            return field.getBoolean(environment);
        } catch (ReflectiveOperationException absent) {
            return false;
        }
    }

    // ---- Failures

    /** Flink wraps a failure in many layers that tell the user nothing. */
    private static Exception explained(Exception failure) {
        if (ExceptionUtils
                .findThrowableWithMessage(failure, "Cannot map checkpoint/savepoint state")
                .isPresent()) {
            return new StcException(
                "the job has changed since the savepoint, and has no place for some of its state. "
                + "An operator keeps its state only while it, and all upstream of it, stay the "
                + "same. Undo the edit, or go on without that state by setting "
                + "'execution.state-recovery.ignore-unclaimed-state' (flink run -n)");
        }
        return ExceptionUtils
            .findSerializedThrowable(failure, StcException.class, Main.class.getClassLoader())
            .<Exception>map(cause -> cause)
            .orElse(failure);
    }

    private static void report(Throwable failure) {
        boolean isOwn = failure instanceof StcException;
        System.err.println("error: " + (isOwn ? failure.getMessage() : failure));
        for (Throwable cause = failure.getCause(); !isOwn && cause != null;
             cause = cause.getCause()) {
            System.err.println("  because of " + cause);
        }
    }
}
