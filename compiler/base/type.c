#include "compiler/base/type.h"

#include "compiler/base/spelling.h"

#include <sys/param.h>

static void measure(SqlType *type) {
    int64_t count = 0;
    type->depth = 0;
    for (int i = 0; i < type_member_count(type); i++) {
        const SqlType *member = type_member(type, i);
        count += 1 + (int64_t)member->descendant_count;
        type->depth = MAX(type->depth, member->depth + 1);
    }
    type->descendant_count = (int32_t)MIN(count, INT32_MAX);
}

static const SqlType *type_new(Compiler *c, SqlType type) {
    SqlType *copy = ARENA_NEW(c->arena, SqlType);
    *copy = type;
    copy->is_nullable = true;
    measure(copy);
    return copy;
}

const SqlType *type_of(Compiler *c, SqlKind kind) {
    static const int32_t usual_precisions[SQL_ROW + 1] = {
        [SQL_DECIMAL] = 10,
        [SQL_CHAR] = 1,
        [SQL_VARCHAR] = SQL_MAX_LENGTH,
        [SQL_BINARY] = 1,
        [SQL_VARBINARY] = SQL_MAX_LENGTH,
        [SQL_TIMESTAMP] = 6,
        [SQL_TIMESTAMP_LTZ] = 6,
    };
    return type_sized(c, kind, usual_precisions[kind]);
}

const SqlType *type_sized(Compiler *c, SqlKind kind, int32_t precision) {
    return type_new(c, (SqlType){.kind = kind, .precision = precision});
}

const SqlType *type_decimal(Compiler *c, int32_t precision, int32_t scale) {
    return type_new(c, (SqlType){.kind = SQL_DECIMAL, .precision = precision, .scale = scale});
}

const SqlType *type_array(Compiler *c, const SqlType *element) {
    return type_new(c, (SqlType){.kind = SQL_ARRAY, .element = element});
}

const SqlType *type_multiset(Compiler *c, const SqlType *element) {
    return type_new(c, (SqlType){.kind = SQL_MULTISET, .element = element});
}

const SqlType *type_map(Compiler *c, const SqlType *key, const SqlType *value) {
    return type_new(c, (SqlType){.kind = SQL_MAP, .key = key, .element = value});
}

const SqlType *type_row(Compiler *c, FieldList fields) {
    return type_new(c, (SqlType){.kind = SQL_ROW, .fields = fields});
}

const SqlType *type_with_nullable(Compiler *c, const SqlType *type, bool is_nullable) {
    if (type->is_nullable == is_nullable) {
        return type;
    }
    SqlType *copy = ARENA_NEW(c->arena, SqlType);
    *copy = *type;
    copy->is_nullable = is_nullable;
    return copy;
}

const SqlType *type_not_null(Compiler *c, SqlKind kind) {
    return type_with_nullable(c, type_of(c, kind), false);
}

bool type_equal(const SqlType *left, const SqlType *right) {
    return left->is_nullable == right->is_nullable && type_equal_but_for_null(left, right);
}

static bool fields_equal(FieldList left, FieldList right) {
    if (left.count != right.count) {
        return false;
    }
    for (int i = 0; i < left.count; i++) {
        if (strcmp(left.items[i].name, right.items[i].name) != 0 ||
            !type_equal(left.items[i].type, right.items[i].type)) {
            return false;
        }
    }
    return true;
}

bool type_equal_but_for_null(const SqlType *left, const SqlType *right) {
    if (left == right) {
        return true;
    }
    return left->kind == right->kind && left->precision == right->precision &&
           left->scale == right->scale && (!left->key || type_equal(left->key, right->key)) &&
           (!left->element || type_equal(left->element, right->element)) &&
           fields_equal(left->fields, right->fields);
}

bool type_is_integer(const SqlType *type) {
    return type->kind >= SQL_TINYINT && type->kind <= SQL_BIGINT;
}

bool type_is_exact(const SqlType *type) {
    return type_is_integer(type) || type->kind == SQL_DECIMAL;
}

bool type_is_real(const SqlType *type) {
    return type->kind == SQL_FLOAT || type->kind == SQL_DOUBLE;
}

bool type_is_numeric(const SqlType *type) {
    return type->kind >= SQL_TINYINT && type->kind <= SQL_DOUBLE;
}

bool type_is_text(const SqlType *type) {
    return type->kind == SQL_CHAR || type->kind == SQL_VARCHAR;
}

bool type_is_binary(const SqlType *type) {
    return type->kind == SQL_BINARY || type->kind == SQL_VARBINARY;
}

bool type_is_string(const SqlType *type) {
    return type_is_text(type) || type_is_binary(type);
}

bool type_is_timestamp(const SqlType *type) {
    return type->kind == SQL_TIMESTAMP || type->kind == SQL_TIMESTAMP_LTZ;
}

bool type_is_datetime(const SqlType *type) {
    return type->kind == SQL_DATE || type->kind == SQL_TIME || type_is_timestamp(type);
}

bool type_is_interval(const SqlType *type) {
    return type->kind == SQL_INTERVAL_MONTHS || type->kind == SQL_INTERVAL_MILLIS;
}

bool type_is_composite(const SqlType *type) {
    return type->kind >= SQL_ARRAY;
}

bool type_is_fixed_width(const SqlType *type) {
    return !type_is_string(type) && !type_is_composite(type);
}

int type_member_count(const SqlType *type) {
    return type->fields.count + (type->key != NULL) + (type->element != NULL);
}

const SqlType *type_member(const SqlType *type, int index) {
    if (type->kind == SQL_ROW) {
        return type->fields.items[index].type;
    }
    return type->key && index == 0 ? type->key : type->element;
}

const SqlType *type_with_members(Compiler *c, const SqlType *type, TypeList members) {
    SqlType *copy = ARENA_NEW(c->arena, SqlType);
    *copy = *type;
    copy->key = type->key ? members.items[0] : NULL;
    copy->element = type->element ? LIST_LAST(members) : NULL;
    copy->fields = (FieldList){0};
    for (int i = 0; i < type->fields.count; i++) {
        LIST_PUSH(c->arena, &copy->fields, (Field){type->fields.items[i].name, members.items[i]});
    }
    measure(copy);
    return copy;
}

bool type_is_ordered(const SqlType *type) {
    bool is_ordered = type->kind != SQL_MAP && type->kind != SQL_MULTISET;
    for (int i = 0; is_ordered && i < type_member_count(type); i++) {
        is_ordered = type_is_ordered(type_member(type, i));
    }
    return is_ordered;
}

int32_t type_digits(const SqlType *type) {
    static const int32_t digits[] = {
        [SQL_TINYINT] = 3, [SQL_SMALLINT] = 5, [SQL_INT] = 10, [SQL_BIGINT] = 19};
    return type_is_integer(type) ? digits[type->kind] : type->precision;
}

const char *type_kind_name(SqlKind kind) {
    static const char *const names[] = {
        [SQL_NULL] = "NULL",
        [SQL_BOOLEAN] = "BOOLEAN",
        [SQL_TINYINT] = "TINYINT",
        [SQL_SMALLINT] = "SMALLINT",
        [SQL_INT] = "INT",
        [SQL_BIGINT] = "BIGINT",
        [SQL_DECIMAL] = "DECIMAL",
        [SQL_FLOAT] = "FLOAT",
        [SQL_DOUBLE] = "DOUBLE",
        [SQL_CHAR] = "CHAR",
        [SQL_VARCHAR] = "VARCHAR",
        [SQL_BINARY] = "BINARY",
        [SQL_VARBINARY] = "VARBINARY",
        [SQL_DATE] = "DATE",
        [SQL_TIME] = "TIME",
        [SQL_TIMESTAMP] = "TIMESTAMP",
        [SQL_TIMESTAMP_LTZ] = "TIMESTAMP_LTZ",
        [SQL_INTERVAL_MONTHS] = "INTERVAL MONTH",
        [SQL_INTERVAL_MILLIS] = "INTERVAL SECOND(3)",
        [SQL_ARRAY] = "ARRAY",
        [SQL_MAP] = "MAP",
        [SQL_MULTISET] = "MULTISET",
        [SQL_ROW] = "ROW",
    };
    return names[kind];
}

typedef const char *TypeNamer(Compiler *c, const SqlType *type);

// Gathers pieces, as joining at each level would take time cubic in the depth of a type whose
// members are named too.
static void spell_composite(Compiler *c, NameList *pieces, const SqlType *type,
                            TypeNamer *name_scalar) {
    LIST_PUSH(c->arena, pieces, type_kind_name(type->kind));
    LIST_PUSH(c->arena, pieces, "<");
    for (int i = 0; i < type_member_count(type); i++) {
        const SqlType *member = type_member(type, i);
        LIST_PUSH(c->arena, pieces, i > 0 ? ", " : "");
        if (type->kind == SQL_ROW) {
            LIST_PUSH(c->arena, pieces, spelling_quoted(c, type->fields.items[i].name, '`'));
            LIST_PUSH(c->arena, pieces, " ");
        }
        if (type_is_composite(member)) {
            spell_composite(c, pieces, member, name_scalar);
            LIST_PUSH(c->arena, pieces, member->is_nullable ? "" : " NOT NULL");
        } else {
            LIST_PUSH(c->arena, pieces, name_scalar(c, member));
        }
    }
    LIST_PUSH(c->arena, pieces, ">");
}

static const char *composite_name(Compiler *c, const SqlType *type, TypeNamer *name_scalar) {
    NameList pieces = {0};
    spell_composite(c, &pieces, type, name_scalar);
    return spelling_joined(c, pieces, "");
}

static const char *scalar_name(Compiler *c, const SqlType *type) {
    const char *kind = type_kind_name(type->kind);
    if (type->kind == SQL_DECIMAL) {
        return FORMAT(c, "DECIMAL(%d, %d)", type->precision, type->scale);
    }
    if (type_is_string(type) || type_is_timestamp(type) || type->kind == SQL_TIME) {
        return FORMAT(c, "%s(%d)", kind, type->precision);
    }
    return kind;
}

static const char *with_nullability(Compiler *c, const SqlType *type, const char *name) {
    return type->is_nullable ? name : FORMAT(c, "%s NOT NULL", name);
}

const char *type_short_name(Compiler *c, const SqlType *type) {
    if (type->precision == SQL_MAX_LENGTH && type->kind == SQL_VARCHAR) {
        return "STRING";
    }
    if (type->precision == SQL_MAX_LENGTH && type->kind == SQL_VARBINARY) {
        return "BYTES";
    }
    return type_is_composite(type) ? composite_name(c, type, type_name) : scalar_name(c, type);
}

const char *type_name(Compiler *c, const SqlType *type) {
    return with_nullability(c, type, type_short_name(c, type));
}

const char *type_full_name(Compiler *c, const SqlType *type) {
    const char *name =
        type_is_composite(type) ? composite_name(c, type, type_full_name) : scalar_name(c, type);
    if (type->kind == SQL_TIMESTAMP_LTZ) {
        name = FORMAT(c, "TIMESTAMP(%d) WITH LOCAL TIME ZONE", type->precision);
    }
    return with_nullability(c, type, name);
}

const char *time_attribute_mark(TimeAttribute time) {
    static const char *const marks[] = {
        [TIME_NONE] = "", [TIME_EVENT] = " *ROWTIME*", [TIME_PROCESSING] = " *PROCTIME*"};
    return marks[time];
}

// ---- Fields

int fields_find(FieldList fields, const char *name) {
    for (int i = 0; i < fields.count; i++) {
        if (strcmp(fields.items[i].name, name) == 0) {
            return i;
        }
    }
    return NAME_ABSENT;
}

NameList names_of_fields(Compiler *c, FieldList fields) {
    NameList names = {0};
    LIST_EACH (field, fields) {
        LIST_PUSH(c->arena, &names, field->name);
    }
    return names;
}

TypeList types_of_fields(Compiler *c, FieldList fields) {
    TypeList types = {0};
    LIST_EACH (field, fields) {
        LIST_PUSH(c->arena, &types, field->type);
    }
    return types;
}

static const SqlType *type_copy(Compiler *c, const SqlType *type) {
    if (!type) {
        return NULL;
    }
    SqlType *copy = ARENA_NEW(c->arena, SqlType);
    *copy = *type;
    copy->key = type_copy(c, type->key);
    copy->element = type_copy(c, type->element);
    copy->fields = fields_copy(c, type->fields);
    return copy;
}

FieldList fields_copy(Compiler *c, FieldList fields) {
    FieldList copies = {0};
    LIST_EACH (field, fields) {
        Field copy = *field;
        copy.name = std_arena_copy(c->arena, field->name, strlen(field->name));
        copy.type = type_copy(c, field->type);
        LIST_PUSH(c->arena, &copies, copy);
    }
    return copies;
}
