"""`decisions.yaml`: what graders have decided. We only ever add to its end."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from graders.cohort.students import Student
from graders.errors import SpecError, UsageError
from graders.files import read_text, write_atomically
from graders.spec.model import Rubric
from graders.spec.nodes import Node
from graders.spec.parsing import check_format, parse_yaml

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


class Entry(NamedTuple):
    student: str
    content: str
    confirm: tuple[str, ...] = ()
    waive: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    award: tuple[str, ...] = ()
    deduct: float | None = None
    days_late: int | None = None
    comment: str = ""
    # The questions of `grade review` that need not be asked again.
    checked: tuple[str, ...] = ()
    by: str = ""
    line: int = 0


ENTRY_KEYS = tuple(field.replace("_", " ") for field in Entry._fields if field != "line")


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

    def codes(key: str) -> tuple[str, ...]:
        return fields[key].choices(rubric.codes) if key in fields else ()

    if both := {*codes("waive")} & {*codes("confirm"), *codes("add")}:
        raise node.error(f"This entry both charges and waives {min(both)}.", "Remove one of them.")
    return Entry(
        student,
        content,
        codes("confirm"),
        codes("waive"),
        codes("add"),
        fields["award"].choices(rubric.extras) if "award" in fields else (),
        fields["deduct"].number() if "deduct" in fields else None,
        _days(fields["days late"]) if "days late" in fields else None,
        fields["comment"].text().strip() if "comment" in fields else "",
        fields["checked"].texts() if "checked" in fields else (),
        fields["by"].text() if "by" in fields else "",
        node.line,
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
    text += "\n" * (text[-1:] not in ("", "\n"))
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
    for key, value in zip(ENTRY_KEYS, entry, strict=False):
        if value not in (None, "", ()):
            is_list = isinstance(value, tuple)
            lines.append(
                yaml.safe_dump(
                    {key: value}, default_flow_style=None if is_list else False, allow_unicode=True
                )
            )
    return "- " + textwrap.indent("".join(lines), "  ")[2:]
