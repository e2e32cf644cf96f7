// Environments on several threads at once: one for each thread, and one for all.
#include "compiler/api/stc.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { THREAD_COUNT = 2, ROUND_COUNT = 8, ROW_COUNT = 1000 };

#ifdef __SANITIZE_THREAD__
// LLVM is not instrumented, so the sanitizer cannot see the atomics that order its own statics.
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "race:libLLVM.so";
}
#endif

typedef struct Worker {
    int number;
    StcEnvironment *shared; // NULL if the worker makes its own.
    pthread_barrier_t *barrier;
    int64_t total;
    char problem[1024]; // cmocka's assertions work only on its own thread.
} Worker;

static int64_t keep(int64_t total, StcCall *call) {
    return ((Worker *)call->user_data)->total = total;
}

#define FORMAT(...) format_into((char[512]){0}, __VA_ARGS__)

__attribute__((format(printf, 2, 3))) static char *format_into(char *text, const char *format,
                                                               ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, 512, format, arguments);
    va_end(arguments);
    return text;
}

// In environments of their own the workers use the same names, for different things.
static bool sums(Worker *worker, StcEnvironment *env, int round) {
    int name = round + (worker->shared ? worker->number * ROUND_COUNT : 0);
    int factor = 100 * worker->number + round;
    const char *script = FORMAT(
        "CREATE FUNCTION times_%d(x INT) RETURNS BIGINT LANGUAGE C AS $$ return x * %d; $$;"
        "CREATE TABLE numbers_%d (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = "
        "'1000000', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '%d')",
        name, factor, name, ROW_COUNT);
    const char *declaration = FORMAT("CREATE FUNCTION keep_%d(x BIGINT) RETURNS BIGINT", name);
    const char *query =
        FORMAT("SELECT keep_%d(SUM(times_%d(n))) AS total FROM numbers_%d", name, name, name);
    StcFunction function = {.evaluate = STC_ENTRY(keep), .user_data = worker};
    StcDescriptor *nowhere = stc_descriptor(env, "blackhole");
    return stc_environment_set_backend(env, round == 0 ? STC_BACKEND_LLVM : STC_BACKEND_TCC) &&
           stc_execute_sql(env, script) && stc_register_function(env, declaration, &function) &&
           stc_statement_set_execute(
               stc_insert_into_descriptor(stc_sql_query(env, query), nowhere)) &&
           worker->total == (int64_t)factor * ROW_COUNT * (ROW_COUNT + 1) / 2;
}

static bool has_own_error(const Worker *worker, StcEnvironment *env) {
    const char *name = FORMAT("missing_%d", worker->number);
    bool has_failed = !stc_from(env, name);
    pthread_barrier_wait(worker->barrier);
    return has_failed && strstr(stc_environment_error(env), name);
}

static void *work(void *argument) {
    Worker *worker = argument;
    StcEnvironment *env = worker->shared ? worker->shared : stc_environment_create(STC_BATCH);
    for (int round = 0; round < ROUND_COUNT; round++) {
        bool has_error = has_own_error(worker, env);
        if (!has_error || !sums(worker, env, round)) {
            snprintf(worker->problem, sizeof worker->problem, "round %d gave %lld; last: %s", round,
                     (long long)worker->total, stc_environment_error(env));
        }
    }
    if (!worker->shared) {
        stc_environment_destroy(env);
    }
    return NULL;
}

static void run_workers(StcEnvironment *shared) {
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREAD_COUNT);
    Worker workers[THREAD_COUNT];
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) {
        workers[i] = (Worker){i + 1, shared, &barrier};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_barrier_destroy(&barrier);
    for (int i = 0; i < THREAD_COUNT; i++) {
        assert_string_equal(workers[i].problem, "");
    }
}

static void two_environments_run_on_two_threads(void **state) {
    (void)state;
    run_workers(NULL);
}

static void two_threads_share_an_environment(void **state) {
    (void)state;
    StcEnvironment *env = stc_environment_create(STC_BATCH);
    run_workers(env);
    assert_string_equal(stc_environment_error(env), "");
    stc_environment_destroy(env);
}

static void *fail_unless_failed(void *env) {
    return *stc_environment_error(env) || stc_from(env, "missing") ? NULL : env;
}

static void a_thread_inherits_no_error_from_one_that_has_ended(void **state) {
    (void)state;
    StcEnvironment *env = stc_environment_create(STC_BATCH);
    for (int round = 0; round < ROUND_COUNT; round++) {
        pthread_t thread;
        void *result = NULL;
        assert_int_equal(pthread_create(&thread, NULL, fail_unless_failed, env), 0);
        pthread_join(thread, &result);
        assert_non_null(result);
    }
    stc_environment_destroy(env);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_environments_run_on_two_threads),
        cmocka_unit_test(two_threads_share_an_environment),
        cmocka_unit_test(a_thread_inherits_no_error_from_one_that_has_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
