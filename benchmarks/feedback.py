"""How well and how fast a wrong Wordle is explained.

    python benchmarks/feedback.py [--lines | --times]

Lines: of the samples that differ from a clean one in a single line, how many have a finding whose
place is that line. Where the line was deleted, either of its neighbours counts.
Times: the whole `grade` command on each wrong sample, and on a clean one.
"""

import difflib
import json
import resource
import statistics
import sys
from pathlib import Path

from harness import GRADE, SAMPLES, timed

WORDLE = SAMPLES / "wordle"
CLEAN_RUNS = 11
LIMIT = 2.0


def changed_lines(sample: Path) -> set[int]:
    """The line in which it differs from some clean sample, if there is just one."""
    lines = sample.read_text("utf-8").splitlines()
    for clean in sorted(WORDLE.glob("clean/*/*.py")):
        matcher = difflib.SequenceMatcher(None, clean.read_text("utf-8").splitlines(), lines, False)
        changes = [each for each in matcher.get_opcodes() if each[0] != "equal"]
        if len(changes) == 1:
            _, start, stop, own_start, own_stop = changes[0]
            if max(stop - start, own_stop - own_start) == 1:
                return {own_stop} if own_stop > own_start else {own_start, own_start + 1}
    return set()


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def grade(sample: Path) -> tuple[float, float, set[int]]:
    """The wall time, the CPU time, and the lines to which the report sends its student."""
    before = cpu_of_children()
    seconds, result = timed([*GRADE, sample, "--spec", "wordle", "--format", "json"])
    places = [finding["place"] for finding in json.loads(result.stdout)["findings"]]
    return seconds, cpu_of_children() - before, {place["line"] for place in places if place}


def main() -> None:
    wrong = [
        sample
        for sample in sorted(WORDLE.glob("*/*/*.py"))
        if not sample.parts[-3].startswith(("clean", "extra"))
    ]
    single = {sample: lines for sample in wrong if (lines := changed_lines(sample))}
    results = {sample: grade(sample) for sample in (single if "--lines" in sys.argv else wrong)}

    def name(sample: Path) -> str:
        return sample.parent.relative_to(WORDLE).as_posix()

    if "--times" not in sys.argv:
        missed = [sample for sample, lines in single.items() if not lines & results[sample][2]]
        print(f"Sent to the changed line: {len(single) - len(missed)} of {len(single)}")
        for sample in missed:
            print(f"  missed: {name(sample)}")
    if "--lines" not in sys.argv:
        clean = [grade(WORDLE / "clean/plain/Project4.py") for _ in range(CLEAN_RUNS)]
        for label, runs in (("A clean Wordle", clean), ("A wrong one", list(results.values()))):
            wall, cpu = (
                statistics.median(e[0] for e in runs),
                statistics.median(e[1] for e in runs),
            )
            print(f"{label}: median {wall:.2f} s ({cpu:.2f} s of CPU), of {len(runs)} runs")
        quick = sum(seconds <= LIMIT for seconds, _, _ in results.values())
        print(f"Within {LIMIT:g} s: {quick} of {len(results)}. The slowest:")
        for sample in sorted(results, key=lambda sample: -results[sample][1])[:8]:
            print(f"  {results[sample][0]:.2f} s ({results[sample][1]:.2f} of CPU) {name(sample)}")


if __name__ == "__main__":
    main()
