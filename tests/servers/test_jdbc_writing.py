"""The jdbc sink on MariaDB, MySQL and PostgreSQL, as their own clients see its work."""

import collections
import random
import socket
import subprocess

import pytest

from database_servers import PASSWORD, USER
from durable import start, wait_for

pytest_plugins = ["database_servers"]

LINES = "CREATE TABLE s (k INT) WITH ('connector' = 'stdin', 'format' = 'csv');"


def insert(database, columns, rows, table="t", more=None):
    options = database.options(table, more)
    return f"{LINES} CREATE TABLE t ({columns}) WITH ({options}); INSERT INTO t {rows};"


def with_parameters(database, parameters):
    return {"url": f"{database.url}?{parameters}"}


# Each is a column's type in the script and in the database, a value, and what the client prints.
COMMON_VALUES = [
    ("SMALLINT", "SMALLINT", "CAST(-32768 AS SMALLINT)", "-32768"),
    ("BIGINT", "BIGINT", "-9223372036854775807", "-9223372036854775807"),
    (
        "DECIMAL(38, 9)",
        "DECIMAL(38, 9)",
        "-" + "9" * 29 + ".000000010",
        "-" + "9" * 29 + ".000000010",
    ),
    ("FLOAT", "FLOAT4", "1.1", "1.1"),
    ("FLOAT", "FLOAT8", "1.1", "1.1"),
    ("DOUBLE", "FLOAT8", "0.1234567890123456E0", "0.1234567890123456"),
    ("STRING", "TEXT", "'é😀 ''); DROP TABLE t; -- \\ ? $1'", "é😀 '); DROP TABLE t; -- \\ ? $1"),
    ("STRING", "VARCHAR(3)", "''", ""),
    ("DATE", "DATE", "DATE '1001-02-28'", "1001-02-28"),
    ("TIME", "TIME", "TIME '23:59:58'", "23:59:58"),
]
MOMENT = "2024-02-29 07:08:09.123456"
MYSQL_VALUES = [
    ("BOOLEAN", "BOOLEAN", "TRUE", "1"),
    ("BIGINT", "INT UNSIGNED", "4294967295", "4294967295"),
    ("DECIMAL(20, 0)", "BIGINT UNSIGNED", f"CAST('{2**64 - 1}' AS DECIMAL(20, 0))", str(2**64 - 1)),
    ("BYTES", "BLOB", "x'41005c27'", "A\0\\'"),
    ("TIMESTAMP(6)", "DATETIME(6)", f"TIMESTAMP '{MOMENT}'", MOMENT),
    ("TIMESTAMP(6)", "TIMESTAMP(6) NULL", f"TIMESTAMP '{MOMENT}'", MOMENT),
    ("STRING", "JSON", "'[1]'", "[1]"),
]
POSTGRESQL_VALUES = [
    ("BOOLEAN", "BOOLEAN", "TRUE", "t"),
    ("BYTES", "BYTEA", "x'00ff5c'", "\\x00ff5c"),
    ("DOUBLE", "FLOAT8", "CAST('-Infinity' AS DOUBLE)", "-Infinity"),
    ("TIMESTAMP(6)", "TIMESTAMP", f"TIMESTAMP '{MOMENT}'", MOMENT),
    ("TIMESTAMP_LTZ(3)", "TIMESTAMPTZ", "TO_TIMESTAMP_LTZ(1500, 3)", "1970-01-01 00:00:01.5+00"),
    ("STRING", "JSONB", "'[1]'", "[1]"),
    (
        "ARRAY<STRING>",
        "TEXT[]",
        "ARRAY['a\"\\', 'NULL', CAST(NULL AS STRING)]",
        '{"a\\"\\\\","NULL",NULL}',
    ),
    ("ARRAY<ARRAY<INT>>", "INT[][]", "ARRAY[ARRAY[1], ARRAY[2]]", "{{1},{2}}"),
]


def test_each_type_and_null_is_stored(sql, database, backend):
    is_postgresql = database.server.name == "postgresql"
    own = POSTGRESQL_VALUES if is_postgresql else MYSQL_VALUES
    declared, stored, values, shown = zip(*COMMON_VALUES, *own, strict=True)
    database.query(
        f"CREATE TABLE t (k INT, {', '.join(f'c{i} {t}' for i, t in enumerate(stored))});"
    )
    columns = "k INT, " + ", ".join(f"c{i} {t}" for i, t in enumerate(declared))
    script = insert(database, columns, f"SELECT 1, {', '.join(values)}")
    sql(script + "INSERT INTO t (k) VALUES (2);", "--backend", backend)
    rows = database.query("SELECT * FROM t ORDER BY k;")
    assert rows == [("1", *shown), ("2", *["NULL"] * len(shown))]


def test_names_are_quoted(sql, database):
    odd = "a`b\"c'?"
    schema = f"{database.name}_other"
    table = f"{schema}.{database.quoted('order')}"
    columns = (
        f"({database.quoted('select')} INT PRIMARY KEY, {database.quoted(odd)} INT, userid INT)"
    )
    database.query(f"CREATE SCHEMA {schema}; CREATE TABLE {table} {columns};")
    for name in ("order", odd):
        database.query(f"CREATE TABLE {database.quoted(name)} {columns};")
    declared = "`select` INT PRIMARY KEY NOT ENFORCED, `a``b\"c'?` INT, userId INT"
    for key, name in enumerate(["order", odd, f"{schema}.order", table]):
        sql(insert(database, declared, f"VALUES ({key}, 5, 6)", name))
    assert database.query(f"SELECT * FROM {database.quoted('order')};") == [("0", "5", "6")]
    assert database.query(f"SELECT * FROM {database.quoted(odd)};") == [("1", "5", "6")]
    assert sorted(database.query(f"SELECT * FROM {table};")) == [("2", "5", "6"), ("3", "5", "6")]


def test_large_rows_are_cut_into_statements(sql, database):
    text = "TEXT" if database.server.name == "postgresql" else "LONGTEXT"
    database.query(f"CREATE TABLE t (k INT, v {text});")
    rows = "SELECT k, REPEAT('x', k * 10000) FROM s"
    sql(insert(database, "k INT, v STRING", rows), stdin="".join(f"{k}\n" for k in range(64)))
    assert database.query("SELECT COUNT(*) FROM t WHERE LENGTH(v) = k * 10000;") == [("64",)]


def test_keys_that_only_the_table_takes_for_equal_keep_their_order(sql, database):
    database.query("CREATE TABLE t (k CHAR(3) PRIMARY KEY, v INT);")
    rows = "SELECT 'a' || REPEAT(' ', k), k FROM s"
    sql(insert(database, "k STRING PRIMARY KEY NOT ENFORCED, v INT", rows), stdin="0\n2\n1\n")
    assert database.query("SELECT v FROM t;") == [("1",)]


def test_a_key_in_a_column_of_text_deletes_only_its_own_row(sql, database):
    database.query("""CREATE TABLE t (k VARCHAR(9), d CHAR(12), PRIMARY KEY (k, d));
        INSERT INTO t VALUES ('01', '2024-02-29'), ('1', '2024-02-29'), ('1a', '2024-02-29');""")
    columns = "k INT, d DATE, PRIMARY KEY (k, d) NOT ENFORCED"
    rows = "SELECT k, DATE '2024-02-29' FROM s GROUP BY k HAVING COUNT(*) = 1"
    sql(insert(database, columns, rows), stdin="1\n1\n2\n")
    assert sorted(database.query("SELECT k FROM t;")) == [("01",), ("1a",), ("2",)]


def test_a_user_who_may_only_insert_can(sql, database):
    user = f"writer_{database.name}"
    login = "PASSWORD" if database.server.name == "postgresql" else "IDENTIFIED BY"
    database.query(f"CREATE TABLE t (k INT); CREATE USER {user} {login} 'hush';")
    database.query(f"GRANT INSERT ON t TO {user};")
    more = with_parameters(database, f"user={user}&password=hush&useSSL=false")
    sql(insert(database, "k INT", "VALUES (1)", more=more | {"username": None, "password": None}))
    assert database.query("SELECT * FROM t;") == [("1",)]


def test_server_timezone_converts_as_connector_j_does(sql, mysql):
    mysql.query("CREATE TABLE t (k INT, at DATETIME(3));")
    usual = "useUnicode=true&characterEncoding=utf8&rewriteBatchedStatements=true&useSSL=false"
    for key, zone in enumerate([usual, "serverTimezone=UTC", "serverTimezone=GMT%2B8"]):
        more = with_parameters(mysql, zone) | {"driver": "com.mysql.cj.jdbc.Driver"}
        rows = f"VALUES ({key}, TIMESTAMP '2024-01-01 20:00:00.5')"
        sql(insert(mysql, "k INT, `at` TIMESTAMP(3)", rows, more=more), env={"TZ": "Europe/Paris"})
    times = ["2024-01-01 20:00:00.500", "2024-01-01 19:00:00.500", "2024-01-02 03:00:00.500"]
    assert mysql.query("SELECT at FROM t ORDER BY k;") == [(time,) for time in times]


def test_postgresql_takes_the_schema_and_the_machines_zone(sql, postgresql):
    postgresql.query("CREATE SCHEMA shop; CREATE TABLE shop.t (at TIMESTAMPTZ);")
    more = with_parameters(postgresql, "currentSchema=shop&reWriteBatchedInserts=true")
    rows = "VALUES (TIMESTAMP '2024-01-01 20:00:00')"
    sql(insert(postgresql, "`at` TIMESTAMP(0)", rows, "T", more), env={"TZ": "Europe/Paris"})
    assert postgresql.query("SELECT * FROM shop.t;") == [("2024-01-01 19:00:00+00",)]


@pytest.mark.parametrize("stored", ["TIMESTAMP", "TIMESTAMPTZ"])
@pytest.mark.parametrize("declared", ["TIMESTAMP(3)", "TIMESTAMP_LTZ(3)"])
def test_a_time_in_an_array_is_written_as_one_alone(sql, postgresql, stored, declared):
    postgresql.query(f"CREATE TABLE t (alone {stored}, many {stored}[]);")
    value = f"CAST(TO_TIMESTAMP_LTZ(1500, 3) AS {declared})"
    columns = f"alone {declared}, many ARRAY<ARRAY<{declared}>>"
    rows = f"VALUES ({value}, ARRAY[ARRAY[{value}]])"
    sql(insert(postgresql, columns, rows), env={"TZ": "Europe/Paris"})
    assert postgresql.query("SELECT alone = many[1][1] FROM t;") == [("t",)]


def test_an_array_of_instants_finds_its_key_among_wall_times(sql, postgresql):
    postgresql.query("CREATE TABLE t (k TIMESTAMP[] PRIMARY KEY);")
    columns = "k ARRAY<TIMESTAMP_LTZ(3)>, PRIMARY KEY (k) NOT ENFORCED"
    rows = "SELECT ARRAY[TO_TIMESTAMP_LTZ(k, 0)] FROM s GROUP BY k HAVING COUNT(*) = 1"
    sql(insert(postgresql, columns, rows), stdin="1\n1\n2\n", env={"TZ": "Europe/Paris"})
    assert postgresql.query("SELECT k[1] FROM t;") == [("1970-01-01 01:00:02",)]


def test_tls_is_used_as_the_url_says(sql, mysql, mariadb, postgresql):
    def attempt(database, parameters, status):
        database.query("CREATE TABLE IF NOT EXISTS t (k INT);")
        more = with_parameters(database, parameters) | {"username": "secure"}
        return sql(insert(database, "k INT", "VALUES (1)", more=more), status=status).stderr

    mysql.query(
        f"CREATE USER secure IDENTIFIED BY '{PASSWORD}' REQUIRE SSL; GRANT ALL ON *.* TO secure;"
    )
    mariadb.query(f"CREATE USER secure IDENTIFIED BY '{PASSWORD}'; GRANT ALL ON *.* TO secure;")
    attempt(mysql, "", 0)
    attempt(mysql, "sslMode=REQUIRED", 0)
    assert "Access denied" in attempt(mysql, "useSSL=false", 1)
    assert "TLS" in attempt(mysql, "sslMode=VERIFY_IDENTITY", 1)
    attempt(mariadb, "sslMode=PREFERRED", 0)
    assert "TLS" in attempt(mariadb, "sslMode=trust", 1)
    assert "SSL" in attempt(postgresql, "sslmode=require", 1)


# ---- Bad input


def test_what_is_wrong_is_named_without_a_row(sql, database):
    def error_of(columns="k INT", rows="SELECT k FROM s", table="t", **more):
        errors = sql(insert(database, columns, rows, table, more), status=1, timeout=20).stderr
        assert PASSWORD not in errors and "hush" not in errors
        return errors

    database.query("CREATE TABLE t (k INT);")
    port = str(database.server.port)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        other = str(closed.getsockname()[1])
        assert f"at 127.0.0.1:{other}" in error_of(url=database.url.replace(port, other))
        hosts = database.url.replace(port, f"{other},127.0.0.1:{port}")
        sql(insert(database, "k INT", "VALUES (1)", more={"url": hosts}))
    assert "password" in error_of(password="hush") and USER in error_of(password="hush")
    assert f"{database.name}_absent" in error_of(url=f"{database.url}_absent")
    assert "cannot open 'absent'" in error_of(table="absent")
    assert "has no column 'j'; it has k" in error_of("j INT")
    assert "column 'k' is declared DATE" in error_of("k DATE", "SELECT CURRENT_DATE FROM s")


def test_a_server_that_says_nothing_is_given_up(sql, database):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = str(silent.getsockname()[1])
        url = database.url.replace(str(database.server.port), port) + "?connectTimeout=1"
        errors = sql(insert(database, "k INT", "VALUES (1)", more={"url": url}), status=1).stderr
    assert "cannot connect to" in errors and port in errors


def test_a_key_without_an_index_is_named(sql, database):
    database.query("CREATE TABLE t (k INT);")
    done = sql(insert(database, "k INT PRIMARY KEY NOT ENFORCED", "SELECT k FROM s"), status=None)
    if database.server.name == "postgresql":
        assert done.returncode == 1 and "no unique or exclusion constraint" in done.stderr
    else:
        assert "column 'k' of the primary key is in no index" in done.stderr


def test_a_value_that_does_not_fit_fails_at_once(sql, database):
    database.query("CREATE TABLE t (k SMALLINT);")
    errors = sql(insert(database, "k INT", "SELECT k FROM s"), stdin="1\n70000\n", status=1).stderr
    assert "out of range" in errors.lower() and "retry" not in errors
    assert database.query("SELECT * FROM t;") == []


# ---- Crashes

COUNTS = """
CREATE TABLE s (a INT, b STRING) WITH ('connector' = 'filesystem', 'path' = 's.csv', 'format' = 'csv');
CREATE TABLE t (n BIGINT, a INT, b STRING, PRIMARY KEY (a, b) NOT ENFORCED) WITH ({});
INSERT INTO t SELECT COUNT(*), a, b FROM s GROUP BY a, b HAVING MOD(COUNT(*), 3) > 0;
"""
CHECKPOINTED = ["./job", "--checkpoint-dir", "c", "--checkpoint-interval", "10ms"]


def prepare_counts(stc, database, folder):
    """Compiles a job of upserts and deletes, and returns the table that it must leave."""
    generator = random.Random(database.server.name)
    keys = [(str(generator.randrange(60)), generator.choice("xyé")) for _ in range(10000)]
    (folder / "s.csv").write_text("".join(f"{a},{b}\n" for a, b in keys))
    database.query("CREATE TABLE t (a INT, b VARCHAR(9), n BIGINT, PRIMARY KEY (a, b));")
    more = {"connection.max-retry-timeout": "1 s", "sink.buffer-flush.max-rows": 20}
    stc("compile", "-e", COUNTS.format(database.options("t", more)), "-o", "job")
    return sorted((*key, str(n)) for key, n in collections.Counter(keys).items() if n % 3)


def progress(database):
    return int(database.query("SELECT COALESCE(MAX(n), 0) FROM t;")[0][0])


def test_killed_jobs_leave_the_batch_answer(stc, run, database, tmp_path):
    expected = prepare_counts(stc, database, tmp_path)
    for count in (5, 15, 25):
        with start([*CHECKPOINTED, "--chunk-bytes", 16], tmp_path) as job:
            wait_for(lambda count=count: progress(database) >= count)
            job.kill()
            assert job.wait() in (0, -9), job.stderr.read()
    run(*CHECKPOINTED)
    assert sorted(database.query("SELECT * FROM t;")) == expected


def test_a_crashed_server_is_waited_for_or_fails_the_job(stc, stc_path, run, database, tmp_path):
    database.query("CREATE TABLE appended (k INT);")
    expected = prepare_counts(stc, database, tmp_path)
    more = {"sink.max-retries": 100, "connection.max-retry-timeout": "1 s"}
    more |= {"sink.buffer-flush.max-rows": 1}
    script = insert(database, "k INT", "SELECT k FROM s", "appended", more)
    with start([stc_path, "run", "-e", script], tmp_path, stdin=subprocess.PIPE) as patient:
        print(1, file=patient.stdin, flush=True)
        wait_for(lambda: database.query("SELECT * FROM appended;"))
        flags = ["--chunk-bytes", 8, "--option", "t.sink.max-retries=1"]
        with start([*CHECKPOINTED, *flags], tmp_path) as job:
            wait_for(lambda: progress(database) >= 3)
            database.server.kill()
            errors = job.communicate(timeout=30)[1]
        assert job.returncode == 1 and "retry 1 of 1" in errors and "error: table 't'" in errors

        print(2, file=patient.stdin, flush=True)
        assert "warning: table 't': cannot write to 'appended'" in patient.stderr.readline()
        database.server.start()
        errors = patient.communicate("3\n", timeout=30)[1]
        assert patient.returncode == 0, errors
    assert sorted(database.query("SELECT * FROM appended;")) == [("1",), ("2",), ("3",)]
    run(*CHECKPOINTED)
    assert sorted(database.query("SELECT * FROM t;")) == expected
