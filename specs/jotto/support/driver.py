"""Plays the `jotto.py` in the working folder for a referee in another process.

The protocol is described at the top of driver.cc.
"""

import importlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

WORD_LENGTH = 5
LONGEST_WORD_SHOWN = 40


class Nowhere(io.RawIOBase):
    """Forgets what is written, so that no amount of printing uses up memory."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


def discarding_stream() -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedWriter(Nowhere()), encoding="utf-8", errors="replace")


@contextmanager
def player_silenced() -> Iterator[None]:
    """Swap the stream objects, since a host may have put its own in place of the descriptors."""
    saved = sys.stdin, sys.stdout, sys.stderr
    sys.stdin = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    sys.stdout, sys.stderr = discarding_stream(), discarding_stream()
    try:
        yield
    finally:
        # A traceback must reach the terminal.
        sys.stdin, sys.stdout, sys.stderr = saved


def escaped(word: object) -> str:
    """One run of visible ASCII, so that no word can pass for a second word or a second line."""
    text = word if isinstance(word, str) else repr(word)
    shown = "".join(
        chr(byte) if ord("!") <= byte <= ord("~") and byte != ord("\\") else f"\\x{byte:02x}"
        for byte in text[:LONGEST_WORD_SHOWN].encode("utf-8", "surrogatepass")
    )
    return shown or '""'


class Table:
    """Turns the referee's commands into calls on the current player."""

    def __init__(self, factory: Callable[[list[str], int, str], Any], words: list[str]) -> None:
        self._factory = factory
        self._words = words
        self._player: Any = None
        self._last_guess: object = None
        self._has_guessed = False

    def answer(self, command: str) -> str:
        if command == "new":
            return self._new_game()
        if self._player is not None and command == "guess":
            return self._next_guess()
        if self._has_guessed and command == "found":
            self._player.processGuess(self._last_guess, WORD_LENGTH, True)
            return "ok"
        common = re.fullmatch(r"common (-?[0-9]+)", command)
        if self._has_guessed and common:
            self._player.processGuess(self._last_guess, int(common[1]), False)
            return self._next_guess()
        return f"error unexpected command {escaped(command)}"

    def _new_game(self) -> str:
        # Free the last player before building the next. Python ignores an error in __del__.
        self._player = None
        self._has_guessed = False
        # A copy, because a player may cross words out of the list it is given.
        self._player = self._factory(list(self._words), len(self._words), "player")
        if self._player is None:
            raise TypeError("jFactory returned None instead of a player")
        # Optional in the handout, and this player need not inherit the default.
        if hasattr(self._player, "makeNewSecret"):
            self._player.makeNewSecret()
        return f"secret {escaped(self._player.getSecretWord())}"

    def _next_guess(self) -> str:
        self._last_guess = self._player.getGuess()
        self._has_guessed = True
        return f"guess {escaped(self._last_guess)}"


def main() -> None:
    commands, answers = sys.stdin, sys.stdout
    with open("words.txt", encoding="utf-8") as file:
        words = file.read().split()
    # The student's folder comes first: a player.py of their own may hold their own classes.
    sys.path[:0] = [os.getcwd(), os.path.dirname(os.path.abspath(__file__))]
    with player_silenced():
        table = Table(importlib.import_module("jotto").jFactory, words)
        while (line := commands.readline()) and (command := line.strip()) != "quit":
            answers.write(f"@ {table.answer(command)}\n> ")
            answers.flush()


if __name__ == "__main__":
    main()
