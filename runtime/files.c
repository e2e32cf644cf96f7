#include "runtime/files.h"

#include "runtime/options.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool rt_path_format(RtPath *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path->text, sizeof path->text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof path->text) {
        errno = ENAMETOOLONG;
        return false;
    }
    return true;
}

const char *rt_path_of_option(const char *option) {
    static const char *const prefixes[] = {"file://localhost/", "file:///"};
    for (int i = 0; i < STD_COUNT(prefixes); i++) {
        if (strncasecmp(option, prefixes[i], strlen(prefixes[i])) == 0) {
            return option + strlen(prefixes[i]) - 1;
        }
    }
    const char *slash = strchr(option, '/');
    if (slash && slash > option && strncmp(slash - 1, "://", strlen("://")) == 0) {
        return NULL;
    }
    return strncasecmp(option, "file:/", strlen("file:/")) == 0 ? slash : option;
}

bool rt_path_of_table(const RtEndpoint *endpoint, RtPath *path, RtError *error) {
    const char *text = rt_path_of_option(rt_endpoint_option(endpoint, "path", ""));
    if (!text || !*text) {
        return rt_option_invalid(endpoint, "path", "a local path or a file:/// URI", error);
    }
    int length = (int)strlen(text);
    while (length > 1 && text[length - 1] == '/') {
        length--;
    }
    return rt_path_format(path, "%.*s", length, text) ||
           rt_endpoint_error(endpoint, error, "cannot use its path: %m");
}

bool rt_folder_create(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        errno = ENOTDIR;
        return S_ISDIR(status.st_mode);
    }
    RtPath parent;
    if (errno != ENOENT || !rt_path_format(&parent, "%s/", path)) {
        return false;
    }
    for (char *slash = parent.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(parent.text, 0777) < 0 && errno != EEXIST) {
            return false;
        }
        *slash = '/';
    }
    return true;
}

// Closes the descriptor, and keeps the errno of an earlier failure.
static bool close_after(RtHost *host, int descriptor, bool has_succeeded) {
    int cause = errno;
    bool is_closed = host->close(host, descriptor) == 0;
    errno = has_succeeded ? errno : cause;
    return has_succeeded && is_closed;
}

bool rt_file_write(RtHost *host, const char *path, int flags, const RtOutBuffer *bytes,
                   bool is_durable) {
    int descriptor = host->open(host, path, O_WRONLY | O_CLOEXEC | flags, 0666);
    return descriptor >= 0 &&
           close_after(host, descriptor,
                       rt_write_all(host, descriptor, bytes->data, bytes->size) &&
                           (!is_durable || host->fsync(host, descriptor) == 0));
}

bool rt_file_read(RtHost *host, const char *path, RtOutBuffer *bytes) {
    int descriptor = host->open(host, path, O_RDONLY | O_CLOEXEC, 0);
    if (descriptor < 0) {
        return false;
    }
    struct stat status;
    ssize_t size = fstat(descriptor, &status) == 0 && rt_out_grow(bytes, (size_t)status.st_size + 1)
                       ? rt_read_fully(host, descriptor, bytes->data, (size_t)status.st_size)
                       : -1;
    bytes->size = size > 0 ? (size_t)size : 0;
    return close_after(host, descriptor, size >= 0);
}

bool rt_path_sync(RtHost *host, const char *path) {
    int descriptor = host->open(host, path, O_RDONLY | O_CLOEXEC, 0);
    return descriptor >= 0 && close_after(host, descriptor, host->fsync(host, descriptor) == 0);
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int is_visible(const struct dirent *entry) {
    return !rt_name_is_hidden(entry->d_name);
}

static int is_visible_or_partition(const struct dirent *entry) {
    return is_visible(entry) || (entry->d_type != DT_REG && strchr(entry->d_name, '='));
}

static bool walk_folder(RtWalk *walk);

static bool walk_found(RtWalk *walk, const struct stat *status) {
    return S_ISDIR(status->st_mode) ? walk_folder(walk)
                                    : walk->visit(walk->argument, walk->path.text, status);
}

static bool walk_entry(RtWalk *walk, size_t folder_length, const char *name) {
    char *path = walk->path.text;
    size_t room = sizeof walk->path.text - folder_length;
    if ((size_t)snprintf(path + folder_length, room, "/%s", name) >= room) {
        errno = ENAMETOOLONG;
        return false;
    }
    struct stat status;
    if (lstat(path, &status) < 0) {
        return errno == ENOENT; // It was removed while its folder was being read.
    }
    if (S_ISLNK(status.st_mode) && walk->follows_links && stat(path, &status) < 0) {
        return false;
    }
    return walk_found(walk, &status);
}

static bool walk_folder(RtWalk *walk) {
    struct dirent **entries = NULL;
    int (*is_visited)(const struct dirent *) = walk->visits_hidden ? is_child
                                               : walk->visits_hidden_partitions
                                                   ? is_visible_or_partition
                                                   : is_visible;
    int count = scandir(walk->path.text, &entries, is_visited, versionsort);
    size_t length = strlen(walk->path.text);
    bool is_walked = count >= 0 || errno == ENOENT; // It was removed since it was found.
    for (int i = 0; i < count; i++) {
        is_walked = is_walked && walk_entry(walk, length, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return is_walked;
}

bool rt_folder_walk(RtWalk *walk) {
    struct stat status;
    return stat(walk->path.text, &status) == 0 && walk_found(walk, &status);
}
