// Writes the strings of JSON, escaping only what must be escaped.
#pragma once
#include "stdlib/numbers/digits.h"
#include "stdlib/text.h"

// The high bit of the word's first quote, backslash or control character is the lowest one set.
static inline uint64_t std_json_string_stops(uint64_t word) {
    const uint64_t ones = STD_EACH_BYTE(1);
    uint64_t borrows =
        (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    return borrows & ~word & ones * 0x80;
}

// Appends a string, with its quotes, and with U+FFFD for what is not UTF-8.
HELPER void std_json_append_string(StdContext *context, StdText *text, const char *data,
                                   int32_t length);
