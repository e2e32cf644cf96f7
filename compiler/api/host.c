#include "compiler/api/host.h"

#include "compiler/lower/job.h"
#include "runtime/job/job.h"

#include <signal.h>

void host_notice(const Host *host, const char *message) {
    if (host->notice_handler) {
        host->notice_handler(host->user_data, message);
    }
}

static void forward_notice(RtHost *system, const char *message) {
    host_notice((const Host *)system, message);
}

Host host_create(void) {
    Host host = {rt_host_system()};
    host.system.notice = forward_notice;
    return host;
}

static int open_kept(RtHost *system, const char *path, int flags, mode_t mode) {
    return pipes_open(((Host *)system)->pipes, system, path, flags, mode);
}

static int poll_kept(RtHost *system, struct pollfd *descriptors, nfds_t count, int timeout_ms) {
    return pipes_poll(((Host *)system)->pipes, descriptors, count, timeout_ms);
}

static ssize_t read_kept(RtHost *system, int descriptor, void *buffer, size_t size) {
    return pipes_read(((Host *)system)->pipes, descriptor, buffer, size);
}

static int close_kept(RtHost *system, int descriptor) {
    return pipes_close(((Host *)system)->pipes, descriptor);
}

// The job gets what the compiler has already read from pipes.
static void hand_on_pipes(Host *host) {
    if (host->pipes && !pipes_are_empty(host->pipes)) {
        host->system.open = open_kept;
        host->system.poll = poll_kept;
        host->system.read = read_kept;
        host->system.close = close_kept;
    }
}

bool host_run(Host *host, CodegenCode *code, const RtFlags *flags, RtError *error) {
    hand_on_pipes(host);
    sigset_t broken_pipe;
    sigset_t earlier;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &earlier); // The job's other threads inherit that.
    RtDeclareCode *declare = (RtDeclareCode *)codegen_find(code, JOB_ENTRY_POINT);
    locale_t locale = std_use_c_locale();
    bool is_done = rt_job_run(declare, flags, &host->system, error);
    uselocale(locale);
    if (!sigismember(&earlier, SIGPIPE)) {
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
        pthread_sigmask(SIG_UNBLOCK, &broken_pipe, NULL);
    }
    return is_done;
}
