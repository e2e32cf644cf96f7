#include "codegen/llvm/loader.h"

#include "codegen/cpu.h"
#include "codegen/installation.h"
#include "codegen/ir/split.h"
#include "codegen/llvm/clang.h"

#include <dlfcn.h>

// LLVM's time grows with the square of a function's length.
static const IrModule *in_pieces(const IrModule *module) {
    enum { LONGEST_FUNCTION = 3000, PIECE_LENGTH = 500 };
    return ir_split(module, LONGEST_FUNCTION, PIECE_LENGTH);
}

// Completes the request. The plug-in is never unloaded, so opening it again costs nothing.
static const LlvmPlugin *open_plugin(LlvmRequest *request) {
    request->bitcode_path = codegen_support_file(request->arena, "hot.bc", request->error);
    const char *path = codegen_support_file(request->arena, "stc_llvm.so", request->error);
    if (!path || !request->bitcode_path) {
        return NULL;
    }
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const LlvmPlugin *plugin = library ? dlsym(library, "llvm_plugin") : NULL;
    if (!plugin) {
        *request->error =
            std_arena_format(request->arena, "cannot load the LLVM back end: %s", dlerror());
    }
    return plugin;
}

bool llvm_load_module(StdArena *arena, const IrModule *module, CodegenImage *image,
                      const char **error) {
    LlvmRequest request = {.arena = arena, .module = in_pieces(module), .error = error};
    const LlvmPlugin *plugin = open_plugin(&request);
    return plugin && clang_compile_units(&request, false) &&
           plugin->load(&request, llvm_hot_imports, image);
}

bool llvm_emit_module(StdArena *arena, const IrModule *module, const char *cpu, LlvmOutputKind kind,
                      LlvmOutput *output, const char **error) {
    if (cpu_is_native(cpu)) {
        cpu = NULL;
    }
    if (cpu && !cpu_is_known(cpu)) {
        *error = std_arena_format(arena,
                                  "unknown CPU '%s'; use native, x86-64, x86-64-v2, x86-64-v3, "
                                  "x86-64-v4 or a model such as skylake or znver3",
                                  cpu);
        return false;
    }
    LlvmRequest request = {.arena = arena, .module = in_pieces(module), .cpu = cpu, .error = error};
    const LlvmPlugin *plugin = open_plugin(&request);
    return plugin && clang_compile_units(&request, kind == LLVM_OUTPUT_OBJECT) &&
           plugin->emit(&request, kind, output);
}
