"""The Python edition of the handout's Player. Any class with these methods will also do."""

from abc import ABC, abstractmethod


class Player(ABC):
    """One side of one game of Jotto."""

    SIZE = 5
    ALL_DONE = "hopeless"

    @abstractmethod
    def getSecretWord(self) -> str:
        """Return this player's secret, a word of the dictionary."""

    @abstractmethod
    def getGuess(self) -> str:
        """Return a word of the dictionary, or ALL_DONE if none fits the answers so far."""

    @abstractmethod
    def processGuess(self, word: str, common: int, isSecret: bool) -> None:
        """Learn that `word` shares `common` letters with the opponent's secret.

        An anagram shares all five, so only `isSecret` announces a win.
        """

    def makeNewSecret(self) -> None:  # noqa: B027 (optional, as in the handout)
        """Choose a new secret word."""

    def debug(self) -> None:  # noqa: B027 (optional, because grading never calls it)
        """Print whatever helps to debug this player."""
