// Parses a script that has an error, and goes on after each statement that is not well formed.
#pragma once
#include "compiler/syntax/ast.h"

// What a statement that failed was meant to do, as far as can be told.
typedef struct Intent {
    NameList names;      // Among them are those of the objects that it would have made or changed.
    bool changes;        // An object that has such a name would not have stayed as it is.
    bool moves;          // It would have changed the current database.
    const char *setting; // Text that holds the key that it would have set, or NULL.
} Intent;

typedef struct ScriptPart {
    const AstStatement *statement; // NULL if it is not well formed.
    Intent intent;                 // Of one that is not.
} ScriptPart;
typedef LIST(ScriptPart) ScriptPartList;

// Appends the errors, and stops once they pass LIMIT_DIAGNOSTICS. The inserts of a statement set
// that has an error come as statements of their own. It needs the stack of limits_run_deep.
ScriptPartList parse_past_errors(Compiler *c, DiagnosticList *errors);
