#include "runtime/functions/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static int unpack(RtInstance *instance, const char *bytes, size_t size) {
    int file = memfd_create("library", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size) {
        int cause = errno;
        close(file);
        rt_function_fail(instance, "cannot unpack its library: %s", strerror(cause));
    }
    return file;
}

// The file stays open: the loader would take another library at the same path for this one.
// Subtasks on a cluster open at the same time, and all take the copy that was loaded first.
static void *load(RtInstance *instance, void **library, const char *bytes, size_t size) {
    int file = unpack(instance, bytes, size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *copy = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!copy) {
        close(file);
        return NULL;
    }
    void *first = NULL;
    if (__atomic_compare_exchange_n(library, &first, copy, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE)) {
        return copy;
    }
    dlclose(copy);
    return first;
}

void *rt_library_find(RtInstance *instance, void **library, const char *bytes, size_t size,
                      const char *symbol) {
    void *loaded = __atomic_load_n(library, __ATOMIC_ACQUIRE);
    loaded = loaded ? loaded : load(instance, library, bytes, size);
    void *address = loaded ? dlsym(loaded, symbol) : NULL;
    if (!address) {
        rt_function_fail(instance, "cannot load its library: %s", dlerror());
    }
    return address;
}
