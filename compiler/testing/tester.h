// What the parts of `stc test` share while they work on one test file: memory, the files that have
// been read, and the error. A part that fails records that, and returns NULL or false.
#pragma once
#include "compiler/base/compiler.h"
#include "stdlib/text.h"

typedef struct Tester {
    StdContext context; // Its arena holds everything.
    Compiler *c;        // Of the job. Until that is read, it only lends the arena.
    const char *error;  // Ready to print.
} Tester;

// A file of UTF-8. Offsets count from `text`, which is followed by a NUL.
typedef struct Document {
    const char *path;
    const char *text;
    int32_t length;
    int32_t start; // Past any byte-order mark.
} Document;

typedef struct Place {
    const Document *document;
    Span span;
    int line;
} Place;

// A line of a document.
typedef struct Line {
    Place place; // Of its text, without the spaces around it.
    Span whole;  // With those, and with its line break.
} Line;
typedef LIST(Line) LineList;

#define TEST_PUSH(t, list, ...) LIST_PUSH(&(t)->context.arena, list, __VA_ARGS__)
#define TEST_ARRAY(t, Type, count) ARENA_ARRAY(&(t)->context.arena, Type, count)
#define TEST_FORMAT(t, ...) std_arena_format(&(t)->context.arena, __VA_ARGS__)

// Records an error, unless there is one. The place may be zeroed, and the hint NULL.
bool test_error(Tester *t, Place place, const char *hint, const char *format, ...) STD_PRINTF(4);

// "did you mean ...?" if a candidate is near the name, and otherwise the list of them.
const char *test_suggest(Tester *t, const char *name, NameList candidates, const char *subject);

// `use` is where the file was named.
Document *document_read(Tester *t, const char *path, Place use);
bool document_check_encoding(Tester *t, const Document *document);
LineList document_lines(Tester *t, const Document *document);

// The first line break of the document, or a line feed.
const char *document_line_break(const Document *document);

// A path that the document gives, which counts from the document's folder.
const char *document_resolve(Tester *t, const Document *document, const char *path);

static inline StdBytes place_bytes(Place place) {
    return (StdBytes){place.document->text + place.span.start, place.span.end - place.span.start};
}

// The part of the place from `start` up to `end`, without the spaces around it.
Place place_part(Place place, const char *start, const char *end);

const char *test_string(Tester *t, StdBytes bytes);
void test_append(Tester *t, StdText *text, const char *format, ...) STD_PRINTF(3);
bool test_has_ending(const char *name, const char *ending); // In either letter case.
bool test_is_same_file(const char *path, const char *other);
