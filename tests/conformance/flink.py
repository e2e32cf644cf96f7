"""Runs cases in Apache Flink, many to one JVM. FLINK_HOME names a folder that holds lib/."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from suite import ENVIRONMENT, Case

CASES_IN_FLIGHT = 8


@dataclass(frozen=True)
class Refusal:
    """Flink failed: while planning, or with `in_job` while running."""

    cause: str
    in_job: bool


Answer = str | Refusal


def root_cause(trace: str) -> str:
    return " ".join(trace.rsplit("Caused by: ", 1)[-1].split("\n\tat ")[0].split())


def read_answer(folder: Path) -> Answer:
    if (folder / "result.csv").exists():
        return (folder / "result.csv").read_bytes().decode()
    trace = (folder / "error.txt").read_text()
    return Refusal(root_cause(trace), in_job="Job execution failed" in trace)


def java_command(scratch: str, program: str = "FlinkOracle.java") -> list[str]:
    return [
        "java",
        "-XX:TieredStopAtLevel=1",
        "-XX:ReservedCodeCacheSize=256m",
        "-XX:+UseSerialGC",
        "-Xms2g",
        "-XX:MetaspaceSize=512m",  # Each job loads classes, which would cause full collections.
        f"-Djava.io.tmpdir={scratch}",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "-cp",
        str(Path(os.environ["FLINK_HOME"], "lib", "*")),
        str(Path(__file__).with_name(program)),
    ]


class Flink(ExitStack):
    """A JVM that starts at the first case, and lasts until the end of the `with` block."""

    @cached_property
    def root(self) -> str:
        return self.enter_context(tempfile.TemporaryDirectory())

    @cached_property
    def jvm(self) -> subprocess.Popen[str]:
        command, pipe = java_command(self.root), subprocess.PIPE
        jvm = subprocess.Popen(command, env=ENVIRONMENT, stdin=pipe, stdout=pipe, text=True)
        return self.enter_context(jvm)

    def submit(self, case: Case) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.root))
        case.write(folder)
        print(folder, file=self.jvm.stdin, flush=True)
        return folder

    def ask(self, cases: Iterable[Case]) -> Iterator[tuple[Case, Answer]]:
        """Yield each case with Flink's answer, in the order that they finish."""
        waiting = iter(cases)
        running: dict[Path, Case] = {}
        while True:
            for case in islice(waiting, CASES_IN_FLIGHT - len(running)):
                running[self.submit(case)] = case
            if not running:
                return
            assert self.jvm.stdout
            folder = Path(self.jvm.stdout.readline().strip())
            if folder not in running:
                raise RuntimeError("Flink's JVM ended early")
            yield running.pop(folder), read_answer(folder)
            shutil.rmtree(folder)


def ask(cases: Iterable[Case]) -> Iterator[tuple[Case, Answer]]:
    with Flink() as flink:
        yield from flink.ask(cases)
