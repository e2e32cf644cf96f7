#!/usr/bin/env python3
"""Run the suites as jars on Apache Flink, at several parallelisms, and compare the final tables."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from arrival_order import dependence_of
from conform import execute, load_suites
from folder_jobs import (
    Table,
    lay_out,
    rewritings_of,
    run_and_read_back,
    run_standalone,
    written_table,
)
from jar_runner import JarRunner, jar_runner
from suite import Case


class Fate(Enum):
    PASSED = "passed"
    FAILED = "failed"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class Verdict:
    name: str
    fate: Fate
    why: str


@dataclass(frozen=True)
class Trial:
    case: Case  # As it is rewritten.
    table: Table  # What the standalone job writes.
    is_recorded: bool  # That table reads back as the one that Flink printed.


def choose_rewriting(case: Case, stc: Path, folder: Path) -> Trial | None:
    trials = []
    for rewritten in rewritings_of(case):
        if result := run_and_read_back(rewritten, stc, folder):
            trials.append(Trial(rewritten, *result))
            if trials[-1].is_recorded:
                return trials[-1]
    return next(iter(trials), None)


def prepare(case: Case, stc: Path, folder: Path) -> Trial | str:
    """The trial, or the reason to leave the case out."""
    if case.comparison == "error":
        return "it expects an error"
    if not rewritings_of(case):
        return "it has no query"
    trial = choose_rewriting(case, stc, folder)
    if not trial:
        return "the standalone job cannot write its result as debezium-json"
    lay_out(trial.case, folder)
    explained = execute([str(stc), "explain", "script.sql"], str(folder)).stdout.decode()
    if not re.search(r"Scan\(.*connector=filesystem", explained):
        return "it reads no file"
    dependence = dependence_of(
        trial.case, explained, trial.table, lambda other: run_standalone(other, stc, folder)
    )
    return dependence or trial


def difference(trial: Trial, folder: Path) -> str | None:
    got = written_table(trial.case, folder)
    if got == trial.table:
        return None
    return f"it has {list(got - trial.table)[:2]} more, and {list(trial.table - got)[:2]} less"


@dataclass(frozen=True)
class Checker:
    stc: Path
    runner: JarRunner
    parallelisms: Sequence[int]

    def failure_of(self, trial: Trial, folder: Path) -> str | None:
        jar = folder.with_name("job.jar")
        lay_out(trial.case, folder)
        command = [str(self.stc), "compile", "script.sql", "--target", "flink", "-o", str(jar)]
        done = execute(command, str(folder))
        if done.returncode != 0:
            return f"it does not compile: {done.stderr.decode(errors='replace')[:300]}"
        limit = re.search(r"'pipeline.max-parallelism'\s*=\s*'(\d+)'", trial.case.script)
        for wanted in self.parallelisms:
            parallelism = min(wanted, int(limit[1])) if limit else wanted
            lay_out(trial.case, folder)
            if why := self.runner.run(jar, parallelism) or difference(trial, folder):
                return f"at parallelism {parallelism}, {why[:600]}"
        return None

    def check(self, case: Case) -> Verdict:
        try:
            return self.verdict_of(case)
        except subprocess.TimeoutExpired as timeout:
            return Verdict(case.name, Fate.FAILED, str(timeout))

    def verdict_of(self, case: Case) -> Verdict:
        with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
            folder = Path(scratch, "case")
            trial = prepare(case, self.stc, folder)
            if isinstance(trial, str):
                return Verdict(case.name, Fate.LEFT_OUT, trial)
            if why := self.failure_of(trial, folder):
                return Verdict(case.name, Fate.FAILED, why)
            source = "is recorded" if trial.is_recorded else "the standalone job writes"
            return Verdict(case.name, Fate.PASSED, f"the table that {source}")


def check_all(
    cases: Iterable[Case], stc: Path, parallelisms: Sequence[int] = (1, 3), jobs: int = 3
) -> Iterator[Verdict]:
    with jar_runner() as runner, ThreadPoolExecutor(jobs) as pool:
        yield from pool.map(Checker(stc.resolve(), runner, parallelisms).check, cases)


def report(verdicts: Iterable[Verdict], is_verbose: bool) -> int:
    """Print each failure as it comes, and then the counts. Return the exit status."""
    fates: Counter[Fate] = Counter()
    reasons: Counter[str] = Counter()
    for verdict in verdicts:
        fates[verdict.fate] += 1
        if verdict.fate != Fate.FAILED:
            reasons[f"{verdict.fate.value}: {verdict.why}"] += 1
        if is_verbose or verdict.fate == Fate.FAILED:
            print(f"{verdict.fate.name} {verdict.name}: {verdict.why}", flush=True)
    for reason, count in sorted(reasons.items()):
        print(f"{count:5} {reason}")
    passed, failed = fates[Fate.PASSED], fates[Fate.FAILED]
    print(f"{passed + failed} ran: {passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


def add_run_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stc", default="build/stc", type=Path)
    parser.add_argument("--parallelism", nargs="+", type=int, default=[1, 3])
    parser.add_argument("--jobs", type=int, default=3, help="cases under way at a time")
    parser.add_argument("--verbose", action="store_true", help="a line for every case")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", type=Path, help="paths or names; default: all")
    parser.add_argument("--only", default="", help="a regular expression over suite/case names")
    parser.add_argument("--sample", type=int, help="so many cases, chosen by a fixed seed")
    add_run_arguments(parser)
    arguments = parser.parse_args()
    suites = load_suites(arguments.suites)
    cases = [
        case for suite in suites for case in suite.cases if re.search(arguments.only, case.name)
    ]
    if arguments.sample:
        cases = random.Random(0).sample(cases, min(arguments.sample, len(cases)))
    verdicts = check_all(cases, arguments.stc, arguments.parallelism, arguments.jobs)
    return report(verdicts, arguments.verbose)


if __name__ == "__main__":
    sys.exit(main())
