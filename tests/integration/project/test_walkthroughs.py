"""Follows the README and the tutorial at a terminal, block by block, as a reader would.

A `sh` block is commands that must succeed. In a `console` block, what follows a prompt is typed,
`^C` is pressed, and the rest must appear, where `...` stands for any text or any lines. Every other
block is a file, which the sentence before it names.
"""

import re
import shutil

import pytest

from conftest import ENVIRONMENT, ROOT
from terminal import Terminal

BLOCK = re.compile(r"(?ms)(?:`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$")
PROMPT = re.compile(r"(?m)^(?:\$|stc>) ")
MEASURE = r"\b\d+(?:\.\d+)? (?:ms|s|KiB)\b"

# The build is there already, and other tests are using it, so `./dev` may only install it.
STAND_INS = {
    "dpkg-query": "echo installed",
    "cmake": f'[ "$1" != --install ] || exec {shutil.which("cmake")} "$@"',
}


def line_pattern(line):
    """Columns may be of any width, and times and sizes of any value."""
    if line == "...":
        return r"(?:.*\n)*?"
    loose = {"...": ".*", " ": " +", "\0": MEASURE}
    plain = re.sub(" +", " ", re.sub(MEASURE, "\0", line))
    parts = re.split(r"(\.\.\.|\0| )", plain)
    return "".join(loose.get(part, re.escape(part)) for part in parts) + r"\n"


def as_pattern(shown):
    return "".join(line_pattern(line) for line in shown.splitlines() if line != "^C")


class Reader(Terminal):
    def since(self, start):
        return "\n".join(self.lines()[start:])

    def wait_for_prompt(self, start):
        """Returns what came before it."""
        return self.wait_until(lambda: re.fullmatch(r"(?s)(.*\n|)(\$|stc>)", self.since(start)))[1]

    def enter(self, command, shown="..."):
        start = len(self.lines())
        self.send(command + "\n")
        before, is_interrupted, _ = shown.partition("^C\n")
        if is_interrupted:
            self.wait_until(lambda: re.match(as_pattern(before), self.since(start) + "\n"))
            self.send("\x03")
        seen = self.wait_for_prompt(start)
        assert re.fullmatch(as_pattern(shown), seen), f"{command}\n{seen}"

    def follow(self, page, folder):
        text = (ROOT / page).read_text()
        blocks = BLOCK.findall(text)
        assert 0 < 2 * len(blocks) == text.count("```")
        for name, language, body in blocks:
            if language == "console":
                before_any_prompt, *exchanges = PROMPT.split(body)
                assert before_any_prompt == ""
                for exchange in exchanges:
                    self.enter(*exchange.split("\n", 1))
            elif language == "sh":
                for command in body.splitlines():
                    self.enter(command)
                    self.enter("echo $?", "0")
            else:
                assert name, f"nothing runs this block:\n{body}"
                (folder / name).write_text(body)


@pytest.fixture
def clone(tmp_path, release_build):
    folder = tmp_path / "clone"
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "dev", folder)
    (folder / "build").symlink_to(release_build)
    return folder


@pytest.fixture
def reader(tmp_path, clone):
    (tmp_path / "bin").mkdir()
    for name, script in STAND_INS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    environment = {key: ENVIRONMENT[key] for key in ("TZ", "LC_ALL")} | {
        "HOME": str(tmp_path),
        "PATH": f"{tmp_path}/bin:/usr/bin:/bin",
        "PS1": "$ ",
        "TERM": "xterm",
    }
    terminal = Reader(["bash", "--norc"], clone, environment, rows=50, columns=250)
    terminal.wait_for_prompt(0)
    yield terminal
    terminal.process.close(force=True)


def test_the_readme_and_then_the_tutorial(reader, clone, tmp_path):
    reader.follow("README.md", clone)
    reader.enter("mkdir ~/tutorial && cd ~/tutorial", "")
    reader.follow("docs/tutorial.md", tmp_path / "tutorial")
