#include "runtime/exec/scheduler.h"

#include "runtime/exec/demand.h"
#include "runtime/exec/epoch.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

// A step takes about as long as waking a thread, so a worker looks for one a while before it
// sleeps.
enum { SPIN_COUNT = 2000 };

typedef enum { TASK_NONE, TASK_READ, TASK_SETTLE, TASK_PUSH } TaskKind;

typedef struct Task {
    TaskKind kind;
    RtEpoch *epoch;
    RtNode *node;
    int copy;
} Task;

typedef struct Scheduler Scheduler;

typedef struct Worker {
    Scheduler *scheduler;
    int index;
    pthread_t thread;
} Worker;

// The mutex guards all of it, and the progress of the run's copies and yields.
struct Scheduler {
    RtRun *run;
    locale_t locale; // Of the thread that started the run, so that all workers have the same.
    pthread_mutex_t mutex;
    pthread_cond_t has_work;
    atomic_uint version; // Changes whenever a step is done.
    int sleeper_count;
    int started_count;

    // Epochs are counted as they are read, settled, and taken by all nodes.
    int64_t read_count;
    int64_t settled_count;
    int64_t retired_count;
    int64_t limit; // No epoch from this one on is run.
    bool is_reading;
    bool is_settling;
    bool is_quiet;    // The last read found nothing.
    bool is_draining; // The next read waits until every epoch has retired.

    RtError *error;
    int64_t failed_epoch;
    // A chunk with a bad row, which is no failure if the rows before it fill the LIMITs that they
    // go to. Nothing settles until it has retired.
    const RtEpoch *doubted;
    RtError doubt;
    Worker workers[RT_MOST_THREADS];
};

// ---- Choosing a step

static bool can_read(const Scheduler *s) {
    int64_t in_flight = s->read_count - s->retired_count;
    return !s->is_reading && s->read_count < s->limit &&
           in_flight < (s->is_draining ? 1 : s->run->epoch_count);
}

static bool can_settle(const Scheduler *s) {
    return !s->is_settling && !s->doubted && s->settled_count < s->read_count &&
           s->settled_count < s->limit &&
           rt_run_epoch(s->run, s->settled_count)->is_ready_to_settle;
}

static bool can_push(const Scheduler *s, const RtNode *node, int copy) {
    int64_t number = node->copies[copy].next_epoch;
    if (node->copies[copy].is_busy || number >= s->settled_count || number >= s->limit) {
        return false;
    }
    const RtYield *yields = rt_run_epoch(s->run, number)->yields;
    LIST_EACH (input, node->plan->inputs) {
        if (!yields[(*input)->from->index].is_done) {
            return false;
        }
    }
    for (int i = 0; node->plan->letters_of && i < s->run->node_count; i++) {
        if (s->run->nodes[i].plan->layout && !yields[i].is_done) {
            return false;
        }
    }
    return true;
}

// Prefers the nodes nearest the sinks, which frees epochs soonest.
static Task find_push(const Scheduler *s, int worker, bool takes_any_copy) {
    for (RtNode *node = s->run->nodes + s->run->node_count; node-- > s->run->nodes;) {
        int first = takes_any_copy ? 0 : worker % node->copy_count;
        int end = takes_any_copy ? node->copy_count : first + 1;
        for (int copy = first; copy < end && !node->plan->decode; copy++) {
            if (can_push(s, node, copy)) {
                RtEpoch *epoch = rt_run_epoch(s->run, node->copies[copy].next_epoch);
                return (Task){TASK_PUSH, epoch, node, copy};
            }
        }
    }
    return (Task){TASK_NONE};
}

// A worker keeps to its own copy of each stage while it can, whose state is in its core's cache.
static Task find_task(const Scheduler *s, int worker) {
    if (can_settle(s)) {
        return (Task){TASK_SETTLE, rt_run_epoch(s->run, s->settled_count)};
    }
    Task task = find_push(s, worker, false);
    if (task.kind == TASK_NONE && can_read(s)) {
        return (Task){TASK_READ, rt_run_epoch(s->run, s->read_count)};
    }
    return task.kind == TASK_NONE ? find_push(s, worker, true) : task;
}

// ---- Taking it. Each of these is entered and left with the mutex held.

static void let_go(Scheduler *s, int worker) {
    atomic_fetch_add_explicit(&s->version, 1, memory_order_relaxed);
    if (s->sleeper_count > 0 && find_task(s, worker).kind != TASK_NONE) {
        pthread_cond_signal(&s->has_work);
    }
    pthread_mutex_unlock(&s->mutex);
}

static void note_failure(Scheduler *s, int64_t number, const RtError *error) {
    if (number < s->failed_epoch) {
        s->failed_epoch = number;
        s->limit = number + 1 < s->limit ? number + 1 : s->limit;
        *s->error = *error;
    }
}

static void retire(Scheduler *s) {
    while (s->retired_count < s->settled_count &&
           rt_run_epoch(s->run, s->retired_count)->nodes_left == 0) {
        s->retired_count++;
    }
    if (s->doubted && s->retired_count > s->doubted->number) {
        if (!s->doubted->source->is_needless) {
            note_failure(s, s->doubted->number, &s->doubt);
        }
        s->doubted = NULL;
    }
}

static void *work(void *argument);

// A thread that cannot be started leaves its share to the others.
static void start_workers(Scheduler *s) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, RT_STACK_BYTES);
    while (s->started_count < s->run->worker_count) {
        Worker *worker = &s->workers[s->started_count];
        *worker = (Worker){s, s->started_count};
        if (pthread_create(&worker->thread, &attributes, work, worker) != 0) {
            break;
        }
        s->started_count++;
    }
    pthread_attr_destroy(&attributes);
}

static void take_read(Scheduler *s, RtEpoch *epoch, int worker, RtError *error) {
    bool was_quiet = s->is_quiet;
    s->is_reading = true;
    let_go(s, worker);
    if (was_quiet) {
        rt_epoch_await(s->run);
    }
    rt_epoch_read(s->run, epoch, error);
    pthread_mutex_lock(&s->mutex);
    epoch->number = s->read_count++;
    s->is_reading = false;
    s->is_quiet = epoch->status == RT_INPUT_QUIET;
    s->is_draining =
        s->is_quiet || epoch->status == RT_INPUT_PAUSE || epoch->status == RT_INPUT_BARRIER;
    if (epoch->status == RT_INPUT_FAILED) {
        note_failure(s, epoch->number, error);
    } else if (epoch->status == RT_INPUT_EXHAUSTED && s->read_count < s->limit) {
        s->limit = s->read_count;
    } else if (epoch->status == RT_INPUT_CHUNK && epoch->piece.is_full) {
        start_workers(s); // Until input comes faster than it is read, one worker is enough.
    }
    epoch->is_ready_to_settle = epoch->number == s->settled_count;
    if (!epoch->is_ready_to_settle) {
        let_go(s, worker);
        rt_epoch_decode_ahead(s->run, epoch, worker);
        pthread_mutex_lock(&s->mutex);
        epoch->is_ready_to_settle = true;
    }
}

static void take_settle(Scheduler *s, RtEpoch *epoch, int worker, RtError *error) {
    s->is_settling = true;
    let_go(s, worker);
    bool succeeded = rt_epoch_settle(s->run, epoch, worker, error);
    pthread_mutex_lock(&s->mutex);
    s->is_settling = false;
    s->settled_count++;
    if (!succeeded && epoch->status == RT_INPUT_CHUNK && rt_demand_can_end(s->run)) {
        s->doubted = epoch;
        s->doubt = *error;
        *error = (RtError){0};
    } else if (!succeeded) {
        note_failure(s, epoch->number, error);
    }
}

static void take_merge(Scheduler *s, Task task, int worker, RtError *error) {
    let_go(s, worker);
    bool succeeded = rt_epoch_merge(task.epoch, task.node, error);
    pthread_mutex_lock(&s->mutex);
    if (!succeeded) {
        note_failure(s, task.epoch->number, error);
    }
}

static void take_push(Scheduler *s, Task task, int worker, RtError *error) {
    RtCopy *copy = &task.node->copies[task.copy];
    RtYield *yield = &task.epoch->yields[task.node->plan->index];
    copy->is_busy = true;
    let_go(s, worker);
    bool succeeded = rt_epoch_push(s->run, task.epoch, task.node, task.copy, error);
    pthread_mutex_lock(&s->mutex);
    copy->is_busy = false;
    copy->next_epoch++;
    if (!succeeded) {
        note_failure(s, task.epoch->number, error);
    } else if (task.copy == 0) {
        rt_demand_review(s->run, task.node);
    }
    if (--yield->copies_left > 0) {
        return;
    }
    if (yield->shares && yield->whole.count > 0) {
        take_merge(s, task, worker, error);
    }
    yield->is_done = true;
    task.epoch->nodes_left--;
}

static void wait_for_work(Scheduler *s) {
    unsigned seen = atomic_load_explicit(&s->version, memory_order_relaxed);
    if (!s->is_quiet) {
        pthread_mutex_unlock(&s->mutex);
        for (int spin = 0;
             spin < SPIN_COUNT && atomic_load_explicit(&s->version, memory_order_relaxed) == seen;
             spin++) {
            __builtin_ia32_pause();
        }
        pthread_mutex_lock(&s->mutex);
    }
    if (atomic_load_explicit(&s->version, memory_order_relaxed) == seen) {
        s->sleeper_count++;
        pthread_cond_wait(&s->has_work, &s->mutex);
        s->sleeper_count--;
    }
}

static void *work(void *argument) {
    Scheduler *s = ((Worker *)argument)->scheduler;
    int worker = ((Worker *)argument)->index;
    RtError error = {0};
    uselocale(s->locale);
    pthread_mutex_lock(&s->mutex);
    while (s->retired_count < s->limit) {
        Task task = find_task(s, worker);
        switch (task.kind) {
        case TASK_NONE: wait_for_work(s); break;
        case TASK_READ: take_read(s, task.epoch, worker, &error); break;
        case TASK_SETTLE: take_settle(s, task.epoch, worker, &error); break;
        case TASK_PUSH: take_push(s, task, worker, &error); break;
        }
        retire(s);
    }
    atomic_fetch_add_explicit(&s->version, 1, memory_order_relaxed);
    pthread_cond_broadcast(&s->has_work);
    pthread_mutex_unlock(&s->mutex);
    return NULL;
}

bool rt_schedule(RtRun *run, RtError *error) {
    Scheduler s = {.run = run,
                   .locale = uselocale(NULL),
                   .mutex = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                   .has_work = PTHREAD_COND_INITIALIZER,
                   .started_count = 1,
                   .limit = INT64_MAX,
                   .error = error,
                   .failed_epoch = INT64_MAX};
    s.workers[0] = (Worker){&s, 0};
    work(&s.workers[0]);
    for (int i = 1; i < s.started_count; i++) {
        pthread_join(s.workers[i].thread, NULL);
    }
    return s.failed_epoch == INT64_MAX;
}
