"""`--target flink` as far as it needs no JVM: its refusals, and the jar that it writes."""

import collections
import os
import shutil
import subprocess
import zipfile

import pytest

from tables import create_table, file_table

FLINK = ("--target", "flink")
OUT = create_table("o", "n INT", connector="print") + "\n"
JOB = OUT + "INSERT INTO o VALUES (1);"
COPY = "INSERT INTO o SELECT n FROM t;"


@pytest.fixture
def host(stc_path):
    folder = stc_path.parent / "lib/stc/flink"
    if not (folder / "host.jar").exists():
        pytest.skip("the Java host is not built")
    return folder


def letters(key):
    columns = "n INT, at_ TIMESTAMP(3), WATERMARK FOR at_ AS at_"
    return create_table("t", columns, connector="filesystem", path="in", format="csv", **{key: "x"})


# ---- Refusals


@pytest.mark.parametrize("command", [("compile", "-o", "job.jar"), ("check",), ("explain",)])
@pytest.mark.parametrize(
    ("script", "marked", "message"),
    [
        ("SELECT 1;", "SELECT 1", "cannot print the result of a query"),
        ("SHOW TABLES;", "SHOW TABLES", "cannot print this statement's answer"),
        ("DESCRIBE o;", "DESCRIBE o", "cannot print this statement's answer"),
        (
            create_table("t", "n INT", connector="stdin", format="csv") + COPY,
            "t;",
            "standard input",
        ),
        ("INSERT INTO o SELECT n FROM '-';", "'-'", "'-' is a pipe"),
        (letters("dead-letter.path") + COPY, "'dead-letter.path'", "not supported on a Flink"),
        (letters("late-rows.path") + COPY, "'late-rows.path'", "not supported on a Flink"),
        ("SET 'scheduler-mode' = 'reactive';", "'scheduler-mode'", "is not supported"),
    ],
)
def test_what_cannot_run_is_refused_at_its_place(stc, tmp_path, command, script, marked, message):
    done = stc(*command, "-e", OUT + script, *FLINK, status=1, stdin="n\n1\n")
    assert done.stderr.startswith(f"<sql>:2:{script.index(marked) + 1}: error: ")
    assert message in done.stderr and "^" in done.stderr
    assert not (tmp_path / "job.jar").exists()


def test_a_named_pipe_is_refused_without_waiting_for_it(stc, tmp_path):
    os.mkfifo(tmp_path / "rows.csv")
    done = stc("explain", "-e", OUT + "INSERT INTO o SELECT n FROM 'rows.csv'", *FLINK, status=1)
    assert "'rows.csv' is a pipe" in done.stderr


@pytest.mark.parametrize(
    ("setting", "alone"),
    [
        ("'execution.state-recovery.path' = 's3://saved/1'", "is not supported"),
        ("'execution.savepoint.path' = '/saved/1'", "is not supported"),
        ("'execution.checkpointing.dir' = 's3://checkpoints'", "only to a local folder"),
    ],
)
def test_settings_that_only_a_cluster_takes(stc, setting, alone):
    script = f"SET {setting}; {JOB}"
    assert stc("explain", "-e", script, *FLINK).stderr == ""
    assert alone in stc("explain", "-e", script, status=None).stderr


def test_settings_that_the_host_overrules_draw_a_warning(stc):
    script = f"SET 'state.backend.type' = 'rocksdb'; {JOB}"
    assert "'state.backend.type' is ignored" in stc("explain", "-e", script, *FLINK).stderr
    assert stc("explain", "-e", script).stderr == ""


def test_flags(stc):
    done = stc("compile", "-e", JOB, "-o", "job.jar", "--static", *FLINK, status=2)
    assert "--static makes an executable" in done.stderr
    assert "the jar to write" in stc("compile", "-e", JOB, *FLINK, status=2).stderr
    assert "did you mean 'flink'" in stc("check", "-e", JOB, "--target=flnk", status=2).stderr
    assert "a flag of 'stc check'" in stc("run", "-e", JOB, *FLINK, status=2).stderr
    stc("check", "-e", "SELECT 1", *FLINK, "--target=native")


def test_generated_code_shows_no_secret(stc):
    script = f"SET 's3.secret-key' = 'hunter2'; {JOB}"
    code = stc("explain", "-e", script, "--emit=c", *FLINK).stdout
    assert "s3.secret-key" in code and "hunter2" not in code


def test_a_build_without_the_host_says_what_to_do(run, stc_path, tmp_path):
    (tmp_path / "lib/stc").mkdir(parents=True)
    for path in (stc_path.parent / "lib/stc").iterdir():
        if path.name != "flink":
            (tmp_path / "lib/stc" / path.name).symlink_to(path)
    shutil.copy(stc_path, tmp_path / "stc")
    done = run("./stc", "compile", "-e", JOB, "-o", "job.jar", *FLINK, status=1)
    assert "without the Java host" in done.stderr and "install a JDK" in done.stderr


# ---- The jar


def is_whole(path):
    with zipfile.ZipFile(path) as jar:
        manifest = jar.read("META-INF/MANIFEST.MF").decode()
        has_library = jar.read("stc/flink/job.so").startswith(b"\x7fELF")
        return jar.testzip() is None and has_library and "Main-Class: stc.flink.Main" in manifest


def test_odd_paths_give_the_same_jar(stc, host, tmp_path):
    names = ["-o", "@a, b;'$(c)' %s\n.jar", "é" * 125 + ".jar"]
    for name in names:
        stc("compile", "-e", JOB, f"--output={name}", *FLINK)
        assert is_whole(tmp_path / name) and not os.access(tmp_path / name, os.X_OK)
    assert sorted(os.listdir(tmp_path)) == sorted(names)
    assert len({(tmp_path / name).read_bytes() for name in names}) == 1


def test_a_link_and_a_pipe_are_written_through(stc, stc_path, host, tmp_path):
    (tmp_path / "old.jar").write_text("old")
    (tmp_path / "link.jar").symlink_to("old.jar")
    stc("compile", "-e", JOB, "-o", "link.jar", *FLINK)
    assert (tmp_path / "link.jar").is_symlink() and is_whole(tmp_path / "old.jar")
    command = [stc_path, "compile", "-e", JOB, "-o", "/proc/self/fd/1", *FLINK]
    assert subprocess.check_output(command) == (tmp_path / "old.jar").read_bytes()


def test_a_failure_leaves_what_was_there(stc, host, tmp_path):
    (tmp_path / "job.jar").write_text("old")
    (tmp_path / "folder").mkdir()
    compile_to = ("compile", "-e", JOB, *FLINK, "-o")
    done = stc(*compile_to, "job.jar", env={"PATH": str(tmp_path / "folder")}, status=1)
    assert "cannot run 'cc'" in done.stderr
    assert "cannot write 'folder': Is a directory" in stc(*compile_to, "folder", status=1).stderr
    assert "cannot write 'no/job.jar': No such" in stc(*compile_to, "no/job.jar", status=1).stderr
    assert sorted(os.listdir(tmp_path)) == ["folder", "job.jar"]
    assert (tmp_path / "job.jar").read_text() == "old"


FEATURES = """
SET 'table.local-time-zone' = 'Asia/Kolkata';
CREATE FUNCTION twice(n INT) RETURNS INT LANGUAGE C AS $$ fputs("!", stderr); return 2 * n; $$;
CREATE FUNCTION next_of(n INT) RETURNS INT LANGUAGE C USING FILE 'f.so';
CREATE VIEW t AS SELECT twice(next_of(n)) AS n,
    REGEXP_REPLACE(UPPER(s), s, SHA256(s)) || MD5(s) || JSON_VALUE(s, '$.a')
    || CONVERT_TZ(s, s, s) || DECODE(ENCODE(s, s), s) AS s
FROM (SELECT * FROM csv UNION ALL SELECT * FROM avro UNION ALL SELECT * FROM anywhere);
"""


def every_feature():
    columns = "n INT, s STRING"
    script = file_table("csv", columns, "in", "csv", charset="ISO-8859-1")
    script += file_table("avro", columns, "in", "avro")
    jdbc = {"connector": "jdbc", "url": "${env:URL}", "table-name": "t"}
    script += create_table("anywhere", columns, **jdbc) + FEATURES
    sinks = [jdbc, {"connector": "elasticsearch-7", "hosts": "http://127.0.0.1:1", "index": "i"}]
    for codec in ("snappy", "deflate", "bzip2", "xz", "zstandard"):
        sinks += [{"connector": "filesystem", "path": codec, "format": "avro", "avro.codec": codec}]
    for index, options in enumerate(sinks):
        script += create_table(f"o{index}", columns, **options)
    return script + "".join(f"INSERT INTO o{i} SELECT * FROM t;" for i in range(len(sinks)))


def test_the_library_links_with_every_feature_and_holds_no_more(stc, run, host, tmp_path):
    run("cc", "-shared", "-xc", "-", "-o", "f.so", stdin="int next_of(int n) { return n + 1; }")
    stc("compile", "-e", every_feature(), "-o", "job.jar", *FLINK)
    with zipfile.ZipFile(tmp_path / "job.jar") as jar:
        library = jar.extract("stc/flink/job.so", tmp_path)
        remedies = jar.read("stc/flink/libraries.properties").decode()
    for package in ("libmariadb3", "libpq5", "libsqlite3-0", "libcurl4", "libsnappy1v5"):
        assert f"apt install {package}'" in remedies
    assert "undefined symbol" not in "".join(run("ldd", "-r", library).stdout)
    headers = run("readelf", "--wide", "--segments", "--dynamic", library).stdout
    assert [line.split()[-2] for line in headers.splitlines() if "GNU_STACK" in line] == ["RW"]
    assert "TEXTREL" not in headers
    names = run("nm", library).stdout
    assert "pcre2_match" in names and "ZSTD_compress" in names and "evhttp" not in names
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).stdout.split()
    assert exported and all(name.startswith("Java_stc_flink_") for name in exported)


def test_no_two_files_of_the_runtime_define_one_name(run, stc_path):
    """The linker would take whichever comes first in an archive, and say nothing."""
    archives = (stc_path.parent / "lib/stc").rglob("libstc_*.a")
    lines = run("nm", "--extern-only", "--defined-only", *archives).stdout.splitlines()
    counts = collections.Counter(line.split()[2] for line in lines if " T " in line)
    assert len(counts) > 500 and [name for name, count in counts.items() if count > 1] == []
