"""Saying in words how two lines differ, above all where the difference cannot be seen."""

import unicodedata

from graders.compare.align import essence
from graders.text import squashed

_LOOKALIKE_CATEGORIES = ("Zs", "Cf", "Cc", "Pi", "Pf", "Pd")


def character_name(character: str) -> str:
    if character == "\t":
        return "a tab"
    name = unicodedata.name(character, "control character").lower()
    curly = "curly quote, " if "quotation mark" in name else ""
    article = "an" if name[0] in "aeiou" else "a"
    return f"{article} {name} ({curly}U+{ord(character):04X})"


def is_deceptive(character: str) -> bool:
    """Whether the character is invisible, or looks like one on the keyboard."""
    return character not in " -\n" and unicodedata.category(character) in _LOOKALIKE_CATEGORIES


def explain_wording(expected: str, actual: str) -> str:
    for whose, line, other in (("Your", actual, expected), ("The expected", expected, actual)):
        if odd := next((c for c in line if c not in other and is_deceptive(c)), ""):
            return f"{whose} line has {character_name(odd)}, which is easy to miss."
    if expected.rstrip() == actual.rstrip():
        fewer = len(actual) < len(expected)
        return f"A space is {'missing' if fewer else 'left over'} at the end of the line."
    if expected.split() == actual.split() or "".join(expected.split()) == "".join(actual.split()):
        return "The spacing differs."
    if expected.casefold() == actual.casefold():
        return "Capital and small letters differ."
    if essence(expected) == essence(actual):
        same_case = "".join(filter(str.isalnum, expected)) == "".join(filter(str.isalnum, actual))
        return f"The punctuation {'differs' if same_case else 'and the capitals differ'}."
    return "The wording differs." if squashed(expected) else "The symbols differ."
