// The connectors' plug-ins: each is a folder of runtime/plugins/, and the one user of a client
// library. A job in memory loads those whose helpers it calls, and a compiled job links them.
#pragma once

#include "codegen/ir/module.h"

typedef struct Plugin {
    const char *name;
    const char *library; // The soname of its client.
    const char *package; // Debian's, which has that library.
    bool can_be_static;  // The support folder has the client as NAME_client.o.
} Plugin;
typedef LIST(const Plugin *) PluginList;

// Each once.
PluginList plugins_of(StdArena *arena, const IrModule *module);

// The first of them that a static job cannot contain, or NULL.
const Plugin *plugins_find_shared(const IrModule *module);

// Says that the client is missing, and what to install.
const char *plugin_remedy(StdArena *arena, const Plugin *plugin);

// The remedy, if the messages of the linker or the loader call for it. Otherwise NULL.
const char *plugin_explain_missing(StdArena *arena, const Plugin *plugin, const char *messages);

// Gives the module's helpers that are in plug-ins their addresses. Plug-ins are never unloaded.
bool plugins_load(IrModule *module, const char **error);
