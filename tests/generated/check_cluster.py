#!/usr/bin/env python3
"""Run generated scripts as jars on Apache Flink, and compare them with the standalone job."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from comparisons import run_plainly
from conformance import Case, Section, cluster
from model import Script, tags_of
from promises import promises_of
from running import temporary_runner
from scripts import generate
from spelling import script_files, script_sql

ORDER_TAGS = {"plan-order", "merged-order"}


def fits(script: Script) -> bool:
    """Whether it streams, and its table does not follow the order of any operator's output."""
    is_settled = promises_of(script).same_in_any_plan and not tags_of(script) & ORDER_TAGS
    return is_settled and not script.is_batch


def cases_of(seeds: range, stc: Path) -> Iterator[Case]:
    """Of the scripts that fit and take rows back, since those are the ones that disorder harms."""
    scripts = [script for script in map(generate, seeds) if fits(script)]
    with temporary_runner(stc) as runner:
        for trial, error in run_plainly(runner, scripts):
            if not error and ("\n-U," in trial.printed or "\n-D," in trial.printed):
                script, expect = trial.script, Section(["expect"], trial.printed)
                sql, files = script_sql(script), script_files(script)
                yield Case(f"seed {script.seed}", "final", [], sql, files, expect)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=300)
    cluster.add_run_arguments(parser)
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    cases = cases_of(seeds, arguments.stc.resolve())
    verdicts = cluster.check_all(cases, arguments.stc, arguments.parallelism, arguments.jobs)
    return cluster.report(verdicts, arguments.verbose)


if __name__ == "__main__":
    sys.exit(main())
