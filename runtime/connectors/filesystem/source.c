// The filesystem source: finds a table's files, and reads each as a split.
#include "runtime/connectors/filesystem/filesystem.h"
#include "runtime/connectors/filesystem/progress.h"
#include "runtime/connectors/filesystem/reader.h"
#include "runtime/connectors/filesystem/selection.h"
#include "runtime/connectors/filesystem/table_files.h"
#include "runtime/files.h"
#include "runtime/io.h"
#include "runtime/options.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct File {
    struct File *next; // In the queue.
    const char *path;  // Stored after this struct.
    int64_t size;
    int64_t modified_ms;
    bool was_read; // By an earlier run.
} File;

typedef struct FileSource {
    const RtEndpoint *endpoint;
    RtHost *host;
    RtPath root;
    RtPath working_folder; // Ends with '/'; empty if the root is absolute.
    RtFileSelection *selection;
    int64_t monitor_interval_ms; // -1 to list the files only once.
    int64_t list_at_ms;

    void *known; // A search tree that owns every File found so far.
    File *queue; // Those not yet read to their end.
    File **queue_end;
    RtFileReader *reader; // Of the first in the queue.
    RtFileProgress progress;
    int64_t found_bytes;
    int64_t dequeued_bytes;
    bool has_pipe;        // Or any other file without a size.
    RtPath absolute_path; // Of the file being read.
} FileSource;

static bool make_absolute(const FileSource *source, const char *path, RtPath *absolute) {
    bool starts_here = strncmp(path, "./", 2) == 0;
    return rt_path_format(absolute, "%s%s", source->working_folder.text, path + 2 * starts_here);
}

static bool matches_pattern(const FileSource *source, const char *path) {
    RtPath absolute;
    if (!make_absolute(source, path, &absolute)) {
        return true; // Opening it reports the error.
    }
    size_t below_length = strlen(path) - strlen(source->root.text);
    return rt_file_selection_matches(source->selection, absolute.text,
                                     strlen(absolute.text) - below_length);
}

static int compare_files(const void *left, const void *right) {
    return strcmp(((const File *)left)->path, ((const File *)right)->path);
}

static bool enqueue_if_new(void *argument, const char *path, const struct stat *status) {
    FileSource *source = argument;
    if (tfind(&(File){.path = path}, &source->known, compare_files) ||
        !matches_pattern(source, path)) {
        return true;
    }
    size_t path_size = strlen(path) + 1;
    File *file = malloc(sizeof *file + path_size);
    if (!file) {
        return false;
    }
    *file = (File){
        .path = memcpy(file + 1, path, path_size),
        .size = status->st_size,
        .modified_ms = (int64_t)status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / 1000000,
    };
    if (!tsearch(file, &source->known, compare_files)) {
        free(file);
        return false;
    }
    source->found_bytes += file->size;
    source->has_pipe |= !S_ISREG(status->st_mode);
    *source->queue_end = file;
    source->queue_end = &file->next;
    return true;
}

static bool list_files(FileSource *source, RtError *error) {
    RtWalk walk = rt_table_walk(source->endpoint, &source->root);
    walk.visit = enqueue_if_new;
    walk.argument = source;
    if (!rt_folder_walk(&walk)) {
        return rt_endpoint_error(source->endpoint, error, "cannot read '%s': %m", walk.path.text);
    }
    source->list_at_ms =
        rt_time_after(source->host->now_ms(source->host), source->monitor_interval_ms);
    return true;
}

static void dequeue(FileSource *source) {
    source->dequeued_bytes += source->queue->size;
    source->queue = source->queue->next;
    if (!source->queue) {
        source->queue_end = &source->queue;
    }
}

// Opens the first file in the queue that is in a wanted partition, if there is one.
static bool open_next_file(FileSource *source, RtError *error) {
    for (; source->queue; dequeue(source)) {
        const char *path = source->queue->path;
        if (source->queue->was_read) {
            continue;
        }
        if (!make_absolute(source, path, &source->absolute_path)) {
            return rt_endpoint_error(source->endpoint, error, "cannot read '%s': %m", path);
        }
        RtFoundFile found = {path, source->absolute_path.text, source->queue->size,
                             source->queue->modified_ms};
        bool is_wanted = false;
        if (!rt_file_selection_take(source->selection, &found, &is_wanted, error)) {
            return false;
        }
        if (is_wanted) {
            source->reader = rt_file_reader_open(source->endpoint, source->host, path, error);
            return source->reader != NULL;
        }
    }
    return true;
}

// Within the root, which may move between runs.
static const char *name_of(const FileSource *source, const File *file) {
    return file->path + strlen(source->root.text);
}

static bool end_file(FileSource *source, RtError *error) {
    RtFileMark mark;
    if (source->endpoint->job_id) {
        if (!rt_file_reader_mark(source->reader, -1, &mark, error)) {
            return false;
        }
        rt_file_progress_add(&source->progress, name_of(source, source->queue), mark);
    }
    rt_file_reader_close(source->reader);
    source->reader = NULL;
    dequeue(source);
    return true;
}

static RtReadStatus source_read(void *opened, RtRead *read, RtError *error) {
    FileSource *source = opened;
    bool is_monitoring = source->monitor_interval_ms >= 0;
    if (!source->queue && is_monitoring &&
        source->host->now_ms(source->host) >= source->list_at_ms && !list_files(source, error)) {
        return RT_READ_FAILED;
    }
    if (!source->reader && !open_next_file(source, error)) {
        return RT_READ_FAILED;
    }
    if (!source->queue) {
        read->descriptor = -1;
        read->retry_at_ms = source->list_at_ms;
        return is_monitoring ? RT_READ_WAIT : RT_READ_END;
    }
    read->split_name = source->queue->path;
    rt_file_selection_describe(source->selection, read);
    RtReadStatus status = rt_file_reader_read(source->reader, read, error);
    return status != RT_READ_SPLIT_END || end_file(source, error) ? status : RT_READ_FAILED;
}

static bool source_save(void *opened, const RtPosition *position, RtError *error) {
    FileSource *source = opened;
    RtFileMark mark = {.size = -1};
    int64_t offset = position->is_converted ? -1 : position->offset;
    if (source->reader && position->offset > 0 &&
        !rt_file_reader_mark(source->reader, offset, &mark, error)) {
        return false;
    }
    const char *name = source->reader ? name_of(source, source->queue) : "";
    rt_file_progress_save(&source->progress, name, mark, position->saved);
    int64_t count = source->progress.count;
    rt_out_format(position->summary, "%" PRId64 " file%s read", count, count == 1 ? "" : "s");
    if (mark.size >= 0) {
        rt_out_format(position->summary, ", and %" PRId64 " bytes of %s", position->offset,
                      source->queue->path);
    }
    return true;
}

static File *find_file(const FileSource *source, const char *path) {
    File **found = (File **)tfind(&(File){.path = path}, &source->known, compare_files);
    return found ? *found : NULL;
}

static void move_to_front(FileSource *source, File *file) {
    File **link = &source->queue;
    while (*link != file) {
        link = &(*link)->next;
    }
    if (link != &source->queue) {
        *link = file->next;
        source->queue_end = file->next ? source->queue_end : link;
        file->next = source->queue;
        source->queue = file;
    }
}

// A file that was read to its end may have been deleted since, and is then forgotten.
static bool source_restore(void *opened, RtCursor *saved, bool *repeats_split, RtError *error) {
    FileSource *source = opened;
    File *current = NULL;
    for (RtReadFile read; rt_file_progress_take(saved, &source->root, &read);) {
        File *file = find_file(source, read.path.text);
        if ((file || !read.is_whole) &&
            !rt_read_file_check(source->endpoint, source->host, &read, error)) {
            return false;
        }
        if (file && read.is_whole) {
            file->was_read = true;
            rt_file_progress_add(&source->progress, name_of(source, file), read.mark);
        }
        current = read.is_whole ? current : file;
    }
    if (current) {
        move_to_front(source, current);
    }
    bool is_open = !current || open_next_file(source, error);
    *repeats_split = current && source->queue == current;
    return is_open;
}

static bool source_skip(void *opened, int64_t size) {
    FileSource *source = opened;
    return rt_file_reader_skip(source->reader, size);
}

static RtSurvey source_survey(const void *opened) {
    const FileSource *source = opened;
    int64_t offset = source->reader ? rt_file_reader_offset(source->reader) : 0;
    return (RtSurvey){source->monitor_interval_ms < 0 && !source->has_pipe,
                      source->dequeued_bytes + offset, source->found_bytes};
}

static bool find_working_folder(FileSource *source, RtError *error) {
    RtPath folder;
    return source->root.text[0] == '/' ||
           (getcwd(folder.text, sizeof folder.text) &&
            rt_path_format(&source->working_folder, "%s%s", folder.text,
                           folder.text[1] ? "/" : "")) ||
           rt_endpoint_error(source->endpoint, error, "cannot find the working folder: %m");
}

static bool read_monitor_interval(FileSource *source, RtError *error) {
    static const char key[] = "source.monitor-interval";
    source->monitor_interval_ms = -1;
    return rt_option_duration_ms(source->endpoint, key, &source->monitor_interval_ms, error) &&
           (source->monitor_interval_ms != 0 ||
            rt_option_invalid(source->endpoint, key, "at least 1 ms", error));
}

static void source_close(void *opened) {
    FileSource *source = opened;
    rt_file_reader_close(source->reader);
    rt_file_selection_close(source->selection);
    tdestroy(source->known, free);
    rt_out_destroy(&source->progress.files);
    free(source);
}

static void *source_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    FileSource *source = rt_allocate(sizeof *source, error);
    if (!source) {
        return NULL;
    }
    source->endpoint = endpoint;
    source->host = host;
    source->queue_end = &source->queue;
    if (!rt_path_of_table(endpoint, &source->root, error) || !find_working_folder(source, error) ||
        !read_monitor_interval(source, error) ||
        !(source->selection = rt_file_selection_open(endpoint, host, error)) ||
        !list_files(source, error)) {
        source_close(source);
        return NULL;
    }
    return source;
}

const RtSourceType *rt_filesystem_source(void) {
    static const RtSourceType type = {.open = source_open,
                                      .read = source_read,
                                      .close = source_close,
                                      .save = source_save,
                                      .restore = source_restore,
                                      .skip = source_skip,
                                      .survey = source_survey};
    return &type;
}
