"""Letters in common, and the simple player that a student's is compared with."""

import random
from collections.abc import Sequence
from functools import cache, lru_cache


@cache
def _letter_bits(word: str) -> int:
    """A bit for each letter's first use, another for its second, and so on."""
    return sum(
        1 << (26 * word[:index].count(letter) + ord(letter) - ord("a"))
        for index, letter in enumerate(word)
        if "a" <= letter <= "z"
    )


def in_common(first: str, second: str) -> int:
    """Each letter counts as often as both words have it: `tooth` and `spoof` share 2."""
    return (_letter_bits(first) & _letter_bits(second)).bit_count()


@lru_cache(maxsize=1)
def baseline_mean(words: tuple[str, ...], secrets: tuple[str, ...]) -> float:
    """The mean of a player that guesses any word that fits all the answers so far."""
    chance = random.Random(0)
    return sum(_guesses_for(secret, words, chance) for secret in secrets) / len(secrets)


def _guesses_for(secret: str, candidates: Sequence[str], chance: random.Random) -> int:
    guesses = 1
    while (guess := chance.choice(candidates)) != secret:
        common = in_common(guess, secret)
        candidates = [w for w in candidates if w != guess and in_common(guess, w) == common]
        guesses += 1
    return guesses
