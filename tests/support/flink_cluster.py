"""A session cluster of Flink on loopback: a JobManager and TaskManagers, each a process.

    with Cluster(folder) as cluster:
        cluster.run(compile_jar(folder, script), parallelism=3)

A job that is submitted through REST starts no JVM. Its main() runs in the JobManager, whose working
folder is the cluster's, so its script should name files by absolute paths.
"""

import contextlib
import json
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path

from flink_jars import CHEAP_FLAGS, JAVA_ENVIRONMENT, flink_class_path, run_java
from servers import Server, free_port

JOB_MANAGER = "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint"
TASK_MANAGER = "org.apache.flink.runtime.taskexecutor.TaskManagerRunner"
CLIENT = "org.apache.flink.client.cli.CliFrontend"
LOOPBACK = "127.0.0.1"
# Flink's own config.yaml opens these and more. Its client cannot start without them.
FLAGS = (*CHEAP_FLAGS, *(f"--add-opens=java.base/java.{p}=ALL-UNNAMED" for p in ("lang", "util")))
ENDS = ("FINISHED", "FAILED", "CANCELED")

SETTINGS = {
    "jobmanager.bind-host": LOOPBACK,
    "jobmanager.rpc.address": LOOPBACK,
    "rest.address": LOOPBACK,
    "rest.bind-address": LOOPBACK,
    "taskmanager.bind-host": LOOPBACK,
    "taskmanager.host": LOOPBACK,
    "restart-strategy.type": "none",
    "heartbeat.interval": "1 s",  # A killed TaskManager is missed after two.
    "slotmanager.requirement-check.delay": "0 ms",
    "web.refresh-interval": "50 ms",  # REST's answers are cached for so long.
    "metrics.fetcher.update-interval": "200 ms",
    # Flink's start scripts would work these out.
    "taskmanager.cpu.cores": 1,
    "taskmanager.memory.framework.heap.size": "128 mb",
    "taskmanager.memory.framework.off-heap.size": "128 mb",
    "taskmanager.memory.task.heap.size": "896 mb",
    "taskmanager.memory.task.off-heap.size": "0 mb",
    "taskmanager.memory.managed.size": "1 gb",
    "taskmanager.memory.network.min": "64 mb",
    "taskmanager.memory.network.max": "64 mb",
    "taskmanager.memory.jvm-metaspace.size": "256 mb",
    "taskmanager.memory.jvm-overhead.min": "192 mb",
    "taskmanager.memory.jvm-overhead.max": "192 mb",
}


class Refusal(Exception):
    """What Flink answered to a request that failed, such as one whose main() threw."""


def wait_for(condition, what, timeout=180):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return value


class Job:
    def __init__(self, cluster, identifier):
        self.cluster = cluster
        self.id = identifier

    def ask(self, path="", body=None, method=None):
        return self.cluster.ask(f"/jobs/{self.id}{path}", body, method)

    def state(self):
        return self.ask("/status")["status"]

    def failures(self):
        """The stack traces of all that has failed, whether the job recovered or not."""
        entries = self.ask("/exceptions")["exceptionHistory"]["entries"]
        return "\n".join(entry["stacktrace"] for entry in entries)

    def wait(self, state="FINISHED"):
        """Waits for the job's end, which must be that one."""
        wait_for(lambda: self.state() in ENDS, "the job's end")
        assert self.state() == state, f"{self.state()}: {self.failures()}"
        return self

    def wait_until(self, condition, what):
        """As wait_for, but the job must not end meanwhile."""

        def check():
            has_ended = self.state() in ENDS
            value = condition()
            assert value or not has_ended, f"{self.state()} before {what}: {self.failures()}"
            return value

        return wait_for(check, what)

    def wait_until_running(self):
        def is_running():
            states = [vertex["status"] for vertex in self.ask()["vertices"]]
            return "RUNNING" in states and set(states) <= {"RUNNING", "FINISHED"}

        self.wait_until(is_running, "all tasks to run")
        return self

    def checkpoint_counts(self):
        """By the keys completed, failed, restored and others."""
        return self.ask("/checkpoints")["counts"]

    def wait_for_checkpoint(self):
        """Waits until one completes that had not begun at the call."""
        counts = self.wait_until_running().checkpoint_counts()
        before = counts["completed"] + counts["in_progress"]
        self.wait_until(lambda: self.checkpoint_counts()["completed"] > before, "a checkpoint")

    def _save(self, path, body):
        request = self.wait_until_running().ask(path, body)["request-id"]
        done = wait_for(lambda: self.ask(f"/savepoints/{request}").get("operation"), "a savepoint")
        assert "location" in done, done["failure-cause"]["stack-trace"]
        return done["location"]

    def savepoint(self, folder):
        """Returns the URL of a new savepoint in the folder."""
        return self._save("/savepoints", {"target-directory": str(folder)})

    def stop(self, folder, drain=False):
        """The same, but ends the job, as `flink stop` does."""
        location = self._save("/stop", {"targetDirectory": str(folder), "drain": drain})
        self.wait()
        return location

    def cancel(self):
        self.ask("?mode=cancel", method="PATCH")
        self.wait("CANCELED")


class Cluster:
    """As a context manager, it runs meanwhile. No job restarts unless its settings ask for that."""

    def __init__(self, folder, task_managers=1, slots=4, settings=None, env=None):
        self.folder = Path(folder).resolve()
        self.first_count = task_managers
        self.task_managers = {}  # Servers, by the names that Flink knows them by.
        self.uploads = {}
        self.processes = contextlib.ExitStack()
        self.env = {**JAVA_ENVIRONMENT, **(env or {})}
        port = free_port()
        self.url = f"http://{LOOPBACK}:{port}"
        self.settings = {
            **SETTINGS,
            "rest.port": port,
            "jobmanager.rpc.port": free_port(),
            "taskmanager.numberOfTaskSlots": slots,
            **(settings or {}),
        }

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        lines = [f"{key}: {json.dumps(value)}\n" for key, value in self.settings.items()]
        (self.folder / "config.yaml").write_text("".join(lines))
        try:
            self.job_manager = self._start("jobmanager", JOB_MANAGER, self._answers)
            for _ in range(self.first_count):
                self.add_task_manager()
        except BaseException:
            self.processes.close()
            raise
        return self

    def __exit__(self, *_):
        self.processes.close()

    def _start(self, name, main_class, is_ready, *arguments):
        home = self.folder / name  # It has server.log, and all that a killed JVM leaves behind.
        home.mkdir()
        flags = [*FLAGS, "-Xmx1g", "-Dlog4j2.level=INFO", f"-Djava.io.tmpdir={home}"]
        flags += ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]  # For speed.
        command = ["java", *flags, "-cp", flink_class_path(), main_class]
        command += ["--configDir", self.folder, *arguments]
        server = Server(command, home, is_ready, env=self.env, cwd=self.folder)
        return self.processes.enter_context(server)

    def _answers(self):
        try:
            return self.ask("/overview")
        except (OSError, Refusal):
            return False

    def add_task_manager(self):
        """Returns its Server, which a test may kill."""
        name = f"taskmanager-{len(self.task_managers) + 1}"

        def has_joined():
            return any(found["id"] == name for found in self.ask("/taskmanagers")["taskmanagers"])

        naming = f"-Dtaskmanager.resource-id={name}"
        self.task_managers[name] = self._start(name, TASK_MANAGER, has_joined, naming)
        return self.task_managers[name]

    def _send(self, path, data, kind, method=None):
        request = urllib.request.Request(
            self.url + path, data, {"Content-Type": kind}, method=method
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=180) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as failure:
            raise Refusal("\n".join(json.load(failure)["errors"])) from None

    def ask(self, path, body=None, method=None):
        """A call of Flink's REST API."""
        data = None if body is None else json.dumps(body).encode()
        return self._send(path, data, "application/json", method)

    def _upload(self, jar):
        content = Path(jar).read_bytes()
        if content not in self.uploads:
            boundary = uuid.uuid4().hex
            part = 'Content-Disposition: form-data; name="jarfile"; filename="job.jar"'
            head, tail = f"--{boundary}\r\n{part}\r\n\r\n", f"\r\n--{boundary}--\r\n"
            kind = f"multipart/form-data; boundary={boundary}"
            answer = self._send("/jars/upload", head.encode() + content + tail.encode(), kind)
            self.uploads[content] = Path(answer["filename"]).name
        return self.uploads[content]

    def submit(self, jar, *arguments, parallelism=None, savepoint=None, settings=None):
        """Returns the Job without waiting for it, or raises a Refusal."""
        body = {
            "programArgsList": [str(word) for word in arguments],
            "parallelism": parallelism,
            "savepointPath": savepoint and str(savepoint),
            "flinkConfiguration": {key: str(value) for key, value in (settings or {}).items()},
        }
        return Job(self, self.ask(f"/jars/{self._upload(jar)}/run", body)["jobid"])

    def run(self, jar, *arguments, state="FINISHED", **keywords):
        """Submits the jar, and returns the Job once it has ended in that state."""
        return self.submit(jar, *arguments, **keywords).wait(state)

    def flink(self, *words, cwd=None, **keywords):
        """Flink's command, as in flink("run", "-p", 3, jar), with the keywords of run_java."""
        env = {"FLINK_CONF_DIR": str(self.folder), **keywords.pop("env", {})}
        command = ["-cp", flink_class_path(), CLIENT, *words]
        return run_java(*command, cwd=cwd or self.folder, env=env, flags=FLAGS, **keywords)
