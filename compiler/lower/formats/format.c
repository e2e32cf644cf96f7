// The table of formats.
#include "compiler/lower/formats/format.h"

#include "compiler/base/spelling.h"

static const Format *const formats[] = {&format_csv,
                                        &format_json,
                                        &format_raw,
                                        &format_debezium_json,
                                        &format_canal_json,
                                        &format_maxwell_json,
                                        &format_ogg_json,
                                        &format_avro,
                                        &format_avro_confluent,
                                        &format_debezium_avro_confluent};

const Format *format_named(const char *name) {
    for (int i = 0; i < STD_COUNT(formats); i++) {
        if (strcmp(formats[i]->name, name) == 0) {
            return formats[i];
        }
    }
    return NULL;
}

const Format *format_find(Compiler *c, const Option *option) {
    const Format *format = format_named(option->value);
    if (format) {
        return format;
    }
    NameList names = {0};
    for (int i = 0; i < STD_COUNT(formats); i++) {
        LIST_PUSH(c->arena, &names, formats[i]->name);
    }
    diag_error(c, option->span, "format '%s' is not supported", option->value);
    diag_suggest(c, option->value, names);
    diag_hint(c, "the formats are %s", spelling_joined(c, names, ", "));
    return NULL;
}

bool format_owns_option(const Format *format, const char *key) {
    size_t length = strlen(format->name);
    return strncmp(key, format->name, length) == 0 && key[length] == '.';
}

bool format_check(Compiler *c, const FormatUse *use, bool is_writing) {
    const Format *format = use->format;
    NameList known = {0};
    option_keys_add(c, &known, format->option_keys);
    const char *prefix = std_arena_format(c->arena, "%s.", format->name);
    const char *owner = std_arena_format(c->arena, "the %s format", format->name);
    return options_check_known(c, use->options, prefix, known, owner) &&
           format->check(c, use, is_writing);
}

const FormatMetadata *format_find_metadata(const Format *format, const char *key) {
    static const char prefix[] = "value.";
    key += strncmp(key, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    for (int i = 0; format && format->metadata && format->metadata[i].key; i++) {
        if (strcmp(format->metadata[i].key, key) == 0) {
            return &format->metadata[i];
        }
    }
    return NULL;
}

const SqlType *format_metadata_type(Compiler *c, const FormatMetadata *metadata) {
    const SqlType *text = type_of(c, SQL_VARCHAR);
    switch (metadata->kind) {
    case METADATA_TEXT: return text;
    case METADATA_MILLISECONDS:
    case METADATA_SECONDS: return type_sized(c, SQL_TIMESTAMP_LTZ, 3);
    case METADATA_TEXT_ARRAY: return type_array(c, text);
    case METADATA_TEXT_MAP: return type_map(c, text, text);
    case METADATA_INT_MAP: return type_map(c, text, type_of(c, SQL_INT));
    }
    UNREACHABLE();
}

bool format_check_types(Compiler *c, const FormatUse *use,
                        bool (*is_unsupported)(const SqlType *)) {
    LIST_EACH (field, use->fields) {
        if (is_unsupported(field->type)) {
            return diag_error(c, use->span, "column '%s': %s is not supported by the %s format",
                              field->name, type_name(c, field->type), use->format->name);
        }
    }
    return true;
}

IrValue format_load_charset(const Lowering *l, const char *name, bool is_writing) {
    Lowering open = lowering_at_open(l);
    return lowering_keep(l, IR_CALL(open.ir, rt_charset_open, open.context,
                                    ir_string(open.ir, name), ir_i32(is_writing)));
}
