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


def test_a_file_uri_cannot_name_a_host(stc):
    text = script("'path' = 'file://data/t'")
    refusal = stc("explain", "-e", text, "--target", "flink", status=1).stderr
    assert "the file system of 'file://data/t' is not supported" in refusal


@pytest.mark.parametrize("mode", ["batch", "streaming"])
def test_partitions_can_be_marked(stc, mode):
    assert "Scan(t" in stc("explain", "-e", script(MARKED, mode), "--target", "flink").stdout
