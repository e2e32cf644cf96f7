package stc.flink;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The words after the jar on a command line. */
final class Flags {
    static final String USAGE =
        String.join("\n", "Runs a job that stc compiled for Apache Flink.", "",
                    "  --option TABLE.KEY=VALUE  overrides an option of a table",
                    "  -D KEY=VALUE              overrides a setting, such as parallelism.default",
                    "  --step N                  runs only the Nth of the script's Flink jobs",
                    "  -h, --help                prints the help");

    final List<String> options = new ArrayList<>();
    final Map<String, String> settings = new HashMap<>();
    int step; // From 1; 0 for all.
    boolean wantsHelp;

    Flags(String[] arguments) {
        Deque<String> words = new ArrayDeque<>(List.of(arguments));
        while (!words.isEmpty()) {
            String word = words.pop();
            if (word.matches("(?s)-D.+")) {
                addSetting(word.substring(2));
            } else if (word.matches("(?s)--(option|step)=.*")) {
                String[] parts = word.split("=", 2);
                words.push(parts[1]);
                take(parts[0], words);
            } else {
                take(word, words);
            }
        }
    }

    private void take(String flag, Deque<String> rest) {
        switch (flag) {
        case "-h":
        case "--help": wantsHelp = true; break;
        case "--option": options.add(valueOf(flag, rest)); break;
        case "-D": addSetting(valueOf(flag, rest)); break;
        case "--step": setStep(valueOf(flag, rest)); break;
        default: throw new StcException("unknown flag '" + flag + "'; try --help");
        }
    }

    private static String valueOf(String flag, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw new StcException(flag + " needs a value; try --help");
        }
        return rest.pop();
    }

    private void addSetting(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length != 2 || parts[0].isEmpty()) {
            throw new StcException("-D takes KEY=VALUE, not '" + text + "'");
        }
        settings.put(parts[0], parts[1]);
    }

    private void setStep(String text) {
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new StcException("--step takes a number from 1, not '" + text + "'");
        }
        step = Integer.parseInt(text);
    }
}
