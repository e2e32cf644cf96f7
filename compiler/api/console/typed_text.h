// Finds the tokens and statements of SQL that may be unfinished or wrong.
#pragma once
#include "compiler/api/environment.h"
#include "compiler/syntax/parse/cursor.h"

typedef struct TypedText {
    TokenList tokens; // Their spans count from the start of the SQL. None is TOKEN_END.
    char unclosed;    // As in StcStatementPlace. The tokens then end before it.
    int32_t unclosed_start;
} TypedText;

// A compiler that has the environment's catalog and settings and only this SQL for its text. What
// it allocates lasts until the call on the environment returns, and its errors go unreported.
Compiler typed_text_compiler(StcEnvironment *env, const char *sql, size_t length);

// A character that the lexer refuses reads as a question mark, and is left for the parser to find.
TypedText typed_text_read(StcEnvironment *env, const char *sql, size_t length);

// The position after the semicolon that ends the statement which starts at `first`, or -1.
int typed_text_statement_end(TokenList tokens, int first);

// Fails on SQL that is NULL or too long.
bool typed_text_check(StcEnvironment *env, const char *sql);

// `words` are parted by spaces, with one at each end: " FROM JOIN ".
bool token_is_among(const Token *token, const char *words);
