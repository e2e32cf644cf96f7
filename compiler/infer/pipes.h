// Keeps the bytes that inference took from pipes, and hands them to the job that reads on.
//
// A pipe stays open in between. Any thread may call these functions.
#pragma once
#include "runtime/buffer.h"
#include "runtime/host.h"

#include <pthread.h>

typedef struct Pipe Pipe;

typedef struct Pipes {
    const RtHost *host; // Whose `input` is standard input.
    pthread_mutex_t lock;
    Pipe *first;
} Pipes;

void pipes_init(Pipes *pipes, const RtHost *host);
void pipes_destroy(Pipes *pipes);
bool pipes_are_empty(Pipes *pipes);

// A host whose only file is one pipe, from the first byte that no job has had. It keeps all it
// reads.
typedef struct PipePreview {
    RtHost host; // First, so that its functions find the rest from it.
    Pipes *pipes;
    Pipe *pipe;
    size_t offset;
} PipePreview;

// The path is NULL for standard input. On failure errno is set.
bool pipes_preview(Pipes *pipes, const char *path, PipePreview *preview);

// For the host of a job. Each is the system call of its name, to which the kept bytes seem unread.
int pipes_open(Pipes *pipes, RtHost *job, const char *path, int flags, mode_t mode);
int pipes_poll(Pipes *pipes, struct pollfd *descriptors, nfds_t count, int timeout_ms);
ssize_t pipes_read(Pipes *pipes, int descriptor, void *buffer, size_t size);
int pipes_close(Pipes *pipes, int descriptor);
