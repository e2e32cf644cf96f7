#include "runtime/formats/forms.h"

#include "stdlib/numbers/number.h"
#include "stdlib/scanner.h"
#include "stdlib/time/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <sys/param.h>

enum { SHORTEST_PHONE_NUMBER = 8, MOST_EXPONENT_DIGITS = 4, MOST_DOUBLE_DIGITS = 40 };

// ---- Numbers

typedef struct Number {
    StdBytes whole;
    StdBytes fraction;
    int32_t exponent;
    bool has_exponent;
} Number;

static StdBytes take_digits(StdBytes *rest) {
    StdBytes digits = {rest->data, std_leading_digits(*rest)};
    std_skip(rest, digits.length);
    return digits;
}

static bool scan_number(StdBytes rest, Number *number) {
    bool has_plus = rest.length > 0 && *rest.data == '+';
    std_take_minus(&rest);
    *number = (Number){take_digits(&rest), {rest.data}};
    StdBytes whole = number->whole;
    if ((whole.length > 1 && *whole.data == '0') ||
        (has_plus && rest.length == 0 && whole.length >= SHORTEST_PHONE_NUMBER)) {
        return false;
    }
    if (std_take(&rest, '.')) {
        number->fraction = take_digits(&rest);
    }
    number->has_exponent = std_take(&rest, 'e') || std_take(&rest, 'E');
    if (number->has_exponent) {
        bool is_negative = std_take_minus(&rest);
        if (!std_take_number(&rest, 1, MOST_EXPONENT_DIGITS, &number->exponent)) {
            return false;
        }
        number->exponent *= is_negative ? -1 : 1;
    }
    return rest.length == 0 && whole.length + number->fraction.length > 0;
}

// The digits are counted through the point.
static char digit_at(const Number *number, int32_t index) {
    int32_t point = number->whole.length;
    return *(index < point ? number->whole.data + index : number->fraction.data + (index - point));
}

// The digits from the first to the last that is not 0. Zero has none.
typedef struct Significant {
    int32_t start;
    int32_t end;
} Significant;

static Significant significant_digits(const Number *number) {
    Significant digits = {0, number->whole.length + number->fraction.length};
    while (digits.start < digits.end && digit_at(number, digits.start) == '0') {
        digits.start++;
    }
    while (digits.start < digits.end && digit_at(number, digits.end - 1) == '0') {
        digits.end--;
    }
    return digits;
}

static RtForm form_of_number(const Number *number) {
    RtForm form = {RT_FORM_NUMBER, number->has_exponent, .scale = number->fraction.length};
    Significant digits = significant_digits(number);
    if (digits.start < digits.end) {
        int32_t point = number->whole.length + number->exponent;
        form.whole_digits = MAX(point - digits.start, 0);
        form.needed_scale = MAX(digits.end - point, 0);
    }
    return form;
}

static bool is_not_finite(StdBytes text) {
    bool is_nan = std_is_word(text, "NaN");
    std_take_minus(&text);
    return is_nan || std_is_word(text, "Infinity");
}

int32_t rt_fits_exact(const char *data, int32_t length, int32_t whole_digits, int32_t scale) {
    Number number;
    if (!scan_number(std_bytes_trim(data, length), &number)) {
        return 0;
    }
    RtForm form = form_of_number(&number);
    return form.whole_digits <= whole_digits && form.needed_scale <= scale;
}

// Whether the digits of the text, up to any exponent, are the number's significant ones.
static bool has_digits(const char *text, const Number *number, Significant digits) {
    for (; *text && *text != 'e'; text++) {
        if (*text != '.' &&
            (digits.start == digits.end || *text != digit_at(number, digits.start++))) {
            return false;
        }
    }
    return digits.start == digits.end;
}

// Programs mostly write the shortest digits that read back, which are quick to find.
static bool is_shortest(double value, const Number *number, Significant digits) {
    uint64_t shortest = std_double_digits(value).digits;
    while (digits.start < digits.end &&
           digit_at(number, digits.end - 1) == (char)('0' + shortest % 10)) {
        digits.end--;
        shortest /= 10;
    }
    return digits.start == digits.end && shortest == 0;
}

int32_t rt_fits_double(const char *data, int32_t length) {
    StdBytes text = std_bytes_trim(data, length);
    Number number;
    if (!scan_number(text, &number)) {
        return is_not_finite(text);
    }
    Significant digits = significant_digits(&number);
    int32_t count = digits.end - digits.start;
    int32_t magnitude = number.whole.length + number.exponent - digits.start;
    if (count == 0 ||
        (count <= DBL_DIG && magnitude > DBL_MIN_10_EXP && magnitude <= DBL_MAX_10_EXP)) {
        return 1;
    }
    double value = 0;
    if (count > MOST_DOUBLE_DIGITS || !std_parse_double(data, length, &value) || !isfinite(value)) {
        return 0;
    }
    if (is_shortest(value, &number, digits)) {
        return 1;
    }
    char printed[2 * MOST_DOUBLE_DIGITS];
    snprintf(printed, sizeof printed, "%.*e", count - 1, fabs(value));
    return has_digits(printed, &number, digits);
}

// ---- Times

static RtForm form_of_time(RtFormKind kind, StdBytes text) {
    RtForm form = {kind};
    const char *point = memchr(text.data, '.', (size_t)text.length);
    if (point) {
        std_skip(&text, (int32_t)(point + 1 - text.data));
        form.scale = form.needed_scale = std_leading_digits(text);
        while (form.needed_scale > 0 && text.data[form.needed_scale - 1] == '0') {
            form.needed_scale--;
        }
    }
    return form;
}

// 'Z', UTC or an offset ends it.
static bool names_zone(StdBytes timestamp) {
    enum { DATE_LENGTH = 10, LONGEST_OFFSET = 9 };
    int32_t start = MAX(DATE_LENGTH, timestamp.length - LONGEST_OFFSET);
    for (int32_t i = start; i < timestamp.length; i++) {
        char byte = timestamp.data[i];
        if (byte == '+' || byte == '-' || byte == 'Z' || byte == 'z' || byte == 'U') {
            return true;
        }
    }
    return false;
}

// Its minutes have two digits, unlike a score or a ratio.
static bool has_clock(StdBytes text) {
    const char *colon = memchr(text.data, ':', (size_t)text.length);
    if (colon) {
        std_skip(&text, (int32_t)(colon + 1 - text.data));
    }
    return colon && std_leading_digits(text) == 2;
}

int32_t rt_fits_time(const char *data, int32_t length, int32_t precision) {
    StdBytes text = {data, length};
    return has_clock(text) && form_of_time(RT_FORM_TIME, text).needed_scale <= precision;
}

int32_t rt_fits_timestamp(const char *data, int32_t length, int32_t precision, int32_t has_zone) {
    StdBytes text = std_bytes_trim(data, length);
    return names_zone(text) == has_zone &&
           form_of_time(RT_FORM_TIMESTAMP, text).needed_scale <= precision;
}

// ---- Any value

static bool is_word_in_any_case(StdBytes text, const char *word) {
    return (size_t)text.length == strlen(word) && !strncasecmp(text.data, word, strlen(word));
}

RtForm rt_form_of(StdBytes text) {
    text = std_bytes_trim(text.data, text.length);
    Number number;
    if (scan_number(text, &number)) {
        return form_of_number(&number);
    }
    if (is_not_finite(text)) {
        return (RtForm){RT_FORM_NUMBER, .is_scientific = true};
    }
    if (is_word_in_any_case(text, "true") || is_word_in_any_case(text, "false")) {
        return (RtForm){RT_FORM_BOOLEAN};
    }
    if (text.length == 0 || !std_is_digit(*text.data)) {
        return (RtForm){RT_FORM_TEXT};
    }
    if (!has_clock(text)) {
        bool is_date = std_parse_date(text.data, text.length, &(int32_t){0});
        return (RtForm){is_date ? RT_FORM_DATE : RT_FORM_TEXT};
    }
    if (std_parse_timestamp(text.data, text.length, 0, &(StdTimestamp){0})) {
        return form_of_time(names_zone(text) ? RT_FORM_INSTANT : RT_FORM_TIMESTAMP, text);
    }
    return std_parse_time(text.data, text.length, 0, &(int32_t){0})
               ? form_of_time(RT_FORM_TIME, text)
               : (RtForm){RT_FORM_TEXT};
}
