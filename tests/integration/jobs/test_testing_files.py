"""The files that stc test writes: updated rows, and JUnit XML."""

import json
import random
from xml.etree import ElementTree

import pytest

from support.job_tests import COPY, NUMBERS, Bench

GIVEN = "test it\ngiven t\n|k|n|\n|a|1|\n|日本|22|\n"
COUNTS = NUMBERS + "SELECT k, COUNT(*) AS n FROM t GROUP BY k"


@pytest.fixture
def bench(stc, tmp_path):
    return Bench(stc, tmp_path)


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "\n  | k    | n  |\n  | a    | 1  |\n  | 日本 | 22 |\n"),
        (
            "\n\t|n|k| # h\n\t|--|--|\n-- why\n\t|7|a| -- one\n\t|8|x| -- gone\n\t|9|y|\n\n-- z\n",
            "\n\t| n  | k    | # h\n\t|----|------|\n-- why\n\t| 1  | a    | -- one\n\t-- gone\n"
            "\t| 22 | 日本 |\n\n-- z\n",
        ),
        ("\n+--+\n|n|\n+--+\n+--+", "\n+----+\n| n  |\n+----+\n| 1  |\n| 22 |\n+----+"),
        ('\n {"n": 22}\n {"n": 5}', '\n {"n": 22}\n {"n": 1}\n'),
    ],
)
def test_an_update_changes_only_the_rows(bench, before, after, line_break):
    def text(rows):
        return f"\ufeff{GIVEN}expect result{rows}".replace("\n", line_break)

    assert bench.updated(COPY, text(before)) == text(after)


def test_an_update_keeps_a_link_and_its_permissions(bench, tmp_path):
    (tmp_path / "real").touch(0o640)
    (tmp_path / "job.test").symlink_to("real")
    bench.updated(COPY, GIVEN + "expect result")
    assert (tmp_path / "job.test").is_symlink()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o640
    assert len(list(tmp_path.iterdir())) == 3


def test_an_update_of_files(bench, tmp_path):
    (tmp_path / "old.csv").write_bytes(b"Title\r\nn;k\r\n5;a\r\n")
    test = GIVEN + "expect result from old.csv\nexpect changelog of result from new.jsonl\n"
    assert bench.updated(COUNTS, test) == test
    assert (tmp_path / "old.csv").read_bytes().decode() == "Title\r\nn;k\r\n1;a\r\n1;日本\r\n"
    assert (tmp_path / "new.jsonl").read_text().startswith('{"op": "+I", "k": "a", "n": 1}\n')


@pytest.mark.parametrize(
    ("job", "steps"),
    [
        (NUMBERS + "SELECT CAST(k AS INT) FROM t", "expect result\n"),
        (NUMBERS + "SELECT TIMESTAMPADD(YEAR, n, DATE '9999-01-01') FROM t", "expect result\n"),
        (NUMBERS + "SELECT k || U&'\\0000' FROM t", "expect result from a.csv\n"),
        (COPY, "expect result from a.csv\nexpect changelog of result from a.csv\n"),
    ],
)
def test_what_an_update_cannot_mend_is_left_alone(bench, tmp_path, job, steps):
    assert bench.fails(job, GIVEN + steps, "--update").startswith("FAILED")
    assert (tmp_path / "job.test").read_text() == GIVEN + steps
    assert not (tmp_path / "a.csv").exists()


@pytest.mark.parametrize("seed", range(12))
def test_any_rows_pass_once_they_are_updated(bench, seed):
    """Awkward texts survive each form, and a second update of other rows still mends the first."""
    pick = random.Random(seed)
    pieces = [*"|'\"\\,;#[]{} \t\r\n-+:é\x1b", "--", "NULL", "null", "<NULL>", "\\N", "a", "k", "n"]
    target = ["", " from rows.csv", " from rows.jsonl"][seed % 3]
    steps = f"expect {pick.choice(['', 'changelog of '])}result{target}\n"
    job = NUMBERS + "SELECT k, COUNT(*) AS n, MAX(k) AS last FROM t GROUP BY k"
    for _ in range(2):
        texts = [None, *("".join(pick.choices(pieces, k=pick.randrange(4))) for _ in range(60))]
        given = "test it\ngiven t\n" + "".join(json.dumps({"k": k}) + "\n" for k in texts)
        steps = bench.updated(job, given + steps).removeprefix(given)


def test_junit(bench, tmp_path):
    name = '<a> & "b" ]]> \x01 \uffff'
    test = f"""test fine\ngiven t\nexpect result
        test {name}\ngiven t\n{json.dumps({"k": name})}\nexpect result
        test broken\ngiven u"""
    report = bench.fails(COPY, test, "--junit", "out.xml")
    assert report.endswith("\n1 passed, 1 failed, 1 could not run\n")
    assert "\x01" not in report
    top = ElementTree.parse(tmp_path / "out.xml").getroot()
    for group in top, top.find("testsuite"):
        assert [group.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    fine, failed, broken = top.iter("testcase")
    assert (fine.get("name"), fine.get("line"), len(fine)) == ("fine", "1", 0)
    assert failed.get("name").startswith('<a> & "b" ]]> ')
    assert "1 row is unexpected" in failed.find("failure").text
    assert "no table 'u'" in broken.find("error").get("message")


def test_junit_spares_other_files_and_tells_of_no_tests(bench, stc, tmp_path):
    bench.passes(COPY, "test it\ngiven t\nexpect result")
    assert "not XML" in stc("test", "--junit", "job.test", "job.sql", status=1).stderr
    assert "cannot write" in stc("test", "job.sql", "--junit", "none/a.xml", status=1).stderr
    stc("test", "none", "--junit", "out.xml", status=1)
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("errors") == "1"
