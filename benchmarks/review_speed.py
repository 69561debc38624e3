"""The time that the review takes to save a mark and have the next student ready.

Usage: python benchmarks/review_speed.py [SIZE]

A few Wordle samples are really graded, and their runs are dealt out to a class of that size, in
which everyone already has two decisions. A step is all that a front end asks of the service: it
saves a mark, finds the next student, and gets their report, the progress and the earlier comments.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import ENVIRONMENT, GRADE, ROOT, SAMPLES

from graders.cohort.decisions import Decision
from graders.cohort.store import Store
from graders.review.service import Review, as_seen

BY_HAND = "rubric:\n  by hand:\n    style: {points: 5, means: Clear names.}\n"
MOST_MILLISECONDS = 200
STEPS = 100


def make_results(folder: Path, size: int) -> Path:
    """A results folder of that many students, with an item to mark."""
    spec = shutil.copytree(ROOT / "specs/wordle", folder / "wordle") / "spec.yaml"
    spec.write_text(spec.read_text("utf-8").replace("rubric:\n", BY_HAND), "utf-8")
    results = folder / "results"
    command = [*GRADE, "class", SAMPLES / "sample_class", "--spec", spec, "--out", results]
    subprocess.run(command, cwd=ROOT, env=ENVIRONMENT, check=True, capture_output=True)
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


def run(size: int) -> bool:
    with tempfile.TemporaryDirectory() as name:
        results = make_results(Path(name), size)
        start = time.perf_counter()
        review = Review(results, "Uma")
        student = review.next_waiting()
        opening = time.perf_counter() - start
        steps = []
        while student and len(steps) < STEPS:
            start = time.perf_counter()
            review.decide(as_seen([student]), Decision(marks={"style": 4}))
            if student := review.next_waiting(student.key):
                review.student(student.key)
            review.progress()
            review.earlier_comments()
            steps.append((time.perf_counter() - start) * 1000)
        start = time.perf_counter()
        review.publish()
        closing = time.perf_counter() - start
    print(
        f"{size:,} students: a step takes {statistics.median(steps):.0f} ms, and at most "
        f"{max(steps):.0f} (target {MOST_MILLISECONDS}); opening takes {opening:.1f} s, "
        f"and writing the results {closing:.1f} s"
    )
    return max(steps) < MOST_MILLISECONDS


if __name__ == "__main__":
    sys.exit(not run(int(sys.argv[1]) if sys.argv[1:] else 1000))
