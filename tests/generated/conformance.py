"""What the generated tests share with tests/conformance, which is no package."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "conformance"))

import cluster  # noqa: E402
import flink  # noqa: E402
from conform import execute  # noqa: E402
from flink import Answer, Flink, Refusal  # noqa: E402
from suite import RECORD, Case, Section, apply_changelog  # noqa: E402

__all__ = [
    "RECORD", "Answer", "Case", "Flink", "Refusal", "Section", "apply_changelog", "cluster",
    "execute", "flink",
]  # fmt: skip
