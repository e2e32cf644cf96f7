#include "runtime/exec/stop.h"

#include "runtime/monitor/stats.h"

#include <sys/eventfd.h>
#include <unistd.h>

bool rt_stop_init(RtStop *stop) {
    *stop = (RtStop){.descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                     .mutex = PTHREAD_MUTEX_INITIALIZER};
    return stop->descriptor >= 0;
}

void rt_stop_destroy(RtStop *stop) {
    close(stop->descriptor);
}

void rt_stop_request(RtStop *stop) {
    stop->is_requested = true;
    eventfd_write(stop->descriptor, 1);
}

void rt_stop_set_monitor(RtStop *stop, RtMonitor *monitor) {
    if (!stop) {
        return;
    }
    pthread_mutex_lock(&stop->mutex);
    stop->monitor = monitor;
    pthread_mutex_unlock(&stop->mutex);
}

void rt_stop_report(RtStop *stop) {
    pthread_mutex_lock(&stop->mutex);
    if (stop->monitor) {
        rt_stats_print(stop->monitor);
    }
    pthread_mutex_unlock(&stop->mutex);
}
