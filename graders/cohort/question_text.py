"""What `grade review` shows a grader with each question."""

from collections.abc import Iterator, Sequence

from graders.cohort.marking import INCONCLUSIVE, PROPOSAL, Marked, Topic
from graders.cohort.rulings import LATENESS, RESUBMISSION
from graders.cohort.students import Student
from graders.report.layout import Line, Span, paragraph
from graders.report.text import case_lines, charge_lines, report_lines
from graders.score.report import Report
from graders.text import counted, first_few, printable

_MOST_NAMED = 30


def question_lines(topic: Topic, students: Sequence[Student], first: Marked) -> Iterator[Line]:
    names = first_few([student.name for student in students], _MOST_NAMED)
    lead = f"{counted(len(students), 'student')}, with identical findings: " * (len(students) > 1)
    yield from paragraph(lead + names, style="bold")
    if len(students) > 1:
        yield from paragraph(f"Shown for {first.student.name}.", style="dim")
    for flag in (*first.student.flags, *first.ruling.flags):
        yield from paragraph(flag, lead=[Span("Check: ", "bold yellow")])
    report = first.report
    if topic.kind == PROPOSAL:
        yield from charge_lines(next(p for p in report.proposals if p.code == topic.about), True)
    elif topic.kind == INCONCLUSIVE:
        yield from case_lines(next(c for c in report.inconclusive if c.name == topic.about))
    elif topic.kind == LATENESS:
        yield from paragraph(
            "The download marks this as late, but gives no time. Look it up on the platform, "
            "and enter the days past this student's own deadline. Until then it costs nothing."
        )
    else:
        yield []
        yield from report_lines(report)
    if topic.kind == RESUBMISSION:
        yield []
        yield from paragraph("Above is the new work, scored without the earlier decisions.")


def source_lines(report: Report) -> Iterator[Line]:
    for name, text in report.sources.items():
        yield from paragraph(name, style="bold")
        for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
            yield [Span(f"{number:>5} │ ", "dim"), Span(printable(line).expandtabs(4))]
