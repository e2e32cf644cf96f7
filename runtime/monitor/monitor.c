#include "runtime/monitor/status.h"

#include <stdlib.h>

struct RtMonitor {
    const RtJob *job;
    RtHost *host;
    int64_t start_ms;
};

RtMonitor *rt_monitor_open(const RtJob *job, RtHost *host, RtError *error) {
    RtMonitor *monitor = malloc(sizeof *monitor);
    if (!monitor) {
        rt_error(error, "out of memory");
        return NULL;
    }
    *monitor = (RtMonitor){job, host, host->now_ms(host)};
    return monitor;
}

void rt_monitor_close(RtMonitor *monitor) {
    free(monitor);
}

RtJobStatus *rt_status_take(RtMonitor *monitor) {
    RtJobStatus *status = malloc(sizeof *status);
    if (status) {
        int64_t now_ms = monitor->host->now_ms(monitor->host);
        *status = (RtJobStatus){
            .name = "", .now_ms = now_ms, .uptime_ms = now_ms - monitor->start_ms, .progress = -1};
    }
    return status;
}

void rt_status_destroy(RtJobStatus *status) {
    free(status);
}
