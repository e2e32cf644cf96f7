// What the databases spell differently, and the types that cross between them and a job.
#pragma once
#include "runtime/io.h"

typedef enum { RT_JDBC_MYSQL, RT_JDBC_POSTGRESQL, RT_JDBC_SQLITE } RtJdbcDialect;
enum { RT_JDBC_DIALECT_COUNT = RT_JDBC_SQLITE + 1 };

// A value crosses as text, in both directions, spelt as its type says here.
typedef enum {
    RT_JDBC_BOOLEAN,         // true, false
    RT_JDBC_INTEGER,         // A column's may be unsigned, and pass 63 bits. A parameter may not.
    RT_JDBC_DECIMAL,         // -12.50
    RT_JDBC_FLOAT,           // 1.5, 1.0E21, NaN, -Infinity
    RT_JDBC_DOUBLE,          // Likewise.
    RT_JDBC_TEXT,            // UTF-8.
    RT_JDBC_BYTES,           // The bytes themselves.
    RT_JDBC_DATE,            // 2024-02-29
    RT_JDBC_TIME,            // 07:08:09.12
    RT_JDBC_TIMESTAMP,       // 2024-02-29 07:08:09.12
    RT_JDBC_INSTANT,         // The same in the machine's zone, or else followed by Z or an offset.
    RT_JDBC_ARRAY,           // PostgreSQL's: {1,NULL,"a b"}
    RT_JDBC_TIMESTAMP_ARRAY, // One of those, of any depth, that holds timestamps.
    RT_JDBC_INSTANT_ARRAY,   // Or instants.
    RT_JDBC_OTHER,           // Only a column has this one, such as a uuid. It is read as text.
    RT_JDBC_ANY,             // Nor this one, which is SQLite's for a column that may hold anything.
} RtJdbcType;

// "MySQL", which stands for MariaDB too, "PostgreSQL" or "SQLite".
const char *rt_jdbc_dialect_name(RtJdbcDialect dialect);

RtJdbcType rt_jdbc_array_of(RtJdbcType element);
bool rt_jdbc_is_array(RtJdbcType type);

// Only PostgreSQL has arrays and instants.
bool rt_jdbc_dialect_has(RtJdbcDialect dialect, RtJdbcType type);

// Whether a column can give, or take, the values that a job has as `type`.
bool rt_jdbc_can_read(RtJdbcType column, RtJdbcType type);
bool rt_jdbc_can_write(RtJdbcType column, RtJdbcType type);

// Respells a value that is not NULL for a type that rt_jdbc_can_read allows: MySQL's 1 is true.
// It keeps its padding.
StdBytes rt_jdbc_respell(StdBytes value, RtJdbcType column, RtJdbcType type);

// The type to bind a value as, when it is stored in the column or compared with it.
RtJdbcType rt_jdbc_parameter_type(RtJdbcType column, RtJdbcType type);

// Appends a name in the dialect's quotes.
void rt_jdbc_append_name(RtOutBuffer *sql, RtJdbcDialect dialect, const char *name);

// Appends the mark of the parameter with this index, from 0. Use each once, and in order.
void rt_jdbc_append_parameter(RtOutBuffer *sql, RtJdbcDialect dialect, int index);

// A 'table-name' may name a schema, and be written with or without quotes. This appends one of the
// ways to read it, quoted, the likeliest being 0. It returns false past the last.
bool rt_jdbc_append_table(RtOutBuffer *sql, RtJdbcDialect dialect, const char *name, int reading);
