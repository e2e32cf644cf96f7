#include "runtime/connectors/jdbc/cells.h"

#include "runtime/connectors/jdbc/driver.h"
#include "stdlib/numbers/digits.h"
#include <sys/param.h>

void rt_jdbc_refuse_cell(StdContext *context, const char *column, const char *type_name,
                         const char *data, int32_t length) {
    enum { LONGEST_SHOWN = 60 };
    if (length < 0) {
        std_fail(context, "%s holds NULL, which is not a valid %s", column, type_name);
    }
    int32_t shown = std_utf8_offset(data, length, LONGEST_SHOWN);
    std_fail(context, "%s holds '%.*s%s', which is not a valid %s", column, shown, data,
             shown < length ? "..." : "", type_name);
}

// ---- Arrays

// Finds the comma after the element that starts at `next`, or else `end`.
static const char *find_element_end(const char *next, const char *end) {
    bool is_quoted = false;
    for (int depth = 0; next < end && (is_quoted || depth > 0 || *next != ','); next++) {
        if (*next == '\\' && next + 1 < end) {
            next++;
        } else if (*next == '"') {
            is_quoted = !is_quoted;
        } else if (!is_quoted) {
            depth += (*next == '{') - (*next == '}');
        }
    }
    return next;
}

static int32_t unquote(char *target, const char *next, const char *end) {
    char *start = target;
    for (; next < end; next++) {
        if (*next == '\\' && next + 1 < end) {
            *target++ = *++next;
        } else if (*next != '"') {
            *target++ = *next;
        }
    }
    return (int32_t)(target - start);
}

static bool add_element(StdContext *context, StdText *cells, StdBytes text, RtJdbcType type) {
    int32_t length = -1;
    char *cell = std_text_reserve(context, cells, (int32_t)sizeof length + text.length);
    char *bytes = cell + sizeof length;
    if (text.length == 0 || (text.data[0] == '{') != rt_jdbc_is_array(type)) {
        return false;
    }
    if (rt_jdbc_is_array(type)) {
        memcpy(bytes, text.data, (size_t)text.length);
        length = text.length;
    } else if (text.length != 4 || memcmp(text.data, "NULL", 4) != 0) {
        length = unquote(bytes, text.data, text.data + text.length);
        length = type == RT_JDBC_BYTES ? rt_jdbc_decode_hex(bytes, length) : length;
        if (length < 0) {
            return false;
        }
    }
    memcpy(cell, &length, sizeof length);
    cells->length += (int32_t)sizeof length + (MAX(length, 0));
    return true;
}

// Bounds may come first, as in [0:1]={7,8}.
int32_t rt_jdbc_split_array(StdContext *context, const char *data, int32_t length, int32_t element,
                            StdBytes *cells) {
    const char *brace = memchr(data, '{', (size_t)length);
    if (!brace || data[length - 1] != '}') {
        return 0;
    }
    StdText text = {0};
    const char *end = data + length - 1;
    for (const char *next = brace + 1; next < end;) {
        const char *stop = find_element_end(next, end);
        if (!add_element(context, &text, (StdBytes){next, (int32_t)(stop - next)}, element)) {
            return 0;
        }
        next = stop + 1;
    }
    *cells = std_text_bytes(text);
    return 1;
}
