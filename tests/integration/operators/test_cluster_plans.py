"""How a plan for a Flink cluster differs, where only one sender's rows stay in order."""

import pytest

TABLES = """
CREATE TABLE events (k INT NOT NULL, v INT, pt AS PROCTIME())
WITH ('connector' = 'filesystem', 'path' = 'events.csv', 'format' = 'csv');
CREATE VIEW counts AS SELECT k, CAST(COUNT(*) AS INT) AS n FROM events GROUP BY k;
"""
UPSERTS = "'stc.upserts' = 'true'"
BY_COUNT = "SELECT k, n FROM counts WHERE n IN (SELECT v FROM events)"
INSERTS = "SELECT k, v FROM events"


def script(query, options=UPSERTS, key="k", **settings):
    sets = "".join(
        f"SET 'table.exec.sink.{name.replace('_', '-')}' = '{value}';"
        for name, value in settings.items()
    )
    primary_key = f", PRIMARY KEY ({key}) NOT ENFORCED" if key else ""
    sink = f"CREATE TABLE sink (k INT, n INT{primary_key}) WITH ('connector' = 'print', {options});"
    return f"{sets}{TABLES}{sink} INSERT INTO sink {query}"


@pytest.fixture
def plan(stc):
    def physical_plan(text, target="flink"):
        explained = stc("explain", "-e", text, "--target", target).stdout
        return explained.partition("== Physical plan ==")[2]

    return physical_plan


def way_to_sink(plan):
    """What follows the pipeline's number in the last arrow."""
    return plan.rpartition("-> pipeline ")[2].splitlines()[0].lstrip("0123456789")


@pytest.mark.parametrize(
    "query",
    [
        BY_COUNT,
        "SELECT k, n FROM counts c WHERE NOT EXISTS (SELECT 1 FROM events WHERE v = c.n)",
        "SELECT k, SUM(k) OVER (PARTITION BY n ORDER BY k) FROM counts",
    ],
)
def test_a_key_does_not_survive_a_shuffle_by_other_columns(plan, query):
    assert "Materialize(keys=[k])" in plan(script(query))
    assert "Materialize" not in plan(script(query), "native")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM counts",
        "SELECT k, n FROM counts WHERE k IN (SELECT k FROM events WHERE v > 0)",
        "SELECT k, SUM(n) OVER (PARTITION BY k ORDER BY n) FROM counts",
        "SELECT k, SUM(n) OVER (ORDER BY n) FROM counts",
    ],
)
def test_a_key_survives_a_shuffle_by_its_own_columns(plan, query):
    physical = plan(script(query))
    assert "Materialize" not in physical
    assert way_to_sink(physical) == ""


def test_a_join_takes_retractions_from_rows_that_have_lost_their_key(plan):
    text = script(f"SELECT a.k, b.n FROM ({BY_COUNT}) a JOIN counts b ON a.k = b.k")
    assert "Materialize(keys=[k])" in plan(text)
    assert "Materialize" not in plan(text, "native")


def test_turning_needed_materializing_off_gets_a_warning(stc):
    def notes(query, target):
        text = script(query, upsert_materialize="NONE")
        return stc("explain", "-e", text, "--target", target).stderr

    assert "can arrive out of order" in notes(BY_COUNT, "flink")
    assert notes(BY_COUNT, "native") == notes("SELECT * FROM counts", "flink") == ""


@pytest.mark.parametrize("query", [INSERTS, f"{INSERTS} UNION ALL SELECT k, -v FROM events"])
def test_inserts_of_one_primary_key_go_to_one_writer(plan, query):
    assert way_to_sink(plan(script(query))) == ", by [k]"
    assert way_to_sink(plan(script(query), "native")) == ""
    assert way_to_sink(plan(script(query, keyed_shuffle="NONE"))) == ""
    assert way_to_sink(plan(script(query, key=""))) == ""


def test_a_keyed_shuffle_can_be_forced(plan, stc):
    assert way_to_sink(plan(script("SELECT * FROM counts", keyed_shuffle="FORCE"))) == ", by [k]"
    text = script(INSERTS, keyed_shuffle="ALWAYS")
    assert "'FORCE'" in stc("explain", "-e", text, "--target", "flink", status=1).stderr


@pytest.mark.parametrize(
    ("query", "key", "columns"),
    [("SELECT * FROM counts", "k", "k"), ("SELECT * FROM counts", "", "k"), (INSERTS, "", "k, n")],
)
def test_a_sink_with_its_own_parallelism_takes_rows_by_key(plan, query, key, columns):
    physical = plan(script(query, "'sink.parallelism' = '2'", key))
    assert way_to_sink(physical) == f", by [{columns}] if its parallelism differs"


def test_ranking_in_windows_of_processing_time_is_refused(stc):
    text = script("""SELECT k, v FROM (
        SELECT k, v, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY v) AS place
        FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(pt), INTERVAL '1' SECOND))) WHERE place = 1""")
    assert "WindowRank" in stc("explain", "-e", text).stdout
    refusal = stc("explain", "-e", text, "--target", "flink", status=1).stderr
    assert "processing-time windows is not supported on a cluster" in refusal
