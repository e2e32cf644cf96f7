// The entry point of a compiled job.
#include "runtime/job/compiled.h"
#include "runtime/job/job.h"
#include "runtime/job/process.h"
#include "runtime/job/signals.h"
#include "stdlib/display.h"

#include <stdio.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_WRONG_USAGE };

static bool run(RtFlags *flags, RtError *error) {
    RtStop stop;
    if (!rt_stop_init(&stop)) {
        return rt_error(error, "cannot start: %m");
    }
    flags->stop = &stop;
    RtHost host = rt_host_system();
    RtSignalWatch watch = {&stop};
    bool succeeded = rt_signals_watch(&watch, error);
    if (succeeded) {
        succeeded = rt_job_run(stc_declare_job, flags, &host, error);
        rt_signals_end(&watch, succeeded);
    }
    flags->stop = NULL;
    rt_stop_destroy(&stop);
    return succeeded;
}

int main(int argc, char **argv) {
    RtFlags flags = rt_flags_default();
    flags.shows_progress = true;
    RtError error = {0};
    for (int index = 1; index < argc; index++) {
        if (strcmp(argv[index], "--help") == 0 || strcmp(argv[index], "-h") == 0) {
            printf("Usage: %s [FLAGS]\nRuns a job that stc compiled.\n\n%s"
                   "  -h, --help          prints the help\n"
                   "  --version           prints the version of stc that compiled it\n",
                   argv[0], rt_flags_help());
            return EXIT_DONE;
        }
        if (strcmp(argv[index], "--version") == 0) {
            puts("stc " STC_VERSION);
            return EXIT_DONE;
        }
        if (!rt_flags_parse(&flags, argc, argv, &index, &error)) {
            std_display_message(error.message, sizeof error.message);
            fprintf(stderr, "error: %s\nTry '%s --help'.\n", error.message, argv[0]);
            return EXIT_WRONG_USAGE;
        }
    }
    rt_process_prepare();
    if (!rt_check_processor(stc_job_features, &error) || !run(&flags, &error)) {
        fprintf(stderr, "error: %s\n", error.message);
        return EXIT_FAILED;
    }
    return EXIT_DONE;
}
