#include "codegen/link/jar.h"

#include "codegen/installation.h"
#include "codegen/link/copy.h"
#include "codegen/process.h"

#include <errno.h>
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

// The jar is packed in memory.
static bool write_jar(StdArena *arena, const Contents *contents, const char *path,
                      const char **error) {
    int file = process_memory_file(NULL, 0);
    const char *packed = std_arena_format(arena, "/proc/self/fd/%d", file);
    bool is_written = file >= 0 && copy_to_descriptor(contents->host, file) &&
                      add_entries(packed, contents) && copy_to_path(arena, packed, path);
    if (!is_written) {
        *error = std_arena_format(arena, "cannot write '%s': %s", path, strerror(errno));
    }
    close(file);
    return is_written;
}

bool jar_link(StdArena *arena, const LinkJob *job, const char **error) {
    Contents contents = {codegen_support_file(arena, "flink/host.jar", error),
                         .remedies = list_remedies(arena, job->plugins)};
    if (!contents.host || !link_with_jni(arena, job, &contents.library, error)) {
        return false;
    }
    return write_jar(arena, &contents, job->target->path, error);
}
