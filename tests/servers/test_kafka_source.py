"""Reading Kafka: where it starts and stops, watermarks, checkpoints, groups and outages."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from changelogs import as_printed, final_table
from durable import committed, wait_for
from kafka_reading import (
    BOUNDED,
    FROM_START,
    Job,
    commit,
    delete_topic,
    group_offset,
    rows,
    send_pairs,
    table,
    topic_of,
)
from kafka_server import LOGIN, PASSWORD, USER
from tables import file_table

pytest_plugins = ["kafka_server"]

ALL = "SELECT * FROM t"
TIMED = "ts TIMESTAMP(3), WATERMARK FOR ts AS ts"
WINDOWS = """SELECT SECOND(window_start) + 60 * MINUTE(window_start), COUNT(*)
    FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end"""


def numbers(*values):
    return [f'{{"n":{n}}}' for n in values]


def times(*seconds):
    return [f'{{"ts":"2024-01-01 00:{int(s // 60):02}:{s % 60:06.3f}"}}' for s in seconds]


@pytest.fixture
def read(kafka, sql):
    """The sorted numbers of a bounded table."""

    def read_numbers(topic, options):
        done = sql(table(kafka, "n INT", topic, BOUNDED, options) + ALL, "--backend", "tcc")
        return sorted(int(n) for (n,) in rows(done))

    return read_numbers


@pytest.fixture
def job(stc_path, tmp_path):
    return lambda script, *flags: Job(stc_path, tmp_path, script, *flags)


def test_startup_and_bounded_modes(kafka, read):
    topic = topic_of(kafka, numbers(0, 1), numbers(10, 11), [])
    middle_ms = max(message["ts"] for message in kafka.consume(topic)) + 1
    kafka.produce(topic, numbers(2, 3), "-p", 0)
    group = {"properties.group.id": topic}
    commit(kafka, topic, topic, 0, 3)

    def start(mode, more=None):
        return read(topic, {"scan.startup.mode": mode, **(more or {})})

    def stop(mode, more):
        return read(topic, {"scan.bounded.mode": mode, **more})

    assert start("earliest-offset") == [0, 1, 2, 3, 10, 11]
    assert start("latest-offset") == []
    assert start("timestamp", {"scan.startup.timestamp-millis": middle_ms}) == [2, 3]
    offsets = {"scan.startup.specific-offsets": "partition:1,offset:1"}
    assert start("specific-offsets", offsets) == [0, 1, 2, 3, 11]
    assert start("specific-offsets", offsets | group) == [3, 11]
    assert start(None, {**group, "properties.auto.offset.reset": "earliest"}) == [3, 10, 11]
    assert start("group-offsets", {**group, "properties.auto.offset.reset": "latest"}) == [3]
    assert stop("timestamp", {"scan.bounded.timestamp-millis": middle_ms}) == [0, 1, 10, 11]
    offsets = {"scan.bounded.specific-offsets": "partition:0,offset:1;partition:2,offset:0"}
    assert stop("specific-offsets", offsets) == [0]
    commit(kafka, topic, topic, 1, 1)
    commit(kafka, topic, topic, 2, 0)
    assert stop("group-offsets", group) == [0, 1, 2, 10]


def test_lists_and_patterns_of_topics(kafka, read):
    first, second = topic_of(kafka, numbers(1)), topic_of(kafka, numbers(2), numbers(3))
    kafka.produce(kafka.create_topic(name=f"{first}-longer"), numbers(4))
    assert read(f"{first};{second}", {}) == [1, 2, 3]
    assert read(None, {"topic-pattern": f"{first}|{second}"}) == [1, 2, 3]
    assert read(None, {"topic-pattern": rf"{first}-\w+"}) == [4]
    assert read(None, {"topic-pattern": "nothing.*"}) == []


def test_a_compressed_backlog_over_sasl(kafka, read):
    topic = kafka.create_topic()
    kafka.produce(topic, numbers(*range(100_000)), "-z", "zstd")
    properties = {
        "bootstrap.servers": kafka.sasl_address,
        "security.protocol": "SASL_SSL",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": kafka.folder / "broker.crt",
        "sasl.mechanism": "PLAIN",
        "sasl.jaas.config": f'{LOGIN.format("plain.Plain")} username="{USER}" password="{PASSWORD}";',
        "group.id": topic,
        "enable.auto.commit": "true",  # It logs in again for this, after the queue has been full.
    }
    options = {f"properties.{name}": value for name, value in properties.items()}
    assert read(topic, options) == list(range(100_000))
    assert group_offset(kafka, topic, topic) == 100_000


def test_batch_mode(kafka, sql):
    topic = topic_of(kafka, numbers(1, 2), numbers(3))
    script = "SET 'execution.runtime-mode' = 'batch';" + table(kafka, "n INT", topic, BOUNDED)
    assert rows(sql(script + "SELECT SUM(n) FROM t", "--backend", "tcc")) == [("6",)]


def test_what_is_missing_is_named(kafka, sql):
    topic = topic_of(kafka, [])

    def error_of(name, options):
        return sql(table(kafka, "n INT", name, options) + ALL, "--backend", "tcc", status=1).stderr

    assert "topic 'absent' does not exist" in error_of("absent", FROM_START)
    complaint = f"group 'new' has no offset for partition 0 of topic '{topic}'"
    assert complaint in error_of(topic, {"properties.group.id": "new"})
    options = {"scan.startup.mode": "specific-offsets"}
    options["scan.startup.specific-offsets"] = "partition:4,offset:0"
    assert "names partition 4" in error_of(topic, options)
    commit(kafka, "ahead", topic, 0, 99)
    assert "out of range" in error_of(topic, {"properties.group.id": "ahead"})


def test_read_committed_passes_over_an_aborted_transaction(kafka, read):
    topic = kafka.create_topic()
    transaction = ["-X", f"transactional.id={topic}"]
    command = ["kcat", "-q", "-P", "-b", kafka.address, "-t", topic, *transaction]
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as abandoned:
        abandoned.stdin.write('{"n":0}\n' * 1000)
        abandoned.stdin.flush()
        wait_for(lambda: kafka.read(topic, "-X", "isolation.level=read_uncommitted"))
        abandoned.kill()
    kafka.produce(topic, numbers(1, 2), *transaction)
    wait_for(lambda: kafka.read(topic))
    assert read(topic, {"properties.isolation.level": "read_committed"}) == [1, 2]
    assert set(read(topic, {})) == {0, 1, 2}


# ---- Watermarks


def test_a_backlog_in_many_partitions_has_no_late_row(kafka, sql):
    seconds = [n / 10 for n in range(6000)]
    topic = topic_of(kafka, *(times(*seconds[: 6000 - 1000 * p]) for p in range(3)), [])
    script = table(kafka, TIMED, topic, BOUNDED, {"scan.watermark.idle-timeout": "1 ms"}) + WINDOWS
    expected = as_printed((s, 100 * (1 + (s < 500) + (s < 400))) for s in range(0, 600, 10))
    for flags in (("tcc", "--threads", 1), ("llvm", "--threads", 3, "--chunk-bytes", 3000)):
        assert final_table(sql, script, "--backend", *flags) == expected


def test_late_rows_are_set_aside_with_their_offsets(kafka, sql, tmp_path):
    topic = topic_of(kafka, times(1, 25, 2, 26))
    script = table(kafka, TIMED, topic, BOUNDED, {"late-rows.path": "late"}) + WINDOWS
    assert rows(sql(script, "--backend", "tcc")) == [("0", "1"), ("20", "2")]
    [letter] = map(json.loads, committed(tmp_path / "late"))
    assert (letter["topic"], letter["offset"], letter["record"]) == (topic, 2, *times(2))


def test_the_watermark_is_the_least_of_the_partitions(kafka, job):
    topic = topic_of(kafka, times(50), [])
    query = "SELECT SECOND(ts), SECOND(CURRENT_WATERMARK(ts)) FROM t"
    with job(table(kafka, TIMED, topic, FROM_START) + query) as running:
        assert running.take(1) == ["+I,50,"]
        kafka.produce(topic, times(10, 55, 56), "-p", 1)
        assert running.take(3) == ["+I,10,", "+I,55,10", "+I,56,50"]


@pytest.mark.parametrize(
    "setting, options",
    [
        ("SET 'table.exec.source.idle-timeout' = '100 ms';", {}),
        ("", {"scan.watermark.idle-timeout": "100 ms"}),
    ],
)
def test_an_idle_partition_holds_no_window_open(kafka, job, setting, options):
    topic = topic_of(kafka, times(1, 2, 15), [])
    options = {**FROM_START, **options, "properties.fetch.max.wait.ms": 50}
    with job(setting + table(kafka, TIMED, topic, options) + WINDOWS) as running:
        assert running.take(1) == ["+I,0,2"]
        kafka.produce(topic, times(16, 31), "-p", 1)
        assert running.take(1) == ["+I,10,2"]


def test_the_partition_that_holds_a_window_open_is_named(kafka, job):
    topic = topic_of(kafka, times(1, 2, 15), [], times(1, 16))
    with job(table(kafka, TIMED, topic, FROM_START) + WINDOWS) as running:
        said = running.process.stderr.readline
        assert "waits for the watermark to reach" in said()
        assert f"(topic '{topic}', partition 1), which has had no row yet" in said()
        assert "silent partition, SET 'table.exec.source.idle-timeout'" in said()
        kafka.produce(topic, times(20), "-p", 1)
        assert running.take(1) == ["+I,0,3"]
        assert "moves again" in said()


@pytest.mark.parametrize("options", [{}, {"key.format": "raw", "key.fields": "k"}])
def test_the_message_that_made_the_watermark_jump_is_named(kafka, sql, options):
    lines = times(1, 2, 3, 4, 5)
    lines[3] = re.sub(r"\d{4}-", "2999-", lines[3])
    topic = kafka.create_topic(1)
    send_pairs(kafka, topic, [("key", line) for line in lines])
    script = table(kafka, "k STRING, " + TIMED, topic, BOUNDED, options) + WINDOWS
    done = sql(script.replace("FROM t", "FROM t WHERE k IS DISTINCT FROM 'x'"), "--stats")
    assert f"topic '{topic}', partition 0, offset 3: a row whose 'ts' is 2999-" in done.stderr
    assert f"partition {topic}-0: watermark 2999-" in done.stderr


# ---- Running on


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def test_new_partitions_and_topics_are_read_from_their_start(kafka, job):
    topic = topic_of(kafka, numbers(1))
    options = {**FROM_START, "topic-pattern": f"{topic}.*"}
    options["scan.topic-partition-discovery.interval"] = "200 ms"
    with job(table(kafka, "n INT", None, options) + ALL) as running:
        assert running.take(1) == ["+I,1"]
        kafka.grow_topic(topic, 2)
        kafka.produce(topic, numbers(2), "-p", 1)
        kafka.produce(kafka.create_topic(name=f"{topic}-new"), numbers(3))
        assert sorted(running.take(2)) == ["+I,2", "+I,3"]


def test_a_deleted_topic_fails_the_job_unless_a_pattern_found_it(kafka, job):
    topic, other = topic_of(kafka, numbers(1)), topic_of(kafka, [])
    pattern = {"topic-pattern": f"{topic}|{other}"}
    with (
        job(table(kafka, "n INT", topic, FROM_START) + ALL) as named,
        job(table(kafka, "n INT", None, FROM_START, pattern) + ALL) as found,
    ):
        assert named.take(1) == found.take(1) == ["+I,1"]
        delete_topic(kafka, topic)
        assert named.process.wait(30) == 1
        assert f"cannot read partition 0 of topic '{topic}'" in named.process.stderr.read()
        assert any(f"topic '{topic}' has gone" in line for line in found.process.stderr)
        kafka.produce(other, numbers(2))
        assert found.take(1) == ["+I,2"]


def test_an_offset_out_of_range_is_reset_with_a_warning(kafka, job):
    options = {"scan.startup.mode": "specific-offsets"}
    options["scan.startup.specific-offsets"] = "partition:0,offset:99"
    with job(table(kafka, "n INT", topic_of(kafka, numbers(1)), options) + ALL) as running:
        assert running.take(1) == ["+I,1"]
        assert "offset reset" in running.stop()


def test_without_checkpoints_only_auto_commit_moves_the_group(kafka, read):
    topic = topic_of(kafka, numbers(1, 2))
    read(topic, {"properties.group.id": topic})
    assert group_offset(kafka, topic, topic) == -1
    read(topic, {"properties.group.id": topic, "properties.enable.auto.commit": "true"})
    assert group_offset(kafka, topic, topic) == 2


def test_the_group_gets_offsets_only_from_a_checkpoint(kafka, job):
    topic = topic_of(kafka, numbers(1, 2))
    script = table(kafka, "n INT", topic, FROM_START, {"properties.group.id": topic}) + ALL
    with job(script, "--checkpoint-dir", "state", "--checkpoint-interval", "1h") as running:
        assert running.take(2) == ["+I,1", "+I,2"]
        before = cpu_seconds(running.process)
        time.sleep(1)
        assert cpu_seconds(running.process) - before < 0.05
        assert group_offset(kafka, topic, topic) == -1
        running.stop()
    assert group_offset(kafka, topic, topic) == 2
    kafka.produce(topic, numbers(3))
    with job(script, "--checkpoint-dir", "state", "--checkpoint-interval", "50ms") as running:
        assert running.take(1) == ["+I,3"]
        wait_for(lambda: group_offset(kafka, topic, topic) == 3)


def test_a_restored_job_knows_the_watermark_of_a_silent_partition(kafka, job):
    topic = topic_of(kafka, times(1, 35), times(2, 12))
    script = table(kafka, TIMED, topic, FROM_START) + WINDOWS
    with job(script, "--checkpoint-dir", "state") as running:
        assert running.take(1) == ["+I,0,2"]
        running.stop()
    kafka.produce(topic, times(13, 21), "-p", 1)
    with job(script, "--checkpoint-dir", "state") as running:
        assert running.take(1) == ["+I,10,2"]


def test_kills_lose_and_repeat_nothing(kafka, job, tmp_path):
    topic = kafka.create_topic(3)
    script = table(kafka, "n INT", topic, FROM_START) + file_table("o", "n INT", "out", "csv")
    script += "INSERT INTO o " + ALL
    flags = ("--checkpoint-dir", "state", "--checkpoint-interval", "10ms", "--chunk-bytes", 500)
    count = 60_000
    for partition in range(3):
        kafka.produce(topic, numbers(*range(partition, count, 3)), "-p", partition)
    for goal in (1, count // 3, count):
        with job(script, *flags):
            wait_for(lambda goal=goal: len(committed(tmp_path / "out")) >= goal)
    assert sorted(map(int, committed(tmp_path / "out"))) == list(range(count))


def test_a_broker_that_goes_away_is_awaited_and_then_given_up(kafka, job):
    topic = topic_of(kafka, numbers(1))
    impatience = {"properties.default.api.timeout.ms": 1000}
    with (
        job(table(kafka, "n INT", topic, FROM_START) + ALL) as patient,
        job(table(kafka, "n INT", topic, FROM_START, impatience) + ALL) as impatient,
    ):
        assert patient.take(1) == impatient.take(1) == ["+I,1"]
        kafka.kill()
        try:
            assert impatient.process.wait(30) == 1
        finally:
            kafka.start()
        assert f"Kafka at '{kafka.address}' has been away" in impatient.process.stderr.read()
        kafka.produce(topic, numbers(2))
        assert patient.take(1) == ["+I,2"]
        assert "has gone away; retrying" in patient.stop()
