// Reads the lines, and the messages, of the json format.
#include "runtime/formats/json/object.h"
#include "runtime/formats/json/parts.h"

enum { MOST_POOR_RUNS = 2 };

typedef struct JsonReader {
    RtReader base;
    RtJsonObjects objects;

    // Whole lines: first the chunk's own, then a copy of an unterminated last one.
    const char *text;
    const char *end;
    int32_t text_place; // The offset in the chunk of what `text` holds.
    const char *position;
    bool is_in_array; // `position` is after a comma of a line's array.
    int32_t line_count;
    int32_t poor_run_count; // Of the latest runs, in which reading the lines together did not pay.
} JsonReader;

// A query that leaves columns out would not have shown a further one either.
static const RtJsonMember *lost_member(const JsonReader *reader) {
    const RtSchema *schema = reader->base.schema;
    return schema->is_lossless && schema->cell_count == schema->column_count
               ? rt_json_stray_member(&reader->objects)
               : NULL;
}

static int32_t place_of(const JsonReader *reader, const char *position) {
    return reader->text_place + (int32_t)(position - reader->text);
}

// Moves on from the chunk's whole lines. Returns false if there is nothing more to read.
static bool open_last_line(JsonReader *reader) {
    RtChunk *chunk = reader->base.chunk;
    if (reader->text != chunk->data) {
        return false;
    }
    int32_t place = place_of(reader, reader->end);
    chunk->consumed = chunk->is_last ? chunk->size : place;
    chunk->line_count = reader->line_count;
    if (chunk->consumed == place) {
        return false;
    }
    size_t length = (size_t)(chunk->size - place);
    char *line = std_arena_copy(&reader->base.context->arena, chunk->data + place, length);
    line[length] = '\n';
    reader->text = reader->position = line;
    reader->end = line + length + 1;
    reader->text_place = place;
    return true;
}

// Passes what follows an object: the comma before the next of its array, or the end of its line.
static const char *finish_object(JsonReader *reader, const char *position, bool is_in_array) {
    StdJsonSyntax *syntax = &reader->objects.syntax;
    position = std_json_skip_space(position);
    if (is_in_array && *position == ',') {
        reader->is_in_array = true;
        return position + 1;
    }
    if (is_in_array && *position != ']') {
        return std_json_problem(syntax, position, "expected ',' or ']'");
    }
    if (*position == (is_in_array ? ']' : ',')) { // Flink lets a comma trail an object.
        position = std_json_skip_space(position + 1);
    }
    if (*position != '\n') {
        return std_json_problem(syntax, position,
                                reader->base.chunk->messages ? "expected the end of the message"
                                                             : "expected the end of the line");
    }
    reader->is_in_array = false;
    reader->line_count++;
    return position + 1;
}

// Reads the next object, or passes a line that has none. Returns NULL at an error.
static const char *read_record(JsonReader *reader, RtCell *cells, bool *is_row) {
    StdJsonSyntax *syntax = &reader->objects.syntax;
    const char *position = reader->position;
    bool is_in_array = reader->is_in_array;
    if (STD_UNLIKELY(*position != '{')) {
        position = std_json_skip_space(position);
        if (!is_in_array && *position == '[') {
            is_in_array = true;
            position = std_json_skip_space(position + 1);
        }
        if (!reader->is_in_array && *position == (is_in_array ? ']' : '\n')) {
            return finish_object(reader, position, is_in_array);
        }
        if (*position != '{') {
            return std_json_problem(syntax, position, "expected an object");
        }
    }
    position = reader->objects.read(&reader->objects, position + 1, cells);
    const char *missing = position && reader->base.fails_on_missing_field
                              ? rt_json_missing_column(&reader->objects)
                              : NULL;
    if (missing) {
        return std_json_problem(syntax, NULL, missing);
    }
    if (position && lost_member(reader)) {
        return std_json_problem(syntax, NULL, NULL);
    }
    *is_row = true;
    return position ? finish_object(reader, position, is_in_array) : NULL;
}

static const char *end_of_line(const JsonReader *reader) {
    return memchr(reader->position, '\n', (size_t)(reader->end - reader->position));
}

// A problem without a position is the name of a missing column, or NULL for a lost member.
static void refuse_record(const JsonReader *reader) {
    const RtReader *base = &reader->base;
    const StdJsonSyntax *syntax = &reader->objects.syntax;
    const char *position = syntax->problem_position;
    RtExtent record = {place_of(reader, reader->position)};
    if (!syntax->problem) {
        rt_json_refuse_member(base, record, lost_member(reader));
    } else if (!position) {
        rt_reader_refuse(base, record, RT_JSON_MISSING_FIELD, syntax->problem);
    } else if (*std_json_skip_space(position) == '\n' && base->chunk->messages) {
        rt_reader_refuse(base, record,
                         "malformed JSON: the message ends in the middle of a record");
    } else if (*std_json_skip_space(position) == '\n') {
        rt_reader_refuse(base, record,
                         "malformed JSON: the line ends in the middle of a record; each record "
                         "must be on one line, as `jq -c .` writes them");
    } else {
        rt_reader_refuse(
            base, record, "malformed JSON: %s at '%s'", syntax->problem,
            rt_reader_excerpt(base, position, (int32_t)(end_of_line(reader) - position)));
    }
}

// Returns the end of the good object that starts the text, or NULL.
static const char *read_plain_object(JsonReader *reader, const char *text, RtCell *cells) {
    RtJsonObjects *objects = &reader->objects;
    const char *end = *text == '{' ? objects->read(objects, text + 1, cells) : NULL;
    bool lacks_field =
        end && reader->base.fails_on_missing_field && rt_json_missing_column(objects);
    return lacks_field || (end && lost_member(reader)) ? NULL : end;
}

// Whether the line holds one good object and nothing else.
static bool read_plain_line(JsonReader *reader, const char *line, RtCell *cells) {
    const char *end = read_plain_object(reader, line, cells);
    return end && rt_json_ends_line(end);
}

// Reads plain lines into the rows from `row` on, on the guess that most are like the object just
// read. Returns their number.
static int32_t read_run(JsonReader *reader, int32_t row) {
    ptrdiff_t cell_count = reader->base.schema->cell_count;
    RtCell *cells = &reader->base.cells[row * cell_count];
    RtJsonLines lines;
    lines.starts[0] = reader->position;
    lines.count = RT_READER_ROWS - row;
    RT_BEST_KERNEL(rt_json_read_lines)(&reader->objects, &lines, reader->end, cells);
    int32_t count = lines.count;
    for (uint64_t unread = lines.unread; unread; unread &= unread - 1) {
        int32_t i = __builtin_ctzll(unread);
        if (!read_plain_line(reader, lines.starts[i], &cells[i * cell_count])) {
            count = i;
            break;
        }
    }
    bool is_poor = count - __builtin_popcountll(lines.unread) < lines.count * 3 / 4;
    reader->poor_run_count = is_poor ? reader->poor_run_count + 1 : 0;
    for (int32_t i = 0; i < count; i++) {
        reader->base.places[row + i] = place_of(reader, lines.starts[i]);
    }
    reader->position = lines.starts[count];
    reader->line_count += count;
    return count;
}

static int32_t read_rows(RtReader *base) {
    JsonReader *reader = (JsonReader *)base;
    ptrdiff_t cell_count = base->schema->cell_count;
    int32_t row = 0;
    while (row < RT_READER_ROWS && (reader->position < reader->end || open_last_line(reader))) {
        bool is_row = false;
        const char *next = read_record(reader, &base->cells[row * cell_count], &is_row);
        if (STD_LIKELY(next)) {
            base->places[row] = place_of(reader, reader->position);
            reader->position = next;
            row += is_row;
            if (row == 1 && is_row && !reader->is_in_array && next < reader->end &&
                reader->poor_run_count < MOST_POOR_RUNS) {
                row += read_run(reader, row);
            }
        } else if (base->ignores_errors) {
            base->chunk->skipped_count++;
            reader->position = finish_object(reader, end_of_line(reader), false);
        } else if (row == 0) {
            refuse_record(reader);
            reader->position = finish_object(reader, end_of_line(reader), false);
        } else {
            break;
        }
    }
    return row;
}

// ---- Messages

// The grammar ends at a line feed. Within a message one is a space, or a character of a string.
static StdBytes join_lines(StdContext *context, StdBytes message) {
    char *line = std_arena_allocate(&context->arena, (size_t)message.length * 2 + 1);
    int32_t length = 0;
    bool is_in_string = false;
    bool is_escaped = false;
    for (const char *byte = message.data; byte < message.data + message.length; byte++) {
        if (*byte == '\n' && is_in_string && !is_escaped) {
            line[length++] = '\\';
            line[length++] = 'n';
        } else {
            line[length++] = (char)(*byte == '\n' ? ' ' : *byte);
        }
        is_in_string ^= *byte == '"' && !is_escaped;
        is_escaped = is_in_string && *byte == '\\' && !is_escaped;
    }
    line[length] = '\n';
    return (StdBytes){line, length};
}

static void begin_message(RtReader *base, StdBytes message) {
    JsonReader *reader = (JsonReader *)base;
    if (memchr(message.data, '\n', (size_t)message.length)) {
        message = join_lines(base->context, message);
    }
    bool has_byte_order_mark = memcmp(message.data, "\xef\xbb\xbf", 3) == 0;
    reader->text = message.data;
    reader->position = message.data + (has_byte_order_mark ? 3 : 0);
    reader->end = message.data + message.length + 1;
}

static bool read_plain_message(JsonReader *reader, StdBytes message, RtCell *cells) {
    const char *end = read_plain_object(reader, message.data, cells);
    return end && end + (*end == '\n' && end < message.data + message.length) ==
                      message.data + message.length;
}

static bool is_line(const RtJsonLines *lines, int32_t index, StdBytes message) {
    return index < lines->count && !(lines->unread >> index & 1) &&
           lines->starts[index] == message.data &&
           lines->starts[index + 1] == message.data + message.length + 1;
}

// The messages after the first are read as a run of lines. One that proves to be no such line is
// read again by itself.
static int32_t read_messages(RtReader *base, const StdBytes *messages, int32_t count) {
    JsonReader *reader = (JsonReader *)base;
    ptrdiff_t cell_count = base->schema->cell_count;
    if (!read_plain_message(reader, messages[0], base->cells)) {
        return 0;
    }
    RtJsonLines lines;
    lines.count = 0;
    if (count > 1 && reader->poor_run_count < MOST_POOR_RUNS) {
        StdBytes last = messages[count - 1];
        lines.starts[0] = messages[1].data;
        lines.count = count - 1;
        RT_BEST_KERNEL(rt_json_read_lines)(&reader->objects, &lines, last.data + last.length + 1,
                                           base->cells + cell_count);
    }
    int32_t row = 1;
    int32_t line_count = 0;
    for (; row < count; row++) {
        if (STD_LIKELY(is_line(&lines, row - 1, messages[row]))) {
            line_count++;
        } else if (!read_plain_message(reader, messages[row], &base->cells[row * cell_count])) {
            break;
        }
    }
    if (lines.count > 0) {
        reader->poor_run_count = line_count < lines.count * 3 / 4 ? reader->poor_run_count + 1 : 0;
    }
    return row;
}

RtReader *rt_json_open(StdContext *context, RtChunk *chunk, const RtSchema *schema,
                       int32_t fails_on_missing_field) {
    JsonReader *reader = ARENA_NEW(&context->arena, JsonReader);
    rt_reader_init(&reader->base, context, chunk, schema);
    reader->base.read = read_rows;
    reader->base.begin_message = begin_message;
    reader->base.read_messages = read_messages;
    rt_json_objects_init(&reader->objects, context, schema);
    reader->base.split = rt_json_split;
    reader->base.fails_on_missing_field = fails_on_missing_field;
    const char *line_feed = memrchr(chunk->data, '\n', (size_t)chunk->size);
    reader->text = chunk->data;
    reader->position = chunk->data;
    if (line_feed || chunk->is_last) {
        reader->position += rt_reader_byte_order_mark(&reader->base, "save it as UTF-8");
    }
    reader->end = line_feed ? line_feed + 1 : reader->position;
    return &reader->base;
}
