"""Runs a job with --http on loopback, feeds its standard input, and reads what it serves."""

import contextlib
import http.client
import json
import re
import socket
import subprocess
import time

from conftest import ENVIRONMENT

CLICKS = """
SET 'table.local-time-zone' = 'UTC';
CREATE TABLE clicks (
  page STRING, epoch BIGINT, ts AS TO_TIMESTAMP_LTZ(epoch, 0), WATERMARK FOR ts AS ts
) WITH ('connector' = 'stdin', 'format' = 'csv');
"""
COUNTS = """
SELECT page, window_end, COUNT(*) AS n
FROM TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '10' SECOND)
GROUP BY page, window_start, window_end;
"""

# Markup, the escapes of JSON and of Prometheus, and what would end the page's first status.
ODD_NAME = '</script><img src=x onerror="alert(1)"><!-- \\ "quoted" &amp; 表\nnext'
ODD_NAMES = f"""
SET 'pipeline.name' = '{ODD_NAME}';
CREATE TABLE `{ODD_NAME}` (`<b>n</b>` INT) WITH ('connector' = 'stdin', 'format' = 'csv');
SELECT `<b>n</b>`, COUNT(*) FROM `{ODD_NAME}` GROUP BY `<b>n</b>`;
"""

# Rows flow from one source, and no window fires as long as standard input is silent.
STALLED = f"""{CLICKS}
CREATE TABLE visits (
  page STRING, ts AS CURRENT_ROW_TIMESTAMP(), WATERMARK FOR ts AS ts
) WITH ('connector' = 'datagen', 'rows-per-second' = '100');
SELECT window_end, COUNT(*) AS n
FROM TUMBLE((SELECT ts FROM clicks UNION ALL SELECT ts FROM visits), DESCRIPTOR(ts), INTERVAL '1' SECOND)
GROUP BY window_start, window_end;
"""


def wait_for(condition, seconds=60):
    """Returns the first value of condition() that is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


class ServedJob:
    def __init__(self, process):
        self.process = process
        line = process.stderr.readline()
        found = re.fullmatch(r"serving (http://\[?(.*?)\]?:(\d+)/)\n", line)
        assert found, line
        self.url, self.host, self.port = found[1], found[2], int(found[3])

    def feed(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def finish(self):
        """Ends the input, and returns the output."""
        output, errors = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, errors
        return output

    def request(self, path, method="GET", **headers):
        with contextlib.closing(http.client.HTTPConnection(self.host, self.port, 60)) as client:
            client.request(method, path, headers=headers)
            reply = client.getresponse()
            reply.text = reply.read().decode()
            return reply

    def connect(self):
        return socket.create_connection((self.host, self.port), timeout=60)

    def status(self):
        return json.loads(self.request("/status.json").text)

    def wait_for_status(self, holds):
        return wait_for(lambda: (status := self.status())["stages"] and holds(status) and status)

    def wait_for_rows(self, count):
        return self.wait_for_status(lambda status: status["stages"][0]["rows_in"] == count)


@contextlib.contextmanager
def serving(*command, address="0", env=None, **keywords):
    words = [*map(str, command), "--format", "csv", "--http", address]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = {**ENVIRONMENT, **(env or {})}
    with subprocess.Popen(words, env=environment, encoding="utf-8", **pipes, **keywords) as process:
        try:
            yield ServedJob(process)
        finally:
            process.kill()


def serving_script(stc_path, script, *flags, **keywords):
    return serving(stc_path, "run", "--backend", "tcc", "-e", script, *flags, **keywords)
