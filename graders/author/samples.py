"""Sample submissions, filed as `student_samples/<spec>/<verdict>/<what is special>/`.

A verdict is `clean`, or words joined by `+`: a charged code, `maybe-` and a proposed code,
`extra-` and an extra credit. Where cases have points, it is `clean` or `failing`.
"""

from pathlib import Path
from typing import NamedTuple

from graders.score.report import Report

CLEAN, FAILING = "clean", "failing"


class Sample(NamedTuple):
    path: Path
    verdict: frozenset[str]


def samples_in(folder: Path) -> list[Sample]:
    return [
        Sample(path, frozenset(path.parent.name.split("+")) - {CLEAN})
        for path in sorted(folder.glob("*/*"))
        if not path.name.startswith((".", "__"))
    ]


def verdict_of(report: Report) -> frozenset[str]:
    if report.score is None:
        return frozenset({"ungraded"})
    return frozenset(
        [
            *report.codes,
            *(f"maybe-{code}" for code in report.proposed),
            *(f"extra-{name}" for name in report.extras),
            *([FAILING] if report.lost_cases else []),
        ]
    )


def spelled(verdict: frozenset[str]) -> str:
    return "+".join(sorted(verdict, key=lambda word: ("-" in word, word))) or CLEAN
