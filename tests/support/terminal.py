"""Runs a program on a pseudo-terminal, and keeps the screen that a user would see."""

import re
import time

import pexpect
import pyte


class Terminal:
    def __init__(self, command, cwd, env, rows=24, columns=80):
        self.screen = pyte.HistoryScreen(columns, rows, history=5000)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        words = [str(word) for word in command]
        self.process = pexpect.spawn(
            words[0], words[1:], cwd=cwd, env=env, dimensions=(rows, columns)
        )
        self.process.delaybeforesend = None
        self.process.ptyproc.delayafterclose = 0

    def render(self, line):
        return "".join(line[x].data for x in range(self.screen.columns)).rstrip()

    def lines(self):
        """The scrollback and the screen, down to its last line that has anything."""
        visible = [self.screen.buffer[y] for y in range(self.screen.lines)]
        text = "\n".join(self.render(line) for line in [*self.screen.history.top, *visible])
        return text.rstrip().split("\n")

    def text(self):
        return "\n".join(self.lines())

    def wait_until(self, condition, timeout=30):
        deadline = time.monotonic() + timeout
        while not (outcome := condition()):
            assert time.monotonic() < deadline, self.text()
            try:
                data = self.process.read_nonblocking(1 << 16, timeout=0.1)
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                raise AssertionError(self.text()) from None
            self.raw += data
            self.stream.feed(data)
        return outcome

    def wait_for(self, pattern):
        return self.wait_until(lambda: re.search(pattern, self.text()))

    def send(self, keys):
        self.process.send(keys.encode())

    def resize(self, rows, columns):
        self.screen.resize(rows, columns)
        self.process.setwinsize(rows, columns)

    def finish(self):
        """Waits for the end, and returns the exit status, or the signal as a negative number."""
        self.process.expect(pexpect.EOF, timeout=60)
        self.stream.feed(self.process.before)
        self.process.wait()
        status = self.process.exitstatus
        return -self.process.signalstatus if status is None else status
