"""Top-N, deduplication, ORDER BY and LIMIT against naive models, and where Flink differs."""

import json
import random
from collections import Counter, defaultdict

import pytest

from changelogs import as_printed, change_table, final_table, fold, parse_changelog, random_changes
from tables import file_table

BATCH = "SET 'execution.runtime-mode' = 'batch';\n"
COLUMNS = {"k": "INT", "v": "INT", "s": "STRING"}
TCC = ("--backend", "tcc")
RANGES = [(1, 1), (1, 3), (2, 2), (2, 4)]


def insert_table(folder, rows, columns=COLUMNS, extra=""):
    path = folder / "t.json"
    path.write_text(
        "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)
    )
    declared = ", ".join(f"{name} {sql_type}" for name, sql_type in columns.items())
    return file_table("t", declared + extra, path, "json")


def random_row(rng):
    return (
        rng.choice([None, 1, 2]),
        rng.choice([None, *range(-3, 4)]),
        rng.choice([None, "", "a", "ab", "b" * 20, "é"]),
    )


def ordered(rows, *keys):
    """A stable sort by (position, is_descending) keys, with NULL lowest."""
    for position, is_descending in reversed(keys):
        rows = sorted(
            rows, key=lambda row: (row[position] is not None, row[position]), reverse=is_descending
        )
    return rows


def top(rows, keys, first, last, has_place):
    groups = defaultdict(list)
    for row in ordered(rows, *keys):
        groups[row[0]].append(row)
    return as_printed(
        (*row, place) if has_place else row
        for group in groups.values()
        for place, row in enumerate(group[first - 1 : last], first)
    )


def top_query(source, order, first, last, has_place):
    return (
        f"SELECT k, v, s{', place' if has_place else ''} FROM (SELECT *, ROW_NUMBER() OVER "
        f"(PARTITION BY k ORDER BY {order}) AS place FROM {source})\n"
        f"WHERE place BETWEEN {first} AND {last};"
    )


@pytest.mark.parametrize("has_place", [False, True])
@pytest.mark.parametrize(("first", "last"), RANGES)
class TestTopN:
    @pytest.mark.parametrize("mode", ["", BATCH])
    def test_inserts(self, sql, tmp_path, mode, first, last, has_place):
        rng = random.Random(first * 10 + last)
        rows = [random_row(rng) for _ in range(80)]
        query = top_query("t", "v DESC, s", first, last, has_place)
        table = final_table(sql, mode + insert_table(tmp_path, rows) + query, *TCC)
        assert table == top(rows, [(1, True), (2, False)], first, last, has_place)

    def test_retractions_among_ties(self, sql, tmp_path, first, last, has_place):
        rng = random.Random(first * 10 + last)
        changes, rows = random_changes(rng, lambda: random_row(rng), 600, delete_share=0.47)
        script = change_table(tmp_path, "t", COLUMNS, changes)
        table = final_table(sql, script + top_query("t", "v", first, last, has_place), *TCC)
        assert table == top(rows, [(1, False)], first, last, has_place)

    @pytest.mark.parametrize(("function", "is_descending"), [(max, True), (min, False)])
    def test_upserts(self, sql, tmp_path, function, is_descending, first, last, has_place):
        """A MIN that starts as NULL moves down the order, and lets another row back in."""
        rng = random.Random(first * 10 + last)
        rows = [
            (rng.randrange(3), rng.choice([None, rng.randrange(50)]), rng.choice("abcdefgh"))
            for _ in range(150)
        ]
        groups = defaultdict(list)
        for k, v, s in rows:
            groups[k, s] += [] if v is None else [v]
        results = [(k, function(values, default=None), s) for (k, s), values in groups.items()]
        source = f"(SELECT k, {function.__name__}(v) AS v, s FROM t GROUP BY k, s)"
        query = top_query(source, "v DESC, s" if is_descending else "v, s", first, last, has_place)
        table = final_table(sql, insert_table(tmp_path, rows) + query, *TCC)
        assert table == top(results, [(1, is_descending), (2, False)], first, last, has_place)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("inner_last", [1, 3])
@pytest.mark.parametrize(("inner", "outer"), [("DESC", "DESC"), ("DESC", "ASC"), ("ASC", "ASC")])
@pytest.mark.parametrize(
    "source",
    [
        "t",
        "(SELECT k, MAX(v) AS v, s FROM t GROUP BY k, s)",
        "(SELECT k, MAX(v) AS v, s FROM t WHERE s < 'e' GROUP BY k, s UNION ALL "
        "SELECT k, MAX(v), s FROM t WHERE s >= 'e' GROUP BY k, s)",
    ],
    ids=["inserts", "groups", "union"],
)
def test_a_top_of_tops_is_that_of_batch_mode(sql, tmp_path, source, inner, outer, inner_last, seed):
    rng = random.Random(seed)
    rows = [
        (rng.choice([None, 1, 2]), rng.choice([None, rng.randrange(i + 1)]), rng.choice("abcdefgh"))
        for i in range(150)
    ]
    script = insert_table(tmp_path, rows) + (
        f"SELECT v FROM (SELECT k, v FROM {source}\n"
        f"QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY v {inner}) <= {inner_last})\n"
        f"QUALIFY ROW_NUMBER() OVER (ORDER BY v {outer}) <= 5;"
    )
    assert final_table(sql, script, *TCC) == final_table(sql, BATCH + script, *TCC)


@pytest.mark.parametrize(
    "top",
    [
        "SELECT total FROM totals ORDER BY total DESC LIMIT 1",
        "SELECT total FROM totals ORDER BY total DESC NULLS FIRST LIMIT 3",
        "SELECT k, total, ROW_NUMBER() OVER (PARTITION BY k ORDER BY total DESC) AS place\n"
        "FROM totals QUALIFY place BETWEEN 2 AND 4",
    ],
    ids=["first", "unplaced", "placed"],
)
def test_a_top_by_positive_sums_survives_ties_nulls_and_wrapping(sql, tmp_path, top):
    rng = random.Random(1)
    values = [None, -1, 0, 0, 1, 1, 2**29]
    rows = [(rng.randrange(3), rng.choice(values), rng.choice("abcdefgh")) for _ in range(600)]
    script = insert_table(tmp_path, rows) + (
        "WITH totals AS (SELECT k, SUM(v) FILTER (WHERE v >= 0) AS total, COUNT(*) AS n\n"
        f"FROM t GROUP BY k, s) {top};"
    )
    scattered = (*TCC, "--threads", "3", "--chunk-bytes", "200")
    assert final_table(sql, script, *scattered) == final_table(sql, BATCH + script, *TCC)


@pytest.mark.parametrize(
    ("clause", "keys"),
    [
        ("v", [(1, False)]),
        ("s DESC, v", [(2, True), (1, False)]),
        ("k, 2 DESC", [(0, False), (1, True)]),
    ],
)
@pytest.mark.parametrize(
    ("limits", "kept"),
    [("", slice(None)), ("OFFSET 7 ROWS", slice(7, None)), ("LIMIT 50 OFFSET 3", slice(3, 53))],
)
def test_a_batch_sort_is_stable(sql, tmp_path, clause, keys, limits, kept):
    rng = random.Random(1)
    texts = [None, "", "\0", "a", "a\0", *("x" * size + end for size in (6, 7, 40) for end in "yz")]
    rows = [
        (rng.randrange(3), rng.choice([None, 7, rng.randrange(-(2**31), 2**31)]), rng.choice(texts))
        for _ in range(2000)
    ]
    script = f"{BATCH}{insert_table(tmp_path, rows)}SELECT * FROM t ORDER BY {clause} {limits};"
    printed = [row for _, row in parse_changelog(sql(script, *TCC).stdout)]
    assert printed == [next(iter(as_printed([row]))) for row in ordered(rows, *keys)[kept]]


def test_a_bare_limit_over_updates_holds_the_oldest_rows(sql, tmp_path, backend):
    rng = random.Random(2)
    changes, rows = random_changes(rng, lambda: random_row(rng), 400, delete_share=0.45)
    script = change_table(tmp_path, "t", COLUMNS, changes) + "SELECT * FROM t LIMIT 3 OFFSET 2;"
    assert final_table(sql, script, "--backend", backend) == as_printed(rows[2:5])


def test_window_top_n_drops_late_rows(sql, tmp_path, backend):
    rng = random.Random(3)
    rows = [(rng.randrange(100), max(0, i * 100 - rng.randrange(1500))) for i in range(200)]
    on_time, watermark = [], -1
    for v, ms in rows:
        if ms // 1000 * 1000 + 999 > watermark:
            on_time.append((ms // 1000, v, ms))
        watermark = max(watermark, ms)
    extra = ", ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts AS ts"
    script = insert_table(tmp_path, rows, {"v": "INT", "ms": "BIGINT"}, extra) + (
        "SELECT ms / 1000, v, ms FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND))\n"
        "QUALIFY ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY v) <= 3;"
    )
    changes = parse_changelog(sql(script, "--backend", backend).stdout)
    assert {kind for kind, _ in changes} == {"+I"}
    assert fold(changes) == top(on_time, [(1, False)], 1, 3, False)


def test_a_mini_batch_holds_back_no_event_time(sql, tmp_path):
    extra = ", p AS PROCTIME(), ts AS TO_TIMESTAMP_LTZ(ms, 3), WATERMARK FOR ts AS ts"
    script = (
        "SET 'table.exec.mini-batch.enabled' = 'true';\n"
        "SET 'table.exec.mini-batch.allow-latency' = '1 h';\n"
        + insert_table(tmp_path, [(1, 1000), (1, 2000)], {"k": "INT", "ms": "BIGINT"}, extra)
        + "SELECT ts FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY p DESC) = 1;"
    )
    assert [kind for kind, _ in parse_changelog(sql(script, *TCC).stdout)] == ["+I", "-U", "+U"]


FEW_ROWS = [(1, 5, "b"), (1, 5, "a"), (1, 3, "a"), (2, 1, "c")]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (top_query("t", "v DESC, s", 1, 1, False), [(1, 5, "a"), (2, 1, "c")]),
        (
            "SELECT s, MAX(v) AS best, COUNT(*) FROM t WHERE s = 'a' GROUP BY s "
            "ORDER BY best DESC LIMIT 1;",
            [("a", 5, 2)],
        ),
        (
            "SELECT s, COUNT(*) AS n FROM t GROUP BY s "
            "QUALIFY ROW_NUMBER() OVER (ORDER BY n DESC) = 1;",
            [("a", 2)],
        ),
        (
            "SELECT v FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY v) AS n FROM t) "
            "WHERE n <= 3 AND MOD(n, 2) = 1;",
            [(1,), (5,)],
        ),
        ("SELECT v FROM t QUALIFY ROW_NUMBER() OVER (ORDER BY v) < 1;", []),
        (
            "SELECT v FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY v) <= k;",
            [(3,), (1,)],
        ),
        (
            "CREATE VIEW lowest AS SELECT v FROM t ORDER BY v LIMIT 2; SELECT * FROM lowest;",
            [(1,), (3,)],
        ),
    ],
)
def test_what_flink_gets_wrong_or_refuses(sql, tmp_path, backend, query, expected):
    script = insert_table(tmp_path, FEW_ROWS) + query
    assert final_table(sql, script, "--backend", backend) == as_printed(expected)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * FROM t ORDER BY v", "not a time attribute is not supported on a stream"),
        ("SELECT * FROM t ORDER BY p DESC", "must be ascending"),
        ("SELECT * FROM t OFFSET 1 ROW", "OFFSET without LIMIT"),
        ("SELECT * FROM t QUALIFY RANK() OVER (ORDER BY v) <= 2", "Top-N by RANK"),
        ("SELECT * FROM t QUALIFY v > 1", "QUALIFY needs a function with OVER"),
        ("SELECT k FROM t ORDER BY 0 LIMIT 1", "ORDER BY 0 is out of range"),
        ("SELECT DISTINCT k FROM t ORDER BY v LIMIT 1", "must be in the select list"),
        ("SELECT k FROM t GROUP BY k ORDER BY v LIMIT 1", "'v' is not being grouped"),
        ("SELECT k FROM t ORDER BY MAP[k, v] LIMIT 1", "ORDER BY MAP"),
    ],
)
def test_refusals(sql, tmp_path, query, message):
    script = insert_table(tmp_path, FEW_ROWS, extra=", p AS PROCTIME()") + query
    assert message in sql(script, status=1).stderr


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("SELECT v FROM r WHERE (p = 1 AND k = 1) OR (p = 1 AND v < 0)", ["3"]),
        ("SELECT n FROM r, UNNEST(ARRAY[v, v * 10]) u (n) WHERE n > 10 AND p = 1", ["30", "50"]),
        ("SELECT v FROM j WHERE p = 1 UNION ALL SELECT v FROM j WHERE p = 3", ["1", "3", "5"]),
    ],
)
def test_a_bound_finds_its_ranking(sql, tmp_path, query, rows):
    tables = insert_table(tmp_path, [(1, 1, "a"), (1, 2, "a"), (2, 5, "a"), (1, 3, "a")])
    views = """
        CREATE VIEW r AS SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v DESC) AS p FROM t;
        CREATE VIEW j AS SELECT r.v, p FROM r LEFT JOIN t ON r.v = t.v;
    """
    changes = sql(tables + views + query, "--format", "csv").stdout.split()[1:]
    table = Counter()
    for change in changes:
        table[change[3:]] += 1 if change[0] == "+" else -1
    assert sorted(table.elements()) == rows


def test_a_cast_rowtime_still_serves_where_time_is_required(sql, tmp_path):
    rows = [(f"2024-01-01 00:00:0{second}",) for second in (1, 2, 7)]
    tables = insert_table(tmp_path, rows, {"ts": "TIMESTAMP(3)"}, ", WATERMARK FOR ts AS ts")
    query = """
        SELECT COUNT(*) FROM TUMBLE((SELECT CAST(ts AS TIMESTAMP(3)) AS ts FROM t),
            DESCRIPTOR(ts), INTERVAL '5' SECOND)
        GROUP BY window_start, window_end
    """
    assert sql(tables + query, "--format", "csv").stdout.split()[1:] == ["+I,2", "+I,1"]
