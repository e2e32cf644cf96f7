#include "codegen/link/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_all(int descriptor, const char *bytes, ssize_t size) {
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes, (size_t)size));
        if (written < 0) {
            return false;
        }
        bytes += written;
        size -= written;
    }
    return true;
}

bool copy_to_descriptor(const char *source, int descriptor) {
    int file = open(source, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char piece[64 << 10];
    ssize_t size = 0;
    do {
        size = read(file, piece, sizeof piece);
    } while (size > 0 && write_all(descriptor, piece, size));
    close(file);
    return size == 0;
}

static bool copy_to_file(const char *source, const char *path, int flags) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    bool is_copied = file >= 0 && copy_to_descriptor(source, file);
    return file >= 0 && close(file) == 0 && is_copied;
}

bool copy_to_path(StdArena *arena, const char *source, const char *path) {
    char resolved[PATH_MAX];
    path = realpath(path, resolved) ? resolved : path;
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return copy_to_file(source, path, O_TRUNC);
    }
    const char *slash = strrchr(path, '/');
    const char *draft = std_arena_format(arena, "%.*s.stc-%08x",
                                         slash ? (int)(slash + 1 - path) : 0, path, arc4random());
    if (copy_to_file(source, draft, O_EXCL) && rename(draft, path) == 0) {
        return true;
    }
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}
