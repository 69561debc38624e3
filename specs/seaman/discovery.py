"""Finding out how a program takes its word, and what to make of one that shows no mask."""

import re
from typing import NoReturn

from graders import Game

from .match import Manner, Match
from .screen import blank_beside, shows

WORD, FIRST_HIT = "hello", "e"
_OTHER_WORD = "harbour"
_SHOW_THE_PLACES = "After each guess, show the word with the guessed letters in their places."
_GAME_WORDS = re.compile(r"(?i)guess|miss|wrong|seaman|hangman|lives")


def discover(game: Game) -> Manner:
    """Try each way of entering the word until a hit shows in a mask."""
    spelled = Match(game, Manner(False, False), WORD).asked_for_the_word_again
    for manner in (Manner(way, case) for way in (spelled, not spelled) for case in (False, True)):
        # The wrong way may well crash a correct program.
        game.excuse()
        match = Match(game, manner, WORD)
        if game.waiting and (blank := blank_beside(match.guess(FIRST_HIT), FIRST_HIT)):
            game.excuse()
            return manner._replace(blank=blank)
    game.excuse()
    return _explain(game, Manner(spelled, False))


def _explain(game: Game, manner: Manner) -> NoReturn:
    """A charge needs certainty that the word and the guess went where they were meant to."""
    match = Match(game, manner, WORD)
    could_guess = game.waiting
    output = match.guess(FIRST_HIT) if could_guess else ""
    is_an_attempt = _GAME_WORDS.search("\n".join([match.opening, *game.sources.values()]))
    if is_an_attempt and not match.understood:
        if game.crashed:
            game.excuse()
        game.give_up("The program asks something that could not be answered, so it was not played.")
    if game.crashed:
        game.fail("The program crashed.")
    if not could_guess or not (is_an_attempt or shows(match.opening, "_" * len(WORD), "_")):
        game.fail(
            "The program does not take a word and then ask for guesses.",
            "Check that this is the right file, and that it calls its main function.",
            kind="nothing works",
        )
    if not match.is_over and re.search(r"(?i)\b" + r"\W{0,4}".join(WORD) + r"\b", output):
        game.fail(
            f"{match.turn}, the whole word is shown.",
            "Show a blank for each letter that has not been guessed.",
        )
    if any(shows(output, WORD.replace(FIRST_HIT, "_"), blank) for blank in "_-"):
        game.fail(f"{match.turn}, the guessed letter is the only one hidden.", _SHOW_THE_PLACES)
    if _hides_the_place(game, manner):
        game.fail(f"{match.turn}, nothing shows where that letter is.", _SHOW_THE_PLACES)
    game.give_up("No row of blanks could be found in the output.")


def _hides_the_place(game: Game, manner: Manner) -> bool:
    """In any wording: a hit reads alike wherever its letter stands, though we are in the game."""
    outputs, shows_blanks = [], True
    for word in (_OTHER_WORD, "halle", WORD):
        match = Match(game, manner, word)
        # Blanks that match words of two lengths are a mask, and no part of a drawing.
        shows_blanks &= any(shows(match.opening, "_" * len(word), blank) for blank in "_-")
        outputs.append(match.guess(FIRST_HIT) if game.waiting else "")
    miss, elsewhere, hit = outputs
    return hit == elsewhere and (shows_blanks or miss != hit)
