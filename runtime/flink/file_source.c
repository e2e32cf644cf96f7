// Stands in for the filesystem source: gives the bytes of the file that Java is reading.
#include "runtime/connectors/filesystem/decompressor.h"
#include "runtime/connectors/filesystem/mark.h"
#include "runtime/connectors/filesystem/selection.h"
#include "runtime/files.h"
#include "runtime/flink/files.h"
#include "runtime/flink/parts.h"

#include <stdlib.h>
#include <sys/param.h>
#include <xxhash.h>

enum { MARKED_BYTES = 32 << 10 };

typedef struct RtFedFiles {
    const RtEndpoint *endpoint;
    RtFileSelection *selection;

    // Of the current file.
    RtPath name;
    RtDecompressor *decompressor; // NULL for a plain one.
    RtFileMark mark;              // Of its first bytes; it has none until they are known.
    int64_t offset;               // Of the next byte to give.
    RtCursor fed;                 // The bytes from there on.
    bool has_ended;               // Nothing follows them.
} RtFedFiles;

static RtReadStatus read_fed(void *opened, RtRead *read, RtError *error) {
    (void)error;
    RtFedFiles *files = opened;
    RtCursor taken = rt_take(&files->fed, MIN(read->capacity, files->fed.left));
    memcpy(read->buffer, taken.next, taken.left);
    read->size = taken.left;
    read->descriptor = -1;
    read->retry_at_ms = RT_TIME_MAX;
    files->offset += (int64_t)taken.left;
    return taken.left > 0 ? RT_READ_DATA : files->has_ended ? RT_READ_SPLIT_END : RT_READ_WAIT;
}

static RtReadStatus source_read(void *opened, RtRead *read, RtError *error) {
    RtFedFiles *files = opened;
    read->split_name = files->name.text;
    rt_file_selection_describe(files->selection, read);
    return files->decompressor ? rt_decompressor_read(files->decompressor, read, error)
                               : read_fed(files, read, error);
}

static bool source_skip(void *opened, int64_t size) {
    RtFedFiles *files = opened;
    if (!files->decompressor) {
        rt_take(&files->fed, MIN((size_t)size, files->fed.left));
        files->offset += size;
    }
    return !files->decompressor;
}

static bool source_save(void *opened, const RtPosition *position, RtError *error) {
    (void)error;
    const RtFedFiles *files = opened;
    rt_put_number(position->saved, position->offset > 0 ? files->mark.size : 0);
    rt_put_number(position->saved, (int64_t)files->mark.hash);
    return true;
}

static bool source_restore(void *opened, RtCursor *saved, bool *repeats_split, RtError *error) {
    (void)error;
    RtFedFiles *files = opened;
    files->mark.size = rt_take_count(saved, MARKED_BYTES);
    files->mark.hash = (uint64_t)rt_take_number(saved);
    *repeats_split = true;
    return true;
}

static void source_close(void *opened) {
    RtFedFiles *files = opened;
    rt_decompressor_close(files->decompressor);
    rt_file_selection_close(files->selection);
    free(files);
}

static void *source_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    RtFedFiles *files = rt_allocate(sizeof *files, error);
    if (!files || !(files->selection = rt_file_selection_open(endpoint, host, error))) {
        free(files);
        return NULL;
    }
    files->endpoint = endpoint;
    rt_task_of(host)->files = files;
    return files;
}

const RtSourceType *rt_fed_file_source(void) {
    static const RtSourceType type = {.open = source_open,
                                      .read = source_read,
                                      .close = source_close,
                                      .save = source_save,
                                      .restore = source_restore,
                                      .skip = source_skip};
    return &type;
}

// ---- What Java calls

typedef struct Beginning {
    RtListedFile file;
    bool is_wanted;
} Beginning;

static bool select_file(RtFedFiles *files, Beginning *beginning, RtError *error) {
    const RtListedFile *file = &beginning->file;
    const char *name = files->name.text;
    const char *path = *name == '/' ? name : strchr(strstr(name, "://") + strlen("://"), '/');
    size_t root_length = strlen(path) - MIN((size_t)file->below_length, strlen(path));
    RtFoundFile found = {name, path, file->size, file->modified_ms};
    return !rt_file_selection_matches(files->selection, path, root_length) ||
           rt_file_selection_take(files->selection, &found, &beginning->is_wanted, error);
}

static bool begin_file(RtTask *task, void *argument, RtError *error) {
    Beginning *beginning = argument;
    RtFedFiles *files = task->files;
    rt_piece_release(&task->piece);
    rt_decompressor_close(files->decompressor);
    *files = (RtFedFiles){files->endpoint, files->selection};
    StdBytes name = beginning->file.name;
    if (!rt_path_format(&files->name, "%.*s", name.length, name.data)) {
        return rt_endpoint_error(files->endpoint, error, "cannot read a file (%m): '%s'",
                                 files->name.text);
    }
    if (!select_file(files, beginning, error)) {
        return false;
    }
    const RtCodec *codec = beginning->is_wanted ? rt_codec_of(files->name.text) : NULL;
    RtStoredFile stored = {files->endpoint, files->name.text, read_fed, files};
    return !codec || (files->decompressor = rt_decompressor_open(codec, stored, error));
}

bool rt_task_begin_file(RtTask *task, RtListedFile file, bool *is_wanted, RtError *error) {
    Beginning beginning = {file};
    bool has_begun = rt_task_enter(task, begin_file, &beginning, error);
    *is_wanted = beginning.is_wanted;
    return has_begun;
}

int64_t rt_task_wanted_offset(const RtTask *task) {
    const RtFedFiles *files = task->files;
    return task->piece.chunk.is_last                 ? RT_FILE_IS_OVER
           : files->fed.left > 0 || files->has_ended ? RT_FILE_IS_FED
                                                     : files->offset;
}

// A restored file must start as it did before.
static bool mark_start(RtTask *task, void *argument, RtError *error) {
    RtFedFiles *files = task->files;
    const StdBytes *start = argument;
    RtFileMark known = files->mark;
    files->mark.size = MIN(start->length, known.size > 0 ? known.size : MARKED_BYTES);
    files->mark.hash = XXH3_64bits(start->data, (size_t)files->mark.size);
    return known.size == 0 || known.hash == files->mark.hash ||
           rt_endpoint_error(files->endpoint, error,
                             "'%s' has been replaced or changed since the checkpoint",
                             files->name.text);
}

bool rt_task_feed_file(RtTask *task, StdBytes bytes, RtError *error) {
    RtFedFiles *files = task->files;
    files->fed = (RtCursor){bytes.data, (size_t)bytes.length};
    files->has_ended = bytes.length == 0;
    return files->offset > 0 || rt_task_enter(task, mark_start, &bytes, error);
}
