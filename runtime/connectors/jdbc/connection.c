#include "runtime/connectors/jdbc/connection.h"

#include "runtime/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

enum { FIRST_PAUSE_MS = 1000, PAUSE_FACTOR = 3, LONGEST_PAUSE_MS = 10000 };

void rt_jdbc_add_driver(RtEndpoint *endpoint, const RtJdbcDriver *driver) {
    LIST_PUSH(endpoint->arena, &endpoint->jdbc_drivers, driver);
}

static const char *table_name(const RtJdbcConnection *connection) {
    return rt_endpoint_option(connection->endpoint, "table-name", "");
}

// Puts the table and its place before a driver's message.
static bool explain(const RtJdbcConnection *connection, const char *verb, RtError *error) {
    return rt_endpoint_error(connection->endpoint, error, "cannot %s '%s' in %s: %s", verb,
                             table_name(connection), connection->place, error->message);
}

// ---- Sessions

static bool configure(RtJdbcConnection *connection, RtError *error) {
    const RtEndpoint *endpoint = connection->endpoint;
    RtJdbcUrl *url = &connection->url;
    if (!rt_jdbc_url_parse(url, rt_endpoint_option(endpoint, "url", ""), error)) {
        return rt_endpoint_error(endpoint, error, "option 'url' %s", error->message);
    }
    // Where both name a user, PgJDBC takes the URL's, and Connector/J the other.
    bool prefers_url = url->dialect == RT_JDBC_POSTGRESQL;
    if (!prefers_url || !url->user) {
        url->user = rt_endpoint_option(endpoint, "username", url->user);
    }
    if (!prefers_url || !url->password) {
        url->password = rt_endpoint_option(endpoint, "password", url->password);
    }
    LIST_EACH (driver, endpoint->jdbc_drivers) {
        if ((*driver)->dialect == url->dialect) {
            connection->driver = *driver;
            return true;
        }
    }
    return rt_endpoint_error(endpoint, error,
                             "option 'url' names %s, but the job was compiled for another database",
                             rt_jdbc_dialect_name(url->dialect));
}

static void name_place(RtJdbcConnection *connection, const RtJdbcHost *host) {
    const char *dialect = rt_jdbc_dialect_name(connection->url.dialect);
    char *place = connection->place;
    if (host) {
        snprintf(place, sizeof connection->place,
                 strchr(host->name, ':') ? "%s at [%s]:%d" : "%s at %s:%d", dialect, host->name,
                 host->port);
    } else {
        snprintf(place, sizeof connection->place, "%s at %s", dialect, connection->url.database);
    }
}

static RtJdbcStatus begin_session(RtJdbcConnection *connection, RtError *error) {
    const RtJdbcUrl *url = &connection->url;
    RtJdbcStatus status = RT_JDBC_FAILED;
    for (int i = 0; status != RT_JDBC_OK && (i == 0 || i < url->host_count); i++) {
        const RtJdbcHost *host = url->host_count > 0 ? &url->hosts[i] : NULL;
        name_place(connection, host);
        void *session = NULL;
        status = connection->driver->connect(url, host, &session, error);
        connection->session = status == RT_JDBC_OK ? session : NULL;
    }
    return status;
}

static void end_session(RtJdbcConnection *connection) {
    if (connection->session && connection->forget) {
        connection->forget(connection->owner);
    }
    if (connection->session) {
        connection->driver->disconnect(connection->session);
    }
    connection->session = NULL;
}

bool rt_jdbc_retry(RtJdbcConnection *connection, int64_t max_retries, const char *verb,
                   RtJdbcWork *work, RtError *error) {
    int64_t pause_ms = FIRST_PAUSE_MS;
    for (int64_t retries = 0;; retries++) {
        RtJdbcStatus status = connection->session ? RT_JDBC_OK : begin_session(connection, error);
        status = status == RT_JDBC_OK ? work(connection->owner, error) : status;
        if (status == RT_JDBC_OK || status == RT_JDBC_END) {
            return true;
        }
        end_session(connection);
        explain(connection, verb, error);
        if (status != RT_JDBC_TRANSIENT || retries >= max_retries) {
            return false;
        }
        pause_ms = MIN(pause_ms, connection->longest_pause_ms);
        rt_notice(connection->host, "warning: %s; retry %" PRId64 " of %" PRId64 " in %g s",
                  error->message, retries + 1, max_retries, (double)pause_ms / 1000);
        connection->host->poll(connection->host, NULL, 0, (int)pause_ms);
        pause_ms *= PAUSE_FACTOR;
    }
}

static bool read_longest_pause(RtJdbcConnection *connection, RtError *error) {
    static const char key[] = "connection.max-retry-timeout";
    int64_t pause_ms = LONGEST_PAUSE_MS;
    if (!rt_option_duration_ms(connection->endpoint, key, &pause_ms, error)) {
        return false;
    }
    connection->longest_pause_ms = MIN(pause_ms, LONGEST_PAUSE_MS);
    return pause_ms >= FIRST_PAUSE_MS ||
           rt_option_invalid(connection->endpoint, key, "at least 1 s", error);
}

// ---- The table

// Learns the columns from a query that is prepared, and never run.
static RtJdbcStatus describe(RtJdbcConnection *connection, const char *table, RtError *error) {
    char *sql = NULL;
    if (asprintf(&sql, "SELECT * FROM %s", table) < 0) {
        return rt_jdbc_fail(RT_JDBC_FAILED, error, "out of memory");
    }
    RtJdbcStatement *query = NULL;
    RtJdbcStatus status =
        connection->driver->prepare(connection->session, sql, NULL, 0, &query, error);
    free(sql);
    if (status != RT_JDBC_OK) {
        return status;
    }
    connection->column_count = query->column_count;
    connection->columns = query->columns;
    query->columns = NULL;
    connection->driver->release(query);
    return RT_JDBC_OK;
}

// MySQL denies a table that the user may only write, and also any that does not exist. So a reading
// that is denied stands only if no other is found, and the statements that use it will tell.
static bool find_table(RtJdbcConnection *connection, RtError *error) {
    RtOutBuffer name = {0};
    RtJdbcStatus status = RT_JDBC_NO_TABLE;
    const char *given = table_name(connection);
    for (int i = 0; (status == RT_JDBC_NO_TABLE || status == RT_JDBC_DENIED) &&
                    rt_jdbc_append_table(&name, connection->url.dialect, given, i);
         i++) {
        rt_out_append_byte(&name, '\0');
        RtError cause = {0};
        status = name.is_exhausted ? rt_jdbc_fail(RT_JDBC_FAILED, &cause, "out of memory")
                                   : describe(connection, name.data, &cause);
        *error = i == 0 || status != RT_JDBC_NO_TABLE ? cause : *error;
        if (status == RT_JDBC_OK || status == RT_JDBC_DENIED) {
            free(connection->table);
            connection->table = name.data;
            name = (RtOutBuffer){0};
        }
        name.size = 0;
    }
    rt_out_destroy(&name);
    if (!connection->table && status == RT_JDBC_NO_TABLE) {
        rt_error(error, "%s; a job creates no table, so make it in the database first",
                 error->message);
    }
    return connection->table || explain(connection, "open", error);
}

RtJdbcConnection *rt_jdbc_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    RtJdbcConnection *connection = rt_allocate(sizeof *connection, error);
    if (!connection) {
        return NULL;
    }
    connection->endpoint = endpoint;
    connection->host = host;
    if (!configure(connection, error) || !read_longest_pause(connection, error)) {
        goto fail;
    }
    if (begin_session(connection, error) != RT_JDBC_OK) {
        rt_endpoint_error(endpoint, error, "cannot connect to %s: %s", connection->place,
                          error->message);
        goto fail;
    }
    if (find_table(connection, error)) {
        return connection;
    }
fail:
    rt_jdbc_close(connection);
    return NULL;
}

void rt_jdbc_close(RtJdbcConnection *connection) {
    if (connection) {
        end_session(connection);
        free(connection->table);
        free(connection->columns);
        free(connection);
    }
}

// ---- Its columns

// As Flink quotes nothing for PostgreSQL, scripts have names in the wrong case, or in quotes.
static const RtJdbcColumn *match_column(const RtJdbcConnection *connection, const char *name) {
    size_t length = strlen(name);
    bool is_quoted = length > 2 && name[0] == '"' && name[length - 1] == '"';
    const RtJdbcColumn *similar = NULL;
    for (int i = 0; i < connection->column_count; i++) {
        const RtJdbcColumn *column = &connection->columns[i];
        if (strcmp(column->name, name) == 0) {
            return column;
        }
        if (is_quoted ? strlen(column->name) == length - 2 &&
                            strncmp(column->name, name + 1, length - 2) == 0
                      : strcasecmp(column->name, name) == 0) {
            similar = similar ? similar : column;
        }
    }
    return similar;
}

static bool report_missing(const RtJdbcConnection *connection, const char *name, RtError *error) {
    RtOutBuffer names = {0};
    for (int i = 0; i < connection->column_count; i++) {
        rt_out_format(&names, "%s%s", i > 0 ? ", " : "", connection->columns[i].name);
    }
    rt_endpoint_error(connection->endpoint, error, "'%s' in %s has no column '%s'; it has %.*s",
                      table_name(connection), connection->place, name, (int)names.size,
                      names.data ? names.data : "");
    rt_out_destroy(&names);
    return false;
}

// SQLite has no types of its own for these, and keeps them as text or as other numbers.
static bool sqlite_can_read(RtJdbcType column, RtJdbcType type) {
    bool is_time = type >= RT_JDBC_DATE && type <= RT_JDBC_TIMESTAMP;
    return (column == RT_JDBC_TEXT && (is_time || type == RT_JDBC_DECIMAL)) ||
           (column == RT_JDBC_DOUBLE && type == RT_JDBC_DECIMAL);
}

bool rt_jdbc_find_column(const RtJdbcConnection *connection, RtJdbcField field, bool is_writing,
                         RtJdbcColumn *column, RtError *error) {
    if (!rt_jdbc_dialect_has(connection->url.dialect, field.type)) {
        return rt_endpoint_error(connection->endpoint, error,
                                 "column '%s' is %s, which is not supported with %s", field.name,
                                 field.type_name, rt_jdbc_dialect_name(connection->url.dialect));
    }
    if (!connection->columns) {
        *column = (RtJdbcColumn){.type = field.type};
        snprintf(column->name, sizeof column->name, "%s", field.name);
        return true;
    }
    const RtJdbcColumn *found = match_column(connection, field.name);
    if (!found) {
        return report_missing(connection, field.name, error);
    }
    *column = *found;
    bool is_sqlite = connection->url.dialect == RT_JDBC_SQLITE;
    bool suits = is_writing ? rt_jdbc_can_write(found->type, field.type)
                            : rt_jdbc_can_read(found->type, field.type) ||
                                  (is_sqlite && sqlite_can_read(found->type, field.type));
    return suits || rt_endpoint_error(connection->endpoint, error,
                                      "column '%s' is declared %s, but '%s' in %s has it as %s",
                                      field.name, field.type_name, table_name(connection),
                                      connection->place, found->type_name);
}
