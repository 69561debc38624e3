"""`decisions.yaml`: what graders have decided. We only ever add to its end."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from graders.cohort.importing.students import Student
from graders.errors import SpecError, UsageError
from graders.files import read_text, write_atomically
from graders.spec.model import Rubric
from graders.spec.nodes import Node
from graders.spec.parsing import check_format, parse_yaml
from graders.text import amount, counted

FORMAT = 1
# As an entry's `content`: it holds whatever the student hands in.
ANY_CONTENT = "any"
_HEADING = f"""\
# Graders' decisions. Edit and merge this file freely: `grade review` only adds to its end.
# An entry has `student` and `content`, and any of `confirm`, `waive`, `add`, `award`, `deduct`,
# `days late`, `comment`, `checked` and `by`. Where entries disagree, the later one stands.
format: {FORMAT}
decisions:
"""


class Decision(NamedTuple):
    """What a grader decides about a submission. Each field is a key of `decisions.yaml`."""

    # Codes: proposals to charge, codes not to charge, and codes to charge without a finding.
    confirm: tuple[str, ...] = ()
    waive: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    # Extra credits.
    award: tuple[str, ...] = ()
    deduct: float | None = None
    days_late: int | None = None
    comment: str = ""
    # The labels of the topics that need not be asked about again.
    checked: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        """Such as `waive F; award 2`, or "" if it only marks something as checked."""
        named = {"confirm": self.confirm, "waive": self.waive, "add": self.add, "award": self.award}
        parts = [f"{verb} {' '.join(names)}" for verb, names in named.items() if names]
        if self.deduct is not None:
            parts.append(f"deduct {amount(self.deduct)}")
        if self.days_late is not None:
            parts.append(f"{counted(self.days_late, 'day')} late")
        if self.comment:
            parts.append("a comment")
        return "; ".join(parts)

    def disagreements(self, other: "Decision") -> list[str]:
        """The codes that one of the two charges and the other waives."""
        charged, charged_by_other = {*self.confirm, *self.add}, {*other.confirm, *other.add}
        return sorted(charged & {*other.waive} | charged_by_other & {*self.waive})

    def followed_by(self, later: "Decision") -> "Decision":
        """The effect of both on the score. Where they speak of one thing, the later one stands."""
        decided_again = {*later.confirm, *later.waive, *later.add}

        def codes(earlier: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
            return (*(code for code in earlier if code not in decided_again), *new)

        return Decision(
            confirm=codes(self.confirm, later.confirm),
            waive=codes(self.waive, later.waive),
            add=codes(self.add, later.add),
            award=(*self.award, *later.award),
            deduct=self.deduct if later.deduct is None else later.deduct,
            days_late=self.days_late if later.days_late is None else later.days_late,
            checked=(*self.checked, *later.checked),
        )


class Entry(NamedTuple):
    """One item of the file: a decision, the work that it is about, and who made it."""

    # The student's key, and the fingerprint of their files.
    student: str
    content: str
    decision: Decision
    by: str = ""
    # Where it starts in the file.
    line: int = 0


ENTRY_KEYS = ("student", "content", *(key.replace("_", " ") for key in Decision._fields), "by")


def read_decisions(
    path: Path, rubric: Rubric, students: Sequence[Student]
) -> dict[str, list[Entry]]:
    """Each student's entries, in the file's order."""
    contents = {student.key: student.content for student in students}
    entries = defaultdict(list)
    for node in _items(_text_of(path), path):
        entry = _read_entry(node, rubric, contents)
        entries[entry.student].append(entry)
    return dict(entries)


def _text_of(path: Path) -> str:
    return read_text(path) if path.exists() else ""


def _items(text: str, path: Path) -> list[Node]:
    top = parse_yaml(text, str(path), "the file")
    if top.is_empty:
        return []
    check_format(top, FORMAT)
    fields = top.fields(("format", "decisions"), required=("format",))
    return fields["decisions"].items() if "decisions" in fields else []


def _read_entry(node: Node, rubric: Rubric, contents: Mapping[str, str]) -> Entry:
    fields = node.fields(ENTRY_KEYS, required=("student",))
    student = fields["student"].text().strip()
    content = fields["content"].text().strip().lower() if "content" in fields else ""
    if content != ANY_CONTENT and not re.fullmatch("[0-9a-f]{12}", content):
        raise fields.get("content", node).error(
            f"The entry for {student} does not say which submission it is about.",
            f"Write `content: {contents.get(student) or '...'}` for the present one, "
            f"or `content: {ANY_CONTENT}`.",
        )
    decision = _read_decision(fields, rubric)
    if both := decision.disagreements(decision):
        raise node.error(f"This entry both charges and waives {both[0]}.", "Remove one of them.")
    by = fields["by"].text() if "by" in fields else ""
    return Entry(student=student, content=content, decision=decision, by=by, line=node.line)


def _read_decision(fields: Mapping[str, Node], rubric: Rubric) -> Decision:
    def codes(key: str) -> tuple[str, ...]:
        return fields[key].choices(rubric.codes) if key in fields else ()

    return Decision(
        confirm=codes("confirm"),
        waive=codes("waive"),
        add=codes("add"),
        award=fields["award"].choices(rubric.extras) if "award" in fields else (),
        deduct=fields["deduct"].number() if "deduct" in fields else None,
        days_late=_days(fields["days late"]) if "days late" in fields else None,
        comment=fields["comment"].text().strip() if "comment" in fields else "",
        checked=fields["checked"].texts() if "checked" in fields else (),
    )


def _days(node: Node) -> int:
    if (days := node.whole_number()) > 9999:
        raise node.error(f"Nothing is {days} days late.", "Write a number of days.")
    return days


def add_decisions(path: Path, entries: Sequence[Entry]) -> None:
    """Append as text, so that the comments and layout of people's own edits stay."""
    added = "".join(map(_as_yaml, entries))
    while True:
        before = _text_of(path)
        after = _appended(before, added, len(entries), path)
        # Another grader may have added theirs while we parsed.
        if _text_of(path) == before:
            write_atomically(path, after)
            return


def _appended(before: str, added: str, count: int, path: Path) -> str:
    had = len(_items(before, path))
    text = re.sub(r"(?m)^(decisions:) *\[ *\]", r"\1", before)
    if text and not text.endswith("\n"):
        text += "\n"
    if parse_yaml(text, str(path), "the file").is_empty:
        text += _HEADING
    elif not had and "decisions:" not in text:
        text += "decisions:\n"
    first = re.search(r"(?m)^( *)-\s", text)
    after = text + textwrap.indent(added, first[1] if first else "  ")
    try:
        if len(_items(after, path)) == had + count:
            return after
    except SpecError:
        pass
    raise UsageError(
        f"Cannot add to {path}. Put `decisions:` last in it, with each entry starting with `- `."
    )


def _as_yaml(entry: Entry) -> str:
    lines = []
    values = (entry.student, entry.content, *entry.decision, entry.by)
    for key, value in zip(ENTRY_KEYS, values, strict=True):
        if value not in (None, "", ()):
            is_list = isinstance(value, tuple)
            lines.append(
                yaml.safe_dump(
                    {key: value}, default_flow_style=None if is_list else False, allow_unicode=True
                )
            )
    return "- " + textwrap.indent("".join(lines), "  ")[2:]
