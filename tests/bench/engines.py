"""Run a Nexmark query on stc, stc's jar, Flink or DuckDB, and measure what it costs."""

import hashlib
import json
import os
import platform
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent
QUERIES = [f"q{number}" for number in range(23)]
SEED = 1
STARTUP_EVENTS = 1000
JAR_STARTUP_RUNS = 3
LEAST_WORK_SHARE = 0.1  # Of a JVM's start-up. Less than that is lost in its noise.
TIME_LIMIT_SECONDS = 1800
FLINK_HEAP = "8g"
DUCKDB_READER_OPTIONS = {
    "csv": "header = false",
    "json": "format = 'newline_delimited'",
}


class RunError(Exception):
    """An engine, or a tool that it needs, did not finish cleanly."""


@dataclass(frozen=True)
class Settings:
    """What every engine is asked to do, and where it keeps its files."""

    events: int
    threads: int
    format: str
    repeat: int
    stc: str
    cache: Path


@dataclass(frozen=True)
class Usage:
    """What a whole process cost, and how much of that was fixed start-up."""

    cpu_seconds: float
    wall_seconds: float
    peak_rss_mib: float
    startup_cpu_seconds: float = 0.0
    startup_wall_seconds: float = 0.0
    mode: str = "plain"

    def rate(self, events: int) -> float:
        """Return events per CPU-second of steady work."""
        return events / (self.cpu_seconds - self.startup_cpu_seconds)


# None stands for an engine that has no version of the query.
Outcome = Usage | RunError | None
Command = Sequence[str | Path]


def digest(*parts: object) -> str:
    """Return a short cache key for the parts."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def find_program(name: str) -> Path:
    """Resolve a path, or a name on PATH."""
    found = shutil.which(name)
    if not found:
        raise RunError(f"{name} not found")
    return Path(found).absolute()


def execute(command: Command, cores: int | None = None) -> Usage:
    """Run a command to its end, on at most `cores` cores, and return its cost."""

    def confine() -> None:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
        signal.alarm(TIME_LIMIT_SECONDS)

    with tempfile.TemporaryFile("w+", errors="replace") as log:
        started = time.monotonic()
        process = subprocess.Popen(
            [find_program(str(command[0])), *command[1:]],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            preexec_fn=confine,  # noqa: PLW1509 - this program has no threads
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.monotonic() - started
        process.returncode = code = os.waitstatus_to_exitcode(status)
        if code != 0:
            log.seek(0)
            ending = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            lines = [line for line in log if not line.startswith("\tat ")]
            raise RunError(f"{ending}\n{''.join(lines[-20:])}".strip())
    return Usage(usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024)


def measure(settings: Settings, command: Command, cores: int, scratch: Path) -> Usage:
    """Return the cheapest of the repeated runs: interference only ever adds time."""
    runs = []
    for _ in range(settings.repeat):
        shutil.rmtree(scratch / "output", ignore_errors=True)
        runs.append(execute(command, cores))
    return min(runs, key=lambda run: run.cpu_seconds)


def cached_folder(folder: Path, fill: Callable[[Path], object]) -> Path:
    """Return the folder, filling it first if it is missing; never leave half of one."""
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as staging:
            draft = Path(staging, "draft")
            draft.mkdir()
            fill(draft)
            draft.rename(folder)
    return folder


def dataset(settings: Settings, events: int) -> Path:
    """Return the folder of input files, generated once and now in the page cache."""
    source = HERE / "generate.c"

    def generate(folder: Path) -> None:
        program = folder.parent / "generate"
        execute(["cc", "-O2", source, "-o", program, "-lm"])
        execute([program, str(SEED), str(events), folder, settings.format])

    name = f"data-{events}-{settings.format}-{digest(source.read_text(), SEED)}"
    folder = cached_folder(settings.cache / name, generate)
    for path in folder.iterdir():
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass
    return folder


def write_script(settings: Settings, text: str, events: int, scratch: Path) -> Path:
    """Fill in the placeholders of a script and write it to the scratch folder."""
    script = scratch / f"script-{events}.sql"
    script.write_text(
        Template(text).safe_substitute(
            DATA=dataset(settings, events),
            FORMAT=settings.format,
            OUTPUT=scratch / "output",
            READER_OPTIONS=DUCKDB_READER_OPTIONS[settings.format],
        )
    )
    return script


def streaming_sql(query: str) -> str:
    """Return the script that stc and Flink both run."""
    parts = [HERE / "tables.sql", HERE / "queries" / f"{query}.sql"]
    return "\n".join(part.read_text() for part in parts)


def run_stc(settings: Settings, query: str, scratch: Path) -> Usage:
    """Compile the query, untimed, and measure the job."""
    script = write_script(settings, streaming_sql(query), settings.events, scratch)
    job = scratch / "job"
    execute([settings.stc, "compile", script, "-o", job])
    command: Command = [job, "--threads", str(settings.threads)]
    return measure(settings, command, settings.threads, scratch)


def flink_jars() -> list[Path]:
    """Return the jars of the Flink installation."""
    home = os.environ.get("FLINK_HOME")
    jars = sorted(Path(home).absolute().glob("lib/*.jar")) if home else []
    if not jars:
        raise RunError("FLINK_HOME must name the folder that holds Flink's lib/")
    return jars


def java_command(settings: Settings, scratch: Path, *class_path: Path) -> Command:
    """Return the JVM and its flags, which are the same for Flink SQL and for stc's jar."""
    return [
        "java",
        f"-Xms{FLINK_HEAP}",
        f"-Xmx{FLINK_HEAP}",
        "-XX:MetaspaceSize=256m",
        "-XX:+UseParallelGC",
        f"-XX:ParallelGCThreads={settings.threads}",
        "-XX:+UseTransparentHugePages",
        "-XX:+ExitOnOutOfMemoryError",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        f"-Djava.io.tmpdir={scratch}",
        f"--class-path={os.pathsep.join(map(str, class_path))}",
    ]


def measure_java(settings: Settings, command: Command, scratch: Path) -> Usage:
    """The spare core lets the JIT compile alongside the job; its CPU time counts."""
    return measure(settings, command, settings.threads + 1, scratch)


def flink_launcher(settings: Settings, scratch: Path, *connectors: Path) -> Command:
    """Build FlinkRunner once and return the command that starts it."""
    source = HERE / "FlinkRunner.java"
    jars = os.pathsep.join(map(str, [*flink_jars(), *connectors]))
    classes = cached_folder(
        settings.cache / f"launcher-{digest(source.read_text(), jars)}",
        lambda folder: execute(["javac", "-cp", jars, "-d", folder, source]),
    )
    return [*java_command(settings, scratch, classes, *flink_jars(), *connectors), "FlinkRunner"]


def run_flink(settings: Settings, query: str, scratch: Path) -> Usage:
    """Measure the query in its better mode, and its start-up on a near-empty input."""
    launcher = flink_launcher(settings, scratch)
    sql = streaming_sql(query)

    def run(events: int, mode: str) -> Usage:
        script = write_script(settings, sql, events, scratch)
        command = [*launcher, script, str(settings.threads), mode]
        return replace(measure_java(settings, command, scratch), mode=mode)

    modes = ["plain", "mini-batch"] if "GROUP BY" in sql else ["plain"]
    runs = [run(settings.events, mode) for mode in modes]
    best = min(runs, key=lambda usage: usage.cpu_seconds)
    startup = run(STARTUP_EVENTS, best.mode)
    if best.cpu_seconds < (1 + LEAST_WORK_SHARE) * startup.cpu_seconds:
        raise RunError("too few events to tell the work from start-up")
    return replace(
        best,
        startup_cpu_seconds=startup.cpu_seconds,
        startup_wall_seconds=startup.wall_seconds,
    )


def compile_jar(settings: Settings, query: str, events: int, scratch: Path) -> Path:
    """Compile the query for Flink, untimed."""
    script = write_script(settings, streaming_sql(query), events, scratch)
    execute([settings.stc, "compile", script, "--target", "flink", "-o", scratch / "job.jar"])
    return scratch / "job.jar"


def run_jar(settings: Settings, query: str, scratch: Path) -> Usage:
    """Measure the query's jar as Flink SQL is measured.

    Its work is small beside a JVM's start-up, so it gets the worse of every doubt: the cheapest of
    several start-ups is subtracted, and never so much that only noise would be left.
    """

    def run(events: int, repeat: int) -> Usage:
        jar = compile_jar(settings, query, events, scratch)
        java = java_command(settings, scratch, jar, *flink_jars())
        command = [*java, "stc.flink.Main", f"-Dparallelism.default={settings.threads}"]
        return measure_java(replace(settings, repeat=repeat), command, scratch)

    whole = run(settings.events, settings.repeat)
    startup = run(STARTUP_EVENTS, max(settings.repeat, JAR_STARTUP_RUNS))
    most_seconds = whole.cpu_seconds / (1 + LEAST_WORK_SHARE)
    return replace(
        whole,
        startup_cpu_seconds=min(startup.cpu_seconds, most_seconds),
        startup_wall_seconds=startup.wall_seconds,
        mode="plain" if startup.cpu_seconds <= most_seconds else "start-up capped",
    )


def duckdb_program() -> Path:
    """Return the DuckDB command-line program."""
    return find_program(os.environ.get("DUCKDB", "duckdb"))


def duckdb_sql(query: str) -> str | None:
    """Return the batch script, which hashes each output column so none is pruned."""
    source = HERE / "duckdb" / f"{query}.sql"
    if not source.exists():
        return None
    return (
        (HERE / "duckdb" / "tables.sql").read_text()
        + f"CREATE VIEW result AS {source.read_text()}"
        + "SELECT count(*), bit_xor(hash(COLUMNS(*))) FROM result;\n"
    )


def run_duckdb(settings: Settings, query: str, scratch: Path) -> Usage | None:
    """Measure the batch equivalent of the query, if it has one."""
    sql = duckdb_sql(query)
    if sql is None:
        return None
    setup = f"SET threads = {settings.threads}; SET preserve_insertion_order = false;\n"
    script = write_script(settings, setup + sql, settings.events, scratch)
    command: Command = [duckdb_program(), "-init", os.devnull, "-bail", "-f", script]
    return measure(settings, command, settings.threads, scratch)


ENGINES: dict[str, Callable[[Settings, str, Path], Usage | None]] = {
    "stc": run_stc,
    "jar": run_jar,
    "flink": run_flink,
    "duckdb": run_duckdb,
}
PEERS = ("flink", "duckdb")


def peer_result_path(settings: Settings, engine: str, query: str) -> Path:
    """Name a peer's saved result after everything that could change it."""
    if engine == "flink":
        sql, programs = streaming_sql(query), [find_program("java"), *flink_jars()]
    else:
        sql, programs = duckdb_sql(query) or "", [duckdb_program()]
    key = digest(
        platform.uname(),
        [(program, program.stat().st_mtime) for program in programs],
        [(HERE / n).read_text() for n in ("engines.py", "generate.c", "FlinkRunner.java")],
        sql,
        replace(settings, stc=""),
    )
    return settings.cache / f"result-{engine}-{query}-{key}.json"


def benchmark(settings: Settings, engine: str, query: str, reuse: bool) -> Outcome:
    """Run one query on one engine. A peer's result is saved, and reused on request."""
    try:
        saved = peer_result_path(settings, engine, query) if engine in PEERS else None
        if reuse and saved and saved.exists():
            return Usage(**json.loads(saved.read_text()))
        with tempfile.TemporaryDirectory(dir=settings.cache) as scratch:
            usage = ENGINES[engine](settings, query, Path(scratch))
        if saved and usage:
            saved.write_text(json.dumps(asdict(usage)))
    except (RunError, OSError) as error:
        return RunError(error)
    return usage
