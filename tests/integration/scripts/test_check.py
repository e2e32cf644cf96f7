"""stc check reports the errors of every statement once, warns of growing state, and runs nothing."""

import json
import random
import select
import socket

import pytest

SOURCE = """CREATE TABLE t (k STRING, n INT, b BOOLEAN, ts TIMESTAMP(3), p AS PROCTIME(),
  WATERMARK FOR ts AS ts) WITH ('connector' = 'datagen');
CREATE TABLE few (k STRING, n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '9');
CREATE TABLE s (n INT) WITH ('connector' = 'blackhole');
"""


@pytest.fixture
def check(stc, tmp_path):
    """check(script) gives the diagnostics, whose lines are counted from the end of SOURCE."""

    def check_script(script, severity="error"):
        (tmp_path / "job.sql").write_bytes((SOURCE + script).encode(errors="surrogateescape"))
        done = stc("check", "job.sql", "--format", "json", status=None)
        found = json.loads(done.stdout)
        assert done.returncode == any(each["severity"] == "error" for each in found)
        assert done.stderr == ""
        for each in found:
            each["line"] = each["line"] and each["line"] - SOURCE.count("\n")
        return [each for each in found if each["severity"] == severity]

    return check_script


def lines(diagnostics):
    return [each["line"] for each in diagnostics]


# ---- Errors


def test_two_errors_are_reported_in_the_words_of_run(stc):
    first, second = "SELECT nope;", "SELECT 1 +;"
    done = stc("check", "-e", f"{first}\n{second}", status=1)
    alone = [stc("run", "-e", script, status=1).stderr for script in (first, "\n" + second)]
    assert (done.stdout, done.stderr) == ("", "".join(alone))


def test_a_sound_script_gives_nothing(stc):
    done = stc("check", "-", stdin=SOURCE + "INSERT INTO s SELECT n FROM t")
    assert (done.stdout, done.stderr) == ("", "")
    assert stc("check", "-e", "", "--format", "json").stdout == "[]\n"


FAULTS = [
    ("SELECT n # 2 FROM t;", "unexpected character '#'"),
    ('SELECT "it\'s; so" FROM t;', "unexpected character '\"'"),
    ("SELECT 'caf\udce9; x' FROM t;", "not UTF-8"),
    ("SELECT X'1' FROM t;", "hex"),
    ("SELEC 1;", "expected a statement"),
    ("SELECT (n FROM t;", "expected"),
    ("END;", "expected a statement"),
    ("SELECT nope FROM t;", "unknown column 'nope'"),
    ("SELECT * FROM nope;", "unknown table 'nope'"),
    ("INSERT INTO s SELECT k FROM t;", "STRING"),
    ("SELECT n FROM t ORDER BY n;", "ORDER BY"),
    ("SELECT * FROM t /*+ OPTIONS('rows-per-secnd' = '1') */;", "'rows-per-secnd'"),
    ("SET 'parallelism.default' = 'x';", "parallelism.default"),
    ("CREATE FUNCTION f(x INT) RETURNS INT LANGUAGE C AS $$ x++; return y; $$;", "'y' undeclared"),
]
SOUND = [
    "SELECT 'a;b', `k` FROM t; -- it's",
    "/* ; */ INSERT INTO s SELECT n FROM few;",
    "EXECUTE STATEMENT SET BEGIN INSERT INTO s SELECT 1; INSERT INTO s SELECT 2; END;",
    "BEGIN STATEMENT SET; INSERT INTO s SELECT CASE WHEN TRUE THEN 1 END; END;",
    "SET parallelism.default=2;",
    ";",
]


@pytest.mark.parametrize("seed", range(12))
def test_each_fault_among_sound_statements_is_reported_at_its_line(check, seed):
    dice = random.Random(seed)
    statements = FAULTS + [(statement, None) for statement in SOUND * 2]
    dice.shuffle(statements)
    errors = check(dice.choice(["\n", "\r\n"]).join(statement for statement, _ in statements))
    wanted = [(line, words) for line, (_, words) in enumerate(statements, 1) if words]
    assert lines(errors) == [line for line, _ in wanted]
    for error, (_, words) in zip(errors, wanted, strict=True):
        assert words in error["message"]


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TABLE u (a INTT);\nCREATE VIEW v AS SELECT a FROM u;\nSELECT * FROM v;",
        "CREATE TABLE u (a INT,, b INT);\nINSERT INTO u SELECT 1;\nDESCRIBE u;\nDROP TABLE u;",
        "CREAT TABLE u (a INT);\nCREATE TABLE w LIKE u;\nSELECT * FROM w;",
        "CREATE TEMPORARY TABEL IF NOT EXISTS u (a INT);\nSELECT * FROM u;",
        'CREATE TABLE "u" (a INT);\nSELECT * FROM u;',
        "CREATE TABLE order (a INT);\nSELECT * FROM `order`;",
        "CREATE TABLE u WITH ('connector' = 'nope') AS SELECT 1 AS a;\nSELECT * FROM u;",
        "CREATE TABLE u (a INT) WITH ('connector' = 'kafak');\nTABLE u;\nINSERT INTO u SELECT 1;",
        "CREATE VIEW v AS SELECT n FROM t ORDER BY n;\nSELECT * FROM v;\nSELECT n FROM v;",
        "ALTER TABLE few ADD c INTT;\nSELECT c FROM few;",
        "ALTER TABLE few ADD c AS nope;\nSELECT c FROM few;",
        "ALTER TABLE fwe RENAME TO many;\nSELECT * FROM many;",
        "DROP TABEL few;\nCREATE TABLE few (a INT);",
        "CREATE FUNCTION f AS 'x.F';\nSELECT F(1);\nSELECT * FROM t, LATERAL TABLE(f(n));",
        "CREATE FUNCTION split AS 'Split';\nSELECT * FROM t, LATERAL TABLE(split(k));",
        "CREATE TABLE u (a INT); TABLE u;\nTABLE u;\nINSERT INTO u SELECT 1;",
        "CREATE TABLE u (a INT;\n b INT) WITH ('connector' = 'datagen');\nTABLE u;",
        "SET 'execution.runtime-mode = 'batch';\nSELECT n FROM few ORDER BY n;",
        "TABLE u (a INT);\nSELECT * FROM u;",
        "CREATE FUNCTION f(x INT) RETURNS INT RETURN y;\nSELECT f(1);",
        "CREATE FUNCTION f(x DATE) RETURNS INT RETURN;\n"
        "CREATE FUNCTION f(x INT) RETURNS INT RETURN x;\nSELECT f(CURRENT_DATE);",
        "CREATE CATALOG h WITH ('type' = 'hive');\nUSE CATALOG h;\nSELECT * FROM h.d.x;",
        "CREATE DATABASE d e;\nCREATE TABLE d.u (a INT);\nSELECT * FROM d.u;",
        "CREATE DATABASE d; CREATE VIEW d.v AS SELECT 1; USE dd;\nSELECT * FROM v;",
        "SET 'execution.runtime-mode' = 'bach';\nSELECT n FROM few ORDER BY n;",
        "CREATE TABLE u (a INT) WITH ('connector = 'datagen',\n 'x' = 'y');\nSELECT 'a' FROM u;",
        "SELECT 'a FROM t;\nSELECT 'b' FROM t;",
        "SELECT `k FROM t;\nSELECT `k` FROM t;",
        "# it's a comment\nCREATE VIEW v AS SELECT 1;\nSELECT * FROM v;",
        "SELECT , 1\nCREATE VIEW v AS SELECT 1;\nSELECT * FROM v;",
        "EXECUTE STATMENT SET BEGIN\nINSERT INTO s SELECT 1;\nINSERT INTO s SELECT 2;\nEND;",
        "EXECUTE STATEMENT SET BEGIN INSERT INTO s SELECT 1 END;",
        "BEGIN STATEMENT SET; INSERT INTO s SELECT 1; SELECT 1;",
    ],
)
def test_one_mistake_is_one_error_and_later_ones_are_still_found(check, script):
    errors = check(script + "\nSELECT nope;")
    assert lines(errors) == [1, script.count("\n") + 2]


def test_an_error_in_c_leaves_nothing_behind_for_the_next_function(check):
    bodies = [
        "static int a = y; return a;",
        "return *&(int){x};",
        "switch (x) { case 1: return y; }",
        "case 1: return 1;",
    ]
    script = "".join(
        f"CREATE FUNCTION f{i}(x INT) RETURNS INT LANGUAGE C AS $$ x++; {body} $$;\n"
        for i, body in enumerate(bodies)
    )
    assert lines(check(script)) == [1, 3, 4]


def test_a_name_that_is_defined_again_is_checked_again(check):
    script = "CREATE VIEW v AS SELECT x;\nCREATE VIEW v AS SELECT 1 AS a;\nSELECT b FROM v;"
    assert lines(check(script)) == [1, 3]


def test_the_query_of_an_insert_into_a_failed_table_is_checked(check):
    assert lines(check("CREATE TABLE u (a INTT);\nINSERT INTO u SELECT nope FROM t;")) == [1, 2]


def test_a_statement_without_its_semicolon_still_counts(check):
    script = "CREATE VIEW v AS SELECT (1) AS a\nCREATE VIEW w AS SELECT # 1;\nSELECT b FROM v, w;"
    assert lines(check(script + "\nSELECT b FROM v")) == [2, 2, 4]


@pytest.mark.parametrize("opening", ["EXECUTE STATEMENT SET BEGIN", "BEGIN STATEMENT SET;"])
@pytest.mark.parametrize("queries", [("x", "y"), ("1 +", "y"), ("x", "#"), ("(", ")")])
def test_each_insert_of_a_statement_set_is_checked(check, opening, queries):
    queries = (queries[0], "1", "n FROM t ORDER BY n", queries[1], "n FROM few ORDER BY n")
    inserts = "".join(f"INSERT INTO s SELECT {query};\n" for query in queries)
    assert lines(check(f"{opening}\n{inserts}END;")) == [2, 4, 5, 6]


@pytest.mark.parametrize("statement", ["SELECT x;", "SELECT ,;", "TABLE few ORDER BY n;"])
def test_errors_stop_at_a_hundred(check, statement):
    errors = check(f"{statement}\n" * 5000)
    assert lines(errors) == [*range(1, 101), None]
    assert errors[-1]["message"] == "there are more errors than the 100 that are shown"


def test_utf_16_is_one_error(stc, tmp_path):
    (tmp_path / "job.sql").write_bytes(SOURCE.encode("utf-16"))
    assert stc("check", "job.sql", status=1).stderr.count("error:") == 1


# ---- Warnings

RANKED = (
    "SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY n) r FROM t) WHERE r<3"
)
PATTERN = """SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES A.n AS n PATTERN (A B) {}
  DEFINE B AS B.n > 0)"""
GROWING = [
    ("SELECT k, COUNT(*) FROM t GROUP BY k", "aggregation keeps one row for each key [k]"),
    ("SELECT DISTINCT n FROM t", "aggregation keeps one row for each key [n]"),
    ("SELECT COUNT(DISTINCT k) FROM t", "the values of COUNT"),
    ("SELECT a.n FROM t a JOIN t b ON a.k = b.k", "left input and every row of its right input"),
    ("SELECT n FROM t WHERE k IN (SELECT k FROM t WHERE b)", "this join keeps"),
    (RANKED, "ranking keeps 2 rows for each key [k]"),
    ("SELECT SUM(n) OVER (PARTITION BY k ORDER BY ts) FROM t", "OVER window keeps one row"),
]


@pytest.mark.parametrize(("query", "words"), GROWING)
def test_growing_state_is_a_warning_unless_it_expires(check, query, words):
    (warning,) = check(f"\n{query}", "warning")
    assert words in warning["message"]
    assert warning["line"] == 2
    setting = warning["hint"][warning["hint"].index("SET 'table.exec.state.ttl'") :]
    assert check(f"{setting};\n{query}", "warning") == []


def test_a_pattern_needs_within(check):
    (warning,) = check("SET 'table.exec.state.ttl' = '1 h';" + PATTERN.format(""), "warning")
    assert "WITHIN" in warning["hint"]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT k, COUNT(*) FROM few GROUP BY k",
        "SELECT COUNT(*) FROM t",
        "SELECT b, COUNT(*) FROM t GROUP BY b",
        "SELECT /*+ STATE_TTL('t' = '1 h') */ k, COUNT(*) FROM t GROUP BY k",
        "SELECT k, COUNT(DISTINCT n) FROM t GROUP BY k, TUMBLE(ts, INTERVAL '1' HOUR)",
        "SELECT t.n FROM t JOIN few ON t.k = few.k",
        "SELECT a.n FROM t a, t b WHERE a.k = b.k AND a.ts BETWEEN b.ts AND b.ts + INTERVAL '1' DAY",
        "SELECT k, COUNT(*) FROM (SELECT * FROM t ORDER BY n LIMIT 10) GROUP BY k",
        "EXPLAIN SELECT DISTINCT k FROM t",
        PATTERN.format("WITHIN INTERVAL '1' MINUTE"),
    ],
)
def test_bounded_state_is_no_warning(check, query):
    assert check(query) == check(query, "warning") == []


def test_warnings_come_beside_errors_and_once_for_a_view(check):
    script = "CREATE VIEW v AS SELECT DISTINCT k FROM t;\nSELECT x;\nTABLE v;\nTABLE v;"
    assert (lines(check(script, "warning")), lines(check(script))) == ([1], [2])


def test_the_options_of_an_unused_table_are_a_warning(check):
    script = """CREATE TABLE u (a INT) WITH ('connector' = 'datagen', 'rows-per-secnd' = '1');
        CREATE TABLE template (a INT) WITH ('connector' = 'filesystem', 'format' = 'csv');"""
    (warning,) = check(script, "warning")
    assert warning["message"].startswith("table 'u' cannot be used: unknown option")


# ---- JSON


def test_json_has_the_place_in_characters(stc):
    done = stc(
        "check", "--format", "json", "-e", "SELECT '名', prise FROM (SELECT 1 price)", status=1
    )
    assert json.loads(done.stdout) == [
        {
            "severity": "error",
            "file": "<sql>",
            "line": 1,
            "column": 13,
            "end_line": 1,
            "end_column": 18,
            "message": "unknown column 'prise'",
            "hint": "did you mean 'price'?",
        }
    ]


def test_files_are_checked_apart_whatever_their_names(stc, tmp_path):
    names = ["a.sql", "missing.sql", 'b"\\\n\udcff.sql', "."]
    (tmp_path / names[0]).write_text('CREATE VIEW v AS SELECT 1; SELECT `"\x1b`;')
    (tmp_path / names[2]).write_text("TABLE v")
    found = json.loads(stc("check", *names, "--format", "json", status=1).stdout)
    assert [(each["file"], each["line"], each["message"]) for each in found] == [
        ("a.sql", 1, "unknown column '\"\ufffd'"),
        ("missing.sql", None, "cannot open missing.sql: No such file or directory"),
        ('b"\\\n\ufffd.sql', 1, "unknown table 'v'"),
        (".", None, "cannot read .: Is a directory"),
    ]


def test_an_endless_script_is_refused(stc):
    (error,) = json.loads(stc("check", "/dev/zero", "--format", "json", status=1).stdout)
    assert "limit of 64 MB" in error["message"]


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize(
    "option",
    [
        "'password' 'hunter2'",
        "'password = 'hunter2'",
        "'password' = 'hunter2",
        "'a, 'password' = 'hunter2'",
    ],
)
def test_no_password_shows(stc, form, option):
    script = f"CREATE TABLE u (a INT) WITH ({option},\n'b' = 'c');\nSELECT 'x';"
    done = stc("check", "-e", script, "--format", form, status=1)
    assert "hunter2" not in done.stdout + done.stderr


# ---- Nothing runs


def test_nothing_is_connected_to_or_written(stc, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        script = f"""SET 'execution.checkpointing.dir' = 'checkpoints';
            CREATE TABLE a (n INT) WITH ('connector' = 'kafka', 'topic' = '${{env:NOT_SET}}',
              'properties.bootstrap.servers' = '127.0.0.1:{port}', 'format' = 'json',
              'scan.startup.mode' = 'earliest-offset');
            CREATE TABLE b (n INT) WITH ('connector' = 'jdbc', 'table-name' = 'b',
              'url' = 'jdbc:postgresql://127.0.0.1:{port}/d');
            CREATE TABLE c (n INT) WITH ('connector' = 'filesystem', 'path' = 'c', 'format' = 'csv');
            INSERT INTO c SELECT n FROM a UNION ALL SELECT n FROM b;"""
        assert stc("check", "-e", script).stderr == ""
        assert select.select([server], [], [], 0)[0] == []
    assert list(tmp_path.iterdir()) == []


def test_a_file_in_from_is_sampled_but_a_pipe_is_left_unread(run, stc_path, tmp_path):
    (tmp_path / "t.csv").write_text("k,n\na,1\n")
    piped = "CREATE VIEW v AS SELECT n FROM '-'; SELECT n FROM v;"
    command = ("sh", "-c", '"$0" check -e "$1"; echo $?; cat', stc_path)
    done = run(*command, piped, stdin="n\n1\n")
    assert done.stdout == "0\nn\n1\n"
    assert done.stderr.startswith("<sql>:1:32: warning: '-' is a pipe")
    done = run(*command, piped + "SELECT DISTINCT k FROM 't.csv'; SELECT x FROM 't.csv'")
    assert (done.stdout, done.stderr.count("warning:")) == ("1\n", 1)
    assert "error: unknown column 'x'" in done.stderr


def test_a_library_is_read_but_not_loaded(stc, run, tmp_path):
    (tmp_path / "f.c").write_text("""#include <stdio.h>
        __attribute__((constructor)) static void mark(void) { fclose(fopen("loaded", "w")); }
        int f(int x, void *call) { return x; }
        const size_t g_state_size = 2 << 20;
        void g_accumulate(void) {}
        void g_result(void) {}""")
    run("cc", "-shared", "-fPIC", "f.c", "-o", "f.so")
    (tmp_path / "cut.so").write_bytes((tmp_path / "f.so").read_bytes()[:40])
    script = """CREATE FUNCTION f(x INT) RETURNS INT LANGUAGE C AS 'f' USING FILE 'f.so';
        SELECT f(1);
        CREATE FUNCTION i(x INT) RETURNS INT LANGUAGE C AS 'fopen' USING FILE 'f.so';
        CREATE AGGREGATE FUNCTION g(x INT) RETURNS INT LANGUAGE C AS 'g' USING FILE 'f.so';
        CREATE FUNCTION h(x INT) RETURNS INT LANGUAGE C AS 'f' USING FILE 'cut.so';"""
    found = json.loads(stc("check", "-e", script, "--format", "json", status=1).stdout)
    assert [each["message"] for each in found] == [
        "'f.so' does not define 'fopen'",
        "the State of function 'g' is larger than 1 MB",
        "cannot load 'cut.so': it is not a shared library",
    ]
    assert not (tmp_path / "loaded").exists()


def test_standard_input_is_read_by_one_statement(stc):
    script = """CREATE TABLE s (a INT) WITH ('connector' = 'stdin', 'format' = 'csv');
                EXPLAIN TABLE s; SELECT * FROM s x JOIN (TABLE s LIMIT 1) y ON x.a = y.a;
                """
    stc("check", "-e", script)
    refusal = stc("run", "-e", script + "TABLE s", stdin="", status=1).stderr
    assert f"<sql>:3:23: {refusal}" in stc("check", "-e", script + "TABLE s", status=1).stderr


@pytest.mark.parametrize(
    ("script", "status", "advice"),
    [
        ("CREATE VIEW v AS VALUES (1)\nSELECT * FROM v", 1, "is a ';' missing before it?"),
        ("SET 'execution.checkpointing.dir' = 's3://b/k'; SELECT 1", 0, "needs --checkpoint-dir"),
        (
            "CREATE TABLE t (n INT) WITH ('connector' = 'stdin', 'format' = 'parquet'); TABLE t",
            1,
            "the formats are csv, json",
        ),
    ],
)
def test_usual_stumbles_get_advice(stc, script, status, advice):
    assert advice in stc("check", "-e", script, status=status).stderr
