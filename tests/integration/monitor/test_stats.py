"""--stats, at the end of a job and on SIGUSR1."""

import re
import signal
import subprocess

import pytest

from durable import start
from tables import create_table, file_table

COLUMNS = "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts"
EVENTS = file_table("t", COLUMNS, "t.csv", "csv")
WINDOWS = "SELECT k, COUNT(*) FROM t WHERE k < 3 GROUP BY k, TUMBLE(ts, INTERVAL '10' SECOND);"
HEADINGS = ["in", "out", "late", "keys", "state", "peak", "busy", "watermark"]


def pipelines(text):
    """The rows of the table, by their number and name."""
    rows = [re.split(r"  +", line) for line in re.findall(r"(?m)^\d+ .*", text)]
    return {row[0]: dict(zip(HEADINGS, row[1:], strict=True)) for row in rows}


def pick(row, *headings):
    return [row[heading] for heading in headings]


def write_events(tmp_path, *more):
    lines = [f"{n % 4},2024-01-01 00:00:{n // 20:02}\n" for n in range(1000)]
    (tmp_path / "t.csv").write_text("".join([*lines, *more]))


@pytest.mark.parametrize("flags", [[], ["--threads", 3, "--chunk-bytes", 200]])
def test_rows_late_rows_and_watermarks_are_exact(sql, tmp_path, backend, flags):
    write_events(tmp_path, *["1,2024-01-01 00:00:03\n"] * 7)
    done = sql(EVENTS + WINDOWS, "--stats", "--backend", backend, *flags)
    table = pipelines(done.stderr)
    assert "stats: 1007 rows read and 15 written" in done.stderr
    assert pick(table["1 scan t"], "in", "out") == ["1007", "757"]
    assert pick(table["2 window aggregate"], "in", "out", "late") == ["757", "15", "7"]
    assert table["2 window aggregate"]["watermark"] == "2024-01-01 00:00:49, ended"
    assert pick(table["3 result"], "in", "out") == ["15", "15"]
    assert done.stdout == sql(EVENTS + WINDOWS, "--backend", "tcc").stdout


@pytest.mark.parametrize(
    ("query", "last", "count"),
    [
        ("SELECT k, 1 FROM t WHERE k < 3", "1 scan t", 750),
        (WINDOWS, "2 window aggregate", 15),
        ("VALUES (1, 1), (2, 2)", "1 values", 2),
    ],
)
def test_a_blackhole_counts_its_rows(sql, tmp_path, backend, query, last, count):
    write_events(tmp_path)
    script = EVENTS + create_table("void", "k INT, n BIGINT", connector="blackhole")
    flags = ["--stats", "--backend", backend, "--threads", 3, "--chunk-bytes", 200]
    stats = sql(f"{script} INSERT INTO void {query}", *flags).stderr
    assert f" and {count} written" in stats
    assert pipelines(stats)[last]["out"] == str(count)


def test_rows_that_are_set_aside_do_not_count_as_written(sql, tmp_path):
    write_events(tmp_path, *["1,2024-01-01 00:00:03\n"] * 7)
    options = {"path": "t.csv", "format": "csv", "late-rows.path": "late"}
    script = create_table("t", COLUMNS, connector="filesystem", **options) + WINDOWS
    stats = sql(script, "--stats").stderr
    assert "7 rows were set aside" in stats
    assert "stats: 1007 rows read and 15 written" in stats


def test_operators_are_named_as_explain_names_them(sql, stc, tmp_path):
    write_events(tmp_path)
    stats = sql(EVENTS + WINDOWS, "--stats").stderr
    plan = stc("explain", "script.sql").stdout.partition("== Physical plan ==")[2]
    explained = re.findall(r"(?m)^  (?:\d+\. )?([A-Z].*?)(?:  changes=.*)?$", plan)
    listed = re.findall(r"(?m)^    (.*?)(?:\.\.\.)?$", stats)
    assert len(listed) == len(explained) > 5
    assert all(whole.startswith(start) for whole, start in zip(explained, listed, strict=True))


def test_state_and_checkpoints_count_from_the_restore(sql, tmp_path):
    write_events(tmp_path)
    script = EVENTS + "SELECT k, COUNT(*) FROM t GROUP BY k"
    flags = ["--stats", "--checkpoint-dir", "saved", "--chunk-bytes", 1000, "--threads", 1]
    first = sql(script, *flags, "--stop-after-rows", 100).stderr
    assert (tmp_path / "saved" / re.search(r"checkpoint-\d+", first)[0]).exists()
    second = sql(script, *flags).stderr
    before, after = (pipelines(text)["2 aggregate"] for text in (first, second))
    assert int(before["in"]) + int(after["in"]) == 1000
    assert before["keys"] == after["keys"] == "4"
    assert re.fullmatch(r"[\d.]+ KiB|[1-9]\d* B", before["state"])
    assert re.search(r"Checkpoints: [1-9]\d* stored, 0 failed; the last, .* wrote [1-9]", first)


def test_each_step_has_a_table_and_an_error_comes_after_it(sql, tmp_path):
    write_events(tmp_path, "oops,2024-01-01 00:00:59\n")
    done = sql(EVENTS + "SELECT 1; SELECT k FROM t", "--stats", status=1)
    assert re.findall(r"stats: (step . of .)", done.stderr) == ["step 1 of 2", "step 2 of 2"]
    assert done.stderr.splitlines()[-1].startswith("error: t.csv:1001")


def test_names_cannot_send_escapes_and_wide_ones_line_up(sql, tmp_path):
    write_events(tmp_path)
    script = file_table("`表\x1b[2J\nx`", COLUMNS, "t.csv", "csv") + "SELECT k FROM `表\x1b[2J\nx`"
    lines = sql(script, "--stats").stderr.splitlines()
    assert "\x1b" not in "".join(lines)
    assert lines[2].startswith(r"1 scan 表\u001B[2J\nx")
    assert lines[2].index("1000") + len("1000") + 1 == lines[1].index("Rows in") + len("Rows in")


def test_sigusr1_prints_the_table_and_the_job_goes_on(stc_path, tmp_path):
    script = create_table("t", "k INT", connector="stdin", format="csv")
    script += "SELECT k, COUNT(*) FROM t GROUP BY k"
    command = [stc_path, "run", "-e", script, "--format", "changelog", "--backend", "tcc"]
    with start(command, tmp_path, stdin=subprocess.PIPE) as job:
        job.stdin.write("1\n2\n")
        job.stdin.flush()
        assert job.stdout.readline() == "+I[1, 1]\n"
        job.send_signal(signal.SIGUSR1)
        assert job.stderr.readline().startswith("stats: 2 rows read")
        job.stdin.write("3\n")
        job.stdin.close()
        assert job.stdout.read() == "+I[2, 1]\n+I[3, 1]\n"
        assert pipelines(job.stderr.read())["2 aggregate"]["keys"] == "2"
        assert job.wait() == 0


def test_a_restored_stall_names_no_row_time_that_it_cannot_know(sql, stc_path, tmp_path):
    """Only a row tells how far the watermark trails, and none comes after the restore."""
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "t.csv").write_text("1,2024-01-01 00:00:06\n")
    options = {"path": "in", "format": "csv", "source.monitor-interval": "1 s"}
    columns = COLUMNS + " - INTERVAL '5' SECOND"
    script = create_table("t", columns, connector="filesystem", **options) + WINDOWS
    flags = ["--checkpoint-dir", "saved", "--backend", "tcc", "--stats"]
    sql(script, *flags, "--stop-after-rows", 1)
    with start([stc_path, "run", "script.sql", *flags], tmp_path) as job:
        assert any(line.startswith("warning: window aggregate") for line in job.stderr)
        job.terminate()
        stall = job.stderr.read().partition("Stalled: ")[2]
    assert "\n  It takes a row that moves its watermark to 2024-01-01 00:00:09.999," in stall
