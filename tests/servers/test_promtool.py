"""Prometheus's own checker accepts /metrics, and the rules of the manual."""

import re
import shutil
import subprocess

import pytest

from conftest import ROOT
from served_job import CLICKS, COUNTS, ODD_NAMES, serving_script
from servers import install_once

GENERATED = """
CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10', 'number-of-rows' = '9999');
SELECT COUNT(*) FROM (SELECT n FROM t GROUP BY n);
"""


def unpack_prometheus(folder):
    """To install the package would start a service that listens on every interface."""
    folder.mkdir()
    subprocess.run(["apt-get", "download", "-qq", "prometheus"], cwd=folder, check=True)
    subprocess.run(["dpkg-deb", "--extract", next(folder.glob("*.deb")), folder], check=True)


@pytest.fixture(scope="module")
def promtool():
    installed = shutil.which("promtool")
    return installed or install_once("prometheus", unpack_prometheus) / "usr/bin/promtool"


def assert_accepted(run, promtool, job):
    checked = run(promtool, "check", "metrics", stdin=job.request("/metrics").text)
    assert checked.stdout + checked.stderr == ""


@pytest.mark.parametrize(
    ("script", "row"), [(CLICKS + COUNTS, "a,-1\n"), (ODD_NAMES, "1\n")], ids=["window", "names"]
)
def test_metrics_before_and_after_a_row(run, promtool, stc_path, script, row):
    with serving_script(stc_path, script) as job:
        assert_accepted(run, promtool, job)
        job.feed(row)
        job.wait_for_rows(1)
        assert_accepted(run, promtool, job)


def test_metrics_of_checkpoints_and_progress(run, promtool, stc_path, tmp_path):
    flags = ["--checkpoint-dir", tmp_path / "saved", "--checkpoint-interval", "20ms"]
    with serving_script(stc_path, GENERATED, *flags, "--memory-limit", "1g") as job:
        job.wait_for_status(lambda status: status["checkpoints"]["count"] > 0)
        assert_accepted(run, promtool, job)


def test_the_manuals_rules(run, promtool, tmp_path):
    rules = re.search(r"(?s)```yaml\n(groups:.*?)```", (ROOT / "docs/http.md").read_text())[1]
    (tmp_path / "rules.yml").write_text(rules)
    assert "SUCCESS" in run(promtool, "check", "rules", "rules.yml").stdout
