"""Kafka tables on a Flink cluster. A job costs seconds, so one statement set serves many tests."""

import random
import subprocess
import zipfile
from types import SimpleNamespace

import pytest

from flink_cluster import Cluster, Refusal
from flink_jars import compile_jar, run_locally
from kafka_reading import BOUNDED, FROM_START, commit, group_offset, send_pairs, table, topic_of
from kafka_server import LOGIN, PASSWORD, USER
from kafka_tables import lines_of
from registry_server import Registry

pytest_plugins = ["kafka_server"]

CSV = {"format": "csv"}
UPSERTS = {"connector": "upsert-kafka", "format": None, "key.format": "raw", "value.format": "csv"}
KEYED = {"key.format": "raw", "key.fields": "k", "value.fields-include": "EXCEPT_KEY"}
TIMED = "s INT, ts AS TO_TIMESTAMP_LTZ(s, 0), WATERMARK FOR ts AS ts"
WINDOWS = """SELECT MIN(s), COUNT(*) FROM TABLE(TUMBLE(TABLE {}, DESCRIPTOR(ts), INTERVAL '10' SECOND))
    GROUP BY window_start, window_end"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    env = {"_JAVA_OPTIONS": "-Dlog4j2.level=WARN"}  # Each client would log all its properties.
    with Cluster(tmp_path_factory.mktemp("cluster"), env=env) as running:
        yield running


class Script:
    """Gathers tables and insertions."""

    def __init__(self, kafka):
        self.kafka, self.tables, self.insertions = kafka, [], []

    def table(self, columns, topic, *option_sets):
        name = f"t{len(self.tables)}"
        self.tables.append(table(self.kafka, columns, topic, *option_sets, name=name))
        return name

    def insert(self, columns, query, *option_sets, partitions=1):
        """Returns the new topic that takes the rows."""
        topic = self.kafka.create_topic(partitions)
        self.insertions.append(f"INSERT INTO {self.table(columns, topic, *option_sets)} {query};")
        return topic

    def text(self):
        return f"{''.join(self.tables)}EXECUTE STATEMENT SET BEGIN {''.join(self.insertions)} END;"


def add_copy(script, made):
    generator = random.Random(11)
    made.source = script.kafka.create_topic(4)
    sizes = [generator.choice([0, 1, 30, 300]) for _ in range(3000)] + [700_000]
    pairs = [(f"k{generator.randrange(40)}", f"{n}\né{'x' * s}") for n, s in enumerate(sizes)]
    send_pairs(script.kafka, made.source, pairs, "-z", "lz4")
    headers = ["-H", "b=2", "-H", "a=", "-H", "none"]
    send_pairs(script.kafka, made.source, [("k1", None), (None, "keyless")], *headers)
    columns = "k STRING, v STRING, headers MAP<STRING, BYTES> METADATA,"
    columns += " `timestamp` TIMESTAMP_LTZ(3) METADATA"
    place = """, topic STRING METADATA, `partition` INT METADATA, `offset` BIGINT METADATA,
        `timestamp-type` STRING METADATA, `leader-epoch` INT METADATA"""
    raw = {**KEYED, "format": "raw"}
    name = script.table(columns + place, made.source, BOUNDED, raw)
    query = f"SELECT k, v, headers, `timestamp` FROM {name}"
    made.copy = script.insert(columns, query, raw, {"sink.parallelism": 3}, partitions=3)
    query = f"SELECT topic, `partition`, `offset`, `timestamp-type`, `leader-epoch` FROM {name}"
    made.places = script.insert("t STRING, p INT, o BIGINT, y STRING, e INT", query, CSV)


def add_upserts(script, made):
    source = script.kafka.create_topic(2)
    pairs = [("a", "a,1"), ("b", "b,2"), ("c", "c,3"), ("a", "a,4"), ("b", None)]
    send_pairs(script.kafka, source, pairs)
    columns = "k STRING, n INT, PRIMARY KEY (k) NOT ENFORCED"
    name = script.table(columns, source, UPSERTS, {"scan.bounded.mode": "latest-offset"})
    made.upserts = script.insert(columns, f"SELECT * FROM {name}", UPSERTS)
    held = {"sink.buffer-flush.max-rows": 100, "sink.buffer-flush.interval": "1 h"}
    made.held = script.insert(columns, f"SELECT * FROM {name}", UPSERTS, held)


def add_bounds(script, made):
    source = topic_of(script.kafka, range(6), range(10, 16))
    commit(script.kafka, source, source, 1, 4)
    group = {"properties.group.id": source, "scan.parallelism": 1}
    specific = {
        "scan.startup.mode": "specific-offsets",
        "scan.startup.specific-offsets": "partition:0,offset:2",
        "scan.bounded.mode": "specific-offsets",
        "scan.bounded.specific-offsets": "partition:0,offset:4;partition:1,offset:5",
    }
    until_group = {"scan.bounded.mode": "group-offsets", "scan.startup.mode": "timestamp"}
    until_group["scan.startup.timestamp-millis"] = 1
    from_group = {"scan.bounded.mode": "latest-offset", "properties.auto.offset.reset": "latest"}
    from_group |= {"topic": None, "topic-pattern": f"{source}|other"}
    selects = [
        f"SELECT '{label}', n FROM {script.table('n INT', source, CSV, group, options)}"
        for label, options in {"s": specific, "u": until_group, "f": from_group}.items()
    ]
    turns = {**CSV, "sink.partitioner": "round-robin"}
    made.bounds = script.insert("l STRING, n INT", " UNION ALL ".join(selects), turns, partitions=3)


def add_windows(script, made):
    source = topic_of(script.kafka, *[[n // 300 for n in range(9000)]] * 2)
    options = {"properties.max.poll.records": 700, "scan.parallelism": 1}
    name = script.table(TIMED, source, BOUNDED, CSV, options)
    fixed = {**CSV, "sink.partitioner": "fixed", "sink.parallelism": 1}
    made.windows = script.insert("s INT, c BIGINT", WINDOWS.format(name), fixed, partitions=2)


def add_secured(script, made, registry):
    kafka = script.kafka
    secured = {"properties.bootstrap.servers": kafka.sasl_address}
    secured |= {"properties.security.protocol": "SASL_SSL", "properties.sasl.mechanism": "PLAIN"}
    login = f'{LOGIN.format("plain.Plain")} username="{USER}" password="{PASSWORD}";'
    java = {"properties.sasl.jaas.config": login, "properties.ssl.truststore.type": "PEM"}
    java["properties.ssl.truststore.location"] = kafka.folder / "broker.crt"
    native = {"properties.sasl.username": USER, "properties.sasl.password": PASSWORD}
    native["properties.ssl.ca.location"] = kafka.folder / "broker.crt"
    source = topic_of(kafka, [21])
    name = script.table("n INT", source, BOUNDED, CSV, secured, java, {"scan.parallelism": 1})
    avro = {"format": "avro-confluent", "avro-confluent.url": registry.url}
    made.secured = script.insert("n INT NOT NULL", f"SELECT n FROM {name}", avro, secured, native)


@pytest.fixture(scope="module")
def made(kafka, cluster, tmp_path_factory):
    """The jar and the topics of one bounded job, which has run."""
    script, made = Script(kafka), SimpleNamespace()
    with Registry() as registry:
        for add in (add_copy, add_upserts, add_bounds, add_windows):
            add(script, made)
        add_secured(script, made, registry)
        made.jar = compile_jar(tmp_path_factory.mktemp("bounded"), script.text())
        cluster.run(made.jar, parallelism=2)
        [made.schema_id] = registry.schemas
    return made


def by_key(messages):
    keys = {}
    for message in messages:
        keys.setdefault(message["key"], []).append((message["payload"], message["ts"]))
    return keys


def test_messages_keep_their_bytes_and_times_and_the_order_of_each_key(kafka, made):
    assert by_key(kafka.consume(made.copy)) == by_key(kafka.consume(made.source))


def test_headers_are_written_by_name_without_null_ones(kafka, made):
    headers = [message["headers"] for message in kafka.consume(made.copy) if "headers" in message]
    assert headers == [["a", "", "b", "2"]] * 2


def test_metadata_tells_where_each_message_was(kafka, made):
    places = lines_of(kafka, made.source, "-f", "%t,%p,%o,CreateTime,0\n")
    assert sorted(lines_of(kafka, made.places)) == sorted(places)


def test_upserts_and_tombstones_pass_in_order(kafka, made):
    keys = by_key(kafka.consume(made.upserts))
    values = {key: [value for value, _ in messages] for key, messages in keys.items()}
    assert values == {"a": ["a,1", "a,4"], "b": ["b,2", None], "c": ["c,3"]}


def test_a_buffer_sends_only_the_last_of_each_key(kafka, made):
    pairs = [(message["key"], message["payload"]) for message in kafka.consume(made.held)]
    assert sorted(pairs) == [("a", "a,4"), ("b", None), ("c", "c,3")]


def test_reading_starts_and_stops_where_the_options_say(kafka, made):
    expected = ["f,14", "f,15", "s,14", "s,2", "s,3", "u,10", "u,11", "u,12", "u,13"]
    assert sorted(lines_of(kafka, made.bounds)) == expected


def test_partitioners_place_messages(kafka, made):
    assert sorted(lines_of(kafka, made.bounds, "-f", "%p\n")) == list("000111222")
    assert lines_of(kafka, made.windows, "-f", "%p\n") == list("000")


def test_a_backlog_loses_no_row_as_each_partition_has_its_watermark(kafka, made):
    assert sorted(lines_of(kafka, made.windows)) == ["0,6000", "10,6000", "20,6000"]


def test_logins_and_a_schema_registry_work(kafka, made):
    assert kafka.read(made.secured, "-f", "%s") == made.schema_id.to_bytes(5) + bytes([2 * 21])


def test_only_a_job_that_uses_kafka_holds_the_connector(made, tmp_path):
    with zipfile.ZipFile(made.jar) as jar:
        assert jar.testzip() is None
        assert b"kafka-clients" in jar.read("META-INF/NOTICE")
        assert b"Apache License" in jar.read("META-INF/LICENSE")
        assert b"stc.flink.Main" in jar.read("META-INF/MANIFEST.MF")
        library = jar.extract("stc/flink/job.so", tmp_path)
    needed = subprocess.check_output(["readelf", "-d", library], text=True)
    assert "libc.so" in needed and "rdkafka" not in needed
    script = "CREATE TABLE o (n INT) WITH ('connector' = 'blackhole'); INSERT INTO o VALUES (1)"
    with zipfile.ZipFile(compile_jar(tmp_path, script)) as jar:
        assert not [name for name in jar.namelist() if name.startswith("org/")]


def compile_endless(kafka, folder, idle_timeout=None):
    """A jar that counts windows of the table t into the table o, exactly once."""
    once = {"sink.delivery-guarantee": "exactly-once", "sink.transactional-id-prefix": "endless"}
    idling = {"scan.watermark.idle-timeout": idle_timeout}
    script = table(kafka, TIMED, "unset", FROM_START, CSV, idling)
    script += table(kafka, "s INT, c BIGINT", "unset", CSV, once, name="o")
    return compile_jar(folder, f"{script}INSERT INTO o {WINDOWS.format('t')}")


@pytest.fixture(scope="module")
def endless(kafka, tmp_path_factory):
    return compile_endless(kafka, tmp_path_factory.mktemp("endless"))


def options(**tables):
    """As in t={"topic": "a"}."""
    return [f"--option={t}.{key}={value}" for t in tables for key, value in tables[t].items()]


def test_a_job_commits_goes_on_from_a_savepoint_and_names_what_is_wrong(
    kafka, cluster, endless, tmp_path
):
    source, sink = topic_of(kafka, [1, 2, 11]), kafka.create_topic()
    reading = {"topic": source, "properties.group.id": source}
    settings = {"execution.checkpointing.interval": "500 ms"}

    # Two readers have no partition, and must not hold the first window back.
    flags = options(t=reading, o={"topic": sink})
    job = cluster.submit(endless, *flags, parallelism=3, settings=settings)
    job.wait_until(lambda: lines_of(kafka, sink) == ["1,2"], "the first window")
    job.wait_until(lambda: group_offset(kafka, source, source) == 3, "a committed offset")
    savepoint = job.stop(tmp_path)

    # A new partition is read from its beginning, and then holds nothing back, as it is idle.
    kafka.grow_topic(source, 2)
    kafka.produce(source, [12], "-p", 1)
    idling = compile_endless(kafka, tmp_path, idle_timeout="300 ms")
    job = cluster.submit(idling, *flags, parallelism=2, savepoint=savepoint, settings=settings)
    job.wait_until(lambda: group_offset(kafka, source, source, 1) == 1, "the new partition")
    kafka.produce(source, [13, 21], "-p", 0)
    job.wait_until(lambda: len(lines_of(kafka, sink)) > 1, "the second window")
    assert lines_of(kafka, sink) == ["1,2", "11,3"]

    kafka.produce(source, ["x"], "-p", 1)
    place = f"topic '{source}', partition 1, offset 1: column 's': cannot read 'x' as INT"
    assert place in job.wait("FAILED").failures()

    flags += options(t={"topic": sink})
    job = cluster.run(endless, *flags, parallelism=1, savepoint=savepoint, state="FAILED")
    assert f"topic '{source}', which the table no longer names" in job.failures()


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("t.properties.debug=all", "table 't': option 'properties.debug' is not supported"),
        ("o.properties.acks=2x", "table 'o': Invalid value 2x for configuration acks"),
        ("t.scan.startup.mode=soon", "table 't': option 'scan.startup.mode' must be"),
    ],
)
def test_a_bad_option_is_refused_before_the_job_starts(cluster, endless, flag, message):
    with pytest.raises(Refusal, match=message):
        cluster.submit(endless, "--option", flag)


def test_a_local_run_needs_no_flags_and_commits_its_transaction(kafka, tmp_path):
    script = Script(kafka)
    name = script.table("n INT", topic_of(kafka, [1, 2], [3]), BOUNDED, CSV)
    once = {"sink.delivery-guarantee": "exactly-once", "sink.transactional-id-prefix": "local"}
    topic = script.insert("n INT", f"SELECT n * 2 FROM {name}", CSV, once)
    text = "SET 'execution.checkpointing.interval' = '1 s';" + script.text()
    done = run_locally(compile_jar(tmp_path, text), flags=())
    assert (done.stdout, done.stderr) == ("", "")
    assert sorted(lines_of(kafka, topic)) == ["2", "4", "6"]
