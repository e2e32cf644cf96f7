#include "compiler/lower/native/c_types.h"

#include "runtime/functions/stc_function.h"
#include <sys/param.h>

#define C_TYPE(Type) ((CType){#Type, sizeof(Type), _Alignof(Type)})

CType c_type_of(const SqlType *type) {
    switch (type->kind) {
    case SQL_BOOLEAN: return C_TYPE(bool);
    case SQL_TINYINT: return C_TYPE(int8_t);
    case SQL_SMALLINT: return C_TYPE(int16_t);
    case SQL_NULL:
    case SQL_INT:
    case SQL_DATE:
    case SQL_TIME:
    case SQL_INTERVAL_MONTHS: return C_TYPE(int32_t);
    case SQL_BIGINT:
    case SQL_INTERVAL_MILLIS: return C_TYPE(int64_t);
    case SQL_FLOAT: return C_TYPE(float);
    case SQL_DOUBLE: return C_TYPE(double);
    case SQL_DECIMAL: return C_TYPE(StcDecimal);
    case SQL_TIMESTAMP:
    case SQL_TIMESTAMP_LTZ: return C_TYPE(StcTimestamp);
    case SQL_CHAR:
    case SQL_VARCHAR:
    case SQL_BINARY:
    case SQL_VARBINARY: return C_TYPE(StcString);
    case SQL_ARRAY: return C_TYPE(StcArray);
    case SQL_MAP:
    case SQL_MULTISET: return C_TYPE(StcMap);
    case SQL_ROW: return C_TYPE(StcFields);
    }
    UNREACHABLE();
}

static size_t aligned(size_t offset, size_t alignment) {
    return (offset + alignment - 1) & ~(alignment - 1);
}

CStruct c_struct_of(Compiler *c, TypeList members) {
    size_t *offsets = ARENA_ARRAY(c->arena, size_t, members.count);
    size_t end = 0;
    size_t alignment = 1;
    for (int i = 0; i < members.count; i++) {
        CType member = c_type_of(members.items[i]);
        offsets[i] = aligned(end, member.alignment);
        end = offsets[i] + member.size;
        alignment = MAX(member.alignment, alignment);
    }
    return (CStruct){aligned(end, alignment), offsets};
}
