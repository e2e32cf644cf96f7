"""The row that made a watermark jump is named, and no other."""

import json
import random
import re
from datetime import datetime, timedelta

import pytest

from tables import create_table, file_table

COLUMNS = "k STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND"
WINDOWS = "SELECT COUNT(*) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' SECOND);"
HOUR, DAY, YEAR = 3600, 86400, 365 * 86400
JUMP = r"warning: table 't': (.*): a row whose 'ts' is (.*) made the watermark jump (.*)"


def time_of(second):
    return str(datetime(2020, 1, 1) + timedelta(seconds=second))


def lines_of(seconds):
    return "".join(f"a,{time_of(second)}\n" for second in seconds)


@pytest.fixture
def jumps(sql, tmp_path):
    """The place, time and extent of each jump that a file draws a warning for."""

    def run_file(text, *flags, format_name="csv"):
        (tmp_path / "t.txt").write_text(text)
        script = file_table("t", COLUMNS, "t.txt", format_name) + WINDOWS
        return re.findall(JUMP, sql(script, "--backend", "tcc", *flags).stderr)

    return run_file


def test_the_line_counts_empty_lines_and_quoted_line_breaks(jumps, backend):
    text = f'"a\nb",{time_of(0)}\r\n\r\n' + lines_of([1, 2, DAY + 2, 3, 4])
    assert jumps(text, "--backend", backend) == [
        ("t.txt:6", "2020-01-02 00:00:02", "24 h ahead, from 2020-01-01 00:00:00")
    ]


def test_json_lines_are_counted_too(jumps):
    text = "".join(json.dumps({"ts": time_of(s)}) + "\n" for s in [*range(200), DAY, 200])
    assert [place for place, *_ in jumps(text, format_name="json")] == ["t.txt:201"]


@pytest.mark.parametrize("seed", range(20))
def test_the_row_is_found_however_the_input_is_cut(jumps, seed):
    dice = random.Random(seed)
    seconds = [n + dice.choice([0, 0, -1]) for n in range(6000)]
    flags = ["--chunk-bytes", dice.choice([22, 100, 5000, 262144]), "--threads", dice.randint(1, 4)]
    assert jumps(lines_of(seconds), *flags) == []
    index = dice.randrange(5, 5990)
    seconds[index] += dice.choice([HOUR, DAY, 70 * YEAR])
    [(place, time, _)] = jumps(lines_of(seconds), *flags)
    assert (place, time) == (f"t.txt:{index + 1}", time_of(seconds[index]))


def test_a_jump_of_years_is_told_without_late_rows(jumps):
    assert [place for place, *_ in jumps(lines_of([0, 1, 2, 3 * YEAR]))] == ["t.txt:4"]


def test_a_first_row_in_the_future_is_told_when_late_rows_follow(jumps):
    assert jumps(lines_of([900 * YEAR, 1, 2]))[0][::2] == ("t.txt:1", "into the future")


@pytest.mark.parametrize("flags", [[], ["--chunk-bytes", 22]])
@pytest.mark.parametrize(
    "seconds",
    [
        pytest.param([100, 1, 2], id="first row"),
        pytest.param([900 * YEAR, 900 * YEAR + 1], id="all in the future"),
        pytest.param([0, 1, 2, 90, 3], id="ordinary late row"),
        pytest.param([0, DAY, 3 * DAY, 9 * DAY, 8 * DAY], id="sparse"),
        pytest.param([n * YEAR for n in range(20)], id="yearly"),
        pytest.param([0, 1, 2, *range(DAY, DAY + 100), DAY + 50], id="a night"),
    ],
)
def test_no_false_alarm(jumps, seconds, flags):
    assert jumps(lines_of(seconds), *flags) == []


def test_a_source_without_lines_gives_the_number_of_the_row(sql):
    time = "TO_TIMESTAMP_LTZ(IF(n = 70, 1000000000, n), 0)"
    options = {"fields.n.kind": "sequence", "fields.n.start": 1, "fields.n.end": 99}
    columns = f"n BIGINT, ts AS {time}, WATERMARK FOR ts AS ts"
    script = create_table("t", columns, connector="datagen", **options) + WINDOWS
    [(place, time, _)] = re.findall(JUMP, sql(script).stderr)
    assert (place, time) == ("row 70", "2001-09-09 01:46:40 UTC")
