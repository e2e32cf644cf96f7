#include "compiler/testing/spell.h"

#include "compiler/base/spelling.h"
#include "compiler/lower/composite.h"
#include "stdlib/json/print.h"
#include "stdlib/numbers/decimal.h"
#include "stdlib/numbers/number.h"
#include "stdlib/strings/base64.h"
#include "stdlib/time/text.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_TIME_DIGITS = 3, MOST_TIMESTAMP_DIGITS = 9 };

// One cell that is being spelt.
typedef struct Spelling {
    const Speller *speller;
    Tester *t;
    StdContext *context;
    Place place;
    const char *column;
} Spelling;

// ---- Scalars. Each function returns false if the text is no value of the type.

static bool append_integer(const Spelling *s, StdText *out, StdBytes text, const SqlType *type) {
    int64_t value = 0;
    bool is_valid = std_parse_integer(text.data, text.length, value_integer_bits(type), &value);
    std_text_append_integer(s->context, out, value);
    return is_valid;
}

// The last digit that is not zero, counted from the point.
static long digits_after_point(const char *number) {
    const char *point = strchr(number, '.');
    const char *exponent = strpbrk(number, "eE");
    long count = point ? (long)strspn(point + 1, "0123456789") : 0;
    while (count > 0 && point[count] == '0') {
        count--;
    }
    return count - (exponent ? (int16_t)strtol(exponent + 1, NULL, 10) : 0);
}

static bool append_decimal(const Spelling *s, StdText *out, StdBytes text, const SqlType *type) {
    StdDecimal value = {0};
    if (std_parse_decimal(text.data, text.length, type->precision, type->scale, &value) !=
        STD_DECIMAL_PARSED) {
        return false;
    }
    if (!s->speller->is_input && digits_after_point(test_string(s->t, text)) > type->scale) {
        std_json_append_string(s->context, out, text.data, text.length);
    } else {
        std_text_append_decimal(s->context, out, (int64_t)value.low, value.high, type->scale);
    }
    return true;
}

// Adding zero makes -0.0 the 0.0 that it equals.
static bool append_real(const Spelling *s, StdText *out, StdBytes text, const SqlType *type) {
    double wide = 0;
    float narrow = 0;
    bool is_wide = type->kind == SQL_DOUBLE;
    if (!(is_wide ? std_parse_double(text.data, text.length, &wide)
                  : std_parse_float(text.data, text.length, &narrow))) {
        return false;
    }
    const char *quote = __builtin_isfinite(wide + narrow) ? "" : "\"";
    std_text_append_string(s->context, out, quote);
    if (is_wide) {
        std_text_append_double(s->context, out, s->speller->is_input ? wide : wide + 0.0);
    } else {
        std_text_append_float(s->context, out, s->speller->is_input ? narrow : narrow + 0.0F);
    }
    std_text_append_string(s->context, out, quote);
    return true;
}

static bool parse_hexadecimal(const Spelling *s, const char *digits, StdBytes *bytes) {
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    StdText parsed = {0};
    for (size_t i = 0; i + 1 < count; i += 2) {
        char pair[] = {digits[i], digits[i + 1], '\0'};
        std_text_append_byte(s->context, &parsed, (int32_t)strtol(pair, NULL, 16));
    }
    *bytes = std_text_bytes(parsed);
    return count % 2 == 0 && strcmp(digits + count, "'") == 0;
}

static bool append_binary(const Spelling *s, StdText *out, StdBytes text) {
    StdBytes bytes = {0};
    const char *written = test_string(s->t, text);
    if (!(strncasecmp(written, "x'", 2) == 0
              ? parse_hexadecimal(s, written + 2, &bytes)
              : std_parse_base64(s->context, text.data, text.length, &bytes))) {
        return false;
    }
    std_text_append_base64(s->context, out, bytes.data, bytes.length);
    return true;
}

static bool append_timestamp(const Spelling *s, StdText *out, StdBytes text, const SqlType *type) {
    StdTimestamp time = {0};
    int32_t digits = s->speller->is_input ? type->precision : MOST_TIMESTAMP_DIGITS;
    bool is_instant = type->kind == SQL_TIMESTAMP_LTZ;
    if (!(is_instant ? std_parse_instant(text.data, text.length, digits, s->speller->zone, &time)
                     : std_parse_timestamp(text.data, text.length, digits, &time))) {
        return false;
    }
    std_text_append_timestamp(s->context, out, time.ms, time.nanos, STD_PRECISION_SHORTEST, ' ');
    std_text_append_string(s->context, out, is_instant ? "Z" : "");
    return true;
}

static bool append_date_or_time(const Spelling *s, StdText *out, StdBytes text,
                                const SqlType *type) {
    int32_t value = 0;
    int32_t digits = s->speller->is_input ? type->precision : MOST_TIME_DIGITS;
    if (type->kind == SQL_DATE && std_parse_date(text.data, text.length, &value)) {
        std_text_append_date(s->context, out, value);
        return true;
    }
    if (type->kind == SQL_TIME && std_parse_time(text.data, text.length, digits, &value)) {
        std_text_append_time(s->context, out, value, STD_PRECISION_SHORTEST);
        return true;
    }
    return false;
}

static bool append_scalar(const Spelling *s, StdText *out, StdBytes text, const SqlType *type) {
    if (type_is_text(type)) {
        std_json_append_string(s->context, out, text.data, text.length);
        return true;
    }
    if (type->kind == SQL_BOOLEAN) {
        int32_t truth = 0;
        bool is_valid = std_parse_boolean(text.data, text.length, &truth);
        std_text_append_string(s->context, out, truth ? "true" : "false");
        return is_valid;
    }
    if (type_is_numeric(type) || type_is_interval(type)) {
        return type->kind == SQL_DECIMAL ? append_decimal(s, out, text, type)
               : type_is_real(type)      ? append_real(s, out, text, type)
                                         : append_integer(s, out, text, type);
    }
    std_text_append_byte(s->context, out, '"');
    bool is_valid = type_is_binary(type)      ? append_binary(s, out, text)
                    : type_is_timestamp(type) ? append_timestamp(s, out, text, type)
                                              : append_date_or_time(s, out, text, type);
    std_text_append_byte(s->context, out, '"');
    return is_valid;
}

// ---- Composites

static bool append_value(const Spelling *s, StdText *out, SheetCell cell, const SqlType *type);

static SheetCell json_cell(const char *value) {
    return value ? (SheetCell){CELL_JSON, std_json_source(value)} : (SheetCell){CELL_NULL};
}

static bool append_array(const Spelling *s, StdText *out, const char *array, const SqlType *type) {
    std_text_append_byte(s->context, out, '[');
    for (const char *element = std_json_first_element(array); element;
         element = std_json_next_element(element)) {
        std_json_begin_element(s->context, out);
        if (!append_value(s, out, json_cell(element), type->element)) {
            return false;
        }
    }
    std_text_append_byte(s->context, out, ']');
    return true;
}

static bool append_row(const Spelling *s, StdText *out, const char *object, const SqlType *type) {
    NameList names = names_of_fields(s->t->c, type->fields);
    const char **values = TEST_ARRAY(s->t, const char *, names.count);
    StdJsonMembers members = std_json_members(s->context, object);
    LIST_EACH (member, members) {
        const char *key = test_string(s->t, member->key);
        int field = sheet_find_title(names, key);
        if (field < 0) {
            return test_error(s->t, s->place, test_suggest(s->t, key, names, "its fields are"),
                              "a ROW of column '%s' has no field '%s'", s->column, key);
        }
        values[field] = member->value.data;
    }
    std_text_append_byte(s->context, out, '{');
    for (int i = 0; i < names.count; i++) {
        std_json_begin_member(s->context, out, std_bytes_of(names.items[i]));
        if (!append_value(s, out, json_cell(values[i]), type->fields.items[i].type)) {
            return false;
        }
    }
    std_text_append_byte(s->context, out, '}');
    return true;
}

// A key that is no scalar of its type, such as a NULL or a ROW, is taken as it is written.
static StdBytes spell_key(const Spelling *s, StdBytes key, const SqlType *type) {
    StdText spelt = {0};
    return !type_is_composite(type) && append_scalar(s, &spelt, key, type)
               ? spelt_text(s->t, test_string(s->t, std_text_bytes(spelt)))
               : key;
}

static bool append_map(const Spelling *s, StdText *out, const char *object, const SqlType *type) {
    StdJsonMembers members = std_json_members(s->context, object);
    LIST_EACH (member, members) {
        member->key = spell_key(s, member->key, composite_key_type(type));
    }
    if (!s->speller->is_input) {
        std_json_sort_members(&members);
    }
    std_text_append_byte(s->context, out, '{');
    LIST_EACH (member, members) {
        std_json_begin_member(s->context, out, member->key);
        if (!append_value(s, out, json_cell(member->value.data),
                          composite_value_type(s->t->c, type))) {
            return false;
        }
    }
    std_text_append_byte(s->context, out, '}');
    return true;
}

static bool append_composite(const Spelling *s, StdText *out, StdBytes text, const SqlType *type) {
    text = std_bytes_trim(text.data, text.length);
    const char *value = std_json_root(s->context, text.data, text.length);
    if (!value || *value != (type->kind == SQL_ARRAY ? '[' : '{') ||
        std_json_source(value).length != text.length) {
        return false;
    }
    return type->kind == SQL_ARRAY ? append_array(s, out, value, type)
           : type->kind == SQL_ROW ? append_row(s, out, value, type)
                                   : append_map(s, out, value, type);
}

// ---- Any value

static const char *advice_on(const SqlType *type) {
    if (type_is_composite(type)) {
        return type->kind == SQL_ARRAY ? "write it as a JSON array, such as [1, \"two\"]"
                                       : "write it as a JSON object, such as {\"name\": 1}";
    }
    if (type_is_datetime(type)) {
        return type->kind == SQL_DATE   ? "write it as in 2024-02-29"
               : type->kind == SQL_TIME ? "write it as in 13:45:00"
                                        : "write it as in 2024-02-29 13:45:00";
    }
    if (type_is_interval(type)) {
        return "write its number of milliseconds, or of months";
    }
    return type_is_binary(type)    ? "write it in base64, or as in x'01ff'"
           : type_is_numeric(type) ? "write a number within its range, with only a point in it"
                                   : NULL;
}

// Only a string can be the word NULL, or blank.
static bool is_null(SheetCell cell, StdBytes text, const SqlType *type) {
    text = std_bytes_trim(text.data, text.length);
    bool is_word = text.length == 4 && strncasecmp(text.data, "null", 4) == 0;
    return cell.kind == CELL_NULL || (cell.kind == CELL_JSON && *cell.text.data == 'n') ||
           (!type_is_string(type) && (is_word || text.length == 0));
}

static bool append_value(const Spelling *s, StdText *out, SheetCell cell, const SqlType *type) {
    bool is_string = cell.kind == CELL_JSON && *cell.text.data == '"';
    StdBytes text = is_string ? std_json_text(s->context, cell.text.data) : cell.text;
    if (cell.kind == CELL_NULL || is_null(cell, text, type)) {
        std_text_append_string(s->context, out, SPELT_NULL);
        return type->is_nullable || !s->speller->is_input ||
               test_error(s->t, s->place, NULL, "column '%s' needs a value, as it is %s", s->column,
                          type_name(s->t->c, type));
    }
    return (type_is_composite(type) ? append_composite(s, out, text, type)
                                    : append_scalar(s, out, text, type)) ||
           test_error(s->t, s->place, advice_on(type), "column '%s' takes %s, not '%.*s'",
                      s->column, type_short_name(s->t->c, type),
                      std_utf8_offset(text.data, text.length, 60), text.data);
}

const char *spell_cell(const Speller *speller, const SheetCell *cell, const Field *column) {
    Tester *t = speller->t;
    Spelling spelling = {speller, t, &t->context, cell->place, column->name};
    StdText out = {0};
    return append_value(&spelling, &out, *cell, column->type) ? test_string(t, std_text_bytes(out))
                                                              : NULL;
}

// ---- Writing

StdBytes spelt_text(Tester *t, const char *spelt) {
    StdBytes text = std_bytes_of(spelt);
    return *spelt != '"'
               ? text
               : std_json_text(&t->context, std_json_root(&t->context, text.data, text.length));
}

const char *spelt_string(Tester *t, StdBytes text) {
    StdText spelt = {0};
    std_json_append_string(&t->context, &spelt, std_copy(&t->context, text.data, text.length),
                           text.length);
    return test_string(t, std_text_bytes(spelt));
}

static bool has_control_character(StdBytes text) {
    for (int32_t i = 0; i < text.length; i++) {
        if ((uint8_t)text.data[i] < ' ') {
            return true;
        }
    }
    return false;
}

// A text that starts like an array, and holds a quote, could run on into the next cell.
const char *spelt_in_bars(Tester *t, const char *spelt) {
    if (*spelt != '"') {
        return strcmp(spelt, SPELT_NULL) == 0 ? "NULL" : spelt;
    }
    StdBytes bytes = spelt_text(t, spelt);
    if (has_control_character(bytes)) {
        return spelt;
    }
    const char *text = test_string(t, bytes);
    bool may_run_on = (*text == '[' || *text == '{') && strchr(text, '"');
    return sheet_needs_no_quotes(std_bytes_of(text)) && !may_run_on
               ? text
               : spelling_quoted(t->c, text, '\'');
}
