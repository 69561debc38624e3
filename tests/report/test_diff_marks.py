"""Marking the differences between lines that are too long to compare at once."""

from difflib import SequenceMatcher

import pytest

from graders.report import marks

NUMBERS = " ".join(map(str, range(3000)))


def differences(expected, actual):
    sides = marks.marked(expected, actual)
    assert ["".join(each.text for each in side) for side in sides] == [expected, actual]
    return [(a.text, b.text) for a, b in zip(*sides, strict=True) if a.differs]


def test_differences_far_apart_are_each_marked():
    actual = NUMBERS.replace(" 700 ", " 700x ").replace(" 2900 ", " 2900yz ")
    assert differences(NUMBERS, actual) == [("", "x"), ("", "yz")]


@pytest.mark.parametrize("actual", [NUMBERS.replace(" ", ", "), NUMBERS[::-1], "", NUMBERS * 2])
def test_the_work_is_bounded_and_no_text_is_lost(monkeypatch, actual):
    sizes = []

    def matcher(junk, first, second, autojunk):
        sizes.append(len(first) * len(second))
        return SequenceMatcher(junk, first, second, autojunk)

    monkeypatch.setattr(marks, "SequenceMatcher", matcher)
    assert differences(NUMBERS, actual)
    assert sum(sizes) <= 400_000
