"""What --http says of a job, in /metrics and to the page."""

import contextlib
import json
import re
import sqlite3

from conftest import ROOT
from served_job import CLICKS, COUNTS, ODD_NAME, ODD_NAMES, serving_script

LABEL = r'(\w+)="((?:[^"\\]|\\[\\"n])*)"'


def scrape(job):
    """Returns (metric, labels, value) for each sample, and checks that no series repeats."""
    lines = [line for line in job.request("/metrics").text.split("\n")[:-1] if line[0] != "#"]
    found = [re.fullmatch(r"(\w+)(\{.*\})? (-?\d+(?:\.\d+)?)", line).groups() for line in lines]
    assert len({(metric, labels) for metric, labels, _ in found}) == len(found)
    return [
        (
            metric,
            {k: json.loads(f'"{v}"') for k, v in re.findall(LABEL, labels or "")},
            float(value),
        )
        for metric, labels, value in found
    ]


def values(samples, metric, **labels):
    return [
        value for name, its, value in samples if name == metric and labels.items() <= its.items()
    ]


def test_metrics_follow_the_rows(stc_path):
    with serving_script(stc_path, CLICKS + COUNTS) as job:
        job.wait_for_rows(0)
        assert values(scrape(job), "stc_watermark_timestamp_seconds") == []
        rows = "a,1\nb,2\na,12\nlate,3\n"
        job.feed(rows)
        job.wait_for_status(
            lambda status: status["stages"][1]["late_rows"] and status["stages"][2]["rows_out"] == 2
        )
        samples = scrape(job)
        assert values(samples, "stc_rows_in_total", kind="source", name="scan clicks") == [4]
        assert values(samples, "stc_io_bytes_total", kind="source") == [len(rows)]
        assert values(samples, "stc_rows_out_total", kind="sink") == [2]
        assert values(samples, "stc_late_rows_total", pipeline="2") == [1]
        assert values(samples, "stc_watermark_timestamp_seconds", pipeline="2") == [12]
        assert values(samples, "stc_watermark_lag_seconds", pipeline="2")[0] > 1e9
        assert values(samples, "stc_state_bytes")[0] > 0
        assert values(samples, "stc_checkpoints_total") == []
        job.finish()


def test_checkpoints_are_counted(stc_path, tmp_path):
    script = """CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100');
                SELECT COUNT(*) FROM t"""
    flags = ["--checkpoint-dir", tmp_path / "saved", "--checkpoint-interval", "20ms"]
    with serving_script(stc_path, script, *flags) as job:
        job.wait_for_status(lambda status: status["checkpoints"]["count"] >= 2)
        samples = scrape(job)
        assert values(samples, "stc_checkpoints_total")[0] >= 2
        assert values(samples, "stc_checkpoint_failures_total") == [0]
        assert values(samples, "stc_last_checkpoint_timestamp_seconds")[0] > 1e9


def test_one_server_lasts_for_all_steps(stc_path):
    with serving_script(stc_path, f"SELECT 1; {CLICKS}{COUNTS} SELECT 2") as job:
        job.wait_for_status(lambda status: status["step"] == 2)
        samples = scrape(job)
        assert values(samples, "stc_steps") == [3]
        assert values(samples, "stc_rows_in_total", step="2", name="scan clicks") == [0]


def test_names_stay_text(stc_path):
    with serving_script(stc_path, ODD_NAMES) as job:
        status = job.wait_for_rows(0)
        assert status["name"] == ODD_NAME and "</script>" in status["stages"][0]["name"]
        assert values(scrape(job), "stc_job_info", name=ODD_NAME) == [1]
        assert "<img" not in job.request("/").text


def test_no_option_shows(stc_path, tmp_path):
    script = f"""{CLICKS}
        CREATE TABLE a (page STRING) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = 'hunter2_a');
        CREATE TABLE b WITH ('path' = '${{env:OUT}}') LIKE a;
        CREATE TABLE c WITH ('path' = 'c') LIKE a;
        CREATE TABLE d (page STRING) WITH (
          'connector' = 'jdbc', 'url' = 'jdbc:sqlite:hunter2.db', 'table-name' = 'd',
          'username' = 'hunter2', 'password' = 'hunter2');
        EXECUTE STATEMENT SET BEGIN
          {"".join(f"INSERT INTO {sink} SELECT page FROM clicks;" for sink in "abcd")}
        END;"""
    with contextlib.closing(sqlite3.connect(tmp_path / "hunter2.db")) as database:
        database.execute("CREATE TABLE d (page TEXT)")
    keywords = {"env": {"OUT": "hunter2_b"}, "cwd": tmp_path}
    with serving_script(stc_path, script, "--option", "c.path=hunter2_c", **keywords) as job:
        job.feed("a,1\n")
        status = job.wait_for_rows(1)
        assert {stage["name"] for stage in status["stages"]} >= set("abcd")
        for path in ["/", "/metrics", "/status.json"]:
            assert "hunter2" not in job.request(path).text


def test_the_manual_lists_every_metric():
    written = re.findall(r'"(stc_\w+)"', (ROOT / "runtime/monitor/http/metrics.c").read_text())
    listed = re.findall(r"`(stc_\w+)`", (ROOT / "docs/http.md").read_text())
    assert set(listed) - {"stc_set_job_flag"} == set(written)
