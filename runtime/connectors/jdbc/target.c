#include "runtime/connectors/jdbc/target.h"

#include "runtime/connectors/jdbc/sink.h"

#include <stdlib.h>

static RtJdbcDialect dialect_of(const RtJdbcTarget *target) {
    return target->connection->url.dialect;
}

static RtJdbcType bound_type(const RtJdbcTarget *target, int index, RtJdbcType type) {
    RtJdbcType column = target->columns[index].type;
    bool is_mysql = dialect_of(target) == RT_JDBC_MYSQL;
    // Connector/J takes each timestamp that it writes for an instant, even in a DATETIME.
    if (is_mysql && type == RT_JDBC_TIMESTAMP) {
        return RT_JDBC_INSTANT;
    }
    // MySQL would compare the keys as numbers, and delete '01' and '1a' with 1.
    if (is_mysql && index < target->key_count && column == RT_JDBC_TEXT &&
        (type == RT_JDBC_INTEGER || type == RT_JDBC_DECIMAL)) {
        return RT_JDBC_TEXT;
    }
    return rt_jdbc_parameter_type(column, type);
}

static bool find_column(RtJdbcTarget *target, int index, RtError *error) {
    const RtJdbcConnection *connection = target->connection;
    const RtEndpoint *endpoint = connection->endpoint;
    RtJdbcField field = {rt_endpoint_property_at(endpoint, RT_JDBC_SINK_COLUMN, index),
                         rt_endpoint_property_at(endpoint, RT_JDBC_SINK_TYPE_NAME, index),
                         (RtJdbcType)rt_endpoint_number_at(endpoint, RT_JDBC_SINK_TYPE, index)};
    RtJdbcColumn *column = &target->columns[index];
    if (!rt_jdbc_find_column(connection, field, true, column, error)) {
        return false;
    }
    if (index < target->key_count && column->is_unindexed) {
        rt_endpoint_warn(endpoint, connection->host,
                         "column '%s' of the primary key is in no index in %s, so "
                         "an update may add a row",
                         field.name, connection->place);
    }
    target->types[index] = bound_type(target, index, field.type);
    return true;
}

bool rt_jdbc_target_open(RtJdbcTarget *target, const RtEndpoint *endpoint, RtHost *host,
                         RtError *error) {
    int count = rt_endpoint_property_count(endpoint, RT_JDBC_SINK_COLUMN);
    target->column_count = count;
    target->key_count = (int)rt_endpoint_number_at(endpoint, RT_JDBC_SINK_KEY_COUNT, 0);
    target->columns = rt_allocate((size_t)count * sizeof *target->columns, error);
    target->types = rt_allocate((size_t)count * sizeof *target->types, error);
    target->connection =
        target->columns && target->types ? rt_jdbc_open(endpoint, host, error) : NULL;
    bool is_open = target->connection != NULL;
    for (int i = 0; is_open && i < count; i++) {
        is_open = find_column(target, i, error);
    }
    return is_open;
}

void rt_jdbc_target_close(RtJdbcTarget *target) {
    rt_jdbc_close(target->connection);
    free(target->columns);
    free(target->types);
}

// ---- Statements

static void append_column(RtOutBuffer *sql, const RtJdbcTarget *target, const char *before,
                          int index, const char *after) {
    rt_out_append_string(sql, before);
    rt_jdbc_append_name(sql, dialect_of(target), target->columns[index].name);
    rt_out_append_string(sql, after);
}

static void append_columns(RtOutBuffer *sql, const RtJdbcTarget *target, int count) {
    for (int i = 0; i < count; i++) {
        append_column(sql, target, i == 0 ? " (" : ", ", i, i == count - 1 ? ")" : "");
    }
}

// The key is assigned too, as a collation may have taken two spellings of it for the same.
static void append_on_duplicate_key(RtOutBuffer *sql, const RtJdbcTarget *target) {
    for (int i = 0; i < target->column_count; i++) {
        append_column(sql, target, i == 0 ? " ON DUPLICATE KEY UPDATE " : ", ", i, " = ");
        append_column(sql, target, "VALUES(", i, ")");
    }
}

static void append_on_conflict(RtOutBuffer *sql, const RtJdbcTarget *target) {
    rt_out_append_string(sql, " ON CONFLICT");
    append_columns(sql, target, target->key_count);
    rt_out_append_string(sql, target->key_count == target->column_count ? " DO NOTHING" : "");
    for (int i = target->key_count; i < target->column_count; i++) {
        append_column(sql, target, i == target->key_count ? " DO UPDATE SET " : ", ", i, " = ");
        append_column(sql, target, "EXCLUDED.", i, "");
    }
}

// INSERT INTO t (k, v) VALUES (?, ?), (?, ?)
static void append_insert(RtOutBuffer *sql, const RtJdbcTarget *target, int row_count) {
    int width = target->column_count;
    rt_out_format(sql, "INSERT INTO %s", target->connection->table);
    append_columns(sql, target, width);
    for (int i = 0; i < row_count * width; i++) {
        const char *row_start = i == 0 ? " VALUES (" : "), (";
        rt_out_append_string(sql, i % width == 0 ? row_start : ", ");
        rt_jdbc_append_parameter(sql, dialect_of(target), i);
    }
    rt_out_append_byte(sql, ')');
    if (target->key_count > 0 && dialect_of(target) == RT_JDBC_MYSQL) {
        append_on_duplicate_key(sql, target);
    } else if (target->key_count > 0) {
        append_on_conflict(sql, target);
    }
}

// PostgreSQL stores any scalar in a column of text, but compares only text with it. Likewise it
// stores instants in an array of wall times.
static const char *cast_for_comparing(const RtJdbcTarget *target, int index) {
    RtJdbcType bound = target->types[index];
    if (dialect_of(target) != RT_JDBC_POSTGRESQL) {
        return "";
    }
    if (target->columns[index].type == RT_JDBC_TEXT && bound != RT_JDBC_TEXT) {
        return "::varchar";
    }
    return bound == RT_JDBC_INSTANT_ARRAY ? "::timestamp[]" : "";
}

// DELETE FROM t WHERE a = ? AND b = ? OR a = ? AND b = ?
static void append_delete(RtOutBuffer *sql, const RtJdbcTarget *target, int row_count) {
    int width = target->key_count;
    rt_out_format(sql, "DELETE FROM %s", target->connection->table);
    for (int i = 0; i < row_count * width; i++) {
        const char *row_start = i == 0 ? " WHERE " : " OR ";
        append_column(sql, target, i % width == 0 ? row_start : " AND ", i % width, " = ");
        rt_jdbc_append_parameter(sql, dialect_of(target), i);
        rt_out_append_string(sql, cast_for_comparing(target, i % width));
    }
}

void rt_jdbc_append_statement(RtOutBuffer *sql, const RtJdbcTarget *target, RtJdbcAction action,
                              int row_count) {
    (action == RT_JDBC_DELETE ? append_delete : append_insert)(sql, target, row_count);
}
