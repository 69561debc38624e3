"""The game's rules, and reading a program's colours."""

import re
from collections.abc import Iterable, Sequence

from graders import Game

TURNS = 6
# The spec gives this word to any game that calls get_word.
GIVEN_WORD = "react"
# Words of the starter's list with no letter twice, so that every colouring rule agrees on them.
GUESSES = ("blame", "corny", "judge", "shrub", "toxic", "prize", "zesty", "vigor", "query", "yield")
_COLOURS = {"🟢": "GREEN", "🟩": "GREEN", "🟡": "YELLOW", "🟨": "YELLOW", "🔴": "RED", "🟥": "RED"}
_WORD = re.compile("[a-z]{5}")
WON = ["GREEN"] * 5


def is_word(value: object) -> bool:
    return isinstance(value, str) and _WORD.fullmatch(value) is not None


def colours(answer: str, guess: str) -> list[str]:
    return [
        "GREEN" if letter == right else "YELLOW" if letter in answer else "RED"
        for letter, right in zip(guess, answer, strict=True)
    ]


def colours_in(output: str) -> list[str]:
    return [_COLOURS[symbol] for symbol in output if symbol in _COLOURS]


def fitting(words: Iterable[str], turns: Sequence[tuple[str, str]]) -> list[str]:
    """The words that would have given each guess the colours that its output shows."""
    return [
        word
        for word in dict.fromkeys(words)
        if all(colours(word, guess) == colours_in(output)[:5] for guess, output in turns)
    ]


def words_in(text: str) -> list[str]:
    return re.findall(r"\b[a-z]{5}\b", text)


def known_words(game: Game) -> list[str]:
    """Words that the program might pick."""
    return words_in("\n".join(game.sources.values()))
