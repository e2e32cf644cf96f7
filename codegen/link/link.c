#include "codegen/link/link.h"

#include "codegen/build_config.h"
#include "codegen/installation.h"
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

static bool build_command(Linker *linker, bool is_static, const char *output, NameList entry) {
    add(linker, "cc");
    add(linker, "-Wl,--gc-sections,--as-needed");
    if (is_static) {
        add(linker, "-static");
        add(linker, "-Wl,--wrap=getaddrinfo"); // See runtime/job/static_hosts.c.
    }
    if (STC_INSTRUMENTATION[0] != '\0') {
        add(linker, STC_INSTRUMENTATION);
    }
    add(linker, "-o");
    add(linker, output);
    add(linker, PROCESS_INPUT_PATH);
    add(linker, "-xassembler");
    add(linker, PROCESS_NOTE_PATH);
    add(linker, "-xnone");
    LIST_APPEND(linker->arena, &linker->arguments, entry);
    if (!add_archives(linker, is_static)) {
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

static bool run_linker(const Linker *linker, const LinkJob *job, Process *cc) {
    *cc = (Process){linker->arguments, "links a compiled job", job->object, job->object_size,
                    job_data_assembly(linker->arena, job->target)};
    if (!cc->note) {
        *linker->error = "out of memory";
        return false;
    }
    if (!process_run(linker->arena, cc, linker->error)) {
        return false;
    }
    if (!cc->has_succeeded) {
        *linker->error = explain_failure(linker, job->target->path, cc->messages);
    }
    return cc->has_succeeded;
}

bool link_executable(StdArena *arena, const LinkJob *job, const char **error) {
    // After "./", a path that starts with '-' or '@' is neither an option nor a file of options.
    const char *path = job->target->path;
    const char *output = std_arena_format(arena, "%s%s", path[0] == '/' ? "" : "./", path);
    Linker linker = {arena, error, job->plugins};
    Process cc;
    return build_command(&linker, job->target->is_static, output, (NameList){0}) &&
           run_linker(&linker, job, &cc);
}

bool link_library(StdArena *arena, const LinkJob *job, NameList entry, StdBytes *library,
                  const char **error) {
    Linker linker = {arena, error, job->plugins};
    if (!build_command(&linker, false, PROCESS_OUTPUT_PATH, entry)) {
        return false;
    }
    add(&linker, "-shared");
    // Bound at once, a symbol that a machine lacks fails the loading, and not the process later.
    add(&linker, "-Wl,--no-undefined,-z,now,-z,noexecstack");
    Process cc;
    if (!run_linker(&linker, job, &cc)) {
        return false;
    }
    *library = (StdBytes){cc.output, (int32_t)cc.output_size};
    return true;
}
