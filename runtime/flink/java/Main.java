package stc.flink;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;

/** The entry point of a job's jar: submits the script's steps to Flink, one after another. */
public final class Main {
    private static final String USAGE =
        String.join("\n", "Runs a job that stc compiled for Apache Flink.", "",
                    "  --option TABLE.KEY=VALUE  overrides an option of a table",
                    "  -D KEY=VALUE              overrides a setting, such as parallelism.default",
                    "  -h, --help                prints the help");

    private final List<String> options = new ArrayList<>();
    private final Map<String, String> overrides = new HashMap<>();

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        if (Arrays.asList(arguments).contains("--help") ||
            Arrays.asList(arguments).contains("-h")) {
            System.out.println(USAGE);
            return;
        }
        Main job = new Main();
        job.parse(arguments);
        try {
            job.run();
        } catch (Exception failure) { // Flink wraps it in many layers that tell the user nothing.
            throw ExceptionUtils
                .findSerializedThrowable(failure, StcException.class, Main.class.getClassLoader())
                .<Exception>map(cause -> cause)
                .orElse(failure);
        }
    }

    private void parse(String[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            String word = arguments[i];
            boolean isJoined =
                word.startsWith("--option=") || (word.startsWith("-D") && word.length() > 2);
            if (!isJoined && !word.equals("--option") && !word.equals("-D")) {
                throw new StcException("unknown flag '" + word + "'; try --help");
            }
            String value = isJoined                   ? word.replaceFirst("--option=|-D", "")
                           : i + 1 < arguments.length ? arguments[++i]
                                                      : "";
            String[] setting = value.split("=", 2);
            if (word.startsWith("--option")) {
                options.add(value);
            } else if (setting.length == 2) {
                overrides.put(setting[0], setting[1]);
            } else {
                throw new StcException("-D takes KEY=VALUE, not '" + value + "'");
            }
        }
    }

    private void run() throws Exception {
        Plan[] steps = Plan.ofJob(options);
        for (int index = 0; index < steps.length; index++) {
            Plan step = steps[index];
            if (step.text != null) {
                System.out.write(step.text.getBytes(StandardCharsets.UTF_8));
                continue;
            }
            StreamExecutionEnvironment environment = Settings.environment(step, overrides);
            Graph.build(environment, step, index);
            if (index == steps.length - 1) {
                environment.execute();
            } else { // The next step may read what this one writes, even if the client is detached.
                environment.executeAsync().getJobExecutionResult().get();
            }
        }
    }
}
