"""Tells whether a case's result depends on an order that a cluster does not keep.

That takes two things: the plan has an operator that can tell such an order, and the standalone job
shows that it matters to this data. No run on a cluster has a say.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from folder_jobs import Table
from suite import Case

SHUFFLE_COUNT = 6
TELLS_ORDER = re.compile(
    r"(Rank|Sort|Over|Match|Normalize)\(|as of=|Aggregate\(.*"
    r"\b(FIRST_VALUE|LAST_VALUE|LISTAGG|ARRAY_AGG|JSON_\w+AGG|COLLECT|SINGLE_VALUE|COUNT_HOP)\("
)
ROUNDS = re.compile(r"\b(SUM|AVG|STDDEV\w*|VAR\w*)\(")  # If it adds floating-point numbers.
WATERMARK = re.compile(
    r"(WATERMARK\s+FOR\s+(\S+)\s+AS\s)(?:[^,()']|'[^']*'|\((?:[^()]|\([^()]*\))*\))+", re.IGNORECASE
)


@dataclass
class Pipeline:
    text: str
    inputs: list[tuple["Pipeline", str]] = field(default_factory=list)  # With their arrows.
    is_one_file: bool = False

    @property
    def is_in_order(self) -> bool:
        """Each of its subtasks takes its rows and watermarks as the standalone job would."""
        return len(self.inputs) == 1 and self.inputs[0][0].is_one_stream

    @property
    def is_one_stream(self) -> bool:
        if not self.inputs:
            return self.is_one_file or "Scan(" not in self.text
        return self.is_in_order and ", by [" not in self.inputs[0][1]


def is_one_file(case: Case, table: str) -> bool:
    pattern = rf"TABLE\s[^;(]*\b{re.escape(table)}\b[^;]*?'path'\s*=\s*'\$\{{DIR\}}/([^']*)'"
    paths = re.findall(pattern, case.script, re.IGNORECASE)
    return bool(paths) and all(path in case.files for path in paths)


def pipelines_of(case: Case, explained: str) -> list[Pipeline]:
    """Those of the last step, from the text of `stc explain`."""
    physical = explained.rpartition("== Physical plan ==")[2]
    pipelines = [Pipeline(text) for text in re.split(r"(?m)^Pipeline \d+ ", physical)[1:]]
    for pipeline in pipelines:
        scan = re.search(r"1\. Scan\((.*?), connector=(\w+)", pipeline.text)
        pipeline.is_one_file = bool(
            scan and (scan[2] != "filesystem" or is_one_file(case, scan[1]))
        )
        for number, arrow in re.findall(r"-> pipeline (\d+)(.*)", pipeline.text):
            pipelines[int(number) - 1].inputs.append((pipeline, arrow))
    return pipelines


def without_late_rows(case: Case) -> Case:
    return replace(case, script=WATERMARK.sub(r"\1\2 - INTERVAL '9999' DAY(4)", case.script))


def shuffled(case: Case, seed: int) -> Case:
    """With the lines of its files reversed, or in a seeded order. Headers and changelogs stay."""
    files = {}
    for name, content in case.files.items():
        lines = content.splitlines(keepends=True)
        if not re.search(rb'"(op|op_type|type)"\s*:', content) and content.endswith(b"\n"):
            kept = 1 if re.search("header|first-line", case.script) else 0
            rest = lines[kept:]
            lines[kept:] = random.Random(seed).sample(rest, len(rest)) if seed else rest[::-1]
        files[name] = b"".join(lines)
    return replace(case, files=files)


def dependence_of(
    case: Case, explained: str, table: Table, run: Callable[[Case], Table | None]
) -> str | None:
    """Say how the table, which `run` gives for the case, depends on the order; or return None."""
    pipelines = pipelines_of(case, explained)
    mixed = [p for p in pipelines if p.inputs and not p.is_in_order and "(sink)" not in p.text[:6]]
    patient = without_late_rows(case)
    mixes_watermarks = any("with watermarks" in arrow for p in mixed for _, arrow in p.inputs)
    shows_watermark = any("CURRENT_WATERMARK" in p.text for p in mixed)
    if shows_watermark or (mixes_watermarks and run(patient) != table):
        return "arrival order: rows are late, and the watermark comes from several subtasks"
    has_floats = re.search("DOUBLE|FLOAT", case.script)
    if not any(TELLS_ORDER.search(p.text) or (has_floats and ROUNDS.search(p.text)) for p in mixed):
        return None
    usual = run(patient)
    if any(run(shuffled(patient, seed)) != usual for seed in range(SHUFFLE_COUNT)):
        return "arrival order: shuffled input changes the result, and subtasks mix their rows"
    return None
