// Hands a module to the back end that the caller asks for.
#include "codegen/ir/builder.h"
#include "codegen/ir/print.h"
#include "codegen/link/jar.h"
#include "codegen/llvm/loader.h"
#include "codegen/perf_map.h"
#include "codegen/plugins.h"
#include "codegen/tcc/load.h"
#include "codegen/tcc/print.h"
#include "codegen/units.h"

#include <stdlib.h>

typedef struct Export {
    char *name;
    CodegenFunction function;
} Export;

struct CodegenCode {
    CodegenImage image;
    size_t size;
    TccUnit **units;
    int unit_count;
    int export_count;
    Export exports[];
};

static void check_complete(const IrModule *module) {
    LIST_EACH (function, module->functions) {
        IR_REQUIRE(*function, (*function)->innermost == 0, "a block has no end");
    }
}

static const char *print_to_text(StdArena *arena, const IrModule *module,
                                 void (*print)(FILE *, const IrModule *), const char **error) {
    char *buffer = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&buffer, &size);
    if (out) {
        print(out, module);
    }
    // A stream that has no memory to close with still succeeds, and leaves no buffer.
    bool is_whole = out && fclose(out) == 0 && buffer;
    const char *text = is_whole ? std_arena_copy(arena, buffer, size) : NULL;
    free(buffer);
    if (!text) {
        *error = "out of memory";
    }
    return text;
}

static const char *emit_text(StdArena *arena, const IrModule *module, LlvmOutputKind kind,
                             const char **error) {
    LlvmOutput output;
    return llvm_emit_module(arena, module, NULL, kind, &output, error) ? output.data : NULL;
}

// Each unit is compiled by itself, and follows the module here only to be read.
static void print_c(FILE *out, const IrModule *module) {
    tcc_print_module(out, module);
    LIST_EACH (unit, module->units) {
        fprintf(out, "\n#if 0 // The unit whose names start with %s\n%s#endif\n",
                ir_unit_prefix(module, *unit), (*unit)->source);
    }
}

const char *codegen_text(StdArena *arena, const IrModule *module, CodegenText text,
                         const char **error) {
    check_complete(module);
    switch (text) {
    case CODEGEN_TEXT_IR: return print_to_text(arena, module, ir_print, error);
    case CODEGEN_TEXT_C: return print_to_text(arena, module, print_c, error);
    case CODEGEN_TEXT_LLVM: return emit_text(arena, module, LLVM_OUTPUT_TEXT, error);
    case CODEGEN_TEXT_ASM: return emit_text(arena, module, LLVM_OUTPUT_ASSEMBLY, error);
    }
    UNREACHABLE();
}

static bool load_image(StdArena *arena, const IrModule *module, CodegenBackend backend,
                       CodegenImage *image, const char **error) {
    switch (backend) {
    case CODEGEN_TCC: {
        const char *source = print_to_text(arena, module, tcc_print_module, error);
        return source && tcc_load_module(arena, module, source, image, error);
    }
    case CODEGEN_LLVM: return llvm_load_module(arena, module, image, error);
    }
    UNREACHABLE();
}

// Loading replaces helpers by ones with addresses, which the caller's module must not see.
static IrModule *with_own_helpers(StdArena *arena, const IrModule *module) {
    IrModule *copy = ARENA_NEW(arena, IrModule);
    *copy = *module;
    copy->arena = arena;
    memset(&copy->helpers, 0, sizeof copy->helpers);
    LIST_EACH (helper, module->helpers) {
        LIST_PUSH(arena, &copy->helpers, *helper);
    }
    return copy;
}

static bool load_with_units(IrModule *module, CodegenBackend backend, CodegenCode *code,
                            const char **error) {
    code->units = (TccUnit **)calloc((size_t)module->units.count + 1, sizeof(TccUnit *));
    if (!code->units) {
        return false;
    }
    code->unit_count = module->units.count;
    return units_load(module, backend, code->units, error) &&
           load_image(module->arena, module, backend, &code->image, error);
}

static bool add_exports(CodegenCode *code, const IrModule *module) {
    LIST_EACH (function, module->functions) {
        if (!(*function)->is_exported) {
            continue;
        }
        char *name = strdup((*function)->name);
        if (!name) {
            return false;
        }
        code->exports[code->export_count++] =
            (Export){name, code->image.find(code->image.state, (*function)->symbol)};
    }
    return true;
}

CodegenCode *codegen_load(StdArena *arena, const IrModule *module, CodegenBackend backend,
                          const char **error) {
    check_complete(module);
    IrModule *loadable = with_own_helpers(arena, module);
    if (!plugins_load(loadable, error)) {
        return NULL;
    }
    CodegenCode *code = calloc(1, sizeof *code + sizeof(Export) * (size_t)module->functions.count);
    *error = "out of memory";
    if (!code || !load_with_units(loadable, backend, code, error) || !add_exports(code, module)) {
        codegen_destroy(code);
        return NULL;
    }
    LIST_EACH (symbol, code->image.symbols) {
        code->size += symbol->size;
    }
    perf_map_write(&code->image);
    *error = NULL;
    return code;
}

CodegenFunction codegen_find(CodegenCode *code, const char *exported_name) {
    for (int i = 0; i < code->export_count; i++) {
        if (strcmp(code->exports[i].name, exported_name) == 0) {
            return code->exports[i].function;
        }
    }
    return NULL;
}

size_t codegen_size(const CodegenCode *code) {
    return code->size;
}

void codegen_destroy(CodegenCode *code) {
    if (!code) {
        return;
    }
    if (code->image.state) {
        code->image.destroy(code->image.state);
    }
    for (int i = 0; i < code->export_count; i++) {
        free(code->exports[i].name);
    }
    for (int i = 0; i < code->unit_count; i++) {
        tcc_unit_destroy(code->units[i]);
    }
    free((void *)code->units);
    free(code);
}

bool codegen_link(StdArena *arena, const IrModule *module, const CodegenTarget *target,
                  const char **error) {
    check_complete(module);
    LlvmOutput object;
    if ((target->is_jar && !jar_check_host(arena, error)) ||
        !units_check_linkable(arena, module, target->is_static, error) ||
        !llvm_emit_module(arena, module, target->cpu, LLVM_OUTPUT_OBJECT, &object, error)) {
        return false;
    }
    LinkJob job = {object.data, object.size, plugins_of(arena, module), target};
    return target->is_jar ? jar_link(arena, &job, error) : link_executable(arena, &job, error);
}
