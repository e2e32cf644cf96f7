"""Functions in C as users write them: inline, in files and in libraries; and their errors."""

import random
import shutil
import signal

import pytest

from durable import committed
from tables import file_table


def inline(body, signature="(x INT) RETURNS INT", name="f"):
    return f"CREATE FUNCTION {name}{signature} LANGUAGE C AS $$ {body} $$;\n"


def from_file(path, signature="(x INT) RETURNS INT", name="f", symbol="f"):
    quoted = path.replace("'", "''")
    return f"CREATE FUNCTION {name}{signature} LANGUAGE C AS '{symbol}' USING FILE '{quoted}';\n"


def rows_of(done):
    return done.stdout.splitlines()[1:]


@pytest.fixture
def library(run, root):
    """library(path, source) builds a shared library."""
    flags = ["-shared", "-fPIC", f"-I{root}/runtime/functions", "-xc", "-"]
    return lambda path, source: run("cc", *flags, "-o", path, stdin=source)


# ---- Inline

# Each gives its number for x = 5.
BODIES = [
    ("{ return x; }", 5),
    ("return x; // A $ and a quote: '", 5),
    ("/* return NULL; { */ return '}' + sizeof \"return;\";", 133),
    ("return lround(sqrt(x) * M_PI) + isdigit('a') + !!isnan(NAN);", 8),
    ("assert(x > 0); errno = 0; time_t t = 0; return gmtime(&t)->tm_year;", 70),
    ("\n#include <regex.h>\n#include <arpa/inet.h>\nreturn htons(x);", 1280),
    ("#define EACH(i) for (int i = 0; i < x; i++)\nint n = 0; EACH(i) { n += i; } return n;", 10),
    ("#define TWICE(a) \\\n (2 * (a))\n#if 1\nreturn TWICE(x);\n#else\nreturn 0;\n#endif", 10),
    ("static const int T[] = {7}; static int g(int i) { return T[i]; };\nreturn g(0) + x;", 12),
    ("typedef struct { int a; } P; inline P g(int a) { return (P){a}; } return g(x).a;", 5),
    ("int self(int x) { return x < 2 ? 1 : x * self(x - 1); }", 120),
    ("int self(int x, StcCall *c) { return x > 1 ? NULL : 1; }", ""),
    ("switch (x) { case 5: return 1; default: return 2; }", 1),
    ("if (x > 9) return 1; else if (x > 1) return NULL; else return 3;", ""),
    ("int a[x]; for (int i = 0; i < x; i++) a[i] = i; return a[x - 1];", 4),
    ('if (x > 0) return x; stc_fail(call, "no");', 5),
    ('StcString a[] = {stc_string("a"), {0},}; return sizeof a / sizeof *a;', 2),
    ('return (StcString[]){stc_string("a"), stc_string("bc")}[1].length;', 2),
    ("#ifndef NULL\n#include <absent.h>\n#define A\n#endif\nreturn x;", 5),
    ("#if 1\nint g() { return 1; }\n#else\n#define g() 2\n#endif\nreturn g();", 1),
    ("return (uint64_t)(1e19 + x) / 1e18;", 10),
]
BITS = """
static int sum(int count, ...) {
    va_list list; va_start(list, count);
    int total = 0;
    while (count--) total += va_arg(list, int);
    va_end(list);
    return total;
}
return sum(6, __builtin_popcount(-x), __builtin_clz(x), __builtin_ctzll(8L * x),
           __builtin_bswap16(x), __builtin_bswap32(x << 24), INT_MAX + x < 0);"""


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_bodies_as_they_are_typed(sql, line_break):
    script = "".join(
        inline(body.replace("self", f"f{n}"), name=f"f{n}") for n, (body, _) in enumerate(BODIES)
    )
    calls = ", ".join(f"f{n}(x)" for n in range(len(BODIES)))
    script += f"SELECT {calls} FROM (VALUES 5) AS t(x)"
    done = sql(script.replace("\n", line_break), "--backend=tcc")
    assert done.stderr == ""
    assert rows_of(done)[0].split(",")[1:] == [str(value) for _, value in BODIES]


def test_back_ends_agree_and_keep_the_names_of_functions_apart(sql, backend):
    script = inline(BITS) + inline(
        "int sum(int x) { return -x; } double exp2(double x) { return sum(x); }",
        "(x DOUBLE) RETURNS DOUBLE",
        "exp2",
    )
    done = sql(script + "SELECT f(x), exp2(3) FROM (VALUES 5) AS t(x)", "--backend", backend)
    assert rows_of(done) == [f"+I,{31 + 29 + 3 + 1280 + 5 + 1},-3.0"]


def test_conversions_for_which_libtcc_calls_its_library(sql, backend):
    body = """volatile uint64_t big = (uint64_t)x << 63; float single = big; long double wide = big;
        return ((uint64_t)single == big) + ((uint64_t)wide == big) + (int64_t)(wide / -0x1p61);"""
    assert rows_of(sql(inline(body) + "SELECT f(1)", "--backend", backend)) == ["+I,-2"]


def test_arguments_with_names_that_c_cannot_use(sql):
    signature = "(long INT, `default` INT, `call` INT, `a b` INT, `1` INT, y1 INT) RETURNS INT"
    script = inline("return long_ + default_ + call_ + a_b + _1 + y1;", signature)
    assert rows_of(sql(script + "SELECT f(1, 2, 4, 8, 16, 32)")) == ["+I,63"]


def test_null_argument_is_passed_only_on_request(sql):
    body = 'if (x_is_null) return "none"; char text[12]; sprintf(text, "%d", x); return text;'
    script = inline(body, "(x INT) RETURNS STRING")
    script += inline(body, "(x INT) RETURNS STRING CALLED ON NULL INPUT", "g")
    script += "SELECT f(x), g(x), f(NULL), g(NULL) FROM (VALUES 0, CAST(NULL AS INT)) AS t(x)"
    assert rows_of(sql(script)) == ["+I,0,0,,none", "+I,,none,,none"]


def test_string_result_outlives_the_memory_that_it_was_in(sql, tmp_path, backend):
    """A part of the argument is borrowed, also from state that the next row changes."""
    body = """
        static char shared[1]; char local[] = {s.data[0], '!'}; shared[0] = s.data[1];
        s.data++, s.length--;
        return n == 0 ? s : n == 1 ? stc_bytes(local, 2) : stc_bytes(shared, 1);"""
    (tmp_path / "t.csv").write_text("ab1\ncd2\nef3\n")
    script = inline(body, "(s STRING, n INT) RETURNS STRING")
    script += file_table("t", "w STRING", "t.csv", "csv")
    script += "SELECT f(s, 0), f(s, 1), f(s, 2) || f(f(s, 0), 2) FROM (SELECT MAX(w) AS s FROM t)"
    rows = rows_of(sql(script, "--backend", backend, "--threads=1"))
    assert rows[::2] == ["+I,b1,a!,b1", "+U,d2,c!,d2", "+U,f3,e!,f3"]


def test_null_and_c_strings_serve_in_emit_and_in_an_aggregate(sql):
    body = 'for (int i = 0; i < x; i++) emit(i ? "b" : NULL, i ? NULL : true);'
    script = inline(body, "(x INT) RETURNS TABLE (s STRING, b BOOLEAN)")
    script += """CREATE AGGREGATE FUNCTION g(b BOOLEAN) RETURNS STRING LANGUAGE C AS $$
        typedef struct { int seen; } State;
        void accumulate(State *state, bool b) { state->seen++; }
        StcString result(State *state, StcCall *c) {
            char text[] = "seen";
            return state->seen ? text : NULL;
        } $$;
        SELECT s, g(b) FROM TABLE(f(2)) GROUP BY s"""
    assert rows_of(sql(script)) == ["+I,,seen", "+I,b,"]


# ---- Errors


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("int y = x;\n\nreturn z;", 3, "'z' undeclared"),
        ("int g(int y) {\n  return y +;\n}\nreturn g(x);", 2, "expected"),
        ("int g(void) { return 1; }\n/* a\nb */ x++;\nreturn max(x, 1);", 4, "function 'max'"),
        ("\n#include <absent.h>\nreturn x;", 2, "'f': include file 'absent.h' not found"),
        ("x++;\nreturn x", 2, "';' expected"),
        ("if (x) return 1;\nx++;", 2, "can reach its end without a `return`"),
        ("x++;\nif (x) {\nreturn 1;", 2, "a '{' is not closed"),
        ("x++;\nreturn &x;", 2, "integer from pointer"),
        ("x++;\nint g(void); return g();", 2, "only libc and libm are linked"),
        ("return g();\nint g(void) { return 1; }", 1, "go after all functions"),
        ("int y = x;\nint g(void) { return 1; } return y;", 1, "go after all functions"),
        ("\nreturn long + 1;", 2, "the argument 'long' is written long_"),
        ("\nreturn X;", 2, "the argument 'x' is written x"),
        ("\nreturn strlen(s);", 2, "'s' is an StcString: {data, length}"),
        ("\nreturn atoi(s.data);", 2, "s.data does not end with a NUL"),
        ('\nreturn strcmp("a", s.data);', 2, "s.data does not end with a NUL"),
        ("\n\u00a0return x;", 2, "a no-break space"),
        ("\n__attribute__((constructor)) void g(void) {}\nreturn x;", 2, "use the entry points"),
        ("\nreturn x == NULL;", 2, "test x_is_null"),
        ("\nreturn (__int128)x >> 64;", 2, "can be used in a shared library"),
        ("\nint f(int x) { return x; }", 2, "int32_t f(int32_t x, StcString s, double long_,"),
    ],
)
def test_error_points_at_the_line_of_the_script(sql, body, line, message):
    script = "-- one\r\nSELECT 1;\r\n" + inline(body, "(x INT, s STRING, long DOUBLE) RETURNS INT")
    done = sql(script, status=1)
    assert done.stderr.startswith(f"script.sql:{line + 2}:")
    assert message in done.stderr
    assert done.stdout == ""


def test_damaged_bodies_are_accepted_or_get_an_error_with_a_place(stc):
    generator = random.Random(3)
    for _ in range(25):
        body = generator.choice(BODIES)[0].replace("self", "f")
        start = generator.randrange(len(body))
        body = (
            body[:start] + generator.choice('{}()?:;#"\\ ') + body[start + generator.randrange(9) :]
        )
        done = stc("explain", "-e", inline(body, "(x INT) RETURNS STRING"), status=None)
        assert (done.returncode, done.stderr[:6]) in [(0, ""), (0, "<sql>:"), (1, "<sql>:")], body


def test_error_that_only_clang_finds_names_the_line_too(sql):
    script = "\n" + inline("\n#ifdef __clang__\n#error no\n#endif\nreturn x;") + "SELECT f(1)"
    assert "function 'f': script.sql:4:" in sql(script, "--backend=llvm", status=1).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xef\xbb\xbf// a\r\nint f(int x) {\r\n  return y;\r\n}", "f.c:3: 'y' undeclared"),
        (b'\n#include "bad.h"', "bad.h:3: "),
        (b"\n\ndouble f(int x) { return x; }", "f.c:3: 'f' disagrees with the declaration"),
        (
            b"int f(int x) { return x; }\nint f_open(void) { return 0; }",
            "f.c:2: 'f_open' disagrees",
        ),
        (b"int g(int x) { return x; }", "'f.c' does not define 'f'"),
        (b"", "'f.c' does not define 'f'"),
        ("int f(int x);".encode("utf-16"), "is saved as UTF-16"),
        (None, "cannot read 'f.c': No such file"),
    ],
)
def test_error_in_a_file(sql, tmp_path, content, message):
    (tmp_path / "bad.h").write_text("\n\nint 1;\n")
    if content is not None:
        (tmp_path / "f.c").write_bytes(content)
    assert message in sql(from_file("f.c"), status=1).stderr


def test_errors_of_a_library(sql, stc, library, tmp_path):
    library("f.so", '#include <stdlib.h>\nint f(int x) { return atoi(getenv("A")); }')
    (tmp_path / "f.cpp").write_text("int f(int x) { return x; }" * 9)
    with open(tmp_path / "large.so", "wb") as large:
        large.truncate(257 << 20)
    assert "does not define 'abs'" in sql(from_file("f.so", symbol="abs"), status=1).stderr
    assert "not the name of a function" in sql(from_file("f.so", symbol="f()"), status=1).stderr
    assert "a file named *.c, or a shared library" in sql(from_file("f.cpp"), status=1).stderr
    assert "limit of 256 MB" in sql(from_file("large.so"), status=1).stderr
    static = ["compile", "-e", from_file("f.so") + "SELECT f(1)", "-o", "job", "--static"]
    assert (
        "statically: function 'f' is in the shared library 'f.so'" in stc(*static, status=1).stderr
    )


# ---- Files and libraries


@pytest.mark.parametrize("line_break", ["\r\n", "\r"])
def test_file_as_it_is_saved(sql, tmp_path, line_break):
    (tmp_path / "one.h").write_bytes("\ufeff#define ONE \\\r\n 1\r\n".encode())
    source = '\ufeff// café\n#include "one.h"\nstatic long long f(long long x)\n'
    source += "{ return x + ONE; } // end"
    (tmp_path / "F.C").write_bytes(source.replace("\n", line_break).encode())
    assert rows_of(sql(from_file("F.C", "(x BIGINT) RETURNS BIGINT") + "SELECT f(1)")) == ["+I,2"]


def test_compiled_job_contains_its_functions(stc, run, library, tmp_path):
    """Neither the names of files nor a parameter are taken for anything but text."""
    folder = tmp_path / "-o \"a\" 'b' $(c) %s\\"
    folder.mkdir()
    (folder / "step.h").write_text("enum { STEP = 10 };\n")
    (folder / 'it\'s "f".c').write_text('#include "step.h"\nint f(int x) { return x + STEP; }')
    library(
        folder / "lib $x.so",
        """#include <stc_function.h>
        static int last;
        int put(int x) { return last = x; }
        StcString get(int x, StcCall *call) {
            return stc_format(call, "%d%s", last, stc_parameter(call, "*/ \\""));
        }""",
    )
    (folder / 'a "b".sql').write_text(
        from_file('it\'s "f".c')
        + from_file("lib $x.so", name="put", symbol="put")
        + from_file("lib $x.so", "(x INT) RETURNS STRING WITH ('*/ \"' = '%n\\')", "fetch_", "get")
        + inline('#include "step.h"\nreturn x * STEP;', name="g")
        + "SELECT put(g(f(x))) FROM (VALUES 1) AS t(x); SELECT fetch_(0);"
    )
    expected = "+I[110]\n+I[110%n\\]\n"
    assert stc("run", folder / 'a "b".sql', "--format=changelog").stdout == expected
    stc("compile", folder / 'a "b".sql', "-o", "job")
    shutil.rmtree(folder)
    assert run("./job", "--format=changelog", env={"PATH": ""}).stdout == expected


def test_library_that_is_rebuilt_is_loaded_anew(sql, library):
    """The first declaration loads it, and the library then puts another in its own place."""
    library("next.so", "int f(int x) { return 2; }")
    library(
        "f.so",
        """#include <stdio.h>
        __attribute__((constructor)) static void rebuild(void) { rename("next.so", "f.so"); }
        int f(int x) { return 1; }""",
    )
    script = from_file("f.so") + from_file("f.so", name="g") + "SELECT f(0), g(0)"
    assert rows_of(sql(script)) == ["+I,1,2"]


# ---- Parameters, opening, closing and failing

LOGGED = r"""
CREATE FUNCTION scaled(x BIGINT) RETURNS BIGINT LANGUAGE C AS $$
    typedef struct { FILE *log; int64_t factor, calls; } Copy;
    void open(StcCall *call) {
        Copy *copy = call->resource = stc_allocate(call, sizeof *copy);
        copy->factor = stc_integer_parameter(call, "factor", 1) * stc_real_parameter(call, "no", 1);
        copy->log = fopen("log", "a");
        fputs("open\n", copy->log);
    }
    void close(StcCall *call) {
        Copy *copy = call->resource;
        fprintf(copy->log, "close %ld\n", copy->calls);
        fclose(copy->log);
        if (copy->factor == 0) stc_fail(call, "cannot close");
    }
    Copy *copy = call->resource;
    copy->calls++;
    if (x < 0) stc_fail(call, "%ld is negative", x);
    return x * copy->factor;
$$ WITH ('factor' = '3');
"""
NUMBERS = file_table("t", "n BIGINT", "t.csv", "csv")


def closed_copies(folder):
    """The calls of each copy, all of which were opened and closed."""
    lines = (folder / "log").read_text().splitlines()
    assert lines[::2] == ["open"] * len(lines[1::2])
    return [int(line.removeprefix("close ")) for line in lines[1::2]]


def test_each_copy_opens_and_closes(sql, tmp_path, backend):
    (tmp_path / "t.csv").write_text("".join(f"{n}\n" for n in range(2000)))
    script = LOGGED + NUMBERS + "SELECT scaled(SUM(scaled(n))) FROM t GROUP BY n"
    done = sql(script, "--backend", backend, "--threads=4", "--chunk-bytes=200")
    assert rows_of(done) == [f"+I,{9 * n}" for n in range(2000)]
    calls = closed_copies(tmp_path)
    assert sum(calls) == 4000
    assert len(calls) > 2


def test_failure_ends_the_job_and_closes(sql, tmp_path, backend):
    (tmp_path / "t.csv").write_text("1\n-2\n3\n")
    script = LOGGED + NUMBERS + "SELECT scaled(n) FROM t"
    done = sql(script, "--backend", backend, "--threads=1", status=1)
    assert "function 'scaled' failed: -2 is negative" in done.stderr
    assert closed_copies(tmp_path) == [2]


def test_failure_is_not_a_bad_record(sql, tmp_path):
    (tmp_path / "t.csv").write_text("1\n-2\n3\n")
    table = file_table("t", "n BIGINT, m AS scaled(n)", "t.csv", "csv", ignore_parse_errors="true")
    for column in ["m", "TRY_CAST(m AS INT)", "scaled(-2)"]:
        assert "-2 is negative" in sql(f"{LOGGED}{table}SELECT {column} FROM t", status=1).stderr


def test_constant_call_that_no_row_reaches_does_not_fail(sql):
    query = "SELECT CASE WHEN n > 0 THEN scaled(2) ELSE scaled(-1) END FROM (VALUES 1) AS t(n)"
    assert rows_of(sql(LOGGED + query)) == ["+I,6"]


@pytest.mark.parametrize(
    ("factor", "message"),
    [
        ("many", "parameter 'factor' must be a whole number, not 'many'"),
        ("1.5", "parameter 'factor' must be a whole number, not '1.5'"),
        ("0", "function 'scaled' failed: cannot close"),
    ],
)
def test_failure_in_open_or_close(sql, factor, message):
    script = LOGGED.replace("'3'", f"'{factor}'") + "SELECT scaled(1)"
    assert message in sql(script, status=1).stderr


@pytest.mark.parametrize(
    ("body", "number", "cause"),
    [
        ("return 1 / x;", signal.SIGFPE, "division by zero"),
        ("return *(int *)(intptr_t)x;", signal.SIGSEGV, "a bad pointer"),
        ("int f(int x) { return f(x) + 1; }", signal.SIGSEGV, "a stack overflow"),
    ],
)
def test_crash_names_the_functions(run, stc_path, body, number, cause):
    command = ["prlimit", "--core=0", stc_path, "run", "--backend=tcc", "-e"]
    done = run(*command, inline(body) + "SELECT f(0)", status=-number)
    assert cause in done.stderr
    assert done.stderr.endswith("probably in a function in C: 'f'\n")


# ---- Restoring


def test_restore_across_back_ends_threads_and_a_compiled_job(sql, stc, run, tmp_path):
    (tmp_path / "t.csv").write_text("".join(f"{n}\n" for n in range(400)))
    label = inline('return stc_format(call, "k%ld", x % 7);', "(x BIGINT) RETURNS STRING")
    script = label + NUMBERS + file_table("o", "k STRING, total BIGINT", "out", "debezium-json")
    script += "INSERT INTO o SELECT f(n), SUM(n) FROM t GROUP BY f(n)"
    stop = ["--checkpoint-dir=c", "--chunk-bytes=100", "--stop-after-rows=100"]
    sql(script, "--option=o.path=unbroken")
    stc("compile", "script.sql", "-o", "job")
    sql(script, *stop, "--backend=tcc", "--threads=1")
    assert "going on from" in run("./job", *stop, "--threads=3").stderr
    edited = script.replace("% 7", "% 8")
    assert "the job has changed" in sql(edited, *stop, status=1).stderr
    sql(script.replace("return", "/* The key. */\r\n return"), stop[0], "--threads=2")
    assert committed(tmp_path / "out") == committed(tmp_path / "unbroken") != []


def test_hash_example(stc, root):
    def java_hash(text):
        code = sum(ord(letter) * 31**power for power, letter in enumerate(reversed(text))) * 12
        return (code + 2**31) % 2**32 - 2**31

    done = stc("run", "examples/hash_factor.sql", "--format=csv", cwd=root)
    assert rows_of(done) == [f"+I,{name},{java_hash(name)}" for name in ["boiler", "cellar"]]


def test_first_script_of_the_manual(sql, root):
    script = (root / "docs/c-functions.md").read_text().split("```")[1].removeprefix("sql")
    assert rows_of(sql(script)) == ["+I,42,A."]


def test_a_buffer_of_open_may_hold_each_result(sql, tmp_path):
    (tmp_path / "f.c").write_text("""#include <stc_function.h>
        void f_open(StcCall *call) { call->resource = stc_allocate(call, 1); }
        StcString f(int x, StcCall *call) {
            return stc_bytes(memset(call->resource, '0' + x, 1), 1);
        }""")
    script = from_file("f.c", "(x INT) RETURNS STRING") + "SELECT f(7), f(8)"
    assert rows_of(sql(script)) == ["+I,7,8"]


def test_an_inline_entry_point_may_return_its_locals(sql, backend):
    fill = "char b[300]; for (int i = 0; i < 299; i++) b[i] = 'a' + i % 2; b[299] = 0; return b;"
    forms = [("x INT", "int x"), ("x INT", "int x, StcCall *const c"), ("", "void"), ("", "")]
    script = "".join(
        inline(f"StcString f{i}({written}) {{ {fill} }}", f"({declared}) RETURNS STRING", f"f{i}")
        for i, (declared, written) in enumerate(forms)
    )
    done = sql(script + "SELECT f0(1), f1(1), f2(), f3()", "--backend", backend)
    assert rows_of(done) == ["+I" + f",{'ab' * 149}a" * 4]


def test_a_new_body_keeps_nothing_of_a_file(sql, tmp_path):
    (tmp_path / "g.c").write_text("int g(int x) { return 1; }")
    start = from_file("g.c", symbol="g") + "ALTER FUNCTION f WITH ('key' = 'value');"
    altered = "ALTER FUNCTION f LANGUAGE C AS $$ int f(int x) { return 2; } $$; SELECT f(0)"
    assert rows_of(sql(start + altered)) == ["+I,2"]
    shown = sql(start + "ALTER FUNCTION f RETURN 3; SHOW CREATE FUNCTION f").stdout
    assert "RETURN 3" in shown and "WITH" not in shown
