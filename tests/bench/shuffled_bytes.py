#!/usr/bin/env python3
"""Count the bytes that each Nexmark query's jar sends between tasks, as Flink measures them."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from engines import HERE, QUERIES, Settings, compile_jar
from run import names_from, positive


def start_cluster(folder: str, slots: int) -> Any:
    """Return the cluster that the tests use, as a context manager."""
    sys.path += [str(HERE.parent / name) for name in ("", "servers", "support")]
    memory = {"taskmanager.memory.managed.size": "64 gb"}  # It is only counted.
    return import_module("flink_cluster").Cluster(folder, slots=slots, settings=memory)


def main() -> None:
    """Run every query on one cluster, and print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--stc", default="stc", metavar="PATH", help="the compiler under test")
    add("--queries", type=names_from(QUERIES), default=QUERIES, help="q0,q1,...")
    add("--events", type=positive, default=1_000_000, help="of all three kinds")
    add("--parallelism", type=positive, default=2)
    add("--cache", type=Path, default=Path.home() / ".cache" / "stc-nexmark", metavar="DIR")
    arguments = parser.parse_args()
    slots = arguments.parallelism
    settings = Settings(arguments.events, slots, "csv", 1, arguments.stc, arguments.cache.resolve())
    settings.cache.mkdir(parents=True, exist_ok=True)

    print("| query | shuffled bytes an event |\n| ---: | ---: |")
    with (
        tempfile.TemporaryDirectory(dir=settings.cache) as scratch,
        start_cluster(scratch, slots) as cluster,
    ):
        for query in arguments.queries:
            jar = compile_jar(settings, query, settings.events, Path(scratch))
            vertices = cluster.run(jar, parallelism=slots).ask()["vertices"]
            size = sum(vertex["metrics"]["write-bytes"] for vertex in vertices)
            print(f"| {query} | {size / settings.events:.1f} |", flush=True)


if __name__ == "__main__":
    main()
