#include "runtime/checkpoint/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/param.h>
#include <unistd.h>

#define MANIFEST_PREFIX "checkpoint-"

typedef struct LogUse {
    int64_t id;
    int64_t checkpoint_number;
} LogUse;

bool rt_store_fail(const char *path, RtError *error) {
    return rt_error(error, "the checkpoint failed: cannot write '%s': %m", path);
}

static RtPath path_of(const RtStore *store, const char *prefix, int64_t number) {
    RtPath path;
    rt_path_format(&path, "%s/%s%" PRId64, store->folder.text, prefix, number);
    return path;
}

static bool take_lock(RtStore *store, RtError *error) {
    const char *folder = store->folder.text;
    RtPath path;
    if (rt_folder_create(folder) && rt_path_format(&path, "%s/lock", folder)) {
        store->lock = store->host->open(store->host, path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    }
    if (store->lock >= 0 && flock(store->lock, LOCK_EX | LOCK_NB) == 0) {
        return true;
    }
    return errno == EWOULDBLOCK
               ? rt_error(error, "the checkpoint folder '%s' is locked: another job is using it",
                          folder)
               : rt_error(error, "cannot use the checkpoint folder '%s': %m", folder);
}

bool rt_store_open(RtStore *store, const char *folder, bool is_writing, RtHost *host,
                   RtError *error) {
    *store = (RtStore){.host = host, .lock = -1};
    const char *path = rt_path_of_option(folder);
    if (!path) { // The rest of a URI may hold a password.
        return rt_error(error,
                        "a checkpoint folder on '%.*s:' is not supported: it must be a local path "
                        "or a file:/// URI",
                        (int)strcspn(folder, ":"), folder);
    }
    if (!*path || strlen(path) > PATH_MAX - NAME_MAX) {
        return rt_error(error, "the name of the checkpoint folder is empty or too long");
    }
    rt_path_format(&store->folder, "%s", path);
    return !is_writing || take_lock(store, error);
}

void rt_store_close(RtStore *store) {
    if (store->host && store->lock >= 0) {
        store->host->close(store->host, store->lock);
    }
    rt_out_destroy(&store->logs);
    *store = (RtStore){0};
}

int64_t rt_store_next_number(RtStore *store) {
    return ++store->highest_number;
}

// ---- Listing

// The number after the prefix, or 0 for any other name.
static int64_t number_in(const char *name, const char *prefix) {
    enum { MOST_DIGITS = 18 };
    if (strncmp(name, prefix, strlen(prefix)) != 0) {
        return 0;
    }
    const char *digits = name + strlen(prefix);
    size_t length = strspn(digits, "0123456789");
    return !digits[length] && length <= MOST_DIGITS ? strtoll(digits, NULL, 10) : 0;
}

// The highest number with this prefix that is below `bound`, or 0. Gives -1 on failure.
static int64_t find_highest(const RtStore *store, const char *prefix, int64_t bound,
                            RtError *error) {
    DIR *folder = opendir(store->folder.text);
    if (!folder) {
        rt_error(error, "cannot read the checkpoint folder '%s': %m", store->folder.text);
        return -1;
    }
    int64_t highest = 0;
    for (const struct dirent *entry = NULL; (entry = readdir(folder));) {
        int64_t number = number_in(entry->d_name, prefix);
        highest = number > highest && number < bound ? number : highest;
    }
    closedir(folder);
    return highest;
}

// ---- Loading

static bool read_manifest(const RtStore *store, const char *path, RtManifest *manifest,
                          bool *is_damaged, RtError *error) {
    RtOutBuffer bytes = {0};
    bool is_read = rt_file_read(store->host, path, &bytes)
                       ? rt_manifest_decode(manifest, rt_cursor_of(&bytes), is_damaged, error)
                       : rt_error(error, "cannot be read: %m");
    rt_out_destroy(&bytes);
    return is_read;
}

static bool load_one(const RtStore *store, int64_t number, RtManifest *manifest, bool *is_damaged,
                     RtError *error) {
    RtPath path = path_of(store, MANIFEST_PREFIX, number);
    bool is_whole = read_manifest(store, path.text, manifest, is_damaged, error);
    for (int i = 0; is_whole && i < manifest->entry_count; i++) {
        RtLogVisitor checker = {0};
        is_whole = rt_log_read(store->host, store->folder.text, &manifest->entries[i].log, &checker,
                               error);
        *is_damaged = checker.found_damage;
    }
    manifest->number = number;
    return is_whole || rt_error(error, "the checkpoint '%s' %s", path.text, error->message);
}

static bool fall_back(const RtStore *store, int64_t number, RtManifest *manifest, RtError *error) {
    RtError older_error;
    for (bool is_damaged = true;
         is_damaged && (number = find_highest(store, MANIFEST_PREFIX, number, &older_error)) > 0;) {
        rt_manifest_destroy(manifest);
        is_damaged = false;
        if (load_one(store, number, manifest, &is_damaged, &older_error)) {
            rt_notice(store->host,
                      "warning: %s; going back to checkpoint %" PRId64 ", since which the job has "
                      "written nothing",
                      error->message, number);
            *error = (RtError){0};
            return true;
        }
    }
    return rt_error(error,
                    "%s; no older one can take its place without repeating output, so put back a "
                    "copy of the folder, or start over with an empty one",
                    error->message);
}

bool rt_store_load(RtStore *store, RtManifest *manifest, RtError *error) {
    int64_t newest = find_highest(store, MANIFEST_PREFIX, INT64_MAX, error);
    int64_t newest_log = newest < 0 ? -1 : find_highest(store, RT_LOG_PREFIX, INT64_MAX, error);
    if (newest_log < 0) {
        return false;
    }
    store->highest_number = MAX(newest, newest_log);
    if (newest == 0) { // A job publishes a manifest before it writes any log.
        return newest_log == 0 ||
               rt_error(error,
                        "the checkpoint in '%s' is damaged: its state is there, but its "
                        "'" MANIFEST_PREFIX "N' file is missing",
                        store->folder.text);
    }
    bool is_damaged = false;
    return load_one(store, newest, manifest, &is_damaged, error) ||
           (is_damaged && fall_back(store, newest, manifest, error));
}

// ---- Removing

static bool remove_file(const RtStore *store, const char *prefix, int64_t number, RtError *error) {
    RtPath path = path_of(store, prefix, number);
    return unlink(path.text) == 0 || errno == ENOENT || rt_store_fail(path.text, error);
}

static bool sync_folder(const RtStore *store, RtError *error) {
    return rt_path_sync(store->host, store->folder.text) ||
           rt_store_fail(store->folder.text, error);
}

void rt_store_note_log(RtStore *store, int64_t id, int64_t checkpoint_number) {
    LogUse *uses = (LogUse *)store->logs.data;
    for (size_t i = 0; i < store->logs.size / sizeof(LogUse); i++) {
        if (uses[i].id == id) {
            uses[i].checkpoint_number = checkpoint_number;
            return;
        }
    }
    rt_out_append(&store->logs, &(LogUse){id, checkpoint_number}, sizeof(LogUse));
}

static void note_logs(RtStore *store, const RtManifest *manifest) {
    for (int i = 0; i < manifest->entry_count; i++) {
        if (manifest->entries[i].log.id > 0) {
            rt_store_note_log(store, manifest->entries[i].log.id, manifest->number);
        }
    }
}

static bool remove_unused_logs(RtStore *store, RtError *error) {
    LogUse *uses = (LogUse *)store->logs.data;
    for (size_t i = store->logs.size / sizeof(LogUse); i-- > 0;) {
        if (uses[i].checkpoint_number < store->oldest_number) {
            if (!remove_file(store, RT_LOG_PREFIX, uses[i].id, error)) {
                return false;
            }
            store->logs.size -= sizeof(LogUse);
            uses[i] = uses[store->logs.size / sizeof(LogUse)];
        }
    }
    return !store->logs.is_exhausted || rt_out_of_memory(error);
}

// Keeps `count` manifests, from the one with this number down. The logs go only once the removal of
// the others is durable.
static bool retain(RtStore *store, int64_t newest, int count, RtError *error) {
    bool has_removed = false;
    int64_t number = INT64_MAX;
    while ((number = find_highest(store, MANIFEST_PREFIX, number, error)) > 0) {
        if (number <= newest && count-- > 0) {
            store->oldest_number = number;
        } else if (remove_file(store, MANIFEST_PREFIX, number, error)) {
            has_removed = true;
        } else {
            return false;
        }
    }
    return number == 0 && (!has_removed || sync_folder(store, error)) &&
           remove_unused_logs(store, error);
}

bool rt_store_keep_only(RtStore *store, const RtManifest *manifest, RtError *error) {
    int64_t id = INT64_MAX;
    while ((id = find_highest(store, RT_LOG_PREFIX, id, error)) > 0) {
        rt_store_note_log(store, id, 0);
    }
    note_logs(store, manifest);
    // The run before may have died between renaming the manifest and making that durable.
    return id == 0 && sync_folder(store, error) && retain(store, manifest->number, 1, error);
}

// ---- Publishing

static bool write_manifest(const RtStore *store, const RtOutBuffer *bytes, int64_t number,
                           RtError *error) {
    RtHost *host = store->host;
    RtPath draft;
    RtPath path = path_of(store, MANIFEST_PREFIX, number);
    rt_path_format(&draft, "%s/draft", store->folder.text);
    if (!rt_file_write(host, draft.text, O_CREAT | O_TRUNC, bytes, true) ||
        host->rename(host, draft.text, path.text) < 0) {
        rt_store_fail(path.text, error);
        unlink(draft.text);
        return false;
    }
    return sync_folder(store, error);
}

bool rt_store_publish(RtStore *store, const RtManifest *manifest, int retained_count,
                      RtError *error) {
    RtOutBuffer bytes = {0};
    rt_manifest_encode(manifest, &bytes);
    note_logs(store, manifest);
    bool is_published = bytes.is_exhausted ? rt_out_of_memory(error)
                                           : write_manifest(store, &bytes, manifest->number, error);
    rt_out_destroy(&bytes);
    return is_published && retain(store, manifest->number, retained_count, error);
}
