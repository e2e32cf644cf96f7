#include "runtime/plugins/sqlite/driver.h"

#include <math.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

enum { LOCK_PAUSE_MS = 2 };

typedef struct Session {
    sqlite3 *database;
    int lock_timeout_ms;
} Session;

typedef struct Statement {
    RtJdbcStatement base;
    Session *session;
    sqlite3_stmt *handle;
    RtJdbcSpelling *spellings; // One for each column.
    RtJdbcType types[];
} Statement;

static RtJdbcStatus fail(const Session *session, RtError *error) {
    int code = sqlite3_errcode(session->database);
    const char *message = sqlite3_errmsg(session->database);
    if (code == SQLITE_LOCKED) { // Only a session that shares the cache causes this.
        return rt_jdbc_fail(RT_JDBC_TRANSIENT, error,
                            "%s, by this job itself; to write a table while it is being scanned, "
                            "put journal_mode=WAL in the URL",
                            message);
    }
    if (code == SQLITE_BUSY) {
        return rt_jdbc_fail(RT_JDBC_TRANSIENT, error, "%s", message);
    }
    bool is_missing = strncmp(message, "no such table", strlen("no such table")) == 0;
    return rt_jdbc_fail(is_missing ? RT_JDBC_NO_TABLE : RT_JDBC_FAILED, error, "%s", message);
}

// SQLite waits for the locks of other processes, but not for those within a shared cache.
static bool waits_for_lock(const Session *session, int code, int *waited_ms) {
    if (code != SQLITE_LOCKED || *waited_ms >= session->lock_timeout_ms) {
        return false;
    }
    *waited_ms += sqlite3_sleep(LOCK_PAUSE_MS);
    return true;
}

static RtJdbcStatus run(void *object, const char *sql, RtError *error) {
    const Session *session = object;
    int code = SQLITE_OK;
    int waited_ms = 0;
    do {
        code = sqlite3_exec(session->database, sql, NULL, NULL, NULL);
    } while (waits_for_lock(session, code, &waited_ms));
    return code == SQLITE_OK ? RT_JDBC_OK : fail(session, error);
}

// ---- Sessions

// The URL's parser allows only known words.
static RtJdbcStatus set_pragma(Session *session, const char *name, const char *word,
                               RtError *error) {
    char sql[64];
    snprintf(sql, sizeof sql, "PRAGMA %s = %s", name, word ? word : "");
    return word ? run(session, sql, error) : RT_JDBC_OK;
}

static int note_log(void *has_log, int count, char **values, char **names) {
    (void)count, (void)names;
    *(bool *)has_log = strcmp(values[0], "wal") == 0;
    return 0;
}

static RtJdbcStatus open_file(Session *session, const char *path, int cache, RtError *error) {
    sqlite3_close(session->database);
    if (sqlite3_open_v2(path, &session->database, SQLITE_OPEN_READWRITE | cache, NULL)) {
        return fail(session, error);
    }
    sqlite3_busy_timeout(session->database, session->lock_timeout_ms);
    return RT_JDBC_OK;
}

// Without a write-ahead log, a scan would lock the whole file against the sink that it feeds.
// Sessions that share a cache lock only tables against each other.
static RtJdbcStatus open_database(Session *session, const RtJdbcUrl *url, RtError *error) {
    RtJdbcStatus status = open_file(session, url->database, SQLITE_OPEN_PRIVATECACHE, error);
    if (status == RT_JDBC_OK) {
        status = set_pragma(session, "journal_mode", url->sqlite.journal_mode, error);
    }
    if (status != RT_JDBC_OK) {
        return status;
    }
    bool has_log = false;
    sqlite3_exec(session->database, "PRAGMA journal_mode", note_log, &has_log, NULL);
    return has_log ? RT_JDBC_OK : open_file(session, url->database, SQLITE_OPEN_SHAREDCACHE, error);
}

static void disconnect(void *object) {
    Session *session = object;
    sqlite3_close(session->database);
    free(session);
}

static RtJdbcStatus connect_to(const RtJdbcUrl *url, const RtJdbcHost *host, void **result,
                               RtError *error) {
    (void)host;
    Session *session = rt_allocate(sizeof *session, error);
    if (!session) {
        return RT_JDBC_FAILED;
    }
    session->lock_timeout_ms = (int)url->reply_timeout_ms;
    const char *const pragmas[][2] = {
        {"journal_mode", url->sqlite.journal_mode},
        {"synchronous", url->sqlite.synchronous},
        {"foreign_keys", url->sqlite.checks_foreign_keys ? "ON" : NULL}};
    RtJdbcStatus status = open_database(session, url, error);
    for (int i = 0; i < STD_COUNT(pragmas) && status == RT_JDBC_OK; i++) {
        status = set_pragma(session, pragmas[i][0], pragmas[i][1], error);
    }
    if (status != RT_JDBC_OK) {
        disconnect(session);
        return status;
    }
    *result = session;
    return RT_JDBC_OK;
}

// ---- Statements

// By SQLite's rules of affinity, in their order.
static RtJdbcType type_of(const char *declared) {
    static const struct {
        const char *part;
        RtJdbcType type;
    } rules[] = {{"INT", RT_JDBC_INTEGER}, {"CHAR", RT_JDBC_TEXT},  {"CLOB", RT_JDBC_TEXT},
                 {"TEXT", RT_JDBC_TEXT},   {"BLOB", RT_JDBC_BYTES}, {"REAL", RT_JDBC_DOUBLE},
                 {"FLOA", RT_JDBC_DOUBLE}, {"DOUB", RT_JDBC_DOUBLE}};
    for (int i = 0; i < STD_COUNT(rules); i++) {
        if (strcasestr(declared, rules[i].part)) {
            return rules[i].type;
        }
    }
    return RT_JDBC_ANY;
}

static bool describe(Statement *statement, RtError *error) {
    int count = sqlite3_column_count(statement->handle);
    statement->spellings = rt_allocate(((size_t)count + 1) * sizeof(RtJdbcSpelling), error);
    if (!statement->spellings || !rt_jdbc_statement_init(&statement->base, count, error)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        RtJdbcColumn *column = &statement->base.columns[i];
        const char *name = sqlite3_column_name(statement->handle, i);
        const char *declared = sqlite3_column_decltype(statement->handle, i);
        snprintf(column->name, sizeof column->name, "%s", name ? name : "");
        snprintf(column->type_name, sizeof column->type_name, "%s", declared ? declared : "");
        column->type = type_of(column->type_name);
    }
    return true;
}

static void release(RtJdbcStatement *base) {
    Statement *statement = (Statement *)base;
    sqlite3_finalize(statement->handle);
    rt_jdbc_statement_destroy(base);
    free(statement->spellings);
    free(statement);
}

static RtJdbcStatus prepare(void *object, const char *sql, const RtJdbcType *types, int count,
                            RtJdbcStatement **result, RtError *error) {
    Session *session = object;
    Statement *statement = rt_allocate(sizeof *statement + (size_t)count * sizeof *types, error);
    if (!statement) {
        return RT_JDBC_FAILED;
    }
    statement->session = session;
    for (int i = 0; i < count; i++) {
        statement->types[i] = types[i];
    }
    int code = sqlite3_prepare_v2(session->database, sql, -1, &statement->handle, NULL);
    if (code != SQLITE_OK || !describe(statement, error)) {
        RtJdbcStatus status = code == SQLITE_OK ? RT_JDBC_FAILED : fail(session, error);
        release(&statement->base);
        return status;
    }
    *result = &statement->base;
    return RT_JDBC_OK;
}

static RtJdbcStatus bind_value(const Statement *statement, int index, StdBytes value,
                               RtError *error) {
    sqlite3_stmt *handle = statement->handle;
    RtJdbcType type = statement->types[index];
    // A query reads its parameters while it is being fetched, and so needs copies.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    sqlite3_destructor_type keeping = statement->base.column_count > 0 ? SQLITE_TRANSIENT : NULL;
    int code = SQLITE_OK;
    if (!value.data) {
        code = sqlite3_bind_null(handle, index + 1);
    } else if (type == RT_JDBC_BOOLEAN || type == RT_JDBC_INTEGER) {
        code = sqlite3_bind_int64(handle, index + 1, rt_jdbc_integer_of(value));
    } else if (type == RT_JDBC_FLOAT || type == RT_JDBC_DOUBLE) {
        double real = rt_jdbc_real_of(value);
        if (isnan(real) && statement->base.column_count == 0) {
            return rt_jdbc_fail(RT_JDBC_FAILED, error, "SQLite cannot store NaN");
        }
        code = sqlite3_bind_double(handle, index + 1, real);
    } else if (type == RT_JDBC_BYTES) {
        code = sqlite3_bind_blob(handle, index + 1, value.data, value.length, keeping);
    } else {
        code = sqlite3_bind_text(handle, index + 1, value.data, value.length, keeping);
    }
    return code == SQLITE_OK ? RT_JDBC_OK : fail(statement->session, error);
}

// Only a first step can meet a lock, so taking it again repeats nothing.
static RtJdbcStatus step(const Statement *statement, RtError *error) {
    int code = sqlite3_step(statement->handle);
    for (int waited_ms = 0; waits_for_lock(statement->session, code, &waited_ms);) {
        sqlite3_reset(statement->handle);
        code = sqlite3_step(statement->handle);
    }
    if (code == SQLITE_ROW) {
        return RT_JDBC_OK;
    }
    RtJdbcStatus status = code == SQLITE_DONE ? RT_JDBC_END : fail(statement->session, error);
    sqlite3_reset(statement->handle);
    return status;
}

static RtJdbcStatus execute(RtJdbcStatement *base, const StdBytes *parameters, RtError *error) {
    const Statement *statement = (Statement *)base;
    RtJdbcStatus status = RT_JDBC_OK;
    int count = sqlite3_bind_parameter_count(statement->handle);
    for (int i = 0; i < count && status == RT_JDBC_OK; i++) {
        status = bind_value(statement, i, parameters[i], error);
    }
    if (status == RT_JDBC_OK && base->column_count == 0) {
        status = step(statement, error);
    }
    return status == RT_JDBC_END ? RT_JDBC_OK : status;
}

static StdBytes value_at(const Statement *statement, int index) {
    sqlite3_stmt *handle = statement->handle;
    RtJdbcSpelling *room = &statement->spellings[index];
    const char *data = NULL;
    switch (sqlite3_column_type(handle, index)) {
    case SQLITE_NULL: return (StdBytes){0};
    case SQLITE_INTEGER:
        return rt_jdbc_spell_integer(room, sqlite3_column_int64(handle, index), false);
    case SQLITE_FLOAT: return rt_jdbc_spell_real(room, sqlite3_column_double(handle, index), false);
    case SQLITE_TEXT: data = (const char *)sqlite3_column_text(handle, index); break;
    default: data = sqlite3_column_blob(handle, index); break;
    }
    return (StdBytes){data ? data : "", sqlite3_column_bytes(handle, index)};
}

static RtJdbcStatus fetch(RtJdbcStatement *base, RtError *error) {
    const Statement *statement = (Statement *)base;
    RtJdbcStatus status = step(statement, error);
    for (int i = 0; status == RT_JDBC_OK && i < base->column_count; i++) {
        base->row[i] = value_at(statement, i);
    }
    return status;
}

const RtJdbcDriver *rt_sqlite_driver(void) {
    static const RtJdbcDriver driver = {.dialect = RT_JDBC_SQLITE,
                                        .connect = connect_to,
                                        .disconnect = disconnect,

                                        .run = run,
                                        .prepare = prepare,
                                        .execute = execute,
                                        .fetch = fetch,
                                        .release = release};
    return &driver;
}
