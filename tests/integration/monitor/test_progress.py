"""The progress line, as a terminal shows it."""

import fcntl
import gzip
import os
import re
import select
import signal
import struct
import subprocess
import termios

import pyte
import pytest

from conftest import ENVIRONMENT
from tables import create_table, file_table

STDIN = create_table(
    "t", "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts", connector="stdin", format="csv"
)
WINDOWS = "SELECT SUM(k) FROM t GROUP BY TUMBLE(ts, INTERVAL '1' SECOND)"


class Terminal:
    """A running job whose standard error, and by default its output, is a terminal."""

    def __init__(self, command, folder, width, stdout):
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        self.screen = pyte.Screen(width, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        self.job = subprocess.Popen(
            command,
            cwd=folder,
            env={**ENVIRONMENT, "TERM": "xterm"},
            stdin=subprocess.PIPE,
            stdout=stdout or slave,
            stderr=slave,
            bufsize=0,
        )
        os.close(slave)

    def read(self):
        assert select.select([self.master], [], [], 30)[0], self.lines()
        try:
            data = os.read(self.master, 4096)
        except OSError:  # The job has ended.
            return False
        self.received += data
        self.stream.feed(data)
        return True

    def lines(self):
        return [line.rstrip() for line in self.screen.display if line.strip()]

    def expect(self, pattern):
        """Waits until the last line matches."""
        while not (self.lines() and (match := re.search(pattern, self.lines()[-1]))):
            assert self.read(), self.lines()
        return match

    def finish(self):
        self.job.stdin.close()
        while self.read():
            pass
        return self.lines()


@pytest.fixture
def terminal(stc_path, tmp_path):
    opened = []

    def start(script, *flags, width=100, stdout=None):
        command = [stc_path, "run", "-e", script, "--format", "changelog", "--backend", "tcc"]
        opened.append(Terminal([*command, *flags], tmp_path, width, stdout))
        return opened[-1]

    yield start
    for own in opened:
        with own.job:
            own.job.kill()
        os.close(own.master)


def generated(count):
    options = {"number-of-rows": count, "rows-per-second": 100}
    return create_table("t", "k INT", connector="datagen", **options)


def test_bounded_input_has_a_bar_that_is_gone_at_the_end(terminal):
    shown = terminal(generated(100_000) + "SELECT k FROM t WHERE k = 0 AND k = 1 - k")
    shown.expect(r"^\[#*\.+\] \d+%  \d+ .* left  [\d.k]+ rows read  \d+ rows/s")
    shown.job.send_signal(signal.SIGTERM)
    assert shown.finish() == []


def test_results_and_warnings_stay_whole_above_the_status_line(terminal):
    shown = terminal(STDIN + WINDOWS)
    shown.expect("^0 rows read  0 rows/s  no watermark")
    shown.job.stdin.write(b"1,2024-01-01 00:00:00\n2,2024-01-01 00:00:01\n")
    shown.expect("^2 rows read .* watermark 2024-01-01 00:00:01  1 written")
    shown.job.stdin.write(b"9,2024-01-01 00:00:00\n")
    shown.expect("1 late  ")
    lines = shown.finish()
    assert [line for line in lines if "+I" in line] == ["+I[1]", "+I[2]"]
    assert (
        lines[-1] == "warning: window aggregate: 1 row was late, behind the watermark, and dropped"
    )
    assert "rows/s" not in "".join(lines)


@pytest.mark.parametrize("width", [12, 41])
def test_the_line_fits_a_narrow_terminal(terminal, width):
    shown = terminal(generated(100_000) + "SELECT k FROM t", width=width, stdout=subprocess.DEVNULL)
    while shown.received.count(b"%") < 2:
        assert shown.read()
    assert all(len(line) < width for line in shown.received.replace(b"\x1b[K", b"").split(b"\r"))


def test_compressed_files_count_by_their_stored_bytes(terminal, tmp_path):
    """The job stops where its reader does, which is in the third of four files."""
    (tmp_path / "in").mkdir()
    for name in "abcd":
        (tmp_path / "in" / f"{name}.csv.gz").write_bytes(gzip.compress(b"1234567\n" * 100_000))
    script = file_table("t", "k INT", "in", "csv") + "SELECT k FROM t"
    shown = terminal(script, "--threads", "1", "--chunk-bytes", "4096", stdout=subprocess.PIPE)
    left = len("+I[1234567]\n") * 210_000
    while left > 0:
        left -= len(shown.job.stdout.read(left))
    shown.expect(r"\] (5\d|6\d|7[0-5])%")


def test_nothing_is_drawn_with_progress_off_or_without_a_terminal(terminal, sql):
    script = generated(70) + "SELECT k FROM t WHERE k = 0 AND k = 1 - k"
    shown = terminal(script, "--progress", "off")
    assert sql(script, "--backend", "tcc").stderr == ""
    shown.finish()
    assert shown.received == b""
