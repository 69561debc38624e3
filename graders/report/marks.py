"""Two texts split into the stretches that agree and those that differ, all of them visible."""

import unicodedata
from difflib import SequenceMatcher
from typing import NamedTuple

from graders.text import printable

SPACE = "·"
_ALIKE_ENOUGH = 0.5


class Stretch(NamedTuple):
    """An empty stretch that differs is the place where the other text has something more."""

    text: str
    differs: bool


def marked(expected: str, actual: str) -> tuple[list[Stretch], list[Stretch]]:
    matcher = SequenceMatcher(None, expected, actual, autojunk=False)
    # Marking the chance agreements of two unlike texts would only confuse.
    if matcher.ratio() < _ALIKE_ENOUGH and expected.split() != actual.split():
        return [Stretch(visible(expected), True)], [Stretch(visible(actual), True)]
    blocks = matcher.get_opcodes()
    if len(expected) == len(actual) and sum(map(str.__ne__, expected, actual)) * 2 <= len(actual):
        positions = enumerate(map(str.__eq__, expected, actual))
        blocks = [("equal" if same else "replace", i, i + 1, i, i + 1) for i, same in positions]
    changed = "".join(expected[a:b] + actual[c:d] for tag, a, b, c, d in blocks if tag != "equal")
    space = SPACE if " " in changed and len(changed.strip()) < 3 else " "
    sides: tuple[list[Stretch], list[Stretch]] = [], []
    for tag, first, last, start, stop in blocks:
        for side, text in zip(sides, (expected[first:last], actual[start:stop]), strict=True):
            shown = visible(text).replace(" ", space)
            if side and side[-1].differs == (tag != "equal"):
                shown = side.pop().text + shown
            side.append(Stretch(shown, tag != "equal"))
    return sides


def visible(text: str) -> str:
    """The text with tabs, odd spaces and zero-width characters spelled out."""
    if text.isascii():
        return printable(text).replace("\t", "\\t").replace("\n", "\\n")
    return "".join(
        ascii(character)[1:-1]
        if character != " " and unicodedata.category(character) in ("Zs", "Cf", "Cc")
        else printable(character)
        for character in text
    )
