"""Runs many jars of `--target flink` in one JVM. FLINK_HOME names a folder that holds lib/."""

import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from flink import java_command, root_cause
from suite import ENVIRONMENT

JOB_SECONDS = 180


@dataclass(frozen=True)
class JarRunner:
    """Any thread may use it."""

    port: int

    def run(self, jar: Path, parallelism: int) -> str | None:
        """Return why the job failed, or None once its output is committed."""
        with socket.create_connection(("127.0.0.1", self.port), JOB_SECONDS) as connection:
            connection.sendall(f"{parallelism} {jar}\n".encode())
            try:
                with connection.makefile(errors="replace") as answer:
                    return root_cause(answer.read()) or None
            except TimeoutError:
                return f"no answer in {JOB_SECONDS} s"


def discard(printed: IO[bytes]) -> None:
    while printed.readline():
        pass


@contextmanager
def jar_runner() -> Iterator[JarRunner]:
    with tempfile.TemporaryDirectory() as scratch:
        command, pipe = java_command(scratch, "JarRunner.java"), subprocess.PIPE
        with subprocess.Popen(command, env=ENVIRONMENT, stdin=pipe, stdout=pipe) as jvm:
            assert jvm.stdin and jvm.stdout
            runner = JarRunner(int(jvm.stdout.readline()))
            reader = threading.Thread(target=discard, args=[jvm.stdout])
            reader.start()
            try:
                yield runner
            finally:
                jvm.stdin.close()
                reader.join()
