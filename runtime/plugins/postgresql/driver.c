// PostgreSQL's prepared statements, and its types.
#include "runtime/plugins/postgresql/driver.h"

#include "runtime/plugins/postgresql/session.h"
#include "stdlib/numbers/digits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME_SIZE = 32, BYTEA_OID = 17 };

typedef struct Statement {
    RtJdbcStatement base;
    RtPgSession *session;
    char name[NAME_SIZE]; // Empty until the server has it.
    PGresult *result;
    bool has_rows_left;

    int parameter_count;
    const char **values;
    int *lengths;
    int *is_binary;
    RtOutBuffer texts; // libpq wants a NUL after each.
} Statement;

// ---- Types

typedef struct Type {
    const char *name;
    Oid oid;
    Oid array_oid;
    RtJdbcType type;
} Type;

// A parameter is bound as the first that has its type.
static const Type known_types[] = {
    {"boolean", 16, 1000, RT_JDBC_BOOLEAN},
    {"bigint", 20, 1016, RT_JDBC_INTEGER},
    {"integer", 23, 1007, RT_JDBC_INTEGER},
    {"smallint", 21, 1005, RT_JDBC_INTEGER},
    {"oid", 26, 1028, RT_JDBC_INTEGER},
    {"numeric", 1700, 1231, RT_JDBC_DECIMAL},
    {"real", 700, 1021, RT_JDBC_FLOAT},
    {"double precision", 701, 1022, RT_JDBC_DOUBLE},
    {"text", 25, 1009, RT_JDBC_TEXT},
    {"varchar", 1043, 1015, RT_JDBC_TEXT},
    {"char", 1042, 1014, RT_JDBC_TEXT},
    {"name", 19, 1003, RT_JDBC_TEXT},
    {"bytea", BYTEA_OID, 1001, RT_JDBC_BYTES},
    {"date", 1082, 1182, RT_JDBC_DATE},
    {"time", 1083, 1183, RT_JDBC_TIME},
    {"timestamp", 1114, 1115, RT_JDBC_TIMESTAMP},
    {"timestamptz", 1184, 1185, RT_JDBC_INSTANT},
    {"uuid", 2950, 2951, RT_JDBC_OTHER},
    {"json", 114, 199, RT_JDBC_OTHER},
    {"jsonb", 3802, 3807, RT_JDBC_OTHER},
    {"interval", 1186, 1187, RT_JDBC_OTHER},
    {"inet", 869, 1041, RT_JDBC_OTHER},
};

// Text gets no type, and so takes that of its column, which may be a uuid, JSON or an enum.
static Oid oid_of(RtJdbcType type) {
    for (int i = 0; i < STD_COUNT(known_types) && type != RT_JDBC_TEXT; i++) {
        if (known_types[i].type == type) {
            return known_types[i].oid;
        }
        if (type != RT_JDBC_ARRAY && rt_jdbc_array_of(known_types[i].type) == type) {
            return known_types[i].array_oid;
        }
    }
    return 0;
}

static void describe_type(RtJdbcColumn *column, Oid oid) {
    column->type = RT_JDBC_OTHER;
    snprintf(column->type_name, sizeof column->type_name, "the type with OID %u", oid);
    for (const Type *known = known_types; known < known_types + STD_COUNT(known_types); known++) {
        bool is_array = oid == known->array_oid;
        if (is_array || oid == known->oid) {
            column->type = is_array ? rt_jdbc_array_of(known->type) : known->type;
            snprintf(column->type_name, sizeof column->type_name, "%s%s", known->name,
                     is_array ? "[]" : "");
        }
    }
}

// ---- Preparing

static void release(RtJdbcStatement *base) {
    Statement *statement = (Statement *)base;
    if (statement->has_rows_left) {
        rt_pg_hang_up(statement->session);
    } else if (*statement->name) { // A failure means that the session is about to end.
        char sql[sizeof "DEALLOCATE " + NAME_SIZE];
        snprintf(sql, sizeof sql, "DEALLOCATE %s", statement->name);
        rt_pg_run(statement->session, sql, &(RtError){0});
    }
    PQclear(statement->result);
    rt_out_destroy(&statement->texts);
    rt_jdbc_statement_destroy(base);
    free((void *)statement->values);
    free(statement->lengths);
    free(statement->is_binary);
    free(statement);
}

static RtJdbcStatus parse(Statement *statement, const char *sql, const RtJdbcType *types,
                          RtError *error) {
    size_t count = (size_t)statement->parameter_count + 1;
    statement->values = (const char **)rt_allocate(count * sizeof(char *), error);
    statement->lengths = rt_allocate(count * sizeof(int), error);
    statement->is_binary = rt_allocate(count * sizeof(int), error);
    Oid *oids = rt_allocate(count * sizeof *oids, error);
    if (!statement->values || !statement->lengths || !statement->is_binary || !oids) {
        free(oids);
        return RT_JDBC_FAILED;
    }
    for (int i = 0; i < statement->parameter_count; i++) {
        oids[i] = oid_of(types[i]);
        statement->is_binary[i] = oids[i] == BYTEA_OID;
    }
    RtPgSession *session = statement->session;
    char *name = statement->name;
    snprintf(name, NAME_SIZE, "stc_%" PRId64, session->statement_count++);
    int is_sent = PQsendPrepare(session->connection, name, sql, statement->parameter_count, oids);
    free(oids);
    RtJdbcStatus status = rt_pg_complete(session, is_sent, NULL, error);
    if (status != RT_JDBC_OK) {
        *name = '\0';
    }
    return status;
}

static RtJdbcStatus describe(Statement *statement, RtError *error) {
    int is_sent = PQsendDescribePrepared(statement->session->connection, statement->name);
    RtJdbcStatus status = rt_pg_complete(statement->session, is_sent, &statement->result, error);
    if (status != RT_JDBC_OK) {
        return status;
    }
    if (!rt_jdbc_statement_init(&statement->base, PQnfields(statement->result), error)) {
        return RT_JDBC_FAILED;
    }
    for (int i = 0; i < statement->base.column_count; i++) {
        RtJdbcColumn *column = &statement->base.columns[i];
        snprintf(column->name, sizeof column->name, "%s", PQfname(statement->result, i));
        describe_type(column, PQftype(statement->result, i));
    }
    return RT_JDBC_OK;
}

static RtJdbcStatus prepare(void *session, const char *sql, const RtJdbcType *types, int count,
                            RtJdbcStatement **result, RtError *error) {
    Statement *statement = rt_allocate(sizeof *statement, error);
    if (!statement) {
        return RT_JDBC_FAILED;
    }
    statement->session = session;
    statement->parameter_count = count;
    RtJdbcStatus status = parse(statement, sql, types, error);
    status = status == RT_JDBC_OK ? describe(statement, error) : status;
    if (status != RT_JDBC_OK) {
        release(&statement->base);
        return status;
    }
    *result = &statement->base;
    return RT_JDBC_OK;
}

// ---- Running

static bool copy_parameters(Statement *statement, const StdBytes *parameters, RtError *error) {
    size_t size = 0;
    for (int i = 0; i < statement->parameter_count; i++) {
        size += parameters[i].data ? (size_t)parameters[i].length + 1 : 0;
    }
    if (!rt_out_reserve(&statement->texts, size)) {
        return rt_out_of_memory(error);
    }
    char *next = statement->texts.data;
    for (int i = 0; i < statement->parameter_count; i++) {
        StdBytes value = parameters[i];
        statement->values[i] = value.data ? next : NULL;
        statement->lengths[i] = value.length;
        if (!value.data) {
            continue;
        }
        if (!statement->is_binary[i] && memchr(value.data, '\0', (size_t)value.length)) {
            return rt_error(error, "a string has the character U+0000, which PostgreSQL refuses");
        }
        next = mempcpy(next, value.data, (size_t)value.length);
        *next++ = '\0';
    }
    return true;
}

static RtJdbcStatus execute(RtJdbcStatement *base, const StdBytes *parameters, RtError *error) {
    Statement *statement = (Statement *)base;
    PGconn *connection = statement->session->connection;
    if (!copy_parameters(statement, parameters, error)) {
        return RT_JDBC_FAILED;
    }
    int is_sent =
        PQsendQueryPrepared(connection, statement->name, statement->parameter_count,
                            statement->values, statement->lengths, statement->is_binary, 0);
    if (!is_sent || base->column_count == 0) {
        return rt_pg_complete(statement->session, is_sent, NULL, error);
    }
    statement->has_rows_left = true;
    return PQsetSingleRowMode(connection)
               ? RT_JDBC_OK
               : rt_jdbc_fail(RT_JDBC_FAILED, error, "libpq cannot stream the rows");
}

static StdBytes value_at(const Statement *statement, int index) {
    if (PQgetisnull(statement->result, 0, index)) {
        return (StdBytes){0};
    }
    char *text = PQgetvalue(statement->result, 0, index);
    int32_t length = PQgetlength(statement->result, 0, index);
    RtJdbcType type = statement->base.columns[index].type;
    if (type == RT_JDBC_BOOLEAN) {
        return std_bytes_of(*text == 't' ? "true" : "false");
    }
    int32_t decoded = type == RT_JDBC_BYTES ? rt_jdbc_decode_hex(text, length) : -1;
    return (StdBytes){text, decoded < 0 ? length : decoded};
}

static RtJdbcStatus fetch(RtJdbcStatement *base, RtError *error) {
    Statement *statement = (Statement *)base;
    RtJdbcStatus status = rt_pg_receive(statement->session, &statement->result, error);
    statement->has_rows_left = status == RT_JDBC_OK;
    for (int i = 0; status == RT_JDBC_OK && i < base->column_count; i++) {
        base->row[i] = value_at(statement, i);
    }
    return status;
}

const RtJdbcDriver *rt_postgresql_driver(void) {
    static const RtJdbcDriver driver = {.dialect = RT_JDBC_POSTGRESQL,
                                        .connect = rt_pg_connect,
                                        .disconnect = rt_pg_disconnect,

                                        .run = rt_pg_run,
                                        .prepare = prepare,
                                        .execute = execute,
                                        .fetch = fetch,
                                        .release = release};
    return &driver;
}
