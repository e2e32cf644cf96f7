"""The page of --http, in Chromium."""

import itertools
import json
import random

import pytest

from browser import chromium
from served_job import CLICKS, COUNTS, ODD_NAME, ODD_NAMES, STALLED, serving_script, wait_for

# Whether an edge passes through a card, going by points along it.
CROSSES_A_CARD = """
[...document.querySelectorAll(".edge")].some((edge) =>
  [...Array(49).keys()].map((i) => edge.getPointAtLength(edge.getTotalLength() * (i + 1) / 50))
    .some(({ x, y }) => [...document.querySelectorAll(".card")].some((card) =>
      x > card.offsetLeft + 1 && x < card.offsetLeft + card.offsetWidth - 1 &&
      y > card.offsetTop + 1 && y < card.offsetTop + card.offsetHeight - 1)))
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def tile(browser, label):
    return browser.texts(".tile .value")[browser.texts(".tile > :first-child").index(label)]


def test_it_follows_the_job_and_asks_nobody_else(browser, stc_path):
    with serving_script(stc_path, CLICKS + COUNTS) as job:
        job.wait_for_rows(0)
        browser.open(job.url)
        assert browser.texts("#state") == ["running"] and browser.texts(".notice") == []
        assert browser.texts(".card b")[0] == "scan clicks"
        assert (len(browser.boxes(".card")), len(browser.boxes(".edge"))) == (3, 2)
        assert (tile(browser, "Read"), tile(browser, "Watermark")) == ("0/s", "none yet")

        job.feed("a,1\n" * 1200 + "a,12\nlate,3\n")
        wait_for(lambda: tile(browser, "Read") != "0/s")
        wait_for(lambda: tile(browser, "Late rows") == "1")
        assert "1,202" in browser.texts("#pipeline-1")[0]
        assert "1970-01-01 00:00:12" in browser.texts("#pipeline-2")[0]

        assert browser.complaints() == []
        asked = {sent["request"]["url"] for sent in browser.happened("Network.requestWillBeSent")}
        assert asked - {"data:,"} == {job.url, job.url + "status.json"}


def test_it_says_when_the_job_has_gone_and_finds_the_next(browser, stc_path):
    with serving_script(stc_path, CLICKS + COUNTS) as job:
        job.wait_for_rows(0)
        browser.open(job.url)
        job.finish()
    assert "has ended" in wait_for(lambda: browser.texts("#gone"))[0]
    assert browser.texts("#state") == ["gone"] and len(browser.boxes(".card")) == 3
    with serving_script(stc_path, CLICKS + "SELECT * FROM clicks", address=str(job.port)):
        wait_for(lambda: len(browser.boxes(".card")) == 2)
        assert browser.texts("#gone") == []


def test_names_stay_text(browser, stc_path):
    with serving_script(stc_path, ODD_NAMES) as job:
        job.wait_for_rows(0)
        browser.open(job.url)
        assert browser.texts("h1") == [ODD_NAME]
        assert "<b>n</b>" in browser.texts(".operator")[0]
        assert browser.boxes("img, .operator b") == [] and browser.complaints() == []


def test_a_stall_names_its_source(browser, stc_path):
    with serving_script(stc_path, STALLED) as job:
        browser.open(job.url)
        assert "clicks" in wait_for(lambda: browser.texts("#diagnosis"))[0]
        assert browser.texts("#state") == ["stalled"]
        assert browser.texts(".card.stalled b") == ["scan clicks", "window aggregate"]


def test_the_partitions_that_hold_time_back_come_first(browser, stc_path):
    """The page is handed a status with the partitions that a Kafka source would have."""
    with serving_script(stc_path, CLICKS + COUNTS) as job:
        status = job.wait_for_rows(0)
        browser.open(job.url)
    partitions = [{"name": f"t-{i}", "watermark_ms": 100 - i, "quiet_ms": 0} for i in range(20)]
    partitions[19]["is_idle"] = True
    del partitions[3]["watermark_ms"]
    status["stages"][0]["partitions"] = partitions
    wait_for(lambda: browser.texts("#gone"))  # No answer can replace the status after this.
    browser.evaluate(f"show({json.dumps(status)})")
    names = browser.texts(".partition > :first-child")
    assert names[:2] == ["t-3", "t-18"] and names[-1] == "and 8 more partitions"


def test_a_slow_reader_shows_as_backpressure(browser, stc_path):
    script = """CREATE TABLE t (s STRING) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000');
                SELECT * FROM t"""
    with serving_script(stc_path, script) as job:  # Nobody reads its output.
        browser.open(job.url)
        wait_for(lambda: browser.boxes(".pressed"))


def test_it_has_a_light_and_a_dark_form(browser, stc_path):
    with serving_script(stc_path, CLICKS + COUNTS) as job:
        for scheme, is_dark in [("light", False), ("dark", True)]:
            browser.open(job.url, scheme=scheme)
            color = browser.evaluate("getComputedStyle(document.body).backgroundColor")
            assert (int(color[4:].split(",")[0]) < 128) == is_dark


def test_time_left_goes_by_the_pace_and_not_by_what_was_read_before_a_restore(browser, stc_path):
    with serving_script(stc_path, CLICKS + COUNTS) as job:
        browser.open(job.url)
        shown = browser.evaluate("""{
            const first = statuses.at(-1);
            show({ ...first, progress: 0.75, uptime_ms: first.uptime_ms + 1000 });
            show({ ...first, progress: 0.875, uptime_ms: first.uptime_ms + 21000 });
            byId("progress").textContent;
        }""")
        assert "87% read, about 20 s left" in shown


def tangled_script(seed):
    """Views that group and join earlier ones, of which the last few are written."""
    generator = random.Random(seed)
    source = "(k INT, n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1')"
    lines = [f"CREATE TABLE v{i} {source};" for i in range(5)]
    for i in range(5, 28):
        a, b = generator.sample(range(max(0, i - 8), i), 2)
        grouped = f"SELECT k + {i} AS k, MAX(n) AS n FROM v{a} GROUP BY k + {i}"
        joined = f"SELECT a.k, a.n - b.n AS n FROM v{a} a JOIN v{b} b ON a.k = b.k + {i}"
        lines.append(f"CREATE VIEW v{i} AS {generator.choice([grouped, joined, joined])};")
    lines += [
        f"CREATE TABLE s{i} (k INT, n BIGINT) WITH ('connector' = 'blackhole');" for i in range(4)
    ]
    inserts = "".join(f"INSERT INTO s{i} SELECT * FROM v{24 + i};" for i in range(4))
    return "\n".join([*lines, f"EXECUTE STATEMENT SET BEGIN {inserts} END;"])


def overlap(a, b):
    across = a["left"] < b["right"] and b["left"] < a["right"]
    return across and a["top"] < b["bottom"] and b["top"] < a["bottom"]


@pytest.mark.parametrize(("seed", "width"), [(1, 1280), (2, 1920), (3, 390)])
def test_a_large_plan_is_laid_out_clearly(browser, stc_path, seed, width):
    with serving_script(stc_path, tangled_script(seed)) as job:
        stages = job.wait_for_status(lambda _: True)["stages"]
        browser.open(job.url, width=width)
        cards = browser.boxes(".card")
        assert len(cards) == len(stages) > 15
        assert len(browser.boxes(".edge")) == sum(len(set(stage["inputs"])) for stage in stages)
        assert not any(overlap(a, b) for a, b in itertools.combinations(cards, 2))
        assert not browser.evaluate(CROSSES_A_CARD)
        assert browser.evaluate("document.documentElement.scrollWidth") <= width
        assert browser.complaints() == []
