// A function in C while it is being loaded, and the steps that take it from text to a unit.
#pragma once
#include "codegen/ir/unit.h"
#include "compiler/catalog/user_function.h"
#include "compiler/lower/native/outline.h"

typedef struct Entry {
    const char *name; // In C; NULL if the function has no such entry point.
    bool takes_call;
} Entry;

typedef struct NativeDraft {
    Compiler *c;
    UserFunction *function;
    const char *symbol;
    Entry entries[ENTRY_POINT_COUNT];
    IrUnit *unit;

    // Of a function that has source.
    COutline outline;
    const char *file_name; // What the C compiler calls the user's lines.
    int lines_before;      // In that file: those of the script above an inline body.
    const char *code;      // Those lines, with what must surround them.
} NativeDraft;

typedef LIST(char) CText;

void c_print(Compiler *c, CText *text, const char *format, ...) STD_PRINTF(3);
const char *c_finish(Compiler *c, CText *text);

// ---- entries.c: the entry points, as stc_function.h lists them

const char *entry_role(EntryPoint entry); // Such as "accumulate".
bool entry_belongs_to(EntryPoint entry, FunctionKind kind);
bool entry_is_required(EntryPoint entry);

int entry_state_count(EntryPoint entry);
const SqlType *entry_result(const UserFunction *function, EntryPoint entry); // NULL for void.

const char *entry_symbol(const NativeDraft *d, EntryPoint entry); // Such as "f_accumulate".

// The C types of its parameters, but for the call. `state` and `other` are those of the States.
NameList entry_parameter_types(const NativeDraft *d, EntryPoint entry, const char *state,
                               const char *other);
const char *entry_result_type(const UserFunction *function, EntryPoint entry);

// The argument that a scalar function's string may be a part of without being copied, or -1.
int entry_lender(const UserFunction *function);

// As the user would write it.
const char *entry_prototype(const NativeDraft *d, EntryPoint entry, const char *name);

// The names of the fields, changed where C could not use them.
NameList c_names_of(Compiler *c, FieldList fields);

// ---- inline.c

// Sets `code` and the entries' names. Returns false after an error.
bool inline_expand(NativeDraft *d);

// ---- copies.c

// Prints a C function, TYPE NAME(StcCall *, TYPE), and returns its name; or NULL if the type has no
// pointers.
const char *copies_print(Compiler *c, CText *text, const SqlType *type);

// ---- advice.c

bool advice_check_statements(const NativeDraft *d);

// A hint for the error `text`, which is in `line` of the user's C; or NULL.
const char *advice_for_error(const NativeDraft *d, const char *text, const char *line);

// ---- check.c

// Compiles `code`, and finds the entries' names in a file.
bool check_file_entries(NativeDraft *d);

// Compares the entries with the declaration, and finds the size of the State.
bool check_signatures(NativeDraft *d);

// ---- exports.c

typedef struct LibraryImage {
    const char *bytes; // Followed by a NUL.
    size_t size;
} LibraryImage;

bool exports_are_readable(LibraryImage image);

// A copy of the first word of what the library defines by that name, or NULL if it defines nothing.
const void *exports_find(Compiler *c, LibraryImage image, const char *name);

// ---- messages.c

// Reports an error at a line of the user's C, or at all of it if `line` is 0. Returns false.
bool message_at_line(const NativeDraft *d, int line, const char *text);

// Reports the first error among libtcc's messages, and returns whether there is none.
bool messages_report(const NativeDraft *d, NameList messages, bool is_loaded);

// ---- glue.c

// The unit's source: `code`, and for each entry a function that generated code can call.
const char *glue_source(const NativeDraft *d);

const char *glue_name(Compiler *c, EntryPoint entry);

// The members of the struct through which the glue takes arguments, and then gives any result.
TypeList glue_value_types(Compiler *c, const UserFunction *function);

enum { GLUE_USER_DATA_IMPORT = ENTRY_POINT_COUNT }; // The entry points are the imports before it.
