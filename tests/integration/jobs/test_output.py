"""The layouts of a query's result."""

import csv
import io
import json
import os
import random
import subprocess

import pytest

from tables import create_table, file_table

WORDS = "CREATE TABLE t (word STRING, n INT) WITH ('connector' = 'stdin', 'format' = 'json');"
SUMS = WORDS + "SELECT word, SUM(n) AS total FROM t GROUP BY word"
BATCH = "SET 'execution.runtime-mode' = 'batch';"
TWO_ROWS = [{"word": "北京"}, {"word": "北京", "n": 2}]


def output(stc, script, records, *flags):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    result = stc("run", "-e", script, *flags, stdin=lines)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize(
    "layout, expected",
    [
        ("csv", ["op,word,total", "+I,北京,", "-U,北京,", "+U,北京,2"]),
        ("changelog", ["+I[北京, null]", "-U[北京, null]", "+U[北京, 2]"]),
        ("retract", ["(true,北京,null)", "(false,北京,null)", "(true,北京,2)"]),
        (
            "json",
            [
                '{"op":"+I","word":"北京","total":null}',
                '{"op":"-U","word":"北京","total":null}',
                '{"op":"+U","word":"北京","total":2}',
            ],
        ),
    ],
)
def test_line_layouts(stc, backend, layout, expected):
    text = output(stc, SUMS, TWO_ROWS, "--format", layout, "--backend", backend)
    assert text.splitlines() == expected


def test_streaming_table_has_the_widths_of_its_types(stc):
    script = "SET 'table.display.max-column-width' = '8';" + SUMS
    assert output(stc, script, TWO_ROWS).splitlines() == [
        "+----+----------+-------------+",
        "| op |     word |       total |",
        "+----+----------+-------------+",
        "| +I |     北京 |      <NULL> |",
        "| -U |     北京 |      <NULL> |",
        "| +U |     北京 |           2 |",
        "+----+----------+-------------+",
        "3 rows in set",
    ]


def test_batch_table_is_fitted(stc):
    assert output(stc, BATCH + SUMS, TWO_ROWS).splitlines() == [
        "+------+-------+",
        "| word | total |",
        "+------+-------+",
        "| 北京 |     2 |",
        "+------+-------+",
        "1 row in set",
    ]


def test_description_is_never_cut_and_has_blanks_for_null(stc):
    name = "a_name_that_is_longer_than_thirty_columns"
    text = output(stc, f"CREATE VIEW v AS SELECT 1 AS {name}; DESCRIBE v", [])
    assert f"| {name} |" in text and "<NULL>" not in text and "| op |" not in text


@pytest.mark.parametrize(
    "layout, expected", [("table", "Empty set\n"), ("csv", "op,word,total\n"), ("json", "")]
)
def test_empty_result(stc, layout, expected):
    assert output(stc, SUMS, [], "--format", layout) == expected


def test_json_keeps_the_kind_apart_from_a_column_named_op(stc):
    assert json.loads(output(stc, "SELECT 1 AS op", [], "--format=json")) == {"_op": "+I", "op": 1}


def test_any_text_survives_csv_and_json(stc):
    generator = random.Random(1)
    records = [
        {"word": "".join(generator.choices('a,"\n\\ \x1b北', k=generator.randrange(6))), "n": n}
        for n in range(500)
    ]
    script = BATCH + WORDS + "SELECT * FROM t"
    lines = output(stc, script, records, "--format=json").splitlines()
    assert [json.loads(line) for line in lines] == records
    parsed = csv.DictReader(io.StringIO(output(stc, script, records, "--format=csv")))
    assert [{**row, "n": int(row["n"])} for row in parsed] == records


@pytest.fixture
def job(stc, tmp_path):
    result = stc("compile", "-", "-o", tmp_path / "job", stdin=WORDS + "SELECT * FROM t")
    assert (result.returncode, result.stderr) == (0, "")
    return tmp_path / "job"


def test_closed_pipe_ends_the_job_quietly(job):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([job], bufsize=0, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b'{"n": 1}\n')
        assert process.wait(20) == 0
        assert process.stderr.read() == b""


def test_full_output_is_an_error(job):
    with open("/dev/full", "wb") as full:
        result = subprocess.run([job], input=b'{"n": 1}\n', stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 1
    assert b"standard output: No space left on device" in result.stderr


def into_closed_pipe(*command, cwd):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        return subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, text=True, cwd=cwd)


def test_closed_pipe_warns_of_each_table_that_is_left_unwritten(stc_path, tmp_path):
    tables = "".join(file_table(name, "n INT", name, "csv") for name in ["a", "b", "c"])
    script = f"""{tables} {create_table("p", "n INT", connector="print")}
        INSERT INTO a VALUES (1);
        EXECUTE STATEMENT SET BEGIN INSERT INTO p VALUES (1); INSERT INTO b VALUES (1); END;
        INSERT INTO c VALUES (1)"""
    done = into_closed_pipe(stc_path, "run", "-e", script, cwd=tmp_path)
    assert done.returncode == 0
    assert done.stderr.splitlines() == [
        f"warning: table '{name}': its INSERT has not finished, as the reader of the output has left"
        for name in ["b", "c"]
    ]


def test_closed_pipe_ends_explain_quietly(stc_path, tmp_path):
    done = into_closed_pipe(stc_path, "explain", "-e", "SELECT 1", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("closing", ["<&-", ">&-"])
def test_a_standard_stream_that_is_closed_is_an_error(run, stc_path, job, closing):
    for command in [[job], [stc_path, "run", "--backend", "tcc", "-e", SUMS]]:
        done = run("sh", "-c", f'exec "$@" {closing}', "sh", *command, status=1)
        assert "Bad file descriptor" in done.stderr


@pytest.mark.parametrize(
    "raw", [b"\xff", b'caf\xc3\xa9 "\xc3" and more\n\xe2\x82', b"12345678\x80"]
)
def test_json_holds_only_utf8(stc, raw):
    done = stc("run", "-e", f"SELECT CAST(x'{raw.hex()}' AS STRING) AS s", "--format", "json")
    assert raw.decode(errors="replace") in json.loads(done.stdout).values()
