// What the readers of all formats share: their cells, and what becomes of a bad value.
#include "runtime/formats/reader.h"

#include "runtime/formats/advice.h"
#include "runtime/formats/message_cursor.h"
#include "stdlib/text.h"

enum { EXCERPT_CHARACTERS = 60 };

void rt_reader_init(RtReader *reader, StdContext *context, RtChunk *chunk, const RtSchema *schema) {
    reader->cells = ARENA_ARRAY(&context->arena, RtCell, RT_READER_ROWS * schema->cell_count);
    reader->context = context;
    reader->chunk = chunk;
    reader->schema = schema;
    reader->ignores_errors =
        schema->ignores_errors && !(chunk->ledger && chunk->ledger->takes_refusals);
}

static int32_t read_more(RtReader *reader) {
    return reader->chunk->messages ? rt_messages_read(reader) : reader->read(reader);
}

static int32_t read_into_ledger(RtReader *reader) {
    memset(reader->ends, 0, sizeof reader->ends);
    int32_t count = read_more(reader);
    for (int32_t row = 0; row < count; row++) {
        LIST_PUSH(&reader->context->arena, &reader->chunk->ledger->rows,
                  rt_reader_extent(reader, row));
    }
    return count;
}

int32_t rt_reader_next(RtReader *reader) {
    reader->skipped_rows = 0;
    RtChunk *chunk = reader->chunk;
    int32_t count = chunk->ledger ? read_into_ledger(reader) : read_more(reader);
    chunk->places = reader->places;
    chunk->earlier_row_count += chunk->latest_row_count;
    chunk->latest_row_count = (uint32_t)count;
    return count;
}

static bool split_starts_with(const RtChunk *chunk, const char *mark) {
    size_t length = strlen(mark);
    return chunk->is_first && (size_t)chunk->size >= length && !memcmp(chunk->data, mark, length);
}

int32_t rt_reader_byte_order_mark(const RtReader *reader, const char *remedy) {
    const RtChunk *chunk = reader->chunk;
    if (split_starts_with(chunk, "\xff\xfe") || split_starts_with(chunk, "\xfe\xff")) {
        rt_reader_fail(reader, 0, "the text is UTF-16; %s", remedy);
    }
    return split_starts_with(chunk, "\xef\xbb\xbf") ? 3 : 0;
}

void rt_reader_count_changed(RtReader *reader, int32_t row) {
    uint64_t bit = (uint64_t)1 << row;
    reader->chunk->skipped_count += !(reader->skipped_rows & bit);
    reader->skipped_rows |= bit;
}

// While a reader is in a message, its own places mean nothing to others.
static int32_t public_place(const RtReader *reader, int32_t place) {
    const RtMessageCursor *cursor = reader->chunk->cursor;
    return cursor && cursor->is_reading ? cursor->next - 1 : place;
}

void rt_reader_fail(const RtReader *reader, int32_t place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = std_arena_format_list(&reader->context->arena, format, arguments);
    va_end(arguments);
    reader->chunk->error_place = public_place(reader, place) + 1;
    std_fail_with(reader->context, message);
}

void rt_reader_refuse(const RtReader *reader, RtExtent record, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = std_arena_format_list(&reader->context->arena, format, arguments);
    va_end(arguments);
    if (reader->chunk->cursor && reader->chunk->cursor->part == RT_MESSAGE_KEY) {
        reason = std_arena_format(&reader->context->arena, "in the key: %s", reason);
    }
    record.place = public_place(reader, record.place);
    RtLedger *ledger = reader->chunk->ledger;
    if (reader->name_record) {
        reason = std_arena_format(&reader->context->arena, "%s: %s",
                                  reader->name_record(reader, record.place), reason);
    }
    if (!ledger || !ledger->takes_refusals) {
        rt_reader_fail(reader, record.place, "%s", reason);
    }
    rt_ledger_refuse(ledger, &reader->context->arena, record, reason);
}

const char *rt_reader_excerpt(const RtReader *reader, const char *data, int32_t length) {
    StdContext *context = reader->context;
    StdText text = {0};
    int32_t offset = 0;
    for (int count = 0; count < EXCERPT_CHARACTERS && offset < length; count++) {
        uint8_t byte = (uint8_t)data[offset];
        int32_t size = byte < 0x80 ? 1 : std_utf8_sequence_size(data + offset);
        if (size == 0 || size > length - offset) {
            std_text_append_string(context, &text,
                                   std_arena_format(&context->arena, "\\x%02X", byte));
            size = 1;
        } else {
            std_text_append(context, &text, byte < ' ' ? " " : data + offset, size);
        }
        offset += size;
    }
    std_text_append_string(context, &text, offset < length ? "..." : "");
    std_text_append_byte(context, &text, '\0');
    return text.data;
}

const RtParts *rt_reader_split(RtReader *reader, int32_t row, const RtCell *cell,
                               const RtSchema *schema, int32_t site) {
    StdArena *arena = &reader->context->arena;
    while (reader->sites.count <= site) {
        RtParts *added = ARENA_NEW(arena, RtParts);
        LIST_PUSH(arena, &reader->sites, added);
    }
    RtParts *parts = reader->sites.items[site];
    parts->schema = schema;
    return reader->split(reader, row, cell, parts) ? parts : NULL;
}

// ---- Bad values

typedef struct Rejection {
    int32_t row;
    int32_t column;
    const RtCell *cell;
    const RtSchema *schema; // The reader's, unless the cell is a part of the column's.
    const RtColumn *declared;
} Rejection;

static const char *name_subject(const RtReader *reader, const Rejection *rejection) {
    StdArena *arena = &reader->context->arena;
    const RtSchema *table = reader->schema;
    const char *column = rt_schema_string(table, table->columns[rejection->column].name_offset);
    if (rejection->schema == table) {
        return std_arena_format(arena, "column '%s'", column);
    }
    if (rejection->schema->shape != RT_SHAPE_ROW) {
        return std_arena_format(arena, "an element in column '%s'", column);
    }
    return std_arena_format(arena, "field '%s' in column '%s'",
                            rt_schema_string(rejection->schema, rejection->declared->name_offset),
                            column);
}

static const char *advise(const RtReader *reader, const Rejection *rejection) {
    const RtCell *cell = rejection->cell;
    if (rejection->schema != reader->schema) {
        return "";
    }
    const char *advice = rt_advise_conversion(
        &reader->context->arena, rt_schema_string(reader->schema, rejection->declared->name_offset),
        rejection->declared->spelling, (StdBytes){cell->data, cell->length});
    return *advice || !reader->advise ? advice : reader->advise(reader, rejection->row, cell);
}

static int32_t reject(RtReader *reader, const Rejection *rejection) {
    const RtCell *cell = rejection->cell;
    bool is_nullable = rejection->declared->is_nullable;
    bool is_null = cell->kind == RT_CELL_NULL ||
                   (reader->blank_is_null && !std_bytes_trim(cell->data, cell->length).length);
    if (is_null && is_nullable) {
        return 1;
    }
    if (reader->ignores_errors) {
        rt_reader_count_changed(reader, rejection->row);
        return is_nullable;
    }
    RtExtent record = rt_reader_extent(reader, rejection->row);
    const char *subject = name_subject(reader, rejection);
    const char *type = rt_schema_string(rejection->schema, rejection->declared->type_offset);
    if (is_null) {
        rt_reader_refuse(reader, record, "%s is %s NOT NULL, but has no value", subject, type);
        return 0;
    }
    const char *excerpt = rt_reader_excerpt(reader, cell->data, cell->length);
    rt_reader_refuse(reader, record, "%s: cannot read '%s' as %s%s%s", subject, excerpt, type,
                     advise(reader, rejection),
                     reader->schema->is_lossless ? RT_ADVICE_ON_INFERENCE : "");
    return 0;
}

int32_t rt_reader_reject(RtReader *reader, int32_t row, int32_t column) {
    const RtSchema *schema = reader->schema;
    const RtColumn *declared = &schema->columns[column];
    const RtCell *cell = &reader->cells[row * schema->cell_count + declared->cell];
    return reject(reader, &(Rejection){row, column, cell, schema, declared});
}

int32_t rt_reader_reject_part(RtReader *reader, int32_t row, int32_t column, const RtCell *cell,
                              const RtSchema *schema, int32_t part) {
    return reject(reader, &(Rejection){row, column, cell, schema, &schema->columns[part]});
}
