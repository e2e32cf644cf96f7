#include "codegen/link/link.h"

#include "codegen/build_config.h"
#include "codegen/installation.h"
#include "codegen/link/jar.h"
#include "codegen/link/job_data.h"
#include "codegen/process.h"

typedef struct Linker {
    StdArena *arena;
    const char **error;
    PluginList plugins;
    NameList arguments;
} Linker;

static void add(Linker *linker, const char *argument) {
    LIST_PUSH(linker->arena, &linker->arguments, argument);
}

static bool add_archive(Linker *linker, const char *name) {
    const char *path = codegen_support_file(linker->arena, name, linker->error);
    add(linker, path);
    return path != NULL;
}

static bool add_plugin(Linker *linker, const Plugin *plugin, bool is_static) {
    StdArena *arena = linker->arena;
    if (!add_archive(linker, std_arena_format(arena, "libstc_%s.a", plugin->name))) {
        return false;
    }
    if (is_static) {
        return add_archive(linker, std_arena_format(arena, "%s_client.o", plugin->name));
    }
    add(linker, std_arena_format(arena, "-l:%s", plugin->library));
    return true;
}

// No code calls the methods of JNI, so all of them are taken.
static bool add_flink_host(Linker *linker) {
    const char *exports = codegen_support_file(linker->arena, "flink/exports.map", linker->error);
    add(linker, "-shared");
    add(linker, "-Wl,--wrap=stdin,--wrap=stdout,--wrap=stderr"); // See runtime/flink/jni/streams.c.
    add(linker, "-Wl,--no-undefined,--whole-archive");
    bool is_found = exports && add_archive(linker, "flink/libstc_flink_jni.a");
    add(linker, "-Wl,--no-whole-archive");
    add(linker, "-Xlinker");
    add(linker, std_arena_format(linker->arena, "--version-script=%s", exports ? exports : ""));
    return is_found;
}

static bool add_archives(Linker *linker, bool is_static) {
    static const char *const names[] = {STC_JOB_ARCHIVES};
    bool are_found = true;
    add(linker, "-Wl,--start-group");
    LIST_EACH (plugin, linker->plugins) {
        are_found = are_found && add_plugin(linker, *plugin, is_static);
    }
    for (int i = 0; i < STD_COUNT(names); i++) {
        are_found = are_found && add_archive(linker, names[i]);
    }
    add(linker, "-Wl,--end-group");
    return are_found;
}

static bool build_command(Linker *linker, const CodegenTarget *target) {
    add(linker, "cc");
    add(linker, "-Wl,--gc-sections,--as-needed");
    if (target->is_static) {
        add(linker, "-static");
        add(linker, "-Wl,--wrap=getaddrinfo"); // See runtime/job/static_hosts.c.
    }
    if (STC_INSTRUMENTATION[0] != '\0') {
        add(linker, STC_INSTRUMENTATION);
    }
    // After "./", a path that starts with '-' or '@' is neither an option nor a file of options.
    add(linker, "-o");
    add(linker,
        std_arena_format(linker->arena, "%s%s", target->path[0] == '/' ? "" : "./", target->path));
    add(linker, PROCESS_INPUT_PATH);
    add(linker, "-xassembler");
    add(linker, PROCESS_NOTE_PATH);
    add(linker, "-xnone");
    if ((target->is_jar && !add_flink_host(linker)) || !add_archives(linker, target->is_static)) {
        return false;
    }
    add(linker, "-lm");
    add(linker, "-pthread");
    return true;
}

static const char *explain_failure(const Linker *linker, const char *path, const char *messages) {
    LIST_EACH (plugin, linker->plugins) {
        const char *remedy = plugin_explain_missing(linker->arena, *plugin, messages);
        if (remedy) {
            return remedy;
        }
    }
    return std_arena_format(linker->arena, "cannot link '%s': 'cc' failed%s%.*s", path,
                            messages[0] ? ":\n" : "", STD_MESSAGE_SIZE, messages);
}

bool link_executable(StdArena *arena, const void *object, size_t size, PluginList plugins,
                     const CodegenTarget *target, const char **error) {
    Linker linker = {arena, error, plugins};
    if (!build_command(&linker, target)) {
        return false;
    }
    Process cc = {linker.arguments, "links a compiled job", object, size,
                  job_data_assembly(arena, target)};
    if (!cc.note) {
        *error = "out of memory";
        return false;
    }
    if (!process_run(arena, &cc, error)) {
        return false;
    }
    if (!cc.has_succeeded) {
        *error = explain_failure(&linker, target->path, cc.messages);
        return false;
    }
    const char *host = target->is_jar ? codegen_support_file(arena, "flink/host.jar", error) : NULL;
    return !target->is_jar || (host && jar_wrap_library(arena, target->path, host, error));
}
