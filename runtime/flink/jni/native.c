// The methods of java/Native.java. Each calls its namesake in task.h or describe.h.
#include "runtime/flink/jni/bridge.h"

#include "runtime/flink/describe.h"
#include "runtime/job/compiled.h"

#include <stdlib.h>

RT_NATIVE(jbyteArray, describe, jobject options, jint size) {
    RtError error = {0};
    char *text = rt_check_processor(stc_job_features, &error)
                     ? rt_flink_describe(stc_declare_job, rt_jni_bytes(env, options, size), &error)
                     : NULL;
    if (!text) {
        rt_jni_check(env, false, &error);
        return NULL;
    }
    jsize length = (jsize)strlen(text);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    if (bytes) {
        (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
    }
    free(text);
    return bytes;
}

RT_NATIVE(jlong, createBudget, jlong limit_bytes, jint stage_count) {
    RtError error = {0};
    RtBudget *budget = rt_slot_budget_create((size_t)limit_bytes, stage_count);
    rt_jni_check(env, budget || rt_out_of_memory(&error), &error);
    return (intptr_t)budget;
}

RT_NATIVE(void, destroyBudget, jlong budget) {
    rt_slot_budget_destroy(rt_jni_pointer(budget));
}

RT_NATIVE(jlong, create, jobject setup, jint size, jlong budget) {
    RtError error = {0};
    RtTask *task = rt_check_processor(stc_job_features, &error)
                       ? rt_task_create(stc_declare_job, rt_jni_bytes(env, setup, size),
                                        rt_jni_pointer(budget), &error)
                       : NULL;
    rt_jni_check(env, task != NULL, &error);
    return (intptr_t)task;
}

RT_NATIVE(void, destroy, jlong task) {
    rt_task_destroy(rt_jni_pointer(task));
}

RT_NATIVE(jobject, status, jlong task) {
    const RtTaskStatus *status = rt_task_status(rt_jni_pointer(task));
    return rt_jni_buffer(env, (StdBytes){(const char *)status, sizeof *status});
}

RT_NATIVE(jobject, room, jlong task, jint size) {
    RtError error = {0};
    StdBytes room = {0};
    bool is_made = rt_task_room(rt_jni_pointer(task), size, &room, &error);
    return rt_jni_check(env, is_made, &error) ? rt_jni_buffer(env, room) : NULL;
}

RT_NATIVE(jobject, next, jlong task) {
    RtError error = {0};
    StdBytes parcel = {0};
    bool is_taken = rt_task_next(rt_jni_pointer(task), &parcel, &error);
    return rt_jni_check(env, is_taken, &error) ? rt_jni_buffer(env, parcel) : NULL;
}

RT_NATIVE(void, flush, jlong task, jboolean is_barrier) {
    RtError error = {0};
    rt_jni_check(env, rt_task_flush(rt_jni_pointer(task), is_barrier, &error), &error);
}

RT_NATIVE(void, finish, jlong task) {
    RtError error = {0};
    rt_jni_check(env, rt_task_finish(rt_jni_pointer(task), &error), &error);
}

RT_NATIVE(void, push, jlong task, jobject parcel, jlong now_ms) {
    RtError error = {0};
    char *bytes = (*env)->GetDirectBufferAddress(env, parcel);
    rt_jni_check(env, rt_task_push(rt_jni_pointer(task), bytes, now_ms, &error), &error);
}

RT_NATIVE(void, mark, jlong task, jint port, jlong watermark_ms, jboolean is_idle, jlong now_ms) {
    RtError error = {0};
    RtTaskMark mark = {port, watermark_ms, is_idle};
    rt_jni_check(env, rt_task_mark(rt_jni_pointer(task), mark, now_ms, &error), &error);
}

RT_NATIVE(void, tick, jlong task, jlong now_ms) {
    RtError error = {0};
    rt_jni_check(env, rt_task_tick(rt_jni_pointer(task), now_ms, &error), &error);
}

RT_NATIVE(void, feed, jlong task, jobject bytes, jint size) {
    rt_task_feed(rt_jni_pointer(task), rt_jni_bytes(env, bytes, size));
}

RT_NATIVE(jint, read, jlong task, jlong now_ms) {
    RtError error = {0};
    RtReadStatus status = rt_task_read(rt_jni_pointer(task), now_ms, &error);
    rt_jni_check(env, status != RT_READ_FAILED, &error);
    return (jint)status;
}

RT_NATIVE(jobject, saveProgress, jlong task) {
    RtError error = {0};
    StdBytes saved = {0};
    bool is_saved = rt_task_save_progress(rt_jni_pointer(task), &saved, &error);
    return rt_jni_check(env, is_saved, &error) ? rt_jni_buffer(env, saved) : NULL;
}

RT_NATIVE(void, restoreProgress, jlong task, jobject saved, jint size) {
    RtError error = {0};
    StdBytes bytes = rt_jni_bytes(env, saved, size);
    rt_jni_check(env, rt_task_restore_progress(rt_jni_pointer(task), bytes, &error), &error);
}

RT_NATIVE(void, beginSave, jlong task) {
    RtError error = {0};
    rt_jni_check(env, rt_task_begin_save(rt_jni_pointer(task), &error), &error);
}

RT_NATIVE(jobject, saveKeys, jlong task, jint key_group) {
    RtError error = {0};
    StdBytes block = {0};
    bool is_saved = rt_task_save_keys(rt_jni_pointer(task), (uint32_t)key_group, &block, &error);
    return rt_jni_check(env, is_saved, &error) ? rt_jni_buffer(env, block) : NULL;
}

RT_NATIVE(void, beginRestore, jlong task) {
    rt_task_begin_restore(rt_jni_pointer(task));
}

RT_NATIVE(void, restoreKeys, jlong task, jobject block, jint size) {
    RtError error = {0};
    StdBytes bytes = rt_jni_bytes(env, block, size);
    rt_jni_check(env, rt_task_restore_keys(rt_jni_pointer(task), bytes, &error), &error);
}

RT_NATIVE(void, endRestore, jlong task) {
    RtError error = {0};
    rt_jni_check(env, rt_task_end_restore(rt_jni_pointer(task), &error), &error);
}
