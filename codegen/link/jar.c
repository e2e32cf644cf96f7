#include "codegen/link/jar.h"

#include "runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <minizip/zip.h>
#include <unistd.h>

#define LIBRARY_ENTRY "stc/flink/job.so" // Where runtime/flink/java/Native.java looks.

// The date is fixed, so that one script gives one jar.
static bool add_library(const char *path, const RtOutBuffer *library) {
    zip_fileinfo entry = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    zipFile jar = zipOpen(path, APPEND_STATUS_ADDINZIP);
    bool is_added = jar &&
                    zipOpenNewFileInZip(jar, LIBRARY_ENTRY, &entry, NULL, 0, NULL, 0, NULL,
                                        Z_DEFLATED, Z_BEST_SPEED) == ZIP_OK &&
                    zipWriteInFileInZip(jar, library->data, (unsigned)library->size) == ZIP_OK &&
                    zipCloseFileInZip(jar) == ZIP_OK;
    return jar && zipClose(jar, NULL) == ZIP_OK && is_added;
}

bool jar_wrap_library(StdArena *arena, const char *path, const char *host, const char **error) {
    RtHost system = rt_host_system();
    RtOutBuffer library = {0};
    RtOutBuffer classes = {0};
    bool is_written = rt_file_read(&system, path, &library) && unlink(path) == 0 &&
                      rt_file_read(&system, host, &classes) &&
                      rt_file_write(&system, path, O_CREAT | O_EXCL, &classes, false) &&
                      add_library(path, &library);
    int cause = errno;
    rt_out_destroy(&library);
    rt_out_destroy(&classes);
    if (!is_written) {
        unlink(path);
        *error = std_arena_format(arena, "cannot write '%s': %s", path, strerror(cause));
    }
    return is_written;
}
