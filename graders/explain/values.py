"""How a wrong value stands to the right one, where that is not plain at a glance."""

import ast
from collections import Counter
from collections.abc import Sequence

from graders.text import counted, listed

_MOST_ITEMS_NAMED, _LONGEST_ITEM = 3, 30


def how_it_differs(expected: str | None, actual: str | None) -> str:
    """Both are as a finding has them. It is "" for what cannot be read back, or says nothing."""
    try:
        wanted, got = (ast.literal_eval(text or "") for text in (expected, actual))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ""
    if isinstance(got, str) and not isinstance(wanted, str) and got == str(wanted):
        return f"It is the text {got!r}, not the value {got}."
    if isinstance(wanted, str) and isinstance(got, str):
        return _of_texts(wanted, got)
    if isinstance(wanted, list | tuple) and isinstance(got, list | tuple):
        return _of_sequences(wanted, got)
    if isinstance(wanted, int) and isinstance(got, float) and wanted == got:
        return "The number is right, but it is a float. `/` always gives one, and `//` does not."
    return ""


def shared_start(first: str, second: str) -> int:
    """How many characters two texts agree in before they first differ."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((i for i, (one, other) in pairs if one != other), min(len(first), len(second)))


def _of_texts(wanted: str, got: str) -> str:
    if wanted != got and wanted.casefold() == got.casefold():
        return "Only capital and small letters differ."
    if wanted != got and wanted.strip() == got.strip():
        return "Only the space or line break at an end differs."
    return ""


def _of_sequences(wanted: Sequence[object], got: Sequence[object]) -> str:
    ours, theirs = list(map(repr, wanted)), list(map(repr, got))
    if ours == theirs:
        kinds = type(got).__name__, type(wanted).__name__
        return (
            ""
            if kinds[0] == kinds[1]
            else "The items are right, but in a {}, not a {}.".format(*kinds)
        )
    if ours == theirs[::-1]:
        return "The items are right, but in the reverse order."
    lacking, spare = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
    if not lacking and not spare:
        return "The items are right, but their order is not."
    if not got or (lacking and spare):
        return ""
    items = list((lacking or spare).elements())
    if len(items) > _MOST_ITEMS_NAMED or max(map(len, items)) > _LONGEST_ITEM:
        return f"It has {counted(len(got), 'item')}, and should have {len(wanted):,}."
    if lacking:
        return f"It lacks {listed(items)}."
    return f"It has {counted(len(items), 'item')} too many: {listed(items)}."
