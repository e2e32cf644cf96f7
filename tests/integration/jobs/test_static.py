"""A static job runs in an empty root folder, and what cannot be static is refused by name."""

import os
import socket
import sqlite3
import subprocess
import threading
import zoneinfo
from contextlib import closing
from datetime import UTC, datetime

import pytest

from served_job import CLICKS, COUNTS, serving

pytestmark = pytest.mark.skipif(
    "ASAN_OPTIONS" in os.environ, reason="AddressSanitizer has no static form"
)

CHANGE_ROOT = ["chroot"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--root"]


@pytest.fixture
def bare(stc, tmp_path):
    """bare(script) gives the command that runs its static job in tmp_path, as the root folder."""
    if subprocess.run([*CHANGE_ROOT, "/", "true"], capture_output=True).returncode != 0:
        pytest.skip("this user cannot change the root folder")

    def compile_job(script):
        stc("compile", "-e", script, "-o", "job", "--static")
        return [*CHANGE_ROOT, tmp_path, "/job", "--format=csv"]

    return compile_job


def table(columns, name="t", **options):
    pairs = ", ".join(f"'{key}' = '{value}'" for key, value in options.items())
    return f"CREATE TABLE {name} ({columns}) WITH ({pairs});\n"


def file_table(columns, path, name="t", format="csv", **options):
    return table(columns, name, connector="filesystem", path=path, format=format, **options)


def test_every_time_zone_that_a_row_names(bare, run, tmp_path):
    names = sorted(name for name in zoneinfo.available_timezones() if "/" in name)
    (tmp_path / "zones.csv").write_text("\n".join(names))
    query = "SELECT CONVERT_TZ('2024-07-01 12:00:00', 'UTC', z) AS t FROM t"
    rows = run(*bare(file_table("z STRING", "zones.csv") + query)).stdout.splitlines()[1:]
    noon = datetime(2024, 7, 1, 12, tzinfo=UTC)
    assert len(names) > 300
    assert rows == [f"+I,{noon.astimezone(zoneinfo.ZoneInfo(name)):%F %T}" for name in names]


def test_the_time_zone_of_the_script_and_of_the_environment(bare, run):
    query = "SELECT FROM_UNIXTIME(0) AS t;"
    job = bare(f"{query} SET 'table.local-time-zone' = 'Asia/Kolkata'; {query}")
    printed = run(*job, env={"TZ": "America/New_York"}).stdout
    assert "1969-12-31 19:00:00" in printed and "1970-01-01 05:30:00" in printed


def test_localhost_with_and_without_a_hosts_file(bare, run, tmp_path):
    def serve():
        with server.accept()[0] as connection:
            connection.sendall(b"7\n")

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        port = server.getsockname()[1]
        source = table("n INT", connector="socket", hostname="localhost", port=port, format="csv")
        job = bare(source + "TABLE t")
        for host in "localhost", "feed":
            thread = threading.Thread(target=serve)
            thread.start()
            assert run(*job, "--option", f"t.hostname={host}").stdout == "op,n\n+I,7\n"
            thread.join()
            (tmp_path / "etc").mkdir(exist_ok=True)
            (tmp_path / "etc/hosts").write_text("127.0.0.1 feed\n")
            (tmp_path / "etc/nsswitch.conf").write_text("hosts: myhostname [UNAVAIL=return]\n")


def test_http(bare):
    with serving(*bare(CLICKS + COUNTS), address="localhost:0") as job:
        job.feed("home,1\n")
        assert [job.request(path).status for path in ("/", "/metrics", "/healthz")] == [200] * 3
        assert job.finish().endswith("+I,home,1970-01-01 00:00:10.000,1\n")


def test_checkpoints(bare, run, tmp_path):
    (tmp_path / "in.csv").write_text("1\n" * 1000)
    job = bare(file_table("n INT", "in.csv") + "SELECT SUM(n) AS total FROM t")
    flags = ["--checkpoint-dir=/saved", "--chunk-bytes=100"]
    assert "+U,1000" not in run(*job, *flags, "--stop-after-rows=100", "--threads=1").stdout
    rest = run(*job, *flags).stdout
    assert "+I" not in rest and rest.endswith("+U,1000\n")


def test_sqlite_snappy_and_a_function_in_c(bare, run, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript("CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (21);")
    job = bare(
        table("n BIGINT", connector="jdbc", url="jdbc:sqlite:shop.db", **{"table-name": "t"})
        + file_table("n BIGINT", "out", "packed", "avro", **{"avro.codec": "snappy"})
        + "CREATE FUNCTION twice(x BIGINT) RETURNS BIGINT LANGUAGE C AS $$ return 2 * x; $$;"
        + "INSERT INTO packed SELECT twice(n) FROM t;"
        + "SELECT n, DECODE(ENCODE('é', 'utf-8'), 'UTF-8') AS e FROM packed"
    )
    assert run(*job).stdout == "op,n,e\n+I,42,é\n"


KAFKA = {"topic": "a", "properties.bootstrap.servers": "localhost:1", "format": "json"}
POSTGRESQL = {"url": "jdbc:postgresql://localhost:1/d", "table-name": "t"}
CLOCKED = table("n INT, p AS PROCTIME()", "clocked", connector="datagen")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (
            table("n INT", connector="kafka", **KAFKA) + "INSERT INTO t VALUES (1)",
            "the kafka connector of table 't' needs the shared library librdkafka.so.1",
        ),
        (
            CLOCKED
            + table("n INT", connector="jdbc", **POSTGRESQL)
            + "SELECT * FROM clocked c JOIN t FOR SYSTEM_TIME AS OF c.p ON c.n = t.n",
            "the jdbc connector of table 't' needs the shared library libpq.so.5",
        ),
    ],
    ids=["kafka", "lookup"],
)
def test_refusals_name_their_cause(stc, tmp_path, script, message):
    error = stc("compile", "-e", script, "-o", "job", "--static", status=1).stderr
    assert error.startswith("<sql>:") and message in error
    assert not (tmp_path / "job").exists()


def test_other_charsets_are_warned_of_and_work_beside_the_c_library(stc, tmp_path):
    (tmp_path / "in.csv").write_bytes("é\n".encode("latin-1"))
    script = file_table("s STRING", "in.csv", **{"csv.charset": "ISO-8859-1"})
    script += "SELECT DECODE(ENCODE(s, 'UTF-16'), 'UTF-16') AS s FROM t"
    warnings = stc("compile", "-e", script, "-o", "job", "--static").stderr
    assert "iconv" in warnings and "table 't' is in charset 'ISO-8859-1'" in warnings
    assert "ENCODE may take a charset" in warnings and "DECODE may take a charset" in warnings
    rows = subprocess.check_output(["./job", "--format", "changelog"], cwd=tmp_path, text=True)
    assert rows == "+I[é]\n"
