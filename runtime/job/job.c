#include "runtime/job/job.h"

#include "runtime/connectors/output/console.h"
#include "runtime/connectors/output/result.h"
#include "runtime/exec/dataflow.h"
#include "runtime/job/late_options.h"
#include "runtime/monitor/http/server.h"
#include "runtime/monitor/progress.h"
#include "runtime/monitor/stats.h"
#include "runtime/monitor/status.h"
#include "stdlib/display.h"
#include "stdlib/stack.h"

typedef struct Declaration {
    RtDeclareCode *code;
    RtJob *job;
    const RtFlags *flags;
} Declaration;

static void run_declaration(void *argument) {
    Declaration *declaration = argument;
    declaration->code(declaration->job);
    const RtFlags *flags = declaration->flags;
    if (!flags) {
        return;
    }
    rt_job_bind_options(declaration->job, flags);
    rt_job_address_letters(declaration->job);
    LIST_EACH (step, declaration->job->steps) {
        if (step->checkpoints.interval_ms > 0 && flags->checkpoint_interval_ms > 0) {
            step->checkpoints.interval_ms = flags->checkpoint_interval_ms;
        }
    }
}

bool rt_job_declare(RtJob *job, RtDeclareCode *declare, const RtFlags *flags, RtError *error) {
    *job = (RtJob){.arena.failure = &job->failure,
                   .result_format = flags ? flags->format : RT_RESULT_TABLE};
    return rt_attempt(&job->failure, run_declaration, &(Declaration){declare, job, flags}, error);
}

static bool print_text(const char *text, RtHost *host, RtError *error) {
    RtConsole console = {host, host->output};
    rt_out_append_string(&console.buffer, text);
    bool is_printed = rt_console_flush(&console, error);
    rt_out_destroy(&console.buffer);
    return is_printed;
}

typedef struct Request {
    RtDeclareCode *declare;
    const RtFlags *flags;
    RtHost *host;
    RtError *error;
    RtRecovery recovery;
    RtMonitor *monitor;
    bool has_succeeded;
} Request;

static void count_written(const RtStepPlan *step, RtMonitor *monitor, RtWritten *written) {
    RtJobStatus *status = rt_status_take(monitor);
    for (int i = 0; status && i < status->stage_count; i++) {
        const RtStagePlan *stage = step->stages.items[i];
        if (status->stages[i].kind == RT_STAGE_SINK && !stage->letters_of &&
            stage->endpoint->sink != rt_result_sink()) {
            written->is_counted = true;
            written->row_count += status->stages[i].rows_out;
        }
    }
    rt_status_destroy(status);
}

static RtEnding run_step(const RtStepPlan *step, Request *r) {
    if (step->text) {
        return print_text(step->text, r->host, r->error) ? RT_ENDING_FINISHED : RT_ENDING_FAILED;
    }
    RtEnding ending = rt_dataflow_run(step, r->flags, &r->recovery, r->monitor, r->host, r->error);
    if (ending == RT_ENDING_FINISHED && r->flags->written) {
        count_written(step, r->monitor, r->flags->written);
    }
    if (r->flags->prints_stats) {
        rt_stats_print(r->monitor);
    }
    return ending;
}

// Whoever stops reading wants no more output, but may still count on the tables.
static void warn_of_unwritten_tables(const RtStepPlan *step, RtHost *host) {
    LIST_EACH (stage, step->stages) {
        const RtEndpoint *table = (*stage)->endpoint;
        if (table && table->sink && !table->sink->is_console && !(*stage)->letters_of) {
            rt_endpoint_warn(table, host,
                             "its INSERT has not finished, as the reader of the output has left");
        }
    }
}

static bool run_steps(const RtJob *job, Request *r) {
    RtEnding ending = RT_ENDING_FINISHED;
    for (int i = rt_recovery_first_step(&r->recovery, job); i < job->steps.count; i++) {
        const RtStepPlan *step = &job->steps.items[i];
        if (ending == RT_ENDING_FINISHED) {
            ending = run_step(step, r);
        }
        if (ending == RT_ENDING_FAILED && r->error->is_output_closed) {
            warn_of_unwritten_tables(step, r->host);
        }
    }
    return ending != RT_ENDING_FAILED;
}

// A job that is being measured shows no progress.
static bool run_watched(RtJob *job, Request *r) {
    const RtFlags *flags = r->flags;
    bool shows_progress = flags->shows_progress && !flags->observer;
    RtProgress *progress = shows_progress ? rt_progress_start(r->monitor, job) : NULL;
    rt_stop_set_monitor(flags->stop, r->monitor);
    bool succeeded =
        rt_recovery_open(&r->recovery, job, flags, r->host, r->error) && run_steps(job, r);
    rt_recovery_close(&r->recovery);
    rt_stop_set_monitor(flags->stop, NULL);
    rt_progress_stop(progress);
    return succeeded;
}

static bool run_monitored(RtJob *job, Request *r) {
    r->monitor = rt_monitor_open(job, r->host, r->error);
    if (!r->monitor) {
        return false;
    }
    const char *address = r->flags->http_address;
    RtServer *server = address ? rt_server_start(address, r->monitor, r->host, r->error) : NULL;
    bool succeeded = (server || !address) && run_watched(job, r);
    rt_server_stop(server);
    rt_monitor_close(r->monitor);
    return succeeded;
}

static void declare_and_run(void *argument) {
    Request *r = argument;
    RtJob job;
    r->has_succeeded =
        rt_job_declare(&job, r->declare, r->flags, r->error) && run_monitored(&job, r);
    std_arena_destroy(&job.arena);
}

bool rt_job_run(RtDeclareCode *declare, const RtFlags *flags, RtHost *host, RtError *error) {
    Request request = {declare, flags, host, error};
    StdFailure failure;
    if (!std_stack_run(&failure, RT_STACK_BYTES, declare_and_run, &request)) {
        return rt_error(error, "%s", failure.message);
    }
    if (!request.has_succeeded) { // The message may quote any input.
        std_display_message(error->message, sizeof error->message);
    }
    return request.has_succeeded || error->is_output_closed;
}
