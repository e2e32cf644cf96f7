#include "compiler/lower/cluster_job.h"

#include "compiler/lower/connectors/connector.h"

static void check_letters(Compiler *c, const Table *table) {
    for (RtLetterKind kind = RT_LETTERS_BAD; kind <= RT_LETTERS_LATE; kind++) {
        const Option *option = option_find(table->options, rt_letters_option(kind));
        if (option) {
            diag_error(c, option->span, "option '%s' is not supported on a Flink cluster",
                       option->key);
            diag_hint(c, "%s",
                      kind == RT_LETTERS_BAD
                          ? "the format's 'ignore-parse-errors' skips bad records"
                          : "the metric numLateRecordsDropped counts late rows");
        }
    }
}

static void check_result(Compiler *c, const Plan *sink) {
    if (sink->sink.binding->is_description) {
        diag_error(c, sink->span, "a job on a Flink cluster cannot print this statement's answer");
        diag_hint(c, "take it out of the job, and give it to 'stc run'");
    } else {
        diag_error(c, sink->span, "a job on a Flink cluster cannot print the result of a query");
        diag_hint(c,
                  "write INSERT INTO a table; the print connector writes to the workers' output");
    }
}

void cluster_job_check_endpoint(Compiler *c, const Plan *scan_or_sink) {
    if (!c->is_distributed) {
        return;
    }
    const Plan *plan = scan_or_sink;
    bool is_scan = plan->kind == PLAN_SCAN;
    const Table *table = is_scan ? plan->scan.table : plan->sink.table;
    const Connector *connector =
        is_scan ? plan->scan.source->connector : plan->sink.binding->connector;
    if (connector == &connector_result) {
        check_result(c, plan);
    } else if (connector == &connector_stdin) {
        diag_error(c, plan->span,
                   "table '%s' reads standard input, which a job on a Flink cluster does not have",
                   table->name);
        diag_hint(c, "read files or Kafka instead");
    } else if (connector == &connector_program) {
        diag_error(c, plan->span, "a job on a Flink cluster cannot reach a stream of this program");
    } else if (is_scan) {
        check_letters(c, table);
    }
}
