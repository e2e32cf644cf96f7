"""The filesystem connector on a cluster, against the standalone job."""

import bz2
import gzip
import lzma
import os
import random
import shutil
import subprocess
import zipfile
import zlib
from pathlib import Path

import pytest

from conftest import ENVIRONMENT
from flink_cluster import Cluster, Refusal
from flink_jars import CHEAP_FLAGS, committed_lines, compile_jar, flink_class_path

PAIR = "k INT, t STRING"
BATCH = "SET 'execution.runtime-mode' = 'batch';"


def table(name, columns=PAIR, path=None, form="csv", keys=None, options=None):
    given = {"connector": "filesystem", "path": path or name, "format": form, **(options or {})}
    listed = ", ".join(f"'{key}' = '{value}'" for key, value in given.items())
    partitions = f"PARTITIONED BY ({keys})" if keys else ""
    return f"CREATE TABLE {name} ({columns}) {partitions} WITH ({listed});\n"


def together(inserts):
    return "EXECUTE STATEMENT SET BEGIN\n" + "".join(f"{one};\n" for one in inserts) + "END;\n"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def pairs(count, start=0):
    return "".join(f"{k},text {k}\n" for k in range(start, start + count))


def by_folder(root):
    """The sorted lines of the visible files in each folder, and the names of all other files."""
    found = {}
    for path in root.rglob("*"):
        name = path.relative_to(root)
        if path.is_file() and path.name[0] in "._":
            found[str(name)] = []
        elif path.is_file():
            found.setdefault(str(name.parent), []).extend(path.read_text().splitlines())
    return {name: sorted(lines) for name, lines in found.items()}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    plugins = tmp_path_factory.mktemp("plugins")
    classes = tmp_path_factory.mktemp("classes")
    source = Path(__file__).with_name("SlowFileSystem.java")
    flags = [f"-J{flag}" for flag in CHEAP_FLAGS]
    command = ["javac", *flags, "-proc:none", "-cp", flink_class_path(), "-d", classes, source]
    subprocess.run(command, check=True)
    (plugins / "slow").mkdir()
    with zipfile.ZipFile(plugins / "slow" / "slow.jar", "w") as jar:
        jar.writestr("META-INF/services/org.apache.flink.core.fs.FileSystemFactory", source.stem)
        for path in classes.iterdir():
            jar.write(path, path.name)
    env = {"FLINK_PLUGINS_DIR": str(plugins), "LC_ALL": "C.UTF-8"}
    with Cluster(tmp_path_factory.mktemp("cluster"), env=env) as running:
        yield running


@pytest.fixture(scope="module")
def standalone(cluster, stc_path):
    """Runs a script in the cluster's folder, so that relative paths mean the same to both."""

    def run_script(script):
        command = [stc_path, "run", "--format", "csv", "-e", script]
        done = subprocess.run(command, cwd=cluster.folder, env=ENVIRONMENT, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return run_script


def run_both(cluster, standalone, name, script, old_files=None):
    """Returns the folders that the cluster and the standalone job had as NAME, which they wrote."""
    folder = cluster.folder / name
    write(folder, old_files or {})
    standalone(script)
    wanted = folder.rename(folder.with_suffix(".wanted"))
    write(folder, old_files or {})
    cluster.run(compile_jar(cluster.folder, script, name=name), parallelism=2)
    return folder, wanted


# ---- Reading

TIMED = "k INT, t AS TO_TIMESTAMP_LTZ(k, 0), WATERMARK FOR t AS t"
WINDOWS = """SELECT CAST(COUNT(*) AS INT), CAST(window_start AS STRING)
FROM TABLE(TUMBLE(TABLE {}, DESCRIPTOR(t), INTERVAL '100' SECOND)) GROUP BY window_start, window_end"""
METADATA = """k INT, _day STRING, p STRING METADATA FROM 'file.path', n STRING METADATA FROM 'file.name',
s BIGINT METADATA FROM 'file.size', m TIMESTAMP_LTZ(3) METADATA FROM 'file.modification-time'"""
ALL = "SELECT * FROM {}"
SCANS = {
    "plain": ({"path": "./in/plain/"}, ALL),
    "wide": ({"options": {"csv.charset": "UTF-16"}}, ALL),
    "objects": ({"form": "json", "options": {"source.path.regex-pattern": r".*/(a\.json|b)"}}, ALL),
    "packed": ({"form": "avro"}, ALL),
    "lines": ({"columns": "t STRING", "form": "raw"}, "SELECT CHAR_LENGTH(t), t FROM {}"),
    "parts": (
        {"columns": METADATA, "keys": "_day"},
        "SELECT k, CONCAT_WS(' ', _day, p, n, CAST(s AS STRING), CAST(m AS STRING)) FROM {} "
        "WHERE _day IS NULL OR _day <> 'bad'",
    ),
    "changes": ({"form": "debezium-json"}, ALL),
    "late": ({"columns": TIMED}, WINDOWS),
    "rising": ({"columns": TIMED}, WINDOWS),
}


def numbered_changes(seeded):
    """Files with names of all kinds of digits, each of which inserts a row that holds its name."""
    names = {"".join(seeded.choices("0019a.", k=seeded.randint(1, 5))) for _ in range(150)}
    change = '{{"before": null, "after": {{"k": 0, "t": "{}"}}, "op": "c"}}\n'
    return {f"changes/f{name}": change.format(name) for name in names}


def inputs(seeded):
    quoted = "".join(f'"line\n{"x" * seeded.randrange(40)}",{k}\n' for k in range(30000))
    return {
        "plain/big": "\ufefft,k\n" + quoted,
        "plain/empty": "",
        "plain/10:30 \\ %41 ?#é.csv": "1,no line break",
        "plain/long": f"2,{'y' * 1500000}\n",
        "plain/below/a.gz": gzip.compress(pairs(40000).encode(), 1) * 2,
        "plain/below/b.bz2": bz2.compress(pairs(5).encode()),
        "plain/below/c.xz": lzma.compress(pairs(6).encode()),
        "plain/below/d.deflate": zlib.compress(pairs(7).encode()),
        "plain/below/e.zst": subprocess.check_output(["zstd"], input=pairs(40000).encode()),
        "lines/a": pairs(30000) + "\né",
        "plain/.hidden": "bad",
        "plain/_hidden/a": "bad",
        "wide/a": ("k,t\n" + pairs(20000) + "1,é€😀\n").encode("utf-16"),
        "wide/b.gz": gzip.compress(pairs(3).encode("utf-16")),
        "objects/a.json": '{"k": 1, "t": "a"}\n',
        "objects/b/c": '{"t": "c"}',
        "objects/c.json": "bad",
        "parts/_day=a%3Ab/f": "1\n2\n",
        "parts/_day=__DEFAULT_PARTITION__/g": "3\n",
        "parts/_day=bad/f": "bad",
        "parts/stray": "bad",
        "late/only": "".join(f"{k - seeded.randrange(150)}\n" for k in range(200, 3000)),
        **{f"rising/{n}": "".join(f"{n * 250 + k}\n" for k in range(250)) for n in range(12)},
        **numbered_changes(seeded),
    }


@pytest.fixture(scope="module")
def scanned(cluster, standalone):
    write(cluster.folder / "in", inputs(random.Random(1)))
    packed = table("packed", path="in/packed", form="avro") + table("s", path="in/plain/below")
    standalone(packed + "INSERT INTO packed SELECT * FROM s;" * 2)
    script, inserts = "", []
    for name, (keywords, query) in SCANS.items():
        form = "debezium-json" if name == "changes" else "json"
        script += table(name, **{"path": f"in/{name}", **keywords})
        script += table(f"{name}_out", path=f"scans/{name}", form=form)
        inserts.append(f"INSERT INTO {name}_out {query.format(name)}")
    return run_both(cluster, standalone, "scans", script + together(inserts))


@pytest.mark.parametrize("name", SCANS)
def test_a_scan_gives_the_rows_of_the_standalone_job(scanned, name):
    found, wanted = (by_folder(folder / name) for folder in scanned)
    assert wanted["."]
    assert found == wanted


def test_a_changelog_is_read_in_the_order_of_its_names(scanned):
    (found,), (wanted,) = ((folder / "changes").iterdir() for folder in scanned)
    assert found.read_text() == wanted.read_text()


@pytest.fixture(scope="module")
def copier(cluster):
    script = table("s") + table("o", path="copied") + "INSERT INTO o SELECT * FROM s;"
    return compile_jar(cluster.folder, script, name="copier")


@pytest.mark.parametrize(
    "files, message",
    [
        ({}, "table 's': cannot read '{}': No such file or directory"),
        ({"a": pairs(40000) + "x,y\n"}, "{}/a:40001: "),
        ({"a.gz": gzip.compress(b"1,a\n")[:-4]}, "'{}/a.gz': the compressed data is cut short"),
    ],
)
def test_bad_input_is_named(cluster, copier, tmp_path, files, message):
    write(tmp_path / "in", files)
    job = cluster.run(copier, f"--option=s.path={tmp_path}/in", state="FAILED")
    assert message.format(tmp_path / "in") in job.failures()


def test_a_pipe_is_refused(cluster, copier, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    job = cluster.run(copier, f"--option=s.path={tmp_path}", state="FAILED")
    assert f"'{tmp_path}/pipe': a pipe or a device cannot be read on a cluster" in job.failures()


def test_a_file_uri_cannot_name_a_host(cluster, copier):
    with pytest.raises(Refusal, match="table 's': option 'path' must be a local path or"):
        cluster.submit(copier, "--option=s.path=file://data/in")


@pytest.fixture(scope="module")
def monitor(cluster):
    script = "SET 'table.local-time-zone' = 'UTC';" + table("o", path="monitored")
    script += table("s", TIMED, options={"source.monitor-interval": "50 ms"})
    return compile_jar(
        cluster.folder, f"{script} INSERT INTO o {WINDOWS.format('s')};", name="monitor"
    )


def test_a_monitored_folder_closes_windows_with_one_file(cluster, monitor, tmp_path):
    write(tmp_path, {"in/a": "1\n2\n150\n", "b": "160\n250\n"})
    paths = [f"--option=s.path={tmp_path}/in", f"--option=o.path={tmp_path}/out"]
    settings = {"execution.checkpointing.interval": "200 ms"}
    job = cluster.submit(monitor, *paths, parallelism=2, settings=settings)
    job.wait_until(lambda: committed_lines(tmp_path / "out"), "the first window")
    (tmp_path / "b").rename(tmp_path / "in" / "b")
    job.wait_until(lambda: len(committed_lines(tmp_path / "out")) > 1, "the second window")
    assert committed_lines(tmp_path / "out") == [
        '2,"1970-01-01 00:00:00.000"',
        '2,"1970-01-01 00:01:40.000"',
    ]
    shutil.rmtree(tmp_path / "in")
    assert f"cannot read '{tmp_path}/in'" in job.wait("FAILED").failures()


def test_an_endless_job_without_checkpoints_is_warned(cluster, monitor):
    log = cluster.folder / "jobmanager" / "server.log"
    warning = "warning: table 'o': its input has no end, and files appear only at checkpoints"
    assert warning not in log.read_text()
    cluster.submit(monitor, "--option=s.path=absent").wait("FAILED")
    assert warning in log.read_text()


# ---- Writing


@pytest.fixture(scope="module")
def written(cluster, standalone):
    odd = ["a/b", "10:30", " é ", "%41", "..", "\\", ""]
    write(cluster.folder, {"rows/a": pairs(3000), "rows/b": pairs(3000, 3000)})
    write(cluster.folder, {"odd": "".join(f'{k},"{t}"\n' for k, t in enumerate(odd)) + "9,\n"})
    rolling = {"csv.header": "true", "sink.rolling-policy.file-size": "8 kb"}
    script = table("s", path="rows") + table("odd")
    script += table("parts", path="sinks/parts", keys="t")
    script += table("rolled", path="sinks/rolled", options=rolling)
    script += table("packed", path="sinks/packed", form="avro", options={"avro.codec": "deflate"})
    script += table("nothing", path="sinks/nothing")
    inserts = [
        "INSERT INTO parts SELECT * FROM odd",
        "INSERT INTO parts PARTITION (t = 'a/b') SELECT k FROM s",
        "INSERT INTO rolled SELECT * FROM s",
        "INSERT INTO packed SELECT * FROM s",
        "INSERT INTO nothing SELECT * FROM s WHERE k < 0",
    ]
    return run_both(cluster, standalone, "sinks", script + together(inserts))


def test_two_inserts_fill_the_same_partitions(written):
    found, wanted = (by_folder(folder / "parts") for folder in written)
    assert len(wanted) == 7
    assert found == wanted


def test_each_rolled_file_has_a_header(written):
    texts = [path.read_text() for path in (written[0] / "rolled").iterdir()]
    assert all(text.startswith("k,t\n") and len(text) < 2 * 8192 for text in texts)
    rows = [line for text in texts for line in text.splitlines()[1:]]
    assert sorted(rows) == [
        line for line in committed_lines(written[1] / "rolled") if line != "k,t"
    ]


def test_avro_files_are_whole(written, standalone):
    query = "SELECT * FROM packed;"
    found, wanted = (
        standalone(table("packed", path=f / "packed", form="avro") + query) for f in written
    )
    assert wanted.count("\n") > 6000
    assert sorted(found.splitlines()) == sorted(wanted.splitlines())


def test_an_empty_result_is_an_empty_folder(written):
    assert list((written[0] / "nothing").iterdir()) == []


def test_a_batch_overwrites_and_marks_as_the_standalone_job_does(cluster, standalone):
    marked = {"sink.partition-commit.policy.kind": "success-file"}
    script = BATCH + "SET 'execution.checkpointing.interval' = '100 ms';"
    script += table("whole", path="link/../whole", options=marked)
    script += table("dynamic_parts", path="batch/dynamic", keys="k", options=marked)
    script += table("named", path="batch/named", keys="k")
    inserts = [
        "INSERT OVERWRITE whole SELECT k + 1, t FROM whole",
        "INSERT OVERWRITE dynamic_parts VALUES (1, 'new'), (3, 'new')",
        "INSERT OVERWRITE named PARTITION (k = 1) SELECT t FROM (VALUES ('x')) AS v(t) WHERE t = ''",
    ]
    (cluster.folder / "link").symlink_to("batch/named")
    old = {"whole/a": pairs(3), "whole/below/b": pairs(2), "whole/_kept": ""}
    old |= {f"{name}/k={k}/old": "old\n" for name in ("dynamic", "named") for k in ("1", "01", "2")}
    folders = run_both(cluster, standalone, "batch", script + together(inserts), old)
    found, wanted = map(by_folder, folders)
    assert {"whole/_SUCCESS", "dynamic/k=3/_SUCCESS", "named/k=2"} <= wanted.keys()
    assert found == wanted


def marking(trigger, delay):
    given = {"policy.kind": "success-file", "trigger": trigger, "delay": delay}
    return {f"sink.partition-commit.{key}": value for key, value in given.items()}


def marked_folders(root):
    return sorted(path.parent.name for path in root.glob("*/_SUCCESS"))


def days_script(source_options=None):
    """Copies numbers of days to tables that are complete after two days, at once, and never."""
    script = "SET 'table.local-time-zone' = 'UTC';"
    timed = "k INT, t AS TO_TIMESTAMP_LTZ(k * 86400, 0), WATERMARK FOR t AS t"
    script += table("s", timed, "days", options=source_options)
    sinks = {
        "timed": {**marking("partition-time", "2 d"), "sink.parallelism": 2},
        "prompt": marking("process-time", "0 s"),
        "slow": marking("process-time", "1 h"),
    }
    for name, options in sinks.items():
        script += table(name, path=f"marks/%41 ?#é/{name}", keys="t", options=options)
    query = "SELECT k, DATE_FORMAT(t, 'yyyy-MM-dd') FROM s"
    return script + together(f"INSERT INTO {name} {query}" for name in sinks)


@pytest.mark.parametrize("interval", [None, "100 ms"])
def test_the_end_of_a_stream_marks_every_partition(cluster, standalone, interval):
    for name in ("marks", "marks.wanted"):
        shutil.rmtree(cluster.folder / name, ignore_errors=True)
    write(cluster.folder, {"days/a": "0\n1\n" * 50000, "days/b": "5\n"})
    script = f"SET 'execution.checkpointing.interval' = '{interval}';" if interval else ""
    found, wanted = map(by_folder, run_both(cluster, standalone, "marks", script + days_script()))
    assert sum(name.endswith("_SUCCESS") for name in wanted) == 9
    assert found == wanted


def test_a_stream_marks_the_partitions_that_are_due_across_a_restore(cluster, tmp_path):
    jar = compile_jar(tmp_path, days_script({"source.monitor-interval": "50 ms"}))
    flags = [f"--option={name}.path={tmp_path}/{name}" for name in ("s", "timed", "prompt", "slow")]
    settings = {"execution.checkpointing.interval": "200 ms"}
    write(tmp_path, {"s/a": "0\n1\n3\n", "b": "4\n"})
    job = cluster.submit(jar, *flags, parallelism=2, settings=settings)
    job.wait_until(lambda: marked_folders(tmp_path / "timed"), "the first day")
    assert committed_lines(tmp_path / "timed" / "t=1970-01-01") == ["0"]
    job.wait_until(lambda: len(marked_folders(tmp_path / "prompt")) == 3, "every day")
    savepoint = job.stop(tmp_path / "saved")
    assert marked_folders(tmp_path / "timed") == ["t=1970-01-01"]

    (tmp_path / "b").rename(tmp_path / "s" / "b")
    job = cluster.submit(jar, *flags, parallelism=1, savepoint=savepoint, settings=settings)
    job.wait_until(lambda: len(marked_folders(tmp_path / "timed")) > 1, "the second day")
    assert marked_folders(tmp_path / "timed") == ["t=1970-01-01", "t=1970-01-02"]
    assert marked_folders(tmp_path / "slow") == []
    job.stop(tmp_path / "saved", drain=True)
    for name in ("timed", "prompt", "slow"):
        assert len(marked_folders(tmp_path / name)) == 4
        assert committed_lines(tmp_path / name) == ["0", "1", "3", "4"]


# ---- Restoring


def test_a_restore_goes_on_in_the_middle_of_files(cluster, standalone, tmp_path):
    seeded = random.Random(2)
    count = 4000  # Of rows in a file, which is then more than a dozen blocks even when compressed.
    rows = [f'"{seeded.randbytes(1000).hex()}\nend",{k}\n' for k in range(2 * count)]
    first, second = ("t,k\n" + "".join(half) for half in (rows[:count], rows[count:]))
    kinds = {
        "plain": {},
        "wide": {"options": {"csv.charset": "UTF-16"}},
        "packed": {"form": "avro"},
    }
    files = {"plain/a": first, "plain/b.gz": gzip.compress(second.encode(), 1)}
    write(tmp_path, {**files, "wide/a": first.encode("utf-16")})
    packed = table("packed", path=tmp_path / "packed", form="avro", options={"avro.codec": "null"})
    standalone(packed + table("s", path=tmp_path / "plain/a") + "INSERT INTO packed TABLE s;")
    write(tmp_path, {f"{name}/_slow": "" for name in kinds})
    script = "".join(table(name, path=f"slow://{tmp_path}/{name}", **kinds[name]) for name in kinds)
    script += table("o", "k INT, size INT, t STRING", f"slow://{tmp_path}/out", keys="t")
    scans = [f"SELECT k, CHAR_LENGTH(t), '{name}' FROM {name}" for name in kinds]
    jar = compile_jar(tmp_path, f"{script} INSERT INTO o {' UNION ALL '.join(scans)};")

    def keys(name):
        lines = committed_lines(tmp_path / "out" / f"t={name}")
        assert all(line.endswith(",2004") for line in lines)
        return sorted(int(line.split(",")[0]) for line in lines)

    job = cluster.submit(jar, parallelism=2)
    job.wait_until(lambda: len(list(tmp_path.glob("out/*"))) == len(kinds), "rows of each table")
    savepoint = job.stop(tmp_path / "saved")
    for name in kinds:
        assert 0 in keys(name) and count - 1 not in keys(name)
        (tmp_path / name / "_slow").unlink()
    assert count in keys("plain") and 2 * count - 1 not in keys("plain")

    for text, message in [
        (first + "x,y\n", f"slow://{tmp_path}/plain/a:{2 * count + 2}: "),
        (first.replace("t,k", "k,t", 1), "plain/a' has been replaced or changed since"),
        (first[:-10], "plain/a' has been shortened"),
    ]:
        write(tmp_path, {"plain/a": text})
        assert message in cluster.run(jar, savepoint=savepoint, state="FAILED").failures()

    write(tmp_path, files)
    cluster.run(jar, savepoint=savepoint, parallelism=1)
    assert keys("plain") == list(range(2 * count))
    assert keys("wide") == keys("packed") == list(range(count))
