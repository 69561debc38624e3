"""Grades each sample again and again, to show that no verdict is luck.

Usage: python benchmarks/repeatability.py SPEC [--runs N] [--busy] [--same-seed] [--only TEXT]

Each run has a new seed, so a Python program draws other numbers, as any other language's does
anyway. With --same-seed the whole verbose report must be the same, not only the verdict.
"""

import argparse
import sys
from collections import Counter, defaultdict
from contextlib import nullcontext

from harness import SAMPLES, busy_cores

from graders.author.samples import samples_in, spelled, verdict_of
from graders.checks import load_spec
from graders.intake.upload import read_upload
from graders.report.text import render
from graders.spec.catalog import find_spec
from graders.workers.batch import grade_all


def main() -> int:
    parser = argparse.ArgumentParser(description="Grade each sample many times.")
    parser.add_argument("spec")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--busy", action="store_true", help="keep every core busy meanwhile")
    parser.add_argument("--same-seed", action="store_true")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", default="", help="only samples whose path holds this text")
    options = parser.parse_args()
    spec = load_spec(find_spec(options.spec))
    samples = [each for each in samples_in(SAMPLES / spec.name) if options.only in str(each.path)]
    uploads = [read_upload(sample.path) for sample in samples]
    wrong, texts = Counter[str](), defaultdict[str, set[str]](set)
    with busy_cores() if options.busy else nullcontext():
        for run in range(options.runs):
            seed = options.first_seed + (0 if options.same_seed else run)
            for sample, report in zip(samples, grade_all(spec, uploads, seed), strict=True):
                name = str(sample.path.relative_to(SAMPLES))
                texts[name].add(render(report, verbose=True) if options.same_seed else "")
                if verdict_of(report) != sample.verdict:
                    wrong[name] += 1
                    print(f"Seed {seed}: {spelled(verdict_of(report))}\n{render(report)}")
            print(f"Run {run + 1}: {wrong.total()} wrong so far", file=sys.stderr, flush=True)
    varied = [name for name, seen in texts.items() if len(seen) > 1]
    print(f"{len(samples)} samples, {options.runs} runs each: {wrong.total()} wrong verdicts.")
    if options.same_seed:
        print(f"Samples whose report varied: {', '.join(varied) or 'none'}.")
    return int(bool(wrong or varied))


if __name__ == "__main__":
    sys.exit(main())
