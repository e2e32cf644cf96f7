// Reads a JDBC URL, with the parameters that the Java drivers of its database take.
#pragma once
#include "runtime/connectors/jdbc/dialect.h"
#include "stdlib/arena.h"

enum { RT_JDBC_MAX_HOSTS = 8, RT_JDBC_MAX_URL_SIZE = 4096 };

typedef enum {
    RT_JDBC_TLS_DISABLED,
    RT_JDBC_TLS_ALLOWED,
    RT_JDBC_TLS_PREFERRED,
    RT_JDBC_TLS_REQUIRED,
    RT_JDBC_TLS_VERIFY_CA,
    RT_JDBC_TLS_VERIFY_HOST,
} RtJdbcTls;

typedef struct RtJdbcHost {
    const char *name;
    int port;
} RtJdbcHost;

// Its strings lie in `text`, so it must not move. One that the URL does not give is NULL.
typedef struct RtJdbcUrl {
    RtJdbcDialect dialect;
    RtJdbcHost hosts[RT_JDBC_MAX_HOSTS]; // To be tried in order. SQLite has none.
    int host_count;
    const char *database; // For SQLite, the file.
    const char *user;
    const char *password;
    int64_t connect_timeout_ms;
    int64_t reply_timeout_ms; // 0 for none. SQLite waits this long for a lock.

    RtJdbcTls tls;
    const char *authority_file;
    const char *certificate_file;
    const char *key_file;
    const char *key_password;

    struct {
        const char *time_zone; // Of the server's timestamps.
        const char *collation;
        const char *session_variables;
        bool sets_time_zone;
        bool keeps_wall_times;
        bool zero_date_is_null;
        bool allows_truncation;
    } mysql;
    struct {
        const char *schema;
        const char *application;
        const char *options;
        const char *server_role; // As libpq's target_session_attrs.
    } postgresql;
    struct {
        const char *journal_mode;
        const char *synchronous;
        bool checks_foreign_keys;
    } sqlite;

    char text[RT_JDBC_MAX_URL_SIZE];
} RtJdbcUrl;

// Goes by the scheme alone.
bool rt_jdbc_url_dialect(const char *text, RtJdbcDialect *dialect);

// An error continues "option 'url' ", and holds no password.
bool rt_jdbc_url_parse(RtJdbcUrl *url, const char *text, RtError *error);

// The same URL, but with the working folder before the relative path of a SQLite file.
const char *rt_jdbc_url_anchor(StdArena *arena, const char *text);
