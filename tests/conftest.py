"""Fixtures that run the stc command, which $STC names (build/stc by default)."""

import os
import subprocess
import zlib
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = {**os.environ, "TZ": "UTC", "LC_ALL": "C.UTF-8"}


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Keeps $STC_MOST_EXAMPLES of each test's sets of parameters, the same ones in every run."""
    most = os.environ.get("STC_MOST_EXAMPLES")
    if not most:
        return
    examples = defaultdict(list)
    for item in sorted(items, key=lambda item: zlib.crc32(item.nodeid.encode())):
        examples[item.function].append(item)
    left_out = {item for group in examples.values() for item in group[int(most) :]}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(scope="session")
def root():
    """The top of the repository."""
    return ROOT


@pytest.fixture(scope="session")
def stc_path():
    return Path(os.environ.get("STC", ROOT / "build" / "stc")).resolve()


@pytest.fixture(scope="session")
def release_build(stc_path):
    """The folder of the build. The test is skipped if that is not one to install."""
    configuration = (stc_path.parent / "generated/codegen/build_config.h").read_text()
    if 'STC_INSTRUMENTATION ""' not in configuration:
        pytest.skip("an instrumented build is not one to install")
    return stc_path.parent


@pytest.fixture(params=["tcc", "llvm"])
def backend(request):
    """Runs the test once for each back end."""
    return request.param


@pytest.fixture
def run(tmp_path):
    """run(program, *arguments) runs in tmp_path, and returns the process with its output as text.

    It must exit with `status`, unless that is None.
    """

    def run_program(*command, status=0, stdin="", env=None, cwd=tmp_path, timeout=60):
        done = subprocess.run(
            [str(word) for word in command],
            input=stdin,
            cwd=cwd,
            env={**ENVIRONMENT, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout,
        )
        assert status in (None, done.returncode), f"exit {done.returncode}: {done.stderr}"
        return done

    return run_program


@pytest.fixture
def stc(run, stc_path):
    """stc("run", "-e", "SELECT 1"), with the keywords of `run`."""
    return lambda *arguments, **keywords: run(stc_path, *arguments, **keywords)


@pytest.fixture
def sql(stc, tmp_path):
    """sql(script, *flags) saves script.sql, and runs it with --format csv."""

    def run_script(script, *flags, **keywords):
        (tmp_path / "script.sql").write_bytes(script.encode())
        return stc("run", "script.sql", "--format", "csv", *flags, **keywords)

    return run_script
