"""The strength of the Jotto reference, and the time that a tournament takes.

Usage: python benchmarks/jotto.py WORDS

WORDS is a list such as Donald Knuth's 5,757 words from the Stanford GraphBase (sgb-words.txt).
"""

import csv
import json
import shutil
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from harness import GRADE, ROOT, SAMPLES, timed

MOST_GUESSES, PLAYERS, MOST_SECONDS = 7.40, 30, 60


def strength(words: Path, scratch: Path) -> bool:
    """Through the grader, with every word of the list as a secret."""
    spec = shutil.copytree(ROOT / "specs/jotto", scratch / "every_word") / "spec.yaml"
    text = spec.read_text("utf-8").replace("games: 100,", "games: 1000000,")
    spec.write_text(text.replace("budget: 10 min", "budget: 60 min"), "utf-8")
    options = ["--spec", spec, "--words", words, "--format", "json"]
    seconds, done = timed([*GRADE, ROOT / "reference/jotto/cpp", *options])
    measures = json.loads(done.stdout)["measures"]
    mean, games = measures["mean_guesses"], measures["total_guesses"] / measures["mean_guesses"]
    print(
        f"Reference: {mean:.3f} guesses over {games:,.0f} secrets (target {MOST_GUESSES:.2f}), "
        f"baseline {measures['baseline_mean_guesses']:.3f}; took {seconds:.0f} s"
    )
    return bool(mean <= MOST_GUESSES)


def tournament(scratch: Path) -> bool:
    """The reference and each legal C++ sample, in turn, each copy different from the others."""
    legal = [path for path in sorted(SAMPLES.glob("jotto/clean/*")) if any(path.glob("*.h"))]
    for number, player in zip(range(PLAYERS), cycle([ROOT / "reference/jotto/cpp", *legal])):
        folder = shutil.copytree(player, scratch / "class" / f"player {number}")
        with next(folder.glob("jfactory.*")).open("a") as source:
            source.write(f"\n// Player {number}\n")
    seconds, _ = timed(
        [*GRADE, "class", scratch / "class", "--spec", "jotto", "--out", scratch / "out"]
    )
    with (scratch / "out/grades.csv").open(encoding="utf-8-sig") as file:
        legal_rows = sum(
            row["status"] == "graded" and not row["codes"] for row in csv.DictReader(file)
        )
    print(f"Tournament: {legal_rows} C++ players in {seconds:.1f} s (target {MOST_SECONDS})")
    return legal_rows == PLAYERS and seconds < MOST_SECONDS


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        met = [tournament(Path(name)), strength(Path(sys.argv[1]).resolve(), Path(name))]
    sys.exit(not all(met))
