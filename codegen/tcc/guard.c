#include "codegen/tcc/guard.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

// libtcc keeps part of its state in globals, so only one thread may compile or delete at a time.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static jmp_buf *escape; // Under the lock.

// An error leaves these as they were in the middle of a construct, and libtcc would go on from
// there in the next source. cmake/codegen.cmake exports them.
extern int tcc_global_expr, tcc_in_sizeof, tcc_in_generic;
extern void *tcc_cur_switch;

static void reset_parser(void) {
    tcc_global_expr = tcc_in_sizeof = tcc_in_generic = 0;
    tcc_cur_switch = NULL;
}

TCCState *libtcc_build(TCCState *(*build)(void *argument), void *argument) {
    jmp_buf target;
    TCCState *volatile state = NULL;
    pthread_mutex_lock(&lock);
    reset_parser();
    escape = &target;
    if (setjmp(target) == 0) {
        state = build(argument);
    }
    escape = NULL;
    pthread_mutex_unlock(&lock);
    return state;
}

void libtcc_delete(TCCState *state) {
    pthread_mutex_lock(&lock);
    tcc_delete(state);
    pthread_mutex_unlock(&lock);
}

void libtcc_exit(int status) {
    if (escape) {
        longjmp(*escape, 1);
    }
    exit(status);
}

int libtcc_print(FILE *stream, int flag, const char *format, ...) {
    (void)stream, (void)flag, (void)format;
    return 0;
}
