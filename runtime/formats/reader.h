// What the readers of all formats share. A reader splits a chunk's records into cells, a few rows
// at a time, and generated code converts the cells to the columns' types.
//
// A reader lives in the context's arena, and needs no closing.
#pragma once
#include "runtime/formats/ledger.h"

enum { RT_READER_ROWS = 64 };

typedef enum {
    RT_CELL_NULL, // Its data and length mean nothing.
    RT_CELL_TEXT,
    RT_CELL_LITERAL, // A JSON number, true or false.
    RT_CELL_NESTED,  // A JSON object or array, as it is written.
} RtCellKind;

// The text of one value, without quotes or escapes. STD_PADDING bytes can be read after it.
typedef struct RtCell {
    const char *data;
    int32_t length;
    int32_t kind;
} RtCell;
typedef LIST(RtCell) RtCells;

// The types that people often spell in ways that cannot be read.
typedef enum {
    RT_SPELLING_OTHER,
    RT_SPELLING_NUMBER,
    RT_SPELLING_DATE,
    RT_SPELLING_TIMESTAMP
} RtSpelling;

typedef struct RtColumn {
    int32_t cell; // Its place among a row's cells; -1 if it is not used.
    int32_t name_offset;
    int32_t name_length;
    int32_t type_offset; // Of the type's name.
    bool is_nullable;
    bool is_text;
    uint8_t spelling; // An RtSpelling.
} RtColumn;

typedef enum {
    RT_SHAPE_ROW,   // A table's row, or a ROW.
    RT_SHAPE_ARRAY, // Its one column, which has no name, describes each element.
    RT_SHAPE_MAP,   // Likewise its two columns, each key and value.
} RtShape;

// A constant of the generated code. Offsets count from its start, to strings that end with a NUL.
typedef struct RtSchema {
    int32_t column_count;
    int32_t cell_count;
    bool ignores_errors;
    bool is_lossless; // What the columns cannot hold is an error, and is not dropped.
    uint8_t shape;    // An RtShape.
    RtColumn columns[];
} RtSchema;

static inline const char *rt_schema_string(const RtSchema *schema, int32_t offset) {
    return (const char *)schema + offset;
}

// The parts of the last value that one place in the generated code had split.
typedef struct RtParts {
    RtCells cells;
    const RtSchema *schema;
    void *state; // The reader's, and NULL at first.
} RtParts;

typedef struct RtReader RtReader;

struct RtReader {
    RtCell *cells; // schema->cell_count for each row.
    StdContext *context;
    RtChunk *chunk;
    const RtSchema *schema;
    int32_t places[RT_READER_ROWS]; // The offset of each row in the chunk.
    int32_t ends[RT_READER_ROWS];   // Of a row that may span lines; otherwise 0.
    uint8_t kinds[RT_READER_ROWS];  // The RtRowKind of each row, if the format has kinds.
    uint64_t skipped_rows;          // A bit for each row that chunk->skipped_count includes.
    bool ignores_errors;            // As the schema asks, unless bad records are set aside.
    bool blank_is_null;             // Unless the column is a string.
    bool fails_on_missing_field;
    LIST(RtParts *) sites;

    // Fills cells and places, and returns the number of rows. It fails the job only when it has no
    // row to return, so that the rows before a bad record are not lost.
    int32_t (*read)(RtReader *reader);
    // For a chunk of messages, whose own data is empty. After it, `read` gives that message's rows
    // and then 0, and its places do not matter. A line feed and STD_PADDING bytes follow a message.
    void (*begin_message)(RtReader *reader, StdBytes message);
    // May be NULL. Reads as many of the first messages as are plainly one row each, and returns
    // their number. They lie one after the other, with the line feeds between them.
    int32_t (*read_messages)(RtReader *reader, const StdBytes *messages, int32_t count);
    bool takes_null_messages; // They have no data. Otherwise they are passed over.
    // Replaces parts->cells. Returns false if the cell is not of the shape of parts->schema.
    bool (*split)(RtReader *reader, int32_t row, const RtCell *cell, RtParts *parts);
    // May be NULL. Returns a likely cause of a bad value, to end the message, or "".
    const char *(*advise)(const RtReader *reader, int32_t row, const RtCell *cell);
    // For a binary chunk. Tells where in its split a record of the last rows, or the next, lies.
    const char *(*name_record)(const RtReader *reader, int32_t place);
};

// Returns the number of rows in reader->cells, which replace the earlier ones. At 0 the chunk is
// done, and its results are set. Fails the job at a malformed record, unless errors are ignored.
HELPER int32_t rt_reader_next(RtReader *reader);

// For a cell that gave its column no value. Returns 1 if the row goes on with a NULL there, and 0
// if the row is dropped. Fails the job if the cell is an error that is not ignored.
HELPER int32_t rt_reader_reject(RtReader *reader, int32_t row, int32_t column);

// Splits the cell of a composite value, or returns NULL if it is not of the schema's shape. Each
// place that calls this has its own `site`, counted from 0, whose next call replaces the result.
HELPER const RtParts *rt_reader_split(RtReader *reader, int32_t row, const RtCell *cell,
                                      const RtSchema *schema, int32_t site);

// As rt_reader_reject, for a cell at any depth in the column, which `schema` has at index `part`.
HELPER int32_t rt_reader_reject_part(RtReader *reader, int32_t row, int32_t column,
                                     const RtCell *cell, const RtSchema *schema, int32_t part);

// ---- For the readers

void rt_reader_init(RtReader *reader, StdContext *context, RtChunk *chunk, const RtSchema *schema);

// The length of the UTF-8 byte-order mark that starts the split, or 0. Fails the job at UTF-16's,
// with the remedy.
int32_t rt_reader_byte_order_mark(const RtReader *reader, const char *remedy);

// Counts a row that is kept, though an ignored error changed it.
void rt_reader_count_changed(RtReader *reader, int32_t row);

// For a bad record. Fails the job, unless the table sets such records aside: the reader then passes
// over it, or its rows are taken back.
void rt_reader_refuse(const RtReader *reader, RtExtent record, const char *format, ...)
    STD_PRINTF(3);

static inline RtExtent rt_reader_extent(const RtReader *reader, int32_t row) {
    return (RtExtent){reader->places[row], reader->ends[row]};
}

// For what no later record of the split can be read after.
_Noreturn void rt_reader_fail(const RtReader *reader, int32_t place, const char *format, ...)
    STD_PRINTF(3);

// The start of the text, fit for one line of a message. A byte that is not UTF-8 becomes \xNN.
const char *rt_reader_excerpt(const RtReader *reader, const char *data, int32_t length);
