// Turns an IR module into text, into code in memory, or into an executable.
// On failure each function returns NULL or false, and sets *error to a message in the arena.
#pragma once
#include "codegen/ir/ir.h"

typedef enum { CODEGEN_TCC, CODEGEN_LLVM } CodegenBackend;
typedef enum { CODEGEN_TEXT_IR, CODEGEN_TEXT_C, CODEGEN_TEXT_LLVM, CODEGEN_TEXT_ASM } CodegenText;

typedef struct CodegenCode CodegenCode;
typedef void (*CodegenFunction)(void);

const char *codegen_text(StdArena *arena, const IrModule *module, CodegenText text,
                         const char **error);

// The caller owns the code, which needs neither the module nor the arena afterwards.
CodegenCode *codegen_load(StdArena *arena, const IrModule *module, CodegenBackend backend,
                          const char **error);
CodegenFunction codegen_find(CodegenCode *code, const char *exported_name);
size_t codegen_size(const CodegenCode *code); // Of its functions, in bytes.
void codegen_destroy(CodegenCode *code);

typedef struct CodegenTarget {
    const char *path;
    const char *cpu; // An LLVM name, or NULL for this machine's.
    bool is_static;
    bool is_jar; // For Flink, and not an executable.
} CodegenTarget;

// Links the module with the runtime, whose `main` calls the module's exported `stc_declare_job`.
bool codegen_link(StdArena *arena, const IrModule *module, const CodegenTarget *target,
                  const char **error);
