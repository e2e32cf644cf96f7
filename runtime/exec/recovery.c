#include "runtime/exec/recovery.h"

#include "runtime/exec/heirs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// ---- Taking over the saved entries

// With the checkpoint's number a flag drops state that would fit, and so applies only once.
static bool is_dropped(const RtFlags *flags, const RtManifest *saved, const RtEntry *entry,
                       bool has_heir) {
    char numbered[sizeof entry->name + 24];
    snprintf(numbered, sizeof numbered, "%s@%" PRId64, entry->name, saved->number);
    for (int i = 0; i < flags->dropped_count; i++) {
        if (strcmp(flags->dropped[i], numbered) == 0 ||
            (!has_heir && strcmp(flags->dropped[i], entry->name) == 0)) {
            return true;
        }
    }
    return false;
}

static void inherit(RtEntry *heir, RtEntry *entry) {
    heir->summary = entry->summary;
    heir->saved = entry->saved;
    heir->pending = entry->pending;
    heir->log = entry->log;
    heir->key_count = entry->key_count;
    entry->summary = entry->saved = entry->pending = (RtOutBuffer){0};
}

typedef struct Orphans {
    RtOutBuffer list;
    RtOutBuffer flags;
} Orphans;

static bool refuse_edit(const RtRecovery *recovery, Orphans *orphans, RtError *error) {
    rt_out_append_byte(&orphans->list, '\0');
    rt_out_append_byte(&orphans->flags, '\0');
    if (orphans->list.is_exhausted || orphans->flags.is_exhausted) {
        return rt_out_of_memory(error);
    }
    return rt_error(error,
                    "the job has changed since the checkpoint in '%s', and has no place for the "
                    "state of:%.1000s\nAn operator keeps its state only while it, and all upstream "
                    "of it, stay the same. Undo the edit, or go on without that state by adding%s",
                    recovery->store.folder.text, orphans->list.data, orphans->flags.data);
}

static bool take_over(RtRecovery *recovery, RtManifest *saved, const RtFlags *flags,
                      RtError *error) {
    Orphans orphans = {0};
    bool fits = true;
    for (int i = 0; i < saved->entry_count; i++) {
        RtEntry *entry = &saved->entries[i];
        RtEntry *heir = rt_find_heir(&recovery->manifest, saved, i);
        if (is_dropped(flags, saved, entry, heir != NULL)) {
            continue;
        }
        if (heir) {
            inherit(heir, entry);
        } else if (rt_entry_matters(entry)) {
            fits = false;
            rt_out_format(&orphans.list, "\n  %s: %s", entry->name, entry->description);
            rt_out_format(&orphans.flags, " --drop-state %s", entry->name);
        }
    }
    fits = fits || refuse_edit(recovery, &orphans, error);
    rt_out_destroy(&orphans.list);
    rt_out_destroy(&orphans.flags);
    return fits;
}

static void tell_of_restore(const RtRecovery *recovery) {
    const RtManifest *manifest = &recovery->manifest;
    RtHost *host = recovery->store.host;
    const RtEntry *end = manifest->entries + manifest->entry_count;
    bool is_finished = end == manifest->entries || end[-1].step < manifest->finished_steps;
    rt_notice(host,
              is_finished ? "note: checkpoint %" PRId64 " in '%s' shows that the job has finished"
                          : "note: going on from checkpoint %" PRId64 " in '%s'",
              manifest->number, recovery->store.folder.text);
    for (const RtEntry *entry = manifest->entries; entry < end; entry++) {
        bool is_running =
            entry->step >= manifest->finished_steps && entry->step < manifest->begun_steps;
        if (is_running && entry->saved.size == 0 && rt_entry_matters(entry)) {
            rt_notice(host, "warning: %s starts %s: %s", entry->name,
                      entry->kind == RT_ENTRY_SOURCE ? "from the beginning" : "with no state",
                      entry->description);
        }
    }
}

static bool load(RtRecovery *recovery, const RtFlags *flags, RtError *error) {
    RtManifest *manifest = &recovery->manifest;
    RtManifest saved = {0};
    bool is_loaded = rt_store_load(&recovery->store, &saved, error) &&
                     take_over(recovery, &saved, flags, error) &&
                     rt_store_keep_only(&recovery->store, &saved, error);
    manifest->number = saved.number;
    manifest->job_id = saved.job_id;
    manifest->time_ms = saved.time_ms;
    manifest->begun_steps = saved.begun_steps;
    manifest->finished_steps = saved.finished_steps;
    rt_manifest_destroy(&saved);
    while (manifest->job_id == 0) {
        arc4random_buf(&manifest->job_id, sizeof manifest->job_id);
    }
    if (is_loaded && manifest->begun_steps > 0) {
        tell_of_restore(recovery);
    }
    return is_loaded;
}

// ---- Committers

static bool open_committer(RtEntry *entry, const RtStagePlan *plan, RtHost *host, RtError *error) {
    if (entry->kind != RT_ENTRY_SINK || !plan->endpoint->sink->committer || entry->committer) {
        return true;
    }
    entry->committer_type = plan->endpoint->sink->committer;
    entry->committer = entry->committer_type->open(plan->endpoint, host, error);
    return entry->committer != NULL;
}

static bool commit_again(RtRecovery *recovery, const RtJob *job, bool *had_pending,
                         RtError *error) {
    LIST_EACH (step, job->steps) {
        for (int i = 0; step->entries && i < step->stages.count; i++) {
            RtEntry *entry = &step->entries[i];
            *had_pending |= entry->pending.size > 0;
            if (entry->pending.size > 0 &&
                !open_committer(entry, step->stages.items[i], recovery->store.host, error)) {
                return false;
            }
        }
    }
    return rt_commit_pending(&recovery->manifest, error);
}

bool rt_recovery_begin_step(RtRecovery *recovery, const RtStepPlan *step, RtError *error) {
    for (int i = 0; i < step->stages.count; i++) {
        RtEntry *entry = &step->entries[i];
        if (!open_committer(entry, step->stages.items[i], recovery->store.host, error) ||
            (entry->committer && !entry->committer_type->discard(entry->committer, error))) {
            return false;
        }
    }
    return true;
}

// ---- The job

static bool publish_now(RtRecovery *recovery, RtError *error) {
    rt_writer_publish(recovery->writer, 1);
    return rt_writer_check(recovery->writer, true, error) == RT_WRITER_DONE;
}

static bool publish_anew(RtRecovery *recovery, RtError *error) {
    recovery->manifest.number = rt_store_next_number(&recovery->store);
    return publish_now(recovery, error);
}

bool rt_recovery_settle(RtRecovery *recovery, RtError *error) {
    bool has_pending = false;
    for (int i = 0; i < recovery->manifest.entry_count; i++) {
        has_pending |= recovery->manifest.entries[i].pending.size > 0;
    }
    return publish_now(recovery, error) && (!has_pending || publish_anew(recovery, error));
}

bool rt_recovery_open(RtRecovery *recovery, RtJob *job, const RtFlags *flags, RtHost *host,
                      RtError *error) {
    *recovery = (RtRecovery){0};
    const char *folder =
        flags->checkpoint_folder ? flags->checkpoint_folder : job->checkpoint_folder;
    if (!folder && job->tunes_checkpoints) {
        rt_notice(host, "warning: no checkpoint is stored, as neither "
                        "'execution.checkpointing.dir' nor --checkpoint-dir names a folder");
    }
    if (!folder || flags->observer) {
        return true;
    }
    RtManifest *manifest = &recovery->manifest;
    if (!rt_store_open(&recovery->store, folder, true, host, error) ||
        !rt_manifest_plan(manifest, job, error) || !load(recovery, flags, error)) {
        return false;
    }
    LIST_EACH (endpoint, job->endpoints) {
        (*endpoint)->job_id = manifest->job_id;
        (*endpoint)->checkpoint_folder = recovery->store.folder.text;
    }
    bool had_pending = false;
    if (!commit_again(recovery, job, &had_pending, error)) {
        return false;
    }
    recovery->writer = rt_writer_start(&recovery->store, manifest, error);
    // The job's id is durable before anything is written under it.
    bool must_publish =
        manifest->number == 0 || (had_pending && manifest->finished_steps == manifest->begun_steps);
    return recovery->writer && (!must_publish || publish_anew(recovery, error));
}

void rt_recovery_close(RtRecovery *recovery) {
    rt_writer_stop(recovery->writer);
    rt_manifest_destroy(&recovery->manifest);
    rt_store_close(&recovery->store);
}

int rt_recovery_first_step(const RtRecovery *recovery, const RtJob *job) {
    const RtManifest *manifest = &recovery->manifest;
    int first = 0;
    for (int i = 0; i < job->steps.count; i++) {
        const RtEntry *entries = job->steps.items[i].entries;
        if (entries && entries->step >= manifest->finished_steps) {
            return entries->step < manifest->begun_steps ? i : first;
        }
        first = entries ? i + 1 : first;
    }
    return first > 0 ? job->steps.count : 0;
}
