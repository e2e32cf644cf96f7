#include "codegen/units.h"

// Behind an import there is nothing to inline, so a program that has only those needs no clang.
static bool is_for_libtcc(const IrUnit *unit, CodegenBackend backend) {
    return backend == CODEGEN_TCC || unit->imports.count > 0;
}

static void give_addresses(IrModule *module, const IrUnit *unit, TccUnit *loaded) {
    size_t prefix_length = strlen(ir_unit_prefix(module, unit));
    LIST_EACH (helper, module->helpers) {
        if ((*helper)->unit == unit) {
            IrHelper *found = ARENA_NEW(module->arena, IrHelper);
            *found = **helper;
            found->address = (void (*)(void))tcc_unit_find(loaded, found->name + prefix_length);
            found->unit = NULL;
            *helper = found;
        }
    }
}

bool units_load(IrModule *module, CodegenBackend backend, TccUnit **loaded, const char **error) {
    StdArena *arena = module->arena;
    for (int i = 0; i < module->units.count; i++) {
        const IrUnit *unit = module->units.items[i];
        if (!is_for_libtcc(unit, backend)) {
            continue;
        }
        NameList messages = {0};
        loaded[i] = tcc_unit_load(arena, unit, &messages);
        if (!loaded[i]) {
            *error = std_arena_format(arena, "libtcc cannot compile %s: %s", unit->title,
                                      messages.count > 0 ? messages.items[messages.count - 1]
                                                         : "out of memory");
            return false;
        }
        give_addresses(module, unit, loaded[i]);
    }
    return true;
}

bool units_check_linkable(StdArena *arena, const IrModule *module, bool is_static,
                          const char **error) {
    LIST_EACH (unit, module->units) {
        if ((*unit)->imports.count > 0 && !(*unit)->embedded) {
            *error = std_arena_format(
                arena, "a compiled job cannot contain %s, which is a part of this program",
                (*unit)->title);
            return false;
        }
        if ((*unit)->embedded && is_static) {
            *error = std_arena_format(
                arena, "the job cannot be linked statically: %s is in the shared library '%s'",
                (*unit)->title, (*unit)->embedded_name);
            return false;
        }
    }
    return true;
}
