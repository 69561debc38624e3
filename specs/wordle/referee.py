"""The required behaviour that no fixed transcript can show."""

from graders import Game

from .rules import (
    GIVEN_WORD,
    GUESSES,
    TURNS,
    WON,
    colours,
    colours_in,
    fitting,
    is_word,
    known_words,
    words_in,
)

_ATTEMPTS = 6
_GAMES_TO_SEE_ANOTHER_WORD = 20
# Fewer draws than this, of a function too slow to repeat, say nothing about a list's size.
_ENOUGH_DRAWS = 60


def picks_words(game: Game, starter_size: int) -> None:
    """Tests the property, not a list: the handout allows any list, a file or random letters."""
    game.expect("")
    drawn = game.returned
    if not isinstance(drawn, list) or not drawn:
        game.fail("get_word() gave no word.")
    if bad := sorted({repr(word)[:60] for word in drawn if not is_word(word)}):
        game.fail(
            f"get_word() returned {' and '.join(bad[:2])}, which is not five lower-case letters.",
            "Return one word from the list, and check every word in that list.",
        )
    variety = len(set(drawn))
    if variety == 1 and len(drawn) > 5:
        game.fail(
            f"get_word() returned {drawn[0]!r} every time.",
            "Return the word that was picked at random, and do not set the seed in the function.",
        )
    if len(drawn) < _ENOUGH_DRAWS and variety * 2 <= len(drawn):
        game.give_up("get_word() is too slow to call often enough.")
    if len(drawn) >= _ENOUGH_DRAWS and variety * 2 < starter_size:
        game.fail(
            f"get_word() picks from only {variety} words; the starter code has {starter_size}.",
            "Put the starter's words back, and fix the bad ones rather than cutting the list.",
            kind="short word list",
        )


def plays_its_own_word(game: Game) -> None:
    """If it ignores the given word: lose a game to learn its own, then replay with that luck."""
    if game.given_used:
        _play(game, [GUESSES[0], GIVEN_WORD], GIVEN_WORD)
        return
    word = _learn_word(game)
    misses = [guess for guess in GUESSES if guess != word]
    for guesses in (misses[:TURNS], [*misses[:2], word], [*misses[: TURNS - 1], word]):
        game.restart(same_luck=True)
        _play(game, guesses, word)
    for _ in range(_GAMES_TO_SEE_ANOTHER_WORD):
        game.restart()
        if _learn_word(game) != word:
            return
    game.restart()
    _play(game, [word], word)
    game.fail(f"The word is '{word}' in every game.", "Call get_word() to pick it.")


def _learn_word(game: Game) -> str:
    """A bad word in the list must not become a chance crash."""
    for attempt in range(_ATTEMPTS):
        if not game.waiting and not game.crashed:
            game.fail("The game ends without asking for a guess.", "Call play_turn in a loop.")
        turns: list[tuple[str, str]] = []
        for guess in GUESSES[:TURNS]:
            if game.waiting and not (turns and colours_in(turns[-1][1]) == WON):
                turns.append((guess, game.type(guess)))
        if game.crashed and (attempt == _ATTEMPTS - 1 or not turns):
            game.fail("The game crashed.")
        if not game.crashed and (word := _word_of(game, turns)):
            game.excuse()
            return word
        game.excuse()
        game.restart()
    game.give_up("The game's word could not be worked out from its output.")
    return None


def _word_of(game: Game, turns: list[tuple[str, str]]) -> str:
    last_guess, last_output = turns[-1]
    if colours_in(last_output) == WON:
        return last_guess
    said = [word for word in words_in(last_output.strip().split("\n")[-1]) if word != "turns"]
    if found := fitting(said, turns):
        return found[-1]
    if len(found := fitting(known_words(game), turns)) == 1:
        return found[0]
    return said[-1] if said else ""


def _play(game: Game, guesses: list[str], word: str) -> None:
    game.expect(game.messages["turn"].format(turn=1))
    for turn, guess in enumerate(guesses, 1):
        game.type(guess)
        feedback = f"{'  '.join(guess)}\n{' '.join(colours(word, guess))}\n"
        if guess == word or turn == TURNS:
            ending = game.messages["won" if guess == word else "lost"]
            game.expect(feedback + ending.format(turn=turn, word=word), word)
            game.expect_end()
            return
        game.expect(feedback + game.messages["turn"].format(turn=turn + 1))
