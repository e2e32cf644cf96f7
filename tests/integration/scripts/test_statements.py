"""Statements and settings, where no result recorded from Flink can hold them."""

import csv
import io
import subprocess

import pytest

ENDLESS = """
CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100');
CREATE TABLE a (n INT) WITH ('connector' = 'print', 'print-identifier' = 'a');
CREATE TABLE b (n INT) WITH ('connector' = 'print', 'print-identifier' = 'b');
"""


@pytest.fixture
def rows(sql):
    return lambda script: list(csv.reader(io.StringIO(sql(script).stdout)))[1:]


def test_shown_view_is_as_written_and_makes_the_same_view(rows):
    query = "SELECT 1 + 2, 'it''s'"
    [[shown]] = rows(f"CREATE VIEW v (x, y) COMMENT 'c' AS {query}; SHOW CREATE VIEW v")
    assert shown.endswith(f"`v` (\n  `x`,\n  `y`\n)\nCOMMENT 'c'\nAS {query}\n")
    assert rows(f"{shown}; SHOW CREATE VIEW v") == [[shown]]


def test_functions_are_listed_once_and_in_order(rows):
    names = [name for [name] in rows("SHOW FUNCTIONS")]
    assert names == sorted(set(names))
    assert {"COALESCE", "SUM", "CURRENT_DATABASE"} <= set(names)


def test_default_catalog_is_described(rows):
    assert ["type", "generic_in_memory"] in rows("DESCRIBE CATALOG default_catalog")


def test_like_can_exclude_the_distribution(rows):
    tables = "CREATE TABLE d (a INT) DISTRIBUTED BY (a);"
    tables += "CREATE TABLE e LIKE d (EXCLUDING DISTRIBUTION);"
    assert "DISTRIBUTED" not in rows(tables + "SHOW CREATE TABLE e")[0][0]


@pytest.mark.parametrize("statement", ["ADD JAR 'a.jar'", "LOAD MODULE hive", "SHOW JOBS"])
def test_statement_for_a_jvm_says_so(sql, statement):
    assert "no JVM" in sql(statement, status=1).stderr


@pytest.mark.parametrize("form", ["", "PLAN FOR", "CHANGELOG_MODE", "ESTIMATED_COST, PLAN_ADVICE"])
def test_explain_prints_the_plans_in_each_form(sql, form):
    result = sql(f"EXPLAIN {form} SELECT 1")
    assert "changes=[+I]" in result.stdout
    assert ("PLAN_ADVICE is not supported" in result.stderr) == ("PLAN_ADVICE" in form)


def test_set_alone_lists_the_settings_in_order(rows):
    script = "SET 'pipeline.name' = 'x'; SET 'rest.port' = '1'; SET 'parallelism.default' = '2';"
    expected = [["parallelism.default", "2"], ["pipeline.name", "x"]]
    assert rows(script + "RESET 'rest.port'; SET") == expected


@pytest.mark.parametrize(
    "key, value, status, words",
    [
        ("pipeline.auto-watermark-interval", "1 s", 0, ""),
        ("table.optimizer.join-reorder-enabled", "true", 0, ""),
        ("pipeline.max-paralelism", "4", 0, "did you mean 'pipeline.max-parallelism'"),
        ("execution.checkpointing.interval", "1 s", 0, "no checkpoint is stored"),
        ("parallelism.default", "0", 1, "at least 1"),
        ("table.exec.state.ttl", "soon", 1, "a duration"),
        ("table.exec.sink.upsert-materialize", "yes", 1, "'AUTO', 'NONE' or 'FORCE'"),
        ("table.exec.legacy-cast-behaviour", "ENABLED", 1, "not supported"),
    ],
)
def test_setting_is_accepted_or_says_why_not(sql, key, value, status, words):
    message = sql(f"SET '{key}' = '{value}'; SELECT 1", status=status).stderr
    assert words in message if words else message == ""


@pytest.mark.parametrize("enforcer", ["TRIM_PAD", "ERROR"])
def test_length_enforcer_passes_null(sql, enforcer):
    script = f"""SET 'table.exec.sink.type-length-enforcer' = '{enforcer}';
        CREATE TABLE p (c CHAR(2)) WITH ('connector' = 'print');
        INSERT INTO p VALUES (CAST(NULL AS CHAR(2)))"""
    assert sql(script).stdout == "+I[null]\n"


@pytest.mark.parametrize("is_sync, writers", [("false", {"a", "b"}), ("true", {"a"})])
def test_endless_inserts_run_together_unless_in_sync(stc_path, is_sync, writers):
    script = f"SET 'table.dml-sync' = '{is_sync}'; {ENDLESS}"
    script += "INSERT INTO a TABLE g; INSERT INTO b TABLE g"
    command = [stc_path, "run", "--backend=tcc", "-e", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as job:
        seen = {job.stdout.readline()[:1] for _ in range(60)}
        job.kill()
    assert seen == writers


def test_insert_that_must_wait_draws_a_warning(stc):
    script = ENDLESS + "INSERT INTO a TABLE g; SET 'pipeline.name' = 'b'; INSERT INTO b TABLE g"
    assert "starts only when" in stc("explain", "-e", script).stderr


def test_a_time_column_keeps_its_declared_fraction(rows, tmp_path):
    (tmp_path / "times.csv").write_text("10:20:30.456\n")
    script = f"""
        CREATE TABLE t (a TIME(3))
        WITH ('connector' = 'filesystem', 'path' = '{tmp_path}/times.csv', 'format' = 'csv');
        SELECT TYPEOF(a), EXTRACT(MILLISECOND FROM a) FROM t
    """
    assert rows(script) == [["+I", "TIME(3)", "456"]]


def test_star_in_a_subquery_of_a_view_gains_columns(rows):
    script = """
        CREATE VIEW base AS SELECT 1 AS a FROM (VALUES 1, 2);
        CREATE VIEW v AS SELECT * FROM (SELECT DISTINCT * FROM base);
        ALTER VIEW base AS SELECT 1 AS a, b FROM (VALUES 1, 2) AS t (b);
        SELECT * FROM v
    """
    assert rows(script) == [["+I", "1"], ["+I", "1"]]


def test_a_table_without_columns_cannot_be_read(sql):
    done = sql("CREATE TABLE t WITH ('connector' = 'datagen'); SELECT COUNT(*) FROM t", status=1)
    assert "table 't' has no columns to read" in done.stderr


def test_a_comparison_with_a_list_is_shown_written_out(rows):
    [_, computed] = rows("CREATE TABLE t (a INT, b AS a > ALL (1, 2)); DESCRIBE t")
    assert computed[4] == "AS `a` > 1 AND `a` > 2"


def test_nested_comparisons_with_lists_are_refused_before_they_explode(sql):
    done = sql("SELECT TRUE" + " > ALL (TRUE, FALSE)" * 40, status=1)
    assert "a comparison is repeated for each item" in done.stderr
