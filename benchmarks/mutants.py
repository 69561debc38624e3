"""The share of mutants that the bundled specs catch: of all, and of those that are real faults.

Usage: python benchmarks/mutants.py [SPEC...]
"""

import sys
from pathlib import Path

import yaml

from graders.author.course import references_of
from graders.author.mutants import fates_of, mutants_of
from graders.author.verify import Check, Role, run_checks
from graders.checks import load_spec
from graders.spec.catalog import BUNDLED
from graders.spec.load import SPEC_NAME
from graders.workers.batch import grade_all

EXCUSES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
TARGET = 0.95


def measure(name: str) -> tuple[tuple[int, int, int], list[str], list[str]]:
    """The counts of mutants, caught and excused; the other survivors; and unused excuses."""
    spec = load_spec(BUNDLED / name / SPEC_NAME)
    references = references_of(spec).solutions
    # If the reference itself lost marks, every mutant would seem to be caught.
    checks = [Check(path, Role.REFERENCE) for path in references]
    for checked in run_checks(spec, checks, grade_all):
        if checked.problem:
            sys.exit(f"{checked.check.path}: {checked.problem}")
    mutants = [mutant for path in references for mutant in mutants_of(spec, path)]
    survivors = [
        f"{mutant.line}: {mutant.after or 'dropped'}"
        for mutant, fate in zip(mutants, fates_of(spec, mutants, grade_all), strict=True)
        if not fate.caught
    ]
    excused = {each for group in EXCUSES[name] for each in group["mutants"].splitlines()}
    missed = [each for each in survivors if each not in excused]
    counts = len(mutants), len(mutants) - len(survivors), len(survivors) - len(missed)
    return counts, missed, sorted(excused - {*survivors})


def row(name: str, mutants: int, caught: int, excused: int) -> str:
    shares = f"{caught / mutants:.1%} | {excused} | {caught / (mutants - excused):.1%}"
    return f"| {name} | {mutants} | {caught} | {shares} |"


def main(names: list[str]) -> int:
    if not {*names} <= EXCUSES.keys():
        sys.exit(f"Choose from: {', '.join(EXCUSES)}.")
    print("| Spec | Mutants | Caught | Raw | Excused | Without those |\n|---|--:|--:|--:|--:|--:|")
    all_counts, remarks, outdated = [], [], False
    for name in names or EXCUSES:
        counts, missed, unused = measure(name)
        print(row(name, *counts), flush=True)
        all_counts.append(counts)
        remarks += [f"Missed: {name}, line {each}" for each in missed]
        remarks += [f"Excused, but no survivor: {name}, line {each}" for each in unused]
        outdated |= bool(unused)
    mutants, caught, excused = map(sum, zip(*all_counts, strict=True))
    print(row("all", mutants, caught, excused), "", *remarks, sep="\n")
    return int(outdated or caught < TARGET * (mutants - excused))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
