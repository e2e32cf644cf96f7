"""The server of --http: where it listens, and what it does with each kind of client."""

import base64
import contextlib
import hashlib
import random
import re
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from served_job import CLICKS, COUNTS, serving, serving_script

SCRIPT = CLICKS + COUNTS
PATHS = ["/", "/metrics", "/healthz", "/status.json"]
MOST_CONNECTIONS = 64


@pytest.fixture
def job(stc_path):
    with serving_script(stc_path, SCRIPT) as served:
        yield served


def exchange(job, request):
    """Sends the bytes, closes its side, and returns whatever comes back."""
    received = b""
    with job.connect() as client, contextlib.suppress(ConnectionError):
        client.sendall(request)
        with contextlib.suppress(OSError):  # It may have been refused already.
            client.shutdown(socket.SHUT_WR)
        while data := client.recv(1 << 16):
            received += data
    return received


def descriptors(job):
    return len(list(Path(f"/proc/{job.process.pid}/fd").iterdir()))


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("0", "127.0.0.1"),
        ("LocalHost:0", "127.0.0.1"),
        ("127.0.0.2:0", "127.0.0.2"),
        pytest.param("[::1]:0", "::1", marks=pytest.mark.skipif(not has_ipv6(), reason="no IPv6")),
    ],
)
def test_it_listens_where_it_says(stc_path, address, host):
    with serving_script(stc_path, SCRIPT, address=address) as job:
        assert job.host == host
        reply = job.request("/healthz")
        assert (reply.status, reply.text) == (200, "ok\n")


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("", "[HOST:]PORT"),
        ("localhost", "[HOST:]PORT"),
        ("localhost:", "[HOST:]PORT"),
        ("-1", "[HOST:]PORT"),
        ("[::1:80", "[HOST:]PORT"),
        ("h" * 300 + ":80", "[HOST:]PORT"),
        ("65536", "from 0 to 65535"),
        ("9" * 30, "from 0 to 65535"),
        (":8080", "0.0.0.0"),
        ("::1:8080", "brackets"),
        ("http://localhost:8080", "scheme"),
    ],
    ids=lambda text: text[:24],
)
def test_a_malformed_address_is_wrong_usage(stc, address, advice):
    assert advice in stc("run", "-e", "SELECT 1", f"--http={address}", status=2).stderr


def test_a_port_in_use_stops_the_job_before_its_first_step(job, stc):
    done = stc("run", "-e", "SELECT 1", "--http", job.port, status=1)
    assert f"127.0.0.1:{job.port}: the port is in use" in done.stderr
    assert done.stdout == ""


def test_the_next_job_gets_the_port_at_once(job, stc_path):
    job.request("/")
    job.finish()
    with serving_script(stc_path, SCRIPT, address=str(job.port)) as second:
        assert second.request("/healthz").status == 200


def test_a_compiled_job_serves(stc, tmp_path):
    stc("compile", "-e", SCRIPT, "-o", "job")
    with serving(tmp_path / "job") as job:
        assert [job.request(path).status for path in PATHS] == [200] * len(PATHS)


def test_head_has_the_length_and_no_body(job):
    answer = exchange(job, b"HEAD /healthz?probe=1 HTTP/1.0\r\n\r\n")
    assert b" 200 OK" in answer and b"Content-Length: 3\r\n" in answer
    assert answer.endswith(b"\r\n\r\n")


def test_it_only_reads_and_only_its_own_paths(job):
    for method in ["POST", "PUT", "DELETE", "PATCH", "OPTIONS", "TRACE"]:
        reply = job.request("/", method)
        assert (reply.status, reply.headers["Allow"]) == (405, "GET, HEAD")
    for path in ["/page.js", "/metrics/x", "/../README.md", "/%3Cb%3E"]:
        reply = job.request(path)
        assert reply.status == 404 and path not in reply.text


def test_loopback_answers_only_to_its_own_names(job):
    for host in ["localhost", "LOCALHOST:9", "127.0.0.1:1", "[::1]:8080"]:
        assert job.request("/metrics", Host=host).status == 200
    for host in ["site.example", "localhost.example", "127.0.0.1.example:80", "localhost:1@x", ""]:
        assert {job.request(path, Host=host).status for path in PATHS} == {403}


def test_the_policy_admits_just_what_the_page_holds(job):
    page = job.request("/")
    policy = page.headers["Content-Security-Policy"]
    digests = {
        base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        for _, text in re.findall(r"(?s)<(script|style)>(.*?)</\1>", page.text)
    }
    assert digests and set(re.findall(r"'sha256-(.*?)'", policy)) == digests
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert set(re.findall(r'(?:src|href)="(.*?)"', page.text)) == {"data:,", "metrics", "healthz"}


def test_a_request_past_the_limit_is_refused(job):
    long_header = b"GET / HTTP/1.1\r\nCookie: " + b"x" * 20000 + b"\r\n\r\n"
    long_body = b"POST / HTTP/1.1\r\nContent-Length: 1000000000\r\n\r\n"
    assert b" 400 " in exchange(job, long_header)
    assert b" 413 " in exchange(job, long_body)


def test_no_mangled_request_harms_the_job(job):
    generator = random.Random(1)
    whole = b"GET /metrics?a=b HTTP/1.1\r\nHost: [::1]:80\r\nContent-Length: 0\r\n\r\n"
    for _ in range(300):
        request = bytearray(whole)
        for _ in range(generator.randint(1, 4)):
            at = generator.randrange(len(request))
            request[at : at + generator.randint(0, 3)] = generator.randbytes(
                generator.randint(0, 2)
            )
        answer = exchange(job, request)
        assert answer == b"" or answer.startswith(b"HTTP/")
    job.feed("a,1\n")
    assert "+I,a," in job.finish()


def test_a_crowd_of_scrapers_is_served(job):
    with ThreadPoolExecutor(100) as pool:
        assert set(pool.map(lambda _: job.request("/metrics").status, range(200))) == {200}


def test_silent_clients_hold_up_neither_a_scraper_nor_the_job(job):
    before = descriptors(job)
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(job.connect()) for _ in range(2 * MOST_CONNECTIONS + 10)]
        for client in clients:
            client.sendall(b"GET / HT")
        assert job.request("/healthz").status == 200
        assert descriptors(job) < before + MOST_CONNECTIONS + 10
        assert clients[0].recv(1) == b""
        job.feed("a,1\n")
        assert "+I,a," in job.finish()


def test_it_serves_again_after_running_out_of_descriptors(job):
    job.request("/healthz")
    limits = resource.prlimit(job.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(job.process.pid, resource.RLIMIT_NOFILE, (descriptors(job) + 2, limits[1]))
    with contextlib.ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(job.connect())
    assert job.request("/healthz").status == 200
    resource.prlimit(job.process.pid, resource.RLIMIT_NOFILE, limits)
    job.finish()
