"""Compiles scripts to jars, and runs them in JVMs of their own. For the tests in tests/servers/."""

import functools
import os
import subprocess
from pathlib import Path

from conftest import ENVIRONMENT, ROOT
from servers import install_from_conda_forge

# A test's JVM lives for seconds, so the optimising compiler would cost more than it saves.
CHEAP_FLAGS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
JAVA_ENVIRONMENT = {key: value for key, value in ENVIRONMENT.items() if key != "JAVA_TOOL_OPTIONS"}


@functools.cache
def flink_class_path():
    """The jars of $FLINK_HOME, or else of a Flink that the first call installs."""
    home = os.environ.get("FLINK_HOME")
    if not home:
        package = "apache-flink-libraries=2.2.0"
        home = install_from_conda_forge("flink-cluster", "--no-deps", package) / "pyflink"
    return str(Path(home).resolve() / "lib" / "*")


def compile_jar(folder, script, *flags, name="job"):
    """Saves the script as NAME.sql in the folder, and returns the path of NAME.jar beside it."""
    stc = Path(os.environ.get("STC", ROOT / "build" / "stc")).resolve()
    Path(folder, f"{name}.sql").write_bytes(script.encode())
    command = [stc, "compile", f"{name}.sql", "--target", "flink", "-o", f"{name}.jar", *flags]
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Path(folder, f"{name}.jar").resolve()


def run_java(*words, cwd, status=0, env=None, flags=CHEAP_FLAGS, timeout=300):
    """Returns the process with its output as text. It must exit with `status`, unless None."""
    done = subprocess.run(
        ["java", *flags, *map(str, words)],
        cwd=cwd,
        env={**JAVA_ENVIRONMENT, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
    )
    assert status in (None, done.returncode), f"exit {done.returncode}: {done.stdout}{done.stderr}"
    return done


def run_locally(jar, *arguments, **keywords):
    """Runs the jar in its folder, without a cluster, and with the keywords of run_java."""
    class_path = f"{jar}:{flink_class_path()}"
    return run_java("-cp", class_path, "stc.flink.Main", *arguments, cwd=jar.parent, **keywords)


def committed_lines(folder):
    """The sorted lines of the files in or below the folder, but for those still hidden."""
    paths = [path for path in Path(folder).rglob("[!._]*") if path.is_file()]
    return sorted(line for path in paths for line in path.read_text().splitlines())
