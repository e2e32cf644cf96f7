#include "compiler/testing/find.h"

#include "compiler/base/spelling.h"
#include "compiler/testing/test_file.h"
#include "runtime/files.h"

#include <dirent.h>
#include <errno.h>

typedef struct Search {
    Tester *t;
    NameList found;
} Search;

static bool visit(void *argument, const char *path, const struct stat *status) {
    (void)status;
    Search *search = argument;
    if (test_has_ending(path, TEST_FILE_ENDING)) {
        TEST_PUSH(search->t, &search->found,
                  test_string(search->t, std_bytes_of(strncmp(path, "./", 2) ? path : path + 2)));
    }
    return true;
}

static bool search_folder(Search *search, const char *path) {
    RtWalk walk = {.visit = visit, .argument = search};
    int length = (int)strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    if (!rt_path_format(&walk.path, "%.*s", length, path) || !rt_folder_walk(&walk)) {
        return test_error(search->t, (Place){0}, NULL, "cannot search %s: %s", walk.path.text,
                          strerror(errno));
    }
    return search->found.count > 0 ||
           test_error(search->t, (Place){0}, "a test's name ends in " TEST_FILE_ENDING,
                      "there is no test in %s", path);
}

// A test that has an error still counts, so that the error is shown.
static bool is_test_of(Tester *t, const char *path, const char *job) {
    TestFile file;
    test_file_read(t, path, &file);
    t->error = NULL;
    return test_is_same_file(file.job_path, job);
}

static bool search_beside(Search *search, const char *job) {
    Tester *t = search->t;
    const Document origin = {job};
    DIR *folder = opendir(document_resolve(t, &origin, "."));
    NameList names = {0};
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        if (*entry->d_name != '.' && test_has_ending(entry->d_name, TEST_FILE_ENDING)) {
            TEST_PUSH(t, &names, test_string(t, std_bytes_of(entry->d_name)));
        }
    }
    if (folder) {
        closedir(folder);
    }
    names = spelling_sorted(names);
    LIST_EACH (name, names) {
        const char *path = document_resolve(t, &origin, *name);
        if (is_test_of(t, path, job)) {
            TEST_PUSH(t, &search->found, path);
        }
    }
    int stem_length = (int)(strlen(job) - strlen(".sql"));
    return search->found.count > 0 ||
           test_error(t, (Place){0},
                      TEST_FORMAT(t, "write one in %.*s" TEST_FILE_ENDING, stem_length, job),
                      "there is no test beside %s", job);
}

static bool search_path(Search *search, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return test_error(search->t, (Place){0}, NULL, "cannot open %s: %s", path, strerror(errno));
    }
    if (S_ISDIR(status.st_mode)) {
        return search_folder(search, path);
    }
    if (test_has_ending(path, ".sql")) {
        return search_beside(search, path);
    }
    TEST_PUSH(search->t, &search->found, path);
    return true;
}

static bool is_among(NameList files, const char *path) {
    LIST_EACH (file, files) {
        if (test_is_same_file(*file, path)) {
            return true;
        }
    }
    return false;
}

bool find_test_files(Tester *t, const char *path, NameList *files) {
    Search search = {t};
    if (!search_path(&search, path)) {
        return false;
    }
    NameList earlier = *files;
    LIST_EACH (found, search.found) {
        if (!is_among(earlier, *found)) {
            TEST_PUSH(t, files, *found);
        }
    }
    return true;
}
