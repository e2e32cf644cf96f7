#!/usr/bin/env python3
"""Draw a report of `run.py --json` as an SVG chart, on standard output."""

import argparse
import json
import math
from pathlib import Path

COLOURS = {"flink": "#d9822b", "duckdb": "#6b7785", "stc": "#1f6feb"}
NAMES = {"flink": "Flink", "duckdb": "DuckDB (batch)", "stc": "stc"}
LEFT, TOP, DECADE, ROW = 50, 56, 200, 20


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    """Return a label."""
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{words}</text>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    """Return a line of the grid."""
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="#d0d7de"/>'


def dot(x: float, y: float, engine: str) -> str:
    """Return an engine's mark."""
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="5" fill="{COLOURS[engine]}"/>'


def draw(rates: dict[str, dict[str, float]]) -> str:
    """Return a row of dots for each query, on a logarithmic axis."""
    powers = [math.log10(rate) for row in rates.values() for rate in row.values()]
    least, most = math.floor(min(powers)), math.ceil(max(powers))
    width, bottom = LEFT + (most - least) * DECADE + 50, TOP + len(rates) * ROW
    parts = [text(LEFT, 14, "Nexmark, events per CPU-second")]
    for index, engine in enumerate(NAMES):
        x = LEFT + 5 + index * 130
        parts += [dot(x, 34, engine), text(x + 10, 34, NAMES[engine])]
    for power in range(least, most + 1):
        x = LEFT + (power - least) * DECADE
        parts += [line(x, TOP - 10, x, bottom), text(x, bottom + 10, f"{10**power:,}", "middle")]
    for index, (query, row) in enumerate(rates.items()):
        y = TOP + index * ROW
        xs = {engine: LEFT + (math.log10(rate) - least) * DECADE for engine, rate in row.items()}
        parts += [text(LEFT - 10, y, query, "end"), line(LEFT, y, max(xs.values()), y)]
        parts += [dot(x, y, engine) for engine, x in xs.items()]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 24}" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>"
    )


def main() -> None:
    """Read the report that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    rates: dict[str, dict[str, float]] = {}
    for result in json.loads(parser.parse_args().report.read_text())["results"]:
        if result["status"] == "ok" and result["engine"] in NAMES:
            rates.setdefault(result["query"], {})[result["engine"]] = result[
                "events_per_cpu_second"
            ]
    print(draw(rates))


if __name__ == "__main__":
    main()
