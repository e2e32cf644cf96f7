// The csv format: its options, and the code that reads and writes its rows.
#include "runtime/formats/csv/csv.h"
#include "compiler/catalog/connector.h"
#include "compiler/lower/composite.h"
#include "compiler/lower/formats/cells.h"
#include "compiler/lower/formats/writer.h"
#include "runtime/formats/charset.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

static const char *const option_keys[] = {
    "csv.field-delimiter",
    "csv.disable-quote-character",
    "csv.quote-character",
    "csv.allow-comments",
    "csv.ignore-parse-errors",
    "csv.array-element-delimiter",
    "csv.escape-character",
    "csv.write-bigdecimal-in-scientific-notation",
    "csv.null-literal",
    "csv.header",
    "csv.skip-lines",
    "csv.charset",
    "csv.lossless",
    NULL,
};

typedef struct CsvOptions {
    int32_t delimiter;
    int32_t quote;
    int32_t escape;
    const char *null_literal; // May be NULL.
    const char *element_delimiter;
    const char *charset; // NULL for UTF-8.
    int header;          // An RtCsvHeader.
    int64_t skipped_line_count;
    bool allows_comments;
    bool ignores_errors;
    bool has_scientific_decimals;
} CsvOptions;

// The one character of the text, or RT_CSV_NONE.
static int32_t only_character(const char *text) {
    int32_t length = (int32_t)strlen(text);
    int32_t offset = 0;
    int32_t character = length ? std_utf8_next(text, length, &offset) : RT_CSV_NONE;
    return offset == length ? character : RT_CSV_NONE;
}

// A delimiter may be spelt with one of Java's escapes: \t, \\, \u0001 or \001.
static int32_t escaped_character(const char *text) {
    if (text[0] != '\\' || !text[1]) {
        return only_character(text);
    }
    bool is_hex = text[1] == 'u';
    const char *digits = text + 1 + is_hex;
    if (isxdigit((uint8_t)*digits) && (is_hex || isdigit((uint8_t)*digits))) {
        char *end = NULL;
        long character = strtol(digits, &end, is_hex ? 16 : 8);
        return *end || character > 0xffff ? RT_CSV_NONE : (int32_t)character;
    }
    static const char letters[] = "tbfnr";
    const char *letter = strchr(letters, text[1]);
    return letter && !text[2] ? "\t\b\f\n\r"[letter - letters] : only_character(text + 1);
}

static bool is_usable(int32_t character) {
    return character != RT_CSV_NONE && character != '\n' && character != '\r';
}

static bool read_ascii(Compiler *c, OptionList options, const char *key, int32_t *character) {
    const Option *option = option_find(options, key);
    if (!option) {
        return true;
    }
    *character = only_character(option->value);
    return (is_usable(*character) && *character < 0x80) ||
           option_invalid(c, option, "one ASCII character");
}

static bool read_characters(Compiler *c, const FormatUse *use, CsvOptions *csv) {
    OptionList options = use->options;
    const Option *delimiter = option_find(options, "csv.field-delimiter");
    csv->delimiter = delimiter ? escaped_character(delimiter->value) : ',';
    if (delimiter && !is_usable(csv->delimiter)) {
        return option_invalid(c, delimiter, "one character, such as ';' or '\\t'");
    }
    bool has_no_quote = false;
    if (!option_boolean(c, options, "csv.disable-quote-character", &has_no_quote)) {
        return false;
    }
    const Option *quote = option_find(options, "csv.quote-character");
    if (quote && has_no_quote) {
        return diag_error(c, quote->span,
                          "'csv.quote-character' cannot be set with 'csv.disable-quote-character'");
    }
    csv->quote = has_no_quote ? RT_CSV_NONE : '"';
    csv->escape = RT_CSV_NONE;
    if (!read_ascii(c, options, "csv.quote-character", &csv->quote) ||
        !read_ascii(c, options, "csv.escape-character", &csv->escape)) {
        return false;
    }
    if (csv->delimiter == csv->quote || csv->delimiter == csv->escape) {
        return diag_error(c, delimiter ? delimiter->span : use->span,
                          "'csv.field-delimiter' must differ from the quote and escape characters");
    }
    return true;
}

static bool read_charset(Compiler *c, OptionList options, CsvOptions *csv) {
    const Option *charset = option_find(options, "csv.charset");
    if (!charset || strcasecmp(charset->value, "UTF-8") == 0) {
        return true;
    }
    csv->charset = charset->value;
    return rt_charset_is_known(csv->charset) ||
           option_invalid(c, charset, "a charset that `iconv -l` lists, such as 'windows-1252'");
}

static bool read_options(Compiler *c, const FormatUse *use, CsvOptions *csv) {
    static const char *const headers[] = {"auto", "true", "false", NULL};
    OptionList options = use->options;
    *csv =
        (CsvOptions){.element_delimiter = option_text(options, "csv.array-element-delimiter", ";"),
                     .null_literal = option_text(options, "csv.null-literal", NULL),
                     .has_scientific_decimals = true};
    const Option *element = option_find(options, "csv.array-element-delimiter");
    if (element && only_character(element->value) == RT_CSV_NONE) {
        return option_invalid(c, element, "one character");
    }
    return read_characters(c, use, csv) && read_charset(c, options, csv) &&
           option_choice(c, options, "csv.header", headers, &csv->header) &&
           option_integer(c, options, "csv.skip-lines", 0, INT32_MAX, &csv->skipped_line_count) &&
           option_boolean(c, options, "csv.lossless", &(bool){false}) &&
           option_boolean(c, options, "csv.allow-comments", &csv->allows_comments) &&
           option_boolean(c, options, "csv.ignore-parse-errors", &csv->ignores_errors) &&
           option_boolean(c, options, "csv.write-bigdecimal-in-scientific-notation",
                          &csv->has_scientific_decimals);
}

// ---- The dialect

static const RtCsvDialect *make_dialect(Compiler *c, const CsvOptions *csv) {
    size_t literal_length = csv->null_literal ? strlen(csv->null_literal) : 0;
    RtCsvDialect *dialect = std_arena_zeroed(c->arena, sizeof(RtCsvDialect) + literal_length);
    dialect->delimiter_length =
        (int32_t)utf8proc_encode_char(csv->delimiter, (utf8proc_uint8_t *)dialect->delimiter);
    dialect->quote = csv->quote;
    dialect->escape = csv->escape;
    dialect->allows_comments = csv->allows_comments;
    dialect->header = csv->header;
    dialect->skipped_line_count = (int32_t)csv->skipped_line_count;
    memcpy(dialect->element_delimiter, csv->element_delimiter, strlen(csv->element_delimiter));
    dialect->null_literal_length = RT_CSV_NONE;
    if (csv->null_literal) {
        dialect->null_literal_length = (int32_t)literal_length;
        memcpy(dialect->null_literal, csv->null_literal, literal_length);
    }
    return dialect;
}

const RtCsvDialect *connector_csv_dialect(Compiler *c, Span use, OptionList options) {
    CsvOptions csv;
    FormatUse format_use = {&format_csv, use, options, .prefix = ""};
    return read_options(c, &format_use, &csv) ? make_dialect(c, &csv) : NULL;
}

static IrValue dialect_constant(const Lowering *l, const CsvOptions *csv) {
    size_t literal_length = csv->null_literal ? strlen(csv->null_literal) : 0;
    return ir_data(l->ir, make_dialect(l->c, csv), sizeof(RtCsvDialect) + literal_length);
}

static const char *spell_header(Compiler *c, const FormatUse *use, const CsvOptions *csv) {
    const RtCsvDialect *dialect = make_dialect(c, csv);
    StdContext context = {.arena = *c->arena}; // Borrows the arena, and so its failure.
    StdText text = {0};
    LIST_EACH (field, use->fields) {
        std_text_append(&context, &text, dialect->delimiter,
                        field > use->fields.items ? dialect->delimiter_length : 0);
        int32_t length = (int32_t)strlen(field->name);
        rt_csv_append_string(&context, &text, std_copy(&context, field->name, length), length,
                             dialect);
    }
    *c->arena = context.arena;
    return std_arena_format(c->arena, "%.*s\n", text.length, text.data);
}

// ---- Checks

// A field may be an ARRAY or a ROW, of scalars.
static bool is_unsupported(const SqlType *type) {
    LIST_EACH (field, type->fields) {
        if (type_is_composite(field->type)) {
            return true;
        }
    }
    return type->kind == SQL_MAP || type->kind == SQL_MULTISET ||
           (type->kind == SQL_ARRAY && type_is_composite(type->element));
}

static bool is_ascii(const char *text) {
    while (*text && (uint8_t)*text < 0x80) {
        text++;
    }
    return !*text;
}

static bool check_writing(Compiler *c, const FormatUse *use, const CsvOptions *csv) {
    if (csv->skipped_line_count > 0) {
        return diag_error(c, option_find(use->options, "csv.skip-lines")->span,
                          "'csv.skip-lines' is not supported for writing");
    }
    if (!csv->charset) {
        return true;
    }
    Span span = option_find(use->options, "csv.charset")->span;
    if (!rt_charset_keeps_lines(csv->charset)) {
        return diag_error(c, span, "writing in charset '%s' is not supported", csv->charset);
    }
    if (csv->header == RT_CSV_HEADER_PRESENT && !is_ascii(spell_header(c, use, csv))) {
        return diag_error(c, span, "writing a header beyond ASCII in charset '%s' is not supported",
                          csv->charset);
    }
    return true;
}

static bool check_messages(Compiler *c, const FormatUse *use) {
    static const char *const file_keys[] = {"csv.header", "csv.skip-lines", "csv.charset"};
    for (int i = 0; i < STD_COUNT(file_keys); i++) {
        const Option *option = option_find(use->options, file_keys[i]);
        if (option) {
            return diag_error(c, option->span, "option '%s%s' is not supported for messages",
                              use->prefix, option->key);
        }
    }
    return true;
}

static bool check(Compiler *c, const FormatUse *use, bool is_writing) {
    CsvOptions csv;
    return read_options(c, use, &csv) && format_check_types(c, use, is_unsupported) &&
           (!use->is_message || check_messages(c, use)) &&
           (!is_writing || check_writing(c, use, &csv));
}

// ---- Code

static void declare(Compiler *c, Ir *ir, IrValue endpoint, const FormatUse *use, bool is_writing) {
    CsvOptions csv;
    read_options(c, use, &csv);
    if (!is_writing && csv.charset) {
        IR_CALL(ir, rt_endpoint_transcode, endpoint, ir_string(ir, csv.charset));
    }
    if (is_writing && csv.header == RT_CSV_HEADER_PRESENT) {
        IrValue key = ir_string(ir, RT_PROPERTY_HEADER);
        IR_CALL(ir, rt_endpoint_add_property, endpoint, key,
                ir_string(ir, spell_header(c, use, &csv)));
    }
}

static void decode(Pipeline *p, const FormatDecoding *decoding) {
    const Lowering *l = &p->l;
    CsvOptions csv;
    read_options(l->c, &decoding->use, &csv);
    IrValue schema = cells_schema(l, decoding, csv.ignores_errors);
    IrValue reader =
        IR_CALL(l->ir, rt_csv_open, l->context, decoding->chunk, schema, dialect_constant(l, &csv));
    cells_decode(p, decoding, reader, cell_convert_text);
}

static void append_null(const Writer *writer, const CsvOptions *csv) {
    writer_append(writer, csv->null_literal ? csv->null_literal : "");
}

static void append_element(const Writer *writer, const CsvOptions *csv, IrValue index,
                           SqlValue element) {
    Ir *ir = writer->l->ir;
    IR_IF (ir, ir_is_not_zero(ir, index)) {
        writer_append(writer, csv->element_delimiter);
    }
    IR_IF (ir, element.is_null) {
        append_null(writer, csv);
        ir_else(ir);
        writer_append_scalar(writer, element);
    }
}

static void append_unquoted(const Writer *writer, const CsvOptions *csv, SqlValue value) {
    const Lowering *l = writer->l;
    if (value.type->kind == SQL_ARRAY) {
        IR_FOR (l->ir, index, composite_count(l, value)) {
            append_element(writer, csv, index, composite_element(l, value, index));
        }
    } else if (value.type->kind == SQL_ROW) {
        ValueList fields = row_fields(l, value);
        for (int i = 0; i < fields.count; i++) {
            append_element(writer, csv, ir_i32(i), fields.items[i]);
        }
    } else {
        writer_append_scalar(writer, value);
    }
}

// A timestamp holds a space, which calls for quotes under most dialects, and nothing to escape.
static bool always_quotes_timestamps(const CsvOptions *csv) {
    static const char spelling[] = "0123456789-:. Z";
    return csv->quote >= ' ' && !strchr(spelling, csv->quote) &&
           (csv->escape == RT_CSV_NONE || !strchr(spelling, csv->escape));
}

static void append_field(const Writer *writer, const CsvOptions *csv, SqlValue value,
                         IrValue dialect) {
    const Lowering *l = writer->l;
    if (type_is_text(value.type)) {
        IR_CALL(l->ir, rt_csv_append_string, l->context, writer->text, value.first, value.second,
                dialect);
    } else if (type_is_timestamp(value.type) && always_quotes_timestamps(csv)) {
        const char quote[] = {(char)csv->quote, '\0'};
        writer_append(writer, quote);
        writer_append_scalar(writer, value);
        writer_append(writer, quote);
    } else if (writer_needs_string(value.type)) {
        IrValue start = writer_length(writer);
        append_unquoted(writer, csv, value);
        IR_CALL(l->ir, rt_csv_quote_from, l->context, writer->text, start, dialect);
    } else {
        writer_append_scalar(writer, value);
    }
}

static Bytes convert_record(const Lowering *l, const char *charset_name, Bytes record) {
    IrValue charset = format_load_charset(l, charset_name, true);
    Writer writer = writer_begin(l, &(Row){0}, 0);
    IR_CALL(l->ir, rt_charset_append, l->context, writer.text, record.data, record.length, charset);
    return writer_finish(&writer, false);
}

static Bytes encode(const Lowering *l, const FormatUse *use, const Row *row, bool ends_line) {
    CsvOptions csv;
    read_options(l->c, use, &csv);
    IrValue dialect = dialect_constant(l, &csv);
    const RtCsvDialect *spelt = make_dialect(l->c, &csv);

    Writer writer = writer_begin(l, row, 0);
    writer.has_plain_decimals = !csv.has_scientific_decimals;
    LIST_EACH (value, row->values) {
        for (int i = 0; i < spelt->delimiter_length && value > row->values.items; i++) {
            IR_CALL(l->ir, std_text_append_byte, l->context, writer.text,
                    ir_i32((uint8_t)spelt->delimiter[i]));
        }
        IR_IF (l->ir, value->is_null) {
            append_null(&writer, &csv);
            ir_else(l->ir);
            append_field(&writer, &csv, *value, dialect);
        }
    }
    if (csv.quote != RT_CSV_NONE &&
        (row->values.count == 1 || csv.header == RT_CSV_HEADER_PRESENT)) {
        // Without quotes, a row of empty fields would be read back as a blank line.
        IrValue empty_size = ir_i32((row->values.count - 1) * spelt->delimiter_length);
        IR_IF (l->ir, ir_equal(l->ir, writer_length(&writer), empty_size)) {
            writer_append(&writer, (const char[]){(char)csv.quote, (char)csv.quote, '\0'});
        }
    }
    Bytes record = writer_finish(&writer, ends_line);
    return csv.charset ? convert_record(l, csv.charset, record) : record;
}

const Format format_csv = {
    .name = "csv",
    .option_keys = option_keys,
    .reads = CHANGES_INSERT,
    .writes = CHANGES_INSERT,
    .check = check,
    .decode = decode,
    .encode = encode,
    .declare = declare,
};
