// Tells what a value's text spells, and whether a type holds all of it. The inference of types and
// the `lossless` options share this, so a column's type takes every value that it was inferred
// from.
#pragma once
#include "stdlib/context.h"

typedef enum {
    RT_FORM_TEXT,
    RT_FORM_BOOLEAN,
    RT_FORM_NUMBER, // Not 007 or +4930123456, which a number would not give back.
    RT_FORM_DATE,
    RT_FORM_TIME,
    RT_FORM_TIMESTAMP,
    RT_FORM_INSTANT, // A timestamp with a zone.
    RT_FORM_COUNT
} RtFormKind;

typedef struct RtForm {
    RtFormKind kind;
    bool is_scientific;   // It has an exponent, or is NaN or an infinity.
    int32_t whole_digits; // Before the point, once the exponent is applied.
    int32_t scale;        // The digits of a fraction, as written. Also of a second's.
    int32_t needed_scale; // The same without last zeros, once the exponent is applied.
} RtForm;

// Each ignores spaces around the text, and may read STD_PADDING bytes past it.
RtForm rt_form_of(StdBytes text);

HELPER int32_t rt_fits_exact(const char *data, int32_t length, int32_t whole_digits, int32_t scale);

// Whether the nearest DOUBLE, printed with as many digits, is the same number.
HELPER int32_t rt_fits_double(const char *data, int32_t length);

// These two leave it to the type's parser to refuse what is malformed.
HELPER int32_t rt_fits_time(const char *data, int32_t length, int32_t precision);
HELPER int32_t rt_fits_timestamp(const char *data, int32_t length, int32_t precision,
                                 int32_t has_zone);
