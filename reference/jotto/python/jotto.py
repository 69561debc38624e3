"""A plain Jotto player: it guesses any word that fits every answer so far."""

import random

ALL_DONE = "hopeless"


def letters_in_common(first: str, second: str) -> int:
    """A repeated letter counts as often as both words have it."""
    return sum(min(first.count(letter), second.count(letter)) for letter in set(first))


class ConsistentPlayer:
    def __init__(self, dictionary: list[str], name: str) -> None:
        self._dictionary = dictionary
        self._candidates = dictionary
        self._name = name
        self._secret = random.choice(dictionary)
        # A fixed seed, so that the same secret always takes the same number of guesses.
        self._guess_picker = random.Random(0)

    def getSecretWord(self) -> str:
        return self._secret

    def makeNewSecret(self) -> None:
        self._secret = random.choice(self._dictionary)

    def getGuess(self) -> str:
        return self._guess_picker.choice(self._candidates) if self._candidates else ALL_DONE

    def processGuess(self, word: str, common: int, isSecret: bool) -> None:
        self._candidates = [
            candidate
            for candidate in self._candidates
            if letters_in_common(word, candidate) == common and (candidate == word) == isSecret
        ]

    def debug(self) -> None:
        print(f"{self._name}: words still possible: {len(self._candidates)}")


def jFactory(dictionary: list[str], numWords: int, name: str) -> ConsistentPlayer:
    return ConsistentPlayer(dictionary[:numWords], name)
