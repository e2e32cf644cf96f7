#include "stdlib/stack.h"

#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

// AddressSanitizer must be told of each change of stack. Without it these are null.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **saved, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *saved, const void **old_bottom,
                                                           size_t *old_size);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

enum { GUARD_SIZE = 1 << 20 };

// It lies just above the stack's memory, which lies above a guard.
struct StdStack {
    size_t size;
};

typedef struct Excursion {
    StdFailure *failure;
    void (*work)(void *);
    void *argument;
    volatile bool has_begun;
    bool has_returned;
} Excursion;

static void announce_switch(void **saved, const void *bottom, size_t size) {
    if (__sanitizer_start_switch_fiber) {
        __sanitizer_start_switch_fiber(saved, bottom, size);
    }
}

static void confirm_switch(void *saved, const void **old_bottom, size_t *old_size) {
    if (__sanitizer_finish_switch_fiber) {
        __sanitizer_finish_switch_fiber(saved, old_bottom, old_size);
    }
}

static void run(Excursion *excursion) {
    const void *bottom = NULL;
    size_t size = 0;
    confirm_switch(NULL, &bottom, &size);
    excursion->has_returned =
        std_failure_catch(excursion->failure, excursion->work, excursion->argument);
    announce_switch(NULL, bottom, size);
}

// AddressSanitizer warns of any call of swapcontext, so this takes its two steps itself.
static void run_on(char *stack, size_t size, Excursion *excursion) {
    void *saved = NULL;
    ucontext_t here;
    ucontext_t there;
    getcontext(&here);
    if (excursion->has_begun) {
        confirm_switch(saved, NULL, NULL);
        return;
    }
    excursion->has_begun = true;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    there.uc_link = &here;
    makecontext(&there, (void (*)(void))run, 1, excursion);
    announce_switch(&saved, stack, size);
    setcontext(&there);
}

StdStack *std_stack_create(size_t size) {
    char *memory = mmap(NULL, GUARD_SIZE + size + sizeof(StdStack), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    mprotect(memory, GUARD_SIZE, PROT_NONE);
    madvise(memory, GUARD_SIZE + size + sizeof(StdStack), MADV_NOHUGEPAGE);
    StdStack *stack = (StdStack *)(memory + GUARD_SIZE + size);
    stack->size = size;
    return stack;
}

bool std_stack_enter(StdStack *stack, StdFailure *failure, void (*work)(void *), void *argument) {
    Excursion excursion = {failure, work, argument};
    run_on((char *)stack - stack->size, stack->size, &excursion);
    return excursion.has_returned;
}

void std_stack_destroy(StdStack *stack) {
    munmap((char *)stack - stack->size - GUARD_SIZE, GUARD_SIZE + stack->size + sizeof *stack);
}

bool std_stack_run(StdFailure *failure, size_t size, void (*work)(void *), void *argument) {
    StdStack *stack = std_stack_create(size);
    if (!stack) {
        snprintf(failure->message, sizeof failure->message, "out of memory");
        return false;
    }
    bool has_returned = std_stack_enter(stack, failure, work, argument);
    std_stack_destroy(stack);
    return has_returned;
}
