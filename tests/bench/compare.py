#!/usr/bin/env python3
"""Compare two builds of stc on Nexmark, closely enough to see a change of a percent or two.

Their jobs run in turn, so that both meet the same noise.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from engines import HERE, QUERIES, Settings, execute, write_script


def cost_ratio(settings: Settings, builds: list[Path], query: str) -> float:
    """Return the median, over the pairs of runs, of the second build's CPU time to the first's."""
    text = (HERE / "tables.sql").read_text() + (HERE / "queries" / f"{query}.sql").read_text()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        script = write_script(settings, text, settings.events, scratch)
        jobs = [scratch / "before", scratch / "after"]
        for stc, job in zip(builds, jobs, strict=True):
            execute([stc, "compile", script, "-o", job])
        ratios = []
        for turn in range(settings.repeat):
            seconds = {}
            for job in jobs[:: 1 if turn % 2 else -1]:
                shutil.rmtree(scratch / "output", ignore_errors=True)
                seconds[job] = execute([job, "--threads", "1"], 1).cpu_seconds
            ratios.append(seconds[jobs[1]] / seconds[jobs[0]])
    return statistics.median(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", type=Path, nargs=2, metavar="STC", help="before, and after")
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--repeat", type=int, default=16)
    arguments = parser.parse_args()
    cache = Path.home() / ".cache" / "stc-nexmark"
    cache.mkdir(parents=True, exist_ok=True)
    settings = Settings(arguments.events, 1, "csv", arguments.repeat, "", cache)
    ratios = []
    for query in QUERIES:
        ratios.append(cost_ratio(settings, arguments.builds, query))
        print(f"{query:>8} {ratios[-1]:.3f}", flush=True)
    print(f" geomean {statistics.geometric_mean(ratios):.3f}")


if __name__ == "__main__":
    main()
