"""What a student's entries in `decisions.yaml`, and the late policy, come to."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from graders.cohort.decisions_file import ANY_CONTENT, Entry
from graders.cohort.students import Student
from graders.score.decisions import Decisions
from graders.score.late import late_cost
from graders.score.report import Term
from graders.spec.model import LatePolicy
from graders.text import amount, counted

RESUBMISSION, LATENESS = "resubmission", "lateness"
BY_A_GRADER = "by a grader"


class Ruling(NamedTuple):
    decisions: Decisions
    checked: frozenset[str]
    # Entries about earlier work. They do not count, and no grader has looked at them since.
    outdated: tuple[Entry, ...]
    lateness_unknown: bool
    flags: tuple[str, ...]


def ruling_on(
    student: Student, entries: Sequence[Entry], late: LatePolicy | None, confirm: frozenset[str]
) -> Ruling:
    current = [each for each in entries if each.content in (student.content, ANY_CONTENT)]
    checked = frozenset(topic for entry in current for topic in entry.checked)
    looked = max((each.line for each in current if RESUBMISSION in each.checked), default=0)
    outdated = tuple(each for each in entries if each not in current and each.line > looked)
    outdated = tuple(filter(described, outdated))
    flags = [
        f"The files have changed since line {entry.line} of decisions.yaml "
        f"({described(entry)}), so it does not count."
        for entry in outdated
    ]
    verbs: dict[str, str] = {}
    for entry in current:
        for verb in ("confirm", "add", "waive"):
            for code in getattr(entry, verb):
                if code in verbs and (verbs[code] == "waive") != (verb == "waive"):
                    flags.append(f"Decisions disagree on {code}. Line {entry.line} stands.")
                verbs[code] = verb

    def codes(wanted: str) -> frozenset[str]:
        return frozenset(code for code, verb in verbs.items() if verb == wanted)

    days = [each.days_late for each in current if each.days_late is not None]
    deductions = [each.deduct for each in current if each.deduct is not None]
    terms = [_lateness(student, late, days[-1] if days else None)] if late else []
    terms += [Term(BY_A_GRADER, -points) for points in deductions[-1:] if points]
    decisions = Decisions(
        codes("confirm") | confirm,
        codes("waive"),
        codes("add"),
        frozenset(extra for entry in current for extra in entry.award),
        "\n".join(dict.fromkeys(entry.comment for entry in current if entry.comment)),
        tuple(filter(None, terms)),
    )
    unknown = bool(late and student.marked_late and not student.time and not days)
    return Ruling(decisions, checked, outdated, unknown and LATENESS not in checked, tuple(flags))


def known_as(student: Student) -> set[str]:
    """Everything that an extension may call the student."""
    who = student.who
    names = (student.key, who.name, who.spoken_name, who.id, who.email, who.login, who.number)
    return {each.casefold() for each in names if each}


def _lateness(student: Student, policy: LatePolicy, days: int | None) -> Term | None:
    if days is not None:
        return late_cost(policy, policy.due + timedelta(days=days), ())
    if student.time is None:
        return None
    # A time without a zone is the course's own, as the deadline is.
    time = student.time.replace(tzinfo=student.time.tzinfo or policy.due.tzinfo)
    return late_cost(policy, time, known_as(student))


def described(entry: Entry) -> str:
    """Such as `waive F; award 2`, or "" if the entry only marks something as checked."""
    verbs = ("confirm", "waive", "add", "award")
    parts = [f"{verb} {' '.join(getattr(entry, verb))}" for verb in verbs if getattr(entry, verb)]
    if entry.deduct is not None:
        parts.append(f"deduct {amount(entry.deduct)}")
    if entry.days_late is not None:
        parts.append(f"{counted(entry.days_late, 'day')} late")
    return "; ".join(parts + ["a comment"] * bool(entry.comment))
