#include "runtime/stage/losses.h"

#include <stdio.h>

static void report(RtHost *host, const char *subject, int64_t count, const char *fate) {
    if (count > 0) {
        rt_notice(host, "warning: %s: %lld %s %s", subject, (long long)count,
                  count == 1 ? "row was" : "rows were", fate);
    }
}

void rt_report_skipped(RtHost *host, const RtStagePlan *source, int64_t count) {
    report(host, source->endpoint->name, count, "skipped or changed by ignore-parse-errors");
}

void rt_report_late(RtHost *host, const RtStagePlan *stage, int64_t count) {
    report(host, stage->name, count, "late, behind the watermark, and dropped");
}

void rt_report_set_aside(RtHost *host, const RtStagePlan *letters, int64_t count) {
    char fate[STD_MESSAGE_SIZE / 2];
    snprintf(fate, sizeof fate, "set aside in '%s'",
             rt_endpoint_option(letters->endpoint, "path", ""));
    report(host, letters->name, count, fate);
}
