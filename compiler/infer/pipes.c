#include "compiler/infer/pipes.h"

#include "runtime/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

struct Pipe {
    Pipe *next;
    int descriptor; // -1 once a job has closed it.
    RtOutBuffer kept;
    size_t handed_size;   // Of the kept bytes.
    bool has_ended;       // Its end is kept too, as a terminal tells of that only once.
    const RtHost *reader; // The job that has opened it, or NULL.
    // The process whose job has read it, or 0. This is in shared memory, so that after a fork the
    // kept bytes still go to one process only.
    pid_t *taker;
    char path[]; // Empty for standard input.
};

void pipes_init(Pipes *pipes, const RtHost *host) {
    *pipes = (Pipes){host, PTHREAD_MUTEX_INITIALIZER};
}

void pipes_destroy(Pipes *pipes) {
    for (Pipe *pipe; (pipe = pipes->first);) {
        pipes->first = pipe->next;
        if (*pipe->path && pipe->descriptor >= 0) {
            close(pipe->descriptor);
        }
        rt_out_destroy(&pipe->kept);
        munmap(pipe->taker, sizeof *pipe->taker);
        free(pipe);
    }
}

bool pipes_are_empty(Pipes *pipes) {
    pthread_mutex_lock(&pipes->lock);
    bool is_empty = !pipes->first;
    pthread_mutex_unlock(&pipes->lock);
    return is_empty;
}

static bool is_taken_elsewhere(const Pipe *pipe) {
    return *pipe->taker != 0 && *pipe->taker != getpid();
}

// Each finds the newest.
static Pipe *find_by_path(const Pipes *pipes, const char *path) {
    Pipe *pipe = pipes->first;
    while (pipe && (strcmp(pipe->path, path) != 0 || is_taken_elsewhere(pipe))) {
        pipe = pipe->next;
    }
    return pipe;
}

static Pipe *find_by_descriptor(const Pipes *pipes, int descriptor) {
    Pipe *pipe = descriptor < 0 ? NULL : pipes->first;
    while (pipe && (pipe->descriptor != descriptor || is_taken_elsewhere(pipe))) {
        pipe = pipe->next;
    }
    return pipe;
}

static bool keeps_more(const Pipe *pipe, size_t offset) {
    return offset < pipe->kept.size || pipe->has_ended;
}

static ssize_t copy_kept(const Pipe *pipe, size_t *offset, void *buffer, size_t size) {
    size = MIN(size, pipe->kept.size - *offset);
    if (size > 0) {
        memcpy(buffer, pipe->kept.data + *offset, size);
    }
    *offset += size;
    return (ssize_t)size;
}

// ---- Previews

static int preview_open(RtHost *host, const char *path, int flags, mode_t mode) {
    (void)path, (void)flags, (void)mode;
    return host->input;
}

static int preview_close(RtHost *host, int descriptor) {
    (void)host, (void)descriptor;
    return 0;
}

static int preview_poll(RtHost *host, struct pollfd *descriptors, nfds_t count, int timeout_ms) {
    PipePreview *preview = (PipePreview *)host;
    pthread_mutex_lock(&preview->pipes->lock);
    bool is_ready = keeps_more(preview->pipe, preview->offset);
    pthread_mutex_unlock(&preview->pipes->lock);
    return is_ready ? 1 : poll(descriptors, count, timeout_ms);
}

static ssize_t read_and_keep(PipePreview *preview, void *buffer, size_t size) {
    Pipe *pipe = preview->pipe;
    ssize_t count = read(pipe->descriptor, buffer, size);
    pipe->has_ended = count == 0;
    rt_out_append(&pipe->kept, buffer, (size_t)MAX(count, 0));
    preview->offset = pipe->kept.size;
    if (pipe->kept.is_exhausted) {
        errno = ENOMEM;
        return -1;
    }
    return count;
}

// It follows a poll, and so does not wait with the lock held.
static ssize_t preview_read(RtHost *host, int descriptor, void *buffer, size_t size) {
    (void)descriptor;
    PipePreview *preview = (PipePreview *)host;
    pthread_mutex_lock(&preview->pipes->lock);
    ssize_t count = keeps_more(preview->pipe, preview->offset)
                        ? copy_kept(preview->pipe, &preview->offset, buffer, size)
                        : read_and_keep(preview, buffer, size);
    pthread_mutex_unlock(&preview->pipes->lock);
    return count;
}

static Pipe *add_pipe(Pipes *pipes, const char *path) {
    size_t path_size = strlen(path) + 1;
    Pipe *pipe = calloc(1, sizeof *pipe + path_size);
    if (!pipe) {
        return NULL;
    }
    pipe->taker =
        mmap(NULL, sizeof *pipe->taker, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pipe->taker == MAP_FAILED) {
        free(pipe);
        return NULL;
    }
    pipe->descriptor = *path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : pipes->host->input;
    if (pipe->descriptor < 0) {
        munmap(pipe->taker, sizeof *pipe->taker);
        free(pipe);
        return NULL;
    }
    memcpy(pipe->path, path, path_size);
    pipe->next = pipes->first;
    return pipes->first = pipe;
}

bool pipes_preview(Pipes *pipes, const char *path, PipePreview *preview) {
    pthread_mutex_lock(&pipes->lock);
    Pipe *pipe = find_by_path(pipes, path ? path : "");
    if (!pipe || pipe->reader || (!path && pipe->descriptor != pipes->host->input)) {
        pipe = add_pipe(pipes, path ? path : "");
    }
    if (pipe) {
        *preview = (PipePreview){rt_host_system(), pipes, pipe, pipe->handed_size};
        preview->host.input = pipe->descriptor;
        preview->host.open = preview_open;
        preview->host.poll = preview_poll;
        preview->host.read = preview_read;
        preview->host.close = preview_close;
    }
    pthread_mutex_unlock(&pipes->lock);
    return pipe != NULL;
}

// ---- Jobs

int pipes_open(Pipes *pipes, RtHost *job, const char *path, int flags, mode_t mode) {
    pthread_mutex_lock(&pipes->lock);
    Pipe *pipe = *path && (flags & O_ACCMODE) == O_RDONLY ? find_by_path(pipes, path) : NULL;
    bool is_repeated = pipe && pipe->reader == job;
    int descriptor = -1;
    if (pipe && !pipe->reader) {
        pipe->reader = job;
        descriptor = pipe->descriptor;
    }
    pthread_mutex_unlock(&pipes->lock);
    if (is_repeated) {
        rt_notice(job, "'%s' is a pipe, which a script can read only once", path);
        errno = ESPIPE;
        return -1;
    }
    return descriptor >= 0 ? descriptor : open(path, flags, mode);
}

int pipes_poll(Pipes *pipes, struct pollfd *descriptors, nfds_t count, int timeout_ms) {
    int ready_count = 0;
    pthread_mutex_lock(&pipes->lock);
    for (struct pollfd *polled = descriptors; polled < descriptors + count; polled++) {
        const Pipe *pipe = find_by_descriptor(pipes, polled->fd);
        bool is_ready = pipe && (polled->events & POLLIN) && keeps_more(pipe, pipe->handed_size);
        polled->revents = is_ready ? POLLIN : 0;
        ready_count += is_ready;
    }
    pthread_mutex_unlock(&pipes->lock);
    return ready_count > 0 ? ready_count : poll(descriptors, count, timeout_ms);
}

ssize_t pipes_read(Pipes *pipes, int descriptor, void *buffer, size_t size) {
    pthread_mutex_lock(&pipes->lock);
    Pipe *pipe = find_by_descriptor(pipes, descriptor);
    ssize_t count = -1;
    if (pipe && keeps_more(pipe, pipe->handed_size)) {
        count = copy_kept(pipe, &pipe->handed_size, buffer, size);
        pipe->has_ended &= count > 0;
        *pipe->taker = getpid();
    }
    pthread_mutex_unlock(&pipes->lock);
    return count >= 0 ? count : read(descriptor, buffer, size);
}

int pipes_close(Pipes *pipes, int descriptor) {
    pthread_mutex_lock(&pipes->lock);
    Pipe *pipe = find_by_descriptor(pipes, descriptor);
    if (pipe) {
        pipe->descriptor = -1;
    }
    pthread_mutex_unlock(&pipes->lock);
    return close(descriptor);
}
