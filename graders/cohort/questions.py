"""What waits for a grader. Students with identical evidence share a question."""

from collections.abc import Iterable
from typing import NamedTuple

from graders.cohort.fingerprints import digest
from graders.cohort.marking import INCONCLUSIVE, PROPOSAL, ZERO, Marked, Marker, Topic
from graders.cohort.mistakes import essence
from graders.cohort.rulings import LATENESS, RESUBMISSION
from graders.cohort.students import Student
from graders.results import Finding

# An earlier kind's answer may settle a later one.
_ORDER = (RESUBMISSION, PROPOSAL, INCONCLUSIVE, ZERO, LATENESS)


class Question(NamedTuple):
    topic: Topic
    students: list[Student]


def open_questions(marker: Marker, students: Iterable[Student]) -> list[Question]:
    groups: dict[tuple[Topic, str], list[Student]] = {}
    for marked in map(marker.mark, students):
        for topic in marked.topics:
            evidence = digest(repr(_evidence(marked, topic)))
            groups.setdefault((topic, evidence), []).append(marked.student)
    questions = [Question(topic, students) for (topic, _), students in groups.items()]
    return sorted(questions, key=lambda each: (_ORDER.index(each.topic.kind), -len(each.students)))


def _evidence(marked: Marked, topic: Topic) -> object:
    """All that a grader is shown of one student, and so must hold for the others."""
    student, report = marked.student, marked.report

    def told(findings: Iterable[Finding]) -> list[object]:
        return [
            (essence(each, student), each.detail, each.place and each.place.text.split())
            for each in findings
        ]

    if topic.kind == PROPOSAL:
        return [told(each.findings) for each in report.proposals if each.code == topic.about]
    if topic.kind == INCONCLUSIVE:
        return [case for case in report.inconclusive if case.name == topic.about]
    if topic.kind == ZERO:
        charged = [each for charge in report.charges for each in charge.findings]
        findings = [*charged, *report.other_findings]
        # "Nothing works" reads alike for programs that have nothing in common.
        shows_code = all(each.place for each in findings)
        return report.deductions, told(findings), shows_code or student.content
    return student.key
