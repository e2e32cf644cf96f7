#include "runtime/monitor/progress.h"

#include "runtime/monitor/progress_line.h"
#include "runtime/screen.h"

#include <locale.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 400, REDRAW_INTERVAL_MS = 200, USUAL_WIDTH = 80 };

struct RtProgress {
    RtMonitor *monitor;
    RtScreen screen;
    locale_t locale;
    pthread_t thread;
    int stop_descriptor;
};

static int width_of(int terminal) {
    struct winsize size;
    return ioctl(terminal, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : USUAL_WIDTH;
}

// The line then belongs to the shell's prompt.
static bool is_in_background(int terminal) {
    pid_t foreground = tcgetpgrp(terminal);
    return foreground > 0 && foreground != getpgrp();
}

// The last column stays empty, as some terminals wrap as soon as it is written.
static void draw(RtProgress *progress, RtPace *pace) {
    int terminal = progress->screen.descriptor;
    RtJobStatus *status = is_in_background(terminal) ? NULL : rt_status_take(progress->monitor);
    if (!status) {
        return;
    }
    RtOutBuffer line = {0};
    rt_pace_update(pace, status);
    rt_progress_line(&line, status, pace, width_of(terminal) - 1);
    rt_out_append_byte(&line, '\0');
    if (!line.is_exhausted) {
        rt_screen_draw(&progress->screen, line.data);
    }
    rt_out_destroy(&line);
    rt_status_destroy(status);
}

static void *keep_drawing(void *argument) {
    RtProgress *progress = argument;
    RtPace pace = {.progress = -1};
    uselocale(progress->locale);
    struct pollfd stop = {progress->stop_descriptor, POLLIN, 0};
    for (int wait_ms = FIRST_DELAY_MS; poll(&stop, 1, wait_ms) <= 0; wait_ms = REDRAW_INTERVAL_MS) {
        draw(progress, &pace);
    }
    return NULL;
}

// The line would overwrite the rows as they are typed.
static bool reads_keyboard(const RtJob *job, const RtHost *host) {
    LIST_EACH (endpoint, job->endpoints) {
        if ((*endpoint)->source && (*endpoint)->source->is_exclusive) {
            return isatty(host->input);
        }
    }
    return false;
}

static bool is_wanted(const RtJob *job, const RtHost *host) {
    const char *kind = getenv("TERM");
    return isatty(host->errors) && !(kind && strcmp(kind, "dumb") == 0) &&
           !reads_keyboard(job, host);
}

RtProgress *rt_progress_start(RtMonitor *monitor, const RtJob *job) {
    RtHost *host = rt_monitor_host(monitor);
    RtProgress *progress = is_wanted(job, host) ? malloc(sizeof *progress) : NULL;
    if (!progress) {
        return NULL;
    }
    *progress = (RtProgress){monitor,
                             {PTHREAD_MUTEX_INITIALIZER, host->errors},
                             uselocale(NULL),
                             .stop_descriptor = eventfd(0, EFD_CLOEXEC)};
    if (progress->stop_descriptor < 0 ||
        pthread_create(&progress->thread, NULL, keep_drawing, progress) != 0) {
        close(progress->stop_descriptor);
        free(progress);
        return NULL;
    }
    host->screen = &progress->screen;
    return progress;
}

void rt_progress_stop(RtProgress *progress) {
    if (!progress) {
        return;
    }
    eventfd_write(progress->stop_descriptor, 1);
    pthread_join(progress->thread, NULL);
    close(progress->stop_descriptor);
    rt_screen_take(&progress->screen);
    rt_screen_release(&progress->screen);
    rt_monitor_host(progress->monitor)->screen = NULL;
    free(progress);
}
