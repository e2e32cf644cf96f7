#include "runtime/formats/json/syntax.h"

#include "stdlib/numbers/number.h"

static const char *read_string(StdJsonSyntax *syntax, const char *position, RtCell *cell) {
    StdBytes string = {0};
    position = std_json_read_string(syntax, position, cell ? &string : NULL);
    if (position && cell) {
        *cell = (RtCell){string.data, string.length, RT_CELL_TEXT};
    }
    return position;
}

const char *rt_json_read_key(StdJsonSyntax *syntax, const char *position, RtCell *key) {
    StdBytes string = {0};
    position = std_json_read_key(syntax, position, key ? &string : NULL);
    if (position && key) {
        *key = (RtCell){string.data, string.length, RT_CELL_TEXT};
    }
    return position;
}

const char *rt_json_read_value(StdJsonSyntax *syntax, const char *position, RtCell *cell) {
    if (*position == '"') {
        return read_string(syntax, position, cell);
    }
    const char *end = std_json_skip_value(syntax, position);
    if (end && cell) {
        RtCellKind kind = *position == '{' || *position == '[' ? RT_CELL_NESTED : RT_CELL_LITERAL;
        *cell = (RtCell){position, (int32_t)(end - position),
                         (int32_t)(*position == 'n' ? RT_CELL_NULL : kind)};
    }
    return end;
}

// ---- Printing

// A number with a fraction or an exponent passes through a DOUBLE, as it does in Flink.
static const char *print_number(StdContext *context, StdText *text, const char *position) {
    const char *end = std_json_skip_number(position);
    int32_t length = (int32_t)(end - position);
    double real = 0;
    if (std_json_skip_digits(position + 1) < end && std_parse_double(position, length, &real) &&
        __builtin_isfinite(real)) {
        std_text_append_double(context, text, real);
    } else {
        std_text_append(context, text, position, length);
    }
    return end;
}

void rt_json_print_nested(StdJsonSyntax *syntax, RtCell *cell, bool is_lossless) {
    StdContext *context = syntax->context;
    StdText text = {0};
    std_text_reserve(context, &text, cell->length);
    for (const char *position = cell->data; position < cell->data + cell->length;) {
        position = std_json_skip_space(position);
        if (*position == '"') {
            RtCell string = {0};
            position = read_string(syntax, position, &string);
            std_json_append_string(context, &text, string.data, string.length);
        } else if (!is_lossless && (*position == '-' || (*position >= '0' && *position <= '9'))) {
            position = print_number(context, &text, position);
        } else {
            std_text_append_byte(context, &text, *position++);
        }
    }
    *cell = (RtCell){text.data, text.length, RT_CELL_TEXT};
}
