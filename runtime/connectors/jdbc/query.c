#include "runtime/connectors/jdbc/query.h"

#include "runtime/connectors/jdbc/cells.h"
#include <stdlib.h>
#include <strings.h>

enum { SPARE_PARAMETER_COUNT = 2 };

static bool find_fields(RtJdbcQuery *query, int count, RtError *error) {
    const RtEndpoint *endpoint = query->connection->endpoint;
    for (int i = 0; i < count; i++) {
        RtJdbcField field = {
            .name = rt_endpoint_property_at(endpoint, RT_JDBC_QUERY_NAME, i),
            .type_name = rt_endpoint_property_at(endpoint, RT_JDBC_QUERY_TYPE_NAME, i),
            .type = (RtJdbcType)rt_endpoint_number_at(endpoint, RT_JDBC_QUERY_TYPE, i)};
        query->fields[i].type = field.type;
        if (!rt_jdbc_find_column(query->connection, field, false, &query->fields[i].column,
                                 error)) {
            return false;
        }
    }
    return true;
}

bool rt_jdbc_query_open(RtJdbcQuery *query, const RtEndpoint *endpoint, RtHost *host,
                        RtError *error) {
    int count = rt_endpoint_property_count(endpoint, RT_JDBC_QUERY_NAME);
    size_t room = (size_t)count + SPARE_PARAMETER_COUNT;
    query->fetched_count = (int)rt_endpoint_number_at(endpoint, RT_JDBC_QUERY_FETCHED_COUNT, 0);
    query->test_count = rt_endpoint_property_count(endpoint, RT_JDBC_QUERY_OPERATOR);
    query->key_count = count - query->fetched_count - query->test_count;
    query->fields = rt_allocate(room * sizeof *query->fields, error);
    query->parameter_types = rt_allocate(room * sizeof *query->parameter_types, error);
    query->parameters = rt_allocate(room * sizeof *query->parameters, error);
    if (!query->fields || !query->parameter_types || !query->parameters) {
        return false;
    }
    query->connection = rt_jdbc_open(endpoint, host, error);
    return query->connection && find_fields(query, count, error);
}

void rt_jdbc_query_release(RtJdbcQuery *query) {
    if (query->statement) {
        query->connection->driver->release(query->statement);
        query->statement = NULL;
    }
}

void rt_jdbc_query_close(RtJdbcQuery *query) {
    rt_jdbc_query_release(query);
    rt_jdbc_close(query->connection);
    rt_out_destroy(&query->sql);
    free(query->fields);
    free(query->parameter_types);
    free(query->parameters);
}

// ---- The statement

// A wall time becomes an instant in the session's zone, in which it was written, and not the job's.
static void append_fetched(RtJdbcQuery *query, const RtJdbcQueryField *field) {
    rt_jdbc_append_name(&query->sql, query->connection->url.dialect, field->column.name);
    RtJdbcType stored = field->column.type;
    if (field->type == RT_JDBC_INSTANT && stored == RT_JDBC_TIMESTAMP) {
        rt_out_append_string(&query->sql, "::timestamptz");
    } else if (field->type == RT_JDBC_INSTANT_ARRAY && stored == RT_JDBC_TIMESTAMP_ARRAY) {
        rt_out_append_string(&query->sql, "::timestamptz[]");
    } else if (field->type == RT_JDBC_TIMESTAMP_ARRAY && stored == RT_JDBC_INSTANT_ARRAY) {
        rt_out_append_string(&query->sql, "::timestamp[]");
    }
}

void rt_jdbc_query_begin(RtJdbcQuery *query) {
    RtOutBuffer *sql = &query->sql;
    sql->size = 0;
    query->parameter_count = 0;
    rt_out_append_string(sql, query->fetched_count > 0 ? "SELECT " : "SELECT 1");
    for (int i = 0; i < query->fetched_count; i++) {
        rt_out_append_string(sql, i > 0 ? ", " : "");
        append_fetched(query, &query->fields[i]);
    }
    rt_out_append_string(sql, " FROM ");
    rt_out_append_string(sql, query->connection->table);
}

// Every condition before the filter has a parameter.
static void begin_condition(RtJdbcQuery *query) {
    rt_out_append_string(&query->sql, query->parameter_count > 0 ? " AND " : " WHERE ");
}

static void append_test(RtJdbcQuery *query, const char *column, const char *operation) {
    rt_jdbc_append_name(&query->sql, query->connection->url.dialect, column);
    rt_out_format(&query->sql, " %s", operation);
}

static void append_operand(RtJdbcQuery *query, RtJdbcType type, StdBytes operand) {
    rt_out_append_byte(&query->sql, ' ');
    rt_jdbc_append_parameter(&query->sql, query->connection->url.dialect, query->parameter_count);
    query->parameter_types[query->parameter_count] = type;
    query->parameters[query->parameter_count++] = operand;
}

void rt_jdbc_query_require(RtJdbcQuery *query, const char *column, const char *comparison,
                           RtJdbcType type, StdBytes operand) {
    begin_condition(query);
    append_test(query, column, comparison);
    append_operand(query, type, operand);
}

// A record of PostgreSQL can be neither NULL nor NOT NULL, and MySQL's zero date may be read as
// one.
static bool agrees_on_nulls(const RtJdbcUrl *url, const RtJdbcColumn *column) {
    return column->type != RT_JDBC_OTHER && !url->mysql.zero_date_is_null;
}

// Whether the database compares the column as the job does the values that it reads from there.
static bool agrees_on_order(const RtJdbcUrl *url, const RtJdbcQueryField *field) {
    const RtJdbcColumn *column = &field->column;
    if (url->dialect == RT_JDBC_SQLITE) { // It keeps other types in several ways.
        return field->type == column->type &&
               (field->type == RT_JDBC_INTEGER || field->type == RT_JDBC_TEXT);
    }
    bool is_mysql = url->dialect == RT_JDBC_MYSQL;
    if (is_mysql && strcasecmp(column->type_name, "YEAR") == 0) { // To it, 24 is 2024.
        return false;
    }
    return field->type == column->type ||
           (column->type == RT_JDBC_INTEGER &&
            (field->type == RT_JDBC_DECIMAL || (is_mysql && field->type == RT_JDBC_BOOLEAN)));
}

static void append_filter_test(RtJdbcQuery *query, int index) {
    const RtEndpoint *endpoint = query->connection->endpoint;
    const RtJdbcUrl *url = &query->connection->url;
    const RtJdbcQueryField *field = &query->fields[query->fetched_count + query->key_count + index];
    const char *operation = rt_endpoint_property_at(endpoint, RT_JDBC_QUERY_OPERATOR, index);
    bool tests_null = strstr(operation, "NULL") != NULL;
    if (!query->connection->columns ||
        !(tests_null ? agrees_on_nulls(url, &field->column) : agrees_on_order(url, field))) {
        rt_out_append_string(&query->sql, "1 = 1");
        return;
    }
    append_test(query, field->column.name, operation);
    if (!tests_null) {
        const char *operand = rt_endpoint_property_at(endpoint, RT_JDBC_QUERY_OPERAND, index);
        append_operand(query, field->type, std_bytes_of(operand));
    }
}

static void append_filter(RtJdbcQuery *query) {
    const char *shape = rt_endpoint_property(query->connection->endpoint, RT_JDBC_QUERY_FILTER, "");
    begin_condition(query);
    for (int index = 0; *shape; shape++) {
        if (*shape == '?') {
            append_filter_test(query, index++);
        } else {
            rt_out_append_byte(&query->sql, *shape);
        }
    }
}

static RtJdbcStatus check_room(const RtOutBuffer *buffer, RtError *error) {
    if (buffer->is_exhausted) {
        rt_out_of_memory(error);
    }
    return buffer->is_exhausted ? RT_JDBC_FAILED : RT_JDBC_OK;
}

RtJdbcStatus rt_jdbc_query_prepare(RtJdbcQuery *query, RtError *error) {
    const RtJdbcConnection *connection = query->connection;
    const char *limit = rt_endpoint_property(connection->endpoint, RT_JDBC_QUERY_LIMIT, NULL);
    if (query->test_count > 0) {
        append_filter(query);
    }
    if (limit) {
        rt_out_format(&query->sql, " LIMIT %s", limit);
    }
    rt_out_append_byte(&query->sql, '\0');
    RtJdbcStatement *statement = NULL;
    RtJdbcStatus status = check_room(&query->sql, error);
    if (status == RT_JDBC_OK) {
        status = connection->driver->prepare(connection->session, query->sql.data,
                                             query->parameter_types, query->parameter_count,
                                             &statement, error);
    }
    query->statement = status == RT_JDBC_OK ? statement : NULL;
    return status;
}

// ---- Its rows

RtJdbcStatus rt_jdbc_query_execute(const RtJdbcQuery *query, RtError *error) {
    return query->connection->driver->execute(query->statement, query->parameters, error);
}

RtJdbcStatus rt_jdbc_query_fetch(const RtJdbcQuery *query, RtOutBuffer *rows, RtError *error) {
    RtJdbcStatus status = query->connection->driver->fetch(query->statement, error);
    if (status != RT_JDBC_OK) {
        return status;
    }
    rt_out_append_byte(rows, 0);
    for (int i = 0; i < query->fetched_count; i++) {
        StdBytes value = query->statement->row[i];
        RtJdbcType stored = query->statement->columns[i].type;
        RtJdbcType wanted = query->fields[i].type;
        rt_cell_put(rows, value.data ? rt_jdbc_respell(value, stored, wanted) : value);
    }
    return check_room(rows, error);
}
