// The jdbc connector's options, and the checks that hold however its table is used.
#include "compiler/lower/connectors/jdbc/jdbc.h"

#include "compiler/lower/connectors/jdbc/read.h"
#include "runtime/connectors/jdbc/connection.h"
#include "runtime/connectors/jdbc/sink.h"
#include "runtime/plugins/mysql/driver.h"
#include "runtime/plugins/postgresql/driver.h"
#include "runtime/plugins/sqlite/driver.h"

// False if the URL's scheme comes from the environment.
static bool find_dialect(const Table *table, RtJdbcDialect *dialect) {
    return rt_jdbc_url_dialect(option_find(table->options, "url")->value, dialect);
}

RtJdbcType jdbc_type_of(const SqlType *type) {
    switch (type->kind) {
    case SQL_BOOLEAN: return RT_JDBC_BOOLEAN;
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INT:
    case SQL_BIGINT: return RT_JDBC_INTEGER;
    case SQL_DECIMAL: return RT_JDBC_DECIMAL;
    case SQL_FLOAT: return RT_JDBC_FLOAT;
    case SQL_DOUBLE: return RT_JDBC_DOUBLE;
    case SQL_CHAR:
    case SQL_VARCHAR: return RT_JDBC_TEXT;
    case SQL_BINARY:
    case SQL_VARBINARY: return RT_JDBC_BYTES;
    case SQL_DATE: return RT_JDBC_DATE;
    case SQL_TIME: return RT_JDBC_TIME;
    case SQL_TIMESTAMP: return RT_JDBC_TIMESTAMP;
    case SQL_TIMESTAMP_LTZ: return RT_JDBC_INSTANT;
    case SQL_ARRAY: return rt_jdbc_array_of(jdbc_type_of(type->element));
    case SQL_NULL:
    case SQL_INTERVAL_MONTHS:
    case SQL_INTERVAL_MILLIS:
    case SQL_MAP:
    case SQL_MULTISET:
    case SQL_ROW: return RT_JDBC_OTHER;
    }
    UNREACHABLE();
}

static bool check_url(Compiler *c, const Table *table) {
    const Option *option = option_find(table->options, "url");
    RtError error = {0};
    return connector_option_is_deferred(option) ||
           rt_jdbc_url_parse(ARENA_NEW(c->arena, RtJdbcUrl), option->value, &error) ||
           diag_error(c, option->span, "option 'url' %s", error.message);
}

static bool check_needs(Compiler *c, const Table *table, const char *key, const char *needed) {
    const Option *option = option_find(table->options, key);
    return !option || option_find(table->options, needed) ||
           diag_error(c, option->span, "option '%s' needs '%s' too", key, needed);
}

static bool check_column(Compiler *c, const Table *table, const Column *column) {
    const SqlType *element = column->type;
    while (element->kind == SQL_ARRAY) {
        element = element->element;
    }
    if (jdbc_type_of(element) == RT_JDBC_OTHER) {
        return diag_error(c, column->span,
                          "column '%s' is %s, which is not supported by the jdbc connector",
                          column->name, type_name(c, column->type));
    }
    RtJdbcDialect dialect = RT_JDBC_POSTGRESQL;
    find_dialect(table, &dialect);
    return rt_jdbc_dialect_has(dialect, jdbc_type_of(column->type)) ||
           diag_error(c, column->span, "column '%s' is %s, which is not supported with %s",
                      column->name, type_name(c, column->type), rt_jdbc_dialect_name(dialect));
}

bool jdbc_check_table(Compiler *c, Span use, const Table *table) {
    (void)use;
    if (!check_url(c, table) || !check_needs(c, table, "password", "username")) {
        return false;
    }
    LIST_EACH (column, table->columns) {
        if (column->kind == COLUMN_PHYSICAL && !check_column(c, table, column)) {
            return false;
        }
    }
    return true;
}

void jdbc_declare_drivers(const Declaration *d, const Table *table) {
    const IrHelper *const drivers[] = {[RT_JDBC_MYSQL] = IR_HELPER(rt_mysql_driver),
                                       [RT_JDBC_POSTGRESQL] = IR_HELPER(rt_postgresql_driver),
                                       [RT_JDBC_SQLITE] = IR_HELPER(rt_sqlite_driver)};
    RtJdbcDialect known = RT_JDBC_MYSQL;
    bool is_known = find_dialect(table, &known);
    for (int i = 0; i < RT_JDBC_DIALECT_COUNT; i++) {
        if (!is_known || i == (int)known) {
            IrValue driver = ir_call_helper(d->ir, drivers[i], NULL, 0);
            IR_CALL(d->ir, rt_jdbc_add_driver, d->endpoint, driver);
        }
    }
}

static const ConnectorOption options[] = {
    {"url", .is_required = true},
    {"table-name", .is_required = true},
    {"driver"},
    {"username"},
    {"password"},
    {"compatible-mode", RT_OPTION_UNSUPPORTED},
    {"connection.max-retry-timeout", RT_OPTION_DURATION},

    {"scan.partition.column", .role = RT_VALUE_SHAPES_CODE},
    {"scan.partition.num", RT_OPTION_COUNT},
    {"scan.partition.lower-bound"},
    {"scan.partition.upper-bound"},
    {"scan.fetch-size"},
    {"scan.auto-commit", RT_OPTION_BOOLEAN},
    {"filter.handling.policy", .role = RT_VALUE_SHAPES_CODE},

    {"lookup.cache"},
    {"lookup.partial-cache.max-rows", RT_OPTION_AMOUNT},
    {"lookup.partial-cache.expire-after-write", RT_OPTION_DURATION},
    {"lookup.partial-cache.expire-after-access", RT_OPTION_DURATION},
    {"lookup.partial-cache.cache-missing-key", RT_OPTION_BOOLEAN},
    {"lookup.max-retries", RT_OPTION_AMOUNT},
    {"lookup.cache.max-rows"},
    {"lookup.cache.ttl", RT_OPTION_DURATION},
    {"lookup.cache.caching-missing-key", RT_OPTION_BOOLEAN},

    {"sink.buffer-flush.max-rows", RT_OPTION_AMOUNT},
    {"sink.buffer-flush.interval", RT_OPTION_DURATION},
    {"sink.max-retries", RT_OPTION_AMOUNT},
    {"sink.parallelism", RT_OPTION_COUNT},
    {0},
};

const Connector connector_jdbc = {
    .name = "jdbc",
    .options = options,
    .source = {.type = IR_HELPER(rt_jdbc_scan),
               .bind = jdbc_bind_source,
               .lower = jdbc_lower_scan,
               .declare = jdbc_declare_scan,
               .can_test = jdbc_can_test},
    .lookup = {.type = IR_HELPER(rt_jdbc_lookup),
               .lower_key = jdbc_lower_key,
               .lower_match = jdbc_lower_row,
               .declare = jdbc_declare_lookup},
    .sink = {.type = IR_HELPER(rt_jdbc_sink),
             .bind = jdbc_bind_sink,
             .lower = jdbc_lower_sink,
             .declare = jdbc_declare_sink},
};
