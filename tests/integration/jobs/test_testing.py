"""stc test: what a case can say about a job, and what it is told when the job differs."""

import re

import pytest

from support.job_tests import COPY, KAFKA, NUMBERS, Bench

WINDOWS = f"""
CREATE TABLE clicks (page STRING, ts TIMESTAMP(3), part INT METADATA FROM 'partition' VIRTUAL,
  WATERMARK FOR ts AS ts) WITH ({KAFKA}, 'format' = 'json', 'scan.watermark.idle-timeout' = '1 min');
SELECT page, COUNT(*) AS n FROM TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' MINUTE)
GROUP BY page, window_start, window_end;
"""
JDBC = "'connector' = 'jdbc', 'url' = 'jdbc:postgresql://localhost:1/none', 'table-name' = 't'"


@pytest.fixture
def bench(stc, tmp_path):
    return Bench(stc, tmp_path)


def test_the_examples_pass(stc, root, backend):
    assert stc("test", root / "examples", "--backend", backend).stdout.endswith("\n5 passed\n")


def test_the_manual_shows_what_is_printed(stc, root, tmp_path):
    page = (root / "docs/testing.md").read_text()
    job, test, passed, failed = re.findall(r"```\w*\n(.*?)```", page, re.DOTALL)[:4]
    (tmp_path / "clicks.sql").write_text(job)
    (tmp_path / "clicks.test").write_text(test)
    assert "$ stc test clicks.sql\n" + stc("test", "clicks.sql").stdout == passed
    (tmp_path / "clicks.test").write_text(test.replace("| 2     |", "| 3     |"))
    assert stc("test", "clicks.sql", status=1).stdout == failed


def test_a_wrong_row_fails(bench):
    report = bench.fails(
        COPY,
        """test wrong
        given t
          | k | n |
          | a | 1 |
          | b | 2 |
          | c | 3 |
        expect result
          | k | n |
          | a | 1 |
          | b | 5 |
          | d | 4 |""",
    )
    assert report.splitlines()[1:8] == [
        "    job.test:7: 'result': 1 row is missing, 1 row is unexpected, 1 row differs",
        "      | k | n |",
        "      | a | 1 |",
        "    - | b | 5 |  expected, line 10",
        "    + | b | 2 |  differs in n",
        "    - | d | 4 |  missing, line 11",
        "    + | c | 3 |  unexpected",
    ]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("|k|\n|a|\n|a|", "result\n|k|\n|a|"),
        ("|k|\n|a|", "result\n|k|\n|a|\n|a|"),
        ("|k|\n|a|", "result"),
        ("|k|\n|''|", "result\n|k|\n|NULL|"),
        ("|k|\n|'NULL'|", "result\n|k|\n|NULL|"),
        ("|k|\n|a|\n|b|", "changelog of result\n|k|\n|b|\n|a|"),
        ("|k|\n|a|", "changelog of result\n|op|k|\n|+U|a|"),
    ],
)
def test_a_slight_difference_fails(bench, given, expected):
    assert "FAILED" in bench.fails(COPY, f"test it\ngiven t\n{given}\nexpect {expected}")


def test_values_compare_by_type(bench, backend):
    job = f"""SET 'table.local-time-zone' = 'Asia/Tokyo';
        CREATE TABLE t (d DECIMAL(6, 2), f DOUBLE, b BOOLEAN, ts TIMESTAMP(3), z TIMESTAMP_LTZ(3),
          y BYTES, m MAP<STRING, INT>, r ROW<a INT, b ARRAY<STRING>>)
        WITH ({KAFKA}, 'format' = 'json'); SELECT *, MAP[1, d] AS i FROM t"""
    test = """test it
        given t
          | d    | f   | b    | ts               | z                | y     | m | r |
          | 1.50 | 1e2 | TRUE | 2024-01-02T03:04 | 2024-01-01 09:00 | x'ff' | {"b": 1, "a": 2} | {"b": ["x|y", null]} |
          |      | NaN |      |                  |                  |       |   |   |
        expect result
          {"d": 1.5, "f": 100, "b": true, "ts": "2024-01-02 03:04:00.000", "z": "2024-01-01 00:00:00Z", "y": "/w==", "m": {"a": 2, "b": 1}, "r": {"a": null, "b": ["x|y", null]}, "i": {"1": 1.5}}
          {"f": "NaN", "i": {"1": null}}"""  # noqa: E501
    bench.passes(job, test, "--backend", backend)
    if backend == "tcc":
        assert "differs in d" in bench.fails(job, test.replace('"d": 1.5', '"d": 1.501'))
        assert "differs in ts" in bench.fails(job, test.replace("00.000", "00.0001"))


def test_a_quiet_partition_holds_a_window_until_it_is_idle(bench):
    bench.passes(
        WINDOWS,
        """test it
        given clicks
          | page | ts                  | part |
          | a    | 2024-01-01 10:00:00 | 4    |
        advance 30 s
        given clicks
          | page | ts                  | part |
          | b    | 2024-01-01 10:05:00 | 7    |
        advance 29999 ms
        expect result
        advance 1 ms
        expect result
          | page | n |
          | a    | 1 |""",
    )


def test_a_window_that_has_not_fired_is_explained(bench):
    given = "test it\ngiven clicks\n|page|ts|\n|a|2024-01-01 10:00:00|\n"
    assert "come later" in bench.fails(WINDOWS, given + "expect result\n|page|\n|a|")
    assert "come after this step" in bench.run(WINDOWS, given + "expect result", status=0)
    bench.passes(WINDOWS, given + "end\nexpect result\n|page|\n|a|")


def test_the_clock_drives_processing_time(bench):
    bench.passes(
        f"""CREATE TABLE t (k STRING, p AS PROCTIME()) WITH ({KAFKA}, 'format' = 'json');
        SELECT window_end, COUNT(*) AS n, NOW() AS fired
        FROM TUMBLE(TABLE t, DESCRIPTOR(p), INTERVAL '1' HOUR) GROUP BY window_start, window_end""",
        """test it
        clock 2020-05-01 10:30:00
        given t
          {"k": "a"}
        advance 29 min
        given t
          {"k": "b"}
        expect result
        clock 2021-01-01 00:00:00
        expect result
          | window_end          | n | fired               |
          | 2020-05-01 11:00:00 | 2 | 2020-05-01 11:00:00 |""",
    )


def test_state_expires_and_a_changelog_goes_on_from_the_last_step(bench):
    row = "given t\n|k|\n|a|\n"
    bench.passes(
        f"SET 'table.exec.state.ttl' = '1 h'; {NUMBERS} SELECT k, COUNT(*) AS n FROM t GROUP BY k",
        f"""test it
        {row} advance 59 min
        {row} expect changelog of result
          | op | n |
          | +I | 1 |
          | -U | 1 |
          | +U | 2 |
        advance 1 h
        {row} expect changelog of result
          | op | n |
          | +I | 1 |""",
    )


def test_upserts_in_and_out(bench):
    bench.passes(
        f"""CREATE TABLE users (id INT PRIMARY KEY NOT ENFORCED, city STRING) WITH (
          'connector' = 'upsert-kafka', 'topic' = 't', 'key.format' = 'json',
          'properties.bootstrap.servers' = 'localhost:1', 'value.format' = 'json');
        CREATE TABLE cities (city STRING PRIMARY KEY NOT ENFORCED, n BIGINT) WITH ({JDBC});
        INSERT INTO cities SELECT city, COUNT(*) FROM users GROUP BY city""",
        """test it
        given users
          | op | id | city |
          | +I | 1  | Oslo |
          | +U | 2  | Oslo |
          | +U | 3  | Rome |
          | -D | 3  |      |
        expect cities
          | city | n |
          | Oslo | 2 |
        expect changelog of cities
          | op | city | n |
          | +I | Oslo | 1 |
          | +U | Oslo | 2 |
          | +I | Rome | 1 |
          | -D | Rome | 1 |""",
    )


def test_a_lookup_table_changes_between_rows(bench, backend):
    row = "given t\n|k|\n|a|\n"
    bench.passes(
        f"""CREATE TABLE t (k STRING, p AS PROCTIME()) WITH ({KAFKA}, 'format' = 'json');
        CREATE TABLE d (v DECIMAL(4, 1), k STRING PRIMARY KEY NOT ENFORCED) WITH ({JDBC});
        SELECT v FROM t LEFT JOIN d FOR SYSTEM_TIME AS OF t.p ON t.k = d.k""",
        f"""test it
        {row} given d
          | k  | v |
          | a  | 1 |
          | ab | 9 |
        given d
          | k | v |
          | a | 2 |
        {row} given d
          | op | k |
          | -D | a |
        {row} expect changelog of result
          | v    |
          | 1    |
          | 2    |
          | NULL |""",
        *("--backend", backend),
    )


def test_statements_feed_each_other_and_touch_nothing(bench, tmp_path):
    files = "'connector' = 'filesystem', 'format' = 'csv'"
    bench.passes(
        f"""SET 'execution.checkpointing.dir' = 'saved'; SET 'execution.checkpointing.interval' = '1 s';
        CREATE TABLE t (n INT) WITH ({files}, 'path' = '${{env:UNSET}}', 'dead-letter.path' = 'bad');
        CREATE TABLE doubled WITH ({files}, 'path' = 'out') AS SELECT n * 2 AS n FROM t;
        SHOW TABLES;
        SET 'execution.runtime-mode' = 'batch';
        SELECT SUM(n) AS total FROM doubled;
        SELECT 1 AS x;""",
        """test it
        given t
          {"n": 1}
          {"n": 2}
        expect result
        end
        expect result
          {"total": 6}
        expect result_2
          {"x": 1}""",
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["job.sql", "job.test"]


def test_errors_of_the_job(bench):
    job = NUMBERS + "SELECT CAST(k AS INT) AS n FROM t"
    given = "test it\ngiven t\n|k|\n|1|\n|pear|\n"
    bench.passes(job, given + "expect error pear")
    assert "job.test:5: the job failed here" in bench.fails(job, given + "expect result\n|n|\n|1|")
    assert "expected an error with 'plum'" in bench.fails(job, given + "expect error plum")
    assert "did not fail" in bench.fails(job, "test it\ngiven t\nexpect error pear")
    assert "job.sql:1:8: error" in bench.fails("SELECT nothing", given + "expect error nothing")


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("expect result", "1:1: error: the job reads 't', but this case does not give it"),
        ("given t", "the job writes 'result', but this case expects nothing of it"),
        ("given t\nignore result", "this case expects nothing"),
        ("given t\nexpect result\ngiven t", "4:1: error: nothing checks what this step does"),
        ("given u", "2:7: error: the job reads no table 'u'"),
        ("given t\nexpect reslt", "did you mean 'result'?"),
        ("given t\n|k|m|", "3:4: error: 't' has no column 'm'"),
        ("given t\n|k|K|", "named twice"),
        ('given t\nexpect result\n{"n": 1, "n": 2}', "4:15: error: column 'n' is named twice"),
        ("given t\n|n|\n|1.5|", "4:2: error: column 'n' takes INT, not '1.5'"),
        ("given t\n|k|n|\n|a|", "this row has 1 value, but the header names 2 columns"),
        ("given t\n|k|\n|'a|", "must end with it"),
        ("given t\n|op|k|\n|-D|a|", "cannot have a -D row"),
        ("given t\n|op|k|\n|X|a|", "'X' is not a kind of row"),
        ('given t\n{"k": 1} 2', "not one JSON object"),
        ("given t from none.csv", "cannot open none.csv"),
        ("given t\nexpect result\n|op|k|\n|-U|a|", "expect changelog of result"),
        ("given t\nend\ngiven t", "has ended, on line 3"),
        ("advance 5", "'5' is not a duration"),
        ("given t\nclock 2000-01-01 00:00:00", "cannot go back from 2024-01-01 00:00:00"),
        ("gven t", "did you mean 'given'?"),
        ("|k|", "belongs to no step"),
        ("expect error", "lacks some of the error's text"),
        ("test it", "has this name too"),
    ],
)
def test_a_mistake_in_a_test_is_named(bench, steps, message):
    report = bench.fails(COPY, f"test it\n{steps}\n")
    assert report.startswith("ERROR")
    assert message in report


def test_what_stc_run_prints_can_be_pasted(bench, stc):
    job = (
        "SELECT k, COUNT(*) FROM (VALUES ('a'), ('a'), (CAST(NULL AS STRING))) AS t (k) GROUP BY k"
    )
    table = stc("run", "-e", job).stdout
    bench.passes(job, f"test it\nexpect changelog of result\n{table}")


@pytest.mark.parametrize(
    "text",
    [
        'k,n\n"a,b",1\n"",\n',
        '\ufeffN ;K\r\n1;a,b\r\n;\r\n\r\n;""\r\n',
        'Report\n\nk\tn\t\na,b\t1\t\n""\t\t',
        '"a,b",1\n"",\\N\n',
        'k,spare,n\n"a,b",x,1\n"",y,NULL\n',
        '\ufeff{"n": 1, "k": "a,b"}\r\n\r\n{"k": ""}',
    ],
)
def test_rows_from_a_file(bench, tmp_path, text):
    (tmp_path / "my rows").write_bytes(text.encode())
    bench.passes(COPY, "test it\ngiven t from 'my rows'\nexpect result\n|k|n|\n|a,b|1|\n|''||")


def test_null_in_a_file_is_text_only_in_quotes(bench, tmp_path):
    (tmp_path / "rows.csv").write_text('k\nNULL\n"NULL"\nNull\n')
    bench.passes(COPY, "test it\ngiven t from rows.csv\nexpect result\n|k|\n||\n|'NULL'|\n|'Null'|")


def test_a_misspelt_title_in_a_file_is_no_spare_column(bench, tmp_path):
    (tmp_path / "rows.csv").write_text("k,m\na,1\n")
    report = bench.fails(COPY, "test it\ngiven t from rows.csv\nexpect result")
    assert "rows.csv:1:3: error: 't' has no column 'm'" in report


def test_inferred_tables_go_by_their_paths(bench, tmp_path):
    (tmp_path / "t.csv").write_text("n\n100\n")
    (tmp_path / "t.jsonl").write_text('{"n": 100}\n')
    bench.passes(
        "SELECT a.n - b.n AS d FROM 't.csv' a, 't.jsonl' b",
        "test it\ngiven t.csv\n|n|\n|5|\ngiven 't.jsonl'\n|n|\n|2|\nend\nexpect result\n|d|\n|3|",
    )


def test_paths(stc, tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    assert "there is no test in a" in stc("test", "a", status=1).stderr
    (tmp_path / "a/job.sql").write_text(COPY)
    assert "no test beside a/job.sql" in stc("test", "a/job.sql", status=1).stderr
    case = "test it\ngiven t\nexpect result\n"
    (tmp_path / "a/job.test").write_text(case)
    (tmp_path / "a/job.more.test").write_text(case)
    (tmp_path / "a/other.test").write_text("job job.sql\n" + case)
    (tmp_path / "a/b/deep.test").write_text("job ../job.sql\n" + case)
    for paths, count in [(["a/job.test"], 1), (["a/job.sql"], 3), (["."], 4), (["a", "a/b"], 4)]:
        assert stc("test", *paths).stdout.endswith(f"\n{count} passed\n")
    (tmp_path / "a/lost.test").write_text(case)
    assert "there is no a/lost.sql" in stc("test", "a", status=1).stdout


def test_a_materialized_print_keeps_one_row_of_each_key(bench):
    bench.passes(
        f"""{NUMBERS} CREATE TABLE p (k STRING, n BIGINT PRIMARY KEY NOT ENFORCED)
        WITH ('connector' = 'print'); INSERT INTO p SELECT k, COUNT(*) FROM t GROUP BY k""",
        "test it\ngiven t\n|k|\n|a|\n|b|\n|b|\nexpect p\n|k|n|\n|a|1|\n|b|2|",
    )


@pytest.mark.parametrize(
    ("partitions", "rows", "left"),
    [
        ("", "VALUES (3, 1)", "|3|"),
        ("PARTITIONED BY (p)", "VALUES (3, 1)", "|2|\n|3|"),
        ("PARTITIONED BY (p)", "PARTITION (p = 2) SELECT 3 FROM (VALUES (1)) WHERE FALSE", "|1|"),
    ],
)
def test_an_overwrite_replaces_earlier_rows(bench, partitions, rows, left):
    bench.passes(
        f"""SET 'execution.runtime-mode' = 'batch'; CREATE TABLE o (n INT, p INT) {partitions}
        WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = 'out');
        INSERT INTO o VALUES (1, 1), (2, 2); INSERT OVERWRITE o {rows}""",
        f"test it\nend\nexpect o\n|n|\n{left}",
    )


def test_an_error_that_comes_too_soon_fails(bench):
    job = NUMBERS + "SELECT CAST(k AS INT) AS n FROM t"
    steps = "test it\ngiven t\n|k|\n|pear|\nexpect result\n"
    bench.passes(job, steps + "expect error pear")
    report = bench.fails(job, steps + "given t\n|k|\n|pears|\nexpect error pear")
    assert "job.test:6: expected that error no sooner" in report


@pytest.mark.parametrize("rows", ["|k|\n| -- |", "|k|\n|---|\n|---|", "|k|n|\n|---| |"])
def test_dashes_can_be_a_first_row(bench, rows):
    assert "1 row is missing" in bench.fails(COPY, f"test it\ngiven t\nexpect result\n{rows}")


def test_each_retraction_takes_one_row_of_a_lookup_table(bench):
    bench.passes(
        f"""CREATE TABLE t (k STRING, p AS PROCTIME()) WITH ({KAFKA}, 'format' = 'json');
        CREATE TABLE d (k STRING) WITH ({JDBC});
        SELECT d.k FROM t JOIN d FOR SYSTEM_TIME AS OF t.p ON t.k = d.k""",
        "test it\ngiven d\n|op|k|\n|+I|a|\n|+I|a|\n|+I|a|\n|-D|a|\n|-D|a|\n"
        "given t\n|k|\n|a|\nexpect result\n|k|\n|a|",
    )


def test_rows_after_the_last_look_at_a_sink_are_noted(bench):
    row = "given t\n|k|\n|a|\n"
    test = f"test it\n{row}expect result\n|k|\n|a|\n{row}expect result_2\n|k|\n|a|\n|a|"
    report = bench.run(COPY + "; TABLE t", test, status=0)
    assert report.count("note") == 1 and "job.test:5: note: more rows of 'result'" in report
