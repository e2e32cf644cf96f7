#include "codegen/process.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT_DESCRIPTOR = 3, NOTE_DESCRIPTOR };

typedef struct Files {
    int input;
    int output;
    int messages;
    int note;
} Files;

int process_memory_file(const void *data, size_t size) {
    int file = memfd_create("stc", MFD_CLOEXEC);
    if (file >= 0 && size > 0 && write(file, data, size) != (ssize_t)size) {
        close(file);
        return -1;
    }
    return file;
}

// This and the next return an error number, or 0.
static int start(char *const *arguments, Files files, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, files.output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, files.messages, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, files.input, INPUT_DESCRIPTOR);
    posix_spawn_file_actions_adddup2(&actions, files.note, NOTE_DESCRIPTOR);
    int failure = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static int wait_for(pid_t child, bool *has_succeeded) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return errno;
        }
    }
    *has_succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    return 0;
}

static char *read_back(StdArena *arena, int file, size_t *size) {
    size_t room = (size_t)lseek(file, 0, SEEK_END);
    char *text = std_arena_zeroed(arena, room + 1);
    ssize_t length = pread(file, text, room, 0);
    *size = length < 0 ? 0 : (size_t)length;
    return text;
}

static int run(StdArena *arena, Process *process, Files files) {
    LIST_PUSH(arena, &process->arguments, NULL);
    pid_t child = 0;
    int failure = start((char *const *)process->arguments.items, files, &child);
    failure = failure ? failure : wait_for(child, &process->has_succeeded);
    process->output = read_back(arena, files.output, &process->output_size);
    size_t length = 0;
    char *messages = read_back(arena, files.messages, &length);
    if (length > 0 && messages[length - 1] == '\n') {
        messages[length - 1] = '\0';
    }
    process->messages = messages;
    return failure;
}

bool process_run(StdArena *arena, Process *process, const char **error) {
    // Opened in the order in which `start` moves them, so that none is overwritten before its turn.
    Files files;
    files.output = process_memory_file(NULL, 0);
    files.messages = process_memory_file(NULL, 0);
    files.input = process_memory_file(process->input, process->input_size);
    files.note = process_memory_file(process->note, process->note ? strlen(process->note) : 0);
    bool are_open = files.input >= 0 && files.output >= 0 && files.messages >= 0 && files.note >= 0;
    int failure = are_open ? run(arena, process, files) : errno;
    close(files.input);
    close(files.output);
    close(files.messages);
    close(files.note);
    if (failure) {
        *error = std_arena_format(arena, "cannot run '%s', which %s: %s",
                                  process->arguments.items[0], process->purpose, strerror(failure));
    }
    return !failure;
}
