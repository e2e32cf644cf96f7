"""The docs describe this tree: their links and paths lead somewhere, and includes run one way."""

import re

import pytest

from conftest import ROOT

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", *MANUAL, *sorted((ROOT / "tests").glob("*/README.md"))]
FOLDERS = "cmake|codegen|compiler|docs|examples|runtime|stdlib|tests|tools"

# Each may include those before it.
PASSES = [
    "base",
    "syntax",
    "catalog",
    "infer",
    "plan",
    "binder",
    "optimizer",
    "lower",
    "api",
    "testing",
    "cli",
]
LAYERS = ["stdlib", "runtime", "codegen", *(f"compiler/{folder}" for folder in PASSES)]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def links(page):
    without_code = re.sub(r"`[^`\n]*`", "code", prose(page))
    return [link for link in re.findall(r"\]\(([^)]+)\)", without_code) if "://" not in link]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


@each_page
def test_paths_exist(page):
    """Those with a placeholder, such as NAME or *, are passed over."""
    paths = re.findall(rf"`((?:{FOLDERS})/[a-z0-9_./-]*)[` ]", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\(docs/(.*?)\)", (ROOT / "README.md").read_text())
    assert sorted(listed) == [page.name for page in MANUAL]


@pytest.mark.parametrize("layer", LAYERS)
def test_includes_run_one_way(layer):
    forbidden = LAYERS[LAYERS.index(layer) + 1 :] + ["runtime"] * (layer == "codegen")
    pattern = re.compile(rf'#include "({"|".join(forbidden + ["tests"])})/')
    files = (ROOT / layer).rglob("*.[ch]")
    assert [file for file in files if pattern.search(file.read_text())] == []
