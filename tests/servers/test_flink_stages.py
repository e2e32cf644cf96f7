"""What runs inside a stage on a cluster: stc's own connectors, functions in C, and their errors."""

import contextlib
import socket
import sqlite3
import subprocess
import zipfile

import pytest

from database_servers import PASSWORD
from flink_cluster import Cluster, Refusal, wait_for
from flink_jars import compile_jar
from jdbc_tables import change, sqlite_table
from search_stand_in import HANG_UP, StandIn, search_table
from tables import create_table

pytest_plugins = ["database_servers"]

COUNT = 3000
PRINT = create_table("o", "n BIGINT, s STRING", connector="print") + "\n"


def numbers(count=COUNT):
    sequence = {"fields.n.kind": "sequence", "fields.n.start": 1, "fields.n.end": count}
    return create_table("g", "n BIGINT, p AS PROCTIME()", connector="datagen", **sequence) + "\n"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Only its JobManager, which is the client of a job, has the libraries in `client_only`."""
    folder = tmp_path_factory.mktemp("stages %41")
    (folder / "client_only").mkdir()
    env = {"LD_LIBRARY_PATH": str(folder / "client_only")}
    with Cluster(folder, task_managers=0, env=env) as started:
        del started.env["LD_LIBRARY_PATH"]
        started.worker = started.add_task_manager()
        yield started


def printed(cluster, identifier):
    lines = cluster.worker.log.read_text().splitlines()
    return sorted(line.split("> ", 1)[1] for line in lines if line.startswith(f"{identifier}> "))


def printer(name, columns):
    return create_table(name, columns, connector="print", **{"print-identifier": name}) + "\n"


def build_library(folder, root, name, source, *flags):
    command = ["cc", "-shared", "-fPIC", f"-I{root}/runtime/functions", "-o", name, "-xc", "-"]
    subprocess.run([*command, *flags], cwd=folder, input=source, text=True, check=True)


# ---- Connectors


def test_subtasks_scan_look_up_and_write_databases_and_a_search_engine(
    cluster, postgresql, tmp_path
):
    """SQLite's path is relative to the client, and the search engine hangs up once."""
    names = [(k, None if k == 3 else f"é{k}" * k) for k in range(50)]
    change(cluster.folder, "CREATE TABLE names (k BIGINT PRIMARY KEY, name TEXT)")
    change(cluster.folder, "INSERT INTO names VALUES (?, ?)", names)
    change(cluster.folder, "CREATE TABLE lite (k BIGINT PRIMARY KEY, total BIGINT, name TEXT)")
    postgresql.query(f"""
        CREATE TABLE numbers (n int8);
        INSERT INTO numbers VALUES {", ".join(f"({n})" for n in range(1, COUNT + 1))};
        CREATE TABLE big (k int8 PRIMARY KEY, total int8, name text);""")
    columns = "k BIGINT PRIMARY KEY NOT ENFORCED, total BIGINT, name STRING"
    faults = [HANG_UP]
    with StandIn() as search:
        search.request_fault = lambda: faults.pop() if faults else None
        script = sqlite_table("names", "k BIGINT, name STRING") + sqlite_table("lite", columns)
        script += search_table(columns, search.url, index="of-{k}")
        script += f"""
            CREATE TABLE s (n BIGINT, p AS PROCTIME()) WITH ({postgresql.options("numbers")});
            CREATE TABLE big ({columns}) WITH ({postgresql.options("big")});
            CREATE VIEW totals AS SELECT MOD(n, 50) AS k, SUM(n) AS total, MAX(name) AS name
            FROM s JOIN names FOR SYSTEM_TIME AS OF p ON names.k = MOD(n, 50) GROUP BY MOD(n, 50);
            EXECUTE STATEMENT SET BEGIN
                INSERT INTO lite SELECT * FROM totals;
                INSERT INTO big SELECT * FROM totals;
                INSERT INTO o SELECT * FROM totals;
            END;"""
        job = cluster.run(compile_jar(tmp_path, script), parallelism=3)
    assert max(vertex["parallelism"] for vertex in job.ask()["vertices"]) == 3
    expected = [(k, sum(range(k, COUNT + 1, 50)), name) for k, name in names]
    with contextlib.closing(sqlite3.connect(cluster.folder / "db.sqlite")) as database:
        assert database.execute("SELECT * FROM lite ORDER BY k").fetchall() == expected
    as_text = [tuple("NULL" if cell is None else str(cell) for cell in row) for row in expected]
    assert postgresql.query("SELECT * FROM big ORDER BY k") == as_text
    documents = {key: tuple(document.values()) for key, document in search.documents.items()}
    assert documents == {(f"of-{row[0]}", str(row[0])): row for row in expected} and not faults


def test_a_socket_is_read_as_lines_come_and_across_checkpoints(cluster, postgresql, tmp_path):
    postgresql.query("CREATE TABLE names (k int PRIMARY KEY, name text);")
    postgresql.query("INSERT INTO names VALUES (1, 'one'), (22, 'more');")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        place = {"hostname": "127.0.0.1", "port": server.getsockname()[1]}
        script = create_table(
            "s", "k INT, p AS PROCTIME()", connector="socket", format="csv", **place
        )
        script += printer("heard", "k INT, name STRING")
        script += f"""
            SET 'execution.checkpointing.interval' = '200 ms';
            CREATE TABLE names (k INT, name STRING) WITH ({postgresql.options("names")});
            INSERT INTO heard
            SELECT s.k, name FROM s LEFT JOIN names FOR SYSTEM_TIME AS OF p ON names.k = s.k;"""
        job = cluster.submit(compile_jar(tmp_path, script), parallelism=2)
        with server.accept()[0] as connection:
            connection.sendall(b"1\n2")
            job.wait_until(lambda: printed(cluster, "heard"), "the first row")
            job.wait_for_checkpoint()
            connection.sendall(b"2\n3\n")
    job.wait()
    assert printed(cluster, "heard") == ["+I[1, one]", "+I[22, more]", "+I[3, null]"]


# ---- Functions in C

FUNCTIONS = """
CREATE FUNCTION up_to(n BIGINT) RETURNS TABLE (i BIGINT) LANGUAGE C AS $$
    for (int64_t i = 1; i <= n; i++) emit(i);
$$;
CREATE AGGREGATE FUNCTION squares(x BIGINT) RETURNS BIGINT LANGUAGE C AS $$
    typedef struct { int64_t sum; } State;
    void accumulate(State *state, int64_t x) { state->sum += x * x; }
    int64_t result(State *state) { return state->sum; }
$$;
CREATE FUNCTION negated(x BIGINT) RETURNS BIGINT LANGUAGE C AS $$
    if (MB_CUR_MAX != 1) stc_fail(call, "it runs in the locale of the JVM");
    return -x;
$$;
CREATE FUNCTION is_broken(x BIGINT) RETURNS BOOLEAN LANGUAGE C USING FILE 'pipes.so';
"""
PIPES = """
#include <errno.h>
#include <stdbool.h>
#include <unistd.h>
bool is_broken(long x) {
    int ends[2];
    bool is_open = pipe(ends) == 0 && close(ends[0]) == 0;
    bool is_refused = is_open && write(ends[1], &x, sizeof x) < 0 && errno == EPIPE;
    return close(ends[1]) == 0 && is_refused;
}
"""


def test_functions_of_each_kind_and_a_broken_pipe(cluster, root, tmp_path):
    build_library(tmp_path, root, "pipes.so", PIPES)
    script = FUNCTIONS + numbers(20) + printer("answers", "n BIGINT, s BIGINT, b BOOLEAN")
    script += """
        SET 'execution.runtime-mode' = 'batch';
        INSERT INTO answers SELECT n, negated(squares(i)), is_broken(COUNT(*))
        FROM g, LATERAL TABLE(up_to(n)) GROUP BY n;"""
    jar = compile_jar(tmp_path, script)
    (tmp_path / "pipes.so").unlink()
    cluster.run(jar, parallelism=4)
    rows = [f"+I[{n}, {-sum(i * i for i in range(n + 1))}, true]" for n in range(1, 21)]
    assert printed(cluster, "answers") == sorted(rows)


# ---- Failures, which the cluster outlives


def failure_of(cluster, jar, *arguments):
    job = cluster.run(jar, *arguments, state="FAILED", parallelism=2)
    failures = wait_for(job.failures, "the job's exception")
    assert "stc.flink.StcException" in failures, failures
    assert cluster.worker.process.poll() is None
    return failures


def test_an_error_in_a_row_has_the_message_of_the_standalone_job(cluster, stc, tmp_path):
    script = f"""{numbers(9)} {PRINT}
        CREATE FUNCTION picky(n BIGINT) RETURNS STRING LANGUAGE C AS $$
            stc_fail(call, "no %lld 😀", (long long)n); return "";
        $$;
        INSERT INTO o SELECT n, picky(SUM(n)) FROM g WHERE n = 7 GROUP BY n;"""
    alone = stc("run", "-e", script, status=1).stderr
    assert "function 'picky' failed: no 7 😀" in alone
    assert "function 'picky' failed: no 7 😀" in failure_of(cluster, compile_jar(tmp_path, script))


def test_a_refused_login_shows_no_password(cluster, postgresql, tmp_path):
    script = f"""CREATE TABLE t (n INT) WITH ({postgresql.options("t")});
        INSERT INTO t VALUES (1);"""
    failures = failure_of(cluster, compile_jar(tmp_path, script), "--option=t.password=hunter2")
    assert "table 't': cannot connect to PostgreSQL" in failures
    logs = cluster.worker.log.read_text() + cluster.job_manager.log.read_text()
    assert not any(secret in failures + logs for secret in ("hunter2", PASSWORD))


def test_a_processor_that_lacks_a_feature_is_named(cluster, tmp_path):
    with open("/proc/cpuinfo") as processors:
        if "xop" in processors.read().split():
            pytest.skip("this is one of the few processors that have XOP")
    jar = compile_jar(tmp_path, PRINT + "INSERT INTO o VALUES (1, 'a');", "--cpu", "bdver2")
    with pytest.raises(Refusal, match="this processor lacks .*--cpu x86-64"):
        cluster.submit(jar)


def with_renamed_library(jar, old, new):
    """A copy of the jar that needs a library which no machine has."""
    copy = jar.with_name("renamed.jar")
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old.encode(), new.encode()))
    return copy


def test_a_missing_client_library_names_its_package(cluster, run, tmp_path):
    jar = compile_jar(tmp_path, sqlite_table("t", "n INT") + "INSERT INTO t VALUES (1);")
    jar = with_renamed_library(jar, "libsqlite3.so.0", "libsqlite3.so.X")
    remedy = "libsqlite3.so.X, which is not installed; on Debian, run 'apt install libsqlite3-0'"
    with pytest.raises(Refusal, match=remedy):
        cluster.submit(jar)
    installed = run("cc", "-print-file-name=libsqlite3.so.0").stdout.strip()
    (cluster.folder / "client_only/libsqlite3.so.X").symlink_to(installed)
    assert remedy in failure_of(cluster, jar)


def test_a_library_that_a_function_needs_is_named(cluster, root, tmp_path):
    build_library(tmp_path, root, "libdeep.so", "long deep(long x) { return x; }")
    source = "long deep(long); long f(long x) { return deep(x); }"
    build_library(tmp_path, root, "f.so", source, "-L.", "-ldeep", f"-Wl,-rpath,{tmp_path}")
    script = "CREATE FUNCTION f(x BIGINT) RETURNS BIGINT LANGUAGE C USING FILE 'f.so';"
    jar = compile_jar(
        tmp_path, f"{script} {numbers(1)} {PRINT} INSERT INTO o SELECT f(n), '' FROM g;"
    )
    (tmp_path / "libdeep.so").unlink()
    assert "function 'f' failed: cannot load its library: libdeep.so" in failure_of(cluster, jar)
