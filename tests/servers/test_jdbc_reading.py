"""Scans and lookup joins of real databases: their types, their collations, and their crashes."""

import datetime
import os
import random
import subprocess

import pytest

from durable import start
from jdbc_tables import FED, PUSHES_NOTHING, fed_job, random_filter, rows_of

pytest_plugins = ["database_servers"]

# The database's type, a value, the declared type, and that value as it is printed.
COMMON_TYPES = [
    ("SMALLINT", "-32768", "SMALLINT", "-32768"),
    ("BIGINT", "9223372036854775807", "BIGINT", "9223372036854775807"),
    ("INT", "7", "BIGINT", "7"),
    ("DECIMAL(38, 10)", f"-{'9' * 28}.5", "DECIMAL(38, 10)", f"-{'9' * 28}.5000000000"),
    ("DOUBLE PRECISION", "0.1", "DOUBLE", "0.1"),
    ("BOOLEAN", "TRUE", "BOOLEAN", "TRUE"),
    ("VARCHAR(9)", "'é😀'", "STRING", "é😀"),
    ("DATE", "'1969-12-31'", "DATE", "1969-12-31"),
    ("TIME", "'23:59:58'", "TIME", "23:59:58"),
]
MYSQL_TYPES = [
    ("TINYINT UNSIGNED", "255", "SMALLINT", "255"),
    ("SMALLINT UNSIGNED", "65535", "INT", "65535"),
    ("MEDIUMINT", "-8388608", "INT", "-8388608"),
    ("INT UNSIGNED", "4294967295", "BIGINT", "4294967295"),
    ("BIGINT UNSIGNED", str(2**64 - 1), "DECIMAL(20, 0)", str(2**64 - 1)),
    ("TINYINT(1)", "5", "TINYINT", "5"),
    ("BIT(1)", "b'1'", "BOOLEAN", "TRUE"),
    ("BIT(16)", "x'0102'", "INT", "258"),
    ("FLOAT", "1.5", "FLOAT", "1.5"),
    ("ENUM('a', 'b')", "'b'", "STRING", "b"),
    ("VARBINARY(4)", "x'00ff0a'", "BYTES", "x'00ff0a'"),
    ("DATETIME(6)", "'2024-02-29 07:08:09.123456'", "TIMESTAMP(6)", "2024-02-29 07:08:09.123456"),
    ("TIMESTAMP(3) NULL", "'2024-02-29 07:08:09.12'", "TIMESTAMP(3)", "2024-02-29 07:08:09.120"),
]
POSTGRESQL_TYPES = [
    ("REAL", "1.5", "FLOAT", "1.5"),
    ("DOUBLE PRECISION", "'-Infinity'", "DOUBLE", "-Infinity"),
    ("BYTEA", r"'\x00ff0a'", "BYTES", "x'00ff0a'"),
    ("UUID", f"'{'0' * 32}'", "STRING", "00000000-0000-0000-0000-000000000000"),
    ("TIMESTAMP", "'2024-02-29 07:08:09.123456'", "TIMESTAMP(6)", "2024-02-29 07:08:09.123456"),
    ("TIMESTAMPTZ", "'2024-02-29 07:08:09+02'", "TIMESTAMP_LTZ(0)", "2024-02-29 05:08:09"),
    ("INT[]", "'[0:1]={1,NULL}'", "ARRAY<INT>", "[1, NULL]"),
    ("INT[]", "'{}'", "ARRAY<INT>", "[]"),
    ("INT[][]", "'{{1,2},{3,4}}'", "ARRAY<ARRAY<INT>>", "[[1, 2], [3, 4]]"),
    ("TEXT[]", r"""ARRAY['a,"}\', '', 'null']""", "ARRAY<STRING>", r'[a,"}\, , null]'),
    ("BOOLEAN[]", "'{t,f}'", "ARRAY<BOOLEAN>", "[TRUE, FALSE]"),
    ("BYTEA[]", r"ARRAY['\x01ff'::bytea]", "ARRAY<BYTES>", "[x'01ff']"),
    ("NUMERIC[]", "'{1.5}'", "ARRAY<DECIMAL(4, 2)>", "[1.50]"),
]
FILTER_COUNT = int(os.environ.get("STC_FILTER_COUNT", "15"))
NAMES = "SELECT l.k, d.name FROM l LEFT JOIN d FOR SYSTEM_TIME AS OF l.p ON l.k = d.k"


def is_postgresql(database):
    return database.server.name == "postgresql"


def timestamp_type(database):
    return "TIMESTAMP" if is_postgresql(database) else "DATETIME(6)"


def declare(database, name, columns, options=None):
    return f"CREATE TABLE `{name}` ({columns}) WITH ({database.options(name, options)});\n"


@pytest.fixture
def typed(database):
    """The types of `order`, which has a row of values and one of NULLs, and its declaration."""
    types = COMMON_TYPES + (POSTGRESQL_TYPES if is_postgresql(database) else MYSQL_TYPES)
    name = database.quoted("order")
    database.query(f"""
        CREATE TABLE {name} ({", ".join(f"c{i} {kind[0]}" for i, kind in enumerate(types))});
        INSERT INTO {name} VALUES ({", ".join(kind[1] for kind in types)});
        INSERT INTO {name} (c0) VALUES (NULL);""")
    columns = ", ".join(f"c{i} {kind[2]}" for i, kind in enumerate(types))
    return types, declare(database, "order", columns)


def test_reads_every_type(sql, typed, backend):
    types, table = typed
    done = sql(table + "SELECT * FROM `order`", "--backend", backend)
    assert rows_of(done) == [tuple(kind[3] for kind in types), ("",) * len(types)]


def test_looks_up_by_every_type(sql, typed):
    types, table = typed
    keys = [i for i, kind in enumerate(types) if "ARRAY" not in kind[2]]
    for key in keys:
        table += f"""SELECT {key} AS n FROM (SELECT *, PROCTIME() AS p FROM `order`) l
            JOIN `order` FOR SYSTEM_TIME AS OF l.p AS d ON l.c{key} = d.c{key};"""
    lines = sql(table, "--format", "changelog", "--backend", "tcc").stdout.split()
    assert lines == [f"+I[{key}]" for key in keys]


def test_pushed_filters_change_no_result(sql, database):
    """The table declares fewer digits than the database keeps, whose collation may be loose."""
    rng = random.Random(database.server.name)
    stored = {
        "n": ["-1", "2", "10"],
        "s": ["'a'", "'A'", "'a '", "'á'", "'b'", "''"],
        "c": ["'a'", "'A'", "'abc'"],
        "d": ["1.494", "1.495", "1.5", "1.504", "1.505", "-1.495", "2"],
        "b": ["TRUE", "FALSE"] + ([] if is_postgresql(database) else ["2"]),
        "dt": ["'2024-01-01'", "'2024-01-02'"],
        "ts": [f"'2024-01-01 00:00:0{seconds}'" for seconds in ["0.9999", "1", "1.0009", "1.001"]],
    }
    rows = [[str(i), *(rng.choice([*v, "NULL"]) for v in stored.values())] for i in range(100)]
    database.query(f"""
        CREATE TABLE t (id INT, n SMALLINT, s VARCHAR(5), c CHAR(3), d DECIMAL(6, 3), b BOOLEAN,
            dt DATE, ts {timestamp_type(database)});
        INSERT INTO t VALUES {", ".join(f"({', '.join(row)})" for row in rows)};""")
    operands = {
        **stored,
        "n": ["-1", "2", "2.5", "5000000000"],
        "c": ["'a'", "'a  '", "'abc'"],
        "d": ["1.49", "1.5", "1.50", "1.501", "-1.5", "2"],
        "b": ["TRUE", "FALSE"],
        "dt": ["DATE '2024-01-01'", "DATE '2024-01-02'", "DATE '9999-12-31'"],
        "ts": [f"TIMESTAMP {time}" for time in stored["ts"]],
    }
    columns = "id INT, n INT, s STRING, c STRING, d DECIMAL(5, 2), b BOOLEAN, dt DATE"
    script = declare(database, "t", columns + ", ts TIMESTAMP(3)")
    for _ in range(FILTER_COUNT):
        script += f"SELECT id FROM t WHERE {random_filter(rng, operands)};"
    pushed, plain = (sql(first + script, "--backend", "tcc") for first in ["", PUSHES_NOTHING])
    assert pushed.stdout == plain.stdout


@pytest.mark.parametrize(
    "condition",
    ["id < 2", "s = 'a'", "d <= 1.5", "b", "dt = '2024-01-01'", "ts < '2024-01-02 00:00:00'"],
)
def test_the_database_applies_the_filter(sql, database, condition):
    """The second row's `n` does not fit its declared type."""
    columns = "id INT, s VARCHAR(5), d DECIMAL(5, 2), b BOOLEAN, dt DATE"
    database.query(f"""CREATE TABLE t ({columns}, ts {timestamp_type(database)}, n INT); INSERT INTO t VALUES
        (1, 'a', 1.5, TRUE, '2024-01-01', '2024-01-01', 1),
        (2, 'b', 1.6, FALSE, '2024-01-02', '2024-01-02', 999);""")
    script = declare(database, "t", columns + ", ts TIMESTAMP(3), n TINYINT")
    script += f"SELECT n FROM t WHERE {condition}"
    assert rows_of(sql(script, "--backend", "tcc")) == [("1",)]


def test_reads_partitions_in_one_transaction(sql, database):
    values = ", ".join(f"({i / 2})" for i in range(50))
    database.query(f"CREATE TABLE t (d DECIMAL(4, 1)); INSERT INTO t VALUES {values};")
    options = ranges("d", 4, 2, 20) | {"scan.auto-commit": "false", "scan.fetch-size": 3}
    done = sql(declare(database, "t", "d DECIMAL(4, 1)", options) + "SELECT * FROM t")
    assert rows_of(done) == [(str(i / 2),) for i in range(4, 41)]


def ranges(column, count, lower, upper):
    bounds = {"column": column, "num": count, "lower-bound": lower, "upper-bound": upper}
    return {f"scan.partition.{key}": value for key, value in bounds.items()}


@pytest.mark.parametrize("column_type", ["DATE", "DATETIME", "TIMESTAMP NULL"])
def test_ranges_of_dates_hold_each_row_once(sql, mariadb, column_type):
    days = [datetime.date(2023, 12, 1) + datetime.timedelta(i) for i in range(130)]
    values = ", ".join(f"({day:%Y%m%d}, '{day}')" for day in days)
    mariadb.query(f"CREATE TABLE t (k INT, d {column_type}); INSERT INTO t VALUES {values};")
    for count, lower, upper, first, last in [
        (7, 20240101, 20240331, 20240101, 20240331),
        (90, 20231232, 20240230, 20240101, 20240229),
        (61, 20231231000001, 20240301000000, 20240101, 20240301),
        (9, 0, 99999999, 0, 99999999),
        (3, 99991200, 99999999, 1, 0),
    ]:
        table = declare(mariadb, "t", "k INT", ranges("d", count, lower, upper))
        rows = rows_of(sql(table + "SELECT * FROM t", "--backend", "tcc"))
        keys = [f"{day:%Y%m%d}" for day in days]
        assert sorted(rows) == [(key,) for key in keys if first <= int(key) <= last]


def test_ranges_of_dates_take_no_seconds_since_1970(sql, mariadb):
    mariadb.query("CREATE TABLE t (k INT, d DATETIME);")
    table = declare(mariadb, "t", "k INT", ranges("d", 2, 1700000000, 1800000000))
    assert "as in 20240229" in sql(table + "SELECT * FROM t", status=1).stderr


def test_one_snapshot_whatever_the_default_isolation(sql, mariadb):
    mariadb.query("""CREATE FUNCTION isolation_level() RETURNS TEXT NO SQL RETURN @@tx_isolation;
        CREATE VIEW t AS SELECT isolation_level() AS l;""")
    url = mariadb.url + "?sessionVariables=tx_isolation='READ-COMMITTED'"
    table = declare(mariadb, "t", "l STRING", {"url": url, "scan.auto-commit": "false"})
    assert rows_of(sql(table + "SELECT * FROM t")) == [("REPEATABLE-READ",)]


def test_a_wall_time_is_an_instant_in_the_machines_zone(sql, postgresql):
    postgresql.query("CREATE TABLE t (w TIMESTAMP); INSERT INTO t VALUES ('2024-01-01 01:00');")
    script = "SET 'table.local-time-zone' = 'Asia/Tokyo';"
    script += declare(postgresql, "t", "w TIMESTAMP_LTZ(0)") + "SELECT * FROM t"
    assert rows_of(sql(script, env={"TZ": "Europe/Paris"})) == [("2024-01-01 09:00:00",)]


@pytest.mark.parametrize(
    ("stored", "declared", "printed"),
    [
        ("TIMESTAMPTZ", "TIMESTAMP_LTZ(0)", "2024-01-01 10:00:00"),
        ("TIMESTAMPTZ", "TIMESTAMP(0)", "2024-01-01 02:00:00"),
        ("TIMESTAMP", "TIMESTAMP_LTZ(0)", "2024-01-01 09:00:00"),
        ("TIMESTAMP", "TIMESTAMP(0)", "2024-01-01 01:00:00"),
    ],
)
def test_a_time_in_an_array_is_read_as_one_alone(sql, postgresql, stored, declared, printed):
    postgresql.query(f"""CREATE TABLE t (alone {stored}, many {stored}[]);
        INSERT INTO t VALUES ('2024-01-01 01:00+00', '{{2024-01-01 01:00+00}}');""")
    script = "SET 'table.local-time-zone' = 'Asia/Tokyo';"
    script += declare(postgresql, "t", f"alone {declared}, many ARRAY<{declared}>")
    done = sql(script + "SELECT alone, many[1] FROM t", env={"TZ": "Europe/Paris"})
    assert rows_of(done) == [(printed, printed)]


@pytest.mark.parametrize(
    ("columns", "named"), [("k INT, nmae STRING", "nmae"), ("name INT", "name")]
)
def test_a_wrong_column_is_named(sql, database, columns, named):
    database.query("CREATE TABLE d (k INT, name TEXT);")
    done = sql(declare(database, "d", columns) + "SELECT * FROM d", "--backend", "tcc", status=1)
    assert f"'{named}'" in done.stderr


def end_sessions(database):
    if is_postgresql(database):
        sessions = "pg_stat_activity WHERE usename = 'stc'"
        database.query(f"SELECT pg_terminate_backend(pid, 5000) FROM {sessions};")
        return
    sessions = database.query("SELECT id FROM information_schema.processlist WHERE user = 'stc';")
    database.query("".join(f"KILL {number};" for (number,) in sessions))


@pytest.mark.parametrize("is_changed", [False, True])
def test_a_scan_that_loses_its_connection(stc_path, tmp_path, database, is_changed):
    digits = " UNION ALL ".join(f"SELECT {i} AS n" for i in range(100))
    database.query(f"""CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE h AS {digits};
        INSERT INTO t SELECT a.n * 100 + b.n FROM h a, h b WHERE a.n < 40 ORDER BY 1;
        CREATE VIEW v AS SELECT id, REPEAT('x', 10000) AS s FROM t;""")
    script = declare(database, "v", "id INT, s STRING") + "SELECT id, s FROM v"
    command = [stc_path, "run", "-e", script, "--format", "changelog", "--backend", "tcc"]
    with start([*command, "--threads", 1], tmp_path, stdin=subprocess.DEVNULL) as job:
        first = job.stdout.readline()  # The rest is more than the socket and the pipe hold.
        if is_changed:
            database.query("DELETE FROM t WHERE id = 0;")
        end_sessions(database)
        ids = [int(line[3 : line.index(",")]) for line in [first, *job.stdout]]
        errors = job.stderr.read()
    assert "warning" in errors
    assert job.returncode == is_changed, errors
    assert ids == list(range(len(ids) if is_changed else 4000))
    assert ("have changed since" in errors) == is_changed


def test_a_lookup_connects_again(stc_path, tmp_path, database):
    database.query("CREATE TABLE d (k INT, name TEXT); INSERT INTO d VALUES (1, 'one');")
    script = FED + declare(database, "d", "k INT, name STRING") + NAMES
    with fed_job(stc_path, tmp_path, script) as job:
        assert job.ask(1) == "+I[1, one]"
        end_sessions(database)
        assert job.ask(1) == "+I[1, one]"
        assert "warning: table 'd'" in job.stderr.readline()


def test_a_lookup_fails_after_its_retries(stc_path, tmp_path, postgresql):
    postgresql.query("CREATE TABLE d (k INT, name TEXT);")
    script = FED + declare(postgresql, "d", "k INT, name STRING", {"lookup.max-retries": 1}) + NAMES
    with fed_job(stc_path, tmp_path, script) as job:
        assert job.ask(1) == "+I[1, null]"
        postgresql.server.kill()
        assert job.ask(1) == ""
        assert job.wait() == 1
        errors = job.stderr.read()
    postgresql.server.start()
    assert errors.count("warning") == 1
    assert f"127.0.0.1:{postgresql.server.port}" in errors
