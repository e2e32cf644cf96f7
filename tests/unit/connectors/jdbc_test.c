// JDBC URLs, the quoting of names, the spelling of reals, and the reduction of a sink's buffer.
#include "runtime/connectors/jdbc/changes.h"
#include "runtime/connectors/jdbc/driver.h"

#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static uint64_t next_random(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

static void parse(RtJdbcUrl *url, const char *text) {
    RtError error = {0};
    if (!rt_jdbc_url_parse(url, text, &error)) {
        fail_msg("%s: %s", text, error.message);
    }
}

static void a_url_gives_hosts_and_parameters(void **state) {
    (void)state;
    RtJdbcUrl url;
    parse(&url, "jdbc:mysql://me:p%40ss@a,[::1]:7/my%20db?serverTimezone=GMT%2B8&socketTimeout=5&");
    assert_int_equal(url.host_count, 2);
    assert_string_equal(url.hosts[0].name, "a");
    assert_int_equal(url.hosts[0].port, 3306);
    assert_string_equal(url.hosts[1].name, "::1");
    assert_int_equal(url.hosts[1].port, 7);
    assert_string_equal(url.database, "my db");
    assert_string_equal(url.password, "p@ss");
    assert_string_equal(url.mysql.time_zone, "GMT+8");
    assert_int_equal(url.reply_timeout_ms, 5);

    parse(&url, "jdbc:postgresql:shop?socketTimeout=5&options=-c+a%3Db&currentSchema=s");
    assert_string_equal(url.hosts[0].name, "localhost");
    assert_string_equal(url.database, "shop");
    assert_string_equal(url.postgresql.options, "-c a=b");
    assert_int_equal(url.reply_timeout_ms, 5000);

    parse(&url, "jdbc:sqlite:/a%20b.db?busy_timeout=9");
    assert_string_equal(url.database, "/a%20b.db");
}

static void only_a_relative_file_is_anchored(void **state) {
    (void)state;
    StdFailure failure;
    StdArena arena = {.failure = &failure};
    static const char *const kept[] = {"jdbc:sqlite:/a.db", "jdbc:postgresql:db", "nonsense"};
    for (int i = 0; i < STD_COUNT(kept); i++) {
        assert_string_equal(rt_jdbc_url_anchor(&arena, kept[i]), kept[i]);
    }
    char folder[PATH_MAX];
    assert_non_null(getcwd(folder, sizeof folder));
    static const char *const moved[][2] = {
        {"jdbc:sqlite:é %41.db?foreign_keys=true", "é %41.db"},
        {"jdbc:sqlite:file:../a%3Fb?foreign_keys=true", "../a?b"}};
    for (int i = 0; i < STD_COUNT(moved); i++) {
        RtJdbcUrl url;
        parse(&url, rt_jdbc_url_anchor(&arena, moved[i][0]));
        assert_string_equal(url.database, std_arena_format(&arena, "%s/%s", folder, moved[i][1]));
        assert_true(url.sqlite.checks_foreign_keys);
    }
    std_arena_destroy(&arena);
}

static void tls_follows_each_java_driver(void **state) {
    (void)state;
    static const struct {
        const char *text;
        RtJdbcTls tls;
    } cases[] = {
        {"jdbc:mysql://h", RT_JDBC_TLS_PREFERRED},
        {"jdbc:mysql://h?useSSL=false&requireSSL=true", RT_JDBC_TLS_DISABLED},
        {"jdbc:mysql://h?useSSL=true&requireSSL=true", RT_JDBC_TLS_REQUIRED},
        {"jdbc:mysql://h?useSSL=true&verifyServerCertificate=true", RT_JDBC_TLS_VERIFY_CA},
        {"jdbc:mysql://h?sslMode=VERIFY_IDENTITY&useSSL=false", RT_JDBC_TLS_VERIFY_HOST},
        {"jdbc:mariadb://h", RT_JDBC_TLS_DISABLED},
        {"jdbc:mariadb://h?sslMode=trust", RT_JDBC_TLS_REQUIRED},
        {"jdbc:mariadb://h?useSsl=true", RT_JDBC_TLS_VERIFY_HOST},
        {"jdbc:postgresql://h/", RT_JDBC_TLS_PREFERRED},
        {"jdbc:postgresql://h/?ssl", RT_JDBC_TLS_VERIFY_HOST},
        {"jdbc:postgresql://h/?ssl=true&sslmode=require", RT_JDBC_TLS_REQUIRED},
    };
    for (int i = 0; i < STD_COUNT(cases); i++) {
        RtJdbcUrl url;
        parse(&url, cases[i].text);
        assert_int_equal(url.tls, cases[i].tls);
    }
}

static void no_url_shows_its_password_in_an_error(void **state) {
    (void)state;
    static const char *const starts[] = {
        "jdbc:mysql:", "jdbc:postgresql:", "jdbc:sqlite:", "jdbc:"};
    static const char *const pieces[] = {"//", "/", "?", "&",  ":", ",",
                                         "[",  "]", "%", "%4", "h", "1"};
    static const char *const ends[] = {"//u:SECRET@h", "?password=SECRET", "?password=a&SECRET"};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[128];
        char *end = stpcpy(text, starts[next_random(&seed) % STD_COUNT(starts)]);
        end = stpcpy(end, i % 3 == 0 ? ends[0] : "//h/d");
        end = stpcpy(end, i % 3 == 0 ? "" : ends[i % 3]);
        for (uint64_t count = next_random(&seed) % 8; count > 0; count--) {
            end = stpcpy(end, pieces[next_random(&seed) % STD_COUNT(pieces)]);
        }
        RtJdbcUrl url;
        RtError error = {0};
        assert_true(rt_jdbc_url_parse(&url, text, &error) || *error.message);
        assert_null(strstr(error.message, "SECRET"));
    }
}

static void assert_readings(RtJdbcDialect dialect, const char *name, const char *expected) {
    RtOutBuffer sql = {0};
    for (int i = 0; rt_jdbc_append_table(&sql, dialect, name, i); i++) {
        rt_out_append_byte(&sql, ' ');
    }
    sql.data[sql.size - 1] = '\0';
    assert_string_equal(sql.data, expected);
    rt_out_destroy(&sql);
}

static void a_table_name_is_quoted_however_it_is_read(void **state) {
    (void)state;
    assert_readings(RT_JDBC_MYSQL, "a.order", "`a.order` `a`.`order`");
    assert_readings(RT_JDBC_MYSQL, "`a.b`.`c``d`", "```a.b``.``c````d``` `a.b`.`c``d`");
    assert_readings(RT_JDBC_MYSQL, "`open", "```open` ```open`");
    assert_readings(RT_JDBC_POSTGRESQL, "A.B", "\"a\".\"b\" \"A\".\"B\" \"A.B\"");
    assert_readings(RT_JDBC_POSTGRESQL, "\"A\";", "\"\"\"A\"\";\" \"\"\"A\"\";\" \"\"\"A\"\";\"");
}

static void a_real_reads_back_as_itself(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 100000; i++) {
        uint64_t bits = next_random(&seed);
        double real = (double)(int32_t)bits * pow(10, (int)(bits >> 58) - 40);
        if (i % 2) {
            memcpy(&real, &bits, sizeof real);
        }
        RtJdbcSpelling room = {0};
        double read = strtod(rt_jdbc_spell_real(&room, real, false).data, NULL);
        assert_true(read == real || (isnan(read) && isnan(real)));
        float single = (float)real;
        room = (RtJdbcSpelling){0};
        assert_true(strtof(rt_jdbc_spell_real(&room, single, true).data, NULL) == single ||
                    isnan(single));
    }
}

static void only_the_last_change_of_a_key_is_left(void **state) {
    (void)state;
    enum { MOST = 300 };
    uint64_t seed = 3;
    RtJdbcChanges changes = {0};
    for (int round = 0; round < 200; round++) {
        uint64_t keys[MOST];
        size_t count = 1 + next_random(&seed) % MOST;
        for (size_t i = 0; i < count; i++) {
            keys[i] = next_random(&seed) % (uint64_t)(round + 1);
            StdBytes key = {(const char *)&keys[i], 1 + (int32_t)(keys[i] % 8)};
            RtRecord record = {{.kind = i % 3 ? RT_UPDATE_AFTER : RT_DELETE}, key, key};
            assert_true(rt_jdbc_changes_add(&changes, &record));
        }
        assert_true(rt_jdbc_changes_reduce(&changes));
        for (size_t i = 0; i < count; i++) {
            RtJdbcAction expected = i % 3 ? RT_JDBC_PUT : RT_JDBC_DELETE;
            for (size_t later = i + 1; later < count; later++) {
                expected = keys[later] == keys[i] ? RT_JDBC_SUPERSEDED : expected;
            }
            assert_int_equal(rt_jdbc_change_at(&changes, i)->action, expected);
        }
        rt_jdbc_changes_clear(&changes);
    }
    rt_jdbc_changes_destroy(&changes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_url_gives_hosts_and_parameters),
        cmocka_unit_test(only_a_relative_file_is_anchored),
        cmocka_unit_test(tls_follows_each_java_driver),
        cmocka_unit_test(no_url_shows_its_password_in_an_error),
        cmocka_unit_test(a_table_name_is_quoted_however_it_is_read),
        cmocka_unit_test(a_real_reads_back_as_itself),
        cmocka_unit_test(only_the_last_change_of_a_key_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
