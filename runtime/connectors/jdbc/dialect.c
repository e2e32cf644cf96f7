#include "runtime/connectors/jdbc/dialect.h"

#include <ctype.h>

const char *rt_jdbc_dialect_name(RtJdbcDialect dialect) {
    switch (dialect) {
    case RT_JDBC_MYSQL: return "MySQL";
    case RT_JDBC_POSTGRESQL: return "PostgreSQL";
    case RT_JDBC_SQLITE: return "SQLite";
    }
    UNREACHABLE();
}

// ---- Types

bool rt_jdbc_is_array(RtJdbcType type) {
    return type >= RT_JDBC_ARRAY && type <= RT_JDBC_INSTANT_ARRAY;
}

RtJdbcType rt_jdbc_array_of(RtJdbcType element) {
    switch (element) {
    case RT_JDBC_TIMESTAMP: return RT_JDBC_TIMESTAMP_ARRAY;
    case RT_JDBC_INSTANT: return RT_JDBC_INSTANT_ARRAY;
    default: return rt_jdbc_is_array(element) ? element : RT_JDBC_ARRAY;
    }
}

bool rt_jdbc_dialect_has(RtJdbcDialect dialect, RtJdbcType type) {
    return dialect == RT_JDBC_POSTGRESQL || (!rt_jdbc_is_array(type) && type != RT_JDBC_INSTANT);
}

static bool is_number(RtJdbcType type) {
    return type >= RT_JDBC_INTEGER && type <= RT_JDBC_DOUBLE;
}

static bool is_moment(RtJdbcType type) {
    return type == RT_JDBC_TIMESTAMP || type == RT_JDBC_INSTANT;
}

bool rt_jdbc_can_read(RtJdbcType column, RtJdbcType type) {
    if (column == type || column == RT_JDBC_ANY) {
        return true;
    }
    if (type == RT_JDBC_BOOLEAN || type == RT_JDBC_DECIMAL) {
        return column == RT_JDBC_INTEGER;
    }
    if (type == RT_JDBC_FLOAT || type == RT_JDBC_DOUBLE) {
        return is_number(column);
    }
    return (is_moment(type) && is_moment(column)) ||
           (rt_jdbc_is_array(type) && rt_jdbc_is_array(column)) ||
           (type == RT_JDBC_TEXT && column == RT_JDBC_OTHER);
}

bool rt_jdbc_can_write(RtJdbcType column, RtJdbcType type) {
    switch (column) {
    case RT_JDBC_BOOLEAN: return type == RT_JDBC_BOOLEAN;
    case RT_JDBC_INTEGER:
    case RT_JDBC_DECIMAL:
    case RT_JDBC_FLOAT:
    case RT_JDBC_DOUBLE: return is_number(type) || type == RT_JDBC_BOOLEAN;
    case RT_JDBC_TEXT: return type != RT_JDBC_BYTES && !rt_jdbc_is_array(type);
    case RT_JDBC_TIME: return type == column || is_moment(type) || type == RT_JDBC_TEXT;
    case RT_JDBC_DATE:
    case RT_JDBC_TIMESTAMP:
    case RT_JDBC_INSTANT: return type == RT_JDBC_DATE || is_moment(type) || type == RT_JDBC_TEXT;
    case RT_JDBC_BYTES: return type == column || type == RT_JDBC_TEXT;
    case RT_JDBC_ARRAY:
    case RT_JDBC_TIMESTAMP_ARRAY:
    case RT_JDBC_INSTANT_ARRAY: return rt_jdbc_is_array(type) || type == RT_JDBC_TEXT;
    case RT_JDBC_OTHER:
    case RT_JDBC_ANY: return true;
    }
    UNREACHABLE();
}

static bool is_zero(StdBytes integer) {
    return integer.length == 1 && integer.data[0] == '0';
}

static bool is_integer(StdBytes value) {
    return value.length > 0 && isdigit((unsigned char)value.data[value.length - 1]);
}

StdBytes rt_jdbc_respell(StdBytes value, RtJdbcType column, RtJdbcType type) {
    static const char truths[][STD_PADDING + sizeof "false"] = {"false", "true"};
    if (type == RT_JDBC_BOOLEAN && column != RT_JDBC_BOOLEAN && is_integer(value)) {
        return std_bytes_of(truths[!is_zero(value)]);
    }
    if (type == RT_JDBC_TIMESTAMP && column == RT_JDBC_INSTANT &&
        value.data[value.length - 1] != 'C') { // A year BC must not lose its era.
        for (int32_t i = sizeof "2024-02-29 07:08:09" - 1; i < value.length; i++) {
            if (value.data[i] == '+' || value.data[i] == '-') {
                return (StdBytes){value.data, i};
            }
        }
    }
    return value;
}

RtJdbcType rt_jdbc_parameter_type(RtJdbcType column, RtJdbcType type) {
    if (type == RT_JDBC_FLOAT && column != RT_JDBC_FLOAT) {
        return RT_JDBC_DOUBLE; // Its digits are then kept: 1.1, and not 1.100000023841858.
    }
    if (rt_jdbc_is_array(type)) { // It is spelt for its column, unless the zone must be moved.
        bool is_moved = type == RT_JDBC_INSTANT_ARRAY && column == RT_JDBC_TIMESTAMP_ARRAY;
        return is_moved ? type : RT_JDBC_ARRAY;
    }
    return type == RT_JDBC_TIMESTAMP && column == RT_JDBC_INSTANT ? column : type;
}

// ---- Names

// SQLite reads a name in double quotes as a string if no column has it.
static char quote_of(RtJdbcDialect dialect) {
    return dialect == RT_JDBC_POSTGRESQL ? '"' : '`';
}

static void append_escaped(RtOutBuffer *sql, char quote, char byte) {
    rt_out_append_repeated(sql, byte, byte == quote ? 2 : 1);
}

void rt_jdbc_append_name(RtOutBuffer *sql, RtJdbcDialect dialect, const char *name) {
    char quote = quote_of(dialect);
    rt_out_append_byte(sql, quote);
    for (; *name; name++) {
        append_escaped(sql, quote, *name);
    }
    rt_out_append_byte(sql, quote);
}

void rt_jdbc_append_parameter(RtOutBuffer *sql, RtJdbcDialect dialect, int index) {
    if (dialect == RT_JDBC_POSTGRESQL) {
        rt_out_format(sql, "$%d", index + 1);
    } else {
        rt_out_append_byte(sql, '?');
    }
}

// These two copy one part of a name, and return what follows it, or NULL if it is malformed.
static const char *append_quoted_part(RtOutBuffer *sql, char quote, const char *part) {
    const char *next = part + 1;
    for (; *next && (*next != *part || next[1] == *part); next += *next == *part ? 2 : 1) {
        append_escaped(sql, quote, *next);
    }
    return *next && next > part + 1 ? next + 1 : NULL;
}

static const char *append_plain_part(RtOutBuffer *sql, char quote, const char *part, bool folds) {
    const char *next = part;
    for (; *next && *next != '.'; next++) {
        bool is_folded = folds && *next >= 'A' && *next <= 'Z';
        append_escaped(sql, quote, (char)(is_folded ? *next - 'A' + 'a' : *next));
    }
    return next > part ? next : NULL;
}

static void append_qualified(RtOutBuffer *sql, RtJdbcDialect dialect, const char *name,
                             bool folds) {
    size_t start = sql->size;
    char quote = quote_of(dialect);
    const char *rest = name;
    for (bool has_more = true; has_more;) {
        rt_out_append_byte(sql, quote);
        rest = *rest == '"' || *rest == '`' ? append_quoted_part(sql, quote, rest)
                                            : append_plain_part(sql, quote, rest, folds);
        rt_out_append_byte(sql, quote);
        has_more = rest && *rest == '.';
        if (has_more) {
            rt_out_append_byte(sql, *rest++);
        }
    }
    if (!rest || *rest) {
        sql->size = start;
        rt_jdbc_append_name(sql, dialect, name);
    }
}

// Flink hands PostgreSQL the name as it is, to be folded to lower case, and quotes it whole for
// MySQL. What Flink would find comes first.
bool rt_jdbc_append_table(RtOutBuffer *sql, RtJdbcDialect dialect, const char *name, int reading) {
    bool is_postgresql = dialect == RT_JDBC_POSTGRESQL;
    if (reading > (is_postgresql ? 2 : 1)) {
        return false;
    }
    if (reading == (is_postgresql ? 2 : 0)) {
        rt_jdbc_append_name(sql, dialect, name);
    } else {
        append_qualified(sql, dialect, name, reading == 0);
    }
    return true;
}
