// Undoes what a process may inherit and cannot work with. It is for the `main` of a compiled job
// and of the command, and is inline because the library exports no such thing.
#pragma once
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static inline void rt_process_prepare(void) {
    // The next file to be opened would take the place of a closed standard stream. This stand-in
    // is opened the wrong way round, so that using it still fails.
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
    signal(SIGPIPE, SIG_IGN); // A write that fails then says why.
    signal(SIGCHLD, SIG_DFL); // If it is ignored, a child leaves no status to wait for.
}
