"""Saves a job with its test, and runs stc test on them."""

from collections.abc import Callable
from pathlib import Path
from subprocess import CompletedProcess

KAFKA = """'connector' = 'kafka', 'topic' = 't', 'scan.startup.mode' = 'earliest-offset',
  'properties.bootstrap.servers' = '${env:UNSET}'"""
NUMBERS = f"CREATE TABLE t (k STRING, n INT) WITH ({KAFKA}, 'format' = 'json');"
COPY = NUMBERS + "SELECT * FROM t"


class Bench:
    def __init__(self, stc: Callable[..., CompletedProcess[str]], folder: Path) -> None:
        self.stc = stc
        self.folder = folder

    def run(self, job: str, test: str, *flags: str, status: int) -> str:
        (self.folder / "job.sql").write_bytes(job.encode())
        (self.folder / "job.test").write_bytes(test.encode())
        done = self.stc("test", "job.test", *flags, status=None)
        assert (done.returncode, done.stderr) == (status, ""), done.stdout
        return done.stdout

    def passes(self, job: str, test: str, *flags: str) -> None:
        assert self.run(job, test, *flags, status=0).startswith("ok ")

    def fails(self, job: str, test: str, *flags: str) -> str:
        return self.run(job, test, *flags, status=1)

    def updated(self, job: str, test: str) -> str:
        """The test after --update. It must then pass."""
        assert "UPDATED" in self.run(job, test, "--update", status=0)
        text = (self.folder / "job.test").read_bytes().decode()
        self.passes(job, text)
        return text
