"""Connectors: sockets, standard input, files that are read and written as a job runs, and options."""

import bz2
import contextlib
import gzip
import lzma
import os
import random
import select
import socket
import subprocess
import time

import pytest

from tables import create_table

PATIENCE_SECONDS = 20
BATCH = "SET 'execution.runtime-mode' = 'batch';"


def files(name, columns, path, partitioned_by=None, **options):
    return create_table(
        name, columns, partitioned_by, connector="filesystem", path=path, format="csv", **options
    )


def rows(stc, script, **keywords):
    result = stc("run", "--format=csv", "-e", script, **keywords)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()[1:]


def failure(stc, script):
    return stc("run", "-e", script, status=1).stderr


def read_line(job):
    assert select.select([job.stdout], [], [], PATIENCE_SECONDS)[0], "no output came"
    return job.stdout.readline().decode().rstrip("\n")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def start(stc, tmp_path):
    """Compiles a script and starts the job, with unbuffered pipes."""
    with contextlib.ExitStack() as stack:

        def start_job(script, *flags):
            (tmp_path / "job.sql").write_text(script)
            result = stc("compile", tmp_path / "job.sql", "-o", tmp_path / "job")
            assert (result.returncode, result.stderr) == (0, "")
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            job = stack.enter_context(
                subprocess.Popen([tmp_path / "job", *flags], bufsize=0, **pipes)
            )
            stack.callback(job.kill)
            return job

        yield start_job


@pytest.fixture
def listener():
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(PATIENCE_SECONDS)
        yield server


def orders(listener):
    host, port = listener.getsockname()
    columns = "name STRING, price DOUBLE, username STRING"
    return create_table(
        "orders", columns, connector="socket", hostname=host, port=port, format="csv"
    )


def test_compiled_job_answers_each_line_of_a_socket_before_the_next(start, listener):
    listener.listen()
    query = "SELECT username, AVG(price) FROM orders WHERE price > 60 GROUP BY username"
    job = start(orders(listener) + query, "--format", "retract")
    with listener.accept()[0] as connection:
        connection.sendall(b"java,50,lilei\n")
        assert not select.select([job.stdout], [], [], 0.2)[0]
        connection.sendall(b"hadoop,90,lilei\n")
        assert read_line(job) == "(true,lilei,90.0)"
        connection.sendall(b"flink,70,lilei\n")
        assert read_line(job) == "(false,lilei,90.0)"
        assert read_line(job) == "(true,lilei,80.0)"
    assert job.communicate(timeout=PATIENCE_SECONDS) == (b"", b"")
    assert job.returncode == 0


def test_refused_connection_names_the_table_and_the_address(stc, listener):
    message = failure(stc, orders(listener) + "SELECT * FROM orders")
    for part in ["'orders'", f"127.0.0.1:{listener.getsockname()[1]}", "Connection refused"]:
        assert part in message


@pytest.mark.parametrize("mode, expected", [("", ["+I,1", "-U,1", "+U,3"]), (BATCH, ["3"])])
def test_standard_input_is_read_in_both_modes(stc, mode, expected):
    script = (
        mode + create_table("t", "n INT", connector="stdin", format="csv") + "SELECT SUM(n) FROM t"
    )
    assert rows(stc, script, stdin="1\n2") == expected


@pytest.mark.parametrize("joint", ["UNION ALL", ";"])
def test_standard_input_is_not_shared_out_between_two_readers(stc, joint):
    tables = "".join(create_table(name, "n INT", connector="stdin", format="csv") for name in "tu")
    assert "only once" in failure(stc, f"{tables} SELECT * FROM t {joint} SELECT * FROM u")


def test_named_pipe_is_read_as_its_lines_come(start, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    job = start(files("t", "n INT", tmp_path / "pipe") + "SELECT * FROM t", "--format=changelog")
    with open(tmp_path / "pipe", "wb", buffering=0) as pipe:
        for n in range(3):
            pipe.write(b"%d\n" % n)
            assert read_line(job) == f"+I[{n}]"
    assert job.wait(PATIENCE_SECONDS) == 0


def test_monitored_folder_gives_files_that_come_later(start, tmp_path):
    (tmp_path / "in").mkdir()
    source = files("t", "n INT", tmp_path / "in", **{"source.monitor-interval": "10 ms"})
    job = start(source + "SELECT * FROM t", "--format=changelog")
    for n in range(2):
        (tmp_path / "next").write_text(f"{n}\n")
        (tmp_path / "next").rename(tmp_path / "in" / f"{n}.csv")
        assert read_line(job) == f"+I[{n}]"


def test_idle_unbounded_job_rolls_its_file(start, tmp_path):
    policy = {f"sink.rolling-policy.{key}-interval": "10 ms" for key in ["rollover", "check"]}
    source = create_table("t", "n INT", connector="stdin", format="csv")
    sink = files("u", "n INT", tmp_path / "out", **policy)
    job = start(source + sink + "INSERT INTO u SELECT * FROM t")
    job.stdin.write(b"7\n")
    wait_for(lambda: [path.read_text() for path in tmp_path.glob("out/part-*")] == ["7\n"])
    assert job.poll() is None


def test_stopped_job_without_checkpoints_shows_what_it_has_written(stc, tmp_path):
    source = create_table("t", "n INT", connector="datagen")
    script = source + files("u", "n INT", "out") + "INSERT INTO u SELECT 7 FROM t"
    stc("run", "-e", script, "--stop-after-rows", 1)
    [part] = (tmp_path / "out").iterdir()
    assert part.name.startswith("part-") and set(part.read_text().split()) == {"7"}


@pytest.mark.parametrize("mode", ["", BATCH])
def test_file_rolls_at_its_size(stc, tmp_path, mode):
    sink = files("u", "n INT", "out", **{"sink.rolling-policy.file-size": "4 b"})
    stc("run", "-e", mode + sink + "INSERT INTO u VALUES 1, 2, 3")
    parts = sorted((tmp_path / "out").iterdir())
    assert [part.read_text() for part in parts] == ["1\n2\n", "3\n"]


def test_many_partitions_that_outgrow_memory_lose_no_row(stc, tmp_path):
    sequence = {"fields.n.kind": "sequence", "fields.n.start": 0, "fields.n.end": 1399}
    script = create_table("t", "n INT", connector="datagen", **sequence)
    script += files("u", "s STRING, k INT", "out", "k")
    stc("run", "-e", script + "INSERT INTO u SELECT REPEAT('x', 49997), n % 350 FROM t")
    assert [part.stat().st_size for part in tmp_path.glob("out/*/*")] == [200_000] * 350


COMMIT = {
    "sink.partition-commit.trigger": "partition-time",
    "sink.partition-commit.policy.kind": "success-file",
}


@pytest.mark.parametrize(
    "key, value, words",
    [
        ("partition.time-extractor.timestamp-formatter", "dd.MM.yyyy", None),
        ("partition.time-extractor.timestamp-formatter", "yyyy-MM-dd", "which is not a time"),
        ("sink.partition-commit.watermark-time-zone", "Mars/Base", "unknown time zone"),
        ("sink.partition-commit.success-file.name", "a/b", "the name of a file"),
    ],
)
def test_options_of_partition_commits(stc, tmp_path, key, value, words):
    sink = files("u", "n INT, dt STRING", "out", "dt", **COMMIT, **{key: value})
    done = stc(
        "run", "-e", sink + "INSERT INTO u VALUES (1, '31.01.2024')", status=int(bool(words))
    )
    assert words in done.stderr if words else (tmp_path / "out/dt=31.01.2024/_SUCCESS").exists()


def test_watermark_commits_a_partition_while_the_job_runs(start, tmp_path):
    columns = "ts TIMESTAMP(3), WATERMARK FOR ts AS ts"
    commit = {**COMMIT, "sink.partition-commit.delay": "1 d"}
    job = start(
        create_table("t", columns, connector="stdin", format="csv")
        + files("u", "ts TIMESTAMP(3), dt DATE", tmp_path / "out", "dt", **commit)
        + "INSERT INTO u SELECT ts, CAST(ts AS DATE) FROM t"
    )
    job.stdin.write(b"2024-01-01 10:00:00\n2024-01-02 00:00:01\n")
    wait_for((tmp_path / "out/dt=2024-01-01/_SUCCESS").exists)
    assert not (tmp_path / "out/dt=2024-01-02/_SUCCESS").exists()


def test_partition_values_stay_inside_the_table_and_come_back(stc, tmp_path):
    script = files("t", "n INT, k STRING", tmp_path / "deep/t", "k") + (
        "INSERT INTO t VALUES (1, '../../x'), (2, '..'), (3, CAST(NULL AS STRING)), (4, '%2F');"
        "SELECT * FROM t"
    )
    assert sorted(rows(stc, script)) == ["+I,1,../../x", "+I,2,..", "+I,3,", "+I,4,%2F"]
    parts = list(tmp_path.rglob("part-*"))
    assert len(parts) == 4 and all(part.parent.parent == tmp_path / "deep/t" for part in parts)


def test_overwrite_with_no_rows_empties_the_partition_it_names(stc, tmp_path):
    script = files("t", "n INT, k INT", tmp_path / "t", "k") + (
        "INSERT INTO t VALUES (1, 1), (2, 2);"
        "INSERT OVERWRITE t PARTITION (k = 1) SELECT n FROM t WHERE n > 5;"
        "SELECT * FROM t"
    )
    assert rows(stc, BATCH + script) == ["2,2"]


def test_failed_job_leaves_no_file(stc, tmp_path):
    (tmp_path / "in.csv").write_text("1\n" * 300_000 + "x\n")
    tables = files("t", "n INT", tmp_path / "in.csv") + files("u", "n INT", tmp_path / "out")
    assert "in.csv" in failure(stc, tables + "INSERT INTO u SELECT * FROM t")
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_frames_are_read_whole_or_refused(stc, tmp_path, suffix, codec):
    numbers = [str(n) for n in random.Random(1).choices(range(10**9), k=60_000)]
    text = "\n".join(numbers).encode()
    packed = codec.compress(text[:1000]) + codec.compress(b"") + codec.compress(text[1000:])
    path = tmp_path / f"a.csv.{suffix}"
    script = files("t", "n INT", path) + "SELECT * FROM t"
    path.write_bytes(packed)
    assert rows(stc, script) == [f"+I,{n}" for n in numbers]
    path.write_bytes(packed[:-3])
    assert "cut short" in failure(stc, script)
    path.write_bytes(text)
    assert "cannot decompress" in failure(stc, script)


def test_metadata_describes_a_relative_compressed_file(stc, tmp_path):
    path = tmp_path / "a.csv.gz"
    path.write_bytes(gzip.compress(b"1\n") + gzip.compress(b"2\n"))
    os.utime(path, (0, 86400.5))
    columns = (
        "n INT, p STRING METADATA FROM 'file.path',"
        "m TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time'"
    )
    script = "SET 'table.local-time-zone' = 'UTC';" + files("t", columns, path.name)
    assert rows(stc, script + "SELECT * FROM t", cwd=tmp_path) == [
        f"+I,{n},{path.resolve()},1970-01-02 00:00:00.500" for n in [1, 2]
    ]


def test_bad_partition_value_names_its_file(stc, tmp_path):
    (tmp_path / "t/k=x").mkdir(parents=True)
    (tmp_path / "t/k=x/a.csv").write_text("1\n")
    script = files("t", "n INT, k INT", tmp_path / "t", "k") + "SELECT * FROM t"
    assert "k=x/a.csv" in failure(stc, script)


@pytest.mark.parametrize("standard_error", ["false", "true"])
def test_print_writes_rows_as_flink_does(stc, standard_error):
    options = {"print-identifier": "out", "standard-error": standard_error}
    columns = "s STRING, b BOOLEAN, ts TIMESTAMP(3), x BYTES"
    values = "(CAST(NULL AS STRING), TRUE, TIMESTAMP '2024-02-29 07:08:00', x'01FE')"
    script = (
        create_table("p", columns, connector="print", **options) + f"INSERT INTO p VALUES {values}"
    )
    result = stc("run", "-e", script)
    streams = [result.stdout, result.stderr][:: -1 if standard_error == "true" else 1]
    assert streams == ["out> +I[null, true, 2024-02-29T07:08, [1, -2]]\n", ""]


def test_print_spells_values_as_java_does_after_its_static_partition(stc):
    columns = "d DECIMAL(12, 10), t TIME, m INTERVAL MONTH, s INTERVAL SECOND(3), k INT"
    values = "(0.00000012, TIME '07:08:00', INTERVAL '14' MONTH, INTERVAL '61.5' SECOND)"
    script = create_table("p", columns, "k", connector="print", **{"print-identifier": "out"})
    done = stc("run", "-e", script + f"INSERT INTO p PARTITION (k = 1) VALUES {values}")
    assert done.stdout == "out:k=1> +I[1.200E-7, 07:08, P14M, PT1M1.5S, 1]\n"


def test_blackhole_computes_its_rows(stc, backend):
    tables = create_table("t", "n INT", connector="stdin", format="csv")
    tables += create_table("b", "n INT", connector="blackhole")
    script = tables + "INSERT INTO b SELECT 1 / MIN(n) FROM t"
    command = ["run", "--backend", backend, "-e", script]
    assert stc(*command, stdin="2\n1\n").stdout == ""
    assert "zero" in stc(*command, stdin="2\n0\n", status=1).stderr


@pytest.mark.parametrize(
    "options, parts",
    [
        ({"connector": "filesytem"}, ["unknown connector", "'filesystem'"]),
        ({"connector": "hbase-2.2"}, ["'hbase-2.2' is not supported"]),
        ({"path": "x"}, ["required option 'connector'"]),
        ({"connector": "filesystem", "format": "csv"}, ["required option 'path'"]),
        ({"connector": "stdin", "csv.field-delimiter": ";"}, ["required option 'format'"]),
        ({"connector": "stdin", "fromat": "csv"}, ["unknown option 'fromat'", "mean 'format'"]),
        (
            {"connector": "socket", "hostname": "127.0.0.1", "port": "x", "format": "csv"},
            ["'port'"],
        ),
        ({"connector": "filesystem", "path": "s3://b/k", "format": "csv"}, ["not supported"]),
        ({"connector": "print"}, ["cannot read table 't'"]),
    ],
)
def test_faulty_options_are_named(stc, options, parts):
    result = stc(
        "explain", "-", stdin=create_table("t", "n INT", **options) + "SELECT * FROM t", status=1
    )
    for part in parts:
        assert part in result.stderr


def test_compiled_job_links_only_its_connectors(stc, tmp_path):
    script = create_table("t", "n INT", connector="stdin", format="csv") + "SELECT * FROM t"
    assert stc("compile", "-", "-o", tmp_path / "job", stdin=script).returncode == 0
    job = (tmp_path / "job").read_bytes()
    assert b"<stdin>" in job
    for text in [b"cannot connect to", b"cannot decompress", b"inprogress"]:
        assert text not in job
