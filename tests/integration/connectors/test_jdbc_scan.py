"""Scans of SQLite: types, pushdown, partitions, checkpoints and mistakes."""

import contextlib
import random
import sqlite3

import pytest

from durable import committed
from jdbc_tables import PUSHES_NOTHING, change, random_filter, rows_of, sqlite_table
from tables import file_table

BATCH = "SET 'execution.runtime-mode' = 'batch';"


def partitioned(count, lower, upper, column="id"):
    options = {"column": column, "num": count, "lower-bound": lower, "upper-bound": upper}
    return {f"scan.partition.{key}": value for key, value in options.items()}


@pytest.fixture
def numbers(tmp_path):
    """numbers(options) declares t, which has the ids 1 to 3000."""
    change(tmp_path, "CREATE TABLE t (id INTEGER, word TEXT, half REAL)")
    rows = [(i, f"w{i}", i / 2) for i in range(1, 3001)]
    change(tmp_path, "INSERT INTO t VALUES (?, ?, ?)", rows)
    return lambda options=None: sqlite_table("t", "id INT, word STRING, half DOUBLE", options)


def test_reads_each_type_from_a_table_named_order(sql, tmp_path, backend):
    change(
        tmp_path,
        """CREATE TABLE "order" ("a""b" INTEGER, b BOOLEAN, d DECIMAL(9, 2), r REAL, s TEXT,
            x BLOB, day DATE, t TIME, ts TIMESTAMP);
        INSERT INTO "order" VALUES (-9223372036854775808, 1, 12.5, 0.1, 'é😀', x'000aff',
            '2024-02-29', '07:08:09', '2024-02-29 07:08:09.123456');
        INSERT INTO "order" (s) VALUES (NULL);""",
    )
    columns = """`a"b` BIGINT, b BOOLEAN, d DECIMAL(9, 2), r DOUBLE, s STRING, x BYTES, `day` DATE,
        t TIME, ts TIMESTAMP(3)"""
    script = sqlite_table("order", columns) + "SELECT * FROM `order`"
    assert sql(script, "--backend", backend, "--format", "changelog").stdout.splitlines() == [
        "+I[-9223372036854775808, TRUE, 12.50, 0.1, é😀, x'000aff', 2024-02-29, 07:08:09, "
        "2024-02-29 07:08:09.123]",
        "+I[" + ", ".join(["null"] * 9) + "]",
    ]


def test_counts_without_columns_in_batch_mode(sql, numbers):
    assert rows_of(sql(BATCH + numbers() + "SELECT COUNT(*) FROM t")) == [("3000",)]


def test_reads_rows_longer_than_a_chunk(sql, tmp_path):
    change(tmp_path, "CREATE TABLE t (s TEXT)")
    lengths = [0, 700_000, 3, 300_000]
    change(tmp_path, "INSERT INTO t VALUES (?)", [("\n" * length,) for length in lengths])
    done = sql(sqlite_table("t", "s STRING") + "SELECT CHAR_LENGTH(s) FROM t", "--threads", 3)
    assert rows_of(done) == [(str(length),) for length in lengths]


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("SELECT word FROM t WHERE 7 < id AND UPPER(word) = 'W8'", "[id, word], filter=[id > 7])"),
        ("SELECT id FROM t WHERE NOT (id < 2 OR id IS NULL)", "[(id >= 2) AND (id IS NOT NULL)])"),
        ("SELECT id FROM t WHERE word <> 'a' OR id = 1", "columns=[id, word])"),
        ("SELECT id + 1 FROM t LIMIT 5", "columns=[id], limit=5)"),
        ("SELECT id FROM t WHERE word = 'a' LIMIT 5", "filter=[word = 'a'])"),
        ("SELECT id FROM t ORDER BY id LIMIT 5", "columns=[id])"),
        ("SELECT id FROM t WHERE id = 1 UNION ALL SELECT id FROM t", "columns=[id])"),
        ("SELECT id FROM t /*+ OPTIONS('filter.handling.policy' = 'never') */ WHERE id = 1", "d])"),
    ],
)
def test_explain_shows_what_is_pushed(stc, numbers, query, shown):
    plan = stc("explain", "-e", numbers() + query).stdout.split("== Physical plan ==")[1]
    [scan] = [line for line in plan.splitlines() if "Scan(" in line]
    assert scan.split("  changes")[0].endswith(shown)


def test_the_database_applies_the_filter_and_the_limit(sql, tmp_path):
    change(tmp_path, "CREATE TABLE t (id INT, n INT); INSERT INTO t VALUES (1, 1), (2, 999)")
    table = sqlite_table("t", "id INT, n TINYINT NOT NULL")
    for query in ["SELECT n FROM t WHERE id < 2", "SELECT n FROM t LIMIT 1"]:
        assert rows_of(sql(table + query)) == [("1",)]
        error = sql(PUSHES_NOTHING + table + query, status=1).stderr
        assert "table 't': column 'n' holds '999', which is not a valid TINYINT" in error


def test_pushed_filters_change_no_result(sql, tmp_path):
    rng = random.Random(1)
    words = ["a", "A", "a ", "b", "it's", "é", "", None]
    change(tmp_path, "CREATE TABLE t (id INT, n INT, s TEXT COLLATE NOCASE)")
    rows = [(i, rng.choice([None, -1, 2, 10]), rng.choice(words)) for i in range(60)]
    change(tmp_path, "INSERT INTO t VALUES (?, ?, ?)", rows)
    operands = {"n": ["-1", "2", "2.5", "5000000000"], "s": ["'a'", "'A'", "'it''s'", "'é'", "''"]}
    script = sqlite_table("t", "id INT, n INT, s STRING")
    script += "".join(f"SELECT id FROM t WHERE {random_filter(rng, operands)};" for _ in range(150))
    pushed, plain = (sql(start + script, "--backend", "tcc") for start in ["", PUSHES_NOTHING])
    assert pushed.stdout == plain.stdout


@pytest.mark.parametrize("count", [1, 7, 5000])
def test_partitions_hold_each_row_between_the_bounds_once(sql, numbers, count):
    done = sql(numbers(partitioned(count, 10, 60, "half")) + "SELECT id FROM t WHERE id <> 50")
    assert rows_of(done) == [(str(i),) for i in range(20, 121) if i != 50]


def test_writes_to_the_file_that_it_reads(sql, tmp_path, numbers):
    change(tmp_path, "CREATE TABLE o (id INTEGER)")
    script = numbers({"scan.fetch-size": 100}) + sqlite_table("o", "id INT")
    sql(script + "INSERT INTO o SELECT id FROM t", "--backend", "tcc")
    with contextlib.closing(sqlite3.connect(tmp_path / "db.sqlite")) as database:
        assert database.execute("SELECT COUNT(DISTINCT id) FROM o").fetchall() == [(3000,)]


def test_writing_the_table_that_it_reads_needs_a_log(sql, numbers):
    script = numbers({"scan.fetch-size": 100, "sink.max-retries": 0})
    script += "INSERT INTO t SELECT * FROM t; SELECT COUNT(*) AS n FROM t"
    flags = ["--backend", "tcc", "--threads", "1", "--option"]
    refused = sql(script, *flags, "t.url=jdbc:sqlite:db.sqlite?busy_timeout=1", status=1)
    assert "put journal_mode=WAL in the URL" in refused.stderr
    done = sql(BATCH + script, *flags, "t.url=jdbc:sqlite:db.sqlite?journal_mode=WAL")
    assert done.stdout == "n\n6000\n"


def test_a_stop_waits_for_the_end_of_a_partition(sql, tmp_path, numbers):
    sink = file_table("o", "id INT", "out", "csv") + "INSERT INTO o SELECT id FROM t"
    flags = ["--checkpoint-dir", "state", "--stop-after-rows", 10, "--backend", "tcc"]
    for count, expected in [(3, 1000), (3, 2000), (4, 2250), (4, 3000), (4, 3000)]:
        sql(numbers({**partitioned(count, 1, 3000), "scan.fetch-size": 50}) + sink, *flags)
        assert sorted(map(int, committed(tmp_path / "out"))) == list(range(1, expected + 1))


def test_a_restore_needs_the_same_partition_column(sql, numbers):
    flags = ["--checkpoint-dir", "state", "--stop-after-rows", 10, "--backend", "tcc"]
    sql(numbers(partitioned(3, 1, 3000)) + "SELECT id FROM t", *flags)
    done = sql(numbers() + "SELECT id FROM t", *flags, status=1)
    assert "needs 'scan.partition.column' = 'id'" in done.stderr


@pytest.mark.parametrize(
    ("columns", "options", "named"),
    [
        ("id INT", {"table-name": "absent"}, "absent"),
        ("id INT, wrod STRING", {}, "'wrod'"),
        ("word INT", {}, "'word'"),
        ("half DECIMAL(2, 1)", {}, "column 'half' holds '10.0'"),
        ("id INT", {"scan.partition.num": 2}, "needs 'scan.partition.column'"),
        ("id INT", partitioned(2, 9, 1), "must not be larger"),
        ("id INT", partitioned(2, "x", 1), "'scan.partition.lower-bound' must be a whole number"),
        ("id INT", partitioned(2, 1, 9, "absent"), "'absent'"),
        ("id INT", partitioned(2, 1, 9, "word"), "'word'"),
        ("id INT", {"scan.fetch-size": -3}, "'scan.fetch-size'"),
        ("id INT", {"lookup.cache.max-rows": "10k", "lookup.cache.ttl": "1 s"}, "not '10k'"),
    ],
)
def test_a_mistake_is_named(sql, numbers, columns, options, named):
    script = sqlite_table("t", columns, options) + "SELECT * FROM t"
    assert named in sql(script, "--backend", "tcc", status=1).stderr
