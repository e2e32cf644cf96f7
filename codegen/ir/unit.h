// Units: C from elsewhere, whose functions generated code calls as it does helpers.
#pragma once
#include "codegen/ir/ir.h"

// The array of pointers that a unit with imports defines, and that is filled when it is loaded.
#define IR_UNIT_IMPORTS "stc_imports"
// A macro for the bytes of `embedded`. It is defined only in an executable.
#define IR_UNIT_EMBEDDED "STC_EMBEDDED"

// The names that a unit defines are its own, weak ones apart.
struct IrUnit {
    const char *title; // For messages.
    const char *source;
    const char *folder;   // Searched for headers. May be NULL.
    const char *own_name; // A function that it defines, though libc may have one too. May be NULL.

    // Addresses in this process. An executable cannot have them, but may have `embedded` instead.
    LIST(const void *) imports;
    const char *embedded;
    size_t embedded_size;
    const char *embedded_name; // Of the shared library that those bytes are, for messages.
};

// Calls a function of the unit that takes pointers and returns nothing. The unit must outlast the
// module.
void ir_call_unit(Ir *ir, const IrUnit *unit, const char *function, const IrValue *arguments,
                  int count);

// The start of the module's names for the unit's functions.
const char *ir_unit_prefix(const IrModule *module, const IrUnit *unit);
