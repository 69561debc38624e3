"""The time that the review takes to save a mark and have the next student ready.

Usage: python benchmarks/review_speed.py [SIZE]

A few Wordle samples are really graded, and their runs are dealt out to a class of that size, in
which everyone already has two decisions. A step is what the page asks of a real
`grade review --web`: it posts a mark, and gets the whole page of the next student. The time that a
browser takes to draw that page is not included.
"""

import html
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, Request, build_opener

from harness import ENVIRONMENT, GRADE, ROOT, SAMPLES, timed

from graders.cohort.decisions import Decision
from graders.cohort.store import Store
from graders.review.service import Review, as_seen

BY_HAND = "rubric:\n  by hand:\n    style: {points: 5, means: Clear names.}\n"
MOST_MILLISECONDS = 200
STEPS = 100
DIRECT = build_opener(ProxyHandler({}))


def make_results(folder: Path, size: int) -> Path:
    """A results folder of that many students, with an item to mark."""
    spec = shutil.copytree(ROOT / "specs/wordle", folder / "wordle") / "spec.yaml"
    spec.write_text(spec.read_text("utf-8").replace("rubric:\n", BY_HAND), "utf-8")
    results = folder / "results"
    command = [*GRADE, "class", SAMPLES / "sample_class", "--spec", spec, "--out", results]
    timed(command)[1].check_returncode()
    store = Store(results)
    saved = store.saved()
    assert saved
    graded = [each for each in saved.course.students if each.submission]
    students = [
        graded[n % len(graded)]._replace(key=f"s{n:05}", submission=f"work{n}") for n in range(size)
    ]
    store.save(saved.course._replace(students=tuple(students)), ())
    review = Review(results, "Tia")
    for text in ("Name your functions for what they do.", "Good work."):
        review.decide(as_seen(students), Decision(comment=text))
    review.publish()
    return results


@contextmanager
def serving(results: Path) -> Iterator[str]:
    """The address of a real `grade review --web`, which opens no browser."""
    command = [*GRADE, "review", str(results), "--web", "--by", "Uma"]
    environment = ENVIRONMENT | {"BROWSER": "true"}
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        assert server.stdout
        try:
            yield next(line.strip() for line in server.stdout if "http://" in line)
        finally:
            server.kill()


def step(site: str, page: str) -> str:
    """Save a mark as the page's script does, and get the next student's page."""
    action, seen = re.findall(r'id="rubric" action="(.*?)".*?value="(.*?)"', page, re.S)[0]
    fields = {"seen": seen, "mark:style": "4", "advance": "1"}
    answer = json.loads(fetch(site, html.unescape(action), fields))
    return fetch(site, answer["go"])


def fetch(site: str, path: str, fields: dict[str, str] | None = None) -> str:
    origin = urljoin(site, "/").rstrip("/")
    data = None if fields is None else urlencode(fields).encode()
    with DIRECT.open(Request(urljoin(site, path), data, {"Origin": origin})) as response:
        return str(response.read(), "utf-8")


def run(size: int) -> bool:
    with tempfile.TemporaryDirectory() as name:
        results = make_results(Path(name), size)
        start = time.perf_counter()
        with serving(results) as site:
            page = fetch(site, "next?only=mark+style")
            opening = time.perf_counter() - start
            steps = []
            for _ in range(min(STEPS, size - 1)):
                start = time.perf_counter()
                page = step(site, page)
                steps.append((time.perf_counter() - start) * 1000)
            start = time.perf_counter()
            fetch(site, "publish", {})
            closing = time.perf_counter() - start
        assert Review(results, "Uma").progress().marked["style"] == len(steps)
    print(
        f"{size:,} students: a step takes {statistics.median(steps):.0f} ms, and at most "
        f"{max(steps):.0f} (target {MOST_MILLISECONDS}); opening takes {opening:.1f} s, "
        f"and writing the results {closing:.1f} s"
    )
    return max(steps) < MOST_MILLISECONDS


if __name__ == "__main__":
    sys.exit(not run(int(sys.argv[1]) if sys.argv[1:] else 1000))
