"""The shell, through a pseudo-terminal."""

import collections
import os
import random
import re
import signal
import socket
import termios

import pytest

from conftest import ENVIRONMENT
from terminal import Terminal

UP, LEFT, CTRL_C, CTRL_D, CTRL_U = "\x1b[A", "\x1b[D", "\x03", "\x04", "\x15"
PROMPT = r"stc>\Z"
ORDERS = """CREATE TABLE orders (price INT, product STRING, `order` INT, `unit cost` INT,
    address ROW<city STRING>) WITH ('connector' = 'datagen', 'number-of-rows' = '3');
    CREATE VIEW people (person) AS SELECT 'a';"""
CHANGELOG = "SET 'sql-client.execution.result-mode' = 'changelog';"


class Shell(Terminal):
    def ask(self, text):
        """Enters the text, and returns the lines that come before the next prompt."""
        start = len(self.lines()) - 1
        self.send(text + "\n")
        self.wait_until(lambda: len(self.lines()) > start + 1 and self.lines()[-1] == "stc>")
        return [line for line in self.lines()[start:-1] if not re.match(r"[ \S]{3}> ?", line)]

    def type(self, keys, shown):
        self.send(keys)
        self.wait_until(lambda: self.lines()[-1].endswith(shown))


@pytest.fixture
def start(stc_path, tmp_path):
    shells = []

    def start_shell(*flags, env=None, waits=True, **size):
        own = {key: value for key, value in ENVIRONMENT.items() if not key.startswith("XDG_")}
        own.pop("STC_HISTORY", None)
        own |= {"HOME": str(tmp_path), "TERM": "xterm", **(env or {})}
        shells.append(Shell([stc_path, "--backend", "tcc", *flags], tmp_path, own, **size))
        if waits:
            shells[-1].wait_for(PROMPT)
        return shells[-1]

    yield start_shell
    for shell in shells:
        if shell.process.isalive():
            shell.process.kill(signal.SIGTERM)
            assert shell.finish() == -signal.SIGTERM
        shell.process.close()


@pytest.fixture
def shell(start):
    return start()


@pytest.fixture
def feed(tmp_path):
    """A server on loopback, and the DDL of a table `t` that reads it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        (tmp_path / "feed.sql").write_text(
            "CREATE TABLE t (k STRING, n INT) WITH ('connector' = 'socket', 'format' = 'csv',"
            f" 'hostname' = '127.0.0.1', 'port' = '{server.getsockname()[1]}');"
        )
        yield server


def cells(lines):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:1] == "|"]


def counting(count):
    return (
        "CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence',"
        f" 'fields.n.start' = '1', 'fields.n.end' = '{count}', 'rows-per-second' = '100000000');"
    )


# ---- Statements


def test_a_result_is_folded_fitted_and_timed(start, backend):
    lines = start("--backend", backend).ask(
        "SELECT name, SUM(n) AS total\n"
        "FROM (VALUES ('lilei', 1), ('韩梅梅', 20), ('lilei', 2)) AS t (name, n)\nGROUP BY name;"
    )
    assert lines[:-1] == [
        "+--------+-------+",
        "| name   | total |",
        "+--------+-------+",
        "| lilei  |     3 |",
        "| 韩梅梅 |    20 |",
        "+--------+-------+",
    ]
    assert re.fullmatch(r"2 rows in set \(\d+\.\d{3} s\)", lines[-1])


def test_semicolons_in_quotes_and_comments_end_nothing(shell):
    shell.type("SELECT 'a;\n", "'>")
    shell.type("b' AS `c;\n", "`>")
    shell.type("` /* ;\n", "/*>")
    shell.type("*/ -- ;\n", "->")
    assert cells(shell.ask(";")) == [["c;\\n"], ["a;\\nb"]]
    shell.type("CREATE FUNCTION f(n INT) RETURNS INT LANGUAGE C AS $$\n", "$$>")
    assert shell.ask("int32_t f(int32_t n) { return n + ';'; } $$;")[0].startswith("OK")
    assert cells(shell.ask("SELECT f(1) AS a; SELECT 2 AS b;")) == [["a"], ["60"], ["b"], ["2"]]


@pytest.mark.parametrize("opening", ["EXECUTE STATEMENT SET BEGIN", "BEGIN STATEMENT SET;"])
def test_a_statement_set_runs_at_its_end(shell, opening):
    shell.ask("CREATE TABLE p (n INT) WITH ('connector' = 'print');")
    shell.type(f"{opening}\nINSERT INTO p SELECT CASE WHEN TRUE THEN 1 END;\n", "->")
    assert sorted(shell.ask("INSERT INTO p VALUES (2);\nEND;")[:-1]) == ["+I[1]", "+I[2]"]


def test_an_error_points_into_the_statement_and_keeps_the_catalog(shell):
    shell.ask("CREATE VIEW v AS SELECT 1 AS price;")
    assert shell.ask("SELECT 1,\n  prise FROM v; DROP VIEW v;") == [
        "<stdin>:2:3: error: unknown column 'prise'",
        "  prise FROM v;",
        "  ^^^^^ did you mean 'price'?",
    ]
    assert "unexpected character" in shell.ask('SELECT "a";')[0]
    assert shell.ask("SELECT 1 / (price - 1) FROM v;")[0].startswith("error: ")
    assert "'tableau'" in "".join(shell.ask("SET 'sql-client.execution.result-mode' = 'x';"))
    assert cells(shell.ask("TABLE v;")) == [["price"], ["1"]]


def test_a_paste_keeps_its_tabs(shell):
    assert cells(shell.ask("SELECT\n\t1\tAS\tco\t, 'x\ty' AS b;")) == [["co", "b"], ["1", "x\\ty"]]


def test_a_marked_paste_completes_nothing(shell):
    shell.send("\x1b[200~SELECT 1 AS sel\t ;\nSELECT 2 AS sel\t;\n\x1b[201~")
    shell.wait_for(r"\| +2 \|[^>]*" + PROMPT)
    assert cells(shell.lines()) == [["sel"], ["1"], ["sel"], ["2"]]
    shell.type("SEL\t", "SELECT")
    assert shell.raw.rindex(b"\x1b[?2004h") > shell.raw.rindex(b"\x1b[?2004l")


def test_a_job_does_not_read_the_end_of_a_paste(shell):
    shell.ask("CREATE TABLE t (k STRING) WITH ('connector' = 'stdin', 'format' = 'csv');")
    shell.send("\x1b[200~TABLE t;\n\x1b[201~")
    shell.wait_until(lambda: re.search(rb"(?s)TABLE t;.*\?2004l", shell.raw))
    shell.send("row\n")
    shell.wait_for(r"\| \+I \| row \|")


def test_a_tab_among_hasty_keys_completes(shell):
    shell.ask("CREATE VIEW orders AS SELECT 1 AS price;")
    for keys in "SEL\t pri\t FROM ord\t;", "sel\tprice\tFROM\torders;":
        assert cells(shell.ask(keys)) == [["price"], ["1"]]
    shell.ask("CREATE TABLE t (\n\tk\tSTRING,\n\tpri\tINT);")
    assert [row[0] for row in cells(shell.ask("DESCRIBE t;"))[1:]] == ["k", "pri"]


def test_an_insert_counts_its_rows(shell, tmp_path):
    shell.ask("CREATE TABLE p (n INT) WITH ('connector' = 'print'); TIMING OFF")
    shell.ask("CREATE TABLE b (n INT) WITH ('connector' = 'blackhole');")
    assert shell.ask("INSERT INTO p VALUES (1), (2);")[-1] == "OK, 2 rows written"
    assert shell.ask("INSERT INTO b VALUES (1), (2);") == ["OK"]
    (tmp_path / "a.sql").write_text("INSERT INTO p VALUES (1); VALUES (1), (2);")
    assert shell.ask("SOURCE a.sql")[-2:] == ["2 rows in set", "OK, 1 row written"]


def test_commands(shell, tmp_path):
    (tmp_path / "it's a.sql").write_bytes(
        b"\xef\xbb\xbfTIMING off\r\nCREATE VIEW v AS SELECT 7;\r\n"
    )
    assert any("SOURCE" in line for line in shell.ask("help"))
    assert shell.ask("source 'it''s a.sql' -- with a comment") == ["OK"]
    assert shell.ask("TABLE v;")[-1] == "1 row in set"
    assert f"{tmp_path}/none.sql" in "".join(shell.ask("SOURCE ~/none.sql;"))
    assert "HELP lists" in shell.ask("\\q")[0]
    shell.send("clear\n")
    shell.wait_until(lambda: shell.screen.cursor.y == 0)
    shell.send("quit\n")
    assert shell.finish() == 0


# ---- Results


def test_wide_characters_line_up_and_values_send_no_escapes(shell):
    values = "('日本語'), ('😀'), (U&'e\\0301'), (U&'\\001B[2J'), ('abc')"
    shell.ask(f"VALUES {values};")
    rows = [shell.screen.buffer[y] for y in range(24) if shell.screen.buffer[y][0].data == "|"]
    assert [row[12].data for row in rows] == ["|"] * 6
    assert "\\u001B[2J" in shell.text()


def test_a_wide_result_is_cut_or_split_to_fit(start):
    shell = start(columns=60)
    lines = shell.ask("SELECT REPEAT('x', 200) AS s, 1234567890 AS n;")
    assert ["x" * 40 + "...", "1234567890"] in cells(lines)
    lines = shell.ask("SELECT " + ",\n".join(f"{10**12 + i} AS c{i}" for i in range(7)) + ";")
    assert sum(cells(lines)[1::2], []) == [str(10**12 + i) for i in range(7)]


def test_a_long_result_shows_its_ends_and_counts_the_rest(shell):
    shell.ask(counting(150000) + "\nSET 'sql-client.execution.max-table-result.rows' = '4';")
    shell.send("SELECT n FROM g;\n")
    shell.wait_for(r"149996 not shown.*\n150000 rows in set")
    assert cells(shell.lines()) == [["n"], ["1"], ["2"], ["..."], ["149999"], ["150000"]]


def test_the_other_result_modes(shell):
    query = "SELECT COUNT(*) AS c FROM (VALUES (1), (2));"
    shell.ask(CHANGELOG)
    changes = [["op", "c"], ["+I", "1"], ["-U", "1"], ["+U", "2"]]
    assert cells(shell.ask(query)) == changes
    shell.ask("SET sql-client.execution.result-mode=TABLEAU;")
    assert "| +U |                    2 |" in shell.ask(query)


def test_a_format_flag_chooses_the_layout(start):
    assert start("--format", "csv").ask("SELECT 1 AS a;")[:2] == ["op,a", "+I,1"]


@pytest.mark.parametrize("seed", range(3))
def test_the_table_is_what_random_changes_add_up_to(shell, tmp_path, seed):
    generator = random.Random(seed)
    keys = [generator.randrange(40) for _ in range(300)]
    (tmp_path / "keys").write_text("".join(f"{key}\n" for key in keys))
    shell.ask(
        "CREATE TABLE t (k INT)\nWITH ('connector' = 'filesystem', 'path' = 'keys', 'format' = 'csv');"
    )
    lines = shell.ask("SELECT NULLIF(COUNT(*), 7) FROM t GROUP BY k HAVING COUNT(*) % 3 > 0;")
    counts = [count for count in collections.Counter(keys).values() if count % 3]
    assert sorted(cells(lines)[1:]) == sorted([str(n) if n != 7 else "<NULL>"] for n in counts)


# ---- While a job runs


def test_a_live_table_redraws_in_place_and_outlasts_ctrl_c(start, feed):
    shell = start("--init", "feed.sql")
    shell.send("SELECT k, SUM(n) AS s FROM t GROUP BY k;\n")
    with feed.accept()[0] as connection:
        connection.sendall(b"a,1\nb,2\n")
        shell.wait_for(r"2 rows, .* Ctrl-C stops")
        connection.sendall(b"a,100\n")
        shell.wait_until(lambda: cells(shell.lines()) == [["k", "s"], ["a", "101"], ["b", "2"]])
        connection.sendall(b"".join(b"k%d,1\n" % i for i in range(50)))
        shell.wait_for("52 rows")
        assert len(shell.lines()) <= 25
        shell.resize(24, 30)
        connection.sendall(b"x" * 60 + b",1\n")
        shell.wait_for(r"\| x+\.\.\. \|")
        shell.resize(24, 80)
        shell.send(CTRL_C)
        shell.wait_for(r"Stopped with 53 rows .*\n" + PROMPT)
    assert len(cells(shell.lines())) == 54
    assert not shell.screen.cursor.hidden
    assert cells(shell.ask("SHOW TABLES;")) == [["table name"], ["t"]]


def test_a_live_table_loses_a_row_that_is_only_taken_back(start, feed):
    shell = start("--init", "feed.sql")
    shell.send("SELECT k FROM t GROUP BY k HAVING COUNT(*) < 2;\n")
    with feed.accept()[0] as connection:
        connection.sendall(b"a,1\nb,1\n")
        shell.wait_for("2 rows, ")
        connection.sendall(b"a,1\n")
        shell.wait_for("1 row, ")
        assert cells(shell.lines()) == [["k"], ["b"]]


def test_ctrl_z_and_fg(stc_path, tmp_path, feed):
    env = ENVIRONMENT | {"HOME": str(tmp_path), "TERM": "xterm", "STC_HISTORY": ""}
    bash = Shell(["bash", "--norc", "-i"], tmp_path, env)
    bash.send(f"'{stc_path}' --backend tcc --init feed.sql\n")
    bash.wait_for(PROMPT)
    bash.send("TABLE t;\n")
    with feed.accept()[0] as connection:
        connection.sendall(b"a,1\n")
        bash.wait_for("1 row, ")
        bash.send("\x1a")
        bash.wait_for(r"\]\+ ")
        bash.send("fg\n")
        connection.sendall(b"b,2\n")
        bash.wait_for("2 rows, ")
    bash.wait_for(r"2 rows in set .*\n" + PROMPT)
    bash.process.close()


def test_a_changelog_shows_changes_as_they_come(start, feed):
    shell = start("--init", "feed.sql")
    shell.send(CHANGELOG + " SELECT SUM(n) AS s FROM t; SELECT 'never';\n")
    with feed.accept()[0] as connection:
        connection.sendall(b"a,1\na,2\n")
        shell.wait_for(r"\| \+U \| 3 \|")
        shell.send(CTRL_C)
        shell.wait_for(r"Stopped with 3 changes .*\n" + PROMPT)
    assert ["never"] not in cells(shell.lines())


def test_a_notice_stands_above_the_live_table(start, feed, tmp_path):
    ddl = (tmp_path / "feed.sql").read_text()
    timed = "n INT, ts AS TO_TIMESTAMP_LTZ(n, 0), WATERMARK FOR ts AS ts"
    (tmp_path / "feed.sql").write_text(ddl.replace("n INT", timed))
    shell = start("--init", "feed.sql")
    shell.send("SELECT COUNT(*) AS c FROM t GROUP BY TUMBLE(ts, INTERVAL '1' SECOND);\n")
    with feed.accept()[0] as connection:
        connection.sendall(b"a,1\na,2\n")
        shell.wait_for("1 row, ")
        connection.sendall(b"a,1\n")
    shell.wait_for(r"2 rows in set .*\n" + PROMPT)
    assert re.search(r";\nwarning: [^|+]*late[^|+]*\n\+---\+\n", shell.text())
    assert cells(shell.lines()) == [["c"], ["1"], ["1"]]


def test_a_pipe_that_a_view_has_sampled_gives_its_rows_once(shell, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    shell.send("CREATE VIEW v AS SELECT * FROM 'pipe';\n")
    (tmp_path / "pipe").write_text("n\n1\n")
    shell.wait_for(r"OK .*\n" + PROMPT)
    assert cells(shell.ask("SELECT SUM(n) AS s FROM v;")) == [["s"], ["1"]]
    shell.send("CREATE VIEW w AS SELECT * FROM 'pipe';\n")
    shell.wait_until(lambda: "VIEW w" in shell.text() and shell.screen.cursor.x == 0)
    shell.wait_until(lambda: shell.lines()[-1] == "stc>" or shell.send(CTRL_C))
    assert shell.text().count("OK") == 1


def test_a_stuck_or_crashed_job_keeps_the_shell(shell):
    shell.ask(
        "CREATE FUNCTION f(n INT) RETURNS INT LANGUAGE C AS $$\n"
        "int raise(int), pause(void), dprintf(int, const char *, ...);\n"
        'int32_t f(int32_t n) { dprintf(2, "in%d\\n", n); raise(n); for (;;) pause(); } $$;'
    )
    shell.send("SELECT f(0);\n")
    shell.wait_for("in0")
    shell.send(CTRL_C)
    shell.wait_for("Ctrl-C again")
    shell.send(CTRL_C)
    shell.wait_for(r"Killed .*\n" + PROMPT)
    assert "died of a signal (Killed)" in shell.ask("SELECT f(9);")[-1]
    assert cells(shell.ask("SELECT 1 AS a;"))[1] == ["1"]


@pytest.mark.parametrize("is_running", [False, True])
def test_a_signal_leaves_the_terminal_as_it_was(start, feed, is_running):
    shell = start("--init", "feed.sql")
    if is_running:
        shell.send("TABLE t;\n")
        shell.wait_for("Running")
    os.kill(shell.process.pid, signal.SIGTERM)
    assert shell.finish() == -signal.SIGTERM
    modes = termios.tcgetattr(shell.process.child_fd)[3]
    assert modes & termios.ECHO and modes & termios.ICANON and not shell.screen.cursor.hidden


# ---- Editing


def test_ctrl_c_drops_the_statement_and_ctrl_d_leaves(shell):
    shell.type("SELECT 'open\nmore", "more")
    shell.type(CTRL_C, "stc>")
    assert cells(shell.ask("SELECT 1 AS a;")) == [["a"], ["1"]]
    shell.send(CTRL_D)
    assert shell.finish() == 0


def test_completion(start, tmp_path):
    (tmp_path / "init.sql").write_text(ORDERS)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "é.csv").write_text("größe,n\n1,2\n")
    shell = start("--init", "init.sql")
    for typed, completed in [
        ("SEL", "SELECT"),
        ("sel", "select"),
        ("sou", "source"),
        ("SELECT * FROM or", "FROM orders"),
        ("SELECT * FROM orders, PE", ", people"),
        ("SELECT * FROM default_database.p", ".people"),
        ("SELECT pri", "SELECT price"),
        ("SELECT * FROM people WHERE p", "WHERE person"),
        ("SELECT * FROM orders wh", "orders where"),
        ("SELECT * FROM orders o WHERE o.ord", "o.`order`"),
        ("SELECT * FROM orders WHERE `unit", "`unit cost`"),
        ("SELECT * FROM orders WHERE address.", "address.city"),
        ("SELECT regexp_rep", "regexp_replace("),
        ("SET 'table.exec.st", "'table.exec.state.ttl'"),
        ("SOURCE 'da", "'data/"),
        ("SOURCE 'data/", "'data/é.csv'"),
        ("SELECT * FROM 'data/é.csv' WHERE grö", "WHERE größe"),
        ("SELECT p FROM people" + LEFT * 12, "SELECT person FROM people"),
    ]:
        shell.type(typed + "\t", completed)
        shell.type("\x05" + CTRL_U, "stc>")
    shell.send("SELECT * FROM orders\nWHERE pr\t")
    shell.wait_for(r"price +product\n  -> WHERE pr\Z")
    shell.type(CTRL_C, "stc>")
    shell.ask("DROP VIEW people; CREATE VIEW pets AS SELECT 1;")
    shell.type("TABLE pe\t", "pets")


def test_history_keeps_whole_statements_but_no_secrets(start, tmp_path):
    first, second = start(), start()
    first.ask("CREATE TABLE t (n INT) WITH ('password' = 'hunter2');")
    first.ask("SET s3.secret-key=hunter2;")
    second.ask("SELECT '韩' AS a, -- first\n2 AS b;")
    history = tmp_path / ".local/state/stc/history"
    assert history.stat().st_mode & 0o777 == 0o600
    assert b"hunter2" not in history.read_bytes() and b"password" in history.read_bytes()
    third = start()
    third.type(UP, "2 AS b;")
    assert cells(third.ask("")) == [["a", "b"], ["韩", "2"]]


def test_a_file_that_is_no_history_is_left_alone(start, tmp_path):
    (tmp_path / "notes").write_text("mine\n")
    shell = start(env={"STC_HISTORY": "notes"})
    shell.ask("SELECT 1;")
    assert "not saved" in shell.text() and (tmp_path / "notes").read_text() == "mine\n"


# ---- Files


def test_init_files(start, tmp_path):
    (tmp_path / ".config/stc").mkdir(parents=True)
    (tmp_path / ".config/stc/init.sql").write_text("CREATE VIEW usual AS SELECT 1;")
    assert cells(start().ask("SHOW VIEWS;"))[1:] == [["usual"]]
    (tmp_path / "bad.sql").write_text("TIMING OFF\nSELECT nothing;")
    shell = start("--init", "bad.sql", waits=False)
    assert shell.finish() == 1
    assert "bad.sql:2:8: error" in shell.text()


def test_forbid_c(stc):
    script = "CREATE FUNCTION f() RETURNS INT LANGUAGE C AS $$ int f(void) { return 1; } $$"
    assert "error" in stc("--forbid-c", stdin=script, status=1).stderr
    assert stc(stdin=script).stderr == ""


@pytest.mark.parametrize(
    "script",
    ["", "SELECT 1; SHOW TABLES; SELECT 'no semicolon'", "SELECT 1;\nSELECT nothing;", "SELECT '"],
)
def test_without_a_terminal_it_runs_a_script(stc, script):
    piped, run = stc(stdin=script, status=None), stc("run", "-", stdin=script, status=None)
    assert (piped.returncode, piped.stdout, piped.stderr) == (
        run.returncode,
        run.stdout,
        run.stderr,
    )


def test_a_script_may_hold_commands(stc, tmp_path):
    (tmp_path / "a.sql").write_text("CREATE VIEW v AS SELECT 1 AS a")
    (tmp_path / "loop.sql").write_text("SOURCE loop.sql")
    done = stc("--format", "csv", stdin="SOURCE a.sql\nTABLE v; QUIT; SELECT nothing;")
    assert done.stdout == "op,a\n+I,1\n"
    assert "nested" in stc(stdin="SOURCE loop.sql", status=1).stderr


def test_statement_ends_in_random_scripts(stc):
    """A command after any statement is found, and one inside a quote or a comment is not."""
    generator = random.Random(1)
    traps = [
        "'; QUIT;'",
        "'it''s; QUIT;'",
        "1 /* ; QUIT; ' */",
        "1 -- ; QUIT; '\n",
        "1 AS `;QUIT;`",
    ]
    script = "".join(
        f"SELECT {generator.choice(traps)}, {i};{generator.choice(['', 'TIMING ON;', ';'])}\n"
        for i in range(30)
    )
    lines = stc("--format", "changelog", "--backend", "tcc", stdin=script).stdout.splitlines()
    assert [line.rsplit(", ", 1)[1] for line in lines] == [f"{i}]" for i in range(30)]
