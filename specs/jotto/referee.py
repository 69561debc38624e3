"""Plays Jotto against a driver. The protocol is described at the top of support/driver.cc."""

import math
import re
from collections.abc import Sequence

from graders import Game

from .scoring import baseline_mean, in_common

_HOPELESS = "hopeless"
# A player that finds none of so many words never will.
_GAMES_TO_FIND_ONE = 12


def _start(game: Game) -> None:
    game.restart(files={"words.txt": "".join(f"{word}\n" for word in game.words)})


class Opponent:
    def __init__(self, game: Game, most_guesses: int) -> None:
        self._game, self._most_guesses, self._words = game, most_guesses, set(game.words)
        self._told: set[str] = set()
        _start(game)

    def _ask(self, command: str) -> str:
        game = self._game
        answer = re.search(r"^@ \w+ ?(\S*)", game.type(command) if game.waiting else "", re.M)
        if answer is None:
            game.fail(
                "The player ends the program in the middle of a game.",
                "Return from each function; never call exit().",
                kind="crash",
            )
        return answer[1]

    def _complain(self, summary: str, hint: str) -> None:
        if hint not in self._told:
            self._told.add(hint)
            self._game.flag(summary, hint)

    def play(self, secret: str) -> int | None:
        """The number of guesses, the winning one included, or None if the word was not found."""
        if (own := self._ask("new")) not in self._words:
            self._complain(
                f"The player's secret word, '{own}', is not in the dictionary.",
                "Pick the secret from the dictionary that jFactory is given.",
            )
        guess = self._ask("guess")
        for count in range(1, self._most_guesses + 1):
            if guess == _HOPELESS:
                self._complain(
                    f"The player gives up on '{secret}', though every answer was honest.",
                    "Count a letter as often as both words have it: 'tooth' and 'spoof' share 2.",
                )
                return None
            if guess not in self._words:
                self._complain(
                    f"The guess '{guess}' is not in the dictionary.",
                    "Guess only words from the dictionary that jFactory is given.",
                )
            if guess.lower() == secret:
                self._ask("found")
                return count
            guess = self._ask(f"common {in_common(guess.lower(), secret)}")
        self._complain(
            f"The player has not found '{secret}' after {self._most_guesses} guesses.",
            "Cross out each word once guessed: an anagram shares 5 letters, but is no win.",
        )
        return None


def plays_the_tournament(game: Game, games: int, most_guesses: int) -> None:
    secrets = tuple(game.random.sample(game.words, min(games, len(game.words))))
    opponent = Opponent(game, most_guesses)
    counts: list[int] = []
    for played, secret in enumerate(secrets, 1):
        counts += filter(None, [opponent.play(secret)])
        if not counts and played == min(_GAMES_TO_FIND_ONE, len(secrets)):
            game.fail(
                f"The player found none of {played} words.",
                "Keep the words that fit every answer so far, and guess one of them.",
                kind="nothing works",
            )
        if counts and len(counts) < played:
            return
    _measure(game, counts)
    game.measure("baseline_mean_guesses", round(baseline_mean(game.words, secrets), 4))


def _measure(game: Game, counts: Sequence[int]) -> None:
    mean = sum(counts) / len(counts)
    variance = sum((count - mean) ** 2 for count in counts) / max(len(counts) - 1, 1)
    game.measure("mean_guesses", round(mean, 4))
    game.measure("standard_error", round(math.sqrt(variance / len(counts)), 4))
    game.measure("total_guesses", sum(counts))


def finds_awkward_words(game: Game, most_guesses: int) -> None:
    """Every member of the largest anagram groups, since a player may find only the first."""
    groups: dict[str, list[str]] = {}
    for word in game.words:
        groups.setdefault("".join(sorted(word)), []).append(word)
    largest = sorted(groups.values(), key=len, reverse=True)[:3]
    repetitive = sorted(game.words, key=lambda word: len(set(word)))[:12]
    opponent = Opponent(game, most_guesses)
    for secret in (*(word for group in largest for word in group), *repetitive):
        if opponent.play(secret) is None:
            return


def meets_a_cheater(game: Game) -> None:
    """What a player does with impossible answers earns a note at most, even if it crashes."""
    _start(game)
    game.excuse()
    guess = game.type("guess") if game.waiting and game.type("new") else ""
    for _ in range(60):
        if _HOPELESS in guess:
            return
        guess = game.type("common 0") if game.waiting else ""
    game.note(
        f"When no word fits the answers, the player should guess '{_HOPELESS}' "
        "(Player::ALL_DONE). That costs nothing."
    )
