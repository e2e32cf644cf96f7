// The json format: its options, and the code that reads and writes its rows.
#include "compiler/lower/formats/json.h"

#include "runtime/formats/json/json.h"

static const char missing_key[] = "json.fail-on-missing-field";
static const char lossless_key[] = "json.lossless";
// It chooses between two parsers of Flink's that give the same rows.
static const char parser_key[] = "json.decode.json-parser.enabled";

static const char *key(Compiler *c, const FormatUse *use, const char *option) {
    return std_arena_format(c->arena, "%s.%s", use->format->name, option);
}

static bool read_options(Compiler *c, const FormatUse *use, JsonOptions *json) {
    static const char *const standards[] = {"SQL", "ISO-8601", NULL};
    static const char *const null_key_modes[] = {"FAIL", "DROP", "LITERAL", NULL};
    OptionList options = use->options;
    int standard = 0;
    int null_key_mode = NULL_KEY_FAIL;
    *json = (JsonOptions){0};
    bool is_valid =
        option_boolean(c, options, key(c, use, "ignore-parse-errors"), &json->ignores_errors) &&
        option_boolean(c, options, key(c, use, "encode.decimal-as-plain-number"),
                       &json->has_plain_decimals) &&
        option_boolean(c, options, key(c, use, "encode.ignore-null-fields"),
                       &json->style.omits_nulls) &&
        option_choice(c, options, key(c, use, "timestamp-format.standard"), standards, &standard) &&
        option_choice(c, options, key(c, use, "map-null-key.mode"), null_key_modes, &null_key_mode);
    json->style.null_key_literal =
        option_text(options, key(c, use, "map-null-key.literal"), "null");
    json->style.null_key_mode = null_key_mode;
    json->has_iso_timestamps = standard != 0;
    return is_valid;
}

JsonOptions json_options(Compiler *c, const FormatUse *use) {
    JsonOptions json;
    read_options(c, use, &json);
    return json;
}

// The keys of an object are strings.
static bool is_unsupported(const SqlType *type) {
    if ((type->kind == SQL_MAP && !type_is_text(type->key)) ||
        (type->kind == SQL_MULTISET && !type_is_text(type->element))) {
        return true;
    }
    LIST_EACH (field, type->fields) {
        if (is_unsupported(field->type)) {
            return true;
        }
    }
    return type->element && is_unsupported(type->element);
}

bool json_check(Compiler *c, const FormatUse *use) {
    if (!read_options(c, use, &(JsonOptions){0})) {
        return false;
    }
    if (!format_check_types(c, use, is_unsupported)) {
        diag_hint(c, "the keys of a MAP and the elements of a MULTISET must be strings");
        return false;
    }
    return true;
}

static bool check(Compiler *c, const FormatUse *use, bool is_writing) {
    bool fails_on_missing_field = false;
    if (!json_check(c, use) || !option_boolean(c, use->options, parser_key, &(bool){false}) ||
        !option_boolean(c, use->options, lossless_key, &(bool){false}) ||
        !option_boolean(c, use->options, missing_key, &fails_on_missing_field)) {
        return false;
    }
    if (!is_writing && fails_on_missing_field && json_options(c, use).ignores_errors) {
        return diag_error(c, option_find(use->options, missing_key)->span,
                          "'%s' and 'json.ignore-parse-errors' cannot both be true", missing_key);
    }
    return true;
}

// ---- Reading

// A bare number, but not one in a string, may drop a fraction to fit an INT or a BIGINT.
IrValue json_convert_cell(const Lowering *l, const FormatUse *use, Cell cell, ValueLocal value) {
    Ir *ir = l->ir;
    const SqlType *type = value.type;
    IrValue is_exact = cell_convert_text(l, use, cell, value);
    if (type->kind != SQL_INT && type->kind != SQL_BIGINT) {
        return is_exact;
    }
    IrLocal is_valid = ir_local(ir, is_exact);
    IR_IF (ir, ir_not(ir, is_exact)) {
        IrValue result = ir_stack(ir, sizeof(int64_t));
        IrValue is_number =
            IR_CALL(ir, std_parse_truncated_integer, cell.text.data, cell.text.length,
                    ir_i32(type->kind == SQL_INT ? 32 : 64), result);
        IR_IF (ir, ir_and(ir, is_number, ir_equal(ir, cell.kind, ir_i32(RT_CELL_LITERAL)))) {
            IrValue number = ir_convert(ir, value_first_type(type), ir_load(ir, IR_I64, result, 0));
            value_set(l, value, value_of(type, number));
            ir_set(ir, is_valid, ir_i32(1));
        }
    }
    return ir_get(ir, is_valid);
}

static void decode(Pipeline *p, const FormatDecoding *decoding) {
    const Lowering *l = &p->l;
    bool fails_on_missing_field = false;
    option_boolean(l->c, decoding->use.options, missing_key, &fails_on_missing_field);
    IrValue schema = cells_schema(l, decoding, json_options(l->c, &decoding->use).ignores_errors);
    IrValue reader = IR_CALL(l->ir, rt_json_open, l->context, decoding->chunk, schema,
                             ir_i32(fails_on_missing_field));
    cells_decode(p, decoding, reader, json_convert_cell);
}

// ---- Writing

Writer json_begin_record(const Lowering *l, const FormatUse *use, const JsonOptions *json,
                         const Row *row) {
    Writer writer = json_writer_begin(l, use->fields, row);
    writer.has_plain_decimals = json->has_plain_decimals;
    writer.timestamp_separator = json->has_iso_timestamps ? 'T' : ' ';
    return writer;
}

static Bytes encode(const Lowering *l, const FormatUse *use, const Row *row, bool ends_line) {
    JsonOptions json = json_options(l->c, use);
    Writer writer = json_begin_record(l, use, &json, row);
    json_append_object(&writer, &json.style, use->fields, row->values);
    return writer_finish(&writer, ends_line);
}

const Format format_json = {
    .name = "json",
    .option_keys = (const char *const[]){JSON_OPTION_KEYS("json"), missing_key, lossless_key,
                                         parser_key, NULL},
    .reads = CHANGES_INSERT,
    .writes = CHANGES_INSERT,
    .check = check,
    .decode = decode,
    .encode = encode,
};
