#include "stdlib/operators.h"

#include "stdlib/strings/encoding.h"

enum { MAX_QUOTED_CHARACTERS = 100 };

int32_t std_texts_contain(const char *bytes, const int32_t *offsets, int32_t count,
                          const char *data, int32_t length) {
    int32_t low = 0;
    int32_t high = count;
    while (low < high) {
        int32_t middle = low + ((high - low) / 2);
        int32_t order = std_bytes_compare(bytes + offsets[middle],
                                          offsets[middle + 1] - offsets[middle], data, length);
        if (order == 0) {
            return 1;
        }
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return 0;
}

void std_text_append_binary(StdContext *context, StdText *text, const char *data, int32_t length) {
    std_text_append_string(context, text, "x'");
    std_text_append_hex(context, text, (StdBytes){data, length}, STD_LOWER_CASE);
    std_text_append_byte(context, text, '\'');
}

void std_fail_cast(StdContext *context, const char *data, int32_t length, const char *type) {
    int32_t shown = std_utf8_offset(data, length, MAX_QUOTED_CHARACTERS);
    const char *advice = strstr(type, "TIMESTAMP") == type ? ", and TO_TIMESTAMP takes a pattern"
                         : strstr(type, "DATE") == type    ? ", and TO_DATE takes a pattern"
                                                           : "";
    std_fail(context, "cannot cast '%.*s%s' to %s; TRY_CAST gives NULL for such text%s", shown,
             shown > 0 ? data : "", shown < length ? "..." : "", type, advice);
}
