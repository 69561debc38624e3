"""Each student's row in the class's results."""

from graders.cohort.fingerprints import code_fingerprint, digest
from graders.cohort.marking import Marked
from graders.cohort.mistakes import essence
from graders.cohort.students import Student
from graders.report.overview import GRADED, MISSING, UNGRADED, Grade


def missing_row(student: Student) -> Grade:
    return _unscored(student)._replace(reason="Nothing was handed in.")


def _unscored(student: Student) -> Grade:
    who = student.who
    return Grade(
        student.key,
        student.name,
        MISSING,
        id=who.id or who.login or who.number,
        email=who.email,
        flags=student.flags,
        submitted=student.time.isoformat(" ", "minutes") if student.time else "",
        submission=student.submission,
        content=student.content,
    )


def marked_row(marked: Marked) -> Grade:
    student, report, ruling, standing = marked
    decisions = ruling.decisions
    terms = {label: -round(points, 2) for label, points in report.deductions}
    causes = {
        charge.code: essence(charge.findings[0], student).headline
        for charge in report.charges
        if charge.findings
    }
    if report.lost_cases:
        causes[report.deductions[0].label] = ", ".join(report.lost_cases)
    late = [term.label for term in decisions.adjustments if term.label.endswith(" late")]
    decided = (decisions.confirm, decisions.waive, decisions.add, decisions.award)
    grade = _unscored(student)._replace(
        status=UNGRADED if report.score is None else GRADED,
        score=report.score,
        points=report.points,
        codes=tuple(report.codes),
        proposed=tuple(report.proposed),
        extras=tuple(report.extras),
        bonus=standing.bonus if standing else 0.0,
        place=standing.place or None if standing else None,
        late=late[0] if late else "marked late" * student.marked_late,
        reason=report.reason,
        review=tuple(topic.label for topic in marked.topics),
        flags=(*student.flags, *ruling.flags),
        comment=report.comment,
        terms=terms | {label: round(points, 2) for label, points in report.additions},
        causes=causes,
        decided="/".join(" ".join(sorted(each)) for each in decided),
    )
    return grade._replace(stamp=digest(code_fingerprint("report", "score"), repr((grade, report))))
