// Binds the constructors of ARRAY, MAP, MULTISET and ROW values, and the access to their fields.
#include "compiler/binder/scalar/rules.h"

// Brings every `step`th value from `first` on to their common type, and returns that type.
static const SqlType *unify(Compiler *c, ExprList values, int first, int step, const char *what) {
    const SqlType *common = values.items[first]->type;
    for (int i = first; i < values.count; i += step) {
        const Expr *value = values.items[i];
        const SqlType *wider = type_common(c, common, value->type);
        if (!wider) {
            return diag_error(c, value->span, "the %s have no common type: %s and %s", what,
                              type_short_name(c, common), type_short_name(c, value->type));
        }
        common = wider;
    }
    const SqlType *result = common;
    for (int i = first; i < values.count; i += step) {
        values.items[i] = bind_cast(c, values.items[i]->span, values.items[i], common);
        if (!values.items[i]) {
            return NULL;
        }
        result = type_common(c, result, values.items[i]->type); // A DECIMAL may overflow to NULL.
    }
    return result;
}

const Expr *bind_array(Compiler *c, const Call *call) {
    const SqlType *element = unify(c, call->arguments, 0, 1, "elements");
    if (!element) {
        return NULL;
    }
    bool is_array = call->function->id == BUILTIN_ARRAY;
    return call_typed(c, call, is_array ? type_array(c, element) : type_multiset(c, element));
}

const Expr *bind_map(Compiler *c, const Call *call) {
    if (call->arguments.count % 2 != 0) {
        return diag_error(c, LIST_LAST(call->arguments)->span,
                          "this key of the MAP has no value after it");
    }
    const SqlType *key = unify(c, call->arguments, 0, 2, "keys");
    const SqlType *value = key ? unify(c, call->arguments, 1, 2, "values") : NULL;
    return value ? call_typed(c, call, type_map(c, key, value)) : NULL;
}

const Expr *bind_row_constructor(Compiler *c, const Call *call) {
    FieldList fields = {0};
    LIST_EACH (value, call->arguments) {
        const char *name = FORMAT(c, "EXPR$%d", fields.count);
        LIST_PUSH(c->arena, &fields, (Field){.name = name, .type = (*value)->type});
    }
    return call_typed(c, call, type_row(c, fields));
}

const Expr *bind_field_at(Compiler *c, Span span, const Expr *row, int position) {
    const SqlType *type = row->type->fields.items[position].type;
    type = type_with_nullable(c, type, type->is_nullable || row->type->is_nullable);
    return expr_call(c, span, type, BUILTIN_FIELD,
                     EXPR_LIST(c, row, expr_integer(c, span, SQL_INT, position)));
}

const Expr *bind_field(Compiler *c, Span span, const Expr *row, const char *name) {
    if (row->type->kind != SQL_ROW) {
        diag_error(c, span, "%s has no field '%s', as it is not a ROW",
                   type_short_name(c, row->type), name);
        if (row->type->kind == SQL_ARRAY) {
            diag_hint(c, "take one element with [1], or all with CROSS JOIN UNNEST(...)");
        } else if (row->type->kind == SQL_MAP) {
            diag_hint(c, "take the value of a key with ['%s']", name);
        }
        return NULL;
    }
    int position = fields_find(row->type->fields, name);
    if (position != NAME_ABSENT) {
        return bind_field_at(c, span, row, position);
    }
    diag_error(c, span, "unknown field '%s' in %s", name, type_short_name(c, row->type));
    diag_suggest(c, name, names_of_fields(c, row->type->fields));
    return NULL;
}

const Expr *bind_row_item(Compiler *c, const Call *call) {
    const Expr *row = call->arguments.items[0];
    const Expr *field = call->arguments.items[1];
    bool is_literal = expr_is_known(field);
    if (is_literal && type_is_text(field->type)) {
        return bind_field(c, call->span, row, field->literal.bytes);
    }
    if (is_literal && type_is_integer(field->type) && field->literal.integer >= 1 &&
        field->literal.integer <= row->type->fields.count) {
        return bind_field_at(c, call->span, row, (int)field->literal.integer - 1);
    }
    return diag_error(c, field->span,
                      "the subscript of this ROW must be a literal: a field's name, or 1 to %d",
                      row->type->fields.count);
}
