#include "runtime/connectors/filesystem/actions.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

RtHiddenSuffix rt_hidden_suffix(const RtEndpoint *endpoint) {
    RtHiddenSuffix suffix = {".inprogress"};
    if (endpoint->job_id) {
        snprintf(suffix.text, sizeof suffix.text, ".%016" PRIx64 ".inprogress", endpoint->job_id);
    }
    return suffix;
}

static bool remove_unless_own(void *prefix, const char *path, const struct stat *status) {
    (void)status;
    return strncmp(basename(path), prefix, strlen(prefix)) == 0 || unlink(path) == 0;
}

static bool clear(const RtEndpoint *endpoint, const RtFileAction *action, RtError *error) {
    RtWalk walk = {action->path, .visit = remove_unless_own,
                   .argument = (void *)action->other.text};
    return rt_folder_walk(&walk) ||
           rt_endpoint_error(endpoint, error, "cannot remove '%s': %m", walk.path.text);
}

bool rt_file_action_take(const RtEndpoint *endpoint, RtHost *host, const RtFileAction *action,
                         RtError *error) {
    const char *path = action->path.text;
    switch (action->kind) {
    case RT_FILE_REVEAL:
        return host->rename(host, path, action->other.text) == 0 ||
               rt_endpoint_error(endpoint, error, "cannot rename '%s': %m", path);
    case RT_FILE_MARK:
        return rt_file_write(host, path, O_CREAT | O_TRUNC, &(RtOutBuffer){0}, false) ||
               rt_endpoint_error(endpoint, error, "cannot write '%s': %m", path);
    case RT_FILE_CLEAR: return clear(endpoint, action, error);
    }
    UNREACHABLE();
}

void rt_file_action_save(RtOutBuffer *pending, const RtFileAction *action) {
    rt_put_number(pending, action->kind);
    rt_put_text(pending, action->path.text);
    rt_put_text(pending, action->other.text);
}

// ---- The committer

typedef struct Committer {
    const RtEndpoint *endpoint;
    RtHost *host;
    RtPath root;
    RtFileAction action;
} Committer;

static bool next_action(Committer *committer, RtCursor *pending) {
    RtFileAction *action = &committer->action;
    action->kind = (RtFileActionKind)rt_take_count(pending, RT_FILE_CLEAR);
    rt_take_text(pending, action->path.text, sizeof action->path.text);
    rt_take_text(pending, action->other.text, sizeof action->other.text);
    return !pending->is_bad;
}

static bool sync_path(const Committer *committer, const char *path, RtError *error) {
    return rt_path_sync(committer->host, path) ||
           rt_endpoint_error(committer->endpoint, error, "cannot write '%s': %m", path);
}

// Syncs the folder of the action's path, and if `goes_up` those above it within the root.
static bool sync_folders(const Committer *committer, bool goes_up, RtError *error) {
    RtPath folder = committer->action.path;
    size_t root_length = strlen(committer->root.text);
    for (char *slash = NULL; (slash = strrchr(folder.text, '/'));) {
        *slash = '\0';
        if (!sync_path(committer, *folder.text ? folder.text : "/", error)) {
            return false;
        }
        if (!goes_up || (size_t)(slash - folder.text) <= root_length) {
            break;
        }
    }
    return true;
}

static bool committer_secure(void *opened, RtCursor pending, RtError *error) {
    Committer *committer = opened;
    while (next_action(committer, &pending)) {
        if (committer->action.kind == RT_FILE_REVEAL &&
            (!sync_path(committer, committer->action.path.text, error) ||
             !sync_folders(committer, true, error))) {
            return false;
        }
    }
    return true;
}

static bool is_gone(const char *path) {
    return access(path, F_OK) < 0 && errno == ENOENT;
}

// A reader may have moved the part away since, so that neither name is left.
static bool was_revealed(const Committer *committer) {
    const RtFileAction *action = &committer->action;
    if (action->kind != RT_FILE_REVEAL || !is_gone(action->path.text)) {
        return false;
    }
    if (is_gone(action->other.text)) {
        rt_endpoint_warn(committer->endpoint, committer->host,
                         "the checkpoint's part '%s' has been moved or deleted",
                         action->other.text);
    }
    return true;
}

static bool committer_commit(void *opened, RtCursor pending, RtError *error) {
    Committer *committer = opened;
    while (next_action(committer, &pending)) {
        if (!was_revealed(committer) && (!rt_file_action_take(committer->endpoint, committer->host,
                                                              &committer->action, error) ||
                                         !sync_folders(committer, false, error))) {
            return false;
        }
    }
    return true;
}

static bool remove_if_unfinished(void *suffix, const char *path, const struct stat *status) {
    (void)status;
    size_t length = strlen(path);
    size_t suffix_length = strlen(suffix);
    return length < suffix_length || strcmp(path + length - suffix_length, suffix) != 0 ||
           unlink(path) == 0;
}

static bool committer_discard(void *opened, RtError *error) {
    const Committer *committer = opened;
    RtHiddenSuffix suffix = rt_hidden_suffix(committer->endpoint);
    RtWalk walk = {committer->root, .visits_hidden = true, .visit = remove_if_unfinished,
                   .argument = suffix.text};
    return is_gone(committer->root.text) || rt_folder_walk(&walk) ||
           rt_endpoint_error(committer->endpoint, error, "cannot clean up '%s': %m",
                             walk.path.text);
}

static void *committer_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Committer *committer = rt_allocate(sizeof *committer, error);
    if (!committer || !rt_path_of_table(endpoint, &committer->root, error)) {
        free(committer);
        return NULL;
    }
    committer->endpoint = endpoint;
    committer->host = host;
    return committer;
}

const RtCommitterType rt_file_committer = {.open = committer_open,
                                           .secure = committer_secure,
                                           .commit = committer_commit,
                                           .discard = committer_discard,
                                           .close = free};
