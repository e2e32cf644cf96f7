// The outside world, as a job sees it. Tests replace it to drive time and to inject faults.
#pragma once
#include <netdb.h>
#include <poll.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

// Each function behaves as the system call of its name, errno included.
typedef struct RtHost RtHost;
struct RtHost {
    int64_t (*now_ms)(RtHost *host);
    int (*poll)(RtHost *host, struct pollfd *descriptors, nfds_t count, int timeout_ms);
    int (*open)(RtHost *host, const char *path, int flags, mode_t mode);
    int (*connect)(RtHost *host, int descriptor, const struct sockaddr *address, socklen_t size);
    ssize_t (*read)(RtHost *host, int descriptor, void *buffer, size_t size);
    ssize_t (*write)(RtHost *host, int descriptor, const void *buffer, size_t size);
    int (*fsync)(RtHost *host, int descriptor);
    int (*rename)(RtHost *host, const char *from, const char *to);
    int (*close)(RtHost *host, int descriptor);

    // Tells the user something that is neither a result nor an error. The line has no line break.
    void (*notice)(RtHost *host, const char *line);
    // An object of the program that the job runs in, such as a stream, or NULL if it has none of
    // that name.
    void *(*find)(RtHost *host, const char *name);
    int input;               // The descriptor that the stdin connector reads.
    int output;              // The descriptor that takes results.
    int errors;              // The descriptor that the print connector takes for standard error.
    struct RtScreen *screen; // Set by a job while it shows progress; otherwise NULL.
};

// The operating system, with notices on standard error.
RtHost rt_host_system(void);

// For durations only: no result depends on it, so tests need not replace it.
static inline int64_t rt_stopwatch_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}
