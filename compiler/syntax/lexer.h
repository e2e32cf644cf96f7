// Cuts a script into tokens. Spaces, comments and byte order marks leave none.
#pragma once
#include "compiler/base/compiler.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD, // A keyword or a name.
    TOKEN_QUOTED_NAME,
    TOKEN_SYMBOL, // Punctuation or an operator; also the two ends of a hint.
    TOKEN_INTEGER,
    TOKEN_DECIMAL,
    TOKEN_DOUBLE,
    TOKEN_STRING, // Also the bare key and value of SET key=value.
    TOKEN_BINARY,
    TOKEN_CODE, // $$ text $$ or $tag$ text $tag$, in a statement about a function.
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Span span;
    int32_t length;
    const char *text; // With quotes and escapes undone, followed by a NUL.
    const char *word; // A word in upper case, a symbol, or "" for the other kinds.
    int32_t closer;   // Of "(": how many tokens ahead its ")" is, or 0 if it has none.
    bool is_reserved;
} Token;
typedef LIST(Token) TokenList;

// Reads the last source of c->text. The last token is the only TOKEN_END.
bool lex_script(Compiler *c, TokenList *tokens);

// For a script that has an error: reads from `start` through the semicolon that ends a statement or
// a statement set, and returns the offset after it. It records the first error, and reads on.
int32_t lex_statement(Compiler *c, int32_t start, TokenList *tokens);

// Records the error for SQL that nests deeper than AST_MAX_DEPTH.
void lex_report_depth(Compiler *c, Span span);
