"""A jar that `java` runs, with no cluster."""

import contextlib
import subprocess
import time
from pathlib import Path

from flink_jars import (
    CHEAP_FLAGS,
    JAVA_ENVIRONMENT,
    committed_lines,
    compile_jar,
    flink_class_path,
    run_locally,
)

LOOPBACK = {"0100007F", "0000000000000000FFFF00000100007F"}  # 127.0.0.1, as /proc writes it.

# Each row is state of 6 MB, and a parcel of many network buffers.
SCRIPT = """
SET 'rest.bind-address' = '127.0.0.2';
SET 'taskmanager.numberOfTaskSlots' = '1';
SET 'parallelism.default' = '3';
SET 'state.backend' = 'rocksdb';
SET 'execution.checkpointing.interval' = '500 ms';
CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '2',
    'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '4');
CREATE TABLE sizes (n BIGINT, size INT)
WITH ('connector' = 'filesystem', 'path' = 'out', 'format' = 'csv');
INSERT INTO sizes SELECT n, CHAR_LENGTH(text) FROM numbers JOIN (
    SELECT n AS m, REPEAT(CAST(n AS STRING), 6000000) AS text FROM numbers)
ON n = m AND text <> CAST(n AS STRING);
"""


def bound_addresses(process):
    links = set()
    with contextlib.suppress(OSError):  # It closes files meanwhile, and ends.
        for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
            links.add(str(descriptor.readlink()))
    tables = [Path("/proc/net", kind) for kind in ("tcp", "tcp6", "udp", "udp6")]
    lines = [line for table in tables if table.exists() for line in table.read_text().splitlines()]
    return {row[1].split(":")[0] for row in map(str.split, lines) if f"socket:[{row[9]}]" in links}


def test_a_run_stays_on_loopback_prints_nothing_and_leaves_only_its_output(tmp_path):
    scratch, log = tmp_path / "scratch", tmp_path / "log"
    scratch.mkdir()
    class_path = f"{compile_jar(tmp_path, SCRIPT)}:{flink_class_path()}"
    flags = [*CHEAP_FLAGS, f"-Djava.io.tmpdir={scratch}", "-cp", class_path]
    with log.open("w") as output:
        process = subprocess.Popen(
            ["java", *flags, "stc.flink.Main"],
            cwd=tmp_path,
            env=JAVA_ENVIRONMENT,
            stdout=output,
            stderr=output,
        )
    addresses, deadline = set(), time.monotonic() + 300
    try:
        while process.poll() is None and time.monotonic() < deadline:
            addresses |= bound_addresses(process)
            time.sleep(0.2)
    finally:
        process.kill()
    assert (process.wait(), log.read_text()) == (0, "")
    assert addresses and addresses <= LOOPBACK
    assert committed_lines(tmp_path / "out") == [f"{n},6000000" for n in range(1, 5)]
    assert list(scratch.iterdir()) == []


def test_a_failure_is_one_line_and_status_1(tmp_path):
    jar = compile_jar(tmp_path, SCRIPT)
    failed = run_locally(jar, "-Dtaskmanager.memory.managed.size=6 mb", status=1)
    assert failed.stdout == ""
    assert failed.stderr.splitlines()[-1].startswith("error: the job has reached its memory limit")
    assert "\tat " not in failed.stderr
    refused = run_locally(jar, "--threads", 2, status=1)
    assert refused.stderr == "error: unknown flag '--threads'; try --help\n"


def test_a_missing_path_is_told_once(tmp_path):
    files = "(t STRING) WITH ('connector' = 'filesystem', 'format' = 'raw', 'path' = '{}');"
    script = f"CREATE TABLE s {files.format('absent')} CREATE TABLE o {files.format('out')}"
    failed = run_locally(compile_jar(tmp_path, script + "INSERT INTO o TABLE s;"), status=1)
    told = f"error: table 's': cannot read '{tmp_path}/absent': No such file or directory\n"
    assert (failed.stdout, failed.stderr) == ("", told)
