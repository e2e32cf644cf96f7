"""A seeded sample of the conformance cases, as jars at parallelism 1 and 3."""

import random
import sys
from pathlib import Path

from conftest import ROOT
from flink_jars import flink_class_path

sys.path.append(str(ROOT / "tests" / "conformance"))

from cluster import Fate, check_all  # noqa: E402
from conform import load_suites  # noqa: E402

SUITES = "batch changelogs combinations ranking regular_joins subqueries time_joins window_tvfs"


def test_a_case_of_each_kind_of_operator(stc_path, monkeypatch):
    monkeypatch.setenv("FLINK_HOME", str(Path(flink_class_path()).parents[1]))
    cases = [
        random.Random(0).choice([case for case in suite.cases if case.comparison != "error"])
        for suite in load_suites([Path(name) for name in SUITES.split()])
    ]
    verdicts = list(check_all(cases, stc_path))
    assert [verdict for verdict in verdicts if verdict.fate == Fate.FAILED] == []
    assert sum(verdict.fate == Fate.PASSED for verdict in verdicts) >= len(cases) * 2 // 3
