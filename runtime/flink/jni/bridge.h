// What the native methods of the Java host share.
#pragma once
#include "runtime/flink/task.h"

#include <jni.h>

// Declares and begins the static native method `name` of stc.flink.Native.
#define RT_NATIVE(result, name, ...)                                                               \
    JNIEXPORT result JNICALL Java_stc_flink_Native_##name(JNIEnv *, jclass, __VA_ARGS__);          \
    JNIEXPORT result JNICALL Java_stc_flink_Native_##name(JNIEnv *env, jclass unused, __VA_ARGS__)

// Has the error thrown as an StcException when the method returns, unless it `has_succeeded`.
bool rt_jni_check(JNIEnv *env, bool has_succeeded, const RtError *error);

// The first bytes of a direct buffer.
StdBytes rt_jni_bytes(JNIEnv *env, jobject buffer, jint size);

// A direct buffer that borrows the bytes, or null if there are none.
jobject rt_jni_buffer(JNIEnv *env, StdBytes bytes);

static inline void *rt_jni_pointer(jlong handle) {
    return (void *)(intptr_t)handle; // NOLINT(performance-no-int-to-ptr)
}
