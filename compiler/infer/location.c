#include "compiler/infer/location.h"

#include "runtime/connectors/filesystem/partition.h"
#include "runtime/connectors/filesystem/reader.h"
#include "runtime/files.h"
#include "runtime/options.h"
#include "stdlib/scanner.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static bool is_standard_input(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           strcmp(path, "/dev/fd/0") == 0;
}

static const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The connector matches whole absolute paths, at any depth. Counting their slashes keeps the
// pattern to the folder's own entries.
static const char *pattern_of_wildcards(Compiler *c, const char *folder, const char *name) {
    char working[PATH_MAX];
    const char *root = folder;
    if (*folder != '/' && getcwd(working, sizeof working)) {
        root = FORMAT(c, "%s/%s", working[1] ? working : "",
                      folder + (strncmp(folder, "./", 2) == 0 ? 2 : 0));
    }
    int depth = 0;
    for (const char *byte = root; *byte; byte++) {
        depth += *byte == '/';
    }
    const char *pattern = FORMAT(c, "([^/]*/){%d}", depth);
    for (; *name; name++) {
        const char *escape = std_is_one_of(*name, "\\^$.|+()[]{}") ? "\\" : "";
        pattern = *name == '*'   ? FORMAT(c, "%s[^/]*", pattern)
                  : *name == '?' ? FORMAT(c, "%s[^/]", pattern)
                                 : FORMAT(c, "%s%s%c", pattern, escape, *name);
    }
    return pattern;
}

bool location_bind(Inference *in) {
    Compiler *c = in->c;
    if (is_standard_input(in->path)) {
        inference_default(in, "connector", "stdin");
        return true;
    }
    const char *path = rt_path_of_option(in->path);
    if (!path) {
        diag_error(c, in->span, "the file system of '%s' is not supported",
                   rt_option_shown(c->arena, "path", in->path));
        diag_hint(c, "give a local path, or pipe the data in and read '-'");
        return false;
    }
    const char *home = getenv("HOME");
    if (home && strncmp(path, "~/", 2) == 0) {
        path = FORMAT(c, "%s%s", home, path + 1);
    }
    const char *name = last_name(path);
    if (strpbrk(name, "*?") && strlen(name) <= NAME_MAX && access(path, F_OK) != 0) {
        path = name == path ? "./" : FORMAT(c, "%.*s", (int)(name - path), path);
        inference_default(in, "source.path.regex-pattern", pattern_of_wildcards(c, path, name));
    }
    if (strpbrk(path, "*?") && access(path, F_OK) != 0) {
        diag_error(c, in->span, "* and ? are not supported in the folders of a path");
        diag_hint(c, "name the folder above them, all of whose files are read");
        return false;
    }
    inference_default(in, "connector", "filesystem");
    inference_default(in, "path", path);
    return true;
}

const char *location_table_name(Compiler *c, const char *path) {
    if (is_standard_input(path)) {
        return "stdin";
    }
    char *copy = FORMAT(c, "%s", path);
    for (char *slash; (slash = strrchr(copy, '/'));) {
        if (slash[1] && !std_is_one_of(slash[1], "*?.")) {
            break;
        }
        *slash = '\0';
    }
    const char *name = last_name(copy);
    int length = (int)strcspn(name, ".*?");
    return length > 0 ? FORMAT(c, "%.*s", length, name) : "files";
}

const char *location_format(const char *path) {
    static const struct {
        const char *suffix;
        const char *format;
    } known[] = {{".csv", "csv"},
                 {".tsv", "csv"},
                 {".json", "json"},
                 {".jsonl", "json"},
                 {".ndjson", "json"}};
    size_t end = rt_file_is_compressed(path) ? (size_t)(strrchr(path, '.') - path) : strlen(path);
    for (int i = 0; i < STD_COUNT(known); i++) {
        size_t length = strlen(known[i].suffix);
        if (end >= length && strncasecmp(path + end - length, known[i].suffix, length) == 0) {
            return known[i].format;
        }
    }
    return NULL;
}

// ---- Partitions

static bool is_in_all_paths(const Inference *in, const char *key) {
    LIST_EACH (file, in->sample.files) {
        char value[PATH_MAX];
        if (rt_partition_find(file->name, key, value) < 0) {
            return false;
        }
    }
    return true;
}

// Nothing checks that the name of a folder converts without loss, so it is a whole number, a date
// or text.
static void add_partition_values(const Inference *in, Guess *column) {
    const char *null_name =
        option_text(in->options, RT_PARTITION_DEFAULT_OPTION, RT_PARTITION_DEFAULT_NAME);
    LIST_EACH (file, in->sample.files) {
        char *text = std_arena_allocate(in->c->arena, strlen(file->name));
        StdBytes value = {text, rt_partition_find(file->name, column->name, text)};
        RtForm form = rt_form_of(value);
        bool is_whole = form.kind == RT_FORM_NUMBER && form.scale == 0 && !form.is_scientific;
        if (!std_is_word(value, null_name)) {
            guess_add(column, is_whole || form.kind == RT_FORM_DATE ? form : (RtForm){RT_FORM_TEXT},
                      (Example){value});
        }
    }
}

IntList location_add_partitions(Inference *in, Guess *row) {
    Compiler *c = in->c;
    IntList positions = {0};
    const char *root = option_text(in->options, "path", NULL);
    const char *folder = in->sample.files.items->name;
    if (!root || strncmp(folder, root, strlen(root)) != 0) {
        return positions;
    }
    folder += strlen(root);
    for (const char *end; (end = strchr(folder, '/')); folder = end + 1) {
        const char *key = FORMAT(c, "%.*s", (int)strcspn(folder, "=/"), folder);
        if (*key && is_in_all_paths(in, key) &&
            name_index_find(&row->member_index, key) == NAME_ABSENT) {
            LIST_PUSH(c->arena, &positions, row->members.count);
            add_partition_values(in, guess_member(c, row, key));
        }
    }
    return positions;
}
