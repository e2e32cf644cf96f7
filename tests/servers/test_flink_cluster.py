"""Jars on a JobManager and two TaskManagers: failures, savepoints, time, memory and settings."""

import re
import shutil
import subprocess

import pytest

from flink_cluster import Cluster, Job, Refusal, wait_for
from flink_jars import committed_lines, compile_jar
from flink_orders import Orders, committed_count, results

SLOT_MIB = 64


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    settings = {
        "taskmanager.load-balance.mode": "SLOTS",  # So a job of two subtasks uses both.
        "taskmanager.memory.managed.size": f"{3 * SLOT_MIB} mb",
    }
    with Cluster(tmp_path_factory.mktemp("cluster"), 2, slots=3, settings=settings) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """No job outlives its test."""
    yield shared_cluster
    for job in shared_cluster.ask("/jobs")["jobs"]:
        if job["status"] not in ("FINISHED", "FAILED", "CANCELED"):
            Job(shared_cluster, job["id"]).cancel()


@pytest.fixture(scope="module")
def orders(tmp_path_factory, stc_path):
    """With the results of the standalone job as `expected`."""
    orders = Orders(tmp_path_factory.mktemp("orders"), 480_000)
    script = orders.script(orders.folder / "expected")
    subprocess.run([stc_path, "run", "-"], input=script, text=True, check=True)
    orders.expected = results(orders.folder / "expected")
    assert len(orders.expected["copied"]) == orders.count and all(orders.expected.values())
    return orders


def wait_for_a_commit(job, output):
    before = committed_count(output)
    job.wait_until(lambda: committed_count(output) > before, "a commit")


def wait_for_ends(job, count):
    """Flink may decline a savepoint while a subtask is ending."""

    def have_ended():
        return sum(vertex["tasks"]["FINISHED"] for vertex in job.ask()["vertices"]) >= count

    job.wait_until(have_ended, f"{count} subtasks to end")
    job.wait_for_checkpoint()


def check_results(output, orders):
    for sink, lines in results(output).items():
        is_same = lines == orders.expected[sink]  # Pytest would take minutes over a difference.
        assert is_same, f"{sink}: {len(lines)} rows for {len(orders.expected[sink])}"
    assert all((lot / "_SUCCESS").exists() for lot in (output / "marked").glob("lot=*"))


def parallelism_of(job):
    return max(vertex["parallelism"] for vertex in job.ask()["vertices"])


def numbers(name="numbers", count=10**9, rate=1000):
    """A table that counts from 1, and whose time goes on by a second a row."""
    return f"""
    CREATE TABLE {name} (n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 0), WATERMARK FOR ts AS ts)
    WITH ('connector' = 'datagen', 'rows-per-second' = '{rate}',
          'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{count}');"""


def files(name, columns, folder, options=""):
    return f"""
    CREATE TABLE {name} ({columns})
    WITH ('connector' = 'filesystem', 'path' = '{folder / name}', 'format' = 'csv' {options});"""


CHECKPOINTS = "SET 'execution.checkpointing.interval' = '300 ms';"


# ---- Savepoints


def test_a_savepoint_restores_at_another_parallelism(cluster, orders, tmp_path):
    orders.brake.touch()
    output, script = tmp_path / "out", orders.script(tmp_path / "out")
    jar = compile_jar(tmp_path, script)
    job = cluster.submit(jar, parallelism=2)
    wait_for_ends(job, 2)  # Those of the payments.
    wait_for_a_commit(job, output)
    savepoint = job.stop(tmp_path / "savepoints")
    assert parallelism_of(job) == 2

    started = cluster.flink("run", "-d", "-s", savepoint, "-p", 3, "-Dpipeline.name=wider", jar)
    job = Job(cluster, re.search(r"JobID (\w+)", started.stdout)[1])
    wait_for_ends(job, 4)  # And one of the orders, which has no file.
    wait_for_a_commit(job, output)
    savepoint = job.stop(tmp_path / "savepoints")
    assert (parallelism_of(job), job.ask()["name"]) == (3, "wider")
    assert committed_count(output) < orders.count

    orders.brake.unlink()
    edited = script.replace("MAX(id), buyer,", "MAX(id), TRIM(buyer),")  # Downstream of all state.
    jar = compile_jar(tmp_path, "SET 'parallelism.default' = '1';" + edited)
    assert parallelism_of(cluster.run(jar, savepoint=savepoint)) == 1
    check_results(output, orders)


def test_only_a_stop_that_drains_closes_windows(cluster, tmp_path):
    script = f"""{CHECKPOINTS} {numbers()}
    {files("copied", "n BIGINT", tmp_path)} {files("counts", "n BIGINT", tmp_path)}
    EXECUTE STATEMENT SET BEGIN
    INSERT INTO copied SELECT n FROM numbers;
    INSERT INTO counts SELECT COUNT(*) FROM TUMBLE(TABLE numbers, DESCRIPTOR(ts), INTERVAL '99' DAY)
    GROUP BY window_start, window_end, MOD(n, 5);
    END;"""
    jar = compile_jar(tmp_path, script)
    job = cluster.submit(jar, parallelism=2)
    wait_for_a_commit(job, tmp_path)
    savepoint = job.stop(tmp_path / "savepoints")
    assert committed_lines(tmp_path / "counts") == []
    assert job.ask()["name"] == "insert-into_copied,counts"

    job = cluster.submit(jar, parallelism=3, savepoint=savepoint)
    wait_for_a_commit(job, tmp_path)
    job.stop(tmp_path / "savepoints", drain=True)
    copied = sorted(map(int, committed_lines(tmp_path / "copied")))
    counts = list(map(int, committed_lines(tmp_path / "counts")))
    assert copied == list(range(1, sum(counts) + 1)) and len(counts) == 5


def test_a_stored_savepoint_restores_unless_the_job_has_changed_upstream(
    cluster, root, sql, tmp_path
):
    shutil.copytree(root / "tests/checkpoints/flink-1", tmp_path, dirs_exist_ok=True)
    script = (tmp_path / "job.sql").read_text()
    edited = compile_jar(tmp_path, script.replace("WHERE n > 0", "WHERE n > 1"), name="edited")
    with pytest.raises(Refusal, match="the job has changed since the savepoint"):
        cluster.submit(edited, savepoint=tmp_path / "stored")

    logs = [server.log for server in cluster.task_managers.values()]
    flags = ("--option", "numbers.rows-per-second=1000000")
    cluster.run(compile_jar(tmp_path, script), *flags, parallelism=3, savepoint=tmp_path / "stored")

    def rows(text):
        return re.findall(r"(?m)^(stored-\w+)(?::\d+)?> (.*)$", text)

    before = rows((tmp_path / "printed.txt").read_text())
    after = rows("".join(log.read_text() for log in logs))
    assert before and after
    assert sorted(before + after) == sorted(rows(sql(script, *flags).stdout))


# ---- Time


def test_idleness_passes_two_shuffles_and_a_join(cluster, tmp_path):
    (tmp_path / "quiet").mkdir()
    (tmp_path / "quiet" / "1.csv").write_text("1\n")
    timed = "n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 0), WATERMARK FOR ts AS ts"
    script = f"""{CHECKPOINTS} {numbers(rate=100)}
    SET 'table.exec.source.idle-timeout' = '300 ms';
    SET 'pipeline.auto-watermark-interval' = '0';
    SET 'pipeline.operator-chaining' = 'false';
    {files("quiet", timed, tmp_path, ", 'source.monitor-interval' = '100 ms'")}
    {files("copied", "n BIGINT", tmp_path)}
    CREATE VIEW once AS SELECT window_time AS ts, n FROM
    TUMBLE(TABLE quiet, DESCRIPTOR(ts), INTERVAL '5' SECOND)
    GROUP BY window_start, window_end, window_time, n;
    CREATE VIEW twice AS SELECT window_start, window_end, MAX(n) AS n FROM
    TUMBLE(TABLE once, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end, MOD(n, 7);
    INSERT INTO copied SELECT l.n FROM TUMBLE(TABLE numbers, DESCRIPTOR(ts), INTERVAL '10' SECOND) l
    LEFT JOIN twice r ON l.window_start = r.window_start AND l.window_end = r.window_end AND l.n = r.n;"""
    job = cluster.submit(compile_jar(tmp_path, script), parallelism=2)
    wait_for_a_commit(job, tmp_path)

    # A row that brings no new watermark must not leave its stages waiting.
    (tmp_path / "2.csv").write_text("1\n")
    (tmp_path / "2.csv").rename(tmp_path / "quiet" / "2.csv")
    for _ in range(6):
        wait_for_a_commit(job, tmp_path)


def test_processing_time_closes_windows_and_expires_keys(cluster, tmp_path):
    script = f"""{CHECKPOINTS} SET 'table.exec.state.ttl' = '100 ms';
    CREATE TABLE ticks (n INT, now AS PROCTIME())
    WITH ('connector' = 'datagen', 'rows-per-second' = '3', 'fields.n.min' = '7', 'fields.n.max' = '7');
    {files("watched", "n INT, now AS PROCTIME()", tmp_path, ", 'source.monitor-interval' = '1 h'")}
    {files("counts", "n BIGINT", tmp_path)} {files("firsts", "n INT", tmp_path)}
    INSERT INTO counts SELECT COUNT(*) FROM TUMBLE(TABLE watched, DESCRIPTOR(now), INTERVAL '1' SECOND)
    GROUP BY window_start, window_end, n;
    INSERT INTO firsts SELECT n FROM (
        SELECT n, ROW_NUMBER() OVER (PARTITION BY n ORDER BY now) AS place FROM ticks) WHERE place = 1;"""
    (tmp_path / "watched").mkdir()
    (tmp_path / "watched" / "1.csv").write_text("5\n5\n")
    job = cluster.submit(compile_jar(tmp_path, script), parallelism=2)
    job.wait_until(lambda: committed_lines(tmp_path / "counts") == ["2"], "a window without a row")
    job.wait_until(lambda: len(committed_lines(tmp_path / "firsts")) > 1, "a key to expire")


# ---- Memory


def managed_mib(cluster):
    paths = [f"/taskmanagers/{name}/metrics" for name in cluster.task_managers]
    answers = [cluster.ask(f"{path}?get=Status.Flink.Memory.Managed.Used") for path in paths]
    return round(sum(int(metric["value"]) for answer in answers for metric in answer) / 2**20)


def test_state_is_held_to_the_managed_memory_of_its_slot(cluster, tmp_path):
    script = f"""{numbers(rate=1)} {files("copied", "n BIGINT, size INT", tmp_path)}
    INSERT INTO copied SELECT n, CHAR_LENGTH(b.text) FROM numbers a JOIN (
        SELECT n AS m, REPEAT(CAST(MOD(n, 10) AS STRING), 1000000) AS text FROM numbers) b
    ON n = m AND b.text <> CAST(n AS STRING);"""
    jar = compile_jar(tmp_path, CHECKPOINTS + script)
    job = cluster.submit(jar, f"-Dexecution.checkpointing.dir={tmp_path}/c", parallelism=2)
    job.wait_until(lambda: managed_mib(cluster) == 2 * SLOT_MIB, "the memory to be reserved")
    job.wait_until(lambda: "1,1000000" in committed_lines(tmp_path / "copied"), "a long row")
    job.cancel()
    wait_for(lambda: managed_mib(cluster) == 0, "the memory to be released")

    flags = ("--option", "numbers.rows-per-second=200", "-Dexecution.checkpointing.interval=1 h")
    failures = cluster.run(jar, *flags, parallelism=1, state="FAILED").failures()
    assert f"has reached its memory limit of {SLOT_MIB} MiB" in failures
    assert "raise 'taskmanager.memory.managed.size'" in failures


# ---- Steps


def test_steps_run_in_turn_or_are_refused(cluster, tmp_path):
    script = f"""{numbers(count=3)} {files("early", "n BIGINT", tmp_path)} {files("later", "n BIGINT", tmp_path)}
    SET 'parallelism.default' = '2';
    INSERT INTO early SELECT n FROM numbers;
    INSERT INTO later SELECT n * 10 FROM early;"""
    jar = compile_jar(tmp_path, script)
    with pytest.raises(Refusal, match="2 steps, each a Flink job, and this way of submitting"):
        cluster.submit(jar)
    with pytest.raises(Refusal, match="a savepoint is of one; say which with --step N"):
        cluster.submit(jar, savepoint=tmp_path)
    with pytest.raises(Refusal, match="there is no step 3"):
        cluster.submit(jar, "--step=3")
    assert not (tmp_path / "early").exists()

    attached = cluster.flink("run", "-p", 3, jar)
    assert committed_lines(tmp_path / "later") == ["10", "20", "30"]
    assert "put -D parallelism.default=3 after the jar" in attached.stderr

    job = cluster.run(jar, "--step", 2, "-D", "parallelism.default=3")
    assert (job.ask()["name"], parallelism_of(job)) == ("insert-into_later (step 2 of 2)", 3)
    assert committed_lines(tmp_path / "early") == ["1", "2", "3"]
    assert committed_lines(tmp_path / "later") == sorted(2 * ["10", "20", "30"])


# ---- Failures. This comes last, as it leaves one TaskManager.


def test_a_killed_task_manager_loses_and_repeats_nothing(cluster, orders, tmp_path):
    orders.brake.touch()
    output = tmp_path / "out"
    job = cluster.submit(compile_jar(tmp_path, orders.script(output)), parallelism=2)
    wait_for_ends(job, 2)
    wait_for_a_commit(job, output)
    cluster.task_managers["taskmanager-1"].kill()
    assert committed_count(output) < orders.count
    orders.brake.unlink()
    assert job.wait().checkpoint_counts()["restored"] > 0
    check_results(output, orders)
