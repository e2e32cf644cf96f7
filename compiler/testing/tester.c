#include "compiler/testing/tester.h"

#include "compiler/api/stc.h"
#include "compiler/base/spelling.h"
#include "runtime/files.h"
#include "stdlib/nearest.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

bool test_error(Tester *t, Place place, const char *hint, const char *format, ...) {
    if (t->error) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = std_arena_format_list(&t->context.arena, format, arguments);
    va_end(arguments);
    const Document *document = place.document;
    if (!document) {
        t->error = TEST_FORMAT(t, "error: %s%s%s", message, hint ? "\n" : "", hint ? hint : "");
        return false;
    }
    Compiler c = {.arena = &t->context.arena,
                  .file_name = document->path,
                  .text = document->text,
                  .text_length = document->length};
    t->error = diag_render(&c, &(Diagnostic){place.span, message, hint}, "error");
    return false;
}

const char *test_suggest(Tester *t, const char *name, NameList candidates, const char *subject) {
    const char *nearest = std_nearest_name(name, candidates.items, candidates.count);
    if (nearest) {
        return TEST_FORMAT(t, "did you mean '%s'?", nearest);
    }
    return TEST_FORMAT(t, "%s %s", subject,
                       candidates.count > 0 ? spelling_joined(t->c, candidates, ", ") : "none");
}

// ---- Documents

// On failure errno is set.
static bool read_whole(const char *path, char *text, size_t size) {
    RtHost host = rt_host_system();
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    bool is_read = rt_read_fully(&host, descriptor, text, size) >= 0;
    close(descriptor);
    return is_read;
}

Document *document_read(Tester *t, const char *path, Place use) {
    struct stat status;
    if (stat(path, &status) != 0) {
        test_error(t, use, NULL, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        test_error(t, use, NULL, "%s is not a plain file", path);
        return NULL;
    }
    if (status.st_size > STC_SCRIPT_LIMIT_BYTES) {
        test_error(t, use, NULL, "%s is longer than the limit of %d MB", path,
                   STC_SCRIPT_LIMIT_BYTES >> 20);
        return NULL;
    }
    char *text = std_arena_zeroed(&t->context.arena, (size_t)status.st_size + 1);
    if (!read_whole(path, text, (size_t)status.st_size)) {
        test_error(t, use, NULL, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    Document *document = TEST_ARRAY(t, Document, 1);
    *document = (Document){path, text, (int32_t)status.st_size,
                           strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0};
    return document;
}

bool document_check_encoding(Tester *t, const Document *document) {
    for (int32_t offset = 0, size = 0; offset < document->length; offset += size) {
        uint8_t byte = (uint8_t)document->text[offset];
        size = byte < 0x80 ? byte != 0 : std_utf8_sequence_size(document->text + offset);
        if (size == 0) {
            return test_error(t, (Place){document, {offset, offset + 1}},
                              "save the file in that encoding", "the text is not UTF-8");
        }
    }
    return true;
}

Place place_part(Place place, const char *start, const char *end) {
    StdBytes text = std_bytes_trim(start, (int32_t)(end - start));
    place.span.start = (int32_t)(text.data - place.document->text);
    place.span.end = place.span.start + text.length;
    return place;
}

static int32_t line_break_length(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
}

LineList document_lines(Tester *t, const Document *document) {
    LineList lines = {0};
    for (int32_t start = document->start; start < document->length;) {
        const char *text = document->text + start;
        const char *end = text + strcspn(text, "\r\n");
        Span whole = {start, start + (int32_t)(end - text) + line_break_length(end)};
        Place place = place_part((Place){document, .line = lines.count + 1}, text, end);
        TEST_PUSH(t, &lines, (Line){place, whole});
        start = whole.end;
    }
    return lines;
}

const char *document_line_break(const Document *document) {
    const char *first = document->text + strcspn(document->text, "\r\n");
    return *first != '\r' ? "\n" : first[1] == '\n' ? "\r\n" : "\r";
}

const char *document_resolve(Tester *t, const Document *document, const char *path) {
    const char *slash = strrchr(document->path, '/');
    return !slash || *path == '/'
               ? path
               : TEST_FORMAT(t, "%.*s/%s", (int)(slash - document->path), document->path, path);
}

// ---- Text

const char *test_string(Tester *t, StdBytes bytes) {
    return bytes.length > 0 ? std_arena_copy(&t->context.arena, bytes.data, (size_t)bytes.length)
                            : std_text_bytes((StdText){0}).data;
}

void test_append(Tester *t, StdText *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *more = std_arena_format_list(&t->context.arena, format, arguments);
    va_end(arguments);
    std_text_append_string(&t->context, text, more);
}

bool test_has_ending(const char *name, const char *ending) {
    size_t length = strlen(name);
    return length >= strlen(ending) && strcasecmp(name + length - strlen(ending), ending) == 0;
}

bool test_is_same_file(const char *path, const char *other) {
    struct stat left;
    struct stat right;
    return strcmp(path, other) == 0 || (stat(path, &left) == 0 && stat(other, &right) == 0 &&
                                        left.st_dev == right.st_dev && left.st_ino == right.st_ino);
}
