"""Tables that are inferred from a path in quotes."""

import csv
import gzip
import io
import json
import os
import random
import subprocess
from decimal import Decimal

import pytest

SMALL_SAMPLE = "SET 'stc.infer.sample-size' = '1 kb';"
CLEAN = "name,n\nann,5\nbob,7\n"


@pytest.fixture
def save(tmp_path):
    def save_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return save_file


def rows(done):
    return list(csv.reader(io.StringIO(done.stdout, newline="")))


def types(sql, path):
    return {row[0]: row[1] for row in rows(sql(f"DESCRIBE '{path}'"))[1:]}


# ---- Where a path can stand


def test_like_infers_with_the_options_of_a_table_that_reads_the_same_file(sql, save):
    save("t.csv", "name,n\nann,5\nbob,-\ncy,7\n")
    script = "CREATE TABLE t WITH ('csv.null-literal' = '-') LIKE 't.csv'; SELECT n + 1 AS n FROM t"
    assert [row[-1] for row in rows(sql(script))] == ["n", "6", "", "8"]


def test_like_does_not_read_the_file_with_the_options_of_another(sql, save):
    save("t.csv", CLEAN)
    script = "CREATE TABLE o WITH ('path' = 'o', 'csv.field-delimiter' = ';') LIKE 't.csv';"
    assert [row[0] for row in rows(sql(f"{script} DESCRIBE o"))] == ["name", "name", "n"]


def test_a_footer_is_refused_with_a_way_to_set_it_aside(sql, save):
    save("t.csv", f"{CLEAN}Exported 2 rows\n")
    query = "SELECT COUNT(*) AS n FROM 't.csv'"
    assert "'dead-letter.path' sets such lines aside" in sql(query, status=1).stderr
    assert rows(sql(f"{query} /*+ OPTIONS('dead-letter.path' = 'bad') */")) == [["n"], ["2"]]


def test_a_sum_is_one_row(sql, save, backend):
    save("t.csv", CLEAN)
    assert sql("SELECT SUM(n) AS s FROM 't.csv'", "--backend", backend).stdout == "s\n12\n"


def test_a_set_mode_and_declared_tables_keep_their_changelog(sql, save):
    save("t.csv", CLEAN)
    changelog = "op,s\n+I,5\n-U,5\n+U,12\n"
    streaming = "SET 'execution.runtime-mode' = 'streaming'; SELECT SUM(n) AS s FROM 't.csv'"
    assert sql(streaming).stdout == changelog
    assert sql("CREATE TABLE t LIKE 't.csv'; SELECT SUM(n) AS s FROM t").stdout == changelog


@pytest.mark.parametrize(
    "script",
    [
        "SELECT t.n FROM 't.csv' WHERE name = 'bob'",
        "SELECT y AS n FROM 't.csv' AS u (x, y) ORDER BY y DESC LIMIT 1",
        "SELECT a.n FROM 't.csv' a JOIN 'other/t.csv' b ON a.name = b.name",
        "SELECT n FROM (TABLE 't.csv') WHERE name IN (SELECT name FROM 'other/t.csv')",
        "WITH `t.csv` AS (SELECT 1 AS n) SELECT MAX(n) AS n FROM 't.csv'",
        "CREATE VIEW v AS SELECT * FROM 't.csv'; SELECT MAX(n) AS n FROM v",
        "CREATE TABLE o WITH ('connector' = 'filesystem', 'path' = 'o', 'format' = 'json')"
        " AS SELECT MAX(n) AS n FROM 't.csv'; SET 'execution.runtime-mode' = 'batch'; TABLE o",
    ],
)
def test_a_path_stands_for_a_table(sql, save, script):
    save("t.csv", CLEAN)
    save("other/t.csv", "name,n\nbob,1\n")
    assert sql(script).stdout == "n\n7\n"


def test_a_window_needs_no_watermark(sql, save):
    save("t.csv", "ts,n\n2024-01-01 10:59:00,1\n2024-01-01 11:00:00,2\n2024-01-01 10:00:00,4\n")
    query = """SELECT SUM(n) AS s FROM TUMBLE(TABLE 't.csv', DESCRIPTOR(ts), INTERVAL '1' HOUR)
               GROUP BY window_start, window_end ORDER BY s"""
    assert sql(query).stdout == "s\n2\n5\n"
    assert "unknown column 'm'" in sql(query.replace("(n)", "(m)"), status=1).stderr


def test_a_declared_stream_stays_one(sql, save):
    save("t.csv", CLEAN)
    script = """CREATE TABLE s (name STRING) WITH ('connector' = 'stdin', 'format' = 'csv');
                SELECT n FROM s JOIN 't.csv' USING (name)"""
    assert sql(script, stdin="bob\n").stdout == "op,n\n+I,7\n"


def test_a_compiled_job_reads_other_rows(stc, run, tmp_path):
    stc("compile", "-e", "SELECT SUM(n) AS s FROM '-'", "-o", "job", stdin=CLEAN)
    assert run(tmp_path / "job", "--format", "csv", stdin="n,name\n3,x\n").stdout == "s\n3\n"


# ---- Types


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("1|-9223372036854775808|", "BIGINT"),
        ("1|9223372036854775808", "DECIMAL(38, 0)"),
        ("1.50|2|-0.25", "DECIMAL(18, 2)"),
        ("1.5|2.25|1e3|NaN|0.30000000000000004|0.10000000000000001", "DOUBLE"),
        ("0.5|9007199254740993", "DECIMAL(38, 1)"),
        ("1|" + "7" * 39, "STRING"),
        ("1|1e999", "STRING"),
        ("10|007", "STRING"),
        ("+4930123456", "STRING"),
        ("true|FALSE", "BOOLEAN"),
        ("yes|no", "STRING"),
        ("2024-02-29", "DATE"),
        ("2024-02-29|2023-02-29", "STRING"),
        ("04/03/2024", "STRING"),
        ("07:08|7:08:09", "TIME(0)"),
        ("07:08:09.5", "STRING"),
        ("2024-02-29|2024-02-29T07:08|2024-02-29 07:08:09.5", "TIMESTAMP(3)"),
        ("2024-02-29 07:08:09.1234", "TIMESTAMP(6)"),
        ("2024-02-29T07:08:09Z|2024-02-29 07:08:09-05:00", "TIMESTAMP_LTZ(3)"),
        ("2024-02-29T07:08:09Z|2024-02-29 07:08:09", "STRING"),
        ("", "STRING"),
    ],
)
def test_a_column_gets_a_type_that_reads_it(sql, save, values, expected):
    values = values.split("|")
    save("t.csv", "k,v\n" + "".join(f"1,{value}\n" for value in values))
    assert types(sql, "t.csv")["v"] == expected
    assert rows(sql("SELECT COUNT(v) FROM 't.csv'"))[1] == [str(len(list(filter(None, values))))]


def test_json_has_nested_late_and_missing_keys(sql, save):
    save(
        "t.txt",
        '\ufeff{"a":1,"o":{"l":[1,null]},"m":1}\r\n\n[{"b":"2","o":{"d":"2024-01-01"},"m":[]}]',
    )
    assert types(sql, "t.txt") == {
        "a": "BIGINT",
        "o": "ROW<`l` ARRAY<BIGINT>, `d` DATE>",
        "m": "STRING",
        "b": "STRING",
    }
    assert sql("SELECT a, t.o.l[1] AS l, m, b FROM 't.txt'").stdout == "a,l,m,b\n1,1,1,\n,,[],2\n"


def test_json_of_several_shapes_keeps_its_digits(sql, save):
    mixed = "[0.12345678901234567890123,1.10,1e2]"
    first = '{"a":X,"o":{"b":X},"l":[X,1]}\n'.replace("X", mixed)
    save("t.json", first + '{"a":1,"o":{"b":1}}\n')
    assert rows(sql("SELECT a, t.o.b, l[1] FROM 't.json'"))[1] == [mixed] * 3


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("NA", "is no number; if it stands for NULL, set 'csv.null-literal' = 'NA'"),
        ("01", "has a leading zero"),
        ("n", "repeats the header"),
        ("1,5", "has a comma"),
        ("04/03/2024", "is no date such as 2024-12-31"),
    ],
)
def test_an_error_says_why_a_column_is_text(sql, save, value, reason):
    save("t.csv", f"k;n\na;1\nb;{value}\n")
    message = sql("SELECT SUM(n) FROM 't.csv'", status=1).stderr
    assert f"column 'n' of 't.csv' is text, as '{value}' on line 3 {reason}" in message


def test_a_query_of_a_spoilt_column_is_warned(sql, save):
    save("t.csv", "n,zip\n9,01\n10,10\n?,11\n")
    warning = "1:12: warning: column 'n' of 't.csv' is text, as '?' on line 4 is no number"
    assert warning in sql("SELECT MIN(n) FROM 't.csv'").stderr
    assert sql("SELECT MIN(zip) FROM 't.csv'").stderr == ""


# ---- Layout


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffname,n\r\nann,5\r\nbob,7",
        "name,n\rann,5\rbob,7\r",
        "\n\nname;n\n\nann;5\n;\nbob;7\n\n",
        "name\tn\nann\t5\nbob\t7\n",
        '"name"|"n"\n"ann"|"5"\n"bob"|"7"\n',
        " name , n ,\nann, 5,\nbob, 7 ,\n",
        "Sales; 2024\n\nname,n\nann,5\nbob,7\n",
        "Sales,\n,\nname,n\nann,5\nbob,7\n",
        "sep=;\nname;n\nann;5\nbob;7\n",
    ],
)
def test_a_file_as_people_save_it(sql, save, text):
    save("t.csv", text)
    done = sql("SELECT * FROM 't.csv'")
    assert done.stdout == CLEAN
    assert ("above it is skipped" in done.stderr) == text.startswith(("Sales", "sep"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ann,5\nbob,7\n", "column1,column2"),
        ("1\n2\n", "column1"),
        ("a,b\nx,y\n", "a,b"),
        (",a,a,a_2, a\n1,2,3,4,5\n", "column1,a,a_3,a_2,a_4"),
        ("land,2023,2024\nx,1,2\n", "land,2023,2024"),
        ("land,2020,2015,2010\nx,1,2,3\n", "land,2020,2015,2010"),
        ("ann,1990,1991\nbob,1985,2001\n", "column1,column2,column3"),
        ("land,2024-01-01,2024-02-01\nx,1,2\n", "land,2024-01-01,2024-02-01"),
        (",0,1\n0,5,6\n1,7,8\n", "column1,0,1"),
        ("04/03/2024,ann\n15/03/2024,bob\n", "column1,column2"),
        ("SKU-1,ann\nSKU-22,bob\n", "column1,column2"),
        ("007,ann\n123,bob\n", "column1,column2"),
        ("GET,ann\nPUT,bob\nGET,cy\n", "column1,column2"),
        ("10.0.0.1 GET /\n10.0.0.2 GET /a\n", "column1"),
        (",v\na,NA\nb,1\n", "column1,v"),
        ("id,type\n1,type\n", "id,type"),
        ("a,b\nx,y\na,b\n", "a,b"),
        ("a,b\n", "a,b"),
    ],
)
def test_names(sql, save, text, names):
    save("t.csv", text)
    header, *body = sql("SELECT * FROM 't.csv'").stdout.splitlines()
    assert header == names
    assert body == text.splitlines()[0 if names.split(",")[-1].startswith("column") else 1 :]


@pytest.mark.parametrize("above", ["Who,,Amounts,", "Report,,,\nDate:,2024-01-01,,\n,,,"])
def test_a_spreadsheet_has_notes_above_and_a_total_below(sql, save, above):
    table = "id,name,n,m\na,ann,1,2\nb,bob,3,4\nTotal,,4,6\n"
    save("t.csv", f"{above}\n{table}")
    done = sql("TABLE 't.csv'")
    assert done.stdout == table
    assert "above it is skipped" in done.stderr
    assert f"'Total' on line {len(above.splitlines()) + 4} of 't.csv' is read as" in done.stderr


def test_a_dump_between_tabs_has_no_quoting(sql, save):
    save("t.tsv", '1\t"big" one\n2\t"all"\n')
    assert rows(sql("TABLE 't.tsv'"))[1:] == [["1", '"big" one'], ["2", '"all"']]
    save("t.tsv", '1\t"big one"\n2\t"all"\n')
    assert rows(sql("TABLE 't.tsv'"))[1:] == [["1", "big one"], ["2", "all"]]


def test_a_hint_steers_the_inference(sql, save):
    save("t.csv", "é:NA\nx:2\n".encode("utf-16"))
    assert "OPTIONS('csv.charset' = 'UTF-16')" in sql("TABLE 't.csv'", status=1).stderr
    hint = """'csv.charset' = 'UTF-16', 'csv.field-delimiter' = ':', 'csv.header' = 'false',
              'csv.null-literal' = 'NA'"""
    query = f"SELECT column1 AS k, column2 + 1 AS n FROM 't.csv' /*+ OPTIONS({hint}) */"
    assert sql(query).stdout == "k,n\né,\nx,3\n"


def test_folders_partitions_compression_and_wildcards(sql, save):
    save("d/dt=2024-01-01/a.csv.gz", gzip.compress(CLEAN.encode()))
    save("d/dt=2024-01-02/b.csv", "n,name\n0.5,cy\n")
    save("d/dt=2024-01-02/empty.csv", "")
    assert types(sql, "d/") == {"name": "STRING", "n": "DOUBLE", "dt": "DATE"}
    assert rows(sql("SELECT SUM(n), MAX(dt) FROM 'd'"))[1] == ["12.5", "2024-01-02"]
    for name in "a+1.csv", "a+2.csv", "b.csv", "d/a+3.csv":
        save(name, CLEAN)
    assert rows(sql("SELECT SUM(n) FROM 'a+*.csv'"))[1] == ["24"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "'t' is empty"),
        (gzip.compress(b"a\n1\n", mtime=0), "neither CSV nor JSON lines"),
        (b"a\n\xe9\n", "line 2 of 't' is not UTF-8"),
        ('[\n  {\n    "a": 1\n  }\n]\n', "jq -c"),
        ('{"a":1}\n{"a":\n', "t:2: malformed JSON"),
        ('# log\n{"a":1,"b":2}\n', "t:1: malformed JSON"),
        ("a,b\n1,2,3\n4,5,6\n", "t:2: expected 2 fields, but found 3"),
        ("+---+\n| a |\n+---+\n", "--format csv"),
    ],
)
def test_what_cannot_be_read_is_named(sql, save, content, message):
    save("t", content)
    assert message in sql("SELECT * FROM 't'", status=1).stderr


def test_a_path_that_leads_nowhere(sql, save):
    assert "cannot read 'no.csv': No such file" in sql("TABLE 'no.csv'", status=1).stderr
    assert "hunter2" not in sql("TABLE 's3://me:hunter2@b/x'", status=1).stderr.splitlines()[0]
    save("t.csv", CLEAN)
    assert "no file with any text matches 'u*'" in sql("TABLE 'u*'", status=1).stderr
    assert "in the folders of a path" in sql("TABLE '*/t.csv'", status=1).stderr
    assert "single quotes: 't.csv'" in sql("SELECT * FROM t.csv", status=1).stderr


# ---- After the sample


@pytest.mark.parametrize(
    ("usual", "later"),
    [
        ("1", "oops"),
        ("1", "1.5"),
        ("1", "007"),
        ("1", "9223372036854775808"),
        ("1.25", "1.255"),
        ("1.25", "12345678901234567.25"),
        ("1.5", "9007199254740993"),
        ("2024-01-01", "2024-01-01 10:00:00"),
        ("10:00", "10:00:00.5"),
        ("2024-01-01 10:00:00", "2024-01-01 10:00:00.0001"),
        ("2024-01-01 10:00:00", "2024-01-01 10:00:00+01:00"),
    ],
)
def test_a_later_value_that_does_not_fit_is_named(sql, save, usual, later):
    save("t.csv", "v\n" + f"{usual}\n" * 600 + f"{later}\n")
    message = sql(f"{SMALL_SAMPLE} SELECT MAX(v) FROM 't.csv'", status=1).stderr
    assert f"t.csv:602: column 'v': cannot read '{later}' as" in message
    assert "stc.infer.sample-size" in message
    sql("SELECT MAX(v) FROM 't.csv'")


@pytest.mark.parametrize(
    ("later", "message"),
    [
        ('{"a":1.5}', "column 'a': cannot read '1.5' as BIGINT"),
        ('{"a":1,"o":{"x":1.5}}', "field 'x' in column 'o': cannot read '1.5'"),
        ('{"a":1,"b":[7]}', "key 'b' has no column, so its value [7] would be lost"),
        ('{"o":{"y":2}}', "key 'y' has no column"),
    ],
)
def test_later_json_is_not_lost(sql, save, backend, later, message):
    save("t.json", '{"a":1,"o":{"x":1}}\n' * 100 + later + "\n")
    done = sql(f"{SMALL_SAMPLE} SELECT * FROM 't.json'", "--backend", backend, status=1)
    assert f"t.json:101: {message}" in done.stderr


def test_a_later_key_does_not_stop_a_query_of_some_columns(sql, save):
    save("t.json", '{"a":1,"b":1}\n' * 100 + '{"a":1,"c":1}\n')
    assert rows(sql(f"{SMALL_SAMPLE} SELECT SUM(a) FROM 't.json'"))[1] == ["101"]


@pytest.mark.parametrize("other", ["name,m\nx,1\n", "name,n,m\nx,1,2\n", "m,1\n"])
def test_a_file_with_another_header_is_refused(sql, save, other):
    save("d/1.csv", CLEAN)
    save("d/2.csv", other)
    assert "d/2.csv:1: the header has 'm'" in sql("SELECT SUM(n) FROM 'd'", status=1).stderr


# ---- Pipes


@pytest.mark.parametrize("path", ["-", "/dev/stdin"])
@pytest.mark.parametrize("count", [3, 30000])
def test_a_pipe_loses_no_row(sql, path, count):
    text = "n\n" + "".join(f"{n}\n" for n in range(count))
    script = f"""{SMALL_SAMPLE} SET 'execution.runtime-mode' = 'batch'; DESCRIBE '{path}';
                 SELECT SUM(a.n) FROM '{path}' a JOIN '{path}' b ON a.n = b.n"""
    assert rows(sql(script, stdin=text))[-1] == [str(sum(range(count)))]


def test_a_substituted_process_is_read_once(run, stc_path, save):
    save("t.csv", CLEAN)
    script = """query() { "$0" run --format csv -e "SET 'execution.runtime-mode' = 'batch';
                          SELECT SUM(n) AS s FROM '$1'; TABLE '$1'"; }; query <(cat t.csv)"""
    done = run("bash", "-c", script, stc_path, status=1)
    assert done.stdout.startswith("s\n12\n")
    assert "can read only once" in done.stderr


@pytest.mark.parametrize(
    ("query", "first", "rest"),
    [
        ("SELECT n FROM 'p'", ["n\n", "1\n"], "23\n"),
        ("SELECT SUM(n) AS n FROM 'p'", ["op,n\n", "+I,1\n"], "-U,1\n+U,24\n"),
    ],
)
def test_a_live_pipe_is_a_stream(stc_path, tmp_path, query, first, rest):
    os.mkfifo(tmp_path / "p")
    command = [stc_path, "run", "--format=csv", "--backend=tcc", "-e", query]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **streams) as job:
        with (tmp_path / "p").open("w") as pipe:
            print("n\n1\n2", end="", file=pipe, flush=True)
            assert [job.stdout.readline(), job.stdout.readline()] == first
            print("3", file=pipe)
        output, errors = job.communicate(timeout=60)
    assert (job.returncode, output) == (0, rest)
    assert ("'p' is still open" in errors) == ("SUM" in query)


def test_a_table_widens_for_later_rows(stc_path):
    command = [stc_path, "run", "--backend=tcc", "-e", "SELECT n FROM '-' LIMIT 2"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **streams) as job:
        print("n\n1", file=job.stdin, flush=True)
        assert [job.stdout.readline() for _ in range(4)][1::2] == ["| n |\n", "| 1 |\n"]
        print("234", file=job.stdin, flush=True)
        assert job.wait(timeout=60) == 0  # The pipe is still open.
        assert job.stdout.read() == "+-----+\n|   n |\n+-----+\n| 234 |\n+-----+\n2 rows in set\n"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT * FROM '-' LIMIT 2", "column1,column2\n1,2\n1,2\n"),
        ("SELECT * FROM '-' LIMIT 0", "column1,column2\n"),
        ("SELECT column2 FROM '-' WHERE column1 = 1 LIMIT 1 OFFSET 500000", "column2\n2\n"),
        ("SELECT COUNT(*) AS n FROM (SELECT * FROM '-' LIMIT 400000)", "n\n400000\n"),
        (
            "SELECT COUNT(*) AS n FROM (SELECT * FROM '-' LIMIT 3), (SELECT * FROM '-' LIMIT 300000)",
            "n\n900000\n",
        ),
    ],
)
def test_a_limit_ends_an_endless_pipe(run, stc_path, query, expected):
    script = 'yes 1,2 | "$0" run --format csv --backend tcc -e "$1"'
    assert run("sh", "-c", script, stc_path, query).stdout == expected


def test_an_endless_table_appears(run, stc_path):
    script = """yes 1,2 | "$0" run --backend tcc -e "TABLE '-'" | head -n 4"""
    assert run("sh", "-c", script, stc_path).stdout.endswith("|       1 |       2 |\n")


def test_a_limit_leaves_other_readers_their_rows(sql, save):
    save("t.csv", "n\n" + "1\n" * 900000)
    query = "SELECT COUNT(*) FROM ((TABLE 't.csv' LIMIT 1) UNION ALL TABLE 't.csv')"
    assert rows(sql(query))[1] == ["900001"]


@pytest.mark.parametrize("count", [2, 300000])
def test_a_bad_row_matters_only_within_the_limit(sql, save, count):
    save("t.csv", "a,b\n" + "1,2\n" * count + "3,4,5\n" + "1,2\n" * 300000)
    query = "SELECT SUM(b) FROM (SELECT * FROM 't.csv' LIMIT {})"
    assert rows(sql(query.format(count)))[1] == [str(2 * count)]
    assert f"t.csv:{count + 2}: expected 2" in sql(query.format(count + 1), status=1).stderr


def test_a_live_pipe_is_sorted_at_its_end(stc_path):
    command = [stc_path, "explain", "-e", "SELECT n FROM '-' ORDER BY n"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as job:
        job.stdin.write(b"n\n1\n")
        job.stdin.flush()
        assert job.wait(timeout=60) == 0


@pytest.mark.parametrize("layout", ["csv", "json"])
def test_one_stc_feeds_another(stc, sql, save, layout):
    save("t.csv", CLEAN)
    first = stc("run", "-e", "SELECT * FROM 't.csv'", "--format", layout)
    assert sql("SELECT * FROM '-'", stdin=first.stdout).stdout == CLEAN
    first = stc("run", "-e", "SELECT SUM(n) FROM (VALUES 1, 2) AS t (n)", "--format", layout)
    assert "is a changelog" in sql("SELECT COUNT(*) FROM '-'", stdin=first.stdout).stderr


def test_check_reads_no_pipe(run, stc_path):
    done = run("sh", "-c", """"$0" check -e "TABLE '-'" && cat""", stc_path, stdin=CLEAN)
    assert done.stdout == CLEAN
    assert "warning: '-' is a pipe" in done.stderr


# ---- Random tables


def random_column(rng):
    """Returns a maker of values, and what turns their text into something to compare."""
    scale = rng.randrange(1, 12)
    return rng.choice(
        [
            (lambda: str(rng.randrange(-(10 ** (2 * scale)), 10 ** (2 * scale))), Decimal),
            (lambda: f"{rng.uniform(-1e9, 1e9):.{scale}f}", Decimal),
            (lambda: repr(rng.random() * 10.0 ** rng.randrange(-30, 30)), Decimal),
            (lambda: f"0{rng.randrange(10**scale)}", str),
            (lambda: f"2024-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}", str),
            (lambda: "x" + "".join(rng.choices('aé😀,;\t|"\n 1', k=scale)) + "x", str),
        ]
    )


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_come_back_whole_and_so_by_their_ddl(sql, save, seed):
    rng = random.Random(seed)
    columns = [random_column(rng) for _ in range(rng.randrange(1, 6))]
    names = ["id", *(f"c`'{i} é" for i in range(len(columns)))]
    table = [
        [str(i), *("" if rng.random() < 0.1 else make() for make, _ in columns)]
        for i in range(rng.randrange(1, 60))
    ]
    readers = [int, *(read for _, read in columns)]
    text = io.StringIO()
    if seed % 3:
        ending = rng.choice(["\n", "\r\n"])
        writer = csv.writer(text, delimiter=rng.choice(",;\t|"), lineterminator=ending)
        writer.writerows([names, *table])
    else:
        for row in table:
            members = [
                f"{json.dumps(name)}: {(json.dumps(v) if read is str else v) if v else 'null'}"
                for name, read, v in zip(names, readers, row, strict=True)
            ]
            print("{" + ", ".join(members) + "}", file=text)
    save("t", text.getvalue())

    def values(body):
        return [
            [read(v) if v else None for read, v in zip(readers, row, strict=True)] for row in body
        ]

    found = rows(sql("SELECT * FROM 't'"))
    assert found[0] == names
    assert values(found[1:]) == values(table)
    ddl = rows(sql("SHOW CREATE TABLE 't'"))[1][0]
    assert rows(sql(f"SET 'execution.runtime-mode' = 'batch'; {ddl}; TABLE t")) == found
