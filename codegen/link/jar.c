#include "codegen/link/jar.h"

#include "codegen/installation.h"
#include "codegen/process.h"
#include "runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <minizip/zip.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Where runtime/flink/java/Native.java looks.
#define LIBRARY_ENTRY "stc/flink/job.so"
#define REMEDIES_ENTRY "stc/flink/libraries.properties"

typedef struct Contents {
    const char *host; // The path of the jar to start from.
    StdBytes library;
    StdBytes remedies;
} Contents;

bool jar_check_host(StdArena *arena, const char **error) {
    if (!codegen_support_file(arena, ".", error)) {
        return false;
    }
    if (!codegen_support_file(arena, "flink", error)) {
        *error = "this stc was built without the Java host that --target flink needs; install a "
                 "JDK (on Debian, 'apt install default-jdk-headless'), and run './dev build' or "
                 "'./dev install' again";
        return false;
    }
    return true;
}

// ---- What it holds

static bool link_with_jni(StdArena *arena, const LinkJob *job, StdBytes *library,
                          const char **error) {
    const char *exports = codegen_support_file(arena, "flink/exports.map", error);
    const char *methods = codegen_support_file(arena, "flink/libstc_flink_jni.a", error);
    if (!exports || !methods) {
        return false;
    }
    const char *entry[] = {
        "-Wl,--wrap=stdin,--wrap=stdout,--wrap=stderr", // See runtime/flink/jni/streams.c.
        "-Wl,--whole-archive",                          // No code calls the methods of JNI.
        methods,
        "-Wl,--no-whole-archive",
        "-Xlinker",
        std_arena_format(arena, "--version-script=%s", exports),
    };
    return link_library(arena, job, (NameList){entry, STD_COUNT(entry)}, library, error);
}

// What to say of each library that the job's own may fail to load without.
static StdBytes list_remedies(StdArena *arena, PluginList plugins) {
    const char *text = "";
    LIST_EACH (plugin, plugins) {
        text = std_arena_format(arena, "%s%s=%s\n", text, (*plugin)->library,
                                plugin_remedy(arena, *plugin));
    }
    return std_bytes_of(text);
}

// ---- Packing. A function that returns false sets errno.

// The date is fixed, so that one script gives one jar.
static bool add_entry(zipFile jar, const char *name, StdBytes bytes) {
    zip_fileinfo entry = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    return zipOpenNewFileInZip(jar, name, &entry, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                               Z_BEST_SPEED) == ZIP_OK &&
           zipWriteInFileInZip(jar, bytes.data, (unsigned)bytes.length) == ZIP_OK &&
           zipCloseFileInZip(jar) == ZIP_OK;
}

static bool add_entries(const char *path, const Contents *contents) {
    errno = EINVAL; // MiniZip sets none for what is no archive.
    zipFile jar = zipOpen(path, APPEND_STATUS_ADDINZIP);
    bool are_added = jar && add_entry(jar, LIBRARY_ENTRY, contents->library) &&
                     add_entry(jar, REMEDIES_ENTRY, contents->remedies);
    return jar && zipClose(jar, NULL) == ZIP_OK && are_added;
}

static bool pack(RtHost *system, const Contents *contents, RtOutBuffer *jar) {
    int file =
        rt_file_read(system, contents->host, jar) ? process_memory_file(jar->data, jar->size) : -1;
    if (file < 0) {
        return false;
    }
    rt_out_destroy(jar);
    RtPath path;
    bool is_packed = rt_path_format(&path, "/proc/self/fd/%d", file) &&
                     add_entries(path.text, contents) && rt_file_read(system, path.text, jar);
    close(file);
    return is_packed;
}

// A link is followed. What is no plain file, such as a pipe, is written and not replaced.
static bool replace_file(RtHost *system, const char *path, const RtOutBuffer *bytes) {
    RtPath resolved;
    path = realpath(path, resolved.text) ? resolved.text : path;
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return rt_file_write(system, path, O_CREAT | O_TRUNC, bytes, false);
    }
    const char *slash = strrchr(path, '/');
    RtPath draft;
    if (!rt_path_format(&draft, "%.*s.stc-%08x", slash ? (int)(slash + 1 - path) : 0, path,
                        arc4random())) {
        return false;
    }
    if (rt_file_write(system, draft.text, O_CREAT | O_EXCL, bytes, false) &&
        rename(draft.text, path) == 0) {
        return true;
    }
    int cause = errno;
    unlink(draft.text);
    errno = cause;
    return false;
}

bool jar_link(StdArena *arena, const LinkJob *job, const char **error) {
    Contents contents = {codegen_support_file(arena, "flink/host.jar", error),
                         .remedies = list_remedies(arena, job->plugins)};
    if (!contents.host || !link_with_jni(arena, job, &contents.library, error)) {
        return false;
    }
    RtHost system = rt_host_system();
    RtOutBuffer jar = {0};
    const char *path = job->target->path;
    bool is_written = pack(&system, &contents, &jar) && replace_file(&system, path, &jar);
    int cause = errno;
    rt_out_destroy(&jar);
    if (!is_written) {
        *error = std_arena_format(arena, "cannot write '%s': %s", path, strerror(cause));
    }
    return is_written;
}
