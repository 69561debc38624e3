"""The cases of NumGuess. docs/penalty-codes.md has the arithmetic behind these counts."""

import re
from collections.abc import Sequence

from graders import Game

from .sitting import Sitting

# The most games played in order to land on one number of tries.
ATTEMPTS = 200
# Games whose number differs from the one before: only those are surely fresh draws.
FRESH_DRAWS = 170
FRESH_DRAWS_AT_1000 = 30
# So many equal numbers in a row come from the clock, not from chance.
STUCK_AFTER = 12
_RESTARTS_ALIKE = 2
_TICK = 1.05
_CLIMBING_PAUSES, _CLIMBING_PAUSE = 3, 0.25
_SEEDS = r"(?i)time|clock|date|\bnow\b|pid|randomize|srand\s*\(\s*\)|seconds"
_FROM_THE_CLOCK = "The number changes only when the clock does, so too few draws could be seen."


def plays_one_game(game: Game) -> None:
    sitting = Sitting(game, 10)
    sitting.win()
    game.memory["greets by name"] = sitting.name.lower() in sitting.greeting.lower()


def greets(game: Game, typed: str) -> None:
    Sitting(game, 10, name=typed).win()


def takes_limits(game: Game, typed: Sequence[str], limit: int) -> None:
    for text in typed:
        game.restart()
        sitting = Sitting(game, limit, typed_limit=text)
        # A wrong heading is told by the differ, and the rest would only echo it.
        if re.search(rf"\b{limit}\b", sitting.heading):
            sitting.guess(limit)
            sitting.win()
            sitting.again()
            sitting.refuse(str(limit + 1), "out of range")


def refuses(game: Game, guesses: Sequence[str], message: str) -> None:
    """Before a first guess and after a miss. The count at the end shows if they were tries."""
    sitting = Sitting(game, 50)
    for _ in range(ATTEMPTS):
        for guess in guesses:
            sitting.refuse(guess, message)
        sitting.guess(1 if sitting.secrets[-1:] != [1] else 2)
        if not sitting.won:
            for guess in guesses:
                sitting.refuse(guess, message)
            sitting.win()
            return
        sitting.again()
    game.give_up("The first guess was right every time.")


def quits(game: Game, answers: Sequence[str]) -> None:
    for answer in answers:
        game.restart()
        sitting = Sitting(game, 10)
        sitting.win()
        sitting.quit(answer)


def replays(game: Game) -> None:
    sitting = Sitting(game, 20)
    for answer in "yY":
        sitting.win()
        sitting.again(answer)
    sitting.win()


def draws_anew(game: Game) -> None:
    """A program may seed from the clock in every game, so a repeat counts only once it ticks."""
    sitting = Sitting(game, 1000)
    sitting.win()
    game.memory["first secret"] = sitting.secrets[0]
    for pause in (0, _TICK, _TICK, _TICK):
        game.pause(pause)
        sitting.again()
        sitting.win()
        if len(set(sitting.secrets)) > 1:
            return
    game.fail(
        f"The number was {sitting.secrets[0]} in {len(sitting.secrets)} games in a row.",
        "Draw a new number at the start of each game.",
    )


def closes(game: Game, limit: int, tries: Sequence[int]) -> None:
    """Every game on the way is judged too, whatever count it ends on."""
    sitting = Sitting(game, limit)
    reached = set()
    for target in sorted(tries, reverse=True):
        for _ in range(ATTEMPTS):
            if target in reached:
                break
            sitting.win(target)
            reached.add(sitting.tries)
            sitting.again()
    if missed := sorted(set(tries) - reached):
        game.give_up(f"No game could be steered to end on try {missed[0]}.")


def covers_the_range(game: Game) -> None:
    """A number outside the range shows as a contradiction in the game that has it."""
    sitting = Sitting(game, 10)
    _draw(sitting, FRESH_DRAWS)
    if absent := [number for number in (1, 10) if number not in sitting.secrets]:
        game.fail(
            f"In {len(sitting.secrets)} games with limit 10, the number was never {absent[0]}.",
            "Draw the number from 1 to the limit, both included.",
        )


def follows_the_limit(game: Game) -> None:
    sitting = Sitting(game, 1000)
    secrets = sitting.secrets
    _draw(sitting, FRESH_DRAWS_AT_1000, until_over=500)
    for _ in range(_CLIMBING_PAUSES):
        if _climbs_slowly(secrets):
            game.pause(_CLIMBING_PAUSE)
            _draw(sitting, FRESH_DRAWS_AT_1000, until_over=500)
    if _climbs_slowly(secrets):
        game.give_up(_FROM_THE_CLOCK)
    if max(secrets) <= 500:
        game.fail(
            f"In {len(secrets)} games with limit 1000, the number was never over 500.",
            "Draw the number from 1 to the limit that the player gave.",
        )
    _note_if_unseeded(game, secrets[0])


def _climbs_slowly(secrets: Sequence[int]) -> bool:
    """Numbers that only ever climb are a clock's last digits, which need time to get any higher."""
    return max(secrets) <= 500 and list(secrets) == sorted(secrets)


def _note_if_unseeded(game: Game, first_secret: int) -> None:
    """Runs within one second share a seed from the clock, so the source must not mention one."""
    if re.search(_SEEDS, "\n".join(game.sources.values())):
        return
    if first_secret == game.memory.get("first secret") and all(
        _first_secret_of_a_new_run(game) == first_secret for _ in range(_RESTARTS_ALIKE)
    ):
        game.note(
            "The first number is the same each time that the program starts. That costs nothing, "
            "but seed the random numbers from the clock."
        )


def _first_secret_of_a_new_run(game: Game) -> int:
    game.restart()
    sitting = Sitting(game, 1000)
    sitting.win()
    return sitting.secrets[0]


def _draw(sitting: Sitting, fresh_draws: int, until_over: float = float("inf")) -> None:
    secrets, fresh = sitting.secrets, 0
    sitting.win()
    while fresh < fresh_draws and secrets[-1] <= until_over:
        if secrets[-STUCK_AFTER:] == secrets[-1:] * STUCK_AFTER:
            sitting.game.note("Seed the random numbers once, not in every game. It costs nothing.")
            sitting.game.give_up(_FROM_THE_CLOCK)
        sitting.again()
        sitting.win()
        fresh += secrets[-1] != secrets[-2]
