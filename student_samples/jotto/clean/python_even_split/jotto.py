import random
from collections import Counter
from functools import lru_cache


@lru_cache(maxsize=None)
def tiles(word):
    """Number the copies of each letter, so that set intersection counts repeats."""
    return frozenset((letter, word[:i].count(letter)) for i, letter in enumerate(word))


def spread(words, how_many):
    return words[:: max(1, len(words) // how_many)]


@lru_cache(maxsize=None)
def best_guess(remaining, helpers):
    def unevenness(guess):
        mine = tiles(guess)
        groups = Counter(len(mine & tiles(word)) for word in remaining if word != guess)
        return sum(size * size for size in groups.values())

    return min(spread(remaining, 60) + helpers, key=unevenness)


class Splitter:
    def __init__(self, words):
        self.remaining = tuple(words)
        self.helpers = spread(self.remaining, 100)
        self.secret = random.choice(words)

    def getSecretWord(self):
        return self.secret

    def getGuess(self):
        return best_guess(self.remaining, self.helpers) if self.remaining else "hopeless"

    def processGuess(self, word, common, isSecret):
        self.remaining = tuple(
            w for w in self.remaining if w != word and len(tiles(w) & tiles(word)) == common
        )


def jFactory(dictionary, numWords, name):
    return Splitter(dictionary)
