// Generates the conversions between SQL values and the C types of c_types.h.
#pragma once
#include "compiler/lower/native/c_types.h"
#include "compiler/lower/row.h"

// Writes the value as its C type. Strings are borrowed, and the members of a composite are laid
// out in the batch's arena.
void c_value_store(const Lowering *l, IrValue target, SqlValue value);

// Copies a value of the C type into the batch's arena. It is NULL if `is_null` holds, or if it is a
// zeroed string or composite. What the type cannot hold fails the job, with a message that starts
// with `subject`, such as "function 'f' gave".
SqlValue c_value_load(const Lowering *l, IrValue source, const SqlType *type, IrValue is_null,
                      const char *subject);

// The same for what a function has returned, and so will not change. A string that it has just made
// is not copied. Nor is a part of the string `lender`, which may be NULL.
SqlValue c_value_load_result(const Lowering *l, IrValue source, const SqlType *type,
                             IrValue is_null, const char *subject, const SqlValue *lender);
