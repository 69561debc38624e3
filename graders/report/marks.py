"""Two texts split into the stretches that agree and those that differ, all of them visible."""

import re
import unicodedata
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from typing import NamedTuple

from graders.text import printable

SPACE = "·"
_ALIKE_ENOUGH = 0.5
# difflib's time grows faster than the square of a text's length, so it sees a window at a time.
_WINDOW = 200
# What lies beyond this many windows is marked as one difference. Nobody reads that far.
_MOST_WINDOWS = 10


class Stretch(NamedTuple):
    """A piece of one text. An empty one that differs is where the other has something more."""

    text: str
    differs: bool


class _Pair(NamedTuple):
    """A piece of the expected text, and what stands in its place."""

    expected: str
    actual: str

    @property
    def differs(self) -> bool:
        return self.expected != self.actual


def marked(expected: str, actual: str) -> tuple[list[Stretch], list[Stretch]]:
    """The stretches of the expected text and of the actual one."""
    if "".join(expected.split()) == "".join(actual.split()):
        pairs = _spaced(expected, actual)
    else:
        pairs = _aligned(expected, actual)
        shared = sum(len(pair.expected) for pair in pairs if not pair.differs)
        # Marking the chance agreements of two unlike texts would only confuse.
        if 2 * shared < _ALIKE_ENOUGH * (len(expected) + len(actual)):
            return [Stretch(visible(expected), True)], [Stretch(visible(actual), True)]
        unlike = sum(map(str.__ne__, expected, actual))
        if len(expected) == len(actual) and unlike * 2 <= len(actual):
            pairs = list(map(_Pair, expected, actual))
    changed = "".join(pair.expected + pair.actual for pair in pairs if pair.differs)
    space = SPACE if " " in changed and len(changed.strip()) < 3 else " "
    sides: tuple[list[Stretch], list[Stretch]] = [], []
    for differs, run in groupby(pairs, key=lambda pair: pair.differs):
        for side, pieces in zip(sides, zip(*run, strict=True), strict=True):
            side.append(Stretch(visible("".join(pieces)).replace(" ", space), differs))
    return sides


def _spaced(expected: str, actual: str) -> list[_Pair]:
    """Two texts that differ in white space alone, as pieces of which no letter differs."""
    pairs = []
    for first, second in zip(re.split(r"(\S)", expected), re.split(r"(\S)", actual), strict=True):
        same = sum(takewhile(bool, map(str.__eq__, first, second)))
        pairs += [_Pair(first[:same], second[:same]), _Pair(first[same:], second[same:])]
    return [pair for pair in pairs if pair.expected or pair.actual]


def _aligned(expected: str, actual: str) -> list[_Pair]:
    """Both texts, whole, as pieces that correspond, in a time proportional to their length."""
    pairs: list[_Pair] = []
    for _ in range(_MOST_WINDOWS):
        if max(len(expected), len(actual)) <= _WINDOW:
            return pairs + _compared(expected, actual)
        if same := sum(takewhile(bool, map(str.__eq__, expected, actual))):
            pairs.append(_Pair(expected[:same], actual[:same]))
            expected, actual = expected[same:], actual[same:]
        window = _compared(expected[:_WINDOW], actual[:_WINDOW])
        # A difference at the window's edge may be only the cut, so the next window sees it again.
        if len(window) > 1 and window[-1].differs:
            window.pop()
        pairs += window
        expected = expected[sum(len(pair.expected) for pair in window) :]
        actual = actual[sum(len(pair.actual) for pair in window) :]
    return [*pairs, _Pair(expected, actual)] if expected or actual else pairs


def _compared(expected: str, actual: str) -> list[_Pair]:
    blocks = SequenceMatcher(None, expected, actual, autojunk=False).get_opcodes()
    return [_Pair(expected[a:b], actual[c:d]) for _, a, b, c, d in blocks]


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
