// The context of one compilation, and its diagnostics.
//
// A pass that meets an error records one diagnostic and returns NULL or false; its callers pass the
// failure up. Only the first error is kept, unless it is set aside to go on with the next
// statement.
#pragma once
#include "stdlib/list.h"

#include <stdint.h>

// Bytes of the script, from `start` up to `end`. A zeroed span points nowhere.
typedef struct Span {
    int32_t start;
    int32_t end;
} Span;

typedef struct Diagnostic {
    Span span;
    const char *message;
    const char *hint; // Shown beside the caret; may be NULL.
    const char *name; // Of the object of the catalog that was not found or did not fit; or NULL.
    bool is_excused;  // The SQL may be right: it cannot be told while `only_checks` is set.
} Diagnostic;
typedef LIST(Diagnostic) DiagnosticList;

// A piece of SQL that is parsed on its own. It is followed by a NUL.
typedef struct Source {
    const char *name; // NULL for an expression, which goes by the name of the call that uses it.
    int32_t start;
} Source;

typedef struct Catalog Catalog;
typedef struct Settings Settings;

typedef struct Compiler {
    StdArena *arena; // Holds everything that the compilation makes.
    const char *file_name;
    const char *text; // The script, followed by a NUL.
    int32_t text_length;
    LIST(Source) sources; // In order, if the text is more than one script.
    Catalog *catalog;
    const Settings *settings; // Those in force for the statement at hand.
    Diagnostic error;         // No error while its message is NULL.
    DiagnosticList warnings;
    LIST(const struct InferredTable *) inferred; // The files that the statement at hand reads.
    struct Pipes *pipes;                         // NULL if no pipe may be read to infer a table.
    int binding_depth;                           // These two belong to compiler/base/limits.h.
    bool has_own_stack;
    bool disables_fusion;      // To measure what it gains.
    bool hides_secrets;        // The generated code is only to be shown.
    bool is_static;            // It is for a job that can load no shared library.
    bool is_distributed;       // It is for a Flink cluster, where a stage has many subtasks.
    bool forbids_c;            // SQL may declare no function in C.
    bool only_checks;          // No code will run, so no library is loaded and no pipe is read.
    bool identifies_functions; // Plans are described for fingerprints, and not for people.
} Compiler;

// As sprintf, into the compilation's arena.
#define FORMAT(c, ...) std_arena_format((c)->arena, __VA_ARGS__)

// The source that holds this offset of the text. Lines are counted from its start.
Source diag_source(const Compiler *c, int32_t offset);

// Returns NULL, so that a failing pass can `return diag_error(...)`.
void *diag_error(Compiler *c, Span span, const char *format, ...) STD_PRINTF(3);
void diag_warning(Compiler *c, Span span, const char *format, ...) STD_PRINTF(3);

// Adds a remedy to the error, unless it has one.
void diag_hint(Compiler *c, const char *format, ...) STD_PRINTF(2);

// Hints "did you mean" with the candidate nearest to `name`, if any is near.
void diag_suggest(Compiler *c, const char *name, NameList candidates);

// Notes the table, function, database or catalog that the error is about.
void diag_about(Compiler *c, const char *name);

// Moves the error to the list, unless the same is there, so that the compilation can go on.
void diag_set_aside(Compiler *c, DiagnosticList *errors);

// Counted from 1, and the column in characters. Both are 0 for a span that points nowhere.
typedef struct Position {
    int line;
    int column;
} Position;

// What diag_render says, in its parts.
typedef struct DiagnosticParts {
    const char *message;
    const char *hint; // May be NULL.
    Position start;
    Position end; // Just past the span.
} DiagnosticParts;

DiagnosticParts diag_parts(Compiler *c, const Diagnostic *diagnostic);

// "file:line:column: severity: message", then the line of SQL and a caret, without a final line
// break. Columns count characters, and nothing in the result can steer a terminal.
const char *diag_render(Compiler *c, const Diagnostic *diagnostic, const char *severity);
