#include "compiler/api/thread_errors.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char OUT_OF_MEMORY[] = "error: out of memory";

struct ThreadError {
    ThreadError *next;
    pthread_t thread; // A new thread soon gets that of one that has ended, and so its entry.
    pid_t author;     // Tells the two apart.
    char *message;    // NULL if there was no memory for it.
};

void thread_errors_init(ThreadErrors *errors) {
    *errors = (ThreadErrors){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void thread_errors_destroy(ThreadErrors *errors) {
    while (errors->first) {
        ThreadError *error = errors->first;
        errors->first = error->next;
        free(error->message);
        free(error);
    }
    pthread_mutex_destroy(&errors->lock);
}

static ThreadError *find_own(const ThreadErrors *errors) {
    ThreadError *error = errors->first;
    while (error && !pthread_equal(error->thread, pthread_self())) {
        error = error->next;
    }
    return error;
}

static ThreadError *add_own(ThreadErrors *errors) {
    ThreadError *error = malloc(sizeof *error);
    if (error) {
        *error = (ThreadError){errors->first, pthread_self()};
        errors->first = error;
    }
    return error;
}

void thread_errors_set(ThreadErrors *errors, const char *message) {
    pthread_mutex_lock(&errors->lock);
    ThreadError *error = find_own(errors);
    error = error ? error : add_own(errors);
    if (error) {
        char *earlier = error->message;
        error->message = strdup(message);
        error->author = gettid();
        free(earlier);
    } else {
        errors->has_lost_one = true;
    }
    pthread_mutex_unlock(&errors->lock);
}

const char *thread_errors_get(ThreadErrors *errors) {
    pthread_mutex_lock(&errors->lock);
    const ThreadError *error = find_own(errors);
    error = error && error->author == gettid() ? error : NULL;
    bool is_lost = error ? !error->message : errors->has_lost_one;
    const char *message = is_lost ? OUT_OF_MEMORY : error ? error->message : "";
    pthread_mutex_unlock(&errors->lock);
    return message;
}
