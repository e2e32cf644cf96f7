// The form in which a query's rows reach generated code.
//
// A row is one byte, so that a row without columns is not empty, and then its cells.
#pragma once
#include "runtime/connectors/cells.h"
#include "runtime/connectors/jdbc/dialect.h"
#include "stdlib/text.h"

enum { RT_JDBC_ROW_HEAD_SIZE = 1 };

// Makes a cell of each element of a PostgreSQL array, or of each array in it if `element` is
// an array. Returns 0 if the text is no array of that depth.
HELPER int32_t rt_jdbc_split_array(StdContext *context, const char *data, int32_t length,
                                   int32_t element, StdBytes *cells);

// Fails the job for a value that the column's type cannot hold. A negative length is NULL.
HELPER _Noreturn void rt_jdbc_refuse_cell(StdContext *context, const char *column,
                                          const char *type_name, const char *data, int32_t length);
