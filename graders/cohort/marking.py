"""From stored runs to reports. One is made at a time, so a class of any size fits in memory."""

from collections.abc import Iterator
from typing import NamedTuple

from graders.cohort.decisions_file import read_decisions
from graders.cohort.ranking import standings
from graders.cohort.rulings import LATENESS, RESUBMISSION, Ruling, known_as, ruling_on
from graders.cohort.store import Course, Store
from graders.cohort.students import Student
from graders.errors import suggest
from graders.report.overview import Standing, Standings
from graders.score.report import Report, Term, is_wiped_out
from graders.score.rubric import score
from graders.spec.model import Spec
from graders.text import counted

ZERO = "zero"
PROPOSAL, INCONCLUSIVE = "proposal", "inconclusive"


class Topic(NamedTuple):
    """Something that waits for a grader. `about` is a proposed code, or a case's name."""

    kind: str
    about: str = ""

    @property
    def label(self) -> str:
        return f"{self.kind} {self.about}".strip()


class Marked(NamedTuple):
    student: Student
    report: Report
    ruling: Ruling
    standing: Standing | None = None

    @property
    def topics(self) -> list[Topic]:
        report, ruling = self.report, self.ruling
        if report.score is None:
            return []
        topics = [Topic(PROPOSAL, code) for code in report.proposed]
        topics += [Topic(INCONCLUSIVE, case.name) for case in report.inconclusive]
        topics += [Topic(ZERO)] * is_wiped_out(report) + [Topic(LATENESS)] * ruling.lateness_unknown
        unchecked = [topic for topic in topics if topic.label not in ruling.checked]
        return [Topic(RESUBMISSION)] * bool(ruling.outdated) + unchecked


class Marker:
    def __init__(self, spec: Spec, course: Course, store: Store) -> None:
        self.spec, self.course, self.store = spec, course, store
        self.handed_in = [student for student in course.students if student.submission]
        self.reread_decisions()

    def reread_decisions(self) -> None:
        self._entries = read_decisions(self.store.decisions, self.spec.rubric, self.course.students)

    def standings(self) -> Standings | None:
        if self.spec.ranking is None:
            return None
        scored = ((student, self.mark(student).report) for student in self.handed_in)
        return standings(self.spec.ranking, scored)

    def mark(self, student: Student, standing: Standing | None = None) -> Marked:
        entries = self._entries.get(student.key, [])
        ruling = ruling_on(student, entries, self.spec.late, self.course.confirm)
        decisions = ruling.decisions
        if standing and standing.bonus:
            bonus = Term(f"place {standing.place}", standing.bonus)
            decisions = decisions._replace(adjustments=(*decisions.adjustments, bonus))
        report = score(self.spec, self.store.assessment(student.run), decisions)
        return Marked(student, report, ruling, standing)

    def warnings(self) -> Iterator[str]:
        """About decisions and a late policy that do not have the effect that they seem to."""
        keys = {student.key for student in self.handed_in}
        for key, entries in self._entries.items():
            if key not in keys:
                hint = suggest(key, keys)
                yield (
                    f"decisions.yaml:{entries[0].line}: There is no submission from '{key}', so "
                    f"this entry does not count. {hint if hint.startswith('Did') else ''}"
                ).strip()
        if (late := self.spec.late) is None:
            if any(each.days_late for entries in self._entries.values() for each in entries):
                yield "The spec has no `late:`, so `days late` in decisions.yaml costs nothing."
            return
        names = [known_as(student) for student in self.course.students]
        for who in late.extensions:
            if (count := sum(who.casefold() in each for each in names)) != 1:
                yield (
                    f"The extension for '{who}' fits {counted(count, 'student')}. "
                    "Name the student by the key in grades.csv."
                )
        if untimed := sum(student.time is None for student in self.handed_in):
            yield (
                f"The download gives no time for {counted(untimed, 'submission')}, so lateness "
                "costs there only where a grader enters `days late`."
            )
