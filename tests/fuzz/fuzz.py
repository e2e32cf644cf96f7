#!/usr/bin/env python3
"""Runs fuzz targets, each for some seconds of CPU time, and prints a line for each.

What a target has learnt stays in BUILD/runs/TARGET/corpus, so a later run goes on from there.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from dictionaries import dictionary
from seeds import SEEDS

INPUTS = Path(__file__).parent / "inputs"
MEMORY = "/dev/shm"  # On a disk, the checkpoint target would spend its time waiting for fsync.
FLAGS = ["-timeout=20", "-rss_limit_mb=2048", "-max_len=1000", "-len_control=50"]
FAVOURS_QUICK_INPUTS = "-entropic_scale_per_exec_time=1"  # Over those that the target repeats.
FURTHER_FLAGS = {
    "sql": ["-max_len=2500", "-mutate_depth=2"],  # A broken script seldom mends.
    "csv": [FAVOURS_QUICK_INPUTS],
    "json": [FAVOURS_QUICK_INPUTS],
    "changes": [FAVOURS_QUICK_INPUTS],
    "avro": ["-max_len=2500"],
    "checkpoint": ["-max_len=2500"],
    "date_pattern": ["-max_len=200"],
    "text": ["-max_len=300"],
}
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "malloc_context_size=4:quarantine_size_mb=16:detect_stack_use_after_return=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def prepare(target: str, folder: Path) -> None:
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    (folder / "seeds").mkdir(parents=True)
    (folder / "corpus").mkdir(exist_ok=True)
    kept = [path.read_bytes() for path in INPUTS.glob(f"{target}/*")]
    for number, seed in enumerate({*SEEDS[target](), *kept}):
        (folder / "seeds" / str(number)).write_bytes(seed)
    (folder / "dictionary").write_text(dictionary(target))


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def stop_after(process: subprocess.Popen[bytes], seconds: int) -> float:
    """Returns the CPU time that the process had. libFuzzer's own limit counts wall time."""
    used = 0.0
    while process.poll() is None:
        used = cpu_seconds(process)
        if used >= seconds:
            process.send_signal(signal.SIGUSR1)
        time.sleep(0.5)
    return used


def fuzz(build: Path, target: str, seconds: int) -> bool:
    folder = build / "runs" / target
    prepare(target, folder)
    command = [
        *(str(build / "fuzzer"), f"--target={target}", "-print_final_stats=1"),
        *(FLAGS + FURTHER_FLAGS.get(target, [])),
        *(f"-dict={folder}/dictionary", f"-artifact_prefix={folder}/"),
        *(f"{folder}/corpus", f"{folder}/seeds"),
    ]
    with (folder / "log").open("w") as log, tempfile.TemporaryDirectory(dir=MEMORY) as scratch:
        environment = SANITIZER_OPTIONS | os.environ | {"TMPDIR": scratch}
        with subprocess.Popen(command, stderr=log, env=environment) as process:
            used = stop_after(process, seconds)
    return report(target, (folder / "log").read_text(errors="replace"), used, process.returncode)


def report(target: str, log: str, used: float, status: int) -> bool:
    if status != 0:
        print(f"{target}: A FINDING after {used:.0f} s")
        print(re.split(r"^(?:#\d+\t|INFO: ).*\n", log, flags=re.M)[-1], flush=True)
        return False
    runs = int(re.findall(r"number_of_executed_units: (\d+)", log)[-1])
    edges = re.findall(r"cov: (\d+)", log)[-1]
    print(
        f"{target}: no finding in {used:.0f} s; {runs} runs, {runs / used:.0f} a second; "
        f"{edges} edges",
        flush=True,
    )
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", choices=["all", *SEEDS], default="all")
    parser.add_argument("seconds", nargs="?", type=int, default=60)
    parser.add_argument("--build", type=Path, default=Path("build-fuzz"))
    arguments = parser.parse_args()
    targets = SEEDS if arguments.target == "all" else [arguments.target]
    results = [fuzz(arguments.build, target, arguments.seconds) for target in targets]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
