#include "compiler/cli/commands.h"

#include "compiler/api/stc.h"

#define SCRIPT "(FILE | - | -e SQL)"
#define OF(name) (1U << COMMAND_##name)

enum {
    OF_JOBS = OF(SHELL) | OF(RUN) | OF(BENCH),
    OF_SCRIPTS = OF(RUN) | OF(CHECK) | OF(COMPILE) | OF(EXPLAIN) | OF(BENCH) | OF(CHECKPOINT),
    OF_ALL = (1U << COMMAND_COUNT) - 1,
};

const CommandInfo command_table[COMMAND_COUNT] = {
    [COMMAND_SHELL] = {"shell", "[--init FILE] [--backend NAME] [JOB FLAGS]",
                       "type statements and see their results; plain 'stc' does the same",
                       "Reads statements from the terminal, with history and completion, and shows "
                       "their results as they change. Ctrl-C stops a query, and Ctrl-D leaves. If "
                       "standard input is not a terminal, it is run as a script.",
                       "stc --init tables.sql"},
    [COMMAND_RUN] = {"run", SCRIPT " [--backend NAME] [JOB FLAGS]", "run a script",
                     "Compiles the whole script in memory, then runs its statements in order. With "
                     "'-', the script is read from standard input. A file of CSV or JSON lines can "
                     "be queried by its path, with no CREATE TABLE. 'stc compile' writes an "
                     "executable instead, and 'stc explain' prints the plans.",
                     "stc run -e \"SELECT SUM(n) FROM 't.csv'\""},
    [COMMAND_CHECK] = {"check", "(FILE... | - | -e SQL) [--format text|json] [--target NAME]",
                       "report a script's errors and unbounded state, without running it",
                       "Reports the errors of every statement, and warns of state that grows "
                       "without bound. It runs nothing and connects to nothing. Warnings alone "
                       "leave the exit status 0.",
                       "stc check jobs/*.sql"},
    [COMMAND_TEST] = {"test", "PATH... [--update] [--junit FILE] [--backend NAME]",
                      "test jobs against fixture rows and expected rows",
                      "Runs jobs with fixture rows for their sources and a virtual clock, and "
                      "compares what their sinks get with the expected rows. A PATH is a test "
                      "file, a job, or a folder to search.",
                      "stc test jobs --junit report.xml"},
    [COMMAND_COMPILE] = {"compile", SCRIPT " -o JOB [--static] [--cpu NAME] [--target NAME]",
                         "write an executable that runs a script",
                         "Writes an executable that does what 'stc run' does with the script, and "
                         "takes the same job flags. With '--target flink' it writes a jar instead, "
                         "for 'flink run'.",
                         "stc compile job.sql -o job --static"},
    [COMMAND_EXPLAIN] = {"explain", SCRIPT " [--emit plan|ir|c|llvm|asm] [--target NAME]",
                         "print a script's plans, or its generated code",
                         "Prints the logical, optimized and physical plan of each statement, with "
                         "the state that each operator keeps. It runs nothing.",
                         "stc explain job.sql"},
    [COMMAND_BENCH] = {"bench", SCRIPT " [--repeat N] [--write] [JOB FLAGS]",
                       "time a script on each back end",
                       "Compiles and runs the script on each back end, with and without fusion, "
                       "and prints the times, rates and memory. Its sources must be bounded.",
                       "stc bench job.sql --repeat 5"},
    [COMMAND_CHECKPOINT] = {"checkpoint", "inspect DIR [FILE | - | -e SQL]",
                            "show what a checkpoint holds",
                            "Shows the folder's newest checkpoint and, given a script, what that "
                            "script would keep of it.",
                            "stc checkpoint inspect checkpoints job.sql"},
    [COMMAND_HELP] = {"help", "[COMMAND]", "describe a command and its flags",
                      "Describes a command and its flags, or lists the commands."},
    [COMMAND_VERSION] = {"version", "", "print the version", "Prints the version of stc."},
};

// The choices of --backend and --emit are in the order of their enums.
const Flag flag_table[] = {
    {FLAG_SQL, "-e", "SQL", OF_SCRIPTS, "the script itself"},
    {FLAG_INIT, "--init", "FILE", OF(SHELL), "a script to run first"},
    {FLAG_BACKEND, "--backend", "auto|tcc|llvm", OF_JOBS | OF(TEST),
     "tcc starts at once and llvm runs faster; auto, the default, picks tcc when all inputs are "
     "bounded and small"},
    {FLAG_REPORT_FORMAT, "--format", "text|json", OF(CHECK),
     "json prints the diagnostics on standard output, for editors"},
    {FLAG_UPDATE, "--update", NULL, OF(TEST), "rewrites the expected rows to what the job gives"},
    {FLAG_JUNIT, "--junit", "FILE", OF(TEST), "also writes the results there, as JUnit XML"},
    {FLAG_OUTPUT, "--output", "JOB", OF(COMPILE), "the executable or the jar to write", "-o"},
    {FLAG_TARGET, "--target", "native|flink", OF(COMPILE) | OF(EXPLAIN) | OF(CHECK),
     "where the job is to run: native, the default, is one machine, and flink an Apache Flink "
     "cluster"},
    {FLAG_STATIC, "--static", NULL, OF(COMPILE),
     "makes one file that runs on a machine with nothing installed"},
    {FLAG_CPU, "--cpu", "NAME", OF(COMPILE),
     "the oldest processor to run on, such as x86-64-v3; by default this machine's, or any with "
     "--static"},
    {FLAG_EMIT, "--emit", "plan|ir|c|llvm|asm", OF(EXPLAIN), "what to print; by default, plan"},
    {FLAG_REPEAT, "--repeat", "N", OF(BENCH), "how often to run each variant; by default, 3"},
    {FLAG_WRITE, "--write", NULL, OF(BENCH), "writes to the script's sinks, in every run"},
    {FLAG_REPORT_FORMAT, "--format", "table|json", OF(BENCH), "how the figures print"},
    {FLAG_FORBID_C, "--forbid-c", NULL, OF_SCRIPTS | OF(SHELL) | OF(TEST),
     "refuses a script that declares a function in C"},
    {FLAG_HELP, "--help", NULL, OF_ALL, "prints the help", "-h"},
    {FLAG_VERSION, "--version", NULL, OF_ALL, "prints the version"},
    {0},
};

Flag flag_of_job(const char *name) {
    return (Flag){FLAG_JOB, name, stc_job_flag_takes_value(name) ? "VALUE" : NULL, OF_JOBS};
}

bool command_takes(Command command, const Flag *flag) {
    return flag->commands & (1U << command);
}

bool command_takes_job_flags(Command command) {
    return OF_JOBS & (1U << command);
}
