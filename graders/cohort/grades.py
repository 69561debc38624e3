"""The table of grades: a `Grade` for each student, and `grades.csv`, which lists them."""

import csv
import io
from collections.abc import Iterable

from graders.cohort.decisions import Decision
from graders.cohort.fingerprints import code_fingerprint, digest
from graders.cohort.importing.sheets import without_formulas
from graders.cohort.importing.students import Student
from graders.cohort.mistakes import as_mistake
from graders.cohort.scoring import ScoredStudent
from graders.report.overview import Grade, Status
from graders.text import amount, printable

COLUMNS = (
    "student",
    "id",
    "email",
    "score",
    "codes",
    "proposed",
    "extras",
    "bonus",
    "place",
    "late",
    "status",
    "reason",
    "review",
    "flags",
    "comment",
    "submitted",
    "submission",
    "key",
    "content",
    "final",
    "marks",
    "decided by",
)


def missing_row(student: Student) -> Grade:
    return _unscored(student)._replace(reason="Nothing was handed in.")


def _unscored(student: Student) -> Grade:
    who = student.who
    return Grade(
        key=student.key,
        name=student.name,
        status=Status.MISSING,
        id=who.id or who.login or who.number,
        email=who.email,
        flags=student.flags,
        submitted=student.time.isoformat(" ", "minutes") if student.time else "",
        submission=student.submission,
        content=student.content,
    )


def scored_row(scored: ScoredStudent) -> Grade:
    student, report, standing = scored.student, scored.report, scored.standing
    decisions = scored.ruling.decisions
    terms = {label: -round(points, 2) for label, points in report.deductions}
    causes = {
        charge.code: as_mistake(charge.findings[0], student).headline
        for charge in report.charges
        if charge.findings
    }
    if report.lost_cases:
        causes[report.deductions[0].label] = ", ".join(report.lost_cases)
    late = [term.label for term in decisions.adjustments if term.label.endswith(" late")]
    if student.marked_late:
        late.append("marked late")
    decided = [decisions.confirm, decisions.waive, decisions.add, decisions.award]
    if by_hand := Decision(marks=decisions.marks, score=decisions.score).summary:
        decided.append(frozenset([by_hand]))
    grade = _unscored(student)._replace(
        status=Status.UNGRADED if report.score is None else Status.GRADED,
        score=report.score,
        points=report.points,
        codes=tuple(report.codes),
        proposed=tuple(report.proposed),
        extras=tuple(report.extras),
        bonus=standing.bonus if standing else 0.0,
        place=standing.place or None if standing else None,
        late=late[0] if late else "",
        reason=report.reason,
        review=tuple(topic.label for topic in scored.topics),
        flags=scored.flags,
        comment=report.comment,
        terms=terms | {label: round(points, 2) for label, points in report.additions},
        causes=causes,
        marks=decisions.marks,
        score_is_set=report.score_is_set,
        history=scored.ruling.history,
        decided="/".join(" ".join(sorted(each)) for each in decided),
    )
    return grade._replace(stamp=digest(code_fingerprint("report", "score"), repr((grade, report))))


def as_csv(grades: Iterable[Grade]) -> str:
    """The text of `grades.csv`, in which nothing can become a spreadsheet's formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([_inert(_cell(grade, column)) for column in COLUMNS] for grade in grades)
    return text.getvalue()


def _cell(grade: Grade, column: str) -> str:
    worded = {
        "student": grade.name,
        "final": "yes" if grade.is_final else "no",
        "marks": ", ".join(f"{item} {amount(points)}" for item, points in grade.marks.items()),
        "decided by": ", ".join(grade.graders),
    }
    value = worded[column] if column in worded else getattr(grade, column)
    if isinstance(value, tuple):
        return (", " if column == "review" else " ").join(value)
    if isinstance(value, int | float):
        return amount(value)
    return value or ""


def _inert(text: str) -> str:
    return without_formulas(" ".join(printable(text).split()))
