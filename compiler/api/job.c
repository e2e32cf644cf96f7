// Runs a planned program on a thread of its own.
#include "compiler/api/job.h"

#include "compiler/plan/graph.h"

#include <signal.h>

struct StcJob {
    Host host; // First, so that find_attachment finds the job from it.
    StcEnvironment *env;
    RtFlags flags;
    AttachmentList known; // The environment's, when the job started.
    AttachmentList used;
    CodegenCode *code;
    RtError error;
    RtWritten written;
    pthread_t thread;

    pthread_mutex_t lock; // Guards the rest.
    pthread_cond_t has_ended;
    StcJobStatus status;
    RtStop stop; // Destroyed when the job ends.
    bool is_joinable;
};

static void *find_attachment(RtHost *host, const char *name) {
    LIST_EACH (attachment, ((StcJob *)host)->known) {
        if (strcmp((*attachment)->name, name) == 0) {
            return (*attachment)->object;
        }
    }
    return NULL;
}

RtHost *job_host(StcJob *job) {
    return &job->host.system;
}

static void *run(void *argument) {
    StcJob *job = argument;
    bool is_done = host_run(&job->host, job->code, &job->flags, &job->error);
    StcJobStatus status = !is_done                 ? STC_JOB_FAILED
                          : job->stop.is_requested ? STC_JOB_CANCELLED
                                                   : STC_JOB_FINISHED;
    LIST_EACH (attachment, job->used) {
        if ((*attachment)->end) {
            (*attachment)->end(*attachment, job, status, is_done ? NULL : job->error.message);
        }
    }
    codegen_destroy(job->code);
    pthread_mutex_lock(&job->lock);
    rt_stop_destroy(&job->stop);
    job->status = status;
    pthread_cond_broadcast(&job->has_ended);
    pthread_mutex_unlock(&job->lock);
    return NULL;
}

// ---- Starting

static void use_scanned(StcJob *job, PlanList sinks) {
    StcEnvironment *env = job->env;
    PlanList scans = plan_scans(&env->compiler, sinks);
    LIST_EACH (plan, scans) {
        LIST_EACH (attachment, env->attachments) {
            if ((*plan)->scan.table == (*attachment)->table) {
                LIST_PUSH(&env->arena, &job->used, *attachment);
            }
        }
    }
}

static void list_used(StcJob *job, const Program *program, AttachmentList given) {
    LIST_EACH (step, program->steps) {
        use_scanned(job, step->optimized);
    }
    LIST_APPEND(&job->env->arena, &job->used, given);
}

// The program's signals are for its own threads, so the job's take only those of their own faults.
static int start_thread(StcJob *job) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked;
    sigset_t earlier;
    sigfillset(&blocked);
    for (int i = 0; i < STD_COUNT(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &earlier);
    int cause = pthread_create(&job->thread, NULL, run, job);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return cause;
}

static bool start(StcJob *job) {
    if (!rt_stop_init(&job->stop)) {
        return env_fail(job->env, "cannot start a job: %m");
    }
    pthread_mutex_lock(&job->lock);
    int cause = start_thread(job);
    job->is_joinable = cause == 0;
    job->status = cause == 0 ? STC_JOB_RUNNING : STC_JOB_FAILED;
    pthread_mutex_unlock(&job->lock);
    if (cause != 0) {
        rt_stop_destroy(&job->stop);
    }
    return cause == 0 || env_fail(job->env, "cannot start a thread: %s", strerror(cause));
}

static bool claim(Attachment *attachment, StcJob *job) {
    return !attachment->claim || attachment->claim(attachment, &job->env->compiler, job);
}

static bool claim_and_start(StcJob *job) {
    Attachment **used = job->used.items;
    int claimed = 0;
    while (claimed < job->used.count && claim(used[claimed], job)) {
        claimed++;
    }
    if (claimed == job->used.count && start(job)) {
        return true;
    }
    while (claimed-- > 0) {
        if (used[claimed]->unclaim) {
            used[claimed]->unclaim(used[claimed], job);
        }
    }
    return false;
}

// Frees the thread of a job that has ended.
static void reap(StcJob *job) {
    pthread_mutex_lock(&job->lock);
    if (job->is_joinable && job->status != STC_JOB_RUNNING) {
        pthread_join(job->thread, NULL);
        job->is_joinable = false;
    }
    pthread_mutex_unlock(&job->lock);
}

StcJob *job_launch(StcEnvironment *env, const Program *program, AttachmentList used) {
    Compiler *c = &env->compiler;
    StcJob *job = ARENA_NEW(&env->arena, StcJob);
    *job = (StcJob){env->host,
                    env,
                    env->flags,
                    env->attachments,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .has_ended = PTHREAD_COND_INITIALIZER,
                    .status = STC_JOB_FINISHED};
    job->host.system.find = find_attachment;
    job->flags.stop = &job->stop;
    job->flags.written = &job->written;
    if (!program) {
        return job;
    }
    LIST_EACH (earlier, env->jobs) {
        reap(*earlier);
    }
    LIST_PUSH(&env->arena, &env->jobs, job);
    list_used(job, program, used);
    const char *error = NULL;
    job->code = program_load(c, program, env->backend, &error);
    if (!job->code) {
        return diag_error(c, (Span){0}, "%s", error);
    }
    if (!claim_and_start(job)) {
        codegen_destroy(job->code);
        return NULL;
    }
    return job;
}

// ---- Watching and ending

StcJobStatus stc_job_status(StcJob *job) {
    if (!job) {
        return STC_JOB_FAILED;
    }
    pthread_mutex_lock(&job->lock);
    StcJobStatus status = job->status;
    pthread_mutex_unlock(&job->lock);
    return status;
}

int64_t stc_job_written_rows(StcJob *job) {
    bool is_known = stc_job_status(job) == STC_JOB_FINISHED && job->written.is_counted;
    return is_known ? job->written.row_count : -1;
}

void stc_job_cancel(StcJob *job) {
    if (!job) {
        return;
    }
    pthread_mutex_lock(&job->lock);
    bool is_running = job->status == STC_JOB_RUNNING;
    if (is_running) {
        rt_stop_request(&job->stop);
    }
    pthread_mutex_unlock(&job->lock);
    LIST_EACH (attachment, job->used) {
        if (is_running && (*attachment)->interrupt) {
            (*attachment)->interrupt(*attachment, job);
        }
    }
}

bool stc_job_wait(StcJob *job) {
    if (!job) {
        return false;
    }
    bool is_own = rt_waits_holds_up(&job->env->waits, job_host(job));
    pthread_mutex_lock(&job->lock);
    is_own |= job->status == STC_JOB_RUNNING && pthread_equal(job->thread, pthread_self());
    while (job->status == STC_JOB_RUNNING && !is_own) {
        pthread_cond_wait(&job->has_ended, &job->lock);
    }
    bool has_failed = job->status == STC_JOB_FAILED;
    pthread_mutex_unlock(&job->lock);
    if (is_own) {
        return env_fail(job->env, "a job's own callback cannot wait for it");
    }
    reap(job);
    return !has_failed || env_fail(job->env, "%s", job->error.message);
}

void jobs_destroy(StcEnvironment *env) {
    LIST_EACH (job, env->jobs) { // All first, as one may be waiting for another.
        stc_job_cancel(*job);
    }
    LIST_EACH (job, env->jobs) {
        stc_job_wait(*job);
    }
}
