"""Stopping, restoring and editing a job, and what it says of a folder or an input that is wrong."""

import gzip
import re
import shutil
import signal
import subprocess
import time

import pytest

from durable import EVENTS, QUERIES, committed, make_rows, script_of, start, wait_for
from tables import create_table, file_table

FOLDER = ["--checkpoint-dir", "c"]
STOP = [*FOLDER, "--chunk-bytes", 200, "--stop-after-rows", 100]
TOTALS = "(SELECT word, SUM(v) AS total FROM t GROUP BY word)"


@pytest.fixture(autouse=True)
def events(tmp_path):
    (tmp_path / "t.csv").write_text("".join(make_rows(400)))


def rows_of(done):
    return done.stdout.splitlines()[1:]


def test_restore_works_across_back_ends_threads_and_compiled_jobs(sql, stc, run, tmp_path):
    script = script_of(QUERIES["top_n"])
    sql(script, "--option", "o.path=unbroken")
    stc("compile", "script.sql", "-o", "job")
    sql(script, *STOP, "--backend", "tcc", "--threads", 1)
    assert "going on from" in run("./job", *STOP, "--threads", 7).stderr
    sql(script, *STOP, "--backend", "llvm", "--threads", 2)
    run("./job", *FOLDER)
    assert "has finished" in sql(script, *FOLDER).stderr
    assert committed(tmp_path / "out") == committed(tmp_path / "unbroken")


def test_script_names_the_folder_and_old_checkpoints_go(sql, tmp_path):
    script = "SET 'execution.checkpointing.dir' = 'c';" + EVENTS + f"SELECT * FROM {TOTALS}"
    rows = [row for _ in range(5) for row in rows_of(sql(script, *STOP[2:]))]
    assert rows == rows_of(sql(EVENTS + f"SELECT * FROM {TOTALS}"))
    assert len(list((tmp_path / "c").glob("checkpoint-*"))) == 1
    assert not list((tmp_path / "c").glob("state-*"))


def test_seeded_random_numbers_go_on_where_they_stopped(sql):
    script = EVENTS + "SELECT RAND_INTEGER(7, 1000000) FROM t"
    assert [row for _ in range(5) for row in rows_of(sql(script, *STOP))] == rows_of(sql(script))


def test_state_of_many_blocks_is_restored_by_several_threads(sql, tmp_path):
    (tmp_path / "big.csv").write_text("".join(f"{n % 3000}\n" for n in range(6000)))
    script = file_table("big", "n INT", "big.csv", "csv")
    script += "SELECT n, COUNT(*) FROM big GROUP BY n, REPEAT(CAST(n AS STRING), 200)"
    flags = [*FOLDER, "--chunk-bytes", 4000]
    first = rows_of(sql(script, *flags, "--threads", 1, "--stop-after-rows", 3000))
    assert sum(path.stat().st_size for path in tmp_path.glob("c/state-*")) > 2 << 20
    assert first + rows_of(sql(script, *flags, "--threads", 3)) == rows_of(sql(script))


def test_tolerated_failure_of_a_checkpoint_is_a_warning(stc_path, tmp_path):
    script = "SET 'execution.checkpointing.interval' = '10 ms';"
    script += "SET 'execution.checkpointing.tolerable-failed-checkpoints' = '2';"
    script += create_table("d", "n INT", connector="datagen", **{"rows-per-second": 200})
    job = start([stc_path, "run", "-e", script + "SELECT COUNT(*) FROM d", *FOLDER], tmp_path)
    try:
        # The first is stored as the job starts, and must succeed.
        wait_for(lambda: list(tmp_path.glob("c/checkpoint-*[2-9]")))
        (tmp_path / "c").rename(tmp_path / "gone")
        errors = job.communicate(timeout=30)[1]
    finally:
        job.kill()
    assert job.returncode == 1 and errors.count("the job goes on") == 2


def test_finished_statements_do_not_run_again(sql, tmp_path):
    script = script_of("SELECT word, v FROM t") + "SELECT a, b FROM o;"
    rows = [row for _ in range(12) for row in rows_of(sql(script, *STOP))]
    assert len(committed(tmp_path / "out")) == 400
    assert sum(row.startswith("+I") for row in rows) == 400


@pytest.mark.parametrize("name", ["plain.csv", "packed.csv.gz"])
def test_header_and_files_of_a_folder_survive_a_restore(sql, tmp_path, name):
    (tmp_path / "in").mkdir()
    text = b"\xef\xbb\xbfb,a\r\n" + b"".join(b"%d,x%d\r\n" % (n, n) for n in range(500))
    for prefix in "12":
        (tmp_path / "in" / (prefix + name)).write_bytes(
            gzip.compress(text) if "gz" in name else text
        )
    script = file_table("s", "a STRING, b INT", "in", "csv") + "SELECT * FROM s"
    rows = [row for _ in range(11) for row in rows_of(sql(script, *STOP))]
    assert rows == [f"+I,x{n},{n}" for n in range(500)] * 2


# ---- Signals

TICKS = create_table(
    "s",
    "n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 3), WATERMARK FOR ts AS ts",
    connector="datagen",
    **{
        "rows-per-second": 2000,
        "fields.n.kind": "sequence",
        "fields.n.start": 0,
        "fields.n.end": 999,
    },
)
SUMS = "SELECT SUM(n) FROM s GROUP BY TUMBLE(ts, INTERVAL '0.1' SECOND)"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_signal_stores_a_checkpoint_and_leaves_windows_open(stc_path, sql, tmp_path, number):
    command = [stc_path, "run", "-e", TICKS + SUMS, "--format", "csv", "--backend", "tcc", *FOLDER]
    with start(command, tmp_path) as job:
        lines = [job.stdout.readline(), job.stdout.readline()]
        assert "another job is using it" in sql(TICKS + SUMS, *FOLDER, status=1).stderr
        job.send_signal(number)
        lines += job.stdout.readlines()
        assert job.wait() == 0
    rows = [line.strip() for line in lines[1:]] + rows_of(sql(TICKS + SUMS, *FOLDER))
    assert rows == [f"+I,{sum(range(first, first + 100))}" for first in range(0, 1000, 100)]


def test_second_signal_ends_a_job_that_cannot_stop(stc_path, tmp_path):
    script = create_table("s", "a STRING", connector="datagen", **{"rows-per-second": 10**9})
    with start([stc_path, "run", "-e", script + "SELECT * FROM s", *FOLDER], tmp_path) as job:
        job.stdout.readline()  # Nothing more is read, so the job waits to write.
        job.send_signal(signal.SIGTERM)
        job.send_signal(signal.SIGINT)
        assert job.wait(10) in (-signal.SIGTERM, -signal.SIGINT)


def test_a_signal_that_comes_twice_at_once_is_one_request(stc_path, tmp_path):
    script = create_table("s", "a STRING", connector="datagen", **{"rows-per-second": 10**9})
    with start([stc_path, "run", "-e", script + "SELECT * FROM s", *FOLDER], tmp_path) as job:
        job.stdout.readline()
        began = time.monotonic()
        for _ in range(2):
            job.send_signal(signal.SIGTERM)
            time.sleep(0.002)
        if time.monotonic() - began > 0.02:
            pytest.skip("this machine is too busy to send two signals at once")
        job.communicate()
        assert job.returncode == 0


def test_parts_appear_with_each_checkpoint_of_an_idle_job(stc_path, tmp_path):
    script = create_table("s", "a STRING", connector="stdin", format="csv")
    script += file_table("o", "a STRING", "out", "csv") + "INSERT INTO o SELECT * FROM s"
    command = [stc_path, "run", "-e", script, *FOLDER, "--checkpoint-interval", "10 ms"]
    with start(command, tmp_path, stdin=subprocess.PIPE) as job:
        for count in (1, 2):
            print("row", file=job.stdin, flush=True)
            wait_for(lambda count=count: committed(tmp_path / "out") == ["row"] * count)
        assert "table 's' cannot replay its input" in job.communicate()[1]


# ---- Edits


@pytest.mark.parametrize(
    "edited",
    [
        f"SELECT word, total * 1 FROM {TOTALS}",
        f"SELECT word, total FROM {TOTALS} WHERE total >= 0",
        "SELECT w, SUM(x.v) AS other FROM (SELECT v, k, word AS w FROM t) x GROUP BY w",
    ],
)
def test_edit_downstream_keeps_state(sql, edited):
    first = rows_of(sql(EVENTS + f"SELECT * FROM {TOTALS}", *STOP))
    rest = rows_of(sql(EVENTS.replace("'2' SECOND", "'5' SECOND") + edited, *FOLDER))
    assert first + rest == rows_of(sql(EVENTS + f"SELECT * FROM {TOTALS}"))


@pytest.mark.parametrize(
    "edited",
    [
        "SELECT word, SUM(k) FROM t GROUP BY word",
        "SELECT word, SUM(v + 1) FROM t GROUP BY word",
        "SELECT word, MAX(v) FROM t GROUP BY word",
        "SELECT word, SUM(v) FROM t WHERE k > 3 GROUP BY word",
        "SELECT UPPER(word), SUM(v) FROM t GROUP BY UPPER(word)",
    ],
)
def test_edit_that_changes_meaning_is_refused_until_the_state_is_dropped(sql, stc, edited):
    sql(EVENTS + f"SELECT * FROM {TOTALS}", *STOP)
    message = sql(EVENTS + edited, *FOLDER, status=1).stderr
    assert "Aggregate(keys=[word], calls=[SUM(v)" in message
    (name,) = re.findall(r"--drop-state (\S+)", message)
    assert f"--drop-state {name}" in stc("checkpoint", "inspect", "c", "script.sql").stdout
    done = sql(EVENTS + edited, *FOLDER, "--drop-state", name)
    assert "starts with no state" in done.stderr
    assert 100 < len(rows_of(done)) < len(rows_of(sql(EVENTS + edited)))


def test_edit_after_a_nul_in_a_literal_is_an_edit(sql):
    query = EVENTS + "SELECT word, MAX(word || U&'\\0000{}') FROM t GROUP BY word"
    sql(query.format("a"), *STOP)
    assert "--drop-state" in sql(query.format("b"), *FOLDER, status=1).stderr


def test_inspect_shows_positions_sizes_and_what_is_kept(sql, stc):
    sql(EVENTS + f"SELECT * FROM {TOTALS}", *STOP)
    report = stc("checkpoint", "inspect", "c").stdout
    assert re.search(r"\d+ bytes of t.csv", report) and re.search(r"\d+ keys, \d+ bytes", report)
    assert "kept" not in report
    stacked = EVENTS + f"SELECT total, COUNT(*) FROM {TOTALS} GROUP BY total"
    report = stc("checkpoint", "inspect", "c", "-e", stacked).stdout
    assert "not kept" not in report and "New in the script" in report
    assert "no checkpoint in" in stc("checkpoint", "inspect", ".", status=1).stderr
    stc("checkpoint", "inspect", status=2)


# ---- Bad input

DAMAGE = {
    "truncated": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
    "flipped": lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("pattern", ["checkpoint-*", "state-*"])
def test_damage_is_named_and_nothing_is_restored(sql, tmp_path, pattern, damage):
    script = script_of(QUERIES["hop"])
    sql(script, *STOP)
    before = committed(tmp_path / "out")
    (path,) = (tmp_path / "c").glob(pattern)
    whole = path.read_bytes()
    path.write_bytes(DAMAGE[damage](whole))
    message = sql(script, *FOLDER, status=1).stderr
    assert "damaged" in message and path.name in message
    assert committed(tmp_path / "out") == before
    path.write_bytes(whole)
    sql(script, *FOLDER)


def test_job_that_has_written_nothing_falls_back(stc_path, sql, tmp_path):
    script = TICKS + "SELECT SUM(n) FROM s GROUP BY TUMBLE(ts, INTERVAL '1' HOUR)"
    with start(
        [stc_path, "run", "-e", script, *FOLDER, "--checkpoint-interval", "10ms"], tmp_path
    ) as job:
        wait_for(lambda: any(int(path.name[11:]) > 5 for path in tmp_path.glob("c/checkpoint-*")))
        job.kill()
    max(tmp_path.glob("c/checkpoint-*"), key=lambda path: int(path.name[11:])).write_text("")
    done = sql(script, *FOLDER)
    assert "going back to checkpoint" in done.stderr
    assert rows_of(done) == [f"+I,{sum(range(1000))}"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda path: path.write_text(path.read_text()[:500]), "shortened"),
        (lambda path: path.write_text(path.read_text().replace("w1", "w2")), "replaced"),
    ],
)
def test_changed_input_is_an_error(sql, tmp_path, change, words):
    sql(EVENTS + "SELECT * FROM t", *STOP)
    change(tmp_path / "t.csv")
    done = sql(EVENTS + "SELECT * FROM t", *FOLDER, status=1)
    assert words in done.stderr and "t.csv" in done.stderr and not rows_of(done)


def test_input_may_grow_and_move(sql, tmp_path):
    sql(script_of("SELECT word, v FROM t"), *STOP)
    (tmp_path / "t.csv").unlink()
    (tmp_path / "u.csv").write_text("".join(make_rows(500)))
    sql(script_of("SELECT word, v FROM t"), *FOLDER, "--option", "t.path=u.csv")
    assert len(committed(tmp_path / "out")) == 500


# ---- Memory


def test_memory_limit_warns_then_stops_with_the_checkpoint_intact(sql, tmp_path):
    (tmp_path / "n.csv").write_text("".join(f"{n % 200000}\n" for n in range(200003)))
    script = (
        file_table("s", "n INT", "n.csv", "csv") + "SELECT n FROM s GROUP BY n HAVING COUNT(*) > 1"
    )
    sql(script, *STOP)
    message = sql(script, *FOLDER, "--memory-limit", "8m", "--chunk-bytes", 4096, status=1).stderr
    warning, error = message.splitlines()[-2:]
    assert "near its memory limit" in warning and "reached its memory limit" in error
    assert "Aggregate(keys=[n]" in warning and "table.exec.state.ttl" in warning
    assert rows_of(sql(script, *FOLDER)) == ["+U,0", "+U,1", "+U,2"]


# ---- The format


def by_sink(done):
    sinks = {}
    for line in done.stdout.splitlines():
        name, _, row = line.partition("> ")
        sinks.setdefault(name, []).append(row)
    return sinks


@pytest.mark.parametrize("version", ["format-1"])
def test_stored_checkpoint_of_every_operator_restores(stc, root, tmp_path, backend, version):
    shutil.copytree(root / "tests/checkpoints" / version, tmp_path, dirs_exist_ok=True)
    job = ["run", "job.sql", "--backend", backend]
    rest = stc(*job, "--checkpoint-dir", "stored")
    assert "going on from" in rest.stderr and " starts " not in rest.stderr
    assert len(list(tmp_path.glob("out/*/_SUCCESS"))) == 2
    words = (tmp_path / "printed.txt").read_text().split()
    printed = dict(zip(words[1::2], map(int, words[::2]), strict=True))
    unbroken = by_sink(stc(*job))
    assert by_sink(rest) == {name: rows[printed.get(name, 0) :] for name, rows in unbroken.items()}
