// Reads the change-data-capture formats: a reader of the json format finds the members of each
// message, and this one unpacks the rows among them.
#include "runtime/formats/changes.h"

#include "runtime/formats/json/object.h"
#include "runtime/formats/json/parts.h"
#include "stdlib/scanner.h"

enum { NO_ROWS = -1, ROWS_OF_UPDATE = 2 };

typedef struct Operation {
    const char *name;
    int32_t kind; // Of its last row, or NO_ROWS.
} Operation;

typedef struct Dialect {
    Operation operations[4];
    bool has_batches;     // The rows come in arrays.
    bool has_partial_old; // An old row has only the columns that changed, and a deletion none.
} Dialect;

static const Dialect dialects[] = {
    [RT_DEBEZIUM] =
        {{{"c", RT_INSERT}, {"r", RT_INSERT}, {"u", RT_UPDATE_AFTER}, {"d", RT_DELETE}}},
    [RT_CANAL] = {{{"INSERT", RT_INSERT},
                   {"UPDATE", RT_UPDATE_AFTER},
                   {"DELETE", RT_DELETE},
                   {"CREATE", NO_ROWS}},
                  .has_batches = true,
                  .has_partial_old = true},
    [RT_MAXWELL] = {{{"insert", RT_INSERT}, {"update", RT_UPDATE_AFTER}, {"delete", RT_DELETE}},
                    .has_partial_old = true},
    [RT_OGG] = {{{"I", RT_INSERT}, {"U", RT_UPDATE_AFTER}, {"D", RT_DELETE}}},
};

typedef struct ChangeReader {
    RtReader base;
    const RtChangeOptions *options;
    const Dialect *dialect;
    const RtNamePattern *includes[RT_MESSAGE_FIXED_COUNT];
    RtJsonObjects payloads;
    RtJsonObjects rows;

    RtReader *messages;
    int32_t message_count;
    int32_t next_message;

    // The message that is being unpacked.
    RtCell *message;
    RtCell *metadata;
    int32_t place;
    int32_t kind;
    RtCells images;     // An object for each row.
    RtCells old_images; // Likewise, in an update.
    int32_t next_image;
    RtCells members;
} ChangeReader;

static StdArena *arena_of(const ChangeReader *reader) {
    return &reader->base.context->arena;
}

static const char *member_name(const ChangeReader *reader, int32_t cell) {
    const RtSchema *schema = reader->messages->schema;
    return rt_schema_string(schema, schema->columns[cell].name_offset);
}

static bool is_text(const RtCell *cell, const char *text) {
    return cell->kind == RT_CELL_TEXT && std_is_word((StdBytes){cell->data, cell->length}, text);
}

// ---- Messages. A function that returns a string returns NULL, or what is wrong.

static const char *unwrap(ChangeReader *reader, const RtCell *outer) {
    int32_t count = reader->messages->schema->cell_count;
    if (!reader->options->is_wrapped) {
        memcpy(reader->message, outer, sizeof(RtCell) * (size_t)count);
        return NULL;
    }
    if (!rt_json_is_object(&outer[RT_MESSAGE_PAYLOAD])) {
        return "the message has no 'payload', but 'debezium-json.schema-include' is set";
    }
    reader->payloads.read(&reader->payloads, outer[RT_MESSAGE_PAYLOAD].data + 1, reader->message);
    for (int32_t i = RT_MESSAGE_FIXED_COUNT; i < count; i++) {
        if (reader->message[i].kind == RT_CELL_NULL) {
            reader->message[i] = outer[i]; // The schema lies outside the payload.
        }
    }
    return NULL;
}

static bool is_included(const ChangeReader *reader) {
    for (int32_t i = RT_MESSAGE_DATABASE; i <= RT_MESSAGE_TABLE; i++) {
        const RtCell *cell = &reader->message[i];
        if (reader->includes[i] &&
            (cell->kind == RT_CELL_NULL ||
             !rt_name_pattern_matches(reader->base.context, reader->includes[i],
                                      (StdBytes){cell->data, cell->length}))) {
            return false;
        }
    }
    return true;
}

static const char *read_operation(ChangeReader *reader) {
    const RtCell *cell = &reader->message[RT_MESSAGE_OPERATION];
    const Operation *operations = reader->dialect->operations;
    for (int i = 0; i < STD_COUNT(reader->dialect->operations) && operations[i].name; i++) {
        if (is_text(cell, operations[i].name)) {
            reader->kind = operations[i].kind;
            return NULL;
        }
    }
    const char *name = member_name(reader, RT_MESSAGE_OPERATION);
    if (cell->kind != RT_CELL_NULL) {
        return std_arena_format(arena_of(reader), "the message has an unknown '%s': '%s'", name,
                                rt_reader_excerpt(&reader->base, cell->data, cell->length));
    }
    bool seems_wrapped = reader->options->dialect == RT_DEBEZIUM &&
                         reader->message[RT_MESSAGE_PAYLOAD].kind == RT_CELL_NESTED;
    return std_arena_format(
        arena_of(reader), "the message has no '%s'%s", name,
        seems_wrapped ? "; to read its 'payload', set 'debezium-json.schema-include' = 'true'"
                      : "");
}

static const char *find_images(ChangeReader *reader, int32_t member, RtCells *images) {
    const RtCell *cell = &reader->message[member];
    const Dialect *dialect = reader->dialect;
    bool is_valid = true;
    if (dialect->has_batches) {
        is_valid = rt_json_split_collection(reader->base.context, cell, RT_SHAPE_ARRAY, images);
    } else {
        images->count = 0;
        LIST_PUSH(arena_of(reader), images, *cell);
    }
    LIST_EACH (image, *images) {
        is_valid = is_valid && rt_json_is_object(image);
    }
    if (is_valid) {
        return NULL;
    }
    bool lacks_before = member == RT_MESSAGE_OLD && !dialect->has_partial_old;
    return std_arena_format(arena_of(reader), "'%s' of the message is not %s%s",
                            member_name(reader, member),
                            dialect->has_batches ? "an array of objects" : "an object",
                            lacks_before ? "; a PostgreSQL table needs REPLICA IDENTITY FULL" : "");
}

static RtCell find_metadata(ChangeReader *reader, const RtMetadataPath *path) {
    RtCell found = reader->message[path->cell];
    if (*path->key) {
        rt_json_split_collection(reader->base.context, &found, RT_SHAPE_MAP, &reader->members);
        found = (RtCell){.kind = RT_CELL_NULL};
        for (int32_t i = 0; i < reader->members.count; i += 2) {
            if (is_text(&reader->members.items[i], path->key)) {
                found = reader->members.items[i + 1];
            }
        }
    }
    return found;
}

static void read_metadata(ChangeReader *reader) {
    const RtSchema *schema = reader->base.schema;
    int32_t first = reader->rows.schema->column_count;
    for (int32_t i = 0; first + i < schema->column_count; i++) {
        reader->metadata[i] = find_metadata(reader, &reader->options->metadata[i]);
        if (reader->metadata[i].kind == RT_CELL_NESTED && schema->columns[first + i].is_text) {
            rt_json_print_nested(&reader->rows.syntax, &reader->metadata[i], false);
        }
    }
}

static const char *open_message(ChangeReader *reader) {
    const RtReader *messages = reader->messages;
    ptrdiff_t index = reader->next_message;
    reader->place = messages->places[index];
    reader->images.count = reader->next_image = 0;
    const char *problem = unwrap(reader, &messages->cells[index * messages->schema->cell_count]);
    if (problem || !is_included(reader)) {
        return problem;
    }
    problem = read_operation(reader);
    if (problem || reader->kind == NO_ROWS) {
        return problem;
    }
    read_metadata(reader);
    bool is_old = reader->kind == RT_DELETE && !reader->dialect->has_partial_old;
    problem = find_images(reader, is_old ? RT_MESSAGE_OLD : RT_MESSAGE_NEW, &reader->images);
    if (problem || reader->kind != RT_UPDATE_AFTER) {
        return problem;
    }
    problem = find_images(reader, RT_MESSAGE_OLD, &reader->old_images);
    bool lacks_old = !problem && reader->old_images.count < reader->images.count;
    return lacks_old ? "the message has fewer rows in 'old' than in 'data'" : problem;
}

// ---- Rows

static RtCell *fill_row(ChangeReader *reader, int32_t row, int32_t kind, const RtCell *image) {
    RtReader *base = &reader->base;
    RtCell *cells = &base->cells[(ptrdiff_t)row * base->schema->cell_count];
    reader->rows.read(&reader->rows, image->data + 1, cells);
    int32_t first = reader->rows.schema->cell_count;
    for (int32_t i = first; i < base->schema->cell_count; i++) {
        cells[i] = reader->metadata[i - first];
    }
    base->places[row] = reader->place;
    base->kinds[row] = (uint8_t)kind;
    return cells;
}

// Returns the number of rows that the next image gave.
static int32_t unpack_image(ChangeReader *reader, int32_t row) {
    int32_t index = reader->next_image++;
    if (reader->kind != RT_UPDATE_AFTER) {
        fill_row(reader, row, reader->kind, &reader->images.items[index]);
        return 1;
    }
    const RtCell *after = fill_row(reader, row + 1, RT_UPDATE_AFTER, &reader->images.items[index]);
    RtCell *before = fill_row(reader, row, RT_UPDATE_BEFORE, &reader->old_images.items[index]);
    if (reader->dialect->has_partial_old) {
        const RtSchema *schema = reader->rows.schema;
        const bool *is_present = rt_json_present_columns(&reader->rows);
        for (int32_t i = 0; i < schema->column_count; i++) {
            int32_t cell = schema->columns[i].cell;
            if (cell >= 0 && !is_present[i]) {
                before[cell] = after[cell];
            }
        }
    }
    return ROWS_OF_UPDATE;
}

// Returns false if there is none, or if asking for more could fail the job while rows are waiting.
static bool has_message(ChangeReader *reader, int32_t row_count) {
    if (reader->next_message == reader->message_count && row_count == 0) {
        reader->message_count = reader->messages->read(reader->messages);
        reader->next_message = 0;
    }
    return reader->next_message < reader->message_count;
}

static int32_t read_rows(RtReader *base) {
    ChangeReader *reader = (ChangeReader *)base;
    int32_t row = 0;
    while (row + ROWS_OF_UPDATE <= RT_READER_ROWS) {
        if (reader->next_image < reader->images.count) {
            row += unpack_image(reader, row);
            continue;
        }
        if (!has_message(reader, row)) {
            break;
        }
        const char *problem = open_message(reader);
        if (problem) {
            reader->images.count = 0;
            if (base->ignores_errors) {
                base->chunk->skipped_count++;
            } else if (row == 0) {
                rt_reader_refuse(base, (RtExtent){reader->place}, "%s", problem);
            } else {
                break;
            }
        }
        reader->next_message++;
    }
    return row;
}

static void begin_message(RtReader *base, StdBytes message) {
    RtReader *messages = ((ChangeReader *)base)->messages;
    messages->begin_message(messages, message);
}

RtReader *rt_changes_open(StdContext *context, RtChunk *chunk, const RtSchema *schema,
                          const RtSchema *row_schema, const RtSchema *message_schema,
                          const RtChangeOptions *options) {
    ChangeReader *reader = ARENA_NEW(&context->arena, ChangeReader);
    rt_reader_init(&reader->base, context, chunk, schema);
    reader->base.read = read_rows;
    reader->base.begin_message = begin_message;
    reader->base.split = rt_json_split;
    reader->options = options;
    reader->dialect = &dialects[options->dialect];
    rt_json_objects_init(&reader->payloads, context, message_schema);
    rt_json_objects_init(&reader->rows, context, row_schema);
    reader->messages = rt_json_open(context, chunk, message_schema, false);
    reader->message = ARENA_ARRAY(&context->arena, RtCell, message_schema->cell_count);
    reader->metadata =
        ARENA_ARRAY(&context->arena, RtCell, schema->cell_count - row_schema->cell_count);
    return &reader->base;
}

void rt_changes_include(RtReader *reader, int32_t cell, const RtNamePattern *pattern) {
    ((ChangeReader *)reader)->includes[cell] = pattern;
}
