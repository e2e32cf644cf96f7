// Reads the members of a JSON object into a row's cells. The portable and the AVX2 kernel are one
// function, compiled twice with different primitives.
#include "runtime/formats/json/object.h"

#include "runtime/formats/advice.h"
#include "stdlib/strings/block.h"

// For the functions that take the primitives, whose calls must become direct.
#define INLINE __attribute__((always_inline)) static inline

void rt_json_objects_init(RtJsonObjects *objects, StdContext *context, const RtSchema *schema) {
    *objects = (RtJsonObjects){
        .read = RT_BEST_KERNEL(rt_json_read_object), .syntax.context = context, .schema = schema};
    objects->is_present = ARENA_ARRAY(&context->arena, bool, schema->column_count);
    LIST_PUSH(&context->arena, &objects->members, (RtJsonMember){0});
}

const bool *rt_json_present_columns(RtJsonObjects *objects) {
    memset(objects->is_present, 0, (size_t)objects->schema->column_count);
    for (int32_t i = 0; i < objects->member_count; i++) {
        int32_t column = objects->members.items[i].column;
        if (column >= 0) {
            objects->is_present[column] = true;
        }
    }
    return objects->is_present;
}

const char *rt_json_missing_column(RtJsonObjects *objects) {
    const RtSchema *schema = objects->schema;
    const bool *is_present = rt_json_present_columns(objects);
    for (int32_t i = 0; i < schema->column_count; i++) {
        if (!is_present[i]) {
            return rt_schema_string(schema, schema->columns[i].name_offset);
        }
    }
    return NULL;
}

const RtJsonMember *rt_json_stray_member(const RtJsonObjects *objects) {
    for (int32_t i = 0; i < objects->member_count; i++) {
        if (objects->members.items[i].column < 0) {
            return &objects->members.items[i];
        }
    }
    return NULL;
}

void rt_json_refuse_member(const RtReader *reader, RtExtent record, const RtJsonMember *member) {
    StdJsonSyntax syntax = {.context = reader->context};
    RtCell key = {0};
    const char *quote = memchr(member->prefix, '"', (size_t)member->prefix_length);
    const char *value = rt_json_read_key(&syntax, quote, &key);
    int32_t length = (int32_t)(std_json_skip_value(&syntax, value) - value);
    rt_reader_refuse(reader, record, "key '%s' has no column, so its value %s would be lost%s",
                     rt_reader_excerpt(reader, key.data, key.length),
                     rt_reader_excerpt(reader, value, length), RT_ADVICE_ON_INFERENCE);
}

enum { SHORT_PREFIX_LENGTH = 32 }; // At most.

// None reads more than STD_PADDING bytes past the line feed, or past a prefix that matches.
typedef struct Primitives {
    bool (*has_prefix)(const char *position, const char *prefix, int32_t length);
    bool (*has_short_prefix)(const char *position, const char *prefix, int32_t length);
    const char *(*find_string_stop)(const char *position);
    const char *(*skip_digits)(const char *position);
    uint64_t (*find_line_feeds)(const char *position); // A bit for each of 64 bytes.
} Primitives;

// ---- Keys

INLINE bool is_named(Primitives primitives, const RtSchema *schema, int32_t index, RtCell key) {
    const RtColumn *column = &schema->columns[index];
    return column->name_length == key.length &&
           primitives.has_prefix(key.data, rt_schema_string(schema, column->name_offset),
                                 key.length);
}

INLINE int32_t find_column(Primitives primitives, RtJsonObjects *objects, RtCell key) {
    const RtSchema *schema = objects->schema;
    uint64_t head;
    memcpy(&head, key.data, sizeof head);
    head &= key.length < 8 ? (UINT64_C(1) << 8 * key.length) - 1 : UINT64_MAX;
    uint64_t hash = (head + (uint64_t)key.length) * 0x9e3779b97f4a7c15;
    int32_t *guess = &objects->column_guesses[hash >> (64 - RT_JSON_GUESS_BITS)];
    if (*guess < schema->column_count && is_named(primitives, schema, *guess, key)) {
        return *guess;
    }
    for (int32_t i = 0; i < schema->column_count; i++) {
        if (is_named(primitives, schema, i, key)) {
            *guess = i;
            return i;
        }
    }
    return -1;
}

// Reads up to a value, from after the brace or from before the comma.
INLINE const char *read_key(Primitives primitives, StdJsonSyntax *syntax, const char *position,
                            bool has_comma, RtCell *key) {
    position = std_json_skip_space(position);
    if (has_comma && *position != ',') {
        return std_json_problem(syntax, position, "expected ',' or '}'");
    }
    position = std_json_skip_space(position + has_comma);
    if (STD_LIKELY(*position == '"')) {
        const char *stop = primitives.find_string_stop(position + 1);
        if (STD_LIKELY(stop[0] == '"' && stop[1] == ':')) {
            *key = (RtCell){position + 1, (int32_t)(stop - position - 1), RT_CELL_TEXT};
            return std_json_skip_space(stop + 2);
        }
    }
    return rt_json_read_key(syntax, position, key);
}

// Parses what leads up to a value, and remembers it as the member at `index`. Returns NULL at a
// syntax error.
INLINE const RtJsonMember *learn_member(Primitives primitives, RtJsonObjects *objects,
                                        ptrdiff_t index, const char *prefix) {
    RtCell key = {0};
    const char *position = read_key(primitives, &objects->syntax, prefix, index > 0, &key);
    if (!position) {
        return NULL;
    }
    if (index + 1 == objects->members.count) {
        LIST_PUSH(&objects->syntax.context->arena, &objects->members, (RtJsonMember){0});
    }
    RtJsonMember *member = &objects->members.items[index];
    int32_t column = find_column(primitives, objects, key);
    *member = (RtJsonMember){prefix, (int32_t)(position - prefix), column,
                             column < 0 ? -1 : objects->schema->columns[column].cell};
    return member;
}

// ---- Values

__attribute__((noinline)) static const char *read_any_value(RtJsonObjects *objects,
                                                            const RtJsonMember *member,
                                                            const char *position, RtCell *cells) {
    RtCell *cell = member->cell < 0 ? NULL : &cells[member->cell];
    position = rt_json_read_value(&objects->syntax, std_json_skip_space(position), cell);
    if (position && cell && cell->kind == RT_CELL_NESTED &&
        objects->schema->columns[member->column].is_text) {
        rt_json_print_nested(&objects->syntax, cell, objects->schema->is_lossless);
    }
    return position;
}

// Passes characters beyond ASCII, as long as they are well formed, and finds the next stop.
INLINE const char *pass_wide_characters(Primitives primitives, const char *stop) {
    for (const char *next; (next = std_json_skip_wide_characters(stop)) > stop;) {
        stop = primitives.find_string_stop(next);
    }
    return stop;
}

// Reads null, a string without escapes or a number without an exponent. Returns NULL for all else.
INLINE const char *read_simple_value(Primitives primitives, const char *position, RtCell *value) {
    if (*position == '"') {
        const char *stop = primitives.find_string_stop(position + 1);
        if (STD_UNLIKELY(*stop != '"')) {
            stop = pass_wide_characters(primitives, stop);
        }
        *value = (RtCell){position + 1, (int32_t)(stop - position - 1), RT_CELL_TEXT};
        return STD_LIKELY(*stop == '"') ? stop + 1 : NULL;
    }
    const char *digits = position;
    const char *end = primitives.skip_digits(digits);
    if (STD_UNLIKELY(end == digits)) {
        if (memcmp(position, "null", 4) == 0) {
            *value = (RtCell){position, 0, RT_CELL_NULL};
            return position + 4;
        }
        digits += *position == '-';
        end = primitives.skip_digits(digits);
    }
    if (*end == '.' && end > digits) {
        digits = end + 1;
        end = primitives.skip_digits(digits);
    }
    *value = (RtCell){position, (int32_t)(end - position), RT_CELL_LITERAL};
    return STD_LIKELY(end > digits && (*end | 0x20) != 'e') ? end : NULL;
}

INLINE const char *read_value(Primitives primitives, RtJsonObjects *objects,
                              const RtJsonMember *member, const char *position, RtCell *cells) {
    RtCell value;
    const char *end = read_simple_value(primitives, position, &value);
    if (STD_UNLIKELY(!end)) {
        return read_any_value(objects, member, position, cells);
    }
    if (member->cell >= 0) {
        cells[member->cell] = value;
    }
    return end;
}

// ---- Objects

INLINE const char *read_object(Primitives primitives, RtJsonObjects *objects, const char *position,
                               RtCell *cells) {
    for (int32_t i = 0, count = objects->schema->cell_count; i < count; i++) {
        cells[i].kind = RT_CELL_NULL;
    }
    const RtJsonMember *member = objects->members.items;
    for (; *position != '}'; member++) {
        if (STD_UNLIKELY(!member->prefix_length ||
                         !primitives.has_prefix(position, member->prefix, member->prefix_length))) {
            if (*std_json_skip_space(position) == '}') {
                position = std_json_skip_space(position);
                break;
            }
            member = learn_member(primitives, objects, member - objects->members.items, position);
            if (!member) {
                return NULL;
            }
        }
        position = read_value(primitives, objects, member, position + member->prefix_length, cells);
        if (!position) {
            return NULL;
        }
    }
    objects->member_count = (int32_t)(member - objects->members.items);
    return position + 1;
}

// ---- Lines

INLINE void find_lines(Primitives primitives, RtJsonLines *lines, const char *end) {
    const char **next = &lines->starts[1];
    const char **wanted = next + lines->count;
    for (const char *block = lines->starts[0]; block < end && next < wanted; block += 64) {
        uint64_t feeds = primitives.find_line_feeds(block);
        const char **start = next;
        next += __builtin_popcountll(feeds);
        // A start is written even if there is none: a branch for that could not be predicted.
        do {
            *start++ = block + 1 + __builtin_ctzll(feeds | UINT64_C(1) << 63);
            feeds &= feeds - 1;
        } while (STD_UNLIKELY(start < next));
    }
    while (next[-1] > end) { // Those line feeds were in the padding.
        next--;
    }
    lines->count -= next < wanted ? (int32_t)(wanted - next) : 0;
}

// The same member of each line of a run.
typedef struct Members {
    const RtJsonMember *member;
    const char **positions; // Each is moved past its member.
    ptrdiff_t count;
    RtCell *cells;
    ptrdiff_t cell_count; // Of a line.
} Members;

// Reads the values that are strings of ASCII without escapes, or else bare digits, as `is_string`
// says, and end with `closer`. Returns a bit for each other line. It calls nothing, and so keeps
// all it needs in registers.
INLINE uint64_t read_usual_members(Primitives primitives, Members run, bool is_string,
                                   char closer) {
    const char *prefix = run.member->prefix;
    ptrdiff_t prefix_length = run.member->prefix_length + is_string;
    RtCell unused;
    RtCell *cell = run.member->cell < 0 ? &unused : &run.cells[run.member->cell];
    ptrdiff_t stride = run.member->cell < 0 ? 0 : run.cell_count;
    uint64_t others = 0;
    for (ptrdiff_t i = 0; i < run.count; i++, cell += stride) {
        if (STD_LIKELY(
                primitives.has_short_prefix(run.positions[i], prefix, (int32_t)prefix_length))) {
            const char *start = run.positions[i] + prefix_length;
            const char *end =
                is_string ? primitives.find_string_stop(start) : primitives.skip_digits(start);
            if (STD_LIKELY(*end == closer && (is_string || end > start))) {
                *cell = (RtCell){start, (int32_t)(end - start),
                                 is_string ? RT_CELL_TEXT : RT_CELL_LITERAL};
                run.positions[i] = end + is_string;
                continue;
            }
        }
        others |= UINT64_C(1) << i;
    }
    return others;
}

// Guesses that the values are like the one that followed the prefix when it was learnt.
INLINE uint64_t read_expected_members(Primitives primitives, Members run) {
    const char *example = run.member->prefix + run.member->prefix_length;
    if (run.member->prefix_length < SHORT_PREFIX_LENGTH) {
        if (*example == '"') {
            return read_usual_members(primitives, run, true, '"');
        }
        char closer = *std_json_skip_digits(example);
        if (closer == ',' || closer == '}') {
            return read_usual_members(primitives, run, false, closer);
        }
    }
    return (UINT64_C(1) << run.count) - 1;
}

// Returns a bit for each line that has something else at its position.
INLINE uint64_t read_members(Primitives primitives, RtJsonObjects *objects, Members run) {
    const RtJsonMember *member = run.member;
    uint64_t unread = 0;
    for (uint64_t rest = read_expected_members(primitives, run); rest; rest &= rest - 1) {
        ptrdiff_t i = __builtin_ctzll(rest);
        const char *end = NULL;
        if (STD_LIKELY(
                primitives.has_prefix(run.positions[i], member->prefix, member->prefix_length))) {
            end = read_value(primitives, objects, member, run.positions[i] + member->prefix_length,
                             &run.cells[i * run.cell_count]);
        }
        if (STD_LIKELY(end)) {
            run.positions[i] = end;
        } else {
            unread |= UINT64_C(1) << i;
        }
    }
    return unread;
}

static void clear_absent_cells(RtJsonObjects *objects, ptrdiff_t row_count, RtCell *cells) {
    const RtSchema *schema = objects->schema;
    const bool *is_present = rt_json_present_columns(objects);
    for (int32_t i = 0; i < schema->column_count; i++) {
        int32_t cell = schema->columns[i].cell;
        for (ptrdiff_t row = 0; !is_present[i] && cell >= 0 && row < row_count; row++) {
            cells[row * schema->cell_count + cell].kind = RT_CELL_NULL;
        }
    }
}

INLINE void read_lines(Primitives primitives, RtJsonObjects *objects, RtJsonLines *lines,
                       const char *end, RtCell *cells) {
    find_lines(primitives, lines, end);
    clear_absent_cells(objects, lines->count, cells);
    lines->unread = 0;
    const char *positions[RT_READER_ROWS];
    for (int32_t i = 0; i < lines->count; i++) {
        positions[i] = lines->starts[i] + (*lines->starts[i] == '{');
    }
    for (int32_t i = 0; i < objects->member_count; i++) {
        Members run = {&objects->members.items[i], positions, lines->count, cells,
                       objects->schema->cell_count};
        lines->unread |= read_members(primitives, objects, run);
    }
    for (int32_t i = 0; i < lines->count; i++) {
        if (STD_UNLIKELY(*lines->starts[i] != '{' || *positions[i] != '}' ||
                         !rt_json_ends_line(positions[i] + 1))) {
            lines->unread |= UINT64_C(1) << i;
        }
    }
}

// ---- Kernels

static inline bool has_prefix_portable(const char *position, const char *prefix, int32_t length) {
    return strncmp(position, prefix, (size_t)length) == 0; // Unlike memcmp, stops at a difference.
}

static inline uint64_t find_line_feeds_portable(const char *position) {
    uint64_t feeds = 0;
    for (int i = 0; i < 64; i += STD_BLOCK_SIZE) {
        feeds |= (uint64_t)std_block_find(position + i, '\n') << i;
    }
    return feeds;
}

static const Primitives portable = {has_prefix_portable, has_prefix_portable,
                                    std_json_find_string_stop, std_json_skip_digits,
                                    find_line_feeds_portable};

const char *rt_json_read_object_portable(RtJsonObjects *objects, const char *position,
                                         RtCell *cells) {
    return read_object(portable, objects, position, cells);
}

void rt_json_read_lines_portable(RtJsonObjects *objects, RtJsonLines *lines, const char *end,
                                 RtCell *cells) {
    read_lines(portable, objects, lines, end, cells);
}

#ifdef RT_AVX2

RT_AVX2 static inline bool has_prefix_avx2(const char *position, const char *prefix,
                                           int32_t length) {
    for (;; position += 32, prefix += 32, length -= 32) {
        __m256i same = _mm256_cmpeq_epi8(rt_vector_load(position), rt_vector_load(prefix));
        int32_t same_count = (int32_t)_tzcnt_u64(~rt_vector_bits(same));
        if (STD_LIKELY(same_count >= length) || same_count < 32) {
            return same_count >= length;
        }
    }
}

RT_AVX2 static inline bool has_short_prefix_avx2(const char *position, const char *prefix,
                                                 int32_t length) {
    __m256i same = _mm256_cmpeq_epi8(rt_vector_load(position), rt_vector_load(prefix));
    return (~(uint32_t)_mm256_movemask_epi8(same) & UINT32_MAX >> (32 - length)) == 0;
}

RT_AVX2 static inline uint64_t string_stops_avx2(const char *position) {
    __m256i bytes = rt_vector_load(position);
    // Flipping bit 1 puts the quote just above the control characters, so one test finds them all,
    // and since it is signed, the bytes beyond ASCII too.
    __m256i flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(2));
    __m256i low = _mm256_cmpgt_epi8(_mm256_set1_epi8(' ' + 1), flipped);
    return rt_vector_bits(_mm256_or_si256(low, _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\'))));
}

RT_AVX2 static inline const char *find_string_stop_avx2(const char *position) {
    uint64_t stops = string_stops_avx2(position);
    if (stops) {
        return position + _tzcnt_u64(stops);
    }
    for (position += 32;; position += 64) {
        stops = string_stops_avx2(position) | string_stops_avx2(position + 32) << 32;
        if (stops) {
            return position + _tzcnt_u64(stops);
        }
    }
}

RT_AVX2 static inline const char *skip_digits_avx2(const char *position) {
    for (;; position += 32) {
        // The shift takes the digits to the ten lowest signed bytes.
        __m256i shifted = _mm256_add_epi8(rt_vector_load(position), _mm256_set1_epi8(128 - '0'));
        uint64_t others = rt_vector_bits(_mm256_cmpgt_epi8(shifted, _mm256_set1_epi8(-128 + 9)));
        if (STD_LIKELY(others)) {
            return position + _tzcnt_u64(others);
        }
    }
}

RT_AVX2 static inline uint64_t find_line_feeds_avx2(const char *position) {
    __m256i feed = _mm256_set1_epi8('\n');
    return rt_vector_bits(_mm256_cmpeq_epi8(rt_vector_load(position), feed)) |
           rt_vector_bits(_mm256_cmpeq_epi8(rt_vector_load(position + 32), feed)) << 32;
}

static const Primitives avx2 = {has_prefix_avx2, has_short_prefix_avx2, find_string_stop_avx2,
                                skip_digits_avx2, find_line_feeds_avx2};

RT_AVX2 const char *rt_json_read_object_avx2(RtJsonObjects *objects, const char *position,
                                             RtCell *cells) {
    return read_object(avx2, objects, position, cells);
}

RT_AVX2 void rt_json_read_lines_avx2(RtJsonObjects *objects, RtJsonLines *lines, const char *end,
                                     RtCell *cells) {
    read_lines(avx2, objects, lines, end, cells);
}

#endif
