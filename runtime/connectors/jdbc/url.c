// Takes a URL apart. parameters.c knows what its parameters mean.
#include "runtime/connectors/jdbc/parameters.h"
#include "runtime/options.h"
#include "stdlib/numbers/digits.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CONNECT_TIMEOUT_MS = 5000, SQLITE_LOCK_TIMEOUT_MS = 3000 };

typedef struct Scheme {
    const char *prefix;
    RtJdbcDialect dialect;
    int port;
    bool is_mariadb;
} Scheme;

static const Scheme *find_scheme(const char *text) {
    static const Scheme schemes[] = {
        {"jdbc:mysql:", RT_JDBC_MYSQL, 3306},
        {"jdbc:mariadb:", RT_JDBC_MYSQL, 3306, .is_mariadb = true},
        {"jdbc:postgresql:", RT_JDBC_POSTGRESQL, 5432},
        {"jdbc:sqlite:", RT_JDBC_SQLITE},
    };
    for (int i = 0; i < STD_COUNT(schemes); i++) {
        if (strncmp(text, schemes[i].prefix, strlen(schemes[i].prefix)) == 0) {
            return &schemes[i];
        }
    }
    return NULL;
}

bool rt_jdbc_url_dialect(const char *text, RtJdbcDialect *dialect) {
    const Scheme *scheme = find_scheme(text);
    *dialect = scheme ? scheme->dialect : *dialect;
    return scheme != NULL;
}

static bool refuse_scheme(const char *text, RtError *error) {
    static const char known[] = "jdbc:mysql:, jdbc:mariadb:, jdbc:postgresql: or jdbc:sqlite:";
    size_t start = strlen("jdbc:");
    if (strncmp(text, "jdbc:", start) == 0) {
        size_t end = start + strspn(text + start, "abcdefghijklmnopqrstuvwxyz0123456789-");
        if (text[end] == ':') {
            return rt_error(error, "starts with %.*s:, which is not supported; use %s", (int)end,
                            text, known);
        }
    }
    return rt_error(error, "must start with %s", known);
}

// In place. A '%' that starts no escape stands for itself, and so does %00.
static char *decode(char *text, bool plus_is_space) {
    char *next = text;
    for (const char *rest = text; *rest; rest++) {
        int high = *rest == '%' ? std_hex_value(rest[1]) : -1;
        int low = high >= 0 ? std_hex_value(rest[2]) : -1;
        if (low >= 0 && high + low > 0) {
            *next++ = (char)(high * 16 + low);
            rest += 2;
        } else {
            *next++ = (char)(*rest == '+' && plus_is_space ? ' ' : *rest);
        }
    }
    *next = '\0';
    return text;
}

// Ends the text at the first separator, and returns what follows it, or NULL.
static char *cut(char *text, char separator) {
    char *found = strchr(text, separator);
    if (found) {
        *found++ = '\0';
    }
    return found;
}

static bool add_host(RtJdbcUrl *url, char *name, int default_port, RtError *error) {
    if (url->host_count == RT_JDBC_MAX_HOSTS) {
        return rt_error(error, "may name %d hosts at most", RT_JDBC_MAX_HOSTS);
    }
    char *rest = name;
    if (*name == '[') {
        rest = cut(++name, ']');
    }
    if (!rest || strpbrk(name, "(= ") || (rest != name && *rest && *rest != ':')) {
        return rt_error(error, "must name a host as in host:%d or [::1]:%d", default_port,
                        default_port);
    }
    const char *port = cut(rest, ':');
    const char *expected = port ? rt_option_expectation(RT_OPTION_PORT, port) : NULL;
    if (expected) {
        return rt_error(error, "must have a port that is %s", expected);
    }
    url->hosts[url->host_count++] =
        (RtJdbcHost){*name ? name : "localhost", port ? (int)strtol(port, NULL, 10) : default_port};
    return true;
}

// user:password@host:port,host:port/database
static bool parse_server(RtJdbcUrl *url, char *text, int default_port, RtError *error) {
    char *database = cut(text, '/');
    url->database = database && *database ? decode(database, false) : NULL;
    char *at = strrchr(text, '@');
    if (at) {
        *at = '\0';
        char *password = cut(text, ':');
        url->user = decode(text, false);
        url->password = password ? decode(password, false) : NULL;
        text = at + 1;
    }
    for (char *next = NULL; text; text = next) {
        next = cut(text, ',');
        if (!add_host(url, text, default_port, error)) {
            return false;
        }
    }
    return true;
}

static bool parse_place(RtJdbcUrl *url, char *text, const Scheme *scheme, RtError *error) {
    if (url->dialect == RT_JDBC_SQLITE) {
        bool is_uri = strncmp(text, "file:", strlen("file:")) == 0;
        url->database = is_uri ? decode(text + strlen("file:"), false) : text;
        url->reply_timeout_ms = SQLITE_LOCK_TIMEOUT_MS;
        return (*url->database && *url->database != ':') ||
               rt_error(error, "must name a file, as a database in memory has no tables");
    }
    if (strncmp(text, "//", 2) == 0) {
        return parse_server(url, text + 2, scheme->port, error);
    }
    if (url->dialect == RT_JDBC_POSTGRESQL && !strchr(text, ':')) {
        url->hosts[url->host_count++] = (RtJdbcHost){"localhost", scheme->port};
        url->database = *text && *text != '/' ? decode(text, false) : NULL;
        return true;
    }
    return rt_error(error, "must be as in %s//host:%d/database; other forms are not supported",
                    scheme->prefix, scheme->port);
}

static bool parse_query(RtJdbcParameters *parameters, char *query, RtError *error) {
    bool follows_password = false;
    for (char *key = query, *next = NULL; key; key = next) {
        next = cut(key, '&');
        char *value = cut(key, '=');
        bool plus_is_space = !parameters->is_mariadb && !strcasestr(key, "timezone");
        const char *decoded = value ? decode(value, plus_is_space) : "";
        if (*key && !rt_jdbc_parameter_set(parameters, key, decoded, error)) {
            return follows_password && !value // The key may be the rest of the password.
                       ? rt_error(error, "has a parameter without a value after a password, in "
                                         "which '&' must be written %%26")
                       : false;
        }
        follows_password = strcasestr(key, "password") != NULL;
    }
    rt_jdbc_parameters_finish(parameters);
    return true;
}

bool rt_jdbc_url_parse(RtJdbcUrl *url, const char *text, RtError *error) {
    const Scheme *scheme = find_scheme(text);
    if (!scheme) {
        return refuse_scheme(text, error);
    }
    if (strlen(text) >= sizeof url->text) {
        return rt_error(error, "must be shorter than %zu bytes", sizeof url->text);
    }
    *url = (RtJdbcUrl){.dialect = scheme->dialect, .connect_timeout_ms = CONNECT_TIMEOUT_MS};
    text += strlen(scheme->prefix);
    memcpy(url->text, text, strlen(text) + 1);
    char *query = cut(url->text, '?');
    RtJdbcParameters parameters = {url, .is_mariadb = scheme->is_mariadb};
    return parse_place(url, url->text, scheme, error) && parse_query(&parameters, query, error);
}

// For a URI, of which only ASCII is certain to be UTF-8.
static const char *encode_path(StdArena *arena, const char *path) {
    char *encoded = std_arena_zeroed(arena, (3 * strlen(path)) + 1);
    for (char *next = encoded; *path; path++) {
        unsigned char byte = (unsigned char)*path;
        next += snprintf(next, 4, byte == '%' || byte == '?' || byte > '~' ? "%%%02X" : "%c", byte);
    }
    return encoded;
}

const char *rt_jdbc_url_anchor(StdArena *arena, const char *text) {
    RtJdbcUrl *url = ARENA_NEW(arena, RtJdbcUrl);
    char folder[PATH_MAX];
    if (!rt_jdbc_url_parse(url, text, &(RtError){0}) || url->dialect != RT_JDBC_SQLITE ||
        url->database[0] == '/' || !getcwd(folder, sizeof folder)) {
        return text;
    }
    const char *path = std_arena_format(arena, "%s/%s", folder[1] ? folder : "", url->database);
    return std_arena_format(arena, "jdbc:sqlite:file:%s%s", encode_path(arena, path),
                            strchrnul(text, '?'));
}
