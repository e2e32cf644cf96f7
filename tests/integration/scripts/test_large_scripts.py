"""Long lists, which become tables, and long functions, which become pieces, give the same rows."""

import random
import re

import pytest

from changelogs import printed_cells
from expressions import script, select

COUNT = 150  # Enough for a series.
COLUMNS = "i INT, s STRING, d DOUBLE, f FLOAT, m DECIMAL(9, 2), w DECIMAL(30, 2), t TIMESTAMP(9)"


def cells(n):
    """Values that are equal when `n` is, and in another order in each column."""
    moment = f"2020-01-01 00:00:0{n % 3}.{n + 500:09}"
    return [str(n), f"k{n}", f"{n}.5", f"{n}.25", f"{n}.10", f"{n * 10**20}.10", moment]


# Each is a test, with the same test of the numbers that the row and the literal are made from.
TESTS = [
    ("i = {0}", int.__eq__),
    ("{0} = i", int.__eq__),
    ("i <> {0}", int.__ne__),
    ("i * 2 + 1 > {0} + 590", lambda row, n: row * 2 + 1 > n + 590),
    ("s = '{1}'", int.__eq__),
    ("UPPER(s) = UPPER('{1}')", int.__eq__),
    ("s LIKE '%{1}'", int.__eq__),
    ("REGEXP(s, '^{1}$')", int.__eq__),
    ("d = {2}", int.__eq__),
    ("f = CAST({3} AS FLOAT)", int.__eq__),
    ("m = {4}", int.__eq__),
    ("w = {5}", int.__eq__),
    ("t = TIMESTAMP '{6}'", int.__eq__),
    ("t = '{6}'", int.__eq__),
    ("(i, s) = ({0}, '{1}')", int.__eq__),
]


def test_a_series_means_what_its_members_do(sql):
    rng = random.Random(1)
    numbers = [rng.randrange(-300, 300) for _ in range(COUNT)]  # With repeats.
    inputs = [-301, 301, *numbers, *rng.sample(range(-300, 300), 30)]
    expressions = []
    for text, _ in TESTS:
        tests = [text.format(*cells(n)) for n in numbers]
        branches = " ".join(f"WHEN {test} THEN 'r{at}'" for at, test in enumerate(tests))
        expressions += [f"CASE {branches} END", " OR ".join(tests), " AND ".join(tests)]
    rows = [cells(n) for n in inputs] + [["", "none", *[""] * 5]]
    lines = "".join(",".join(row) + "\n" for row in rows)
    done = sql(script(COLUMNS, expressions), "--backend", "tcc", stdin=lines)
    *printed, of_nulls = printed_cells(done.stdout)
    for row, found in zip(inputs, printed, strict=True):
        expected = []
        for _, holds in TESTS:
            truths = [holds(row, n) for n in numbers]
            first = f"r{truths.index(True)}" if any(truths) else ""
            expected += [first, str(any(truths)).upper(), str(all(truths)).upper()]
        assert found == expected, row
    assert of_nulls[:3] == of_nulls[24:27] == ["", "", ""]


def test_a_null_in_a_long_list_makes_a_miss_unknown(stc):
    items = [*map(str, range(COUNT)), "NULL", *map(str, range(COUNT, 2 * COUNT))]
    found = select(stc, "i INT", [f"i NOT IN ({', '.join(items)})"], [["7"], ["299"], ["300"]])
    assert found == [["FALSE"], ["FALSE"], [""]]


def test_a_long_list_may_mix_types(stc):
    items = ", ".join(f"{3 * n}, {3 * n + 1}.0, {3 * n + 2}.5, {n + 2**40}" for n in range(COUNT))
    rows = [[str(n)] for n in range(3 * COUNT + 3)]
    found = select(stc, "i INT", [f"i IN ({items})"], rows)
    assert found == [[str(n % 3 < 2 and n < 3 * COUNT).upper()] for n in range(len(rows))]


@pytest.mark.parametrize(
    ("branch", "spoiled", "message"),
    [
        ("WHEN i = {0} THEN CAST('{1}' AS INT)", "x", "'x'"),
        ("WHEN i = {0} THEN CHAR_LENGTH(REGEXP_REPLACE(s, '{1}', ''))", "(a)\\2", "(a)\\2"),
    ],
)
def test_a_constant_of_a_series_fails_only_when_it_is_reached(stc, branch, spoiled, message):
    branches = " ".join(branch.format(n, spoiled if n == 70 else n) for n in range(COUNT))
    case = [f"CASE {branches} END"]
    assert select(stc, "i INT, s STRING", case, [["71", "71" + "a" * 71]]) == [["71"]]
    failed = stc("run", "-e", script("i INT, s STRING", case), stdin="70,a\n", status=1)
    assert message in failed.stderr


def test_a_wide_row_passes_through_functions_in_pieces(sql, tmp_path):
    kinds = ["INT", "STRING", "DOUBLE"] * 30
    columns = ", ".join(f"c{at} {kind}" for at, kind in enumerate(kinds))
    row = [f"{at}.5" if kind == "DOUBLE" else str(at) for at, kind in enumerate(kinds)]
    lines = [row, [*row[:-1], "bad"], ["7", *row[1:]]]
    (tmp_path / "t.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    done = sql(
        f"CREATE TABLE t ({columns}) WITH ('connector' = 'filesystem', 'path' = 't.csv',"
        "'format' = 'csv', 'csv.ignore-parse-errors' = 'true'); SELECT * FROM t WHERE c0 = 0",
        "--backend",
        "llvm",
    )
    assert printed_cells(done.stdout) == [row, [*row[:-1], ""]]


def test_a_setting_has_llvm_optimize_past_its_budget(stc):
    """Unoptimized functions carry the attribute `optnone`, as do those that run once."""
    columns = ", ".join(f"c{at} INT" for at in range(1300))
    query = script(columns, ["*"])

    def unoptimized_count(text):
        module = stc("explain", "-e", text, "--emit", "llvm", timeout=300).stdout
        groups = re.findall(r"^attributes (#\d+) = .* optnone ", module, re.M)
        return sum(len(re.findall(rf"^define .* {group} ", module, re.M)) for group in groups)

    assert unoptimized_count("SET 'stc.optimizer.all-code' = 'true';" + query) < unoptimized_count(
        query
    )
