"""Partitions of filesystem tables: which are read, and how their values round-trip."""

import itertools
import random

import pytest

OPTIONS = "WITH ('connector' = 'filesystem', 'path' = 't', 'format' = 'csv');"
TABLE = f"CREATE TABLE t (n INT, d INT, s STRING) PARTITIONED BY (d, s) {OPTIONS}"
BATCH = "SET 'execution.runtime-mode' = 'batch';"
NULL_FOLDER = "__DEFAULT_PARTITION__"


def write(tmp_path, d, s, text):
    folder = tmp_path / "t" / f"d={d}" / f"s={s}"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "part").write_text(text)


def test_pruned_files_are_not_opened(sql, tmp_path, backend):
    write(tmp_path, 1, "a", "10\n")
    write(tmp_path, 2, "a", "")
    (tmp_path / "t/d=2/s=a/part.xz").write_text("not compressed")  # To read it is an error.
    script = TABLE + "SELECT n FROM t WHERE n > 0 AND CAST(d AS STRING) = '1'"
    assert sql(script, "--backend", backend).stdout == "op,n\n+I,10\n"
    assert "part.xz" in sql(TABLE + "SELECT n FROM t WHERE n > 0 OR d = 1", status=1).stderr


def test_pruning_changes_no_result(sql, tmp_path):
    for n, (d, s) in enumerate(itertools.product([1, 2, NULL_FOLDER], ["a", "b", NULL_FOLDER])):
        write(tmp_path, d, s, f"{n}\n{n + 10}\n")
    atoms = ["d = 1", "d > 1", "d IS NULL", "s <> 'a'", "s IS NULL", "n > 9", "n > d"]
    choose = random.Random(1).choice

    def condition(depth):
        if depth == 0:
            return choose(["", "NOT "]) + choose(atoms)
        return f"({condition(depth - 1)} {choose(['AND', 'AND', 'OR'])} {condition(depth - 1)})"

    def query():
        return f"SELECT * FROM t WHERE {condition(choose([0, 1, 2]))}"

    script = TABLE + "".join(f"{query()}; {query()} UNION ALL {query()};" for _ in range(20))
    unpruned = "SET 'stc.optimizer.disabled-rules' = 'prune-partitions';" + script
    assert sql(script).stdout == sql(unpruned).stdout


def test_explain_shows_the_partitions(stc):
    plans = stc("explain", "-e", TABLE + "SELECT n FROM t WHERE n > 0 AND d = 2").stdout
    assert "partitions=[d = 2])" in plans


def test_malformed_folder_is_named(sql, tmp_path):
    write(tmp_path, "one", "a", "10\n")
    assert "t/d=one/s=a/part" in sql(TABLE + "SELECT n FROM t WHERE d = 1", status=1).stderr


@pytest.mark.parametrize("mode", ["batch", "streaming"])
def test_null_and_date_partitions_round_trip(sql, tmp_path, mode):
    table = f"CREATE TABLE t (n INT, dt DATE) PARTITIONED BY (dt) {OPTIONS}"
    rows = "(1, DATE '2024-01-03'), (2, CAST(NULL AS DATE))"
    sql(f"SET 'execution.runtime-mode' = '{mode}'; {table} INSERT INTO t VALUES {rows}")
    folders = {folder.name for folder in (tmp_path / "t").iterdir()}
    assert folders == {"dt=2024-01-03", f"dt={NULL_FOLDER}"}
    assert sorted(sql(table + "TABLE t").stdout.split()) == ["+I,1,2024-01-03", "+I,2,", "op,n,dt"]


@pytest.mark.parametrize(
    "column, value",
    [
        ("p BYTES", "x'612f00ff'"),
        ("p BOOLEAN", "TRUE"),
        ("p DECIMAL(5, 2)", "1.5"),
        ("p DOUBLE", "1e-9"),
        ("p TIME", "TIME '03:04:05'"),
        ("p TIMESTAMP(9)", "TIMESTAMP '2024-01-02 03:04:05.123456789'"),
        ("_p INT", "1"),
        ("`.p` INT", "1"),
    ],
)
def test_a_partition_reads_back_as_it_was_written(sql, column, value):
    name = column.split()[0]
    table = f"{BATCH} CREATE TABLE t (n INT, {column}) PARTITIONED BY ({name}) {OPTIONS}"
    script = f"{table} INSERT INTO t VALUES (7, {value}); SELECT n FROM t WHERE {name} = {value}"
    assert sql(script).stdout == "n\n7\n"


@pytest.mark.parametrize(
    "kind, named, other",
    [
        ("INT", "'01'", "2"),
        ("BOOLEAN", "TRUE", "FALSE"),
        ("DECIMAL(5, 2)", "1.5", "1.51"),
        ("DATE", "'2024-1-2'", "'2024-01-03'"),
        ("TIMESTAMP(3)", "'2024-01-02 03:04:05'", "'2024-01-02 03:04:05.001'"),
        ("STRING", "''", "' '"),
        ("INT", "TRUE", "0"),
        ("INT", "1e2", "1"),
        ("BOOLEAN", "2", "0"),
        ("DECIMAL(5, 2)", "1e2", "1"),
        ("STRING", "007", "'007'"),
        ("STRING", "1e2", "'1e2'"),
        ("STRING", "DATE '2024-1-2'", "'2024-1-2'"),
        ("DATE", "TIMESTAMP '2024-01-02 03:04:05'", "'2024-01-03'"),
    ],
)
def test_overwriting_with_no_rows_empties_the_named_partition(sql, kind, named, other):
    script = f"""{BATCH} CREATE TABLE t (n INT, p {kind}) PARTITIONED BY (p) {OPTIONS}
        INSERT INTO t PARTITION (p = {named}) VALUES (1);
        INSERT INTO t PARTITION (p = {other}) VALUES (2);
        INSERT OVERWRITE t PARTITION (p = {named}) SELECT n FROM t WHERE n > 2;
        SELECT n FROM t"""
    assert sql(script).stdout == "n\n2\n"


def test_overwriting_replaces_every_spelling_of_the_named_partition(sql, tmp_path, backend):
    for d, s in [("01", "a"), ("1", "a"), ("1", "b"), ("10", "a"), ("one", "a")]:
        write(tmp_path, d, s, "10\n")
    insert = "INSERT OVERWRITE t PARTITION (d = 1, s = 'a') VALUES (20)"
    sql(BATCH + TABLE + insert, "--backend", backend)
    files = (tmp_path / "t").glob("*/*/*")
    assert sorted((file.parts[-3:-1], file.read_text()) for file in files) == [
        (("d=1", "s=a"), "20\n"),
        (("d=1", "s=b"), "10\n"),
        (("d=10", "s=a"), "10\n"),
        (("d=one", "s=a"), "10\n"),
    ]
