"""Times a course's own pytest file under grade and under pytest, and the cost of `requires`.

Usage: python benchmarks/suites.py [--runs N]

Each figure is the median wall time of whole processes, taken in turns. The suite has 40 tests.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from harness import GRADE, timed

CLASS_SIZE, MOST_FOR_ONE, LEAST_FOR_A_CLASS, MOST_FOR_20_CASES = 200, 1.5, 2, 2
BANK = "def withdraw(balance, amount):\n    return balance - amount\n"
TESTS = "from bank import withdraw\n" + "".join(
    f"def test_{n}():\n    assert withdraw(100, {n}) == {100 - n}\n" for n in range(40)
)
MEANS = "import pandas\ndef mean(numbers):\n    return pandas.Series(numbers).mean()\n"
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
# pytest loads none of the plugins that are installed here, which makes it quicker. It keeps no
# bytecode from round to round, since in grading each student's folder is run once.
SETTINGS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"}


def write(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def run(command: Sequence[object], folder: Path) -> None:
    timed(command, folder, SETTINGS)[1].check_returncode()


def medians(runs: int, *tasks: Callable[[], object]) -> list[float]:
    def seconds(task: Callable[[], object]) -> float:
        start = time.perf_counter()
        task()
        return time.perf_counter() - start

    rounds = [[seconds(task) for task in tasks] for _ in range(runs + 1)][1:]
    return [median(each) for each in zip(*rounds, strict=True)]


def suites(folder: Path, runs: int) -> bool:
    spec = write(folder / "spec/spec.yaml", "format: 1\ncases: {unit: {tests: test_bank.py}}")
    write(spec.with_name("test_bank.py"), TESTS)
    students = [folder / "class" / f"student {number}" for number in range(CLASS_SIZE)]
    for number, student in enumerate(students):
        write(student / "bank.py", f"{BANK}NUMBER = {number}\n")
        write(student / "test_bank.py", TESTS)
    one = partial(run, [*GRADE, "bank.py", "--spec", spec], students[0])
    ours, plain = medians(runs, one, partial(run, PYTEST, students[0]))
    print(f"One suite: grade {ours:.2f} s, pytest {plain:.2f} s, ratio {ours / plain:.2f}")

    def graded() -> None:
        with tempfile.TemporaryDirectory() as out:
            run([*GRADE, "class", "class", "--spec", spec, "--out", out], folder)
            assert Path(out, "grades.csv").read_text("utf-8").count(",1,") >= CLASS_SIZE

    def one_pytest_each() -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(partial(run, PYTEST), students))

    together, apart = medians(3, graded, one_pytest_each)
    print(
        f"A class of {CLASS_SIZE}, on all cores: grade {together:.1f} s, one pytest each "
        f"{apart:.1f} s, {apart / together:.1f} times as fast"
    )
    return ours <= MOST_FOR_ONE * plain and apart >= LEAST_FOR_A_CLASS * together


def packages(folder: Path, runs: int) -> bool:
    program = write(folder / "work/means.py", MEANS)

    def grading(cases: int) -> Callable[[], None]:
        rows = "".join(f"  c{n}: {{call: 'mean([{n}])', returns: {n}.0}}\n" for n in range(cases))
        spec = write(folder / f"{cases}.yaml", f"format: 1\nrequires: [pandas]\ncases:\n{rows}")
        return partial(run, [*GRADE, program, "--spec", spec], folder)

    one, twenty = medians(runs, grading(1), grading(20))
    print(f"With pandas: 1 case {one:.2f} s, 20 cases {twenty:.2f} s, ratio {twenty / one:.2f}")
    return twenty < MOST_FOR_20_CASES * one


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time files of tests, and required packages.")
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        results = [each(Path(name), options.runs) for each in (suites, packages)]
    sys.exit(not all(results))
