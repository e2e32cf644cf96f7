"""Random subqueries and set operations over small tables with NULLs, with SQLite as the model."""

import random
import sqlite3
from collections import Counter

import pytest

from changelogs import as_printed, change_table, final_table, random_changes

BATCH = "SET 'execution.runtime-mode' = 'batch';\n"
COLUMNS = {"a": "INT", "b": "INT"}
TABLES = ("r", "s", "t")
COMPARISONS = ("=", "=", "<>", "<", "<=", ">", ">=")
QUERIES_PER_SEED = 4


class Generator:
    """Writes queries in which «x¦y» stands for x in stc and y in SQLite."""

    def __init__(self, rng, is_batch):
        self.rng = rng
        self.is_batch = is_batch
        self.alias_count = 0

    def alias(self):
        self.alias_count += 1
        return f"x{self.alias_count}"

    def column(self, aliases):
        return f"{self.rng.choice(aliases)}.{self.rng.choice('ab')}"

    def link(self, own, outer):
        """A comparison of the subquery's rows, usually with those around it."""
        other = self.column(outer) if outer and self.rng.random() < 0.75 else self.rng.randrange(4)
        return f"{self.column(own)} {self.rng.choice(COMPARISONS)} {other}"

    def source(self, outer, depth):
        """An item of FROM, and its aliases."""
        name, table = self.alias(), self.rng.choice(TABLES)
        form = self.rng.randrange(12) if depth > 0 else None
        if form == 0:
            operator = self.rng.choice(["UNION ALL", "UNION", "INTERSECT", "EXCEPT"])
            one, other = (self.select(2, outer, depth - 1) for _ in range(2))
            # The limit stops SQLite from flattening, which loses the rows of a RIGHT JOIN.
            return f"({one} {operator} {other}«¦ LIMIT -1 OFFSET 0») {name}", [name]
        if form == 1:
            rows, own = self.rows(outer, depth - 1)
            key = self.column(own)
            total = f"CAST(SUM({self.column(own)}) AS INT)"
            return f"(SELECT {key} AS a, {total} AS b {rows} GROUP BY {key}) {name}", [name]
        if form in (2, 3):
            kind, other = self.rng.choice(["INNER", "LEFT", "RIGHT", "FULL"]), self.alias()
            condition = f"{self.link([name], [other])} AND {self.link([other], outer)}"
            if form == 3 and kind != "FULL":
                condition = f"{self.link([name], [other])} AND {self.test([name, other], 0)}"
            right = f"({self.select(2, outer, 0)}) {other}"
            return f"{table} {name} {kind} JOIN {right} ON {condition}", [name, other]
        if form == 4:
            places = f"LIMIT {self.rng.randrange(1, 4)} OFFSET {self.rng.randrange(2)}"
            return f"({self.select(2, outer, depth - 1)} ORDER BY 1, 2 {places}) {name}", [name]
        if form == 5:
            rows, own = self.rows(outer, depth - 1)
            a, b, inner = self.column(own), self.column(own), self.alias()
            place = f"ROW_NUMBER() OVER (PARTITION BY {a} ORDER BY {b})"
            ranked = f"(SELECT {a} AS a, {b} AS b, {place} AS n {rows}) {inner}"
            return f"(SELECT a, b FROM {ranked} WHERE n <= 2) {name}", [name]
        return f"{table} {name}", [name]

    def rows(self, outer, depth):
        """FROM and WHERE, and the aliases of the former."""
        source, own = self.source(outer, depth)
        conditions = [self.link(own, outer) for _ in range(self.rng.choice([0, 1, 1, 1, 2]))]
        if depth > 0 and self.rng.random() < 0.6:
            conditions.append(self.test(own + outer, depth - 1))
        connective = self.rng.choice([" AND ", " AND ", " OR "])
        return f"FROM {source} WHERE {connective.join(conditions) or 'TRUE'}", own

    def select(self, width, outer, depth):
        rows, own = self.rows(outer, depth)
        values = [self.column(own) for _ in range(width)]
        if outer and self.rng.random() < 0.2:
            values[0] = f"COALESCE({values[0]}, {self.column(outer)}, 1)"
        items = ", ".join(f"{value} AS {name}" for value, name in zip(values, "ab", strict=False))
        return f"SELECT {items} {rows}"

    def scalar(self, outer, depth):
        if self.rng.random() < 0.2:
            return f"({self.select(1, outer, depth)} ORDER BY 1 DESC LIMIT 1)"
        rows, own = self.rows(outer, depth)
        value = self.rng.choice(["COUNT(*)", "COUNT({}) + 1", "MAX({})", "SUM({})"])
        if "COUNT" in value and not self.is_batch:  # Uncorrelated, it has no row for no rows.
            rows += f" AND {self.column(outer)} IS NOT NULL"
        having = self.rng.choice(["", "", " HAVING COUNT(*) <> 1"])
        return f"(SELECT {value.format(self.column(own))} {rows}{having})"

    def quantified(self, outer, depth):
        rows, name = self.select(1, outer, depth), self.alias()
        left, operator = self.column(outer), self.rng.choice(COMPARISONS)
        word, decisive = self.rng.choice([("SOME", 1), ("ALL", 0)])
        exists = f"EXISTS (SELECT 1 FROM ({rows}) {name} WHERE ({left} {operator} {name}.a) IS"
        model = (
            f"CASE WHEN {exists} {decisive}) THEN {decisive} "
            f"WHEN {exists} NULL) THEN NULL ELSE {1 - decisive} END"
        )
        return f"«{left} {operator} {word} ({rows})¦{model}»"

    def test(self, outer, depth):
        """A predicate with a subquery."""
        form, negation = self.rng.randrange(6), self.rng.choice(["", "NOT "])
        if form == 0:
            return f"{negation}EXISTS ({self.select(1, outer, depth)})"
        if form == 1:
            return f"{self.column(outer)} {negation}IN ({self.select(1, outer, depth)})"
        if form == 2:
            pair = f"({self.column(outer)}, {self.column(outer)})"
            return f"{pair} {negation}IN ({self.select(2, outer, depth)})"
        if form == 3:
            return f"{negation}({self.quantified(outer, depth)})"
        operator = self.rng.choice(COMPARISONS)
        return f"{self.column(outer)} {operator} {self.scalar(outer, depth)}"

    def query(self):
        depth, form = self.rng.choice([0, 1, 1, 2]), self.rng.randrange(4)
        if form == 0:
            return f"SELECT o.a, o.b, {self.scalar(['o'], depth)} FROM r o"
        test = self.test(["o"], depth)
        outcome = f"CASE {test} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END"
        if form == 1:
            return f"SELECT o.a, o.b, {outcome} FROM r o"
        if form == 2:
            return f"SELECT o.a, o.b, COUNT(*) FROM r o GROUP BY o.a, o.b HAVING {test}"
        return f"SELECT o.a, o.b, 0 FROM r o WHERE {test}"


def dialect(query, side):
    """Side 0 is stc's, and side 1 SQLite's."""
    while "»" in query:
        end = query.index("»")
        start = query.rindex("«", 0, end)
        query = query[:start] + query[start + 1 : end].split("¦")[side] + query[end + 1 :]
    return query


def make_tables(rng, folder, is_batch):
    """The script that declares the tables, and the rows that each is left with."""

    def make_row():
        return tuple(rng.choice([None, 0, 1, 1, 2, 2, 3]) for _ in COLUMNS)

    script, tables = BATCH if is_batch else "", {}
    for name in TABLES:
        changes, tables[name] = random_changes(rng, make_row, 14, 0 if is_batch else 0.25)
        if is_batch:
            cells = [[f"CAST({value} AS INT)" for value in row] for row in tables[name]]
            rows = ", ".join(f"({', '.join(row)})" for row in cells).replace("None", "NULL")
            script += f"CREATE VIEW {name} (a, b) AS VALUES {rows};\n"
        else:
            script += change_table(folder, name, COLUMNS, changes)
    return script, tables


def model(tables, query):
    database = sqlite3.connect(":memory:")
    for name, rows in tables.items():
        database.execute(f"CREATE TABLE {name} (a INT, b INT)")
        database.executemany(f"INSERT INTO {name} VALUES (?, ?)", rows)
    rows = database.execute(query).fetchall()
    database.close()
    return as_printed(rows)


@pytest.mark.parametrize("is_batch", [False, True], ids=["streaming", "batch"])
@pytest.mark.parametrize("seed", range(12))
def test_subqueries_agree_with_sqlite(sql, tmp_path, seed, is_batch):
    rng = random.Random(seed * 2 + is_batch)
    script, tables = make_tables(rng, tmp_path, is_batch)
    for _ in range(QUERIES_PER_SEED):
        query = Generator(rng, is_batch).query()
        actual = final_table(sql, f"{script}{dialect(query, 0)};", "--backend", "tcc")
        assert actual == model(tables, dialect(query, 1)), dialect(query, 0)


@pytest.mark.parametrize("is_batch", [False, True], ids=["streaming", "batch"])
@pytest.mark.parametrize("seed", range(2))
def test_set_operations_agree_with_counters(sql, tmp_path, seed, is_batch):
    script, tables = make_tables(random.Random(seed), tmp_path, is_batch)
    r, s, t = (as_printed(tables[name]) for name in TABLES)
    expected = {
        "TABLE r INTERSECT ALL TABLE s INTERSECT ALL TABLE t": r & s & t,
        "TABLE r EXCEPT ALL TABLE s EXCEPT ALL TABLE t": r - s - t,
        "TABLE r EXCEPT ALL TABLE s INTERSECT ALL TABLE t": r - (s & t),
        "TABLE r EXCEPT TABLE s INTERSECT TABLE t": Counter(set(r) - (set(s) & set(t))),
    }
    for query, rows in expected.items():
        assert final_table(sql, f"{script}{query};", "--backend", "tcc") == rows, query


NUMBERS = """
CREATE VIEW r (a) AS VALUES (1), (2);
CREATE VIEW s (b) AS VALUES (2), (2), (3);
"""
EXAMPLES = {
    "SELECT a, a IN (SELECT b FROM s WHERE b > 9) FROM r": [(1, False), (2, False)],
    "SELECT a FROM r WHERE a > ALL (SELECT b FROM s WHERE b > 9)": [(1,), (2,)],
    "SELECT * FROM r, LATERAL (SELECT COUNT(*) FROM s WHERE b = a)": [(1, 0), (2, 2)],
    "SELECT * FROM r LEFT JOIN LATERAL (SELECT a + 1 FROM s WHERE b = a) ON TRUE": [
        (1, None),
        (2, 3),
        (2, 3),
    ],
    "SELECT * FROM r, LATERAL (SELECT b FROM s WHERE b > a ORDER BY b LIMIT 1)": [(1, 2), (2, 3)],
    "SELECT * FROM r, LATERAL (SELECT b, COUNT(*) FROM s WHERE b > a GROUP BY ROLLUP (b))": [
        (1, 2, 2),
        (1, 3, 1),
        (1, None, 3),
        (2, 3, 1),
        (2, None, 1),
    ],
    "SELECT v FROM r, LATERAL (VALUES (a), (a * 10)) x (v)": [(1,), (10,), (2,), (20,)],
    "SELECT v FROM r, LATERAL (VALUES ((SELECT MIN(b) FROM s WHERE b > a)), (a)) x (v)": [
        (2,),
        (1,),
        (3,),
        (2,),
    ],
    "SELECT (SELECT SUM(v) FROM UNNEST(ARRAY[a, 5]) x (v)) FROM r": [(6,), (7,)],
    "SELECT (SELECT COLLECT(b) FROM s WHERE b = a) FROM r": [("{}",), ("{2=2}",)],
    "SELECT (SELECT JSON_ARRAYAGG(b) FROM s WHERE b = a) FROM r": [("[]",), ("[2,2]",)],
    "SELECT b IN (TABLE r), COUNT(*) FROM s GROUP BY b IN (TABLE r)": [(True, 2), (False, 1)],
    "SELECT NULL IN (TABLE r), CAST(NULL AS INT) NOT IN (TABLE s)": [(None, None)],
    "SELECT a FROM r WHERE EXISTS (SELECT 1 FROM s x (r) WHERE r.a = r)": [(2,)],
    "SELECT (SELECT MAX(b) - EXPR$0 FROM s) FROM (SELECT ROW(a) FROM r) x (p)": [(2,), (1,)],
}


@pytest.mark.parametrize("mode", ["", BATCH], ids=["streaming", "batch"])
@pytest.mark.parametrize("query", EXAMPLES)
def test_example(sql, mode, query):
    assert final_table(sql, f"{mode}{NUMBERS}{query};") == as_printed(EXAMPLES[query])


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT (SELECT SUM(a) FROM s) FROM r", "only outer columns is not supported"),
        ("SELECT * FROM r FULL JOIN s ON a IN (TABLE s)", "FULL JOIN is not supported"),
        ("SELECT * FROM r RIGHT JOIN LATERAL (SELECT a) ON TRUE", "other is not supported"),
        (
            """SELECT * FROM r, LATERAL (
              SELECT COUNT(*) FROM (SELECT PROCTIME() AS t FROM s WHERE b > a UNION ALL SELECT PROCTIME())
              GROUP BY TUMBLE(t, INTERVAL '1' DAY))""",
            "below this operator is not supported",
        ),
        ("SELECT * FROM r, (SELECT a FROM s)", "unknown column 'a'"),
        ("SELECT (SELECT MAX(b) FROM s WHERE b = a), COUNT(*) FROM r", "not being grouped"),
        ("SELECT a FROM r WHERE (a, a) IN (TABLE s)", "has 1 column, but is compared with 2"),
    ],
)
def test_refusal(sql, query, message):
    assert message in sql(f"{NUMBERS}{query};", status=1).stderr


@pytest.mark.parametrize("mode", ["", BATCH], ids=["streaming", "batch"])
@pytest.mark.parametrize(
    "windows",
    [
        "t WHERE k = a GROUP BY SESSION(ts, INTERVAL '5' SECOND) HAVING COUNT(*) = 2",
        """TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND) WHERE k = a
        GROUP BY window_start, window_end HAVING SUM(TIMESTAMPDIFF(SECOND, window_start, ts)) = 3""",
    ],
    ids=["sessions", "attached"],
)
def test_each_outer_value_has_its_own_windows(sql, tmp_path, mode, windows):
    rows = [(1, 1), (1, 2), (2, 4), (3, 8), (2, 12)]
    (tmp_path / "t.csv").write_text("".join(f"{k},2024-01-01 00:00:{s:02}\n" for k, s in rows))
    table = """CREATE TABLE t (k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
        WITH ('connector' = 'filesystem', 'path' = 't.csv', 'format' = 'csv');"""
    query = f"SELECT a FROM r WHERE EXISTS (SELECT 1 FROM {windows});"
    assert final_table(sql, mode + NUMBERS + table + query) == as_printed([(1,)])
