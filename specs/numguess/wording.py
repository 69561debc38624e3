"""What a correct program prints, worked out from the guidelines' example in the spec."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache

HIGH, LOW, NOT_A_NUMBER, OUT_OF_RANGE = "high", "low", "not a number", "out of range"
_NAME = "PLAYER NAME"
_ALIKE = 0.8
_OTHER_WORDS = {
    NOT_A_NUMBER: r"plain wrong|not a (valid )?(number|integer)",
    OUT_OF_RANGE: r"out of (the )?(range|bounds)",
    HIGH: r"\btoo? (hi|big|large|much)|\b(lower|smaller)\b",
    LOW: r"\btoo? (lo|small|little)|\b(higher|bigger|larger)\b",
}


class Wording:
    def __init__(self, messages: Mapping[str, str]) -> None:
        self._messages = messages
        turns = re.split(r"<<.*>>\n", messages["example"])
        self.welcome, self._greeting, self._start, high, low, self._win, self.goodbye = turns
        prompt = high.rpartition("\n")[2]
        self.answers = {
            HIGH: high,
            LOW: low,
            **{name: f"{messages[name]}\n{prompt}" for name in (NOT_A_NUMBER, OUT_OF_RANGE)},
        }
        self._meanings = {text: meaning for meaning, text in self.answers.items()}

    def greeting(self, name: str) -> str:
        return self._greeting.replace(_NAME, name)

    def start(self, limit: int) -> str:
        return re.sub(r"\d+(?!.*\d)", str(limit), self._start)

    def win(self, name: str, tries: int, limit: int) -> str:
        if tries == 1:
            text = re.sub(r"\d+ \w+", self._messages["one try"], self._win)
        else:
            text = re.sub(r"\d+", str(tries), self._win)
        closing = self._messages[rating(tries, limit)]
        return text.replace(_NAME, name).replace("CUSTOM MESSAGE", closing)

    def meaning(self, output: str) -> str | None:
        """Which answer to a guess this is, even if it is misspelt or has other lines around it."""
        return self._meanings.get(output) or _nearest(output, tuple(self.answers.items()))


def rating(tries: int, limit: int) -> str:
    """The name of the closing message. The order of the tests is a ruling."""
    maximum = limit.bit_length()
    if tries == 1:
        return "one guess"
    if tries > limit:
        return "over the limit"
    if tries <= maximum:
        return "under the maximum" if tries < maximum else "the maximum"
    return "a little over" if tries * 10 <= maximum * 11 else "far over"


@lru_cache(maxsize=64)
def letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text[:300].lower())


@lru_cache(maxsize=256)
def _nearest(output: str, answers: tuple[tuple[str, str], ...]) -> str | None:
    alike, meaning = max(
        (SequenceMatcher(None, letters(line), letters(text.split("\n")[0])).ratio(), meaning)
        for line in output.split("\n")[:20]
        for meaning, text in answers
    )
    if alike >= _ALIKE:
        return meaning
    return next(
        (key for key, words in _OTHER_WORDS.items() if re.search(words, output, re.I)), None
    )
