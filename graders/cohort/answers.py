"""A grader's typed answer, as the entries that it adds to `decisions.yaml`."""

import re
from collections.abc import Collection

from graders.cohort.decisions_file import Entry
from graders.cohort.marking import PROPOSAL, ZERO, Marked, Topic
from graders.cohort.rulings import RESUBMISSION
from graders.errors import UsageError, suggest
from graders.spec.model import Spec

# Each answer's letter, and how it is offered.
ANSWERS = {
    "c": "confirm [CODE]",
    "w": "waive [CODE]",
    "k": "keep as it is",
    "r": "reapply the earlier decisions",
    "l": "late DAYS",
    "a": "add CODE",
    "x": "extra NAME",
    "d": "deduct POINTS",
    "m": "comment TEXT",
}


def offered(spec: Spec, topic: Topic) -> list[str]:
    fitting = {
        "c": topic.kind == PROPOSAL or not topic.kind,
        "k": topic.kind not in (PROPOSAL, ""),
        "r": topic.kind == RESUBMISSION,
        "l": bool(spec.late),
        "x": bool(spec.rubric.extras),
    }
    return [
        letter
        for letter in ANSWERS
        if fitting.get(letter, True) and (spec.rubric.codes or letter not in "cwa")
    ]


def entries_for(letter: str, rest: str, topic: Topic, marked: Marked, spec: Spec) -> list[Entry]:
    """Raises UsageError, which says what to type instead."""
    entry = Entry(marked.student.key, marked.student.content)
    report = marked.report
    settled = entry._replace(checked=(topic.label,))
    if letter == "k":
        return [settled]
    if letter == "r":
        again = (old._replace(content=entry.content, checked=()) for old in marked.ruling.outdated)
        return [*again, settled]
    if letter in "cw":
        absorbing = [charge.code for charge in report.charges if charge.absorbs]
        obvious = [topic.about] if topic.kind == PROPOSAL else absorbing * (topic.kind == ZERO)
        present = report.proposed + report.codes * (letter == "w")
        codes = _chosen(rest or " ".join(obvious), present, "code")
        return [entry._replace(confirm=codes) if letter == "c" else entry._replace(waive=codes)]
    if letter == "a":
        return [entry._replace(add=_chosen(rest, spec.rubric.codes, "code"))]
    if letter == "x":
        return [entry._replace(award=_chosen(rest, spec.rubric.extras, "extra credit"))]
    if letter == "l" and re.fullmatch(r"[0-9]{1,3}", rest):
        return [entry._replace(days_late=int(rest))]
    if letter == "d" and re.fullmatch(r"[0-9]{1,6}(\.[0-9]{1,2})?", rest):
        return [entry._replace(deduct=float(rest))]
    if letter == "m" and rest:
        return [entry._replace(comment=rest)]
    example = {"l": "l 2", "d": "d 2.5", "m": "m Well done."}[letter]
    raise UsageError(f"Type it like `{example}`.")


def _chosen(text: str, known: Collection[str], what: str) -> tuple[str, ...]:
    names = [each if each in known else each.upper() for each in text.replace(",", " ").split()]
    for name in names or [""]:
        if name not in known:
            problem = (
                f"'{name}' does not apply here" if name else f"Name the {what} after the letter"
            )
            raise UsageError(f"{problem}. {suggest(name, known)}")
    return tuple(names)
