#include "codegen/link/job_data.h"

#include "codegen/cpu.h"
#include "stdlib/time/zone_rules.h"

#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

// Each definition has a section of its own, so the linker drops it from a job that never reads it.
static void print_label(FILE *out, const char *symbol) {
    fprintf(out, ".section .rodata.%s,\"a\"\n.balign 8\n.globl %s\n%s:\n", symbol, symbol, symbol);
}

static void print_string(FILE *out, const char *bytes, size_t size) {
    fputs(".asciz \"", out);
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        const char octal[] = {'\\', '0' + (byte >> 6), '0' + ((byte >> 3) & 7), '0' + (byte & 7)};
        fwrite_unlocked(octal, 1, sizeof octal, out);
    }
    fputs("\"\n", out);
}

// ---- Time zones

typedef struct ZoneFile {
    const char *name;
    const char *path;
    struct stat status;
} ZoneFile;
typedef LIST(ZoneFile) ZoneFileList;

static int by_name(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

// The names of zones start with a capital. The rest are tables, copies, and this machine's setting.
static ZoneFileList list_zone_files(StdArena *arena) {
    ZoneFileList files = {0};
    char *folder = (char *)std_arena_format(arena, "%s/.", std_zone_folder());
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, by_name);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_level > 0 && (entry->fts_name[0] < 'A' || entry->fts_name[0] > 'Z')) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F) {
            const char *path = std_arena_format(arena, "%s", entry->fts_path);
            LIST_PUSH(arena, &files,
                      (ZoneFile){path + strlen(folder) + 1, path, *entry->fts_statp});
        }
    }
    if (walk) {
        fts_close(walk);
    }
    return files;
}

// Many names are links to one file.
static int first_of_same_file(ZoneFileList files, int index) {
    const struct stat *status = &files.items[index].status;
    int first = 0;
    while (files.items[first].status.st_ino != status->st_ino ||
           files.items[first].status.st_dev != status->st_dev) {
        first++;
    }
    return first;
}

static void print_zone_content(FILE *out, const char *path, int index) {
    char bytes[STD_ZONE_FILE_LIMIT];
    size_t size = 0;
    FILE *file = fopen(path, "rbe");
    if (file) {
        size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
    }
    fprintf(out, ".set .Lsize%d, %zu\n.Lcontent%d: ", index, size, index);
    print_string(out, bytes, size);
}

// An array of StdPackedZone, and then what that points to.
static void print_zones(FILE *out, ZoneFileList files) {
    print_label(out, "std_packed_zones");
    for (int i = 0; i < files.count; i++) {
        int first = first_of_same_file(files, i);
        fprintf(out, ".quad .Lname%d, .Lcontent%d, .Lsize%d\n", i, first, first);
    }
    fputs(".quad 0, 0, 0\n", out);
    for (int i = 0; i < files.count; i++) {
        fprintf(out, ".Lname%d: ", i);
        print_string(out, files.items[i].name, strlen(files.items[i].name));
        if (first_of_same_file(files, i) == i) {
            print_zone_content(out, files.items[i].path, i);
        }
    }
}

const char *job_data_assembly(StdArena *arena, const CodegenTarget *target) {
    ZoneFileList zones = target->is_static ? list_zone_files(arena) : (ZoneFileList){0};
    char *buffer = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&buffer, &size);
    if (!out) {
        return NULL;
    }
    print_label(out, "stc_job_features");
    fprintf(out, ".quad %#" PRIx64 "\n", cpu_features(target->cpu));
    if (target->is_static) {
        print_zones(out, zones);
    }
    fputs(".section .note.GNU-stack,\"\",@progbits\n", out);
    const char *text = fclose(out) == 0 && buffer ? std_arena_copy(arena, buffer, size) : NULL;
    free(buffer);
    return text;
}
