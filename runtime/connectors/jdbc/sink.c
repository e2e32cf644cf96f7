// Buffers records, and writes each buffer as one transaction, which may therefore be tried again.
//
// A statement takes many rows. So that few need preparing, their number is a power of two.
#include "runtime/connectors/jdbc/sink.h"

#include "runtime/connectors/jdbc/target.h"
#include "runtime/options.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_PUT_POWER = 8,
    MOST_DELETE_POWER = 6,
    MOST_PARAMETERS = 8192,
    STATEMENT_BYTES = 1 << 20, // A statement takes no further row. MySQL's packets may be small.
    BUFFER_BYTES = 16 << 20,   // The buffer is written, whatever the options.
};

typedef struct Sink {
    RtJdbcTarget target;
    int64_t max_rows;
    int64_t interval_ms;
    int64_t max_retries;

    RtJdbcChanges changes;
    int64_t due_ms;

    int most_power[RT_JDBC_DELETE + 1];
    RtJdbcStatement *statements[RT_JDBC_DELETE + 1][MOST_PUT_POWER + 1]; // NULL until needed.
    RtJdbcType *types; // These two have room for the largest statement.
    StdBytes *values;
} Sink;

static const char verb[] = "write to";

// ---- Statements

static RtJdbcStatus prepare(Sink *sink, const char *prefix, RtJdbcAction action, int row_count,
                            RtJdbcStatement **statement, RtError *error) {
    const RtJdbcConnection *connection = sink->target.connection;
    int width = rt_jdbc_target_width(&sink->target, action);
    for (int i = 0; i < row_count * width; i++) {
        sink->types[i] = sink->target.types[i % width];
    }
    RtOutBuffer sql = {0};
    rt_out_append_string(&sql, prefix);
    rt_jdbc_append_statement(&sql, &sink->target, action, row_count);
    rt_out_append_byte(&sql, '\0');
    RtJdbcStatus status =
        sql.is_exhausted ? rt_jdbc_fail(RT_JDBC_FAILED, error, "out of memory")
                         : connection->driver->prepare(connection->session, sql.data, sink->types,
                                                       row_count * width, statement, error);
    rt_out_destroy(&sql);
    return status;
}

static void release_statements(Sink *sink, RtJdbcAction action) {
    for (int power = 0; power <= MOST_PUT_POWER; power++) {
        if (sink->statements[action][power]) {
            sink->target.connection->driver->release(sink->statements[action][power]);
        }
        sink->statements[action][power] = NULL;
    }
}

static void forget(void *sink) {
    release_statements(sink, RT_JDBC_PUT);
    release_statements(sink, RT_JDBC_DELETE);
}

// Has the database judge the statement before any row comes. PostgreSQL looks for the key's index
// and for privileges only when it plans one.
static RtJdbcStatus try_statement(Sink *sink, RtError *error) {
    const RtJdbcDriver *driver = sink->target.connection->driver;
    bool explains = driver->dialect == RT_JDBC_POSTGRESQL;
    RtJdbcStatement *statement = NULL;
    RtJdbcStatus status =
        prepare(sink, explains ? "EXPLAIN " : "", RT_JDBC_PUT, 1, &statement, error);
    if (status != RT_JDBC_OK) {
        return status;
    }
    status = explains ? driver->execute(statement, sink->values, error) : RT_JDBC_END;
    while (status == RT_JDBC_OK) {
        status = driver->fetch(statement, error);
    }
    driver->release(statement);
    return status;
}

// A database that finds no index for the key speaks of a clause that the user never wrote.
static RtJdbcStatus check_statement(void *owner, RtError *error) {
    Sink *sink = owner;
    RtJdbcStatus status = try_statement(sink, error);
    if (status == RT_JDBC_FAILED && strstr(error->message, "ON CONFLICT")) {
        rt_error(error, "%s; to take upserts, it needs a primary key or a unique index on",
                 error->message);
        for (int i = 0; i < sink->target.key_count; i++) {
            rt_error(error, "%s%s '%s'", error->message, i == 0 ? "" : ",",
                     sink->target.columns[i].name);
        }
    }
    return status;
}

// ---- A transaction

static RtJdbcStatus run(const Sink *sink, const char *sql, RtError *error) {
    const RtJdbcConnection *connection = sink->target.connection;
    return connection->driver->run(connection->session, sql, error);
}

// Writes the rows that are in sink->values, with a statement for each bit of their number.
static RtJdbcStatus write_rows(Sink *sink, RtJdbcAction action, int row_count, RtError *error) {
    const StdBytes *values = sink->values;
    RtJdbcStatus status = RT_JDBC_OK;
    for (int power = MOST_PUT_POWER; power >= 0 && status == RT_JDBC_OK; power--) {
        if (!(row_count >> power & 1)) {
            continue;
        }
        RtJdbcStatement **statement = &sink->statements[action][power];
        status = *statement ? RT_JDBC_OK : prepare(sink, "", action, 1 << power, statement, error);
        if (status == RT_JDBC_OK) {
            status = sink->target.connection->driver->execute(*statement, values, error);
        }
        values += rt_jdbc_target_width(&sink->target, action) << power;
    }
    return status;
}

static RtJdbcStatus write_changes(Sink *sink, RtJdbcAction action, RtError *error) {
    int width = rt_jdbc_target_width(&sink->target, action);
    int row_count = 0;
    int64_t size = 0;
    for (size_t i = 0; i < rt_jdbc_changes_count(&sink->changes); i++) {
        const RtJdbcChange *change = rt_jdbc_change_at(&sink->changes, i);
        if (change->action != action) {
            continue;
        }
        size += change->size;
        if (row_count == 1 << sink->most_power[action] || size > STATEMENT_BYTES) {
            RtJdbcStatus status = write_rows(sink, action, row_count, error);
            if (status != RT_JDBC_OK) {
                return status;
            }
            row_count = 0;
            size = change->size;
        }
        const char *next = sink->changes.bytes.data + change->offset;
        for (int column = 0; column < width; column++) {
            sink->values[row_count * width + column] = rt_cell_next(&next);
        }
        row_count++;
    }
    return write_rows(sink, action, row_count, error);
}

// Deletes come first, as one may free a value that another row takes in a unique column.
static RtJdbcStatus transact(Sink *sink, RtError *error) {
    RtJdbcDialect dialect = sink->target.connection->url.dialect;
    RtJdbcStatus status = run(sink, dialect == RT_JDBC_SQLITE ? "BEGIN IMMEDIATE" : "BEGIN", error);
    status = status == RT_JDBC_OK ? write_changes(sink, RT_JDBC_DELETE, error) : status;
    status = status == RT_JDBC_OK ? write_changes(sink, RT_JDBC_PUT, error) : status;
    status = status == RT_JDBC_OK ? run(sink, "COMMIT", error) : status;
    if (dialect == RT_JDBC_POSTGRESQL) { // It would keep a plan that suits only a small table.
        release_statements(sink, RT_JDBC_DELETE);
    }
    return status;
}

// Keys whose bytes differ may be equal in the table, as 'a' and 'a ' are in a CHAR column.
// PostgreSQL refuses two such in one statement, so from then on each row gets its own.
static RtJdbcStatus write_buffer(void *owner, RtError *error) {
    Sink *sink = owner;
    RtJdbcStatus status = transact(sink, error);
    if (status == RT_JDBC_REPEATED_KEY && sink->most_power[RT_JDBC_PUT] > 0) {
        sink->most_power[RT_JDBC_PUT] = 0;
        status = run(sink, "ROLLBACK", error);
        status = status == RT_JDBC_OK ? transact(sink, error) : status;
    }
    return status;
}

// ---- The sink

static bool sink_flush(void *object, RtError *error) {
    Sink *sink = object;
    if (rt_jdbc_changes_count(&sink->changes) == 0) {
        return true;
    }
    bool is_reduced = sink->target.key_count == 0 || rt_jdbc_changes_reduce(&sink->changes) ||
                      rt_out_of_memory(error);
    bool is_written = is_reduced && rt_jdbc_retry(sink->target.connection, sink->max_retries, verb,
                                                  write_buffer, error);
    rt_jdbc_changes_clear(&sink->changes);
    sink->due_ms = RT_TIME_MAX;
    return is_written;
}

// A full buffer is due at once. The host then flushes it after the rest of the chunk's records, so
// that a busy job makes few transactions.
static bool sink_write(void *object, const RtRecord *records, size_t count, RtError *error) {
    Sink *sink = object;
    for (size_t i = 0; i < count; i++) {
        if (!rt_jdbc_changes_add(&sink->changes, &records[i])) {
            return rt_out_of_memory(error);
        }
        if (sink->changes.bytes.size >= BUFFER_BYTES && !sink_flush(sink, error)) {
            return false;
        }
    }
    int64_t held = (int64_t)rt_jdbc_changes_count(&sink->changes);
    if (sink->max_rows > 0 && held >= sink->max_rows) {
        sink->due_ms = RT_TIME_MIN;
    } else if (held > 0 && sink->due_ms == RT_TIME_MAX && sink->interval_ms > 0) {
        RtHost *host = sink->target.connection->host;
        sink->due_ms = rt_time_after(host->now_ms(host), sink->interval_ms);
    }
    return true;
}

static int64_t sink_flush_at_ms(const void *sink) {
    return ((const Sink *)sink)->due_ms;
}

static void sink_close(void *object) {
    Sink *sink = object;
    rt_jdbc_target_close(&sink->target);
    rt_jdbc_changes_destroy(&sink->changes);
    free(sink->types);
    free(sink->values);
    free(sink);
}

static bool size_statements(Sink *sink, RtError *error) {
    // SQLite costs no round trip, and so gains nothing from larger statements.
    bool is_local = sink->target.connection->url.dialect == RT_JDBC_SQLITE;
    int power = is_local ? 0 : MOST_PUT_POWER;
    while (power > 0 && sink->target.column_count << power > MOST_PARAMETERS) {
        power--;
    }
    sink->most_power[RT_JDBC_PUT] = power;
    sink->most_power[RT_JDBC_DELETE] = MIN(power, MOST_DELETE_POWER);
    size_t count = (size_t)sink->target.column_count << power;
    sink->types = rt_allocate(count * sizeof *sink->types, error);
    sink->values = rt_allocate(count * sizeof *sink->values, error);
    return sink->types && sink->values;
}

static void *sink_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Sink *sink = rt_allocate(sizeof *sink, error);
    if (!sink) {
        return NULL;
    }
    sink->max_rows = rt_option_integer(endpoint, "sink.buffer-flush.max-rows", 100);
    sink->max_retries = rt_option_integer(endpoint, "sink.max-retries", 3);
    sink->interval_ms = 1000;
    sink->due_ms = RT_TIME_MAX;
    if (rt_option_duration_ms(endpoint, "sink.buffer-flush.interval", &sink->interval_ms, error) &&
        rt_jdbc_target_open(&sink->target, endpoint, host, error) && size_statements(sink, error)) {
        RtJdbcConnection *connection = sink->target.connection;
        connection->owner = sink;
        connection->forget = forget;
        if (rt_jdbc_retry(connection, sink->max_retries, verb, check_statement, error)) {
            return sink;
        }
    }
    sink_close(sink);
    return NULL;
}

const RtSinkType *rt_jdbc_sink(void) {
    static const RtSinkType type = {.open = sink_open,
                                    .write = sink_write,
                                    .flush = sink_flush,
                                    .flush_at_ms = sink_flush_at_ms,
                                    .has_own_schedule = true,
                                    .finish = sink_flush,
                                    .close = sink_close};
    return &type;
}
