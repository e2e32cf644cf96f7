// Records diagnostics, and renders them for a terminal.
#include "compiler/base/compiler.h"
#include "compiler/base/secrets.h"
#include "stdlib/display.h"
#include "stdlib/nearest.h"

#include <sys/param.h>
#include <utf8proc.h>

// Characters of a long line that are shown before the place, and from it on.
enum { EXCERPT_BEFORE = 80, EXCERPT_AFTER = 100 };

Source diag_source(const Compiler *c, int32_t offset) {
    for (int i = c->sources.count - 1; i >= 0; i--) {
        if (c->sources.items[i].start <= offset) {
            return c->sources.items[i];
        }
    }
    return (Source){c->file_name, 0};
}

void *diag_error(Compiler *c, Span span, const char *format, ...) {
    if (!c->error.message) {
        va_list arguments;
        va_start(arguments, format);
        c->error = (Diagnostic){span, std_arena_format_list(c->arena, format, arguments), NULL};
        va_end(arguments);
    }
    return NULL;
}

void diag_warning(Compiler *c, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = std_arena_format_list(c->arena, format, arguments);
    va_end(arguments);
    LIST_EACH (warning, c->warnings) { // A view is bound at each use, but warned about once.
        if (warning->span.start == span.start && strcmp(warning->message, message) == 0) {
            return;
        }
    }
    LIST_PUSH(c->arena, &c->warnings, (Diagnostic){span, message, NULL});
}

void diag_hint(Compiler *c, const char *format, ...) {
    if (c->error.message && !c->error.hint) {
        va_list arguments;
        va_start(arguments, format);
        c->error.hint = std_arena_format_list(c->arena, format, arguments);
        va_end(arguments);
    }
}

void diag_suggest(Compiler *c, const char *name, NameList candidates) {
    const char *nearest = std_nearest_name(name, candidates.items, candidates.count);
    if (nearest) {
        diag_hint(c, "did you mean '%s'?", nearest);
    }
}

void diag_about(Compiler *c, const char *name) {
    c->error.name = name;
}

void diag_set_aside(Compiler *c, DiagnosticList *errors) {
    Diagnostic error = c->error;
    c->error = (Diagnostic){0};
    LIST_EACH (other, *errors) {
        if (other->span.start == error.span.start && strcmp(other->message, error.message) == 0) {
            return;
        }
    }
    LIST_PUSH(c->arena, errors, error);
}

typedef struct Character {
    int32_t code; // Safe to show: a space or U+FFFD stands for one that is not.
    int32_t size; // Bytes that it took in the text.
} Character;

static Character read_character(const char *at, const char *end) {
    enum { REPLACEMENT = 0xFFFD };
    int32_t code = 0;
    int32_t size = (int32_t)utf8proc_iterate((const uint8_t *)at, end - at, &code);
    if (size < 0) {
        return (Character){REPLACEMENT, 1};
    }
    if (code == '\t' || code == '\n' || code == '\r') {
        return (Character){' ', 1};
    }
    return (Character){std_display_is_unsafe(code) ? REPLACEMENT : code, size};
}

typedef struct Output {
    StdArena *arena;
    LIST(char) bytes;
} Output;

static void put_repeated(Output *out, char byte, int count) {
    for (int i = 0; i < count; i++) {
        LIST_PUSH(out->arena, &out->bytes, byte);
    }
}

// Returns the columns that the text takes in a terminal.
static int put_range(Output *out, const char *at, const char *end) {
    int width = 0;
    while (at < end) {
        Character character = read_character(at, end);
        uint8_t encoded[4];
        int size = (int)utf8proc_encode_char(character.code, encoded);
        for (int i = 0; i < size; i++) {
            LIST_PUSH(out->arena, &out->bytes, (char)encoded[i]);
        }
        width += utf8proc_charwidth(character.code);
        at += character.size;
    }
    return width;
}

static int put(Output *out, const char *text) {
    return put_range(out, text, text + strlen(text));
}

static int count_characters(const char *at, const char *end) {
    int count = 0;
    for (; at < end; count++) {
        at += read_character(at, end).size;
    }
    return count;
}

static const char *skip_characters(const char *at, const char *end, int count) {
    for (int i = 0; i < count && at < end; i++) {
        at += read_character(at, end).size;
    }
    return at;
}

typedef struct Place {
    const char *line_start;
    const char *start;
    const char *end; // Of the span's part of this line.
    const char *line_end;
    int line;
    int column;
} Place;

static Place locate(const Compiler *c, Span span) {
    const char *text = c->text + diag_source(c, span.start).start;
    Place place = {.line_start = text, .start = c->text + span.start, .line = 1};
    const char *text_end = c->sources.count > 0 ? strchr(place.start, '\0') : text + c->text_length;
    if (place.start - text >= 3 && strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
        place.line_start += 3;
    }
    for (const char *at = place.line_start; at < place.start; at++) {
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
            place.line++;
            place.line_start = at + 1;
        }
    }
    place.line_end = place.start;
    while (place.line_end < text_end && *place.line_end != '\n' && *place.line_end != '\r') {
        place.line_end++;
    }
    place.end = span.end < place.line_end - c->text ? c->text + span.end : place.line_end;
    place.column = count_characters(place.line_start, place.start) + 1;
    return place;
}

// Points the place into a copy of its surroundings that holds no password. If it is in a password,
// the message may quote that too.
static const char *hide_secrets(Compiler *c, Place *place, const char *message) {
    enum { REACH = 16 << 10 };
    const char *text = c->text + diag_source(c, (int32_t)(place->start - c->text)).start;
    const char *first = place->start - MIN(place->start - text, REACH);
    const char *last = place->start + MIN(place->line_end - place->start, REACH);
    char *copy = std_arena_copy(c->arena, first, (size_t)(last - first));
    NameList secrets = secrets_hide(c->arena, copy);
    const char *line_start = MAX(place->line_start, first);
    *place = (Place){copy + (line_start - first),
                     copy + (place->start - first),
                     copy + (MIN(place->end, last) - first),
                     copy + (last - first),
                     place->line,
                     place->column};
    LIST_EACH (secret, secrets) {
        const char *found = strstr(message, *secret);
        if (found && strncmp(place->start, "'*", 2) == 0) {
            message =
                FORMAT(c, "%.*s******%s", (int)(found - message), message, found + strlen(*secret));
        }
    }
    return message;
}

static void put_excerpt(Output *out, const Place *place) {
    int hidden = count_characters(place->line_start, place->start) - EXCERPT_BEFORE;
    const char *first = skip_characters(place->line_start, place->start, hidden);
    const char *last = skip_characters(place->start, place->line_end, EXCERPT_AFTER);
    const char *end = place->end < last ? place->end : last;

    int indent = put(out, hidden > 0 ? "..." : "");
    indent += put_range(out, first, place->start);
    int width = put_range(out, place->start, end);
    put_range(out, end, last);
    put(out, last < place->line_end ? "..." : "");
    put_repeated(out, '\n', 1);
    put_repeated(out, ' ', indent);
    put_repeated(out, '^', width > 0 ? width : 1);
}

static bool is_placed(const Compiler *c, Span span) {
    return c->text && span.end > 0 && span.start >= 0 && span.start <= span.end &&
           span.start <= c->text_length;
}

static const char *shown(Compiler *c, const char *text) {
    Output out = {.arena = c->arena};
    put(&out, text);
    put_repeated(&out, '\0', 1);
    return out.bytes.items;
}

DiagnosticParts diag_parts(Compiler *c, const Diagnostic *diagnostic) {
    Span span = diagnostic->span;
    DiagnosticParts parts = {diagnostic->message};
    if (is_placed(c, span)) {
        int32_t end_offset = MIN(span.end, c->text_length);
        Place start = locate(c, span);
        Place end = locate(c, (Span){end_offset, end_offset});
        parts.start = (Position){start.line, start.column};
        parts.end = (Position){end.line, end.column};
        parts.message = hide_secrets(c, &start, parts.message);
    }
    parts.message = shown(c, parts.message);
    parts.hint = diagnostic->hint ? shown(c, diagnostic->hint) : NULL;
    return parts;
}

const char *diag_render(Compiler *c, const Diagnostic *diagnostic, const char *severity) {
    Span span = diagnostic->span;
    bool has_place = is_placed(c, span);
    Place place = has_place ? locate(c, span) : (Place){0};
    const char *message =
        has_place ? hide_secrets(c, &place, diagnostic->message) : diagnostic->message;
    Output out = {.arena = c->arena};
    const char *name = has_place ? diag_source(c, span.start).name : NULL;
    name = name ? name : c->file_name;
    put(&out, name ? name : "<sql>");
    if (has_place) {
        put(&out, FORMAT(c, ":%d:%d", place.line, place.column));
    }
    put(&out, FORMAT(c, ": %s: %s", severity, message));
    if (has_place) {
        put_repeated(&out, '\n', 1);
        put_excerpt(&out, &place);
    }
    if (diagnostic->hint) {
        put_repeated(&out, has_place ? ' ' : '\n', 1);
        put(&out, diagnostic->hint);
    }
    put_repeated(&out, '\0', 1);
    return out.bytes.items;
}
