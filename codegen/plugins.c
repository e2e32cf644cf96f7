#include "codegen/plugins.h"

#include "codegen/build_config.h"
#include "codegen/installation.h"

#include <dlfcn.h>

static const Plugin PLUGINS[] = {STC_PLUGINS};

static bool is_used(const IrModule *module, const char *plugin) {
    LIST_EACH (helper, module->helpers) {
        if ((*helper)->plugin && strcmp((*helper)->plugin, plugin) == 0) {
            return true;
        }
    }
    return false;
}

PluginList plugins_of(StdArena *arena, const IrModule *module) {
    PluginList plugins = {0};
    for (int i = 0; i < STD_COUNT(PLUGINS); i++) {
        if (is_used(module, PLUGINS[i].name)) {
            LIST_PUSH(arena, &plugins, &PLUGINS[i]);
        }
    }
    return plugins;
}

const Plugin *plugins_find_shared(const IrModule *module) {
    for (int i = 0; i < STD_COUNT(PLUGINS); i++) {
        if (!PLUGINS[i].can_be_static && is_used(module, PLUGINS[i].name)) {
            return &PLUGINS[i];
        }
    }
    return NULL;
}

const char *plugin_remedy(StdArena *arena, const Plugin *plugin) {
    return std_arena_format(
        arena,
        "the job needs the library %s, which is not installed; on Debian, run 'apt install %s'",
        plugin->library, plugin->package);
}

const char *plugin_explain_missing(StdArena *arena, const Plugin *plugin, const char *messages) {
    bool is_missing = strstr(messages, std_arena_format(arena, "-l:%s", plugin->library)) ||
                      strstr(messages, std_arena_format(arena, "%s: cannot open", plugin->library));
    return is_missing ? plugin_remedy(arena, plugin) : NULL;
}

static const char *explain_failure(StdArena *arena, const char *plugin, const char *cause) {
    for (int i = 0; i < STD_COUNT(PLUGINS); i++) {
        const char *remedy = plugin_explain_missing(arena, &PLUGINS[i], cause);
        if (remedy) {
            return remedy;
        }
    }
    return std_arena_format(arena, "cannot load the %s plug-in: %s", plugin, cause);
}

static const IrHelper *load_helper(StdArena *arena, const IrHelper *helper, const char **error) {
    const char *name = std_arena_format(arena, "stc_%s.so", helper->plugin);
    const char *path = codegen_support_file(arena, name, error);
    if (!path) {
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    IrHelper *loaded = ARENA_NEW(arena, IrHelper);
    *loaded = *helper;
    loaded->address = library ? (void (*)(void))dlsym(library, helper->name) : NULL;
    if (!loaded->address) {
        *error = explain_failure(arena, helper->plugin, dlerror());
        return NULL;
    }
    return loaded;
}

bool plugins_load(IrModule *module, const char **error) {
    LIST_EACH (helper, module->helpers) {
        *helper = (*helper)->plugin ? load_helper(module->arena, *helper, error) : *helper;
        if (!*helper) {
            return false;
        }
    }
    return true;
}
