"""Changelogs whose rows cross between parallel subtasks, in one local run of one jar."""

import re
from collections import Counter, defaultdict

import pytest

from flink_jars import compile_jar, run_locally

ROW_COUNT = 60000
KEY_COUNT = 7001
SCRIPT = f"""
SET 'parallelism.default' = '3';
CREATE TABLE numbers (i INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100000000',
    'fields.i.kind' = 'sequence', 'fields.i.start' = '1', 'fields.i.end' = '{ROW_COUNT}');
CREATE VIEW sums AS
SELECT MOD(i, {KEY_COUNT}) AS k, SUM(i) AS total FROM numbers WHERE i > 0 GROUP BY MOD(i, {KEY_COUNT});
CREATE TABLE upserts (k INT, total INT, PRIMARY KEY (k) NOT ENFORCED)
WITH ('connector' = 'print', 'print-identifier' = 'upserts', 'stc.upserts' = 'true');
CREATE TABLE narrow WITH ('print-identifier' = 'narrow', 'sink.parallelism' = '2') LIKE upserts;
CREATE TABLE top (k INT, total INT) WITH ('connector' = 'print', 'print-identifier' = 'top');
CREATE TABLE starts (k INT, start_text STRING) WITH ('connector' = 'print', 'print-identifier' = 'starts');

EXECUTE STATEMENT SET BEGIN
INSERT INTO upserts SELECT * FROM sums WHERE MOD(total, 5) IN (SELECT i FROM numbers WHERE i < 4);
INSERT INTO narrow SELECT * FROM sums;
INSERT INTO top SELECT k, total FROM (
    SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC) AS place FROM sums) WHERE place <= 3;
END;

SET 'execution.runtime-mode' = 'batch';
INSERT INTO starts SELECT 0, CAST(CURRENT_TIMESTAMP AS STRING) FROM sums WHERE k < 30
UNION ALL SELECT 0, CAST(CURRENT_TIMESTAMP AS STRING) FROM numbers WHERE i = 1;
"""
SUMS = {str(k): str(sum(range(k, ROW_COUNT + 1, KEY_COUNT))) for k in range(KEY_COUNT)}


@pytest.fixture(scope="module")
def changes(tmp_path_factory):
    """Of each sink: its kinds, keys and values."""
    printed = run_locally(compile_jar(tmp_path_factory.mktemp("changelogs"), SCRIPT)).stdout
    by_sink = defaultdict(list)
    for sink, *change in re.findall(r"(?m)^([a-z]+)(?::\d+)?> (..)\[(\d+), (.*)\]$", printed):
        by_sink[sink].append(change)
    return by_sink


def upserted(changes):
    latest = {key: (kind, value) for kind, key, value in changes}
    return {key: value for key, (kind, value) in latest.items() if kind != "-D"}


def test_upserts_outlast_a_shuffle_by_a_column_that_changes(changes):
    wanted = {key: total for key, total in SUMS.items() if int(total) % 5 in (1, 2, 3)}
    assert upserted(changes["upserts"]) == wanted


def test_a_sink_of_another_parallelism_keeps_each_keys_order(changes):
    assert upserted(changes["narrow"]) == SUMS


def test_a_top_n_gets_both_halves_of_an_update_together(changes):
    table = Counter()
    for kind, key, total in changes["top"]:
        table[key, total] += 1 if kind[0] == "+" else -1
        assert table[key, total] >= 0
    assert +table == Counter(sorted(SUMS.items(), key=lambda row: int(row[1]))[-3:])


def test_a_batch_has_one_current_timestamp(changes):
    assert list(Counter(start for _, _, start in changes["starts"]).values()) == [31]
