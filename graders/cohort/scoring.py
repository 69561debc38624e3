"""Scoring a class: each student's stored run, with the graders' decisions, as a report.

Reports are made one at a time, so that a class of any size fits in memory.
"""

from collections.abc import Iterator
from typing import NamedTuple

from graders.cohort.decisions import read_decisions
from graders.cohort.importing.students import Student
from graders.cohort.ranking import standings
from graders.cohort.rulings import Ruling, Topic, TopicKind, ruling_on
from graders.cohort.store import Course, Store
from graders.errors import suggest
from graders.report.overview import Standing, Standings
from graders.score.report import Report, Term, is_wiped_out
from graders.score.rubric import score
from graders.spec.model import Spec
from graders.text import counted


class ScoredStudent(NamedTuple):
    """A student's report, with the decisions behind it and what still waits for a grader."""

    student: Student
    report: Report
    ruling: Ruling
    topics: tuple[Topic, ...]
    standing: Standing | None = None

    @property
    def flags(self) -> tuple[str, ...]:
        """The doubts about this row that a grader should know of."""
        return (*self.student.flags, *self.ruling.flags)


class ClassScorer:
    """Scores the students of one course. It reads the results folder, and runs nothing."""

    def __init__(self, spec: Spec, course: Course, store: Store) -> None:
        self.spec, self.course, self.store = spec, course, store
        self.handed_in = [student for student in course.students if student.submission]
        self.reread_decisions()

    def reread_decisions(self) -> None:
        self._entries = read_decisions(self.store.decisions, self.spec.rubric, self.course.students)

    def standings(self) -> Standings | None:
        if self.spec.ranking is None:
            return None
        scored = ((student, self.score(student).report) for student in self.handed_in)
        return standings(self.spec.ranking, scored)

    def score(self, student: Student, standing: Standing | None = None) -> ScoredStudent:
        entries = self._entries.get(student.key, [])
        ruling = ruling_on(student, entries, self.spec.late, self.course.confirm)
        decisions = ruling.decisions
        if standing and standing.bonus:
            bonus = Term(f"place {standing.place}", standing.bonus)
            decisions = decisions._replace(adjustments=(*decisions.adjustments, bonus))
        report = score(self.spec, self.store.assessment(student.run), decisions)
        topics = self._topics(student, report, ruling)
        return ScoredStudent(
            student=student, report=report, ruling=ruling, topics=topics, standing=standing
        )

    def _topics(self, student: Student, report: Report, ruling: Ruling) -> tuple[Topic, ...]:
        if report.score is None:
            return ()
        topics = [Topic(TopicKind.PROPOSAL, code) for code in report.proposed]
        topics += [Topic(TopicKind.INCONCLUSIVE, case.name) for case in report.inconclusive]
        if is_wiped_out(report):
            topics.append(Topic(TopicKind.ZERO))
        is_timed = student.time or ruling.standing.days_late is not None
        if self.spec.late and student.marked_late and not is_timed:
            topics.append(Topic(TopicKind.LATENESS))
        topics = [topic for topic in topics if topic.label not in ruling.standing.checked]
        if ruling.outdated:
            topics.insert(0, Topic(TopicKind.RESUBMISSION))
        return tuple(topics)

    def warnings(self) -> Iterator[str]:
        """Warnings about decisions and a late policy that have less effect than they seem to."""
        keys = {student.key for student in self.handed_in}
        for key, entries in self._entries.items():
            if key not in keys:
                hint = suggest(key, keys)
                yield (
                    f"decisions.yaml:{entries[0].line}: There is no submission from '{key}', so "
                    f"this entry does not count. {hint if hint.startswith('Did') else ''}"
                ).strip()
        if (late := self.spec.late) is None:
            if any(e.decision.days_late for entries in self._entries.values() for e in entries):
                yield "The spec has no `late:`, so `days late` in decisions.yaml costs nothing."
            return
        names = [student.known_as for student in self.course.students]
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
