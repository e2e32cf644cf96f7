// The vector kernel of the json format. It reads the members of an object into a row's cells.
//
// Objects tend to be written alike, so it remembers the bytes that led up to each value of the last
// one, such as `, "price": `. One comparison then stands for the comma, the key, its look-up and
// the colon. Only where that fails does it parse the key, and it then remembers that one instead.
//
// Within an object, each search must wait for the last to say where it starts. So a run of lines is
// read a member at a time, across the lines, whose searches the processor can overlap.
#pragma once
#include "runtime/formats/json/syntax.h"
#include "runtime/formats/vector.h"
#include "stdlib/list.h"

#define RT_JSON_MISSING_FIELD "field '%s' is missing, and json.fail-on-missing-field is set"

enum { RT_JSON_GUESS_BITS = 8 };

typedef struct RtJsonMember {
    const char *prefix;
    int32_t prefix_length; // 0 in the last member of the list, which matches nothing.
    int32_t column;        // -1 if the table has no such column.
    int32_t cell;          // -1 if the value is not used.
} RtJsonMember;

typedef struct RtJsonObjects RtJsonObjects;

// Reads from after the opening brace to after the closing one, in the manner of syntax.h. The
// text must last as long as `objects` does. The cells of absent keys become NULL.
typedef const char *RtJsonReadObject(RtJsonObjects *objects, const char *position, RtCell *cells);

enum { RT_JSON_SPARE_LINES = 64 };

// A run of whole lines.
typedef struct RtJsonLines {
    const char *starts[RT_READER_ROWS + RT_JSON_SPARE_LINES]; // Each ends where the next starts.
    int32_t count;
    uint64_t unread; // A bit for each line whose cells mean nothing.
} RtJsonLines;

// Finds the lines from starts[0] on: `count` of them, which is below 64, or as many as there are
// before `end`, which follows a line feed. Reads those that hold one object with the prefixes of
// the last object read, each into its own row of cells.
typedef void RtJsonReadLines(RtJsonObjects *objects, RtJsonLines *lines, const char *end,
                             RtCell *cells);

struct RtJsonObjects {
    RtJsonReadObject *read; // The best kernel for this processor.
    StdJsonSyntax syntax;
    const RtSchema *schema;
    LIST(RtJsonMember) members;
    int32_t member_count;                            // Of the last object read.
    int32_t column_guesses[1 << RT_JSON_GUESS_BITS]; // By the hash of a key.
    bool *is_present;
};

void rt_json_objects_init(RtJsonObjects *objects, StdContext *context, const RtSchema *schema);

// For each column, whether the last object had its key.
const bool *rt_json_present_columns(RtJsonObjects *objects);

// The name of a column whose key the last object lacked, or NULL.
const char *rt_json_missing_column(RtJsonObjects *objects);

// A member of the last object that no column takes, or NULL.
const RtJsonMember *rt_json_stray_member(const RtJsonObjects *objects);
void rt_json_refuse_member(const RtReader *reader, RtExtent record, const RtJsonMember *member);

// Whether the line ends here, with LF or CRLF.
static inline bool rt_json_ends_line(const char *position) {
    return STD_LIKELY(position[0] == '\n') || (position[0] == '\r' && position[1] == '\n');
}

RtJsonReadObject rt_json_read_object_portable;
RtJsonReadLines rt_json_read_lines_portable;
#ifdef RT_AVX2
RtJsonReadObject rt_json_read_object_avx2;
RtJsonReadLines rt_json_read_lines_avx2;
#endif
