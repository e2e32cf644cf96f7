"""An installed tree and the Debian package, as an ordinary user finds them."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from conftest import ENVIRONMENT, ROOT

ORDINARY_USER = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
FUNCTION = "CREATE FUNCTION f(x INT) RETURNS INT LANGUAGE C AS $$ return x + 1; $$; SELECT f(1)"


def output(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **keywords)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder():
    """Unlike those of pytest, it is open to every user."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.fixture(scope="module")
def moved(release_build, folder):
    output("cmake", "--install", release_build, "--prefix", folder / "first", umask=0o022)
    return (folder / "first").rename(folder / "moved, to here")


@pytest.fixture(scope="module")
def package(release_build, folder):
    fast = ["-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd"]
    output(
        "cpack", "--config", release_build / "CPackConfig.cmake", "-B", folder / "package", *fast
    )
    (path,) = (folder / "package").glob("stc_*.deb")
    return path


@pytest.fixture(scope="module")
def unpacked(package, folder):
    output("dpkg-deb", "--extract", package, folder / "unpacked")
    return folder / "unpacked/usr"


@pytest.mark.parametrize("tree", ["moved", "unpacked"])
def test_an_ordinary_user_compiles_and_runs_an_example(tree, request, folder, stc):
    prefix = request.getfixturevalue(tree)
    link, job = folder / f"{tree}-stc", folder / f"{tree}-job"
    link.symlink_to(prefix / "bin/stc")
    env = {"PATH": "/usr/bin:/bin", "TZ": ENVIRONMENT["TZ"]}
    user = {"cwd": prefix / "share/stc", "env": env, **ORDINARY_USER}
    example = "examples/sensor_windows.sql"
    expected = stc("run", example, cwd=ROOT).stdout
    assert output(link, "run", example, **user) == expected
    output(link, "compile", example, "-o", job, *["--static"] * (tree == "unpacked"), **user)
    assert output(job, **user) == expected
    assert output(link, "run", "-e", FUNCTION, "--format=changelog", **user) == "+I[2]\n"


def test_every_file_is_readable_and_names_no_folder_of_the_build(moved, release_build):
    for path in moved.rglob("*"):
        assert path.resolve().is_relative_to(moved) and path.stat().st_mode & 0o004, path
        if path.is_file():
            assert not any(
                f"{top}/".encode() in path.read_bytes() for top in (release_build, ROOT)
            ), path


def test_the_tree_is_as_the_manual_says(unpacked):
    page = (ROOT / "docs/install.md").read_text()
    paths = re.findall(r"`((?:bin|include|lib|share)/[^`]*)`", page)
    assert len(paths) > 8
    assert [path for path in paths if not (unpacked / path).exists()] == []


def test_the_package_carries_the_java_host(release_build, run, unpacked, tmp_path):
    if not (release_build / "lib/stc/flink").exists():
        pytest.skip("the Java host is not built")
    script = "CREATE TABLE o WITH ('connector' = 'print') AS SELECT 1 AS n"
    run(unpacked / "bin/stc", "compile", "-e", script, "--target", "flink", "-o", "job.jar")
    assert b"stc/flink/Main.class" in (tmp_path / "job.jar").read_bytes()


def test_the_package_names_each_shared_library_that_it_loads(package, unpacked):
    named = re.findall(r"[\w.+-]+", output("dpkg-deb", "-f", package, "Depends", "Recommends"))
    headers = output("readelf", "-d", unpacked / "bin/stc", *(unpacked / "lib/stc").glob("*.so"))
    sonames = set(re.findall(r"Shared library: \[(.*)\]", headers))
    patterns = [f"*/lib/x86_64-linux-gnu/{soname}" for soname in sonames]
    owners = {line.split(":")[0] for line in output("dpkg-query", "-S", *patterns).splitlines()}
    assert "libllvm19" in owners and owners <= set(named)


def test_each_archive_that_is_linked_has_its_notice(moved, release_build):
    cache = (release_build / "CMakeCache.txt").read_text()
    archives = re.findall(r"(?m)^STC_\w+:FILEPATH=/usr(/.*\.a)$", cache)
    listing = output("dpkg-query", "-S", *(f"*{archive}" for archive in archives))
    packages = {line.split(":")[0] for line in listing.splitlines()}
    assert "libtcc-dev" in packages
    assert packages <= {path.stem for path in (moved / "share/stc/licenses").iterdir()}
