#include "compiler/cli/shell/history.h"

#include "compiler/cli/shell/context.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_ENTRIES = 1000 };

static History *create_entries(void) {
    History *entries = history_init();
    if (entries) {
        history(entries, &(HistEvent){0}, H_SETSIZE, KEPT_ENTRIES);
        history(entries, &(HistEvent){0}, H_SETUNIQUE, 1);
    }
    return entries;
}

static void stop_saving(ShellHistory *past, const char *cause) {
    report_line("warning: the history is not saved in %s: %s", past->path, cause);
    free(past->path);
    past->path = NULL;
}

static void load(ShellHistory *past) {
    struct stat file;
    if (stat(past->path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0) {
        return;
    }
    int count = history(past->entries, &(HistEvent){0}, H_LOAD, past->path);
    if (count < 0) {
        stop_saving(past, "it cannot be read as a history");
    } else if (count > 2 * KEPT_ENTRIES) {
        history(past->entries, &(HistEvent){0}, H_SAVE, past->path);
    }
}

bool history_open(ShellHistory *past) {
    const char *chosen = getenv("STC_HISTORY");
    *past = (ShellHistory){create_entries()};
    past->path = !chosen   ? shell_user_path("XDG_STATE_HOME", ".local/state", "history")
                 : *chosen ? strdup(chosen)
                           : NULL;
    if (past->entries && past->path) {
        load(past);
    }
    return past->entries != NULL;
}

void history_close(ShellHistory *past) {
    if (past->entries) {
        history_end(past->entries);
    }
    free(past->path);
}

static void make_folders_of(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static bool append(char *path, History *entries) {
    make_folders_of(path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) {
        return false;
    }
    FILE *file = fdopen(descriptor, "a");
    if (!file) {
        close(descriptor);
        return false;
    }
    flock(descriptor, LOCK_EX);
    fseek(file, 0, SEEK_END); // libedit writes its header if the position is 0.
    history(entries, &(HistEvent){0}, H_SAVE_FP, file);
    return fclose(file) == 0;
}

static void save(ShellHistory *past, StcEnvironment *env, const char *statement) {
    char *masked = strdup(statement);
    History *entry = create_entries();
    if (masked && entry && stc_hide_secrets(env, masked)) {
        history(entry, &(HistEvent){0}, H_ENTER, masked);
        if (!append(past->path, entry)) {
            stop_saving(past, strerror(errno));
        }
    }
    if (entry) {
        history_end(entry);
    }
    free(masked);
}

void history_remember(ShellHistory *past, StcEnvironment *env, const char *statement) {
    bool is_new = history(past->entries, &(HistEvent){0}, H_ENTER, statement) > 0;
    if (is_new && past->path) {
        save(past, env, statement);
    }
}
