#include "runtime/flink/jni/bridge.h"

// JNI's own strings are not quite UTF-8, so Java decodes the message.
bool rt_jni_check(JNIEnv *env, bool has_succeeded, const RtError *error) {
    if (has_succeeded) {
        return true;
    }
    jobject message =
        rt_jni_buffer(env, (StdBytes){error->message, (int32_t)strlen(error->message)});
    jclass type = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, "stc/flink/Native");
    jmethodID fail =
        type ? (*env)->GetStaticMethodID(env, type, "fail", "(Ljava/nio/ByteBuffer;)V") : NULL;
    if (fail) {
        (*env)->CallStaticVoidMethod(env, type, fail, message);
    }
    return false;
}

StdBytes rt_jni_bytes(JNIEnv *env, jobject buffer, jint size) {
    return (StdBytes){(*env)->GetDirectBufferAddress(env, buffer), size};
}

jobject rt_jni_buffer(JNIEnv *env, StdBytes bytes) {
    return bytes.length > 0 ? (*env)->NewDirectByteBuffer(env, (void *)bytes.data, bytes.length)
                            : NULL;
}
