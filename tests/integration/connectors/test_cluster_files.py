"""What the compiler accepts of the filesystem connector for a Flink cluster."""

import pytest

MARKED = "'path' = 'out', 'sink.partition-commit.policy.kind' = 'success-file'"


def script(options, mode="streaming"):
    return f"""SET 'execution.runtime-mode' = '{mode}';
    CREATE TABLE t (k INT) WITH ('connector' = 'filesystem', 'format' = 'csv', {options});
    INSERT INTO t SELECT * FROM t"""


def test_other_file_systems_are_left_to_flink(stc):
    text = script("'path' = 'remote://bucket/t'")
    assert "Scan(t" in stc("explain", "-e", text, "--target", "flink").stdout
    assert "file system of 'remote://bucket/t'" in stc("explain", "-e", text, status=1).stderr


@pytest.mark.parametrize(
    "options, message",
    [
        ("'path' = 'file://data/t'", "the file system of 'file://data/t' is not supported"),
        (MARKED, "on a cluster, 'sink.partition-commit.policy.kind' is not supported in streaming"),
    ],
)
def test_refusals(stc, options, message):
    assert message in stc("explain", "-e", script(options), "--target", "flink", status=1).stderr


def test_a_batch_can_mark_its_partitions(stc):
    assert "Scan(t" in stc("explain", "-e", script(MARKED, "batch"), "--target", "flink").stdout
