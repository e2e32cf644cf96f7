// The names that an unfinished statement can refer to, going by its tokens and the catalog.
#pragma once
#include "compiler/api/console/typed_text.h"

// Whether the name of a table comes after the token at this position.
bool names_table_follows(TokenList statement, int position);

// The dotted name that ends with the token at this position.
NameList names_path_ending_at(Compiler *c, TokenList statement, int position);

// The columns of the tables and files that the statement names. While it names none, those of all
// the tables of the current database.
NameList names_of_columns(StcEnvironment *env, Compiler *c, TokenList statement);

// What can follow the path and a dot: the columns of an alias or a table, the fields of a ROW, the
// tables of a database, or the databases of a catalog.
NameList names_within(StcEnvironment *env, Compiler *c, TokenList statement, NameList path);
