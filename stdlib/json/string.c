#include "stdlib/json/string.h"

#include "stdlib/numbers/digits.h"

static void append_escape(StdContext *context, StdText *text, char byte) {
    static const char bytes[] = "\"\\\b\f\n\r\t";
    static const char hex_digits[] = "0123456789ABCDEF";
    const char *known = memchr(bytes, byte, sizeof bytes - 1);
    if (known) {
        std_text_append(context, text, (const char[]){'\\', "\"\\bfnrt"[known - bytes]}, 2);
    } else {
        char escape[] = {'\\', 'u', '0', '0', hex_digits[byte >> 4], hex_digits[byte & 15]};
        std_text_append(context, text, escape, sizeof escape);
    }
}

// The number of bytes before the first that needs an escape, or has one of `other_stops`.
static int32_t plain_length(const char *data, int32_t length, uint64_t other_stops) {
    for (int64_t offset = 0; offset < length; offset += 8) {
        uint64_t word = std_load_word(data + offset);
        uint64_t stops = std_json_string_stops(word) | (word & other_stops);
        if (stops) {
            offset += __builtin_ctzll(stops) / 8;
            return offset < length ? (int32_t)offset : length;
        }
    }
    return length;
}

void std_json_append_string(StdContext *context, StdText *text, const char *data, int32_t length) {
    std_text_append_byte(context, text, '"');
    uint64_t unchecked_bits = STD_EACH_BYTE(0x80); // Until the rest is known to be UTF-8.
    for (int32_t offset = 0; offset < length;) {
        int32_t plain = plain_length(data + offset, length - offset, unchecked_bits);
        std_text_append(context, text, data + offset, plain);
        offset += plain;
        if (offset < length && (uint8_t)data[offset] >= 0x80) {
            StdBytes rest = std_utf8_repair(context, (StdBytes){data + offset, length - offset});
            data = rest.data;
            length = rest.length;
            offset = 0;
            unchecked_bits = 0;
        } else if (offset < length) {
            append_escape(context, text, data[offset++]);
        }
    }
    std_text_append_byte(context, text, '"');
}
