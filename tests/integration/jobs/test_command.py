"""The command line: where a script comes from, flags, exit statuses and compiled jobs."""

import os
import random
import re

import pytest

QUERY = "SELECT 6 * 7 AS answer"
ANSWER = "op,answer\n+I,42\n"


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "query.sql"
    path.write_text(QUERY)
    return path


def assert_answers(result):
    assert (result.stdout, result.stderr) == (ANSWER, "")


def test_script_comes_from_a_file_standard_input_or_an_argument(stc, script):
    assert_answers(stc("run", script, "--format", "csv"))
    assert_answers(stc("run", "-", "--format", "csv", stdin=QUERY))
    assert_answers(stc("run", "-e", QUERY, "--format", "csv"))


def test_script_may_start_with_a_comment_a_bom_and_crlf(stc, script):
    assert_answers(stc("run", "--format=csv", "-e", f"-- a=b\n{QUERY}"))
    script.write_bytes(f"\ufeff-- Saved on Windows\r\n{QUERY};\r\n".encode())
    assert_answers(stc("run", "--format=csv", script))


@pytest.mark.parametrize("backend", ["auto", "tcc", "llvm"])
def test_flags_stand_anywhere_in_either_form(stc, script, backend):
    assert_answers(stc("--format=csv", "run", f"--backend={backend}", script, "--threads", "2"))


def test_any_order_and_spelling_of_flags_gives_the_same(stc, script):
    generator = random.Random(1)
    flags = [("--format", "csv"), ("--backend", "tcc"), ("--threads", "2"), ("--forbid-c",)]
    for _ in range(30):
        groups = [["run"], generator.choice([[script], ["-e", QUERY]])]
        for flag in flags:
            spelling = generator.choice([flag, ["=".join(flag)]])
            groups.insert(generator.randint(0, len(groups)), spelling)
        assert_answers(stc(*(word for group in groups for word in group)))


def test_double_dash_ends_the_flags(stc, tmp_path):
    (tmp_path / "-q.sql").write_text(QUERY)
    assert_answers(stc("run", "--format=csv", "--", "-q.sql"))


@pytest.mark.parametrize("arguments", [["--help"], ["-h"], ["help"], ["run", "--help"]])
def test_help_names_the_commands_and_the_job_flags(stc, arguments):
    result = stc(*arguments)
    assert result.stderr == ""
    for word in ["stc run", "stc compile", "stc explain", "--format", "--threads"]:
        assert word in result.stdout


def test_each_way_to_ask_about_a_command(stc):
    text = stc("help", "compile").stdout
    assert "--static" in text and "--threads" not in text
    for arguments in ["compile", "-h"], ["--help", "compile"], ["compile", "--wrong", "--help"]:
        assert stc(*arguments).stdout == text
    assert stc("compile", status=2).stderr.endswith("Try 'stc compile --help'.\n")


def test_a_job_flag_without_a_value_leaves_the_next_word(stc, script):
    assert stc("run", "--stats", script, "--format=csv").stdout == ANSWER


def test_version(stc):
    assert re.fullmatch(r"stc \d+\.\d+\.\d+\n", stc("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu", "q.sql"], "did you mean 'run'?"),
        (["frobnicate"], "expected one of shell, run, check"),
        (["help", "rnu"], "did you mean 'run'?"),
        (["q.sql"], "use 'stc run q.sql'"),
        ([QUERY], "use 'stc run -e SQL'"),
        (["-e", QUERY], "-e is a flag of 'stc run', not of 'stc'"),
        (["--treads", "2", "run", "q.sql"], "did you mean '--threads'?"),
        (["shell", "q.sql"], "use --init FILE"),
        (["test"], "needs a path"),
        (["test", "a", "--threads=2"], "--threads is a flag of 'stc run'"),
        (["check"], "needs a script"),
        (["--format=csv", "check", "q.sql"], "expected one of text, json"),
        (["check", "a.sql", "-e", QUERY], "only one script"),
        (["run", "q.sql", "--stats=yes"], "--stats takes no value"),
        (["run"], "needs a script"),
        (["run", "a.sql", "b.sql"], "only one script"),
        (["run", "a.sql", "-e", QUERY], "only one script"),
        (["run", "q.sql", "--treads=2"], "did you mean '--threads'?"),
        (["run", "q.sql", "--backend"], "--backend needs a value"),
        (["run", "q.sql", "--backend", "lvm"], "did you mean 'llvm'?"),
        (["run", "q.sql", "--format", "xml"], "xml"),
        (["run", "q.sql", "--threads", "many"], "many"),
        (["run", "q.sql", "--emit", "c"], "--emit is a flag of 'stc explain'"),
        (["compile", "q.sql"], "needs -o JOB"),
        (["compile", "q.sql", "-o", "job", "--static=yes"], "--static takes no value"),
        (["compile", "q.sql", "-o", "job", "--threads=2"], "--threads is a flag of 'stc run'"),
    ],
)
def test_wrong_usage_exits_with_2(stc, arguments, message):
    result = stc(*arguments, status=2)
    assert result.stdout == ""
    assert message in result.stderr


def test_unreadable_script_exits_with_1(stc, tmp_path):
    for path, cause in [(tmp_path / "absent.sql", "No such file"), (tmp_path, "Is a directory")]:
        result = stc("run", path, status=1)
        assert f"{path}: {cause}" in result.stderr


def test_error_in_a_later_statement_stops_the_script_before_it_runs(stc, script):
    script.write_text(f"{QUERY};\nSELECT * FROM nowhere;")
    result = stc("run", script, status=1)
    assert result.stdout == ""
    assert result.stderr.startswith(f"{script}:2:15: error: ")


@pytest.mark.parametrize("flags", [[], ["--static"], ["--cpu", "x86-64"]])
def test_compiled_job_gives_what_run_gives(stc, run, script, tmp_path, flags):
    if "--static" in flags and "ASAN_OPTIONS" in os.environ:
        pytest.skip("AddressSanitizer has no static form")
    job = tmp_path / "my job"
    stc("compile", script, "-o", job, *flags)
    assert_answers(run(job, "--format=csv"))
    assert run(job, "--version").stdout == stc("--version").stdout


def test_a_job_for_another_processor_says_so_before_it_starts(stc, run, script):
    with open("/proc/cpuinfo") as processors:
        if "xop" in processors.read().split():
            pytest.skip("this is one of the few processors that have XOP")
    stc("compile", script, "-o", "job", "--cpu", "bdver2")
    result = run("./job", status=1)
    assert result.stdout == ""
    assert "this processor lacks" in result.stderr and "--cpu x86-64" in result.stderr


def test_compile_spares_its_script_under_any_name(stc, script, tmp_path):
    (tmp_path / "link").symlink_to(script)
    for output in [script, "./query.sql", "link"]:
        result = stc("compile", script, "-o", output, status=1)
        assert "overwrite the script" in result.stderr
    assert script.read_text() == QUERY


def test_a_piped_script_leaves_no_standard_input_for_a_table(stc):
    table = "CREATE TABLE t (n INT) WITH ('connector' = 'stdin', 'format' = 'csv');"
    assert "give it as a file" in stc("run", "-", stdin=table + "TABLE t", status=1).stderr


def test_the_command_waits_for_children_though_its_parent_ignores_them(run, stc_path):
    bench = ["bench", "--backend", "tcc", "--repeat", "1", "-e", QUERY]
    assert "median of 1" in run("env", "--ignore-signal=CHLD", stc_path, *bench).stdout
