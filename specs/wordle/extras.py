"""The extra credits. Their wording is free, so these judge behaviour alone."""

import re

from graders import Game

from .rules import GIVEN_WORD, GUESSES, TURNS, colours, colours_in, fitting, known_words, words_in

_INVALID = ("four", "toolong", "he11o", "", "ab de")
_FIRST_TURN = re.compile(r"turn\W*[01]\b", re.IGNORECASE)


def refuses_invalid_guesses(game: Game) -> None:
    prompt = game.read().strip()
    for guess in _INVALID:
        answer = game.type(guess)
        if not game.waiting:
            game.fail(f"The invalid guess '{guess}' was not refused.")
        if answer.strip() in (prompt, ""):
            game.fail(f"Nothing tells the player that '{guess}' is invalid.")
    game.type("HoRse")
    if game.waiting or game.returned != "horse":
        game.fail("After 'HoRse' it should return 'horse'.")


def plays_on(game: Game) -> None:
    for wins in (True, False, True):
        _play_one(game, wins)


def counts_games(game: Game) -> None:
    played = won = 0
    # The two counts differ from each other, and from the turns taken, at some point.
    for wins in (False, True, True, False, True):
        between = _play_one(game, wins)
        played, won = played + 1, won + wins
        lines = [line for line in between.split("\n") if not re.search(r"(?i)\bturns?\b", line)]
        shown = [int(number) for number in re.findall(r"\d{1,9}", " ".join(lines))]
        for count in (played, won):
            if count not in shown:
                game.fail(f"After {played} games, {won} of them won, it should print both counts.")
            shown.remove(count)
        _check_labels(game, " ".join(lines), {"played": played, "won": won})


def _check_labels(game: Game, text: str, counts: dict[str, int]) -> None:
    for label, count in counts.items():
        labelled = re.search(rf"(?i){label}\s*[:=]\s*(\d{{1,9}})", text)
        if labelled and int(labelled[1]) != count:
            game.fail(f"It shows {labelled[1]} games {label}, but there were {count}.")


def _play_one(game: Game, wins: bool) -> str:
    """Play a game to its end and into the next, and return what was printed in between."""
    turns: list[tuple[str, str]] = []
    while len(turns) < TURNS:
        guess = GUESSES[len(turns)]
        if wins and len(turns) > 1:
            tried = [each for each, _ in turns]
            guess = next(
                (w for w in fitting([GIVEN_WORD, *known_words(game)], turns) if w not in tried),
                GIVEN_WORD,
            )
        turns.append((guess, game.type(guess)))
        if not game.waiting or _FIRST_TURN.search(turns[-1][1]) or (wins and guess == GIVEN_WORD):
            break
    between = turns[-1][1]
    # A pause or a question before the next game is the student's choice.
    if game.waiting and not re.search(r"(?i)guess\W*$|turn\W*[01]\b", between.strip()):
        between += game.type("yes" if "yes" in between.strip().split("\n")[-1].lower() else "y")
    if not game.waiting:
        game.fail(f"No new game follows a {'win' if wins else 'loss'}.")
    if re.search(r"(?i)turn\W*[2-9]\W*\n", between):
        game.fail("The next game does not start from its first turn.")
    return between


def _give_names(game: Game) -> None:
    for name in ("Sam", "Robin"):
        if re.search(r"(?i)\bname\b", game.read().strip().split("\n")[-1]):
            game.type(name)


def takes_a_secret_word(game: Game) -> None:
    _give_names(game)
    for invalid in _INVALID[:3]:
        if _FIRST_TURN.search(game.type(invalid)) or not game.waiting:
            game.fail(f"The invalid secret word '{invalid}' was not refused.")
    _play_on_secret(game, "Horse", ["above", "shrub", "horse"])
    game.restart()
    _give_names(game)
    _play_on_secret(game, "olive", list(GUESSES[:TURNS]))
    if "olive" not in words_in(game.read()):
        game.fail("A lost game does not reveal the word.")


def _play_on_secret(game: Game, secret: str, guesses: list[str]) -> None:
    # A program may pause so that the players can change seats.
    if re.search(r"(?i)press|ready|continue", game.type(secret).strip().split("\n")[-1]):
        game.type("")
    for guess in guesses:
        if colours_in(game.type(guess))[:5] != colours(secret.lower(), guess):
            game.fail(f"With the secret word '{secret}', the guess '{guess}' gets wrong colours.")
    game.expect_end()
