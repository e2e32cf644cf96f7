"""UNPIVOT, escapes, `*` and casts as bounds, where Flink has no result to record."""

import pytest

SALES = """
CREATE TABLE sales (ts TIMESTAMP(3), shop STRING, q1 INT, q2 BIGINT, WATERMARK FOR ts AS ts)
WITH ('connector' = 'filesystem', 'path' = 'sales.csv', 'format' = 'csv');
"""
OMIT = "SET 'table.column-expansion-strategy' = 'EXCLUDE_DEFAULT_VIRTUAL_METADATA_COLUMNS';"
FILES = """
CREATE TABLE files (`file.name` STRING METADATA VIRTUAL {})
WITH ('connector' = 'filesystem', 'path' = 'sales.csv', 'format' = 'raw');
"""


@pytest.fixture
def lines(sql, tmp_path):
    (tmp_path / "sales.csv").write_text("2024-01-01 00:00:01,a,1,10\n2024-01-01 00:00:02,b,,20\n")
    return lambda script: sql(SALES + script).stdout.splitlines()


def test_unpivot_of_numbers_in_a_view_keeps_each_of_equal_labels(lines):
    view = "CREATE VIEW u AS SELECT * FROM sales UNPIVOT (q FOR k IN (q1 AS 0, q2 AS 0));"
    assert lines(view + "SELECT shop, k, q FROM u")[1:] == ["+I,a,0,1", "+I,a,0,10", "+I,b,0,20"]


def test_unpivot_keeps_the_rowtime(lines):
    query = """SELECT k, SUM(q) FROM sales UNPIVOT (q FOR k IN (q1, q2))
        GROUP BY k, TUMBLE(ts, INTERVAL '1' MINUTE)"""
    assert sorted(lines(query)[1:]) == ["+I,q1,1", "+I,q2,30"]


@pytest.mark.parametrize(
    ("escape", "plain"),
    [
        ("round(q2 / 3.0, 1)", "ROUND(q2 / 3.0, 1)"),
        ("LEFT(shop, q1)", "LEFT(shop, q1)"),
        ("CURDATE()", "CURRENT_DATE"),
        ("CURTIME()", "LOCALTIME"),
        ("NOW()", "CURRENT_TIMESTAMP"),
    ],
)
def test_escape_is_planned_as_what_it_stands_for(lines, escape, plain):
    query = "EXPLAIN SELECT {} AS x FROM sales"
    assert lines(query.format("{fn " + escape + "}")) == lines(query.format(plain))


def test_star_over_using_leaves_out_metadata(lines):
    query = "SELECT * FROM (VALUES 'x') AS o (line) JOIN files USING (line)"
    assert lines(OMIT + FILES.format(", line STRING") + query) == ["op,line"]


def test_bound_is_not_folded_where_that_would_change_a_running_plan(lines):
    query = """EXPLAIN SELECT a.shop FROM sales a, sales b
        WHERE b.ts BETWEEN a.ts AND a.ts + CAST(2.0 AS INT) * INTERVAL '1' SECOND"""
    assert "CAST(2.0 AS INT)" in "".join(lines(query))


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("SELECT * FROM sales UNPIVOT (q FOR (k, l) IN (q1))", "needs 2 labels, not 1"),
        ("SELECT * FROM sales UNPIVOT (q FOR k IN (q3))", "unknown column 'q3'"),
        ("SELECT * FROM sales UNPIVOT (q FOR k IN (q1 AS shop))", "must be a literal"),
        ("SELECT {fn shop} FROM sales", "a call of a function"),
        ("SELECT LAG(q1) IGNORE NULLS OVER (ORDER BY ts) FROM sales", "IGNORE NULLS in LAG"),
        (
            OMIT + FILES.format(", line STRING") + "SELECT line FROM (TABLE files) WHERE "
            "`file.name` = ''",
            "unknown column 'file.name'",
        ),
    ],
)
def test_mistake_is_named(sql, script, message):
    assert message in sql(SALES + script, status=1).stderr
