"""Users' table functions, against UNNEST of the same rows, whose results are Flink's."""

import random

import pytest

from durable import EVENTS, SINK, committed, make_rows
from tables import file_table

PIECES = """CREATE FUNCTION pieces(s STRING) RETURNS TABLE (piece STRING, place INT) LANGUAGE C AS $$
    char buffer[64]; // What is emitted is copied.
    for (int start = 0, end = 0, place = 1; s.length > 0 && end <= s.length; end++) {
        if (end == s.length || s.data[end] == '-') {
            memcpy(buffer, s.data + start, end - start);
            emit(stc_bytes(buffer, end - start), place++);
            start = end + 1;
        }
    }
$$;"""
UP_TO = """CREATE FUNCTION up_to(n INT) RETURNS TABLE (i INT)
    LANGUAGE C AS $$ for (int i = 1; i <= n; i++) emit(i); $$;"""
LINES = file_table("t", "k INT, s STRING", "t.csv", "csv", null_literal="N")
LATEST = "(SELECT k, LAST_VALUE(s) AS s FROM t GROUP BY k) t"
QUERIES = [
    "SELECT * FROM t, {s}",
    "SELECT k FROM t CROSS JOIN {s} WHERE k > 1 AND n < 3",
    "SELECT k, w, n FROM t LEFT JOIN {s} ON TRUE",
    "SELECT k, w FROM t LEFT JOIN {s} ON n = k",
    "SELECT k, w FROM t JOIN {s} ON n <> k",
    f"SELECT k, w FROM {LATEST} LEFT JOIN {{s}} ON TRUE",
    f"SELECT w, COUNT(*) FROM {LATEST}, {{s}} GROUP BY w",
    "SELECT k, w FROM t LEFT JOIN {s} ON TRUE WHERE w IS NULL",
]
CORRELATED = "SELECT k, (SELECT SUM(n) FROM {s}) AS total FROM t ORDER BY k, total"


@pytest.fixture(autouse=True)
def lines(tmp_path):
    generator = random.Random(3)
    texts = ["-".join(generator.choices(["a", "bb", "é"], k=n % 5)) or "N" for n in range(40)]
    (tmp_path / "t.csv").write_text("".join(f"{generator.randrange(5)},{s}\n" for s in texts))


def by_function(query):
    return query.format(s="LATERAL TABLE(pieces(s)) AS u(w, n)")


def by_unnest(query):
    return query.format(s="UNNEST(SPLIT(s, '-')) WITH ORDINALITY AS u(w, n)")


@pytest.mark.parametrize(
    ("backend", "mode", "queries"),
    [
        ("tcc", "streaming", QUERIES),
        ("llvm", "streaming", QUERIES[3:6:2]),
        ("tcc", "batch", [*QUERIES, CORRELATED]),
    ],
)
def test_changelog_is_that_of_unnest(sql, backend, mode, queries):
    start = f"SET 'execution.runtime-mode' = '{mode}';" + PIECES + LINES
    expected = sql(start + ";".join(map(by_unnest, queries))).stdout
    assert expected.count("\n") > 100 and ("\n-U," in expected) == (mode == "streaming")
    assert sql(start + ";".join(map(by_function, queries)), "--backend", backend).stdout == expected


def test_spellings_overloads_and_null(sql):
    script = f"""SET 'execution.runtime-mode' = 'batch'; {UP_TO}
        CREATE FUNCTION up_to(low INT, high INT) RETURNS TABLE (i INT, value STRING)
        CALLED ON NULL INPUT LANGUAGE C AS $$
            if (high_is_null) stc_null_column(call, 1);
            emit(low, stc_string("x"));
        $$;
        SELECT * FROM TABLE(up_to(2));
        SELECT * FROM up_to(CAST(NULL AS INT));
        SELECT * FROM LATERAL TABLE(default_database.UP_TO(high => NULL, low => 4));
        SELECT a.i, b.i FROM TABLE(up_to(2)) a, LATERAL TABLE(up_to(a.i)) b;
        SELECT a.i, b.i FROM TABLE(up_to(1)) a FULL JOIN TABLE(up_to(2)) b USING (i) ORDER BY b.i;
        SELECT COUNT(*) AS n FROM TABLE(up_to(300000))"""
    expected = "i 1 2 i i,value 4, i,i0 1,1 2,1 2,2 i,i0 1,1 ,2 n 300000"
    assert sql(script).stdout.split() == expected.split()


def test_rows_from_a_file_of_c_and_its_failure(sql, tmp_path, backend):
    (tmp_path / "halves.c").write_text("""#include <stc_function.h>
        void cut(StcString s, StcCall *call) {
            if (s.length % 2 != 0) stc_fail(call, "%d is odd", s.length);
            for (int at = 0; at < s.length; at += s.length / 2) {
                struct { int32_t at; StcString half; } row = {at, {s.data + at, s.length / 2}};
                stc_emit(call, &row);
            }
        }""")
    script = """CREATE FUNCTION halves(s STRING) RETURNS TABLE (place INT, half STRING)
        LANGUAGE C AS 'cut' USING FILE 'halves.c';
        SELECT * FROM TABLE(halves('abcd')); SELECT * FROM TABLE(halves('abc'))"""
    done = sql(script, "--backend", backend, status=1)
    assert [line for line in done.stdout.split() if line[0] == "+"] == ["+I,0,ab", "+I,2,cd"]
    assert "function 'halves' failed: 3 is odd" in done.stderr


def test_a_changing_function_over_updates_draws_a_warning(sql):
    script = PIECES.replace("LANGUAGE", "NOT DETERMINISTIC LANGUAGE") + LINES
    assert "may not emit the rows" in sql(script + by_function(QUERIES[5])).stderr


def test_time_passes_through_on_threads_compiled_and_across_a_restore(sql, stc, run, tmp_path):
    (tmp_path / "t.csv").write_text("".join(make_rows(400)))
    query = """INSERT INTO o SELECT word, SUM(i) FROM t, {}
        GROUP BY word, TUMBLE(ts, INTERVAL '4' SECOND)"""
    unnest = "UNNEST(ARRAY[1, 2, 3]) AS u(i) WHERE i <= MOD(v, 4)"
    sql(EVENTS + SINK + query.format(unnest), "--option", "o.path=expected")
    script = UP_TO + EVENTS + SINK + query.format("LATERAL TABLE(up_to(MOD(v, 4)))")
    stop = ["--checkpoint-dir", "c", "--chunk-bytes", 200, "--stop-after-rows", 150]
    sql(script, *stop, "--backend", "tcc", "--threads", 3)
    stc("compile", "script.sql", "-o", "job")
    assert "going on from" in run("./job", *stop, "--threads", 4).stderr
    run("./job", *stop[:2], "--threads", 1)
    assert committed(tmp_path / "out") == committed(tmp_path / "expected") != []


def test_a_buffer_may_be_changed_after_it_is_emitted(sql, backend):
    script = """CREATE FUNCTION f(s STRING) RETURNS TABLE (w STRING) LANGUAGE C AS $$
            emit(s);
            char *word = stc_c_string(call, s);
            for (*word = 'x'; *word <= 'z'; ++*word) emit(word);
        $$;
        SELECT * FROM TABLE(f('abc'))"""
    rows = sql(script, "--backend", backend).stdout.split()[1:]
    assert rows == ["+I,abc", "+I,xbc", "+I,ybc", "+I,zbc"]


def test_a_null_must_tell_its_column(sql):
    script = """CREATE FUNCTION f(n INT) RETURNS TABLE (a INT, b INT) LANGUAGE C AS $$
            static int share(int n, StcCall *call) { return n ? 6 / n : %s; }
            emit(1, n ? share(n, call) : stc_null(call));
        $$;
        SELECT * FROM TABLE(f(0))"""
    assert sql(script % "0").stdout.split()[1:] == ["+I,1,"]
    refusal = sql(script % "stc_null(call)", status=1).stderr
    assert ":2:" in refusal and "which column is NULL" in refusal
