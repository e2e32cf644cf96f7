"""Errors in a script's names and statements: where they point, what they say, and the status."""

import pytest

TABLES = """\
CREATE TABLE bids (auction BIGINT, price INT, url STRING, ts TIMESTAMP(3))
WITH ('connector' = 'filesystem', 'path' = 'bids.csv', 'format' = 'csv');
CREATE TABLE totals (auction BIGINT NOT NULL, total INT) WITH ('connector' = 'blackhole');
CREATE VIEW cheap AS SELECT auction FROM bids WHERE price < 10;
"""
LINE = TABLES.count("\n") + 1

# Each is a statement with the culprit between « and », and words of the message or its hint.
REFUSALS = [
    ("SELECT «prise» FROM bids", "unknown column 'prise'", "did you mean 'price'?"),
    ("SELECT b.«prise» FROM bids b", "unknown column 'prise' in 'b'", "did you mean 'price'?"),
    ("SELECT «bidz».price FROM bids", "unknown table or column 'bidz'", "did you mean 'bids'?"),
    ("SELECT «bids».price FROM bids b", "unknown table or column 'bids'"),
    ("SELECT * FROM «bidz»", "unknown table 'bidz'", "did you mean 'bids'?"),
    ("SELECT * FROM «default_databas.bids»", "unknown database", "'default_database'?"),
    ("SELECT * FROM «a.b.c.d»", "at most three parts"),
    ("SELECT «price.*» FROM bids", "needs a table or a ROW"),
    ("SELECT «*»", "needs a FROM"),
    ("SELECT * FROM cheap AS c («a, b»)", "'c' has 1 columns"),
    ("SELECT «NULL» AS n", "NULL without a type", "CAST"),
    ("VALUES (1), («DATE '2024-01-01'»)", "column 1 of VALUES mixes"),
    ("SELECT 1 UNION ALL «SELECT 1, 2»", "has 2 columns, but the first has 1"),
    ("SELECT «price» FROM bids GROUP BY auction", "'price' is not being grouped"),
    ("SELECT «price» + 2 FROM bids GROUP BY price + 1", "'price' is not being grouped"),
    ("SELECT «url», COUNT(*) FROM bids GROUP BY 1", "a constant, not a position"),
    ("SELECT UPPER(url) AS ur FROM bids GROUP BY «ur»", "cannot use an alias"),
    ("SELECT price AS p FROM bids GROUP BY «prise», p", "did you mean 'price'?"),
    ("SELECT «@»timestamp FROM bids", "`@timestamp`"),
    ("SELECT «a.x» FROM (SELECT ARRAY[1] AS a)", "not a ROW", "UNNEST"),
    ("SELECT «m.x» FROM (SELECT MAP['x', 1] AS m)", "not a ROW", "['x']"),
    ("SELECT auction FROM bids WHERE «SUM(price)» > 1", "not allowed in WHERE"),
    ("SELECT MAX(«SUM(price)») FROM bids", "nested"),
    ("SELECT «SUM(url)» FROM bids", "SUM needs a number, not STRING"),
    ("SELECT SUM(«*») FROM bids", "only COUNT(*)"),
    (
        "SELECT COUNT(*) FROM bids GROUP BY TUMBLE(«ts», INTERVAL '1' HOUR)",
        "needs a time attribute",
        "WATERMARK FOR ts",
    ),
    ("SELECT «TUMBLE_END(ts, INTERVAL '1' HOUR)» FROM bids", "GROUP BY"),
    (
        "SELECT SUM(price) OVER «recnt» FROM bids WINDOW recent AS (ORDER BY ts)",
        "unknown window 'recnt'",
        "did you mean 'recent'?",
    ),
    (
        "SELECT 1 FROM bids WINDOW w AS (ORDER BY ts), «w» AS (ORDER BY url)",
        "duplicate window name 'w'",
    ),
    ("SELECT * FROM (bids CROSS JOIN cheap) AS «j»", "a join cannot have an alias"),
    ("SELECT «`JSON_VALUE`»(url, '$.a') FROM bids", "syntax of its own", "without backticks"),
    ("SELECT «`JSON_ARRAYAGG`»(url) FROM bids", "syntax of its own"),
    ("SELECT «default_database.SUM»(price) FROM bids", "unknown function"),
    (
        "SELECT * FROM «TUMBLE(DISTINCT TABLE bids, DESCRIPTOR(ts), INTERVAL '1' HOUR)»",
        "DISTINCT",
    ),
    ("INSERT INTO «totals» SELECT auction FROM bids", "'totals' needs 2", "(auction, total)"),
    ("INSERT INTO totals SELECT 1, «url» FROM bids", "STRING into column 'total' of 'totals'"),
    ("INSERT INTO totals («totl») VALUES (1)", "unknown column 'totl'", "did you mean 'total'?"),
    ("INSERT INTO «totals» (total) VALUES (1)", "'auction' of 'totals' is NOT NULL"),
    ("INSERT INTO totals PARTITION («auction» = 1) VALUES (1)", "not partitioned by 'auction'"),
    ("INSERT INTO «cheap» VALUES (1)", "is a view"),
    ("CREATE TABLE «bids» (a INT)", "table 'bids' already exists"),
    ("CREATE TABLE t (a INT, «a STRING»)", "already has a column 'a'"),
    ("CREATE TABLE t (a INT, b AS a + 1, c AS «b» + 1)", "unknown column 'b'"),
    ("CREATE TABLE t (a INT, «PRIMARY KEY (a)»)", "NOT ENFORCED"),
    ("CREATE TABLE t (ts TIMESTAMP(6), WATERMARK FOR «ts» AS ts)", "precision 0 to 3"),
    ("DROP TABLE «cheap»", "'cheap' is a view"),
    ("DROP DATABASE «default_database»", "in use"),
    ("ALTER VIEW cheap AS SELECT * FROM «cheap»; SELECT * FROM cheap", "in terms of itself"),
    ("SET «'execution.runtime-mode'» = 'bach'", "'streaming', 'batch' or 'automatic'"),
    ("SET «'table.local-time-zone'» = 'Asia/Nowhere'", "unknown time zone 'Asia/Nowhere'"),
]


@pytest.mark.parametrize("refusal", REFUSALS, ids=lambda refusal: refusal[0])
def test_error_points_at_the_culprit(stc, tmp_path, refusal):
    marked, *words = refusal
    start, end = marked.index("«"), marked.index("»") - 1
    statement = marked.replace("«", "").replace("»", "")
    script = tmp_path / "job.sql"
    script.write_text(f"{TABLES}{statement};\n")

    result = stc("run", script, status=1)

    assert result.stdout == ""
    heading, excerpt, caret = result.stderr.splitlines()
    assert heading.startswith(f"{script}:{LINE}:{start + 1}: error: ")
    underlined = "".join(
        letter for letter, mark in zip(excerpt, caret, strict=False) if mark == "^"
    )
    assert underlined == statement[start:end]
    for word in words:
        assert word in heading or word in caret


def test_error_in_a_later_statement_stops_the_earlier_ones(stc):
    result = stc("run", "-e", "SELECT 1; SELECT nothing", status=1)
    assert result.stdout == ""


def test_unknown_setting_is_a_warning_with_the_nearest_key(stc):
    result = stc("run", "-e", "SET 'execution.runtime-mod' = 'batch'")
    assert "warning" in result.stderr
    assert "did you mean 'execution.runtime-mode'?" in result.stderr


def test_setting_an_option_of_a_format_says_where_it_belongs(stc):
    result = stc("run", "-e", "SET 'csv.null-literal' = '-'")
    assert "/*+ OPTIONS('csv.null-literal' = '...') */" in result.stderr


TIMED = """
CREATE TABLE timed (k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen');
CREATE TABLE untimed (k INT, seen TIMESTAMP(3)) WITH ('connector' = 'datagen');
CREATE TABLE counts (n BIGINT) WITH ('connector' = 'filesystem', 'path' = 'o', 'format' = 'csv');
CREATE VIEW joined AS SELECT ts FROM timed a JOIN untimed b
ON a.k = b.k AND ts BETWEEN seen AND seen + INTERVAL '1' MINUTE;
INSERT INTO counts SELECT COUNT(*) FROM TUMBLE(TABLE {}, DESCRIPTOR(ts), INTERVAL '1' HOUR)
GROUP BY {}
"""


@pytest.mark.parametrize("bound", ["window_start", "k, window_end"])
def test_grouping_by_one_bound_of_a_window_asks_for_both(stc, bound):
    result = stc("check", "-e", TIMED.format("timed", bound), status=1)
    assert "group by both window_start and window_end" in result.stderr


def test_a_join_that_lacks_one_watermark_names_the_time_and_the_remedy(stc):
    result = stc("check", "-e", TIMED.format("joined", "window_start, window_end"), status=1)
    assert "'ts' is not one after a regular join" in result.stderr
    assert "WATERMARK on both tables" in result.stderr


@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP"])
def test_casting_a_time_in_another_spelling_names_the_function_that_reads_it(stc, kind):
    result = stc("run", "-e", f"SELECT CAST('01/Mar/2024' AS {kind})", status=1)
    assert f"TO_{kind} takes a pattern" in result.stderr


def test_setting_that_only_tunes_flink_is_accepted_silently(stc):
    result = stc("run", "-e", "SET 'taskmanager.numberOfTaskSlots' = '4'")
    assert result.stderr == ""


def test_null_for_a_not_null_column_stops_the_job(stc):
    insert = "INSERT INTO totals VALUES (CAST(NULL AS BIGINT), 1)"
    result = stc("run", "-e", TABLES + insert, status=1)
    assert "column 'auction' of 'totals' is NOT NULL" in result.stderr
