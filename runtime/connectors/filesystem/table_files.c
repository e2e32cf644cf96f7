#include "runtime/connectors/filesystem/table_files.h"

#include "runtime/connectors/filesystem/filesystem.h"
#include "runtime/connectors/filesystem/partition.h"
#include "runtime/connectors/split_filter.h"

#include <stdlib.h>

static const char *key_at(const RtEndpoint *endpoint, int index) {
    return rt_endpoint_property_at(endpoint, RT_FILE_PARTITION_KEY, index);
}

RtWalk rt_table_walk(const RtEndpoint *endpoint, const RtPath *root) {
    RtWalk walk = {*root, .follows_links = true};
    for (int i = 0; key_at(endpoint, i); i++) {
        walk.visits_hidden_partitions |= rt_name_is_hidden(key_at(endpoint, i));
    }
    return walk;
}

const char *rt_table_partition(const RtEndpoint *endpoint, const char *path, RtPartitionText *room,
                               StdBytes *values) {
    const char *default_name =
        rt_endpoint_option(endpoint, RT_PARTITION_DEFAULT_OPTION, RT_PARTITION_DEFAULT_NAME);
    char *text = room->text;
    for (int i = 0; key_at(endpoint, i); i++) {
        int32_t length = rt_partition_find(path, key_at(endpoint, i), text);
        if (length < 0) {
            return key_at(endpoint, i);
        }
        bool is_null =
            (size_t)length == strlen(default_name) && !memcmp(text, default_name, length);
        values[i] = is_null ? (StdBytes){0} : (StdBytes){text, length};
        text += length;
    }
    return NULL;
}

typedef struct Search {
    const RtEndpoint *endpoint;
    RtSplitFilter *filter;
    size_t root_length;
    RtRouteTaker *take;
    void *argument;
    RtError *error;
    bool has_failed; // In `take`.
    RtPartitionText room;
    StdBytes values[];
} Search;

static bool visit_file(void *argument, const char *path, const struct stat *status) {
    (void)status;
    Search *search = argument;
    const char *route = path + search->root_length + strlen("/");
    bool is_wanted = false;
    if (rt_table_partition(search->endpoint, route, &search->room, search->values) ||
        !rt_split_filter_test(search->filter, search->values, &is_wanted, &(RtError){0}) ||
        !is_wanted) {
        return true;
    }
    StdBytes folders = {route, (int32_t)(strrchr(route, '/') + 1 - route)};
    search->has_failed = !search->take(search->argument, folders, search->error);
    return !search->has_failed;
}

bool rt_table_find_routes(const RtEndpoint *endpoint, RtHost *host, const RtPath *root,
                          RtRouteTaker *take, void *argument, RtError *error) {
    size_t key_count = (size_t)rt_endpoint_property_count(endpoint, RT_FILE_PARTITION_KEY);
    Search *search = rt_allocate(sizeof *search + (key_count * sizeof(StdBytes)), error);
    if (!search) {
        return false;
    }
    *search = (Search){endpoint,           rt_split_filter_open(endpoint, host, error),
                       strlen(root->text), take,
                       argument,           error};
    RtWalk walk = rt_table_walk(endpoint, root);
    walk.visit = visit_file;
    walk.argument = search;
    bool is_searched = search->filter && rt_folder_walk(&walk);
    if (search->filter && !is_searched && !search->has_failed) {
        rt_endpoint_error(endpoint, error, "cannot read '%s': %m", walk.path.text);
    }
    rt_split_filter_close(search->filter);
    free(search);
    return is_searched;
}
