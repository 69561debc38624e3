"""One difference between two dialogues, and seeing that several are one slip."""

from collections.abc import Iterable
from typing import NamedTuple

from graders.compare.align import essence
from graders.compare.meaning import numbers
from graders.results import Row
from graders.spec import kinds


class Difference(NamedTuple):
    kind: str
    summary: str
    rows: range
    step: int
    # The index, in its step's output, of the line that is wrong or that follows the gap.
    line: int
    expected: str | None
    actual: str | None
    shape: str


def with_slips_joined(differences: list[Difference], labels: Iterable[Row]) -> list[Difference]:
    """`labels` are the dialogue's rows that number its steps."""
    differences = _with_moves_joined(_with_shift_found(differences, labels))
    return _without_their_blank_lines(differences)


def _with_shift_found(differences: list[Difference], labels: Iterable[Row]) -> list[Difference]:
    """Counting from 0 where the labels count from 1 is one slip, wherever the count shows."""
    shifts = {_shift(row.expected, row.actual) for row in labels} - {None}
    if shifts not in ({1}, {-1}):
        return differences
    return [
        each._replace(kind=kinds.SHIFTED_LABEL, summary="The count is off by one throughout.")
        if each.kind == kinds.WRONG_OUTPUT and _shift(each.expected, each.actual) in shifts
        else each
        for each in differences
    ]


def _shift(expected: str | None, actual: str | None) -> float | None:
    wanted, got = numbers(expected or ""), numbers(actual or "")
    return got[0] - wanted[0] if len(wanted) == 1 and got else None


def _with_moves_joined(differences: list[Difference]) -> list[Difference]:
    """A line that is missing here and left over nearby has only moved."""
    missing: dict[str, list[Difference]] = {}
    for each in differences:
        if each.kind == kinds.OMITTED_OUTPUT:
            missing.setdefault(essence(each.expected or ""), []).append(each)
    moved: dict[Difference, Difference | None] = {}
    for each in differences:
        if each.expected is None and (text := essence(each.actual or "")):
            near = (
                o for o in missing.get(text, ()) if abs(o.step - each.step) < 2 and o not in moved
            )
            if gap := next(near, None):
                summary = "This line is printed in the wrong place."
                moved[gap], moved[each] = None, each._replace(kind=kinds.WORDING, summary=summary)
    return [kept for each in differences if (kept := moved.get(each, each))]


def _without_their_blank_lines(differences: list[Difference]) -> list[Difference]:
    """A print that is left out or added takes its own blank lines with it."""
    whole_lines = {
        (each.step, each.expected is None)
        for each in differences
        if each.kind != kinds.WORDING and None in (each.expected, each.actual)
    }
    return [
        each
        for each in differences
        if each.expected or each.actual or (each.step, each.expected is None) not in whole_lines
    ]
