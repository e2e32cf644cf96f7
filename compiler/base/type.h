// SQL types. They are immutable, and compared with type_equal, never by address.
#pragma once
#include "compiler/base/compiler.h"
#include "compiler/base/name_index.h"

typedef enum {
    SQL_NULL, // Of a bare NULL, until its context gives it a type.
    SQL_BOOLEAN,
    SQL_TINYINT,
    SQL_SMALLINT,
    SQL_INT,
    SQL_BIGINT,
    SQL_DECIMAL,
    SQL_FLOAT,
    SQL_DOUBLE,
    SQL_CHAR,
    SQL_VARCHAR,
    SQL_BINARY,
    SQL_VARBINARY,
    SQL_DATE,
    SQL_TIME,
    SQL_TIMESTAMP,
    SQL_TIMESTAMP_LTZ,
    SQL_INTERVAL_MONTHS,
    SQL_INTERVAL_MILLIS,
    SQL_ARRAY,
    SQL_MAP,
    SQL_MULTISET,
    SQL_ROW,
} SqlKind;

enum { SQL_MAX_LENGTH = INT32_MAX }; // STRING is VARCHAR of this length.

typedef enum { TIME_NONE, TIME_EVENT, TIME_PROCESSING } TimeAttribute;

typedef struct SqlType SqlType;

// A field of a ROW, or a column of a plan.
typedef struct Field {
    const char *name;
    const SqlType *type;
    TimeAttribute time;
    // A rowtime that has passed through CAST, which to Flink is a plain timestamp. Here it still
    // serves an operator that cannot do without time, and any other runs as for a plain column.
    bool is_cast;
} Field;
typedef LIST(Field) FieldList;
typedef LIST(const SqlType *) TypeList;

struct SqlType {
    SqlKind kind;
    bool is_nullable;
    int32_t precision; // Digits, a string's length, or the digits of a fraction of a second.
    int32_t scale;
    const SqlType *key;       // MAP.
    const SqlType *element;   // ARRAY and MULTISET; a MAP's value.
    FieldList fields;         // ROW.
    int32_t depth;            // 0 unless it is composite.
    int32_t descendant_count; // Its members, theirs and so on; at most INT32_MAX.
};

// Each makes a nullable type. type_of gives the kind's usual form: STRING, BYTES, TIMESTAMP(6).
const SqlType *type_of(Compiler *c, SqlKind kind);
const SqlType *type_sized(Compiler *c, SqlKind kind, int32_t precision);
const SqlType *type_decimal(Compiler *c, int32_t precision, int32_t scale);
const SqlType *type_array(Compiler *c, const SqlType *element);
const SqlType *type_multiset(Compiler *c, const SqlType *element);
const SqlType *type_map(Compiler *c, const SqlType *key, const SqlType *value);
const SqlType *type_row(Compiler *c, FieldList fields);
const SqlType *type_with_nullable(Compiler *c, const SqlType *type, bool is_nullable);
const SqlType *type_not_null(Compiler *c, SqlKind kind);

bool type_equal(const SqlType *left, const SqlType *right);
bool type_equal_but_for_null(const SqlType *left, const SqlType *right);

bool type_is_integer(const SqlType *type);
bool type_is_exact(const SqlType *type); // An integer or a DECIMAL.
bool type_is_real(const SqlType *type);  // FLOAT or DOUBLE.
bool type_is_numeric(const SqlType *type);
bool type_is_text(const SqlType *type);
bool type_is_binary(const SqlType *type);
bool type_is_string(const SqlType *type);    // Text or binary.
bool type_is_timestamp(const SqlType *type); // With or without a local zone.
bool type_is_datetime(const SqlType *type);  // A DATE, a TIME or a timestamp.
bool type_is_interval(const SqlType *type);
bool type_is_composite(const SqlType *type);
bool type_is_fixed_width(const SqlType *type); // Neither a string nor a composite.

// The types inside a composite: its fields, its element, or its key and its value. Others have
// none.
int type_member_count(const SqlType *type);
const SqlType *type_member(const SqlType *type, int index);
const SqlType *type_with_members(Compiler *c, const SqlType *type, TypeList members);

// Whether SQL can sort its values: it is not, and does not hold, a MAP or a MULTISET.
bool type_is_ordered(const SqlType *type);

// The precision of an integer or DECIMAL type, as a DECIMAL.
int32_t type_digits(const SqlType *type);

// As Flink prints it: "DECIMAL(10, 2) NOT NULL".
const char *type_name(Compiler *c, const SqlType *type);
const char *type_short_name(Compiler *c, const SqlType *type); // Without the last NOT NULL.
const char *type_full_name(Compiler *c, const SqlType *type);  // Without STRING, BYTES or _LTZ.
const char *type_kind_name(SqlKind kind);

// What follows the type of such a column in DESCRIBE: " *ROWTIME*", or nothing.
const char *time_attribute_mark(TimeAttribute time);

// ---- Fields

NameList names_of_fields(Compiler *c, FieldList fields);
TypeList types_of_fields(Compiler *c, FieldList fields);

// The position of the first field with the name, or NAME_ABSENT. The search is linear.
int fields_find(FieldList fields, const char *name);

// A copy in c->arena that shares nothing with the fields, their names or their types.
FieldList fields_copy(Compiler *c, FieldList fields);
