#include "codegen/link/jar.h"

#include "codegen/installation.h"
#include "codegen/link/copy.h"
#include "codegen/process.h"

#include <errno.h>
#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Where runtime/flink/java/Native.java looks.
#define LIBRARY_ENTRY "stc/flink/job.so"
#define REMEDIES_ENTRY "stc/flink/libraries.properties"

typedef struct Contents {
    const char *host;      // The path of the jar to start from.
    const char *connector; // That of a jar whose entries are added, or NULL.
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

static bool link_with_jni(StdArena *arena, const LinkJob *job, NameList arguments,
                          StdBytes *library, const char **error) {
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
    LIST_APPEND(arena, &arguments, ((NameList){entry, STD_COUNT(entry)}));
    return link_library(arena, job, arguments, library, error);
}

// Flink's connector, and the stand-ins of runtime/flink/kafka.h, take the place of Kafka's plug-in.
static bool replace_kafka(StdArena *arena, LinkJob *job, NameList *arguments, Contents *contents,
                          const char **error) {
    PluginList others = {0};
    LIST_EACH (plugin, job->plugins) {
        if (strcmp((*plugin)->name, "kafka") != 0) {
            LIST_PUSH(arena, &others, *plugin);
        }
    }
    if (others.count == job->plugins.count) {
        return true;
    }
    job->plugins = others;
    LIST_PUSH(arena, arguments, "-Wl,--defsym=rt_kafka_source=rt_flink_kafka_source");
    LIST_PUSH(arena, arguments, "-Wl,--defsym=rt_kafka_sink=rt_flink_kafka_sink");
    contents->connector = codegen_support_file(arena, "flink/kafka.jar", error);
    return contents->connector != NULL;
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

// Copies the reader's current entry as it is packed, unless the host has its own.
static bool copy_entry(zipFile jar, unzFile from) {
    char name[1024];
    unz_file_info about;
    if (unzGetCurrentFileInfo(from, &about, name, sizeof name, NULL, 0, NULL, 0) != UNZ_OK ||
        about.size_filename >= sizeof name) {
        return false;
    }
    if (strcmp(name, "META-INF/") == 0 || strcmp(name, "META-INF/MANIFEST.MF") == 0) {
        return true;
    }
    zip_fileinfo entry = {.dosDate = about.dosDate};
    int method = 0;
    int level = 0;
    bool is_copied = unzOpenCurrentFile2(from, &method, &level, true) == UNZ_OK &&
                     zipOpenNewFileInZip2(jar, name, &entry, NULL, 0, NULL, 0, NULL, method, level,
                                          true) == ZIP_OK;
    char piece[16 << 10];
    for (int size; is_copied && (size = unzReadCurrentFile(from, piece, sizeof piece)) != 0;) {
        is_copied = size > 0 && zipWriteInFileInZip(jar, piece, (unsigned)size) == ZIP_OK;
    }
    return is_copied && zipCloseFileInZipRaw(jar, about.uncompressed_size, about.crc) == ZIP_OK &&
           unzCloseCurrentFile(from) == UNZ_OK;
}

static bool copy_entries(zipFile jar, const char *path) {
    unzFile from = unzOpen(path);
    if (!from) {
        return false;
    }
    int status = unzGoToFirstFile(from);
    while (status == UNZ_OK && copy_entry(jar, from)) {
        status = unzGoToNextFile(from);
    }
    unzClose(from);
    return status == UNZ_END_OF_LIST_OF_FILE;
}

static bool add_entries(const char *path, const Contents *contents) {
    errno = EINVAL; // MiniZip sets none for what is no archive.
    zipFile jar = zipOpen(path, APPEND_STATUS_ADDINZIP);
    bool are_added = jar && add_entry(jar, LIBRARY_ENTRY, contents->library) &&
                     add_entry(jar, REMEDIES_ENTRY, contents->remedies) &&
                     (!contents->connector || copy_entries(jar, contents->connector));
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
    Contents contents = {codegen_support_file(arena, "flink/host.jar", error)};
    LinkJob linked = *job;
    NameList arguments = {0};
    if (!contents.host || !replace_kafka(arena, &linked, &arguments, &contents, error) ||
        !link_with_jni(arena, &linked, arguments, &contents.library, error)) {
        return false;
    }
    contents.remedies = list_remedies(arena, linked.plugins);
    return write_jar(arena, &contents, job->target->path, error);
}
