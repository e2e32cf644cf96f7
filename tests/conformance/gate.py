#!/usr/bin/env python3
"""Run every case in every way that stc can run it."""

import argparse
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conform import WORKERS, Failure, load_suites, run_stc
from suite import Case

SAMPLE_ONE_IN = 8
LIGHT_SAMPLE_ONE_IN = 128
MODES = {
    "tcc": "--backend tcc --threads 1",
    "scattered": "--backend tcc --threads 7 --chunk-bytes 7",
    "llvm": "--backend llvm --threads 2",
    "aot": "",
    "restored": "--backend tcc --threads 3 --chunk-bytes 1 --stop-after-rows 1 --checkpoint-dir _c",
}

Outcome = dict[str, Failure | None]  # By mode.


def can_be_restored(case: Case) -> bool:
    """A batch statement starts over, so a stop after each row would never let it end."""
    return "'filesystem'" in case.script and "'batch'" not in case.script.lower()


def modes_of(case: Case, arguments: argparse.Namespace) -> list[str]:
    checksum = zlib.crc32(case.name.encode())
    if arguments.mode:
        modes = [arguments.mode]
    elif arguments.light:
        modes = ["scattered" if checksum % 2 else "tcc"]
        modes += ["llvm", "aot"] if checksum % LIGHT_SAMPLE_ONE_IN == 0 else []
    elif arguments.all or case.name.startswith("first_jobs/") or checksum % SAMPLE_ONE_IN == 0:
        modes = list(MODES)
    else:
        modes = ["tcc", "scattered", "llvm"]
    return [mode for mode in modes if mode != "restored" or can_be_restored(case)]


def run_modes(case: Case, stc: Path, arguments: argparse.Namespace) -> Outcome:
    return {
        mode: run_stc(case, str(stc), MODES[mode].split(), mode == "aot")
        for mode in modes_of(case, arguments)
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", type=Path, help="paths or names; default: all")
    parser.add_argument("--stc", default="build/stc", type=Path)
    parser.add_argument("--light", action="store_true", help="run most cases in one way only")
    parser.add_argument("--all", action="store_true", help="take every case into the sample")
    parser.add_argument("--mode", choices=MODES, help="only this way, for every case")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    suites = load_suites(arguments.suites)
    cases = [case for suite in suites for case in suite.cases if modes_of(case, arguments)]
    stc = arguments.stc.resolve()
    with ThreadPoolExecutor(WORKERS) as pool:
        outcomes = list(pool.map(lambda case: run_modes(case, stc, arguments), cases))
    failed_count = 0
    for case, outcome in zip(cases, outcomes, strict=True):
        failures = [f"[{mode}] {failure}" for mode, failure in outcome.items() if failure]
        if failures:
            print(f"FAIL {case.name}: {failures[0]}")
            failed_count += 1
    print(f"{len(cases) - failed_count} passed, {failed_count} failed")
    return 1 if failed_count or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
