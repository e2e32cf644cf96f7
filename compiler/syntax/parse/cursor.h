// The parser's place in the tokens, and its errors.
//
// An error moves the cursor to the end of the script, where nothing more matches. So every loop
// ends and every rule returns a well-formed node, and only the entry points check for failure.
//
// A phrase is one or more words in upper case, or symbols, with single spaces: "GROUP BY", "( *".
#pragma once
#include "compiler/syntax/ast.h"
#include "compiler/syntax/lexer.h"

enum { PARSER_MAX_TRIED = 96 };

typedef struct Parser {
    Compiler *c;
    StdArena *arena;
    const Token *first;
    const Token *token; // The next to be read.
    const Token *end;
    bool has_failed;

    const Token *furthest;               // Where a phrase last stopped matching.
    const char *tried[PARSER_MAX_TRIED]; // The rests of the phrases that stopped there.
    int tried_count;
    const Token *bare_alias; // The last alias without AS, which may be a misspelt keyword.

    int depth;               // Of the node being parsed.
    int deepest;             // Of all that has been parsed at this depth or below.
    int64_t repeated_tokens; // How much longer the statement is with repeated operands written out.

    const AstTermList *arguments; // What each ? of a list of terms stands for. NULL in a script.
    int marker_count;
} Parser;

// The token `ahead` places on, or the end.
const Token *parser_peek(const Parser *p, int ahead);
const Token *parser_advance(Parser *p); // Returns the token that it passes.

bool token_is(const Token *token, const char *word);
bool token_is_name(const Token *token);

bool parser_at(const Parser *p, const char *phrase);
bool parser_accept(Parser *p, const char *phrase); // Passes the phrase if it is next.
void parser_expect(Parser *p, const char *phrase);
void parser_close_list(Parser *p); // Expects ")", where a comma could have come too.

// Each passes the first of the phrases that is next, and returns its index. If none is,
// parser_accept_any returns -1, and parser_expect_any fails and returns 0.
int parser_accept_any(Parser *p, const char *const *phrases, int count);
int parser_expect_any(Parser *p, const char *const *phrases, int count);
#define PARSER_ACCEPT_ANY(p, phrases) parser_accept_any(p, phrases, STD_COUNT(phrases))
#define PARSER_EXPECT_ANY(p, phrases) parser_expect_any(p, phrases, STD_COUNT(phrases))

// From `start` to the last token that was passed.
Span parser_span(const Parser *p, const Token *start);

void parser_error(Parser *p, Span span, const char *format, ...) STD_PRINTF(3);

// "expected WHAT, found ...", with a hint where a word looks misspelt or is reserved.
void parser_expected(Parser *p, const char *what);
void parser_expected_name(Parser *p, const char *what); // Where only a name can stand.

// Fails with "PHRASE is not supported" if the phrase is next.
void parser_refuse(Parser *p, const char *phrase);

// These bound the tree's depth. A rule that can recurse runs between parser_descend and
// parser_ascend, which takes what the first returned. parser_wrap says that all that the rule has
// parsed so far becomes the child of a new node, as each operator of a + b + c does.
int parser_descend(Parser *p);
void parser_ascend(Parser *p, int outer_deepest);
void parser_wrap(Parser *p);
void parser_graft(Parser *p, int depth); // The node at hand is a whole tree, of that depth.
