#include "compiler/infer/guess.h"

#include "runtime/formats/advice.h"
#include "stdlib/numbers/decimal.h"
#include "stdlib/numbers/number.h"
#include "stdlib/scanner.h"

#include <sys/param.h>

enum {
    WORD_DIGITS = 18, // A DECIMAL of so many is one machine word.
    SPARE_DIGITS = 4, // For larger numbers after the sample.
    LEAST_FIXED_SCALE = 2,
};

static void add_number(Guess *guess, RtForm form, StdBytes text) {
    guess->whole_digits = MAX(guess->whole_digits, form.whole_digits);
    guess->scale = MAX(guess->scale, form.is_scientific ? form.needed_scale : form.scale);
    if (form.scale > 0 && (guess->least_scale == 0 || form.scale < guess->least_scale)) {
        guess->least_scale = form.scale;
    }
    guess->has_scientific |= form.is_scientific;
    guess->exceeds_bigint |= !std_parse_integer(text.data, text.length, 64, &(int64_t){0});
    guess->exceeds_double |= !rt_fits_double(text.data, text.length);
    guess->exceeds_decimal |=
        form.is_scientific && !rt_fits_exact(text.data, text.length, INT32_MAX, INT32_MAX);
}

void guess_add(Guess *guess, RtForm form, Example example) {
    if (guess->counts[form.kind]++ == 0) {
        guess->firsts[form.kind] = example;
    }
    if (form.kind == RT_FORM_NUMBER) {
        add_number(guess, form, example.text);
    } else {
        guess->second_scale = MAX(guess->second_scale, form.needed_scale);
    }
}

Guess *guess_member(Compiler *c, Guess *guess, const char *name) {
    int position = name_index_find(&guess->member_index, name);
    if (position != NAME_ABSENT) {
        return guess->members.items[position];
    }
    Guess *member = ARENA_NEW(c->arena, Guess);
    member->name = FORMAT(c, "%s", name);
    name_index_put(c->arena, &guess->member_index, member->name, guess->members.count);
    LIST_PUSH(c->arena, &guess->members, member);
    return member;
}

static int64_t scalar_count(const Guess *guess) {
    int64_t count = 0;
    for (int kind = 0; kind < RT_FORM_COUNT; kind++) {
        count += guess->counts[kind];
    }
    return count;
}

// ---- Types

// Of equally common forms, text comes last.
static RtFormKind usual_form(const Guess *guess) {
    RtFormKind usual = RT_FORM_TEXT;
    for (RtFormKind kind = RT_FORM_TEXT + 1; kind < RT_FORM_COUNT; kind++) {
        usual = guess->counts[kind] >= MAX(guess->counts[usual], 1) ? kind : usual;
    }
    return usual == RT_FORM_DATE && guess->counts[RT_FORM_TIMESTAMP] ? RT_FORM_TIMESTAMP : usual;
}

// A value that the type of the usual form cannot hold, or NULL. A date is a timestamp too.
static const Example *find_stray(const Guess *guess, RtFormKind usual) {
    for (RtFormKind kind = RT_FORM_TEXT; kind < RT_FORM_COUNT; kind++) {
        if (guess->counts[kind] > 0 && kind != usual &&
            !(kind == RT_FORM_DATE && usual == RT_FORM_TIMESTAMP)) {
            return &guess->firsts[kind];
        }
    }
    return NULL;
}

// The few rows of a live pipe do not show that fractions are of a fixed length, as prices' are.
static bool has_fixed_scale(const Inference *in, const Guess *guess) {
    return !in->sample.is_live && !guess->has_scientific && guess->least_scale == guess->scale &&
           guess->scale >= LEAST_FIXED_SCALE;
}

static const SqlType *number_type(const Inference *in, const Guess *guess) {
    Compiler *c = in->c;
    if (!guess->exceeds_bigint) {
        return type_of(c, SQL_BIGINT);
    }
    int32_t digits = guess->whole_digits + guess->scale;
    bool is_whole = guess->scale == 0 && !guess->has_scientific;
    if ((guess->exceeds_double || is_whole || has_fixed_scale(in, guess)) &&
        digits <= STD_DECIMAL_MAX_PRECISION && !guess->exceeds_decimal) {
        bool fits_word = digits + SPARE_DIGITS <= WORD_DIGITS;
        return type_decimal(c, fits_word ? WORD_DIGITS : STD_DECIMAL_MAX_PRECISION, guess->scale);
    }
    return type_of(c, guess->exceeds_double ? SQL_VARCHAR : SQL_DOUBLE);
}

static const SqlType *scalar_type(const Inference *in, const Guess *guess) {
    Compiler *c = in->c;
    RtFormKind usual = usual_form(guess);
    int32_t precision = MAX((guess->second_scale + 2) / 3, 1) * 3;
    switch (find_stray(guess, usual) ? RT_FORM_TEXT : usual) {
    case RT_FORM_BOOLEAN: return type_of(c, SQL_BOOLEAN);
    case RT_FORM_NUMBER: return number_type(in, guess);
    case RT_FORM_DATE: return type_of(c, SQL_DATE);
    case RT_FORM_TIME: // A result shows no fraction of one.
        return guess->second_scale > 0 ? type_of(c, SQL_VARCHAR) : type_sized(c, SQL_TIME, 0);
    case RT_FORM_TIMESTAMP: return type_sized(c, SQL_TIMESTAMP, precision);
    case RT_FORM_INSTANT: return type_sized(c, SQL_TIMESTAMP_LTZ, precision);
    case RT_FORM_TEXT:
    case RT_FORM_COUNT: return type_of(c, SQL_VARCHAR);
    }
    UNREACHABLE();
}

// JSON of any shape can be read as its text.
static const SqlType *guess_type(const Inference *in, const Guess *guess) {
    enum { MOST_FIELDS = 500 }; // An object of more has data for its keys.
    Compiler *c = in->c;
    if (!guess->element && !guess->has_objects) {
        return scalar_type(in, guess);
    }
    if (scalar_count(guess) > 0 || (guess->element && guess->has_objects)) {
        return type_of(c, SQL_VARCHAR);
    }
    if (guess->element) {
        return type_array(c, guess_type(in, guess->element));
    }
    if (guess->members.count == 0 || guess->members.count > MOST_FIELDS) {
        return type_map(c, type_of(c, SQL_VARCHAR), type_of(c, SQL_VARCHAR));
    }
    FieldList fields = {0};
    LIST_EACH (member, guess->members) {
        LIST_PUSH(c->arena, &fields, (Field){(*member)->name, guess_type(in, *member)});
    }
    return type_row(c, fields);
}

// ---- Why a column is text

static const char *describe_example(const Inference *in, const Example *example) {
    Compiler *c = in->c;
    const char *value = sample_excerpt(c, example->text);
    if (!example->file) {
        return FORMAT(c, "'%s'", value);
    }
    return FORMAT(c, "'%s' on line %d%s", value,
                  sample_lines_before(example->file, example->record) + 1,
                  in->sample.files.count > 1 ? FORMAT(c, " of %s", example->file->name) : "");
}

// As 4/3/24, 04.03.2024 or 2024/03/04 10:00, but not as the version 1.2.3.
static bool looks_like_date(StdBytes rest) {
    enum { YEAR_LIKE = 1000 };
    int32_t parts[3];
    if (!std_take_number(&rest, 1, 4, &parts[0]) || rest.length == 0) {
        return false;
    }
    char mark = *rest.data;
    return std_is_one_of(mark, "/.-") && std_take(&rest, mark) &&
           std_take_number(&rest, 1, 2, &parts[1]) && std_take(&rest, mark) &&
           std_take_number(&rest, 1, 4, &parts[2]) &&
           (rest.length == 0 || std_is_one_of(*rest.data, " T")) &&
           (mark == '/' || MAX(parts[0], parts[2]) >= YEAR_LIKE);
}

// For a number or a date that is spelt in some other way, or NULL.
static const char *explain_spelling(Compiler *c, StdBytes text) {
    text = std_bytes_trim(text.data, text.length);
    StdBytes digits = text;
    std_take_minus(&digits);
    if (std_leading_digits(digits) == 0) {
        return NULL;
    }
    if (rt_form_of(text).kind == RT_FORM_NUMBER) {
        return "is in quotes";
    }
    if (std_leading_digits(digits) == digits.length) {
        return *digits.data == '0' ? "has a leading zero" : "looks like a phone number";
    }
    if (*rt_advise_conversion(c->arena, "", RT_SPELLING_NUMBER, text)) {
        return "has a comma, which may be a decimal point or separate thousands; REPLACE it, and "
               "CAST";
    }
    return looks_like_date(text) && rt_form_of(text).kind == RT_FORM_TEXT
               ? "is no date such as 2024-12-31; TO_DATE and TO_TIMESTAMP take another pattern"
               : NULL;
}

static const char *explain_stray(const Inference *in, RtFormKind usual, StdBytes text) {
    static const char *const nouns[RT_FORM_COUNT] = {[RT_FORM_BOOLEAN] = "truth value",
                                                     [RT_FORM_NUMBER] = "number",
                                                     [RT_FORM_DATE] = "date",
                                                     [RT_FORM_TIME] = "time",
                                                     [RT_FORM_TIMESTAMP] =
                                                         "timestamp without a zone",
                                                     [RT_FORM_INSTANT] = "timestamp with a zone"};
    Compiler *c = in->c;
    bool is_csv = strcmp(option_text(in->options, "format", ""), "csv") == 0;
    bool is_bare_number = is_csv && rt_form_of(text).kind == RT_FORM_NUMBER;
    const char *spelling = is_bare_number ? NULL : explain_spelling(c, text);
    return spelling ? spelling
                    : FORMAT(c, "is no %s%s", nouns[usual],
                             is_csv ? rt_advise_null_literal(c->arena, text) : "");
}

static const char *explain_text(const Inference *in, const Guess *guess) {
    Compiler *c = in->c;
    if (guess->element || guess->has_objects) {
        return "its values are of several shapes";
    }
    if (scalar_count(guess) == 0) {
        return "it has no value in the sample";
    }
    RtFormKind usual = usual_form(guess);
    const Example *example = usual == RT_FORM_TEXT ? guess->firsts : find_stray(guess, usual);
    if (!example) {
        return usual == RT_FORM_TIME ? "its times have fractions of a second"
                                     : "its values have more digits than any type holds";
    }
    if (usual != RT_FORM_TEXT && std_is_word(example->text, guess->name)) {
        return FORMAT(c, "%s repeats the header; read joined files as a folder, or with *",
                      describe_example(in, example));
    }
    const char *reason = usual == RT_FORM_TEXT ? explain_spelling(c, example->text)
                                               : explain_stray(in, usual, example->text);
    return reason ? FORMAT(c, "%s %s", describe_example(in, example), reason) : NULL;
}

bool guess_has_strays(const Guess *guess) {
    RtFormKind usual = usual_form(guess);
    const Example *stray = usual == RT_FORM_TEXT ? NULL : find_stray(guess, usual);
    return stray && std_leading_digits(stray->text) < MAX(stray->text.length, 1);
}

Column guess_column(const Inference *in, const Guess *guess) {
    Column column = {COLUMN_PHYSICAL, in->span, guess->name, guess_type(in, guess)};
    const char *reason = type_is_text(column.type) ? explain_text(in, guess) : NULL;
    column.comment = reason ? FORMAT(in->c, "text, as %s", reason) : NULL;
    return column;
}
