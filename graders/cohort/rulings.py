"""What one student's entries in `decisions.yaml`, and the late policy, come to."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from graders.cohort.decisions import ANY_CONTENT, Decision, Entry
from graders.cohort.importing.students import Student
from graders.labels import Label
from graders.score.decisions import Decisions
from graders.score.late import late_cost
from graders.score.report import Term
from graders.spec.model import LatePolicy

BY_A_GRADER = "by a grader"


class TopicKind(Label):
    """Why a result waits for a grader. They are asked in this order, as one may settle the next."""

    RESUBMISSION = "resubmission"
    PROPOSAL = "proposal"
    INCONCLUSIVE = "inconclusive"
    ZERO = "zero"
    LATENESS = "lateness"


class Topic(NamedTuple):
    """Something that waits for a grader. `about` is a proposed code, or a case's name."""

    kind: TopicKind
    about: str = ""

    @property
    def label(self) -> str:
        """Its name in `grades.csv`, and under `checked` in `decisions.yaml`."""
        return f"{self.kind} {self.about}".strip()


class Ruling(NamedTuple):
    """All that graders have decided about one student."""

    # The entries that count, as one decision.
    standing: Decision
    # The same, with lateness and `--confirm`, in the form that scoring takes.
    decisions: Decisions
    # Entries about earlier work. They do not count, and no grader has looked at them since.
    outdated: tuple[Entry, ...]
    flags: tuple[str, ...]


def ruling_on(
    student: Student, entries: Sequence[Entry], late: LatePolicy | None, confirm: frozenset[str]
) -> Ruling:
    """`confirm` holds the codes that are confirmed for the whole class."""
    current = [each for each in entries if each.content in (student.content, ANY_CONTENT)]
    outdated = _outdated(entries, current)
    flags = [
        f"The files have changed since line {entry.line} of decisions.yaml "
        f"({entry.decision.summary}), so it does not count."
        for entry in outdated
    ]
    standing = Decision()
    for entry in current:
        for code in standing.disagreements(entry.decision):
            flags.append(f"Decisions disagree on {code}. Line {entry.line} stands.")
        standing = standing.followed_by(entry.decision)
    decisions = Decisions(
        confirm=frozenset(standing.confirm) | confirm,
        waive=frozenset(standing.waive),
        add=frozenset(standing.add),
        award=frozenset(standing.award),
        comment="\n".join(dict.fromkeys(filter(None, (e.decision.comment for e in current)))),
        adjustments=_adjustments(student, standing, late),
    )
    return Ruling(standing=standing, decisions=decisions, outdated=outdated, flags=tuple(flags))


def _outdated(entries: Sequence[Entry], current: Sequence[Entry]) -> tuple[Entry, ...]:
    looked = [each.line for each in current if TopicKind.RESUBMISSION in each.decision.checked]
    since = max(looked, default=0)
    return tuple(
        each
        for each in entries
        if each not in current and each.line > since and each.decision.summary
    )


def _adjustments(student: Student, standing: Decision, late: LatePolicy | None) -> tuple[Term, ...]:
    terms = []
    if late and (lateness := _lateness(student, late, standing.days_late)):
        terms.append(lateness)
    if standing.deduct:
        terms.append(Term(BY_A_GRADER, -standing.deduct))
    return tuple(terms)


def _lateness(student: Student, policy: LatePolicy, days: int | None) -> Term | None:
    if days is not None:
        return late_cost(policy, policy.due + timedelta(days=days), ())
    if student.time is None:
        return None
    # A time without a zone is the course's own, as the deadline is.
    time = student.time.replace(tzinfo=student.time.tzinfo or policy.due.tzinfo)
    return late_cost(policy, time, student.known_as)
