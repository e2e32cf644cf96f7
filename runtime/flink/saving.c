// What Flink's checkpoints hold of a task. docs/checkpoint-format.md has the format.
#include "runtime/flink/parts.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 512 << 10, PREFETCH_DISTANCE = 8 };

static bool lend_saved(const RtTask *task, StdBytes *saved, RtError *error) {
    *saved = (StdBytes){task->saved.data, (int32_t)task->saved.size};
    if (task->saved.size > INT32_MAX) {
        return rt_error(error, "the %s has a key whose state passes the limit of 2 GiB",
                        task->plan->name);
    }
    return !task->saved.is_exhausted || rt_out_of_memory(error);
}

static bool check_whole(const RtTask *task, const RtCursor *saved, RtError *error) {
    return (!saved->is_bad && saved->left == 0) ||
           rt_error(error, "the saved state of the %s is damaged", task->plan->name);
}

// ---- Progress

static bool save_progress(RtTask *task, void *argument, RtError *error) {
    (void)argument;
    task->saved.size = 0;
    rt_stage_save_progress(task->stage, &task->saved);
    rt_put_number(&task->saved, task->has_given_values);
    RtOutBuffer summary = {0};
    bool is_saved = !task->chunker || rt_chunker_save(task->chunker, &task->saved, &summary, error);
    rt_out_destroy(&summary);
    return is_saved;
}

bool rt_task_save_progress(RtTask *task, StdBytes *saved, RtError *error) {
    return rt_task_enter(task, save_progress, NULL, error) && lend_saved(task, saved, error);
}

static bool restore_progress(RtTask *task, void *argument, RtError *error) {
    RtCursor *saved = argument;
    RtCursor progress = rt_take_bytes(saved);
    rt_stage_restore_progress(task->stage, &progress);
    saved->is_bad |= progress.is_bad;
    task->has_given_values = rt_take_count(saved, 1);
    return (!task->chunker || rt_task_restore_source(task, saved, error)) &&
           check_whole(task, saved, error);
}

bool rt_task_restore_progress(RtTask *task, StdBytes saved, RtError *error) {
    RtCursor cursor = {saved.data, (size_t)saved.length};
    return rt_task_enter(task, restore_progress, &cursor, error);
}

// ---- Keys

void rt_key_list_destroy(RtKeyList *list) {
    free((void *)list->keys);
    free(list->starts);
    *list = (RtKeyList){0};
}

static uint32_t group_of(const RtTask *task, RtItem *key) {
    uint64_t hash = rt_hash(rt_item_key(key, task->plan->layout), key->key_length);
    return rt_key_group(hash, task->key_group_count);
}

bool rt_task_begin_save(RtTask *task, RtError *error) {
    const RtCollection *keys = &rt_stage_state(task->stage)->keys;
    RtKeyList *list = &task->list;
    rt_key_list_destroy(list);
    list->keys = (RtItem **)calloc((size_t)keys->count + 1, sizeof(RtItem *));
    list->starts = calloc(2 * (size_t)task->key_group_count, sizeof(size_t));
    if (!list->keys || !list->starts) {
        return rt_out_of_memory(error);
    }
    list->ends = list->starts + task->key_group_count;
    for (RtItem *key = keys->first; key; key = key->next) {
        list->ends[group_of(task, key)]++;
    }
    for (size_t group = 0, start = 0; group < task->key_group_count; group++) {
        list->starts[group] = start;
        start += list->ends[group];
        list->ends[group] = list->starts[group];
    }
    for (RtItem *key = keys->first; key; key = key->next) {
        list->keys[list->ends[group_of(task, key)]++] = key;
    }
    return true;
}

bool rt_task_save_keys(RtTask *task, uint32_t key_group, StdBytes *block, RtError *error) {
    const RtState *state = rt_stage_state(task->stage);
    const RtKeyList *list = &task->list;
    size_t *next = &list->starts[key_group];
    task->saved.size = 0;
    for (; *next < list->ends[key_group] && task->saved.size < BLOCK_BYTES; ++*next) {
        if (*next + PREFETCH_DISTANCE < list->ends[key_group]) {
            rt_state_prefetch_key(state, rt_key_info(list->keys[*next + PREFETCH_DISTANCE]));
        }
        rt_state_save_key(state, list->keys[*next], &task->saved);
    }
    return lend_saved(task, block, error);
}

// A whole snapshot tells of no removal, so a key that the stage opened with must not stay.
void rt_task_begin_restore(RtTask *task) {
    RtState *state = rt_stage_state(task->stage);
    while (state->keys.first) {
        rt_state_remove(state, state->keys.first);
    }
}

static bool restore_keys(RtTask *task, void *block, RtError *error) {
    return rt_stage_restore_keys(task->stage, block, error) && check_whole(task, block, error);
}

bool rt_task_restore_keys(RtTask *task, StdBytes block, RtError *error) {
    return rt_task_enter(task, restore_keys, &(RtCursor){block.data, (size_t)block.length}, error);
}

static bool end_restore(RtTask *task, void *argument, RtError *error) {
    (void)argument;
    bool is_restored = rt_stage_end_restore(task->stage, error);
    rt_stage_state(task->stage)->changes.is_noting = false; // Each snapshot is whole.
    return is_restored;
}

bool rt_task_end_restore(RtTask *task, RtError *error) {
    return rt_task_enter(task, end_restore, NULL, error);
}
