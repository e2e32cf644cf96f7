// The C types of stc_function.h that stand for SQL types, and how C lays them out.
#pragma once
#include "compiler/base/type.h"

typedef struct CType {
    const char *name;
    size_t size;
    size_t alignment;
} CType;

CType c_type_of(const SqlType *type);

// A struct with a member of each type.
typedef struct CStruct {
    size_t size;
    const size_t *offsets;
} CStruct;

CStruct c_struct_of(Compiler *c, TypeList members);
