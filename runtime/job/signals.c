#include "runtime/job/signals.h"

#include "runtime/functions/crash.h"
#include "runtime/host.h"

#include <signal.h>

enum { WATCH_IS_OVER = -1 };

// `timeout` signals its child and then their group, which is one request and not two.
enum { ECHO_NS = 100 * 1000 * 1000 };

static sigset_t watched_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR1);
    return signals;
}

static void die_of(int number) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    raise(number);
}

static void *await_signals(void *argument) {
    RtSignalWatch *watch = argument;
    sigset_t signals = watched_signals();
    int64_t first_ns = 0;
    for (int number = 0; sigwait(&signals, &number) == 0;) {
        int earlier = 0;
        if (number == SIGUSR1) {
            rt_stop_report(watch->stop);
        } else if (atomic_compare_exchange_strong(&watch->signal, &earlier, number)) {
            first_ns = rt_stopwatch_ns();
            rt_stop_request(watch->stop);
        } else if (earlier == WATCH_IS_OVER) {
            break;
        } else if (number != earlier || rt_stopwatch_ns() - first_ns > ECHO_NS) {
            die_of(number);
        }
    }
    return NULL;
}

bool rt_signals_watch(RtSignalWatch *watch, RtError *error) {
    sigset_t signals = watched_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    int cause = pthread_create(&watch->thread, NULL, await_signals, watch);
    if (cause == 0) {
        rt_crash_watch();
    }
    return cause == 0 || rt_error(error, "cannot start a thread: %s", strerror(cause));
}

void rt_signals_end(RtSignalWatch *watch, bool has_succeeded) {
    int number = atomic_exchange(&watch->signal, WATCH_IS_OVER);
    pthread_kill(watch->thread, SIGINT);
    pthread_join(watch->thread, NULL);
    rt_crash_watch_end();
    if (number > 0 && has_succeeded && watch->stop->was_cut_short) {
        die_of(number);
    }
}
