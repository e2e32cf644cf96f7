// Finds the narrowest usual type that holds every value of a column without loss.
#pragma once
#include "compiler/catalog/table.h"
#include "compiler/infer/sample.h"
#include "runtime/formats/forms.h"

// A value, and where its record starts.
typedef struct Example {
    StdBytes text;
    const SampleFile *file;
    const char *record;
} Example;

typedef struct Guess Guess;
typedef LIST(Guess *) GuessList;

// What is known of a column, or of a part of one. Zeroed, it has seen no value.
struct Guess {
    const char *name;
    int64_t counts[RT_FORM_COUNT];
    Example firsts[RT_FORM_COUNT];

    int32_t whole_digits; // The most, of its numbers.
    int32_t scale;        // The most that they need, or that is written without an exponent.
    int32_t least_scale;  // Of those that are written with a fraction; 0 if none is.
    int32_t second_scale; // The most that its times need.
    bool has_scientific;
    bool exceeds_bigint;
    bool exceeds_double;
    bool exceeds_decimal; // NaN and the infinities do.

    // Of JSON's arrays and objects.
    Guess *element; // NULL until there is an array.
    bool has_objects;
    GuessList members; // In the order in which they first came.
    NameIndex member_index;
};

void guess_add(Guess *guess, RtForm form, Example example);

// The member of that name, which is added if it is new.
Guess *guess_member(Compiler *c, Guess *guess, const char *name);

// Whether a few odd values make it text. Codes, some of which have leading zeros, do not count.
bool guess_has_strays(const Guess *guess);

// A comment on the column says why it is text, if a reader might have expected otherwise.
Column guess_column(const Inference *in, const Guess *guess);
