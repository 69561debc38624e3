"""Times grade beside check50, pytest with pexpect, and gradescope-utils.

Usage: python benchmarks/compare.py [--runs N] [--class-rounds N] [--only TEXT] [--peers FOLDER]

Each tool is installed in an environment of its own. The runs are interleaved, each is a whole
process, and each must reach the right verdict. grade runs all of its cases, contained.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from harness import ROOT, SAMPLES, timed
from peers.dialogues import numguess_checks, wordle_checks

PEERS = Path(__file__).resolve().parent / "peers"
# Each tool's packages, then its program and arguments.
TOOLS: dict[str, tuple[list[str | Path], list[str | Path]]] = {
    "grade": ([ROOT], ["grade", "."]),
    "check50": (["check50"], ["check50", "--dev", PEERS / "check50_checks", "-o", "json"]),
    "pytest + pexpect": (
        ["pytest", "pexpect"],
        ["python", "-m", "pytest", "-q", "-p", "no:cacheprovider", PEERS / "with_pexpect.py"],
    ),
    "gradescope-utils": (["gradescope-utils"], ["python", PEERS / "with_gradescope_utils.py"]),
}
WORDLE = SAMPLES / "wordle/clean/plain/Project4.py"
# The submission, its checks, whether it is correct, and the most of check50's time we may take.
TRIALS: dict[str, tuple[Path, Callable[[], object], bool, float]] = {
    "Wordle": (WORDLE, wordle_checks, True, 0.30),
    "NumGuess": (ROOT / "reference/numguess/numguess.py", numguess_checks, True, 0.30),
    "Endless loop": (
        SAMPLES / "wordle/C/endless_loop_in_helper/Project4.py",
        wordle_checks,
        False,
        1,
    ),
}
ENDLESS_SECONDS, PATIENCE, CLASS_SIZE, CHECK50_CLASS, CLASS_FACTOR = 5, 30, 200, 20, 6


def install(folder: Path, tool: str) -> list[object]:
    packages, (program, *arguments) = TOOLS[tool]
    home = folder / tool.replace(" ", "")
    if not home.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin/pip", "install", "--quiet", *packages], check=True)
    return [home / "bin" / program, *arguments]


def run(command: list[object], folder: Path, correct: bool) -> float:
    env = {"CHECKS": str(folder.parent / "checks.json"), "PYTHONPATH": str(PEERS)}
    try:
        seconds, done = timed(command, folder, env, PATIENCE)
    except subprocess.TimeoutExpired:
        return float("inf")
    if (done.returncode == 0) != correct:
        sys.exit(
            f"{command[0]} gave the wrong verdict:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
        )
    return seconds


def laid_out(scratch: Path, trial: str) -> Path:
    submission, checks, _, _ = TRIALS[trial]
    folder = scratch / trial / "work"
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(submission, folder)
    (folder.parent / "checks.json").write_text(json.dumps(checks()), "utf-8")
    return folder


def one_submission(commands: dict[str, list[object]], scratch: Path, runs: int, only: str) -> bool:
    print(f"| Median seconds | {' | '.join(commands)} | grade / check50 |\n|---{'|--:' * 5}|")
    met = True
    for trial, (_, _, correct, share) in TRIALS.items():
        if only not in trial:
            continue
        folder = laid_out(scratch, trial)
        # The first round warms the caches. A loop that the peers sit out is run only once.
        rounds = [
            {tool: run(command, folder, correct) for tool, command in commands.items()}
            for _ in range(runs + 1 if correct else 1)
        ][correct:]
        medians = {tool: median(each[tool] for each in rounds) for tool in commands}
        ratio = medians["grade"] / medians["check50"]
        cells = (f"{s:.2f}" if s < PATIENCE else f"over {PATIENCE}" for s in medians.values())
        print(f"| {trial} | {' | '.join(cells)} | {ratio:.3f} |", flush=True)
        met &= ratio <= share and medians["grade"] <= ENDLESS_SECONDS
    return met


def whole_class(commands: dict[str, list[object]], scratch: Path, rounds: int) -> bool:
    folder = laid_out(scratch, "Wordle")
    for number in range(CLASS_SIZE):
        student = scratch / "class" / f"student {number}"
        student.mkdir(parents=True)
        (student / WORDLE.name).write_bytes(WORDLE.read_bytes() + f"\nNUMBER = {number}\n".encode())

    def grade_rate(out: str) -> float:
        seconds, done = timed([commands["grade"][0], "class", "class", "--out", out], scratch)
        done.check_returncode()
        with (scratch / out / "grades.csv").open(encoding="utf-8-sig") as table:
            if [float(row["score"]) for row in csv.DictReader(table)] != [100] * CLASS_SIZE:
                sys.exit("grade class gave a wrong verdict.")
        return CLASS_SIZE / seconds

    def check50_rate() -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda _: run(commands["check50"], folder, True), range(CHECK50_CLASS)))
        return CHECK50_CLASS / (time.perf_counter() - start)

    rates = [(grade_rate(f"results {number}"), check50_rate()) for number in range(rounds)]
    ours, theirs = median(rate for rate, _ in rates), median(rate for _, rate in rates)
    each = ", ".join(f"{one / other:.1f}" for one, other in rates)
    print(f"\nSubmissions a second in a class: grade {ours:.1f}, check50 {theirs:.2f}")
    print(f"That is {ours / theirs:.1f} times as many (round by round: {each}).")
    return ours >= CLASS_FACTOR * theirs


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time grade beside its peers.")
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--class-rounds", type=int, default=5, help="0 leaves the class out")
    parser.add_argument("--only", default="", help="only the trials whose name holds this text")
    parser.add_argument("--peers", type=Path, help="keep the environments in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        homes = (options.peers or Path(name)).resolve()
        installed = {tool: install(homes, tool) for tool in TOOLS}
        results = [
            one_submission(installed, Path(name), options.runs, options.only),
            not options.class_rounds or whole_class(installed, Path(name), options.class_rounds),
        ]
    sys.exit(not all(results))
