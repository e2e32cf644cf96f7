"""OVER against naive models, and where it differs from Flink."""

import math
import random
from collections import Counter, namedtuple

import pytest

from changelogs import as_printed, change_table, final_table, random_changes

BATCH = "SET 'execution.runtime-mode' = 'batch';\n"
Row = namedtuple("Row", "id k n v")
COLUMNS = {"id": "INT", "k": "INT", "n": "INT", "v": "INT"}
CALLS = [
    "COUNT(*)",
    "SUM(v)",
    "MIN(v)",
    "MAX(CAST(v AS STRING))",
    "COUNT(DISTINCT v)",
    "SUM(v) FILTER (WHERE v > 4)",
    "CAST(SUM(CAST(v AS DOUBLE)) OVER w AS INT)",
]
ORDERED_CALLS = ["FIRST_VALUE(v)", "LAST_VALUE(v)", "LISTAGG(CAST(v AS STRING))"]


def select(calls, window, source="t"):
    items = ", ".join(call if "OVER" in call else f"{call} OVER w" for call in calls)
    return f"SELECT id, {items} FROM {source} WINDOW w AS (PARTITION BY k {window});"


def results(frame):
    """CALLS, over the rows of a frame."""
    values = [row.v for row in frame if row.v is not None]
    total = sum(values) if values else None
    large = sum(value for value in values if value > 4) or None
    least, most = min(values, default=None), max(values, default=None)
    return len(frame), total, least, most, len(set(values)), large, total


def ordered_results(frame):
    values = [row.v for row in frame if row.v is not None]
    return (values[0], values[-1], ",".join(map(str, values))) if values else (None,) * 3


def random_rows(rng, count):
    def maybe(limit):
        return None if rng.random() < 0.15 else rng.randrange(limit)

    return [Row(i, rng.randrange(2), maybe(30), maybe(10)) for i in range(count)]


def table(folder, rows, columns="id INT, k INT, n INT, v INT"):
    lines = (",".join("" if field is None else str(field) for field in row) for row in rows)
    (folder / "t.csv").write_text("".join(line + "\n" for line in lines))
    return (
        f"CREATE TABLE t ({columns})\n"
        "WITH ('connector' = 'filesystem', 'path' = 't.csv', 'format' = 'csv');\n"
    )


def partitions(rows, key):
    return [sorted((row for row in rows if row.k == k), key=key) for k in range(2)]


def nulls_lowest(row):
    return -1000 if row.n is None else row.n


def bound(distance):
    size = "UNBOUNDED" if math.isinf(distance) else abs(distance)
    return f"{size} {'PRECEDING' if distance < 0 else 'FOLLOWING'}" if distance else "CURRENT ROW"


FRAMES = [
    (-math.inf, 0),
    (-math.inf, -2),
    (-math.inf, math.inf),
    (-3, 0),
    (-40, 9),
    (-5, -2),
    (0, 0),
    (2, 4),
    (-1, -3),
    (1, math.inf),
]


@pytest.mark.parametrize(("start", "end"), FRAMES)
def test_batch_rows_frame(sql, tmp_path, start, end):
    rows = random_rows(random.Random(1), 200)
    expected = []
    for part in partitions(rows, nulls_lowest):
        for i, row in enumerate(part):
            frame = [other for j, other in enumerate(part) if start <= j - i <= end]
            expected.append((row.id, *results(frame), *ordered_results(frame)))
    window = f"ORDER BY n, id ROWS BETWEEN {bound(start)} AND {bound(end)}"
    script = BATCH + table(tmp_path, rows) + select(CALLS + ORDERED_CALLS, window)
    assert final_table(sql, script) == as_printed(expected)


@pytest.mark.parametrize(
    ("order", "sign", "null_place"),
    [
        ("n", 1, -1000),
        ("n DESC", -1, 1000),
        ("CAST(n AS DOUBLE) NULLS LAST", 1, 1000),
        ("CAST(n AS DECIMAL(25, 2)) DESC NULLS FIRST", -1, -1000),
    ],
)
@pytest.mark.parametrize(("start", "end"), [*FRAMES, (-2.5, 0.25)])
def test_batch_range_frame(sql, tmp_path, order, sign, null_place, start, end):
    def place(row):
        return null_place if row.n is None else sign * row.n

    def frame_of(row):
        # Around a NULL, every offset means its peers.
        low, high = (0 if row.n is None and math.isfinite(d) else d for d in (start, end))
        return [o for o in rows if o.k == row.k and low <= place(o) - place(row) <= high]

    rows = random_rows(random.Random(2), 200)
    window = f"ORDER BY {order} RANGE BETWEEN {bound(start)} AND {bound(end)}"
    script = BATCH + table(tmp_path, rows) + select(CALLS, window)
    assert final_table(sql, script) == as_printed((r.id, *results(frame_of(r))) for r in rows)


@pytest.mark.parametrize("mode", [BATCH, ""])
def test_ranks_count_ties_once(sql, tmp_path, backend, mode):
    rows = random_rows(random.Random(3), 100)
    expected = []
    for row in rows:
        before = [nulls_lowest(o) for o in rows if o.k == row.k]
        before = [n for n in before if n < nulls_lowest(row)]
        expected.append((row.id, len(before) + 1, len(set(before)) + 1))
    script = mode + table(tmp_path, rows) + select(["RANK()", "DENSE_RANK()"], "ORDER BY n")
    assert final_table(sql, script, "--backend", backend) == as_printed(expected)


@pytest.mark.parametrize("seed", range(3))
def test_plain_range_over_updates(sql, tmp_path, backend, seed):
    rng = random.Random(seed)
    pool = random_rows(rng, 60)  # Small, so that some rows are there twice.
    changes, rows = random_changes(rng, lambda: rng.choice(pool), 300)
    expected = [
        (
            row.id,
            *results([o for o in rows if o.k == row.k and nulls_lowest(o) <= nulls_lowest(row)]),
        )
        for row in rows
    ]
    script = change_table(tmp_path, "t", COLUMNS, changes) + select(CALLS, "ORDER BY n")
    assert final_table(sql, script, "--backend", backend) == as_printed(expected)


@pytest.mark.parametrize("seed", range(3))
def test_plain_positions_over_updates(sql, tmp_path, seed):
    rng = random.Random(seed)
    pool = [row._replace(v=row.v and row.v % 2) for row in random_rows(rng, 300)]
    rng.shuffle(pool)
    changes, rows = random_changes(rng, pool.pop, 300)
    expected = [
        (row.id, i + 1, part[i - 3].v if i >= 3 else -1)
        for part in partitions(rows, lambda row: row.id)
        for i, row in enumerate(part)
    ]
    query = select(["ROW_NUMBER()", "LAG(v, 3, -1)"], "ORDER BY id")
    script = change_table(tmp_path, "t", COLUMNS, changes) + query
    assert final_table(sql, script) == as_printed(expected)


@pytest.mark.parametrize(
    ("frame", "holds"),
    [
        ("", lambda _, seconds: seconds >= 0),
        ("ROWS UNBOUNDED PRECEDING", lambda steps, _: steps >= 0),
        ("ROWS 4 PRECEDING", lambda steps, _: 0 <= steps <= 4),
        ("RANGE INTERVAL '3' SECOND PRECEDING", lambda _, seconds: 0 <= seconds <= 3),
    ],
)
def test_event_time_frame(sql, tmp_path, backend, frame, holds):
    rng = random.Random(4)
    rows = [row._replace(n=row.id // 2 + rng.randrange(8)) for row in random_rows(rng, 300)]
    expected = []
    for part in partitions(rows, lambda row: row.n):
        for i, row in enumerate(part):
            held = [other for j, other in enumerate(part) if holds(i - j, row.n - other.n)]
            expected.append((row.id, *results(held), *ordered_results(held)))
    columns = (
        "id INT, k INT, n INT, v INT, ts AS TO_TIMESTAMP_LTZ(n, 0),"
        " WATERMARK FOR ts AS ts - INTERVAL '9' SECOND"
    )
    script = table(tmp_path, rows, columns) + select(CALLS + ORDERED_CALLS, f"ORDER BY ts {frame}")
    assert final_table(sql, script, "--backend", backend) == as_printed(expected)


@pytest.mark.parametrize("mode", [BATCH, ""])
def test_lag_with_a_default_keeps_a_null(sql, tmp_path, mode):
    rows = [Row(1, 0, 0, None), Row(2, 0, 0, 5), Row(3, 0, 0, 6)]
    script = mode + table(tmp_path, rows) + select(["LAG(v, 1, 9)"], "ORDER BY id")
    assert final_table(sql, script) == as_printed([(1, 9), (2, None), (3, 5)])


@pytest.mark.parametrize(
    ("call", "window", "expected"),
    [
        ("CUME_DIST()", "ORDER BY n", [0.25, 0.75, 0.75, 1.0]),
        ("LEAD(id, n)", "ORDER BY id", [2, 4, None, None]),
        ("COUNT(*)", "ROWS 1 PRECEDING", [1, 2, 2, 2]),
        (
            "COUNT(*)",
            "ORDER BY TO_TIMESTAMP_LTZ(n, 0)"
            " RANGE BETWEEN CURRENT ROW AND INTERVAL '1' SECOND FOLLOWING",
            [3, 2, 2, 1],
        ),
        (
            "COUNT(*)",
            "ORDER BY CAST(TO_TIMESTAMP_LTZ(n * 86400, 0) AS DATE) RANGE INTERVAL '1' DAY PRECEDING",
            [1, 3, 3, 1],
        ),
        (
            "COUNT(*)",
            "ORDER BY 9223372036854775803 + n RANGE BETWEEN 1 FOLLOWING AND 9 FOLLOWING",
            [3, 1, 1, 0],
        ),
    ],
)
def test_batch_edges(sql, tmp_path, backend, call, window, expected):
    rows = [Row(i, 0, n, 0) for i, n in enumerate([1, 2, 2, 4], 1)]
    script = BATCH + table(tmp_path, rows) + select([call], window)
    assert final_table(sql, script, "--backend", backend) == as_printed(enumerate(expected, 1))


def test_several_windows_on_a_stream(sql, tmp_path):
    columns = "id INT, v INT, p AS PROCTIME()"
    query = "SELECT id, SUM(v) OVER (ORDER BY id), SUM(v) OVER (ORDER BY p ROWS 1 PRECEDING) FROM t"
    script = table(tmp_path, [(3, 1), (1, 2), (2, 4)], columns) + query
    assert final_table(sql, script) == as_printed([(3, 7, 1), (1, 2, 3), (2, 6, 6)])


def test_long_batch_frame_of_doubles_does_not_cancel(sql, tmp_path, backend):
    rows = [(i, 0, 1e30 if i == 70 else 1) for i in range(300)]
    query = select(["SUM(x)"], "ORDER BY id ROWS 49 PRECEDING")
    script = BATCH + table(tmp_path, rows, "id INT, k INT, x DOUBLE") + query
    expected = [(i, "1.0E30" if 70 <= i < 120 else min(i + 1.0, 50.0)) for i in range(300)]
    assert final_table(sql, script, "--backend", backend) == as_printed(expected)


def test_large_frames_finish(sql, tmp_path):
    """Work that grew with the frame would need billions of steps."""
    rows = [(i, 0, i) for i in range(100_000)]
    window = "ORDER BY id ROWS BETWEEN 50000 PRECEDING AND 50000 FOLLOWING"
    inner = select(["SUM(x) OVER w AS total", "MIN(x) OVER w AS least"], window).rstrip(";")
    query = f"SELECT COUNT(total), MAX(least) FROM ({inner});"
    script = BATCH + table(tmp_path, rows, "id INT, k INT, x DOUBLE") + query
    assert final_table(sql, script) == Counter([("100000", "49999.0")])


@pytest.mark.parametrize(
    ("call", "window", "message"),
    [
        ("LEAD(v)", "ORDER BY id", "LEAD is not supported on a stream"),
        ("ROW_NUMBER()", "ORDER BY id DESC", "keep the first rows with an outer WHERE"),
        ("SUM(v)", "", "OVER without ORDER BY is not supported on a stream"),
        ("SUM(v)", "ORDER BY id ROWS 1 PRECEDING", "not a time attribute"),
        ("LAG(v, n)", "ORDER BY id", "the offset of LAG must be a literal"),
        ("LAG(v, 1, TRUE)", "ORDER BY id", "the default of LAG must be INT, not BOOLEAN"),
        ("SUM(v)", "ORDER BY MAP[v, v]", "a window cannot be ordered by MAP<INT, INT>"),
        ("RANK(v)", "ORDER BY id", "RANK cannot take 1 arguments"),
        ("SUM(v)", "ORDER BY id ROWS 9223372036854775807 PRECEDING", "more than 18 digits"),
    ],
)
def test_refusals(sql, tmp_path, call, window, message):
    assert message in sql(table(tmp_path, []) + select([call], window), status=1).stderr


def test_an_unread_over_drops_no_late_row_even_below_a_ranking(sql, tmp_path):
    (tmp_path / "t.csv").write_text("1,2024-01-01 00:00:09\n2,2024-01-01 00:00:01\n")
    script = """
        CREATE TABLE t (id INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'filesystem', 'path' = 't.csv', 'format' = 'csv');
        CREATE VIEW v AS SELECT id, LAG(id) OVER (ORDER BY ts) AS unread FROM t;
        SELECT id FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY id) AS place FROM v) WHERE place < 5;
    """
    assert final_table(sql, script) == Counter([("1",), ("2",)])
