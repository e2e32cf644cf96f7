#include "runtime/state/snapshot.h"

enum { BLOCK_BYTES = 512 << 10, ITEM_PREFETCH_DISTANCE = 12, PART_PREFETCH_DISTANCE = 6 };

static void save_head(RtOutBuffer *out, const RtLayout *layout, const char *head);

static void save_blob(RtOutBuffer *out, const RtBlob *blob) {
    rt_put_number(out, blob ? blob->length + INT64_C(1) : 0);
    if (blob) {
        rt_out_append(out, blob->data, (size_t)blob->length);
    }
}

static void save_collection(RtOutBuffer *out, const RtLayout *layout, const RtCollection *items) {
    rt_put_number(out, items->count);
    for (RtItem *item = items->first; item; item = item->next) {
        __builtin_prefetch(item->next);
        rt_put_bytes(out, rt_item_key(item, layout), (size_t)item->key_length);
        rt_put_bytes(out, rt_item_value(item, layout), (size_t)item->value_length);
        save_head(out, layout, item->head);
    }
}

static void save_head(RtOutBuffer *out, const RtLayout *layout, const char *head) {
    size_t offset = 0;
    for (const RtPart *part = layout->parts; part < layout->parts + layout->part_count; part++) {
        rt_out_append(out, head + offset, (size_t)part->offset - offset);
        if (part->kind == RT_PART_BLOB) {
            save_blob(out, *(RtBlob *const *)(head + part->offset));
        } else {
            save_collection(out, rt_part_layout(layout, part),
                            (const RtCollection *)(head + part->offset));
        }
        offset = (size_t)part->offset + rt_part_size(part);
    }
    rt_out_append(out, head + offset, (size_t)layout->head_size - offset);
}

static size_t begin_record(RtOutBuffer *out, const char *key, size_t length) {
    size_t start = out->size;
    rt_out_append(out, &(uint64_t){0}, RT_RECORD_SIZE_BYTES);
    rt_put_bytes(out, key, length);
    return start;
}

static void end_record(RtOutBuffer *out, size_t start) {
    if (!out->is_exhausted) {
        uint64_t size = out->size - start - RT_RECORD_SIZE_BYTES;
        memcpy(out->data + start, &size, RT_RECORD_SIZE_BYTES);
    }
}

static void count_record(RtSnapshot *snapshot) {
    snapshot->record_count++;
    if (snapshot->block.size >= BLOCK_BYTES) {
        snapshot->hand_over(snapshot);
    }
}

void rt_state_save_key(const RtState *state, RtItem *key, RtOutBuffer *out) {
    RtKeyInfo *info = rt_key_info(key);
    size_t start = begin_record(out, rt_item_key(key, state->layout), (size_t)key->key_length);
    rt_put_number(out, info->birth);
    rt_put_number(out, info->touched_ms);
    rt_put_number(out, info->timer_home != RT_NO_TIMER);
    if (info->timer_home != RT_NO_TIMER) {
        rt_put_number(out, rt_timers_find(&state->timers, info)->time_ms);
    }
    save_head(out, state->layout, key->head);
    end_record(out, start);
}

static void save_key(const RtState *state, RtItem *key, RtSnapshot *snapshot) {
    rt_state_save_key(state, key, &snapshot->block);
    count_record(snapshot);
    rt_key_info(key)->is_saved = true;
    rt_key_info(key)->change_number = 0;
}

// Removals come first, since a key may have come back.
static void save_changes(const RtState *state, RtSnapshot *snapshot) {
    const RtChanges *changes = &state->changes;
    for (size_t offset = 0; offset < changes->removed.size;) {
        size_t length = 0;
        memcpy(&length, changes->removed.data + offset, sizeof length);
        offset += sizeof length;
        end_record(&snapshot->block,
                   begin_record(&snapshot->block, changes->removed.data + offset, length));
        count_record(snapshot);
        offset += length;
    }
    RtItem *const *keys = (RtItem *const *)changes->keys.data;
    size_t count = changes->keys.size / sizeof(RtItem *);
    for (size_t i = 0; i < count; i++) {
        if (i + ITEM_PREFETCH_DISTANCE < count) {
            rt_state_prefetch_key(state, rt_key_info(keys[i + ITEM_PREFETCH_DISTANCE]));
            rt_state_prefetch_parts(state, keys[i + PART_PREFETCH_DISTANCE]);
        }
        save_key(state, keys[i], snapshot);
    }
}

void rt_state_save(RtState *state, bool is_whole, RtSnapshot *snapshot) {
    if (is_whole) {
        for (RtItem *key = state->keys.first; key; key = key->next) {
            save_key(state, key, snapshot);
        }
    } else {
        save_changes(state, snapshot);
    }
    if (snapshot->block.size > 0 || snapshot->block.is_exhausted) {
        snapshot->hand_over(snapshot);
    }
    rt_changes_restart(&state->changes);
}

int64_t rt_state_change_count(const RtState *state) {
    return state->changes.removed_count + (int64_t)(state->changes.keys.size / sizeof(RtItem *));
}
