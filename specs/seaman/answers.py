"""Answers that are worth a try at a question whose words we do not understand."""

import re
from collections.abc import Iterable

from graders import Game

# A move is a line to type, or one of these, which a grader's answers may use too.
WHOLE, WHOLE_IN_CAPITALS = "{word}", "{WORD}"
SPELLED, SPELLED_IN_CAPITALS = "{letters}", "{LETTERS}"
LENGTH = "{length}"
# For a program that asks after each letter whether there is another.
SPELLED_WITH_YES = "{letters, y}"
SPELLING_MOVES = (SPELLED, SPELLED_IN_CAPITALS, SPELLED_WITH_YES)
WORD_MOVES = (WHOLE, WHOLE_IN_CAPITALS, *SPELLING_MOVES)

# As a number of lives, this is the handout's.
NUMBER = "6"
NAMES = ("Sam", "Robin", "Alex")
# It shares no letter with a word that we enter, so it is neither the word nor a hit.
WRONG_WORD = "crumb"

_MOST_OFFERED, _MOST_COMPARED = 5, 4
_MENU_ITEM = r"(?m)^\W*(\d|[A-Za-z]) ?(?:[).:=\]]|-+>?) *[^\W\d_]{2}|[(\[](\w)[)\]]"
_CHOICES = r"[^\W\d_]+(?: ?[/|,] ?[^\W\d_]+)+"
_QUOTED = r"""(?<!\w)['"«„“](\w{1,10})['"»“”]"""
_STANDS_OUT = r"\b(?:\d{1,2}|[A-Z]{1,5})\b"
_COMPARED = r"""(?:[=!]=|\beq\b|\bne\b|\bcase\b|\bin\b|(?i:equals|startswith|cmp)\w*\(\w*,?)"""
_COMPARED += r"""[ (\[]*['"]([^\W\d_]{1,10})['"]"""


def lines_of(move: str, word: str) -> list[str]:
    """The lines that a move types in a game on this word."""
    return {
        WHOLE: [word],
        WHOLE_IN_CAPITALS: [word.upper()],
        SPELLED: [*word],
        SPELLED_IN_CAPITALS: [*word.upper()],
        SPELLED_WITH_YES: [*"y".join(word)],
        LENGTH: [str(len(word))],
    }.get(move, [move])


def in_capitals(moves: Iterable[str]) -> bool:
    """Whether the word was entered in capitals, as the guesses then are."""
    return any(move in (WHOLE_IN_CAPITALS, SPELLED_IN_CAPITALS) for move in moves)


def offered(output: str) -> list[str]:
    """The answers that a question lists: menu items, `(s/n)`, or quoted and capital words."""
    lines = [line[:300] for line in output.split("\n") if re.search(r"\w", line)]
    question = "\n".join(lines[-2:])
    found = [number or letter for number, letter in re.findall(_MENU_ITEM, "\n".join(lines[-10:]))]
    for choices in re.finditer(_CHOICES, question):
        if "/" in choices[0] or question[: choices.start()].endswith(("(", "[")):
            found += re.findall(r"\w+", choices[0])
    found += re.findall(_QUOTED, question) + re.findall(_STANDS_OUT, question)
    return list(dict.fromkeys(found))[:_MOST_OFFERED]


def compared(game: Game) -> list[str]:
    """Words that the source compares something with. A question may want one unsaid."""
    found = re.findall(_COMPARED, "\n".join(game.sources.values()))
    return list(dict.fromkeys(found))[:_MOST_COMPARED]


def named(game: Game, output: str) -> list[str]:
    """Words of a question that the source also has as strings of their own, such as `easy`."""
    strings = set(re.findall(r"""['"]([^\W\d_]{2,12})['"]""", "\n".join(game.sources.values())))
    words = re.findall(r"\w+", "\n".join(output.strip().split("\n")[-5:]))
    found = (each for word in words for each in (word, word.lower(), word.upper()))
    return list(dict.fromkeys(each for each in found if each in strings))[:_MOST_OFFERED]


def answers_in_play(game: Game, output: str) -> list[str]:
    """What might get past a question between guesses. Those that decline something come first."""
    given = [line for line in game.answers if line not in WORD_MOVES]
    found = ["", "n", *reversed(offered(output)), "y", *compared(game), *given, WRONG_WORD]
    return list(dict.fromkeys(found))
