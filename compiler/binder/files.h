// Binds a path in quotes that stands for a table: FROM 't.csv'.
#pragma once
#include "compiler/catalog/catalog.h"
#include "compiler/syntax/ast.h"

// Adds the table to c->inferred. A view keeps the columns that it first saw, while each new
// statement looks at the file again.
const CatalogEntry *bind_file(Compiler *c, AstPath written);

// Before bind_file, for CREATE TABLE ... WITH (declared) LIKE written. If the new table reads that
// very file, infers its columns with those options in force. Returns false after an error.
bool files_infer_like(Compiler *c, AstPath written, AstOptionList declared);

// Empties c->inferred, between statements.
void files_forget(Compiler *c);

// For a name that is no table: hints at quotes if it ends as a file's does.
void files_suggest_path(Compiler *c, AstPath written);

// Whether the table is among c->inferred.
bool files_include(const Compiler *c, const Table *table);

// The path of a pipe among c->inferred whose rows come slowly, or NULL.
const char *files_live_pipe(const Compiler *c);

// Adds to an error about text why a column that the statement names was inferred to be text.
void files_explain_error(Compiler *c, Span statement);

// Warns of the columns that it names and that a few odd values made text: 10 then sorts before 9.
void files_warn_of_text(Compiler *c, Span statement);
