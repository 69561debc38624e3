"""Times one piped case, in C and in Python, beside starting `python` on the same program.

Usage: python benchmarks/piped.py [--runs N]

A case's cost is the difference between grading 201 pairs and grading one, divided by 200. So it
includes reading the pair's files, running, comparing and reporting, but not start-up or the build.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import GRADE, timed

MORE_CASES, MOST_FOR_C = 200, 0.010
PROGRAMS = {
    "C": (
        "double.c",
        '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }',
    ),
    "Python": ("double.py", "import sys\nprint(2 * int(sys.stdin.read() or 0))\n"),
}


def spec_with(folder: Path, cases: int) -> Path:
    home = folder / f"spec-{cases}"
    home.mkdir()
    for number in range(cases):
        (home / f"{number}.in").write_text(f"{number}\n")
        (home / f"{number}.out").write_text(f"{2 * number}\n")
    (home / "spec.yaml").write_text("format: 1\ncases:\n  doubles: {pairs: '*.in'}\n")
    return home


def seconds(command: list[object], runs: int) -> float:
    results = [timed(command) for _ in range(runs + 1)][1:]
    for _, done in results:
        done.check_returncode()
    return median(taken for taken, _ in results)


def main(runs: int) -> bool:
    costs = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        specs = [spec_with(folder, cases) for cases in (1, 1 + MORE_CASES)]
        for language, (file, text) in PROGRAMS.items():
            (folder / file).write_text(text)
            one, many = (seconds([*GRADE, folder / file, "--spec", spec], runs) for spec in specs)
            costs[language] = (many - one) / MORE_CASES
            print(f"A piped {language} case: {costs[language] * 1000:.1f} ms")
        plain = seconds([sys.executable, folder / "double.py"], runs)
    print(f"Starting python on it: {plain * 1000:.1f} ms")
    return costs["C"] < MOST_FOR_C and costs["Python"] < plain


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time one piped case.")
    parser.add_argument("--runs", type=int, default=5)
    sys.exit(not main(parser.parse_args().runs))
