// Writes C that copies a value, with all that it points to, into the call's memory. An inline body
// returns such a copy, since its value may lie in local arrays.
#include "compiler/lower/composite.h"
#include "compiler/lower/native/c_types.h"
#include "compiler/lower/native/draft.h"

typedef struct Copies {
    Compiler *c;
    CText *text;
} Copies;

static const char *print_copy(const Copies *out, const SqlType *type);

// Opens a function that leaves a NULL, or any other `value` for which `is_empty` holds, as it is.
static const char *print_start(const Copies *out, const char *type, const char *is_empty) {
    const char *name = std_arena_format(out->c->arena, "stc_copy_%d", out->text->count);
    c_print(out->c, out->text, "static %s %s(StcCall *call, %s value) { if (%s) return value;\n",
            type, name, type, is_empty);
    return name;
}

// `copy` is the function for the member, or NULL, and `index` tells its flag.
static void print_member(const Copies *out, const char *copy, const char *target,
                         const char *source, const char *index) {
    c_print(out->c, out->text,
            "if (value.nulls && value.nulls[%s]) copy.nulls[%s] = true; else %s = %s(%s%s);\n",
            index, index, target, copy ? copy : "", copy ? "call, " : "", source);
}

static const char *print_array_copy(const Copies *out, const SqlType *element) {
    StdArena *arena = out->c->arena;
    const char *copy = print_copy(out, element);
    const char *item = c_type_of(element).name;
    const char *name = print_start(out, "StcArray", "!value.items || value.count <= 0");
    c_print(out->c, out->text,
            "StcArray copy = stc_array(call, value.count, sizeof(%s));\n"
            "for (int32_t i = 0; i < value.count; i++)\n",
            item);
    print_member(out, copy, std_arena_format(arena, "((%s *)copy.items)[i]", item),
                 std_arena_format(arena, "((%s *)value.items)[i]", item), "i");
    c_print(out->c, out->text, "return copy; }\n");
    return name;
}

static const char *print_map_copy(const Copies *out, const SqlType *type) {
    const char *keys = print_array_copy(out, composite_key_type(type));
    const char *values = print_array_copy(out, composite_value_type(out->c, type));
    const char *name = print_start(out, "StcMap", "!value.keys.items");
    c_print(out->c, out->text,
            "value.keys = %s(call, value.keys); value.values = %s(call, value.values);\n"
            "return value; }\n",
            keys, values);
    return name;
}

static const char *print_fields_copy(const Copies *out, FieldList fields) {
    StdArena *arena = out->c->arena;
    NameList copies = {0};
    LIST_EACH (field, fields) {
        const char *copy = print_copy(out, field->type);
        LIST_PUSH(arena, &copies, copy);
    }
    const char *name = print_start(out, "StcFields", "!value.values");
    c_print(out->c, out->text, "struct {");
    for (int i = 0; i < fields.count; i++) {
        c_print(out->c, out->text, " %s m%d;", c_type_of(fields.items[i].type).name, i);
    }
    c_print(out->c, out->text,
            " } *from = value.values, *to;\n"
            "StcFields copy = stc_fields(call, sizeof *to); to = copy.values;\n");
    for (int i = 0; i < fields.count; i++) {
        print_member(out, copies.items[i], std_arena_format(arena, "to->m%d", i),
                     std_arena_format(arena, "from->m%d", i), std_arena_format(arena, "%d", i));
    }
    c_print(out->c, out->text, "return copy; }\n");
    return name;
}

static const char *print_copy(const Copies *out, const SqlType *type) {
    if (type->kind == SQL_ARRAY) {
        return print_array_copy(out, type->element);
    }
    if (type->kind == SQL_ROW) {
        return print_fields_copy(out, type->fields);
    }
    if (type_is_composite(type)) {
        return print_map_copy(out, type);
    }
    return type_is_string(type) ? "stc_copy" : NULL;
}

const char *copies_print(Compiler *c, CText *text, const SqlType *type) {
    return print_copy(&(Copies){c, text}, type);
}
