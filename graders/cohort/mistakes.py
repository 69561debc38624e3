"""What a class got wrong, grouped by sameness, and the cases that nearly everyone fails."""

from collections import Counter
from collections.abc import Iterator

from graders.cohort.importing.students import Student
from graders.cohort.scoring import ScoredStudent
from graders.report.overview import Mistake
from graders.results import Finding, Outcome
from graders.score.report import coded_findings
from graders.spec import kinds
from graders.text import listed, shorten

_NEARLY_ALL = 0.8
_FEWEST_TO_TELL = 5
_PRINTED = (kinds.WORDING, kinds.WRONG_OUTPUT, kinds.EXTRA_OUTPUT, kinds.SHIFTED_LABEL)


def as_mistake(finding: Finding, student: Student) -> Mistake:
    """The finding without what is one student's own: their name, lines and dialogue."""
    summary = finding.summary
    if student.signature:
        summary = summary.replace(student.signature, "in the roster")
    expected, actual = finding.expected, finding.actual
    if expected is None and actual is None and finding.kind not in kinds.BREAKDOWNS:
        row = next((each for each in finding.dialogue if each.differs), None)
        expected, actual = (row.expected, row.actual) if row else (None, None)
    return Mistake(
        summary=summary,
        part=finding.part,
        expected=expected and shorten(expected),
        actual=actual and shorten(actual),
        printed=finding.kind in _PRINTED,
    )


class Tally:
    """Counts a class's mistakes and failed cases, one student at a time."""

    def __init__(self) -> None:
        self._students: dict[Mistake, dict[str, None]] = {}
        self._ran: Counter[str] = Counter()
        self._failed: Counter[str] = Counter()
        self._broken = self._graded = 0

    def add(self, scored: ScoredStudent) -> None:
        report = scored.report
        for finding, code, proposed in coded_findings(report):
            mistake = as_mistake(finding, scored.student)._replace(code=code, proposed=proposed)
            self._students.setdefault(mistake, {})[scored.student.key] = None
        required = [case for case in report.cases if not case.extra]
        self._ran.update(
            case.name for case in required if case.outcome in (Outcome.PASSED, Outcome.FAILED)
        )
        self._failed.update(case.name for case in required if case.outcome == Outcome.FAILED)
        self._graded += report.score is not None
        self._broken += bool(required) and all(case.blocked for case in required)

    def mistakes(self) -> tuple[Mistake, ...]:
        found = (each._replace(students=tuple(keys)) for each, keys in self._students.items())
        return tuple(sorted(found, key=lambda each: (-len(each.students), each.code, each.summary)))

    def warnings(self) -> Iterator[str]:
        suspects: dict[tuple[int, int], list[str]] = {}
        for case, failed in self._failed.items():
            if _is_nearly_all(failed, self._ran[case]):
                suspects.setdefault((failed, self._ran[case]), []).append(f"'{case}'")
        advice = "When nearly everyone does, the spec is the likely culprit: check it first."
        for (failed, ran), cases in suspects.items():
            named = cases if len(cases) < 5 else [*cases[:3], f"{len(cases) - 3} more cases"]
            yield f"{failed} of {ran} students fail {listed(named)}. {advice}"
        if _is_nearly_all(self._broken, self._graded):
            yield f"{self._broken} of {self._graded} programs fail to run at all. {advice}"


def _is_nearly_all(count: int, total: int) -> bool:
    return total >= _FEWEST_TO_TELL and count >= _NEARLY_ALL * total
