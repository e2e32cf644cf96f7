"""The jdbc sink on SQLite, and the errors that need no server."""

import contextlib
import random
import sqlite3
import subprocess
import time

import pytest

from durable import start, wait_for

OPTIONS = "'connector' = 'jdbc', 'url' = 'jdbc:sqlite:d.db', 'table-name' = 'order'"
LINES = "CREATE TABLE s (k INT) WITH ('connector' = 'stdin', 'format' = 'csv');"


@pytest.fixture
def database(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "d.db", isolation_level=None)) as opened:
        yield opened


def rows_of(database):
    return sorted(database.execute('SELECT * FROM "order"'))


def test_values_are_stored_as_sqlite_spells_them(sql, database, backend):
    database.execute(
        'CREATE TABLE "order" (i INTEGER, "a`b" TEXT, b BOOLEAN, f REAL, d DECIMAL(9, 2), x BLOB,'
        " day DATE, at DATETIME)"
    )
    sql(
        f"""CREATE TABLE t (i BIGINT, `a``b` STRING, b BOOLEAN, f FLOAT, d DECIMAL(9, 2), x BYTES,
          `day` DATE, `at` TIMESTAMP(3)) WITH ({OPTIONS});
        INSERT INTO t VALUES
          (-9223372036854775807, '😀'');--', TRUE, 1.1, 12.50, x'00ff', DATE '2024-02-29',
           TIMESTAMP '2024-02-29 07:08:09.120'),
          (2, '', FALSE, 0, 0, x'', DATE '1969-12-31', TIMESTAMP '1969-12-31 23:59:59');
        INSERT INTO t (i) VALUES (3);""",
        "--backend",
        backend,
    )
    assert rows_of(database) == [
        (1 - 2**63, "😀');--", 1, 1.1, 12.5, b"\0\xff", "2024-02-29", "2024-02-29 07:08:09.12"),
        (2, "", 0, 0.0, 0, b"", "1969-12-31", "1969-12-31 23:59:59"),
        (3, *[None] * 7),
    ]


@pytest.mark.parametrize("buffer_rows", [0, 1, 40])
def test_upserts_and_deletes_leave_the_batch_answer(sql, database, buffer_rows):
    database.execute('CREATE TABLE "order" (n INT, k INT PRIMARY KEY)')
    keys = random.Random(buffer_rows).choices(range(60), k=2000)
    sql(
        f"""{LINES} CREATE TABLE t (n BIGINT, k INT PRIMARY KEY NOT ENFORCED)
        WITH ({OPTIONS.replace("d.db", "d.db?synchronous=OFF")},
          'sink.buffer-flush.max-rows' = '{buffer_rows}');
        INSERT INTO t SELECT COUNT(*), k FROM s GROUP BY k HAVING MOD(COUNT(*), 3) > 0;""",
        "--chunk-bytes",
        50,
        stdin="".join(f"{key}\n" for key in keys),
    )
    assert rows_of(database) == sorted((keys.count(k), k) for k in set(keys) if keys.count(k) % 3)


@contextlib.contextmanager
def feeding(stc_path, folder, options):
    script = f"{LINES} CREATE TABLE t (k INT) WITH ({options}); INSERT INTO t SELECT k FROM s;"
    with start([stc_path, "run", "-e", script], folder, stdin=subprocess.PIPE) as job:
        yield job
        job.stdin.close()
        assert job.wait(30) == 0, job.stderr.read()


def test_a_buffer_waits_for_its_rows_or_its_interval(stc_path, tmp_path, database):
    database.execute('CREATE TABLE "order" (k INT)')
    by_rows = "'sink.buffer-flush.max-rows' = '3', 'sink.buffer-flush.interval' = '0'"
    with feeding(stc_path, tmp_path, f"{OPTIONS}, {by_rows}") as job:
        print("1\n2\n3", file=job.stdin, flush=True)
        wait_for(lambda: len(rows_of(database)) == 3)
        print("4", file=job.stdin, flush=True)
        time.sleep(0.3)
        assert len(rows_of(database)) == 3
    with feeding(stc_path, tmp_path, f"{OPTIONS}, 'sink.buffer-flush.interval' = '20ms'") as job:
        print("5", file=job.stdin, flush=True)
        wait_for(lambda: len(rows_of(database)) == 5)


def test_a_locked_database_is_tried_again(stc_path, tmp_path, database):
    database.execute('CREATE TABLE "order" (k INT)')
    database.execute("BEGIN IMMEDIATE")
    options = (
        OPTIONS.replace("d.db", "d.db?busy_timeout=10") + ", 'sink.buffer-flush.max-rows' = '1'"
    )
    with feeding(stc_path, tmp_path, options) as job:
        print("1", file=job.stdin, flush=True)
        assert "database is locked; retry 1 of 3 in 1 s" in job.stderr.readline()
        database.execute("COMMIT")
    assert rows_of(database) == [(1,)]


def test_a_job_links_only_the_client_of_its_url(stc, run, database):
    database.execute('CREATE TABLE "order" (k INT)')
    script = "CREATE TABLE t (k INT) WITH ({}); INSERT INTO t VALUES (7);"
    stc("compile", "-e", script.format(OPTIONS), "-o", "job")
    libraries = run("ldd", "job").stdout
    assert "libsqlite3" in libraries and "libpq" not in libraries and "mariadb" not in libraries
    other = run("./job", "--option", "t.url=jdbc:postgresql://127.0.0.1/d", status=1)
    assert "names PostgreSQL, but the job was compiled for another database" in other.stderr

    stc(
        "compile", "-e", script.format(OPTIONS.replace("jdbc:sqlite:d.db", "${env:U}")), "-o", "job"
    )
    run("./job", env={"U": "jdbc:sqlite:d.db"})
    assert rows_of(database) == [(7,)]


@pytest.mark.parametrize(
    ("columns", "change", "message"),
    [
        ("k INT", ("d.db", "absent.db"), "cannot connect to SQLite at absent.db"),
        ("k INT", ("'order'", "'orders'"), "cannot open 'orders' in SQLite at d.db: no such table"),
        ("k INT", ("'order'", "'orders'"), "make it in the database first"),
        ("k INT PRIMARY KEY NOT ENFORCED", None, "a primary key or a unique index on 'k'"),
        ("j INT", None, "'order' in SQLite at d.db has no column 'j'; it has k"),
        (
            "k STRING",
            None,
            "column 'k' is declared STRING, but 'order' in SQLite at d.db has it as INT",
        ),
        ("k INT PRIMARY KEY NOT ENFORCED", None, "does not match any PRIMARY KEY"),
        ("k INT", ("'order'", "'order', 'connection.max-retry-timeout' = '1ms'"), "at least 1 s"),
    ],
)
def test_a_wrong_table_is_named_without_a_row(sql, database, columns, change, message):
    database.execute('CREATE TABLE "order" (k INT)')
    options = OPTIONS.replace(*change) if change else OPTIONS
    script = f"{LINES} CREATE TABLE t ({columns}) WITH ({options});"
    value = "CAST(k AS STRING)" if "STRING" in columns else "k"
    assert message in sql(f"{script} INSERT INTO t SELECT {value} FROM s;", status=1).stderr


@pytest.mark.parametrize(
    ("url", "column", "message"),
    [
        ("jdbc:oracle:thin:@h", "INT", "starts with jdbc:oracle:, which is not supported"),
        ("mysql://h/d", "INT", "must start with jdbc:mysql:"),
        ("jdbc:mysql://h:0/d", "INT", "port that is a whole number from 1 to 65535"),
        ("jdbc:mysql:loadbalance://h/d", "INT", "other forms are not supported"),
        ("jdbc:mysql://h/d?padCharsWithSpace=true", "INT", "parameter 'padCharsWithSpace'"),
        ("jdbc:mysql://h/d?password=hush&sslMode=on", "INT", "must be one of: DISABLED"),
        ("jdbc:sqlite::memory:", "INT", "must name a file"),
        ("jdbc:mysql://h/d", "ARRAY<INT>", "ARRAY<INT>, which is not supported with MySQL"),
        ("jdbc:postgresql://h/d", "MAP<INT, INT>", "not supported by the jdbc connector"),
    ],
)
def test_what_cannot_work_is_refused_when_compiling(stc, url, column, message):
    options = OPTIONS.replace("jdbc:sqlite:d.db", url)
    script = f"CREATE TABLE t (k {column}) WITH ({options}); INSERT INTO t SELECT CAST(NULL AS {column});"
    errors = stc("explain", "-e", script, status=1).stderr
    assert message in errors and "hush" not in errors


def test_updates_need_a_primary_key(stc):
    script = (
        f"{LINES} CREATE TABLE t (k BIGINT) WITH ({OPTIONS}); INSERT INTO t SELECT COUNT(*) FROM s;"
    )
    assert "update" in stc("explain", "-e", script, status=1).stderr
