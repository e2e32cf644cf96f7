// The methods of java/Native.java for files. Each calls its namesake in files.h.
#include "runtime/flink/files.h"

#include "runtime/flink/jni/bridge.h"

RT_NATIVE(jboolean, beginFile, jlong task, jobject name, jint size, jint below_size,
          jlong file_size, jlong modified_ms) {
    RtError error = {0};
    RtListedFile file = {rt_jni_bytes(env, name, size), below_size, file_size, modified_ms};
    bool is_wanted = false;
    rt_jni_check(env, rt_task_begin_file(rt_jni_pointer(task), file, &is_wanted, &error), &error);
    return is_wanted;
}

RT_NATIVE(jlong, wantedOffset, jlong task) {
    return rt_task_wanted_offset(rt_jni_pointer(task));
}

RT_NATIVE(void, feedFile, jlong task, jobject buffer, jint size) {
    RtError error = {0};
    StdBytes bytes = rt_jni_bytes(env, buffer, size);
    rt_jni_check(env, rt_task_feed_file(rt_jni_pointer(task), bytes, &error), &error);
}

RT_NATIVE(jboolean, isInNamedPartition, jlong task, jobject route, jint size) {
    RtError error = {0};
    StdBytes bytes = rt_jni_bytes(env, route, size);
    bool is_named = false;
    rt_jni_check(env, rt_task_is_in_named_partition(rt_jni_pointer(task), bytes, &is_named, &error),
                 &error);
    return is_named;
}

RT_NATIVE(jlong, commitTime, jlong task, jobject route, jint size, jlong now_ms) {
    RtError error = {0};
    StdBytes bytes = rt_jni_bytes(env, route, size);
    int64_t time_ms = now_ms;
    rt_jni_check(env, rt_task_commit_time(rt_jni_pointer(task), bytes, &time_ms, &error), &error);
    return time_ms;
}
