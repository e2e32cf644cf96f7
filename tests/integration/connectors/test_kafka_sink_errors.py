"""What is wrong with a Kafka sink's table is told without a broker."""

import socket

import pytest

SASL = {"properties.security.protocol": "SASL_PLAINTEXT", "properties.sasl.mechanism": "PLAIN"}


@pytest.fixture
def address():
    """Of a port that refuses connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


@pytest.fixture
def errors_of(sql, address):
    def insert(options, columns="v BIGINT", query="VALUES (1)"):
        options = {"connector": "kafka", "topic": "t", "value.format": "csv", **options}
        options["properties.bootstrap.servers"] = address
        pairs = ",\n".join(f"'{key}' = '{value}'" for key, value in options.items())
        script = f"CREATE TABLE o ({columns}) WITH ({pairs});\nINSERT INTO o {query}"
        return sql(script, status=1, timeout=20).stderr

    return insert


def jaas(text):
    return {**SASL, "properties.sasl.jaas.config": text}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"sink.delivery-guarantee": "twice"}, "'sink.delivery-guarantee' must be"),
        ({"sink.semantic": "exactly-once"}, "needs the option 'sink.transactional-id-prefix'"),
        ({"sink.partitioner": "com.acme.Mine"}, "'fixed' or 'round-robin', not 'com.acme.Mine'"),
        (
            {"sink.partitioner": "round-robin", "key.format": "csv", "key.fields": "v"},
            "cannot take 'key.fields'",
        ),
        ({"topic": "a;b"}, "each row must name one"),
        ({"properties.lingr.ms": "1"}, "'properties.lingr.ms' is not supported"),
        ({"properties.acks": "some"}, "option 'properties.acks': "),
        ({"properties.buffer.memory": "1g"}, "'properties.buffer.memory' must be a whole number"),
        ({"properties.interceptor.classes": "a.B"}, "it names Java classes"),
        ({"properties.ssl.enabled.protocols": "TLSv1.3"}, "not supported without TLSv1.2"),
        (jaas('a.PlainLoginModule required username="u" password="hush"'), "must end with ';'"),
        (jaas('a.PlainLoginModule required username="u" password="hush;'), "is not written as"),
        (jaas('a.PlainLoginModule password="hush";'), "a flag such as 'required'"),
        (jaas('a.PlainLoginModule required password="hush";'), "lacks username"),
        (jaas("a.Krb5LoginModule required;"), "Krb5LoginModule is not supported"),
    ],
)
def test_options(errors_of, options, complaint):
    errors = errors_of(options)
    assert complaint in errors and "hush" not in errors


def test_updates_need_upserts_or_a_change_format(errors_of):
    query = "SELECT COUNT(*) FROM (VALUES (1), (2)) AS t (v) GROUP BY v"
    assert "update" in errors_of({}, query=query)


def test_buffer_flush_needs_both_options(errors_of):
    options = {"connector": "upsert-kafka", "key.format": "csv", "sink.buffer-flush.max-rows": 5}
    errors = errors_of(options, "v BIGINT, PRIMARY KEY (v) NOT ENFORCED")
    assert "must both be more than 0, or neither" in errors


def test_no_broker(errors_of, address):
    errors = errors_of({})
    assert f"cannot connect to Kafka at '{address}'" in errors and "Connection refused" in errors


LARGEST = dict.fromkeys(
    [
        "auto.commit.interval.ms",
        "fetch.max.bytes",
        "fetch.max.wait.ms",
        "fetch.min.bytes",
        "max.partition.fetch.bytes",
        "max.request.size",
        "metadata.max.age.ms",
        "receive.buffer.bytes",
        "reconnect.backoff.ms",
        "request.timeout.ms",
        "retry.backoff.ms",
        "send.buffer.bytes",
        "session.timeout.ms",
    ],
    2**31 - 1,
) | dict.fromkeys(["buffer.memory", "connections.max.idle.ms"], 2**63 - 1)
SMALLEST = dict.fromkeys(
    [
        "fetch.max.bytes",
        "fetch.min.bytes",
        "reconnect.backoff.max.ms",
        "retry.backoff.ms",
        "socket.connection.setup.timeout.ms",
    ],
    0,
) | {"interceptor.classes": ""}


@pytest.mark.parametrize("properties", [LARGEST, SMALLEST], ids=["largest", "smallest"])
@pytest.mark.parametrize("statement", ["SELECT * FROM t", "INSERT INTO t VALUES (1)"])
def test_values_that_only_javas_client_takes(sql, address, properties, statement):
    properties = {"bootstrap.servers": address, "group.id": "g", **properties}
    pairs = ", ".join(f"'properties.{key}' = '{value}'" for key, value in properties.items())
    table = f"(v INT) WITH ('connector' = 'kafka', 'topic' = 't', 'format' = 'csv', {pairs})"
    done = sql(f"CREATE TABLE t {table}; {statement}", "--backend", "tcc", status=1, timeout=60)
    assert "cannot connect to Kafka" in done.stderr
